#include "config.h"

#include "report/tailor-report.h"

#include "core/tailor-setting-text.h"
#include "jobs/tailor-job.h"
#include "report/tailor-references.h"
#include "report/tailor-typesetter.h"

#include <glib/gi18n.h>
#include <math.h>

/* The first page shows this many of a result's headline values, and of its warnings. */
#define FEW_HEADLINES 4
#define FEW_WARNINGS 2
/* A brief report has a further table only if it fits a page. */
#define FEW_ROWS 50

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
add_notes (TailorTypesetter *document, const TailorResult *result, TailorSeverity severity)
{
  for (guint i = 0; i < result->notes->len; i++)
    {
      const TailorNote *note = result->notes->pdata[i];

      if (note->severity == severity)
        tailor_typesetter_add_text (document,
                                    severity == TAILOR_NOTE_WARNING ? TAILOR_PARAGRAPH_WARNING
                                                                    : TAILOR_PARAGRAPH_ITEM,
                                    note->text);
    }
}

/* Adds the first sentence of each of the first @most warnings. Returns how many are left. */
static gsize
add_gist_of_warnings (TailorTypesetter *document, const TailorResult *result, gsize most)
{
  gsize n = 0;

  for (guint i = 0; i < result->notes->len; i++)
    {
      const TailorNote *note = result->notes->pdata[i];
      g_auto (GStrv) sentences =
          g_regex_split_simple ("(?<=\\.) (?=\\p{Lu}\\p{Ll})", note->text, 0, 0);

      if (note->severity == TAILOR_NOTE_WARNING && sentences[0] != NULL && n++ < most)
        tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_WARNING, sentences[0]);
    }

  return n - MIN (n, most);
}

static void
add_finding (TailorTypesetter *document, const TailorResult *result, TailorParagraph kind)
{
  if (result->partial)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_WARNING,
                                _ ("This analysis had not finished, so its results are partial."));
  if (result->sentence != NULL)
    tailor_typesetter_add_text (document, kind, result->sentence);
}

static void
add_details (TailorTypesetter *document, const TailorResult *result)
{
  g_autoptr (TailorTable) values = tailor_report_list_values (result);
  g_autoptr (TailorTable) settings = tailor_report_list_settings (result);
  g_autofree char *provenance = tailor_result_get_provenance (result);

  if (values != NULL)
    tailor_typesetter_add_table (document, values);
  if (settings != NULL)
    tailor_typesetter_add_table (document, settings);
  if (provenance != NULL)
    {
      tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_HEADING,
                                  _ ("To repeat this analysis"));
      tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_BODY, provenance);
    }
}

static void
add_section (TailorTypesetter *document,
             const TailorResult *result,
             gboolean is_brief,
             GCancellable *cancellable)
{
  if (result->subject != NULL)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_ASIDE, result->subject);
  add_finding (document, result, TAILOR_PARAGRAPH_LEAD);
  tailor_typesetter_add_headlines (document, result->values, result->n_headlines);
  add_notes (document, result, TAILOR_NOTE_WARNING);
  if (!is_brief)
    add_notes (document, result, TAILOR_NOTE_INFO);
  for (guint i = 0; i < result->figures->len && !g_cancellable_is_cancelled (cancellable); i++)
    tailor_typesetter_add_figure (document, result->figures->pdata[i]);
  for (guint i = 0; i < result->tables->len && !g_cancellable_is_cancelled (cancellable); i++)
    if (i == 0 || !is_brief || tailor_table_get_n_rows (result->tables->pdata[i]) <= FEW_ROWS)
      tailor_typesetter_add_table (document, result->tables->pdata[i]);
  if (!is_brief)
    add_details (document, result);
}

/* Returns: (transfer none) (nullable): the data that all the results are about. */
static const char *
find_common_subject (const TailorReport *self)
{
  for (gsize i = 1; i < self->n_results; i++)
    if (g_strcmp0 (self->results[i]->subject, self->results[0]->subject) != 0)
      return NULL;

  return self->n_results > 0 ? self->results[0]->subject : NULL;
}

