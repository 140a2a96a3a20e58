/* Which items the two tests have in common. */

#include "commands/form-pair/tailor-form-pair-request.h"

#include <glib/gi18n.h>

#include "commands/form-pair/tailor-item-list.h"
#include "core/tailor-names.h"
#include "core/tailor-statistics.h"

static gsize
pair_by_label (const TailorForm *forms, GArray *pairs)
{
  return tailor_labels_pair (tailor_form_get_labels (&forms[TAILOR_Y]),
                             tailor_form_get_labels (&forms[TAILOR_X]), pairs);
}

/* Returns FALSE if either item is paired with another already. */
static gboolean
add_pair (GArray *pairs, guint32 y, guint32 x)
{
  for (guint c = 0; c < pairs->len; c++)
    {
      const guint32 *items = g_array_index (pairs, TailorIndexPair, c);

      if (items[TAILOR_Y] == y || items[TAILOR_X] == x)
        return items[TAILOR_Y] == y && items[TAILOR_X] == x;
    }
  g_array_append_vals (pairs, (TailorIndexPair){ y, x }, 1);

  return TRUE;
}

/* @entry is a list for both tests, or one for Y and one for X on either side of "=". */
static gboolean
pair_entry (TailorFormPair *pair, const char *entry, GError **error)
{
  g_auto (GStrv) halves = g_strsplit (entry, "=", 2);
  g_autoptr (GArray) y = NULL;
  g_autoptr (GArray) x = NULL;
  gboolean sound;

  if (halves[0] == NULL)
    return TRUE;

  y = tailor_item_list_parse (halves[0], tailor_form_get_labels (&pair->forms[TAILOR_Y]),
                              "common-list", error);
  if (y != NULL)
    x = tailor_item_list_parse (halves[1] != NULL ? halves[1] : halves[0],
                                tailor_form_get_labels (&pair->forms[TAILOR_X]), "common-list",
                                error);
  if (x == NULL)
    return FALSE;

  sound = y->len == x->len;
  for (guint i = 0; sound && i < y->len; i++)
    sound = add_pair (pair->common, g_array_index (y, guint32, i), g_array_index (x, guint32, i));
  if (!sound)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
          _ ("“%s” in the list of common items does not pair each item with exactly one other."),
          entry);
      tailor_error_offer (error, "common-list", NULL);
    }

  return sound;
}

static gboolean
read_pairs (TailorFormPair *pair, const TailorSettings *settings, GError **error)
{
  const char *list = tailor_settings_get_text (settings, "common-list");
  g_auto (GStrv) entries = g_strsplit (list != NULL ? list : "", ",", -1);

  if (entries[0] == NULL && tailor_settings_get_flag (settings, "common-items"))
    pair_by_label (pair->forms, pair->common);

  for (gsize i = 0; entries[i] != NULL; i++)
    if (!pair_entry (pair, entries[i], error))
      return FALSE;

  return TRUE;
}

/* The moments of the persons' shares of the points on the common items. */
static TailorMoments
score_common_items (const TailorFormPair *pair, TailorTestSide side)
{
  const TailorAnswers *answers = pair->forms[side].answers;
  TailorMoments moments = { 0 };

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      double right = 0;
      double asked = 0;

      for (guint c = 0; c < pair->common->len; c++)
        {
          const guint32 *items = g_array_index (pair->common, TailorIndexPair, c);

          right += tailor_answers_get_points (answers, i, items[side]);
          if (tailor_answers_get (answers, i, items[side]) != TAILOR_MISSING)
            asked += MAX (tailor_form_get_full_points (&pair->forms[TAILOR_Y], items[TAILOR_Y]),
                          tailor_form_get_full_points (&pair->forms[TAILOR_X], items[TAILOR_X]));
        }
      tailor_moments_add (&moments, asked > 0 ? right / asked : NAN);
    }

  return moments;
}

static void
check_equivalence (const TailorFormPair *pair, GPtrArray *notes)
{
  const TailorMoments y = score_common_items (pair, TAILOR_Y);
  const TailorMoments x = score_common_items (pair, TAILOR_X);

  if (fabs (y.mean - x.mean) > 3 * hypot (tailor_moments_get_se (&y), tailor_moments_get_se (&x)))
    {
      TailorNote *note = tailor_notes_add (notes, TAILOR_NOTE_WARNING,
                                           _ ("The groups do not look equivalent: of the common "
                                              "items, Y’s persons passed %.1f%% and "
                                              "X’s %.1f%%. If they differ, the result is biased; "
                                              "say that the groups are different."),
                                           100 * y.mean, 100 * x.mean);

      tailor_offers_add (note->offers, "groups", "different");
    }
}

/* Whether anyone has the item right in one file and wrong in the other. */
static gboolean
answers_conflict (const TailorAnswers *y, gsize y_item, const TailorAnswers *x, gsize x_item)
{
  for (gsize i = 0; i < y->n_persons; i++)
    if (tailor_answers_get (y, i, y_item) * tailor_answers_get (x, i, x_item) < 0)
      return TRUE;

  return FALSE;
}

