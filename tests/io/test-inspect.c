#include "commands/data/tailor-inspect.h"
#include "core/tailor-statistics.h"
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
plain_item_rest (const TailorAnswers *answers, gsize item)
{
  g_autofree double *x = g_new (double, answers->n_persons);
  g_autofree double *rest = g_new (double, answers->n_persons);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorAnswer answer = tailor_answers_get (answers, i, item);
      const double right = tailor_answers_count_right (answers, i);

      x[i] = answer == TAILOR_MISSING ? NAN : (double) (answer == TAILOR_RIGHT);
      rest[i] = (right - x[i]) / (right + tailor_answers_count_wrong (answers, i) - 1);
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
      g_assert_cmpfloat_with_epsilon (analysis->item_rest[j], plain_item_rest (cohort->answers, j),
                                      1e-9);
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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Inspect/worked-example", test_worked_example);
  g_test_add_func ("/Tailor/Inspect/against-definitions", test_against_definitions);
  g_test_add_func ("/Tailor/Inspect/errorless", test_errorless);
  g_test_add_func ("/Tailor/Inspect/notes", test_notes);
  g_test_add_func ("/Tailor/Inspect/degenerate", test_degenerate);

  return g_test_run ();
}
