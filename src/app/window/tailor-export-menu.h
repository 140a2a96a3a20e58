/* The export menu, which follows from what a page's result holds. Its items activate the window's
 * actions with the name of a figure, table or output, which these functions find in the result. */

#pragma once

#include "app/page/tailor-page.h"

GMenuModel *tailor_export_menu_new (TailorPage *page);

/* An empty @name stands for the first figure. */
void tailor_export_figure_of (TailorPage *page, const char *name);
void tailor_export_table_of (TailorPage *page, const char *name);
void tailor_export_output_of (TailorPage *page, const char *name);
