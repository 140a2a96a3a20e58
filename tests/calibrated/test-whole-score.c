/* The forecasts of the whole score, against persons who are drawn from the belief and take every
 * item. */

#include "core/tailor-kernel.h"
#include "core/tailor-statistics.h"
#include "irt/tailor-bank.h"
#include "tailor-testing.h"
#include "tailoring/whole-score/tailor-whole-score.h"

#define N_ITEMS 45
#define N_ASKED 6
#define N_DRAWS 6000
#define ORIGIN 2.0
#define UNIT 1.5

/* The belief is mean + root z for a standard normal z. */
static const float mean[3] = { 0.4f, -0.3f, 0.2f };
static const float root[3][3] = { { 0.5f, 0, 0 }, { -0.2f, 0.6f, 0 }, { 0.1f, 0.2f, 0.8f } };

typedef struct
{
  TailorItem items[N_ITEMS];
  double thresholds[N_ITEMS][4];
  double further[N_ITEMS][2];
  float mean[3];
  float covariance[9];
  guint64 remaining;
  TailorCandidate candidate;
  TailorWholeScore *whole;
} Fixture;

/* Items of every model. Some have no further slopes, and the last third have a passage. */
static void
set_up (Fixture *self, gconstpointer unused)
{
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, 0);
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      const double a = (0.6 + tailor_random_uniform (&random)) / UNIT;
      const double b = ORIGIN + UNIT * tailor_random_normal (&random);

      for (int k = 0; k < 4; k++)
        self->thresholds[j][k] = b + k - 1;
      if (j % 5 < 3)
        self->items[j] = (TailorItem){ 1.5 * a, b, j % 5 * 0.1, 1 - j % 5 * 0.02 };
      else
        self->items[j] = tailor_item_with_thresholds (j % 5 == 3 ? TAILOR_ITEM_GRADED
                                                                 : TAILOR_ITEM_PARTIAL_CREDIT,
                                                      a, self->thresholds[j], 2 + j % 3);
      self->further[j][0] = j % 2 == 0 ? 0.8 : -0.4;
      self->further[j][1] = 0.7;
      self->items[j].further_slopes = self->further[j];
      self->items[j].n_further = j * 3 / N_ITEMS;
    }

  memcpy (self->mean, mean, sizeof mean);
  for (int k = 0; k < 9; k++)
    for (int l = 0; l < 3; l++)
      self->covariance[k] += root[k / 3][l] * root[k % 3][l];
  self->remaining = G_MAXUINT64 << N_ASKED;
  self->candidate = (TailorCandidate){ { 3, self->mean, self->covariance }, &self->remaining, 5 };
  self->whole = tailor_whole_score_new (N_ITEMS);
}

static void
tear_down (Fixture *self, gconstpointer unused)
{
  tailor_whole_score_free (self->whole);
}

static TailorForecast
forecast (Fixture *self, double cut, TailorDecisionRule rule, float *gains)
{
  const TailorStopRules rules = { .cut = cut, .decision_rule = rule };

  tailor_whole_score_load (self->whole, self->items, ORIGIN, UNIT, &rules);

  return tailor_whole_score_forecast (self->whole, &self->candidate, gains);
}

/* Fills a row of @points for each item, and the whole scores and their @expectations. */
static void
draw (const Fixture *self, double (*points)[N_DRAWS], double *totals, double *expectations)
{
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 2 }, TAILOR_PURPOSE_TEST, 0);
  for (gsize i = 0; i < N_DRAWS; i++)
    {
      double abilities[3] = { mean[0], mean[1], mean[2] };

      for (int l = 0; l < 3; l++)
        {
          const double z = tailor_random_normal (&random);

          for (int k = 0; k < 3; k++)
            abilities[k] += root[k][l] * z;
        }
      abilities[0] = ORIGIN + UNIT * abilities[0];
      totals[i] = self->candidate.points;
      expectations[i] = 0;
      for (gsize j = 0; j < N_ITEMS; j++)
        {
          const TailorItem *item = &self->items[j];

          points[j][i] = tailor_item_draw (item, abilities, &random);
          totals[i] += j >= N_ASKED ? points[j][i] : 0;
          expectations[i] +=
              tailor_item_expect_points (item, tailor_item_project (item, abilities)).mean;
        }
    }
}

