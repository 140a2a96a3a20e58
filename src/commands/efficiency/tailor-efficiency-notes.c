/* What was compared, what was assumed, and what should give a reader pause. */

#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"
#include "stats/structure/tailor-quick-check.h"

/* The methods are said to disagree past this root mean square difference in ln RE. */
#define MAX_DISAGREEMENT 0.15

static char *
describe_form (const TailorEfficiencyReport *self, TailorTestSide side)
{
  const TailorSubset *subset = &self->problem->tests[side].subset;
  const char *kind = tailor_efficiency_report_get_label (self, "y", subset->kind);

  if (tailor_subset_is_standard (subset) || self->request->inputs->len < TAILOR_SIDES)
    return g_strdup_printf ("%s (%zu)", kind, subset->n_items);
  if (subset->kind == TAILOR_SUBSET_ALL)
    return g_strdup (self->sources[side]->name);

  return g_strdup_printf ("%s, %s (%zu)", self->sources[side]->name, kind, subset->n_items);
}

/* Whether the preset was asked for, and nothing about its design was changed. */
static gboolean
is_lords_design (const TailorEfficiencyReport *self)
{
  const TailorSettings *settings = self->request->settings;
  const TailorSubset *y = &self->problem->tests[TAILOR_Y].subset;
  const TailorSubset *x = &self->problem->tests[TAILOR_X].subset;
  guint n_given = 0;

  for (const TailorSettingSpec *spec = tailor_efficiency_simulation_settings.specs;
       spec->name != NULL; spec++)
    n_given += g_strcmp0 (tailor_settings_get_text (settings, spec->name), spec->fallback) != 0;

  return n_given == 1 && tailor_settings_is_given (settings, "preset")
         && y->kind == TAILOR_SUBSET_EVEN && x->kind == TAILOR_SUBSET_NEAREST
         && x->n_items == y->n_items && isnan (x->difficulty);
}

static void
write_subject (const TailorEfficiencyReport *self, TailorResult *result)
{
  g_autofree char *y = describe_form (self, TAILOR_Y);
  g_autofree char *x = describe_form (self, TAILOR_X);
  const gboolean lords = self->request->inputs->len == 0 && is_lords_design (self);

  g_free (result->subject);
  if (self->request->inputs->len == TAILOR_SIDES)
    result->subject = g_strdup_printf ("Y: %s · X: %s", y, x);
  else
    result->subject = g_strdup_printf (
        "%s · Y: %s · X: %s",
        lords ? _ ("Lord’s 1973 comparison, simulated") : self->sources[TAILOR_Y]->name, y, x);

  if (lords)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("These answers are simulated. The design is Lord’s: of 90 items taken by 1,805 "
           "persons, the even-numbered half (Y) against the half nearest the middle "
           "difficulty (X). His own data are not available."));
  else if (self->cohort != NULL)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO, _ ("These answers are simulated."));
}

static void
note_form (const TailorEfficiencyReport *self, TailorTestSide side, TailorResult *result)
{
  const TailorForm *form = &self->problem->pair->forms[side];
  const TailorEfficiencyEstimate *by_scores = tailor_efficiency_report_get_scores (self);
  const TailorSubset *standard = &self->leading->standard;
  const char *name = tailor_side_get_name (side);
  const double missing = tailor_form_get_missing_share (form, NULL, 0);

  if (tailor_subset_is_standard (&self->problem->tests[side].subset))
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("The standard test %s has items with a = %.2f and c = %.2f. Their "
                         "difficulties are centred on %.2f and span %.2f."),
                      name, standard->slope, standard->guessing,
                      fabs (standard->difficulty) < 0.005 ? 0 : standard->difficulty,
                      standard->kind == TAILOR_SUBSET_UNIFORM ? standard->range : 0);

  if (form->table != NULL && !isnan (form->table->item_variance))
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("The k of test %s, %.1f, follows from the KR-20 that was given."), name,
                      by_scores->scores[side]->k);

  if (missing > 0 && by_scores != NULL
      && (side == TAILOR_Y || form->answers != self->problem->pair->forms[TAILOR_Y].answers))
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("%.1f%% of the answers in “%s” are missing. None counts as wrong: "
                         "to form number-right scores, each was drawn at random with the "
                         "chance that the person’s other answers give it."),
                      100 * missing, self->sources[side]->name);
}

