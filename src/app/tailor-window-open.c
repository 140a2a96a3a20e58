/* Everything that brings data in: the chooser, the command line, drops and pasting. */

#include "app/tailor-window-private.h"

#include <glib/gi18n.h>

#include "app/data/tailor-importer.h"
#include "app/tailor-start-page.h"
#include "app/widgets/tailor-files.h"

#define ANY_DATASET (TAILOR_DATASET_RESPONSES | TAILOR_DATASET_SCORES | TAILOR_DATASET_BANK)

static void
take_responses (TailorWindow *self, const TailorDataset *dataset)
{
  g_autofree char *news = g_strdup_printf (_ ("Opened “%s”"), dataset->name);

  tailor_window_offer_undo (self, news);
  tailor_window_leave_project (self);
  tailor_session_set_dataset (self->session, dataset);
  /* Pasted answers are in no file. */
  if (dataset->path == NULL)
    tailor_session_set_dirty (self->session, TRUE);
  if (tailor_window_get_visible_page (self) == NULL)
    tailor_window_show_page (self, "run");
}

static void
offer_to_pages (TailorWindow *self, const TailorDataset *dataset)
{
  for (guint i = 0; i < self->pages->len; i++)
    {
      const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (self->pages->pdata[i]);

      if (klass->take_dataset != NULL && klass->take_dataset (self->pages->pdata[i], dataset))
        {
          tailor_window_show_page (self, klass->name);
          return;
        }
    }
}

static void
imported_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorWindow) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset = tailor_import_finish (result, &error);

  if (self->session == NULL)
    return;

  if (dataset == NULL)
    {
      tailor_session_report (self->session, error);
      return;
    }

  if (dataset->path != NULL)
    {
      g_autoptr (GFile) file = g_file_new_for_path (dataset->path);

      tailor_start_page_remember (file);
    }

  gtk_revealer_set_reveal_child (self->banner, FALSE);
  if (dataset->kind == TAILOR_DATASET_RESPONSES)
    take_responses (self, dataset);
  else
    offer_to_pages (self, dataset);
}

static gpointer
load_in_thread (gpointer input, TailorContext *context, GError **error)
{
  return tailor_project_load (input, tailor_context_get_cancellable (context), error);
}

static void
loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorWindow) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorProject) project =
      tailor_worker_run_finish (TAILOR_WORKER (source), result, &error);

  if (self->session == NULL)
    return;

  if (project == NULL)
    {
      tailor_session_report (self->session, error);
      return;
    }

  gtk_revealer_set_reveal_child (self->banner, FALSE);
  tailor_window_apply_project (self, project);
  g_set_object (&self->project_file, self->opening_file);
  self->saving_current = FALSE;
  tailor_start_page_remember (self->project_file);
  tailor_session_set_dirty (self->session, FALSE);
  tailor_window_update (self);
}

static void
load_project (TailorWindow *self)
{
  static const TailorWork work = { load_in_thread, g_object_unref,
                                   (GDestroyNotify) tailor_project_free };

  tailor_worker_run_async (tailor_session_get_file_worker (self->session), &work,
                           g_object_ref (self->opening_file), loaded_cb, g_object_ref (self));
}

void
tailor_window_open_file (TailorWindow *self, GFile *file)
{
  g_return_if_fail (TAILOR_IS_WINDOW (self) && G_IS_FILE (file));

  if (!tailor_project_is_file (file))
    {
      tailor_import_file_async (GTK_WIDGET (self), tailor_session_get_file_worker (self->session),
                                file, ANY_DATASET, imported_cb, g_object_ref (self));
      return;
    }

  tailor_worker_abandon (tailor_session_get_file_worker (self->session));
  g_set_object (&self->opening_file, file);
  tailor_window_settle (self, load_project);
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer user_data)
{
  if (file != NULL)
    tailor_window_open_file (TAILOR_WINDOW (widget), file);
}

void
tailor_window_choose_file (TailorWindow *self)
{
  const TailorFileFilter filters[] = {
    { _ ("All Files") },
    { _ ("Text Tables"), "csv tsv txt dat" },
    { _ ("Spreadsheets"), "xlsx" },
    { _ ("SPSS, Stata and SAS"), "sav zsav por dta sas7bdat xpt" },
    { _ ("Tailor Projects"), "tailor" },
    { NULL },
  };

  tailor_choose_file (GTK_WIDGET (self),
                      &(TailorFileQuestion){ _ ("Open Data or a Project"), NULL, filters },
                      file_chosen_cb, NULL, NULL);
}

/* @value holds a file or text. */
static void
open_value (TailorWindow *self, const GValue *value)
{
  if (G_VALUE_HOLDS (value, G_TYPE_FILE))
    tailor_window_open_file (self, g_value_get_object (value));
  else
    tailor_import_text_async (GTK_WIDGET (self), tailor_session_get_file_worker (self->session),
                              g_value_get_string (value), ANY_DATASET, imported_cb,
                              g_object_ref (self));
}

static void
pasted_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorWindow) self = user_data;
  const GValue *value = gdk_clipboard_read_value_finish (GDK_CLIPBOARD (source), result, NULL);

  if (self->session == NULL)
    return;

  if (value != NULL)
    open_value (self, value);
  else
    tailor_window_toast (self, _ ("Copy some cells from a spreadsheet first"));
}

void
tailor_window_paste (TailorWindow *self)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (self));
  const gboolean has_file =
      gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), G_TYPE_FILE);

  gdk_clipboard_read_value_async (clipboard, has_file ? G_TYPE_FILE : G_TYPE_STRING,
                                  G_PRIORITY_DEFAULT, NULL, pasted_cb, g_object_ref (self));
}

static gboolean
dropped_cb (TailorWindow *self, const GValue *value)
{
  open_value (self, value);

  return TRUE;
}

void
tailor_window_accept_drops (TailorWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_FILE, GDK_ACTION_COPY);

  g_signal_connect_swapped (target, "drop", G_CALLBACK (dropped_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self->toasts), GTK_EVENT_CONTROLLER (target));
}
