#include "io/recognise/tailor-coding-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "data/tailor-answers.h"

static gboolean
is_listed (char **list, const char *text)
{
  for (; *list != NULL; list++)
    if (tailor_cell_equal (*list, text))
      return TRUE;

  return FALSE;
}

/* How many cells of unknown meaning hold a number from @low to @high. */
static gsize
count_open (const Decision *self, double low, double high)
{
  gsize n = 0;

  for (const Value *value = self->values; value < self->end; value++)
    n += is_open (value) && value->cell.number >= low && value->cell.number <= high ? value->count
                                                                                    : 0;

  return n;
}

/* A value label such as "correct" or "omitted" says what its number means. */
static void
add_values (GArray *values, TailorCoding *item, const TailorGrid *grid)
{
  for (guint code = 0; code < TAILOR_CODE_SPILLED; code++)
    if (item->counts[code * item->stride] > 0)
      {
        const char *text = tailor_grid_get_code_text (grid, item->column, code);
        const char *label = tailor_grid_get_value_label (grid, item->column, text);
        const gboolean tells =
            label != NULL && item->key == NULL
            && tailor_name_is (label, "correct incorrect right wrong missing omitted");
        const Value value = { item, text, tailor_cell_classify (tells ? label : text), code,
                              item->counts[code * item->stride] };

        g_array_append_val (values, value);
      }
}

static void
apply_lists (const Decision *self)
{
  g_auto (GStrv) right = tailor_reading_get_list (self->reading, "correct");
  g_auto (GStrv) wrong = tailor_reading_get_list (self->reading, "incorrect");
  g_auto (GStrv) missing = tailor_reading_get_list (self->reading, "missing-codes");

  for (Value *value = self->values; value < self->end; value++)
    if (is_listed (right, value->text))
      value->meaning = TAILOR_MEANING_RIGHT;
    else if (is_listed (wrong, value->text))
      value->meaning = TAILOR_MEANING_WRONG;
    else if (is_listed (missing, value->text) || value->cell.kind == TAILOR_CELL_MISSING)
      value->meaning = TAILOR_MEANING_MISSING;
}

/* Whether @value is the only number above 0 that its item has. */
static gboolean
is_only_score (const Decision *self, const Value *value)
{
  for (const Value *other = self->values; other < self->end; other++)
    if (other != value && other->item == value->item && other->cell.number > 0)
      return FALSE;

  return TRUE;
}

/* 9 is an answer on a scale that reaches 7 and 8, and may be an item's full marks where the others
 * give points. And -1 is a penalty, not a missing answer, unless
 * it is rare beside 0. */
static void
apply_missing_codes (const Decision *self)
{
  const gboolean long_scale = count_open (self, 7, 7) > 0 && count_open (self, 8, 8) > 0;
  const gboolean has_points =
      count_open (self, 2, 8) > 0 && count_open (self, 0, 0) > 0 && self->values->item->key == NULL;
  const gboolean rare_minus_one = 2 * count_open (self, -1, -1) < count_open (self, 0, 0);
  g_autoptr (GPtrArray) codes = g_ptr_array_new ();

  for (Value *value = self->values; value < self->end; value++)
    {
      const double number = value->cell.number;

      if (is_open (value)
          && (tailor_number_is_missing_code (number)
              || (number == -1 && rare_minus_one && isnan (value->item->maximum)))
          && !(number == 9
               && (long_scale
                   || (has_points && isnan (value->item->maximum) && is_only_score (self, value))))
          && !(number > 0 && number <= value->item->maximum)
          && !(value->item->key != NULL && tailor_cell_equal (value->item->key, value->text)))
        {
          value->meaning = TAILOR_MEANING_MISSING;
          add_text_once (codes, value->text);
        }
    }

  if (codes->len > 0)
    tailor_reading_note (self->reading,
                         ngettext ("The code %s was read as missing.",
                                   "The codes %s were read as missing.", codes->len),
                         tailor_reading_quote_all (self->reading, codes));
}

/* A choice of one character, with 1.0 as 1 and a as A; else 0. */
static guint8
option_of (const char *text)
{
  const TailorCellValue cell = tailor_cell_classify (text);

  if (cell.kind == TAILOR_CELL_LETTER)
    return g_ascii_toupper (*text);

  return cell.kind == TAILOR_CELL_NUMBER && cell.number >= 0 && cell.number <= 9
                 && cell.number == floor (cell.number)
             ? '0' + cell.number
             : 0;
}

/* Makes all of @set options, if a key is one of @keys. */
static void
add_options (guint8 *options, const char *keys, const char *set)
{
  while (*keys != '\0' && !options[(guint8) *keys])
    keys++;
  for (; *keys != '\0' && *set != '\0'; set++)
    options[(guint8) *set] = TRUE;
}

