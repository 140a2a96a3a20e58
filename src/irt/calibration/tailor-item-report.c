#include "irt/calibration/tailor-item-report.h"

#include "irt/calibration/tailor-anchors.h"
#include "irt/calibration/tailor-formats.h"
#include "irt/calibration/tailor-item-errors.h"
#include "irt/calibration/tailor-steps.h"

/* An item is flat if over this many standard deviations it would not reach even odds, or if its
 * slope is below this. */
#define FAR 10.0
#define FLAT_SLOPE 0.1
/* An item's empty categories together are expected to hold this many persons: under the priors, and
 * without. */
#define EMPTY_PERSONS 0.25
#define EMPTY_PERSONS_WITHOUT_PRIOR 0.002

/* Under the priors, a flat item's slope is raised just enough to bring its difficulty within FAR.
 */
static TailorItemStatus
diagnose (TailorState *state, gsize index, TailorItemStatus status)
{
  double *item = state->items[index];
  const double slope = item[TAILOR_SLOPE];
  const double least = fmax (fabs (item[TAILOR_INTERCEPT]) / FAR, 1e-6);
  const gboolean flat = fabs (slope) < least;
  const gboolean is_by_point =
      tailor_state_has_points (state, index) && state->points_model == TAILOR_ITEM_PARTIAL_CREDIT;

  if (state->model == TAILOR_FIT_RASCH || tailor_state_is_anchor (state, index))
    return status;

  if (flat)
    item[TAILOR_SLOPE] = copysign (state->no_prior ? fmax (fabs (slope), 1e-6) : least, slope);
  if (status != TAILOR_ITEM_SOUND)
    return status;
  if (slope < 0)
    return TAILOR_ITEM_NEGATIVE;
  if (slope > 0.99 * TAILOR_MAX_SLOPE)
    return TAILOR_ITEM_STEEP;

  return flat || slope * (is_by_point ? state->categories->full_points[index] : 1) < FLAT_SLOPE
             ? TAILOR_ITEM_FLAT
             : TAILOR_ITEM_SOUND;
}

static gboolean
is_constant (TailorItemStatus status)
{
  return status == TAILOR_ITEM_ALL_RIGHT || status == TAILOR_ITEM_ALL_WRONG;
}

/* The slope of @item as it is reported. */
static double
get_slope (const TailorState *state, gsize item)
{
  if (state->model == TAILOR_FIT_RASCH)
    return state->anchors != NULL ? tailor_anchors_get_mean_slope (state->anchors) : 1;

  return state->items[item][TAILOR_SLOPE] / tailor_state_get_scale (state).unit;
}

static void
report_logistic (TailorCalibration *self, gsize item)
{
  const double *terms = self->state->items[item];
  const double slope = get_slope (self->state, item);

  self->bank->items[item] = (TailorItem){
    slope,
    tailor_state_get_scale (self->state).origin - terms[TAILOR_INTERCEPT] / slope,
    terms[TAILOR_GUESS] < 1e-6 ? 0 : terms[TAILOR_GUESS],
    tailor_state_get_ceiling (self->state, item),
  };
  self->n_parameters += self->model - TAILOR_FIT_RASCH + 1;
}

static void
report_points (TailorCalibration *self, const TailorItemCounts *counts, gsize index)
{
  const TailorState *state = self->state;
  const guint full_points = state->categories->full_points[index];
  const double slope = get_slope (state, index), origin = tailor_state_get_scale (state).origin;
  double persons[TAILOR_QUADRATURE_POINTS], thresholds[TAILOR_MAX_CATEGORIES], n = 1;
  TailorSteps steps;
  TailorItem item;

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    n += persons[q] = counts->right[q] + counts->wrong[q];
  tailor_steps_init (&steps, state, index, state->items[index]);
  tailor_steps_find_thresholds (&steps, full_points, persons,
                                (state->no_prior ? EMPTY_PERSONS_WITHOUT_PRIOR : EMPTY_PERSONS) / n,
                                thresholds);
  for (guint x = 0; x < full_points; x++)
    thresholds[x] = origin + thresholds[x] * steps.slope / slope;

  item = tailor_item_with_thresholds (steps.model, slope, thresholds, full_points);
  tailor_bank_set_item (self->bank, index, &item);
  self->n_parameters += steps.n_steps + (self->model != TAILOR_FIT_RASCH);
}

