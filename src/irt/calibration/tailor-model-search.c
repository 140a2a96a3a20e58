#include "irt/calibration/tailor-model-search.h"

#include <glib/gi18n.h>
#include <string.h>

#include "irt/calibration/tailor-anchors.h"
#include "irt/calibration/tailor-formats.h"
#include "irt/calibration/tailor-population.h"
#include "irt/tailor-deal.h"

/* What a richer model must gain in log-likelihood, beyond one for each effective parameter. */
#define PRICE_OF_SLIPS 5.0
#define PRICE_OF_BOOKLETS 2.0
#define PRICE_OF_FORMATS 6.0
/* A rough fit is rated only to within about this much for each parameter, which counts in a large
 * pool. A shape or slips must gain that too. */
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
/* The number of parameters that an estimated shape counts as. */
#define SHAPE_PARAMETERS 6.0
/* With fewer answers from each person, a population's shape cannot be seen. It would also undo the
 * shrinking of a smaller group. */
#define SHAPE_LENGTH 8
#define SHAPE_GROUP 30
/* A booklet's population differs enough to matter if its mean lies this many standard deviations
 * from its group's, or its standard deviation differs by this share. */
#define LEAST_DIFFERENCE 0.1
/* With fewer items, the 3PL has more parameters than there are patterns of answers. */
#define GUESSING_ITEMS 4
/* Slips are fitted from here, because the steps away from 0 are very short. */
#define FIRST_SLIP 0.04
/* So many persons, and answers to each item, tell the models apart wherever the difference matters.
 * With several times as many, the choice is made on a sample. */
#define SEARCH_PERSONS 12000.0
#define SEARCH_ANSWERS 8000.0
#define LEAST_SAVING 3
/* Each category of an item with points takes about 2 kB. */
#define MAX_CATEGORIES 400000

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

/* Akaike's criterion, halved and with the sign turned. */
static double
rate (const TailorFit *fit, const TailorPatterns *patterns)
{
  return fit->log_likelihood - fit->n_effective
         - tailor_count_population_parameters (fit->state, patterns)
         - (fit->state->has_slips ? PRICE_OF_SLIPS : 0)
         - (tailor_grouping_is_by_booklet (patterns->grouping) ? PRICE_OF_BOOKLETS : 0);
}

/* Returns @fit. */
static TailorFit *
run_roughly (TailorModelSearch *self, TailorExpectation *expectation, TailorFit *fit)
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
  return run_roughly (self, self->expectation, tailor_fit_new (start));
}

/* Takes over both fits, and returns the @new one if it is better by this @margin. */
static TailorFit *
keep_better (const TailorModelSearch *self, TailorFit *old, TailorFit *new, double margin)
{
  const gboolean gains = rate (new, self->patterns) > rate (old, self->patterns) + margin;

  tailor_fit_free (gains ? old : new);

  return gains ? new : old;
}

static double
get_margin (const TailorFit *fit)
{
  return fit->n_effective > MANY_PARAMETERS ? ROUGHNESS * fit->n_effective : 0;
}

static void
drop_grouping (TailorModelSearch *self)
{
  g_clear_pointer (&self->expectation, tailor_expectation_free);
  g_clear_pointer (&self->patterns, tailor_patterns_free);
  g_clear_pointer (&self->grouping, tailor_grouping_free);
}

/* In a large sample, randomly assigned booklets differ beyond chance too, through the positions of
 * their items. Returns whether a population of @split differs from its group's in @pooled by enough
 * to matter, with two standard errors to spare. */
