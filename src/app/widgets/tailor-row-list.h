/* A list of any length that shows a few rows at a time. Only those have widgets, and scrolling
 * changes what they show. GtkListView would make and lay out 200 rows at once. */

#pragma once

#include <gtk/gtk.h>

#define TAILOR_TYPE_ROW_LIST (tailor_row_list_get_type ())
G_DECLARE_FINAL_TYPE (TailorRowList, tailor_row_list, TAILOR, ROW_LIST, GtkBox)

/* Static data. */
typedef struct
{
  guint n_in_view;
  GtkWidget *(*make) (gpointer owner);
  /* Has a @row from make() show the entry at @place. */
  void (*fill) (gpointer owner, GtkWidget *row, gsize place);
} TailorRowKind;

/* @owner must outlive the list. */
void tailor_row_list_set_kind (TailorRowList *self, const TailorRowKind *kind, gpointer owner);
/* Fills the rows anew, for a list of @length entries. */
void tailor_row_list_show (TailorRowList *self, gsize length);
/* The place of the entry that is shown by the row that is, or holds, @widget. */
gsize tailor_row_list_get_place (TailorRowList *self, GtkWidget *widget);