/* The options are the keys, their usual companions, and the values that carry on from those: with
 * keys from 1 to 5, 6 is a choice, but 8 is some other code. So is 0, unless all are 0 or 1. */
static void
find_options (const Decision *self, guint8 *options)
{
  guint8 seen[TAILOR_N_CODES] = { 0 };

  for (const Value *value = self->values; value < self->end; value++)
    {
      g_auto (GStrv) keys = g_strsplit (value->item->key, "|", -1);

      seen[option_of (value->text)] |= is_open (value);
      for (gsize i = 0; keys[i] != NULL; i++)
        options[option_of (keys[i])] = TRUE;
    }

  options[0] = FALSE;
  add_options (options, seen['2'] || seen['3'] ? "" : "01", "01");
  add_options (options, options['A'] ? "" : "TF", "TF");
  add_options (options, "YN", "YN");
  add_options (options, "12345", "12345");
  add_options (options, "ABCDE", "ABCDE");
  for (guint c = '1'; c <= 'Z'; c++)
    options[c] |= seen[c] && options[c - 1];
}

static void
apply_keys (const Decision *self)
{
  guint8 options[TAILOR_N_CODES] = { 0 };

  find_options (self, options);
  for (Value *value = self->values; value < self->end; value++)
    if (is_open (value))
      {
        g_auto (GStrv) keys = g_strsplit (value->item->key, "|", -1);

        if (is_listed (keys, value->text))
          value->meaning = TAILOR_MEANING_RIGHT;
        else if (options[option_of (value->text)] || option_of (keys[0]) == 0)
          value->meaning = TAILOR_MEANING_WRONG;
      }
}

/* Once the right codes are given, the rest are wrong if they are one code, or all lower numbers. */
static void
apply_remainder (const Decision *self)
{
  g_autoptr (GPtrArray) rest = g_ptr_array_new ();
  double lowest_right = INFINITY;
  gboolean lower = TRUE;

  for (const Value *value = self->values; value < self->end; value++)
    if (value->meaning == TAILOR_MEANING_RIGHT)
      lowest_right = fmin (lowest_right, value->cell.number);
  for (const Value *value = self->values; value < self->end; value++)
    if (is_open (value))
      {
        add_text_once (rest, value->text);
        lower &=
            value->cell.number >= 0 && value->cell.number < lowest_right && isfinite (lowest_right);
      }
  if (rest->len == 0 || (rest->len > 1 && !lower)
      || tailor_reading_get (self->reading, "incorrect") != NULL)
    return;

  for (Value *value = self->values; value < self->end; value++)
    if (is_open (value))
      value->meaning = TAILOR_MEANING_WRONG;
  tailor_reading_note (
      self->reading,
      ngettext ("The code %s was read as wrong.", "The codes %s were read as wrong.", rest->len),
      tailor_reading_quote_all (self->reading, rest));
}

/* An item's full marks: as stated; else its highest value, if the user has ruled on partial credit,
 * or if it is the only one but 0, and too common for a slip or a code for missing; else 1. */
static double
find_full_marks (const Decision *item, const Decision *all, TailorPartialCredit partial)
{
  double top = 1;

  if (!isnan (item->values->item->maximum))
    return item->values->item->maximum;

  for (const Value *value = item->values; value < item->end; value++)
    if (is_open (value))
      top = fmax (top, value->cell.number);
  if (top == 1 || partial != TAILOR_PARTIAL_CREDIT_ASK)
    return top;

  return count_open (item, G_MINDOUBLE, nextafter (top, 0)) == 0
                 && (top <= 6 || (top <= 100 && fmod (top, 5) == 0))
                 && count_open (all, top, top) >= 3 && count_open (all, 0, 0) > 0
             ? top
             : 1;
}

static void
apply_points (const Decision *self)
{
  const TailorPartialCredit partial =
      tailor_settings_get_choice (self->reading->settings, "partial-credit");
  const gsize n = self->end - self->values;
  g_autofree double *full_marks = g_new (double, n);
  gboolean has_points = FALSE;
  Decision item = *self;

  for (; item.values < self->end; item.values = item.end)
    {
      double full;

      for (item.end = item.values; item.end < self->end && item.end->item == item.values->item;)
        item.end++;
      full = find_full_marks (&item, self, partial);
      for (const Value *value = item.values; value < item.end; value++)
        full_marks[value - self->values] = value->cell.kind == TAILOR_CELL_TRUTH ? 1 : full;
    }

  for (Value *value = self->values; value < self->end; value++)
    {
      const double number = value->cell.number, full = full_marks[value - self->values];

      if (!is_open (value))
        continue;
      if (number == 0 || number == full)
        value->meaning = number == 0 ? TAILOR_MEANING_WRONG : TAILOR_MEANING_RIGHT;
      else if (number > 0 && number < full && partial != TAILOR_PARTIAL_CREDIT_ASK)
        value->meaning =
            partial == TAILOR_PARTIAL_CREDIT_WRONG ? TAILOR_MEANING_WRONG : TAILOR_MEANING_RIGHT;
      has_points |= !is_open (value) && full != 1;
    }

  self->reading->preview->doubtful |= has_points && isnan (self->values->item->maximum);
  if (has_points && partial != TAILOR_PARTIAL_CREDIT_RIGHT)
    tailor_reading_note (self->reading,
                         _ ("The cells are points. Full marks were read as right: the item’s "
                            "stated maximum, or else its highest value."));
}

