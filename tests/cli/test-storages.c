/* Every job gives the same result on the same answers, whether they are dense or compact. */

#include <math.h>

#include "data/tailor-answers-builder.h"
#include "tailor-testing.h"

/* Sums that are taken in another order differ in their last bits, and iterations carry that on. */
#define TOLERANCE 1e-3
#define N_PERSONS 120
#define N_ITEMS 132

typedef struct
{
  const char *name;
  gboolean has_booklets; /* Else each person has items of their own. */
  guint8 full_points;
} Design;

static const Design designs[] = {
  { "scattered", FALSE, 1 },
  { "booklets", TRUE, 1 },
  { "points", FALSE, 2 },
};

/* Those of them that a job has keep its run short, or let it run at all. */
static const char *const usual_settings[][2] = {
  { "replications", "1" },    { "bootstrap", "0" },       { "length", "4" },
  { "group-column", "half" }, { "groups", "equivalent" },
};

/* The answers reach into three words of a row, and most rows leave one of them empty. The last
 * person and the last item have no answer. */
static TailorAnswers *
draw (const Design *design, TailorStorage storage)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (TailorLabels) halves = tailor_labels_new ();
  guint8 full_points[N_ITEMS];
  TailorAnswersBuilder *builder = tailor_answers_builder_new (
      N_PERSONS, N_ITEMS,
      design->full_points > 1 ? memset (full_points, design->full_points, N_ITEMS) : NULL, 0);
  TailorAnswers *answers;

  for (gsize i = 0; i + 1 < N_PERSONS; i++)
    for (gsize k = 0; k < 8; k++)
      {
        const gsize place =
            design->has_booklets ? 6 * (i % 3) + k : (gsize) g_rand_int_range (random, 0, 20);
        const double share =
            ((double) i / N_PERSONS + (place % 5) / 5.0 + g_rand_double (random)) / 3;

        tailor_answers_builder_add (builder, i, N_ITEMS - 2 - 6 * place,
                                    share * (design->full_points + 1));
      }
  answers = tailor_answers_builder_end (builder, storage);
  tailor_answers_ensure_labels (answers);
  for (gsize i = 0; i < N_PERSONS; i++)
    tailor_labels_append (halves, i % 2 == 0 ? "even" : "odd", -1);
  answers->person_variables = tailor_attributes_new (N_PERSONS);
  tailor_attributes_add (answers->person_variables, "half", halves);

  return answers;
}

/* Returns: (transfer full) (nullable). A job of two files gets the answers twice. */
static TailorResult *
run (const TailorJobClass *job, const char *method, const TailorAnswers *answers, GError **error)
{
  g_autoptr (TailorRequest) request = tailor_test_request (job->name, answers, "");

  for (guint n = 1; n < job->min_inputs; n++)
    tailor_request_add_input (request, tailor_request_get_input (request, 0));
  for (gsize s = 0; s < G_N_ELEMENTS (usual_settings); s++)
    if (tailor_settings_find (request->settings, usual_settings[s][0]) != NULL)
      tailor_settings_put (request->settings, usual_settings[s][0], usual_settings[s][1]);
  if (method != NULL)
    tailor_settings_put (request->settings, "method", method);

  return tailor_request_run (request, NULL, error);
}

static void
compare_tables (const char *what, const TailorTable *dense, const TailorTable *compact)
{
  g_assert_cmpuint (tailor_table_get_n_rows (dense), ==, tailor_table_get_n_rows (compact));
  g_assert_cmpuint (tailor_table_get_n_columns (dense), ==, tailor_table_get_n_columns (compact));
  for (gsize c = 0; c < tailor_table_get_n_columns (dense); c++)
    {
      const TailorColumn *column = tailor_table_get_column (dense, c);

      for (gsize row = 0;
           column->kind != TAILOR_COLUMN_TEXT && strstr (column->key, "seconds") == NULL
           && row < tailor_table_get_n_rows (dense);
           row++)
        {
          const double a = tailor_table_get_number (dense, row, c),
                       b = tailor_table_get_number (compact, row, c);

          if (!(a == b || (isnan (a) && isnan (b)) || fabs (a - b) <= TOLERANCE * (1 + fabs (a))))
            {
              g_test_message ("%s differs in %s, row %zu: %g when dense and %g when compact", what,
                              column->key, row, a, b);
              g_test_fail ();
              break;
            }
        }
    }
}

/* Returns whether the job ran. */
static gboolean
compare_runs (const TailorJobClass *job,
              const char *method,
              const TailorAnswers *dense,
              const TailorAnswers *compact)
{
  g_autofree char *what = g_strjoin (" ", job->name, method, NULL);
  g_autoptr (GError) dense_error = NULL;
  g_autoptr (GError) compact_error = NULL;
  g_autoptr (TailorResult) a = run (job, method, dense, &dense_error);
  g_autoptr (TailorResult) b = run (job, method, compact, &compact_error);

  g_test_message ("%s: %s", what, a != NULL ? "ran" : dense_error->message);
  g_assert_cmpstr (a != NULL ? NULL : dense_error->message, ==,
                   b != NULL ? NULL : compact_error->message);
  if (a == NULL || b == NULL)
    return FALSE;

  g_assert_cmpuint (a->notes->len, ==, b->notes->len);
  g_assert_cmpuint (a->tables->len, ==, b->tables->len);
  compare_tables (what, a->values, b->values);
  for (guint t = 0; t < a->tables->len; t++)
    compare_tables (what, a->tables->pdata[t], b->tables->pdata[t]);

  return TRUE;
}

static void
test_design (gconstpointer design)
{
  g_autoptr (TailorAnswers) dense = draw (design, TAILOR_STORAGE_DENSE);
  g_autoptr (TailorAnswers) compact = draw (design, TAILOR_STORAGE_COMPACT);
  guint n_ran = 0;

  for (const TailorJobClass *const *job = tailor_job_list (); *job != NULL; job++)
    if ((*job)->input_kinds & TAILOR_DATASET_RESPONSES)
      n_ran += compare_runs (*job, NULL, dense, compact);
  g_assert_cmpuint (n_ran, >=, 10);
  for (const TailorMethodClass *const *method = tailor_method_list (); *method != NULL; method++)
    g_assert_true (compare_runs (tailor_job_find ("replay"), (*method)->name, dense, compact));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  for (gsize d = 0; d < G_N_ELEMENTS (designs); d++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/Storages/", designs[d].name, NULL);

      g_test_add_data_func (path, &designs[d], test_design);
    }

  return g_test_run ();
}
