#include <glib/gi18n.h>

#include "commands/score/tailor-score.h"
#include "core/tailor-statistics.h"
#include "irt/abilities/tailor-abilities.h"
#include "irt/calibration/tailor-reliability.h"
#include "irt/scores/tailor-person-scores.h"
#include "irt/tailor-axes.h"
#include "irt/tailor-bank-match.h"
#include "irt/tailor-linking.h"
#include "tailoring/tailor-cut.h"

/* A person lacks most answers if there are this many items for each one that they gave. */
#define MOSTLY_MISSING 4

/* The items and the population that persons are scored on. */
typedef struct
{
  /* With the items of the answers. If it has several abilities, the general one is the composite.
   */
  TailorBank *bank;
  double grid[TAILOR_QUADRATURE_POINTS];
  TailorPopulation population;
  /* Where the answers were calibrated. */
  TailorCalibration *calibration;
  TailorReliability reliability;
} Reference;

static void
reference_clear (Reference *self)
{
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->calibration, tailor_calibration_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reference, reference_clear)

/* The axes are turned before items are matched, so that every form of a bank has its one scale. */
static gboolean
take_bank (Reference *self, const TailorRequest *request, GPtrArray *notes, GError **error)
{
  const TailorAnswers *answers = tailor_request_get_input (request, 0)->answers;
  const double mean = tailor_settings_get_real (request->settings, "population-mean");
  const double sd = tailor_settings_get_real (request->settings, "population-sd");
  g_autoptr (TailorBank) turned =
      tailor_bank_reduce_on_scale (request->bank->bank, TAILOR_MAX_FACTORS, mean, sd);
  double total = 0;

  self->population = (TailorPopulation){ .mean = mean, .sd = sd };
  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      self->grid[q] = mean + sd * tailor_quadrature_point (q);
      self->population.weights[q] = exp (-pow (tailor_quadrature_point (q), 2) / 2);
      total += self->population.weights[q];
    }
  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    self->population.weights[q] /= total;
  self->bank =
      tailor_bank_match_some (turned, request->bank->name, answers->item_labels, notes, error);

  return self->bank != NULL;
}

static gboolean
calibrate (Reference *self, const TailorRequest *request, TailorContext *context, GError **error)
{
  const TailorAnswers *answers = tailor_request_get_input (request, 0)->answers;
  const TailorFitModel model = tailor_settings_get_choice (request->settings, "model");
  const TailorCalibrationOptions options = { model, .slips = model == TAILOR_FIT_AUTO,
                                             .details = TRUE };
  const TailorAbilitiesOptions further = { tailor_dimensions_read (request->settings),
                                           .areas = answers->item_attributes };
  const TailorSeed seed = tailor_request_get_seed (request);
  g_autoptr (TailorAbilities) abilities = NULL;

  if (!tailor_abilities_check_model (request->settings, model, error)
      || (self->calibration = tailor_calibrate (answers, &options, context, error)) == NULL
      || (abilities = tailor_abilities_learn (answers, self->calibration, &further, context, error))
             == NULL)
    return FALSE;

  self->bank = tailor_bank_ref (abilities->bank);
  self->population = self->calibration->populations[TAILOR_ALL_GROUPS];
  memcpy (self->grid, self->calibration->grid, sizeof self->grid);
  self->reliability =
      tailor_reliability_find (self->calibration, answers, &options, &seed, context);

  return TRUE;
}

/* Leaves in @reference, and takes from @answers, only the items that have parameters. */
static gboolean
keep_usable_items (TailorScoring *self,
                   Reference *reference,
                   const TailorAnswers *answers,
                   GError **error)
{
  g_autoptr (TailorBank) all = g_steal_pointer (&reference->bank);
  g_autofree guint32 *items = g_new (guint32, all->n_items);
  gsize n = 0;

  for (gsize j = 0; j < all->n_items; j++)
    {
      if (!tailor_item_is_usable (&all->items[j]))
        continue;
      items[n++] = j;
      if (isinf (all->items[j].a))
        {
          g_set_error (
              error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
              _ ("Item “%s” of the bank is errorless. Scores with errors need a finite slope."),
              tailor_labels_get (answers->item_labels, j));
          return FALSE;
        }
    }
  reference->bank = tailor_bank_select (all, items, n);
  self->answers = n < all->n_items ? tailor_answers_select (answers, NULL, 0, items, n)
                                   : tailor_answers_ref (answers);
  if (tailor_answers_count (self->answers) == 0)
    {
      g_set_error_literal (
          error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
          _ ("Nobody answered an item that has parameters, so there is nothing to score."));
      return FALSE;
    }
  if (n < all->n_items)
    tailor_notes_add (self->notes, TAILOR_NOTE_WARNING,
                      _ ("Only %zu of the %zu items have parameters. The others count neither for "
                         "ability nor for the raw score."),
                      n, all->n_items);

  return TRUE;
}

