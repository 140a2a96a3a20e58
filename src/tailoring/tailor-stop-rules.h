/* When a person's test ends. The rules stand outside the methods: a method only reports how far a
 * person has come, and every method is judged by the same rules. */

#pragma once

#include <glib.h>
#include <math.h>

typedef enum
{
  TAILOR_STOP_SETTLED, /* No pair was open. */
  TAILOR_STOP_LENGTH,
  TAILOR_STOP_PRECISION,
  TAILOR_STOP_NO_ITEMS, /* Nothing was left to ask. */
  TAILOR_STOP_DECIDED,  /* Pass or fail was sure enough. */
  TAILOR_STOP_NONE,     /* No rule ends the test. */
} TailorStop;

/* How the evidence for a pass is weighed. */
typedef enum
{
  TAILOR_DECIDE_BY_CHANCE,   /* The chance that the whole test would give a pass. */
  TAILOR_DECIDE_BY_SPRT,     /* Wald's ratio of the likelihoods just above and below the cut. */
  TAILOR_DECIDE_BY_INTERVAL, /* Whether the score's confidence interval excludes the cut. */
} TailorDecisionRule;

typedef struct
{
  gsize n_items;
  gsize min_length; /* No test ends sooner for what is known of the person. */
  gsize max_length; /* At most n_items. */
  /* The length that a method should plan for. It is max_length, unless a comparison lets a test go
   * on past the length at which it is judged. */
  gsize aimed_length;
  double precision;  /* The standard error that is enough; NAN for none. */
  gboolean is_usual; /* The precision and the length are defaults. */
  double cut;        /* The lowest passing raw score on all the items; NAN for none. */
  double certainty;  /* How sure a decision must be to end a test; 1 if none does. */
  TailorDecisionRule decision_rule;
  double indifference; /* For Wald's ratio: how far from the cut, in standard deviations. */
} TailorStopRules;

/* How far a person's test has come. */
typedef struct
{
  gsize n_answers;
  double error; /* The standard error of their score; NAN where there is none. */
  /* The evidence for a pass against a fail, under the decision rule; 0 where there is none. */
  double pass_log_odds;
} TailorProgress;

/* Rules that end no test before its items run out. */
static inline TailorStopRules
tailor_stop_rules_none (gsize n_items)
{
  return (TailorStopRules){ .n_items = n_items,
                            .max_length = n_items,
                            .aimed_length = n_items,
                            .precision = NAN,
                            .cut = NAN,
                            .certainty = 1 };
}

/* Returns the first rule that ends the test, or TAILOR_STOP_NONE. A stop for precision or for
 * a decision is not final: where the items are still being learned, an error can grow again. */
static inline TailorStop
tailor_stop_rules_judge (const TailorStopRules *self, TailorProgress progress)
{
  if (progress.n_answers >= self->min_length && self->certainty < 1 && progress.pass_log_odds != 0
      && fabs (progress.pass_log_odds) >= log (self->certainty / (1 - self->certainty)))
    return TAILOR_STOP_DECIDED;
  if (progress.n_answers >= self->min_length && progress.error <= self->precision)
    return TAILOR_STOP_PRECISION;
  if (progress.n_answers >= self->max_length && self->max_length < self->n_items)
    return TAILOR_STOP_LENGTH;

  return TAILOR_STOP_NONE;
}
