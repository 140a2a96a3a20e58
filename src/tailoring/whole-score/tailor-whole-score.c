#include "tailoring/whole-score/tailor-whole-score.h"

#include "tailoring/whole-score/tailor-whole-score-kernel.h"

/* An errorless item is given this slope, per unit. */
#define STEEPEST 1e3
/* The standing of the cut is sought within so many deviations, by halving so many times. */
#define FARTHEST_CUT 6.0f
#define N_HALVINGS 16

struct _TailorWholeScore
{
  TailorWholeTest test;
  TailorStopRules rules;
  TailorTallyKernel *tally;

  TailorItemBlock *blocks;
  TailorBlockRow *rows; /* Those of all the blocks. */
  gsize n_rows;
  float composite[TAILOR_MAX_ABILITIES];
};

static gsize
count_blocks (gsize n_items)
{
  return (n_items + TAILOR_BLOCK_ITEMS - 1) / TAILOR_BLOCK_ITEMS;
}

TailorWholeScore *
tailor_whole_score_new (gsize n_items)
{
  TailorWholeScore *self = g_new0 (TailorWholeScore, 1);

  self->blocks = g_new0 (TailorItemBlock, count_blocks (n_items));
  self->test =
      (TailorWholeTest){ .n_items = n_items, .blocks = self->blocks, .composite = self->composite };

  return self;
}

void
tailor_whole_score_free (TailorWholeScore *self)
{
  g_free (self->blocks);
  g_aligned_free (self->rows);
  g_free (self);
}

/* Finds which rows the block of these @n @items needs, and returns their number. */
static gsize
plan_block (TailorItemBlock *block, const TailorItem *items, gsize n, gsize n_abilities)
{
  gboolean is_measured[TAILOR_MAX_ABILITIES] = { TRUE };

  block->n_abilities = block->n_credits = 0;
  block->n_steps = 1;
  for (const TailorItem *item = items; item < items + n; item++)
    {
      guint *n_rows =
          item->model == TAILOR_ITEM_PARTIAL_CREDIT ? &block->n_credits : &block->n_steps;

      *n_rows = MAX (*n_rows, tailor_item_get_n_categories (item) - 1);
      for (guint k = 0; k < item->n_further; k++)
        is_measured[k + 1] |= item->further_slopes[k] != 0;
    }
  for (guint k = 0; k < n_abilities; k++)
    if (is_measured[k] || n_abilities <= TAILOR_DENSE_ABILITIES)
      block->abilities[block->n_abilities++] = k;

  return TAILOR_BLOCK_FIXED_ROWS + block->n_abilities + block->n_steps + block->n_credits;
}

/* Gives @block the rows from @rows on, with no item in them. Returns the row after them. */
static TailorBlockRow *
place_block (TailorItemBlock *block, TailorBlockRow *rows)
{
  block->fixed = rows;
  block->slopes = block->fixed + TAILOR_BLOCK_FIXED_ROWS;
  block->steps = block->slopes + block->n_abilities;
  block->credits = block->steps + block->n_steps;

  for (; rows < block->credits + block->n_credits; rows++)
    for (gsize lane = 0; lane < TAILOR_BLOCK_ITEMS; lane++)
      (*rows)[lane] = rows < block->steps ? 0 : TAILOR_NO_STEP;

  return rows;
}

