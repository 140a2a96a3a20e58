/* The Mantel-Haenszel comparison of two groups on one item (Holland & Thayer 1988).
 *
 * For an item with points, the test is Mantel's (1963), and the odds are those of reaching each
 * number of points, pooled as by Liu & Agresti (1996). With one point both are the usual ones. */

#pragma once

#include "stats/dif/tailor-strata.h"

/* The factor that turns a log odds ratio into ETS's delta scale of difficulty. */
#define TAILOR_DELTA_SCALE 2.35

/* All but the last are NAN where no stratum has both groups and answers that differ. */
typedef struct
{
  double alpha; /* The reference group's odds over the focal group's. */
  double delta; /* -2.35 ln alpha: positive where the item favours the focal group. */
  double delta_error;
  double chi2; /* With one degree of freedom; corrected for continuity for a right-or-wrong item. */
  double p;
  double difference; /* The focal group's mean points less those of matched reference persons. */
  double trend;     /* A z for whether the focal group's advantage grows with the strata's level. */
  double n_matched; /* Of the smaller group, in the strata that have both. */
} TailorMantelHaenszel;

TailorMantelHaenszel tailor_mantel_haenszel_test (const TailorStrata *strata);

typedef enum
{
  TAILOR_ETS_NONE, /* No verdict. */
  TAILOR_ETS_A,    /* Negligible: delta is below 1 in size, or not significant. */
  TAILOR_ETS_B,
  TAILOR_ETS_C, /* Large: delta is at least 1.5, and significantly above 1. */
} TailorEtsClass;

TailorEtsClass tailor_mantel_haenszel_classify (const TailorMantelHaenszel *self);
