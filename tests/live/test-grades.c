/* The grades of simulated classes, against their answers to all the questions. */

#include "core/tailor-statistics.h"
#include "live/tailor-sitting-setup.h"
#include "tailor-live-testing.h"

static TailorGrades *
grade (const TailorCohort *cohort, const char *assignments)
{
  g_autoptr (TailorQuestions) questions = tailor_test_questions (cohort->answers->n_items);

  return tailor_test_grade_class (questions, cohort->answers, assignments);
}

static void
test_intervals (void)
{
  static const char *const methods[] = { "length=12", "length=12 method=tailor",
                                         "length=12 method=fixed" };
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=100 items=40 model=2pl", 1);
  double truths[100], shares[100];

  tailor_answers_get_shares (cohort->answers, TAILOR_RIGHT, truths);
  for (gsize m = 0; m < G_N_ELEMENTS (methods); m++)
    {
      g_autoptr (TailorGrades) grades = grade (cohort, methods[m]);
      guint n_covered = 0;
      double mean_width = 0;

      for (gsize i = 0; i < 100; i++)
        {
          const TailorGrade *found = &grades->grades[i];

          shares[i] = found->share;
          n_covered += found->lower <= truths[i] && truths[i] <= found->upper;
          mean_width += (found->upper - found->lower) / 100;
          if (i > 0)
            g_assert_cmpint (found->rank<found[-1].rank, ==, found->share> found[-1].share);
        }
      g_assert_cmpuint (n_covered, >=, 85);
      g_assert_cmpfloat (mean_width, <, 0.5);
      g_assert_cmpfloat (tailor_pearson (shares, truths, 100), >, 0.8);
      g_assert_cmpfloat (grades->reliability, >, 0.7);
      g_assert_nonnull (grades->learned_bank);
    }
}

/* A small class is ranked only where everybody has answered everything. */
static void
test_small_class (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=4 items=10 model=2pl", 1);
  g_autoptr (TailorGrades) tailored = grade (cohort, "length=5");
  g_autoptr (TailorGrades) whole = grade (cohort, "length=10");
  double truths[4];

  tailor_answers_get_shares (cohort->answers, TAILOR_RIGHT, truths);
  g_assert_true (tailored->is_too_small);
  g_assert_false (whole->is_too_small);
  for (gsize i = 0; i < 4; i++)
    {
      g_assert_true (isnan (tailored->grades[i].rank));
      g_assert_cmpfloat (whole->grades[i].lower, ==, truths[i]);
      g_assert_cmpfloat (whole->grades[i].upper, ==, truths[i]);
    }
}

static void
test_authors_difficulties (void)
{
  g_autoptr (TailorQuestions) questions = tailor_test_questions (3);
  g_autoptr (TailorSettings) settings = tailor_test_sitting_settings ("");
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorSittingRecord) record = NULL;

  questions->questions[1].difficulty = 1;
  record = tailor_sitting_setup_new (questions, settings, notes, NULL);
  g_assert_false (tailor_item_is_usable (&record->prior_bank->items[0]));
  g_assert_cmpfloat (record->prior_bank->items[1].b, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Grades/intervals", test_intervals);
  g_test_add_func ("/Tailor/Grades/small-class", test_small_class);
  g_test_add_func ("/Tailor/Grades/authors-difficulties", test_authors_difficulties);

  return g_test_run ();
}
