#include "tailoring/bayes/tailor-bayes-kernel.h"

#include "core/tailor-vector-math.h"
#include "irt/tailor-item-vector.h"
#include "irt/tailor-posterior-vector.h"

#define POINTS TAILOR_BAYES_POINTS
#define TILE TAILOR_BAYES_TILE
#define LANES TAILOR_LANES
#define ROW (POINTS / LANES)

/* Points with less than this share of the posterior are passed over when choosing. */
#define NEGLIGIBLE 3e-3f
/* Low bits of a gain that are given up to hold the item's index. */
#define INDEX_MASK 0x1fff
G_STATIC_ASSERT (TAILOR_MAX_ITEMS <= INDEX_MASK);

/* For a shuffle that repeats each lane from @first on four times. */
#define QUAD_OF(lane, first) ((first) + (lane) / 4)

void
TAILOR_KERNEL (tailor_bayes_tabulate) (TailorBayesTables *tables,
                                       gsize index,
                                       const TailorBayesItem *item)
{
  TailorBayesAnswer *restrict wrong = &tables->answers[2 * index];
  TailorBayesAnswer *restrict right = wrong + 1;
  float *restrict prospects = tables->prospects + index / TILE * TILE * POINTS + index % TILE;
  const float slope = item->terms[TAILOR_SLOPE];
  const float intercept = item->terms[TAILOR_INTERCEPT];
  const float guess = item->terms[TAILOR_GUESS];
  _Alignas(64) float passes[POINTS], fails[POINTS], changes[POINTS], falls[POINTS];

  for (guint v = 0; v < ROW; v++)
    {
      const TailorFloats logit = slope * tailor_floats_load (tables->ability, v) + intercept;
      const TailorFloatsLogistic curve =
          tailor_floats_logistic (logit, guess, 1 - TAILOR_BAYES_LAPSE);

      ((TailorFloats *) passes)[v] = curve.right;
      ((TailorFloats *) fails)[v] = curve.wrong;
      ((TailorFloats *) changes)[v] = curve.change;
      ((TailorFloats *) falls)[v] = curve.fall;
    }

#pragma omp simd
  for (guint q = 0; q < POINTS; q++)
    {
      const float theta = tables->ability[q];
      const float pass = passes[q], fail = fails[q], change = changes[q];
      const float per_pass = 1 / pass;
      const float per_fail = 1 / fail;

      right->log_likelihood[q] = logf (pass);
      right->scores[q][0] = change * theta * per_pass;
      right->scores[q][1] = change * per_pass;
      right->scores[q][2] = falls[q] * per_pass;
      right->scores[q][3] = fail * per_pass;
      wrong->log_likelihood[q] = logf (fail);
      wrong->scores[q][0] = -change * theta * per_fail;
      wrong->scores[q][1] = -change * per_fail;
      wrong->scores[q][2] = -falls[q] * per_fail;
      wrong->scores[q][3] = pass * per_fail;
    }

  for (guint q = 0; q < POINTS; q++)
    prospects[q * TILE] = passes[q];
}

/* Lists the answers of @person, as indices into the tables' answers, and returns their number. */
static inline gsize
list_answers (const TailorAnswers *seen, gsize person, guint16 *list)
{
  const guint64 *right = tailor_answers_right_row (seen, person);
  const guint64 *wrong = tailor_answers_wrong_row (seen, person);
  gsize n = 0;

  for (gsize w = 0; w < seen->stride; w++)
    for (guint64 word = right[w] | wrong[w]; word != 0;)
      {
        const guint place = tailor_bits_pop (&word);

        list[n++] = 2 * (64 * w + place) + ((right[w] >> place) & 1);
      }

  return n;
}

/* Turns @logs, all of them negative, into the posterior. */
static inline void
normalise (const TailorBayesTables *tables,
           const TailorFloats *logs,
           TailorBayesPosterior *posterior)
{
  TailorFloats *weights = (TailorFloats *) posterior->weights;
  TailorPosteriorMoments moments;
  float scale;

  tailor_floats_weigh (logs, tailor_floats_peak (logs, ROW), ROW, weights);
  scale = 1 / tailor_floats_measure (tables->ability, weights, ROW, &moments);
  for (guint v = 0; v < ROW; v++)
    weights[v] *= scale;

  /* The grid's steps widen away from 0. This bounds the squared step at the mean. */
  if (moments.variance < TAILOR_NARROW * (0.05f + 0.012f * moments.mean * moments.mean))
    tailor_floats_sharpen (tables->ability, posterior->weights, (const float *) logs, POINTS,
                           &moments);
  posterior->mean = moments.mean;
  posterior->variance = MAX (moments.variance, 1e-6f);
}

/* With π the chance of the answer given the person's others, the posterior means of the scores are
 * g = ∇ ln π and (1 - π) / π, and the expected information is g g' π / (1 - π). */
