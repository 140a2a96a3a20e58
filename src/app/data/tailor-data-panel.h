/* The top of the sidebar on the pages about the data: the open file, its import options and the
 * excluded items. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-document.h"

#define TAILOR_TYPE_DATA_PANEL (tailor_data_panel_get_type ())
G_DECLARE_FINAL_TYPE (TailorDataPanel, tailor_data_panel, TAILOR, DATA_PANEL, GtkBox)

/* Keeps a reference to @document. */
GtkWidget *tailor_data_panel_new (TailorDocument *document);
