/* A row for each item, with its parameters. */

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"
#include "io/recognise/tailor-bank-checks.h"
#include "io/recognise/tailor-bank-rows.h"
#include "io/recognise/tailor-bank-thresholds.h"
#include "io/recognise/tailor-layouts.h"
#include "io/recognise/tailor-variables.h"
#include "irt/tailor-axes.h"
#include "irt/tailor-keying.h"

/* Where half the items lie further than this from 0, the scale is not that of the abilities. */
#define MAX_TYPICAL_DIFFICULTY 6
/* With fewer, difficulties may look like something else by chance. */
#define MIN_ITEMS_FOR_PATTERN 5
/* What eRm puts before an item's name to label its easiness. */
#define EASINESS_PREFIX "beta "

static const char *
name_column (const TailorBankSource *self, TailorBankParameter parameter)
{
  return tailor_frame_name_column (self->frame, self->found.columns[parameter], self->reading);
}

/* Its choices are called A, B and so on, and must not pass for the parameters a and b. */
gboolean
tailor_question_sheet_matches (const TailorFrame *frame)
{
  const gsize first_choice = tailor_columns_find (frame, "a optiona option1 choicea choice1");
  const gsize question = tailor_columns_find (frame, "question questiontext text stem prompt");
  gboolean has_key = FALSE;

  for (gsize c = 0; c < frame->n_columns; c++)
    has_key |= tailor_name_is_key (frame->columns[c].name)
               || tailor_name_is (frame->columns[c].name, "answer correct");

  return has_key && question != TAILOR_NO_COLUMN && !frame->columns[question].repeats
         && first_choice != TAILOR_NO_COLUMN
         && (!g_str_equal (frame->columns[first_choice].name, "a")
             || frame->columns[first_choice].has_text);
}

/* mirt puts each group's name before its parameters, as in Girls.items.a1. */
static gboolean
has_groups (const TailorFrame *frame)
{
  for (gsize c = 0; c < frame->n_columns; c++)
    if (g_str_has_suffix (frame->columns[c].name, ".items.a1")
        || g_str_has_suffix (frame->columns[c].name, ".items.a"))
      return TRUE;

  return FALSE;
}

static gboolean
has_negative_fractions (const TailorFrame *frame, const TailorBankSteps *steps)
{
  for (guint k = 0; k < steps->n_columns; k++)
    if (frame->columns[steps->columns[k]].has_fractions
        && tailor_bank_survey (frame, steps->columns[k]).least < 0)
      return TRUE;

  return FALSE;
}

gboolean
tailor_bank_table_matches (const TailorFrame *frame)
{
  g_autoptr (TailorGrid) gathered = tailor_bank_rows_gather (frame);
  TailorBankColumns found;
  const TailorFrameColumn *location;
  TailorNumberRange locations, slopes;
  gboolean has_fractions, names_items;
  gsize n_scored = 0;

  if (gathered != NULL || has_groups (frame) || tailor_question_sheet_matches (frame))
    return TRUE;

  tailor_bank_columns_find (&found, frame, NULL);
  /* Answers to items called b1 and b2 have no negative fractions. */
  if (found.is_numbered || has_negative_fractions (frame, &found.steps))
    return TRUE;
  for (gsize c = 0; c < frame->n_columns; c++)
    n_scored += frame->columns[c].is_binary && frame->columns[c].n_values == 2;
  /* Beside so many answers, a column called measure is about the persons. */
  if (2 * n_scored > frame->n_columns && !tailor_name_is_item (frame->columns[0].name))
    return FALSE;

  /* Slopes without difficulties belong to some other model, which the reading will name. */
  slopes = tailor_bank_survey (frame, found.columns[TAILOR_BANK_SLOPE]);
  if (found.columns[TAILOR_BANK_LOCATION] == TAILOR_NO_COLUMN)
    return n_scored == 0 && slopes.has_fractions
           && !frame->columns[found.columns[TAILOR_BANK_SLOPE]].repeats;

  location = &frame->columns[found.columns[TAILOR_BANK_LOCATION]];
  locations = tailor_bank_survey (frame, found.columns[TAILOR_BANK_LOCATION]);
  if (found.is_unnamed)
    return locations.has_fractions && !location->repeats
           && location->n_binary < frame->n_rows / 2 + 1;

  /* A share right may as well be a person's. */
  names_items =
      found.label != TAILOR_NO_COLUMN && tailor_name_is_item (frame->columns[found.label].name);
  if (names_items || found.forms[TAILOR_BANK_LOCATION] == TAILOR_BANK_SHARE)
    return names_items && (!location->has_text || locations.has_fractions || slopes.has_fractions);

  /* Half marks on items called b1 and b2 repeat, as thresholds do not. */
  if (found.steps.n_columns > 0 && location->repeats && !slopes.has_fractions)
    return FALSE;

  /* Responses to items called a, b and c are no bank. Difficulties of −1, 0 and 1 pass for answers
   * unless they stand beside slopes, of which none is 0. */
  has_fractions = locations.has_fractions || slopes.has_fractions;

  return has_fractions
         && (location->n_binary * 2 <= location->n_filled
             || (locations.least < 0 && slopes.n_zeros == 0));
}

