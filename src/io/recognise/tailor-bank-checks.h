/* What else a bank's table holds, beside the parameters that were found in it. */

#pragma once

#include "io/recognise/tailor-bank-columns.h"

/* Fails or asks if one of the other columns could change what the parameters mean. */
gboolean tailor_bank_check_columns (const TailorBankColumns *self,
                                    const TailorFrame *frame,
                                    TailorReading *reading,
                                    GError **error);
/* Fails if the rows show items with several categories. */
gboolean tailor_bank_check_rows (const TailorBankColumns *self,
                                 const TailorFrame *frame,
                                 TailorReading *reading,
                                 GError **error);
