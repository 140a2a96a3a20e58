#include "tailoring/whole-score/tailor-whole-score.h"

#include "core/tailor-statistics.h"
#include "tailoring/whole-score/tailor-whole-score-kernel.h"

/* The standing of the cut is sought within so many deviations, by halving so many times. */
#define FARTHEST_CUT 6.0f
#define N_HALVINGS 16

/* A longer test is summed over stand-ins, for a person who has answered at most one item in
 * FEW_ANSWERED. They are spread evenly over strata of difficulty, and within each over the slopes.
 */
#define LONGEST_EXACT 1024
#define FEW_ANSWERED 16
#define N_STRATA 16
#define N_STAND_INS (N_STRATA * 16)

/* Tables by standing run from -REACH to REACH. */
#define REACH 5
#define LEVELS_PER_UNIT 4
#define N_LEVELS (2 * REACH * LEVELS_PER_UNIT + 1)
/* A matched standing lies within so many errors of the blend's. */
#define FARTHEST_MATCH 2

/* By how much the stand-ins' expected points fall short of all the items', near one standing. */
typedef struct
{
  float points;
  float gradient[TAILOR_MAX_ABILITIES];
} Shortfall;

struct _TailorWholeScore
{
  TailorWholeTest test;
  TailorStopRules rules;
  TailorTallyKernel *tally;
  TailorWeighPlainKernel *weigh_plain;
  float composite[TAILOR_MAX_ABILITIES];
  /* With several abilities: the expected points of the persons at each level of standing. */
  float levels[N_LEVELS];
  Shortfall shortfalls[2 * REACH + 1]; /* With stand-ins: at each whole standing. */
};

TailorWholeScore *
tailor_whole_score_new (gsize n_items)
{
  TailorWholeScore *self = g_new0 (TailorWholeScore, 1);

  self->test.composite = self->composite;
  tailor_item_blocks_init (&self->test.items, n_items);
  if (n_items > LONGEST_EXACT)
    tailor_item_blocks_init (&self->test.stand_ins, N_STAND_INS);

  return self;
}

void
tailor_whole_score_free (TailorWholeScore *self)
{
  tailor_item_blocks_clear (&self->test.items);
  tailor_item_blocks_clear (&self->test.stand_ins);
  g_free (self);
}

/* Does @task for the persons who have one @standing, or for everyone if that is NAN, before they
 * have answered. Returns their expected points. */
static float
expect_at (const TailorWholeScore *self, float standing, TailorTallyTask task)
{
  const gsize n = self->test.n_abilities;
  float mean[TAILOR_MAX_ABILITIES], covariance[TAILOR_MAX_ABILITIES * TAILOR_MAX_ABILITIES];
  TailorCandidate candidate = { .belief = { n, mean, covariance } };

  tailor_belief_reset (&candidate.belief);
  for (gsize k = 0; !isnan (standing) && k < n; k++)
    {
      mean[k] = standing * self->composite[k];
      for (gsize l = 0; l < n; l++)
        covariance[k * n + l] -= self->composite[k] * self->composite[l];
    }

  return self->tally (&self->test, &candidate, &task).points;
}

static float
expect_exactly_at (const TailorWholeScore *self, float standing)
{
  return expect_at (self, standing, (TailorTallyTask){ TAILOR_TALLY_POINTS });
}

/* With one ability, or no slope at all, the standing is the first ability. */
static void
find_composite (TailorWholeScore *self)
{
  const gsize n = self->test.n_abilities;
  float gradient[TAILOR_MAX_ABILITIES], squares = 0;

  if (n > 1)
    expect_at (self, NAN, (TailorTallyTask){ TAILOR_TALLY_POINTS, .gradient = gradient });
  for (gsize k = 0; n > 1 && k < n; k++)
    squares += gradient[k] * gradient[k];
  for (gsize k = 0; k < n; k++)
    self->composite[k] = squares > 0 ? gradient[k] / sqrtf (squares) : k == 0;
}

