/* Residual covariances, and the search for passages in them. */

#include "stats/tailor-passages.h"
#include "stats/tailor-residuals-kernel.h"
#include "tailor-unlike-tests.h"

/* Four passages of six items, and then 36 items that stand alone. */
static TailorAnswers *
simulate_passages (double passage_sd, guint64 seed)
{
  const TailorUnlikeDesign design = {
    { { 24, 1.5, 0, 0.7, 0, 0, 4, 6, passage_sd }, { 36, 1.4, 0, 1 } }, 1500
  };
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&design, seed);

  return tailor_answers_ref (tests->both->answers);
}

/* Item j stands at place j × @stride, counted round. */
static void
assert_finds_passages (const TailorAnswers *answers, gsize stride)
{
  g_autoptr (TailorPassages) passages = tailor_passages_find (answers);
  gsize n_misplaced = 0;

  g_assert_cmpuint (passages->n_passages, ==, 4);
  for (gsize j = 0; j < 60; j++)
    {
      const guint32 expected =
          j < 24 ? passages->passage_of_item[(j / 6 * 6 + 2) * stride % 60] : TAILOR_NO_PASSAGE;

      n_misplaced += passages->passage_of_item[j * stride % 60] != expected
                     || (j < 24 && expected == TAILOR_NO_PASSAGE);
    }
  g_assert_cmpuint (n_misplaced, <=, 2);
}

static void
test_neighbours (void)
{
  g_autoptr (TailorAnswers) answers = simulate_passages (0.6, 1);

  assert_finds_passages (answers, 1);
}

static void
test_scattered (void)
{
  g_autoptr (TailorAnswers) answers = simulate_passages (1, 2);
  g_autoptr (TailorAnswers) scattered = NULL;
  guint32 items[60];

  for (guint32 j = 0; j < 60; j++)
    items[j * 7 % 60] = j;
  scattered = tailor_answers_select (answers, NULL, 0, items, 60);

  assert_finds_passages (scattered, 7);
}

/* Each person lacks one of the four quarters of the passages and of the other items. */
static void
test_booklets (void)
{
  g_autoptr (TailorAnswers) answers = simulate_passages (1, 3);

  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize j = 0; j < 60; j++)
      if ((j < 24 ? j / 6 : j % 4) == i % 4)
        tailor_answers_set (answers, i, j, TAILOR_MISSING);

  assert_finds_passages (answers, 1);
}

static void
test_sound (gconstpointer design)
{
  gsize n_alarms = 0;

  for (guint64 seed = 0; seed < 12; seed++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, seed);
      g_autoptr (TailorPassages) passages = tailor_passages_find (cohort->answers);

      n_alarms += passages->n_passages > 0;
    }

  g_assert_cmpuint (n_alarms, <=, 1);
}

/* The items that link a weak group to an able one vary more than the others, which is no
 * dependence. */
static void
test_anchor_is_no_passage (void)
{
  g_autoptr (TailorCohort) weak =
      tailor_test_simulate ("model=2pl persons=2000 items=50 ability-mean=-0.8", 5);
  g_autoptr (TailorCohort) able =
      tailor_test_simulate ("model=2pl persons=2000 items=50 ability-mean=0.8", 5);
  g_autoptr (TailorAnswers) answers = tailor_answers_new (2000, 50);
  g_autoptr (TailorPassages) passages = NULL;

  for (gsize i = 0; i < 1000; i++)
    for (gsize j = 0; j < 30; j++)
      {
        tailor_answers_set (answers, i, j, tailor_answers_get (weak->answers, i, j));
        tailor_answers_set (answers, 1000 + i, 20 + j,
                            tailor_answers_get (able->answers, 1000 + i, 20 + j));
      }
  passages = tailor_passages_find (answers);

  g_assert_cmpuint (passages->n_passages, ==, 0);
}

/* A passage's strength is the variance of its effect, or somewhat more as curves are not lines. */
static void
test_strengths (void)
{
  for (guint step = 0; step < 3; step++)
    {
      const double sd = 0.4 * step;
      g_autoptr (TailorAnswers) answers = simulate_passages (sd, 4);
      g_autoptr (TailorPassages) passages = NULL;
      g_autoptr (TailorPassageEffects) effects = NULL;
      guint32 keys[60];
      double mean = 0;

      for (guint32 j = 0; j < 60; j++)
        keys[j] = MIN (j / 6, 4);
      passages = tailor_passages_new (answers, keys);
      effects = tailor_passage_effects_new (passages, NULL);

      g_assert_cmpuint (passages->n_passages, ==, 4);
      for (gsize p = 0; p < 4; p++)
        mean += effects->strengths[p] / 4;
      g_assert_cmpfloat_with_epsilon (mean, sd * sd, 0.05 + 0.15 * sd * sd);
    }
}

