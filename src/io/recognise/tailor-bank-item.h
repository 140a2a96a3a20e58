/* One row of a bank's table as an item: whatever their form, its parameters become a, b, c and d in
 * the logistic metric. */

#pragma once

#include "io/recognise/tailor-bank-columns.h"
#include "irt/tailor-item.h"

/* A table, and how it is to be read. It owns nothing. */
typedef struct
{
  const TailorFrame *frame;
  TailorReading *reading;
  TailorBankColumns found;
  TailorBankDifficulty stated; /* By the user. */
  double scaling;              /* The user's D, or NAN. */
  gsize status;                /* The column in which Winsteps says how it estimated an item. */
} TailorBankSource;

static inline gboolean
tailor_bank_source_has (const TailorBankSource *self, TailorBankParameter parameter)
{
  return self->found.columns[parameter] != TAILOR_NO_COLUMN;
}

/* Fails, and names the cell, where a value is no number or is out of its range. @item may borrow
 * @thresholds and @further, which have room for TAILOR_MAX_CATEGORIES and TAILOR_MAX_ABILITIES. */
gboolean tailor_bank_source_read_item (const TailorBankSource *self,
                                       gsize row,
                                       TailorItem *item,
                                       double *thresholds,
                                       double *further,
                                       GError **error);
