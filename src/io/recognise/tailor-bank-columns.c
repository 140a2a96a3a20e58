#include "io/recognise/tailor-bank-columns.h"

#include <glib/gi18n.h>
#include <math.h>

#include "data/tailor-answers.h"
#include "io/tailor-number.h"

/* The names of the parameters. Where a table has two for one parameter, the earlier row wins. */
static const struct
{
  TailorBankParameter parameter;
  TailorBankForm form;
  const char *names;
} spellings[] = {
  { TAILOR_BANK_SLOPE, TAILOR_BANK_PLAIN, "a a1 apar aparam para irta" },
  { TAILOR_BANK_SLOPE, TAILOR_BANK_PLAIN, "alpha slope discrimination dscrmn z1 bcat1dim1" },
  { TAILOR_BANK_SLOPE, TAILOR_BANK_PLAIN, "discrim discr disc" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_PLAIN, "b b1 bpar bparam parb irtb" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_PLAIN, "measure itemdiff dffclt beta location threshold" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_PLAIN, "difficulty diff" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_INTERCEPT, "d d1 intercept easiness" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_NEGATED_INTERCEPT, "axsicat1" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_NEGATED_INTERCEPT, "xsi xsiitem" },
  { TAILOR_BANK_GUESSING, TAILOR_BANK_PLAIN, "c g cpar cparam parc irtc" },
  { TAILOR_BANK_GUESSING, TAILOR_BANK_PLAIN,
    "guess guessing gussng pseudoguessing lower asymptote lowerasymptote" },
  { TAILOR_BANK_GUESSING, TAILOR_BANK_LOGIT, "logitg" },
  { TAILOR_BANK_CEILING, TAILOR_BANK_PLAIN, "u upper upperasymptote ceiling dpar dparam" },
  { TAILOR_BANK_CEILING, TAILOR_BANK_LOGIT, "logitu" },
  { TAILOR_BANK_SCALING, TAILOR_BANK_PLAIN, "scaling scalingconstant" },
};

/* A column with one of these words in its name describes an item, or how well it was estimated. */
static const char harmless_words[] =
    "se std stderr err error sd ci z t p pval pvalue m mean means cov var n count infit outfit fit "
    "msq mnsq zstd chisq x rmsd rmsea df r rit rir rpb pbis ptbis biserial cor corr correlation "
    "percent pct prop proportion correct info information exposure rate time seconds minutes rt "
    "words length cost est emp thresh";
static const char right_or_wrong_models[] =
    "rasch 1pl 2pl 3pl 4pl 1plm 2plm 3plm 4plm drm dich dichotomous logit logistic";

double
tailor_bank_get_number (const TailorFrame *frame, gsize row, gsize column)
{
  return column != TAILOR_NO_COLUMN
             ? tailor_number_parse (tailor_frame_get_text (frame, row, column))
             : NAN;
}

TailorNumberRange
tailor_bank_survey (const TailorFrame *frame, gsize column)
{
  TailorNumberRange range = { .least = NAN, .most = NAN };

  for (gsize i = 0; i < MIN (frame->n_rows, TAILOR_MAX_ITEMS); i++)
    {
      const double number = tailor_bank_get_number (frame, i, column);

      range.n += !isnan (number);
      range.n_zeros += number == 0;
      range.least = fmin (range.least, number);
      range.most = fmax (range.most, number);
      range.has_fractions |= number > floor (number);
    }

  return range;
}

/* mirt puts “items.” before each name when its list of results becomes one table. */
static const char *
strip_prefix (const char *name)
{
  return g_str_has_prefix (name, "items.") ? name + strlen ("items.") : name;
}

/* Returns the row of the spellings that has @name, or -1. */
static gssize
find_spelling (const char *name)
{
  for (gsize s = 0; s < G_N_ELEMENTS (spellings); s++)
    if (tailor_name_is (strip_prefix (name), spellings[s].names))
      return s;

  return -1;
}

gboolean
tailor_bank_name_is_parameter (const char *name)
{
  return find_spelling (name) >= 0;
}

gboolean
tailor_bank_columns_uses (const TailorBankColumns *self, gsize column)
{
  for (TailorBankParameter p = 0; p < TAILOR_N_BANK_PARAMETERS; p++)
    if (self->columns[p] == column)
      return TRUE;

  return self->label == column;
}

