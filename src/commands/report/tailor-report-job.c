/* The job `report`: lists the results that a project stores, and writes them as a PDF. */

#include "project/tailor-project.h"
#include "report/tailor-report.h"

#include <glib/gi18n.h>

static TailorTable *
list_results (const GPtrArray *results)
{
  static const TailorColumn columns[] = {
    { "command", N_ ("Analysis") },
    { "data", N_ ("Data") },
    { "sentence", N_ ("Finding") },
    { NULL },
  };
  TailorTable *table = tailor_table_new ("results", _ ("Results"), TAILOR_JSON_OBJECTS, columns);

  tailor_table_add_rows (table, results->len);
  for (guint i = 0; i < results->len; i++)
    {
      const TailorResult *result = results->pdata[i];

      tailor_table_set_text (table, i, 0, result->job->name);
      tailor_table_set_text (table, i, 1, result->subject);
      tailor_table_set_text (table, i, 2, result->sentence);
    }

  return table;
}

static gboolean
collect (const char *path, GPtrArray *results, TailorContext *context, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (TailorProject) project =
      tailor_project_load (file, tailor_context_get_cancellable (context), error);
  g_autofree char *name = g_filename_display_name (path);
  guint n_before = results->len;

  if (project == NULL)
    return FALSE;

  for (guint i = 0; i < project->pages->len; i++)
    {
      const TailorProjectPage *page = project->pages->pdata[i];

      if (page->result != NULL)
        g_ptr_array_add (results, tailor_result_ref (page->result));
    }
  if (results->len > n_before)
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
               _ ("“%s” holds no results. Run an analysis, and save the project again."), name);

  return FALSE;
}

/* So that --plot reaches the stored figures. Of several with one name, the first counts. */
static void
borrow_figures (TailorResult *result, const TailorResult *stored)
{
  for (guint i = 0; i < stored->figures->len; i++)
    if (tailor_result_find_figure (result, tailor_figure_get_name (stored->figures->pdata[i]))
        == NULL)
      g_ptr_array_add (result->figures, tailor_figure_ref (stored->figures->pdata[i]));
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (GPtrArray) results =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_result_unref);
  TailorResult *result;

  for (char **path = request->paths; *path != NULL; path++)
    if (!collect (*path, results, context, error))
      return NULL;

  result = tailor_request_new_result (request);
  result->sentence = g_strdup_printf (
      ngettext ("There is %u stored result; --out writes it as a PDF.",
                "There are %u stored results; --out writes them as a PDF.", results->len),
      results->len);
  tailor_result_add_table (result, list_results (results));
  for (guint i = 0; i < results->len; i++)
    borrow_figures (result, results->pdata[i]);
  result->detail = g_steal_pointer (&results);

  return result;
}

static gboolean
write_report (GOutputStream *stream,
              gconstpointer result,
              GCancellable *cancellable,
              GError **error)
{
  return tailor_report_write (stream, ((const TailorResult *) result)->detail, cancellable, error);
}

static const TailorOutput outputs[] = {
  { "out", N_ ("The report as a PDF"), "report.pdf", NULL, write_report },
  { NULL },
};

static const TailorDetailClass detail = { (GDestroyNotify) g_ptr_array_unref };

const TailorJobClass tailor_report_job = {
  .name = "report",
  .title = N_ ("Stored results"),
  .summary = N_ ("Write the results that projects store as a PDF report"),
  .operands = "PROJECT…",
  .min_inputs = 1,
  .max_inputs = G_MAXUINT,
  .run = run,
  .outputs = outputs,
  .detail = &detail,
};
