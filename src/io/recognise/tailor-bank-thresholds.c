#include "io/recognise/tailor-bank-thresholds.h"

#include <glib/gi18n.h>

/* What rounding may leave of a difference between numbers that should agree. */
#define TOLERANCE 0.02

static const char *
get_stated_model (const TailorBankSource *self, gsize row)
{
  const gsize column = tailor_columns_find (self->frame, "model irtmodel");

  return column != TAILOR_NO_COLUMN ? tailor_frame_get_text (self->frame, row, column) : "";
}

static const char *
name_cell (const TailorBankSource *self, gsize row, gsize column)
{
  return tailor_frame_name_cell (self->frame, self->frame->rows[row], column, self->reading);
}

/* Fills @values with the steps of @row as they stand, and returns their number. */
static guint
get_values (const TailorBankSource *self, gsize row, double *values)
{
  const TailorBankSteps *steps = &self->found.steps;
  guint n = 0;

  while (n < steps->n_columns
         && !isnan (values[n] = tailor_bank_get_number (self->frame, row, steps->columns[n])))
    n++;

  return n;
}

/* Whether the steps are such as only partial credit has: out of order, or all with a slope of 1. */
static gboolean
looks_like_partial_credit (const TailorBankSource *self)
{
  const TailorNumberRange slopes =
      tailor_bank_survey (self->frame, self->found.columns[TAILOR_BANK_SLOPE]);

  for (gsize row = 0; row < self->frame->n_rows; row++)
    {
      const double a =
          tailor_bank_get_number (self->frame, row, self->found.columns[TAILOR_BANK_SLOPE]);
      double values[TAILOR_MAX_CATEGORIES];

      for (guint k = get_values (self, row, values); k > 1; k--)
        if ((values[k - 1] - values[k - 2]) * (a < 0 ? -1 : 1) < 0)
          return TRUE;
    }

  return slopes.n == 0 || (slopes.least == 1 && slopes.most == 1);
}

static gboolean
lacks_model (const TailorBankSource *self)
{
  double values[TAILOR_MAX_CATEGORIES];

  for (gsize row = 0; row < self->frame->n_rows; row++)
    if (get_values (self, row, values) > 1
        && tailor_bank_parse_points_model (get_stated_model (self, row)) == TAILOR_ITEM_LOGISTIC)
      return self->found.steps.form != TAILOR_STEPS_NUMBERED;

  return FALSE;
}

gboolean
tailor_bank_source_settle_model (TailorBankSource *self, const char *file_name, GError **error)
{
  const TailorBankModel stated = tailor_settings_get_choice (self->reading->settings, "bank-model");
  const gboolean is_called_graded = tailor_name_has (file_name, "grm graded");
  const gboolean is_called_partial = tailor_name_has (file_name, "pcm gpcm");
  TailorItemModel *model = &self->found.steps.model;

  if (!lacks_model (self))
    return TRUE;

  if (stated != TAILOR_BANK_MODEL_AUTO)
    *model = stated == TAILOR_BANK_MODEL_GRADED ? TAILOR_ITEM_GRADED : TAILOR_ITEM_PARTIAL_CREDIT;
  else if (*model == TAILOR_ITEM_LOGISTIC && is_called_graded != is_called_partial)
    *model = is_called_graded ? TAILOR_ITEM_GRADED : TAILOR_ITEM_PARTIAL_CREDIT;
  else if (*model == TAILOR_ITEM_LOGISTIC && looks_like_partial_credit (self))
    *model = TAILOR_ITEM_PARTIAL_CREDIT;
  if (*model == TAILOR_ITEM_LOGISTIC)
    return tailor_reading_ask_among (
        self->reading,
        tailor_reading_list_offers (self->reading, "bank-model", "grm", "bank-model", "gpcm", NULL),
        error,
        _ ("The items have several thresholds, but the table does not say whether those are of the "
           "graded response model or of a partial credit model. Say which."));

  tailor_offers_add (
      tailor_reading_note (
          self->reading, "%s",
          *model == TAILOR_ITEM_GRADED
              ? _ ("The items with several thresholds were read as graded response items.")
              : _ ("The items with several thresholds were read as partial credit items."))
          ->offers,
      "bank-model", NULL);

  return TRUE;
}

