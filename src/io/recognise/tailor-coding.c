#include "io/recognise/tailor-coding-private.h"

#include <glib/gi18n.h>

#include "data/tailor-answers.h"
#include "io/tailor-number.h"

#define MIN_ANSWERS_TO_DOUBT_PASSING 20

/* The rest of a list's @entry if it is about @item: all of it, or what follows "NAME=". Else NULL.
 */
static const char *
get_entry_for (const char *entry, const TailorCoding *item)
{
  const char *sign = strrchr (entry, '=');

  if (sign == NULL || sign == entry)
    return entry;

  return g_str_has_prefix (entry, item->name) && entry + strlen (item->name) == sign ? sign + 1
                                                                                     : NULL;
}

static gboolean
is_listed (char **list, const Value *value)
{
  for (; *list != NULL; list++)
    {
      const char *code = get_entry_for (*list, value->item);

      if (g_str_equal (*list, value->text)
          || (code != NULL && tailor_cell_equal (code, value->text)))
        return TRUE;
    }

  return FALSE;
}

/* The last entry of @list that is about @item, or NULL. */
static const char *
find_entry (char **list, const TailorCoding *item)
{
  const char *found = NULL;

  for (; *list != NULL; list++)
    if (get_entry_for (*list, item) != NULL)
      found = get_entry_for (*list, item);

  return found;
}

/* Numbers in rising order, and then the rest. */
static int
compare_values (const void *a, const void *b)
{
  const Value *first = a, *second = b;
  const double x = isnan (first->cell.number) ? INFINITY : first->cell.number;
  const double y = isnan (second->cell.number) ? INFINITY : second->cell.number;

  return x != y ? (x > y) - (x < y) : first->code - second->code;
}

static void
add_values (GArray *values, TailorCoding *item, const TailorGrid *grid)
{
  const guint first = values->len;

  for (guint code = 0; code < TAILOR_CODE_SPILLED; code++)
    if (item->counts[code * item->stride] > 0)
      {
        const char *text = tailor_grid_get_code_text (grid, item->column, code);
        const Value value = {
          .item = item,
          .text = text,
          .label = tailor_grid_get_value_label (grid, item->column, text),
          .cell = tailor_cell_classify (text),
          .code = code,
          .count = item->counts[code * item->stride],
          .points = NAN,
        };

        item->maximum = fmax (item->maximum, tailor_cell_parse_maximum (text));
        g_array_append_val (values, value);
      }
  qsort (&g_array_index (values, Value, first), values->len - first, sizeof (Value),
         compare_values);
}

static gboolean
apply_full_marks (TailorCoding *items, gsize n, TailorReading *reading, GError **error)
{
  g_auto (GStrv) entries = tailor_reading_get_list (reading, "full-marks");

  for (char **entry = entries; *entry != NULL; entry++)
    {
      gboolean valid = FALSE;

      for (TailorCoding *item = items; item < items + n; item++)
        {
          const char *marks = get_entry_for (*entry, item);

          if (marks != NULL && tailor_number_parse (marks) > 0)
            {
              item->maximum = tailor_number_parse (marks);
              valid = TRUE;
            }
        }
      if (!valid)
        return tailor_reading_ask (reading, "full-marks", error,
                                   _ ("%s gives no item its full marks. Write a number for all "
                                      "items, or an item’s name and its number, as in Q4=3."),
                                   tailor_reading_quote (reading, *entry));
    }

  return TRUE;
}

/* The codes that the user has named, and those that are missing in any file. */
static void
apply_lists (const Decision *self)
{
  g_auto (GStrv) right = tailor_reading_get_list (self->reading, "correct");
  g_auto (GStrv) wrong = tailor_reading_get_list (self->reading, "incorrect");
  g_auto (GStrv) missing = tailor_reading_get_list (self->reading, "missing-codes");
  gsize n_right = 0, n_wrong = 0, n_missing = 0;

  for (Value *value = self->values; value < self->end; value++)
    if (is_listed (right, value))
      {
        value->points = FULL_MARKS;
        n_right += value->count;
      }
    else if (is_listed (wrong, value))
      {
        value->points = 0;
        n_wrong += value->count;
      }
    else if (is_listed (missing, value))
      {
        value->is_missing = TRUE;
        n_missing += value->count;
      }
    else
      value->is_missing = value->cell.kind == TAILOR_CELL_MISSING;

  if (*right != NULL || *wrong != NULL || *missing != NULL)
    tailor_reading_note (
        self->reading,
        _ ("Answers with the codes that were chosen: %zu right, %zu wrong and %zu missing."),
        n_right, n_wrong, n_missing);
}

