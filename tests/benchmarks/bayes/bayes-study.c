#include "bayes-study.h"

#include "core/tailor-statistics.h"
#include "io/import/tailor-import.h"
#include "simulation/tailor-baseline.h"
#include "tailoring/tailor-runner.h"

TailorDataset *
load_real_test (const char *name)
{
  const char *shared = g_getenv ("TAILOR_SHARED");
  g_autofree char *path =
      g_strdup_printf ("%s/data/responses/%s.csv", shared != NULL ? shared : "../shared", name);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  TailorDataset *dataset = tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, NULL, &error);

  if (dataset == NULL)
    g_print ("Skipped: %s\n", error->message);

  return dataset;
}

Split
split_draw (const TailorAnswers *answers, gsize n_persons, const TailorSeed *seed)
{
  const gsize n_held = answers->n_items / 3, n_pool = answers->n_items - n_held;
  g_autofree guint32 *persons = g_new (guint32, answers->n_persons);
  g_autofree guint32 *items = g_new (guint32, answers->n_items);
  g_autoptr (TailorAnswers) held = NULL;
  g_autoptr (TailorAnswers) pool = NULL;
  Split self = { *seed, .criterion = g_new (double, n_persons) };
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_HELD_OUT, 0);
  tailor_random_sample (&random, persons, answers->n_persons, n_persons);
  tailor_random_sample (&random, items, answers->n_items, n_held);
  held = tailor_answers_select (answers, persons, n_persons, items, n_held);
  pool = tailor_answers_select (answers, persons, n_persons, items + n_held, n_pool);
  tailor_answers_get_shares (held, TAILOR_RIGHT, self.criterion);
  self.pool = tailor_cohort_new_real (pool);

  return self;
}

void
split_clear (Split *self)
{
  tailor_cohort_unref (self->pool);
  g_free (self->criterion);
}

double
split_judge_bayes (const Split *self, gsize length)
{
  const TailorAnswers *answers = self->pool->answers;
  g_autofree char *method = g_strdup_printf ("method=bayes length=%zu", length);
  g_autoptr (TailorSettings) settings = tailor_test_method (method);
  g_autoptr (TailorRunner) runner = tailor_runner_new (
      settings, answers->n_persons, answers->n_items, TAILOR_RECORD_OUTCOME, NULL, NULL);
  const TailorOutcome *outcome = tailor_runner_run (runner, self->pool, &self->seed, NULL);

  return tailor_spearman (self->criterion, outcome->estimates.person_scores, answers->n_persons);
}

double
split_judge_fixed (const Split *self, gsize length)
{
  return tailor_test_fixed_validity (self->pool->answers, self->criterion, length, FIXED_DRAWS,
                                     &self->seed, NULL);
}
