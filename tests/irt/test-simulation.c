#include "core/tailor-statistics.h"
#include "irt/tailor-axes.h"
#include "tailor-testing.h"

static void
test_shapes (void)
{
  static const double skewness[] = { 0, 0, 1, -1, 0 };
  static const double kurtosis[] = { 3, 1.8, 4.5, 4.5, 1.863 };
  const guint n = 100000;

  for (TailorShape shape = 0; shape <= TAILOR_SHAPE_TWO_HUMPED; shape++)
    {
      double moments[5] = { 0 };
      TailorRandom random;

      tailor_random_init (&random, &(TailorSeed){ 3 }, TAILOR_PURPOSE_TEST, shape);
      for (guint i = 0; i < n; i++)
        {
          const double z =
              (tailor_distribution_draw (&(TailorDistribution){ shape, 2, 3 }, &random) - 2) / 3;

          for (guint k = 1; k < 5; k++)
            moments[k] += pow (z, k) / n;
        }
      g_assert_cmpfloat_with_epsilon (moments[1], 0, 0.013);
      g_assert_cmpfloat_with_epsilon (moments[2], 1, 0.025);
      g_assert_cmpfloat_with_epsilon (moments[3], skewness[shape], 0.1);
      g_assert_cmpfloat_with_epsilon (moments[4], kurtosis[shape], 0.4);
    }
}

static void
test_errorless (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=300 items=70", 1);

  for (gsize i = 0; i < 300; i++)
    for (gsize j = 0; j < 70; j++)
      g_assert_cmpint (tailor_answers_get (cohort->answers, i, j), ==,
                       cohort->abilities[i] > cohort->bank->items[j].b ? TAILOR_RIGHT
                                                                       : TAILOR_WRONG);
}

static void
test_answers_follow_the_model (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (
      "model=4pl persons=6000 items=66 ceiling=0.9 guessing-spread=0.1 missing-share=0.25", 2);

  g_assert_cmpfloat_with_epsilon (tailor_answers_count (cohort->answers) / (6000 * 66.0), 0.75,
                                  0.004);
  for (gsize j = 0; j < 66; j++)
    {
      const TailorItem *item = &cohort->bank->items[j];
      TailorMoments residuals[2] = { { 0 } };

      g_assert_cmpfloat_with_epsilon (
          tailor_item_probability (item, tailor_item_position (item), NULL), 0.5, 1e-12);
      for (gsize i = 0; i < 6000; i++)
        if (tailor_answers_get (cohort->answers, i, j) != TAILOR_MISSING)
          tailor_moments_add (
              &residuals[cohort->abilities[i] > 0],
              (tailor_answers_get (cohort->answers, i, j) == TAILOR_RIGHT)
                  - (item->c
                     + (0.9 - item->c) / (1 + exp (item->a * (item->b - cohort->abilities[i])))));
      for (gsize half = 0; half < 2; half++)
        g_assert_cmpfloat_with_epsilon (residuals[half].mean, 0,
                                        4 * tailor_moments_get_se (&residuals[half]));
    }
}

static void
test_threads_change_nothing (void)
{
  g_autoptr (TailorCohort) alone = tailor_test_simulate ("model=3pl persons=1500 items=30", 5);
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_autoptr (TailorCohort) shared =
      tailor_cohort_simulate (&alone->simulation, &(TailorSeed){ 5 }, context);

  tailor_test_assert_same_answers (alone->answers, shared->answers);
}

/* The mean points of each person on the items from @first, @n of them. */
static double *
get_mean_points (const TailorAnswers *answers, gsize first, gsize n)
{
  double *means = g_new0 (double, answers->n_persons);

  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize j = first; j < first + n; j++)
      means[i] += tailor_answers_get_points (answers, i, j) / (double) n;

  return means;
}

static double
correlate_items (const TailorItem *x, const TailorItem *y)
{
  double xy = 0, xx = 0, yy = 0;

  for (gsize k = 0; k < TAILOR_MAX_ABILITIES; k++)
    {
      xy += tailor_item_get_slope (x, k) * tailor_item_get_slope (y, k);
      xx += pow (tailor_item_get_slope (x, k), 2);
      yy += pow (tailor_item_get_slope (y, k), 2);
    }

  return xy / sqrt (xx * yy);
}

static void
test_areas_and_passages (void)
{
  g_autoptr (TailorCohort) areas =
      tailor_test_simulate ("model=2pl persons=5 items=12 areas=3 area-correlation=0.4", 1);
  g_autoptr (TailorCohort) passages = tailor_test_simulate (
      "model=rasch persons=5 items=12 passage-length=4 passage-effect=1 tell-passages=true", 1);

  for (gsize j = 0; j < 12; j++)
    for (gsize k = 0; k < 12; k++)
      {
        g_assert_cmpfloat_with_epsilon (
            correlate_items (&areas->bank->items[j], &areas->bank->items[k]),
            j / 4 == k / 4 ? 1 : 0.4, 1e-12);
        g_assert_cmpfloat_with_epsilon (
            correlate_items (&passages->bank->items[j], &passages->bank->items[k]),
            j / 4 == k / 4 ? 1 : 0.5, 1e-12);
      }
  g_assert_null (areas->answers->item_attributes);
  g_assert_cmpstr (tailor_attributes_get (passages->answers->item_attributes, 4, 0), ==, "2");
}

