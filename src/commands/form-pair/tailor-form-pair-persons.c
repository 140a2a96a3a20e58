/* Who took the two tests. Labels only suggest the answer; the user gives it. */

#include "commands/form-pair/tailor-form-pair-request.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"

/* Parameters that were written with two decimals may differ by this much. */
#define ROUNDING 0.0051

/* Replaces *@answers by the given @persons and @items of it; NULL stands for all. */
static void
keep (TailorAnswers **answers, const GArray *persons, const GArray *items)
{
  g_autoptr (TailorAnswers) old = *answers;

  *answers = tailor_answers_select (
      old, persons != NULL ? (guint32 *) persons->data : NULL, persons != NULL ? persons->len : 0,
      items != NULL ? (guint32 *) items->data : NULL, items != NULL ? items->len : 0);
}

static GArray *
new_indices (void)
{
  return g_array_sized_new (FALSE, FALSE, sizeof (guint32), 1);
}

static void
offer_separate_groups (GError **error)
{
  tailor_error_offer (error, "groups", "equivalent");
  tailor_error_offer (error, "groups", "different");
}

static gboolean
ask_about_groups (const TailorFormPair *pair, GError **error)
{
  const TailorForm *forms = pair->forms;
  gsize n_shared;

  if (forms[TAILOR_Y].answers == NULL && forms[TAILOR_X].answers == NULL)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
                   _ ("Are “%s” and “%s” on one scale? If they were calibrated together or on like "
                      "groups, say that the groups are equivalent. Otherwise say that they are "
                      "different, and name the common items."),
                   forms[TAILOR_Y].name, forms[TAILOR_X].name);
      offer_separate_groups (error);
      return FALSE;
    }
  if (forms[TAILOR_Y].answers == NULL || forms[TAILOR_X].answers == NULL)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
                   _ ("Was the bank “%s” calibrated on a group like the one that gave the answers? "
                      "Say that the groups are equivalent, or that they are different and linked "
                      "through common items."),
                   pair->forms[forms[TAILOR_Y].answers == NULL ? TAILOR_Y : TAILOR_X].name);
      offer_separate_groups (error);
      return FALSE;
    }

  n_shared = tailor_labels_pair (forms[TAILOR_Y].answers->person_labels,
                                 forms[TAILOR_X].answers->person_labels, NULL);

  g_set_error (
      error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
      ngettext (
          "Who took “%s” and “%s”? They share %'zu person’s label, but labels do not "
          "establish identity. Say whether they were the same persons, equivalent groups such as "
          "random halves of one, or different groups.",
          "Who took “%s” and “%s”? They share %'zu persons’ labels, but labels do not "
          "establish identity. Say whether they were the same persons, equivalent groups such as "
          "random halves of one, or different groups.",
          n_shared),
      pair->forms[TAILOR_Y].name, pair->forms[TAILOR_X].name, n_shared);
  tailor_error_offer (error, "groups", "same");
  offer_separate_groups (error);

  return FALSE;
}

/* Brings the same persons into one order: by label where most labels match, else by row. */
static gboolean
match_persons (TailorFormPair *pair, GPtrArray *notes, GError **error)
{
  TailorForm *forms = pair->forms;
  const gsize n_y = forms[TAILOR_Y].answers->n_persons;
  const gsize n_x = forms[TAILOR_X].answers->n_persons;
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (TailorIndexPair));
  const gsize n_shared = tailor_labels_pair (forms[TAILOR_Y].answers->person_labels,
                                             forms[TAILOR_X].answers->person_labels, pairs);
  const gsize n_single = n_y + n_x - 2 * n_shared;

  if (n_shared * 2 <= MIN (n_y, n_x) && n_y == n_x)
    {
      tailor_notes_add (
          notes, TAILOR_NOTE_INFO,
          _ ("The persons’ labels do not match, so the two files are paired row by row."));
      return TRUE;
    }
  if (n_shared * 2 <= MIN (n_y, n_x))
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("The persons of “%s” and “%s” cannot be paired: their labels do not match, "
                      "nor do their numbers (%zu and %zu). Give both files the same ids, or say "
                      "that the groups are equivalent."),
                   pair->forms[TAILOR_Y].name, pair->forms[TAILOR_X].name, n_y, n_x);
      tailor_error_offer (error, "groups", "equivalent");
      return FALSE;
    }

  if (n_single > 0)
    tailor_notes_add (
        notes, TAILOR_NOTE_INFO,
        ngettext ("Persons are paired by label. %zu who is in one file only is left out.",
                  "Persons are paired by label. %zu who are in one file only are left out.",
                  n_single),
        n_single);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      g_autoptr (GArray) rows = new_indices ();

      for (gsize i = 0; i < n_shared; i++)
        g_array_append_val (rows, g_array_index (pairs, TailorIndexPair, i)[side]);
      keep (&forms[side].answers, rows, NULL);
    }

  return TRUE;
}

