/* The pages of a document: the navigation list, the page on show with the player beneath it, and
 * its settings at the far side. The list narrows to icons where the pages need the room.
 *
 * Properties: "page" (read-only) and "show-settings".
 * Signal: "changed" (), when the page on show, or the state of its analysis, has. */

#pragma once

#include "app/page/tailor-page.h"

#define TAILOR_TYPE_WORKSPACE (tailor_workspace_get_type ())
G_DECLARE_FINAL_TYPE (TailorWorkspace, tailor_workspace, TAILOR, WORKSPACE, GtkWidget)

TailorWorkspace *tailor_workspace_new (TailorDocument *document);

/* All (transfer none). The pages are in the order of the list; an unknown @name finds NULL. */
TailorPage *tailor_workspace_get_page (TailorWorkspace *self);
const GPtrArray *tailor_workspace_get_pages (TailorWorkspace *self);
TailorPage *tailor_workspace_find_page (TailorWorkspace *self, const char *name);

void tailor_workspace_show_page (TailorWorkspace *self, TailorPage *page);
/* Shows a page of @analysis, or for NULL the first of all. */
void tailor_workspace_show_analysis (TailorWorkspace *self, TailorAnalysis *analysis);
/* Returns FALSE if a setting of the page holds invalid input, and shows it. */
gboolean tailor_workspace_check_settings (TailorWorkspace *self);

/* Which page is on show, and how each shows its result. The "a{sv}" @view is (nullable). */
void tailor_workspace_store_view (TailorWorkspace *self, GVariantDict *view);
void tailor_workspace_restore_view (TailorWorkspace *self, GVariant *view);
