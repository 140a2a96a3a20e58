/* For kernels: the algebra of one site in expectation propagation (Minka 2001), with a different
 * case in each lane.
 *
 * A site is the normal factor exp (shift z - precision z² / 2) in an item's logit z that stands in
 * for an answer. To renew it, divide it out of the posterior, which leaves the cavity; weigh the
 * answer under the cavity (tailor-evidence-vector.h); and fit the site that moves it as much. */

#pragma once

#include "irt/tailor-floats.h"

/* The posterior's variance of a logit is at least this share of the cavity's. */
#define TAILOR_LEAST_SITE_SHARE 0.02f

typedef struct
{
  TailorFloats precision;
  TailorFloats shift;
} TailorSiteVector;

typedef struct
{
  TailorFloats mean; /* Of the logit. */
  TailorFloats variance;
  /* Taking the site out widened the variance by this factor, and moved the mean by the pull times
   * the posterior's variance. */
  TailorFloats widening;
  TailorFloats pull;
} TailorCavity;

/* The logit has this @mean and @variance under the posterior. A site of negative precision counts
 * as having widened it by at most the factor @widest. */
static inline TailorCavity
tailor_cavity_find (TailorSiteVector site, TailorFloats mean, TailorFloats variance, float widest)
{
  const TailorFloats widening =
      1 / tailor_floats_clamp (1 - site.precision * variance, TAILOR_LEAST_SITE_SHARE, widest);
  const TailorFloats pull = widening * (site.precision * mean - site.shift);

  return (TailorCavity){ mean + variance * pull, variance * widening, widening, pull };
}

/* The site for an answer whose evidence has this @slope and @curvature. It multiplies the cavity's
 * variance by about @narrowest at least, and by about its inverse at most. */
static inline TailorSiteVector
tailor_cavity_fit_site (const TailorCavity *self,
                        TailorFloats slope,
                        TailorFloats curvature,
                        float narrowest)
{
  const TailorFloats precision =
      curvature / tailor_floats_clamp (1 - curvature * self->variance, narrowest, 1 / narrowest);

  return (TailorSiteVector){ precision, slope + precision * (self->mean + self->variance * slope) };
}
