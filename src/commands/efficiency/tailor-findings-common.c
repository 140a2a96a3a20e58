/* Which items the two tests have in common. */

#include "commands/efficiency/tailor-findings.h"

#include <glib/gi18n.h>

#include "commands/efficiency/tailor-item-list.h"
#include "core/tailor-statistics.h"

/* Fewer cannot fix both the origin and the unit of a scale. */
#define MIN_LINKS 2

static gsize
pair_by_label (const TailorForm *forms, GArray *pairs)
{
  return tailor_labels_pair (tailor_form_get_labels (&forms[TAILOR_Y]),
                             tailor_form_get_labels (&forms[TAILOR_X]), pairs);
}

static gboolean
add_pair (GArray *pairs, guint32 y, guint32 x)
{
  for (guint c = 0; c < pairs->len; c++)
    {
      const guint32 *pair = g_array_index (pairs, TailorItemPair, c);

      if (pair[TAILOR_Y] == y || pair[TAILOR_X] == x)
        return pair[TAILOR_Y] == y && pair[TAILOR_X] == x;
    }
  g_array_append_vals (pairs, (TailorItemPair){ y, x }, 1);

  return TRUE;
}

/* @entry is a list for both tests, or one for Y and one for X on either side of "=". */
static gboolean
pair_entry (TailorFormPair *comparison, const char *entry, GError **error)
{
  g_auto (GStrv) halves = g_strsplit (entry, "=", 2);
  g_autoptr (GArray) y = NULL;
  g_autoptr (GArray) x = NULL;
  gboolean sound;

  if (halves[0] == NULL)
    return TRUE;

  y = tailor_item_list_parse (halves[0], tailor_form_get_labels (&comparison->forms[TAILOR_Y]),
                              "common-list", error);
  if (y != NULL)
    x = tailor_item_list_parse (halves[halves[1] != NULL],
                                tailor_form_get_labels (&comparison->forms[TAILOR_X]),
                                "common-list", error);
  if (x == NULL)
    return FALSE;

  sound = y->len == x->len;
  for (guint i = 0; sound && i < y->len; i++)
    sound =
        add_pair (comparison->common, g_array_index (y, guint32, i), g_array_index (x, guint32, i));
  if (!sound)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                 _ ("“%s” in the list of common items (--common-list) does not pair each item with "
                    "exactly one other."),
                 entry);

  return sound;
}

static gboolean
read_pairs (TailorFindings *self, GError **error)
{
  const TailorSettings *settings = self->request->settings;
  const char *list = tailor_settings_get_text (settings, "common-list");
  g_auto (GStrv) entries = g_strsplit (list != NULL ? list : "", ",", -1);

  if (entries[0] == NULL && tailor_settings_get_flag (settings, "common-items"))
    pair_by_label (self->comparison->forms, self->comparison->common);

  for (gsize i = 0; entries[i] != NULL; i++)
    if (!pair_entry (self->comparison, entries[i], error))
      return FALSE;

  return TRUE;
}

/* The moments of the persons' proportions right on the common items. */
static TailorMoments
score_common_items (const TailorFormPair *comparison, TailorTestSide side)
{
  const TailorAnswers *answers = comparison->forms[side].answers;
  TailorMoments moments = { 0 };

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      double right = 0;
      double asked = 0;

      for (guint c = 0; c < comparison->common->len; c++)
        {
          const TailorAnswer answer = tailor_answers_get (
              answers, i, g_array_index (comparison->common, TailorItemPair, c)[side]);

          right += answer == TAILOR_RIGHT;
          asked += answer != TAILOR_MISSING;
        }
      tailor_moments_add (&moments, asked > 0 ? right / asked : NAN);
    }

  return moments;
}