void
tailor_report_items (TailorCalibration *self, const TailorExpectation *expectation)
{
  TailorState *state = self->state;

  self->statuses = g_new (TailorItemStatus, state->n_items);
  self->n_parameters = (state->model == TAILOR_FIT_RASCH && state->anchors == NULL)
                       + tailor_state_count_slips (state);
  for (gsize j = 0; j < state->n_items; j++)
    {
      const TailorItemStatus status = self->statuses[j] =
          diagnose (state, j, expectation->patterns->statuses[j]);

      if (tailor_state_is_anchor (state, j))
        tailor_bank_set_item (self->bank, j, &state->anchors->items[j]);
      else if (status == TAILOR_ITEM_UNANSWERED || (state->no_prior && is_constant (status)))
        self->bank->items[j] = (TailorItem){ NAN, NAN, 0, tailor_state_get_ceiling (state, j) };
      else if (tailor_state_has_points (state, j))
        report_points (self, &expectation->counts[j], j);
      else
        report_logistic (self, j);
    }

  if (state->formats == NULL)
    return;
  self->formats = g_new (TailorItemFormat, state->n_items);
  for (gsize j = 0; j < state->n_items; j++)
    self->formats[j] = tailor_formats_get_likeliest (state, j);
}

/* At each ability, the expected share of the points is set against the item's curve. */
void
tailor_report_misfits (TailorCalibration *self, const TailorExpectation *expectation)
{
  self->misfits = g_new (double, self->bank->n_items);
  for (gsize j = 0; j < self->bank->n_items; j++)
    {
      const TailorItemCounts *counts = &expectation->counts[j];
      const TailorItem *item = &self->bank->items[j];
      double total = 0, squares = 0;

      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        {
          const double n = counts->right[q] + counts->wrong[q] + 1e-30;
          const double expected = tailor_item_expect_share (item, self->grid[q]);

          total += n;
          squares += n * pow (counts->right[q] / n - expected, 2);
        }
      self->misfits[j] = sqrt (squares / total);
    }
}

/* The covariance of terms that change by @jacobian times those of @covariance. */
static TailorItemMatrix
transform (const double (*jacobian)[TAILOR_N_TERMS], const TailorItemMatrix *covariance)
{
  TailorItemMatrix result = { 0 };

  for (int k = 0; k < TAILOR_N_TERMS; k++)
    for (int l = 0; l < TAILOR_N_TERMS; l++)
      for (int m = 0; m < TAILOR_N_TERMS; m++)
        for (int n = 0; n < TAILOR_N_TERMS; n++)
          result.at[k][l] += jacobian[k][m] * covariance->at[m][n] * jacobian[l][n];

  return result;
}

/* Gives the share @chance of @covariance, which is that of the terms @own, to the squared errors
 * that they would have if the terms @other were right to within @other_covariance. The distances
 * are taken in a, b and c. */
static void
mix_errors (TailorItemMatrix *covariance,
            const double *own,
            const TailorItemMatrix *other_covariance,
            const double *other,
            double chance)
{
  const double a = own[TAILOR_SLOPE], b = -own[TAILOR_INTERCEPT] / a;
  const double other_a = fmax (other[TAILOR_SLOPE], a),
               other_b = -other[TAILOR_INTERCEPT] / other_a;
  const double gaps[] = { other_a - a, -a * (other_b - b) - b * (other_a - a),
                          other[TAILOR_GUESS] };
  /* The changes in the own terms that match changes in the other ones. */
  const double jacobian[TAILOR_N_TERMS][TAILOR_N_TERMS] = {
    { 1, 0, 0 },
    { other_b * a / other_a - b, a / other_a, 0 },
    { 0, 0, 1 },
  };
  const TailorItemMatrix others = transform (jacobian, other_covariance);

  for (int k = 0; k < TAILOR_N_TERMS; k++)
    for (int l = 0; l < TAILOR_N_TERMS; l++)
      covariance->at[k][l] += chance * (gaps[k] * gaps[l] + others.at[k][l] - covariance->at[k][l]);
}

/* Where the 3PL lost only narrowly, the truth may still lie near its estimates. So the covariances
 * become the mean squared errors over both models (Buckland, Burnham & Augustin 1997). */
static void
allow_for_rival (TailorCalibration *self, const TailorModelSearch *search)
{
  const TailorState *rival = search->rival->state;
  g_autofree TailorItemMatrix *covariances = g_new (TailorItemMatrix, rival->n_items);

  tailor_expectation_run (search->expectation, rival);
  tailor_item_errors_find (rival, search->expectation, covariances, NULL);
  if (tailor_context_is_cancelled (search->expectation->context))
    return;
  for (gsize j = 0; j < rival->n_items; j++)
    if (self->statuses[j] == TAILOR_ITEM_SOUND && tailor_state_has_free_asymptotes (rival, j))
      mix_errors (&self->covariances[j], self->state->items[j], &covariances[j], rival->items[j],
                  search->rival_chance);
}

/* The error of the ability -intercept / slope, by the delta method. Changes in the item's slope and
 * mean intercept move that intercept as @step says. Here and below, an error far wider than the
 * range of the parameter says only that nothing is known. */
