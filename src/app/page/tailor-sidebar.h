/* The settings of one page: whose answers, the page's own header, the form for its job, and the
 * command that repeats its result. */

#pragma once

#include "app/page/tailor-page.h"

#define TAILOR_TYPE_SIDEBAR (tailor_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TailorSidebar, tailor_sidebar, TAILOR, SIDEBAR, AdwBin)

/* Keeps a reference to @page. */
GtkWidget *tailor_sidebar_new (TailorPage *page);

/* Returns FALSE if a setting holds invalid input, and moves the focus there. */
gboolean tailor_sidebar_check (TailorSidebar *self);