static void
note_slips (const TailorEfficiencyReport *self,
            const TailorCalibration *calibration,
            TailorResult *result)
{
  double slips[TAILOR_SIDES] = { 0 };

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorForm *form = &self->problem->pair->forms[side];
      const TailorEfficiencyTest *test = &self->problem->tests[side];

      for (gsize j = 0; form->answers != NULL && j < test->subset.n_items; j++)
        slips[side] +=
            (1 - calibration->bank->items[form->columns[test->items[j]]].d) / test->subset.n_items;
    }

  if (slips[TAILOR_Y] > 0 || slips[TAILOR_X] > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("The calibration allows for slips: even the ablest persons miss %.0f%% of "
                         "Y’s items and %.0f%% of X’s."),
                      100 * slips[TAILOR_Y], 100 * slips[TAILOR_X]);
}

static void
note_scale (const TailorEfficiencyReport *self,
            const TailorEfficiencyEstimate *by_items,
            TailorResult *result)
{
  const TailorEfficiencyProblem *problem = self->problem;
  const guint n_banks =
      (problem->pair->forms[TAILOR_Y].bank != NULL) + (problem->pair->forms[TAILOR_X].bank != NULL);
  const gsize n_common = problem->pair->common->len;

  if (by_items->calibration != NULL)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        ngettext ("The curve from the items rests on a calibration of %zu item (%s).",
                  "The curve from the items rests on one calibration of %zu items (%s).",
                  problem->pair->pool->n_items),
        problem->pair->pool->n_items,
        tailor_efficiency_report_get_label (
            self, "model", tailor_calibration_get_named_model (by_items->calibration)));
  else
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("Percentiles are those of a standard normal population."));

  if (tailor_efficiency_problem_has_points (problem))
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("Each test is scored by its total points. There is no curve by scores, since Lord’s "
           "formula for their errors holds only for right-or-wrong items."));
  if (problem->pair->groups == TAILOR_GROUPS_DIFFERENT)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      ngettext ("%zu common item puts the two groups on one scale.",
                                "%zu common items put the two groups on one scale.", n_common),
                      n_common);
  else if (n_banks > 0 && !problem->pair->one_source)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("Both tests’ parameters are taken to be on one scale."));

  if (problem->pair->memberships != NULL)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("Percentiles are those of X’s group. On its scale, Y’s group has a "
                         "mean of %.2f and a standard deviation of %.2f."),
                      by_items->calibration->populations[1].mean,
                      by_items->calibration->populations[1].sd);
  if (n_banks > 0)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("A bank’s parameters are taken as exact, so no band allows for their errors."));
}

static void
note_drift (const TailorEfficiencyReport *self, TailorResult *result)
{
  const TailorAnswers *y = self->problem->pair->forms[TAILOR_Y].answers;
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (gsize j = 0; j < y->n_items; j++)
    if (self->drift[j].drifts)
      g_ptr_array_add (names, (gpointer) tailor_labels_get (y->item_labels, j));
  if (names->len == 0)
    {
      tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                        _ ("No common item drifts between the groups."));
      return;
    }

  list = tailor_names_quote (names);
  tailor_notes_add (
      result->notes, TAILOR_NOTE_WARNING,
      ngettext ("%u common item drifts between the groups, and is left out of the link: %s.",
                "%u common items drift between the groups, and are left out of the link: %s.",
                names->len),
      names->len, list);
}

static void
note_unknown_k (const TailorEfficiencyReport *self, TailorResult *result)
{
  TailorNote *note;

  if (self->problem->like_items)
    note = tailor_notes_add (result->notes, TAILOR_NOTE_WARNING,
                             _ ("Without KR-20, k is inferred by taking the tests’ items to be of "
                                "like quality. If one test’s items discriminate better, the curve "
                                "understates its advantage. KR-20 settles it."));
  else
    note = tailor_notes_add (
        result->notes, TAILOR_NOTE_WARNING,
        _ ("Scores may spread less because the items are weaker, or because their difficulties "
           "differ more. KR-20 (Cronbach’s alpha) tells which. Without it, one curve can be drawn "
           "only if you state that the items are of like quality."));

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (isnan (self->leading->scores[side]->item_variance))
      tailor_offers_add (note->offers, tailor_form_setting (side, TAILOR_FORM_KR20), NULL);
  if (!self->problem->like_items)
    tailor_offers_add (note->offers, "like-items", NULL);
}

