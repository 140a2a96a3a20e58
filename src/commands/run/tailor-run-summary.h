/* What a finished run comes to, in words and numbers. */

#pragma once

#include "commands/run/tailor-run.h"
#include "tailoring/tailor-runner.h"

/* Adds the sentence, the values and the notes to @result, whose detail is the finished run. */
void tailor_run_summarise (TailorResult *result,
                           const TailorOutcome *outcome,
                           const TailorSeed *seed,
                           TailorContext *context);

/* Returns: (transfer full) (nullable): a sentence on where @method's item parameters came
 * from, and what it cost. */
char *tailor_precalibration_describe (const TailorPrecalibration *precalibration,
                                      const char *method);
