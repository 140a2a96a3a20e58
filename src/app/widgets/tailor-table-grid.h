/* The titles and cells of a table of any length. Only the rows in view have widgets, and scrolling
 * or sorting changes their text. GtkColumnView would make and lay out 200 rows of them. Rows are
 * always numbered as in the table, however they are sorted.
 *
 * Signals:
 *   "row-selected" (guint row)   the user selected a row
 *   "row-activated" (guint row)  a double click, or Enter */

#pragma once

#include "app/widgets/tailor-table-header.h"

#define TAILOR_TYPE_TABLE_GRID (tailor_table_grid_get_type ())
G_DECLARE_FINAL_TYPE (TailorTableGrid, tailor_table_grid, TAILOR, TABLE_GRID, GtkWidget)

/* As the functions of TailorTableView. */
void tailor_table_grid_set_table (TailorTableGrid *self, const TailorTable *table);
const TailorTable *tailor_table_grid_get_table (TailorTableGrid *self);
void tailor_table_grid_select (TailorTableGrid *self, gssize row);
gssize tailor_table_grid_get_selected (TailorTableGrid *self);