static float
find_cut_standing (const TailorWholeScore *self, float boundary)
{
  float standing = 0;

  for (int k = 1; k <= N_HALVINGS; k++)
    standing +=
        ldexpf (expect_exactly_at (self, standing) < boundary ? FARTHEST_CUT : -FARTHEST_CUT, -k);

  return standing;
}

/* Fills @picks with the N_STAND_INS of the @n @items that stand for all. */
static void
pick_stand_ins (const TailorItem *items, gsize n, double origin, TailorItem *picks)
{
  g_autofree double *keys = g_new (double, n);
  g_autofree guint32 *by_ease = g_new (guint32, n), *by_slope = g_new (guint32, n);
  const gsize per_stratum = N_STAND_INS / N_STRATA;

  /* Items that are worth the same points come together, and then rise in their mean logit. */
  for (gsize j = 0; j < n; j++)
    keys[j] = G_PI * items[j].n_thresholds + atan (items[j].a * (origin - items[j].b));
  tailor_order (keys, n, by_ease);

  for (gsize s = 0; s < N_STRATA; s++)
    {
      const guint32 *stratum = by_ease + s * n / N_STRATA;
      const gsize size = (s + 1) * n / N_STRATA - s * n / N_STRATA;

      for (gsize k = 0; k < size; k++)
        keys[k] = items[stratum[k]].a;
      tailor_order (keys, size, by_slope);
      for (gsize k = 0; k < per_stratum; k++)
        *picks++ = items[stratum[by_slope[(2 * k + 1) * size / (2 * per_stratum)]]];
    }
}

static void
load_stand_ins (TailorWholeScore *self, const TailorItem *items, double origin, double unit)
{
  TailorItem picks[N_STAND_INS];

  pick_stand_ins (items, self->test.items.n_items, origin, picks);
  tailor_item_blocks_load (&self->test.stand_ins, picks, self->test.n_abilities, origin, unit);
  for (int standing = -REACH; standing <= REACH; standing++)
    {
      Shortfall *shortfall = &self->shortfalls[standing + REACH];
      float gradient[TAILOR_MAX_ABILITIES];
      const TailorTallyTask exact = { TAILOR_TALLY_POINTS, .gradient = shortfall->gradient };
      const TailorTallyTask rough = { TAILOR_TALLY_POINTS, TRUE, .gradient = gradient };

      shortfall->points = expect_at (self, standing, exact) - expect_at (self, standing, rough);
      for (gsize k = 0; k < self->test.n_abilities; k++)
        shortfall->gradient[k] -= gradient[k];
    }
}

void
tailor_whole_score_load (TailorWholeScore *self,
                         const TailorItem *items,
                         double origin,
                         double unit,
                         const TailorStopRules *rules)
{
  /* Wald's test is usually given the items that tell most at the cut, and the interval those that
   * tell most at the person's estimate. */
  static const TailorGainKind gain_kinds[] = {
    [TAILOR_DECIDE_BY_CHANCE] = TAILOR_GAIN_DECISION,
    [TAILOR_DECIDE_BY_SPRT] = TAILOR_GAIN_AT_CUT,
    [TAILOR_DECIDE_BY_INTERVAL] = TAILOR_GAIN_STANDING,
  };
  const gboolean has_cut = !isnan (rules->cut);
  const float boundary = ceil (rules->cut) - 0.5;

  self->rules = *rules;
  self->tally = TAILOR_KERNEL_SELECT (tailor_tally_items, tailor_isa_get ());
  self->weigh_plain = TAILOR_KERNEL_SELECT (tailor_weigh_plain_items, tailor_isa_get ());
  self->test.n_abilities = 1;
  self->test.has_thresholds = FALSE;
  self->test.full_points = 0;
  for (gsize j = 0; j < self->test.items.n_items; j++)
    {
      self->test.n_abilities = MAX (self->test.n_abilities, items[j].n_further + 1);
      self->test.has_thresholds |= items[j].n_thresholds > 0;
      self->test.full_points += tailor_item_get_n_categories (&items[j]) - 1;
    }
  tailor_item_blocks_load (&self->test.items, items, self->test.n_abilities, origin, unit);
  find_composite (self);
  if (self->test.stand_ins.n_items > 0)
    load_stand_ins (self, items, origin, unit);
  for (int q = 0; self->test.n_abilities > 1 && q < N_LEVELS; q++)
    self->levels[q] = expect_exactly_at (self, (float) q / LEVELS_PER_UNIT - REACH);

  self->test.cut_standing = has_cut ? find_cut_standing (self, boundary) : NAN;
  self->test.boundary = boundary;
  self->test.gain_kind = has_cut ? gain_kinds[rules->decision_rule] : TAILOR_GAIN_STANDING;
}

