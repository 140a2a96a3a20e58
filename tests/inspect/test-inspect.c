#include "commands/data/tailor-inspect.h"
#include "core/tailor-statistics.h"
#include "tailor-sample-designs.h"
#include "tailor-testing.h"

static void
test_worked_example (void)
{
  /* The shares right are .8, .6 and .4, and the scores' variance is .96. The one Guttman error is
   * the last person's, where independence would give .6 + .4 + .8. */
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("111 110 110 000 101");
  g_autoptr (TailorResult) result = tailor_test_run_job ("inspect", answers, "");

  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "kr20"), 1.5 * (1 - 0.64 / 0.96),
                                  1e-12);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "loevinger_h"), 1 - 1 / 1.8,
                                  1e-12);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "reliability"), 0.5, 1e-12);
  g_assert_cmpfloat (tailor_result_get_value (result, "guttman_errors"), ==, 1);
}

/* H as the ratio of the pairs' covariances to the largest that their margins allow. */
static double
plain_h (const TailorAnswers *answers, gsize item)
{
  double covariances = 0, largest = 0;

  for (gsize k = 0; k < answers->n_items; k++)
    {
      double n = 0, x = 0, y = 0, both = 0;

      for (gsize i = 0; i < answers->n_persons && k != item; i++)
        {
          const TailorAnswer a = tailor_answers_get (answers, i, item),
                             b = tailor_answers_get (answers, i, k);

          n += a * b != 0;
          x += a == TAILOR_RIGHT && b != TAILOR_MISSING;
          y += b == TAILOR_RIGHT && a != TAILOR_MISSING;
          both += a == TAILOR_RIGHT && b == TAILOR_RIGHT;
        }
      covariances += n > 0 ? both - x * y / n : 0;
      largest += n > 0 ? MIN (x, y) - x * y / n : 0;
    }

  return covariances / largest;
}

static double
plain_item_rest (const TailorAnswers *answers, const TailorScoreModel *model, gsize item)
{
  g_autofree double *x = g_new (double, answers->n_persons);
  g_autofree double *rest = g_new (double, answers->n_persons);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorAnswer answer = tailor_answers_get (answers, i, item);
      double surplus = 0, n_others = 0;

      for (gsize k = 0; k < answers->n_items; k++)
        if (k != item && tailor_answers_get (answers, i, k) != TAILOR_MISSING)
          {
            surplus += tailor_answers_get_points (answers, i, k) - model->easiness[k];
            n_others++;
          }
      x[i] = answer == TAILOR_MISSING ? NAN : (double) (answer == TAILOR_RIGHT);
      rest[i] = surplus / (n_others + 1 / model->signal);
    }

  return tailor_pearson (x, rest, answers->n_persons);
}

static void
test_against_definitions (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=601 items=19", 3);
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  g_autoptr (TailorItemAnalysis) analysis = NULL;

  /* Every third item stays complete. */
  for (gsize i = 0; i < 601; i++)
    for (gsize j = 0; j < 19; j++)
      if (j % 3 != 0 && (i / j + i) % 7 < 2)
        tailor_answers_set (cohort->answers, i, j, TAILOR_MISSING);

  analysis = tailor_item_analysis_new (cohort->answers, context, NULL);
  for (gsize j = 0; j < 19; j++)
    {
      g_assert_cmpfloat_with_epsilon (analysis->item_h[j], plain_h (cohort->answers, j), 1e-9);
      g_assert_cmpfloat_with_epsilon (analysis->item_rest[j],
                                      plain_item_rest (cohort->answers, analysis->model, j), 1e-9);
    }
}

static void
test_errorless (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=guttman persons=70 items=70", 1);
  g_autoptr (TailorResult) result = tailor_test_run_job ("inspect", cohort->answers, "");

  g_assert_cmpfloat (tailor_result_get_value (result, "loevinger_h"), ==, 1);
  g_assert_cmpfloat (tailor_result_get_value (result, "guttman_errors"), ==, 0);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "kr20_answered"),
                                  tailor_result_get_value (result, "kr20"), 1e-9);
}

static void
test_notes (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=rasch persons=500 items=20", 2);
  g_autoptr (TailorResult) result = NULL;

  for (gsize i = 0; i < 500; i++)
    {
      tailor_answers_set (cohort->answers, i, 2, TAILOR_RIGHT);
      tailor_answers_set (cohort->answers, i, 6, -tailor_answers_get (cohort->answers, i, 6));
    }
  result = tailor_test_run_job ("inspect", cohort->answers, "");

  g_assert_cmpuint (result->notes->len, ==, 2);
  g_assert_true (tailor_test_has_note (result, "“I3” is constant"));
  g_assert_true (tailor_test_has_note (result, "“I7” is probably miskeyed"));
}

static void
test_degenerate (void)
{
  static const char *const cases[] = { "1",     "101",   "1 0 1",
                                       "11 11", ".. ..", "10 10 10 10 10 10 10 10 10 10" };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TailorAnswers) answers = tailor_test_answers (cases[i]);
      g_autoptr (TailorResult) result = tailor_test_run_job ("inspect", answers, "");

      g_assert_true (isnan (tailor_result_get_value (result, "kr20")));
      g_assert_nonnull (strstr (result->sentence, "to judge"));
    }
}

