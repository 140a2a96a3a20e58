/* A comparison of methods, as a result shows it. */

#pragma once

#include "commands/compare/tailor-method-comparison.h"
#include "jobs/tailor-result.h"

/* With fewer simulated examinees than this, no efficiency curve is drawn. */
#define TAILOR_MIN_EXAMINEES 500

/* The first column of every table: a method's key in files, and its label for people. */
TailorColumn tailor_compare_method_column (const TailorMethodComparison *comparison);

/* Adds the sentence, the values, the notes on each method, and the tables of validity.
 * @target is the validity for which each method's length is sought; NAN for the default. */
void tailor_compare_summarise (TailorResult *result,
                               const TailorMethodComparison *comparison,

                               double target);

/* Adds the figures, and the tables of efficiency and error. Those two need simulated examinees;
 * @lacking (nullable) says why there are none. */
void tailor_compare_add_figures (TailorResult *result,
                                 const TailorMethodComparison *comparison,

                                 const char *lacking);
