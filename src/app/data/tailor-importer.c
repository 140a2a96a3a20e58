#include "app/data/tailor-importer.h"

#include <glib/gi18n.h>

#include "app/data/tailor-import-dialog.h"

static void
read_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorImportWork) work =
      tailor_worker_run_finish (TAILOR_WORKER (source), result, &error);

  if (work == NULL)
    g_task_return_error (task, g_steal_pointer (&error));
  else if (work->dataset != NULL ? work->preview->doubtful : work->preview->question != NULL)
    tailor_import_dialog_show (task, g_steal_pointer (&work));
  else if (work->dataset != NULL)
    g_task_return_pointer (task, g_steal_pointer (&work->dataset),
                           (GDestroyNotify) tailor_dataset_unref);
  else
    g_task_return_error (task, g_steal_pointer (&work->error));
}

static void
import_async (GtkWidget *parent,
              TailorWorker *worker,
              const TailorSource *source,
              TailorDatasetKind kinds,
              GAsyncReadyCallback callback,
              gpointer user_data)
{
  g_autoptr (TailorImportWork) work = tailor_import_work_new (source, kinds, NULL);

  tailor_import_work_start (work, worker, read_cb, g_task_new (parent, NULL, callback, user_data));
}

void
tailor_import_file_async (GtkWidget *parent,
                          TailorWorker *worker,
                          GFile *file,
                          TailorDatasetKind kinds,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  import_async (parent, worker, &(TailorSource){ .file = file }, kinds, callback, user_data);
}

void
tailor_import_text_async (GtkWidget *parent,
                          TailorWorker *worker,
                          const char *text,
                          TailorDatasetKind kinds,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  import_async (parent, worker, &(TailorSource){ .bytes = bytes, .name = _ ("Pasted data") }, kinds,
                callback, user_data);
}

void
tailor_import_again_async (GtkWidget *parent,
                           const TailorDataset *dataset,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  g_autoptr (GFile) file = g_file_new_for_path (dataset->path);
  g_autoptr (GTask) task = g_task_new (parent, NULL, callback, user_data);

  tailor_import_dialog_show (task, tailor_import_work_new (&(TailorSource){ .file = file },
                                                           dataset->kind, dataset->import));
}

TailorDataset *
tailor_import_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
