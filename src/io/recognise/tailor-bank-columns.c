#include "io/recognise/tailor-bank-columns.h"

#include <math.h>

#include "data/tailor-answers.h"
#include "io/tailor-number.h"

/* The error that printing two decimals leaves in a number, and a little more. */
#define ROUNDING 0.006

/* The names of the parameters. Where a table has two for one parameter, the earlier row wins. */
static const struct
{
  TailorBankParameter parameter;
  TailorBankForm form;
  const char *names;
} spellings[] = {
  { TAILOR_BANK_SLOPE, TAILOR_BANK_PLAIN, "a a1 apar aparam para irta" },
  { TAILOR_BANK_SLOPE, TAILOR_BANK_PLAIN, "alpha alphaj slope discrimination dscrmn z1 bcat1dim1" },
  { TAILOR_BANK_SLOPE, TAILOR_BANK_PLAIN,
    "discrim discr disc discriminationindex itemdiscrimination" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_PLAIN, "b b1 bpar bparam parb irtb" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_PLAIN,
    "measure itemdiff dffclt beta bj lambdaj location threshold" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_PLAIN, "difficulty diff difficultyindex itemdifficulty" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_INTERCEPT, "d d1 intercept easiness" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_NEGATED_INTERCEPT, "axsicat1" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_NEGATED_INTERCEPT, "xsi xsiitem" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_PLAIN, "estimate" },
  { TAILOR_BANK_LOCATION, TAILOR_BANK_SHARE,
    "pvalue facility facilityindex pcorrect propcorrect proportioncorrect" },
  { TAILOR_BANK_GUESSING, TAILOR_BANK_PLAIN, "c g cpar cparam parc irtc" },
  { TAILOR_BANK_GUESSING, TAILOR_BANK_PLAIN,
    "guess guessing gussng pseudoguessing lower asymptote lowerasymptote" },
  { TAILOR_BANK_GUESSING, TAILOR_BANK_LOGIT, "logitg" },
  { TAILOR_BANK_CEILING, TAILOR_BANK_PLAIN, "u upper upperasymptote ceiling dpar dparam" },
  { TAILOR_BANK_CEILING, TAILOR_BANK_LOGIT, "logitu" },
  { TAILOR_BANK_CEILING, TAILOR_BANK_COMPLEMENT, "slip slipping" },
  { TAILOR_BANK_SCALING, TAILOR_BANK_PLAIN, "scaling scalingconstant" },
};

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

  for (gsize i = 0; column != TAILOR_NO_COLUMN && i < MIN (frame->n_rows, TAILOR_MAX_ITEMS); i++)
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

const char *
tailor_bank_strip_prefix (const char *name)
{
  return g_str_has_prefix (name, "items.") ? name + strlen ("items.") : name;
}

/* Returns the row of the spellings that has @name, or -1. */
static gssize
find_spelling (const char *name)
{
  for (gsize s = 0; s < G_N_ELEMENTS (spellings); s++)
    if (tailor_name_is (tailor_bank_strip_prefix (name), spellings[s].names))
      return s;

  return -1;
}

gboolean
tailor_bank_name_is_parameter (const char *name)
{
  return find_spelling (name) >= 0;
}

gboolean
tailor_bank_columns_uses (const TailorBankColumns *self, const TailorFrame *frame, gsize column)
{
  for (TailorBankParameter p = 0; p < TAILOR_N_BANK_PARAMETERS; p++)
    if (self->columns[p] == column)
      return TRUE;
  for (guint k = 0; k < self->n_further; k++)
    if (self->further[k] == column)
      return TRUE;

  return self->label == column || tailor_bank_steps_uses (&self->steps, frame, column);
}

static gboolean
is_ignored (const char *name, const char *const *ignored)
{
  return ignored != NULL && g_strv_contains (ignored, name);
}

/* Whether @column holds −a · b to within rounding. IRTPRO and flexMIRT print this intercept beside
 * b and call it c, and some tables call it d. */
