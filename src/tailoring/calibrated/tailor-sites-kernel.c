/* Fitting a site is one long chain of dependent steps. So the persons of a batch take each step
 * together: those on their beliefs one after another, with the abilities in the lanes, and the
 * weighing of their answers with a person in each lane. */

#include "tailoring/calibrated/tailor-sites-kernel.h"

#include "core/tailor-bits.h"
#include "irt/abilities/tailor-evidence-vector.h"
#include "irt/abilities/tailor-site-vector.h"

#define INLINE static inline __attribute__ ((always_inline))
#define BATCH TAILOR_SITES_BATCH
#define MAX_QUADS (TAILOR_MAX_ABILITIES / 4)

/* A logit is summed over this many deviations to either side, in at most so many points. */
#define REACH 4.5f
#define MAX_POINTS 256

/* Calls a function whose last argument is the number of quads in a row of @belief. As a constant it
 * lets the compiler unroll the loops over them. */
#define CALL_UNROLLED(function, belief, ...)                                                       \
  ((belief)->n_abilities <= 4    ? function (__VA_ARGS__, 1)                                       \
   : (belief)->n_abilities <= 8  ? function (__VA_ARGS__, 2)                                       \
   : (belief)->n_abilities <= 12 ? function (__VA_ARGS__, 3)                                       \
                                 : function (__VA_ARGS__, ((belief)->n_abilities + 3) / 4))

/* An item's z of TailorSite under a belief. */
typedef struct
{
  float mean;
  float variance;
  TailorQuad covariances[MAX_QUADS]; /* With each ability. */
} Logit;

/* One site of each person who has another to be fitted. */
typedef struct
{
  _Alignas(64) float means[BATCH]; /* Of the logit. */
  float variances[BATCH];
  float precisions[BATCH];
  float shifts[BATCH];
  float intercepts[BATCH];
  float floors[BATCH];
  float ceilings[BATCH];
  float points[BATCH];
  /* What the new site does to the belief, as in multiply(). */
  float moves[BATCH];
  float losses[BATCH];

  gsize n;
  guint32 with_thresholds; /* A bit for each whose item has them. */
  const TailorPersonSites *persons[BATCH];
  TailorSite *sites[BATCH];
} Turn;
G_STATIC_ASSERT (BATCH <= 32 && BATCH % TAILOR_LANES == 0);

static inline float
sum_quad (TailorQuad quad)
{
  return (quad[0] + quad[2]) + (quad[1] + quad[3]);
}

/* Among many abilities, an item has slopes on few. */
INLINE void
find_logit (const TailorSiteItem *item, const TailorBelief *belief, Logit *logit, gsize n_quads)
{
  const TailorQuad *slopes = (const TailorQuad *) item->slopes;
  const TailorQuad *row = (const TailorQuad *) belief->covariance;
  TailorQuad covariances[MAX_QUADS], mean = { 0 }, variance = { 0 };

#pragma GCC unroll 4
  for (gsize q = 0; q < n_quads; q++)
    covariances[q] = item->slopes[0] * row[q];
  for (gsize k = 1; k < belief->n_abilities; k++)
    if (n_quads <= 3 || item->slopes[k] != 0)
#pragma GCC unroll 4
      for (gsize q = 0; q < n_quads; q++)
        covariances[q] += item->slopes[k] * row[k * n_quads + q];

#pragma GCC unroll 4
  for (gsize q = 0; q < n_quads; q++)
    {
      mean += slopes[q] * ((const TailorQuad *) belief->mean)[q];
      variance += slopes[q] * covariances[q];
      logit->covariances[q] = covariances[q];
    }
  logit->mean = sum_quad (mean);
  logit->variance = sum_quad (variance);
}

/* Multiplies @belief by a factor in @logit. Each mean gains @move times its covariance with the
 * logit, and each covariance loses @loss times the product of two such. */