static void
test_classrooms (void)
{
  static const gsize sizes[] = { 15, 30, 300 };
  const TailorSamplePlan reversed = { TAILOR_SAMPLE_COMPLETE, 300, 20, 0, 1, 0.2, TRUE };

  for (gsize n = 0; n < G_N_ELEMENTS (sizes); n++)
    {
      const TailorSamplePlan sound = { TAILOR_SAMPLE_COMPLETE, sizes[n], 30, 0, 1, 0.2 };

      g_assert_cmpfloat (tailor_sample_measure (&sound, 150).false_miskeys, <=, 0.05);
    }
  g_assert_cmpfloat (tailor_sample_measure (&reversed, 150).found, >=, 0.9);
}

static void
test_every_design (void)
{
  for (TailorSampleDesign design = 0; design < TAILOR_N_SAMPLE_DESIGNS; design++)
    {
      TailorSamplePlan plan = { design, 600, 30, 8, 1.3 };
      const TailorSampleRates rates = tailor_sample_measure (&plan, 5);

      g_test_message ("Design %d: %.3f for %.3f", design, rates.reliability,
                      rates.true_reliability);
      g_assert_cmpfloat_with_epsilon (rates.reliability, rates.true_reliability, 0.06);
      g_assert_cmpfloat (rates.false_miskeys, ==, 0);

      plan.slope = 0;
      g_assert_cmpfloat (tailor_sample_measure (&plan, 5).reliability, <, 0.1);
    }
}

static void
test_noise_is_not_called_reliable (void)
{
  for (guint32 seed = 0; seed < 160; seed++)
    {
      const TailorSamplePlan plan = { seed % TAILOR_N_SAMPLE_DESIGNS, 10 + seed / 4, 6 + seed % 31,
                                      3 };
      g_auto (TailorSample) sample = tailor_sample_draw (&plan, seed);
      g_autoptr (TailorResult) result = tailor_test_run_job ("inspect", sample.answers, "");

      if (strstr (result->sentence, "to judge") == NULL
          && strstr (result->sentence, "not reliable") == NULL)
        g_test_fail_printf ("Seed %u: %s", seed, result->sentence);
    }
}

static void
test_design_is_shown (void)
{
  g_auto (TailorSample) sample =
      tailor_sample_draw (&(TailorSamplePlan){ TAILOR_SAMPLE_UNLINKED, 200, 20, 0, 1 }, 1);
  g_autoptr (TailorResult) result = tailor_test_run_job ("inspect", sample.answers, "");
  const TailorTable *booklets = tailor_result_find_table (result, TAILOR_INSPECT_BOOKLET_TABLE);
  g_autoptr (TailorAnswers) first = NULL;
  g_autoptr (TailorResult) alone = NULL;
  guint32 persons[100];

  g_assert_nonnull (strstr (result->sentence, "2 booklets of 10 items each"));
  g_assert_nonnull (
      strstr (result->sentence, "“I1” … “I10” (100 persons); “I11” … “I20” (100 persons)"));
  g_assert_nonnull (tailor_result_find_figure (result, TAILOR_INSPECT_DESIGN_FIGURE));
  g_assert_true (isnan (tailor_result_get_value (result, "kr20_answered")));

  for (guint32 i = 0; i < G_N_ELEMENTS (persons); i++)
    persons[i] = 2 * i;
  first = tailor_answers_select (sample.answers, persons, 100,
                                 (const guint32[]){ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 }, 10);
  alone = tailor_test_run_job ("inspect", first, "");
  g_assert_cmpfloat_with_epsilon (
      tailor_table_get_number (booklets, 0, tailor_table_find_column (booklets, "kr20")),
      tailor_result_get_value (alone, "kr20"), 1e-9);
}

/* On the first item everyone guesses but the ablest few. On the second, everyone guesses. */
static void
test_hard_item_is_sound (void)
{
  g_auto (TailorSample) sample =
      tailor_sample_draw (&(TailorSamplePlan){ TAILOR_SAMPLE_COMPLETE, 3000, 40, 0, 1.5 }, 1);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (TailorItemAnalysis) analysis = NULL;
  g_autofree TailorItemVerdict *verdicts = NULL;

  for (gsize i = 0; i < 3000; i++)
    for (gsize j = 0; j < 2; j++)
      {
        const double chance = j == 0 && sample.abilities[i] > 1.7 ? 0.5 : 0.2;

        tailor_answers_set_points (sample.answers, i, j, g_rand_double (random) < chance);
      }
  analysis = tailor_item_analysis_new (sample.answers, NULL, NULL);
  verdicts = tailor_judge_items (analysis);

  g_assert_cmpfloat (analysis->item_rest[0], <, 0.1);
  g_assert_cmpint (verdicts[0], ==, TAILOR_VERDICT_SOUND);
  g_assert_cmpint (verdicts[1], ==, TAILOR_VERDICT_WEAK);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Inspect/worked-example", test_worked_example);
  g_test_add_func ("/Tailor/Inspect/against-definitions", test_against_definitions);
  g_test_add_func ("/Tailor/Inspect/errorless", test_errorless);
  g_test_add_func ("/Tailor/Inspect/notes", test_notes);
  g_test_add_func ("/Tailor/Inspect/degenerate", test_degenerate);
  g_test_add_func ("/Tailor/Inspect/classrooms", test_classrooms);
  g_test_add_func ("/Tailor/Inspect/every-design", test_every_design);
  g_test_add_func ("/Tailor/Inspect/noise-is-not-called-reliable",
                   test_noise_is_not_called_reliable);
  g_test_add_func ("/Tailor/Inspect/design-is-shown", test_design_is_shown);
  g_test_add_func ("/Tailor/Inspect/hard-item-is-sound", test_hard_item_is_sound);

  return g_test_run ();
}
