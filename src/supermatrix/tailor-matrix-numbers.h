/* The numbers of a supermatrix, for other programs. */

#pragma once

#include "core/tailor-table.h"
#include "supermatrix/tailor-matrix-tile.h"

/* Returns: (transfer full): a row for each cell of @tiles, null blocks left out. Where they have
 * more than 250,000 cells, a row for each bin, of up to 200 by 200 in a tile. If
 * @context is cancelled, the table is incomplete. */
TailorTable *tailor_matrix_to_table (const TailorSupermatrix *matrix,
                                     const TailorTile *tiles,
                                     gsize n_tiles,
                                     TailorContext *context);

#define TAILOR_MATRIX_MAX_WRITTEN 20000

/* Writes the square as it is printed, with labels and scores. Fails with TAILOR_ERROR_LIMIT past
 * TAILOR_MATRIX_MAX_WRITTEN rows. */
gboolean tailor_matrix_write_csv (const TailorSupermatrix *matrix,
                                  GOutputStream *stream,
                                  GCancellable *cancellable,
                                  GError **error);
