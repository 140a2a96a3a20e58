/* The questions of a test, as examinees read them. */

#pragma once

#include "data/tailor-attributes.h"

/* With a number from 1, the address of an image. */
#define TAILOR_IMAGE_PREFIX "image-"
#define TAILOR_MAX_QUESTIONS 5000
#define TAILOR_MAX_CHOICES 26
#define TAILOR_NO_KEY (-1)

/* Owns every member. Its texts are Markdown: see data/tailor-markdown.h. */
typedef struct
{
  char *name; /* Unlike any other question's. */
  char *text;
  GStrv choices; /* From two to TAILOR_MAX_CHOICES. */
  guint n_choices;
  gint key;             /* The place of the right choice, or TAILOR_NO_KEY. */
  gboolean keeps_order; /* Shuffling would spoil its choices, as it does "All of the above". */
  double difficulty;    /* The author's guess, in standard deviations; NAN for none. */
} TailorQuestion;

typedef struct
{
  char *media_type; /* Such as "image/png". */
  GBytes *bytes;
} TailorImage;

/* Reference counted. Fill it while you hold the only reference. It owns every member. */
typedef struct
{
  char *title;
  gsize n_questions;
  TailorQuestion *questions;
  TailorAttributes *attributes; /* (nullable): a row for each question. */
  GArray *images;               /* Of TailorImage. */
} TailorQuestions;

TailorQuestions *tailor_questions_new (const char *title);
TailorQuestions *tailor_questions_ref (const TailorQuestions *self);
void tailor_questions_unref (TailorQuestions *self);

/* Takes over the members of @question, and counts its choices. */
void tailor_questions_add (TailorQuestions *self, const TailorQuestion *question);
/* Returns: (transfer full): the address by which a text shows the image. It is a mere number, since
 * a file's name could give the answer away. */
char *tailor_questions_add_image (TailorQuestions *self, const char *media_type, GBytes *bytes);
/* Returns: (transfer none) (nullable): the image at @address. */
const TailorImage *tailor_questions_find_image (const TailorQuestions *self, const char *address);

/* Returns the place of a choice that reads the same as an earlier one, or -1. */
gint tailor_question_find_repeated_choice (const TailorQuestion *self);

/* Returns: (transfer full): a copy with the @n questions at these @places alone. */
TailorQuestions *
tailor_questions_select (const TailorQuestions *self, const guint32 *places, gsize n);
/* Returns: (transfer full): the questions' names. */
TailorLabels *tailor_questions_dup_names (const TailorQuestions *self);

/* Returns a floating "a{sv}": see docs/questions.md. */
GVariant *tailor_questions_to_variant (const TailorQuestions *self);
TailorQuestions *tailor_questions_new_from_variant (GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorQuestions, tailor_questions_unref)