static gboolean
restates_intercept (const TailorBankColumns *self, const TailorFrame *frame, gsize column)
{
  const TailorNumberRange range = tailor_bank_survey (frame, column);

  for (gsize i = 0; i < MIN (frame->n_rows, TAILOR_MAX_ITEMS) && range.has_fractions; i++)
    {
      const double a = tailor_bank_get_number (frame, i, self->columns[TAILOR_BANK_SLOPE]);
      const double b = tailor_bank_get_number (frame, i, self->columns[TAILOR_BANK_LOCATION]);

      if (!(fabs (tailor_bank_get_number (frame, i, column) + a * b)
            <= ROUNDING * (1 + fabs (a) + fabs (b))))
        return FALSE;
    }

  return range.has_fractions && range.least < range.most;
}

/* Whether the columns called lower and upper enclose each difficulty, as its interval does. */
static gboolean
has_interval (const TailorBankColumns *self, const TailorFrame *frame)
{
  const gsize lower = tailor_columns_find (frame, "lower"),
              upper = tailor_columns_find (frame, "upper");

  for (gsize i = 0; i < MIN (frame->n_rows, TAILOR_MAX_ITEMS); i++)
    {
      const double b = tailor_bank_get_number (frame, i, self->columns[TAILOR_BANK_LOCATION]);

      if (!(tailor_bank_get_number (frame, i, lower) < b
            && b < tailor_bank_get_number (frame, i, upper)))
        return FALSE;
    }

  return frame->n_rows > 1;
}

/* Whether @column has the name of an asymptote, but only says more about a and b. */
static gboolean
is_derived (const TailorBankColumns *self, const TailorFrame *frame, gsize column)
{
  const char *name = tailor_bank_strip_prefix (frame->columns[column].name);

  return self->forms[TAILOR_BANK_LOCATION] == TAILOR_BANK_PLAIN
         && ((tailor_name_is (name, "c d") && restates_intercept (self, frame, column))
             || (tailor_name_is (name, "lower upper") && has_interval (self, frame)));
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
        small = g_str_equal (tailor_bank_strip_prefix (frame->columns[c].name), "d") ? c : small;
        capital = g_str_equal (frame->columns[c].name, "D") ? c : capital;
      }

  d = small != TAILOR_NO_COLUMN ? small : capital;
  if (capital != TAILOR_NO_COLUMN
      && (d != capital || (has_b && fabs (tailor_bank_survey (frame, capital).most - 1.7) < 0.01)))
    columns[TAILOR_BANK_SCALING] = capital;
  if (d == TAILOR_NO_COLUMN || d == columns[TAILOR_BANK_SCALING])
    return;

  if (!has_b && columns[TAILOR_BANK_LOCATION] == capital)
    columns[TAILOR_BANK_LOCATION] = d;
  else if (has_b && columns[TAILOR_BANK_CEILING] == TAILOR_NO_COLUMN
           && !is_derived (self, frame, d))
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
  g_autofree gssize *found = g_new (gssize, frame->n_columns);

  for (gsize c = 0; c < frame->n_columns; c++)
    found[c] = is_ignored (frame->columns[c].name, ignored)
                       || tailor_bank_steps_uses (&self->steps, frame, c)
                   ? -1
                   : find_spelling (frame->columns[c].name);

  /* In the order of the spellings, a and b are known before the asymptotes are looked at. */
  for (gssize s = 0; s < (gssize) G_N_ELEMENTS (spellings); s++)
    for (gsize c = 0; c < frame->n_columns; c++)
      {
        const TailorBankParameter p = spellings[s].parameter;

        if (found[c] == s && self->columns[p] == TAILOR_NO_COLUMN && !is_derived (self, frame, c))
          {
            self->columns[p] = c;
            self->forms[p] = spellings[s].form;
          }
      }

  if (self->columns[TAILOR_BANK_LOCATION] != TAILOR_NO_COLUMN)
    settle_d (self, frame, ignored);
  else if (self->steps.n_columns > 0)
    self->columns[TAILOR_BANK_LOCATION] = self->steps.columns[0];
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

/* The coefficients within ltm's fitted models: beta.i and beta from rasch(), or c.i, beta.1i and
 * beta.2i from tpm(). Returns whether the table has them. */
