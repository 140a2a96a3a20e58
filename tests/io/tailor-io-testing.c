#include "tailor-io-testing.h"

#include <glib/gstdio.h>

#include "io/tailor-writers.h"
#include "tailor-testing.h"

char *
tailor_test_dataset_to_csv (const TailorDataset *dataset)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (stream);

  g_assert_true (tailor_dataset_write_csv (dataset, stream, NULL, NULL));

  return g_strndup (g_memory_output_stream_get_data (memory),
                    g_memory_output_stream_get_data_size (memory));
}

char *
tailor_test_answers_to_cells (const TailorAnswers *answers)
{
  GString *cells = g_string_new (NULL);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      for (gsize j = 0; j < answers->n_items; j++)
        g_string_append_c (cells, tailor_answers_get (answers, i, j) == TAILOR_MISSING
                                      ? '.'
                                      : '0' + tailor_answers_get_points (answers, i, j));
      g_string_append_c (cells, ' ');
    }

  return g_string_free (cells, FALSE);
}

TailorSettings *
tailor_test_import_settings (const char *options)
{
  TailorSettings *settings = tailor_settings_new ();

  tailor_settings_add_group (settings, &tailor_import_settings);
  if (options != NULL)
    tailor_test_set (settings, options);

  return settings;
}

/* Returns: (transfer full) (nullable): the file that the text of @setting was moved into. */
static char *
write_side_file (TailorSettings *settings, const char *setting)
{
  const char *text = tailor_settings_get_text (settings, setting);
  g_autofree char *template = g_strconcat (setting, "-XXXXXX", NULL);
  char *path = NULL;

  if (text == NULL)
    return NULL;

  g_close (g_file_open_tmp (template, &path, NULL), NULL);
  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  tailor_settings_put (settings, setting, path);

  return path;
}

TailorDataset *
tailor_test_import (GBytes *bytes, const TailorSettings *choices, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_settings_copy (choices);
  g_autofree char *key = write_side_file (settings, "key");
  g_autofree char *info = write_side_file (settings, "item-info");
  g_autofree char *persons = write_side_file (settings, "person-info");
  TailorDataset *dataset = tailor_import (&(TailorSource){ .bytes = bytes, .name = "test" },
                                          TAILOR_ANY_KIND, settings, NULL, NULL, error);

  if (key != NULL)
    g_unlink (key);
  if (persons != NULL)
    g_unlink (persons);
  if (info != NULL)
    g_unlink (info);

  return dataset;
}

void
tailor_test_read_bytes (GBytes *bytes, const TailorReadCase *expectation)
{
  g_autoptr (TailorSettings) settings = tailor_test_import_settings (expectation->options);
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorDataset) dataset = tailor_test_import (bytes, settings, &error);
  g_autofree char *csv = dataset != NULL ? tailor_test_dataset_to_csv (dataset) : NULL;
  g_autofree char *problem = error != NULL ? tailor_error_describe (error) : NULL;
  g_autoptr (GString) said = g_string_new (problem);

  for (guint i = 0; dataset != NULL && i < dataset->notes->len; i++)
    {
      g_autofree char *note = tailor_note_describe (dataset->notes->pdata[i]);

      g_string_append (said, note);
    }

  g_assert_true (g_utf8_validate (said->str, -1, NULL));
  if (g_strcmp0 (csv, expectation->expected) != 0
      || (expectation->message != NULL && strstr (said->str, expectation->message) == NULL))
    g_test_fail_printf ("Read as %s, saying: %s",
                        csv != NULL ? g_strdelimit (csv, "\n", '/') : "nothing", said->str);
}

static void
run_case (gconstpointer data)
{
  const TailorReadCase *expectation = data;
  g_autoptr (GBytes) bytes = g_bytes_new (expectation->text, strlen (expectation->text));

  tailor_test_read_bytes (bytes, expectation);
}

void
tailor_test_add_read_cases (const char *prefix, const TailorReadCase *cases, gsize n)
{
  for (gsize i = 0; i < n; i++)
    {
      g_autofree char *path = g_strconcat (prefix, "/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], run_case);
    }
}
