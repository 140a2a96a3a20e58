/* What a method is told of a run. The engine keeps it up to date. It holds the answers that were
 * given, and never one that is still to come. */

#pragma once

#include "assembly/tailor-rules.h"
#include "core/tailor-context.h"
#include "core/tailor-random.h"
#include "data/tailor-answers.h"
#include "tailoring/tailor-precalibration.h"
#include "tailoring/tailor-stop-rules.h"

/* An item that is put to a person, and then their answer to it. */
typedef struct
{
  guint32 person;
  guint16 item;
  gint8 answer;  /* A TailorAnswer: TAILOR_MISSING until it is given. */
  guint8 points; /* Those that it earned. An answer is right if it has the item's full points. */
} TailorResponse;

/* Where one person stands. Either is NAN where the method has none. */
typedef struct
{
  float score;
  float error;
} TailorStanding;

/* Sets of persons and items that nothing links. No answer is implied from one set to another. */
typedef struct
{
  gsize n_sets;             /* 0 where all are on one scale. */
  const guint32 *of_person; /* TAILOR_UNPLACED for one who has no answer. */
  const guint64 *items;     /* A row of bits for each set. */
} TailorUnlinkedSets;

typedef struct
{
  gsize max_persons; /* The rows of everything that is kept by person. */
  gsize n_persons;   /* Those who have joined, numbered from 0 as they came. */
  gsize n_items;
  gsize stride; /* Words in a full row of bits, which has one for each item. */

  /* By person, the items that may be put to them next: offered, not answered yet, and allowed by
   * the constraints. The row is empty once their test has its greatest length. The
   * constraints are applied to it only as the person's item is about to be selected.
   * The words are laid out like those of `seen`, which may be compact. */
  const guint64 *eligible;
  const TailorAnswers *seen; /* The answers given so far. */
  const guint32 *n_asked;    /* Their number, by person, */
  guint64 n_responses;       /* and in all. */

  /* (nullable), by person: whether their test must go on, for the blueprint's sake. */
  const guint8 *unfinished;

  /* These, and the points in `seen`, may differ from run to run. They are known from start() on. */
  TailorUnlinkedSets unlinked;
  const TailorRules *blueprint; /* (nullable) */
  TailorStopRules rules;
  TailorSeed seed;
  const TailorPrecalibration *precalibration; /* (nullable): what prepare() returned. */
  /* (nullable): banks and folds for prepare() to take over, in place of calibrating. */
  const TailorPrecalibration *calibrated;
  const TailorAttributes *item_attributes; /* (nullable): such as content areas. */
  const TailorBank *prior_bank;            /* (nullable): what is believed of the items. */
  TailorContext *context;                  /* (nullable) */
} TailorRunState;

/* Dense runs only: a full row of bits. */
static inline const guint64 *
tailor_run_state_get_eligible (const TailorRunState *self, gsize person)
{
  g_assert (self->seen->shape == NULL);

  return self->eligible + person * self->stride;
}

/* The eligible items of one person, in either shape. */
typedef struct
{
  const guint64 *words;
  gsize n_words;
  const guint32 *places; /* Of the words in a full row; NULL if they are one. */
} TailorEligibleRow;

static inline TailorEligibleRow
tailor_run_state_get_eligible_row (const TailorRunState *self, gsize person)
{
  const TailorAnswerRow row = tailor_answers_get_row (self->seen, person);

  return (TailorEligibleRow){ self->eligible + row.first, row.n_words, row.places };
}

static inline TailorWalk
tailor_run_state_walk_eligible (const TailorRunState *self, gsize person)
{
  return tailor_answers_walk_bits (self->seen, person, self->eligible);
}

static inline gboolean
tailor_run_state_is_eligible (const TailorRunState *self, gsize person, gsize item)
{
  const gsize word = tailor_answers_find_word (self->seen, person, item);

  return word != TAILOR_NOT_KEPT && tailor_bits_get (&self->eligible[word], item % 64);
}

static inline gboolean
tailor_run_state_has_eligible (const TailorRunState *self, gsize person)
{
  const TailorEligibleRow row = tailor_run_state_get_eligible_row (self, person);

  for (gsize w = 0; w < row.n_words; w++)
    if (row.words[w] != 0)
      return TRUE;

  return FALSE;
}

/* Whether a stop rule ends the test of @person, whose score has this standard @error and who has
 * this evidence for a pass. None does before their test meets the blueprint. */
static inline gboolean
tailor_run_state_stops_with (const TailorRunState *self,
                             gsize person,
                             double error,
                             double pass_log_odds)
{
  const TailorProgress progress = { self->n_asked[person], error, pass_log_odds };

  return tailor_stop_rules_judge (&self->rules, progress) != TAILOR_STOP_NONE
         && (self->unfinished == NULL || !self->unfinished[person]);
}

/* The same where there is no evidence for a pass or a fail. */
static inline gboolean
tailor_run_state_stops (const TailorRunState *self, gsize person, double error)
{
  return tailor_run_state_stops_with (self, person, error, 0);
}

/* Returns the first item that is eligible for @person among the @length of @form, from *@place on,
 * and moves *@place past it. Returns -1 where there is none. */
static inline gssize
tailor_run_state_next_of_form (const TailorRunState *self,
                               gsize person,
                               const guint32 *form,
                               gsize length,
                               guint16 *place)
{
  if (self->n_asked[person] >= self->rules.max_length)
    return -1;

  for (gsize k = *place; k < length; k++)
    if (tailor_run_state_is_eligible (self, person, form[k]))
      {
        *place = k + 1;
        return form[k];
      }
  *place = length;

  return -1;
}