/* Under every design the standings are standard and ordered as the expected scores, those are what
 * the persons earn, and the reduced bank expects each item's mean. */
static void
test_truth (void)
{
  static const char *const designs[] = {
    "model=3pl areas=2",
    "model=grm areas=3 passage-length=5 partial-share=0.5",
    "model=gpcm areas=2 area-correlation=0.3 categories=5",
    "model=pcm slips=0.1",
  };
  const gsize n = 2500;

  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    {
      g_autofree char *settings = g_strconcat (designs[d], " persons=2500 items=20", NULL);
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (settings, d);
      g_autoptr (TailorCohort) retest = tailor_cohort_new_retest (cohort, &(TailorSeed){ d }, NULL);
      g_autoptr (TailorBank) reduced = tailor_bank_reduce (cohort->bank, 1);
      g_autofree double *earned = get_mean_points (cohort->answers, 0, 20);
      g_autofree double *again = get_mean_points (retest->answers, 0, 20);
      g_autofree double *scores = g_new (double, n);
      TailorMoments standings = { 0 }, residuals = { 0 };

      tailor_cohort_get_true_scores (cohort, scores);
      for (gsize i = 0; i < n; i++)
        {
          tailor_moments_add (&standings, cohort->abilities[i]);
          tailor_moments_add (&residuals, 20 * earned[i] - scores[i]);
        }
      g_assert_cmpfloat_with_epsilon (standings.mean, 0, 0.07);
      g_assert_cmpfloat_with_epsilon (tailor_moments_get_sd (&standings), 1, 0.06);
      g_assert_cmpfloat_with_epsilon (residuals.mean, 0, 4 * tailor_moments_get_se (&residuals));
      g_assert_cmpfloat (tailor_spearman (cohort->abilities, scores, n), >, 0.99999);
      g_assert_cmpmem (retest->abilities, n * sizeof (double), cohort->abilities,
                       n * sizeof (double));
      g_assert_cmpfloat_with_epsilon (tailor_pearson (earned, again, n),
                                      pow (tailor_pearson (earned, scores, n), 2), 0.03);

      for (gsize j = 0; j < 20; j++)
        {
          double gap = 0;

          for (gsize i = 0; i < n; i++)
            gap +=
                tailor_answers_get_points (cohort->answers, i, j)
                - (1 - cohort->simulation.slips)
                      * tailor_item_expect_points (&reduced->items[j], cohort->abilities[i]).mean;
          g_assert_cmpfloat_with_epsilon (
              gap / n / (tailor_item_get_n_categories (&reduced->items[j]) - 1), 0, 0.035);
        }
    }
}

static void
test_turning_and_storing (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (
      "model=grm persons=5 items=12 areas=2 passage-length=3 partial-share=0.5", 2);
  g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_cohort_to_variant (cohort));
  g_autoptr (TailorCohort) read = tailor_cohort_new_from_variant (stored, NULL);
  g_autoptr (TailorBank) turned = tailor_bank_reduce (read->bank, G_MAXSIZE);
  const TailorItem *items = cohort->bank->items;
  double composite[TAILOR_MAX_ABILITIES];

  g_assert_cmpuint (tailor_bank_get_n_abilities (turned), ==, 6);
  tailor_bank_find_composite (turned, composite);
  g_assert_cmpfloat_with_epsilon (composite[0], 1, 1e-9);
  for (gsize j = 0; j < 12; j++)
    {
      g_assert_cmpfloat_with_epsilon (turned->items[j].a * turned->items[j].b,
                                      items[j].a * items[j].b, 1e-6);
      for (gsize k = 0; k < j; k++)
        g_assert_cmpfloat_with_epsilon (correlate_items (&turned->items[j], &turned->items[k]),
                                        correlate_items (&items[j], &items[k]), 1e-9);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Simulation/shapes", test_shapes);
  g_test_add_func ("/Tailor/Simulation/errorless", test_errorless);
  g_test_add_func ("/Tailor/Simulation/answers-follow-the-model", test_answers_follow_the_model);
  g_test_add_func ("/Tailor/Simulation/threads-change-nothing", test_threads_change_nothing);
  g_test_add_func ("/Tailor/Simulation/areas-and-passages", test_areas_and_passages);
  g_test_add_func ("/Tailor/Simulation/truth", test_truth);
  g_test_add_func ("/Tailor/Simulation/turning-and-storing", test_turning_and_storing);

  return g_test_run ();
}
