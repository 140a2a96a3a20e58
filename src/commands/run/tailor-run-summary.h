/* What a finished run comes to, in words and numbers. */

#pragma once

#include "commands/run/tailor-run.h"
#include "simulation/tailor-decisions.h"

/* A run that has come to its end. It borrows its members. */
typedef struct
{
  const TailorOutcome *outcome;
  const TailorTestPlan *plan;
  const TailorSeed *seed;
  const TailorWholeTest *whole; /* (nullable): with a cut. */
  double consistency;           /* Of its decisions; NAN where there is none. */
} TailorRunEnd;

/* Adds the sentence, the values and the notes to @result, whose detail is the finished run. */
void tailor_run_summarise (TailorResult *result, const TailorRunEnd *end, TailorContext *context);

extern const TailorColumn tailor_abilities_used_column;
/* The abilities that the method's model of the items had; 0 for a method without one. */
gsize tailor_outcome_count_abilities (const TailorOutcome *outcome);

/* Notes what a quick check of real @answers finds that bears on a method which used @n_abilities.
 */
void tailor_note_failed_checks (GPtrArray *notes, const TailorAnswers *answers, gsize n_abilities);

/* Returns: (transfer full) (nullable): a sentence on where @method's item parameters came
 * from, and what it cost. */
char *tailor_precalibration_describe (const TailorPrecalibration *precalibration,
                                      const char *method);
