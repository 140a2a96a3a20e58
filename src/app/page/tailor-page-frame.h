/* What surrounds a page: its empty state, a spinner until its first result, and the error of its
 * last run with the remedies that it offers. */

#pragma once

#include "app/page/tailor-page.h"

#define TAILOR_TYPE_PAGE_FRAME (tailor_page_frame_get_type ())
G_DECLARE_FINAL_TYPE (TailorPageFrame, tailor_page_frame, TAILOR, PAGE_FRAME, AdwBin)

/* @page becomes its child. */
GtkWidget *tailor_page_frame_new (TailorPage *page);
