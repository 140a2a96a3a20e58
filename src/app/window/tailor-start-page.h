/* What a new window shows: ways to begin, examples and recent files. It only names the window's
 * actions. */

#pragma once

#include <adwaita.h>

#define TAILOR_TYPE_START_PAGE (tailor_start_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorStartPage, tailor_start_page, TAILOR, START_PAGE, AdwBin)

/* Puts @file at the top of the recent files. */
void tailor_start_page_remember (GFile *file);
