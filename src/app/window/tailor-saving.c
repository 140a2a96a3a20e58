#include "app/window/tailor-saving.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-files.h"
#include "project/tailor-project.h"

static gboolean
is_about_previous (TailorDocument *document)
{
  return tailor_document_get_question (document) == TAILOR_QUESTION_SAVE_PREVIOUS;
}

/* Returns: (nullable): the name of the work that saving would write. */
static const char *
get_work_name (TailorDocument *document)
{
  return is_about_previous (document) ? tailor_document_get_previous_name (document)
                                      : tailor_document_get_name (document);
}

/* A project may be open in two windows, so its own file is left to the document's check for
 * changes. */
static void
save_to (GtkWidget *parent, GFile *file, gpointer document)
{
  GFile *own = is_about_previous (document) ? NULL : tailor_document_get_file (document);
  g_autoptr (GError) error = NULL;

  if (file != NULL && tailor_check_output (file, own == NULL || !g_file_equal (file, own), &error))
    {
      tailor_document_save (document, file);
      return;
    }

  tailor_document_cancel (document);
  if (error != NULL)
    tailor_document_report (document, error);
}

static char *
suggest_name (TailorDocument *document)
{
  const char *name = get_work_name (document);
  g_autofree char *stem = g_strdup (name != NULL ? name : _ ("Untitled"));
  char *dot = strrchr (stem, '.');

  if (dot != NULL)
    *dot = '\0';

  return g_strconcat (stem, TAILOR_PROJECT_SUFFIX, NULL);
}

void
tailor_save_document (GtkWindow *parent, TailorDocument *document, gboolean ask_for_file)
{
  const TailorFileFilter filters[] = { { _ ("Tailor Projects"), "tailor" }, { NULL } };
  g_autofree char *name = suggest_name (document);

  if (!ask_for_file && tailor_document_get_file (document) != NULL)
    save_to (GTK_WIDGET (parent), tailor_document_get_file (document), document);
  else
    tailor_choose_file (GTK_WIDGET (parent),
                        &(TailorFileQuestion){ _ ("Save Project"), name, filters }, save_to,
                        g_object_ref (document), g_object_unref);
}

static void
answered_cb (GtkWindow *dialog, const char *response, TailorDocument *document)
{
  GtkWindow *parent = gtk_window_get_transient_for (dialog);

  /* The dialog would otherwise keep a pointer to a window that may be about to close. */
  gtk_window_set_transient_for (dialog, NULL);

  if (g_str_equal (response, "save"))
    tailor_save_document (parent, document,
                          tailor_document_get_question (document) != TAILOR_QUESTION_SAVE_CURRENT);
  else if (g_str_equal (response, "discard"))
    tailor_document_agree (document);
  else
    tailor_document_cancel (document);
}

static void
put_question (AdwMessageDialog *dialog, TailorDocument *document)
{
  const char *name = get_work_name (document) != NULL ? get_work_name (document) : _ ("Untitled");

  switch (tailor_document_get_question (document))
    {
    case TAILOR_QUESTION_SAVE_PREVIOUS:
      adw_message_dialog_set_heading (dialog, _ ("Save the Previous Work?"));
      adw_message_dialog_format_body (
          dialog,
          _ ("The work on “%s” that was replaced earlier has not been saved. Whatever is not saved "
             "will be lost."),
          name);
      adw_message_dialog_set_response_label (dialog, "save", _ ("Save _As…"));
      break;
    case TAILOR_QUESTION_OVERWRITE:
      adw_message_dialog_set_heading (dialog, _ ("The Project Has Changed"));
      adw_message_dialog_format_body (
          dialog,
          _ ("Another window or program has changed “%s” since it was opened or saved here. "
             "Replacing it will lose those changes."),
          name);
      adw_message_dialog_set_response_label (dialog, "discard", _ ("_Replace"));
      adw_message_dialog_set_response_label (dialog, "save", _ ("Save _As…"));
      break;
    default:
      adw_message_dialog_set_heading (dialog, _ ("Save This Work?"));
      adw_message_dialog_set_body (dialog,
                                   _ ("A project keeps the data, settings and results of every "
                                      "page. Whatever is not saved will be lost."));
    }
}

GtkWindow *
tailor_question_dialog_new (GtkWindow *parent, TailorDocument *document)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, NULL, NULL));

  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "discard", _ ("_Discard"),
                                    "save", _ ("_Save"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  adw_message_dialog_set_close_response (dialog, "cancel");
  put_question (dialog, document);
  g_signal_connect_object (dialog, "response", G_CALLBACK (answered_cb), document, 0);

  return GTK_WINDOW (dialog);
}
