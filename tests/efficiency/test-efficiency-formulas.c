/* Lord's formulas, the error model and the choice of items. */

#include "commands/form-pair/tailor-item-list.h"
#include "forms/efficiency/tailor-subset.h"
#include "forms/efficiency/tailor-true-scores-kernel.h"
#include "forms/tailor-information-kernel.h"
#include "forms/tailor-information.h"
#include "forms/tailor-scores.h"
#include "tailor-testing.h"

static TailorScores *
score_all (const TailorAnswers *answers)
{
  const TailorSubset all = { TAILOR_SUBSET_ALL, answers->n_items };
  g_autofree guint32 *items = tailor_subset_choose (&all, all.n_items, NULL, &(TailorSeed){ 0 });
  g_autofree double *weights = g_new (double, answers->n_persons);
  TailorScores *scores = tailor_scores_new (answers->n_items);

  for (gsize i = 0; i < answers->n_persons; i++)
    weights[i] = 1;
  tailor_scores_add_answers (scores, answers, items, weights);

  return scores;
}

/* At θ = 0, two items at b = 0 with slopes 1 and 3 have P' = ¼ and ¾, and PQ = ¼. */
static void
test_information (void)
{
  g_autoptr (TailorBank) bank = tailor_bank_new (3);
  TailorInformation at;

  bank->items[1].a = 3;
  bank->items[2].a = NAN;
  at = tailor_information_at (bank, NULL, 0, 0);
  g_assert_cmpfloat_with_epsilon (at.true_score, 1, 1e-12);
  g_assert_cmpfloat_with_epsilon (at.number_right, 2, 1e-12);
  g_assert_cmpfloat_with_epsilon (at.fisher, 2.5, 1e-12);

  at = tailor_information_at (bank, (guint32[]){ 1 }, 1, 0.7);
  g_assert_cmpfloat_with_epsilon (at.number_right, tailor_item_information (&bank->items[1], 0.7),
                                  1e-12);
}

/* The kernel agrees with the item model, on every instruction set. */
static void
test_information_kernel (void)
{
  const TailorItem item = { 1.7, 0.4, 0.2, 0.9 };
  double thetas[21];

  for (gsize i = 0; i < 21; i++)
    thetas[i] = i - 10.0;

  for (TailorIsa isa = 0; isa <= tailor_isa_get (); isa++)
    {
      double sums[4][21] = { 0 };

      TAILOR_KERNEL_SELECT (tailor_add_information, isa) (&item, thetas, 21, (double *) sums);
      for (gsize i = 0; i < 21; i++)
        {
          const TailorItemPoints points = tailor_item_expect_points (&item, thetas[i]);

          g_assert_cmpfloat_with_epsilon (sums[0][i], points.mean, 1e-12);
          g_assert_cmpfloat_with_epsilon (sums[1][i], points.variance, 1e-12);
          g_assert_cmpfloat_with_epsilon (sums[2][i], points.slope, 1e-12);
          g_assert_cmpfloat_with_epsilon (sums[3][i], points.information, 1e-12);
        }
    }
}

/* The scores are 3, 2, 1 and 1, and the proportions right ¾, ¾ and ¼. */
static void
test_k (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("111 110 100 010");
  g_autoptr (TailorScores) scores = score_all (answers);
  const double kr20 = tailor_scores_get_kr20 (scores);

  g_assert_cmpfloat_with_epsilon (scores->item_variance, 1.0 / 18, 1e-12);
  g_assert_cmpfloat_with_epsilon (kr20, 3.0 / 11, 1e-12);
  g_assert_cmpfloat_with_epsilon (tailor_scores_get_lord_k (scores), 0.375, 1e-12);

  scores->item_variance = NAN;
  tailor_scores_set_kr20 (scores, kr20);
  g_assert_cmpfloat_with_epsilon (scores->item_variance, 1.0 / 18, 1e-12);
}

static void
test_corrected_k (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (
      "model=rasch discrimination=1.7 persons=4000 items=40 difficulty-sd=1.4", 1);
  g_autoptr (TailorScores) scores = score_all (cohort->answers);
  double error = 0;
  double binomial = 0;
  double k;

  for (gsize i = 0; i < 4000; i++)
    {
      const TailorInformation at =
          tailor_information_at (cohort->bank, NULL, 0, cohort->abilities[i]);

      error += at.variance;
      binomial += tailor_error_variance (40, 0, at.true_score / 40);
    }
  k = 20 * (1 - error / binomial);

  g_assert_cmpfloat (tailor_scores_get_lord_k (scores), <, 0.9 * k);
  g_assert_cmpfloat_with_epsilon (tailor_scores_get_corrected_k (scores), k, 0.04 * k);
}

