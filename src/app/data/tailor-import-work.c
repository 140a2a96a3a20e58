#include "app/data/tailor-import-work.h"

TailorImportWork *
tailor_import_work_new (const TailorSource *source,
                        TailorDatasetKind kinds,
                        const TailorSettings *settings)
{
  TailorImportWork *self = g_new0 (TailorImportWork, 1);

  g_set_object (&self->source.file, source->file);
  self->source.bytes = source->bytes != NULL ? g_bytes_ref (source->bytes) : NULL;
  self->source.name = g_intern_string (source->name);
  self->kinds = kinds;
  self->settings = tailor_settings_new ();
  tailor_settings_add_group (self->settings, &tailor_import_settings);
  if (settings != NULL)
    tailor_settings_merge (self->settings, settings);

  return self;
}

void
tailor_import_work_free (TailorImportWork *self)
{
  g_clear_object (&self->source.file);
  g_clear_pointer (&self->source.bytes, g_bytes_unref);
  tailor_settings_free (self->settings);
  g_clear_pointer (&self->preview, tailor_preview_free);
  g_clear_pointer (&self->dataset, tailor_dataset_unref);
  g_clear_error (&self->error);
  g_free (self);
}

static gpointer
read_in_thread (gpointer input, TailorContext *context, GError **error)
{
  const TailorImportWork *order = input;
  g_autoptr (TailorImportWork) self =
      tailor_import_work_new (&order->source, order->kinds, order->settings);

  self->dataset = tailor_import (&self->source, self->kinds, self->settings, context,
                                 &self->preview, &self->error);

  return tailor_context_check (context, error) ? g_steal_pointer (&self) : NULL;
}

void
tailor_import_work_start (const TailorImportWork *self,
                          TailorWorker *worker,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  static const TailorWork work = { read_in_thread, (GDestroyNotify) tailor_import_work_free,
                                   (GDestroyNotify) tailor_import_work_free, .is_heavy = TRUE };

  tailor_worker_run_async (worker, &work,
                           tailor_import_work_new (&self->source, self->kinds, self->settings),
                           callback, user_data);
}