static gboolean
labels_mark_easiness (const TailorBankSource *self)
{
  for (gsize i = 0; i < self->frame->n_rows && self->found.label != TAILOR_NO_COLUMN; i++)
    if (!g_str_has_prefix (tailor_frame_get_text (self->frame, i, self->found.label),
                           EASINESS_PREFIX))
      return FALSE;

  return self->found.label != TAILOR_NO_COLUMN;
}

/* The correlation of the location with a column of the items' shares right, or NAN. */
static double
correlate_with_shares (const TailorBankSource *self)
{
  const TailorFrame *frame = self->frame;
  const gsize shares = tailor_columns_find (frame, "m mean pcorrect propcorrect facility");
  g_autofree double *x = g_new (double, frame->n_rows);
  g_autofree double *y = g_new (double, frame->n_rows);

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      x[i] = tailor_bank_get_number (frame, i, self->found.columns[TAILOR_BANK_LOCATION]);
      y[i] = tailor_bank_get_number (frame, i, shares);
    }

  return frame->n_rows >= MIN_ITEMS_FOR_PATTERN ? tailor_pearson (x, y, frame->n_rows) : NAN;
}

/* Shares right are from 0 to 1. Under a name that only item response theory uses, there must also
 * be enough of them, beside slopes that could be correlations, and no guessing. @is_share says that
 * the name is that of a share. */
static gboolean
looks_classical (const TailorBankSource *self, const char *name, gboolean is_share)
{
  const TailorNumberRange range =
      tailor_bank_survey (self->frame, self->found.columns[TAILOR_BANK_LOCATION]);
  const TailorNumberRange slopes =
      tailor_bank_survey (self->frame, self->found.columns[TAILOR_BANK_SLOPE]);

  return range.least >= 0 && range.most <= 1 && range.has_fractions
         && (tailor_name_is (name, "difficulty diff difficultyindex itemdifficulty") || is_share
             || (range.n >= MIN_ITEMS_FOR_PATTERN && slopes.most < 1
                 && !tailor_bank_source_has (self, TAILOR_BANK_GUESSING)));
}

