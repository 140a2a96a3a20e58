/* What a replayed run came to. */

#pragma once

#include "core/tailor-note.h"
#include "tailoring/tailor-method.h"

/* The state after a round, in totals over all persons. */
typedef struct
{
  guint64 n_responses;
  guint64 n_filled; /* Only with TAILOR_RECORD_FILL. */
} TailorRoundTotals;

/* It belongs to the runner and lasts until its next run. */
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

  TailorMethodTraits traits;
  TailorStopRules rules;        /* Those that were in force, with the cut as a raw score. */
  const TailorRules *blueprint; /* (nullable) */
  gsize n_unmet;                /* The persons whose answers on file could not meet it. */
  gsize n_over_cap;             /* The items that it needed more often than the cap allows. */
} TailorOutcome;

/* Fills @shares with the share of persons who were asked each item. */
void tailor_outcome_get_exposure (const TailorOutcome *outcome, double *shares);

/* Says in @notes whether steps were taken as items, and what kept the blueprint or the cap from
 * holding. */
void tailor_outcome_add_notes (const TailorOutcome *outcome, GPtrArray *notes);
