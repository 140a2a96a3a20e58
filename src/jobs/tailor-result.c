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

void
tailor_result_set_command (TailorResult *self, const char *head)
{
  g_autoptr (TailorSettings) settings = tailor_settings_copy (self->settings);
  GString *command = g_string_new (head);

  /* The seed comes last and is always spelled out, since every export carries this line. */
  tailor_settings_mark_unused (settings, "seed");
  tailor_settings_append_options (settings, command);
  /* With a record of its own, looking at the copy does not count as a use by the job. */
  tailor_settings_record_reads (settings);
  g_string_append_printf (command, " --seed %s", tailor_settings_get_text (settings, "seed"));

  self->command_head_length = strlen (head);
  g_free (self->command);
  self->command = g_string_free (command, FALSE);
}

void
tailor_result_drop_unused_settings (TailorResult *self)
{
  g_autofree char *head = g_strndup (self->command, self->command_head_length);
  g_autofree char *old_provenance = tailor_result_get_provenance (self);
  g_autofree char *provenance = NULL;

  for (gsize i = 0; i < tailor_settings_get_n_specs (self->settings); i++)
    {
      const char *name = tailor_settings_get_spec (self->settings, i, NULL)->name;

      if (!tailor_settings_was_read (self->settings, name))
        tailor_settings_mark_unused (self->settings, name);
    }
  tailor_result_set_command (self, head);

  /* A figure that is borrowed from another result keeps its own provenance. */
  provenance = tailor_result_get_provenance (self);
  for (guint i = 0; i < self->figures->len; i++)
    if (g_strcmp0 (tailor_figure_get_provenance (self->figures->pdata[i]), old_provenance) == 0)
      tailor_figure_set_provenance (self->figures->pdata[i], provenance);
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
