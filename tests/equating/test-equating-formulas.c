/* The formulas of equating and linking, on examples worked by hand and by their properties. */

#include "forms/equating/tailor-equipercentile.h"
#include "forms/equating/tailor-irt-equating.h"
#include "forms/equating/tailor-score-equating.h"
#include "irt/tailor-linking.h"
#include "irt/tailor-score-distribution.h"
#include "tailor-testing.h"

static GRand *source;

static TailorScores *
new_scores (const double *counts, gsize n)
{
  TailorScores *scores = tailor_scores_new (n - 1);

  memcpy (scores->counts, counts, n * sizeof (double));

  return scores;
}

/* Logistic, partial-credit and graded items in turn. */
static TailorBank *
draw_bank (gsize n_items)
{
  TailorBank *bank = tailor_bank_new (n_items);

  for (gsize j = 0; j < n_items; j++)
    {
      const double a = g_rand_double_range (source, 0.6, 2),
                   b = g_rand_double_range (source, -2, 2);
      const double thresholds[] = { b - 0.7, b, b + 0.9 };
      const TailorItem item = j % 3 == TAILOR_ITEM_LOGISTIC
                                  ? (TailorItem){ a, b, 0.2, 0.97 }
                                  : tailor_item_with_thresholds (j % 3, a, thresholds, 3);

      tailor_bank_set_item (bank, j, &item);
    }

  return bank;
}

/* Mostly along the diagonal, with empty cells. The anchor is worth 4 of the 12 points. */
static TailorJointScores *
draw_group (double ability, gboolean external)
{
  TailorJointScores *group = tailor_joint_scores_new (12, 4, external);

  for (int i = 0; i < 400; i++)
    {
      const double chance = ability + g_rand_double_range (source, -0.3, 0.3);
      gsize own = 0, anchor = 0;

      for (int j = 0; j < 4; j++)
        anchor += g_rand_double (source) < chance;
      for (int j = 0; j < (external ? 12 : 8); j++)
        own += g_rand_double (source) < chance;
      *tailor_joint_scores_at (group, external ? own : own + anchor, anchor) += 1;
    }

  return group;
}

static void
test_percentile_ranks (void)
{
  g_autoptr (TailorScores) x = new_scores ((const double[]){ 0, 2, 4, 2, 0 }, 5);
  g_autoptr (TailorScores) y = new_scores ((const double[]){ 4, 0, 0, 3, 1 }, 5);
  double values[] = { 0, 1, 2, 3, 4 };
  /* The ranks are 0, 1/8, 1/2, 7/8 and 1. Nobody has 1 or 2 on Y, where the rank is 1/2. */
  const double expected[] = { -0.5, -0.25, 1.5, 3.5, 4.5 };

  tailor_equipercentile_convert (x, y, values, 5);
  for (int i = 0; i < 5; i++)
    g_assert_cmpfloat_with_epsilon (values[i], expected[i], 1e-9);
}

static double
get_raw_moment (const TailorScores *scores, guint power)
{
  double sum = 0;

  for (gsize x = 0; x <= scores->n_items; x++)
    sum += scores->counts[x] * pow ((double) x / scores->n_items, power);

  return sum;
}

static void
test_smoothing_keeps_moments (void)
{
  for (guint degree = 1; degree <= TAILOR_MAX_DEGREE; degree++)
    {
      g_autoptr (TailorScores) scores = tailor_scores_new (60);
      g_autoptr (TailorScores) smooth = NULL;

      for (gsize x = 20; x < 50; x++)
        scores->counts[x] = g_rand_int_range (source, 0, 40);
      smooth = tailor_scores_copy (scores);
      g_assert_cmpuint (tailor_loglinear_smooth (smooth, degree), ==, degree);
      for (guint power = 0; power <= degree; power++)
        g_assert_cmpfloat_with_epsilon (get_raw_moment (smooth, power),
                                        get_raw_moment (scores, power), 0.05);
      for (gsize x = 0; x <= 60; x++)
        g_assert_cmpfloat (smooth->counts[x], >, 0);
    }
}

static void
test_degree_follows_shape (void)
{
  g_autoptr (TailorScores) one_hump = tailor_scores_new (40);
  g_autoptr (TailorScores) two_humps = tailor_scores_new (40);

  for (gsize x = 0; x <= 40; x++)
    {
      one_hump->counts[x] = 100 * exp (-pow ((x - 20.0) / 8, 2));
      two_humps->counts[x] = 100 * exp (-pow (pow ((x - 20.0) / 10, 2) - 1, 2));
    }
  g_assert_cmpuint (tailor_loglinear_smooth (one_hump, TAILOR_DEGREE_AUTO), ==, 2);
  g_assert_cmpuint (tailor_loglinear_smooth (two_humps, TAILOR_DEGREE_AUTO), ==, 4);
}

static void
test_joint_smoothing (void)
{
  g_autoptr (TailorJointScores) group = draw_group (0.5, FALSE);
  const double covariance = tailor_joint_scores_get_covariance (group);

  tailor_loglinear_smooth_joint (group, 4);
  g_assert_cmpfloat_with_epsilon (tailor_joint_scores_get_covariance (group), covariance, 1e-3);
  g_assert_cmpfloat (*tailor_joint_scores_at (group, 2, 3), ==, 0);
  g_assert_cmpfloat (*tailor_joint_scores_at (group, 8, 0), >, 0);
}

