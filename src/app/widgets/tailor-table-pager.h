/* Scrolls a GtkColumnView over a TailorTableModel by moving the model's window, so that only the
 * rows in view have widgets. Left to itself, GTK makes 200 rows of them, and lays them all out.
 *
 * Signal: "move-selection" (int rows), for the arrow, page, Home and End keys. */

#pragma once

#include <gtk/gtk.h>

#include "app/widgets/tailor-table-model.h"

#define TAILOR_TYPE_TABLE_PAGER (tailor_table_pager_get_type ())
G_DECLARE_FINAL_TYPE (TailorTablePager, tailor_table_pager, TAILOR, TABLE_PAGER, GtkWidget)

/* @view shows @model, and becomes its child. */
GtkWidget *tailor_table_pager_new (GtkColumnView *view, TailorTableModel *model);

/* Scrolls as little as brings the row of @rank into view. */
void tailor_table_pager_reveal (TailorTablePager *self, gsize rank, gboolean take_focus);
