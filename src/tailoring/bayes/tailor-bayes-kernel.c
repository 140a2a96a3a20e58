#include "tailoring/bayes/tailor-bayes-kernel.h"

#include "core/tailor-vector-math.h"
#include "irt/tailor-quadrature-vector.h"

#define POINTS TAILOR_BAYES_POINTS
#define TILE TAILOR_BAYES_TILE
#define LANES TAILOR_LANES
#define ROW (POINTS / LANES)

/* Points with less than this share of the posterior are passed over when choosing. */
#define NEGLIGIBLE 3e-3f
/* A posterior whose variance is below this many squared steps of the grid is too narrow for it. */
#define NARROW 0.35f
/* Low bits of a gain that are given up to hold the item's index. */
#define INDEX_MASK 0x1fff
G_STATIC_ASSERT (TAILOR_MAX_ITEMS <= INDEX_MASK);

typedef float Unaligned __attribute__ ((vector_size (TAILOR_VECTOR_BYTES), aligned (4), may_alias));
typedef float Quad __attribute__ ((vector_size (16), may_alias));

#if LANES == 16
#define EACH_LANE(F, x)                                                                            \
  F (0, x), F (1, x), F (2, x), F (3, x), F (4, x), F (5, x), F (6, x), F (7, x), F (8, x),        \
      F (9, x), F (10, x), F (11, x), F (12, x), F (13, x), F (14, x), F (15, x)
#elif LANES == 8
#define EACH_LANE(F, x)                                                                            \
  F (0, x), F (1, x), F (2, x), F (3, x), F (4, x), F (5, x), F (6, x), F (7, x)
#else
#define EACH_LANE(F, x) F (0, x), F (1, x), F (2, x), F (3, x)
#endif
/* Each lane's partner at @distance, a power of two: a step of a butterfly over all lanes. */
#define PARTNER(lane, distance) (((lane) ^ (distance)) % LANES)
#define SWAP(vector, distance)                                                                     \
  __builtin_shufflevector (vector, vector, EACH_LANE (PARTNER, distance))
#define QUAD_OF(lane, first) ((first) + (lane) / 4)

/* The sum of the vector's groups of four lanes. */
static inline Quad
sum_quads (TailorFloats x)
{
  if (LANES > 8)
    x += SWAP (x, 8);
  if (LANES > 4)
    x += SWAP (x, 4);

  return __builtin_shufflevector (x, x, 0, 1, 2, 3);
}

static inline TailorInts
least (TailorInts x, TailorInts y)
{
  for (guint k = 0; k < LANES; k++)
    x[k] = MIN (x[k], y[k]);

  return x;
}

static inline TailorInts
least_lane (TailorInts x)
{
  if (LANES > 8)
    x = least (x, SWAP (x, 8));
  if (LANES > 4)
    x = least (x, SWAP (x, 4));
  x = least (x, SWAP (x, 2));

  return least (x, SWAP (x, 1));
}

