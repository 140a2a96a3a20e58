#include "tailoring/calibrated/tailor-sites-kernel.h"

#include "irt/abilities/tailor-evidence-vector.h"

#define INLINE static inline __attribute__ ((always_inline))

/* An errorless item is given this slope. */
#define STEEPEST 1e3
/* No site may leave less than this share of a logit's variance. */
#define LEAST_SHARE 0.02f
/* A logit is summed over this many deviations to either side, in at most so many points. */
#define REACH 4.5f
#define MAX_POINTS 256

/* An item's z of TailorSite under a belief. */
typedef struct
{
  float mean;
  float variance;
  float covariances[TAILOR_MAX_ABILITIES]; /* With each ability. */
} Logit;

static inline float
get_general_slope (const TailorItem *item)
{
  return CLAMP (item->a, -STEEPEST, STEEPEST);
}

INLINE void
find_logit (const TailorSites *sites,
            const TailorItem *item,
            const TailorBelief *belief,
            Logit *logit)
{
  const gsize n = belief->n_abilities;
  const float general = get_general_slope (item) * sites->unit;

  logit->mean = general * belief->mean[0];
  logit->covariances[0] = general * belief->covariance[0];
  for (gsize l = 1; l < n; l++)
    logit->covariances[l] = general * belief->covariance[l];
  for (gsize k = 1; k < n && k <= item->n_further; k++)
    {
      const float slope = item->further_slopes[k - 1];

      logit->mean += slope * belief->mean[k];
      for (gsize l = 0; slope != 0 && l < n; l++)
        logit->covariances[l] += slope * belief->covariance[k * n + l];
    }

  logit->variance = general * logit->covariances[0];
  for (gsize k = 1; k < n && k <= item->n_further; k++)
    logit->variance += (float) item->further_slopes[k - 1] * logit->covariances[k];
}

/* Multiplies @belief by a factor in @logit. Abilities that no answer has touched are passed over.
 */
INLINE void
multiply (TailorBelief *belief, const Logit *logit, float precision, float shift)
{
  const gsize n = belief->n_abilities;
  const float scale = 1 / (1 + precision * logit->variance);
  const float move = scale * (shift - precision * logit->mean);

  for (gsize k = 0; k < n; k++)
    {
      const float loss = scale * precision * logit->covariances[k];

      belief->mean[k] += move * logit->covariances[k];
      for (gsize l = 0; loss != 0 && l < n; l++)
        belief->covariance[k * n + l] -= loss * logit->covariances[l];
    }
}

/* The chance of @points on a partial credit item, at each of the @logits. */
static TailorFloats
get_credit_chance (TailorFloats logits, const float *intercepts, guint n_steps, guint points)
{
  TailorFloats sums[TAILOR_MAX_CATEGORIES], total = { 0 };

  sums[0] = total;
  for (guint k = 0; k < n_steps; k++)
    sums[k + 1] = sums[k] + logits + intercepts[k];
  for (guint k = 0; k <= n_steps; k++)
    total += tailor_floats_odds_against (sums[points] - sums[k]);

  return 1 / total;
}

/* Early in a test, one answer to such an item can be far sharper than the belief. That is too much
 * for the five points of tailor_evidence_partial_credit(), so these follow the item's sharpness. */
static TailorEvidence
weigh_credit (float mean, float variance, const float *intercepts, guint n_steps, guint points)
{
  const float sd = __builtin_sqrtf (variance);
  const int n_points =
      MIN (16 + 16 * (int) MIN (sd * __builtin_sqrtf (n_steps) / 2, MAX_POINTS), MAX_POINTS);
  const TailorFloats lanes = __builtin_convertvector(tailor_ints_lane_numbers (), TailorFloats);
  const TailorFloats zero = { 0 };
  TailorFloats total = zero, first = zero, second = zero;
  float move, spread;

  for (int q = 0; q < n_points; q += TAILOR_LANES)
    {
      const TailorFloats z = (lanes + (float) q) * (2 * REACH / (n_points - 1)) - REACH;
      const TailorFloats weights = tailor_floats_exp (-z * z / 2)
                                   * get_credit_chance (mean + sd * z, intercepts, n_steps, points);

      total += weights;
      first += weights * z;
      second += weights * z * z;
    }
  move = tailor_floats_sum (first) / tailor_floats_sum (total);
  spread = tailor_floats_sum (second) / tailor_floats_sum (total) - move * move;

  return (TailorEvidence){ .slope = zero + move / sd, .curvature = zero + (1 - spread) / variance };
}

