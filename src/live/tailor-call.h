/* One request of an examinee, and what becomes of it. */

#pragma once

#include "data/tailor-questions.h"

typedef enum
{
  TAILOR_CALL_JOIN,
  TAILOR_CALL_QUESTION,
  TAILOR_CALL_ANSWER,
} TailorCallKind;

typedef enum
{
  TAILOR_REFUSAL_NONE,
  TAILOR_REFUSAL_NOT_FOUND,
  TAILOR_REFUSAL_WRONG_METHOD,
  TAILOR_REFUSAL_TOO_LARGE,
  TAILOR_REFUSAL_MALFORMED,
  TAILOR_REFUSAL_WRONG_CODE,
  TAILOR_REFUSAL_BAD_NAME,
  TAILOR_REFUSAL_NAME_TAKEN,
  TAILOR_REFUSAL_NOT_ON_ROSTER,
  TAILOR_REFUSAL_CLOSED,
  TAILOR_REFUSAL_FULL,
  TAILOR_REFUSAL_UNKNOWN_TOKEN,
  TAILOR_REFUSAL_NOT_ASKED,
  TAILOR_REFUSAL_NO_SUCH_CHOICE,
  TAILOR_REFUSAL_PAUSED,
  TAILOR_REFUSAL_NOT_STORED,
  TAILOR_REFUSAL_STOPPED,
} TailorRefusal;

/* Why there is no question. */
typedef enum
{
  TAILOR_DONE_NOT_YET,
  TAILOR_DONE_FINISHED,
  TAILOR_DONE_OUT_OF_TIME,
  TAILOR_DONE_ENDED,
} TailorDone;

/* All that an examinee may know of where they stand. */
typedef struct
{
  TailorDone done;
  gsize n_answers;
  /* Unless done. */
  gsize item;
  guint32 order[TAILOR_MAX_CHOICES]; /* For each place on the page, the author's place. */
  gsize max_length;
  double seconds_left; /* NAN where there is no limit. */
} TailorProspect;

typedef struct _TailorCall TailorCall;

/* Owns its strings, each of which is (nullable) unless its kind needs it. */
struct _TailorCall
{
  TailorCallKind kind;
  char *code;  /* To join. */
  char *name;  /* To join. It comes back as the sitting spells it. */
  char *nonce; /* To join, if the device wants to be able to repeat that. */
  char *token; /* For the other kinds, and what a join yields. */
  char *item;  /* To answer. */
  gint64 choice;

  TailorRefusal refusal;
  TailorProspect prospect; /* Unless it is a join, or refused. */

  /* Hands it back to its maker, on any thread. Nobody else may touch it afterwards. */
  void (*finish) (TailorCall *self);
};

static inline void
tailor_call_clear (TailorCall *self)
{
  g_clear_pointer (&self->code, g_free);
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->nonce, g_free);
  g_clear_pointer (&self->token, g_free);
  g_clear_pointer (&self->item, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorCall, tailor_call_clear)
