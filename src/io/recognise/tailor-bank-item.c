#include "io/recognise/tailor-bank-item.h"

#include <glib/gi18n.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "io/recognise/tailor-bank-thresholds.h"

/* Past this, a · b is a misread number: the item would be passed by one in 10^86. */
#define MAX_LOGIT 200
#define NORMAL_SCALING 1.702
/* Stands for a slope of 0 on the first of several abilities, so that a · b keeps the intercept. */
#define NEXT_TO_NO_SLOPE 1e-9
#define MAX_BISERIAL 0.95

static gboolean
refuse_cell (const TailorBankSource *self,
             gsize row,
             TailorBankParameter parameter,
             const char *format,
             GError **error)
{
  const gsize column = self->found.columns[parameter];

  return tailor_input_error (
      error, format,
      tailor_frame_name_cell (self->frame, self->frame->rows[row], column, self->reading),
      tailor_reading_quote (self->reading, tailor_frame_get_text (self->frame, row, column)));
}

/* Where a cell is missing, @values keeps its default for an asymptote and gets NAN otherwise. */
static gboolean
read_values (const TailorBankSource *self, gsize row, double *values, GError **error)
{
  for (TailorBankParameter p = 0; p < TAILOR_N_BANK_PARAMETERS; p++)
    if (tailor_bank_source_has (self, p))
      {
        const char *text = tailor_frame_get_text (self->frame, row, self->found.columns[p]);
        const TailorCellValue cell = tailor_cell_classify (text);
        const TailorBankForm form = self->found.forms[p];

        if (cell.kind == TAILOR_CELL_NUMBER)
          values[p] = form == TAILOR_BANK_LOGIT        ? 1 / (1 + exp (-cell.number))
                      : form == TAILOR_BANK_COMPLEMENT ? 1 - cell.number
                                                       : cell.number;
        else if (p == TAILOR_BANK_SLOPE && g_str_equal (text, "Inf"))
          values[p] = INFINITY;
        else if (cell.kind != TAILOR_CELL_MISSING)
          return refuse_cell (self, row, p, _ ("%s: %s is not a number. Mend the cell."), error);
        else if (p == TAILOR_BANK_SLOPE || p == TAILOR_BANK_LOCATION)
          values[p] = NAN;
      }

  /* Among numbered parameters, one that stands alone is the difficulty. */
  if (self->found.is_numbered && tailor_bank_source_has (self, TAILOR_BANK_SLOPE)
      && isnan (values[TAILOR_BANK_LOCATION]))
    {
      values[TAILOR_BANK_LOCATION] = values[TAILOR_BANK_SLOPE];
      values[TAILOR_BANK_SLOPE] = 1;
    }
  /* Winsteps lists items that were deleted or had no answers, with a status below −1. */
  if (tailor_bank_get_number (self->frame, row, self->status) < -1)
    values[TAILOR_BANK_LOCATION] = NAN;

  return TRUE;
}

/* The normal ogive that gives an item its share right p and its point-biserial correlation, among
 * normal abilities and without guessing. With the biserial correlation r,
 * its slope is r / √(1 − r²) and its difficulty −Φ⁻¹(p) / r. With no correlation the slope is 1. */
static void
convert_classical (const TailorBankSource *self, const double *values, TailorItem *item)
{
  const double share = values[TAILOR_BANK_LOCATION];
  const double deviate = share > 0 && share < 1 ? gsl_cdf_ugaussian_Pinv (share) : NAN;
  double biserial = 1 / hypot (1, NORMAL_SCALING);

  if (tailor_bank_source_has (self, TAILOR_BANK_SLOPE))
    biserial =
        values[TAILOR_BANK_SLOPE] * sqrt (share * (1 - share)) / gsl_ran_ugaussian_pdf (deviate);
  biserial = biserial > 0 ? MIN (biserial, MAX_BISERIAL) : NAN;
  item->a = NORMAL_SCALING * biserial / sqrt (1 - biserial * biserial);
  item->b = -deviate / biserial;
}

