#include "irt/calibration/tailor-calibration.h"

#include <glib/gi18n.h>

#include "irt/calibration/tailor-item-report.h"
#include "irt/calibration/tailor-population-step.h"
#include "irt/calibration/tailor-population.h"

const TailorChoice tailor_fit_model_choices[] = {
  { "auto", N_ ("As the answers support"), TAILOR_FIT_AUTO },
  { "rasch", N_ ("Rasch"), TAILOR_FIT_RASCH },
  { "2pl", N_ ("With slopes (2PL)"), TAILOR_FIT_2PL },
  { "3pl", N_ ("With guessing (3PL)"), TAILOR_FIT_3PL },
  { "pcm", N_ ("Partial credit"), TAILOR_FIT_PCM },
  { "gpcm", N_ ("Generalised partial credit"), TAILOR_FIT_GPCM },
  { "grm", N_ ("Graded response"), TAILOR_FIT_GRM },
  { NULL },
};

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
measure_population (TailorPopulation *population, TailorScale scale)
{
  tailor_population_measure (population->weights, &population->mean, &population->sd);
  population->mean = scale.origin + scale.unit * population->mean;
  population->sd *= scale.unit;
}

static void
describe_populations (TailorCalibration *self, const TailorExpectation *expectation)
{
  const TailorState *state = self->state;
  const TailorScale scale = tailor_state_get_scale (state);
  g_autofree TailorPopulation *parts = g_new0 (TailorPopulation, state->n_populations);

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    self->grid[q] = scale.origin + scale.unit * tailor_quadrature_point (q);
  for (gsize p = 0; p < state->n_populations; p++)
    {
      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        {
          parts[p].weights[q] = exp (state->log_densities[p][q]);
          parts[p].n_persons += expectation->persons[p][q];
        }
      measure_population (&parts[p], scale);
      add_population (&self->populations[self->grouping->group_of_population[p]], &parts[p]);
      add_population (&self->populations[TAILOR_ALL_GROUPS], &parts[p]);
    }
  for (gsize g = 0; g < self->n_groups; g++)
    measure_population (&self->populations[g], scale);
  measure_population (&self->populations[TAILOR_ALL_GROUPS], scale);

  if (tailor_grouping_is_by_booklet (self->grouping))
    {
      self->n_booklet_populations = state->n_populations;
      self->booklet_populations = g_steal_pointer (&parts);
    }
  self->n_parameters += tailor_count_population_parameters (state, expectation->patterns);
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
                  TailorScale scale)
{
  self->abilities = g_new (double, n_persons);
  self->ability_errors = g_new (double, n_persons);
  for (gsize i = 0; i < n_persons; i++)
    {
      const gsize pattern = pattern_of[i];

      self->abilities[i] =
          pattern != TAILOR_NO_PATTERN ? scale.origin + scale.unit * moments[pattern].mean : NAN;
      self->ability_errors[i] =
          pattern != TAILOR_NO_PATTERN ? scale.unit * sqrtf (moments[pattern].variance) : NAN;
    }
}

/* In each iteration the items' priors flatten the slopes a little, and the persons spread to make
 * up for it: by 4% among 100 persons, and 10% among 12. In a long test that is more than the
 * scores' errors, so the scale is set once more from the persons as they stand. */
static void
standardise_scale (const TailorModelSearch *search)
{
  TailorState *state = search->best->state;

  if (tailor_patterns_are_long (search->patterns) && state->anchors == NULL && !state->no_prior
      && tailor_expectation_run (search->expectation, state))
    tailor_population_step (state, search->expectation);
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
    .points_model = patterns->categories != NULL ? fit->state->points_model : TAILOR_ITEM_LOGISTIC,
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
  tailor_report_items (self, expectation);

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
                    tailor_state_get_scale (self->state));
  tailor_report_misfits (self, expectation);
  describe_exposures (self, expectation);
  tailor_report_errors (self, search);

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
  standardise_scale (search);
  if (!tailor_context_check (context, error))
    return NULL;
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
  g_clear_pointer (&self->error_bank, tailor_bank_unref);
  g_free (self->covariances);
  g_free (self->misfits);
  g_free (self->abilities);
  g_free (self->ability_errors);
  g_free (self->exposures);
  tailor_state_free (self->state);
  tailor_grouping_free (self->grouping);
  g_free (self);
}

TailorFitModel
tailor_calibration_get_named_model (const TailorCalibration *self)
{
  if (self->points_model == TAILOR_ITEM_LOGISTIC)
    return self->model;
  if (self->model == TAILOR_FIT_RASCH)
    return TAILOR_FIT_PCM;

  return self->points_model == TAILOR_ITEM_GRADED ? TAILOR_FIT_GRM : TAILOR_FIT_GPCM;
}

gboolean
tailor_calibration_has_empty_category (const TailorCalibration *self, gsize item)
{
  const TailorCategories *categories = self->state->categories;

  return tailor_state_has_points (self->state, item)
         && tailor_categories_count (categories, item) <= categories->full_points[item];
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

  return exp (tailor_population_interpolate (log_density,
                                             (theta - self->grid[TAILOR_QUADRATURE_POINTS / 2])
                                                 / step * TAILOR_QUADRATURE_STEP))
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