static void
check_answers_agree (TailorFormPair *pair, GPtrArray *notes)
{
  const TailorAnswers *y = pair->forms[TAILOR_Y].answers;
  const TailorAnswers *x = pair->forms[TAILOR_X].answers;
  gsize n_differing = 0;
  gsize n_found;

  for (guint c = 0; c < pair->common->len; c++)
    {
      const guint32 *items = g_array_index (pair->common, TailorIndexPair, c);

      n_differing += answers_conflict (y, items[TAILOR_Y], x, items[TAILOR_X]);
    }

  if (n_differing > 0)
    tailor_notes_add (
        notes, TAILOR_NOTE_WARNING,
        ngettext ("%zu common item has other answers in one file than in the other. Check that it "
                  "is the same item: its calibration uses Y’s answers.",
                  "%zu common items have other answers in one file than in the other. Check that "
                  "they are the same items: their calibration uses Y’s answers.",
                  n_differing),
        n_differing);

  n_found = tailor_form_pair_match_columns (pair);
  if (n_found > 0)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        ngettext ("%zu item has identical answers in both files, and is taken to be common.",
                  "%zu items have identical answers in both files, and are taken to be common.",
                  n_found),
        n_found);
}

/* Each file's reversed items are found apart. A file with none may have been recoded, so that only
 * gets a warning. */
static gboolean
check_reversals (const TailorFormPair *pair, GPtrArray *notes, GError **error)
{
  const TailorAnswers *y = pair->forms[TAILOR_Y].answers;
  const TailorAnswers *x = pair->forms[TAILOR_X].answers;
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL;
  g_autofree char *message = NULL;

  for (guint c = 0; c < pair->common->len; c++)
    {
      const guint32 *items = g_array_index (pair->common, TailorIndexPair, c);

      if ((y->reversed != NULL && y->reversed[items[TAILOR_Y]])
          != (x->reversed != NULL && x->reversed[items[TAILOR_X]]))
        g_ptr_array_add (names, (char *) tailor_labels_get (y->item_labels, items[TAILOR_Y]));
    }
  if (names->len == 0)
    return TRUE;

  list = tailor_names_quote (names);
  message = g_strdup_printf (_ ("Some common items were reversed in one file only: %s. If both "
                                "files have them the same way round, name the reversed items."),
                             list);
  if (y->reversed == NULL || x->reversed == NULL)
    {
      tailor_offers_add (tailor_notes_add (notes, TAILOR_NOTE_WARNING, "%s", message)->offers,
                         "reverse-items", NULL);
      return TRUE;
    }
  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS, message);
  tailor_error_offer (error, "reverse-items", NULL);

  return FALSE;
}

gboolean
tailor_form_pair_settle_common_items (TailorFormPair *pair,
                                      const TailorSettings *settings,
                                      GPtrArray *notes,
                                      GError **error)
{
  const TailorForm *forms = pair->forms;
  const gboolean answered = forms[TAILOR_Y].answers != NULL && forms[TAILOR_X].answers != NULL;
  gsize n_shared;

  if (tailor_form_get_labels (&forms[TAILOR_Y]) == NULL
      || tailor_form_get_labels (&forms[TAILOR_X]) == NULL)
    return TRUE;

  if (pair->one_source)
    {
      for (guint32 j = 0; j < tailor_form_get_n_items (forms); j++)
        g_array_append_vals (pair->common, (TailorIndexPair){ j, j }, 1);
      return TRUE;
    }

  if (!read_pairs (pair, settings, error) || (answered && !check_reversals (pair, notes, error)))
    return FALSE;

  if (pair->groups == TAILOR_GROUPS_DIFFERENT && pair->common->len == 1)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
                           _ ("Different groups can be compared only through two or more common "
                              "items, and there is just one. Give a longer list of common items."));
      tailor_error_offer (error, "common-list", NULL);
      return FALSE;
    }

  n_shared = pair_by_label (forms, NULL);
  if (pair->groups == TAILOR_GROUPS_DIFFERENT && pair->common->len < TAILOR_MIN_COMMON_ITEMS)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
          ngettext ("Different groups can be compared only through two or more common items. The "
                    "tests share %zu item label: switch on “Common items” if the "
                    "same label means the same item, or give a list of common items.",
                    "Different groups can be compared only through two or more common items. The "
                    "tests share %zu item labels: switch on “Common items” if the "
                    "same label means the same item, or give a list of common items.",
                    n_shared),
          n_shared);
      tailor_error_offer (error, "common-items", NULL);
      tailor_error_offer (error, "common-list", NULL);
      return FALSE;
    }

  if (answered && pair->groups == TAILOR_GROUPS_SAME)
    check_answers_agree (pair, notes);
  if (answered && pair->groups == TAILOR_GROUPS_EQUIVALENT)
    check_equivalence (pair, notes);
  if (answered && pair->common->len == 0 && n_shared > 0)
    {
      TailorNote *note =
          tailor_notes_add (notes, TAILOR_NOTE_INFO,
                            ngettext ("%zu item label is in both files, but is taken to name "
                                      "different items. If it does not, switch on “Common items”.",
                                      "%zu item labels are in both files, but are taken to name "
                                      "different items. If they do not, switch on “Common items”.",
                                      n_shared),
                            n_shared);

      tailor_offers_add (note->offers, "common-items", NULL);
    }

  return TRUE;
}