/* Settles what a column of “difficulties” holds, for the word has opposite meanings. */
static gboolean
settle_location (TailorBankSource *self, GError **error)
{
  const gsize column = self->found.columns[TAILOR_BANK_LOCATION];
  const char *name = self->frame->columns[column].name;
  TailorBankForm *form = &self->found.forms[TAILOR_BANK_LOCATION];
  const gboolean is_share = *form == TAILOR_BANK_SHARE;

  if (self->found.steps.n_columns > 0 && self->found.steps.form != TAILOR_STEPS_NUMBERED)
    return TRUE;

  /* Parameters are approximated from shares only at the user's word. */
  if (is_share)
    *form = TAILOR_BANK_PLAIN;
  if (*form != TAILOR_BANK_PLAIN || self->stated == TAILOR_BANK_DIFFICULTY_LOGIT)
    return TRUE;

  if (self->stated == TAILOR_BANK_DIFFICULTY_SHARE)
    *form = TAILOR_BANK_SHARE;
  else if (self->stated == TAILOR_BANK_DIFFICULTY_EASINESS || labels_mark_easiness (self))
    *form = TAILOR_BANK_INTERCEPT;
  else if (looks_classical (self, name, is_share))
    return tailor_reading_ask_among (
        self->reading,
        tailor_reading_list_offers (self->reading, "bank-difficulty", "share", "bank-difficulty",
                                    "logit", NULL),
        error,
        _ ("The difficulties in column %s look like shares of right answers, as in a classical "
           "item analysis, where the easiest item has the highest. Say whether they are shares, "
           "from which parameters can be approximated, or logits."),
        name_column (self, TAILOR_BANK_LOCATION));
  else if ((tailor_name_is (name, "beta estimate")
            && !tailor_bank_source_has (self, TAILOR_BANK_SLOPE))
           || correlate_with_shares (self) > 0.5)
    return tailor_reading_ask_among (
        self->reading,
        tailor_reading_list_offers (self->reading, "bank-difficulty", "easiness", "bank-difficulty",
                                    "logit", NULL),
        error,
        _ ("Column %s could hold each item’s easiness, as eRm’s beta does, or its difficulty. Say "
           "which."),
        name_column (self, TAILOR_BANK_LOCATION));

  return TRUE;
}

static gboolean
check_columns (TailorBankSource *self, GError **error)
{
  const TailorFrame *frame = self->frame;
  TailorReading *reading = self->reading;

  if (!tailor_answers_check_size (1, frame->n_rows, error)
      || !tailor_bank_check_columns (&self->found, frame, reading, error))
    return FALSE;
  if (!tailor_bank_source_has (self, TAILOR_BANK_LOCATION))
    return tailor_input_error (error,
                               _ ("An item bank needs a column of difficulties, called b, or of "
                                  "intercepts, called d. Its usual columns are item, a, b and c."));
  if (frame->header < 0 && frame->n_columns == 2 && !tailor_bank_survey (frame, 0).has_fractions
      && !tailor_bank_survey (frame, 1).has_fractions
      && tailor_bank_source_has (self, TAILOR_BANK_SLOPE)
      && g_str_equal (tailor_reading_get (reading, "separator"), "auto"))
    return tailor_reading_ask_among (
        reading,
        tailor_reading_list_offers (reading, "separator", "semicolon", "separator", "comma", NULL),
        error,
        _ ("Each row could be one number with a decimal comma, or two whole numbers. Choose the "
           "separator."));
  if (frame->grid->lacks_scaling && isnan (self->scaling))
    return tailor_reading_ask_among (
        reading,
        tailor_reading_list_offers (reading, "bank-scaling", "1.7", "bank-scaling", "1", NULL),
        error,
        _ ("A BILOG-MG parameter file does not say which metric its slopes are in. Give the "
           "scaling constant D: 1.7, or 1 if the run was logistic."));

  return tailor_bank_check_rows (&self->found, frame, reading, error)
         && settle_location (self, error);
}

