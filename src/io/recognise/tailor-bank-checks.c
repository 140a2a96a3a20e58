#include "io/recognise/tailor-bank-checks.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/tailor-number.h"

/* A column with one of these words in its name describes an item, or how well it was estimated. */
static const char harmless_words[] =
    "se std stderr err error sd ci z t p pval pvalue m mean means cov var n count infit outfit fit "
    "msq mnsq zstd chisq x rmsd rmsea df r rit rir rpb pbis ptbis biserial cor corr correlation "
    "percent pct prop proportion correct info information exposure rate time seconds minutes rt "
    "words length cost est emp thresh normal";
static const char right_or_wrong_models[] =
    "rasch 1pl 2pl 3pl 4pl 1plm 2plm 3plm 4plm drm dich dichotomous logit logistic";

static gboolean
refuse_categories (const char *place, GError **error)
{
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
               /* Translators: %s names a column or a cell. */
               _ ("%s shows that there are items with several categories, in a form that Tailor "
                  "does not read. "
                  "Give their thresholds in columns b1, b2 and so on, and gpcm or grm in a column "
                  "called model."),
               place);

  return FALSE;
}

static gboolean
refuse_dimensions (const char *column, GError **error)
{
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
               _ ("Column %s belongs to a model with several dimensions. Tailor reads their slopes "
                  "from columns a1, a2 and so on, beside the intercept d."),
               column);

  return FALSE;
}

/* A second or later slope or threshold is told by its name's stem and number: a2, d3, tau.Cat2,
 * B.Cat1.Dim2. It does no harm while it is empty or 0 throughout. */
static gboolean
check_series (const TailorFrame *frame, gsize column, TailorReading *reading, GError **error)
{
  const char *name = tailor_bank_strip_prefix (frame->columns[column].name);
  const char *digits = name + strlen (name);
  const TailorNumberRange range = tailor_bank_survey (frame, column);
  g_autofree char *stem = NULL;

  while (digits > name && g_ascii_isdigit (digits[-1]))
    digits--;
  if (g_ascii_strtoull (digits, NULL, 10) < 2 || range.n == range.n_zeros)
    return TRUE;

  stem = g_strndup (name, digits - name);
  if (tailor_name_is (stem, "a alpha slope z f dim bcat1dim"))
    return refuse_dimensions (tailor_frame_name_column (frame, column, reading), error);

  return !tailor_name_is (stem, "b d beta delta deltaj betaj tau taucat step threshold thresh cb "
                                "extrmt catgr axsicat intercept par")
         || refuse_categories (tailor_frame_name_column (frame, column, reading), error);
}

/* Returns: (transfer none): the offers to ignore @column, and @rival unless it is TAILOR_NO_COLUMN.
 */
static const TailorOffers *
offer_to_ignore (const TailorFrame *frame, gsize column, gsize rival, TailorReading *reading)
{
  const gsize columns[] = { column, rival };
  TailorOffers *offers = tailor_reading_list_offers (reading, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (columns) && columns[i] != TAILOR_NO_COLUMN; i++)
    {
      g_autoptr (GString) list = g_string_new (tailor_reading_get (reading, "ignore"));
      g_autofree char *name = g_utf8_make_valid (frame->columns[columns[i]].name, -1);

      tailor_list_append (list, name);
      tailor_offers_add (offers, "ignore", list->str);
    }

  return offers;
}

/* A column that states each item's model, or its number of categories. */
static gboolean
check_model (const TailorBankColumns *self,
             const TailorFrame *frame,
             gsize column,
             TailorReading *reading,
             GError **error)
{
  const char *name = frame->columns[column].name;
  const gboolean counts_categories =
      tailor_name_is (name, "cats ncat ncats categories ncategories");

  if (!counts_categories && !tailor_name_is (name, "model irtmodel link metric"))
    return TRUE;

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      const char *text = tailor_frame_get_text (frame, i, column);
      const gboolean has_points =
          counts_categories ? tailor_number_parse (text) > 2
                            : tailor_bank_parse_points_model (text) != TAILOR_ITEM_LOGISTIC;

      if (has_points && self->steps.n_columns > 0)
        continue;
      if (has_points || tailor_name_is (text, "nrm nominal"))
        return refuse_categories (tailor_frame_name_cell (frame, frame->rows[i], column, reading),
                                  error);
      if (!counts_categories && *text != '\0' && !tailor_name_is (text, right_or_wrong_models))
        return tailor_reading_ask_among (
            reading, offer_to_ignore (frame, column, TAILOR_NO_COLUMN, reading), error,
            _ ("%s: %s is none of the logistic models from 1PL to 4PL. If it changes nothing, have "
               "the column ignored. For a normal ogive, also set the scaling constant D to 1.7."),
            tailor_frame_name_cell (frame, frame->rows[i], column, reading),
            tailor_reading_quote (reading, text));
    }

  return TRUE;
}

/* Whether a column of unknown name holds what a parameter would: one of a numbered series, one that
 * takes both signs as a threshold does, or one that the bank lacks. */