static gboolean
check_values (const TailorBankSource *self, gsize row, const double *values, GError **error)
{
  const double guessing = values[TAILOR_BANK_GUESSING], ceiling = values[TAILOR_BANK_CEILING];
  const double location = values[TAILOR_BANK_LOCATION];

  if (guessing < 0 || guessing >= 1)
    return refuse_cell (self, row, TAILOR_BANK_GUESSING,
                        _ ("%s: the lower asymptote must be from 0 to below 1, not %s. Check the "
                           "cell and the order of the columns."),
                        error);
  if (ceiling <= guessing || ceiling > 1)
    return refuse_cell (self, row, TAILOR_BANK_CEILING,
                        _ ("%s: the upper asymptote must be above the lower one and at most 1, not "
                           "%s. If this column is the intercept, call it “intercept”."),
                        error);
  if (values[TAILOR_BANK_SCALING] < 1 || values[TAILOR_BANK_SCALING] > 2)
    return refuse_cell (self, row, TAILOR_BANK_SCALING,
                        _ ("%s: the scaling constant D must be 1 or about 1.7, not %s."), error);
  if (self->found.forms[TAILOR_BANK_LOCATION] == TAILOR_BANK_SHARE
      && (location < 0 || location > 1))
    return refuse_cell (self, row, TAILOR_BANK_LOCATION,
                        _ ("%s: a share of right answers must be from 0 to 1, not %s."), error);

  return TRUE;
}

/* An empty cell is a slope of 0. */
static gboolean
read_further_slopes (const TailorBankSource *self,
                     gsize row,
                     double scaling,
                     double *further,
                     GError **error)
{
  for (guint k = 0; k < self->found.n_further; k++)
    {
      const char *text = tailor_frame_get_text (self->frame, row, self->found.further[k]);
      const TailorCellValue cell = tailor_cell_classify (text);

      further[k] = cell.kind == TAILOR_CELL_NUMBER ? scaling * cell.number : 0;
      if ((cell.kind != TAILOR_CELL_NUMBER && cell.kind != TAILOR_CELL_MISSING)
          || fabs (further[k]) > MAX_LOGIT)
        return tailor_input_error (error, _ ("%s: %s is no slope. Mend the cell."),
                                   tailor_frame_name_cell (self->frame, self->frame->rows[row],
                                                           self->found.further[k], self->reading),
                                   tailor_reading_quote (self->reading, text));
    }

  return TRUE;
}

gboolean
tailor_bank_source_read_item (const TailorBankSource *self,
                              gsize row,
                              TailorItem *item,
                              double *thresholds,
                              double *further,
                              GError **error)
{
  double values[TAILOR_N_BANK_PARAMETERS] = {
    [TAILOR_BANK_SLOPE] = 1, [TAILOR_BANK_CEILING] = 1, [TAILOR_BANK_SCALING] = 1
  };
  const TailorBankForm form = self->found.forms[TAILOR_BANK_LOCATION];
  double scaling;

  if (!read_values (self, row, values, error))
    return FALSE;
  if (self->found.n_further > 0 && values[TAILOR_BANK_SLOPE] == 0)
    values[TAILOR_BANK_SLOPE] = NEXT_TO_NO_SLOPE;

  *item = (TailorItem){
    .a = values[TAILOR_BANK_SLOPE],
    .b = values[TAILOR_BANK_LOCATION],
    .c = values[TAILOR_BANK_GUESSING],
    .d = values[TAILOR_BANK_CEILING],
  };
  if (form == TAILOR_BANK_SHARE)
    convert_classical (self, values, item);
  else if (form != TAILOR_BANK_PLAIN)
    item->b /=
        form == TAILOR_BANK_INTERCEPT ? -values[TAILOR_BANK_SLOPE] : values[TAILOR_BANK_SLOPE];
  if (self->found.steps.n_columns > 0
      && !tailor_bank_source_read_steps (self, row, item, thresholds, error))
    return FALSE;
  /* Among numbered parameters, those in the asymptotes' places may have been thresholds. */
  values[TAILOR_BANK_GUESSING] = item->c;
  values[TAILOR_BANK_CEILING] = item->d;
  if (!check_values (self, row, values, error))
    return FALSE;

  scaling = isnan (self->scaling) ? values[TAILOR_BANK_SCALING] : self->scaling;
  if (form != TAILOR_BANK_SHARE)
    item->a *= scaling;
  if (!read_further_slopes (self, row, scaling, further, error))
    return FALSE;
  item->n_further = self->found.n_further;
  item->further_slopes = further;
  if (!isfinite (item->b) || isnan (item->a))
    *item = (TailorItem){ NAN, NAN, item->c, item->d };
  if (isfinite (item->a) && fabs (item->a) * MAX (fabs (item->b), 1) > MAX_LOGIT)
    return refuse_cell (self, row,
                        fabs (item->a) > MAX_LOGIT ? TAILOR_BANK_SLOPE : TAILOR_BANK_LOCATION,
                        _ ("%s: %s is far outside the usual scale of abilities, with mean 0 and "
                           "standard deviation 1. Check the decimal mark and the separator."),
                        error);

  return TRUE;
}
