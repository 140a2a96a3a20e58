/* The import dialog's cards for a column and for a code. Their menus activate "import.role" and
 * "import.meaning", each with a "(uu)" of the index in the preview and the choice. */

#pragma once

#include <gtk/gtk.h>

#include "io/tailor-preview.h"

/* Make the children of @box show @n columns of @preview from @first on, or all its codes. Cards
 * that are there are reused, so that the focus and the scrolling stay. */
void
tailor_import_cards_show_columns (GtkBox *box, const TailorPreview *preview, gsize first, gsize n);
void tailor_import_cards_show_codes (GtkFlowBox *box, const TailorPreview *preview);
