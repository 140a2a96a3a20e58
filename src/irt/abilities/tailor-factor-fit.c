/* Each iteration is one pass of expectation propagation, and then a scoring step for each item on
 * the chances that the cavities give its answers. The information is the outer product of the
 * persons' gradients (Berndt, Hall, Hall & Hausman 1974).
 *
 * The slopes have normal priors that are learned from all the items (empirical Bayes). General
 * slopes shrink towards their mean, and those on a broad further ability towards 0, the more the
 * less the answers say of it. Those of a group shrink towards a multiple of the general slopes,
 * which is the testlet model (Bradlow, Wainer & Wang 1999). */

#include "irt/abilities/tailor-factor-fit.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

/* All the items move at once, so each takes only this share of its step; and less, down to the
 * least, while the steps swing to and fro, as they do where a few items say much about each other.
 */
#define DAMPING 0.75
#define LEAST_DAMPING 0.15
#define LONGEST_STEP 0.6
#define STEEPEST 12
#define INTERCEPT_SD 4.0
#define GUESS_SD 0.04
#define MOST_GUESS 0.6
/* The intercepts of a graded item stay this far apart. */
#define LEAST_GAP 0.01
/* A learned spread counts this many further slopes with the usual one. */
#define USUAL_SPREAD 0.09
#define USUAL_COUNT 3
/* Without priors, this precision keeps the steps finite. */
#define NEXT_TO_NONE 0.001

/* By ability. For a group, a slope's prior mean is the ratio times the item's general slope. */
typedef struct
{
  double centres[TAILOR_MAX_FACTORS];
  double ratios[TAILOR_MAX_FACTORS];
  double counts[TAILOR_MAX_FACTORS];
  double squares[TAILOR_MAX_FACTORS]; /* Of the slopes' distances from the prior mean, expected. */
} Priors;

static void
find_prior_means (const TailorFactorModel *model, Priors *priors)
{
  double general[TAILOR_MAX_FACTORS] = { 0 };

  for (const TailorFactorItem *item = model->items; item < model->items + model->n_items; item++)
    for (int k = 0; k < item->n_loads; k++)
      {
        const int ability = item->abilities[k];

        priors->counts[ability]++;
        if (k == 0)
          priors->centres[0] += item->slopes[0];
        else if (!model->broad[ability])
          {
            priors->ratios[ability] += item->slopes[k] * item->slopes[0];
            general[ability] += item->slopes[0] * item->slopes[0];
          }
      }
  priors->centres[0] /= priors->counts[0];
  for (int ability = 1; ability < model->n_abilities; ability++)
    priors->ratios[ability] /= general[ability] + 1e-9;
}

/* Adds the prior that term @k less @ratio times term 0 is normal. That is now @distance from its
 * mean. */
static void
add_prior (gsl_matrix *information,
           double *gradient,
           int k,
           double ratio,
           double distance,
           double precision)
{
  *gsl_matrix_ptr (information, k, k) += precision;
  *gsl_matrix_ptr (information, k, 0) -= ratio * precision;
  *gsl_matrix_ptr (information, 0, 0) += ratio * ratio * precision;
  gradient[k] -= precision * distance;
  gradient[0] += ratio * precision * distance;
}

static double
get_distance (const Priors *priors, const TailorFactorItem *item, int load)
{
  const int ability = item->abilities[load];

  return item->slopes[load] - priors->centres[ability] - priors->ratios[ability] * item->slopes[0];
}

static void
add_priors (const TailorFactorFit *self,
            const Priors *priors,
            gsize index,
            gsl_matrix *information,
            double *gradient)
{
  const TailorFactorItem *item = &self->model->items[index];

  for (int k = 0; k < item->n_loads; k++)
    add_prior (information, gradient, k, priors->ratios[item->abilities[k]],
               get_distance (priors, item, k),
               self->no_prior ? NEXT_TO_NONE : 1 / self->spreads[item->abilities[k]]);
  for (int k = 0; k < item->n_steps; k++)
    add_prior (information, gradient, item->n_loads + k, 0, item->intercepts[k],
               self->no_prior ? NEXT_TO_NONE : 1 / (INTERCEPT_SD * INTERCEPT_SD));
  if (item->guesses)
    add_prior (information, gradient, item->n_loads + 1, 0,
               item->guess - self->origin->items[index].c,
               self->no_prior ? 1 : 1 / (GUESS_SD * GUESS_SD));
}

