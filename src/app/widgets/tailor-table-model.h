/* A table's rows as a list model. Its items stand for positions and hold nothing, so sorting or
 * replacing the table rebuilds no widget; "cells-changed" () then asks for the texts to be read
 * again.
 *
 * A list view makes widgets for 200 rows at once, which would stall the window. The model therefore
 * starts short, and grows when it is told to. */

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
/* Offers up to @n more rows. Returns whether any are still held back. */
gboolean tailor_table_model_grow (TailorTableModel *self, gsize n);

/* Both return -1 where there is none. */
gssize tailor_table_model_get_row (TailorTableModel *self, guint position);
gssize tailor_table_model_find_row (TailorTableModel *self, gssize row);
/* Returns: (transfer full) (nullable): the cell as people read it. */
char *tailor_table_model_format (TailorTableModel *self, guint position, gsize column);
