#include "irt/calibration/tailor-calibration.h"

#include <glib/gi18n.h>

#include "irt/calibration/tailor-fit.h"
#include "irt/calibration/tailor-population.h"

/* See tailor_fit_run(). */
#define FINE 0.001
#define ROUGH 0.02

/* What a richer model must gain in log-likelihood, beyond one for each effective item parameter. */
#define PRICE_OF_GUESSING 2.0
#define PRICE_OF_SHAPE 6.0
/* With fewer persons, or fewer answers from each, a population's shape cannot be seen. */
#define SHAPE_PERSONS 100
#define SHAPE_LENGTH 8

/* An item is flat if over this many standard deviations it would not reach even odds. */
#define FAR 10.0

const TailorChoice tailor_fit_model_choices[] = {
  { "auto", N_ ("As the answers support"), TAILOR_FIT_AUTO },
  { "rasch", N_ ("Rasch"), TAILOR_FIT_RASCH },
  { "2pl", N_ ("2PL"), TAILOR_FIT_2PL },
  { "3pl", N_ ("3PL, with guessing"), TAILOR_FIT_3PL },
  { NULL },
};

/* The fits tried in search of a model. */
typedef struct
{
  TailorExpectation *expectation;
  const TailorCalibrationOptions *options;
  TailorFit *best;
  guint n_iterations;
} Search;

/* Akaike's criterion, halved and with the sign turned. */
static double
rate (const TailorFit *fit, gsize n_groups)
{
  return fit->log_likelihood - fit->n_effective
         - (fit->model == TAILOR_FIT_3PL ? PRICE_OF_GUESSING : 0)
         - (fit->form == TAILOR_POPULATION_SMOOTH ? PRICE_OF_SHAPE * n_groups : 0);
}

/* Takes over @fit (nullable), and keeps it if it is the best so far. */
static void
consider (Search *search, TailorFit *fit)
{
  const gsize n_groups = search->expectation->patterns->n_groups;
  g_autoptr (TailorFit) loser = fit;

  if (fit == NULL)
    return;

  search->n_iterations += fit->n_iterations;
  fit->n_iterations = 0;
  if (search->best == NULL || rate (fit, n_groups) > rate (search->best, n_groups))
    {
      loser = search->best;
      search->best = fit;
    }
}

static TailorFit *
fit_roughly (const Search *search,
             TailorFitModel model,
             TailorPopulationForm form,
             const TailorState *start)
{
  TailorFit *fit =
      tailor_fit_new (search->expectation, model, form, search->options->no_prior, start);

  fit->kinds = search->options->kinds;
  tailor_fit_run (fit, search->expectation, ROUGH);

  return fit;
}

static void
try_model (Search *search, TailorFitModel model)
{
  const TailorPatterns *patterns = search->expectation->patterns;
  const TailorPopulationForm form = search->options->form;
  const gboolean shape_shows = !search->options->no_prior && patterns->n_persons >= SHAPE_PERSONS
                               && patterns->mean_length >= SHAPE_LENGTH;
  g_autoptr (TailorFit) normal = fit_roughly (search, model, TAILOR_POPULATION_NORMAL, NULL);

  if (form == TAILOR_POPULATION_SMOOTH || (form == TAILOR_POPULATION_AUTO && shape_shows))
    consider (search, fit_roughly (search, model, TAILOR_POPULATION_SMOOTH, normal->state));
  if (form != TAILOR_POPULATION_SMOOTH)
    consider (search, g_steal_pointer (&normal));
}

static void
choose_fit (Search *search)
{
  const TailorCalibrationOptions *options = search->options;
  const TailorCalibration *start = options->start;

  if (start != NULL)
    consider (search,
              fit_roughly (search, start->model, start->form, (const TailorState *) start->state));
  else if (options->model != TAILOR_FIT_AUTO)
    try_model (search, options->model);
  else
    {
      try_model (search, TAILOR_FIT_2PL);
      try_model (search, TAILOR_FIT_3PL);
    }
}

/* Under the priors, a flat item's slope is raised just enough to bring its difficulty within FAR.
 */