static inline void
add_evidence (const TailorBayesTables *tables,
              const TailorBayesPosterior *posterior,
              const guint16 *list,
              gsize n,
              TailorBayesEvidence *evidence)
{
  TailorFloats weights[4 * ROW];

  for (guint v = 0; v < ROW; v++)
    {
      const TailorFloats w = ((const TailorFloats *) posterior->weights)[v];

      weights[4 * v] = __builtin_shufflevector (w, w, TAILOR_EACH_LANE (QUAD_OF, 0));
      weights[4 * v + 1] = __builtin_shufflevector (w, w, TAILOR_EACH_LANE (QUAD_OF, LANES / 4));
      weights[4 * v + 2] = __builtin_shufflevector (w, w, TAILOR_EACH_LANE (QUAD_OF, LANES / 2));
      weights[4 * v + 3] =
          __builtin_shufflevector (w, w, TAILOR_EACH_LANE (QUAD_OF, 3 * LANES / 4));
    }

  for (gsize k = 0; k < n; k++)
    {
      const TailorFloats *scores = (const TailorFloats *) tables->answers[list[k]].scores;
      TailorQuad *sums = (TailorQuad *) &evidence[list[k] / 2];
      TailorFloats even = { 0 }, odd = { 0 };
      TailorQuad score, weighted;

#pragma GCC unroll 16
      for (guint v = 0; v < 4 * ROW; v += 2)
        {
          even += weights[v] * scores[v];
          odd += weights[v + 1] * scores[v + 1];
        }
      score = tailor_floats_sum_quads (even + odd);
      weighted = score / score[3];
      sums[0] += score;
      sums[1] += weighted * score[0];
      sums[2] += weighted * score[1];
      sums[3] += weighted * score[2];
    }
}

void
TAILOR_KERNEL (tailor_bayes_score) (const TailorBayesTables *tables,
                                    const float *log_prior,
                                    const TailorAnswers *seen,
                                    gsize person,
                                    TailorBayesPosterior *posterior,
                                    TailorBayesEvidence *evidence)
{
  guint16 list[TAILOR_MAX_ITEMS];
  const gsize n = list_answers (seen, person, list);
  TailorFloats logs[ROW];

  tailor_floats_sum_rows (log_prior, tables->answers->log_likelihood,
                          sizeof (TailorBayesAnswer) / sizeof (float), list, n, ROW, logs);
  normalise (tables, logs, posterior);
  posterior->n_answers = n;
  if (evidence != NULL)
    add_evidence (tables, posterior, list, n, evidence);
}

/* The points that carry weight, and one more on each side. */
static inline void
find_support (const TailorBayesPosterior *posterior, guint *first, guint *end)
{
  const TailorInts lanes = tailor_ints_lane_numbers ();
  TailorInts lowest = { 0 }, highest = { 0 };

  for (gint32 v = 0; v < ROW; v++)
    {
      const TailorInts carries = ((const TailorFloats *) posterior->weights)[v] > NEGLIGIBLE;

      lowest = tailor_ints_min (lowest, carries & (lanes + v * LANES - POINTS));
      highest = tailor_ints_min (highest, carries & -(lanes + v * LANES));
    }

  *first = MAX (tailor_ints_least (lowest)[0] + POINTS - 1, 0);
  *end = MIN (2 - tailor_ints_least (highest)[0], POINTS);
}

gsize
TAILOR_KERNEL (tailor_bayes_choose) (const TailorBayesTables *tables,
                                     const TailorBayesPosterior *posterior,
                                     const guint64 *askable,
                                     guint draw)
{
  const TailorInts lanes = tailor_ints_lane_numbers ();
  const TailorFloats *weights = (const TailorFloats *) posterior->weights;
  const TailorFloats *target = (const TailorFloats *) tables->target;
  _Alignas(64) float leverage[POINTS];
  TailorFloats sum = { 0 };
  TailorInts best = { 0 };
  guint first, end;
  float centre;

  for (guint v = 0; v < ROW; v++)
    sum += weights[v] * target[v];
  find_support (posterior, &first, &end);
  centre = tailor_floats_sum (sum);
  for (guint v = 0; v < ROW; v++)
    ((TailorFloats *) leverage)[v] = weights[v] * (target[v] - centre);

  for (gsize j = 0; j < tables->n_items; j += LANES)
    {
      const gint32 bits = (askable[j / 64] >> (j % 64)) & ((1 << LANES) - 1);
      const float *prospects = tables->prospects + j / TILE * TILE * POINTS + j % TILE;
      TailorFloats pass = { 0 }, covariance = { 0 }, luck, gain;

      if (bits == 0)
        continue;

      for (guint q = first; q < end; q++)
        {
          const TailorFloats chance = *(const TailorFloats *) (prospects + q * TILE);

          pass += posterior->weights[q] * chance;
          covariance += leverage[q] * chance;
        }

      luck = 1
             + *(const TailorFloats *) (tables->spread + j)
                   * tailor_floats_load_unaligned (tables->noise + draw + j);
      covariance *= luck;
      gain = covariance * covariance * *(const TailorFloats *) (tables->appeal + j)
             / (pass * (1.001f - pass));
      /* Negative keys, least for the greatest gain; an item that cannot be asked has zero. */
      best = tailor_ints_min (
          best, ~(((TailorInts) gain & ~INDEX_MASK & G_MAXINT32) | (lanes + (gint32) j))
                    & tailor_ints_from_bits (bits));
    }

  return ~tailor_ints_least (best)[0] & INDEX_MASK;
}