static void
apply_labels (const Decision *self)
{
  g_auto (GStrv) right = tailor_reading_get_list (self->reading, "correct");

  for (Decision item = { 0 }; next_item (self, &item);)
    tailor_coding_apply_labels (&item, item.values->item->key != NULL
                                           || find_entry (right, item.values->item) != NULL);
}

/* Once an item's right codes are given, its other values are no points. They are wrong if they are
 * one code in all such items, or all lower numbers. */
static gboolean
apply_remainder (const Decision *self, GError **error)
{
  g_auto (GStrv) right = tailor_reading_get_list (self->reading, "correct");
  g_autoptr (GPtrArray) rest = g_ptr_array_new ();
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();
  double lowest_right = INFINITY;
  gboolean occurs = FALSE, all_lower = TRUE;

  if (*right == NULL)
    return TRUE;

  for (Value *value = self->values; value < self->end; value++)
    if (is_listed (right, value))
      {
        occurs = TRUE;
        lowest_right = fmin (lowest_right, value->cell.number);
      }
    else if (is_pending (value) && find_entry (right, value->item) != NULL)
      g_ptr_array_add (rest, value);
  /* Right codes that occur nowhere are a slip, and would make every answer wrong. */
  if (!occurs)
    return tailor_reading_ask (
        self->reading, "correct", error, _ ("No answer has the code %s, which was given as right."),
        tailor_reading_quote (self->reading, tailor_reading_get (self->reading, "correct")));

  for (guint i = 0; i < rest->len; i++)
    {
      Value *value = rest->pdata[i];

      value->doubt = DOUBT_CODE;
      add_text_once (texts, value->text);
      all_lower &=
          value->cell.number >= 0 && value->cell.number < lowest_right && isfinite (lowest_right);
    }
  if (rest->len == 0 || (texts->len > 1 && !all_lower)
      || tailor_reading_get (self->reading, "incorrect") != NULL)
    return TRUE;

  for (guint i = 0; i < rest->len; i++)
    ((Value *) rest->pdata[i])->points = 0;
  tailor_reading_note (
      self->reading,
      ngettext ("The code %s was read as wrong.", "The codes %s were read as wrong.", texts->len),
      tailor_reading_quote_all (self->reading, texts));

  return TRUE;
}

static TailorMeaning
judge_points (double points, double full_marks, TailorPartialCredit partial)
{
  if (partial == TAILOR_PARTIAL_CREDIT_KEEP && !isnan (points)
      && (full_marks != 1 || (points > 0 && points < 1)))
    return TAILOR_MEANING_POINTS;
  if (points == 0)
    return TAILOR_MEANING_WRONG;
  if (points == full_marks)
    return TAILOR_MEANING_RIGHT;
  if (isnan (points) || partial == TAILOR_PARTIAL_CREDIT_ASK)
    return TAILOR_MEANING_UNKNOWN;

  return partial == TAILOR_PARTIAL_CREDIT_RIGHT ? TAILOR_MEANING_RIGHT : TAILOR_MEANING_WRONG;
}

/* From points to right and wrong. */
static void
judge (const Decision *self)
{
  const TailorPartialCredit partial =
      tailor_settings_get_choice (self->reading->settings, "partial-credit");

  for (Value *value = self->values; value < self->end; value++)
    {
      TailorCoding *item = value->item;

      if (value->points == FULL_MARKS)
        value->points = item->full_marks;
      value->meaning = value->is_missing ? TAILOR_MEANING_MISSING
                                         : judge_points (value->points, item->full_marks, partial);
      item->points[value->code] = value->meaning == TAILOR_MEANING_RIGHT;
      if (!value->is_missing)
        item->answers[value->code] =
            value->meaning == TAILOR_MEANING_RIGHT ? TAILOR_RIGHT : TAILOR_WRONG;
    }
}

/* An item that nobody fails once partial credit is right may hold choices or codes, and no points.
 * That is asked unless its full marks are stated, or it has few answers. */
