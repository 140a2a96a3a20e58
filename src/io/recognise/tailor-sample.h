/* The first rows of a grid, by which headers, titles and summaries are told from data. */

#pragma once

#include "io/recognise/tailor-words.h"
#include "io/tailor-grid.h"

#define TAILOR_SAMPLE_ROWS 64
#define TAILOR_SAMPLE_COLUMNS 512

typedef struct
{
  const TailorGrid *grid;
  gsize rows[TAILOR_SAMPLE_ROWS]; /* None is empty. */
  gsize n_rows;
  gsize n_columns;
  gsize width;                                 /* Of a typical row. */
  TailorCellKind kinds[TAILOR_SAMPLE_COLUMNS]; /* What each column mostly holds. */
  gboolean binary[TAILOR_SAMPLE_COLUMNS];
} TailorSample;

typedef enum
{
  TAILOR_ROW_DATA,
  TAILOR_ROW_KEY,
  TAILOR_ROW_MAXIMUM,
  TAILOR_ROW_ASIDE, /* A title, a second header, a summary or a footnote. */
} TailorRowKind;

void tailor_sample_init (TailorSample *self, const TailorGrid *grid);
/* The row of the grid that names the columns, or -1. */
gssize tailor_sample_find_header (const TailorSample *self);
/* Whether @row, which has no label, holds a choice for the items that are named in @header below
 * it. */
gboolean tailor_sample_could_be_bare_key (const TailorSample *self, gsize row, gsize header);
/* What a row near the top or the bottom of the table is. @neighbour is a row further inside, and
 * @set_apart says whether an empty row lies between it and the table. */
TailorRowKind tailor_sample_classify_row (const TailorSample *self,
                                          gsize row,
                                          gsize neighbour,
                                          gboolean at_top,
                                          gboolean set_apart);

/* Returns: (transfer none): the first text in @row, or "". */
const char *tailor_row_get_label (const TailorGrid *grid, gsize row);
/* Whether @row has the surname Key, written so, beside scores and not choices. */
gboolean tailor_row_is_person_called_key (const TailorGrid *grid, gsize row);