/* The same persons' scores on two tests of one ability go together. Strangers' do not, and their
 * pairing would spoil a joint calibration. Very short tests correlate too little to tell. */
static gboolean
check_pairing (const TailorFormPair *pair, GError **error)
{
  const TailorAnswers *y = pair->forms[TAILOR_Y].answers;
  const TailorAnswers *x = pair->forms[TAILOR_X].answers;
  g_autofree double *y_shares = g_new (double, y->n_persons);
  g_autofree double *x_shares = g_new (double, x->n_persons);
  double correlation;

  tailor_answers_get_shares (y, TAILOR_RIGHT, y_shares);
  tailor_answers_get_shares (x, TAILOR_RIGHT, x_shares);
  correlation = tailor_pearson (y_shares, x_shares, y->n_persons);
  if (MIN (y->n_items, x->n_items) < 10 || !(correlation + 2 / sqrt (y->n_persons) < 0.2))
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
               _ ("Paired as the same persons, the scores in “%s” and “%s” correlate at only %.2f. "
                  "Either the persons differ, or the tests do not measure the same thing. For "
                  "different persons, say that the groups are equivalent or different."),
               pair->forms[TAILOR_Y].name, pair->forms[TAILOR_X].name, correlation);
  offer_separate_groups (error);

  return FALSE;
}

/* Whether two banks, both (nullable), are parts of one: some labels are in both, and each has the
 * same parameters in both. */
static gboolean
share_parameters (const TailorBank *y, const TailorBank *x)
{
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (TailorIndexPair));

  if (y == NULL || x == NULL || y->labels == NULL || x->labels == NULL)
    return FALSE;

  tailor_labels_pair (y->labels, x->labels, pairs);
  for (guint c = 0; c < pairs->len; c++)
    {
      const guint32 *items = g_array_index (pairs, TailorIndexPair, c);
      const TailorItem *in_y = &y->items[items[TAILOR_Y]], *in_x = &x->items[items[TAILOR_X]];

      if (fabs (in_y->a - in_x->a) > ROUNDING || fabs (in_y->b - in_x->b) > ROUNDING)
        return FALSE;
    }

  return pairs->len >= TAILOR_MIN_COMMON_ITEMS;
}

static gboolean
settle_groups (TailorFormPair *pair,
               const TailorSettings *settings,
               GPtrArray *notes,
               GError **error)
{
  const int given = tailor_settings_get_choice (settings, "groups");
  const TailorForm *y = &pair->forms[TAILOR_Y];
  const TailorForm *x = &pair->forms[TAILOR_X];
  const gboolean has_table = y->table != NULL || x->table != NULL;

  if (pair->one_source)
    return TRUE;
  if (given == TAILOR_CHOICE_UNSET && !has_table && !share_parameters (y->bank, x->bank))
    return ask_about_groups (pair, error);

  pair->groups = given == TAILOR_CHOICE_UNSET ? TAILOR_GROUPS_EQUIVALENT : (TailorGroups) given;
  if (has_table && given == TAILOR_CHOICE_UNSET)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("The two groups are taken to be equivalent, as a score table requires."));
  if (pair->groups != TAILOR_GROUPS_SAME)
    return TRUE;
  if (y->answers != NULL && x->answers != NULL)
    return match_persons (pair, notes, error) && check_pairing (pair, error);

  pair->groups = TAILOR_GROUPS_EQUIVALENT;
  if (has_table)
    tailor_notes_add (notes, TAILOR_NOTE_INFO,
                      _ ("A score table does not pair the persons, so each test is resampled apart "
                         "and the errors come out larger than they are."));

  return TRUE;
}

