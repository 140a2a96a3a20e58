/* The dialogs about saving a @document: choosing its file, and its questions about unsaved work. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-document.h"

/* Saves to its own file. It asks for one if it has none, or @ask_for_file. */
void tailor_save_document (GtkWindow *parent, TailorDocument *document, gboolean ask_for_file);

/* Returns: (transfer none): a dialog that puts the document's question, and acts on the answer. */
GtkWindow *tailor_question_dialog_new (GtkWindow *parent, TailorDocument *document);