/* Holds the parameters as they were read against what any bank's are like. */
static gboolean
check_items (const TailorBankSource *self, const TailorBank *bank, GError **error)
{
  gsize n_far = 0, n_falling = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      n_far += fabs (bank->items[j].b) > MAX_TYPICAL_DIFFICULTY;
      n_falling += bank->items[j].a < 0;
    }

  if (self->found.is_unnamed && 4 * n_falling > bank->n_items)
    return tailor_input_error (error, _ ("The columns have no names, and the first cannot hold the "
                                         "slopes, as many of its numbers are negative. Add a "
                                         "header that calls the columns a, b and c."));

  return 2 * n_far <= bank->n_items || self->stated != TAILOR_BANK_DIFFICULTY_AUTO
         || tailor_reading_ask_among (
             self->reading,
             tailor_reading_list_offers (self->reading, "bank-difficulty", "logit", NULL), error,
             _ ("Most difficulties in column %s are far from 0, as percentages or measures on a "
                "reporting scale are. Give them in logits, or confirm that they are."),
             name_column (self, TAILOR_BANK_LOCATION));
}

/* Returns: (transfer full) (nullable) */
static TailorLabels *
read_labels (const TailorBankSource *self, GError **error)
{
  const gsize skipped = labels_mark_easiness (self) ? strlen (EASINESS_PREFIX) : 0;
  g_autoptr (TailorLabels) labels = tailor_labels_new ();

  for (gsize i = 0; i < self->frame->n_rows; i++)
    if (!tailor_columns_add_label (labels,
                                   self->found.label != TAILOR_NO_COLUMN
                                       ? tailor_frame_get_text (self->frame, i, self->found.label)
                                             + skipped
                                       : "",
                                   "I", self->reading, error))
      return NULL;

  return g_steal_pointer (&labels);
}

/* What Tailor writes into its own banks about their calibration is kept too, without a note.
 * Returns: (transfer full) (nullable): the further columns of a table with names. */
static TailorAttributes *
read_attributes (const TailorBankSource *self)
{
  const TailorFrame *frame = self->frame;
  g_autofree guint8 *wanted = g_malloc0 (frame->n_columns);
  TailorAttributes *attributes;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (g_strv_contains (tailor_calibration_attributes, frame->columns[c].name))
      tailor_columns_set_role (self->reading, c, TAILOR_ROLE_ATTRIBUTE);
  if (!self->found.is_unnamed)
    tailor_variables_find (frame, self->reading, wanted);
  attributes = tailor_variables_read (frame, wanted, NULL, frame->n_rows, TAILOR_ROLE_ATTRIBUTE,
                                      self->reading);

  for (gsize c = 0; c < frame->n_columns; c++)
    if (g_strv_contains (tailor_calibration_attributes, frame->columns[c].name))
      {
        g_autoptr (TailorLabels) values = tailor_labels_new ();

        for (gsize i = 0; i < frame->n_rows; i++)
          tailor_variables_append (values, tailor_frame_get_text (frame, i, c));
        if (attributes == NULL)
          attributes = tailor_attributes_new (frame->n_rows);
        tailor_attributes_add (attributes, frame->columns[c].name, values);
      }

  return attributes;
}

/* Returns: (transfer full) (nullable): @bank with one row for each name. */
static TailorBank *
settle_repeats (const TailorBank *bank, TailorReading *reading, GError **error)
{
  const TailorRepeats rule = tailor_settings_get_choice (reading->settings, "repeats");
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) repeated = g_ptr_array_new ();
  g_autofree guint32 *kept = g_new (guint32, bank->n_items);
  gsize n = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      char *label = (char *) tailor_labels_get (bank->labels, j);
      const gsize place = GPOINTER_TO_SIZE (g_hash_table_lookup (places, label));

      if (place == 0)
        {
          kept[n++] = j;
          g_hash_table_insert (places, label, GSIZE_TO_POINTER (n));
          continue;
        }
      g_ptr_array_add (repeated, label);
      if (rule == TAILOR_REPEATS_LAST)
        kept[place - 1] = j;
    }

  if (repeated->len > 0 && rule == TAILOR_REPEATS_ASK)
    {
      tailor_reading_ask_among (
          reading,
          tailor_reading_list_offers (reading, "repeats", "first", "repeats", "last", NULL), error,
          _ ("Some items have more than one row: %s. Give each item a name of its own, or say "
             "which row counts."),
          tailor_reading_quote_all (reading, repeated));
      return NULL;
    }
  if (repeated->len > 0)
    tailor_reading_note (reading, _ ("Further rows of these items were left out: %s."),
                         tailor_reading_quote_all (reading, repeated));

  return tailor_bank_select (bank, kept, n);
}

