#include "tailoring/calibrated/tailor-sites-kernel.h"

#include "irt/abilities/tailor-evidence-vector.h"

/* An errorless item is given this slope. */
#define STEEPEST 1e3
/* No site may leave less than this share of a logit's variance. */
#define LEAST_SHARE 0.02f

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

static inline void
find_logit (const TailorSites *sites,
            const TailorItem *item,
            const TailorBelief *belief,
            Logit *logit)
{
  const gsize n = belief->n_abilities;
  const float general = get_general_slope (item) * sites->unit;

  logit->mean = general * belief->mean[0];
  for (gsize l = 0; l < n; l++)
    logit->covariances[l] = general * belief->covariance[l];
  for (gsize k = 1; k <= item->n_further; k++)
    {
      const float slope = item->further_slopes[k - 1];

      logit->mean += slope * belief->mean[k];
      for (gsize l = 0; slope != 0 && l < n; l++)
        logit->covariances[l] += slope * belief->covariance[k * n + l];
    }

  logit->variance = general * logit->covariances[0];
  for (gsize k = 1; k <= item->n_further; k++)
    logit->variance += (float) item->further_slopes[k - 1] * logit->covariances[k];
}

/* Multiplies @belief by a factor in @logit. Abilities that no answer has touched are passed over.
 */
static inline void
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

  return tailor_evidence_partial_credit (zero + mean, zero + variance, intercepts,
                                         item->n_thresholds, points, unused);
}

/* Divides @site out of the belief, and puts in the one that matches its answer's evidence. */
static void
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
TAILOR_KERNEL (tailor_infer_belief) (const TailorSites *sites, gsize n_fitted, TailorBelief *belief)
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

  for (gsize k = sites->n_sites; k > sites->n_sites - n_fitted; k--)
    fit_site (sites, &sites->sites[(k - 1) * sites->stride], belief);
}
