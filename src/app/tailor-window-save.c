/* Saving projects, and asking before unsaved work is lost. */

#include "app/tailor-window-private.h"

#include <glib/gi18n.h>

#include "app/tailor-start-page.h"
#include "app/widgets/tailor-files.h"

typedef struct
{
  TailorProject *project;
  GFile *file;
} Saving;

static void
saving_free (gpointer data)
{
  Saving *saving = data;

  tailor_project_free (saving->project);
  g_object_unref (saving->file);
  g_free (saving);
}

static gpointer
save_in_thread (gpointer input, TailorContext *context, GError **error)
{
  const Saving *saving = input;

  if (!tailor_project_save (saving->project, saving->file, tailor_context_get_cancellable (context),
                            error))
    return NULL;

  return g_object_ref (saving->file);
}

static void
saved_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorWindow) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) file = tailor_worker_run_finish (TAILOR_WORKER (source), result, &error);
  const TailorWindowFunc next = self->after_saving;

  self->after_saving = NULL;
  if (self->session == NULL)
    return;

  if (file == NULL)
    {
      tailor_session_set_dirty (self->session, TRUE);
      tailor_session_report (self->session, error);
      return;
    }

  tailor_start_page_remember (file);
  if (self->saving_current)
    g_set_object (&self->project_file, file);
  tailor_window_update (self);
  tailor_window_toast (self, _ ("Project saved"));
  if (next != NULL && self->ask_again)
    tailor_window_settle (self, next);
  else if (next != NULL)
    next (self);
}

void
tailor_window_save_project (TailorWindow *self, GFile *file)
{
  static const TailorWork work = { save_in_thread, saving_free, g_object_unref };
  Saving *saving;

  g_return_if_fail (TAILOR_IS_WINDOW (self) && !tailor_worker_is_busy (self->saver));

  saving = g_new (Saving, 1);
  *saving = (Saving){ tailor_window_gather_project (self), g_object_ref (file) };

  /* Now, so that a result that arrives meanwhile counts as unsaved. */
  tailor_session_set_dirty (self->session, FALSE);
  self->saving_current = TRUE;
  tailor_worker_run_async (self->saver, &work, saving, saved_cb, g_object_ref (self));
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer user_data)
{
  if (file != NULL)
    tailor_window_save (TAILOR_WINDOW (widget), file, (TailorWindowFunc) user_data);
}

static char *
suggest_name (TailorWindow *self)
{
  const TailorDataset *dataset = tailor_session_get_examinees (self->session);
  g_autofree char *stem = g_strdup (dataset != NULL ? dataset->name : _ ("Untitled"));

  if (self->project_file != NULL)
    return tailor_window_dup_project_name (self);

  if (strrchr (stem, '.') != NULL)
    *strrchr (stem, '.') = '\0';

  return g_strconcat (stem, TAILOR_PROJECT_SUFFIX, NULL);
}

void
tailor_window_save (TailorWindow *self, GFile *file, TailorWindowFunc func)
{
  const TailorFileFilter filters[] = { { _ ("Tailor Projects"), "tailor" }, { NULL } };
  g_autofree char *name = NULL;

  if (file != NULL)
    {
      self->after_saving = func;
      self->ask_again = FALSE;
      tailor_window_save_project (self, file);
      return;
    }

  name = suggest_name (self);
  tailor_choose_file (GTK_WIDGET (self), &(TailorFileQuestion){ _ ("Save Project"), name, filters },
                      file_chosen_cb, (gpointer) func, NULL);
}

static void
answered_cb (AdwMessageDialog *dialog, const char *response, gpointer user_data)
{
  TailorWindow *self = TAILOR_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (dialog)));
  const TailorWindowFunc func = (TailorWindowFunc) user_data;

  /* The dialog would otherwise keep a pointer to a window that is about to close. */
  gtk_window_set_transient_for (GTK_WINDOW (dialog), NULL);

  if (g_str_equal (response, "save"))
    tailor_window_save (self, self->project_file, func);
  else if (g_str_equal (response, "discard"))
    func (self);
}

static void
ask_to_save (TailorWindow *self, TailorWindowFunc func)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (TAILOR_RESOURCE_PATH "/tailor-unsaved.ui");
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));

  gtk_window_set_transient_for (dialog, GTK_WINDOW (self));
  g_signal_connect (dialog, "response", G_CALLBACK (answered_cb), (gpointer) func);
  gtk_window_present (dialog);
}

void
tailor_window_settle (TailorWindow *self, TailorWindowFunc func)
{
  if (tailor_worker_is_busy (self->saver))
    {
      self->after_saving = func;
      self->ask_again = TRUE;
    }
  else if (tailor_session_is_dirty (self->session))
    ask_to_save (self, func);
  else
    func (self);
}
