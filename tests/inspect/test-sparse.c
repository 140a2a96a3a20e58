/* Item analysis of many items with few answers each, against sums taken the slow way. */

#include <math.h>

#include "data/tailor-answers-builder.h"
#include "stats/tailor-guttman-errors.h"
#include "stats/tailor-imputed-scores.h"
#include "stats/tailor-item-analysis.h"
#include "stats/tailor-item-pairs.h"
#include "stats/tailor-levels.h"
#include "tailor-testing.h"

typedef struct
{
  const char *name;
  gsize n_persons;
  gsize n_items;
  double share_answered;
  guint8 most_points;
} Design;

/* Between them they take each way of summing the pairs. */
static const Design designs[] = {
  { "complete", 12, 70, 1, 1 },    { "complete-points", 12, 40, 1, 3 },
  { "gaps", 150, 30, 0.8, 1 },     { "gaps-points", 150, 20, 0.8, 3 },
  { "sparse", 200, 140, 0.06, 1 }, { "sparse-points", 200, 70, 0.1, 3 },
};

static TailorAnswers *
draw (const Design *design, TailorStorage storage)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree guint8 *full_points = g_new (guint8, design->n_items);
  TailorAnswersBuilder *builder;

  for (gsize j = 0; j < design->n_items; j++)
    full_points[j] = 1 + j % design->most_points;
  builder = tailor_answers_builder_new (design->n_persons, design->n_items,
                                        design->most_points > 1 ? full_points : NULL, 0);
  for (gsize i = 0; i < design->n_persons; i++)
    for (gsize j = 0; j < design->n_items; j++)
      if (g_rand_double (random) < design->share_answered)
        {
          const double share =
              ((double) i / design->n_persons + (j % 7) / 7.0 + g_rand_double (random)) / 3;

          tailor_answers_builder_add (builder, i, j, share * (full_points[j] + 1));
        }

  return tailor_answers_builder_end (builder, storage);
}

static TailorPairSums
sum_pair_slowly (const TailorAnswers *answers, gsize j, gsize k)
{
  TailorPairSums sums = { 0 };

  for (guint s = 0; s < tailor_answers_get_full_points (answers, j); s++)
    for (guint t = 0; t < tailor_answers_get_full_points (answers, k); t++)
      {
        double table[2][2] = { { 0 } }, n = 0, first, second;

        for (gsize i = 0; i < answers->n_persons; i++)
          if (tailor_answers_get (answers, i, j) != TAILOR_MISSING
              && tailor_answers_get (answers, i, k) != TAILOR_MISSING)
            {
              table[tailor_answers_get_points (answers, i, j) > s]
                   [tailor_answers_get_points (answers, i, k) > t]++;
              n++;
            }
        if (n < 2)
          return sums;
        first = (table[1][0] + table[1][1]) / n;
        second = (table[0][1] + table[1][1]) / n;
        sums.errors += fmin (table[0][1], table[1][0]);
        sums.expected_errors += n * fmin (first, second) * (1 - fmax (first, second));
        sums.covariances += table[1][1] / n - first * second;
      }
  sums.n_pairs = 1;

  return sums;
}

static void
check_pairs (const TailorAnswers *answers, const TailorAnswers *dense)
{
  g_autoptr (TailorColumnReader) columns = tailor_column_reader_new (answers);
  g_autofree TailorPairSums *sums = g_new (TailorPairSums, answers->n_items);

  g_assert_false (tailor_item_pairs_sum (columns, sums, NULL));
  for (gsize j = 0; j < answers->n_items; j++)
    {
      TailorPairSums expected = { 0 };

      for (gsize k = 0; k < answers->n_items; k++)
        if (k != j)
          tailor_pair_sums_add (&expected, sum_pair_slowly (dense, j, k));
      g_assert_cmpfloat (sums[j].errors, ==, expected.errors);
      g_assert_cmpfloat (sums[j].n_pairs, ==, expected.n_pairs);
      g_assert_cmpfloat_with_epsilon (sums[j].expected_errors, expected.expected_errors, 1e-8);
      g_assert_cmpfloat_with_epsilon (sums[j].covariances, expected.covariances, 1e-9);
    }
}

