/* The questions of a file while it is read. It does what all formats need: names, images,
 * attributes, and the notes on what is left out or needs a look. */

#pragma once

#include "core/tailor-note.h"
#include "data/tailor-questions.h"

typedef struct _TailorQuestionList TailorQuestionList;

/* Why a question is left out. */
typedef enum
{
  TAILOR_KEPT,
  TAILOR_OMIT_OTHER_KIND, /* Neither single choice nor true/false. */
  TAILOR_OMIT_SEVERAL_KEYS,
  TAILOR_OMIT_NO_TEXT,
  TAILOR_OMIT_MANY_CHOICES,
  TAILOR_OMIT_IMAGE,
  TAILOR_N_OMISSIONS,
} TailorOmission;

/* A question as its file has it. It owns every member. */
typedef struct
{
  char *name; /* (nullable): it then gets a number. */
  char *text; /* (nullable) Markdown, as are the choices. */
  GPtrArray *choices;
  gint key;
  gboolean keeps_order;
  gboolean has_key_apart;      /* The file gives the key no place among the other choices. */
  gboolean has_partial_credit; /* A wrong choice would earn some points. */
  double difficulty;           /* On any scale on which higher is harder; NAN for none. */
  TailorOmission omission;
  GPtrArray *attributes; /* A name, its value, the next name and so on. */
  GHashTable *images;    /* Those that the file itself holds: GBytes by name. */
} TailorRawQuestion;

TailorRawQuestion *tailor_raw_question_new (void);
void tailor_raw_question_free (TailorRawQuestion *self);
/* Takes over @text. @share is that of the full points which the choice earns. */
void tailor_raw_question_add_choice (TailorRawQuestion *self, char *text, double share);
void tailor_raw_question_add_true_false (TailorRawQuestion *self, gboolean is_true);
void
tailor_raw_question_add_attribute (TailorRawQuestion *self, const char *name, const char *value);

/* Images are looked for in @folder (nullable). */
TailorQuestionList *tailor_question_list_new (const char *title, const char *folder);
void tailor_question_list_free (TailorQuestionList *self);
/* Adds @draft, or lists it as left out. Fails past the limits. */
gboolean
tailor_question_list_add (TailorQuestionList *self, const TailorRawQuestion *draft, GError **error);
/* Fails if no question is left. */
TailorQuestions *
tailor_question_list_finish (TailorQuestionList *self, GPtrArray *notes, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRawQuestion, tailor_raw_question_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorQuestionList, tailor_question_list_free)
