#include "jobs/tailor-result.h"

#include <glib/gi18n.h>

#include "jobs/tailor-job.h"

TailorResult *
tailor_result_new (const TailorJobClass *job, const TailorSettings *settings)
{
  TailorResult *self = g_atomic_rc_box_new0 (TailorResult);

  self->job = job;
  self->settings = tailor_settings_copy (settings);
  self->notes = tailor_notes_new ();
  self->values = tailor_table_new ("values", _ ("Summary"), TAILOR_JSON_NONE, NULL);
  self->tables = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_table_unref);
  self->figures = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_figure_unref);
  tailor_table_add_rows (self->values, 1);

  return self;
}

TailorResult *
tailor_result_ref (const TailorResult *self)
{
  return g_atomic_rc_box_acquire ((TailorResult *) self);
}

static void
result_clear (gpointer data)
{
  TailorResult *self = data;

  g_ptr_array_unref (self->figures);
  g_ptr_array_unref (self->tables);
  g_ptr_array_unref (self->notes);
  if (self->detail != NULL)
    self->job->detail->free (self->detail);
  tailor_table_unref (self->values);
  tailor_settings_free (self->settings);
  g_free (self->command);
  g_free (self->subject);
  g_free (self->sentence);
}

void
tailor_result_unref (TailorResult *self)
{
  g_atomic_rc_box_release_full (self, result_clear);
}

void
tailor_result_add_headline (TailorResult *self, const TailorColumn *column, double value)
{
  g_return_if_fail (self->n_headlines == tailor_table_get_n_columns (self->values));

  tailor_result_add_value (self, column, value);
  self->n_headlines++;
}

void
tailor_result_add_value (TailorResult *self, const TailorColumn *column, double value)
{
  tailor_table_set_number (self->values, 0, tailor_table_add_column (self->values, column), value);
}

void
tailor_result_add_text (TailorResult *self, const TailorColumn *column, const char *text)
{
  tailor_table_set_text (self->values, 0, tailor_table_add_column (self->values, column), text);
}

void
tailor_result_add_table (TailorResult *self, TailorTable *table)
{
  g_ptr_array_add (self->tables, table);
}

char *
tailor_result_get_provenance (const TailorResult *self)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_auto (GStrv) words = NULL;

  if (self->command == NULL || !g_shell_parse_argv (self->command, NULL, &words, NULL))
    return NULL;

  for (gsize i = 0; words[i] != NULL; i++)
    {
      g_autofree char *name = g_path_is_absolute (words[i]) ? g_path_get_basename (words[i]) : NULL;

      if (i > 0)
        g_string_append_c (line, ' ');
      tailor_command_append_word (line, name != NULL ? name : words[i]);
    }

  return g_utf8_make_valid (line->str, -1);
}

void
tailor_result_add_figure (TailorResult *self, TailorFigure *figure)
{
  g_autofree char *provenance = tailor_result_get_provenance (self);

  tailor_figure_set_provenance (figure, provenance);
  g_ptr_array_add (self->figures, figure);
}

double
tailor_result_get_value (const TailorResult *self, const char *key)
{
  const gssize column = tailor_table_find_column (self->values, key);

  return column >= 0 ? tailor_table_get_number (self->values, 0, column) : NAN;
}

const TailorTable *
tailor_result_find_table (const TailorResult *self, const char *name)
{
  for (guint i = 0; i < self->tables->len; i++)
    if (g_str_equal (tailor_table_get_name (self->tables->pdata[i]), name))
      return self->tables->pdata[i];

  return NULL;
}

const TailorFigure *
tailor_result_find_figure (const TailorResult *self, const char *name)
{
  for (guint i = 0; i < self->figures->len; i++)
    if (g_str_equal (tailor_figure_get_name (self->figures->pdata[i]), name))
      return self->figures->pdata[i];

  return NULL;
}
