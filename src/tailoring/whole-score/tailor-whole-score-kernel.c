/* Under a normal belief each item's logit is normal, which gives the mean and the variance of its
 * points, and their mean slope by the logit. By Stein's lemma, the covariance of those points with
 * anything that is linear in the abilities is that slope times the covariance with the logit.
 *
 * The sum of the points is linear in the abilities only near one place. For the chance of passing,
 * the place that matters is the likeliest one at which the sum meets the cut. So the sum is
 * linearised again there, as in the first-order reliability method of engineering. */

#include "tailoring/whole-score/tailor-whole-score-kernel.h"

#include "data/tailor-answers.h"
#include "irt/abilities/tailor-evidence-vector.h"

#define BLOCK_VECTORS (TAILOR_BLOCK_ITEMS / TAILOR_LANES)
/* The search for the cut takes at most so many steps, each of at most this many deviations. It ends
 * at a step shorter than the last. */
#define SEARCH_STEPS 3
#define LONGEST_STEP 2.0f
#define SHORTEST_STEP 0.25f
/* Keeps a variance above zero. */
#define TINY 1e-6f

/* Calls a function whose last argument, @dense, is the number of abilities where that is small, and
 * else 0. As a constant it lets the compiler unroll the loops over them. */
#define CALL_UNROLLED(function, work, ...)                                                         \
  ((work)->test->n_abilities == 1   ? function (__VA_ARGS__, 1)                                    \
   : (work)->test->n_abilities == 2 ? function (__VA_ARGS__, 2)                                    \
   : (work)->test->n_abilities == 3 ? function (__VA_ARGS__, 3)                                    \
   : (work)->test->n_abilities == 4 ? function (__VA_ARGS__, 4)                                    \
                                    : function (__VA_ARGS__, 0))
G_STATIC_ASSERT (TAILOR_DENSE_ABILITIES == 4);

/* The points on a vector of items. */
typedef struct
{
  TailorFloats mean;
  TailorFloats slope; /* Of the mean, by the logit. */
  TailorFloats variance;
} Points;

/* What is known of a vector of items for one person. */
typedef struct
{
  TailorFloats logit;  /* Its mean under the belief. */
  TailorFloats lead;   /* How far it moves with one deviation along the line. */
  TailorFloats blur;   /* Its variance, less that along the line. */
  TailorFloats shrink; /* What that does to the logit of a step. */
  TailorFloats odds;   /* Against the first step, at the latest place on the line. */
  Points points;       /* There too. */
} Lanes;

/* The work on one person. The line runs through their mean abilities, in the direction in which
 * those go together with a sum of points. */
typedef struct
{
  const TailorWholeTest *test;
  const TailorCandidate *candidate;
  gsize n_vectors;
  float line[TAILOR_MAX_ABILITIES]; /* How the abilities move with one deviation of that sum. */
  Lanes lanes[TAILOR_MAX_ITEMS / TAILOR_LANES + 1];
} Work;

/* A sum of points, as a linear function of the abilities with noise. */
typedef struct
{
  float mean;
  float noise; /* The variance that the abilities leave. */
  float gradient[TAILOR_MAX_ABILITIES];
} Sum;

static inline const TailorItemBlock *
get_block (const Work *work, gsize vector)
{
  return &work->test->blocks[vector / BLOCK_VECTORS];
}

static inline guint
count_rows (const TailorItemBlock *block, guint dense)
{
  return dense > 0 ? dense : block->n_abilities;
}

/* The ability whose slopes are in row @k. */
static inline guint
get_ability (const TailorItemBlock *block, guint k, guint dense)
{
  return dense > 0 ? k : block->abilities[k];
}

static inline TailorFloats
load (const TailorBlockRow row, gsize vector)
{
  return tailor_floats_load (row, vector % BLOCK_VECTORS);
}

/* @values in the lanes of @vector whose bit is set in @items (nullable: all), and 0 elsewhere. */
static inline TailorFloats
keep (TailorFloats values, const guint64 *items, gsize vector)
{
  const gsize first = vector * TAILOR_LANES;

  if (items == NULL)
    return values;

  return (TailorFloats) ((TailorInts) values
                         & tailor_ints_from_bits (items[first / 64] >> first % 64));
}

static inline TailorFloats
positive_part (TailorFloats x)
{
  return (TailorFloats) ((TailorInts) x & (x > 0));
}

/* Right-or-wrong and graded items. With F the chance of k points or more, the mean is Σ F, and the
 * mean square Σ (2k - 1) F. */
