#include "app/widgets/tailor-files.h"

#include <glib/gi18n.h>

#include "app/model/tailor-snapshot.h"
#include "project/tailor-stored-work.h"

/* The caller's data, on its way through a chooser or a worker. */
typedef struct
{
  gpointer data;
  GDestroyNotify free;
} Closure;

typedef struct
{
  GtkFileChooserNative *chooser;
  GtkWidget *widget;
  TailorFileChosenFunc callback;
  Closure closure;
} Choice;

typedef struct
{
  GFile *file;
  TailorSaveFunc save;
  Closure closure;
} Saving;

typedef struct
{
  TailorWriteFunc write;
  Closure closure;
} Writing;

G_DEFINE_INTERFACE (TailorFileHolder, tailor_file_holder, GTK_TYPE_WINDOW)

static void
tailor_file_holder_default_init (TailorFileHolderInterface *iface)
{
}

gboolean
tailor_check_output (GFile *file, gboolean with_projects, GError **error)
{
  g_autoptr (TailorFileGuard) guard = tailor_file_guard_new ();
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  g_autofree char *name = tailor_file_dup_name (file);

  for (const GList *link = windows; link != NULL; link = link->next)
    if (TAILOR_IS_FILE_HOLDER (link->data))
      TAILOR_FILE_HOLDER_GET_IFACE (link->data)->guard_files (link->data, guard, with_projects);
  if (tailor_file_guard_add_output (guard, g_file_peek_path (file), NULL))
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               _ ("“%s” is open in Tailor, so it was not replaced. Choose another name."), name);

  return FALSE;
}

static void
closure_clear (const Closure *self)
{
  if (self->free != NULL)
    self->free (self->data);
}

static void
choice_free (Choice *self)
{
  GtkNativeDialog *chooser = GTK_NATIVE_DIALOG (self->chooser);

  g_signal_handlers_disconnect_by_data (self->widget, self);
  g_signal_handlers_disconnect_by_data (chooser, self);
  gtk_native_dialog_destroy (chooser);
  g_object_unref (chooser);
  closure_clear (&self->closure);
  g_object_unref (self->widget);
  g_free (self);
}

static void
response_cb (Choice *self, int response)
{
  g_autoptr (GFile) file = NULL;

  if (response == GTK_RESPONSE_ACCEPT)
    file = gtk_file_chooser_get_file (GTK_FILE_CHOOSER (self->chooser));
  g_signal_handlers_disconnect_by_data (self->widget, self);
  self->callback (self->widget, file, self->closure.data);
  choice_free (self);
}

static void
add_filter (GtkFileChooser *chooser, const TailorFileFilter *spec)
{
  g_autoptr (GtkFileFilter) filter = gtk_file_filter_new ();
  g_auto (GStrv) suffixes = g_strsplit (spec->suffixes != NULL ? spec->suffixes : "", " ", -1);

  gtk_file_filter_set_name (filter, spec->name);
  for (char **suffix = suffixes; *suffix != NULL; suffix++)
    gtk_file_filter_add_suffix (filter, *suffix);
  if (spec->suffixes == NULL)
    gtk_file_filter_add_pattern (filter, "*");
  gtk_file_chooser_add_filter (chooser, filter);
}

void
tailor_choose_file (GtkWidget *widget,
                    const TailorFileQuestion *question,
                    TailorFileChosenFunc callback,
                    gpointer data,
                    GDestroyNotify free_data)
{
  Choice *self = g_new (Choice, 1);
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      question->title, GTK_WINDOW (gtk_widget_get_root (widget)),
      question->name != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, NULL,
      NULL);

  *self = (Choice){ chooser, g_object_ref (widget), callback, { data, free_data } };
  for (const TailorFileFilter *filter = question->filters; filter && filter->name; filter++)
    add_filter (GTK_FILE_CHOOSER (chooser), filter);
  if (question->name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), question->name);

  g_signal_connect_swapped (chooser, "response", G_CALLBACK (response_cb), self);
  g_signal_connect_swapped (widget, "unrealize", G_CALLBACK (choice_free), self);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
tailor_widget_report (GtkWidget *widget, const char *news, const GError *error)
{
  if (gtk_widget_get_realized (widget))
    gtk_widget_activate_action (widget, error != NULL ? "win.error" : "win.toast", "s",
                                error != NULL ? error->message : news);
  else if (error != NULL)
    g_printerr ("%s\n", error->message);
}

static void
save_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Saving *self = data;
  GError *error = NULL;

  if (tailor_stored_work_check (self->file, NULL, NULL, &error)
      && self->save (self->file, self->closure.data, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

/* The task has no source object, lest the worker be the one to let go of the window. */
static void
saved_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) window = user_data;
  Saving *self = g_task_get_task_data (G_TASK (result));
  g_autofree char *name = tailor_file_dup_name (self->file);
  g_autofree char *news = g_strdup_printf (_ ("Saved “%s”"), name);
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  tailor_widget_report (window, news, error);
  closure_clear (&self->closure);
  g_object_unref (self->file);
  if (g_application_get_default () != NULL)
    g_application_release (g_application_get_default ());
}

void
tailor_save_file (GtkWidget *widget,
                  GFile *file,
                  TailorSaveFunc save,
                  gpointer data,
                  GDestroyNotify free_data)
{
  g_autoptr (GTask) task =
      g_task_new (NULL, NULL, saved_cb, g_object_ref (gtk_widget_get_root (widget)));
  const Saving saving = { g_object_ref (file), save, { data, free_data } };
  GError *error = NULL;

  if (g_application_get_default () != NULL)
    g_application_hold (g_application_get_default ());
  g_task_set_source_tag (task, tailor_save_file);
  g_task_set_task_data (task, g_memdup2 (&saving, sizeof saving), g_free);
  if (tailor_check_output (file, TRUE, &error))
    g_task_run_in_thread (task, save_in_thread);
  else
    g_task_return_error (task, error);
}

static void
writing_clear (gpointer self)
{
  closure_clear (&((Writing *) self)->closure);
}

static void
writing_unref (gpointer self)
{
  g_rc_box_release_full (self, writing_clear);
}

static gboolean
write_file (GFile *file, gconstpointer data, GError **error)
{
  const Writing *self = data;

  return tailor_file_write (file, self->write, self->closure.data, NULL, error);
}

static void
write_chosen_cb (GtkWidget *widget, GFile *file, gpointer writing)
{
  if (file != NULL)
    tailor_save_file (widget, file, write_file, g_rc_box_acquire (writing), writing_unref);
}

void
tailor_save_as (GtkWidget *widget,
                const TailorFileQuestion *question,
                TailorWriteFunc write,
                gpointer data,
                GDestroyNotify free_data)
{
  Writing *writing = g_rc_box_new (Writing);

  *writing = (Writing){ write, { data, free_data } };
  tailor_choose_file (GTK_WIDGET (gtk_widget_get_root (widget)), question, write_chosen_cb, writing,
                      writing_unref);
}