static gboolean
is_ignored (const char *name, const char *const *ignored)
{
  return ignored != NULL && g_strv_contains (ignored, name);
}

/* Beside b, d is the upper asymptote and not the intercept. A capital D is the scaling constant if
 * it holds 1.7, or if there is a small d too. */
static void
settle_d (TailorBankColumns *self, const TailorFrame *frame, const char *const *ignored)
{
  gsize *columns = self->columns;
  gsize small = TAILOR_NO_COLUMN, capital = TAILOR_NO_COLUMN, d;
  const gboolean has_b = self->forms[TAILOR_BANK_LOCATION] == TAILOR_BANK_PLAIN;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (!is_ignored (frame->columns[c].name, ignored))
      {
        small = g_str_equal (strip_prefix (frame->columns[c].name), "d") ? c : small;
        capital = g_str_equal (frame->columns[c].name, "D") ? c : capital;
      }

  d = small != TAILOR_NO_COLUMN ? small : capital;
  if (capital != TAILOR_NO_COLUMN
      && (d != capital
          || (has_b && fabs (tailor_bank_get_number (frame, 0, capital) - 1.7) < 0.01)))
    columns[TAILOR_BANK_SCALING] = capital;
  if (d == TAILOR_NO_COLUMN || d == columns[TAILOR_BANK_SCALING])
    return;

  if (!has_b && columns[TAILOR_BANK_LOCATION] == capital)
    columns[TAILOR_BANK_LOCATION] = d;
  else if (has_b && columns[TAILOR_BANK_CEILING] == TAILOR_NO_COLUMN)
    columns[TAILOR_BANK_CEILING] = d;
}

/* Winsteps and sirt print a discrimination and asymptotes beside a Rasch difficulty. They are
 * worked out afterwards, to judge the fit, and are no part of the model. */
static void
set_statistics_aside (TailorBankColumns *self, const TailorFrame *frame)
{
  const gsize location = self->columns[TAILOR_BANK_LOCATION],
              slope = self->columns[TAILOR_BANK_SLOPE];

  self->is_rasch = location != TAILOR_NO_COLUMN
                   && tailor_name_is (frame->columns[location].name, "measure itemdiff")
                   && (slope == TAILOR_NO_COLUMN
                       || tailor_name_is (frame->columns[slope].name, "discrim discr"));
  for (TailorBankParameter p = 0; p < TAILOR_N_BANK_PARAMETERS && self->is_rasch; p++)
    if (self->columns[p] != TAILOR_NO_COLUMN
        && tailor_name_is (frame->columns[self->columns[p]].name, "discrim discr lower upper"))
      self->columns[p] = TAILOR_NO_COLUMN;
}

static void
find_by_name (TailorBankColumns *self, const TailorFrame *frame, const char *const *ignored)
{
  gssize best[TAILOR_N_BANK_PARAMETERS];

  for (gsize c = 0; c < frame->n_columns; c++)
    {
      const gssize s = find_spelling (frame->columns[c].name);
      const TailorBankParameter p = spellings[MAX (s, 0)].parameter;

      if (s >= 0 && !is_ignored (frame->columns[c].name, ignored)
          && (self->columns[p] == TAILOR_NO_COLUMN || s < best[p]))
        {
          best[p] = s;
          self->columns[p] = c;
          self->forms[p] = spellings[s].form;
        }
    }

  if (self->columns[TAILOR_BANK_LOCATION] != TAILOR_NO_COLUMN)
    settle_d (self, frame, ignored);
  set_statistics_aside (self, frame);
}

/* TestDesign and irtQ number the parameters, and name each item's model. */
static void
find_by_number (TailorBankColumns *self, const TailorFrame *frame)
{
  static const char *const names[] = { "par1", "par2", "par3", "par4" };

  self->is_numbered = TRUE;
  for (gsize p = 0; p < G_N_ELEMENTS (names); p++)
    self->columns[p] = tailor_columns_find (frame, names[p]);
  if (self->columns[TAILOR_BANK_LOCATION] == TAILOR_NO_COLUMN)
    {
      self->columns[TAILOR_BANK_LOCATION] = self->columns[TAILOR_BANK_SLOPE];
      self->columns[TAILOR_BANK_SLOPE] = TAILOR_NO_COLUMN;
    }
}

