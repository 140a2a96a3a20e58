/* Expectation propagation stands a normal factor in for each answer: its site. An answer depends on
 * the abilities only through the item's logit, so a site has just a precision and a shift in that
 * logit. To renew one, divide it out of the posterior, which leaves the cavity; multiply by the
 * answer's likelihood; and take the normal distribution with the same mean and covariance. */

#include "tailoring/bayes/tailor-bayes-kernel.h"

#include "irt/abilities/tailor-evidence-vector.h"
#include "irt/abilities/tailor-site-vector.h"

#define LANES TAILOR_LANES
#define BATCH TAILOR_BAYES_BATCH
#define GROUPS (BATCH / LANES)
#define ABILITIES TAILOR_BAYES_ABILITIES

#define INLINE static inline __attribute__ ((always_inline))

/* Longer tests take their workspace from the heap. */
#define TURNS_ON_STACK 96

/* An answer removes at most this share of its logit's variance. One that may have been a guess or a
 * slip can add to the variance, by at most this share. */
#define MOST_NARROWING 0.9f
#define MOST_WIDENING 0.3f
/* Sites of negative precision can leave another site a cavity that is improper, or nearly so. That
 * site stays as it is if taking it out would widen its logit by more than the first factor, or to
 * more than the second times its variance in the cohort. */
#define MOST_REMOVED 12
#define WIDEST_CAVITY 1.5f

/* Keeps the variance of a logit without slopes above zero. */
#define LEAST_VARIANCE 1e-9f

/* Where a logit's variance is above this, the curve is so steep beside the cavity that the cavity's
 * shape matters, which is only roughly normal. The answer then teaches less about the item. */
#define TRUSTED_VARIANCE 3.0f

/* The members of a TailorBayesCategory and of a TailorBayesEvidence, with a person in each lane. */
typedef union
{
  struct
  {
    TailorFloats upper, base, span, blur, slopes[ABILITIES], lower, is_graded;
  };
  TailorFloats members[sizeof (TailorBayesCategory) / sizeof (float)];
} Categories;

typedef union
{
  struct
  {
    TailorFloats n_answers, gradient[3], information[6], further[TAILOR_BAYES_FURTHER][2];
  };
  TailorFloats members[sizeof (TailorBayesEvidence) / sizeof (float)];
} Evidence;

typedef struct
{
  TailorFloats mean[ABILITIES];
  TailorFloats covariance[ABILITIES][ABILITIES]; /* The lower triangle. */
} Posteriors;

/* The n-th answer of each person in the batch. */
typedef struct
{
  guint32 categories[BATCH];
  TailorSiteVector sites[GROUPS];
} Turn;

/* The chance L of an answer, averaged over a normal logit, and derivatives as shares of L. */
typedef struct
{
  TailorFloats score;     /* By the logit's mean. */
  TailorFloats curvature; /* Minus the derivative of that. */
  TailorFloats by_scale;  /* By a factor on the logit and the intercepts. */
  TailorFloats by_third;  /* By guessing, or by a graded item's upper intercept. */
  TailorFloats weight;    /* What makes information of a squared derivative. */
} Prediction;

/* The answers of one group of lanes in one turn, while their sites are renewed. */
typedef struct
{
  Categories answer;
  TailorFloats lever[ABILITIES]; /* The posterior covariance of each ability with the logit. */
  TailorCavity cavity;           /* Its mean abilities lie `pull` levers from the posterior's. */
  Prediction prediction;
} Renewal;

/* Lane numbers for a shuffle of two vectors that works within each four lanes. The first takes
 * single lanes from the two in turn, and the second takes pairs. Both read one @half of the four.
 */
#define MIX_LANES(lane, half) ((lane) / 4 * 4 + 2 * (half) + (lane) % 4 / 2 + (lane) % 2 * LANES)
#define MIX_PAIRS(lane, half) ((lane) / 4 * 4 + 2 * (half) + (lane) % 2 + (lane) % 4 / 2 * LANES)
#define SHUFFLE(x, y, pattern, half)                                                               \
  __builtin_shufflevector (x, y, TAILOR_EACH_LANE (pattern, half))

