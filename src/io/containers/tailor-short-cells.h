/* A short cut past libcsv for what makes up nearly all of a response file: unquoted cells, most
 * of a few characters. It changes nothing but the speed. */

#pragma once

#include "io/tailor-grid.h"

typedef struct
{
  guint64 text; /* With its separator, so never 0. */
  guint32 column;
  guint8 code;
} TailorShortCell;

/* Remembers the codes of short texts, under a hash of the text plus the column. So the same text in
 * column after column, such as NA, has slot after slot. Start from all zeros. */
typedef struct
{
  TailorShortCell slots[1 << 16];
} TailorShortCells;

/* From @at, the start of a cell after a separator, adds such cells and their rows to @grid. Returns
 * the start of the first cell that it leaves, which also follows a separator, and is before @end.
 */
const char *tailor_short_cells_add (TailorShortCells *self,
                                    TailorGrid *grid,
                                    const char *at,
                                    const char *end,
                                    char separator);
