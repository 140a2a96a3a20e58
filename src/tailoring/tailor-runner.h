/* The driver that replays answers on file: in rounds, in each of which a person answers at most
 * once, or one person after another. It holds the answers, and gives the engine only those that it
 * asks for. A runner serves one size of cohort, and can run again and again without allocating. */

#pragma once

#include "tailoring/tailor-log.h"
#include "tailoring/tailor-outcome.h"
#include "tailoring/tailor-test-plan.h"

typedef struct _TailorRunner TailorRunner;

typedef enum
{
  TAILOR_RECORD_SCORES,  /* The persons' final scores, errors and decisions alone: the fastest. */
  TAILOR_RECORD_OUTCOME, /* All the final estimates. */
  TAILOR_RECORD_FILL,    /* And the fill after each round. */
  TAILOR_RECORD_LOG,     /* And the whole log, which allocates as it grows. */
} TailorRecord;

/* Called on the running thread after each round. The log goes on growing afterwards. */
typedef void (*TailorRoundFunc) (const TailorLog *log, gpointer user_data);
/* Called on the running thread with the @outcome so far, at the length numbered @index. */
typedef void (*TailorCheckpointFunc) (const TailorOutcome *outcome,
                                      gsize index,
                                      gpointer user_data);

/* @settings are those of tailor_method_declare_settings(), and are copied. @context (nullable) must
 * outlive the runner. */
TailorRunner *tailor_runner_new (const TailorSettings *settings,
                                 gsize n_persons,
                                 gsize n_items,
                                 TailorRecord record,
                                 TailorContext *context,
                                 GError **error);
/* A runner for cohorts that have these @answers, as tailor_engine_new_for_answers() has it. */
TailorRunner *tailor_runner_new_for_answers (const TailorSettings *settings,
                                             const TailorAnswers *answers,
                                             const TailorTestPlan *plan,
                                             TailorRecord record,
                                             TailorContext *context,
                                             GError **error);
void tailor_runner_free (TailorRunner *self);

/* As tailor_engine_set_plan(). Without one, the items' points and attributes are the cohort's, the
 * cut follows from the settings, and there is no blueprint. */
gboolean tailor_runner_set_plan (TailorRunner *self, const TailorTestPlan *plan, GError **error);
/* The user's --bank (nullable), with its items in the order of the cohort's. */
void tailor_runner_set_bank (TailorRunner *self, const TailorBank *bank);
/* Holds what was learned beforehand fixed, in place of the method's prepare(). */
void tailor_runner_set_precalibration (TailorRunner *self,
                                       const TailorPrecalibration *precalibration);
/* As the engine's functions of these names. */
void tailor_runner_set_calibrated (TailorRunner *self, const TailorPrecalibration *calibrated);
void tailor_runner_aim_at (TailorRunner *self, gsize length);
void tailor_runner_set_round_func (TailorRunner *self, TailorRoundFunc func, gpointer user_data);
/* Has @func called after as many rounds as each of the @n rising @lengths, which must outlive the
 * runs. Lengths that a run does not reach get its final outcome. The persons must come together.
 * Except at the aimed length and at the end, the outcome has only what TAILOR_RECORD_SCORES
 * promises. */
void tailor_runner_set_checkpoints (TailorRunner *self,
                                    const gsize *lengths,
                                    gsize n,
                                    TailorCheckpointFunc func,
                                    gpointer user_data);

/* Returns: (transfer none): NULL if cancelled, or if the method could not be prepared. */
const TailorOutcome *tailor_runner_run (TailorRunner *self,
                                        const TailorCohort *cohort,
                                        const TailorSeed *seed,
                                        GError **error);
/* Returns: (transfer none) (nullable): the latest run's log. If that was cancelled, it has whole
 * rounds only, and maybe not even round 0. */
const TailorLog *tailor_runner_get_log (const TailorRunner *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRunner, tailor_runner_free)
