#include "irt/calibration/tailor-model-choice.h"

#include "irt/calibration/tailor-formats.h"
#include "irt/calibration/tailor-population.h"

/* What a richer model must gain in log-likelihood, beyond one for each effective parameter. */
#define PRICE_OF_SLIPS 5.0
#define PRICE_OF_BOOKLETS 2.0
#define PRICE_OF_FORMATS 6.0
/* A rough fit is rated only to within about this much for each parameter, which counts in a large
 * pool. Guessing, a shape or slips must gain that too. */
#define ROUGHNESS 0.003
#define MANY_PARAMETERS 1000
/* With fewer answers to each item, guessing is little but its prior. It then has a price too, and
 * formats are not looked for. */
#define PRICE_OF_GUESSING 2.0
#define FEW_ANSWERS 120
/* The log odds of guessing, where the 3PL rates as well as the 2PL. */
#define BENEFIT_OF_DOUBT 1.0
/* Guessing of this size, which remains beside a shape and slips and rates this much better than the
 * 2PL, is beyond doubt. */
#define PLAIN_GUESSING 0.1
#define PLAIN_LEAD 100.0
#define LEAST_GUESSING 0.002
/* The number of parameters that an estimated shape counts as. */
#define SHAPE_PARAMETERS 6.0
/* With fewer answers from each person, a population's shape cannot be seen. It would also undo the
 * shrinking of a smaller group. */
#define SHAPE_LENGTH 8
#define SHAPE_GROUP 30
/* With fewer items, the 3PL has more parameters than there are patterns of answers. */
#define GUESSING_ITEMS 4
/* Slips are fitted from here, because the steps away from 0 are very short. */
#define FIRST_SLIP 0.04

double
tailor_count_population_parameters (const TailorState *state, const TailorPatterns *patterns)
{
  double n = 2.0 * (tailor_grouping_count_free (patterns->grouping) + (state->anchors != NULL));

  for (gsize p = 0; p < state->n_populations; p++)
    if (state->form == TAILOR_POPULATION_SMOOTH && tailor_patterns_can_shape (patterns, p))
      n += SHAPE_PARAMETERS;

  return n;
}

static gboolean
has_few_answers (const TailorPatterns *patterns)
{
  return patterns->n_persons * patterns->mean_length < FEW_ANSWERS * (double) patterns->n_items;
}

double
tailor_fit_rate (const TailorFit *fit, const TailorPatterns *patterns)
{
  return fit->log_likelihood - fit->n_effective
         - tailor_count_population_parameters (fit->state, patterns)
         - (fit->state->has_slips ? PRICE_OF_SLIPS : 0)
         - (tailor_grouping_is_by_booklet (patterns->grouping) ? PRICE_OF_BOOKLETS : 0);
}

TailorFit *
tailor_model_search_fit (TailorModelSearch *self, TailorExpectation *expectation, TailorFit *fit)
{
  tailor_fit_run (fit, expectation, TAILOR_FIT_ROUGH);
  self->n_iterations += fit->n_iterations;
  fit->n_iterations = 0;

  return fit;
}

/* Takes over @start. */
static TailorFit *
fit_roughly (TailorModelSearch *self, TailorState *start)
{
  return tailor_model_search_fit (self, self->expectation, tailor_fit_new (start));
}

/* Takes over both fits, and returns the @new one if it is better by this @margin. */
static TailorFit *
keep_better (const TailorModelSearch *self, TailorFit *old, TailorFit *new, double margin)
{
  const gboolean gains =
      tailor_fit_rate (new, self->patterns) > tailor_fit_rate (old, self->patterns) + margin;

  tailor_fit_free (gains ? old : new);

  return gains ? new : old;
}

static double
get_margin (const TailorFit *fit)
{
  return fit->n_effective > MANY_PARAMETERS ? ROUGHNESS * fit->n_effective : 0;
}

/* Each try_…() takes over @fit, and returns it or a better one.
 *
 * The expectation was last run on @fit. The formats are looked for a second time, since the first
 * fit has bent the scale and the slopes' prior to do without them. Each look flatters the model
 * that it starts from, so the mean of the two gives their @log_odds (out), which is 0 without
 * formats. */