/* Transposes each square of four lanes by four @rows. */
INLINE void
transpose_quads (TailorFloats *rows)
{
  const TailorFloats low[] = { SHUFFLE (rows[0], rows[1], MIX_LANES, 0),
                               SHUFFLE (rows[2], rows[3], MIX_LANES, 0) };
  const TailorFloats high[] = { SHUFFLE (rows[0], rows[1], MIX_LANES, 1),
                                SHUFFLE (rows[2], rows[3], MIX_LANES, 1) };

  rows[0] = SHUFFLE (low[0], low[1], MIX_PAIRS, 0);
  rows[1] = SHUFFLE (low[0], low[1], MIX_PAIRS, 1);
  rows[2] = SHUFFLE (high[0], high[1], MIX_PAIRS, 0);
  rows[3] = SHUFFLE (high[0], high[1], MIX_PAIRS, 1);
}

/* Joins the members 4 @quad to 4 @quad + 3 of the categories at every fourth of the @indices. */
INLINE TailorFloats
load_quads (const TailorBayesCategory *categories, const guint32 *indices, guint quad)
{
#define QUAD(k) (((const TailorQuad *) &categories[indices[4 * (k)]])[quad])
#if LANES == 16
  return _mm512_insertf32x8 (_mm512_castps256_ps512 (_mm256_set_m128 (QUAD (1), QUAD (0))),
                             _mm256_set_m128 (QUAD (3), QUAD (2)), 1);
#elif LANES == 8
  return _mm256_set_m128 (QUAD (1), QUAD (0));
#else
  return QUAD (0);
#endif
#undef QUAD
}

/* The reverse, which adds the @values to the @sums. */
INLINE void
add_quads (TailorBayesEvidence *sums, const guint32 *indices, guint quad, TailorFloats values)
{
#define ADD(k)                                                                                     \
  (((TailorQuad *) &sums[indices[4 * (k)]])[quad] +=                                               \
   __builtin_shufflevector (values, values, 4 * (k), 4 * (k) + 1, 4 * (k) + 2, 4 * (k) + 3))
  ADD (0);
#if LANES >= 8
  ADD (1);
#endif
#if LANES == 16
  ADD (2);
  ADD (3);
#endif
#undef ADD
}

/* Loads the first @n_members of each lane's category. */
INLINE void
gather (const TailorBayesModel *model, const guint32 *indices, guint n_members, Categories *answers)
{
#pragma GCC unroll 16
  for (guint first = 0; first < n_members; first += 4)
    {
      TailorFloats rows[4];

#pragma GCC unroll 16
      for (guint r = 0; r < 4; r++)
        rows[r] = load_quads (model->categories, indices + r, first / 4);
      transpose_quads (rows);
#pragma GCC unroll 16
      for (guint r = 0; r < 4; r++)
        if (first + r < n_members)
          answers->members[first + r] = rows[r];
    }
}

/* Adds the first @n_members of each lane to the @sums of its category. */
INLINE void
scatter (Evidence *evidence, const guint32 *indices, guint n_members, TailorBayesEvidence *sums)
{
#pragma GCC unroll 16
  for (guint first = 0; first < n_members; first += 4)
    {
      transpose_quads (evidence->members + first);
#pragma GCC unroll 16
      for (guint r = 0; r < 4; r++)
        add_quads (sums, indices + r, first / 4, evidence->members[first + r]);
    }
}

/* For an answer to a right-or-wrong item. Its expected information is g g' L / (1 - L), with g the
 * gradient of ln L. */
INLINE Prediction
predict_logistic (const Categories *answer, TailorFloats mean, TailorFloats variance)
{
  const TailorInts all = ~(TailorInts){ 0 };
  TailorFloats by_base;
  const TailorEvidence evidence = tailor_evidence_logistic (
      mean + answer->upper, variance, answer->base, answer->base + answer->span, all, &by_base);

  return (Prediction){
    .score = evidence.slope,
    .curvature = evidence.curvature,
    .by_scale = evidence.slope * (mean + answer->upper),
    .by_third = tailor_floats_choose (answer->span > 0, by_base, -by_base),
    .weight = evidence.chance / (1 - evidence.chance),
  };
}

