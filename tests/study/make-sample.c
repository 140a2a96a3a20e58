/* Writes a project with a result of every job that has one, from simulated answers.
 *
 *   ninja -C build tests/study/make-sample
 *   build/tests/study/make-sample tests/study/format-2.tailor
 *
 * The sample of a format that has been released is never made again: test-sample.c is there to show
 * that it still opens. For a new format, write another file. */

#include "tailor-study-testing.h"

static const struct
{
  const char *page;
  const char *job;
  gboolean on_answers;
  const char *assignments;
} pages[] = {
  { "run", "simulate", FALSE, "persons=12 items=10 seed=3" },
  { "replay", "replay", TRUE, "method=bayes length=3" },
  { "imply", "imply", TRUE, "" },
  { "supermatrix", "supermatrix", TRUE, "" },
  { "compare", "compare", FALSE, "persons=40 items=10 method=tailor,fixed replications=4" },
  { "efficiency", "efficiency", TRUE, "y=odd x=even bootstrap=0" },
  { "study", "study", FALSE, "preset=cudeck-1979 replications=4" },
  { "subsamples", "study", TRUE, "persons=1,30 items=6 method=tailor,cat replications=2" },
  { "data", "inspect", TRUE, "" },
  { "calibrate", "calibrate", TRUE, "model=2pl" },
  { "cat", "replay", TRUE, "method=cat length=3" },
  { "assemble", "assemble", TRUE, "length=5" },
};

static TailorDataset *
new_answers (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=200 items=12", 1);
  TailorDataset *dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, "answers.csv");

  dataset->answers = tailor_answers_ref (cohort->answers);
  tailor_settings_put (dataset->import, "missing-codes", "9");

  return dataset;
}

static void
add_other_datasets (TailorProject *project)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl items=4", 2);
  g_autoptr (TailorDataset) bank = tailor_dataset_new (TAILOR_DATASET_BANK, "bank.csv");
  g_autoptr (TailorDataset) scores = tailor_dataset_new (TAILOR_DATASET_SCORES, "scores.csv");
  const double counts[] = { 2, 9, 14, 5 };

  bank->bank = tailor_bank_ref (cohort->bank);
  scores->score_counts = g_memdup2 (counts, sizeof counts);
  scores->top_score = G_N_ELEMENTS (counts) - 1;
  tailor_project_add_dataset (project, bank);
  tailor_project_add_dataset (project, scores);
}

int
main (int argc, char **argv)
{
  g_autoptr (TailorProject) project = tailor_project_new ();
  g_autoptr (TailorDataset) answers = NULL;
  g_autoptr (GFile) file = NULL;
  g_autoptr (GError) error = NULL;

  if (argc != 2)
    {
      g_printerr ("Usage: make-sample FILE\n");
      return 2;
    }

  g_setenv ("LC_ALL", "C.UTF-8", TRUE);
  tailor_init ();
  answers = new_answers ();
  tailor_project_add_dataset (project, answers);
  add_other_datasets (project);
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      g_autoptr (TailorRequest) request =
          tailor_test_request (pages[i].job, NULL, pages[i].assignments);
      g_autoptr (TailorResult) result = NULL;

      if (pages[i].on_answers)
        tailor_request_add_input (request, answers);
      result = tailor_test_run_on_threads (request, 1);
      tailor_project_add_page (project, pages[i].page, request, request, result, NULL);
    }

  file = g_file_new_for_commandline_arg (argv[1]);
  tailor_project_save (project, file, NULL, &error);
  g_assert_no_error (error);

  return 0;
}
