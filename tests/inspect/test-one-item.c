/* Item analysis with partial credit and raw choices, and the job `item`. */

#include "core/tailor-statistics.h"
#include "io/import/tailor-import.h"
#include "plot/tailor-figure-highlight.h"
#include "stats/tailor-item-options.h"
#include "tailor-testing.h"

#define N_ITEMS 7

/* Item j is the sum of j % 3 + 1 right-or-wrong ones. */
static TailorAnswers *
make_points (gsize n_persons, guint64 seed)
{
  g_autofree char *assignments = g_strdup_printf ("model=2pl items=21 persons=%zu", n_persons);
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (assignments, seed);
  TailorAnswers *answers = tailor_answers_new (n_persons, N_ITEMS);

  tailor_answers_set_full_points (answers, (const guint8[]){ 1, 2, 3, 1, 2, 3, 1 });
  tailor_answers_ensure_labels (answers);
  for (gsize i = 0; i < n_persons; i++)
    for (gsize j = 0; j < N_ITEMS; j++)
      {
        guint points = 0;

        for (gsize k = 0; k <= j % 3; k++)
          points += tailor_answers_get_points (cohort->answers, i, 3 * j + k);
        tailor_answers_set_points (answers, i, j, points);
      }

  return answers;
}

/* With @sorted, the greatest covariance that the two items' margins allow. */
static double
covary (const TailorAnswers *answers, gsize j, gsize k, gboolean sorted)
{
  const gsize n = answers->n_persons;
  g_autofree double *x = g_new (double, n), *y = g_new (double, n);
  g_autofree guint32 *by_x = g_new (guint32, n), *by_y = g_new (guint32, n);
  double sum_x = 0, sum_y = 0, products = 0;

  for (gsize i = 0; i < n; i++)
    {
      sum_x += x[i] = tailor_answers_get_points (answers, i, j);
      sum_y += y[i] = tailor_answers_get_points (answers, i, k);
    }
  tailor_order (x, n, by_x);
  tailor_order (y, n, by_y);
  for (gsize i = 0; i < n; i++)
    products += sorted ? x[by_x[i]] * y[by_y[i]] : x[i] * y[i];

  return products / n - sum_x * sum_y / n / n;
}

/* Each figure is worked out from the items' covariances, by its textbook formula. */
static void
test_points (void)
{
  for (guint64 seed = 1; seed <= 5; seed++)
    {
      g_autoptr (TailorAnswers) answers = make_points (80, seed);
      g_autoptr (TailorItemAnalysis) analysis = tailor_item_analysis_new (answers, NULL, NULL);
      double rows[N_ITEMS] = { 0 }, total = 0, trace = 0, greatest = 0;

      for (gsize j = 0; j < N_ITEMS; j++)
        for (gsize k = 0; k < N_ITEMS; k++)
          {
            const double covariance = covary (answers, j, k, FALSE);

            total += covariance;
            trace += j == k ? covariance : 0;
            rows[j] += j != k ? covariance : 0;
            greatest += j != k ? covary (answers, j, k, TRUE) : 0;
          }

      g_assert_cmpfloat_with_epsilon (analysis->kr20, 7.0 / 6 * (1 - trace / total), 1e-9);
      g_assert_cmpfloat_with_epsilon (analysis->kr20_answered, analysis->kr20, 1e-9);
      g_assert_cmpfloat_with_epsilon (analysis->model->reliability, analysis->kr20, 1e-9);
      g_assert_cmpfloat_with_epsilon (analysis->h, (total - trace) / greatest, 1e-9);
      for (gsize j = 0; j < N_ITEMS; j++)
        {
          const double own = covary (answers, j, j, FALSE), rest = total - own - 2 * rows[j];

          g_assert_cmpfloat_with_epsilon (analysis->item_rest[j], rows[j] / sqrt (own * rest),
                                          1e-9);
          g_assert_cmpfloat_with_epsilon (analysis->item_alpha[j],
                                          6.0 / 5 * (1 - (trace - own) / rest), 1e-9);
        }
    }
}

/* Every right choice is B, and the wrong ones fall at random. The key of I1 is @first_key. */
static TailorDataset *
make_choices (char first_key, guint64 seed)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=300 items=20", seed);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) text = g_string_new ("id");
  g_autoptr (GBytes) bytes = NULL;

  for (gsize j = 0; j < 20; j++)
    g_string_append_printf (text, ",I%zu", j + 1);
  g_string_append (text, "\nKEY");
  for (gsize j = 0; j < 20; j++)
    g_string_append_printf (text, ",%c", j == 0 ? first_key : 'B');
  for (gsize i = 0; i < 300; i++)
    {
      g_string_append_printf (text, "\nP%zu", i);
      for (gsize j = 0; j < 20; j++)
        g_string_append_printf (text, ",%c",
                                tailor_answers_get_points (cohort->answers, i, j)
                                    ? 'B'
                                    : "ACD"[g_rand_int_range (random, 0, 3)]);
    }
  bytes = g_bytes_new (text->str, text->len);

  return tailor_import (&(TailorSource){ .bytes = bytes, .name = "choices.csv" },
                        TAILOR_DATASET_RESPONSES, NULL, NULL, NULL, NULL);
}

