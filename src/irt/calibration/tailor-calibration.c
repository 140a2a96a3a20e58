#include "irt/calibration/tailor-calibration.h"

#include <glib/gi18n.h>

#include "irt/calibration/tailor-formats.h"
#include "irt/calibration/tailor-item-errors.h"
#include "irt/calibration/tailor-model-search.h"
#include "irt/calibration/tailor-population.h"

/* An item is flat if over this many standard deviations it would not reach even odds. */
#define FAR 10.0

const TailorChoice tailor_fit_model_choices[] = {
  { "auto", N_ ("As the answers support"), TAILOR_FIT_AUTO },
  { "rasch", N_ ("Rasch"), TAILOR_FIT_RASCH },
  { "2pl", N_ ("2PL"), TAILOR_FIT_2PL },
  { "3pl", N_ ("3PL, with guessing"), TAILOR_FIT_3PL },
  { NULL },
};

/* Under the priors, a flat item's slope is raised just enough to bring its difficulty within FAR.
 */
static TailorItemStatus
diagnose (const TailorState *state, double *item, TailorItemStatus status)
{
  const double slope = item[TAILOR_SLOPE];
  const double least = fmax (fabs (item[TAILOR_INTERCEPT]) / FAR, 1e-6);
  const gboolean flat = fabs (slope) < least;

  if (state->model == TAILOR_FIT_RASCH)
    return status;

  if (flat)
    item[TAILOR_SLOPE] = copysign (state->no_prior ? fmax (fabs (slope), 1e-6) : least, slope);
  if (status != TAILOR_ITEM_SOUND)
    return status;
  if (slope < 0)
    return TAILOR_ITEM_NEGATIVE;
  if (slope > 0.99 * TAILOR_MAX_SLOPE)
    return TAILOR_ITEM_STEEP;

  return flat || slope < 0.1 ? TAILOR_ITEM_FLAT : TAILOR_ITEM_SOUND;
}

static gboolean
is_constant (TailorItemStatus status)
{
  return status == TAILOR_ITEM_ALL_RIGHT || status == TAILOR_ITEM_ALL_WRONG;
}

/* The length of one unit of the grid on the scale that is reported. */
static double
get_unit (const TailorState *state)
{
  return state->model == TAILOR_FIT_RASCH ? fmax (fabs (state->shared->slope_centre), 0.01) : 1;
}

static void
describe_items (TailorCalibration *self, TailorState *state, const TailorPatterns *patterns)
{
  const gboolean rasch = state->model == TAILOR_FIT_RASCH;

  self->statuses = g_new (TailorItemStatus, patterns->n_items);
  self->n_parameters = rasch;
  for (gsize j = 0; j < patterns->n_items; j++)
    {
      double *terms = state->items[j];
      const TailorItemStatus status = diagnose (state, terms, patterns->statuses[j]);
      const double slope = rasch ? 1 : terms[TAILOR_SLOPE];

      self->statuses[j] = status;
      if (status == TAILOR_ITEM_UNANSWERED || (state->no_prior && is_constant (status)))
        {
          self->bank->items[j] = (TailorItem){ NAN, NAN, 0, tailor_state_get_ceiling (state, j) };
          continue;
        }
      self->bank->items[j] = (TailorItem){ slope, -terms[TAILOR_INTERCEPT] / slope,
                                           terms[TAILOR_GUESS] < 1e-6 ? 0 : terms[TAILOR_GUESS],
                                           tailor_state_get_ceiling (state, j) };
      self->n_parameters += state->model - TAILOR_FIT_RASCH + 1;
    }
  self->n_parameters += tailor_state_count_slips (state);

  if (state->formats == NULL)
    return;
  self->formats = g_new (TailorItemFormat, state->n_items);
  for (gsize j = 0; j < state->n_items; j++)
    self->formats[j] = tailor_formats_get_likeliest (state, j);
}

/* Mixes @part into @whole, by their numbers of persons. */
static void
add_population (TailorPopulation *whole, const TailorPopulation *part)
{
  const double n_persons = whole->n_persons + part->n_persons;
  const double share = n_persons > 0 ? part->n_persons / n_persons : 1;

  whole->n_persons = n_persons;
  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    whole->weights[q] = (1 - share) * whole->weights[q] + share * part->weights[q];
}