float
tailor_whole_score_get_cut_standing (const TailorWholeScore *self)
{
  return self->test.cut_standing;
}

TailorStanding
tailor_whole_score_find_standing (const TailorWholeScore *self, const TailorBelief *belief)
{
  const gsize n = belief->n_abilities;
  float score = 0, variance = 0;

  for (gsize k = 0; k < n; k++)
    {
      const float *row = tailor_belief_get_row (belief, k);
      float before = 0;

      for (gsize l = 0; l < k; l++)
        before += row[l] * self->composite[l];
      score += self->composite[k] * belief->mean[k];
      variance += self->composite[k] * (2 * before + row[k] * self->composite[k]);
    }

  return (TailorStanding){ score, sqrtf (MAX (variance, 0)) };
}

/* The place of @standing in a table of @n entries, split into the @entry (out) before it and the
 * share of the way to the next. Beyond the table, the share lies outside 0 to 1. */
static float
find_in_table (float standing, int n, int *entry)
{
  const float place = (standing + REACH) * (n - 1) / (2 * REACH);

  *entry = (int) fminf (fmaxf (place, 0), n - 2);

  return place - *entry;
}

/* Interpolates between standings, and follows the gradient across them. */
static float
find_shortfall (const TailorWholeScore *self, const TailorBelief *belief)
{
  const float standing = tailor_whole_score_find_standing (self, belief).score;
  int q;
  const float share =
      find_in_table (CLAMP (standing, -REACH, REACH), G_N_ELEMENTS (self->shortfalls), &q);
  const Shortfall *below = &self->shortfalls[q], *above = below + 1;
  float points = (1 - share) * below->points + share * above->points;

  for (gsize k = 0; k < self->test.n_abilities; k++)
    points += ((1 - share) * below->gradient[k] + share * above->gradient[k])
              * (belief->mean[k] - standing * self->composite[k]);

  return points;
}

static TailorTally
tally (const TailorWholeScore *self, const TailorCandidate *candidate, TailorTallyTask task)
{
  const TailorAnswerRow *row = &candidate->answered;

  task.by_stand_ins = self->test.stand_ins.n_items > 0
                      && FEW_ANSWERED
                                 * (tailor_bits_count (row->right, row->n_words)
                                    + tailor_bits_count (row->wrong, row->n_words))
                             <= self->test.items.n_items;
  if (task.by_stand_ins)
    task.shortfall = find_shortfall (self, &candidate->belief);

  return self->tally (&self->test, candidate, &task);
}

/* The points to expect on all items, were the blend known to be the mean of @belief. Its @variance
 * is left out as it is out of the levels, or it would draw a standing to the middle a second time.
 */
static float
expect_given_blend (const TailorWholeScore *self, const TailorBelief *belief, float variance)
{
  const gsize n = belief->n_abilities;
  float with_blend[TAILOR_MAX_ABILITIES], covariance[TAILOR_MAX_ABILITIES * TAILOR_MAX_ABILITIES];
  const TailorCandidate candidate = { .belief = { n, belief->mean, covariance } };
  const float precision = 1 / (variance + FLT_EPSILON);

  for (gsize k = 0; k < n; k++)
    {
      const float *row = tailor_belief_get_row (belief, k);
      float sum = 0;

#pragma omp simd reduction(+ : sum)
      for (gsize l = 0; l < n; l++)
        sum += row[l] * self->composite[l];
      with_blend[k] = sum;
      for (gsize l = 0; l <= k; l++)
        covariance[k * n + l] = covariance[l * n + k] = row[l] - precision * sum * with_blend[l];
    }

  return tally (self, &candidate, (TailorTallyTask){ TAILOR_TALLY_POINTS }).points;
}

