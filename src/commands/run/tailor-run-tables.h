/* The tables of a run. Everything returned is (transfer full). */

#pragma once

#include "commands/run/tailor-run.h"
#include "simulation/tailor-decisions.h"

/* Returns: (transfer none): what the method's scores are called, translated. */
const char *tailor_run_get_score_title (const TailorRun *run);

/* Whether its scores fall into sets that cannot be compared: nothing links the answers, and the
 * method did not score them on a bank. */
gboolean tailor_run_is_split (const TailorRun *run);

/* Of a finished run. @whole is (nullable), and given with a cut. */
TailorTable *tailor_run_persons_table (const TailorRun *run,
                                       const TailorOutcome *outcome,
                                       const TailorWholeTest *whole);
TailorTable *tailor_run_items_table (const TailorRun *run, const TailorOutcome *outcome);

/* Responses per person and the share filled, from round 0 on. */
TailorTable *tailor_run_fill_table (const TailorRun *run);
/* One row: the headline figures after @round. O(n log n) in persons. */
TailorTable *tailor_run_round_values (const TailorRun *run, gsize round);
/* What @person was asked up to @round, and what it did to their score. */
TailorTable *tailor_run_audit_trail (const TailorRun *run, gsize person, gsize round);
