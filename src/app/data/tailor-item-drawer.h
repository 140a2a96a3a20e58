/* The selected item alone, under whichever page is on show. It is there while an item of the open
 * answers is selected, as a bar that can be opened. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-document.h"

#define TAILOR_TYPE_ITEM_DRAWER (tailor_item_drawer_get_type ())
G_DECLARE_FINAL_TYPE (TailorItemDrawer, tailor_item_drawer, TAILOR, ITEM_DRAWER, GtkBox)

/* Keeps a reference to @document. */
GtkWidget *tailor_item_drawer_new (TailorDocument *document);
/* Says whether the page on show is about the open answers, and whether it has room to spare. */
void tailor_item_drawer_suit_page (TailorItemDrawer *self, gboolean is_wanted, gboolean opens);