/* Moves @item along @step, as far as its limits let it. */
static void
move_item (TailorFactorItem *item, const double *step, int n_terms, double share)
{
  for (int k = 0; k < n_terms; k++)
    share = MIN (share, LONGEST_STEP / fabs (step[k]));
  for (int k = 0; k < n_terms; k++)
    {
      const int s = k - item->n_loads;
      float *term = s < 0               ? &item->slopes[k]
                    : s < item->n_steps ? &item->intercepts[s]
                                        : &item->guess;
      double value = *term + share * step[k];

      if (s < 0)
        value = CLAMP (value, -STEEPEST, STEEPEST);
      else if (s == item->n_steps)
        value = CLAMP (value, 0, MAX (*term, MIN (MOST_GUESS, item->ceiling - 0.1)));
      else if (s > 0 && item->model == TAILOR_ITEM_GRADED)
        value = MIN (value, item->intercepts[s - 1] - LEAST_GAP);
      *term = value;
    }
}

static void
step_item (TailorFactorFit *self, Priors *priors, gsize index, const double *sums)
{
  TailorFactorItem *item = &self->model->items[index];
  const int n = tailor_factor_item_count_terms (item);
  g_autofree double *cells = g_new0 (double, n *n);
  double gradient[TAILOR_MAX_FACTOR_TERMS] = { 0 }, step[TAILOR_MAX_FACTOR_TERMS];
  gsl_matrix_view view = gsl_matrix_view_array (cells, n, n);
  gsl_vector_view gradient_view = gsl_vector_view_array (gradient, n);
  gsl_vector_view step_view = gsl_vector_view_array (step, n);
  const double *products = sums + n;

  for (int k = 0; k < n; k++)
    {
      if (!isfinite (sums[k]) || !isfinite (products[k]))
        return;
      gradient[k] = sums[k];
      for (int l = 0; l <= k; l++)
        cells[k * n + l] = *products++;
      /* Outer products miss the curvature of an answer that nobody gave, which is about the size of
       * the gradient. The factor outweighs the sums' rounding errors. */
      cells[k * n + k] = 1.001 * cells[k * n + k] + fabs (gradient[k]);
    }
  add_priors (self, priors, index, &view.matrix, gradient);
  /* Guessing that presses on 0 is held there, or the other terms would make up for a move that it
   * cannot make. */
  if (item->guesses && item->guess <= 0 && gradient[n - 1] < 0)
    cells[n * n - 1] *= 1e6;

  if (gsl_linalg_cholesky_decomp1 (&view.matrix) != GSL_SUCCESS)
    return;
  gsl_linalg_cholesky_invert (&view.matrix);
  gsl_blas_dsymv (CblasLower, 1, &view.matrix, &gradient_view.vector, 0, &step_view.vector);
  move_item (item, step, n, self->damping);

  for (int k = 0; k < item->n_loads; k++)
    {
      const double ratio = priors->ratios[item->abilities[k]];

      priors->squares[item->abilities[k]] += pow (get_distance (priors, item, k), 2)
                                             + cells[k * n + k] - 2 * ratio * cells[k * n]
                                             + ratio * ratio * cells[0];
    }
}

/* The persons' abilities should come out independent and standard. Where they do not, the items
 * take up the difference at once, which their own steps would take many iterations to do (parameter
 * expansion; Liu, Rubin & Wu 1998). */
