/* Choosing the files of the two tests, on any page that works on them. */

#pragma once

#include "app/model/tailor-test-pair.h"
#include "app/page/tailor-page.h"

/* Returns: (transfer none): the analysis that holds the pair of @page's session. */
TailorAnalysis *tailor_page_get_pair (TailorPage *page);

/* Gives @page and its sidebar's header these actions:
 *
 *   chooser.open, chooser.close  for the TailorTestSide that is their target
 *   chooser.open-and-swap        opens a file for X, and then lets the tests change places
 *   chooser.swap */
void tailor_pair_files_add_actions (TailorPage *page);

/* A row that shows the file of a test, with buttons to open and close it. It reads @absent, which
 * is static, while there is none. */
GtkWidget *
tailor_pair_files_new_row (TailorAnalysis *pair, TailorTestSide side, const char *absent);
GtkWidget *tailor_pair_files_new_swap_button (void);
