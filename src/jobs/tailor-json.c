#include "jobs/tailor-json.h"

#include <math.h>

#include "io/tailor-number.h"

#define BUFFER_SIZE (1 << 16)

struct _TailorJson
{
  GOutputStream *stream;
  GError *error;
  gboolean after_value;
  gsize length;
  char buffer[BUFFER_SIZE];
};

static void
flush (TailorJson *self)
{
  if (self->error == NULL)
    g_output_stream_write_all (self->stream, self->buffer, self->length, NULL, NULL, &self->error);
  self->length = 0;
}

/* Returns room for any one number or escape. */
static char *
reserve (TailorJson *self)
{
  if (self->length + TAILOR_NUMBER_SIZE > BUFFER_SIZE)
    flush (self);

  return self->buffer + self->length;
}

static void
put (TailorJson *self, char c)
{
  *reserve (self) = c;
  self->length++;
}

static void
put_string (TailorJson *self, const char *text)
{
  g_autofree char *mended = g_utf8_validate (text, -1, NULL) ? NULL : g_utf8_make_valid (text, -1);

  put (self, '"');
  for (const char *c = mended != NULL ? mended : text; *c != '\0'; c++)
    if ((guchar) *c < ' ')
      {
        g_snprintf (reserve (self), TAILOR_NUMBER_SIZE, "\\u%04x", (guint) *c);
        self->length += 6;
      }
    else
      {
        if (*c == '"' || *c == '\\')
          put (self, '\\');
        put (self, *c);
      }
  put (self, '"');
}

static void
begin_value (TailorJson *self, const char *key)
{
  if (self->after_value)
    put (self, ',');
  if (key != NULL)
    {
      put_string (self, key);
      put (self, ':');
    }
  self->after_value = TRUE;
}

static void
add_literal (TailorJson *self, const char *key, const char *literal)
{
  begin_value (self, key);
  for (; *literal != '\0'; literal++)
    put (self, *literal);
}

TailorJson *
tailor_json_new (GOutputStream *stream)
{
  TailorJson *self = g_new0 (TailorJson, 1);

  self->stream = stream;
  tailor_json_open (self, NULL, '{');

  return self;
}

void
tailor_json_free (TailorJson *self)
{
  g_clear_error (&self->error);
  g_free (self);
}

gboolean
tailor_json_finish (TailorJson *self, GError **error)
{
  tailor_json_close (self, '}');
  put (self, '\n');
  flush (self);
  if (self->error == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&self->error));

  return FALSE;
}

gboolean
tailor_json_has_failed (const TailorJson *self)
{
  return self->error != NULL;
}

void
tailor_json_open (TailorJson *self, const char *key, char bracket)
{
  begin_value (self, key);
  put (self, bracket);
  self->after_value = FALSE;
}

void
tailor_json_close (TailorJson *self, char bracket)
{
  put (self, bracket);
  self->after_value = TRUE;
}

/* What is not finite becomes null. */
static void
add_number (TailorJson *self, const char *key, double value)
{
  gsize length;

  if (!isfinite (value))
    {
      add_literal (self, key, "null");
      return;
    }

  begin_value (self, key);
  length = tailor_number_serialize (reserve (self), value);
  self->length += length;
}

void
tailor_json_add_integers (TailorJson *self, const gint32 *values, gsize n)
{
  tailor_json_open (self, NULL, '[');
  for (gsize i = 0; i < n;)
    {
      char *at = reserve (self);

      /* Counts have one digit or two at random, so a branch on that would often be mispredicted. */
      for (; i < n && at + TAILOR_NUMBER_SIZE <= self->buffer + BUFFER_SIZE; i++)
        {
          const guint32 value = values[i];

          *at = ',';
          at += i > 0;
          if (value >= 100)
            {
              at += tailor_number_serialize (at, values[i]);
              continue;
            }
          *at = '0' + value / 10;
          at += value >= 10;
          *at++ = '0' + value % 10;
        }
      self->length = at - self->buffer;
    }
  tailor_json_close (self, ']');
}

void
tailor_json_add_text (TailorJson *self, const char *key, const char *text)
{
  if (text == NULL)
    {
      add_literal (self, key, "null");
      return;
    }

  begin_value (self, key);
  put_string (self, text);
}

/* A flag is 1 or 0, unless its wording names the two values "true" and "false". */
static gboolean
is_boolean (const TailorColumn *column)
{
  if (column->kind != TAILOR_COLUMN_FLAG || column->wording == NULL)
    return FALSE;

  return g_strcmp0 (column->wording[0].name, "true") == 0
         || g_strcmp0 (column->wording[0].name, "false") == 0;
}

