/* What was assumed, and where the data strain the conversion. */

#include <glib/gi18n.h>

#include "commands/equate/tailor-equate.h"
#include "core/tailor-names.h"
#include "core/tailor-statistics.h"
#include "stats/tailor-passages.h"

#define FEW_PERSONS 100
/* An anchor should have a fifth of a form's items, or twenty. */
#define ANCHOR_SHARE 0.2
#define AMPLE_ANCHOR 20
/* Of the scores on the anchor with those on the other items. */
#define WEAK_ANCHOR 0.4
/* Of the same persons' scores on the two forms. */
#define WEAK_CORRELATION 0.6
#define UNLIKE_LENGTHS 1.25
/* Differences between the groups, in standard deviations of their scores on the anchor. */
#define NOTABLE_GAP 0.15
#define WIDE_GAP 1.0
/* Half a point can change a rounded score. */
#define DIFFERENCE_THAT_MATTERS 0.5

static const char *
get_method_label (TailorEquatingMethod method)
{
  return _ (tailor_choices_find (tailor_equating_method_choices, method)->label);
}

static void
note_drift (GPtrArray *notes, const TailorEquateFindings *self)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();
  g_autofree char *list = NULL;
  TailorNote *note;

  for (guint c = 0; c < self->equating->anchor->items->len; c++)
    if (tailor_equate_get_common_item (self, c)->drifts)
      g_ptr_array_add (labels, (char *) tailor_equate_get_common_label (self, c, TAILOR_X));
  if (labels->len == 0)
    return;

  list = tailor_names_quote (labels);
  if (self->equating->options.keep_drifting)
    {
      tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                        _ ("These common items behave differently in the two forms, and are kept "
                           "in the link all the same: %s."),
                        list);
      return;
    }

  note = tailor_notes_add (notes, TAILOR_NOTE_INFO,
                           _ ("These common items behave differently in the two forms, and are "
                              "left out of the link: %s."),
                           list);
  tailor_offers_add (note->offers, "keep-drifting", NULL);
}

static void
note_anchor (GPtrArray *notes, const TailorEquateFindings *self)
{
  const guint n_common = self->pair->common->len;
  const guint n_items =
      MIN (self->equating->forms[TAILOR_X].items->len, self->equating->forms[TAILOR_Y].items->len);
  const double correlation =
      fmin (tailor_equating_get_anchor_correlation (self->equating, TAILOR_X),
            tailor_equating_get_anchor_correlation (self->equating, TAILOR_Y));

  if (n_common < fmin (ANCHOR_SHARE * n_items, AMPLE_ANCHOR))
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("Only %u common items link the forms. With fewer than a fifth of a form, "
                         "one item that drifts can move the whole table unnoticed."),
                      n_common);
  if (correlation < WEAK_ANCHOR)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("The common items correlate with a form’s other items at only %.2f. If "
                         "they measure something else, the table is biased."),
                      correlation);
  if (2 * self->link_error > DIFFERENCE_THAT_MATTERS)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("The common items do not quite agree on how the groups differ. Other such "
                         "items could move the table by about %.1f points. The intervals allow for "
                         "that, and the standard errors do not."),
                      2 * self->link_error);
}

/* How much abler X's group is than Y's, in standard deviations. */
static double
measure_gap (const TailorEquating *equating)
{
  TailorScoreMoments moments[TAILOR_SIDES];

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (equating->groups[side] != NULL)
      {
        g_autoptr (TailorScores) anchors = tailor_joint_scores_get_anchors (equating->groups[side]);

        moments[side] = tailor_scores_get_moments (anchors);
      }
    else
      moments[side] =
          (TailorScoreMoments){ .mean = equating->linked->populations[side].mean,
                                .variance = pow (equating->linked->populations[side].sd, 2) };

  return (moments[TAILOR_X].mean - moments[TAILOR_Y].mean)
         / sqrt ((moments[TAILOR_X].variance + moments[TAILOR_Y].variance) / 2);
}

static gboolean
has_passages (const TailorForm *form)
{
  g_autoptr (TailorPassages) passages =
      form->answers != NULL ? tailor_passages_find (form->answers) : NULL;

  return passages != NULL && passages->n_passages > 0;
}

static void
note_different_groups (GPtrArray *notes, const TailorEquateFindings *self)
{
  const double gap = fabs (measure_gap (self->equating));
  const gboolean regresses = self->method == TAILOR_EQUATE_TUCKER
                             || self->method == TAILOR_EQUATE_FREQUENCY_ESTIMATION
                             || self->method == TAILOR_EQUATE_BRAUN_HOLLAND;

  if (gap > WIDE_GAP)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("The groups are %.1f standard deviations apart. So wide a gap leaves the "
                         "table resting on the method’s assumptions more than on the data."),
                      gap);
  if (tailor_equating_method_is_irt (self->method)
      && (has_passages (&self->pair->forms[TAILOR_X])
          || has_passages (&self->pair->forms[TAILOR_Y])))
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("Some items go together as those of a passage do. The item model ignores "
                         "that, so the intervals are somewhat too narrow."));
  if (regresses && gap > NOTABLE_GAP)
    tailor_offers_add (
        tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                          _ ("The groups are %.2f standard deviations apart, and the method “%s” "
                             "takes part of such a gap for a difference between the forms."),
                          gap, get_method_label (self->method))
            ->offers,
        "method", "auto");
}

