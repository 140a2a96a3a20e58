/* Answers and item banks as CSV, in the forms that tailor_dataset_load() reads back. */

#pragma once

#include <gio/gio.h>

#include "io/tailor-dataset.h"

/* A header, an id column, and cells of 1, 0 or nothing. @answers must have labels. */
gboolean tailor_answers_write_csv (const TailorAnswers *answers,
                                   GOutputStream *stream,
                                   GCancellable *cancellable,
                                   GError **error);
/* The same, with the persons' variables after their ids. */
gboolean tailor_answers_write_csv_with_variables (const TailorAnswers *answers,
                                                  GOutputStream *stream,
                                                  GCancellable *cancellable,
                                                  GError **error);
/* A row for each item, with its name and its attributes, as the setting "item-info" takes it. */
gboolean tailor_answers_write_item_info (const TailorAnswers *answers,
                                         GOutputStream *stream,
                                         GCancellable *cancellable,
                                         GError **error);
/* The same for a @bank whose items have names. */
gboolean tailor_bank_write_item_info (const TailorBank *bank,
                                      GOutputStream *stream,
                                      GCancellable *cancellable,
                                      GError **error);

/* The columns item, a, b, c, d and scaling, which is the constant D and always 1. */
gboolean tailor_bank_write_csv (const TailorBank *bank,
                                GOutputStream *stream,
                                GCancellable *cancellable,
                                GError **error);

/* Either of those, or a score table's columns score and count. */
gboolean tailor_dataset_write_csv (const TailorDataset *dataset,
                                   GOutputStream *stream,
                                   GCancellable *cancellable,
                                   GError **error);