static void
standardise (TailorFactorModel *model, const TailorFactorSums *sums)
{
  for (TailorFactorItem *item = model->items; item < model->items + model->n_items; item++)
    {
      float slopes[TAILOR_MAX_FACTORS] = { 0 };

      for (int k = 0; k < item->n_loads; k++)
        {
          const int ability = item->abilities[k];

          for (int s = 0; s < item->n_steps; s++)
            item->intercepts[s] += item->slopes[k] * CLAMP (sums->means[ability], -0.3, 0.3);
          slopes[k] += item->slopes[k] * sqrt (CLAMP (sums->products[ability][ability], 0.5, 2));
          for (int l = 0; l < item->n_loads; l++)
            if (model->broad[item->abilities[l]] && (l < k || !model->broad[ability]))
              slopes[l] +=
                  item->slopes[k] * CLAMP (sums->products[ability][item->abilities[l]], -0.3, 0.3);
        }
      memcpy (item->slopes, slopes, sizeof slopes);
    }
}

/* Keeps the terms of all the items in @terms, and their changes in @changes. Returns the mean
 * square of those, in standard errors. @agreement (out) gets their mean product with the changes
 * before. */
static double
measure_change (const TailorFactorModel *model,
                const double *sums,
                float *terms,
                float *changes,
                double *agreement)
{
  double squares = 0, products = 0, n_terms = 0;

  for (const TailorFactorItem *item = model->items; item < model->items + model->n_items; item++)
    {
      const int n = tailor_factor_item_count_terms (item);
      float before[TAILOR_MAX_FACTOR_TERMS];

      sums += n;
      for (int k = 0; k < n; k++)
        {
          const int s = k - item->n_loads;
          const float term = s < 0               ? item->slopes[k]
                             : s < item->n_steps ? item->intercepts[s]
                                                 : item->guess;

          before[k] = changes[k];
          changes[k] = term - terms[k];
          terms[k] = term;
          for (int l = 0; l <= k; l++, sums++)
            {
              squares += (l < k ? 2 : 1) * *sums * changes[k] * changes[l];
              products +=
                  (l < k ? 1 : 0.5) * *sums * (changes[k] * before[l] + before[k] * changes[l]);
            }
        }
      terms += n;
      changes += n;
      n_terms += n;
    }
  *agreement = products / n_terms;

  return squares / n_terms;
}

gboolean
tailor_factor_fit_run (TailorFactorFit *self, double tolerance, guint n_iterations)
{
  TailorFactorModel *model = self->model;
  const gsize n_sums = tailor_factor_sums_count (model);
  g_autofree double *item_sums = g_new (double, n_sums);
  g_autofree float *terms = g_new0 (float, n_sums), *changes = g_new0 (float, n_sums);
  TailorFactorSums sums = { item_sums };

  if (self->damping == 0)
    self->damping = DAMPING;
  for (int ability = 0; ability < model->n_abilities; ability++)
    if (self->spreads[ability] == 0)
      self->spreads[ability] = model->broad[ability] ? 0.3 : USUAL_SPREAD;

  for (guint t = 0; t < n_iterations && !tailor_context_is_cancelled (self->context); t++)
    {
      const double *next = item_sums;
      Priors priors = { 0 };
      double square, agreement;

      tailor_propagation_pass (self->propagation, model, &(TailorPassOutputs){ &sums },
                               self->context);
      if (tailor_context_is_cancelled (self->context))
        break;

      self->n_iterations++;
      find_prior_means (model, &priors);
      for (gsize j = 0; j < model->n_items;
           next += tailor_factor_item_count_sums (&model->items[j++]))
        if (model->items[j].n_loads > 0)
          step_item (self, &priors, j, next);
      for (int ability = 0; ability < model->n_abilities; ability++)
        self->spreads[ability] = (priors.squares[ability] + USUAL_COUNT * USUAL_SPREAD)
                                 / (priors.counts[ability] + USUAL_COUNT);
      standardise (model, &sums);

      square = measure_change (model, item_sums, terms, changes, &agreement);
      if (square < pow (tolerance * self->damping / DAMPING, 2))
        return TRUE;
      /* The first change is from 0, and so is no step. */
      if (t > 1 && agreement < -0.5 * square)
        self->damping = MAX (0.7 * self->damping, LEAST_DAMPING);
    }

  return FALSE;
}