static inline Points
expect_steps (const TailorItemBlock *block, gsize vector, const Lanes *lanes, TailorFloats logit)
{
  const TailorFloats floor = load (block->fixed[TAILOR_BLOCK_FLOOR], vector);
  const TailorFloats span = load (block->fixed[TAILOR_BLOCK_SPAN], vector);
  TailorFloats steps = 1 / (1 + lanes->odds), slope = lanes->odds * steps * steps, squares = steps;
  TailorFloats mean;

  for (guint k = 1; k < block->n_steps; k++)
    {
      const TailorFloatsLogistic curve =
          tailor_floats_logistic ((logit + load (block->steps[k], vector)) * lanes->shrink, 0, 1);

      steps += curve.right;
      slope += curve.change;
      squares += (float) (2 * k + 1) * curve.right;
    }
  mean = floor + span * steps;

  return (Points){ mean, span * slope * lanes->shrink,
                   positive_part (floor + span * squares - mean * mean) };
}

/* Partial credit items have no closed form, so five points of Gauss and Hermite average them. At
 * one logit, the slope of their mean is their variance. Over a wide belief that is too peaked for
 * five points, and their regression on the logit gives the slope. Other items get zeros. */
static Points
expect_credits (const TailorItemBlock *block, gsize vector, TailorFloats logit, TailorFloats blur)
{
  static const float nodes[] = { -2.856970f, -1.355626f, 0, 1.355626f, 2.856970f };
  static const float weights[] = { 0.01125741f, 0.2220759f, 0.5333333f, 0.2220759f, 0.01125741f };
  const TailorFloats sd = tailor_floats_sqrt (blur);
  TailorFloats covariance = { 0 };
  Points points = { 0 };

  for (gsize q = 0; q < G_N_ELEMENTS (nodes); q++)
    {
      const TailorFloats z = logit + nodes[q] * sd;
      TailorFloats peak = { 0 }, first = { 0 }, second = { 0 }, total;

      for (guint k = 1; k <= block->n_credits; k++)
        peak += positive_part ((float) k * z + load (block->credits[k - 1], vector) - peak);
      total = tailor_floats_odds_against (peak);
      for (guint k = 1; k <= block->n_credits; k++)
        {
          const TailorFloats odds = tailor_floats_odds_against (
              peak - (float) k * z - load (block->credits[k - 1], vector));

          total += odds;
          first += (float) k * odds;
          second += (float) (k * k) * odds;
        }
      total = 1 / total;
      first *= total;
      second *= total;
      points.mean += weights[q] * first;
      points.slope += weights[q] * positive_part (second - first * first);
      points.variance += weights[q] * second;
      covariance += weights[q] * nodes[q] * first;
    }
  points.slope = tailor_floats_choose (sd > 0.1f, covariance / (sd + TINY), points.slope);
  points.variance = positive_part (points.variance - points.mean * points.mean);

  return points;
}

G_ALWAYS_INLINE static inline void
project_belief (Work *work, guint dense)
{
  const TailorBelief *belief = &work->candidate->belief;
  const float widening = 1 + work->candidate->doubt;

  for (gsize v = 0; v < work->n_vectors; v++)
    {
      const TailorItemBlock *block = get_block (work, v);
      TailorFloats logit = { 0 }, blur = { 0 };

      for (guint k = 0; k < count_rows (block, dense); k++)
        {
          const float *row =
              belief->covariance + get_ability (block, k, dense) * belief->n_abilities;
          const TailorFloats slope = load (block->slopes[k], v);
          TailorFloats before = { 0 };

          for (guint l = 0; l < k; l++)
            before += row[get_ability (block, l, dense)] * load (block->slopes[l], v);
          logit += belief->mean[get_ability (block, k, dense)] * slope;
          blur += (before + before + row[get_ability (block, k, dense)] * slope) * slope;
        }
      work->lanes[v].logit = logit;
      work->lanes[v].blur = positive_part (widening * blur);
      work->lanes[v].lead = (TailorFloats){ 0 };
    }
}

/* This and the next steps are loops of their own, which run faster than one long chain. */
static inline void
find_shrinks (Work *work)
{
  for (gsize v = 0; v < work->n_vectors; v++)
    work->lanes[v].shrink = tailor_floats_blur (work->lanes[v].blur);
}

/* Finds each item's points for a person at @place on the line. Until a line is drawn, it finds them
 * under the whole belief. */
