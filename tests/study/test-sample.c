/* The sample of each format, written by make-sample.c, must open in every later version. Each
 * test is given the name of the file. */

#include "commands/assemble/tailor-assemble.h"
#include "commands/run/tailor-run.h"
#include "tailor-study-testing.h"

static TailorProject *
open_sample (const char *name)
{
  g_autoptr (GFile) file =
      g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "study", name, NULL));
  g_autoptr (GError) error = NULL;
  TailorProject *project = tailor_project_load (file, NULL, &error);

  g_assert_no_error (error);

  return project;
}

static void
test_datasets (gconstpointer name)
{
  g_autoptr (TailorProject) project = open_sample (name);
  const TailorDataset *answers = project->datasets->pdata[0];
  const TailorDataset *bank = project->datasets->pdata[1];
  const TailorDataset *scores = project->datasets->pdata[2];

  g_assert_cmpuint (project->datasets->len, ==, 3);
  g_assert_cmpstr (answers->name, ==, "answers.csv");
  g_assert_cmpstr (tailor_settings_get_text (answers->import, "missing-codes"), ==, "9");
  g_assert_cmpuint (tailor_answers_count (answers->answers), ==, 200 * 12);
  g_assert_cmpstr (tailor_labels_get (answers->answers->person_labels, 199), ==, "P200");
  g_assert_cmpfloat (bank->bank->items[3].c, ==, 0.2);
  g_assert_cmpfloat (scores->score_counts[2], ==, 14);
}

static void
test_values (gconstpointer name)
{
  static const struct
  {
    const char *page;
    const char *key;
    double value;
  } expected[] = {
    { "run", "responses", 64 },
    { "run", "tau_b", 0.9692234 },
    { "replay", "responses", 600 },
    { "imply", "observed", 2400 },
    { "supermatrix", "contradicted", 371 },
    { "compare", "replications", 4 },
    { "efficiency", "y.items", 6 },
    { "study", "share_asked", 0.4849826 },
    { "subsamples", "failed", 2 },
    { "data", "kr20", 0.7513501 },
    { "calibrate", "n_items", 12 },
  };
  g_autoptr (TailorProject) project = open_sample (name);

  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      const TailorProjectPage *page = tailor_project_find_page (project, expected[i].page);

      g_assert_true (page->origin->job == page->result->job);
      g_assert_true (g_str_has_prefix (page->result->command, "tailor-cli "));
      g_assert_cmpuint (page->result->tables->len, >, 0);
      g_assert_cmpfloat_with_epsilon (tailor_result_get_value (page->result, expected[i].key),
                                      expected[i].value, 1e-7);
    }

  g_assert_cmpfloat_with_epsilon (
      tailor_result_get_value (tailor_project_find_page (project, "calibrate")->result,
                               "log_likelihood"),
      -1132.9, 0.5);
  g_assert_cmpfloat (
      tailor_test_get_number (tailor_project_find_page (project, "efficiency")->result, "curve", 49,
                              "re"),
      >, 1);
}

static void
test_run (gconstpointer name)
{
  g_autoptr (TailorProject) project = open_sample (name);
  const TailorResult *result = tailor_project_find_page (project, "run")->result;
  const TailorRun *run = tailor_result_get_run (result);
  g_autoptr (TailorAnswers) seen =
      tailor_log_rebuild_seen (run->log, tailor_log_get_n_rounds (run->log));

  g_assert_cmpuint (tailor_answers_count (seen), ==, 64);
  g_assert_cmpuint (tailor_figure_get_n_panels (tailor_result_find_figure (result, "fill")), ==, 1);
}

static void
test_study (gconstpointer name)
{
  g_autoptr (TailorProject) project = open_sample (name);
  const TailorProjectPage *page = tailor_project_find_page (project, "study");
  const TailorStudy *study = tailor_result_get_study (page->result);
  g_autoptr (TailorRequest) request = tailor_study_new_request (study->design, page->origin);
  g_autoptr (TailorResult) continued = NULL;
  TailorMeasures stored, kept;

  tailor_settings_put (request->settings, "replications", "6");
  request->previous = tailor_result_ref (page->result);
  continued = tailor_test_run_on_threads (request, 1);
  tailor_study_read_row (study, 35, &stored);
  tailor_study_read_row (tailor_result_get_study (continued), 35, &kept);

  g_assert_cmpuint (study->n_units, ==, 36);
  g_assert_cmpuint (tailor_result_get_study (continued)->n_units, ==, 54);
  g_assert_cmpfloat_with_epsilon (stored.tau_b, 0.99, 0.01);
  g_assert_cmpmem (&stored, sizeof stored, &kept, sizeof kept);
}

static void
test_assembled_form (gconstpointer name)
{
  g_autoptr (TailorProject) project = open_sample (name);
  g_autoptr (GPtrArray) items =
      tailor_assemble_result_list_items (tailor_project_find_page (project, "assemble")->result, 0);

  g_assert_cmpuint (items->len, ==, 5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();

  g_test_add_data_func ("/Tailor/Sample/format-1/datasets", "format-1.tailor", test_datasets);
  g_test_add_data_func ("/Tailor/Sample/format-2/datasets", "format-2.tailor", test_datasets);
  g_test_add_data_func ("/Tailor/Sample/format-1/values", "format-1.tailor", test_values);
  g_test_add_data_func ("/Tailor/Sample/format-2/values", "format-2.tailor", test_values);
  g_test_add_data_func ("/Tailor/Sample/format-1/run", "format-1.tailor", test_run);
  g_test_add_data_func ("/Tailor/Sample/format-2/run", "format-2.tailor", test_run);
  g_test_add_data_func ("/Tailor/Sample/format-1/study", "format-1.tailor", test_study);
  g_test_add_data_func ("/Tailor/Sample/format-2/study", "format-2.tailor", test_study);
  g_test_add_data_func ("/Tailor/Sample/format-2/form", "format-2.tailor", test_assembled_form);

  return g_test_run ();
}
