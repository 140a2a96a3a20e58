#include "io/recognise/tailor-bank-steps.h"

#include "io/recognise/tailor-bank-columns.h"

#define NO_NUMBER (-1)

/* Where a table has several series, the earlier row wins. */
static const struct
{
  const char *stems;
  const char *beside; /* (nullable): the names of a column that must be there too. */
  TailorStepsForm form;
  TailorItemModel model;
} series[] = {
  { "b threshold thresholds thresh cb beta", NULL, TAILOR_STEPS_THRESHOLDS },
  { "betaj extrmt", NULL, TAILOR_STEPS_THRESHOLDS, TAILOR_ITEM_GRADED },
  { "delta", "lambdaj", TAILOR_STEPS_ABOVE_LOCATION, TAILOR_ITEM_PARTIAL_CREDIT },
  { "deltaj delta catgr step", NULL, TAILOR_STEPS_THRESHOLDS, TAILOR_ITEM_PARTIAL_CREDIT },
  { "c", "bj", TAILOR_STEPS_BELOW_LOCATION, TAILOR_ITEM_GRADED },
  { "axsicat", NULL, TAILOR_STEPS_SUMMED_NEGATED, TAILOR_ITEM_PARTIAL_CREDIT },
  { "taucat tau", "beta b location", TAILOR_STEPS_ABOVE_LOCATION, TAILOR_ITEM_PARTIAL_CREDIT },
  { "d", "d0 itemsd0", TAILOR_STEPS_SUMMED_INTERCEPTS, TAILOR_ITEM_PARTIAL_CREDIT },
  { "d", "a1 itemsa1", TAILOR_STEPS_INTERCEPTS, TAILOR_ITEM_GRADED },
  { "par", "model", TAILOR_STEPS_NUMBERED },
};

/* The number that ends @name if what stands before it is one of @stems; else NO_NUMBER. */
static int
get_number (const char *name, const char *stems)
{
  const char *bare = tailor_bank_strip_prefix (name), *digits = bare + strlen (bare);
  g_autofree char *stem = NULL;
  guint64 number;

  while (digits > bare && g_ascii_isdigit (digits[-1]))
    digits--;
  if (!g_ascii_string_to_unsigned (digits, 10, 0, TAILOR_MAX_CATEGORIES - 1, &number, NULL))
    return NO_NUMBER;

  stem = g_strndup (bare, digits - bare);

  return tailor_name_is (stem, stems) ? (int) number : NO_NUMBER;
}

/* Fills in the columns of the unbroken series from 1 on. */
static void
list_columns (TailorBankSteps *self,
              const TailorFrame *frame,
              const char *stems,
              const char *const *ignored)
{
  for (gsize k = 0; k < TAILOR_MAX_CATEGORIES; k++)
    self->columns[k] = TAILOR_NO_COLUMN;
  for (gsize c = frame->n_columns; c-- > 0;)
    {
      const int number = get_number (frame->columns[c].name, stems);

      if (number > 0 && (ignored == NULL || !g_strv_contains (ignored, frame->columns[c].name)))
        self->columns[number - 1] = c;
    }

  self->n_columns = 0;
  while (self->columns[self->n_columns] != TAILOR_NO_COLUMN)
    self->n_columns++;
}

/* A second column that is empty or 0 throughout holds no steps. Only catR and ltm have names that
 * stand for nothing else, so that one column is enough. */
static gboolean
holds_steps (const TailorBankSteps *self, const TailorFrame *frame)
{
  const TailorNumberRange second = tailor_bank_survey (frame, self->columns[1]);

  return self->n_columns > 0
         && (second.n > second.n_zeros
             || tailor_name_is (frame->columns[self->columns[0]].name,
                                "betaj1 deltaj1 extrmt1 catgr1"));
}

void
tailor_bank_steps_find (TailorBankSteps *self, const TailorFrame *frame, const char *const *ignored)
{
  for (gsize s = 0; s < G_N_ELEMENTS (series); s++)
    {
      if (series[s].beside != NULL
          && tailor_columns_find (frame, series[s].beside) == TAILOR_NO_COLUMN)
        continue;

      list_columns (self, frame, series[s].stems, ignored);
      self->form = series[s].form;
      self->model = series[s].model;
      if (holds_steps (self, frame))
        return;
    }

  self->n_columns = 0;
}

int
tailor_bank_name_get_weighted_category (const char *name, gboolean *times_slope)
{
  g_autofree char *start = NULL;

  *times_slope = g_str_has_suffix (name, ".Dim1");
  if (!*times_slope)
    return get_number (name, "ak");

  start = g_strndup (name, strlen (name) - strlen (".Dim1"));

  return get_number (start, "bcat");
}

gboolean
tailor_bank_steps_uses (const TailorBankSteps *self, const TailorFrame *frame, gsize column)
{
  const char *name = frame->columns[column].name;
  gboolean times_slope;

  for (guint k = 0; k < self->n_columns; k++)
    if (self->columns[k] == column)
      return TRUE;

  /* The first of TAM's weights is the slope itself. */
  return self->n_columns > 0
         && (get_number (name, "d") == 0
             || tailor_bank_name_get_weighted_category (name, &times_slope)
                    >= (times_slope ? 2 : 0));
}

TailorItemModel
tailor_bank_parse_points_model (const char *text)
{
  if (tailor_name_is (text, "gr grm graded"))
    return TAILOR_ITEM_GRADED;

  return tailor_name_is (text, "pc pcm gpc gpcm gpcm2 rsm") ? TAILOR_ITEM_PARTIAL_CREDIT
                                                            : TAILOR_ITEM_LOGISTIC;
}
