/* Under a normal belief each item's logit is normal, which gives the mean and the variance of its
 * points, and their mean slope by the logit. By Stein's lemma, the covariance of those points with
 * anything that is linear in the abilities is that slope times the covariance with the logit.
 *
 * The sum of the points is linear in the abilities only near one place. For the chance of passing,
 * the place that matters is the likeliest one at which the sum meets the cut. So the sum is
 * linearised again there, as in the first-order reliability method of engineering. */

#include "tailoring/whole-score/tailor-whole-score-kernel.h"

#include "irt/abilities/tailor-evidence-vector.h"
#include "tailoring/whole-score/tailor-points-vector.h"

#define BLOCK_VECTORS (TAILOR_BLOCK_ITEMS / TAILOR_LANES)
#define WORD_VECTORS (64 / TAILOR_LANES)
/* Work on more vectors of items takes its memory from the heap. */
#define VECTORS_ON_STACK (1024 / TAILOR_LANES)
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
   : (work)->test->n_abilities == 5 ? function (__VA_ARGS__, 5)                                    \
   : (work)->test->n_abilities == 6 ? function (__VA_ARGS__, 6)                                    \
   : (work)->test->n_abilities == 7 ? function (__VA_ARGS__, 7)                                    \
   : (work)->test->n_abilities == 8 ? function (__VA_ARGS__, 8)                                    \
                                    : function (__VA_ARGS__, 0))
G_STATIC_ASSERT (TAILOR_DENSE_ABILITIES == 8);

/* The items that a sum runs over. */
typedef enum
{
  ALL_ITEMS,
  REMAINING_ITEMS,
} Span;

/* What is known of a vector of items for one person. */
typedef struct
{
  const TailorItemBlock *block;
  guint32 part;   /* Which of the block's vectors it is, */
  guint32 number; /* and which of the test's. */
  /* By Span, how many times each item counts. Where stand-ins count for all items, the answered
   * ones are taken away again. */
  TailorFloats counts[2];
  TailorFloats logit;        /* Its mean under the belief. */
  TailorFloats lead;         /* How far it moves with one deviation along the line. */
  TailorFloats blur;         /* Its variance, less that along the line. */
  TailorFloats shrink;       /* What that does to the logit of a step. */
  TailorFloats odds;         /* Against the first step, at the latest place on the line. */
  TailorPointsVector points; /* There too. */
} Lanes;

/* The work on one person. The line runs through their mean abilities, in the direction in which
 * those go together with a sum of points. */
typedef struct
{
  const TailorWholeTest *test;
  const TailorCandidate *candidate;
  const TailorTallyTask *task;
  Lanes *lanes;
  gsize n_vectors;
  gsize n_stand_ins;                /* The first so many vectors are theirs. */
  float line[TAILOR_MAX_ABILITIES]; /* How the abilities move with one deviation of that sum. */
} Work;

/* A sum of points, as a linear function of the abilities with noise. */
typedef struct
{
  float mean;
  float noise; /* The variance that the abilities leave. */
  float gradient[TAILOR_MAX_ABILITIES];
} Sum;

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
load (const TailorBlockRow row, const Lanes *lanes)
{
  return tailor_floats_load (row, lanes->part);
}

static inline gsize
count_vectors (gsize n_items)
{
  return (n_items + TAILOR_LANES - 1) / TAILOR_LANES;
}

/* Adds vector @number of @items, which each @count so many times unless they are @answered. */
static inline void
list_vector (Work *work, const TailorItemBlocks *items, gsize number, float count, guint64 answered)
{
  Lanes *lanes = &work->lanes[work->n_vectors++];

  lanes->block = &items->blocks[number / BLOCK_VECTORS];
  lanes->part = number % BLOCK_VECTORS;
  lanes->number = number;
  lanes->counts[ALL_ITEMS] = (TailorFloats){ 0 } + count;
  lanes->counts[REMAINING_ITEMS] =
      count + __builtin_convertvector(tailor_ints_from_bits (answered), TailorFloats);
}