/* Nothing may follow a step that is missing, and the weight of each category must be its points. */
static gboolean
check_row (const TailorBankSource *self, gsize row, guint n, double slope, GError **error)
{
  const TailorBankSteps *steps = &self->found.steps;

  for (guint k = n; k < steps->n_columns; k++)
    if (tailor_cell_classify (tailor_frame_get_text (self->frame, row, steps->columns[k])).kind
        != TAILOR_CELL_MISSING)
      return tailor_input_error (
          error,
          _ ("%s: an item’s thresholds must be numbers, with no gap between them. Mend the cell."),
          name_cell (self, row, steps->columns[n]));

  for (gsize c = 0; c < self->frame->n_columns && n > 0; c++)
    {
      gboolean times_slope;
      const int k =
          tailor_bank_name_get_weighted_category (self->frame->columns[c].name, &times_slope);

      if (k > 0 && (guint) k <= n
          && fabs (tailor_bank_get_number (self->frame, row, c) / k - (times_slope ? slope : 1))
                 > TOLERANCE)
        {
          g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                       _ ("%s gives a category a slope of its own, as the nominal model does. "
                          "Tailor reads partial credit and graded items."),
                       name_cell (self, row, c));
          return FALSE;
        }
    }

  return TRUE;
}

/* Turns @n @values into thresholds. @item has the slope and the location. */
static void
convert_values (TailorStepsForm form, const TailorItem *item, double *values, guint n)
{
  for (guint k = n; k-- > 0;)
    switch (form)
      {
      case TAILOR_STEPS_ABOVE_LOCATION:
        values[k] += item->b;
        break;
      case TAILOR_STEPS_BELOW_LOCATION:
        values[k] = item->b - values[k];
        break;
      case TAILOR_STEPS_INTERCEPTS:
        values[k] /= -item->a;
        break;
      case TAILOR_STEPS_SUMMED_INTERCEPTS:
      case TAILOR_STEPS_SUMMED_NEGATED:
        values[k] = (values[k] - (k > 0 ? values[k - 1] : 0))
                    / (form == TAILOR_STEPS_SUMMED_NEGATED ? item->a : -item->a);
        break;
      default:
        break;
      }
}

/* @before is the item without its steps. */
static gboolean
check_item (const TailorBankSource *self,
            gsize row,
            const TailorItem *before,
            const TailorItem *item,
            GError **error)
{
  const TailorBankSteps *steps = &self->found.steps;
  const gsize location = self->found.columns[TAILOR_BANK_LOCATION];

  if (!tailor_item_is_valid (item))
    return tailor_input_error (error,
                               _ ("%s: the thresholds of a graded item must rise from one to the "
                                  "next. Check them, and the model."),
                               name_cell (self, row, steps->columns[0]));
  if (steps->form == TAILOR_STEPS_NUMBERED)
    return TRUE;
  if (before->c > 0 || before->d < 1)
    return tailor_input_error (
        error, _ ("%s: an item with several thresholds can have no guessing and no slips."),
        name_cell (self, row, steps->columns[1]));
  /* Programs differ in whether such steps are added to the location or taken from it. */
  if (steps->form == TAILOR_STEPS_THRESHOLDS && location != steps->columns[0]
      && fabs (before->b - item->b) > TOLERANCE)
    return tailor_input_error (error,
                               _ ("%s is not the mean of the item’s thresholds. If the steps are "
                                  "distances from it, give the thresholds themselves."),
                               name_cell (self, row, location));

  return TRUE;
}

gboolean
tailor_bank_source_read_steps (const TailorBankSource *self,
                               gsize row,
                               TailorItem *item,
                               double *thresholds,
                               GError **error)
{
  const TailorBankSteps *steps = &self->found.steps;
  const char *stated = get_stated_model (self, row);
  const TailorItemModel model = tailor_bank_parse_points_model (stated);
  const TailorItem before = *item;
  guint n = get_values (self, row, thresholds);

  if (steps->form == TAILOR_STEPS_NUMBERED && model == TAILOR_ITEM_LOGISTIC)
    return TRUE;
  if (!check_row (self, row, n, item->a, error))
    return FALSE;
  if (steps->form == TAILOR_STEPS_NUMBERED && n > 0)
    {
      const gboolean has_slope = !tailor_name_is (stated, "pc pcm");

      *item = (TailorItem){ has_slope ? thresholds[0] : 1, NAN, 0, 1 };
      thresholds += has_slope;
      n -= has_slope;
    }

  convert_values (steps->form, item, thresholds, n);
  if (n == 1)
    item->b = thresholds[0];
  if (n <= 1)
    return TRUE;

  *item = tailor_item_with_thresholds (model != TAILOR_ITEM_LOGISTIC ? model : steps->model,
                                       item->a, thresholds, n);

  return !isfinite (item->b) || check_item (self, row, &before, item, error);
}