static inline void
expect_points (Work *work, float place)
{
  for (gsize v = 0; v < work->n_vectors; v++)
    {
      Lanes *lanes = &work->lanes[v];
      const TailorFloats intercept = load (get_block (work, v)->steps[0], v);

      lanes->odds = tailor_floats_odds_against ((lanes->logit + place * lanes->lead + intercept)
                                                * lanes->shrink);
    }

  for (gsize v = 0; v < work->n_vectors; v++)
    {
      const TailorItemBlock *block = get_block (work, v);
      Lanes *lanes = &work->lanes[v];
      const TailorFloats logit = lanes->logit + place * lanes->lead;

      lanes->points = expect_steps (block, v, lanes, logit);
      if (block->n_credits > 0)
        {
          const Points credits = expect_credits (block, v, logit, lanes->blur);

          lanes->points.mean += credits.mean;
          lanes->points.slope += credits.slope;
          lanes->points.variance += credits.variance;
        }
    }
}

/* The variance of the points that the abilities do not explain. */
static inline TailorFloats
get_noise (const Lanes *lanes)
{
  return positive_part (lanes->points.variance
                        - lanes->points.slope * lanes->points.slope * lanes->blur);
}

G_ALWAYS_INLINE static inline void
add_up_rows (const Work *work, const guint64 *items, Sum *sum, guint dense)
{
  const gsize n_abilities = dense > 0 ? dense : work->test->n_abilities;
  TailorFloats mean = { 0 }, noise = { 0 }, gradient[TAILOR_MAX_ABILITIES];

  for (gsize k = 0; k < n_abilities; k++)
    gradient[k] = mean;
  for (gsize v = 0; v < work->n_vectors; v++)
    {
      const TailorItemBlock *block = get_block (work, v);
      const Lanes *lanes = &work->lanes[v];
      const TailorFloats slope = keep (lanes->points.slope, items, v);

      mean += keep (lanes->points.mean, items, v);
      noise += keep (get_noise (lanes), items, v);
      for (guint k = 0; k < count_rows (block, dense); k++)
        gradient[get_ability (block, k, dense)] += slope * load (block->slopes[k], v);
    }

  sum->mean = tailor_floats_sum (mean);
  sum->noise = tailor_floats_sum (noise);
  for (gsize k = 0; k < n_abilities; k++)
    sum->gradient[k] = tailor_floats_sum (gradient[k]);
}

/* Fills @sum for the bits of @items (nullable: all). */
static void
add_up (const Work *work, const guint64 *items, Sum *sum)
{
  CALL_UNROLLED (add_up_rows, work, work, items, sum);
}

static inline float
dot (const float *x, const float *y, gsize n)
{
  float sum = 0;

  for (gsize k = 0; k < n; k++)
    sum += x[k] * y[k];

  return sum;
}

/* Returns the variance of the abilities' product with @gradient, and fills @covariances with the
 * covariance of each ability with that. */
static inline float
covary (const Work *work, const float *gradient, float *covariances)
{
  const TailorBelief *belief = &work->candidate->belief;
  const gsize n = belief->n_abilities;
  float variance;

  for (gsize k = 0; k < n; k++)
    covariances[k] = (1 + work->candidate->doubt) * dot (belief->covariance + k * n, gradient, n);
  variance = dot (covariances, gradient, n);

  return MAX (variance, 0);
}

static inline float
get_variance (const Work *work, const Sum *sum)
{
  const TailorCandidate *candidate = work->candidate;
  const float steepness = dot (sum->gradient, sum->gradient, work->test->n_abilities);
  float covariances[TAILOR_MAX_ABILITIES];

  return covary (work, sum->gradient, covariances) + sum->noise + candidate->points_variance
         + candidate->misfit * candidate->misfit * steepness;
}

G_ALWAYS_INLINE static inline void
project_line (Work *work, guint dense)
{
  for (gsize v = 0; v < work->n_vectors; v++)
    {
      const TailorItemBlock *block = get_block (work, v);
      Lanes *lanes = &work->lanes[v];
      TailorFloats lead = { 0 };

      for (guint k = 0; k < count_rows (block, dense); k++)
        lead += work->line[get_ability (block, k, dense)] * load (block->slopes[k], v);
      /* An earlier line gives its share of the variance back. */
      lanes->blur = positive_part (lanes->blur + lanes->lead * lanes->lead - lead * lead);
      lanes->lead = lead;
    }
}

/* Draws the line for the sum that has @gradient. */
static void
draw_line (Work *work, const float *gradient)
{
  const float scale = 1 / __builtin_sqrtf (covary (work, gradient, work->line) + TINY * TINY);

  for (gsize k = 0; k < work->test->n_abilities; k++)
    work->line[k] *= scale;
  CALL_UNROLLED (project_line, work, work);
}