static void
note_form (const TailorBankSource *self)
{
  TailorReading *reading = self->reading;
  const char *location = name_column (self, TAILOR_BANK_LOCATION);
  const TailorBankForm form = self->found.forms[TAILOR_BANK_LOCATION];

  if (self->found.is_unnamed)
    tailor_reading_note (
        reading, tailor_bank_source_has (self, TAILOR_BANK_SLOPE)
                     ? _ ("The columns have no names, and were read in the order a, b, c, d.")
                     : _ ("The column has no name, and was read as the difficulty b."));
  if (self->found.is_rasch)
    tailor_reading_note (
        reading,
        _ ("Column %s was read as the difficulty of the Rasch model, in which every "
           "slope is 1."),
        location);
  if (form == TAILOR_BANK_INTERCEPT)
    tailor_reading_note (
        reading,
        tailor_bank_source_has (self, TAILOR_BANK_SLOPE)
            ? _ ("Column %s was read as the intercept: b = −d / a.")
            : _ ("Column %s was read as the easiness, so b has the opposite sign."),
        location);
  else if (form == TAILOR_BANK_NEGATED_INTERCEPT
           && tailor_bank_source_has (self, TAILOR_BANK_SLOPE))
    tailor_reading_note (reading, _ ("Column %s was read as a · b, as TAM writes it."), location);
  else if (form == TAILOR_BANK_SHARE)
    tailor_notes_add (
        reading->notes, TAILOR_NOTE_WARNING,
        _ ("The parameters were approximated from shares right, with any "
           "discriminations taken as point-biserial correlations. That assumes normal "
           "abilities and no guessing: calibrating the answers is better."));
}

static void
note_scaling (const TailorBankSource *self)
{
  const double scaling =
      !isnan (self->scaling)
          ? self->scaling
          : tailor_bank_get_number (self->frame, 0, self->found.columns[TAILOR_BANK_SCALING]);

  if (isnan (scaling) && !self->found.is_rasch)
    tailor_offers_add (tailor_reading_note (self->reading, _ ("The slopes were taken to be in the "
                                                              "logistic metric, D = 1."))
                           ->offers,
                       "bank-scaling", NULL);
  else if (scaling > 1)
    tailor_reading_note (self->reading,
                         _ ("The slopes were multiplied by D = %g, into the logistic metric."),
                         scaling);
}

static void
note_unusable (const TailorBank *bank, TailorReading *reading)
{
  g_autoptr (GPtrArray) unusable = g_ptr_array_new ();

  for (gsize j = 0; j < bank->n_items; j++)
    if (!tailor_item_is_usable (&bank->items[j]))
      g_ptr_array_add (unusable, (char *) tailor_labels_get (bank->labels, j));
  if (unusable->len > 0)
    tailor_notes_add (reading->notes, TAILOR_NOTE_WARNING,
                      ngettext ("%u item has no usable parameters: %s.",
                                "%u items have no usable parameters: %s.", unusable->len),
                      unusable->len, tailor_reading_quote_all (reading, unusable));
}

/* Another program's first ability is just one of them. */
static void
turn_to_composite (TailorBank **bank, TailorReading *reading)
{
  g_autoptr (TailorBank) as_read = *bank;

  *bank = tailor_bank_reduce (as_read, G_MAXSIZE);
  tailor_reading_note (
      reading,
      _ ("The %zu abilities were taken to be uncorrelated, as in an exploratory model, and were "
         "turned so that the first is what the whole bank measures."),
      tailor_bank_get_n_abilities (as_read));
}