void
TAILOR_KERNEL (tailor_bayes_tabulate) (TailorBayesTables *tables,
                                       gsize index,
                                       const TailorBayesItem *item)
{
  TailorBayesAnswer *restrict wrong = &tables->answers[2 * index];
  TailorBayesAnswer *restrict right = wrong + 1;
  float *restrict prospects = tables->prospects + index / TILE * TILE * POINTS + index % TILE;
  const TailorBayesItem self = *item;
  const float range = 1 - self.guessing - TAILOR_BAYES_LAPSE;
  float chances[POINTS];

#pragma omp simd
  for (guint q = 0; q < POINTS; q++)
    {
      const float theta = tables->ability[q];
      const float logit = self.slope * theta + self.intercept;
      const float rise = 1 / (1 + expf (CLAMP (-logit, -15.0f, 15.0f)));
      const float pass = self.guessing + range * rise;
      const float change = range * rise * (1 - rise);
      const float per_pass = 1 / pass;
      const float per_fail = 1 / (1 - pass);

      right->log_likelihood[q] = logf (pass);
      right->scores[q][0] = change * theta * per_pass;
      right->scores[q][1] = change * per_pass;
      right->scores[q][2] = (1 - rise) * per_pass;
      right->scores[q][3] = (1 - pass) * per_pass;
      wrong->log_likelihood[q] = logf (1 - pass);
      wrong->scores[q][0] = -change * theta * per_fail;
      wrong->scores[q][1] = -change * per_fail;
      wrong->scores[q][2] = (rise - 1) * per_fail;
      wrong->scores[q][3] = pass * per_fail;
      chances[q] = pass;
    }

  for (guint q = 0; q < POINTS; q++)
    prospects[q * TILE] = chances[q];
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

/* A posterior too narrow for the grid is nearly normal, so its moments follow from the parabola
 * through the @logs at its peak and beside it. */
static void
sharpen (const float *ability, const float *logs, TailorBayesPosterior *posterior)
{
  guint q = 1;
  float before, after, rise, fall;

  for (guint k = 2; k < POINTS - 1; k++)
    q = logs[k] > logs[q] ? k : q;
  before = ability[q] - ability[q - 1];
  after = ability[q + 1] - ability[q];
  rise = (logs[q] - logs[q - 1]) / before;
  fall = (logs[q] - logs[q + 1]) / after;
  if (posterior->variance > NARROW * before * after || rise <= 0 || fall < 0)
    return;

  posterior->variance = (before + after) / 2 / (rise + fall);
  posterior->mean = ability[q] - before / 2 + rise * posterior->variance;
}

/* Turns @logs, all of them negative, into the posterior. */
static inline void
normalise (const TailorBayesTables *tables,
           const TailorFloats *logs,
           TailorBayesPosterior *posterior)
{
  const TailorFloats *ability = (const TailorFloats *) tables->ability;
  TailorFloats *weights = (TailorFloats *) posterior->weights;
  TailorFloats total = { 0 }, first = { 0 }, second = { 0 };
  /* The bits of negative floats, read as integers, rise as the floats fall. */
  TailorInts peak = (TailorInts) logs[0];
  float scale;

  for (guint v = 1; v < ROW; v++)
    peak = least (peak, (TailorInts) logs[v]);
  peak = least_lane (peak);

  for (guint v = 0; v < ROW; v++)
    {
      weights[v] = tailor_floats_exp (tailor_floats_clamp (logs[v] - (TailorFloats) peak, -30, 0));
      total += weights[v];
      first += weights[v] * ability[v];
      second += weights[v] * ability[v] * ability[v];
    }

  scale = 1 / tailor_floats_sum (total);
  for (guint v = 0; v < ROW; v++)
    weights[v] *= scale;
  posterior->mean = tailor_floats_sum (first) * scale;
  posterior->variance =
      MAX (tailor_floats_sum (second) * scale - posterior->mean * posterior->mean, 1e-6f);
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

      weights[4 * v] = __builtin_shufflevector (w, w, EACH_LANE (QUAD_OF, 0));
      weights[4 * v + 1] = __builtin_shufflevector (w, w, EACH_LANE (QUAD_OF, LANES / 4));
      weights[4 * v + 2] = __builtin_shufflevector (w, w, EACH_LANE (QUAD_OF, LANES / 2));
      weights[4 * v + 3] = __builtin_shufflevector (w, w, EACH_LANE (QUAD_OF, 3 * LANES / 4));
    }

  for (gsize k = 0; k < n; k++)
    {
      const TailorFloats *scores = (const TailorFloats *) tables->answers[list[k]].scores;
      Quad *sums = (Quad *) &evidence[list[k] / 2];
      TailorFloats even = { 0 }, odd = { 0 };
      Quad score, weighted;

#pragma GCC unroll 16
      for (guint v = 0; v < 4 * ROW; v += 2)
        {
          even += weights[v] * scores[v];
          odd += weights[v + 1] * scores[v + 1];
        }
      score = sum_quads (even + odd);
      weighted = score / score[3];
      sums[0] += score;
      sums[1] += weighted * score[0];
      sums[2] += weighted * score[1];
      sums[3] += weighted * score[2];
    }
}

void
TAILOR_KERNEL (tailor_bayes_score) (const TailorBayesTables *tables,
                                    const TailorAnswers *seen,
                                    gsize person,
                                    TailorBayesPosterior *posterior,
                                    TailorBayesEvidence *evidence)
{
  guint16 list[TAILOR_MAX_ITEMS];
  const gsize n = list_answers (seen, person, list);
  TailorFloats logs[ROW];

  for (guint v = 0; v < ROW; v++)
    logs[v] = ((const TailorFloats *) tables->log_prior)[v];
  for (gsize k = 0; k < n; k++)
    for (guint v = 0; v < ROW; v++)
      logs[v] += ((const TailorFloats *) tables->answers[list[k]].log_likelihood)[v];

  normalise (tables, logs, posterior);
  posterior->n_answers = n;
  /* A quick bound on the grid's squared step at the mean. */
  if (posterior->variance < NARROW * (0.05f + 0.012f * posterior->mean * posterior->mean))
    sharpen (tables->ability, (const float *) logs, posterior);
  if (evidence != NULL)
    add_evidence (tables, posterior, list, n, evidence);
}

/* The points that carry weight, and one more on each side. */
static inline void
find_support (const TailorBayesPosterior *posterior, guint *first, guint *end)
{
  const TailorInts lanes = { EACH_LANE (PARTNER, 0) };
  TailorInts lowest = { 0 }, highest = { 0 };

  for (gint32 v = 0; v < ROW; v++)
    {
      const TailorInts carries = ((const TailorFloats *) posterior->weights)[v] > NEGLIGIBLE;

      lowest = least (lowest, carries & (lanes + v * LANES - POINTS));
      highest = least (highest, carries & -(lanes + v * LANES));
    }

  *first = MAX (least_lane (lowest)[0] + POINTS - 1, 0);
  *end = MIN (2 - least_lane (highest)[0], POINTS);
}

gsize
TAILOR_KERNEL (tailor_bayes_choose) (const TailorBayesTables *tables,
                                     const TailorBayesPosterior *posterior,
                                     const guint64 *askable,
                                     guint draw)
{
  const TailorInts lanes = { EACH_LANE (PARTNER, 0) };
  const TailorInts lane_bit = 1 << lanes;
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
                   * *(const Unaligned *) (tables->noise + draw + j);
      covariance *= luck;
      gain = covariance * covariance * *(const TailorFloats *) (tables->appeal + j)
             / (pass * (1.001f - pass));
      /* Negative keys, least for the greatest gain; an item that cannot be asked has zero. */
      best = least (best, ~(((TailorInts) gain & ~INDEX_MASK & G_MAXINT32) | (lanes + (gint32) j))
                              & ((lane_bit & bits) != 0));
    }

  return ~least_lane (best)[0] & INDEX_MASK;
}
