/* Everything that brings data or a project into a @document: the chooser, the command line, drops
 * and pasting. Dialogs appear over the window of @parent. */

#pragma once

#include <gtk/gtk.h>

#include "app/model/tailor-document.h"

/* If that fails, the error is shown and nothing else changes. */
void tailor_open_file (GtkWidget *parent, TailorDocument *document, GFile *file);
void tailor_open_chosen_file (GtkWidget *parent, TailorDocument *document);
/* Opens the file or the cells on the clipboard. */
void tailor_open_clipboard (GtkWidget *parent, TailorDocument *document);
/* Opens the files that are dropped on @parent, which @document must outlive. */
void tailor_open_drops (GtkWidget *parent, TailorDocument *document);
/* Opens @file as a dataset, even if a page would take it as it is. */
void tailor_open_as_data (GtkWidget *parent, TailorDocument *document, GFile *file);
