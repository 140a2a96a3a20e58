#include <glib/gi18n.h>

#include "commands/calibrate/tailor-calibrate.h"
#include "core/tailor-names.h"
#include "irt/tailor-bank-sample.h"

/* With fewer persons, the items say less than their priors do. */
#define FEW_PERSONS 100
/* The table of sets has them all. */
#define MOST_SETS_NAMED 4
/* Fewer give an unsteady link. */
#define FEW_ANCHORS 3
/* An anchor's misfit matters from the first. Chance seldom gives more than the second over the root
 * of its number of answers. */
#define ANCHOR_MISFIT 0.07
#define CHANCE_MISFIT 1.6

char *
tailor_calibrate_name_set (const TailorCalibrateFindings *self, guint32 set)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();

  for (gsize j = 0; j < self->answers->n_items; j++)
    if (self->unlinked->set_of_item[j] == set)
      g_ptr_array_add (labels, (gpointer) tailor_labels_get (self->answers->item_labels, j));

  return tailor_names_quote (labels);
}

static void
note_sets (GPtrArray *notes, const TailorCalibrateFindings *findings)
{
  const TailorBooklets *design = findings->unlinked;
  g_autofree char *next = g_strdup_printf ("%zu", (findings->set + 1) % design->n_linked_sets + 1);
  TailorNote *note;

  note = tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                           _ ("The %zu sets are not linked: they share no person and no item, so "
                              "an easy set cannot be told from an able group. "
                              "Only set %u has parameters and scores. Choose another linked set to "
                              "calibrate it on a scale of its own, or "
                              "state that the booklets were handed out at random."),
                           design->n_linked_sets, findings->set + 1);
  tailor_offers_add (note->offers, "linked-set", next);
  tailor_offers_add (note->offers, "equivalent-booklets", NULL);

  for (guint32 set = 0; set < MIN (design->n_linked_sets, MOST_SETS_NAMED); set++)
    {
      const gsize n = design->set_sizes[set].n_persons;
      g_autofree char *names = tailor_calibrate_name_set (findings, set);

      tailor_notes_add (notes, TAILOR_NOTE_INFO,
                        ngettext ("Set %u has %'zu person, who answered %s.",
                                  "Set %u has %'zu persons, who answered %s.", n),
                        set + 1, n, names);
    }
}

static void
note_design (GPtrArray *notes, const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  double lowest = INFINITY, highest = -INFINITY;
  TailorNote *note;

  if (findings->unlinked != NULL)
    note_sets (notes, findings);
  if (calibration->n_linked_sets > 1 && findings->anchors == NULL)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("The answers fall into %zu sets that nothing links. They share a scale "
                         "only because their "
                         "persons are stated to be equally able."),
                      calibration->n_linked_sets);
  if (calibration->n_booklet_populations == 0)
    return;

  for (gsize p = 0; p < calibration->n_booklet_populations; p++)
    {
      lowest = fmin (lowest, calibration->booklet_populations[p].mean);
      highest = fmax (highest, calibration->booklet_populations[p].mean);
    }
  note = tailor_notes_add (notes, TAILOR_NOTE_INFO,
                           _ ("The booklets were taken by unequal groups, so %zu populations were "
                              "estimated, with means from %.2f to %.2f. "
                              "A person’s score leans towards the mean of their own."),
                           calibration->n_booklet_populations, lowest, highest);
  tailor_offers_add (note->offers, "equivalent-booklets", NULL);
}

static void
note_formats (GPtrArray *notes, const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;

  for (TailorItemFormat format = TAILOR_FORMAT_CHOICE; format < TAILOR_N_FORMATS; format++)
    {
      g_autoptr (GPtrArray) labels = g_ptr_array_new ();
      g_autofree char *names = NULL;
      double guessing = 0;

      for (gsize j = 0; j < calibration->bank->n_items; j++)
        if (calibration->formats[j] == format
            && tailor_item_is_usable (&calibration->bank->items[j]))
          {
            g_ptr_array_add (labels, (gpointer) tailor_labels_get (calibration->bank->labels, j));
            guessing += calibration->bank->items[j].c;
          }
      if (labels->len == 0)
        continue;

      names = tailor_names_quote (labels);
      tailor_notes_add (
          notes, TAILOR_NOTE_INFO,
          ngettext ("%u item seems to have a format of its own, with guessing of about %.2f: %s.",
                    "%u items seem to have a format of their own, with guessing of about %.2f: %s.",
                    labels->len),
          labels->len, guessing / labels->len, names);
    }
}

