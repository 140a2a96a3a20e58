#include "cli/tailor-outputs.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "cli/tailor-targets.h"
#include "core/tailor-names.h"
#include "io/import/tailor-test-plan-file.h"
#include "io/tailor-file.h"
#include "io/tailor-table-writer.h"
#include "jobs/tailor-print.h"
#include "plot/tailor-export.h"
#include "project/tailor-project.h"
#include "project/tailor-stored-work.h"
#include "report/tailor-report.h"

/* One file to be written. */
typedef struct
{
  const TailorInvocation *invocation;
  const TailorResult *result;
  const TailorOutput *output; /* (nullable): if it is one of the job's own. */
  const char *path;
  GFile *file;
} Target;

typedef gboolean (*WriteFunc) (const Target *target, GError **error);

/* Standard output has no suffix to tell the format by, and gets SVG. */
static gboolean
find_plot_format (const char *path, TailorFormat *format, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  *format = TAILOR_FORMAT_SVG;

  return g_str_equal (path, TAILOR_STANDARD_OUTPUT)
         || tailor_export_check_file (file, format, error);
}

gboolean
tailor_outputs_prepare (TailorInvocation *invocation, GError **error)
{
  const char *plot;
  TailorFormat format;

  if (!tailor_targets_resolve_dashes (invocation, error))
    return FALSE;

  plot = tailor_settings_get_text (invocation->general, "plot");

  return (plot == NULL || find_plot_format (plot, &format, error))
         && tailor_targets_check (invocation, error);
}

/* Returns NULL. */
static gconstpointer
report_nothing_for (const char *option, GError **error)
{
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("This result has nothing for --%s."),
               option);

  return NULL;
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
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *choices = NULL;

  if (list->len == 0)
    return report_nothing_for (option, error);

  for (guint i = 0; i < list->len; i++)
    {
      if (wanted == NULL || g_str_equal (wanted, get_name (list->pdata[i])))
        return list->pdata[i];
      g_ptr_array_add (names, (char *) get_name (list->pdata[i]));
    }

  choices = tailor_names_join (names);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("--%s must be one of %s, not “%s”."),
               option, choices, wanted);

  return NULL;
}

static const TailorTable *
choose_table (const TailorInvocation *invocation, const TailorResult *result, GError **error)
{
  if (result->lacks_main_table && !tailor_settings_is_given (invocation->general, "table"))
    return report_nothing_for ("csv", error);

  return choose (invocation, "table", result->tables, (NameFunc) tailor_table_get_name, error);
}

static const TailorFigure *
choose_figure (const Target *target, GError **error)
{
  return choose (target->invocation, "figure", target->result->figures,
                 (NameFunc) tailor_figure_get_name, error);
}

static gboolean
write_stream (const Target *target, TailorWriteFunc func, gconstpointer data, GError **error)
{
  return tailor_file_write (target->file, func, data, target->invocation->stop_writing, error);
}

static gboolean
write_plot (const Target *target, GError **error)
{
  const TailorExportOptions options = tailor_export_options_read (target->invocation->general);
  const TailorFigure *figure = choose_figure (target, error);
  TailorFormat format;

  return figure != NULL && find_plot_format (target->path, &format, error)
         && tailor_figure_export_as (figure, target->file, format, &options,
                                     target->invocation->stop_writing, error);
}

static gboolean
write_numbers (GOutputStream *stream,
               gconstpointer figure,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (TailorTable) numbers = tailor_figure_to_table (figure);

  return tailor_table_write_csv (stream, numbers, cancellable, error);
}

static gboolean
write_csv (const Target *target, GError **error)
{
  const TailorSettings *general = target->invocation->general;
  const TailorFigure *figure;

  if (tailor_settings_is_given (general, "table") || !tailor_settings_is_given (general, "figure"))
    {
      const TailorTable *table = choose_table (target->invocation, target->result, error);

      return table != NULL && write_stream (target, tailor_table_write_csv, table, error);
    }

  figure = choose_figure (target, error);

  return figure != NULL && write_stream (target, write_numbers, figure, error);
}

static gboolean
write_report (const Target *target, GError **error)
{
  return write_stream (target, tailor_report_write,
                       &(TailorReport){ .results = &target->result, .n_results = 1 }, error);
}

static gboolean
write_output (const Target *target, GError **error)
{
  const TailorOutput *output = target->output;

  if (output->available == NULL || output->available (target->result))
    return write_stream (target, output->write, target->result, error);

  report_nothing_for (output->name, error);

  return FALSE;
}

/* Returns: (transfer full): the first of name-2.tailor, name-3.tailor, … that is not taken. */
static char *
find_free_project_path (const char *path)
{
  const gsize suffix_length =
      g_str_has_suffix (path, TAILOR_PROJECT_SUFFIX) ? strlen (TAILOR_PROJECT_SUFFIX) : 0;
  g_autofree char *stem = g_strndup (path, strlen (path) - suffix_length);
  GStatBuf status;

  for (guint number = 2;; number++)
    {
      g_autofree char *candidate = g_strdup_printf ("%s-%u%s", stem, number, TAILOR_PROJECT_SUFFIX);

      if (g_lstat (candidate, &status) != 0)
        return g_steal_pointer (&candidate);
    }
}

/* Replaces the files of @request's blueprint by their rules, so that a project needs none of them.
 * Files that cannot be read a second time keep their paths. */
