#include "data/tailor-questions.h"

#include <math.h>

#include "core/tailor-variant.h"
#include "data/tailor-answers.h"

static void
clear_image (gpointer data)
{
  TailorImage *image = data;

  g_free (image->media_type);
  g_bytes_unref (image->bytes);
}

TailorQuestions *
tailor_questions_new (const char *title)
{
  TailorQuestions *self = g_atomic_rc_box_new0 (TailorQuestions);

  self->title = g_strdup (title);
  self->images = g_array_new (FALSE, FALSE, sizeof (TailorImage));
  g_array_set_clear_func (self->images, clear_image);

  return self;
}

TailorQuestions *
tailor_questions_ref (const TailorQuestions *self)
{
  return g_atomic_rc_box_acquire ((TailorQuestions *) self);
}

static void
clear_questions (gpointer data)
{
  TailorQuestions *self = data;

  for (gsize j = 0; j < self->n_questions; j++)
    {
      g_free (self->questions[j].name);
      g_free (self->questions[j].text);
      g_strfreev (self->questions[j].choices);
    }
  g_free (self->questions);
  g_free (self->title);
  g_clear_pointer (&self->attributes, tailor_attributes_unref);
  g_array_unref (self->images);
}

void
tailor_questions_unref (TailorQuestions *self)
{
  g_atomic_rc_box_release_full (self, clear_questions);
}

void
tailor_questions_add (TailorQuestions *self, const TailorQuestion *question)
{
  const gsize n = self->n_questions++;

  self->questions = g_renew (TailorQuestion, self->questions, n + 1);
  self->questions[n] = *question;
  self->questions[n].n_choices = g_strv_length (question->choices);
}

char *
tailor_questions_add_image (TailorQuestions *self, const char *media_type, GBytes *bytes)
{
  const TailorImage image = { g_strdup (media_type), g_bytes_ref (bytes) };

  g_array_append_val (self->images, image);

  return g_strdup_printf (TAILOR_IMAGE_PREFIX "%u", self->images->len);
}

const TailorImage *
tailor_questions_find_image (const TailorQuestions *self, const char *address)
{
  guint64 number;

  if (self->images->len == 0 || !g_str_has_prefix (address, TAILOR_IMAGE_PREFIX)
      || !g_ascii_string_to_unsigned (address + strlen (TAILOR_IMAGE_PREFIX), 10, 1,
                                      self->images->len, &number, NULL))
    return NULL;

  return &g_array_index (self->images, TailorImage, number - 1);
}

gint
tailor_question_find_repeated_choice (const TailorQuestion *self)
{
  for (guint k = 1; k < self->n_choices; k++)
    for (guint earlier = 0; earlier < k; earlier++)
      if (g_str_equal (self->choices[k], self->choices[earlier]))
        return (gint) k;

  return -1;
}

TailorQuestions *
tailor_questions_select (const TailorQuestions *self, const guint32 *places, gsize n)
{
  TailorQuestions *copy = tailor_questions_new (self->title);

  for (gsize k = 0; k < n; k++)
    {
      TailorQuestion question = self->questions[places[k]];

      question.name = g_strdup (question.name);
      question.text = g_strdup (question.text);
      question.choices = g_strdupv (question.choices);
      tailor_questions_add (copy, &question);
    }
  copy->attributes = tailor_attributes_select (self->attributes, places, n);

  /* Texts name their images by number, so all of them are kept. */
  g_array_unref (copy->images);
  copy->images = g_array_ref (self->images);

  return copy;
}

TailorLabels *
tailor_questions_dup_names (const TailorQuestions *self)
{
  TailorLabels *names = tailor_labels_new ();

  for (gsize j = 0; j < self->n_questions; j++)
    tailor_labels_append (names, self->questions[j].name, -1);

  return names;
}

static GVariant *
question_to_variant (const TailorQuestion *question)
{
  GVariantDict members;

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert (&members, "name", "s", question->name);
  g_variant_dict_insert (&members, "text", "s", question->text);
  g_variant_dict_insert (&members, "choices", "^as", question->choices);
  g_variant_dict_insert (&members, "key", "i", question->key);
  g_variant_dict_insert (&members, "keeps-order", "b", question->keeps_order);
  g_variant_dict_insert (&members, "difficulty", "d", question->difficulty);

  return g_variant_dict_end (&members);
}