static void
note_same_persons (GPtrArray *notes, const TailorEquateFindings *self)
{
  const gsize n = self->pair->n_persons;
  g_autofree double *x = g_new (double, n);
  g_autofree double *y = g_new (double, n);
  double correlation;

  for (gsize i = 0; i < n; i++)
    {
      x[i] = self->equating->forms[TAILOR_X].totals[i];
      y[i] = self->equating->forms[TAILOR_Y].totals[i];
    }
  correlation = tailor_pearson (x, y, n);
  if (correlation < WEAK_CORRELATION)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("Scores on the two forms correlate at only %.2f. The table matches their "
                         "ranks, but one score cannot stand in for the other."),
                      correlation);
}

static void
note_form (GPtrArray *notes, const TailorEquateFindings *self, TailorTestSide side)
{
  const TailorForm *form = &self->pair->forms[side];
  const double missing = tailor_form_get_missing_share (form, NULL, 0);

  if (tailor_form_get_n_persons (form) < FEW_PERSONS)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("Only %'.0f persons took “%s”. Equating on so few can add more error than "
                         "it removes."),
                      tailor_form_get_n_persons (form), form->name);
  if (missing > 0)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("In “%s”, %.1f%% of the answers are missing. The table is for those who "
                         "answer every item. If a skipped item earns no points, read the file with "
                         "missing answers as wrong."),
                      form->name, 100 * missing);
  if (form->bank != NULL)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("The parameters in “%s” are taken as exact, and its group as standard "
                         "normal on their scale."),
                      form->name);
}

static void
note_scores (GPtrArray *notes, const TailorEquateFindings *self)
{
  const gsize x_top = tailor_equate_get_top (self, TAILOR_X);
  const gsize y_top = tailor_equate_get_top (self, TAILOR_Y);
  const TailorScoreRange taken = tailor_equate_get_range (self, 0);

  if (MAX (x_top, y_top) > UNLIKE_LENGTHS * MIN (x_top, y_top))
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("The forms have %zu and %zu points. Converted scores are comparable, but "
                         "those from the shorter form are likely to be less precise."),
                      x_top, y_top);
  if (taken.first > 0 || taken.last < x_top)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("The scores on X run from %zu to %zu. Beyond those, the table is "
                         "extrapolated."),
                      taken.first, taken.last);
  if (self->errors_failed)
    tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                      _ ("Too few resamples could be equated to give standard errors."));
}

/* With the same or equivalent groups, the equipercentile method assumes nothing. Another that lies
 * far from it does not suit the data. */
static void
note_misfit (GPtrArray *notes, const TailorEquateFindings *self)
{
  const double *plain = self->conversions[TAILOR_EQUATE_EQUIPERCENTILE];
  const double margin = tailor_equate_get_margin (self, tailor_equate_get_range (self, 0.5).first);
  double distance;

  if (plain == NULL)
    return;

  distance = tailor_equating_measure_distance (self->equating, plain,
                                               tailor_equate_get_equivalents (self));
  if (distance > DIFFERENCE_THAT_MATTERS && distance > margin)
    tailor_offers_add (
        tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                          _ ("The method “%s” lies %.1f points from the equipercentile one on "
                             "average, so its assumptions may not hold."),
                          get_method_label (self->method), distance)
            ->offers,
        "method", "equipercentile");

  if (self->method == TAILOR_EQUATE_EQUIPERCENTILE && self->equating->linked != NULL
      && tailor_settings_get_choice (self->request->settings, "method") == TAILOR_CHOICE_UNSET)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("The item model foresees these scores less well than usual, so they are "
                         "equated by their percentile ranks."));
}

void
tailor_equate_add_notes (TailorResult *result, const TailorEquateFindings *self)
{
  GPtrArray *notes = result->notes;

  tailor_notes_extend (notes, self->notes);
  note_drift (notes, self);
  if (self->pair->groups == TAILOR_GROUPS_DIFFERENT)
    {
      note_anchor (notes, self);
      note_different_groups (notes, self);
    }
  if (self->pair->groups == TAILOR_GROUPS_SAME && self->equating->groups[TAILOR_X] != NULL)
    note_same_persons (notes, self);
  note_misfit (notes, self);
  note_form (notes, self, TAILOR_X);
  note_form (notes, self, TAILOR_Y);
  note_scores (notes, self);
}