static void
note_passages (const TailorEfficiencyReport *self, TailorResult *result)
{
  const gsize n = self->problem->passages->n_passages;
  const double *excess = self->leading->passage_excess;
  g_autofree char *source = g_strdup_printf (
      self->passages_are_named ? ngettext ("The items’ attributes name %zu passage.",
                                           "The items’ attributes name %zu passages.", n)
                               : ngettext ("The answers show %zu set of items that depend on each "
                                           "other, as the questions on a passage do.",
                                           "The answers show %zu sets of items that depend on each "
                                           "other, as the questions on a passage do.",
                                           n),
      n);
  TailorNote *note = tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                                       _ ("%s What such items share counts as error, and the curve "
                                          "allows for it: it comes to %.1f%% of "
                                          "the true variance in Y and %.1f%% in X."),
                                       source, 100 * excess[TAILOR_Y], 100 * excess[TAILOR_X]);

  tailor_offers_add (note->offers, "passages", "none");
}

static void
note_curve (const TailorEfficiencyReport *self, TailorResult *result)
{
  const double *log_re = self->leading->curve.log_re;
  const double distance =
      self->overlaid != NULL ? tailor_curve_distance (log_re, self->overlaid->curve.log_re) : 0;
  guint n_missing = 0;

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    n_missing += isnan (log_re[i]) != 0;

  if (distance > MAX_DISAGREEMENT)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_WARNING,
        _ ("The two methods disagree, typically by %.0f%%. The sample may be small, the tests may "
           "measure different things, or the item model may not fit."),
        100 * expm1 (distance));
  if (n_missing > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      ngettext ("There is no curve at %u percentile, where there are too few "
                                "persons or a test has stopped telling them apart.",
                                "There is no curve at %u percentiles, where there are too "
                                "few persons or a test has stopped telling them apart.",
                                n_missing),
                      n_missing);
  if (self->leading->method == TAILOR_EFFICIENCY_QUICK)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("The quick estimate treats observed scores as true ones, which understates "
           "differences between the tests. Its band does not allow for that."));
  if (tailor_efficiency_problem_is_data_chosen (self->problem))
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("Items that the data choose are cross-validated: each person rates the items "
           "that other persons chose, and every resample chooses afresh."));
}

/* Passages are allowed for, and two tests that measure different abilities have a warning of their
 * own. */
static void
note_checks (const TailorEfficiencyReport *self, TailorResult *result)
{
  TailorFaults wanted = TAILOR_FAULT_REVERSED;

  if (!tailor_efficiency_report_has_two_abilities (self))
    wanted |= TAILOR_FAULT_ABILITIES;
  for (TailorTestSide side = 0; side < TAILOR_SIDES && self->cohort == NULL; side++)
    if (self->sources[side]->answers != NULL
        && (side == 0 || self->sources[side] != self->sources[0]))
      wanted &= ~(tailor_quick_check_add_notes (self->sources[side]->answers, wanted, result->notes)
                  & TAILOR_FAULT_ABILITIES);
}

void
tailor_efficiency_report_write_notes (const TailorEfficiencyReport *self, TailorResult *result)
{
  const TailorEfficiencyEstimate *by_items = tailor_efficiency_report_get_items (self);

  write_subject (self, result);
  if (tailor_efficiency_estimate_lacks_k (self->leading))
    note_unknown_k (self, result);
  if (self->problem->passages != NULL)
    note_passages (self, result);
  note_curve (self, result);
  tailor_notes_extend (result->notes, self->notes);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    note_form (self, side, result);
  if (by_items != NULL)
    note_scale (self, by_items, result);
  if (by_items != NULL && by_items->calibration != NULL)
    note_slips (self, by_items->calibration, result);
  if (self->drift != NULL)
    note_drift (self, result);
  note_checks (self, result);
}