/* Returns: (transfer full): @bank averaged over its further abilities. */
static TailorBank *
average_further (const TailorBank *bank)
{
  TailorBank *averaged = tailor_bank_new (bank->n_items);

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem item = tailor_item_average_further (&bank->items[j]);

      tailor_bank_set_item (averaged, j, &item);
    }

  return averaged;
}

static void
score_on_several (TailorScoring *self, const Reference *reference, TailorContext *context)
{
  const TailorLink to_bank = { reference->population.sd, reference->population.mean };
  const TailorLink to_standard = { 1 / to_bank.slope, -to_bank.intercept / to_bank.slope };
  g_autoptr (TailorBank) standard = tailor_link_convert_bank (to_standard, reference->bank);

  tailor_abilities_score (standard, self->answers, reference->calibration, self->abilities,
                          self->errors, context);
  for (gsize i = 0; i < self->answers->n_persons; i++)
    {
      self->abilities[i] = tailor_link_convert (to_bank, self->abilities[i]);
      self->errors[i] *= to_bank.slope;
    }
}

static void
score_persons (TailorScoring *self, const Reference *reference, TailorContext *context)
{
  const gsize n_abilities = tailor_bank_get_n_abilities (reference->bank);

  self->abilities = g_new0 (double, self->answers->n_persons);
  self->errors = g_new0 (double, self->answers->n_persons);
  if (n_abilities > 1 && self->estimator == TAILOR_ABILITY_EAP)
    score_on_several (self, reference, context);
  else
    tailor_person_scores_find (self->conversion, self->answers, reference->calibration,
                               self->estimator, self->abilities, self->errors, context);

  if (n_abilities > 1)
    tailor_notes_add (self->notes, TAILOR_NOTE_INFO,
                      _ ("The items measure %zu abilities, and the score is the standing on what "
                         "they measure together. Only the "
                         "persons’ posterior means use them all; the other figures come from the "
                         "items reduced to one ability."),
                      n_abilities);
}

/* The points that @person, who gave @n_answers, can expect on the other items. Where those are most
 * of the test, it is quicker to take the answered ones from the whole. */
static double
expect_missing_points (const TailorScoring *self, gsize person, gsize n_answers)
{
  const TailorAnswers *answers = self->answers;
  const TailorItem *items = self->conversion->bank->items;
  const double ability = self->abilities[person];
  double sum = 0;

  if (n_answers == 0 || n_answers == answers->n_items)
    return 0;

  if (answers->n_items > MOSTLY_MISSING * n_answers)
    {
      for (TailorWalk at = tailor_answers_walk (answers, person); tailor_walk_next (&at);)
        sum += tailor_item_expect_points (&items[at.item], ability).mean;
      return fmax (tailor_conversion_interpolate (self->conversion, ability).mean - sum, 0);
    }

  for (gsize j = 0; j < answers->n_items; j++)
    if (tailor_answers_get (answers, person, j) == TAILOR_MISSING)
      sum += tailor_item_expect_points (&items[j], ability).mean;

  return sum;
}

static void
sum_points (TailorScoring *self, const TailorContext *context)
{
  const TailorAnswers *answers = self->answers;

  self->raw_scores = g_new (double, answers->n_persons);
  self->whole_scores = g_new (double, answers->n_persons);
  self->n_answers = g_new0 (double, answers->n_persons);
  self->counts = g_new0 (double, self->conversion->top_score + 1);
  for (gsize i = 0; i < answers->n_persons && !tailor_context_is_cancelled (context); i++)
    {
      const gsize n = tailor_answers_count_answered (answers, i);
      const gsize earned = tailor_answers_sum_points (answers, i);

      self->n_answers[i] = n;
      self->raw_scores[i] = n > 0 ? (double) earned : NAN;
      self->whole_scores[i] = self->raw_scores[i] + expect_missing_points (self, i, n);
      self->n_scored += n > 0;
      self->n_complete += n == answers->n_items;
      self->counts[earned] += n == answers->n_items;
    }
}

/* Estimates that are shrunk towards the mean vary less than the truth, and the others more. */
static double
find_reliability (const TailorScoring *self)
{
  TailorMoments abilities = { 0 }, squares = { 0 };
  double variance;

  for (gsize i = 0; i < self->answers->n_persons; i++)
    if (!isnan (self->errors[i]))
      {
        tailor_moments_add (&abilities, self->abilities[i]);
        tailor_moments_add (&squares, self->errors[i] * self->errors[i]);
      }
  variance = pow (tailor_moments_get_sd (&abilities), 2);
  if (self->estimator == TAILOR_ABILITY_EAP || self->estimator == TAILOR_ABILITY_MAP)
    return variance / (variance + squares.mean);

  return variance < squares.mean ? 0 : 1 - squares.mean / variance;
}

