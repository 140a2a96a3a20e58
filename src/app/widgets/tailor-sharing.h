/* Copying and exporting figures and tables, with the slow part in a worker. Each keeps its own
 * reference, and reports through the window of @widget. */

#pragma once

#include <gtk/gtk.h>

#include "io/tailor-table-writer.h"
#include "plot/tailor-figure.h"

/* Puts the figure on the clipboard, as an image on white. */
void tailor_copy_figure (GtkWidget *widget, const TailorFigure *figure);
/* Asks for a file, and saves the figure's numbers as CSV. */
void tailor_save_figure_numbers (GtkWidget *widget, const TailorFigure *figure);

void tailor_copy_table (GtkWidget *widget, const TailorTable *table, TailorTableFormat format);
/* Asks for a file, and saves the table as CSV. */
void tailor_save_table (GtkWidget *widget, const TailorTable *table);

/* Returns: (transfer full): the pixels of the image @surface, which it takes over. */
GdkTexture *tailor_texture_new_for_surface (cairo_surface_t *surface);