/* Guessing narrows the standings of one group, which must not weaken its passages. */
static void
test_strengths_in_separate_groups (void)
{
  const TailorUnlikeDesign design = { { { 24, 1.5, 0, 0.7, 0.3, 0, 4, 6, 0.8 }, { 36, 2, 0, 0.5 } },
                                      4000 };
  g_autoptr (TailorUnlikeTests) tests = tailor_unlike_tests_new (&design, 7);
  g_autoptr (TailorPassages) passages = NULL;
  g_autoptr (TailorPassageEffects) effects = NULL;
  guint32 keys[60];
  double mean = 0;

  for (guint32 j = 0; j < 60; j++)
    {
      keys[j] = j < 24 ? j / 6 : TAILOR_NO_PASSAGE;
      for (gsize i = j < 24 ? 0 : 1; i < 4000; i += 2)
        tailor_answers_set (tests->both->answers, i, j, TAILOR_MISSING);
    }
  passages = tailor_passages_new (tests->both->answers, keys);
  effects = tailor_passage_effects_new (passages, NULL);

  for (gsize p = 0; p < 4; p++)
    mean += effects->strengths[p] / 4;
  g_assert_cmpfloat_with_epsilon (mean, 0.64, 0.15);
}

static void
test_q3 (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=1000 items=30 difficulty-sd=0.5", 6);
  g_autoptr (TailorStandings) standings = NULL;
  g_autoptr (TailorResiduals) residuals = NULL;
  guint32 units[30];

  for (gsize i = 0; i < 1000; i++)
    tailor_answers_set (cohort->answers, i, 1, tailor_answers_get (cohort->answers, i, 0));
  for (guint32 j = 0; j < 30; j++)
    units[j] = MAX (j, 1);
  standings = tailor_standings_new (cohort->answers);
  residuals = tailor_residuals_new (standings, 0, 30, NULL);
  tailor_residuals_fit (residuals, units);

  g_assert_cmpfloat_with_epsilon (tailor_residuals_get_q3 (residuals, 0, 1), 1, 0.15);
  for (gsize j = 2; j < 30; j++)
    g_assert_cmpfloat (fabs (tailor_residuals_get_q3 (residuals, j, j - 1)), <, 0.12);
}

static void
test_degenerate (void)
{
  static const char *const files[] = { "1", "11 11 11", "1. .1 ..", "10 01 11 00" };

  for (gsize f = 0; f < G_N_ELEMENTS (files); f++)
    {
      g_autoptr (TailorAnswers) answers = tailor_test_answers (files[f]);
      g_autoptr (TailorPassages) passages = tailor_passages_find (answers);

      g_assert_cmpuint (passages->n_passages, ==, 0);
    }
}

static void
test_kernel (void)
{
  float rows[3][64], sums[3], squares[3];

  for (gsize k = 0; k < 3; k++)
    for (gsize i = 0; i < 64; i++)
      rows[k][i] = k + 1;

  for (TailorIsa isa = 0; isa <= tailor_isa_get (); isa++)
    {
      TAILOR_KERNEL_SELECT (tailor_multiply_residuals, isa)
      (rows[1], rows[0], 3, 64, sums, squares);
      for (gsize k = 0; k < 3; k++)
        {
          g_assert_cmpfloat (sums[k], ==, 128 * (k + 1));
          g_assert_cmpfloat (squares[k], ==, 256 * (k + 1) * (k + 1));
        }
    }
}

static void
test_no_persons (void)
{
  g_autoptr (TailorAnswers) answers = tailor_answers_new (0, 9);
  g_autoptr (TailorPassages) found = tailor_passages_find (answers);
  g_autoptr (TailorPassages) named = tailor_passages_new (answers, (guint32[9]){ 1, 1, 1 });
  g_autoptr (TailorPassageEffects) effects = tailor_passage_effects_new (named, NULL);

  g_assert_cmpuint (found->n_passages, ==, 0);
  g_assert_cmpuint (named->n_passages, ==, 2);
  g_assert_cmpfloat (effects->strengths[0], ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Passages/neighbours", test_neighbours);
  g_test_add_func ("/Tailor/Passages/scattered", test_scattered);
  g_test_add_func ("/Tailor/Passages/booklets", test_booklets);
  g_test_add_data_func ("/Tailor/Passages/sound/class", "model=2pl persons=40 items=30",
                        test_sound);
  g_test_add_data_func ("/Tailor/Passages/sound/steep-and-easy",
                        "model=rasch persons=1500 items=60 discrimination=2.5 ability-mean=1.2",
                        test_sound);
  g_test_add_data_func ("/Tailor/Passages/sound/guessing",
                        "model=4pl persons=1500 items=30 ability=skewed missing-share=0.2",
                        test_sound);
  g_test_add_func ("/Tailor/Passages/anchor-is-no-passage", test_anchor_is_no_passage);
  g_test_add_func ("/Tailor/Passages/strengths", test_strengths);
  g_test_add_func ("/Tailor/Passages/strengths-in-separate-groups",
                   test_strengths_in_separate_groups);
  g_test_add_func ("/Tailor/Passages/degenerate", test_degenerate);
  g_test_add_func ("/Tailor/Passages/no-persons", test_no_persons);
  g_test_add_func ("/Tailor/Residuals/q3", test_q3);
  g_test_add_func ("/Tailor/Residuals/kernel", test_kernel);

  return g_test_run ();
}