static gboolean
differs_enough (const TailorState *split, const TailorPatterns *patterns, const TailorState *pooled)
{
  for (gsize p = 0; p < split->n_populations; p++)
    {
      const double error = 1 / sqrt (patterns->population_sizes[p]);
      double mean, sd, group_mean, group_sd;

      tailor_population_measure_logs (split->log_densities[p], &mean, &sd);
      tailor_population_measure_logs (
          pooled->log_densities[patterns->grouping->group_of_population[p]], &group_mean,
          &group_sd);
      if (fmax (fabs (mean - group_mean) / group_sd, fabs (log (sd / group_sd)))
          > LEAST_DIFFERENCE + 2 * error)
        return TRUE;
    }

  return FALSE;
}

/* Gives the booklets their own populations if that is better than the @pooled fit, which it takes
 * over. Returns the better fit. */
static TailorFit *
try_booklets (TailorModelSearch *self,
              TailorFit *pooled,
              const TailorAnswers *answers,
              const TailorBooklets *booklets,
              const double *weights)
{
  TailorContext *context = self->expectation->context;
  g_autoptr (TailorGrouping) grouping =
      tailor_grouping_new_by_booklet (self->grouping, answers, booklets);
  g_autoptr (TailorPatterns) patterns = NULL;
  g_autoptr (TailorExpectation) expectation = NULL;
  g_autoptr (TailorFit) fit = NULL;
  TailorState *start;

  if (grouping == NULL)
    return pooled;

  patterns = tailor_patterns_new (answers, grouping, pooled->state->categories, weights,
                                  !pooled->state->no_prior, context);
  expectation = tailor_expectation_new (patterns, context);
  start = tailor_state_copy_items (pooled->state, grouping->n_populations);
  for (gsize p = 0; p < grouping->n_populations; p++)
    memcpy (start->log_densities[p], pooled->state->log_densities[grouping->group_of_population[p]],
            sizeof start->log_densities[p]);
  fit = run_roughly (self, expectation, tailor_fit_new (start));
  if (!(rate (fit, patterns) > rate (pooled, self->patterns))
      || !differs_enough (fit->state, patterns, pooled->state))
    return pooled;

  tailor_fit_free (pooled);
  drop_grouping (self);
  self->grouping = g_steal_pointer (&grouping);
  self->patterns = g_steal_pointer (&patterns);
  self->expectation = g_steal_pointer (&expectation);

  return g_steal_pointer (&fit);
}

/* This and the next two take over @fit, and return it or a better one.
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
  run_roughly (self, self->expectation, trial);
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
  if (asked == TAILOR_POPULATION_AUTO)
    return keep_better (self, fit, smooth, get_margin (fit));

  tailor_fit_free (fit);

  return smooth;
}

static TailorFit *
fit_afresh (TailorModelSearch *self, TailorFitModel model, const TailorCalibrationOptions *options)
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

/* Whether slips could not bring the @two_parameters near to the fit with @guessing. */
static gboolean
is_guessing_plain (const TailorModelSearch *self,
                   const TailorFit *guessing,
                   const TailorFit *two_parameters)
{
  const TailorState *state = guessing->state;
  double mean = 0;

  for (gsize j = 0; j < state->n_items; j++)
    mean += state->items[j][TAILOR_GUESS] / state->n_items;

  return mean > PLAIN_GUESSING
         && rate (guessing, self->patterns) > rate (two_parameters, self->patterns) + PLAIN_LEAD;
}

/* Takes over @plain, a 2PL, and sets it against the 3PL. Slips are looked for in the 3PL first,
 * since that holds the 2PL. Formats count beyond their likelihood: they also explain why a
 * section's slopes and difficulties would be unlike the others'. */
