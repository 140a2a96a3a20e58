/* All that the file of a live test holds, in memory. docs/sitting-format.md describes the file.
 *
 * Times are seconds on the sitting's own clock, which runs only while questions can be answered. */

#pragma once

#include "data/tailor-answers.h"
#include "data/tailor-questions.h"
#include "irt/tailor-bank.h"

#define TAILOR_MAX_EXAMINEES 20000
#define TAILOR_NO_ITEM (-1)

/* The values are stored: add new ones at the end. */
typedef enum
{
  TAILOR_ENDING_NONE,
  TAILOR_ENDING_FINISHED,
  TAILOR_ENDING_OUT_OF_TIME,
  TAILOR_N_ENDINGS,
} TailorEnding;

/* Owns its strings. Secrets are kept as digests, so that a copy of the file signs nobody in. */
typedef struct
{
  char *name;
  char *token_digest;  /* (nullable): NULL from being readmitted until coming back. */
  char *nonce_digest;  /* (nullable): by which a device may repeat a join whose reply was lost. */
  char *personal_code; /* (nullable): from being readmitted until coming back. */
  double joined_at;
  gint pending; /* The question that waits for their answer, or TAILOR_NO_ITEM. */
  double asked_at;
  TailorEnding ending;
} TailorSittingPerson;

typedef struct
{
  guint key; /* The place of the right choice, after any rekeying. */
  gboolean is_withdrawn;
} TailorSittingItem;

typedef struct
{
  guint32 person;
  guint16 item;
  guint8 choice; /* Its place in the author's order. */
  float seconds; /* From the question to the answer. */
} TailorSittingAnswer;

/* Owns every member. */
typedef struct
{
  /* These never change. */
  TailorQuestions *questions;
  GVariant *options;      /* The method's settings as they were given, an "a{ss}", */
  GVariant *settings;     /* and with the blueprint and the cut written out. */
  TailorBank *bank;       /* (nullable): in the order of the questions, */
  TailorBank *prior_bank; /* (nullable): and so is this. */
  char *code;
  guint64 seed;         /* Of the method. */
  guint64 shuffle_seed; /* A secret, or the order of the choices would tell the author's. */

  GPtrArray *roster; /* Of names. Empty where anybody may join. */
  double time_limit; /* For each examinee; 0 for none. */
  gsize max_examinees;
  guint16 port; /* Where it was last served, or 0. */
  gboolean is_closed;
  gboolean is_paused;
  gboolean has_ended;
  double clock;

  TailorSittingItem *items; /* One for each question. */
  GArray *persons;          /* Of TailorSittingPerson, as they joined. */
  GArray *answers;          /* Of TailorSittingAnswer, as they were given. */
} TailorSittingRecord;

/* A record of @questions, all of which have keys, with nobody in it and no settings yet. */
TailorSittingRecord *tailor_sitting_record_new (const TailorQuestions *questions);
void tailor_sitting_record_free (TailorSittingRecord *self);

/* Fills @items, which has room for every question, with those that are not withdrawn. Returns their
 * number. */
gsize tailor_sitting_record_list_items (const TailorSittingRecord *self, guint32 *items);

/* Returns: (transfer full): the answers under the present keys, with labels and attributes. Its
 * rows are all the persons, and its columns the questions that are not withdrawn. */
TailorAnswers *tailor_sitting_record_score (const TailorSittingRecord *self);

static inline TailorSittingPerson *
tailor_sitting_record_get_person (const TailorSittingRecord *self, gsize person)
{
  return &g_array_index (self->persons, TailorSittingPerson, person);
}

static inline const TailorSittingAnswer *
tailor_sitting_record_get_answer (const TailorSittingRecord *self, gsize index)
{
  return &g_array_index (self->answers, TailorSittingAnswer, index);
}

static inline TailorAnswer
tailor_sitting_record_judge (const TailorSittingRecord *self, const TailorSittingAnswer *answer)
{
  return answer->choice == self->items[answer->item].key ? TAILOR_RIGHT : TAILOR_WRONG;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSittingRecord, tailor_sitting_record_free)
