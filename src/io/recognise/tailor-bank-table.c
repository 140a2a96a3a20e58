/* A row for each item, with its parameters as mirt, catR, catsim, TAM or BILOG-MG name them. */

#include <glib/gi18n.h>

#include "io/recognise/tailor-layouts.h"
#include "io/tailor-number.h"

/* Past this, a · b is a misread number: the item would be passed by one in 10^86. */
#define MAX_LOGIT 200

typedef enum
{
  SLOPE,
  DIFFICULTY,
  GUESSING,
  CEILING,
  INTERCEPT,
  SCALING,
  N_PARAMETERS,
} Parameter;

static const char *const parameter_names[N_PARAMETERS] = {
  [SLOPE] = "a a1 alpha slope discrimination discrim dscrmn apar aparam itemsa itemsa1",
  [DIFFICULTY] =
      "b b1 beta difficulty diff dffclt threshold location measure xsi bpar bparam itemsb",
  [GUESSING] = "c g guess guessing gussng lower asymptote lowerasymptote cpar cparam itemsg",
  [CEILING] = "u upper upperasymptote ceiling dpar dparam itemsu",
  [INTERCEPT] = "d d1 intercept itemsd",
  [SCALING] = "scaling scalingconstant",
};

typedef struct
{
  const TailorFrame *frame;
  TailorReading *reading;
  gsize label;
  gsize columns[N_PARAMETERS];
} Bank;

static gboolean
has (const Bank *self, Parameter parameter)
{
  return self->columns[parameter] != TAILOR_NO_COLUMN;
}

static double
number_at (const TailorFrame *frame, gsize row, gsize column)
{
  return tailor_number_parse (tailor_frame_get_text (frame, row, column));
}

static gboolean
has_fractions (const TailorFrame *frame, gsize column)
{
  for (gsize i = 0; column != TAILOR_NO_COLUMN && i < MIN (frame->n_rows, TAILOR_MAX_ITEMS); i++)
    if (number_at (frame, i, column) > floor (number_at (frame, i, column)))
      return TRUE;

  return FALSE;
}

/* Beside b, d is the upper asymptote; with no b it is the intercept. A capital D is the scaling
 * constant if it holds 1.7, or if there is a small d too. */
static void
find_named_columns (Bank *self)
{
  const TailorFrame *frame = self->frame;
  gsize *columns = self->columns;

  for (Parameter p = 0; p < N_PARAMETERS; p++)
    columns[p] = tailor_columns_find (frame, parameter_names[p]);
  for (gsize c = 0; c < frame->n_columns; c++)
    if (g_str_equal (frame->columns[c].name, "d"))
      columns[INTERCEPT] = c;
  for (gsize c = 0; c < frame->n_columns; c++)
    if (g_str_equal (frame->columns[c].name, "D")
        && (columns[INTERCEPT] != c
            || (has (self, DIFFICULTY) && fabs (number_at (frame, 0, c) - 1.7) < 0.01)))
      columns[SCALING] = c;

  if (has (self, DIFFICULTY) && has (self, INTERCEPT))
    {
      if (!has (self, CEILING) && columns[INTERCEPT] != columns[SCALING]
          && tailor_name_is (frame->columns[columns[INTERCEPT]].name, "d"))
        columns[CEILING] = columns[INTERCEPT];
      columns[INTERCEPT] = TAILOR_NO_COLUMN;
    }
}

static gboolean
holds_labels (const TailorFrame *frame, gsize column)
{
  return frame->columns[column].has_text && isnan (number_at (frame, 0, column))
         && !has_fractions (frame, column);
}

static gboolean
numbers_rows (const TailorFrame *frame, gsize column)
{
  for (gsize i = 1; i < frame->n_rows; i++)
    if (!(number_at (frame, i, column) > number_at (frame, i - 1, column)))
      return FALSE;

  return frame->n_rows > 2 && !has_fractions (frame, column) && number_at (frame, 0, column) >= 0;
}

/* With no names the columns are b; a, b; a, b, c; or a, b, c, d, after any labels. */
static void
find_columns_by_order (Bank *self)
{
  const TailorFrame *frame = self->frame;
  const gsize first = frame->n_columns > 1 && (holds_labels (frame, 0) || numbers_rows (frame, 0));
  const gsize n = frame->n_columns - first;

  self->label = first > 0 ? 0 : TAILOR_NO_COLUMN;
  for (gsize p = 0; p < n && n <= 4; p++)
    self->columns[n == 1 ? DIFFICULTY : p] = first + p;
}

/* R calls columns that have no names V1, V2, …, and pandas 0, 1, …. */
static gboolean
is_unnamed (const TailorFrame *frame)
{
  return frame->header < 0
         || tailor_name_is (frame->columns[frame->n_columns - 1].name,
                            "v1 v2 v3 v4 x1 x2 x3 x4 0 1 2 3");
}

