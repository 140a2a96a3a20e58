#include "config.h"

#include "report/tailor-report.h"

#include "core/tailor-setting-text.h"
#include "jobs/tailor-job.h"
#include "report/tailor-typesetter.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const char *jobs; /* Those whose results rest on it. */
  const char *text;
} Source;

static const Source sources[] = {
  { "calibrate compare efficiency simulate study",
    "Birnbaum, A. (1968). Some latent trait models and their use in inferring an examinee’s "
    "ability. In F. M. Lord & M. R. Novick, Statistical theories of mental test scores. Reading, "
    "MA: Addison-Wesley." },
  { "compare imply replay simulate study supermatrix",
    "Cliff, N. (1975). Complete orders from incomplete data: Interactive ordering and tailored "
    "testing. Psychological Bulletin, 82, 289–302." },
  { NULL, "Cudeck, R., McCormick, D., & Cliff, N. (1979). Monte Carlo evaluation of implied orders "
          "as a basis for tailored testing. Applied Psychological Measurement, 3, 65–74." },
  { "efficiency", "Lord, F. M. (1965). A strong true-score theory, with applications. "
                  "Psychometrika, 30, 239–270." },
  { NULL, "Lord, F. M. (1973). The relative efficiency of two tests as a function of ability level "
          "(Research Bulletin 73-41). Princeton, NJ: Educational Testing Service." },
};

/* Returns the new row. */
static gsize
add_pair (TailorTable *table, const char *name, const char *value)
{
  gsize row = tailor_table_add_rows (table, 1);

  tailor_table_set_text (table, row, 0, name);
  tailor_table_set_text (table, row, 1, value);

  return row;
}

TailorTable *
tailor_report_list_values (const TailorResult *result)
{
  static const TailorColumn columns[] = { { "name", N_ ("Quantity") },
                                          { "value", N_ ("Value") },
                                          { NULL } };
  g_autoptr (TailorTable) table =
      tailor_table_new ("values", _ ("Further values"), TAILOR_JSON_NONE, columns);

  for (gsize i = result->n_headlines; i < tailor_table_get_n_columns (result->values); i++)
    {
      const TailorColumn *column = tailor_table_get_column (result->values, i);
      g_autofree char *value = tailor_table_format (result->values, 0, i);

      if (column->kind == TAILOR_COLUMN_TEXT
          || isfinite (tailor_table_get_number (result->values, 0, i)))
        add_pair (table, column->title, value);
    }

  return tailor_table_get_n_rows (table) > 0 ? g_steal_pointer (&table) : NULL;
}

/* Of a file it gives only the name, since reports are passed on. */
static char *
describe_setting (const TailorSettings *settings, const TailorSettingSpec *spec)
{
  const char *text = tailor_settings_get_text (settings, spec->name);

  if (spec->kind == TAILOR_SETTING_FILE)
    return g_filename_display_basename (text);
  if (spec->kind == TAILOR_SETTING_FLAG)
    return g_strdup (tailor_settings_get_flag (settings, spec->name) ? _ ("Yes") : _ ("No"));
  if (spec->kind == TAILOR_SETTING_REAL)
    return tailor_setting_format (settings, spec->name, text);

  for (const TailorChoice *choice = spec->choices; choice != NULL && choice->name != NULL; choice++)
    if (g_str_equal (choice->name, text))
      return g_strdup (_ (choice->label));

  return g_utf8_make_valid (text, -1);
}

TailorTable *
tailor_report_list_settings (const TailorResult *result)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Setting") },
    { "value", N_ ("Value") },
    { "group", N_ ("Belongs to") },
    { NULL },
  };
  const TailorSettings *settings = result->settings;
  g_autoptr (TailorTable) table =
      tailor_table_new ("settings", _ ("Settings"), TAILOR_JSON_NONE, columns);

  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const TailorSettingGroup *group;
      const TailorSettingSpec *spec = tailor_settings_get_spec (settings, i, &group);
      g_autofree char *value = NULL;

      if (!tailor_settings_applies (settings, spec->name)
          || tailor_settings_get_text (settings, spec->name) == NULL)
        continue;

      value = describe_setting (settings, spec);
      tailor_table_set_text (table, add_pair (table, _ (spec->label), value), 2, _ (group->title));
    }

  return tailor_table_get_n_rows (table) > 0 ? g_steal_pointer (&table) : NULL;
}

static void
add_findings (TailorTypesetter *document, const TailorResult *result)
{
  tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_TITLE, _ (result->job->title));
  if (result->subject != NULL)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_ASIDE, result->subject);
  if (result->partial)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_BODY,
                                _ ("This analysis had not finished, so its results are partial."));
  if (result->sentence != NULL)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_LEAD, result->sentence);
  tailor_typesetter_add_headlines (document, result->values, result->n_headlines);
  if (result->notes->len > 0)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_HEADING, _ ("Notes"));
  for (guint i = 0; i < result->notes->len; i++)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_ITEM,
                                ((const TailorNote *) result->notes->pdata[i])->text);
}

static void
add_result (TailorTypesetter *document, const TailorResult *result, GCancellable *cancellable)
{
  g_autoptr (TailorTable) values = tailor_report_list_values (result);
  g_autoptr (TailorTable) settings = tailor_report_list_settings (result);
  g_autofree char *provenance = tailor_result_get_provenance (result);

  add_findings (document, result);
  for (guint i = 0; i < result->figures->len && !g_cancellable_is_cancelled (cancellable); i++)
    tailor_typesetter_add_figure (document, result->figures->pdata[i]);
  if (values != NULL)
    tailor_typesetter_add_table (document, values);
  for (guint i = 0; i < result->tables->len && !g_cancellable_is_cancelled (cancellable); i++)
    tailor_typesetter_add_table (document, result->tables->pdata[i]);
  if (settings != NULL)
    tailor_typesetter_add_table (document, settings);
  if (provenance != NULL)
    {
      tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_HEADING,
                                  _ ("To repeat this analysis"));
      tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_BODY, provenance);
    }
}

static gboolean
is_cited (const Source *source, const GPtrArray *results)
{
  g_auto (GStrv) jobs = source->jobs != NULL ? g_strsplit (source->jobs, " ", -1) : NULL;

  for (guint i = 0; jobs != NULL && i < results->len; i++)
    if (g_strv_contains ((const char *const *) jobs,
                         ((const TailorResult *) results->pdata[i])->job->name))
      return TRUE;

  return jobs == NULL;
}

gboolean
tailor_report_write (GOutputStream *stream,
                     gconstpointer results,
                     GCancellable *cancellable,
                     GError **error)
{
  const GPtrArray *list = results;
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *date = g_date_time_format (now, "%F");
  g_autofree char *footer = g_strdup_printf ("Tailor %s · %s", PACKAGE_VERSION, date);
  TailorSurfaceSink sink = { stream, cancellable, _ ("Tailor report") };
  TailorTypesetter document;

  tailor_typesetter_init (&document, &sink, footer);
  for (guint i = 0; i < list->len; i++)
    add_result (&document, list->pdata[i], cancellable);

  tailor_typesetter_add_text (&document, TAILOR_PARAGRAPH_HEADING, _ ("References"));
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    if (is_cited (&sources[i], list))
      tailor_typesetter_add_text (&document, TAILOR_PARAGRAPH_BODY, sources[i].text);

  return tailor_typesetter_finish (&document, &sink, error);
}