/* The evidence of @site's answer, where z has this @mean and @variance without it. Every lane has
 * the same. */
static TailorEvidence
weigh_answer (const TailorSites *sites, const TailorSite *site, float mean, float variance)
{
  const TailorItem *item = &sites->items[site->item];
  const TailorFloats zero = { 0 };
  const TailorInts points = (TailorInts){ 0 } + site->points;
  const float a = get_general_slope (item);
  TailorFloats unused[TAILOR_MAX_CATEGORIES];
  float intercepts[TAILOR_MAX_CATEGORIES];

  if (item->model == TAILOR_ITEM_LOGISTIC)
    return tailor_evidence_logistic (zero + (mean + a * (sites->origin - (float) item->b)),
                                     zero + variance, zero + (float) item->c,
                                     zero + (float) item->d, points > 0, unused);

  for (guint k = 0; k < item->n_thresholds; k++)
    intercepts[k] = a * (sites->origin - item->thresholds[k]);
  if (item->model == TAILOR_ITEM_GRADED)
    return tailor_evidence_graded (zero + mean, zero + variance, intercepts, item->n_thresholds,
                                   points, unused);

  return weigh_credit (mean, variance, intercepts, item->n_thresholds, site->points);
}

/* Divides @site out of the belief, and puts in the one that matches its answer's evidence. */
INLINE void
fit_site (const TailorSites *sites, TailorSite *site, TailorBelief *belief)
{
  float share, mean, variance, curvature, precision, shift;
  TailorEvidence evidence;
  Logit logit;

  find_logit (sites, &sites->items[site->item], belief, &logit);
  share = 1 - site->precision * logit.variance;
  if (share < LEAST_SHARE || !(logit.variance > 0))
    return;

  mean = (logit.mean - site->shift * logit.variance) / share;
  variance = logit.variance / share;
  evidence = weigh_answer (sites, site, mean, variance);
  curvature = MIN (evidence.curvature[0], (1 - LEAST_SHARE) / variance);
  precision = curvature / (1 - variance * curvature);
  shift = (evidence.slope[0] + mean * curvature) / (1 - variance * curvature);

  multiply (belief, &logit, precision - site->precision, shift - site->shift);
  site->precision = precision;
  site->shift = shift;
}

/* A lucky guess can widen a belief. Such sites go in last, so that it is proper all the way. */
void
TAILOR_KERNEL (tailor_infer_belief) (const TailorSites *sites, TailorBelief *belief)
{
  tailor_belief_reset (belief);
  for (int widens = FALSE; widens <= TRUE; widens++)
    for (gsize k = 0; k < sites->n_sites; k++)
      {
        const TailorSite *site = &sites->sites[k * sites->stride];
        Logit logit;

        if ((site->precision < 0) != widens)
          continue;
        find_logit (sites, &sites->items[site->item], belief, &logit);
        multiply (belief, &logit, site->precision, site->shift);
      }
}

INLINE void
fit_sites (const TailorSites *sites, gsize n_fitted, const TailorBelief *belief, gsize n_abilities)
{
  TailorBelief sized = { n_abilities, belief->mean, belief->covariance };

  for (gsize k = sites->n_sites; k > sites->n_sites - n_fitted; k--)
    fit_site (sites, &sites->sites[(k - 1) * sites->stride], &sized);
}

/* The common numbers of abilities are compiled apart, so that their loops unroll. */
void
TAILOR_KERNEL (tailor_fit_sites) (const TailorSites *sites, gsize n_fitted, TailorBelief *belief)
{
  if (belief->n_abilities == 2)
    fit_sites (sites, n_fitted, belief, 2);
  else if (belief->n_abilities == 3)
    fit_sites (sites, n_fitted, belief, 3);
  else if (belief->n_abilities == 4)
    fit_sites (sites, n_fitted, belief, 4);
  else
    fit_sites (sites, n_fitted, belief, belief->n_abilities);
}