/* Lord's two terms have the mean nζ and the variance of formula 18, on every instruction set. */
static void
test_compound_binomial (void)
{
  static TailorNodeValues chances[41], slopes[41];
  TailorNodeValues zeta;

  for (gsize q = 0; q < TAILOR_NODES; q++)
    zeta[q] = 0.2 + 0.01 * q;

  for (TailorIsa isa = 0; isa <= tailor_isa_get (); isa++)
    {
      TAILOR_KERNEL_SELECT (tailor_compound, isa) (40, 2, zeta, chances, slopes);
      for (gsize q = 0; q < TAILOR_NODES; q++)
        {
          double mean = 0, variance = 0, rise = 0;

          for (gsize x = 0; x <= 40; x++)
            {
              mean += x * chances[x][q];
              variance += pow (x - 40 * zeta[q], 2) * chances[x][q];
              rise += x * slopes[x][q];
            }
          g_assert_cmpfloat_with_epsilon (mean, 40 * zeta[q], 1e-3);
          g_assert_cmpfloat_with_epsilon (variance, tailor_error_variance (40, 2, zeta[q]), 1e-2);
          g_assert_cmpfloat_with_epsilon (rise, 40, 2e-2);
        }
    }
}

static void
test_shorten (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=200 items=600", 2);
  g_autoptr (TailorScores) scores = score_all (cohort->answers);
  g_autoptr (TailorScores) shorter = tailor_scores_shorten (scores, 60);

  g_assert_cmpfloat_with_epsilon (tailor_scores_get_moments (shorter).n_persons, 200, 1e-6);
  g_assert_cmpfloat_with_epsilon (tailor_scores_get_moments (shorter).mean,
                                  tailor_scores_get_moments (scores).mean / 10, 1e-6);
}

static void
assert_chooses (TailorSubset subset, const TailorBank *bank, const guint32 *expected)
{
  g_autofree guint32 *items =
      tailor_subset_choose (&subset, bank->n_items, bank, &(TailorSeed){ 0 });

  g_assert_cmpmem (items, subset.n_items * sizeof *items, expected, subset.n_items * sizeof *items);
}

static void
test_subsets (void)
{
  static const TailorItem items[] = { { 1, -2 }, { 3, 0.4 }, { 2, 2 }, { 0.5, 0 }, { 1, -0.1 } };
  g_autoptr (TailorBank) bank = tailor_bank_new (5);
  g_autofree guint32 *half = tailor_subset_choose (&(TailorSubset){ TAILOR_SUBSET_RANDOM, 2 }, 5,
                                                   NULL, &(TailorSeed){ 0 });
  guint32 rest[3];
  gsize n = 0;

  memcpy (bank->items, items, sizeof items);
  assert_chooses ((TailorSubset){ TAILOR_SUBSET_ODD, 3 }, bank, (guint32[]){ 0, 2, 4 });
  assert_chooses ((TailorSubset){ TAILOR_SUBSET_EVEN, 2 }, bank, (guint32[]){ 1, 3 });
  assert_chooses ((TailorSubset){ TAILOR_SUBSET_NEAREST, 2, NAN }, bank, (guint32[]){ 3, 4 });
  assert_chooses ((TailorSubset){ TAILOR_SUBSET_NEAREST, 1, -3 }, bank, (guint32[]){ 0 });
  assert_chooses ((TailorSubset){ TAILOR_SUBSET_DISCRIMINATING, 2 }, bank, (guint32[]){ 1, 2 });

  for (guint32 j = 0; j < 5; j++)
    if (j != half[0] && j != half[1])
      rest[n++] = j;
  assert_chooses ((TailorSubset){ TAILOR_SUBSET_OTHER, 3 }, bank, rest);
}

/* Any ticks come back from their list, whatever the labels. */
static void
test_item_lists (void)
{
  static const char *const names[] = { "3", "a,b", "x:y", "#1", "same", "same", "問" };
  const gsize n = G_N_ELEMENTS (names);
  g_autoptr (TailorLabels) labels = tailor_labels_new ();
  g_autoptr (GError) error = NULL;

  for (gsize j = 0; j < n; j++)
    tailor_labels_append (labels, names[j], -1);

  for (guint pattern = 0; pattern < 1U << n; pattern++)
    {
      gboolean ticked[G_N_ELEMENTS (names)];
      g_autofree char *text = NULL;
      g_autoptr (GArray) items = NULL;
      guint read = 0;

      for (gsize j = 0; j < n; j++)
        ticked[j] = (pattern >> j) & 1;
      text = tailor_item_list_write (labels, ticked);
      items = tailor_item_list_parse (text, labels, "y-list", NULL);
      for (guint i = 0; i < items->len; i++)
        read |= 1U << g_array_index (items, guint32, i);
      g_assert_cmpuint (read, ==, pattern);
    }

  g_assert_null (tailor_item_list_parse ("1,99", labels, "y-list", &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/EfficiencyFormulas/information", test_information);
  g_test_add_func ("/Tailor/EfficiencyFormulas/information-kernel", test_information_kernel);
  g_test_add_func ("/Tailor/EfficiencyFormulas/k", test_k);
  g_test_add_func ("/Tailor/EfficiencyFormulas/corrected-k", test_corrected_k);
  g_test_add_func ("/Tailor/EfficiencyFormulas/compound-binomial", test_compound_binomial);
  g_test_add_func ("/Tailor/EfficiencyFormulas/shorten", test_shorten);
  g_test_add_func ("/Tailor/EfficiencyItems/subsets", test_subsets);
  g_test_add_func ("/Tailor/EfficiencyItems/lists", test_item_lists);

  return g_test_run ();
}
