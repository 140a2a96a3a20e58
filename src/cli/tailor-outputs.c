#include "cli/tailor-outputs.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "io/tailor-table-writer.h"
#include "jobs/tailor-print.h"
#include "plot/tailor-export.h"
#include "project/tailor-project.h"
#include "report/tailor-report.h"

/* Returns: (transfer full) (nullable) */
static GFile *
get_file (const TailorInvocation *invocation, const char *name)
{
  const char *path = tailor_settings_get_text (invocation->general, name);

  return path != NULL ? g_file_new_for_path (path) : NULL;
}

static gboolean
is_same_file (const char *a, const char *b)
{
  GStatBuf of_a, of_b;

  return a != NULL && g_stat (a, &of_a) == 0 && g_stat (b, &of_b) == 0 && S_ISREG (of_a.st_mode)
         && of_a.st_dev == of_b.st_dev && of_a.st_ino == of_b.st_ino;
}

static gboolean
is_input (const TailorInvocation *invocation, const char *path)
{
  for (gsize i = 0; invocation->operands[i] != NULL; i++)
    if (is_same_file (invocation->operands[i], path))
      return TRUE;

  return (tailor_settings_find (invocation->import, "key") != NULL
          && is_same_file (tailor_settings_get_text (invocation->import, "key"), path))
         || (tailor_settings_find (invocation->request->settings, "bank") != NULL
             && is_same_file (tailor_settings_get_text (invocation->request->settings, "bank"),
                              path));
}

static gboolean
check_target (const TailorInvocation *invocation, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_filename_display_name (path);

  if (is_input (invocation, path))
    g_set_error (
        error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
        _ ("“%s” is read by this command, so it is not written over. Choose another name."), name);
  else if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                 _ ("Could not write “%s”: its folder does not exist."), name);
  else
    return TRUE;

  return FALSE;
}

gboolean
tailor_outputs_check (const TailorInvocation *invocation, GError **error)
{
  const TailorSettings *general = invocation->general;
  g_autoptr (GFile) plot = get_file (invocation, "plot");
  GHashTableIter outputs;
  gpointer path;

  if (plot != NULL && !tailor_export_check_file (plot, NULL, error))
    return FALSE;

  for (gsize i = 0; i < tailor_settings_get_n_specs (general); i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (general, i, NULL);

      if (spec->kind == TAILOR_SETTING_FILE && tailor_settings_is_given (general, spec->name)
          && !check_target (invocation, tailor_settings_get_text (general, spec->name), error))
        return FALSE;
    }

  g_hash_table_iter_init (&outputs, invocation->outputs);
  while (g_hash_table_iter_next (&outputs, NULL, &path))
    if (!check_target (invocation, path, error))
      return FALSE;

  return TRUE;
}

typedef const char *(*NameFunc) (gconstpointer element);

/* The element of @list that --@option names, or the first. */
static gconstpointer
choose (const TailorInvocation *invocation,
        const char *option,
        const GPtrArray *list,
        NameFunc get_name,
        GError **error)
{
  const char *wanted = tailor_settings_get_text (invocation->general, option);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < list->len; i++)
    {
      if (wanted == NULL || g_str_equal (wanted, get_name (list->pdata[i])))
        return list->pdata[i];
      g_string_append_printf (names, i > 0 ? ", %s" : "%s", get_name (list->pdata[i]));
    }

  if (list->len > 0)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("--%s must be one of %s, not “%s”."),
                 option, names->str, wanted);
  else
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("This result has nothing for --%s."),
                 option);

  return NULL;
}

static const TailorTable *
choose_table (const TailorInvocation *invocation, const TailorResult *result, GError **error)
{
  return choose (invocation, "table", result->tables, (NameFunc) tailor_table_get_name, error);
}

static const TailorFigure *
choose_figure (const TailorInvocation *invocation, const TailorResult *result, GError **error)
{
  return choose (invocation, "figure", result->figures, (NameFunc) tailor_figure_get_name, error);
}

static gboolean
write_plot (const TailorInvocation *invocation,
            const TailorResult *result,
            GFile *file,
            GError **error)
{
  const TailorExportOptions options = tailor_export_options_read (invocation->general);
  const TailorFigure *figure = choose_figure (invocation, result, error);

  return figure != NULL
         && tailor_figure_export (figure, file, &options, invocation->stop_writing, error);
}

static gboolean
write_csv (const TailorInvocation *invocation,
           const TailorResult *result,
           GFile *file,
           GError **error)
{
  g_autoptr (TailorTable) numbers = NULL;
  const TailorTable *table = NULL;
  const TailorFigure *figure;

  if (tailor_settings_is_given (invocation->general, "table")
      || !tailor_settings_is_given (invocation->general, "figure"))
    table = choose_table (invocation, result, error);
  else if ((figure = choose_figure (invocation, result, error)) != NULL)
    table = numbers = tailor_figure_to_table (figure);

  return table != NULL
         && tailor_file_write (file, tailor_table_write_csv, table, invocation->stop_writing,
                               error);
}

static gboolean
write_project (const TailorInvocation *invocation,
               const TailorResult *result,
               GFile *file,
               GError **error)
{
  return tailor_project_save_result (invocation->request, result, file, invocation->stop_writing,
                                     error);
}

static gboolean
write_report (const TailorInvocation *invocation,
              const TailorResult *result,
              GFile *file,
              GError **error)
{
  g_autoptr (GPtrArray) results = g_ptr_array_new ();

  g_ptr_array_add (results, (gpointer) result);

  return tailor_file_write (file, tailor_report_write, results, invocation->stop_writing, error);
}

static gboolean
write_output (const TailorInvocation *invocation,
              const TailorOutput *output,
              const TailorResult *result,
              const char *path,
              GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  if (output->available == NULL || output->available (result))
    return tailor_file_write (file, output->write, result, invocation->stop_writing, error);

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("This result has nothing for --%s."),
               output->name);

  return FALSE;
}

static gboolean
write_files (const TailorInvocation *invocation, const TailorResult *result, GError **error)
{
  static const struct
  {
    const char *option;
    gboolean (*write) (const TailorInvocation *, const TailorResult *, GFile *, GError **);
  } writers[] = { { "save", write_project },
                  { "csv", write_csv },
                  { "plot", write_plot },
                  { "report", write_report } };

  for (const TailorOutput *output = invocation->request->job->outputs;
       output != NULL && output->name != NULL; output++)
    {
      const char *path = g_hash_table_lookup (invocation->outputs, output);

      if (path != NULL && !write_output (invocation, output, result, path, error))
        return FALSE;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (writers); i++)
    {
      g_autoptr (GFile) file = get_file (invocation, writers[i].option);

      if (file != NULL && !writers[i].write (invocation, result, file, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
print (const TailorInvocation *invocation, const TailorResult *result, GError **error)
{
  const TailorSettings *general = invocation->general;
  const gboolean json = tailor_settings_get_flag (general, "json");
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (STDOUT_FILENO, FALSE);
  const TailorTable *table;

  if (json || !tailor_settings_is_given (general, "table")
      || tailor_settings_is_given (general, "csv"))
    return (result->job->print != NULL ? result->job->print : tailor_result_print) (result, json,
                                                                                    stream, error);

  table = choose_table (invocation, result, error);

  return table != NULL
         && tailor_table_write (table, tailor_settings_get_choice (general, "table-format"), stream,
                                invocation->stop_writing, error);
}

gboolean
tailor_outputs_write (const TailorInvocation *invocation,
                      const TailorResult *result,
                      GError **error)
{
  const gboolean written = write_files (invocation, result, error);

  return print (invocation, result, written ? error : NULL) && written;
}
