/* The report of a comparison with a cut: how few items give the whole test's decisions. */

#pragma once

#include "commands/compare/tailor-method-comparison.h"
#include "jobs/tailor-result.h"

/* Adds the sentence, the values, the tables and the figures of the decisions. @target is the
 * agreement for which each method's length is sought. */
void tailor_compare_report_decisions (TailorResult *result,
                                      const TailorMethodComparison *comparison,
                                      double target);
