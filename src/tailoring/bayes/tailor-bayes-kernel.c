/* Expectation propagation stands a normal factor in for each answer: its site. An answer depends on
 * the abilities only through the item's logit, so a site has just a precision and a shift in that
 * logit. To renew one, divide it out of the posterior, which leaves the cavity; multiply by the
 * answer's likelihood; and take the normal distribution with the same mean and covariance. */

#include "tailoring/bayes/tailor-bayes-kernel.h"

#include "irt/abilities/tailor-evidence-vector.h"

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

/* Where a logit's variance is above this, the curve is so steep beside the cavity that the cavity's
 * shape matters, which is only roughly normal. The answer then teaches less about the item. */
#define TRUSTED_VARIANCE 2.2f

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
  TailorFloats precisions[GROUPS];
  TailorFloats shifts[GROUPS];
} Turn;

/* The chance L of an answer, averaged over a normal logit, and derivatives as shares of L. */
typedef struct
{
  TailorFloats score;     /* By the logit's mean. */
  TailorFloats curvature; /* Twice by the logit's mean. */
  TailorFloats by_scale;  /* By a factor on the logit and the intercepts. */
  TailorFloats by_third;  /* By guessing, or by a graded item's upper intercept. */
  TailorFloats weight;    /* What makes information of a squared derivative. */
} Prediction;

#define INTERLEAVE(lane, first) ((first) + (lane) / 2 + (lane) % 2 * LANES)

/* Transposes a square of floats, by interleaving its upper half with its lower half log₂ n times.
 */
INLINE void
transpose (TailorFloats *rows)
{
#pragma GCC unroll 16
  for (guint width = 1; width < LANES; width *= 2)
    {
      TailorFloats mixed[LANES];

#pragma GCC unroll 16
      for (guint r = 0; r < LANES / 2; r++)
        {
          const TailorFloats x = rows[r], y = rows[r + LANES / 2];

          mixed[2 * r] = __builtin_shufflevector (x, y, TAILOR_EACH_LANE (INTERLEAVE, 0));
          mixed[2 * r + 1] =
              __builtin_shufflevector (x, y, TAILOR_EACH_LANE (INTERLEAVE, LANES / 2));
        }
#pragma GCC unroll 16
      for (guint r = 0; r < LANES; r++)
        rows[r] = mixed[r];
    }
}

/* Loads the first @n_members of each lane's category. */
INLINE void
gather (const TailorBayesModel *model, const guint32 *indices, guint n_members, Categories *answers)
{
#pragma GCC unroll 16
  for (guint first = 0; first < n_members; first += LANES)
    {
#pragma GCC unroll 16
      for (guint lane = 0; lane < LANES; lane++)
        answers->members[first + lane] =
            tailor_floats_load ((const float *) &model->categories[indices[lane]], first / LANES);
      transpose (answers->members + first);
    }
}

/* Adds the first @n_members of each lane to the @sums of its category. */
INLINE void
scatter (Evidence *evidence, const guint32 *indices, guint n_members, TailorBayesEvidence *sums)
{
#pragma GCC unroll 16
  for (guint first = 0; first < n_members; first += LANES)
    {
      transpose (evidence->members + first);
#pragma GCC unroll 16
      for (guint lane = 0; lane < LANES; lane++)
        ((TailorFloats *) &sums[indices[lane]])[first / LANES] += evidence->members[first + lane];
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
    .curvature = evidence.slope * evidence.slope - evidence.curvature,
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
    .curvature = share * (curves.slope * curves.slope - curves.curvature),
    .by_scale = share * (by_upper * (mean + answer->upper) + by_lower * (mean + answer->lower)),
    .by_third = tailor_floats_choose (is_graded, share * by_upper,
                                      tailor_floats_choose (answer->span > 0, by_base, -by_base)),
    .weight = tailor_floats_choose (is_graded, answer->is_graded, chance / (1 - chance)),
  };
}

/* @by_slopes are the derivatives of ln L by the slopes. The answer counts @trust times. */
INLINE void
add_evidence (const Prediction *prediction,
              const TailorFloats *by_slopes,
              TailorFloats trust,
              const guint32 *indices,
              guint n_abilities,
              TailorBayesEvidence *sums)
{
  const TailorFloats gradient[3] = { by_slopes[0], prediction->score, prediction->by_third };
  const TailorFloats weight = trust * prediction->weight;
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
      evidence.further[k - 1][0] = trust * by_slopes[k];
      evidence.further[k - 1][1] = weight * by_slopes[k] * by_slopes[k];
    }
  scatter (&evidence, indices,
           offsetof (Evidence, further[n_abilities - 1]) / sizeof (TailorFloats), sums);
}

