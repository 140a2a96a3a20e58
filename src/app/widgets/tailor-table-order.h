/* A table and the order of its rows, which a worker sorts. A row's rank is its place in that order.
 *
 * Signal: "changed" (), when another table or order has come on view. */

#pragma once

#include <gio/gio.h>

#include "core/tailor-table.h"

#define TAILOR_TYPE_TABLE_ORDER (tailor_table_order_get_type ())
G_DECLARE_FINAL_TYPE (TailorTableOrder, tailor_table_order, TAILOR, TABLE_ORDER, GObject)

/* Keeps a reference to @table (nullable). If it is to be sorted, it appears once it is. */
void tailor_table_order_set_table (TailorTableOrder *self, const TailorTable *table);
/* Returns: (transfer none) (nullable): the one that was set last. */
const TailorTable *tailor_table_order_get_table (TailorTableOrder *self);
/* Missing values come last. A @column of -1 restores the table's own order. */
void tailor_table_order_sort (TailorTableOrder *self, gssize column, gboolean descending);

/* The rest concern the table on view. */
gsize tailor_table_order_get_n_rows (TailorTableOrder *self);
/* Both return -1 where there is none. */
gssize tailor_table_order_get_row (TailorTableOrder *self, gsize rank);
gssize tailor_table_order_get_rank (TailorTableOrder *self, gssize row);
/* Returns: (transfer full) (nullable): the cell as people read it. */
char *tailor_table_order_format (TailorTableOrder *self, gsize rank, gsize column);

/* Returns: (transfer full): a cell for the screen, with a true minus sign as in the figures. */
char *tailor_table_format_cell (const TailorTable *table, gsize row, gsize column);