/* For an answer to any item. For a graded one, the observed g g' stands in for the information. */
INLINE Prediction
predict_any (const Categories *answer, TailorFloats mean, TailorFloats variance)
{
  const TailorInts is_graded = answer->is_graded > 0;
  TailorFloats by_upper, by_lower;
  const TailorEvidence curves = tailor_evidence_between (mean + answer->upper, mean + answer->lower,
                                                         variance, &by_upper, &by_lower);
  const TailorFloats chance = answer->base + answer->span * curves.chance;
  const TailorFloats share = answer->span * curves.chance / chance;
  const TailorFloats by_base = (1 - curves.chance) / chance;

  return (Prediction){
    .score = share * curves.slope,
    .curvature = share * (curves.curvature - (1 - share) * curves.slope * curves.slope),
    .by_scale = share * (by_upper * (mean + answer->upper) + by_lower * (mean + answer->lower)),
    .by_third = tailor_floats_choose (is_graded, share * by_upper,
                                      tailor_floats_choose (answer->span > 0, by_base, -by_base)),
    .weight = tailor_floats_choose (is_graded, answer->is_graded, chance / (1 - chance)),
  };
}

/* Takes the @sites out of the @posteriors. There are none yet in the first sweep. */
INLINE void
find_cavity (Renewal *self,
             const Posteriors *posteriors,
             const TailorSiteVector *sites,
             guint n_abilities,
             gboolean is_first)
{
  TailorFloats mean = { 0 }, variance = (TailorFloats){ 0 } + LEAST_VARIANCE;

#pragma GCC unroll 16
  for (guint r = 0; r < n_abilities; r++)
    {
      TailorFloats lever = posteriors->covariance[r][0] * self->answer.slopes[0];

#pragma GCC unroll 16
      for (guint c = 1; c < n_abilities; c++)
        lever += posteriors->covariance[MAX (r, c)][MIN (r, c)] * self->answer.slopes[c];
      mean += self->answer.slopes[r] * posteriors->mean[r];
      variance += self->answer.slopes[r] * lever;
      self->lever[r] = lever;
    }

  if (is_first)
    self->cavity = (TailorCavity){ mean, variance };
  else
    self->cavity = tailor_cavity_find (*sites, mean, variance, FLT_MAX);
}

/* Adds to the @sums what the answers say of their items, given the cavity. */
INLINE void
add_evidence (const Renewal *self,
              const Posteriors *posteriors,
              const guint32 *indices,
              guint n_abilities,
              TailorBayesEvidence *sums)
{
  const Prediction *prediction = &self->prediction;
  /* A steeper slope moves the logit's mean, and adds to its variance, which flattens the curve. */
  const TailorFloats flattening =
      self->cavity.widening * prediction->by_scale
      / ((float) (1 / TAILOR_LOGIT_BLUR) + self->cavity.variance + self->answer.blur);
  const TailorFloats by_lever = prediction->score * self->cavity.pull - flattening;
  const TailorFloats root = tailor_floats_clamp (TRUSTED_VARIANCE / self->cavity.variance, 0, 1);
  const TailorFloats trust = root * root, weight = trust * prediction->weight;
  const TailorFloats gradient[3] = {
    prediction->score * posteriors->mean[0] + by_lever * self->lever[0],
    prediction->score,
    prediction->by_third,
  };
  Evidence evidence = { 0 };
  guint place = 0;

  evidence.n_answers += 1;
#pragma GCC unroll 16
  for (guint r = 0; r < 3; r++)
    {
      evidence.gradient[r] = trust * gradient[r];
#pragma GCC unroll 16
      for (guint c = r; c < 3; c++)
        evidence.information[place++] = weight * gradient[r] * gradient[c];
    }
#pragma GCC unroll 16
  for (guint k = 1; k < n_abilities; k++)
    {
      const TailorFloats by_slope =
          prediction->score * posteriors->mean[k] + by_lever * self->lever[k];

      evidence.further[k - 1][0] = trust * by_slope;
      evidence.further[k - 1][1] = weight * by_slope * by_slope;
    }
  scatter (&evidence, indices,
           offsetof (Evidence, further[n_abilities - 1]) / sizeof (TailorFloats), sums);
}