/* The steps are in order of difficulty as they stand, and the first item is left out. */
static void
check_guttman_errors (const TailorAnswers *answers)
{
  g_autofree double *difficulties = g_new (double, 3 * answers->n_items);
  g_autofree double *errors = g_new (double, answers->n_persons);
  g_autofree double *pairs = g_new (double, answers->n_persons);

  for (gsize step = 0; step < 3 * answers->n_items; step++)
    difficulties[step] = step > 0 ? (double) step : NAN;
  tailor_guttman_errors_count (answers, difficulties, errors, pairs, NULL);
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      double n_errors = 0, n_passed = 0, n_failed = 0;

      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        if (at.item > 0)
          {
            n_errors += n_failed * tailor_walk_get_points (&at);
            n_passed += tailor_walk_get_points (&at);
            n_failed +=
                tailor_answers_get_full_points (answers, at.item) - tailor_walk_get_points (&at);
          }
      g_assert_cmpfloat (errors[i], ==, n_errors);
      g_assert_cmpfloat (pairs[i], ==, n_passed * n_failed);
    }
}

static void
check_imputed_scores (const TailorAnswers *answers)
{
  g_autofree double *levels = g_new (double, answers->n_persons);
  g_autofree double *easiness = g_new (double, answers->n_items);
  g_autoptr (TailorImputer) imputer = NULL;

  tailor_levels_fit (answers, NULL, levels, easiness);
  imputer = tailor_imputer_new (answers, easiness, NULL);
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      double expected = 0;

      for (gsize j = 0; j < answers->n_items; j++)
        expected += tailor_answers_get (answers, i, j) != TAILOR_MISSING
                        ? tailor_answers_get_points (answers, i, j)
                        : tailor_levels_expect_points (answers, j, levels[i], easiness[j]);
      g_assert_cmpfloat_with_epsilon (tailor_imputer_score (imputer, i, levels[i]).score, expected,
                                      1e-8);
    }
}

static void
test_design (gconstpointer design)
{
  g_autoptr (TailorAnswers) dense = draw (design, TAILOR_STORAGE_DENSE);
  g_autoptr (TailorAnswers) compact = draw (design, TAILOR_STORAGE_COMPACT);

  for (const TailorAnswers *const *answers = (const TailorAnswers *[]){ dense, compact, NULL };
       *answers != NULL; answers++)
    {
      check_pairs (*answers, dense);
      check_guttman_errors (*answers);
      check_imputed_scores (*answers);
    }
}

/* One gap among very many items leaves too many pairs to count. The sample must give nearly the H
 * of the complete answers, which comes from their totals. */
static void
test_sampled_pairs (void)
{
  g_autoptr (TailorAnswers) answers =
      draw (&(Design){ NULL, 12, 6100, 1, 1 }, TAILOR_STORAGE_DENSE);
  g_autoptr (TailorItemAnalysis) complete = tailor_item_analysis_new (answers, NULL, NULL);
  g_autoptr (TailorAnswers) with_gap = tailor_answers_select (answers, NULL, 0, NULL, 0);
  g_autoptr (TailorItemAnalysis) sampled = NULL;

  tailor_answers_set (with_gap, 0, 0, TAILOR_MISSING);
  sampled = tailor_item_analysis_new (with_gap, NULL, NULL);
  g_assert_false (complete->pairs_are_sampled);
  g_assert_true (sampled->pairs_are_sampled);
  g_assert_cmpfloat_with_epsilon (sampled->h, complete->h, 0.002);
}

/* An item that one person answered is easy just if they passed it, and so can show no error. */
static void
test_scarce_items (void)
{
  g_autoptr (TailorAnswers) answers =
      draw (&(Design){ NULL, 40, 3000, 0.01, 1 }, TAILOR_STORAGE_COMPACT);
  g_autoptr (TailorItemAnalysis) analysis = tailor_item_analysis_new (answers, NULL, NULL);

  for (gsize j = 0; j < answers->n_items; j++)
    g_assert_true (analysis->item_answered[j] >= 5
                   || (isnan (analysis->item_rest[j]) && isnan (analysis->item_h[j])));
  for (gsize i = 0; i < answers->n_persons; i++)
    g_assert_cmpfloat (analysis->person_pairs[i], ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/SparseAnalysis/", designs[d].name, NULL);

      g_test_add_data_func (path, &designs[d], test_design);
    }
  g_test_add_func ("/Tailor/SparseAnalysis/sampled-pairs", test_sampled_pairs);
  g_test_add_func ("/Tailor/SparseAnalysis/scarce-items", test_scarce_items);

  return g_test_run ();
}
