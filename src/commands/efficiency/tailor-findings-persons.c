/* Who took the two tests. Labels only suggest the answer; the user gives it. */

#include "commands/efficiency/tailor-findings.h"

#include <glib/gi18n.h>

#include "commands/efficiency/tailor-item-list.h"
#include "core/tailor-statistics.h"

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

static gboolean
ask_about_groups (const TailorFindings *self, GError **error)
{
  const TailorForm *forms = self->comparison->forms;
  gsize n_shared;

  if (forms[TAILOR_Y].answers == NULL || forms[TAILOR_X].answers == NULL)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
                   _ ("Was the bank “%s” calibrated on a group like the one that gave the answers? "
                      "Say that the groups are equivalent, or that they are different and linked "
                      "through common items (--groups equivalent or different)."),
                   self->sources[forms[TAILOR_Y].answers == NULL ? TAILOR_Y : TAILOR_X]->name);
      return FALSE;
    }

  n_shared = tailor_labels_pair (forms[TAILOR_Y].answers->person_labels,
                                 forms[TAILOR_X].answers->person_labels, NULL);

  g_set_error (
      error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
      ngettext (
          "Who took “%s” and “%s”? They share %zu person’s label, but labels do not "
          "establish identity. Say whether they were the same persons, equivalent groups such as "
          "random halves of one, or different groups (--groups same, equivalent or different).",
          "Who took “%s” and “%s”? They share %zu persons’ labels, but labels do not "
          "establish identity. Say whether they were the same persons, equivalent groups such as "
          "random halves of one, or different groups (--groups same, equivalent or different).",
          n_shared),
      self->sources[TAILOR_Y]->name, self->sources[TAILOR_X]->name, n_shared);

  return FALSE;
}

/* Brings the same persons into one order: by label where most labels match, else by row. */
static gboolean
match_persons (TailorFindings *self, GError **error)
{
  TailorForm *forms = self->comparison->forms;
  const gsize n_y = forms[TAILOR_Y].answers->n_persons;
  const gsize n_x = forms[TAILOR_X].answers->n_persons;
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (TailorItemPair));
  const gsize n_shared = tailor_labels_pair (forms[TAILOR_Y].answers->person_labels,
                                             forms[TAILOR_X].answers->person_labels, pairs);
  const gsize n_single = n_y + n_x - 2 * n_shared;

  if (n_shared * 2 <= MIN (n_y, n_x) && n_y == n_x)
    {
      tailor_findings_add_note (
          self, _ ("The persons’ labels do not match, so the two files are paired row by row."));
      return TRUE;
    }
  if (n_shared * 2 <= MIN (n_y, n_x))
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   _ ("The persons of “%s” and “%s” cannot be paired: their labels do not match, "
                      "nor do their numbers (%zu and %zu). Give both files the same ids, or say "
                      "--groups equivalent."),
                   self->sources[TAILOR_Y]->name, self->sources[TAILOR_X]->name, n_y, n_x);
      return FALSE;
    }

  if (n_single > 0)
    tailor_findings_add_note (
        self,
        ngettext ("Persons are paired by label. %zu who is in one file only is left out.",
                  "Persons are paired by label. %zu who are in one file only are left out.",
                  n_single),
        n_single);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      g_autoptr (GArray) rows = new_indices ();

      for (gsize i = 0; i < n_shared; i++)
        g_array_append_val (rows, g_array_index (pairs, TailorItemPair, i)[side]);
      keep (&forms[side].answers, rows, NULL);
    }

  return TRUE;
}

/* The same persons' scores on two tests of one ability go together. Strangers' do not, and their
 * pairing would spoil a joint calibration. Very short tests correlate too little to tell. */
static gboolean
check_pairing (const TailorFindings *self, GError **error)
{
  const TailorAnswers *y = self->comparison->forms[TAILOR_Y].answers;
  const TailorAnswers *x = self->comparison->forms[TAILOR_X].answers;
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
                  "different persons, say that the groups are equivalent or different (--groups)."),
               self->sources[TAILOR_Y]->name, self->sources[TAILOR_X]->name, correlation);

  return FALSE;
}