static void
list_all_items (Work *work)
{
  const TailorAnswerRow *row = &work->candidate->answered;
  const gsize n = count_vectors (work->test->items.n_items);
  guint64 answered = 0;

  for (gsize v = 0, w = 0; v < n; v++, answered >>= TAILOR_LANES)
    {
      if (v % WORD_VECTORS == 0 && w < row->n_words
          && tailor_answer_row_get_place (row, w) == v / WORD_VECTORS)
        {
          answered = row->right[w] | row->wrong[w];
          w++;
        }
      list_vector (work, &work->test->items, v, 1, answered);
    }
}

/* The items of word @w in the person's row that are needed beside the stand-ins. */
static inline guint64
get_needed (const Work *work, gsize w)
{
  const TailorCandidate *candidate = work->candidate;
  const guint64 answered = candidate->answered.right[w] | candidate->answered.wrong[w];

  if (work->task->gains == NULL)
    return answered;

  return candidate->eligible != NULL ? answered | candidate->eligible[w] : G_MAXUINT64;
}

static void
list_stand_ins (Work *work)
{
  const TailorAnswerRow *row = &work->candidate->answered;
  const TailorItemBlocks *items = &work->test->items, *stand_ins = &work->test->stand_ins;

  work->n_stand_ins = count_vectors (stand_ins->n_items);
  for (gsize v = 0; v < work->n_stand_ins; v++)
    list_vector (work, stand_ins, v, (float) items->n_items / stand_ins->n_items, 0);

  for (gsize w = 0; w < row->n_words; w++)
    for (guint64 left = get_needed (work, w); left != 0;)
      {
        const guint first = tailor_bits_pop_vector (&left);
        const gsize item = 64 * tailor_answer_row_get_place (row, w) + first;

        if (item < items->n_items)
          list_vector (work, items, item / TAILOR_LANES, 0,
                       (row->right[w] | row->wrong[w]) >> first);
      }
}

/* At least the number of vectors that will be listed. */
static gsize
count_listed (const Work *work)
{
  gsize n = count_vectors (work->test->stand_ins.n_items);

  if (!work->task->by_stand_ins)
    return count_vectors (work->test->items.n_items);
  for (gsize w = 0; w < work->candidate->answered.n_words; w++)
    n += MIN (tailor_bits_count_word (get_needed (work, w)), WORD_VECTORS);

  return n;
}

G_ALWAYS_INLINE static inline void
project_belief (Work *work, guint dense)
{
  const TailorBelief belief = work->candidate->belief;
  const float widening = 1 + work->candidate->doubt;

  for (Lanes *lanes = work->lanes, *end = lanes + work->n_vectors; lanes < end; lanes++)
    {
      const TailorItemBlock *block = lanes->block;
      TailorFloats logit = { 0 }, blur = { 0 };

#pragma GCC unroll 8
      for (guint k = 0; k < count_rows (block, dense); k++)
        {
          const float *row = tailor_belief_get_row (&belief, get_ability (block, k, dense));
          const TailorFloats slope = load (block->slopes[k], lanes);
          TailorFloats before = { 0 };

#pragma GCC unroll 8
          for (guint l = 0; l < k; l++)
            before += row[get_ability (block, l, dense)] * load (block->slopes[l], lanes);
          logit += belief.mean[get_ability (block, k, dense)] * slope;
          blur += (before + before + row[get_ability (block, k, dense)] * slope) * slope;
        }
      lanes->logit = logit;
      lanes->blur = tailor_floats_positive_part (widening * blur);
      lanes->lead = (TailorFloats){ 0 };
    }
}

/* This and the next steps are loops of their own, which run faster than one long chain. */
static inline void
find_shrinks (Work *work)
{
  for (Lanes *lanes = work->lanes, *end = lanes + work->n_vectors; lanes < end; lanes++)
    lanes->shrink = tailor_floats_blur (lanes->blur);
}