/* Items that were fitted to these very persons make their scores look surer than they are. */
static void
allow_for_calibration (TailorScoring *self, const Reference *reference)
{
  const double extra =
      tailor_reliability_get_extra_variance (&reference->reliability, reference->calibration);

  if (tailor_reliability_is_overfitted (&reference->reliability))
    {
      for (gsize i = 0; i < self->answers->n_persons; i++)
        self->errors[i] = sqrt (pow (self->errors[i], 2) + extra);
      for (gsize score = 0; score <= self->conversion->top_score; score++)
        self->conversion->errors[score] = sqrt (pow (self->conversion->errors[score], 2) + extra);
      self->reliability = MIN (self->reliability, reference->reliability.validated);
      tailor_notes_add (
          self->notes, TAILOR_NOTE_WARNING, "%s",
          _ ("The items were calibrated on few persons. The errors and the reliability allow for "
             "that, but the accuracy and consistency of decisions look better than they are."));
    }
  if (reference->calibration->n_linked_sets > 1)
    tailor_notes_add (self->notes, TAILOR_NOTE_WARNING,
                      _ ("The answers fall into %zu sets that nothing links. Scores of different "
                         "sets can be compared only if their persons are equally able."),
                      reference->calibration->n_linked_sets);
}

static TailorScale
read_scale (const TailorSettings *settings)
{
  static const TailorScale usual[] = {
    { TAILOR_SCALE_T, 50, 10 },
    { TAILOR_SCALE_STANDARD_SCORE, 100, 15 },
    { TAILOR_SCALE_500, 500, 100 },
    { TAILOR_SCALE_STANINE, 5, 2 },
  };
  const TailorScaleKind kind = tailor_settings_get_choice (settings, "scale");

  return kind != TAILOR_SCALE_OWN
             ? usual[kind]
             : (TailorScale){ kind, tailor_settings_get_real (settings, "scale-mean"),
                              tailor_settings_get_real (settings, "scale-sd") };
}

static gboolean
find_cut (TailorScoring *self,
          const TailorSettings *settings,
          TailorContext *context,
          GError **error)
{
  const TailorCutEvidence evidence = { self->conversion->top_score, self->answers,
                                       self->conversion->bank };

  self->cut = tailor_cut_find (settings, &evidence, context, error);
  self->cut_ability = tailor_settings_get_real (settings, "cut-ability");
  if (isnan (self->cut_ability))
    self->cut_ability = tailor_conversion_invert_curve (self->conversion, self->cut);

  return !isnan (self->cut);
}

TailorScoring *
tailor_scoring_new (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (TailorScoring) self = g_new (TailorScoring, 1);
  g_auto (Reference) reference = { 0 };
  g_autoptr (TailorBank) averaged = NULL;

  *self = (TailorScoring){
    .notes = tailor_notes_new (),
    .has_given_bank = request->bank != NULL,
    .estimator = tailor_settings_get_choice (request->settings, "estimator"),
    .scale = read_scale (request->settings),
    .cut = NAN,
  };
  if (!(self->has_given_bank ? take_bank (&reference, request, self->notes, error)
                             : calibrate (&reference, request, context, error))
      || !keep_usable_items (self, &reference, tailor_request_get_input (request, 0)->answers,
                             error))
    return NULL;

  averaged = average_further (reference.bank);
  self->conversion = tailor_conversion_new (averaged, reference.grid, &reference.population,
                                            self->estimator, context);
  if (!tailor_context_check (context, error)
      || (tailor_cut_is_given (request->settings)
          && !find_cut (self, request->settings, context, error)))
    return NULL;
  score_persons (self, &reference, context);
  sum_points (self, context);
  if (!tailor_context_check (context, error))
    return NULL;

  self->reliability = find_reliability (self);
  if (reference.calibration != NULL)
    allow_for_calibration (self, &reference);

  return g_steal_pointer (&self);
}

void
tailor_scoring_free (TailorScoring *self)
{
  g_ptr_array_unref (self->notes);
  g_clear_pointer (&self->answers, tailor_answers_unref);
  g_clear_pointer (&self->conversion, tailor_conversion_free);
  g_free (self->abilities);
  g_free (self->errors);
  g_free (self->raw_scores);
  g_free (self->whole_scores);
  g_free (self->n_answers);
  g_free (self->counts);
  g_free (self);
}