static void
choose_guessing (TailorModelSearch *self, TailorFit *plain, const TailorCalibrationOptions *options)
{
  double format_odds = 0, gain;
  TailorFit *guessing =
      refine (self, fit_afresh (self, TAILOR_FIT_3PL, options), options, &format_odds);

  plain = try_shape (self, plain, options->form);
  if (guessing->state->has_slips && !is_guessing_plain (self, guessing, plain))
    plain = try_slips (self, plain);

  gain = rate (guessing, self->patterns) + format_odds - rate (plain, self->patterns);
  if (has_few_answers (self->patterns))
    gain -= PRICE_OF_GUESSING;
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

/* A lone person with items of their own has no scale that could be mistaken for the others'. */
static gsize
count_linked_sets (const TailorBooklets *booklets)
{
  gsize n = 0;

  for (gsize s = 0; s < booklets->n_linked_sets; s++)
    n += booklets->set_sizes[s].n_persons > 1;

  return MAX (n, 1);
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
  fit = keep_better (self, fit, fit_afresh (self, fit->state->model, options), 0);
  options->points_model = fit->state->points_model;
  tailor_expectation_run (self->expectation, fit->state);

  return fit;
}

/* Returns @asked with a model for right-or-wrong items as its `model`. What is left to choose
 * follows the anchors. */
static TailorCalibrationOptions
spell_out (const TailorCalibrationOptions *asked)
{
  TailorCalibrationOptions options = *asked;

  if (asked->model == TAILOR_FIT_PCM)
    options.model = TAILOR_FIT_RASCH;
  if (asked->model == TAILOR_FIT_GPCM || asked->model == TAILOR_FIT_GRM)
    {
      options.model = TAILOR_FIT_2PL;
      options.points_model =
          asked->model == TAILOR_FIT_GRM ? TAILOR_ITEM_GRADED : TAILOR_ITEM_PARTIAL_CREDIT;
    }
  if (asked->anchors == NULL)
    return options;

  if (options.points_model == TAILOR_ITEM_LOGISTIC)
    options.points_model = tailor_anchors_get_points_model (asked->anchors);
  if (options.model == TAILOR_FIT_AUTO && !isnan (tailor_anchors_get_common_slope (asked->anchors)))
    {
      options.model = TAILOR_FIT_RASCH;
      options.slips = FALSE;
    }

  return options;
}

/* Returns: (transfer full) (nullable): the patterns of a sample that is large enough to choose the
 * model on, if that saves much. */
static TailorPatterns *
draw_sample (const TailorModelSearch *self,
             const TailorAnswers *answers,
             const TailorCalibrationOptions *options)
{
  const TailorPatterns *all = self->patterns;
  const double share =
      fmax (SEARCH_PERSONS, SEARCH_ANSWERS * all->n_items / all->mean_length) / all->n_persons;
  g_autofree double *weights = NULL;
  g_autoptr (TailorPatterns) sample = NULL;

  if (LEAST_SAVING * share > 1)
    return NULL;

  weights = g_new (double, answers->n_persons);
  for (gsize i = 0; i < answers->n_persons; i++)
    weights[i] = !tailor_is_in_even_sample (i, share) ? 0
                 : options->weights != NULL           ? options->weights[i]
                                                      : 1;
  sample = tailor_patterns_new (answers, self->grouping, all->categories, weights,
                                !options->no_prior, self->expectation->context);

  return sample->n_sound >= 2 ? g_steal_pointer (&sample) : NULL;
}

/* Chooses all but the populations. It takes over @fit, the first one. */
static void
choose_items (TailorModelSearch *self,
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

/* Booklets are compared on all persons, since a sample would hide the small ones, and small
 * differences between the large ones. */
static void
choose_model (TailorModelSearch *self,
              const TailorAnswers *answers,
              TailorCalibrationOptions *options)
{
  const gboolean is_auto = options->model == TAILOR_FIT_AUTO;
  const TailorFitModel model = is_auto ? TAILOR_FIT_2PL : options->model;
  const gboolean is_complete =
      tailor_answers_count (answers) == answers->n_persons * answers->n_items;
  g_autoptr (TailorBooklets) booklets = is_complete ? NULL : tailor_booklets_find (answers);
  const TailorDesignKind design = is_complete ? TAILOR_DESIGN_COMPLETE : booklets->kind;
  g_autoptr (TailorPatterns) sample = NULL;
  g_autoptr (TailorExpectation) on_sample = NULL;
  TailorModelSearch search = { 0 }; /* It borrows its grouping, patterns and expectation. */
  TailorFit *fit = NULL;

  self->n_linked_sets = is_complete ? 1 : count_linked_sets (booklets);
  if (design == TAILOR_DESIGN_BOOKLETS && !options->equivalent_booklets)
    fit =
        try_booklets (self, fit_afresh (self, model, options), answers, booklets, options->weights);

  if ((sample = draw_sample (self, answers, options)) != NULL)
    on_sample = tailor_expectation_new (sample, self->expectation->context);
  search.grouping = self->grouping;
  search.patterns = sample != NULL ? sample : self->patterns;
  search.expectation = sample != NULL ? on_sample : self->expectation;

  /* In an adaptive test every item is passed about half the time. Slopes that were free before the
   * items had found their places could settle with the wrong sign. */
  if (design == TAILOR_DESIGN_SCATTERED && model != TAILOR_FIT_RASCH)
    tailor_fit_free (fit_afresh (&search, TAILOR_FIT_RASCH, options));
  if (fit == NULL)
    fit = fit_afresh (&search, model, options);
  else if (sample != NULL)
    run_roughly (&search, on_sample, fit);
  choose_items (&search, fit, is_auto, options);

  self->best = search.best;
  self->n_iterations += search.n_iterations;
  if (sample == NULL)
    {
      self->rival = search.rival;
      self->rival_chance = search.rival_chance;
      return;
    }

  g_clear_pointer (&search.rival, tailor_fit_free);
  if (options->rough)
    run_roughly (self, self->expectation, self->best);
}

TailorModelSearch *
tailor_model_search_run (const TailorAnswers *answers,
                         const TailorCalibrationOptions *options,
                         TailorContext *context,
                         GError **error)
{
  g_autoptr (TailorModelSearch) self = g_new0 (TailorModelSearch, 1);
  const TailorCalibration *start = options->start;
  const gboolean no_prior = start != NULL ? start->state->no_prior : options->no_prior;
  g_autoptr (TailorCategories) categories =
      start != NULL ? tailor_categories_ref (start->state->categories)
                    : tailor_categories_find (answers, options->anchors);
  TailorCalibrationOptions spelt_out = spell_out (options);

  if (tailor_categories_count_all (categories) > MAX_CATEGORIES)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                   _ ("The items have too many categories to be calibrated together: %zu. Leave "
                      "some items out."),
                   tailor_categories_count_all (categories));
      return NULL;
    }

  self->grouping = start != NULL ? tailor_grouping_copy (start->grouping)
                                 : tailor_grouping_new (answers->n_persons, options);
  self->patterns = tailor_patterns_new (answers, self->grouping, categories, options->weights,
                                        !no_prior, context);
  if (!tailor_context_check (context, error))
    return NULL;
  if (start == NULL && options->anchors != NULL
      && !tailor_anchors_check (options->anchors, answers, self->patterns->statuses, error))
    return NULL;
  if (self->patterns->n_sound < 2)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                           _ ("Calibration needs at least two items that some persons passed and "
                              "others failed. Add persons or items."));
      return NULL;
    }

  self->expectation = tailor_expectation_new (self->patterns, context);
  if (start != NULL)
    {
      self->n_linked_sets = start->n_linked_sets;
      self->best = tailor_fit_new (tailor_state_copy (start->state));
      if (options->rough)
        run_roughly (self, self->expectation, self->best);
    }
  else
    choose_model (self, answers, &spelt_out);

  return tailor_context_check (context, error) ? g_steal_pointer (&self) : NULL;
}

void
tailor_model_search_free (TailorModelSearch *self)
{
  g_clear_pointer (&self->best, tailor_fit_free);
  g_clear_pointer (&self->rival, tailor_fit_free);
  drop_grouping (self);
  g_free (self);
}