static gboolean
could_be_parameter (const TailorBankColumns *self, const char *name, TailorNumberRange range)
{
  const gboolean is_share = range.least >= 0 && range.most <= 1;

  return strpbrk (name, "0123456789") != NULL || range.least < 0
         || self->columns[TAILOR_BANK_SLOPE] == TAILOR_NO_COLUMN
         || (is_share && self->columns[TAILOR_BANK_GUESSING] == TAILOR_NO_COLUMN)
         || (is_share && range.least > 0.5
             && self->columns[TAILOR_BANK_CEILING] == TAILOR_NO_COLUMN)
         || (range.least == range.most && fabs (range.least - 1.7) < 0.01);
}

static gboolean
check_rival (const TailorBankColumns *self,
             const TailorFrame *frame,
             gsize column,
             TailorReading *reading,
             GError **error)
{
  const gsize rival = tailor_bank_columns_find_rival (self, frame, column);

  if (rival == TAILOR_NO_COLUMN)
    return TRUE;
  if (g_str_equal (frame->columns[column].name, frame->columns[rival].name))
    return tailor_input_error (error, _ ("Two columns are called %s. Keep one of them."),
                               tailor_frame_name_column (frame, column, reading));

  return tailor_reading_ask_among (
      reading, offer_to_ignore (frame, column, rival, reading), error,
      _ ("Both %s and %s could hold the same parameter. Have one of them ignored."),
      tailor_frame_name_column (frame, rival, reading),
      tailor_frame_name_column (frame, column, reading));
}

static gboolean
check_unknown (const TailorBankColumns *self,
               const TailorFrame *frame,
               gsize column,
               TailorReading *reading,
               GError **error)
{
  const char *name = frame->columns[column].name;
  const TailorNumberRange range = tailor_bank_survey (frame, column);

  if (!range.has_fractions || *name == '\0' || self->is_rasch)
    return TRUE;

  if (tailor_bank_name_is_parameter (name))
    return check_rival (self, frame, column, reading, error);

  return tailor_name_has (name, harmless_words) || tailor_name_is (name, "f1 se")
         || !could_be_parameter (self, name, range)
         || tailor_reading_ask_among (
             reading, offer_to_ignore (frame, column, TAILOR_NO_COLUMN, reading), error,
             _ ("Column %s holds numbers that could be a parameter. If they are, call it a, b, c "
                "or "
                "upper. If they only describe the items, have it ignored."),
             tailor_frame_name_column (frame, column, reading));
}

gboolean
tailor_bank_check_columns (const TailorBankColumns *self,
                           const TailorFrame *frame,
                           TailorReading *reading,
                           GError **error)
{
  g_auto (GStrv) ignored = tailor_reading_get_list (reading, "ignore");

  for (gsize c = 0; c < frame->n_columns && !self->is_unnamed; c++)
    if (!tailor_bank_columns_uses (self, frame, c)
        && !g_strv_contains ((const char *const *) ignored, frame->columns[c].name)
        && (!check_model (self, frame, c, reading, error)
            || !check_series (frame, c, reading, error)))
      return FALSE;
  for (gsize c = 0; c < frame->n_columns && !self->is_unnamed; c++)
    if (!tailor_bank_columns_uses (self, frame, c)
        && self->columns[TAILOR_BANK_LOCATION] != TAILOR_NO_COLUMN
        && !g_strv_contains ((const char *const *) ignored, frame->columns[c].name)
        && !check_unknown (self, frame, c, reading, error))
      return FALSE;

  return TRUE;
}

/* eRm and TAM give each step of an item a row, labelled as Q1.c1, Q1.c2 or Q1_step1, Q1_step2. */
static gboolean
is_second_step (const char *label, const char *previous)
{
  const gsize length = strlen (label);

  return length == strlen (previous) && length > 0 && strncmp (label, previous, length - 1) == 0
         && previous[length - 1] == '1'
         && (g_str_has_suffix (label, ".c2") || g_str_has_suffix (label, "_Cat2")
             || g_str_has_suffix (label, "step2"));
}

/* In a Winsteps file, an item with several categories has more points than answers. */
gboolean
tailor_bank_check_rows (const TailorBankColumns *self,
                        const TailorFrame *frame,
                        TailorReading *reading,
                        GError **error)
{
  const gsize count = tailor_columns_find (frame, "count"),
              score = tailor_columns_find (frame, "score");

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      if (self->is_rasch
          && tailor_bank_get_number (frame, i, score) > tailor_bank_get_number (frame, i, count))
        return refuse_categories (tailor_frame_name_cell (frame, frame->rows[i], score, reading),
                                  error);
      if (i > 0 && self->label != TAILOR_NO_COLUMN
          && is_second_step (tailor_frame_get_text (frame, i, self->label),
                             tailor_frame_get_text (frame, i - 1, self->label)))
        return refuse_categories (
            tailor_reading_quote (reading, tailor_frame_get_text (frame, i, self->label)), error);
    }

  return TRUE;
}