static double
find_threshold_error (const TailorState *state,
                      gsize item,
                      const TailorItemMatrix *covariance,
                      double intercept,
                      const TailorStepError *step)
{
  const double (*at)[TAILOR_N_TERMS] = covariance->at;
  const double slope = state->items[item][TAILOR_SLOPE];
  /* The Rasch model's slopes are known on the scale that is reported. */
  const double by_slope =
      step->follows[TAILOR_SLOPE] - (state->model == TAILOR_FIT_RASCH ? 0 : intercept / slope);
  const double by_mean = step->follows[TAILOR_INTERCEPT];
  const double error = sqrt (by_slope * by_slope * at[0][0] + 2 * by_slope * by_mean * at[0][1]
                             + by_mean * by_mean * at[1][1] + step->variance
                             + 2
                                   * (by_slope * step->covariances[TAILOR_SLOPE]
                                      + by_mean * step->covariances[TAILOR_INTERCEPT]))
                       / fabs (get_slope (state, item));

  return error < FAR ? error : NAN;
}

/* Fills @errors with one for each threshold. Those beside an empty category are not estimated. */
static void
find_step_errors (const TailorCalibration *self,
                  gsize item,
                  const TailorStepError *step_errors,
                  double *errors)
{
  const TailorState *state = self->state;
  TailorSteps steps;

  tailor_steps_init (&steps, state, item, state->items[item]);
  for (guint k = 1; k <= steps.n_steps; k++)
    if (tailor_steps_get_worth (&steps, k) == 1 || steps.model == TAILOR_ITEM_GRADED)
      errors[steps.points[k] - 1] =
          find_threshold_error (state, item, &self->covariances[item], steps.intercepts[k],
                                &step_errors[state->categories->first[item] + k]);
}

static void
report_item_errors (TailorCalibration *self,
                    gsize index,
                    const TailorStepError *step_errors,
                    gboolean known)
{
  const TailorState *state = self->state;
  const TailorItemStatus status = self->statuses[index];
  const TailorItemMatrix *covariance = &self->covariances[index];
  const TailorItem *item = &self->bank->items[index];
  const double a = sqrt (covariance->at[0][0]), c = sqrt (covariance->at[2][2]);
  double thresholds[TAILOR_MAX_CATEGORIES];
  TailorItem errors = { NAN, NAN, NAN, NAN, item->model, item->n_thresholds, thresholds };

  for (guint x = 0; x < item->n_thresholds; x++)
    thresholds[x] = NAN;
  if (known && status != TAILOR_ITEM_UNANSWERED && status != TAILOR_ITEM_STEEP
      && !is_constant (status) && !tailor_state_is_anchor (state, index))
    {
      if (self->model != TAILOR_FIT_RASCH && a > 0 && a < TAILOR_MAX_SLOPE)
        errors.a = a / tailor_state_get_scale (state).unit;
      errors.b =
          find_threshold_error (state, index, covariance, state->items[index][TAILOR_INTERCEPT],
                                &(TailorStepError){ .follows[TAILOR_INTERCEPT] = 1 });
      errors.c = item->c > 0.002 && c > 1e-6 && c < 1 ? c : NAN;
      if (item->n_thresholds > 0)
        find_step_errors (self, index, step_errors, thresholds);
    }
  tailor_bank_set_item (self->error_bank, index, &errors);
}

/* On the scale that is reported, the slope is divided by the unit, and the intercept is less by
 * that slope times the origin. */
static TailorItemMatrix
rescale_covariance (const TailorItemMatrix *covariance, const TailorState *state)
{
  const TailorScale scale = tailor_state_get_scale (state);
  const double by_slope = state->model == TAILOR_FIT_RASCH ? 0 : 1 / scale.unit;
  const double jacobian[TAILOR_N_TERMS][TAILOR_N_TERMS] = {
    { by_slope, 0, 0 },
    { -by_slope * scale.origin, 1, 0 },
    { 0, 0, state->model != TAILOR_FIT_RASCH },
  };

  return transform (jacobian, covariance);
}

void
tailor_report_errors (TailorCalibration *self, const TailorModelSearch *search)
{
  g_autofree TailorStepError *step_errors =
      g_new0 (TailorStepError, tailor_categories_count_all (self->state->categories));
  gboolean known;

  self->error_bank = tailor_bank_new (self->bank->n_items);
  self->errors = self->error_bank->items;
  self->covariances = g_new (TailorItemMatrix, self->bank->n_items);
  known =
      tailor_item_errors_find (self->state, search->expectation, self->covariances, step_errors);
  if (tailor_context_is_cancelled (search->expectation->context))
    return;
  if (search->rival != NULL && search->rival_chance > 0.02)
    allow_for_rival (self, search);
  for (gsize j = 0; j < self->bank->n_items; j++)
    {
      report_item_errors (self, j, step_errors, known);
      self->covariances[j] = rescale_covariance (&self->covariances[j], self->state);
    }
}