/* Renews the sites of one @group of lanes in @turn, and with them the @posteriors. */
INLINE void
renew_sites (const TailorBayesModel *model,
             Turn *turn,
             gsize group,
             Posteriors *posteriors,
             TailorBayesEvidence *sums,
             guint n_abilities,
             gboolean has_graded)
{
  const guint32 *indices = turn->categories + group * LANES;
  const TailorFloats precision = turn->precisions[group], shift = turn->shifts[group];
  TailorFloats lever[ABILITIES] = { 0 }; /* The covariance of each ability with the logit. */
  TailorFloats mean = { 0 }, variance = { 0 };
  TailorFloats widening, to_cavity, narrowing, tightness, move, tighten;
  Categories answer;
  Prediction prediction;

  gather (model, indices,
          has_graded ? G_N_ELEMENTS (answer.members)
                     : offsetof (Categories, slopes[n_abilities]) / sizeof (TailorFloats),
          &answer);
#pragma GCC unroll 16
  for (guint r = 0; r < n_abilities; r++)
    {
#pragma GCC unroll 16
      for (guint c = 0; c < n_abilities; c++)
        lever[r] += posteriors->covariance[MAX (r, c)][MIN (r, c)] * answer.slopes[c];
      mean += answer.slopes[r] * posteriors->mean[r];
      variance += answer.slopes[r] * lever[r];
    }

  /* The cavity. Its mean lies @to_cavity levers from the posterior's. */
  widening = 1 / tailor_floats_clamp (1 - precision * variance, 0.02f, 50);
  to_cavity = (precision * mean - shift) * widening;
  mean += to_cavity * variance;
  variance = variance * widening + 1e-9f;

  prediction = has_graded ? predict_any (&answer, mean, variance + answer.blur)
                          : predict_logistic (&answer, mean, variance + answer.blur);
  if (sums != NULL)
    {
      /* A steeper slope moves the logit's mean, and adds to its variance, which flattens the curve.
       */
      const TailorFloats flattening = widening * prediction.by_scale
                                      / ((float) (1 / TAILOR_LOGIT_BLUR) + variance + answer.blur);
      const TailorFloats trust = tailor_floats_clamp (TRUSTED_VARIANCE * (1 / variance), 0, 1);
      TailorFloats by_slopes[ABILITIES] = { 0 };

#pragma GCC unroll 16
      for (guint k = 0; k < n_abilities; k++)
        by_slopes[k] =
            prediction.score * (posteriors->mean[k] + to_cavity * lever[k]) - flattening * lever[k];
      add_evidence (&prediction, by_slopes, trust * trust, indices, n_abilities, sums);
    }

  /* The answer moves the logit by variance × score, and takes the share @narrowing of its variance.
   */
  narrowing =
      tailor_floats_clamp ((prediction.score * prediction.score - prediction.curvature) * variance,
                           -MOST_WIDENING, MOST_NARROWING);
  tightness = narrowing * (1 / variance);
  turn->precisions[group] = tightness * (1 / (1 - narrowing));
  turn->shifts[group] = (prediction.score + mean * tightness) * (1 / (1 - narrowing));

  move = to_cavity + widening * prediction.score;
  tighten = widening * (widening * tightness - precision);
#pragma GCC unroll 16
  for (guint r = 0; r < n_abilities; r++)
    {
      posteriors->mean[r] += move * lever[r];
#pragma GCC unroll 16
      for (guint c = 0; c <= r; c++)
        posteriors->covariance[r][c] -= tighten * lever[r] * lever[c];
    }
}

/* Fills the @n_turns @turns with the batch's answers, and with sites that say nothing. */
static void
list_answers (const TailorBayesModel *model,
              const TailorBayesBatch *batch,
              Turn *turns,
              gsize n_turns)
{
  const TailorAnswers *seen = batch->seen;

  memset (turns, 0, n_turns * sizeof (Turn));
  for (gsize k = 0; k < batch->n_persons; k++)
    {
      const gsize person = batch->persons[k];
      const guint64 *right = tailor_answers_right_row (seen, person);
      const guint64 *wrong = tailor_answers_wrong_row (seen, person);
      Turn *turn = turns;

      for (gsize w = 0; w < seen->stride; w++)
        for (guint64 word = right[w] | wrong[w]; word != 0; turn++)
          {
            const guint place = tailor_bits_pop (&word);
            const gsize item = 64 * w + place;

            turn->categories[k] =
                model->has_graded
                    ? model->first_category[item] + tailor_answers_get_points (seen, person, item)
                    : 1 + 2 * item + ((right[w] >> place) & 1);
          }
    }
}

/* Renewing a site is one long chain of dependent steps, so the groups take turns and overlap. */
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

  for (guint sweep = 1; sweep <= batch->n_sweeps; sweep++)
    for (gsize t = 0; t < n_turns; t++)
      for (gsize g = 0; g < n_groups; g++)
        renew_sites (model, &turns[t], g, &groups[g], sweep == batch->n_sweeps ? sums : NULL,
                     n_abilities, has_graded);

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
    most = MAX (most, tailor_answers_count_right (batch->seen, batch->persons[k])
                          + tailor_answers_count_wrong (batch->seen, batch->persons[k]));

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
      propagate (model, batch, turns, n_turns, posteriors, evidence, model->n_abilities, TRUE);
    }
  if (turns != on_stack)
    g_aligned_free (turns);
}