static void
test_likelier_key (void)
{
  gsize n_found = 0, n_false = 0;

  for (guint64 seed = 1; seed <= 40; seed++)
    {
      g_autoptr (TailorDataset) dataset = make_choices ('C', seed);
      g_autoptr (TailorItemAnalysis) analysis =
          tailor_item_analysis_new (dataset->answers, NULL, NULL);

      for (gsize j = 0; j < 20; j++)
        {
          g_autofree char *key = tailor_item_find_likelier_key (analysis, j);

          n_found += j == 0 && g_strcmp0 (key, "B") == 0;
          n_false += key != NULL && (j > 0 || !g_str_equal (key, "B"));
        }
    }

  g_test_message ("%zu found, %zu false", n_found, n_false);
  g_assert_cmpuint (n_found, >=, 32);
  g_assert_cmpuint (n_false, <=, 1);
}

static void
test_job (void)
{
  g_autoptr (TailorDataset) dataset = make_choices ('C', 1);
  g_autoptr (TailorResult) inspected = tailor_test_run_job ("inspect", dataset->answers, "");
  g_autoptr (TailorResult) first = tailor_test_run_job ("item", dataset->answers, "");
  g_autoptr (TailorRequest) request = tailor_test_request ("item", dataset->answers, "item=I2");
  g_autoptr (TailorResult) second = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_true (tailor_test_has_note (inspected, "another key: “I1 = B”"));
  g_assert_nonnull (strstr (first->sentence, "wrong key: the abler persons choose “B”"));
  g_assert_cmpuint (tailor_table_get_n_rows (first->tables->pdata[0]), ==, 4);
  g_assert_cmpfloat (tailor_result_get_value (first, "alpha_without"), >,
                     tailor_result_get_value (first, "alpha"));

  request->previous = tailor_result_ref (first);
  second = tailor_request_run (request, NULL, NULL);
  g_assert_true (second->detail == first->detail);
  g_assert_null (strstr (second->sentence, "wrong key"));

  tailor_settings_put (request->settings, "item", "I99");
  g_assert_null (tailor_request_run (request, NULL, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
}

/* In a test of five items, grouping by estimates would show a gap where there is none. */
static void
test_short_test_fits (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=5000 items=5", 1);
  g_autoptr (TailorResult) result = tailor_test_run_job ("item", cohort->answers, "item=I3");
  gsize n_layers, n_shown = 0;
  const TailorLayer *observed =
      &tailor_figure_get_layers (result->figures->pdata[0], 0, &n_layers)[1];

  for (gsize b = 0; b < observed->n; b++)
    if (!isnan (observed->x[b]))
      {
        g_assert_cmpfloat_with_epsilon (
            observed->y[b], tailor_item_probability (&cohort->bank->items[2], observed->x[b], NULL),
            0.06);
        n_shown++;
      }
  g_assert_cmpuint (n_shown, >=, 11);
}

static void
test_highlight (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=2pl persons=200 items=5", 1);
  g_autoptr (TailorResult) result = tailor_test_run_job ("calibrate", cohort->answers, "");
  const TailorFigure *curves = tailor_result_find_figure (result, "curves");
  g_autoptr (TailorFigure) marked = tailor_figure_highlight (curves, "I4");
  g_autoptr (TailorFigure) unmarked = tailor_figure_highlight (curves, "I9");
  gsize n;
  const TailorLayer *layers = tailor_figure_get_layers (marked, 0, &n);

  g_assert_true (unmarked == curves);
  g_assert_cmpuint (n, ==, 2);
  g_assert_cmpint (layers[0].emphasis, ==, TAILOR_EMPHASIS_FAINT);
  g_assert_cmpfloat (layers[1].paths[30], ==, layers[0].paths[30 * 5 + 3]);
  g_assert_cmpstr (tailor_figure_find_label (marked, layers[0].tag, 3), ==, "I4");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();

  g_test_add_func ("/Tailor/ItemAnalysis/points", test_points);
  g_test_add_func ("/Tailor/ItemOptions/likelier-key", test_likelier_key);
  g_test_add_func ("/Tailor/ItemJob/choices", test_job);
  g_test_add_func ("/Tailor/ItemJob/short-test-fits", test_short_test_fits);
  g_test_add_func ("/Tailor/Figure/highlight", test_highlight);

  return g_test_run ();
}