static void
measure_population (TailorPopulation *population, double unit)
{
  tailor_population_measure (population->weights, &population->mean, &population->sd);
  population->mean *= unit;
  population->sd *= unit;
}

static void
describe_populations (TailorCalibration *self, const TailorExpectation *expectation)
{
  const TailorState *state = self->state;
  const double unit = get_unit (state);
  g_autofree TailorPopulation *parts = g_new0 (TailorPopulation, state->n_populations);

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    self->grid[q] = unit * tailor_quadrature_point (q);
  for (gsize p = 0; p < state->n_populations; p++)
    {
      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        {
          parts[p].weights[q] = exp (state->log_densities[p][q]);
          parts[p].n_persons += expectation->persons[p][q];
        }
      measure_population (&parts[p], unit);
      add_population (&self->populations[self->grouping->group_of_population[p]], &parts[p]);
      add_population (&self->populations[TAILOR_ALL_GROUPS], &parts[p]);
    }
  for (gsize g = 0; g <= TAILOR_ALL_GROUPS; g++)
    measure_population (&self->populations[g], unit);

  if (tailor_grouping_is_by_booklet (self->grouping))
    {
      self->n_booklet_populations = state->n_populations;
      self->booklet_populations = g_steal_pointer (&parts);
    }
  self->n_parameters += tailor_count_population_parameters (state, self->grouping);
}

/* Where there is hardly anybody, an item's share of all persons stands in. */
static void
describe_exposures (TailorCalibration *self, const TailorExpectation *expectation)
{
  double persons[TAILOR_QUADRATURE_POINTS] = { 0 };

  for (gsize p = 0; p < self->state->n_populations; p++)
    for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
      persons[q] += expectation->persons[p][q];

  self->exposures = g_malloc_n (self->bank->n_items, sizeof *self->exposures);
  for (gsize j = 0; j < self->bank->n_items; j++)
    {
      const TailorItemCounts *counts = &expectation->counts[j];
      double overall = 0;

      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        overall += counts->right[q] + counts->wrong[q];
      overall /= self->populations[TAILOR_ALL_GROUPS].n_persons;
      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        self->exposures[j][q] =
            (counts->right[q] + counts->wrong[q] + 0.01 * overall) / (persons[q] + 0.01);
    }
}

static void
describe_persons (TailorCalibration *self,
                  gsize n_persons,
                  const guint32 *pattern_of,
                  const TailorPosteriorMoments *moments,
                  double unit)
{
  self->abilities = g_new (double, n_persons);
  self->ability_errors = g_new (double, n_persons);
  for (gsize i = 0; i < n_persons; i++)
    {
      const gsize pattern = pattern_of[i];

      self->abilities[i] = pattern != TAILOR_NO_PATTERN ? unit * moments[pattern].mean : NAN;
      self->ability_errors[i] =
          pattern != TAILOR_NO_PATTERN ? unit * sqrtf (moments[pattern].variance) : NAN;
    }
}

/* At each ability, the expected share right is set against the item's curve. */
static void
describe_misfits (TailorCalibration *self, const TailorItemCounts *counts)
{
  self->misfits = g_new (double, self->bank->n_items);
  for (gsize j = 0; j < self->bank->n_items; j++)
    {
      double total = 0, squares = 0;

      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        {
          const double n = counts[j].right[q] + counts[j].wrong[q] + 1e-30;
          const double gap = counts[j].right[q] / n
                             - tailor_item_probability (&self->bank->items[j], self->grid[q], NULL);

          total += n;
          squares += n * gap * gap;
        }
      self->misfits[j] = sqrt (squares / total);
    }
}

/* By the delta method, as b = -intercept / slope. An error far wider than the range of the
 * parameter says only that nothing is known. */