static void
add_cell (TailorJson *self, const char *key, const TailorTable *table, gsize row, gsize column)
{
  if (tailor_table_get_column (table, column)->kind == TAILOR_COLUMN_TEXT)
    tailor_json_add_text (self, key, tailor_table_get_text (table, row, column));
  else if (is_boolean (tailor_table_get_column (table, column))
           && !isnan (tailor_table_get_number (table, row, column)))
    add_literal (self, key, tailor_table_get_number (table, row, column) != 0 ? "true" : "false");
  else
    add_number (self, key, tailor_table_get_number (table, row, column));
}

/* Adds the columns from @first to @end, whose keys share a prefix of @length with its full stop.
 * "a.b" and "a.c" become the members b and c of one object a. The numbers "a.1", "a.2", … become a
 * list, which ends with the last one that is there. */
static void
add_nested (TailorJson *self,
            const TailorTable *table,
            gsize row,
            gsize first,
            gsize end,
            gsize length)
{
  const TailorColumn *column = tailor_table_get_column (table, first);
  const gboolean is_list =
      column->kind == TAILOR_COLUMN_NUMBER && g_str_equal (column->key + length, "1");
  g_autofree char *outer = g_strndup (column->key, length - 1);

  while (is_list && end > first && isnan (tailor_table_get_number (table, row, end - 1)))
    end--;
  tailor_json_open (self, outer, is_list ? '[' : '{');
  for (gsize c = first; c < end; c++)
    add_cell (self, is_list ? NULL : tailor_table_get_column (table, c)->key + length, table, row,
              c);
  tailor_json_close (self, is_list ? ']' : '}');
}

void
tailor_json_add_row (TailorJson *self, const TailorTable *table, gsize row)
{
  const gsize n_columns = tailor_table_get_n_columns (table);

  for (gsize column = 0, end = 1; column < n_columns; column = end++)
    {
      const char *key = tailor_table_get_column (table, column)->key;
      const char *dot = strchr (key, '.');

      while (dot != NULL && end < n_columns
             && strncmp (tailor_table_get_column (table, end)->key, key, dot - key + 1) == 0)
        end++;
      if (dot != NULL)
        add_nested (self, table, row, column, end, dot - key + 1);
      else
        add_cell (self, key, table, row, column);
    }
}

static void
add_lists (TailorJson *self, const TailorTable *table)
{
  for (gsize column = 0; column < tailor_table_get_n_columns (table); column++)
    if (tailor_table_get_column (table, column)->list_key != NULL)
      {
        tailor_json_open (self, tailor_table_get_column (table, column)->list_key, '[');
        for (gsize row = 0; row < tailor_table_get_n_rows (table); row++)
          add_cell (self, NULL, table, row, column);
        tailor_json_close (self, ']');
      }
}

static void
add_rows (TailorJson *self, const TailorTable *table, gboolean as_objects)
{
  tailor_json_open (self, tailor_table_get_name (table), '[');
  for (gsize row = 0; row < tailor_table_get_n_rows (table); row++)
    {
      tailor_json_open (self, NULL, as_objects ? '{' : '[');
      if (as_objects)
        tailor_json_add_row (self, table, row);
      else
        for (gsize column = 0; column < tailor_table_get_n_columns (table); column++)
          add_cell (self, NULL, table, row, column);
      tailor_json_close (self, as_objects ? '}' : ']');
    }
  tailor_json_close (self, ']');
}

static void
add_settings (TailorJson *self, const TailorSettings *settings)
{
  tailor_json_open (self, "settings", '{');
  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const char *name = tailor_settings_get_spec (settings, i, NULL)->name;

      if (tailor_settings_applies (settings, name))
        tailor_json_add_text (self, name, tailor_settings_get_text (settings, name));
    }
  tailor_json_close (self, '}');
}

void
tailor_json_add_result (TailorJson *self, const TailorResult *result)
{
  tailor_json_add_text (self, "command", result->command);
  tailor_json_add_text (self, "sentence", result->sentence);
  add_literal (self, "partial", result->partial ? "true" : "false");
  add_number (self, "seed", tailor_settings_get_real (result->settings, "seed"));
  add_settings (self, result->settings);
  tailor_json_open (self, "notes", '[');
  for (guint i = 0; i < result->notes->len; i++)
    {
      g_autofree char *note = tailor_note_describe (result->notes->pdata[i]);

      tailor_json_add_text (self, NULL, note);
    }
  tailor_json_close (self, ']');

  tailor_json_add_row (self, result->values, 0);
  for (guint i = 0; i < result->tables->len; i++)
    {
      const TailorTable *table = result->tables->pdata[i];

      if (tailor_table_get_layout (table) == TAILOR_JSON_LISTS)
        add_lists (self, table);
      else if (tailor_table_get_layout (table) != TAILOR_JSON_NONE)
        add_rows (self, table, tailor_table_get_layout (table) == TAILOR_JSON_OBJECTS);
    }
}