/* The slip that the items share, apart from anchors and items with points. */
static double
find_slip (const TailorCalibrateFindings *findings)
{
  const TailorBank *bank = findings->calibration->bank;

  for (gsize j = 0; j < bank->n_items; j++)
    if (bank->items[j].n_thresholds == 0 && !tailor_calibrate_is_anchor (findings, j))
      return 1 - bank->items[j].d;

  return 0;
}

static gboolean
has_free_logistic_items (const TailorCalibrateFindings *findings)
{
  for (gsize j = 0; j < findings->answers->n_items; j++)
    if (tailor_answers_get_full_points (findings->answers, j) == 1
        && !tailor_calibrate_is_anchor (findings, j))
      return TRUE;

  return FALSE;
}

static void
note_choice (GPtrArray *notes, const TailorCalibrateFindings *findings, TailorFitModel asked)
{
  const TailorCalibration *calibration = findings->calibration;

  if (asked == TAILOR_FIT_AUTO && calibration->model == TAILOR_FIT_RASCH)
    tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s",
                      _ ("The anchors all have one slope, so the other items were given it too."));
  else if (asked == TAILOR_FIT_AUTO && has_free_logistic_items (findings))
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO, "%s",
        calibration->model == TAILOR_FIT_3PL
            ? _ ("The answers show guessing, so the 3PL was fitted.")
            : _ ("The answers show too little guessing to estimate, so the 2PL was fitted."));

  if (calibration->points_model != TAILOR_ITEM_LOGISTIC)
    tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s",
                      calibration->points_model == TAILOR_ITEM_GRADED
                          ? _ ("Items with points have the graded response model. At its threshold "
                               "k, a person has even odds of k points or more.")
                          : _ ("Items with points have a partial credit model. At its threshold k, "
                               "k points are as likely as one fewer."));
  else if (asked >= TAILOR_FIT_PCM)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO, "%s",
        _ ("Every item is right or wrong, and then that model is the Rasch model or the 2PL."));
}

static void
note_empty_categories (GPtrArray *notes, const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();
  g_autofree char *names = NULL;

  for (gsize j = 0; j < calibration->bank->n_items; j++)
    if (tailor_calibration_has_empty_category (calibration, j)
        && calibration->statuses[j] == TAILOR_ITEM_SOUND)
      g_ptr_array_add (labels, (gpointer) tailor_labels_get (calibration->bank->labels, j));
  if (labels->len == 0)
    return;

  names = tailor_names_quote (labels);
  tailor_notes_add (notes, TAILOR_NOTE_INFO,
                    _ ("The thresholds of empty categories cannot be estimated, and were set so "
                       "that hardly anybody falls there: %s."),
                    names);
}

static void
note_scale (GPtrArray *notes, const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  const TailorPopulation *all = &calibration->populations[TAILOR_ALL_GROUPS];
  const gboolean is_rasch = calibration->model == TAILOR_FIT_RASCH;
  gsize n_anchors = 0;

  for (gsize j = 0; j < calibration->bank->n_items; j++)
    n_anchors += tailor_calibrate_is_anchor (findings, j);

  if (n_anchors > 0)
    tailor_notes_add (
        notes, n_anchors < FEW_ANCHORS ? TAILOR_NOTE_WARNING : TAILOR_NOTE_INFO,
        ngettext ("The scale is the bank’s, in the logistic metric (D = 1), and rests on %zu "
                  "anchor. On it, abilities have a mean of %.2f and a standard deviation of %.2f.",
                  "The scale is the bank’s, in the logistic metric (D = 1), and rests on %zu "
                  "anchors. On it, abilities have a mean of %.2f and a standard deviation of %.2f.",
                  n_anchors),
        n_anchors, all->mean, all->sd);
  else if (findings->group_names != NULL)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      is_rasch
                          ? _ ("Parameters are in the logistic metric (D = 1). Every slope is 1, "
                               "and the mean ability of the group “%s” is 0.")
                          : _ ("Parameters are in the logistic metric (D = 1). In the group “%s”, "
                               "abilities have a mean of 0 and a standard deviation of 1."),
                      tailor_labels_get (findings->group_names, 0));
  else
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO, "%s",
        is_rasch ? _ ("Parameters are in the logistic metric (D = 1). Every slope is 1, and "
                      "the mean ability is 0.")
                 : _ ("Parameters are in the logistic metric (D = 1). Abilities have a mean "
                      "of 0 and a standard deviation of 1."));
  if (findings->group_names != NULL)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO, "%s",
        _ ("Each group has its own population, and a person’s score leans towards its mean. So "
           "equal answers can get unequal scores: do not grade persons by these."));
}