static void
take_in_blueprint (TailorRequest *request)
{
  TailorSettings *settings = request->settings;
  const TailorDataset *input = tailor_request_get_input (request, 0);
  const TailorLabels *items = request->bank != NULL ? request->bank->bank->labels : NULL;
  g_autoptr (TailorBlueprint) blueprint = tailor_blueprint_new ();
  g_autoptr (TailorLabels) simulated = NULL;

  if (tailor_settings_find (settings, "blueprint") == NULL)
    return;

  if (input != NULL && input->answers != NULL)
    items = input->answers->item_labels;
  if (items == NULL)
    items = simulated = tailor_labels_new_numbered ("I", TAILOR_MAX_ITEMS);
  if (!tailor_blueprint_read (blueprint, settings, items, input != NULL ? input->import : NULL,
                              NULL))
    return;

  tailor_blueprint_put (blueprint, settings);
  tailor_settings_put (settings, "blueprint", NULL);
  tailor_settings_put (settings, "enemies", NULL);
}

static gboolean
save_project (const Target *target, GFile *file, GError **error)
{
  g_autoptr (TailorRequest) request = tailor_request_copy (target->invocation->request);

  take_in_blueprint (request);

  return tailor_project_save_result (request, target->result, file,
                                     target->invocation->stop_writing, error);
}

/* Whether the old project holds more work shows only now that the new work is done. Both are kept
 * then, the new one under another name. */
static gboolean
write_project (const Target *target, GError **error)
{
  g_autofree char *free_path = NULL;
  g_autofree char *old_name = NULL;
  g_autofree char *new_name = NULL;
  g_autoptr (GFile) beside = NULL;

  if (tailor_targets_may_overwrite (target->invocation)
      || tailor_stored_work_check (target->file, target->result->job, target->result, NULL))
    return save_project (target, target->file, error);

  free_path = find_free_project_path (target->path);
  beside = g_file_new_for_path (free_path);
  if (!save_project (target, beside, error))
    return FALSE;

  old_name = g_filename_display_name (target->path);
  new_name = g_filename_display_name (free_path);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
               _ ("The project “%s” holds work that would be lost, so it is not written over. This "
                  "result is saved as “%s”."),
               old_name, new_name);
  tailor_error_offer (error, "overwrite", NULL);

  return FALSE;
}

static gboolean
holds_something (const char *path)
{
  GStatBuf status;

  return !g_str_equal (path, TAILOR_STANDARD_OUTPUT) && g_stat (path, &status) == 0
         && S_ISREG (status.st_mode) && status.st_size > 0;
}

/* Whether @error says only that @result was stopped before it had what was asked for. */
static gboolean
is_unfinished_part (const TailorResult *result, const GError *error)
{
  return result->partial && g_error_matches (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
}

/* Passes over a target without a path. Sets *@first_error unless it is set; later ones are printed.
 */
static void
write_target (Target target, WriteFunc write, GError **first_error)
{
  g_autoptr (GFile) file = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *name = NULL;

  if (target.path == NULL)
    return;

  name = g_filename_display_name (target.path);
  if (target.result->partial && write != write_project && holds_something (target.path)
      && !tailor_targets_may_overwrite (target.invocation))
    {
      fprintf (stderr, _ ("“%s” is left as it was, since the work was stopped early.\n"), name);
      return;
    }

  file = g_file_new_for_path (target.path);
  target.file = file;
  if (write (&target, &error))
    return;

  if (is_unfinished_part (target.result, error))
    fprintf (stderr,
             _ ("“%s” is not written, since the work was stopped before it got that far.\n"), name);
  else if (*first_error == NULL)
    *first_error = g_steal_pointer (&error);
  else
    fprintf (stderr, "tailor-cli: %s\n", error->message);
}

static void
write_files (const TailorInvocation *invocation, const TailorResult *result, GError **first_error)
{
  static const struct
  {
    const char *option;
    WriteFunc write;
  } writers[] = {
    { "save", write_project },
    { "csv", write_csv },
    { "plot", write_plot },
    { "report", write_report },
  };

  for (const TailorOutput *output = invocation->request->job->outputs;
       output != NULL && output->name != NULL; output++)
    {
      const char *path = g_hash_table_lookup (invocation->outputs, output);

      write_target ((Target){ invocation, result, output, path }, write_output, first_error);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (writers); i++)
    {
      const char *path = tailor_settings_get_text (invocation->general, writers[i].option);

      write_target ((Target){ invocation, result, NULL, path }, writers[i].write, first_error);
    }
}

static gboolean
print (const TailorInvocation *invocation, const TailorResult *result, GError **error)
{
  const TailorSettings *general = invocation->general;
  const gboolean json = tailor_settings_get_flag (general, "json");
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (STDOUT_FILENO, FALSE);

  if (invocation->prints_file)
    return TRUE;

  if (tailor_invocation_prints_table (invocation))
    {
      const TailorTable *table = choose_table (invocation, result, error);

      return table != NULL
             && tailor_table_write (table, tailor_settings_get_choice (general, "table-format"),
                                    stream, invocation->stop_writing, error);
    }

  if (result->job->print != NULL)
    return result->job->print (result, json, stream, error);

  return tailor_result_print (result, json, stream, error);
}

gboolean
tailor_outputs_write (const TailorInvocation *invocation,
                      const TailorResult *result,
                      GError **error)
{
  g_autoptr (GError) of_files = NULL;
  g_autoptr (GError) of_printing = NULL;

  write_files (invocation, result, &of_files);
  if (!print (invocation, result, &of_printing) && is_unfinished_part (result, of_printing))
    g_clear_error (&of_printing);
  if (of_files == NULL && of_printing == NULL)
    return TRUE;

  g_propagate_error (error, of_files != NULL ? g_steal_pointer (&of_files)
                                             : g_steal_pointer (&of_printing));

  return FALSE;
}
