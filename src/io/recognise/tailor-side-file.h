/* A small table that a setting names beside the responses: the key, or the items' attributes. */

#pragma once

#include "io/tailor-grid.h"
#include "io/tailor-reading.h"

/* Reads the file that @setting names; of a workbook, the first sheet whose name has one of
 * @sheet_words, or else the first of all. An error does not name the file. */
TailorGrid *tailor_side_file_read (const char *setting,
                                   const char *sheet_words,
                                   TailorReading *reading,
                                   GError **error);
/* Returns: (transfer none): the name of that file in quotation marks, for messages. */
const char *tailor_side_file_quote (const char *setting, TailorReading *reading);