INLINE void
multiply (const TailorBelief *belief, const Logit *logit, float move, float loss, gsize n_quads)
{
  const gsize n = belief->n_abilities;
  const float *by_ability = (const float *) logit->covariances;
  TailorQuad *rows = (TailorQuad *) belief->covariance;
  TailorQuad losses[MAX_QUADS];

#pragma GCC unroll 4
  for (gsize q = 0; q < n_quads; q++)
    {
      losses[q] = loss * logit->covariances[q];
      ((TailorQuad *) belief->mean)[q] += move * logit->covariances[q];
    }
  for (gsize k = 0; k < n; k++)
    {
      const float covariance = by_ability[k];

      if (n_quads <= 3 || covariance != 0)
#pragma GCC unroll 4
        for (gsize q = 0; q < n_quads; q++)
          rows[k * n_quads + q] -= covariance * losses[q];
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

/* The evidence of the answer of @site, whose item has thresholds, where z has this @mean and
 * @variance without it. Every lane has the same. */
static TailorEvidence
weigh_points (const TailorSiteBank *bank, const TailorSite *site, float mean, float variance)
{
  const TailorItem *item = &bank->items[site->item];
  const float a = tailor_site_bank_get_item (bank, site->item)->slopes[0] / bank->unit;
  const TailorFloats zero = { 0 };
  TailorFloats unused[TAILOR_MAX_CATEGORIES];
  float intercepts[TAILOR_MAX_CATEGORIES];

  for (guint k = 0; k < item->n_thresholds; k++)
    intercepts[k] = a * (bank->origin - item->thresholds[k]);
  if (item->model == TAILOR_ITEM_GRADED)
    return tailor_evidence_graded (zero + mean, zero + variance, intercepts, item->n_thresholds,
                                   (TailorInts){ 0 } + site->points, unused);

  return weigh_credit (mean, variance, intercepts, item->n_thresholds, site->points);
}

/* Lists the site that is @n_before the last of each of the @n @persons, with its @logits. */
static void
begin_turn (Turn *turn, const TailorPersonSites *persons, gsize n, gsize n_before, Logit *logits)
{
  guint32 with_thresholds = 0;
  gsize k = 0;

  for (const TailorPersonSites *person = persons; person < persons + n; person++)
    if (n_before < person->n_fitted)
      {
        TailorSite *site = &person->sites[person->n_sites - 1 - n_before];
        const TailorSiteItem *item = tailor_site_bank_get_item (person->bank, site->item);

        CALL_UNROLLED (find_logit, &person->belief, item, &person->belief, &logits[k]);
        turn->persons[k] = person;
        turn->sites[k] = site;
        turn->means[k] = logits[k].mean;
        turn->variances[k] = logits[k].variance;
        turn->precisions[k] = site->precision;
        turn->shifts[k] = site->shift;
        turn->points[k] = site->points;
        turn->intercepts[k] = item->intercept;
        turn->floors[k] = item->c;
        turn->ceilings[k] = item->d;
        with_thresholds |= (guint32) (item->n_thresholds > 0) << k++;
      }
  turn->n = k;
  turn->with_thresholds = with_thresholds;
}

static inline TailorEvidence
weigh_answers (const Turn *turn, gsize vector, const TailorCavity *cavity)
{
  const gsize first = vector * TAILOR_LANES;
  TailorFloats unused;
  TailorEvidence evidence = tailor_evidence_logistic (
      cavity->mean + tailor_floats_load (turn->intercepts, vector), cavity->variance,
      tailor_floats_load (turn->floors, vector), tailor_floats_load (turn->ceilings, vector),
      tailor_floats_load (turn->points, vector) > 0, &unused);

  for (guint64 left = turn->with_thresholds >> first & ((1u << TAILOR_LANES) - 1); left != 0;)
    {
      const guint lane = tailor_bits_pop (&left);
      const TailorEvidence one =
          weigh_points (turn->persons[first + lane]->bank, turn->sites[first + lane],
                        cavity->mean[lane], cavity->variance[lane]);

      evidence.slope[lane] = one.slope[0];
      evidence.curvature[lane] = one.curvature[0];
    }

  return evidence;
}

/* A site stays as it is where the belief owes it nearly all that it knows of the logit. */
static inline void
renew_sites (Turn *turn, gsize vector)
{
  const TailorFloats mean = tailor_floats_load (turn->means, vector);
  const TailorFloats variance = tailor_floats_load (turn->variances, vector);
  const TailorSiteVector old = { tailor_floats_load (turn->precisions, vector),
                                 tailor_floats_load (turn->shifts, vector) };
  const TailorInts is_renewed =
      (variance > 0) & (1 - old.precision * variance >= TAILOR_LEAST_SITE_SHARE);
  const TailorCavity cavity = tailor_cavity_find (old, mean, variance, G_MAXFLOAT);
  const TailorEvidence evidence = weigh_answers (turn, vector, &cavity);
  const TailorSiteVector fitted =
      tailor_cavity_fit_site (&cavity, evidence.slope, evidence.curvature, TAILOR_LEAST_SITE_SHARE);
  const TailorFloats precision = tailor_floats_choose (is_renewed, fitted.precision, old.precision);
  const TailorFloats shift = tailor_floats_choose (is_renewed, fitted.shift, old.shift);
  const TailorFloats gain = precision - old.precision, scale = 1 / (1 + gain * variance);

  ((TailorFloats *) turn->precisions)[vector] = precision;
  ((TailorFloats *) turn->shifts)[vector] = shift;
  ((TailorFloats *) turn->moves)[vector] = scale * (shift - old.shift - gain * mean);
  ((TailorFloats *) turn->losses)[vector] = scale * gain;
}

void
TAILOR_KERNEL (tailor_fit_sites) (const TailorPersonSites *persons, gsize n)
{
  Logit logits[BATCH];
  Turn turn = { 0 };

  for (gsize n_before = 0;; n_before++)
    {
      begin_turn (&turn, persons, n, n_before, logits);
      if (turn.n == 0)
        return;

      for (gsize v = 0; v * TAILOR_LANES < turn.n; v++)
        renew_sites (&turn, v);
      for (gsize k = 0; k < turn.n; k++)
        {
          const TailorBelief *belief = &turn.persons[k]->belief;

          turn.sites[k]->precision = turn.precisions[k];
          turn.sites[k]->shift = turn.shifts[k];
          CALL_UNROLLED (multiply, belief, belief, &logits[k], turn.moves[k], turn.losses[k]);
        }
    }
}

/* A lucky guess can widen a belief. Such sites go in last, so that it is proper all the way. */
void
TAILOR_KERNEL (tailor_infer_belief) (TailorPersonSites *person)
{
  TailorBelief *belief = &person->belief;
  const gsize n_quads = (belief->n_abilities + 3) / 4;

  tailor_belief_reset (belief);
  for (int widens = FALSE; widens <= TRUE; widens++)
    for (const TailorSite *site = person->sites; site < person->sites + person->n_sites; site++)
      {
        float scale;
        Logit logit;

        if ((site->precision < 0) != widens)
          continue;
        find_logit (tailor_site_bank_get_item (person->bank, site->item), belief, &logit, n_quads);
        scale = 1 / (1 + site->precision * logit.variance);
        multiply (belief, &logit, scale * (site->shift - site->precision * logit.mean),
                  scale * site->precision, n_quads);
      }
}
