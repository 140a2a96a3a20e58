/* A comparison of methods, as a result shows it. */

#pragma once

#include "commands/compare/tailor-method-comparison.h"
#include "jobs/tailor-result.h"

/* With fewer simulated examinees than this, no efficiency curve is drawn. */
#define TAILOR_MIN_EXAMINEES 500

/* The first column of every table: a method's key in files, and its label for people. */
TailorColumn tailor_compare_method_column (const TailorMethodComparison *comparison);

/* Adds "methods", of each method's own test, and "curves"; without a cut, "common" too. @target is
 * the validity for which each method's length is sought. */
void tailor_compare_add_tables (TailorResult *result,
                                const TailorMethodComparison *comparison,
                                double target);
/* Adds each method's length for @target as a headline. */
void tailor_compare_add_lengths (TailorResult *result,
                                 const TailorMethodComparison *comparison,
                                 double target);
/* Adds the values and the notes that every comparison has. */
void tailor_compare_add_details (TailorResult *result, const TailorMethodComparison *comparison);

/* For a comparison without a cut, adds all of those and the sentence. @target may be NAN for the
 * default. */
void tailor_compare_summarise (TailorResult *result,
                               const TailorMethodComparison *comparison,
                               double target);
/* Adds its figures of validity, efficiency and error, and the tables of the last two. Those need
 * simulated examinees; @lacking (nullable) says why there are none. */
void tailor_compare_add_score_figures (TailorResult *result,
                                       const TailorMethodComparison *comparison,
                                       const char *lacking);
/* Adds the figures of a comparison with a cut. */
void tailor_compare_add_decision_figures (TailorResult *result,
                                          const TailorMethodComparison *comparison,
                                          double target);
/* Adds the figures of exposure and of test lengths. */
void tailor_compare_add_usage_figures (TailorResult *result,
                                       const TailorMethodComparison *comparison);