INLINE TailorInts
lacks_cavity (const Renewal *self, guint n_abilities)
{
  TailorFloats in_cohort = (TailorFloats){ 0 } + LEAST_VARIANCE;

#pragma GCC unroll 16
  for (guint k = 0; k < n_abilities; k++)
    in_cohort += self->answer.slopes[k] * self->answer.slopes[k];

  return (self->cavity.widening > MOST_REMOVED)
         | (self->cavity.variance > WIDEST_CAVITY * in_cohort);
}

/* Chooses the new @sites, and puts them into the @posteriors in place of the old. */
INLINE void
match_moments (const Renewal *self,
               Posteriors *posteriors,
               TailorSiteVector *sites,
               guint n_abilities,
               gboolean is_first)
{
  /* The answer moves the logit by variance × score, and takes a share of its variance away. */
  const TailorFloats score = self->prediction.score;
  const TailorFloats narrowing = tailor_floats_clamp (
      self->prediction.curvature * self->cavity.variance, -MOST_WIDENING, MOST_NARROWING);
  const TailorFloats tightness = narrowing * (1 / self->cavity.variance);
  const TailorFloats gain = 1 / (1 - narrowing);
  TailorSiteVector fitted = { gain * tightness, gain * (score + self->cavity.mean * tightness) };
  TailorFloats move = score, tighten = tightness;

  if (!is_first)
    {
      const TailorFloats widening = self->cavity.widening, zero = { 0 };
      const TailorInts stays = lacks_cavity (self, n_abilities);

      move = tailor_floats_choose (stays, zero, self->cavity.pull + widening * score);
      tighten =
          tailor_floats_choose (stays, zero, widening * (widening * tightness - sites->precision));
      fitted.precision = tailor_floats_choose (stays, sites->precision, fitted.precision);
      fitted.shift = tailor_floats_choose (stays, sites->shift, fitted.shift);
    }
  *sites = fitted;
#pragma GCC unroll 16
  for (guint r = 0; r < n_abilities; r++)
    {
      posteriors->mean[r] += move * self->lever[r];
#pragma GCC unroll 16
      for (guint c = 0; c <= r; c++)
        posteriors->covariance[r][c] -= tighten * self->lever[r] * self->lever[c];
    }
}

/* Renews the sites of a @turn, and with them the posteriors of the @n_groups @groups. For one group
 * that is a long chain of dependent steps. So each stage runs over all the groups before the next
 * begins, and the processor overlaps them. */
INLINE void
renew_sites (const TailorBayesModel *model,
             Turn *turn,
             Posteriors *groups,
             gsize n_groups,
             TailorBayesEvidence *sums,
             guint n_abilities,
             gboolean has_graded,
             gboolean is_first)
{
  const guint n_members = has_graded
                              ? offsetof (Categories, is_graded) / sizeof (TailorFloats) + 1
                              : offsetof (Categories, slopes[n_abilities]) / sizeof (TailorFloats);
  Renewal renewals[GROUPS];

  for (gsize g = 0; g < n_groups; g++)
    {
      gather (model, turn->categories + g * LANES, n_members, &renewals[g].answer);
      find_cavity (&renewals[g], &groups[g], &turn->sites[g], n_abilities, is_first);
    }
  for (Renewal *each = renewals; each < renewals + n_groups; each++)
    each->prediction = (has_graded ? predict_any : predict_logistic) (
        &each->answer, each->cavity.mean, each->cavity.variance + each->answer.blur);
  for (gsize g = 0; sums != NULL && g < n_groups; g++)
    add_evidence (&renewals[g], &groups[g], turn->categories + g * LANES, n_abilities, sums);
  for (gsize g = 0; g < n_groups; g++)
    match_moments (&renewals[g], &groups[g], &turn->sites[g], n_abilities, is_first);
}

