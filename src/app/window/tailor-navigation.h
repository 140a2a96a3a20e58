/* The list of pages, in their groups. Choosing one activates win.page with its name. */

#pragma once

#include "app/page/tailor-page.h"

#define TAILOR_TYPE_NAVIGATION (tailor_navigation_get_type ())
G_DECLARE_FINAL_TYPE (TailorNavigation, tailor_navigation, TAILOR, NAVIGATION, AdwBin)

/* A @narrow one has icons only. */
GtkWidget *tailor_navigation_new (gboolean narrow);

/* @index is a place in tailor_page_list_classes(). */
void tailor_navigation_select (TailorNavigation *self, guint index);
/* Gives the page a dot, or takes it away. */
void tailor_navigation_set_has_news (TailorNavigation *self, guint index, gboolean has_news);