/* The correlation of the remaining items' @gains with their squared correlations with @target. */
static double
match_gains (const float *gains, double (*points)[N_DRAWS], const double *target)
{
  double claimed[N_ITEMS], found[N_ITEMS];

  for (gsize j = 0; j < N_ITEMS; j++)
    {
      claimed[j] = gains[j];
      found[j] = pow (tailor_pearson (points[j], target, N_DRAWS), 2);
    }

  return tailor_pearson (claimed + N_ASKED, found + N_ASKED, N_ITEMS - N_ASKED);
}

static void
test_forecasts_come_true (Fixture *self, gconstpointer unused)
{
  g_autofree double (*points)[N_DRAWS] = g_malloc_n (N_ITEMS, sizeof *points);
  double totals[N_DRAWS], expectations[N_DRAWS], passes[N_DRAWS];
  _Alignas(64) float gains[64];
  const TailorForecast plain = forecast (self, NAN, TAILOR_DECIDE_BY_CHANCE, gains);
  TailorMoments moments = { 0 };

  draw (self, points, totals, expectations);
  for (gsize i = 0; i < N_DRAWS; i++)
    tailor_moments_add (&moments, totals[i]);
  g_assert_cmpfloat_with_epsilon (plain.points, moments.mean, 0.3);
  g_assert_cmpfloat_with_epsilon (plain.error / tailor_moments_get_sd (&moments), 1, 0.04);
  g_assert_true (isnan (plain.pass_chance) && plain.pass_log_odds == 0);
  g_assert_cmpfloat (match_gains (gains, points, expectations), >, 0.98);

  for (int side = -2; side <= 2; side++)
    {
      const double cut = roundf (plain.points + side * plain.error);
      const TailorForecast decision = forecast (self, cut, TAILOR_DECIDE_BY_CHANCE, gains);
      double share = 0;

      for (gsize i = 0; i < N_DRAWS; i++)
        share += (passes[i] = totals[i] >= cut) / N_DRAWS;
      g_assert_cmpfloat_with_epsilon (decision.pass_log_odds, log (share / (1 - share)), 0.3);
      g_assert_cmpfloat_with_epsilon (decision.pass_chance, share, 0.02);
      /* Farther out, too few draws differ in their decision. */
      if (ABS (side) < 2)
        g_assert_cmpfloat (match_gains (gains, points, passes), >, 0.9);
    }
}

/* Under every rule, a decision that no answer can change is certain. */
static void
test_settled_decisions (Fixture *self, gconstpointer unused)
{
  self->remaining = 1 << 0 | 1 << 3; /* Worth one point, and two. */
  for (TailorDecisionRule rule = 0; rule <= TAILOR_DECIDE_BY_INTERVAL; rule++)
    {
      g_assert_cmpfloat (forecast (self, 5, rule, NULL).pass_log_odds, ==, INFINITY);
      g_assert_true (isfinite (forecast (self, 5.5, rule, NULL).pass_log_odds));
      g_assert_cmpfloat (forecast (self, 8, rule, NULL).pass_chance, >, 0);
      g_assert_cmpfloat (forecast (self, 9, rule, NULL).pass_log_odds, ==, -INFINITY);
    }
}

/* With one ability the yardsticks are those of the textbooks. */
static void
test_yardsticks (Fixture *self, gconstpointer unused)
{
  _Alignas(64) float gains[64];
  double cut, expected = 0;

  for (gsize j = 0; j < N_ITEMS; j++)
    self->items[j].n_further = 0;
  self->candidate.belief.n_abilities = 1;
  forecast (self, 40, TAILOR_DECIDE_BY_SPRT, gains);
  cut = tailor_whole_score_get_cut_standing (self->whole);
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      const TailorItemPoints points =
          tailor_item_expect_points (&self->items[j], ORIGIN + UNIT * cut);

      expected += points.mean;
      g_assert_cmpfloat_with_epsilon (gains[j] / self->covariance[0] / UNIT / UNIT,
                                      points.slope * points.slope / points.variance, 0.002);
    }
  g_assert_cmpfloat_with_epsilon (expected, 39.5, 0.01);

  self->mean[0] = cut - 1.96 * root[0][0];
  g_assert_cmpfloat_with_epsilon (
      forecast (self, 40, TAILOR_DECIDE_BY_INTERVAL, NULL).pass_log_odds, -log (0.95 / 0.05),
      0.001);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/Tailor/WholeScore/forecasts-come-true", Fixture, NULL, set_up,
              test_forecasts_come_true, tear_down);
  g_test_add ("/Tailor/WholeScore/settled-decisions", Fixture, NULL, set_up, test_settled_decisions,
              tear_down);
  g_test_add ("/Tailor/WholeScore/yardsticks", Fixture, NULL, set_up, test_yardsticks, tear_down);

  return g_test_run ();
}