/* Fills the @n_turns @turns with the categories of the batch's answers. */
static void
list_answers (const TailorBayesModel *model,
              const TailorBayesBatch *batch,
              Turn *turns,
              gsize n_turns)
{
  for (gsize t = 0; t < n_turns; t++)
    memset (turns[t].categories, 0, sizeof turns[t].categories);
  for (gsize k = 0; k < batch->n_persons; k++)
    {
      const TailorTranscript transcript = batch->transcripts[batch->persons[k]];

      for (gsize t = 0; t < transcript.length; t++)
        turns[t].categories[k] =
            model->first_category[transcript.marks[t].item] + transcript.marks[t].points;
    }
}

INLINE void
propagate (const TailorBayesModel *model,
           const TailorBayesBatch *batch,
           Turn *turns,
           gsize n_turns,
           TailorBayesPosterior *results,
           TailorBayesEvidence *sums,
           guint n_abilities,
           gboolean has_graded)
{
  const gsize n_groups = (batch->n_persons + LANES - 1) / LANES;
  Posteriors groups[GROUPS];

  for (gsize g = 0; g < n_groups; g++)
    {
      for (guint r = 0; r < n_abilities; r++)
        {
          groups[g].mean[r] = (TailorFloats){ 0 };
          for (guint c = 0; c <= r; c++)
            groups[g].covariance[r][c] = (TailorFloats){ 0 } + (float) (r == c);
        }
      groups[g].mean[0] = tailor_floats_load_unaligned (batch->prior_means + g * LANES);
      groups[g].covariance[0][0] = (TailorFloats){ 0 } + batch->prior_variance;
    }

  for (gsize t = 0; t < n_turns; t++)
    renew_sites (model, &turns[t], groups, n_groups, NULL, n_abilities, has_graded, TRUE);
  for (guint sweep = 2; sweep <= batch->n_sweeps; sweep++)
    for (gsize t = 0; t < n_turns; t++)
      renew_sites (model, &turns[t], groups, n_groups, sweep == batch->n_sweeps ? sums : NULL,
                   n_abilities, has_graded, FALSE);

  for (gsize k = 0; k < batch->n_persons; k++)
#pragma GCC unroll 16
    for (guint r = 0; r < n_abilities; r++)
      {
        results[k].mean[r] = groups[k / LANES].mean[r][k % LANES];
#pragma GCC unroll 16
        for (guint c = 0; c < n_abilities; c++)
          results[k].covariance[r * n_abilities + c] =
              groups[k / LANES].covariance[MAX (r, c)][MIN (r, c)][k % LANES];
      }
}

/* The most answers that a person of @batch has given. */
static gsize
count_turns (const TailorBayesBatch *batch)
{
  gsize most = 0;

  for (gsize k = 0; k < batch->n_persons; k++)
    most = MAX (most, batch->transcripts[batch->persons[k]].length);

  return most;
}

void
TAILOR_KERNEL (tailor_bayes_infer) (const TailorBayesModel *model,
                                    const TailorBayesBatch *batch,
                                    TailorBayesPosterior *posteriors,
                                    TailorBayesEvidence *evidence)
{
  const gsize n_turns = count_turns (batch);
  Turn on_stack[TURNS_ON_STACK];
  Turn *turns = n_turns <= TURNS_ON_STACK ? on_stack : tailor_vector_new0 (Turn, n_turns);

  list_answers (model, batch, turns, n_turns);
  /* The common cases are compiled apart, so that their loops unroll. */
  switch (model->has_graded ? 0 : model->n_abilities)
    {
    case 1:
      propagate (model, batch, turns, n_turns, posteriors, evidence, 1, FALSE);
      break;
    case 2:
      propagate (model, batch, turns, n_turns, posteriors, evidence, 2, FALSE);
      break;
    case 3:
      propagate (model, batch, turns, n_turns, posteriors, evidence, 3, FALSE);
      break;
    case 4:
      propagate (model, batch, turns, n_turns, posteriors, evidence, 4, FALSE);
      break;
    case 5:
      propagate (model, batch, turns, n_turns, posteriors, evidence, 5, FALSE);
      break;
    default:
      propagate (model, batch, turns, n_turns, posteriors, evidence,
                 MIN (model->n_abilities, ABILITIES), TRUE);
    }
  if (turns != on_stack)
    g_aligned_free (turns);
}
