#include "io/questions/tailor-question-file.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"
#include "io/containers/tailor-container.h"
#include "io/questions/tailor-question-formats.h"
#include "io/sitting/tailor-sitting-file.h"
#include "io/tailor-file.h"

/* A larger table is one of answers. */
#define MAX_GLANCED_BYTES (1000 * 1000)

static gboolean
is_workbook (GBytes *bytes)
{
  return g_bytes_get_size (bytes) >= 4 && memcmp (g_bytes_get_data (bytes, NULL), "PK\3\4", 4) == 0;
}

/* Returns: (transfer full) (nullable): the sheet that the user names, or else the first that has
 * the headings of questions. Without an error, there is none. */
static TailorGrid *
find_sheet (GBytes *bytes, TailorReading *reading, GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);
  g_autoptr (TailorContainer) container = tailor_container_open (stream, 0, reading, error);
  const char *const *sheets = container != NULL ? tailor_container_get_sheets (container) : NULL;
  const gsize n_sheets = sheets != NULL ? g_strv_length ((GStrv) sheets) : container != NULL;
  const char *wanted = tailor_reading_get (reading, "sheet");
  g_autoptr (TailorGrid) found = NULL;
  gsize place = 0;

  for (gsize i = 0; i < n_sheets; i++)
    {
      g_autofree char *number = g_strdup_printf ("%zu", i + 1);
      g_autoptr (TailorGrid) grid = NULL;

      if (sheets != NULL && wanted != NULL && !g_str_equal (wanted, sheets[i])
          && !g_str_equal (wanted, number))
        continue;
      grid = tailor_container_take_grid (container, i, reading, error);
      if (grid == NULL)
        return NULL;
      if (!tailor_question_sheet_has_headings (grid))
        continue;
      if (found != NULL && sheets != NULL)
        {
          tailor_reading_ask_among (reading,
                                    tailor_reading_list_offers (reading, "sheet", sheets[place],
                                                                "sheet", sheets[i], NULL),
                                    error,
                                    _ ("The sheets %s and %s both hold questions. Choose one."),
                                    tailor_reading_quote (reading, sheets[place]),
                                    tailor_reading_quote (reading, sheets[i]));
          return NULL;
        }
      found = g_steal_pointer (&grid);
      place = i;
    }

  return g_steal_pointer (&found);
}

/* Returns: (transfer full): UTF-8 whose lines end in a line feed. */
static char *
decode (GBytes *bytes, TailorReading *reading, GError **error)
{
  g_autoptr (GBytes) decoded = tailor_container_decode (bytes, reading, error);
  const char *data;
  GString *text;
  gsize size;

  if (decoded == NULL)
    return NULL;

  data = g_bytes_get_data (decoded, &size);
  if (size > 0 && !g_utf8_validate_len (data, size, NULL))
    {
      tailor_reading_ask_among (
          reading, tailor_reading_list_offers (reading, "encoding", "Windows-1252", NULL), error,
          _ ("It is neither a workbook (.xlsx) nor text in UTF-8. Save it as one of those, or give "
             "its encoding."));
      return NULL;
    }

  text = g_string_sized_new (size);
  for (gsize i = 0; i < size; i++)
    if (data[i] != '\r' || i + 1 == size || data[i + 1] != '\n')
      g_string_append_c (text, data[i] == '\r' ? '\n' : data[i]);

  return g_string_free (text, FALSE);
}

static gboolean
read_any (TailorQuestionList *list, GBytes *bytes, TailorReading *reading, GError **error)
{
  g_autoptr (GError) table_error = NULL;
  g_autoptr (TailorGrid) sheet = NULL;
  g_autofree char *text = is_workbook (bytes) ? g_strdup ("") : decode (bytes, reading, error);

  if (text == NULL)
    return FALSE;
  if (tailor_moodle_xml_matches (text))
    return tailor_moodle_xml_read (list, text, error);

  sheet = find_sheet (bytes, reading, &table_error);
  if (sheet != NULL)
    return tailor_question_sheet_read (list, sheet, reading, error);

  /* What the table reader made of other text is of no interest. */
  g_ptr_array_set_size (reading->notes, 0);
  if (tailor_aiken_matches (text))
    return tailor_aiken_read (list, text, error);
  if (tailor_gift_matches (text))
    return tailor_gift_read (list, text, error);

  if (table_error == NULL)
    return tailor_input_error (
        error, _ ("It needs a column called “question”, one for each choice (“A”, “B”, …) and one "
                  "called “key”. Or it can be in the format Aiken, GIFT or Moodle XML."));
  g_propagate_error (error, g_steal_pointer (&table_error));

  return FALSE;
}

