/* The job `report`: lists the results that a project stores, and writes them as a PDF. */

#include "project/tailor-project.h"
#include "report/tailor-report.h"

#include <glib/gi18n.h>

/* It owns every member. */
typedef struct
{
  char *title; /* (nullable) */
  GPtrArray *results;
  gboolean is_brief;
} Composition;

static const TailorSettingSpec specs[] = {
  { "title", TAILOR_SETTING_TEXT, N_ ("Title"),
    N_ ("The report’s title; unless set, it is named after the data") },
  { "sections", TAILOR_SETTING_TEXT, N_ ("Sections"),
    N_ ("The commands whose results are wanted, in order, such as inspect,assemble; all if "
        "unset") },
  { "brief", TAILOR_SETTING_FLAG, N_ ("Brief"),
    N_ ("Leave out plain notes, further tables and settings"), "false" },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Report"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
}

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

/* Keeps those of @results whose commands are in the comma list @wanted, in its order. */
static gboolean
choose_sections (GPtrArray *results, const char *wanted, GError **error)
{
  g_auto (GStrv) names = g_strsplit (wanted, ",", -1);
  const guint n_stored = results->len;

  for (char **name = names; *name != NULL; name++)
    {
      const guint n_before = results->len;

      g_strstrip (*name);
      for (guint i = 0; i < n_stored; i++)
        if (g_str_equal (((const TailorResult *) results->pdata[i])->job->name, *name))
          g_ptr_array_add (results, tailor_result_ref (results->pdata[i]));
      if (results->len == n_before)
        {
          g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("No result of “%s” is stored."),
                       *name);
          tailor_error_offer (error, "sections", NULL);
          return FALSE;
        }
    }
  if (names[0] != NULL)
    g_ptr_array_remove_range (results, 0, n_stored);

  return TRUE;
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
  const char *sections = tailor_settings_get_text (request->settings, "sections");
  Composition *composition;
  TailorResult *result;

  for (char **path = request->paths; *path != NULL; path++)
    if (!collect (*path, results, context, error))
      return NULL;

  if (sections != NULL && !choose_sections (results, sections, error))
    return NULL;

  result = tailor_request_new_result (request);
  result->sentence = g_strdup_printf (
      ngettext ("There is %u stored result; --out writes it as a PDF.",
                "There are %u stored results; --out writes them as a PDF.", results->len),
      results->len);
  tailor_result_add_table (result, list_results (results));
  for (guint i = 0; i < results->len; i++)
    borrow_figures (result, results->pdata[i]);
  result->detail = composition = g_new (Composition, 1);
  composition->title = g_strdup (tailor_settings_get_text (request->settings, "title"));
  composition->is_brief = tailor_settings_get_flag (request->settings, "brief");
  composition->results = g_steal_pointer (&results);

  return result;
}

static gboolean
write_report (GOutputStream *stream,
              gconstpointer result,
              GCancellable *cancellable,
              GError **error)
{
  const Composition *composition = ((const TailorResult *) result)->detail;
  const TailorReport report = { composition->title,
                                (const TailorResult *const *) composition->results->pdata,
                                composition->results->len, composition->is_brief };

  return tailor_report_write (stream, &report, cancellable, error);
}

static void
composition_free (gpointer data)
{
  Composition *composition = data;

  g_free (composition->title);
  g_ptr_array_unref (composition->results);
  g_free (composition);
}

static const TailorOutput outputs[] = {
  { "out", N_ ("The report as a PDF"), "report.pdf", NULL, write_report },
  { NULL },
};

static const TailorDetailClass detail = { composition_free };

const TailorJobClass tailor_report_job = {
  .name = "report",
  .title = N_ ("Stored results"),
  .summary = N_ ("Write the results that projects store as a PDF report"),
  .operands = "PROJECT…",
  .min_inputs = 1,
  .max_inputs = G_MAXUINT,
  .declare = declare,
  .run = run,
  .is_all_or_nothing = TRUE,
  .outputs = outputs,
  .detail = &detail,
};
