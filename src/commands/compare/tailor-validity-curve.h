/* Validity against responses per person, over the replications of a comparison. */

#pragma once

#include "core/tailor-statistics.h"
#include "simulation/tailor-criterion.h"
#include "simulation/tailor-measures.h"

#define TAILOR_MAX_CURVE_POINTS 24

/* What one test came to in one replication. */
typedef struct
{
  double responses;
  TailorValidity validity;
  TailorMeasures measures; /* Of a point on a curve, those of its decisions only. */
} TailorTestOutcome;

/* The same test over the replications. Start from { 0 }. */
typedef struct
{
  TailorMoments responses;
  TailorMoments validity;
  GArray *validities;   /* (nullable) (owned): of double, by replication. */
  TailorValidity total; /* Summed over those that are not NAN. */
  TailorTotals totals;
} TailorTestRecord;

typedef struct
{
  gsize n_points;
  gsize lengths[TAILOR_MAX_CURVE_POINTS]; /* The limit that each point was run with, rising. */
  /* Where the tests stop once their decision is sure: how sure, rising. Else all are 0. */
  double certainties[TAILOR_MAX_CURVE_POINTS];
  TailorTestRecord points[TAILOR_MAX_CURVE_POINTS];
  TailorMoments floor; /* Where it starts: see tailor_criterion_get_floor(). */
} TailorValidityCurve;

/* How uncertain a difference between two mean validities is. */
typedef struct
{
  double se;
  double margin; /* Half the width of its 95% interval. */
} TailorUncertainty;

/* The outcome of a test that could not be given or judged. */
TailorTestOutcome tailor_test_outcome_none (void);

void tailor_test_record_add (TailorTestRecord *self, const TailorTestOutcome *outcome);
void tailor_test_record_clear (TailorTestRecord *self);
/* Of two tests in the same replications. Where those all had the @same_persons, their differences
 * cannot show what other persons would change, so that is estimated from the persons' influence. */
TailorUncertainty tailor_test_record_contrast (const TailorTestRecord *self,
                                               const TailorTestRecord *other,
                                               gboolean same_persons);

/* The standard error of its mean validity, in the same way. */
double tailor_test_record_get_se (const TailorTestRecord *self, gboolean same_persons);

/* Lays out the lengths: @length in @n_fine_steps, and then growing steps up to @longest. */
void tailor_validity_curve_init (TailorValidityCurve *self,
                                 gsize length,
                                 gsize longest,
                                 guint n_fine_steps);
/* Lays out the usual certainties instead, for tests of at most @longest items. */
void tailor_validity_curve_init_by_certainty (TailorValidityCurve *self, gsize longest);
void tailor_validity_curve_clear (TailorValidityCurve *self);
/* Returns: (transfer none): the first point with a limit of @length or more, else the last. */
const TailorTestRecord *tailor_validity_curve_get_at (const TailorValidityCurve *self,
                                                      gsize length);
/* Returns: (transfer none): the point nearest to @responses per person; the last for NAN. */
const TailorTestRecord *tailor_validity_curve_get_nearest (const TailorValidityCurve *self,
                                                           double responses);
/* The responses per person at which it first reaches @validity, or NAN if it never does. */
double tailor_validity_curve_find_responses (const TailorValidityCurve *self, double validity);
/* NAN outside the curve. */
double tailor_validity_curve_find_validity (const TailorValidityCurve *self, double responses);
