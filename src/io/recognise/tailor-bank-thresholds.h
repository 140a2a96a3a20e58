/* From the steps in a row of a bank's table to an item's thresholds and model. */

#pragma once

#include "io/recognise/tailor-bank-item.h"

/* Settles the model of the items for which the table states none: by the user's word, the columns'
 * names, the order of the thresholds, or the @file_name. Asks where none of them tells. */
gboolean
tailor_bank_source_settle_model (TailorBankSource *self, const char *file_name, GError **error);

/* Gives @item, which has the row's slope and any location as the table states them, the steps of
 * that row. It then borrows @thresholds, which has room for TAILOR_MAX_CATEGORIES. */
gboolean tailor_bank_source_read_steps (const TailorBankSource *self,
                                        gsize row,
                                        TailorItem *item,
                                        double *thresholds,
                                        GError **error);