/* Returns: (transfer full) (nullable) */
static TailorBank *
read_rows (const TailorFrame *frame, const char *file_name, TailorReading *reading, GError **error)
{
  g_auto (GStrv) ignored = tailor_reading_get_list (reading, "ignore");
  g_autoptr (TailorBank) bank = NULL;
  TailorBankSource self = { .frame = frame,
                            .reading = reading,
                            .stated =
                                tailor_settings_get_choice (reading->settings, "bank-difficulty"),
                            .scaling =
                                tailor_settings_get_real (reading->settings, "bank-scaling") };

  tailor_bank_columns_find (&self.found, frame, (const char *const *) ignored);
  self.status = self.found.is_rasch ? tailor_columns_find (frame, "st status") : TAILOR_NO_COLUMN;
  tailor_columns_set_role (reading, self.found.label, TAILOR_ROLE_ID);
  for (gsize c = 0; c < frame->n_columns; c++)
    if (c != self.found.label && tailor_bank_columns_uses (&self.found, frame, c))
      tailor_columns_set_role (reading, c, TAILOR_ROLE_VALUE);
  if (self.found.steps.n_columns > 0 && self.found.steps.form != TAILOR_STEPS_NUMBERED)
    tailor_columns_set_role (reading, tailor_columns_find (frame, "model irtmodel"),
                             TAILOR_ROLE_VALUE);
  if (!check_columns (&self, error) || !tailor_bank_source_settle_model (&self, file_name, error))
    return NULL;

  bank = tailor_bank_new (frame->n_rows);
  for (gsize j = 0; j < frame->n_rows; j++)
    {
      double thresholds[TAILOR_MAX_CATEGORIES], further[TAILOR_MAX_ABILITIES];
      TailorItem item;

      if (!tailor_bank_source_read_item (&self, j, &item, thresholds, further, error))
        return NULL;
      tailor_bank_set_item (bank, j, &item);
    }
  if (self.found.n_further > 0 && tailor_bank_columns_have_intercepts (&self.found))
    turn_to_composite (&bank, reading);
  if (!check_items (&self, bank, error) || (bank->labels = read_labels (&self, error)) == NULL)
    return NULL;

  note_form (&self);
  if (self.found.forms[TAILOR_BANK_LOCATION] != TAILOR_BANK_SHARE)
    note_scaling (&self);
  note_unusable (bank, reading);
  bank->attributes = read_attributes (&self);
  tailor_columns_note_left_out (frame, reading);

  return settle_repeats (bank, reading, error);
}

gboolean
tailor_bank_table_read (TailorFrame *frame,
                        TailorDataset *dataset,
                        TailorReading *reading,
                        GError **error)
{
  g_autoptr (TailorGrid) grid = tailor_bank_rows_gather (frame);
  g_autoptr (TailorFrame) gathered = NULL;

  if (tailor_question_sheet_matches (frame)
      && tailor_settings_get_choice (reading->settings, "layout") != TAILOR_LAYOUT_BANK)
    return tailor_input_error (error,
                               _ ("This is a question sheet, with the questions, choices and "
                                  "keys for a live test. It holds neither persons’ answers "
                                  "nor items’ parameters."));
  if (has_groups (frame))
    return tailor_input_error (error,
                               _ ("The table has parameters for several groups, and a bank has one "
                                  "set. Write one group’s table to a file of its own."));

  if (grid != NULL)
    {
      if (!tailor_grid_check (grid, error)
          || (gathered = tailor_frame_new (grid, reading, error)) == NULL
          || !tailor_frame_count (gathered, reading, error))
        return FALSE;
      tailor_reading_note (reading, _ ("Each item’s estimates were gathered into one row, without "
                                       "any standard errors or intervals."));
    }
  dataset->bank = read_rows (gathered != NULL ? gathered : frame, dataset->name, reading, error);

  return dataset->bank != NULL;
}