static void
find_columns (Bank *self)
{
  const TailorFrame *frame = self->frame;

  find_named_columns (self);
  self->label = TAILOR_NO_COLUMN;
  if (is_unnamed (frame))
    {
      find_columns_by_order (self);
      return;
    }

  for (gsize c = frame->n_columns; c-- > 0;)
    if (tailor_name_is_item (frame->columns[c].name)
        || tailor_name_is (frame->columns[c].name, "id name label")
        || (c == 0 && self->label == TAILOR_NO_COLUMN && frame->columns[c].n_filled > 0
            && (*frame->columns[c].name == '\0' || holds_labels (frame, c))))
      self->label = c;
}

gboolean
tailor_bank_table_matches (const TailorFrame *frame)
{
  Bank bank = { frame };
  gsize place;

  find_columns (&bank);
  place = bank.columns[has (&bank, DIFFICULTY) ? DIFFICULTY : INTERCEPT];
  if (place == TAILOR_NO_COLUMN)
    return FALSE;
  if (is_unnamed (frame))
    return has_fractions (frame, place) && !frame->columns[place].repeats
           && frame->columns[place].n_binary < frame->n_rows / 2 + 1;

  /* Responses to items called a, b and c are no bank. */
  return (frame->columns[place].n_binary * 2 <= frame->columns[place].n_filled
          && (has_fractions (frame, place) || has_fractions (frame, bank.columns[SLOPE])))
         || (bank.label != TAILOR_NO_COLUMN && tailor_name_is_item (frame->columns[bank.label].name)
             && !frame->columns[place].has_text);
}

static gboolean
refuse_cell (const Bank *self, gsize row, Parameter parameter, const char *format, GError **error)
{
  const gsize column = self->columns[parameter];

  return tailor_input_error (
      error, format,
      tailor_frame_name_cell (self->frame, self->frame->rows[row], column, self->reading),
      tailor_reading_quote (self->reading, tailor_frame_get_text (self->frame, row, column)));
}

/* Where a cell is missing, @values keeps its default for an asymptote and gets NAN otherwise. */
static gboolean
read_values (const Bank *self, gsize row, double *values, GError **error)
{
  for (Parameter p = 0; p < N_PARAMETERS; p++)
    if (has (self, p))
      {
        const char *text = tailor_frame_get_text (self->frame, row, self->columns[p]);
        const TailorCellValue cell = tailor_cell_classify (text);

        if (cell.kind == TAILOR_CELL_NUMBER)
          values[p] = cell.number;
        else if (p == SLOPE && g_str_equal (text, "Inf"))
          values[p] = INFINITY;
        else if (cell.kind != TAILOR_CELL_MISSING)
          return refuse_cell (self, row, p, _ ("%s: %s is not a number. Mend the cell."), error);
        else if (p == SLOPE || p == DIFFICULTY || p == INTERCEPT)
          values[p] = NAN;
      }

  return TRUE;
}

static gboolean
read_item (const Bank *self, gsize row, double scaling, TailorItem *item, GError **error)
{
  double values[N_PARAMETERS] = { [SLOPE] = 1, [CEILING] = 1, [SCALING] = 1 };
  const Parameter place = has (self, DIFFICULTY) ? DIFFICULTY : INTERCEPT;

  if (!read_values (self, row, values, error))
    return FALSE;
  if (values[GUESSING] < 0 || values[GUESSING] >= 1)
    return refuse_cell (self, row, GUESSING,
                        _ ("%s: the lower asymptote must be from 0 to below 1, not %s. Check the "
                           "cell and the order of the columns."),
                        error);
  if (values[CEILING] <= values[GUESSING] || values[CEILING] > 1)
    return refuse_cell (self, row, CEILING,
                        _ ("%s: the upper asymptote must be above the lower one and at most 1, not "
                           "%s. If this column is the intercept, call it “intercept”."),
                        error);
  if (values[SCALING] < 1 || values[SCALING] > 2)
    return refuse_cell (self, row, SCALING,
                        _ ("%s: the scaling constant D must be 1 or about 1.7, not %s."), error);

  *item =
      (TailorItem){ values[SLOPE] * (isnan (scaling) ? values[SCALING] : scaling),
                    place == DIFFICULTY ? values[DIFFICULTY] : -values[INTERCEPT] / values[SLOPE],
                    values[GUESSING], values[CEILING] };
  if (!isfinite (item->b) || isnan (item->a))
    item->a = item->b = NAN;
  if (isfinite (item->a) && fabs (item->a) * MAX (fabs (item->b), 1) > MAX_LOGIT)
    return refuse_cell (self, row, fabs (item->a) > MAX_LOGIT ? SLOPE : place,
                        _ ("%s: %s is far outside the usual scale of abilities, with mean 0 and "
                           "standard deviation 1. Check the decimal mark and the separator."),
                        error);

  return TRUE;
}

