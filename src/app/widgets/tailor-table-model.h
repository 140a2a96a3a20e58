/* A window on a table's sorted rows, as a list model. A row's rank is its place in the sorted
 * order, and its position is its place in the window. Items stand for positions and hold nothing,
 * so scrolling, sorting or replacing the table rebuilds no widget; "cells-changed" () then asks for
 * the texts to be read again. */

#pragma once

#include <gio/gio.h>

#include "core/tailor-table.h"

#define TAILOR_TYPE_TABLE_MODEL (tailor_table_model_get_type ())
G_DECLARE_FINAL_TYPE (TailorTableModel, tailor_table_model, TAILOR, TABLE_MODEL, GObject)

/* Keeps a reference to @table (nullable). If it is to be sorted, it appears once it is. */
void tailor_table_model_set_table (TailorTableModel *self, const TailorTable *table);
/* Returns: (transfer none) (nullable): the one that was set last. */
const TailorTable *tailor_table_model_get_table (TailorTableModel *self);
/* Sorts in a worker, with missing values last. A @column of -1 restores the table's order. */
void tailor_table_model_sort (TailorTableModel *self, gssize column, gboolean descending);
/* Offers at most @n rows, from the rank @first on. */
void tailor_table_model_set_window (TailorTableModel *self, gsize first, guint n);
gsize tailor_table_model_get_first (TailorTableModel *self);
/* Of the whole table. */
gsize tailor_table_model_get_n_rows (TailorTableModel *self);

/* Both return -1 where there is none. */
gssize tailor_table_model_get_row (TailorTableModel *self, gsize rank);
gssize tailor_table_model_get_rank (TailorTableModel *self, gssize row);
/* Returns: (transfer full) (nullable): the cell as people read it. */
char *tailor_table_model_format (TailorTableModel *self, guint position, gsize column);

/* Returns: (transfer full): a cell for the screen, with a true minus sign as in the figures. */
char *tailor_table_format_cell (const TailorTable *table, gsize row, gsize column);