static gboolean
find_ltm_coefficients (TailorBankColumns *self, const TailorFrame *frame)
{
  const gsize intercept = tailor_columns_find (frame, "betai beta1i"),
              slope = tailor_columns_find (frame, "beta beta2i");

  if (intercept == TAILOR_NO_COLUMN || slope == TAILOR_NO_COLUMN)
    return FALSE;

  self->columns[TAILOR_BANK_SLOPE] = slope;
  self->columns[TAILOR_BANK_LOCATION] = intercept;
  self->forms[TAILOR_BANK_LOCATION] = TAILOR_BANK_INTERCEPT;
  self->columns[TAILOR_BANK_GUESSING] = tailor_columns_find (frame, "ci");
  self->forms[TAILOR_BANK_GUESSING] = TAILOR_BANK_LOGIT;

  return TRUE;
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

gboolean
tailor_bank_columns_have_intercepts (const TailorBankColumns *self)
{
  return self->steps.n_columns > 0 ? self->steps.form == TAILOR_STEPS_INTERCEPTS
                                         || self->steps.form == TAILOR_STEPS_SUMMED_INTERCEPTS
                                   : self->forms[TAILOR_BANK_LOCATION] == TAILOR_BANK_INTERCEPT;
}

/* They go with intercepts, as mirt writes them, or with Tailor's own columns. Beside another
 * program's b, it is not known how the slopes enter the logit. */
static void
find_further_slopes (TailorBankColumns *self, const TailorFrame *frame, const char *const *ignored)
{
  if (!tailor_bank_columns_have_intercepts (self)
      && self->columns[TAILOR_BANK_SCALING] == TAILOR_NO_COLUMN)
    return;

  for (guint k = 0; k + 1 < TAILOR_MAX_ABILITIES; k++)
    {
      g_autofree char *names = g_strdup_printf ("a%u itemsa%u", k + 2, k + 2);
      const gsize column = tailor_columns_find (frame, names);
      TailorNumberRange range;

      if (column == TAILOR_NO_COLUMN || is_ignored (frame->columns[column].name, ignored))
        return;
      range = tailor_bank_survey (frame, column);
      self->further[k] = column;
      if (range.n > range.n_zeros)
        self->n_further = k + 1;
    }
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

  tailor_bank_steps_find (&self->steps, frame, ignored);
  if (tailor_columns_find (frame, "par1") != TAILOR_NO_COLUMN
      && tailor_columns_find (frame, "model") != TAILOR_NO_COLUMN)
    find_by_number (self, frame);
  else if (!find_ltm_coefficients (self, frame))
    find_by_name (self, frame, ignored);
  if (self->columns[TAILOR_BANK_SLOPE] != TAILOR_NO_COLUMN)
    find_further_slopes (self, frame, ignored);

  for (gsize c = 0; c < frame->n_columns && self->columns[TAILOR_BANK_LOCATION] != TAILOR_NO_COLUMN;
       c++)
    if (!tailor_bank_columns_uses (self, frame, c) && rank_as_label (frame, c) > best_rank)
      {
        best_rank = rank_as_label (frame, c);
        self->label = c;
      }
}

gsize
tailor_bank_columns_find_rival (const TailorBankColumns *self,
                                const TailorFrame *frame,
                                gsize column)
{
  const gssize spelling = find_spelling (frame->columns[column].name);
  const gsize rival =
      spelling >= 0 ? self->columns[spellings[spelling].parameter] : TAILOR_NO_COLUMN;
  const char *name;

  if (rival == TAILOR_NO_COLUMN || is_derived (self, frame, column))
    return TAILOR_NO_COLUMN;

  /* A column yields to its parameter's own letter, and one in another form yields to any. */
  name = tailor_bank_strip_prefix (frame->columns[rival].name);

  return find_spelling (name) < spelling
                 && (strlen (name) <= 2 || spellings[spelling].form != TAILOR_BANK_PLAIN)
             ? TAILOR_NO_COLUMN
             : rival;
}