static void
check_equivalence (TailorFindings *self)
{
  const TailorMoments y = score_common_items (self->comparison, TAILOR_Y);
  const TailorMoments x = score_common_items (self->comparison, TAILOR_X);

  if (fabs (y.mean - x.mean) > 3 * hypot (tailor_moments_get_se (&y), tailor_moments_get_se (&x)))
    tailor_findings_add_note (
        self,
        _ ("The groups do not look equivalent: of the common items, Y’s persons passed %.1f%% and "
           "X’s %.1f%%. If they differ, this curve is biased; say that the groups are different."),
        100 * y.mean, 100 * x.mean);
}

static void
check_answers_agree (TailorFindings *self)
{
  TailorFormPair *comparison = self->comparison;
  const TailorAnswers *y = comparison->forms[TAILOR_Y].answers;
  const TailorAnswers *x = comparison->forms[TAILOR_X].answers;
  gsize n_differing = 0;
  gsize n_found;

  for (guint c = 0; c < comparison->common->len; c++)
    {
      const guint32 *pair = g_array_index (comparison->common, TailorItemPair, c);
      gsize i = 0;

      while (i < y->n_persons
             && tailor_answers_get (y, i, pair[TAILOR_Y])
                        * tailor_answers_get (x, i, pair[TAILOR_X])
                    >= 0)
        i++;
      n_differing += i < y->n_persons;
    }

  if (n_differing > 0)
    tailor_findings_add_note (
        self,
        ngettext ("%zu common item has other answers in one file than in the other. Check that it "
                  "is the same item: its calibration uses Y’s answers.",
                  "%zu common items have other answers in one file than in the other. Check that "
                  "they are the same items: their calibration uses Y’s answers.",
                  n_differing),
        n_differing);

  n_found = tailor_form_pair_match_columns (comparison);
  if (n_found > 0)
    tailor_findings_add_note (
        self,
        ngettext ("%zu item has identical answers in both files, and is taken to be common.",
                  "%zu items have identical answers in both files, and are taken to be common.",
                  n_found),
        n_found);
}

gboolean
tailor_findings_settle_common_items (TailorFindings *self, GError **error)
{
  TailorFormPair *comparison = self->comparison;
  const TailorForm *forms = comparison->forms;
  const gboolean answered = forms[TAILOR_Y].answers != NULL && forms[TAILOR_X].answers != NULL;
  gsize n_shared;

  if (tailor_form_get_labels (&forms[TAILOR_Y]) == NULL
      || tailor_form_get_labels (&forms[TAILOR_X]) == NULL)
    return TRUE;

  if (self->request->inputs->len < TAILOR_SIDES)
    {
      for (guint32 j = 0; j < tailor_form_get_n_source (forms); j++)
        g_array_append_vals (comparison->common, (TailorItemPair){ j, j }, 1);
      return TRUE;
    }

  if (!read_pairs (self, error))
    return FALSE;

  n_shared = pair_by_label (forms, NULL);
  if (comparison->groups == TAILOR_GROUPS_DIFFERENT && comparison->common->len < MIN_LINKS)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
          ngettext ("Different groups can be compared only through two or more common items. The "
                    "tests share %zu item label: switch on “Common items” (--common-items) if the "
                    "same label means the "
                    "same item, or give a list of common items (--common-list).",
                    "Different groups can be compared only through two or more common items. The "
                    "tests share %zu item labels: switch on “Common items” (--common-items) if the "
                    "same label means the "
                    "same item, or give a list of common items (--common-list).",
                    n_shared),
          n_shared);
      return FALSE;
    }

  if (answered && comparison->groups == TAILOR_GROUPS_SAME)
    check_answers_agree (self);
  if (answered && comparison->groups == TAILOR_GROUPS_EQUIVALENT)
    check_equivalence (self);
  if (answered && comparison->common->len == 0 && n_shared > 0)
    tailor_findings_add_note (
        self,
        ngettext ("%zu item label is in both files, but is taken to name "
                  "different items. If it does not, switch on “Common items” (--common-items).",
                  "%zu item labels are in both files, but are taken to name "
                  "different items. If they do not, switch on “Common items” (--common-items).",
                  n_shared),
        n_shared);

  return TRUE;
}