static TailorItem
convert_errors (const TailorItem *item, const TailorItemMatrix *covariance)
{
  const double (*at)[TAILOR_N_TERMS] = covariance->at;
  const double a = sqrt (at[0][0]);
  const double b =
      sqrt (at[1][1] + 2 * item->b * at[0][1] + item->b * item->b * at[0][0]) / fabs (item->a);
  const double c = sqrt (at[2][2]);

  return (TailorItem){
    .a = a > 0 && a < TAILOR_MAX_SLOPE ? a : NAN,
    .b = b < FAR ? b : NAN,
    .c = item->c > 0.002 && c > 1e-6 && c < 1 ? c : NAN,
    .d = NAN,
  };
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

  for (int k = 0; k < TAILOR_N_TERMS; k++)
    for (int l = 0; l < TAILOR_N_TERMS; l++)
      {
        double square = gaps[k] * gaps[l];

        for (int m = 0; m < TAILOR_N_TERMS; m++)
          for (int n = 0; n < TAILOR_N_TERMS; n++)
            square += jacobian[k][m] * other_covariance->at[m][n] * jacobian[l][n];
        covariance->at[k][l] += chance * (square - covariance->at[k][l]);
      }
}

/* Where the 3PL lost only narrowly, the truth may still lie near its estimates. So the covariances
 * become the mean squared errors over both models (Buckland, Burnham & Augustin 1997). */
static void
allow_for_rival (TailorCalibration *self, const TailorModelSearch *search)
{
  const TailorState *rival = search->rival->state;

  g_autofree TailorItemMatrix *covariances = g_new (TailorItemMatrix, rival->n_items);

  tailor_expectation_run (search->expectation, rival);
  tailor_item_errors_find (rival, search->expectation, covariances);
  for (gsize j = 0; j < rival->n_items; j++)
    if (self->statuses[j] == TAILOR_ITEM_SOUND)
      mix_errors (&self->covariances[j], self->state->items[j], &covariances[j], rival->items[j],
                  search->rival_chance);
}

static void
describe_errors (TailorCalibration *self, const TailorModelSearch *search)
{
  gboolean known;

  self->errors = g_new (TailorItem, self->bank->n_items);
  self->covariances = g_new (TailorItemMatrix, self->bank->n_items);
  known = tailor_item_errors_find (self->state, search->expectation, self->covariances);
  if (search->rival != NULL && search->rival_chance > 0.02)
    allow_for_rival (self, search);
  for (gsize j = 0; j < self->bank->n_items; j++)
    {
      const TailorItemStatus status = self->statuses[j];
      TailorItemMatrix *covariance = &self->covariances[j];

      /* The Rasch model's slopes are 1 on the scale that is reported. */
      if (self->model == TAILOR_FIT_RASCH)
        *covariance =
            (TailorItemMatrix){ .at[TAILOR_INTERCEPT][TAILOR_INTERCEPT] = covariance->at[1][1] };

      if (!known || status == TAILOR_ITEM_UNANSWERED || status == TAILOR_ITEM_STEEP
          || is_constant (status))
        self->errors[j] = (TailorItem){ NAN, NAN, NAN, NAN };
      else
        self->errors[j] = convert_errors (&self->bank->items[j], covariance);
    }
}

static TailorCalibration *
describe (const TailorModelSearch *search, const TailorAnswers *answers, gboolean details)
{
  TailorExpectation *expectation = search->expectation;
  const TailorPatterns *patterns = search->patterns;
  const TailorFit *fit = search->best;
  TailorCalibration *self = g_new (TailorCalibration, 1);
  g_autofree TailorPosteriorMoments *moments = NULL;

  *self = (TailorCalibration){
    .model = fit->state->model,
    .form = fit->state->form,
    .bank = tailor_bank_new (answers->n_items),
    .n_groups = search->grouping->n_groups,
    .n_linked_sets = search->n_linked_sets,
    .n_persons = patterns->n_persons,
    .n_iterations = search->n_iterations + fit->n_iterations,
    .converged = fit->converged,
    .state = tailor_state_copy (fit->state),
    .grouping = tailor_grouping_copy (search->grouping),
  };
  if (answers->item_labels != NULL)
    self->bank->labels = tailor_labels_ref (answers->item_labels);
  if (answers->item_attributes != NULL)
    self->bank->attributes = tailor_attributes_ref (answers->item_attributes);
  describe_items (self, self->state, patterns);

  if (details)
    moments = g_new0 (TailorPosteriorMoments, patterns->n_patterns);
  expectation->moments = moments;
  tailor_expectation_run (expectation, self->state);
  expectation->moments = NULL;
  self->log_likelihood = expectation->log_likelihood;
  describe_populations (self, expectation);
  if (!details)
    return self;

  describe_persons (self, answers->n_persons, patterns->pattern_of, moments,
                    get_unit (self->state));
  describe_misfits (self, expectation->counts);
  describe_exposures (self, expectation);
  describe_errors (self, search);

  return self;
}

