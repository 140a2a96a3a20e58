#include "irt/tailor-ability.h"

#include <glib/gi18n.h>

#include "irt/tailor-posterior.h"

#define MAX_STEPS 40
/* In units of the prior. */
#define TOLERANCE 1e-4
#define LONGEST_STEP 1.0

const TailorChoice tailor_ability_estimator_choices[] = {
  { "eap", N_ ("Posterior mean (EAP)"), TAILOR_ABILITY_EAP },
  { "map", N_ ("Posterior mode (MAP)"), TAILOR_ABILITY_MAP },
  { "ml", N_ ("Maximum likelihood (ML)"), TAILOR_ABILITY_ML },
  { "wle", N_ ("Weighted likelihood (WLE)"), TAILOR_ABILITY_WLE },
  { NULL },
};

/* Sums over a person's answers. */
typedef struct
{
  double score;
  double information;
  double bend; /* Warm's J: Σ P' P'' / P over the categories of each item. */
} Sums;

static inline void
add_answer (Sums *self, const TailorCategory *categories, guint n_categories, guint answer)
{
  double bend = 0;

  for (guint k = 0; k < n_categories; k++)
    bend += categories[k].chance * categories[k].score * categories[k].curvature;
  self->bend += bend;
  self->score += categories[answer].score;
}

static inline void
add_item (Sums *self, const TailorItem *item, double theta, guint answer)
{
  if (item->model == TAILOR_ITEM_LOGISTIC)
    {
      TailorCategory pair[2];

      self->information += tailor_item_evaluate_logistic (item, theta, pair);
      add_answer (self, pair, 2, answer);
    }
  else
    {
      TailorCategory categories[TAILOR_MAX_CATEGORIES];

      self->information += tailor_item_evaluate (item, theta, categories);
      add_answer (self, categories, tailor_item_get_n_categories (item), answer);
    }
}

/* Returns the left side of the estimating equation at @theta. */
static double
evaluate (const TailorScorer *self, gsize person, double theta, double *information)
{
  const double precision = 1 / (self->unit * self->unit);
  Sums sums = { .information = 1e-12 };

  for (TailorWalk at = tailor_answers_walk (self->answers, person); tailor_walk_next (&at);)
    add_item (&sums, &self->items[at.item], theta,
              tailor_item_read_walk (&self->items[at.item], &at));

  *information = sums.information;
  if (self->estimator == TAILOR_ABILITY_ML)
    return sums.score;
  if (self->estimator == TAILOR_ABILITY_WLE)
    return sums.score + sums.bend / (2 * sums.information);

  *information += precision;

  return sums.score - (theta - self->origin) * precision;
}

/* By the secant method, kept within a bracket that closes on the root. */
TailorAbility
tailor_scorer_solve (const TailorScorer *self, gsize person, double start)
{
  const double reach = (self->estimator == TAILOR_ABILITY_ML ? 4 : 6) * self->unit;
  const double lowest = self->origin - reach, highest = self->origin + reach;
  double low = -INFINITY, high = INFINITY, theta = CLAMP (start, lowest, highest);
  double step = 0, last_score = 0, information = 0;

  for (int n = 0; n < MAX_STEPS; n++)
    {
      const double score = evaluate (self, person, theta, &information);
      const double secant = n > 0 ? (last_score - score) / step : 0;
      double next;

      if (score > 0)
        low = theta;
      else
        high = theta;

      step = score / (secant > 0 ? secant : information);
      next = theta + CLAMP (step, -LONGEST_STEP * self->unit, LONGEST_STEP * self->unit);
      if (next < low || next > high)
        next = (low + high) / 2;
      next = CLAMP (next, lowest, highest);

      step = next - theta;
      theta = next;
      last_score = score;
      if (fabs (step) < TOLERANCE * self->unit)
        break;
    }

  return (TailorAbility){
    .theta = theta,
    .error = information * self->unit * self->unit > 0.01 ? 1 / sqrt (information) : NAN,
    .bounded = theta == lowest || theta == highest,
  };
}
