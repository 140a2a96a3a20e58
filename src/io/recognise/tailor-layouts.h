/* What a frame can hold. Each `matches` tells its layout from names and contents, and each `read`
 * fills its part of a dataset. */

#pragma once

#include "io/recognise/tailor-columns.h"
#include "io/tailor-dataset.h"

gboolean tailor_wide_read (TailorFrame *frame,
                           TailorDataset *dataset,
                           TailorReading *reading,
                           GError **error);

gboolean tailor_long_matches (const TailorFrame *frame);
gboolean tailor_long_read (TailorFrame *frame,
                           TailorDataset *dataset,
                           TailorReading *reading,
                           GError **error);

gboolean tailor_score_table_matches (const TailorFrame *frame);
gboolean tailor_score_table_read (TailorFrame *frame,
                                  TailorDataset *dataset,
                                  TailorReading *reading,
                                  GError **error);

/* The questions, choices and keys of a live test, which the reader of banks refuses by name. */
gboolean tailor_question_sheet_matches (const TailorFrame *frame);

gboolean tailor_bank_table_matches (const TailorFrame *frame);
gboolean tailor_bank_table_read (TailorFrame *frame,
                                 TailorDataset *dataset,
                                 TailorReading *reading,
                                 GError **error);
