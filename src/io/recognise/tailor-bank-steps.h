/* The numbered columns that hold the steps of items with points, as the usual programs write them.
 */

#pragma once

#include "io/recognise/tailor-columns.h"
#include "irt/tailor-item.h"

/* How the columns state an item's thresholds. */
typedef enum
{
  TAILOR_STEPS_THRESHOLDS,
  TAILOR_STEPS_ABOVE_LOCATION, /* Each threshold less the item's location. */
  TAILOR_STEPS_BELOW_LOCATION, /* The location less each threshold. */
  TAILOR_STEPS_INTERCEPTS,     /* −a times each threshold. */
  TAILOR_STEPS_SUMMED_INTERCEPTS,
  TAILOR_STEPS_SUMMED_NEGATED, /* a times the sum of the thresholds so far. */
  TAILOR_STEPS_NUMBERED,       /* PAR1, PAR2, …: any slope, and then the thresholds. */
} TailorStepsForm;

typedef struct
{
  guint n_columns; /* 0 for a table without steps. */
  gsize columns[TAILOR_MAX_CATEGORIES];
  TailorStepsForm form;
  TailorItemModel model; /* As the names tell it. TAILOR_ITEM_LOGISTIC where they do not. */
} TailorBankSteps;

/* Passes over the columns that are named in @ignored (nullable). */
void tailor_bank_steps_find (TailorBankSteps *self,
                             const TailorFrame *frame,
                             const char *const *ignored);
/* Whether @column is one of the steps, or belongs with them as mirt's d0 and ak1 do. */
gboolean
tailor_bank_steps_uses (const TailorBankSteps *self, const TailorFrame *frame, gsize column);

/* If the column called @name gives the weight of a category, as mirt's ak2 and TAM's B.Cat2.Dim1
 * do, returns that category, and else -1. @times_slope (out) says whether the slope is in it. */
int tailor_bank_name_get_weighted_category (const char *name, gboolean *times_slope);

/* The model with thresholds that @text names, or TAILOR_ITEM_LOGISTIC. */
TailorItemModel tailor_bank_parse_points_model (const char *text);
