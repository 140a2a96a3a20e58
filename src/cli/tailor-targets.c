#include "cli/tailor-targets.h"

#include <glib/gi18n.h>

#include "io/tailor-file.h"
#include "jobs/tailor-request-files.h"
#include "project/tailor-stored-work.h"

static gboolean
is_dash (const char *path)
{
  return g_strcmp0 (path, "-") == 0;
}

/* Adds the number of dashes among the files of @settings to *@n_dashes. */
static gboolean
resolve_settings (TailorSettings *settings, const char *stream, guint *n_dashes, GError **error)
{
  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (settings, i, NULL);

      if (spec->kind != TAILOR_SETTING_FILE
          || !is_dash (tailor_settings_get_text (settings, spec->name)))
        continue;

      /* A job that writes a file while it runs does so again and again. */
      if (spec->file_use != TAILOR_FILE_READ)
        {
          g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                       _ ("--%s needs the name of a file, not “-”."), spec->name);
          return FALSE;
        }
      tailor_settings_put (settings, spec->name, stream);
      (*n_dashes)++;
    }

  return TRUE;
}

gboolean
tailor_targets_resolve_dashes (TailorInvocation *invocation, GError **error)
{
  guint n_readers = 0, n_writers = 0;
  GHashTableIter outputs;
  gpointer path;

  for (char **operand = invocation->operands; *operand != NULL; operand++)
    if (is_dash (*operand))
      {
        g_free (*operand);
        *operand = g_strdup (TAILOR_STANDARD_INPUT);
        n_readers++;
      }

  g_hash_table_iter_init (&outputs, invocation->outputs);
  while (g_hash_table_iter_next (&outputs, NULL, &path))
    if (is_dash (path))
      {
        g_hash_table_iter_replace (&outputs, g_strdup (TAILOR_STANDARD_OUTPUT));
        n_writers++;
      }

  if (!resolve_settings (invocation->request->settings, TAILOR_STANDARD_INPUT, &n_readers, error)
      || !resolve_settings (invocation->import, TAILOR_STANDARD_INPUT, &n_readers, error)
      || !resolve_settings (invocation->general, TAILOR_STANDARD_OUTPUT, &n_writers, error))
    return FALSE;

  invocation->prints_file = n_writers > 0;
  n_writers += tailor_invocation_prints_table (invocation)
               || tailor_settings_get_flag (invocation->general, "json");
  if (n_readers <= 1 && n_writers <= 1)
    return TRUE;

  g_set_error_literal (
      error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
      n_readers > 1 ? _ ("Only one file can come from standard input. Name the others.")
                    : _ ("Only one output can go to standard output. Name a file for the others."));

  return FALSE;
}

gboolean
tailor_targets_may_overwrite (const TailorInvocation *invocation)
{
  return tailor_settings_get_flag (tailor_invocation_find_owner (invocation, "overwrite"),
                                   "overwrite");
}

static gboolean
check_folder (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_filename_display_name (path);

  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                 _ ("Could not write “%s”: it is a folder."), name);
  else if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                 _ ("Could not write “%s”: its folder does not exist."), name);
  else
    return TRUE;

  return FALSE;
}

/* @path is (nullable). */
static gboolean
check_target (const TailorInvocation *invocation,
              TailorFileGuard *guard,
              const char *path,
              gboolean is_project,
              GError **error)
{
  g_autoptr (GFile) file = NULL;

  if (path == NULL)
    return TRUE;
  if (!tailor_file_guard_add_output (guard, path, error) || !check_folder (path, error))
    return FALSE;

  file = g_file_new_for_path (path);

  return tailor_targets_may_overwrite (invocation)
         || tailor_stored_work_check (file, is_project ? invocation->request->job : NULL, NULL,
                                      error);
}

gboolean
tailor_targets_check (const TailorInvocation *invocation, GError **error)
{
  g_autoptr (TailorFileGuard) guard = tailor_file_guard_new ();
  const TailorSettings *general = invocation->general;

  for (gsize i = 0; invocation->operands[i] != NULL; i++)
    tailor_file_guard_add_input (guard, invocation->operands[i]);
  tailor_file_guard_add_settings (guard, invocation->import, TAILOR_FILE_READ);
  if (!tailor_request_guard_files (invocation->request, guard, error))
    return FALSE;

  for (const TailorOutput *output = invocation->request->job->outputs;
       output != NULL && output->name != NULL; output++)
    if (!check_target (invocation, guard, g_hash_table_lookup (invocation->outputs, output), FALSE,
                       error))
      return FALSE;

  for (gsize i = 0; i < tailor_settings_get_n_specs (general); i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (general, i, NULL);

      if (spec->kind == TAILOR_SETTING_FILE
          && !check_target (invocation, guard, tailor_settings_get_text (general, spec->name),
                            g_str_equal (spec->name, "save"), error))
        return FALSE;
    }

  return TRUE;
}