TailorStanding
tailor_whole_score_match_standing (const TailorWholeScore *self, const TailorBelief *belief)
{
  const TailorStanding blend = tailor_whole_score_find_standing (self, belief);
  const float farthest = FARTHEST_MATCH * blend.error;
  float points, rise, matched;
  int q;

  if (self->test.n_abilities == 1 || !(fabsf (blend.score) < REACH))
    return blend;

  points = expect_given_blend (self, belief, blend.error * blend.error);
  find_in_table (blend.score, N_LEVELS, &q);
  while (q > 0 && points < self->levels[q])
    q--;
  while (q < N_LEVELS - 2 && points > self->levels[q + 1])
    q++;
  if (!((rise = self->levels[q + 1] - self->levels[q]) > 0))
    return blend;

  matched = (q + (points - self->levels[q]) / rise) / LEVELS_PER_UNIT - REACH;

  return (TailorStanding){ CLAMP (matched, blend.score - farthest, blend.score + farthest),
                           blend.error };
}

/* The chance that a standard normal variable exceeds @z. */
static double
get_tail (double z)
{
  return erfc (z / G_SQRT2) / 2;
}

/* The ratio of the likelihoods at δ above and below the cut c. The likelihood is the normal
 * posterior divided by the standard normal prior. */
static float
weigh_by_sprt (const TailorWholeScore *self, TailorStanding standing)
{
  const float cut = self->test.cut_standing;

  return 2 * self->rules.indifference
         * ((standing.score - cut) / (standing.error * standing.error + FLT_EPSILON) + cut);
}

/* The odds of the widest two-sided confidence interval that excludes the cut, and never less than
 * even. */
static float
weigh_by_interval (const TailorWholeScore *self, TailorStanding standing)
{
  const double z = (standing.score - self->test.cut_standing) / (standing.error + FLT_EPSILON);
  const double outside = 2 * get_tail (fabs (z));

  return copysign (fmax (log ((1 - outside) / outside), 0), z);
}

static float
weigh_decision (const TailorWholeScore *self, const TailorCandidate *candidate, double margin)
{
  TailorStanding standing;

  if (self->rules.decision_rule == TAILOR_DECIDE_BY_CHANCE || isinf (margin))
    {
      const double tail = get_tail (fabs (margin));

      return copysign (log ((1 - tail) / tail), margin);
    }

  standing = tailor_whole_score_find_standing (self, &candidate->belief);
  standing.error *= sqrtf (1 + candidate->doubt);

  return self->rules.decision_rule == TAILOR_DECIDE_BY_SPRT ? weigh_by_sprt (self, standing)
                                                            : weigh_by_interval (self, standing);
}

TailorForecast
tailor_whole_score_forecast (const TailorWholeScore *self,
                             const TailorCandidate *candidate,
                             float *gains)
{
  const TailorTally rest =
      tally (self, candidate, (TailorTallyTask){ TAILOR_TALLY_FORECAST, .gains = gains });
  TailorForecast forecast = { candidate->points + rest.points, sqrtf (rest.variance), NAN, 0 };

  if (!isnan (self->test.boundary))
    {
      forecast.pass_chance = get_tail (-rest.margin);
      forecast.pass_log_odds = weigh_decision (self, candidate, rest.margin);
    }

  return forecast;
}

void
tailor_whole_score_weigh (const TailorWholeScore *self,
                          const TailorCandidate *candidate,
                          float *gains)
{
  if (self->test.gain_kind != TAILOR_GAIN_STANDING)
    tailor_whole_score_forecast (self, candidate, gains);
  else if (self->test.n_abilities == 1 && !self->test.has_thresholds)
    self->weigh_plain (&self->test.items, candidate, gains);
  else
    tally (self, candidate, (TailorTallyTask){ TAILOR_TALLY_GAINS, .gains = gains });
}
