/* How a run with a cut reports its decisions. A comparison uses the same words and values. */

#pragma once

#include "commands/run/tailor-run.h"
#include "simulation/tailor-decisions.h"

extern const TailorColumn tailor_random_agreement_column;

/* Adds the values that describe the whole test. Its @accuracy is NAN on real answers. */
void
tailor_decisions_add_values (TailorResult *result, double cut, double pass_rate, double accuracy);

/* Appends the director's answer: how many items give the whole test's decision, and for how many.
 */
void tailor_decisions_describe (GString *text,
                                double responses,
                                gsize n_items,
                                gboolean has_gaps,
                                double agreement);
/* Appends who gets another decision than the whole test's and, in a simulation, how accurate and
 * how consistent the decisions are. */
void tailor_decisions_describe_errors (GString *text, const TailorMeasures *measures);
/* Appends a warning where nearly everyone passes the whole test, or fails it: agreement is then
 * high for any test. */
void tailor_decisions_describe_base_rate (GString *text, double pass_rate);

/* Adds each person's decision, and the whole test's, to the table of @persons. */
void tailor_run_add_decision_columns (TailorTable *persons,
                                      const TailorOutcome *outcome,
                                      const TailorWholeTest *whole);
/* Returns: (transfer full): "decisions", each person's length of test against their whole score. */
TailorFigure *tailor_run_decisions_figure (const TailorRun *run,
                                           const TailorOutcome *outcome,
                                           const TailorWholeTest *whole);
