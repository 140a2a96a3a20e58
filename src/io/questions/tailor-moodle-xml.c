/* Moodle XML: a <quiz> of <question> elements, each with its type, texts, answers and files. */

#include <glib/gi18n.h>

#include "io/containers/tailor-package.h"
#include "io/questions/tailor-question-formats.h"
#include "io/recognise/tailor-words.h"
#include "io/tailor-number.h"

typedef struct
{
  TailorQuestionList *list;
  char *category;
  GString *text; /* Since the last element started. */

  /* Of the question in hand. All are (nullable). */
  TailorRawQuestion *draft;
  char *type;
  char *format;    /* Of the question's text, or the answer, in hand. */
  char *file_name; /* Of the file in hand. */
  double share;    /* Of the full points, for the answer in hand. */
} Reader;

gboolean
tailor_moodle_xml_matches (const char *text)
{
  return text[strspn (text, " \t\n")] == '<' && strstr (text, "<quiz") != NULL;
}

char *
tailor_moodle_dup_category (const char *path)
{
  /* A slash within a name is doubled. */
  g_auto (GStrv) parts = g_regex_split_simple ("(?<!/)/(?!/)", path, 0, 0);
  g_autoptr (GString) name =
      g_string_new (parts[0] != NULL ? g_strstrip (parts[g_strv_length (parts) - 1]) : "");

  g_string_replace (name, "//", "/", 0);

  return g_strdup (name->str);
}

static void
replace (char **slot, char *text)
{
  g_free (*slot);
  *slot = text;
}

static void
start_cb (GMarkupParseContext *context,
          const char *element,
          const char **names,
          const char **values,
          gpointer user_data,
          GError **error)
{
  const TailorXmlAttributes attributes = { names, values };
  Reader *self = user_data;

  g_string_truncate (self->text, 0);
  if (g_str_equal (element, "question"))
    {
      g_clear_pointer (&self->draft, tailor_raw_question_free);
      self->draft = tailor_raw_question_new ();
      replace (&self->type, g_strdup (tailor_xml_get (&attributes, "type")));
    }
  else if (g_str_equal (element, "questiontext") || g_str_equal (element, "answer"))
    {
      replace (&self->format, g_strdup (tailor_xml_get (&attributes, "format")));
      self->share = tailor_number_parse (tailor_xml_get (&attributes, "fraction")) / 100;
    }
  else if (g_str_equal (element, "file"))
    {
      const char *folder = tailor_xml_get (&attributes, "path");

      replace (&self->file_name,
               g_strconcat (folder + (*folder == '/'), tailor_xml_get (&attributes, "name"), NULL));
    }
}

/* The text of a <text> within @parent. */
static void
take_text (Reader *self, const char *parent, const char *text)
{
  TailorRawQuestion *draft = self->draft;

  if (g_str_equal (parent, "category"))
    replace (&self->category, tailor_moodle_dup_category (text));
  else if (g_str_equal (parent, "name"))
    replace (&draft->name, g_strdup (text));
  else if (g_str_equal (parent, "questiontext"))
    replace (&draft->text, tailor_moodle_text_to_markdown (text, self->format));
  else if (g_str_equal (parent, "tag"))
    tailor_raw_question_add_attribute (draft, text, "1");
  else if (g_str_equal (parent, "answer") && !g_str_equal (self->type, "truefalse"))
    tailor_raw_question_add_choice (draft, tailor_moodle_text_to_markdown (text, self->format),
                                    self->share);
  else if (g_str_equal (parent, "answer") && self->share >= 1)
    tailor_raw_question_add_true_false (draft, !tailor_name_is (text, "false falsch"));
}

static void
end_question (Reader *self, GError **error)
{
  g_autoptr (TailorRawQuestion) draft = g_steal_pointer (&self->draft);

  if (g_str_equal (self->type, "category"))
    return;

  if (!g_str_equal (self->type, "multichoice") && !g_str_equal (self->type, "truefalse"))
    draft->omission = TAILOR_OMIT_OTHER_KIND;
  g_ptr_array_insert (draft->attributes, 0, g_strdup (self->category));
  g_ptr_array_insert (draft->attributes, 0, g_strdup ("category"));
  tailor_question_list_add (self->list, draft, error);
}

static void
end_cb (GMarkupParseContext *context, const char *element, gpointer user_data, GError **error)
{
  Reader *self = user_data;
  const GSList *parents = g_markup_parse_context_get_element_stack (context)->next;
  char *text = g_strstrip (self->text->str);
  const gboolean is_off = g_str_equal (text, "0") || g_str_equal (text, "false");

  if (self->draft == NULL || parents == NULL)
    return;

  if (g_str_equal (element, "question"))
    {
      end_question (self, error);
    }
  else if (g_str_equal (element, "text"))
    {
      take_text (self, parents->data, text);
    }
  else if (g_str_equal (element, "single") && is_off)
    {
      self->draft->omission = TAILOR_OMIT_SEVERAL_KEYS;
    }
  else if (g_str_equal (element, "shuffleanswers") && is_off)
    {
      self->draft->keeps_order = TRUE;
    }
  else if (g_str_equal (element, "file") && self->file_name != NULL)
    {
      gsize size;
      guchar *data = g_base64_decode (text, &size);

      g_hash_table_insert (self->draft->images, g_steal_pointer (&self->file_name),
                           g_bytes_new_take (data, size));
    }
  g_string_truncate (self->text, 0);
}

static void
text_cb (GMarkupParseContext *context,
         const char *text,
         gsize length,
         gpointer user_data,
         GError **error)
{
  g_string_append_len (((Reader *) user_data)->text, text, (gssize) length);
}

gboolean
tailor_moodle_xml_read (TailorQuestionList *list, const char *text, GError **error)
{
  static const GMarkupParser parser = { start_cb, end_cb, text_cb };
  g_autoptr (GString) element_text = g_string_new (NULL);
  Reader self = { list, g_strdup (""), element_text };
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &self, NULL);
  g_autoptr (GError) failure = NULL;

  if (g_markup_parse_context_parse (context, text, -1, &failure))
    g_markup_parse_context_end_parse (context, &failure);
  g_clear_pointer (&self.draft, tailor_raw_question_free);
  g_free (self.category);
  g_free (self.type);
  g_free (self.format);
  g_free (self.file_name);

  if (failure == NULL)
    return TRUE;
  if (failure->domain == G_MARKUP_ERROR)
    return tailor_input_error (error, _ ("The XML is damaged: %s"), failure->message);
  g_propagate_error (error, g_steal_pointer (&failure));

  return FALSE;
}