/* Returns: (transfer full): the first headline values that can be given, on one line. */
static char *
list_headlines (const TailorResult *result)
{
  GString *line = g_string_new (NULL);

  for (gsize i = 0, n = 0; i < result->n_headlines && n < FEW_HEADLINES; i++)
    {
      g_autofree char *value = tailor_table_format (result->values, 0, i);

      if (isfinite (tailor_table_get_number (result->values, 0, i)))
        g_string_append_printf (line, "%s%s: %s", n++ > 0 ? "  ·  " : "",
                                tailor_table_get_column (result->values, i)->title, value);
    }

  return g_string_free (line, FALSE);
}

static void
add_summary (TailorTypesetter *document,
             const TailorResult *result,
             const char *heading,
             gboolean names_subject,
             gsize n_warnings)
{
  g_autofree char *headlines = list_headlines (result);
  g_autofree char *more = NULL;
  gsize n_more;

  tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_HEADING, heading);
  if (names_subject && result->subject != NULL)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_ASIDE, result->subject);
  add_finding (document, result, TAILOR_PARAGRAPH_BODY);
  if (*headlines != '\0')
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_ASIDE, headlines);
  n_more = add_gist_of_warnings (document, result, n_warnings);
  more = g_strdup_printf (ngettext ("Its section has %zu further warning.",
                                    "Its section has %zu further warnings.", n_more),
                          n_more);
  if (n_more > 0)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_ASIDE, more);
}

/* @pages has the page on which each section and then the references begin. Typesetting reads it for
 * the contents, and fills it anew. */
static void
typeset (TailorTypesetter *document,
         const TailorReport *self,
         const char *title,
         int *pages,
         GCancellable *cancellable)
{
  const char *subject = find_common_subject (self);
  g_autoptr (GPtrArray) headings = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < self->n_results; i++)
    g_ptr_array_add (headings,
                     g_strdup_printf ("%zu  %s", i + 1, _ (self->results[i]->job->title)));
  g_ptr_array_add (headings, g_strdup (_ ("References")));

  tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_COVER, title);
  if (subject != NULL && strstr (title, subject) == NULL)
    tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_ASIDE, subject);
  /* The more findings there are, the fewer warnings leave room for them all. */
  for (gsize i = 0; i < self->n_results; i++)
    add_summary (document, self->results[i], headings->pdata[i], subject == NULL,
                 self->n_results <= 3 ? FEW_WARNINGS : self->n_results <= 5);
  if (self->n_results == 1 && self->results[0]->figures->len > 0)
    tailor_typesetter_add_figure (document, self->results[0]->figures->pdata[0]);
  tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_HEADING, _ ("Contents"));
  for (guint i = 0; i < headings->len; i++)
    tailor_typesetter_add_contents_line (document, headings->pdata[i], pages[i]);

  for (gsize i = 0; i < self->n_results; i++)
    {
      tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_TITLE, headings->pdata[i]);
      pages[i] = document->page;
      add_section (document, self->results[i], self->is_brief, cancellable);
    }
  tailor_typesetter_add_text (document, TAILOR_PARAGRAPH_HEADING, _ ("References"));
  pages[self->n_results] = document->page;
  tailor_references_add (document, self->results, self->n_results);
}

/* A first pass, which draws nothing, finds the pages for the contents. */
gboolean
tailor_report_write (GOutputStream *stream,
                     gconstpointer report,
                     GCancellable *cancellable,
                     GError **error)
{
  const TailorReport *self = report;
  const char *subject = find_common_subject (self);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *date = g_date_time_format (now, "%F");
  g_autofree char *footer = g_strdup_printf ("Tailor %s · %s", PACKAGE_VERSION, date);
  g_autofree char *title = self->title != NULL && *self->title != '\0'
                               ? g_utf8_make_valid (self->title, -1)
                           : subject != NULL ? g_strdup_printf (_ ("Report on %s"), subject)
                                             : g_strdup (_ ("Tailor report"));
  g_autofree int *pages = g_new0 (int, self->n_results + 1);
  TailorSurfaceSink sink = { stream, cancellable, title };
  TailorTypesetter document;

  tailor_typesetter_init (&document, &sink, footer);
  typeset (&document, self, title, pages, cancellable);
  tailor_typesetter_start_drawing (&document);
  typeset (&document, self, title, pages, cancellable);

  return tailor_typesetter_finish (&document, &sink, error);
}