/* Finds each item's points for a person at @place on the line. Until a line is drawn, it finds them
 * under the whole belief. */
static inline void
expect_points (Work *work, float place)
{
  for (Lanes *lanes = work->lanes, *end = lanes + work->n_vectors; lanes < end; lanes++)
    {
      const TailorFloats intercept = load (lanes->block->steps[0], lanes);

      lanes->odds = tailor_floats_odds_against ((lanes->logit + place * lanes->lead + intercept)
                                                * lanes->shrink);
    }

  for (Lanes *lanes = work->lanes, *end = lanes + work->n_vectors; lanes < end; lanes++)
    {
      const TailorItemBlock *block = lanes->block;
      const TailorFloats logit = lanes->logit + place * lanes->lead;

      lanes->points =
          tailor_block_expect_steps (block, lanes->part, logit, lanes->shrink, lanes->odds);
      if (block->n_credits > 0)
        {
          const TailorPointsVector credits =
              tailor_block_expect_credits (block, lanes->part, logit, lanes->blur);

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
  return tailor_floats_positive_part (lanes->points.variance
                                      - lanes->points.slope * lanes->points.slope * lanes->blur);
}

G_ALWAYS_INLINE static inline void
add_up_rows (const Work *work, Span span, Sum *sum, guint dense)
{
  const gsize n_abilities = dense > 0 ? dense : work->test->n_abilities;
  TailorFloats mean = { 0 }, noise = { 0 }, gradient[TAILOR_MAX_ABILITIES];

#pragma GCC unroll 8
  for (gsize k = 0; k < n_abilities; k++)
    gradient[k] = mean;
  for (const Lanes *lanes = work->lanes, *end = lanes + work->n_vectors; lanes < end; lanes++)
    {
      const TailorItemBlock *block = lanes->block;
      const TailorFloats slope = lanes->counts[span] * lanes->points.slope;

      mean += lanes->counts[span] * lanes->points.mean;
      noise += lanes->counts[span] * get_noise (lanes);
#pragma GCC unroll 8
      for (guint k = 0; k < count_rows (block, dense); k++)
        gradient[get_ability (block, k, dense)] += slope * load (block->slopes[k], lanes);
    }

  sum->mean = tailor_floats_sum (mean) + work->task->shortfall;
  sum->noise = fabsf (tailor_floats_sum (noise));
#pragma GCC unroll 8
  for (gsize k = 0; k < n_abilities; k++)
    sum->gradient[k] = tailor_floats_sum (gradient[k]);
}

static void
add_up (const Work *work, Span span, Sum *sum)
{
  CALL_UNROLLED (add_up_rows, work, work, span, sum);
}

static float
sum_remaining_points (const Work *work)
{
  TailorFloats sum = { 0 };

  for (const Lanes *lanes = work->lanes, *end = lanes + work->n_vectors; lanes < end; lanes++)
    sum += lanes->counts[REMAINING_ITEMS] * lanes->points.mean;

  return tailor_floats_sum (sum) + work->task->shortfall;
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
    covariances[k] =
        (1 + work->candidate->doubt) * dot (tailor_belief_get_row (belief, k), gradient, n);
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
  for (Lanes *lanes = work->lanes, *end = lanes + work->n_vectors; lanes < end; lanes++)
    {
      const TailorItemBlock *block = lanes->block;
      TailorFloats lead = { 0 };

#pragma GCC unroll 8
      for (guint k = 0; k < count_rows (block, dense); k++)
        lead += work->line[get_ability (block, k, dense)] * load (block->slopes[k], lanes);
      /* An earlier line gives its share of the variance back. */
      lanes->blur =
          tailor_floats_positive_part (lanes->blur + lanes->lead * lanes->lead - lead * lead);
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
  for (const Lanes *lanes = work->lanes + work->n_stand_ins, *end = work->lanes + work->n_vectors;
       lanes < end; lanes++)
    {
      const TailorFloats covariance = lanes->points.slope * lanes->lead;

      ((TailorFloats *) gains)[lanes->number] =
          covariance * covariance / (lanes->points.variance + TINY);
    }
}

static void
weigh_for_standing (Work *work, float *gains)
{
  Sum all;

  add_up (work, ALL_ITEMS, &all);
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
  add_up (work, REMAINING_ITEMS, &rest);
  rise = dot (rest.gradient, work->line, work->test->n_abilities);
  for (const Lanes *lanes = work->lanes + work->n_stand_ins, *end = work->lanes + work->n_vectors;
       lanes < end; lanes++)
    {
      const TailorFloats covariance = lanes->points.slope * lanes->lead * rise + get_noise (lanes);

      ((TailorFloats *) gains)[lanes->number] =
          covariance * covariance / (lanes->points.variance + TINY);
    }
}

static float
count_remaining_points (const Work *work)
{
  TailorFloats answered = { 0 };

  for (const Lanes *lanes = work->lanes, *end = lanes + work->n_vectors; lanes < end; lanes++)
    answered += (lanes->counts[ALL_ITEMS] - lanes->counts[REMAINING_ITEMS])
                * load (lanes->block->fixed[TAILOR_BLOCK_FULL_POINTS], lanes);

  return work->test->full_points - tailor_floats_sum (answered);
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
  if (needed < 0 || needed > count_remaining_points (work))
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
      add_up (work, REMAINING_ITEMS, rest);
    }
}

static TailorTally
forecast (Work *work)
{
  const TailorWholeTest *test = work->test;
  float *gains = work->task->gains;
  TailorTally tally = { .margin = NAN };
  float place;
  Sum rest;

  add_up (work, REMAINING_ITEMS, &rest);
  tally.points = rest.mean;
  if (work->task->gradient != NULL)
    memcpy (work->task->gradient, rest.gradient, test->n_abilities * sizeof (float));
  if (work->task->aim != TAILOR_TALLY_FORECAST)
    return tally;

  tally.variance = get_variance (work, &rest);
  if (gains != NULL && test->gain_kind == TAILOR_GAIN_STANDING)
    weigh_for_standing (work, gains);
  if (isnan (test->boundary))
    return tally;

  tally.margin = seek_cut (work, &rest, &place);
  if (gains != NULL && test->gain_kind == TAILOR_GAIN_DECISION)
    weigh_for_decision (work, place, gains);
  if (gains != NULL && test->gain_kind == TAILOR_GAIN_AT_CUT)
    weigh_at_cut (work, gains);

  return tally;
}

TailorTally
TAILOR_KERNEL (tailor_tally_items) (const TailorWholeTest *test,
                                    const TailorCandidate *candidate,
                                    const TailorTallyTask *task)
{
  Lanes on_stack[VECTORS_ON_STACK];
  TailorTally tally = { 0 };
  gsize n_listed;
  Work work;

  work.test = test;
  work.candidate = candidate;
  work.task = task;
  work.n_vectors = work.n_stand_ins = 0;
  n_listed = count_listed (&work);
  work.lanes =
      n_listed > VECTORS_ON_STACK ? g_aligned_alloc (n_listed, sizeof (Lanes), 64) : on_stack;
  if (task->by_stand_ins)
    list_stand_ins (&work);
  else
    list_all_items (&work);

  CALL_UNROLLED (project_belief, &work, &work);
  find_shrinks (&work);
  expect_points (&work, 0);
  if (task->aim == TAILOR_TALLY_GAINS)
    weigh_for_standing (&work, task->gains);
  else if (task->aim == TAILOR_TALLY_POINTS && task->gradient == NULL)
    tally.points = sum_remaining_points (&work);
  else
    tally = forecast (&work);

  if (work.lanes != on_stack)
    g_aligned_free (work.lanes);

  return tally;
}
