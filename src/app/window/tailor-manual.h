/* The manual, in a window of its own. Its pages are those of docs/, which are built into the
 * program. */

#pragma once

#include <adwaita.h>

/* @address is a page with perhaps a heading, as in "user-guide.md#open-data". */
void tailor_manual_present (GtkWindow *parent, const char *address);
