/* The titles of a table's columns, which sort it when they are pressed. It also makes the cells, so
 * that they line up beneath their titles.
 *
 * Signal: "sort" (guint column, gboolean descending). */

#pragma once

#include <gtk/gtk.h>

#include "core/tailor-table.h"

#define TAILOR_TYPE_TABLE_HEADER (tailor_table_header_get_type ())
G_DECLARE_FINAL_TYPE (TailorTableHeader, tailor_table_header, TAILOR, TABLE_HEADER, GtkBox)

/* More are not shown. */
#define TAILOR_TABLE_MAX_COLUMNS 40

/* Shows the columns of @table (nullable), unsorted. Cells made before must go. */
void tailor_table_header_set_columns (TailorTableHeader *self, const TailorTable *table);
/* Widens the columns for @table, which has the same ones. They never shrink, so as to hold still.
 */
void tailor_table_header_fit (TailorTableHeader *self, const TailorTable *table);

/* Returns a box with a GtkInscription for each column. */
GtkWidget *tailor_table_header_new_cells (TailorTableHeader *self);
/* Shows @text (nullable) in such a @cell of @column. */
void tailor_table_header_fill_cell (TailorTableHeader *self,
                                    gsize column,
                                    GtkInscription *cell,
                                    const char *text);
