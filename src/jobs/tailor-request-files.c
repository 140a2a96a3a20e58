#include "jobs/tailor-request-files.h"

gboolean
tailor_request_guard_files (const TailorRequest *self, TailorFileGuard *guard, GError **error)
{
  gboolean allowed;

  for (guint i = 0; i < self->inputs->len; i++)
    tailor_file_guard_add_dataset (guard, tailor_request_get_input (self, i));
  for (gsize i = 0; self->paths != NULL && self->paths[i] != NULL; i++)
    tailor_file_guard_add_input (guard, self->paths[i]);
  tailor_file_guard_add_dataset (guard, self->bank);
  tailor_file_guard_add_settings (guard, self->settings, TAILOR_FILE_READ);

  allowed = tailor_file_guard_add_outputs (guard, self->settings, error);
  /* The job may write to a file that it continues, but nothing else may. */
  tailor_file_guard_add_settings (guard, self->settings, TAILOR_FILE_CONTINUED);

  return allowed;
}
