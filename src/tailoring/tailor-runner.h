/* The driver that replays answers on file in rounds, in each of which a person answers at most
 * once. It holds the answers, and gives the engine only those that it asks for. A runner serves one
 * size of cohort, and can run again and again without allocating. */

#pragma once

#include "tailoring/tailor-log.h"

typedef struct _TailorRunner TailorRunner;

/* The state after a round, in totals over all persons. */
typedef struct
{
  guint64 n_responses;
  guint64 n_filled; /* Only with TAILOR_RECORD_FILL. */
} TailorRoundTotals;

typedef enum
{
  TAILOR_RECORD_OUTCOME, /* The final estimates alone: the fastest. */
  TAILOR_RECORD_FILL,    /* And the fill after each round. */
  TAILOR_RECORD_LOG,     /* And the whole log, which allocates as it grows. */
} TailorRecord;

/* What a run came to. It belongs to the runner and lasts until its next run. */
typedef struct
{
  const TailorAnswers *seen;
  const guint32 *n_asked; /* By person. */
  /* With a log, a learned bank has its sample sizes, and is NULL if the design is unlinked. */
  TailorEstimates estimates;
  gsize n_rounds;
  const TailorRoundTotals *totals;            /* n_rounds + 1 of them; the first is the start. */
  double cpu_seconds;                         /* Of the rounds, on all threads. */
  const TailorPrecalibration *precalibration; /* (nullable) */
} TailorOutcome;

/* Called on the running thread after each round. The log goes on growing afterwards. */
typedef void (*TailorRoundFunc) (const TailorLog *log, gpointer user_data);

/* @settings are those of tailor_method_declare_settings(), and are copied. @context (nullable) must
 * outlive the runner. */
TailorRunner *tailor_runner_new (const TailorSettings *settings,
                                 gsize n_persons,
                                 gsize n_items,
                                 TailorRecord record,
                                 TailorContext *context,
                                 GError **error);
void tailor_runner_free (TailorRunner *self);
/* Roughly the memory that a runner takes on @n_threads, without a log or a calibration. */
gsize tailor_runner_estimate_bytes (const TailorSettings *settings,
                                    gsize n_persons,
                                    gsize n_items,
                                    guint n_threads);

/* The user's --bank (nullable), with its items in the order of the cohort's. */
void tailor_runner_set_bank (TailorRunner *self, const TailorBank *bank);
/* Holds what was learned beforehand fixed, in place of the method's prepare(). */
void tailor_runner_set_precalibration (TailorRunner *self,
                                       const TailorPrecalibration *precalibration);
void tailor_runner_set_round_func (TailorRunner *self, TailorRoundFunc func, gpointer user_data);

/* Fills @shares with the share of persons who were asked each item. */
void tailor_outcome_get_exposure (const TailorOutcome *outcome, double *shares);

/* Returns: (transfer none): NULL if cancelled, or if the method could not be prepared. */
const TailorOutcome *tailor_runner_run (TailorRunner *self,
                                        const TailorCohort *cohort,
                                        const TailorSeed *seed,
                                        GError **error);
/* Returns: (transfer none) (nullable): the latest run's log. If that was cancelled, it has whole
 * rounds only, and maybe not even round 0. */
const TailorLog *tailor_runner_get_log (const TailorRunner *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRunner, tailor_runner_free)
