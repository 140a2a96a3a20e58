/* How true a sitting's grades are. Simulated classes take 15 of 60 questions one by one, and each
 * grade is held against the person's share right on all 60. */

#include "core/tailor-statistics.h"
#include "tailor-live-testing.h"

#define N_PERSONS_IN_ALL 1200
#define LEAST_COVERAGE 0.9

static gboolean
report (const char *method, guint class_size)
{
  g_autofree char *settings = g_strdup_printf ("length=15 method=%s", method);
  g_autofree char *design =
      g_strdup_printf ("persons=%u items=60 model=3pl guessing=0.2", class_size);
  TailorMoments covered = { 0 }, misses = { 0 }, widths = { 0 }, validities = { 0 };

  for (guint seed = 1; seed <= MAX (N_PERSONS_IN_ALL / class_size, 8); seed++)
    {
      g_autoptr (TailorCohort) cohort = tailor_test_simulate (design, seed);
      g_autoptr (TailorQuestions) questions = tailor_test_questions (60);
      g_autoptr (TailorGrades) grades =
          tailor_test_grade_class (questions, cohort->answers, settings);
      g_autofree double *truths = g_new (double, class_size);
      g_autofree double *shares = g_new (double, class_size);

      tailor_answers_get_shares (cohort->answers, TAILOR_RIGHT, truths);
      for (guint i = 0; i < class_size; i++)
        {
          const TailorGrade *grade = &grades->grades[i];

          shares[i] = grade->share;
          tailor_moments_add (&covered, grade->lower <= truths[i] && truths[i] <= grade->upper);
          tailor_moments_add (&misses, grade->share - truths[i]);
          tailor_moments_add (&widths, (grade->upper - grade->lower) / 2);
        }
      tailor_moments_add (&validities, tailor_spearman (shares, truths, class_size));
    }

  g_print ("%-7s %5u %9.3f %10.3f %+7.3f %6.3f %9.3f\n", method, class_size, covered.mean,
           widths.mean, misses.mean, hypot (misses.mean, tailor_moments_get_sd (&misses)),
           tailor_moments_get_mean (&validities));

  return covered.mean >= LEAST_COVERAGE;
}

int
main (void)
{
  static const char *const methods[] = { "bayes", "tailor", "fixed" };
  static const guint sizes[] = { 1, 5, 10, 30, 150 };
  gboolean is_met = TRUE;

  tailor_init ();
  g_print ("method  class  coverage half-width    bias   RMSE  Spearman\n");
  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    for (gsize k = 0; k < G_N_ELEMENTS (sizes); k++)
      is_met &= report (methods[m], sizes[k]);

  return is_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