static gboolean
holds_labels (const TailorFrame *frame, gsize column)
{
  return frame->columns[column].has_text && isnan (tailor_bank_get_number (frame, 0, column))
         && !tailor_bank_survey (frame, column).has_fractions;
}

static gboolean
numbers_rows (const TailorFrame *frame, gsize column)
{
  for (gsize i = 1; i < frame->n_rows; i++)
    if (!(tailor_bank_get_number (frame, i, column)
          > tailor_bank_get_number (frame, i - 1, column)))
      return FALSE;

  return frame->n_rows > 2 && !tailor_bank_survey (frame, column).has_fractions
         && tailor_bank_get_number (frame, 0, column) >= 0;
}

/* With no names the columns are b; a, b; a, b, c; or a, b, c, d, after any labels. catsim adds a
 * fifth, which is each item's rate of exposure. */
static void
find_by_order (TailorBankColumns *self, const TailorFrame *frame)
{
  const gsize first = frame->n_columns > 1 && (holds_labels (frame, 0) || numbers_rows (frame, 0));
  const TailorNumberRange last = tailor_bank_survey (frame, frame->n_columns - 1);
  const gboolean has_rates = frame->n_columns - first == 5 && last.least >= 0 && last.most <= 1;
  const gsize n = frame->n_columns - first - has_rates;

  self->is_unnamed = TRUE;
  self->label = first > 0 ? 0 : TAILOR_NO_COLUMN;
  for (gsize p = 0; p < n && n <= 4; p++)
    self->columns[n == 1 ? TAILOR_BANK_LOCATION : p] = first + p;
}

/* R calls columns that have no names V1, V2, …, or x if there is one; pandas calls them 0, 1, …. */
static gboolean
is_unnamed (const TailorFrame *frame)
{
  const char *last = frame->columns[frame->n_columns - 1].name;

  for (gsize c = 0; c < frame->n_columns; c++)
    if (tailor_bank_name_is_parameter (frame->columns[c].name))
      return FALSE;

  return frame->header < 0 || tailor_name_is (last, "v1 v2 v3 v4 v5 x x1 x2 x3 x4 x5 0 1 2 3 4");
}

/* How surely @column names the items, from 0 for not at all. Words beat numbers. */
static guint
rank_as_label (const TailorFrame *frame, gsize column)
{
  const char *name = frame->columns[column].name;
  const gboolean is_wordy = holds_labels (frame, column);

  if (tailor_name_is (name, "question task problem") && is_wordy)
    return 4;
  if (tailor_name_is_item (name) || tailor_name_is (name, "id name label"))
    return 5;
  if (is_wordy && (column == 0 || *name == '\0'))
    return 3;
  if (column == 0 && frame->columns[0].n_filled > 0 && *name == '\0')
    return 2;

  return tailor_name_is (name, "entry");
}

void
tailor_bank_columns_find (TailorBankColumns *self,
                          const TailorFrame *frame,
                          const char *const *ignored)
{
  guint best_rank = 0;

  *self = (TailorBankColumns){ .label = TAILOR_NO_COLUMN };
  for (TailorBankParameter p = 0; p < TAILOR_N_BANK_PARAMETERS; p++)
    self->columns[p] = TAILOR_NO_COLUMN;
  if (is_unnamed (frame))
    {
      find_by_order (self, frame);
      return;
    }

  if (tailor_columns_find (frame, "par1") != TAILOR_NO_COLUMN
      && tailor_columns_find (frame, "model") != TAILOR_NO_COLUMN)
    find_by_number (self, frame);
  else
    find_by_name (self, frame, ignored);

  for (gsize c = 0; c < frame->n_columns && self->columns[TAILOR_BANK_LOCATION] != TAILOR_NO_COLUMN;
       c++)
    if (!tailor_bank_columns_uses (self, c) && rank_as_label (frame, c) > best_rank)
      {
        best_rank = rank_as_label (frame, c);
        self->label = c;
      }
}

gboolean
tailor_bank_refuse_categories (const char *place, GError **error)
{
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
               /* Translators: %s names a column or a cell. */
               _ ("%s shows that there are items with several categories. Tailor reads banks of "
                  "right-or-wrong items: take the other items out."),
               place);

  return FALSE;
}