static void
set_item (TailorItemBlock *block, gsize lane, const TailorItem *item, double origin, double unit)
{
  const guint full_points = tailor_item_get_n_categories (item) - 1;
  const gboolean is_usable = tailor_item_is_usable (item);
  const double a = CLAMP (item->a, -STEEPEST / unit, STEEPEST / unit);
  double total = 0;

  block->fixed[TAILOR_BLOCK_FULL_POINTS][lane] = full_points;
  if (item->model != TAILOR_ITEM_PARTIAL_CREDIT)
    {
      block->fixed[TAILOR_BLOCK_FLOOR][lane] = is_usable ? item->c : 0;
      block->fixed[TAILOR_BLOCK_SPAN][lane] = is_usable ? item->d - item->c : 1;
    }

  for (guint k = 0; k < full_points; k++)
    {
      const double threshold = item->n_thresholds > 0 ? item->thresholds[k] : item->b;
      const double intercept = is_usable ? a * (origin - threshold) : 0;

      total += intercept;
      if (item->model == TAILOR_ITEM_PARTIAL_CREDIT)
        block->credits[k][lane] = total;
      else
        block->steps[k][lane] = intercept;
    }

  for (guint k = 0; is_usable && k < block->n_abilities; k++)
    block->slopes[k][lane] = k == 0 ? a * unit : tailor_item_get_slope (item, block->abilities[k]);
}

static void
lay_out (TailorWholeScore *self, const TailorItem *items, double origin, double unit)
{
  const gsize n_items = self->test.n_items;
  TailorBlockRow *rows;
  gsize n_rows = 0;

  self->test.n_abilities = 1;
  for (gsize j = 0; j < n_items; j++)
    self->test.n_abilities = MAX (self->test.n_abilities, items[j].n_further + 1);
  for (gsize j = 0; j < n_items; j += TAILOR_BLOCK_ITEMS)
    n_rows += plan_block (&self->blocks[j / TAILOR_BLOCK_ITEMS], items + j,
                          MIN (TAILOR_BLOCK_ITEMS, n_items - j), self->test.n_abilities);
  if (n_rows > self->n_rows)
    {
      g_aligned_free (self->rows);
      self->rows = tailor_vector_new0 (TailorBlockRow, n_rows);
      self->n_rows = n_rows;
    }

  rows = self->rows;
  for (gsize j = 0; j < n_items; j++)
    {
      TailorItemBlock *block = &self->blocks[j / TAILOR_BLOCK_ITEMS];

      if (j % TAILOR_BLOCK_ITEMS == 0)
        rows = place_block (block, rows);
      set_item (block, j % TAILOR_BLOCK_ITEMS, &items[j], origin, unit);
    }
}

/* The expected points of the persons who have one @standing, or of everyone if that is NAN. Fills
 * @gradient (nullable) as the kernel does. */
static float
expect_at (const TailorWholeScore *self, float standing, float *gradient)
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

  return self->tally (&self->test, &candidate, NULL, gradient).points;
}

/* With one ability, or no slope at all, the standing is the first ability. */
static void
find_composite (TailorWholeScore *self)
{
  const gsize n = self->test.n_abilities;
  float gradient[TAILOR_MAX_ABILITIES], squares = 0;

  if (n > 1)
    expect_at (self, NAN, gradient);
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
        ldexpf (expect_at (self, standing, NULL) < boundary ? FARTHEST_CUT : -FARTHEST_CUT, -k);

  return standing;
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
  self->test.boundary = NAN;
  lay_out (self, items, origin, unit);
  find_composite (self);

  self->test.cut_standing = has_cut ? find_cut_standing (self, boundary) : NAN;
  self->test.boundary = boundary;
  self->test.gain_kind = has_cut ? gain_kinds[rules->decision_rule] : TAILOR_GAIN_STANDING;
}

gsize
tailor_whole_score_get_n_abilities (const TailorWholeScore *self)
{
  return self->test.n_abilities;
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
      score += self->composite[k] * belief->mean[k];
      for (gsize l = 0; l < n; l++)
        variance += self->composite[k] * belief->covariance[k * n + l] * self->composite[l];
    }

  return (TailorStanding){ score, sqrtf (MAX (variance, 0)) };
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
  const TailorTally tally = self->tally (&self->test, candidate, gains, NULL);
  TailorForecast forecast = { candidate->points + tally.points, sqrtf (tally.variance), NAN, 0 };

  if (!isnan (self->test.boundary))
    {
      forecast.pass_chance = get_tail (-tally.margin);
      forecast.pass_log_odds = weigh_decision (self, candidate, tally.margin);
    }

  return forecast;
}