/* An anchor that has changed since the bank was made bends the scale. */
static void
note_misfitting_anchors (GPtrArray *notes, const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();
  g_autofree guint32 *counts = g_new0 (guint32, calibration->bank->n_items);
  g_autofree char *names = NULL;

  tailor_sample_count_answers (findings->answers, NULL, counts);
  for (gsize j = 0; j < calibration->bank->n_items; j++)
    if (tailor_calibrate_is_anchor (findings, j)
        && calibration->misfits[j] > hypot (ANCHOR_MISFIT, CHANCE_MISFIT / sqrt (counts[j])))
      g_ptr_array_add (labels, (gpointer) tailor_labels_get (calibration->bank->labels, j));
  if (labels->len == 0)
    return;

  names = tailor_names_quote (labels);
  tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                    ngettext ("%u anchor does not behave as the bank says, and may bend the scale: "
                              "%s. Consider leaving it out of the bank.",
                              "%u anchors do not behave as the bank says, and may bend the scale: "
                              "%s. Consider leaving them out of the bank.",
                              labels->len),
                    labels->len, names);
}

static void
note_model (TailorResult *result, const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  const double slip = find_slip (findings);

  note_choice (result->notes, findings, tailor_settings_get_choice (result->settings, "model"));
  if (calibration->formats != NULL)
    note_formats (result->notes, findings);
  if (slip > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("Even the ablest fail about %.1f%% of the items, so all items share an "
                         "upper asymptote d below 1."),
                      100 * slip);
  if (calibration->form == TAILOR_POPULATION_SMOOTH)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                      _ ("The population’s shape was estimated, not taken to be normal."));
  note_scale (result->notes, findings);
  if (findings->anchors != NULL)
    note_misfitting_anchors (result->notes, findings);
}

/* Returns a format that takes the number of items and their names. */
static const char *
get_status_format (TailorItemStatus status, gsize n)
{
  switch (status)
    {
    case TAILOR_ITEM_UNANSWERED:
      return ngettext ("Nobody answered %zu item, so it has no parameters: %s.",
                       "Nobody answered %zu items, so they have no parameters: %s.", n);
    case TAILOR_ITEM_ALL_RIGHT:
      return ngettext ("Everyone passed %zu item: %s.", "Everyone passed %zu items: %s.", n);
    case TAILOR_ITEM_ALL_WRONG:
      return ngettext ("Everyone failed %zu item: %s.", "Everyone failed %zu items: %s.", n);
    case TAILOR_ITEM_NEGATIVE:
      return ngettext ("Abler persons do worse on %zu item, so check its key: %s.",
                       "Abler persons do worse on %zu items, so check their keys: %s.", n);
    case TAILOR_ITEM_FLAT:
      return ngettext ("%zu item hardly depends on ability, so its difficulty means little: %s.",
                       "%zu items hardly depend on ability, so their difficulties mean little: %s.",
                       n);
    default:
      return ngettext ("The slope of %zu item ran off, and is held at its limit: %s.",
                       "The slopes of %zu items ran off, and are held at their limit: %s.", n);
    }
}

