/* How a sitting stands, for its teacher. */

#pragma once

#include "io/sitting/tailor-sitting-record.h"

typedef enum
{
  TAILOR_EXAMINEE_ABSENT, /* On the roster, and has not joined. */
  TAILOR_EXAMINEE_WORKING,
  TAILOR_EXAMINEE_STUCK,      /* Far longer on the present question than is usual in this class. */
  TAILOR_EXAMINEE_READMITTED, /* Has yet to come back with their personal code. */
  TAILOR_EXAMINEE_FINISHED,
  TAILOR_EXAMINEE_OUT_OF_TIME,
  TAILOR_EXAMINEE_CUT_OFF, /* The sitting ended first. */
} TailorExamineeState;

/* The states by their names in JSON, with their labels. */
extern const TailorChoice tailor_examinee_states[];

typedef struct
{
  const char *name;
  TailorExamineeState state;
  guint n_answers;
  double seconds_on_question; /* NAN for one who has none. */
  const char *personal_code;  /* (nullable): of one who is readmitted. */
} TailorExamineeStatus;

typedef struct
{
  guint key; /* The place of the right choice, after any rekeying. */
  gboolean is_withdrawn;
  guint n_answers;
  guint n_right;
} TailorQuestionStatus;

/* Reference counted and immutable. It owns every member. */
typedef struct
{
  const char *code;
  gboolean is_closed; /* To newcomers. */
  gboolean is_paused;
  gboolean has_ended;
  gboolean is_served;  /* A server has the file. Ours lets go a few seconds after the end. */
  const char *trouble; /* (nullable): why answers cannot be stored, which pauses the test. */

  gsize n_joined;
  gsize n_finished; /* Those of them whose test is over, for whatever reason. */
  gsize n_answers;
  gsize max_length;  /* The most questions that anybody is asked. */
  gsize n_examinees; /* Those who joined, in that order, and then the absent. */
  TailorExamineeStatus *examinees;

  TailorQuestions *questions;
  TailorQuestionStatus *items; /* One for each question. */

  GStringChunk *strings; /* Private. */
} TailorSittingStatus;

/* @trouble is (nullable). */
TailorSittingStatus *tailor_sitting_status_new (const TailorSittingRecord *record,
                                                gboolean is_served,
                                                const char *trouble);
/* Reads it from the file at @path, whether or not that is being served. It waits for the disk. */
TailorSittingStatus *tailor_sitting_status_load (const char *path, GError **error);
TailorSittingStatus *tailor_sitting_status_ref (const TailorSittingStatus *self);
void tailor_sitting_status_unref (TailorSittingStatus *self);

/* Returns: (transfer full): one translated sentence or two on how the sitting stands. */
char *tailor_sitting_status_describe (const TailorSittingStatus *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSittingStatus, tailor_sitting_status_unref)