/* Equating is symmetric: there and back again is no change. */
static void
test_symmetry (void)
{
  for (gboolean external = FALSE; external <= TRUE; external++)
    {
      g_autoptr (TailorJointScores) first = draw_group (0.45, external);
      g_autoptr (TailorJointScores) second = draw_group (0.6, external);

      for (TailorEquatingMethod method = 0; !tailor_equating_method_is_irt (method); method++)
        {
          double values[] = { 3, 6, 9 };

          tailor_score_equating_convert (method, (TailorJointScores *[]){ first, second },
                                         &(TailorScoreEquatingOptions){ 0.3, TRUE }, values, 3);
          g_assert_cmpfloat (fabs (values[0] - 3) + fabs (values[2] - 9), >, 1e-4);
          tailor_score_equating_convert (method, (TailorJointScores *[]){ second, first },
                                         &(TailorScoreEquatingOptions){ 0.7, TRUE }, values, 3);
          for (int i = 0; i < 3; i++)
            g_assert_cmpfloat_with_epsilon (values[i], 3 * (i + 1), 1e-6);
        }
    }
}

static void
test_score_distribution (void)
{
  g_autoptr (TailorBank) bank = draw_bank (9);
  const double theta = g_rand_double_range (source, -2, 2), weight = 1;
  g_autoptr (TailorScores) scores = tailor_scores_new (tailor_bank_get_top_score (bank));
  TailorScoreMoments expected = { 0 }, found;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      expected.mean += tailor_item_expect_points (&bank->items[j], theta).mean;
      expected.variance += tailor_item_expect_points (&bank->items[j], theta).variance;
    }
  tailor_score_distribution_add (bank, &(TailorQuadrature){ 1, 1, &theta, &weight },
                                 scores->counts);
  found = tailor_scores_get_moments (scores);

  g_assert_cmpuint (scores->n_items, ==, 21);
  g_assert_cmpfloat_with_epsilon (found.n_persons, 1, 1e-9);
  g_assert_cmpfloat_with_epsilon (found.mean, expected.mean, 1e-9);
  g_assert_cmpfloat_with_epsilon (found.variance, expected.variance, 1e-9);
}

/* A form that holds each item of another twice has twice its true scores, down to 0. */
static void
test_true_scores (void)
{
  g_autoptr (TailorBank) bank = draw_bank (3);
  g_autoptr (TailorBank) twice =
      tailor_bank_select (bank, (const guint32[]){ 0, 1, 2, 0, 1, 2 }, 6);
  const double scores[] = { 0, 0.1, 1, 4, 6.9, 6.99, 7 };
  double values[G_N_ELEMENTS (scores)];

  memcpy (values, scores, sizeof scores);
  tailor_irt_equating_convert_true_scores (bank, twice, values, G_N_ELEMENTS (values));
  for (gsize i = 0; i < G_N_ELEMENTS (scores); i++)
    g_assert_cmpfloat_with_epsilon (values[i], 2 * scores[i], 1e-6);
  g_assert_true (isnan (tailor_irt_equating_find_ability (bank, 0.1)));
}

static void
test_links_are_recovered (void)
{
  g_autoptr (TailorBank) from = draw_bank (9);
  const TailorLink truth = { g_rand_double_range (source, 0.5, 2),
                             g_rand_double_range (source, -1, 1) };
  g_autoptr (TailorBank) to = tailor_link_convert_bank (truth, from);

  for (TailorLinkMethod method = 0; method < TAILOR_N_LINK_METHODS; method++)
    {
      const TailorLink link = tailor_link_find (method, from, to);

      g_assert_cmpfloat_with_epsilon (link.slope, truth.slope, 1e-6);
      g_assert_cmpfloat_with_epsilon (link.intercept, truth.intercept, 1e-6);
    }
}

static void
test_rasch_link (void)
{
  g_autoptr (TailorBank) from = tailor_bank_new (2);
  g_autoptr (TailorBank) to = tailor_bank_new (2);
  TailorLink link;

  from->items[0].b = -1;
  from->items[1].b = 1;
  to->items[0].b = -0.7;
  to->items[1].b = 1.7;
  link = tailor_link_find (TAILOR_LINK_STOCKING_LORD, from, to);

  g_assert_cmpfloat (link.slope, ==, 1);
  g_assert_cmpfloat_with_epsilon (link.intercept, 0.5, 0.02);
  g_assert_cmpfloat_with_epsilon (tailor_link_measure_shift (&from->items[0], &to->items[0]), 0.3,
                                  0.01);
}

int
main (int argc, char **argv)
{
  g_autoptr (GRand) seeded = g_rand_new_with_seed (1);

  source = seeded;
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Equating/percentile-ranks", test_percentile_ranks);
  g_test_add_func ("/Tailor/Equating/smoothing-keeps-moments", test_smoothing_keeps_moments);
  g_test_add_func ("/Tailor/Equating/degree-follows-shape", test_degree_follows_shape);
  g_test_add_func ("/Tailor/Equating/joint-smoothing", test_joint_smoothing);
  g_test_add_func ("/Tailor/Equating/symmetry", test_symmetry);
  g_test_add_func ("/Tailor/Equating/score-distribution", test_score_distribution);
  g_test_add_func ("/Tailor/Equating/true-scores", test_true_scores);
  g_test_add_func ("/Tailor/Linking/recovered", test_links_are_recovered);
  g_test_add_func ("/Tailor/Linking/rasch", test_rasch_link);

  return g_test_run ();
}