static TailorItemStatus
diagnose (const TailorFit *fit, double *item, TailorItemStatus status)
{
  const double slope = item[TAILOR_SLOPE];
  const double least = fmax (fabs (item[TAILOR_INTERCEPT]) / FAR, 1e-6);
  const gboolean flat = fabs (slope) < least;

  if (fit->model == TAILOR_FIT_RASCH)
    return status;

  if (flat)
    item[TAILOR_SLOPE] = copysign (fit->no_prior ? fmax (fabs (slope), 1e-6) : least, slope);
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
get_unit (const TailorFit *fit)
{
  return fit->model == TAILOR_FIT_RASCH ? fmax (fabs (fit->state->centres[TAILOR_SLOPE]), 0.01) : 1;
}

static void
describe_items (TailorCalibration *self, TailorFit *fit, const TailorPatterns *patterns)
{
  const gboolean rasch = fit->model == TAILOR_FIT_RASCH;

  self->statuses = g_new (TailorItemStatus, patterns->n_items);
  self->n_parameters = rasch;
  for (gsize j = 0; j < patterns->n_items; j++)
    {
      double *terms = fit->state->items[j];
      const TailorItemStatus status = diagnose (fit, terms, patterns->statuses[j]);
      const double slope = rasch ? 1 : terms[TAILOR_SLOPE];

      self->statuses[j] = status;
      if (status == TAILOR_ITEM_UNANSWERED || (fit->no_prior && is_constant (status)))
        {
          self->bank->items[j] = (TailorItem){ NAN, NAN, 0, 1 };
          continue;
        }
      self->bank->items[j] =
          (TailorItem){ slope, -terms[TAILOR_INTERCEPT] / slope,
                        terms[TAILOR_GUESS] < 1e-6 ? 0 : terms[TAILOR_GUESS], 1 };
      self->n_parameters += fit->model - TAILOR_FIT_RASCH + 1;
    }
}

static void
describe_populations (TailorCalibration *self, const TailorFit *fit)
{
  const double unit = get_unit (fit);

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    self->grid[q] = unit * tailor_quadrature_point (q);
  for (gsize g = 0; g < self->n_groups; g++)
    {
      TailorPopulation *population = &self->populations[g];

      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        population->weights[q] = exp (fit->state->log_densities[g][q]);
      tailor_population_measure (population->weights, &population->mean, &population->sd);
      population->mean *= unit;
      population->sd *= unit;
    }

  self->n_parameters += 2 * (self->n_groups - 1);
  if (fit->form == TAILOR_POPULATION_SMOOTH)
    self->n_parameters += PRICE_OF_SHAPE * self->n_groups;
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

/* An error far wider than the range of the parameter says only that nothing is known. */
static void
describe_errors (TailorCalibration *self, const TailorFit *fit, TailorExpectation *expectation)
{
  self->errors = g_new (TailorItem, self->bank->n_items);
  self->covariances = g_new (TailorItemMatrix, self->bank->n_items);
  tailor_fit_find_errors (fit, expectation, self->errors, self->covariances);
  for (gsize j = 0; j < self->bank->n_items; j++)
    {
      const TailorItemStatus status = self->statuses[j];
      TailorItem *error = &self->errors[j];

      if (status == TAILOR_ITEM_UNANSWERED || status == TAILOR_ITEM_STEEP || is_constant (status))
        *error = (TailorItem){ NAN, NAN, NAN, NAN };
      error->a = error->a < TAILOR_MAX_SLOPE ? error->a : NAN;
      error->b = error->b < FAR ? error->b : NAN;
      error->c = error->c < 1 ? error->c : NAN;
    }
}

static TailorCalibration *
describe (const Search *search, const TailorAnswers *answers)
{
  TailorExpectation *expectation = search->expectation;
  const TailorPatterns *patterns = expectation->patterns;
  TailorFit *fit = search->best;
  TailorCalibration *self = g_new (TailorCalibration, 1);
  g_autofree TailorPosteriorMoments *moments = NULL;

  *self = (TailorCalibration){
    .model = fit->model,
    .form = fit->form,
    .bank = tailor_bank_new (answers->n_items),
    .n_groups = patterns->n_groups,
    .n_persons = patterns->n_persons,
    .n_iterations = search->n_iterations + fit->n_iterations,
    .converged = fit->converged,
  };
  if (answers->item_labels != NULL)
    self->bank->labels = tailor_labels_ref (answers->item_labels);
  describe_items (self, fit, patterns);
  describe_populations (self, fit);
  self->state = g_memdup2 (fit->state, tailor_state_size (answers->n_items));

  if (search->options->details)
    expectation->moments = moments = g_new0 (TailorPosteriorMoments, patterns->n_patterns);
  tailor_expectation_run (expectation, fit->state, TAILOR_ALL_GROUPS);
  expectation->moments = NULL;
  self->log_likelihood = expectation->log_likelihood;
  if (!search->options->details)
    return self;

  describe_persons (self, answers->n_persons, patterns->pattern_of, moments, get_unit (fit));
  describe_misfits (self, expectation->counts);
  describe_errors (self, fit, expectation);

  return self;
}

TailorCalibration *
tailor_calibrate (const TailorAnswers *answers,
                  const TailorCalibrationOptions *options,
                  TailorContext *context,
                  GError **error)
{
  static const TailorCalibrationOptions defaults = { 0 };
  g_autoptr (TailorPatterns) patterns = NULL;
  g_autoptr (TailorExpectation) expectation = NULL;
  g_autoptr (TailorCalibration) self = NULL;
  g_autoptr (TailorFit) fit = NULL;
  Search search = { .options = options != NULL ? options : &defaults };

  g_return_val_if_fail (search.options->n_groups <= TAILOR_MAX_GROUPS, NULL);

  patterns = tailor_patterns_new (answers, search.options, context);
  if (!tailor_context_check (context, error))
    return NULL;
  if (patterns->n_sound < 2)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                           _ ("Calibration needs at least two items that some persons passed and "
                              "others failed. Add persons or items."));
      return NULL;
    }

  search.expectation = expectation = tailor_expectation_new (patterns, context);
  choose_fit (&search);
  fit = search.best;
  if (!search.options->rough)
    tailor_fit_run (fit, expectation, FINE);
  self = describe (&search, answers);

  return tailor_context_check (context, error) ? g_steal_pointer (&self) : NULL;
}

void
tailor_calibration_free (TailorCalibration *self)
{
  tailor_bank_unref (self->bank);
  g_free (self->statuses);
  g_free (self->errors);
  g_free (self->covariances);
  g_free (self->misfits);
  g_free (self->abilities);
  g_free (self->ability_errors);
  g_free (self->state);
  g_free (self);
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
tailor_calibration_get_density (const TailorCalibration *self, gsize group, double theta)
{
  const double step = self->grid[1] - self->grid[0];
  const double *log_density = ((const TailorState *) self->state)->log_densities[group];

  return exp (tailor_population_interpolate (log_density, theta / step * TAILOR_QUADRATURE_STEP))
         / step;
}