static gboolean
has_enough_answers (const TailorAnswers *answers, gsize person, gboolean complete_only)
{
  const gsize n =
      tailor_answers_count_right (answers, person) + tailor_answers_count_wrong (answers, person);

  return complete_only ? n == answers->n_items : n > 0;
}

/* Leaves out, from the forms @first to @last, those who lack answers in any of them. */
static void
drop_persons (TailorFormPair *pair,
              TailorTestSide first,
              TailorTestSide last,
              gboolean complete_only,
              GPtrArray *notes)
{
  TailorForm *forms = pair->forms;
  g_autoptr (GArray) rows = new_indices ();
  gsize n_dropped;

  for (guint32 i = 0; i < forms[first].answers->n_persons; i++)
    if (has_enough_answers (forms[first].answers, i, complete_only)
        && has_enough_answers (forms[last].answers, i, complete_only))
      g_array_append_val (rows, i);

  n_dropped = forms[first].answers->n_persons - rows->len;
  if (n_dropped == 0)
    return;

  for (TailorTestSide side = first; side <= last; side++)
    keep (&forms[side].answers, rows, NULL);
  tailor_notes_add (
      notes, TAILOR_NOTE_INFO,
      complete_only
          ? ngettext ("%'zu person in “%s” did not answer every item and is left out.",
                      "%'zu persons in “%s” did not answer every item and are left out.", n_dropped)
          : ngettext ("%'zu person in “%s” has no answers on a test and is left out.",
                      "%'zu persons in “%s” have no answers on a test and are left out.",
                      n_dropped),
      n_dropped, pair->forms[first].name);
}

/* An item that nobody was asked is no part of the test. */
static void
drop_items (TailorFormPair *pair, TailorTestSide side, GPtrArray *notes)
{
  TailorAnswers **answers = &pair->forms[side].answers;
  g_autofree guint64 *asked = g_new0 (guint64, (*answers)->stride);
  g_autoptr (GArray) items = new_indices ();
  gsize n_dropped;

  for (gsize i = 0; i < (*answers)->n_persons; i++)
    for (gsize w = 0; w < (*answers)->stride; w++)
      asked[w] |=
          tailor_answers_right_row (*answers, i)[w] | tailor_answers_wrong_row (*answers, i)[w];
  for (guint32 j = 0; j < (*answers)->n_items; j++)
    if (tailor_bits_get (asked, j))
      g_array_append_val (items, j);

  n_dropped = (*answers)->n_items - items->len;
  if (n_dropped == 0 || items->len == 0)
    return;

  keep (answers, NULL, items);
  tailor_notes_add (notes, TAILOR_NOTE_INFO,
                    ngettext ("%zu item in “%s” has no answers and is left out.",
                              "%zu items in “%s” have no answers and are left out.", n_dropped),
                    n_dropped, pair->forms[side].name);
}

gboolean
tailor_form_pair_settle_persons (TailorFormPair *pair,
                                 const TailorSettings *settings,
                                 gboolean complete_only,
                                 GPtrArray *notes,
                                 GError **error)
{
  TailorForm *forms = pair->forms;
  const gboolean shared = pair->one_source && forms[TAILOR_Y].answers == forms[TAILOR_X].answers;
  gboolean paired;

  if (!settle_groups (pair, settings, notes, error))
    return FALSE;

  /* Two subsets of one file are cleaned once. */
  if (shared)
    g_clear_pointer (&forms[TAILOR_X].answers, tailor_answers_unref);
  paired = pair->groups == TAILOR_GROUPS_SAME && forms[TAILOR_Y].answers != NULL
           && forms[TAILOR_X].answers != NULL;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (forms[side].answers != NULL)
      drop_items (pair, side, notes);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (forms[side].answers != NULL)
      drop_persons (pair, side, paired ? TAILOR_X : side, complete_only, notes);

  if (shared && forms[TAILOR_Y].answers != NULL)
    forms[TAILOR_X].answers = tailor_answers_ref (forms[TAILOR_Y].answers);

  return TRUE;
}