TailorCalibration *
tailor_calibrate (const TailorAnswers *answers,
                  const TailorCalibrationOptions *options,
                  TailorContext *context,
                  GError **error)
{
  static const TailorCalibrationOptions defaults = { 0 };
  g_autoptr (TailorModelSearch) search = NULL;
  g_autoptr (TailorCalibration) self = NULL;

  if (options == NULL)
    options = &defaults;
  g_return_val_if_fail (options->n_groups <= TAILOR_MAX_GROUPS, NULL);

  if ((search = tailor_model_search_run (answers, options, context, error)) == NULL)
    return NULL;
  if (!options->rough)
    tailor_fit_run (search->best, search->expectation, TAILOR_FIT_FINE);
  self = describe (search, answers, options->details);

  return tailor_context_check (context, error) ? g_steal_pointer (&self) : NULL;
}

void
tailor_calibration_free (TailorCalibration *self)
{
  tailor_bank_unref (self->bank);
  g_free (self->statuses);
  g_free (self->formats);
  g_free (self->booklet_populations);
  g_free (self->errors);
  g_free (self->covariances);
  g_free (self->misfits);
  g_free (self->abilities);
  g_free (self->ability_errors);
  g_free (self->exposures);
  tailor_state_free (self->state);
  tailor_grouping_free (self->grouping);
  g_free (self);
}

const TailorPopulation *
tailor_calibration_get_prior (const TailorCalibration *self, gsize person)
{
  const gsize population = self->grouping->population_of_person[person];

  return self->n_booklet_populations > 0 ? &self->booklet_populations[population]
                                         : &self->populations[population];
}

/* Each point's share is spread evenly over the step around it. */
double
tailor_calibration_get_quantile (const TailorCalibration *self, gsize group, double share)
{
  const double *weights = self->populations[group].weights;
  int q = 0;

  for (; q < TAILOR_QUADRATURE_POINTS - 1 && share >= weights[q]; q++)
    share -= weights[q];

  return self->grid[q] + (self->grid[1] - self->grid[0]) * (fmin (share / weights[q], 1) - 0.5);
}

double
tailor_calibration_get_density (const TailorCalibration *self,
                                const TailorPopulation *population,
                                double theta)
{
  const double step = self->grid[1] - self->grid[0];
  double log_density[TAILOR_QUADRATURE_POINTS];

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    log_density[q] = log (population->weights[q] + DBL_MIN);

  return exp (tailor_population_interpolate (log_density, theta / step * TAILOR_QUADRATURE_STEP))
         / step;
}

double
tailor_calibration_get_information (const TailorCalibration *self,
                                    double theta,
                                    double *number_right)
{
  const double place = CLAMP ((theta - self->grid[0]) / (self->grid[1] - self->grid[0]), 0,
                              TAILOR_QUADRATURE_POINTS - 1);
  const int q = MIN ((int) place, TAILOR_QUADRATURE_POINTS - 2);
  double fisher = 0, slope = 0, variance = 0;

  for (gsize j = 0; j < self->bank->n_items; j++)
    if (tailor_item_is_usable (&self->bank->items[j]))
      {
        const TailorItemPoints points = tailor_item_expect_points (&self->bank->items[j], theta);
        const double *near = &self->exposures[j][q];
        const double share = near[0] + (place - q) * (near[1] - near[0]);

        fisher += share * points.information;
        slope += share * points.slope;
        variance += share * points.variance;
      }
  if (number_right != NULL)
    *number_right = slope * slope / variance;

  return fisher;
}