/* The share of the variance along the line that each answer would remove, by its regression. */
static inline void
weigh_along_line (const Work *work, float *gains)
{
  for (gsize v = 0; v < work->n_vectors; v++)
    {
      const Lanes *lanes = &work->lanes[v];
      const TailorFloats covariance = lanes->points.slope * lanes->lead;

      ((TailorFloats *) gains)[v] = covariance * covariance / (lanes->points.variance + TINY);
    }
}

static void
weigh_for_standing (Work *work, float *gains)
{
  Sum all;

  add_up (work, NULL, &all);
  draw_line (work, all.gradient);
  weigh_along_line (work, gains);
}

static void
weigh_at_cut (Work *work, float *gains)
{
  const TailorWholeTest *test = work->test;
  const float standing = dot (test->composite, work->candidate->belief.mean, test->n_abilities);

  draw_line (work, test->composite);
  find_shrinks (work);
  expect_points (work, (test->cut_standing - standing)
                           / (dot (test->composite, work->line, test->n_abilities) + TINY));
  weigh_along_line (work, gains);
}

/* An answer tells of the whole score through the abilities, and is itself a part of it. It is
 * weighed for a person halfway from the belief's mean to the @place at which they would meet the
 * cut. That ends tests sooner, for the same errors, than weighing it at either end. */
static void
weigh_for_decision (Work *work, float place, float *gains)
{
  float rise;
  Sum rest;

  expect_points (work, place / 2);
  add_up (work, work->candidate->remaining, &rest);
  rise = dot (rest.gradient, work->line, work->test->n_abilities);
  for (gsize v = 0; v < work->n_vectors; v++)
    {
      const Lanes *lanes = &work->lanes[v];
      const TailorFloats covariance = lanes->points.slope * lanes->lead * rise + get_noise (lanes);

      ((TailorFloats *) gains)[v] = covariance * covariance / (lanes->points.variance + TINY);
    }
}

static float
count_full_points (const Work *work, const guint64 *items)
{
  TailorFloats total = { 0 };

  for (gsize v = 0; v < work->n_vectors; v++)
    total += keep (load (get_block (work, v)->fixed[TAILOR_BLOCK_FULL_POINTS], v), items, v);

  return tailor_floats_sum (total);
}

/* Returns the margin of TailorTally, and gives the likeliest @place (out) on the line for a person
 * who just meets the cut. @rest begins as the sum of the remaining points under the whole belief.
 */
static float
seek_cut (Work *work, Sum *rest, float *place)
{
  const float needed = work->test->boundary - work->candidate->points;

  *place = 0;
  draw_line (work, rest->gradient);
  find_shrinks (work);
  if (needed < 0 || needed > count_full_points (work, work->candidate->remaining))
    return needed < 0 ? INFINITY : -INFINITY;

  for (int n_steps = 0;; n_steps++)
    {
      const float rise = dot (rest->gradient, work->line, work->test->n_abilities);
      const float sd = __builtin_sqrtf (get_variance (work, rest) + TINY);
      const float margin = (rest->mean - *place * rise - needed) / sd;
      const float step = -margin * rise / sd - *place;

      if (n_steps == SEARCH_STEPS || (n_steps > 0 && __builtin_fabsf (step) < SHORTEST_STEP))
        return margin;

      *place += CLAMP (step, -LONGEST_STEP, LONGEST_STEP);
      expect_points (work, *place);
      add_up (work, work->candidate->remaining, rest);
    }
}

TailorTally
TAILOR_KERNEL (tailor_tally_items) (const TailorWholeTest *test,
                                    const TailorCandidate *candidate,
                                    float *gains,
                                    float *gradient)
{
  TailorTally tally = { .margin = NAN };
  float place;
  Work work;
  Sum rest;

  work.test = test;
  work.candidate = candidate;
  work.n_vectors = (test->n_items + TAILOR_LANES - 1) / TAILOR_LANES;
  CALL_UNROLLED (project_belief, &work, &work);
  find_shrinks (&work);
  expect_points (&work, 0);
  add_up (&work, candidate->remaining, &rest);
  tally.points = rest.mean;
  tally.variance = get_variance (&work, &rest);
  if (gradient != NULL)
    memcpy (gradient, rest.gradient, test->n_abilities * sizeof (float));

  if (gains != NULL && test->gain_kind == TAILOR_GAIN_STANDING)
    weigh_for_standing (&work, gains);
  if (isnan (test->boundary))
    return tally;

  tally.margin = seek_cut (&work, &rest, &place);
  if (gains != NULL && test->gain_kind == TAILOR_GAIN_DECISION)
    weigh_for_decision (&work, place, gains);
  if (gains != NULL && test->gain_kind == TAILOR_GAIN_AT_CUT)
    weigh_at_cut (&work, gains);

  return tally;
}
