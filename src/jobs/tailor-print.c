#include "jobs/tailor-print.h"

#include <glib/gi18n.h>
#include <math.h>

#include "io/tailor-table-writer.h"
#include "jobs/tailor-json.h"

/* A report shows its first few tables, where they fit a terminal. */
#define MAX_TABLES 4
#define MAX_ROWS_FIRST 60
#define MAX_ROWS_LATER 12
#define MAX_WIDTH 160

static void
append_values (GString *report, const TailorTable *values)
{
  glong width = 0;

  for (gsize c = 0; c < tailor_table_get_n_columns (values); c++)
    width = MAX (width, g_utf8_strlen (tailor_table_get_column (values, c)->title, -1));

  for (gsize c = 0; c < tailor_table_get_n_columns (values); c++)
    {
      const TailorColumn *column = tailor_table_get_column (values, c);
      g_autofree char *value = tailor_table_format (values, 0, c);

      if (column->kind == TAILOR_COLUMN_TEXT || isfinite (tailor_table_get_number (values, 0, c)))
        g_string_append_printf (report, "  %s%*s  %s\n", column->title,
                                (int) (width - g_utf8_strlen (column->title, -1)), "", value);
    }
}

static gboolean
append_table (GString *report, const TailorTable *table, gsize max_rows)
{
  g_autofree char *text = NULL;

  if (tailor_table_get_n_rows (table) > max_rows
      || tailor_table_get_layout (table) == TAILOR_JSON_LISTS
      || tailor_table_get_layout (table) == TAILOR_JSON_ARRAYS)
    return FALSE;

  text = tailor_table_to_text (table, TAILOR_TABLE_FORMAT_TEXT);
  if (g_utf8_strlen (text, strcspn (text, "\n")) > MAX_WIDTH)
    return FALSE;

  g_string_append_printf (report, "\n%s\n%s", tailor_table_get_title (table), text);

  return TRUE;
}

static char *
build_report (const TailorResult *result)
{
  GString *report = g_string_new (NULL);
  g_autoptr (GString) tables = g_string_new (NULL);
  g_autoptr (GString) figures = g_string_new (NULL);
  guint n_shown = 0;

  if (result->subject != NULL)
    g_string_append_printf (report, "%s\n\n", result->subject);
  if (result->sentence != NULL)
    g_string_append_printf (report, "%s\n\n", result->sentence);
  append_values (report, result->values);

  for (guint i = 0; i < result->tables->len; i++)
    if (n_shown < MAX_TABLES
        && append_table (report, result->tables->pdata[i],
                         i == 0 ? MAX_ROWS_FIRST : MAX_ROWS_LATER))
      n_shown++;
    else
      g_string_append_printf (tables, " %s", tailor_table_get_name (result->tables->pdata[i]));
  for (guint i = 0; i < result->figures->len; i++)
    g_string_append_printf (figures, " %s", tailor_figure_get_name (result->figures->pdata[i]));

  g_string_append_c (report, '\n');
  if (tables->len > 0)
    g_string_append_printf (report, "%s%s\n", _ ("More tables, with --table NAME:"), tables->str);
  if (figures->len > 0)
    g_string_append_printf (report, "%s%s\n", _ ("Figures, with --figure NAME --plot FILE:"),
                            figures->str);

  return g_string_free (report, FALSE);
}

gboolean
tailor_result_print (const TailorResult *result,
                     gboolean json,
                     GOutputStream *stream,
                     GError **error)
{
  g_autoptr (TailorJson) writer = NULL;
  g_autofree char *report = NULL;

  if (json)
    {
      writer = tailor_json_new (stream);
      tailor_json_add_result (writer, result);
      return tailor_json_finish (writer, error);
    }

  report = build_report (result);

  return g_output_stream_write_all (stream, report, strlen (report), NULL, NULL, error);
}