static TailorFit *
try_formats (TailorModelSearch *self, TailorFit *fit, double *log_odds)
{
  g_autoptr (TailorFit) first = NULL;
  g_autoptr (TailorState) mixed = NULL;
  double factors[2];

  *log_odds = 0;
  if (fit->state->no_prior || has_few_answers (self->patterns)
      || (mixed = tailor_formats_find (fit->state, self->expectation, &factors[0])) == NULL)
    return fit;
  first = fit_roughly (self, g_steal_pointer (&mixed));
  mixed = tailor_formats_find (first->state, self->expectation, &factors[1]);
  if (mixed == NULL || (factors[0] + factors[1]) / 2 < PRICE_OF_FORMATS)
    return fit;

  tailor_fit_free (fit);
  *log_odds = (factors[0] + factors[1]) / 2 - PRICE_OF_FORMATS;

  return fit_roughly (self, g_steal_pointer (&mixed));
}

static TailorFit *
try_slips (TailorModelSearch *self, TailorFit *fit)
{
  TailorFit *trial = tailor_fit_new (tailor_state_copy (fit->state));

  trial->needs_slips = trial->state->has_slips = TRUE;
  for (int kind = 0; kind < TAILOR_N_KINDS; kind++)
    trial->state->shared->slips[kind] = FIRST_SLIP;
  tailor_model_search_fit (self, self->expectation, trial);
  trial->needs_slips = FALSE;
  if (tailor_state_count_slips (trial->state) > 0)
    return keep_better (self, fit, trial, get_margin (fit));

  tailor_fit_free (trial);

  return fit;
}

/* Whether the answers could show the shape of most persons' populations. */
static gboolean
can_show_shape (const TailorPatterns *patterns)
{
  gsize n_shaped = 0;

  for (gsize p = 0; p < patterns->grouping->n_populations; p++)
    if (tailor_patterns_can_shape (patterns, p))
      {
        if (patterns->population_sizes[p] < SHAPE_GROUP)
          return FALSE;
        n_shaped += patterns->population_sizes[p];
      }

  return patterns->mean_length >= SHAPE_LENGTH
         && n_shaped >= MAX (TAILOR_SHAPE_PERSONS, patterns->n_persons / 2);
}

/* What the shapes of @state gain over normal ones, among the persons as the last run placed them.
 */
static double
measure_shapes (const TailorState *state, const TailorExpectation *expectation)
{
  double gain = 0;

  for (gsize p = 0; p < state->n_populations; p++)
    {
      double normal[TAILOR_QUADRATURE_POINTS], mean, sd;

      tailor_population_measure (expectation->persons[p], &mean, &sd);
      tailor_population_set_normal (normal, mean, sd);
      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        gain += expectation->persons[p][q] * (state->log_densities[p][q] - normal[q]);
    }

  return gain;
}

/* In a large pool, any further steps gain likelihood. So the shape must show in the persons too. */
static TailorFit *
try_shape (TailorModelSearch *self, TailorFit *fit, TailorPopulationForm asked)
{
  const gboolean shows = !fit->state->no_prior && can_show_shape (self->patterns);
  TailorState *start;
  TailorFit *smooth;

  if (asked == TAILOR_POPULATION_NORMAL || (asked == TAILOR_POPULATION_AUTO && !shows))
    return fit;

  start = tailor_state_copy (fit->state);
  start->form = TAILOR_POPULATION_SMOOTH;
  smooth = fit_roughly (self, start);
  if (asked == TAILOR_POPULATION_AUTO && get_margin (fit) > 0
      && measure_shapes (smooth->state, self->expectation) < get_margin (fit))
    {
      tailor_fit_free (smooth);
      return fit;
    }
  if (asked == TAILOR_POPULATION_AUTO)
    return keep_better (self, fit, smooth, get_margin (fit));

  tailor_fit_free (fit);

  return smooth;
}

TailorFit *
tailor_model_search_fit_afresh (TailorModelSearch *self,
                                TailorFitModel model,
                                const TailorCalibrationOptions *options)
{
  return fit_roughly (self, tailor_fit_guess_state (self->expectation, model, options));
}

