#include "tailor-testing.h"
#include "io/import/tailor-import.h"
#include "simulation/tailor-baseline.h"

#include <glib/gstdio.h>

char *
tailor_test_shared_path (const char *relative_path)
{
  const char *folder = g_getenv ("TAILOR_SHARED");
  g_autofree char *path =
      g_build_filename (folder != NULL ? folder : "../shared", relative_path, NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);

  g_test_skip_printf ("%s is not in a shared folder beside the checkout", relative_path);

  return NULL;
}

void
tailor_test_set (TailorSettings *settings, const char *assignments)
{
  g_auto (GStrv) words = g_strsplit (assignments, " ", -1);

  for (gsize i = 0; words[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (words[i], "=", 2);

      if (parts[0] != NULL)
        tailor_settings_put (settings, parts[0], parts[1] != NULL ? parts[1] : "true");
    }
}

TailorCohort *
tailor_test_simulate (const char *assignments, guint64 seed)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (GError) error = NULL;
  TailorSimulation simulation;

  tailor_settings_add_group (settings, &tailor_simulation_settings);
  tailor_test_set (settings, assignments);
  tailor_simulation_init (&simulation, settings, &error);
  g_assert_no_error (error);

  return tailor_cohort_simulate (&simulation, &(TailorSeed){ seed }, NULL);
}

TailorAnswers *
tailor_test_answers (const char *rows)
{
  g_auto (GStrv) cells = g_strsplit (rows, " ", -1);
  TailorAnswers *answers = tailor_answers_new (g_strv_length (cells), strlen (cells[0]));

  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize j = 0; j < answers->n_items; j++)
      if (cells[i][j] != '.')
        tailor_answers_set (answers, i, j, cells[i][j] == '1' ? TAILOR_RIGHT : TAILOR_WRONG);
  tailor_answers_ensure_labels (answers);

  return answers;
}

void
tailor_test_assert_same_answers (const TailorAnswers *a, const TailorAnswers *b)
{
  g_autoptr (TailorAnswers) dense_a = tailor_answers_convert (a, TAILOR_STORAGE_DENSE);
  g_autoptr (TailorAnswers) dense_b = tailor_answers_convert (b, TAILOR_STORAGE_DENSE);
  const gsize size = a->n_persons * a->stride * sizeof (guint64);

  g_assert_cmpuint (a->n_persons, ==, b->n_persons);
  g_assert_cmpuint (a->n_items, ==, b->n_items);
  g_assert_cmpmem (dense_a->right, size, dense_b->right, size);
  g_assert_cmpmem (dense_a->wrong, size, dense_b->wrong, size);
}

TailorSettings *
tailor_test_method (const char *assignments)
{
  TailorSettings *settings = tailor_settings_new ();

  tailor_method_declare_settings (settings);
  tailor_test_set (settings, assignments);

  return settings;
}

TailorRequest *
tailor_test_request (const char *name, const TailorAnswers *answers, const char *assignments)
{
  TailorRequest *request = tailor_request_new (tailor_job_find (name));

  tailor_test_set (request->settings, assignments);
  if (answers != NULL)
    {
      g_autoptr (TailorDataset) dataset =
          tailor_dataset_new (TAILOR_DATASET_RESPONSES, "answers.csv");

      dataset->answers = tailor_answers_ref (answers);
      tailor_request_add_input (request, dataset);
    }

  return request;
}

TailorResult *
tailor_test_run_job (const char *name, const TailorAnswers *answers, const char *assignments)
{
  g_autoptr (TailorRequest) request = tailor_test_request (name, answers, assignments);
  g_autoptr (GError) error = NULL;
  TailorResult *result = tailor_request_run (request, NULL, &error);

  g_assert_no_error (error);

  return result;
}

gboolean
tailor_test_has_note (const TailorResult *result, const char *words)
{
  return tailor_notes_find (result->notes, words) != NULL;
}

TailorDataset *
tailor_test_load_shared (const char *relative_path, TailorDatasetKind kind)
{
  g_autofree char *path = tailor_test_shared_path (relative_path);
  g_autoptr (GFile) file = NULL;
  g_autoptr (GError) error = NULL;
  TailorDataset *dataset;

  if (path == NULL)
    return NULL;

  file = g_file_new_for_path (path);
  dataset = tailor_dataset_load (file, kind, NULL, NULL, &error);
  g_assert_no_error (error);

  return dataset;
}

static void
run_in_folder (gconstpointer data)
{
  g_autofree char *before = g_get_current_dir ();
  g_autofree char *folder = g_dir_make_tmp ("tailor-test-XXXXXX", NULL);
  g_autoptr (GDir) listing = NULL;
  const char *name;

  g_assert_no_errno (g_chdir (folder));
  ((GTestFunc) data) ();

  listing = g_dir_open (".", 0, NULL);
  while ((name = g_dir_read_name (listing)) != NULL)
    g_assert_no_errno (g_remove (name));
  g_assert_no_errno (g_chdir (before));
  g_assert_no_errno (g_rmdir (folder));
}

void
tailor_test_add_in_folder (const char *path, GTestFunc func)
{
  g_test_add_data_func (path, func, run_in_folder);
}

double
tailor_test_fixed_validity (const TailorAnswers *answers,
                            const double *positions,
                            double limit,
                            guint n_draws,
                            const TailorSeed *seed,
                            TailorContext *context)
{
  g_autoptr (TailorCriterion) criterion =
      tailor_criterion_new (positions, answers->n_persons, (TailorSets){ 0 });
  g_autoptr (TailorCohort) cohort = tailor_cohort_new_real (answers);
  g_autoptr (TailorBaseline) baseline = tailor_baseline_new (cohort, criterion);

  return tailor_baseline_validate (baseline, limit, n_draws, seed, context).value;
}