static gboolean
settle_groups (TailorFindings *self, GError **error)
{
  const int given = tailor_settings_get_choice (self->request->settings, "groups");
  TailorFormPair *comparison = self->comparison;
  const TailorForm *y = &comparison->forms[TAILOR_Y];
  const TailorForm *x = &comparison->forms[TAILOR_X];
  const gboolean has_table = y->table != NULL || x->table != NULL;

  if (self->request->inputs->len < TAILOR_SIDES)
    return TRUE;
  if (given < 0 && !has_table && (y->answers != NULL || x->answers != NULL))
    return ask_about_groups (self, error);

  comparison->groups = given < 0 ? TAILOR_GROUPS_EQUIVALENT : (TailorGroups) given;
  if (has_table && given < 0)
    tailor_findings_add_note (
        self, _ ("The two groups are taken to be equivalent, as a score table requires."));
  if (comparison->groups != TAILOR_GROUPS_SAME)
    return TRUE;
  if (y->answers != NULL && x->answers != NULL)
    return match_persons (self, error) && check_pairing (self, error);

  comparison->groups = TAILOR_GROUPS_EQUIVALENT;
  if (has_table)
    tailor_findings_add_note (self, _ ("A score table does not pair the persons, so the band "
                                       "resamples each test apart and is wider than it need be."));

  return TRUE;
}

static gboolean
counts (const TailorAnswers *answers, gsize person, gboolean complete_only)
{
  const gsize n =
      tailor_answers_count_right (answers, person) + tailor_answers_count_wrong (answers, person);

  return complete_only ? n == answers->n_items : n > 0;
}

/* Leaves out, from the forms @first to @last, those who lack answers in any of them. */
static void
drop_persons (TailorFindings *self, TailorTestSide first, TailorTestSide last)
{
  const gboolean complete_only =
      tailor_settings_get_flag (self->request->settings, "complete-only");
  TailorForm *forms = self->comparison->forms;
  g_autoptr (GArray) rows = new_indices ();
  gsize n_dropped;

  for (guint32 i = 0; i < forms[first].answers->n_persons; i++)
    if (counts (forms[first].answers, i, complete_only)
        && counts (forms[last].answers, i, complete_only))
      g_array_append_val (rows, i);

  n_dropped = forms[first].answers->n_persons - rows->len;
  if (n_dropped == 0)
    return;

  for (TailorTestSide side = first; side <= last; side++)
    keep (&forms[side].answers, rows, NULL);
  tailor_findings_add_note (
      self,
      complete_only
          ? ngettext ("%zu person in “%s” did not answer every item and is left out.",
                      "%zu persons in “%s” did not answer every item and are left out.", n_dropped)
          : ngettext ("%zu person in “%s” has no answers on a test and is left out.",
                      "%zu persons in “%s” have no answers on a test and are left out.", n_dropped),
      n_dropped, self->sources[first]->name);
}

/* An item that nobody was asked is no part of the test. */
static void
drop_items (TailorFindings *self, TailorTestSide side)
{
  TailorAnswers **answers = &self->comparison->forms[side].answers;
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
  tailor_findings_add_note (self,
                            ngettext ("%zu item in “%s” has no answers and is left out.",
                                      "%zu items in “%s” have no answers and are left out.",
                                      n_dropped),
                            n_dropped, self->sources[side]->name);
}

gboolean
tailor_findings_settle_persons (TailorFindings *self, GError **error)
{
  TailorForm *forms = self->comparison->forms;
  const gboolean shared = self->request->inputs->len < TAILOR_SIDES
                          && forms[TAILOR_Y].answers == forms[TAILOR_X].answers;
  gboolean paired;

  if (!settle_groups (self, error))
    return FALSE;

  /* Two subsets of one file are cleaned once. */
  if (shared)
    g_clear_pointer (&forms[TAILOR_X].answers, tailor_answers_unref);
  paired = self->comparison->groups == TAILOR_GROUPS_SAME && forms[TAILOR_Y].answers != NULL
           && forms[TAILOR_X].answers != NULL;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (forms[side].answers != NULL)
      drop_items (self, side);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (forms[side].answers != NULL)
      drop_persons (self, side, paired ? TAILOR_X : side);

  if (shared && forms[TAILOR_Y].answers != NULL)
    forms[TAILOR_X].answers = tailor_answers_ref (forms[TAILOR_Y].answers);

  return TRUE;
}
