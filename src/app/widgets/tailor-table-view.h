/* A table on a card: sortable, of any length, with a menu to copy and export it. Rows are always
 * numbered as in the table, however they are sorted.
 *
 * Signals:
 *   "row-selected" (guint row)   the user selected a row
 *   "row-activated" (guint row)  a double click, or Enter
 *
 * It asks for the height of a dozen rows at most, and scrolls within whatever it gets.
 *
 * Actions: table.copy ("tsv", "markdown" or "latex") and table.save. */

#pragma once

#include <adwaita.h>

#include "core/tailor-table.h"

#define TAILOR_TYPE_TABLE_VIEW (tailor_table_view_get_type ())
G_DECLARE_FINAL_TYPE (TailorTableView, tailor_table_view, TAILOR, TABLE_VIEW, AdwBin)

/* Keeps a reference to @table (nullable). If it has the columns of the one before, the sorting,
 * selection and scroll position stay. */
void tailor_table_view_set_table (TailorTableView *self, const TailorTable *table);
/* Returns: (transfer none) (nullable) */
const TailorTable *tailor_table_view_get_table (TailorTableView *self);

/* Selects @row and scrolls to it, with no signal. -1 selects none. */
void tailor_table_view_select (TailorTableView *self, gssize row);
/* Returns -1 if no row is selected. */
gssize tailor_table_view_get_selected (TailorTableView *self);

/* Shows @widget in place of the table's title. */
void tailor_table_view_set_title_widget (TailorTableView *self, GtkWidget *widget);