/* Further slopes or thresholds belong to models that have no place here. */
static gboolean
check_model (const Bank *self, GError **error)
{
  for (gsize c = 0; c < self->frame->n_columns; c++)
    if (tailor_name_is (self->frame->columns[c].name, "a2 b2 d2 tau2 taucat2")
        && self->frame->columns[c].n_filled > self->frame->columns[c].n_zeros)
      {
        g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                     _ ("Column %s belongs to a model with several dimensions or categories. "
                        "Tailor takes right-or-wrong items on one dimension."),
                     tailor_frame_name_column (self->frame, c, self->reading));
        return FALSE;
      }

  return TRUE;
}

static gboolean
check_columns (const Bank *self, GError **error)
{
  const TailorFrame *frame = self->frame;

  if (!has (self, DIFFICULTY) && !has (self, INTERCEPT))
    return tailor_input_error (error,
                               _ ("An item bank needs a column of difficulties, called b, or of "
                                  "intercepts, called d. Its usual columns are item, a, b and c."));
  if (frame->header < 0 && frame->n_columns == 2 && !has_fractions (frame, 0)
      && !has_fractions (frame, 1) && has (self, SLOPE)
      && g_str_equal (tailor_reading_get (self->reading, "separator"), "auto"))
    return tailor_reading_ask (
        self->reading, "separator", error,
        _ ("Each row could be one number with a decimal comma, or two whole numbers. Choose the "
           "separator (--separator semicolon or comma)."));
  if (frame->grid->lacks_scaling && tailor_reading_get (self->reading, "bank-scaling") == NULL)
    return tailor_reading_ask (
        self->reading, "bank-scaling", error,
        _ ("A BILOG-MG parameter file does not say which metric its slopes are in. Give the "
           "scaling constant D: 1.7, or 1 if the run was logistic (--bank-scaling)."));

  return tailor_answers_check_size (1, frame->n_rows, error) && check_model (self, error);
}

static void
add_notes (const Bank *self, const TailorBank *bank, double scaling)
{
  g_autoptr (GPtrArray) unusable = g_ptr_array_new ();

  if (is_unnamed (self->frame))
    tailor_reading_note (
        self->reading, has (self, SLOPE)
                           ? _ ("The columns have no names, and were read in the order a, b, c, d.")
                           : _ ("The column has no name, and was read as the difficulty b."));
  if (has (self, INTERCEPT))
    tailor_reading_note (
        self->reading, _ ("Column %s was read as the intercept: b = −d / a."),
        tailor_frame_name_column (self->frame, self->columns[INTERCEPT], self->reading));
  if (isnan (scaling) && !has (self, SCALING))
    tailor_reading_note (
        self->reading,
        _ ("The slopes were taken to be in the logistic metric, D = 1 (--bank-scaling)."));
  else if ((scaling =
                isnan (scaling) ? number_at (self->frame, 0, self->columns[SCALING]) : scaling)
           > 1)
    tailor_reading_note (self->reading,
                         _ ("The slopes were multiplied by D = %g, into the logistic metric."),
                         scaling);

  for (gsize j = 0; j < bank->n_items; j++)
    if (!tailor_item_is_usable (&bank->items[j]))
      g_ptr_array_add (unusable, (char *) tailor_labels_get (bank->labels, j));
  if (unusable->len > 0)
    tailor_reading_note (self->reading,
                         ngettext ("%u item has no usable parameters: %s.",
                                   "%u items have no usable parameters: %s.", unusable->len),
                         unusable->len, tailor_reading_quote_all (self->reading, unusable));
  tailor_columns_note_left_out (self->frame, self->reading);
}

gboolean
tailor_bank_table_read (TailorFrame *frame,
                        TailorDataset *dataset,
                        TailorReading *reading,
                        GError **error)
{
  const double scaling = tailor_settings_get_real (reading->settings, "bank-scaling");
  Bank self = { frame, reading };

  find_columns (&self);
  tailor_columns_set_role (reading, self.label, TAILOR_ROLE_ID);
  for (Parameter p = 0; p < N_PARAMETERS; p++)
    tailor_columns_set_role (reading, self.columns[p], TAILOR_ROLE_VALUE);
  if (!check_columns (&self, error))
    return FALSE;

  dataset->bank = tailor_bank_new (frame->n_rows);
  for (gsize j = 0; j < frame->n_rows; j++)
    if (!read_item (&self, j, scaling, &dataset->bank->items[j], error))
      return FALSE;
  dataset->bank->labels = tailor_columns_read_labels (frame, self.label, "I", reading, error);
  if (dataset->bank->labels == NULL)
    return FALSE;

  add_notes (&self, dataset->bank, scaling);

  return TRUE;
}
