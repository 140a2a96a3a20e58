#include "io/questions/tailor-question-images.h"

#include <stdlib.h>

#include "io/questions/tailor-question-file.h"

#define MAX_IMAGE_BYTES (5 * 1000 * 1000)
#define MOODLE_FOLDER "@@PLUGINFILE@@/"

/* Code and escapes, which are passed over, or an image: its description, and its address without
 * any title. Unlike CommonMark, it takes an address with spaces as people type it. */
#define IMAGE_PATTERN                                                                              \
  "(?s:```.*?```)|`[^`\\n]*+`|\\\\.|!\\[([^][\\n]*+)\\]\\(((?:[^()\\n\"]++|\\([^()\\n]*+\\))*+)(?" \
  ":\"[^\"\\n]*+\" *)?\\)"

struct _TailorQuestionImages
{
  TailorQuestions *questions; /* (unowned) */
  char *folder;               /* (nullable): with no link in it, and a slash at its end. */
  GRegex *pattern;
  GHashTable *addresses; /* The new ones, by the images' GBytes. */
  gsize n_bytes;
  GPtrArray *lacking;

  /* Of the text in hand. */
  GHashTable *embedded;
  gboolean is_whole;
};

TailorQuestionImages *
tailor_question_images_new (TailorQuestions *questions, const char *folder)
{
  TailorQuestionImages *self = g_new0 (TailorQuestionImages, 1);
  g_autofree char *real = folder != NULL ? realpath (folder, NULL) : NULL;

  self->questions = questions;
  self->folder = real != NULL ? g_build_path ("/", real, "/", NULL) : NULL;
  self->pattern = g_regex_new (IMAGE_PATTERN, 0, 0, NULL);
  self->addresses = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, NULL, g_free);
  self->lacking = g_ptr_array_new_with_free_func (g_free);

  return self;
}

void
tailor_question_images_free (TailorQuestionImages *self)
{
  g_free (self->folder);
  g_regex_unref (self->pattern);
  g_hash_table_unref (self->addresses);
  g_ptr_array_unref (self->lacking);
  g_free (self);
}

static GBytes *
load_file (const TailorQuestionImages *self, const char *name)
{
  g_autofree char *slashed = g_strdelimit (g_strdup (name), "\\", '/');
  g_autofree char *path = g_canonicalize_filename (slashed, self->folder);
  g_autofree char *real = realpath (path, NULL);
  g_autoptr (GFile) file = NULL;
  g_autoptr (GFileInfo) info = NULL;

  if (real == NULL || !g_str_has_prefix (real, self->folder))
    return NULL;

  file = g_file_new_for_path (real);
  info =
      g_file_query_info (file, "standard::type,standard::size", G_FILE_QUERY_INFO_NONE, NULL, NULL);
  if (info == NULL || g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR
      || g_file_info_get_size (info) > MAX_IMAGE_BYTES)
    return NULL;

  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static GBytes *
load (const TailorQuestionImages *self, const char *address)
{
  const char *encoded = g_str_has_prefix (address, "data:") ? strstr (address, ";base64,") : NULL;
  g_autofree char *name = NULL;

  if (encoded != NULL)
    {
      gsize size;
      guchar *data = g_base64_decode (encoded + strlen (";base64,"), &size);

      return g_bytes_new_take (data, size);
    }

  if (g_str_has_prefix (address, MOODLE_FOLDER))
    name = g_uri_unescape_segment (address + strlen (MOODLE_FOLDER), strchr (address, '?'), NULL);
  else
    name = g_uri_unescape_string (address, NULL);
  if (name == NULL)
    name = g_strdup (address);
  if (g_hash_table_contains (self->embedded, name))
    return g_bytes_ref (g_hash_table_lookup (self->embedded, name));

  return self->folder != NULL ? load_file (self, name) : NULL;
}

/* Returns: (transfer none) (nullable): the new address of the image at @address. */
static const char *
take_in_image (TailorQuestionImages *self, const char *address)
{
  static const char *const shown[] = { "image/png",  "image/jpeg",    "image/gif",
                                       "image/webp", "image/svg+xml", NULL };
  g_autoptr (GBytes) bytes = load (self, address);
  const gsize size = bytes != NULL ? g_bytes_get_size (bytes) : 0;
  g_autofree char *type = NULL;

  if (size == 0 || size > MAX_IMAGE_BYTES)
    return NULL;

  if (!g_hash_table_contains (self->addresses, bytes))
    {
      type = g_content_type_guess (NULL, g_bytes_get_data (bytes, NULL), size, NULL);
      if (!g_strv_contains (shown, type) || self->n_bytes + size > TAILOR_MAX_QUESTION_BYTES)
        return NULL;
      self->n_bytes += size;
      g_hash_table_insert (self->addresses, bytes,
                           tailor_questions_add_image (self->questions, type, bytes));
    }

  return g_hash_table_lookup (self->addresses, bytes);
}

static gboolean
replace_cb (const GMatchInfo *match, GString *result, gpointer user_data)
{
  TailorQuestionImages *self = user_data;
  g_autofree char *whole = g_match_info_fetch (match, 0);
  g_autofree char *description = g_match_info_fetch (match, 1);
  g_autofree char *address = g_match_info_fetch (match, 2);
  const char *new_address;

  if (*whole != '!' || address == NULL)
    {
      g_string_append (result, whole);
      return FALSE;
    }

  g_strstrip (g_strdelimit (address, "<>", ' '));
  new_address = take_in_image (self, address);
  if (new_address != NULL)
    g_string_append_printf (result, "![%s](%s)", description, new_address);
  else
    g_ptr_array_add (self->lacking, g_steal_pointer (&address));
  self->is_whole = new_address != NULL;

  return !self->is_whole;
}

char *
tailor_question_images_take_in (TailorQuestionImages *self,
                                const char *markdown,
                                GHashTable *embedded)
{
  g_autofree char *text = NULL;

  if (strstr (markdown, "![") == NULL)
    return g_strdup (markdown);

  self->embedded = embedded;
  self->is_whole = TRUE;
  text = g_regex_replace_eval (self->pattern, markdown, -1, 0, 0, replace_cb, self, NULL);

  return self->is_whole ? g_steal_pointer (&text) : NULL;
}

const GPtrArray *
tailor_question_images_get_lacking (const TailorQuestionImages *self)
{
  return self->lacking;
}
