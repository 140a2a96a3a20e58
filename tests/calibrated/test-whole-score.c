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
  guint64 right, wrong; /* The items that were answered. */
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
  self->wrong = (1 << N_ASKED) - 1;
  self->candidate = (TailorCandidate){ { 3, self->mean, self->covariance },
                                       { 0, 1, &self->right, &self->wrong },
                                       .points = 5 };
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
  /* Two items remain, worth one point and two. */
  self->wrong = (G_GUINT64_CONSTANT (1) << N_ITEMS) - 1 - (1 << 0 | 1 << 3);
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

/* The gains alone are those of the forecast, for any items and for the plainest. */
static void
test_gains_alone (Fixture *self, gconstpointer unused)
{
  for (int is_plain = FALSE; is_plain <= TRUE; is_plain++)
    {
      _Alignas(64) float gains[64], alone[64];

      for (gsize j = 0; is_plain && j < N_ITEMS; j++)
        self->items[j] =
            (TailorItem){ self->items[j].a, self->items[j].b, self->items[j].c, self->items[j].d };
      self->candidate.belief.n_abilities = is_plain ? 1 : 3;
      self->candidate.doubt = 0.1f;
      forecast (self, NAN, TAILOR_DECIDE_BY_CHANCE, gains);
      tailor_whole_score_weigh (self->whole, &self->candidate, alone);
      for (gsize j = 0; j < N_ITEMS; j++)
        g_assert_cmpfloat_with_epsilon (alone[j] / gains[j], 1, 0.01);
    }
}

/* Persons whose abilities are nearly known, and whose expected points would just pass, stand at the
 * cut. The blend of their abilities need not. */
static void
test_matched_standing (Fixture *self, gconstpointer unused)
{
  double matched = 0, blended = 0;

  self->wrong = 0;
  self->candidate.points = 0;
  for (int k = 0; k < 9; k++)
    self->covariance[k] = k % 4 == 0 ? 0.01f : 0;
  for (int k = 0; k < 27; k++)
    {
      const TailorBelief *belief = &self->candidate.belief;
      float points, standing;

      for (int l = 0, digits = k; l < 3; l++, digits /= 3)
        self->mean[l] = digits % 3 - 1;
      points = forecast (self, NAN, TAILOR_DECIDE_BY_CHANCE, NULL).points;
      /* The boundary lies half a point below the cut, so the person's lies between those of two. */
      standing = 0;
      for (int above = 0; above <= 1; above++)
        {
          const float cut = floorf (points + 0.5f) + above;

          forecast (self, cut, TAILOR_DECIDE_BY_CHANCE, NULL);
          standing +=
              (1 - fabsf (cut - 0.5f - points)) * tailor_whole_score_get_cut_standing (self->whole);
        }
      matched = fmax (matched, fabsf (tailor_whole_score_match_standing (self->whole, belief).score
                                      - standing));
      blended = fmax (
          blended, fabsf (tailor_whole_score_find_standing (self->whole, belief).score - standing));
    }
  g_assert_cmpfloat (matched, <, 0.02);
  g_assert_cmpfloat (blended, >, 0.05);
}

/* A long test is summed over stand-ins, and its four quarters item by item. */
static void
test_stand_ins (gconstpointer design)
{
  g_autofree char *assignments = g_strconcat ("persons=2 items=4096 ", design, NULL);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, 1);
  g_autoptr (TailorWholeScore) whole = tailor_whole_score_new (4096);
  g_autoptr (TailorWholeScore) quarter = tailor_whole_score_new (1024);
  const TailorStopRules rules = { .cut = NAN };
  const guint32 places[] = { 3, 40 };
  guint64 right[] = { 0xf0f0f0f0f0f0f0f0, 1 }, wrong[] = { 2, 0 }, eligible[] = { 1, 0x100000000 };
  float *gains = tailor_vector_new0 (float, 2 * 4096);

  tailor_whole_score_load (whole, cohort->bank->items, 0, 1, &rules);
  for (int standing = -2; standing <= 2; standing++)
    {
      float means[2] = { 0.9f * standing, 0.5f }, covariance[4] = { 0.09f, 0, 0, 0.3f };
      const TailorBelief belief = { tailor_bank_get_n_abilities (cohort->bank), means, covariance };
      const TailorCandidate candidate = { belief, { 0, 2, right, wrong, places }, eligible };
      const TailorForecast found = tailor_whole_score_forecast (whole, &candidate, gains);
      double points = 0;

      for (gsize q = 0; q < 4; q++)
        {
          const guint32 place = places[q / 2] % 16;
          const TailorCandidate part = { belief,
                                         { 0, q % 2 == 0, &right[q / 2], &wrong[q / 2], &place } };

          tailor_whole_score_load (quarter, cohort->bank->items + 1024 * q, 0, 1, &rules);
          points += tailor_whole_score_forecast (quarter, &part, gains + 4096 + 1024 * q).points;
        }
      g_assert_cmpfloat_with_epsilon (found.points, points, 0.05 * found.error);
      /* With several abilities, a quarter of the test measures another blend. */
      for (int w = 0; w < 2 && belief.n_abilities == 1; w++)
        {
          const gsize item = 64 * places[w] + 32 * w;

          g_assert_cmpfloat_with_epsilon (gains[item] / gains[4096 + item], 1, 0.001);
        }
    }
  g_aligned_free (gains);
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
  g_test_add ("/Tailor/WholeScore/gains-alone", Fixture, NULL, set_up, test_gains_alone, tear_down);
  g_test_add ("/Tailor/WholeScore/matched-standing", Fixture, NULL, set_up, test_matched_standing,
              tear_down);
  g_test_add_data_func ("/Tailor/WholeScore/stand-ins/3pl", "model=3pl", test_stand_ins);
  g_test_add_data_func ("/Tailor/WholeScore/stand-ins/areas",
                        "model=gpcm partial-share=0.3 areas=2", test_stand_ins);

  return g_test_run ();
}