static gboolean
report_partial_credit (const Decision *self, GError **error)
{
  g_autoptr (GPtrArray) partial_items = g_ptr_array_new ();
  g_autoptr (GPtrArray) passed_by_all = g_ptr_array_new ();
  g_autofree char *text = NULL;
  gboolean asks = FALSE;
  gsize n = 0;

  for (Decision item = { 0 }; next_item (self, &item);)
    {
      const TailorCoding *coding = item.values->item;
      gsize n_partial = 0, n_wrong = 0, n_right = 0;

      for (const Value *value = item.values; value < item.end; value++)
        {
          n_partial += value->points > 0 && value->points < coding->full_marks ? value->count : 0;
          n_wrong += value->meaning == TAILOR_MEANING_WRONG ? value->count : 0;
          n_right += value->meaning == TAILOR_MEANING_RIGHT ? value->count : 0;
        }
      n += n_partial;
      if (n_partial > 0)
        g_ptr_array_add (partial_items, (char *) coding->name);
      if (n_partial > 0 && n_wrong == 0)
        {
          g_ptr_array_add (passed_by_all, (char *) coding->name);
          asks |= n_right >= MIN_ANSWERS_TO_DOUBT_PASSING && isnan (coding->maximum);
        }
    }

  if (n > 0)
    tailor_reading_note (
        self->reading,
        tailor_settings_get_choice (self->reading->settings, "partial-credit")
                == TAILOR_PARTIAL_CREDIT_RIGHT
            ? ngettext ("%'zu answer with partial credit was counted as right, in %s.",
                        "%'zu answers with partial credit were counted as right, in %s.", n)
            : ngettext ("%'zu answer with partial credit was counted as wrong, in %s.",
                        "%'zu answers with partial credit were counted as wrong, in %s.", n),
        n, tailor_reading_quote_all (self->reading, partial_items));
  if (passed_by_all->len == 0
      || tailor_settings_get_flag (self->reading->settings, "accept-reading"))
    return TRUE;

  text = g_strdup_printf (_ ("With partial credit as right, everyone passes %s. Check that the "
                             "values there are points."),
                          tailor_reading_quote_all (self->reading, passed_by_all));
  if (asks)
    return tailor_reading_ask_among (self->reading,
                                     tailor_reading_list_offers (self->reading, "partial-credit",
                                                                 "wrong", "key", NULL,
                                                                 "accept-reading", NULL, NULL),
                                     error, "%s", text);

  tailor_reading_warn (self->reading, "%s", text);

  return TRUE;
}

/* A sheet of ticks leaves the wrong answers blank. */
static void
note_no_wrong_answers (const Decision *self)
{
  gsize counts[TAILOR_MEANING_BY_ITEM] = { 0 };
  TailorNote *note;

  for (const Value *value = self->values; value < self->end; value++)
    counts[value->meaning]++;
  if (counts[TAILOR_MEANING_WRONG] > 0 || counts[TAILOR_MEANING_POINTS] > 0
      || counts[TAILOR_MEANING_RIGHT] == 0 || counts[TAILOR_MEANING_MISSING] == 0
      || tailor_settings_get_flag (self->reading->settings, "omitted-wrong"))
    return;

  note = tailor_reading_warn (self->reading, _ ("No answer is wrong. If the empty cells are wrong "
                                                "answers, count omitted answers as wrong."));
  tailor_offers_add (note->offers, "omitted-wrong", NULL);
}

/* Who says what a value means, in falling order of authority: the user, the value labels, the key,
 * and the numbers themselves. */
static gboolean
find_points (const Decision *self, GError **error)
{
  apply_lists (self);
  apply_labels (self);
  tailor_coding_apply_missing_codes (self);
  if (!tailor_coding_apply_keys (self, error) || !apply_remainder (self, error))
    return FALSE;
  tailor_coding_apply_points (self);

  return TRUE;
}

gboolean
tailor_coding_decide (TailorCoding *items,
                      gsize n,
                      const TailorFrame *frame,
                      TailorReading *reading,
                      GError **error)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (Value));
  Decision self = { .frame = frame, .reading = reading };
  gboolean found;

  for (TailorCoding *item = items; item < items + n; item++)
    {
      if (item->counts[TAILOR_CODE_SPILLED * item->stride] > 0)
        return tailor_reading_ask (
            reading, "item-columns", error,
            _ ("Column %s has too many different values to hold answers. Choose the items."),
            tailor_frame_name_column (frame, item->column, reading));
      add_values (values, item, frame->grid);
      item->full_marks = item->full_points = 1;
      memset (item->answers, TAILOR_MISSING, sizeof item->answers);
      memset (item->points, 0, sizeof item->points);
    }
  self.values = (Value *) values->data;
  self.end = self.values + values->len;

  found = apply_full_marks (items, n, reading, error) && find_points (&self, error);
  judge (&self);
  tailor_coding_show_codes (&self);
  if (!found || !tailor_coding_check_settled (&self, error))
    return FALSE;

  note_no_wrong_answers (&self);
  if (!keeps_points (&self))
    return report_partial_credit (&self, error);

  tailor_coding_keep_points (&self);

  return TRUE;
}
