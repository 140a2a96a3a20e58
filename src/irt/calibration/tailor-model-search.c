#include "irt/calibration/tailor-model-search.h"

#include <glib/gi18n.h>
#include <string.h>

#include "irt/calibration/tailor-anchors.h"
#include "irt/calibration/tailor-model-choice.h"
#include "irt/calibration/tailor-population.h"
#include "irt/tailor-deal.h"

/* A booklet's population differs enough to matter if its mean lies this many standard deviations
 * from its group's, or its standard deviation differs by this share. */
#define LEAST_DIFFERENCE 0.1
/* So many persons, and answers to each item, tell the models apart wherever the difference matters.
 * With several times as many, the choice is made on a sample. */
#define SEARCH_PERSONS 12000.0
#define SEARCH_ANSWERS 8000.0
#define LEAST_SAVING 3
/* Each category of an item with points takes about 2 kB. */
#define MAX_CATEGORIES 400000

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
  fit = tailor_model_search_fit (self, expectation, tailor_fit_new (start));
  if (!(tailor_fit_rate (fit, patterns) > tailor_fit_rate (pooled, self->patterns))
      || !differs_enough (fit->state, patterns, pooled->state))
    return pooled;

  tailor_fit_free (pooled);
  drop_grouping (self);
  self->grouping = g_steal_pointer (&grouping);
  self->patterns = g_steal_pointer (&patterns);
  self->expectation = g_steal_pointer (&expectation);

  return g_steal_pointer (&fit);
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
    fit = try_booklets (self, tailor_model_search_fit_afresh (self, model, options), answers,
                        booklets, options->weights);

  if ((sample = draw_sample (self, answers, options)) != NULL)
    on_sample = tailor_expectation_new (sample, self->expectation->context);
  search.grouping = self->grouping;
  search.patterns = sample != NULL ? sample : self->patterns;
  search.expectation = sample != NULL ? on_sample : self->expectation;

  /* In an adaptive test every item is passed about half the time. Slopes that were free before the
   * items had found their places could settle with the wrong sign. */
  if (design == TAILOR_DESIGN_SCATTERED && model != TAILOR_FIT_RASCH)
    tailor_fit_free (tailor_model_search_fit_afresh (&search, TAILOR_FIT_RASCH, options));
  if (fit == NULL)
    fit = tailor_model_search_fit_afresh (&search, model, options);
  else if (sample != NULL)
    tailor_model_search_fit (&search, on_sample, fit);
  tailor_model_search_choose (&search, fit, is_auto, options);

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
    tailor_model_search_fit (self, self->expectation, self->best);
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
        tailor_model_search_fit (self, self->expectation, self->best);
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