/* Whether guessing and slips could be estimated for any item that has right and wrong answers. */
static gboolean
has_free_asymptotes (const TailorModelSearch *self, const TailorState *state)
{
  for (gsize j = 0; j < state->n_items; j++)
    if (self->patterns->statuses[j] == TAILOR_ITEM_SOUND
        && tailor_state_has_free_asymptotes (state, j))
      return TRUE;

  return FALSE;
}

/* Takes over @fit, on which the expectation was last run, and returns it with the formats, the
 * shape and the slips that the answers show. The shape comes before the slips, which would
 * otherwise stand in for a skewed population. */
static TailorFit *
refine (TailorModelSearch *self,
        TailorFit *fit,
        const TailorCalibrationOptions *options,
        double *format_odds)
{
  if (fit->state->model == TAILOR_FIT_3PL)
    fit = try_formats (self, fit, format_odds);
  fit = try_shape (self, fit, options->form);

  return options->slips && has_free_asymptotes (self, fit->state) ? try_slips (self, fit) : fit;
}

static double
get_mean_guess (const TailorState *state)
{
  double mean = 0;

  for (gsize j = 0; j < state->n_items; j++)
    mean += state->items[j][TAILOR_GUESS] / state->n_items;

  return mean;
}

/* Whether slips could not bring the @two_parameters near to the fit with @guessing. */
static gboolean
is_guessing_plain (const TailorModelSearch *self,
                   const TailorFit *guessing,
                   const TailorFit *two_parameters)
{
  return get_mean_guess (guessing->state) > PLAIN_GUESSING
         && tailor_fit_rate (guessing, self->patterns)
                > tailor_fit_rate (two_parameters, self->patterns) + PLAIN_LEAD;
}

/* Takes over @plain, a 2PL, and sets it against the 3PL. Slips are looked for in the 3PL first,
 * since that holds the 2PL. Formats count beyond their likelihood: they also explain why a
 * section's slopes and difficulties would be unlike the others'. */
static void
choose_guessing (TailorModelSearch *self, TailorFit *plain, const TailorCalibrationOptions *options)
{
  double format_odds = 0, gain;
  TailorFit *guessing = refine (
      self, tailor_model_search_fit_afresh (self, TAILOR_FIT_3PL, options), options, &format_odds);

  plain = try_shape (self, plain, options->form);
  if (guessing->state->has_slips && !is_guessing_plain (self, guessing, plain))
    plain = try_slips (self, plain);

  gain = tailor_fit_rate (guessing, self->patterns) + format_odds
         - tailor_fit_rate (plain, self->patterns) - get_margin (plain);
  if (has_few_answers (self->patterns))
    gain -= PRICE_OF_GUESSING;
  /* A 3PL without guessing is the 2PL, however the rough fits of a large pool are rated. */
  if (get_margin (plain) > 0 && get_mean_guess (guessing->state) < LEAST_GUESSING)
    gain = -INFINITY;
  if (gain > 0)
    {
      tailor_fit_free (plain);
      self->best = guessing;
      return;
    }

  self->best = plain;
  self->rival = guessing;
  self->rival_chance = tailor_logistic (gain + BENEFIT_OF_DOUBT, 0, 1).right;
}

/* Takes over @fit, which has partial credit, and sets it against graded responses. The two have as
 * many parameters, and are one model for items with two categories. Settles that in @options. */
static TailorFit *
choose_points_model (TailorModelSearch *self, TailorFit *fit, TailorCalibrationOptions *options)
{
  if (options->points_model != TAILOR_ITEM_LOGISTIC || fit->state->model == TAILOR_FIT_RASCH
      || tailor_gaps_count (fit->state) == 0)
    return fit;

  options->points_model = TAILOR_ITEM_GRADED;
  fit =
      keep_better (self, fit, tailor_model_search_fit_afresh (self, fit->state->model, options), 0);
  options->points_model = fit->state->points_model;
  tailor_expectation_run (self->expectation, fit->state);

  return fit;
}

void
tailor_model_search_choose (TailorModelSearch *self,
                            TailorFit *fit,
                            gboolean may_guess,
                            TailorCalibrationOptions *options)
{
  double format_odds;

  fit = choose_points_model (self, fit, options);
  if (may_guess && self->patterns->n_sound >= GUESSING_ITEMS
      && has_free_asymptotes (self, fit->state))
    choose_guessing (self, fit, options);
  else
    self->best = refine (self, fit, options, &format_odds);
}