TailorQuestions *
tailor_questions_parse (GBytes *bytes,
                        const char *title,
                        const char *folder,
                        const TailorSettings *import,
                        GPtrArray *notes,
                        TailorContext *context,
                        GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (TailorReading) reading = tailor_reading_new (settings, context);
  g_autoptr (TailorQuestionList) list = tailor_question_list_new (title, folder);

  reading->formats_numbers = TRUE;
  tailor_settings_add_group (settings, &tailor_import_settings);
  if (import != NULL)
    tailor_settings_merge (settings, import);
  if (!read_any (list, bytes, reading, error))
    return NULL;
  tailor_notes_extend (notes, reading->notes);

  return tailor_question_list_finish (list, notes, error);
}

/* Fails past @limit bytes. */
static GBytes *
load_bytes (GFile *file, gsize limit, GCancellable *cancellable, GError **error)
{
  g_autoptr (GInputStream) stream = tailor_file_open (file, cancellable, error);
  g_autofree char *data = stream != NULL ? g_malloc (limit + 1) : NULL;
  gsize size;

  if (stream == NULL
      || !g_input_stream_read_all (stream, data, limit + 1, &size, cancellable, error))
    return NULL;
  if (size > limit)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
                   _ ("A file of questions can have at most %zu MB."), limit / 1000000);
      return NULL;
    }

  return g_bytes_new_take (g_realloc (g_steal_pointer (&data), size), size);
}

TailorQuestions *
tailor_questions_load (GFile *file,
                       const TailorSettings *import,
                       GPtrArray *notes,
                       TailorContext *context,
                       GError **error)
{
  g_autoptr (GBytes) bytes =
      load_bytes (file, TAILOR_MAX_QUESTION_BYTES, tailor_context_get_cancellable (context), error);
  g_autofree char *base = g_file_get_basename (file);
  g_autofree char *name = g_filename_display_name (base);
  g_autofree char *quoted = tailor_name_quote (name);
  g_autofree char *folder =
      g_file_is_native (file) ? g_path_get_dirname (g_file_peek_path (file)) : NULL;
  char *suffix = strrchr (name, '.');
  TailorQuestions *questions = NULL;

  if (suffix != NULL && suffix > name)
    *suffix = '\0';
  if (bytes != NULL)
    questions = tailor_questions_parse (bytes, name, folder, import, notes, context, error);
  if (questions == NULL)
    g_prefix_error (error, _ ("Could not read questions from %s: "), quoted);

  return questions;
}

/* A bank can have the headings of a sheet of questions, but it has no keys; and so can a long file
 * of answers, but it repeats every question. */
static gboolean
look_like_a_test (const TailorQuestions *questions)
{
  g_autoptr (GHashTable) keyed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (gsize j = 0; j < questions->n_questions; j++)
    if (questions->questions[j].key != TAILOR_NO_KEY)
      g_hash_table_add (keyed, g_strconcat (questions->questions[j].text,
                                            questions->questions[j].choices[0], NULL));

  return 2 * (gsize) g_hash_table_size (keyed) > questions->n_questions;
}

gboolean
tailor_file_holds_questions (GFile *file)
{
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (TailorQuestions) questions = NULL;
  g_autoptr (TailorSettings) import = tailor_settings_new ();
  g_autoptr (GError) error = NULL;

  /* Only SQLite may open a sitting: see tailor-server-lock.h. */
  if (g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, NULL) != G_FILE_TYPE_REGULAR
      || tailor_sitting_file_matches (g_file_peek_path (file)))
    return FALSE;

  /* Any bytes are text in this encoding, and the marks of every format are ASCII. */
  tailor_settings_add_group (import, &tailor_import_settings);
  tailor_settings_put (import, "encoding", "ISO-8859-1");
  bytes = load_bytes (file, MAX_GLANCED_BYTES, NULL, NULL);
  questions =
      bytes != NULL ? tailor_questions_parse (bytes, "", NULL, import, notes, NULL, &error) : NULL;

  return questions != NULL && look_like_a_test (questions);
}