/* Returns the number of items that have @status. */
static gsize
note_status (GPtrArray *notes, const TailorCalibrateFindings *findings, TailorItemStatus status)
{
  const TailorCalibration *calibration = findings->calibration;
  const gboolean is_warning = status == TAILOR_ITEM_NEGATIVE || status == TAILOR_ITEM_STEEP;
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();
  g_autofree char *names = NULL;

  for (gsize j = 0; j < calibration->bank->n_items; j++)
    if (calibration->statuses[j] == status && !tailor_calibrate_is_unlinked (findings, j))
      g_ptr_array_add (labels, (gpointer) tailor_labels_get (calibration->bank->labels, j));
  if (labels->len == 0)
    return 0;

  names = tailor_names_quote (labels);
  tailor_notes_add (notes, is_warning ? TAILOR_NOTE_WARNING : TAILOR_NOTE_INFO,
                    get_status_format (status, labels->len), (gsize) labels->len, names);

  return labels->len;
}

static void
note_items (GPtrArray *notes, const TailorCalibrateFindings *findings, gboolean no_prior)
{
  gsize n_constant;

  note_status (notes, findings, TAILOR_ITEM_UNANSWERED);
  note_empty_categories (notes, findings);
  n_constant = note_status (notes, findings, TAILOR_ITEM_ALL_RIGHT);
  n_constant += note_status (notes, findings, TAILOR_ITEM_ALL_WRONG);
  if (n_constant > 0)
    tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s",
                      no_prior ? _ ("An item that everyone answered alike has no "
                                    "maximum-likelihood estimate, and was left out.")
                               : _ ("For an item that everyone answered alike, the parameters rest "
                                    "mostly on the priors."));

  if (tailor_calibrate_is_noise (findings))
    {
      tailor_notes_add (
          notes, TAILOR_NOTE_WARNING, "%s",
          _ ("The answers show next to nothing that the items have in common, so the slopes, the "
             "difficulties and "
             "the scores may be chance. Check that the answers were scored by the right key."));
      return;
    }
  for (TailorItemStatus status = TAILOR_ITEM_NEGATIVE; status <= TAILOR_ITEM_STEEP; status++)
    note_status (notes, findings, status);
}

static void
note_sample (GPtrArray *notes, const TailorCalibrateFindings *findings, gboolean no_prior)
{
  const TailorCalibration *calibration = findings->calibration;
  gsize n_empty = 0;
  double n_patterns = 1;

  for (gsize i = 0; i < findings->answers->n_persons; i++)
    n_empty += tailor_answers_count_right (findings->answers, i)
                   + tailor_answers_count_wrong (findings->answers, i)
               == 0;
  if (n_empty > 0)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      ngettext ("%'zu person gave no answers, and has no score.",
                                "%'zu persons gave no answers, and have no scores.", n_empty),
                      n_empty);
  if (calibration->n_persons < FEW_PERSONS)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      ngettext ("With only %'zu person, the item parameters are rough.",
                                "With only %'zu persons, the item parameters are rough.",
                                calibration->n_persons),
                      calibration->n_persons);
  if (tailor_calibrate_is_overfitted (findings))
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("The reliability is cross-validated, and the scores’ errors are widened "
                         "to match. On the very persons "
                         "that the items were fitted to, it would seem to be %.2f."),
                      findings->reliability.apparent);

  for (gsize j = 0; j < findings->answers->n_items; j++)
    n_patterns *= tailor_answers_get_full_points (findings->answers, j) + 1;
  if (calibration->n_parameters > calibration->n_groups * (n_patterns - 1))
    {
      TailorNote *note =
          tailor_notes_add (notes, TAILOR_NOTE_WARNING, "%s",
                            no_prior ? _ ("The model has more parameters than so few items can "
                                          "determine. Choose a simpler one.")
                                     : _ ("So few items cannot determine all of the model’s "
                                          "parameters, which rest partly on the priors."));

      tailor_offers_add (note->offers, "model", "rasch");
    }
  if (!calibration->converged)
    {
      TailorNote *note = tailor_notes_add (notes, TAILOR_NOTE_WARNING, "%s",
                                           _ ("The estimates were still moving when the iterations "
                                              "ran out. A simpler model may settle."));

      tailor_offers_add (note->offers, "model",
                         calibration->model == TAILOR_FIT_3PL ? "2pl" : "rasch");
    }
}

void
tailor_calibrate_add_notes (TailorResult *result, const TailorCalibrateFindings *findings)
{
  const gboolean no_prior = tailor_settings_get_flag (result->settings, "no-prior");

  note_design (result->notes, findings);
  note_model (result, findings);
  note_items (result->notes, findings, no_prior);
  note_sample (result->notes, findings, no_prior);
}