static gboolean
refuse_dimensions (const char *column, GError **error)
{
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
               _ ("Column %s belongs to a model with several dimensions. Tailor reads banks with "
                  "one: fit the model with one, or give each dimension’s items their own bank."),
               column);

  return FALSE;
}

/* A second or later slope or threshold is told by its name's stem and number: a2, d3, tau.Cat2,
 * B.Cat1.Dim2. It does no harm while it is empty or 0 throughout. */
static gboolean
check_series (const TailorFrame *frame, gsize column, TailorReading *reading, GError **error)
{
  const char *name = strip_prefix (frame->columns[column].name);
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
         || tailor_bank_refuse_categories (tailor_frame_name_column (frame, column, reading),
                                           error);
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
check_model (const TailorFrame *frame, gsize column, TailorReading *reading, GError **error)
{
  const char *name = frame->columns[column].name;
  const gboolean counts_categories =
      tailor_name_is (name, "cats ncat ncats categories ncategories");

  if (!counts_categories && !tailor_name_is (name, "model irtmodel link metric"))
    return TRUE;

  for (gsize i = 0; i < frame->n_rows; i++)
    {
      const char *text = tailor_frame_get_text (frame, i, column);

      if (counts_categories
              ? tailor_number_parse (text) > 2
              : tailor_name_is (text, "pc pcm gpc gpcm gpcm2 gr grm graded rsm nrm nominal"))
        return tailor_bank_refuse_categories (
            tailor_frame_name_cell (frame, frame->rows[i], column, reading), error);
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
check_unknown (const TailorBankColumns *self,
               const TailorFrame *frame,
               gsize column,
               TailorReading *reading,
               GError **error)
{
  const char *name = frame->columns[column].name;
  const TailorNumberRange range = tailor_bank_survey (frame, column);
  const gssize spelling = find_spelling (name);

  if (!range.has_fractions || *name == '\0' || self->is_rasch)
    return TRUE;

  /* A second column for a parameter yields to the parameter's own letter, and to its other form. */
  if (spelling >= 0)
    {
      const gsize rival = self->columns[spellings[spelling].parameter];

      if (rival == TAILOR_NO_COLUMN)
        return TRUE;
      if (g_str_equal (name, frame->columns[rival].name))
        return tailor_input_error (error, _ ("Two columns are called %s. Keep one of them."),
                                   tailor_reading_quote (reading, name));

      return (find_spelling (frame->columns[rival].name) < spelling
              && (strlen (strip_prefix (frame->columns[rival].name)) <= 2
                  || spellings[spelling].form != TAILOR_BANK_PLAIN))
             || tailor_reading_ask_among (
                 reading, offer_to_ignore (frame, column, rival, reading), error,
                 _ ("Both %s and %s could hold the same parameter. Have one of them ignored."),
                 tailor_frame_name_column (frame, rival, reading),
                 tailor_frame_name_column (frame, column, reading));
    }

  return tailor_name_has (name, harmless_words) || tailor_name_is (name, "f1")
         || !could_be_parameter (self, name, range)
         || tailor_reading_ask_among (
             reading, offer_to_ignore (frame, column, TAILOR_NO_COLUMN, reading), error,
             _ ("Column %s holds numbers that could be a parameter. If they are, call it a, b, c "
                "or "
                "upper. If they only describe the items, have it ignored."),
             tailor_frame_name_column (frame, column, reading));
}

gboolean
tailor_bank_columns_check_others (const TailorBankColumns *self,
                                  const TailorFrame *frame,
                                  TailorReading *reading,
                                  GError **error)
{
  g_auto (GStrv) ignored = tailor_reading_get_list (reading, "ignore");

  for (gsize c = 0; c < frame->n_columns && !self->is_unnamed; c++)
    if (!tailor_bank_columns_uses (self, c)
        && !is_ignored (frame->columns[c].name, (const char *const *) ignored)
        && (!check_model (frame, c, reading, error) || !check_series (frame, c, reading, error)))
      return FALSE;
  for (gsize c = 0; c < frame->n_columns && !self->is_unnamed; c++)
    if (!tailor_bank_columns_uses (self, c)
        && self->columns[TAILOR_BANK_LOCATION] != TAILOR_NO_COLUMN
        && !is_ignored (frame->columns[c].name, (const char *const *) ignored)
        && !check_unknown (self, frame, c, reading, error))
      return FALSE;

  return TRUE;
}