GVariant *
tailor_questions_to_variant (const TailorQuestions *self)
{
  GVariantBuilder questions, images;
  GVariantDict members;

  g_variant_builder_init (&questions, G_VARIANT_TYPE ("aa{sv}"));
  for (gsize j = 0; j < self->n_questions; j++)
    g_variant_builder_add_value (&questions, question_to_variant (&self->questions[j]));

  g_variant_builder_init (&images, G_VARIANT_TYPE ("a(say)"));
  for (guint k = 0; k < self->images->len; k++)
    {
      const TailorImage *image = &g_array_index (self->images, TailorImage, k);

      g_variant_builder_add (
          &images, "(s@ay)", image->media_type,
          g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, image->bytes, TRUE));
    }

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert (&members, "title", "s", self->title);
  g_variant_dict_insert_value (&members, "questions", g_variant_builder_end (&questions));
  g_variant_dict_insert_value (&members, "images", g_variant_builder_end (&images));
  if (self->attributes != NULL)
    g_variant_dict_insert_value (&members, "attributes",
                                 tailor_attributes_to_variant (self->attributes));

  return g_variant_dict_end (&members);
}

static gboolean
read_question (TailorQuestions *self, GVariant *members)
{
  TailorQuestion question = { .difficulty = NAN };
  g_auto (GStrv) choices = NULL;
  const char *name, *text;
  guint n_choices;

  if (!g_variant_lookup (members, "name", "&s", &name)
      || !g_variant_lookup (members, "text", "&s", &text)
      || !g_variant_lookup (members, "choices", "^as", &choices)
      || !g_variant_lookup (members, "key", "i", &question.key))
    return FALSE;

  n_choices = g_strv_length (choices);
  if (n_choices < 2 || n_choices > TAILOR_MAX_CHOICES || question.key < TAILOR_NO_KEY
      || question.key >= (gint) n_choices)
    return FALSE;

  g_variant_lookup (members, "keeps-order", "b", &question.keeps_order);
  g_variant_lookup (members, "difficulty", "d", &question.difficulty);
  question.name = g_strdup (name);
  question.text = g_strdup (text);
  question.choices = g_steal_pointer (&choices);
  tailor_questions_add (self, &question);

  return TRUE;
}

static void
read_images (TailorQuestions *self, GVariant *images)
{
  for (gsize k = 0; k < g_variant_n_children (images); k++)
    {
      g_autoptr (GVariant) data = NULL;
      TailorImage image;

      g_variant_get_child (images, k, "(s@ay)", &image.media_type, &data);
      image.bytes = g_variant_get_data_as_bytes (data);
      g_array_append_val (self->images, image);
    }
}

TailorQuestions *
tailor_questions_new_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorQuestions) self = NULL;
  g_autoptr (GVariant) questions = NULL;
  g_autoptr (GVariant) images = NULL;
  g_autoptr (GVariant) attributes = NULL;
  const char *title;

  if (!tailor_variant_check (variant, "a{sv}", error))
    return NULL;
  if (!g_variant_lookup (variant, "title", "&s", &title)
      || !g_variant_lookup (variant, "questions", "@aa{sv}", &questions)
      || !g_variant_lookup (variant, "images", "@a(say)", &images)
      || g_variant_n_children (questions) == 0
      || g_variant_n_children (questions) > TAILOR_MAX_QUESTIONS)
    return tailor_variant_damaged (error);

  self = tailor_questions_new (title);
  for (gsize j = 0; j < g_variant_n_children (questions); j++)
    {
      g_autoptr (GVariant) members = g_variant_get_child_value (questions, j);

      if (!read_question (self, members))
        return tailor_variant_damaged (error);
    }
  read_images (self, images);

  if (g_variant_lookup (variant, "attributes", "@" TAILOR_ATTRIBUTES_TYPE, &attributes))
    {
      self->attributes = tailor_attributes_new_from_variant (attributes, self->n_questions, error);
      if (self->attributes == NULL)
        return NULL;
    }

  return g_steal_pointer (&self);
}
