#include "irt/tailor-ability.h"

#include "irt/tailor-posterior.h"

#define MAX_STEPS 40
/* In units of the prior. */
#define TOLERANCE 1e-4
#define LONGEST_STEP 1.0

/* An item's share of Warm's J, which is Σ P' P'' / P over the categories. */
static double
sum_bend (const TailorCategory *categories, guint n_categories)
{
  double sum = 0;

  for (guint k = 0; k < n_categories; k++)
    sum += categories[k].chance * categories[k].score * categories[k].curvature;

  return sum;
}

/* Returns the left side of the estimating equation at @theta. */
static double
evaluate (const TailorScorer *self, gsize person, double theta, double *information)
{
  const guint64 *right = tailor_answers_right_row (self->answers, person);
  const guint64 *wrong = tailor_answers_wrong_row (self->answers, person);
  const double precision = 1 / (self->unit * self->unit);
  double score = 0, bend = 0;

  *information = 1e-12;
  for (gsize w = 0; w < self->answers->stride; w++)
    for (guint64 word = right[w] | wrong[w]; word != 0;)
      {
        const gsize j = 64 * w + tailor_bits_pop (&word);
        const TailorItem *item = &self->items[j];
        TailorCategory categories[TAILOR_MAX_CATEGORIES];

        *information += tailor_item_evaluate (item, theta, categories);
        score += categories[tailor_item_read_answer (item, self->answers, person, j)].score;
        if (self->estimator == TAILOR_ABILITY_WLE)
          bend += sum_bend (categories, tailor_item_get_n_categories (item));
      }

  if (self->estimator == TAILOR_ABILITY_ML)
    return score;
  if (self->estimator == TAILOR_ABILITY_WLE)
    return score + bend / (2 * *information);

  *information += precision;

  return score - (theta - self->origin) * precision;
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