/* Whether the values are a coding of their own, as against 0 and 1 with a few others among them. */
static gboolean
is_other_coding (const Decision *self)
{
  const gsize n_zeros = count_open (self, 0, 0), n_ones = count_open (self, 1, 1);
  gsize n = 0, n_words = 0, n_fractions = 0;

  for (const Value *value = self->values; value < self->end; value++)
    {
      n += is_open (value) ? value->count : 0;
      n_fractions += value->cell.number > floor (value->cell.number);
      n_words += is_open (value) && isnan (value->cell.number) ? value->count : 0;
    }

  if (tailor_reading_get (self->reading, "incorrect") != NULL)
    return FALSE;
  if (2 * n_words > n)
    return TRUE;

  return n_zeros == 0 && n_words == 0 && n_fractions == 0 && n > n_ones
         && isnan (self->values->item->maximum);
}

/* Right codes that occur nowhere are a slip, and would make every answer wrong. */
static gboolean
check_right_codes (const Decision *self, GError **error)
{
  for (const Value *value = self->values; value < self->end; value++)
    if (value->meaning == TAILOR_MEANING_RIGHT)
      return TRUE;

  return tailor_reading_ask (
      self->reading, "correct", error,
      _ ("No answer has the code %s, which was given as right (--correct)."),
      tailor_reading_quote (self->reading, tailor_reading_get (self->reading, "correct")));
}

/* A sheet of ticks leaves the wrong answers blank. */
static void
note_no_wrong_answers (const Decision *self)
{
  gsize counts[TAILOR_MEANING_BY_ITEM] = { 0 };

  for (const Value *value = self->values; value < self->end; value++)
    counts[value->meaning]++;
  if (counts[TAILOR_MEANING_WRONG] > 0 || counts[TAILOR_MEANING_RIGHT] == 0
      || counts[TAILOR_MEANING_MISSING] == 0)
    return;

  self->reading->preview->doubtful = TRUE;
  tailor_reading_note (self->reading,
                       _ ("No answer is wrong. If the empty cells are wrong answers, count omitted "
                          "answers as wrong (--omitted-wrong)."));
}

static gboolean
decide (const Decision *self, GError **error)
{
  const gboolean keyed = self->values->item->key != NULL;

  apply_lists (self);
  apply_missing_codes (self);
  if (keyed)
    apply_keys (self);
  else if (tailor_reading_get (self->reading, "correct") != NULL)
    {
      if (!check_right_codes (self, error))
        return FALSE;
      apply_remainder (self);
    }
  else if (is_other_coding (self))
    return tailor_coding_ask_about_coding (self, error);
  else
    apply_points (self);

  for (const Value *value = self->values; value < self->end; value++)
    if (is_open (value))
      return tailor_coding_ask_about_value (self, value, error);

  return TRUE;
}

gboolean
tailor_coding_decide (TailorCoding *items,
                      gsize n,
                      const TailorFrame *frame,
                      TailorReading *reading,
                      GError **error)
{
  const TailorAnswer omitted =
      tailor_settings_get_flag (reading->settings, "omitted-wrong") ? TAILOR_WRONG : TAILOR_MISSING;
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (Value));
  Decision self = { frame, reading };
  gboolean decided;

  for (TailorCoding *item = items; item < items + n; item++)
    {
      if (item->counts[TAILOR_CODE_SPILLED * item->stride] > 0)
        return tailor_reading_ask (reading, "item-columns", error,
                                   _ ("Column %s has too many different values to hold answers. "
                                      "Choose the items (--item-columns)."),
                                   tailor_frame_name_column (frame, item->column, reading));
      add_values (values, item, frame->grid);
      memset (item->answers, omitted, sizeof item->answers);
    }

  self.values = (Value *) values->data;
  self.end = self.values + values->len;
  decided = decide (&self, error);
  if (decided && omitted == TAILOR_MISSING)
    note_no_wrong_answers (&self);
  tailor_coding_show_codes (&self);
  for (const Value *value = self.values; value < self.end; value++)
    if (value->meaning != TAILOR_MEANING_MISSING)
      value->item->answers[value->code] =
          value->meaning == TAILOR_MEANING_RIGHT ? TAILOR_RIGHT : TAILOR_WRONG;
  if (omitted == TAILOR_WRONG)
    tailor_reading_note (reading, _ ("Omitted answers were counted as wrong."));

  return decided;
}
