/* The `equate` job, on simulated forms whose true conversion is known. */

#include "equating/tailor-equating-design.h"
#include "irt/tailor-linking.h"
#include "tailor-testing.h"

#define LINKED TAILOR_GROUPS_DIFFERENT, .gap = 0.5, .n_common = 12, .harder = 0.4

static TailorEquatingSample *
draw (TailorEquatingDesign design)
{
  return tailor_equating_sample_new (&design, 1);
}

/* There is no bootstrap unless @assignments ask for one. */
static TailorRequest *
new_request (const TailorEquatingSample *sample, const char *assignments)
{
  TailorRequest *request = tailor_equating_sample_request (sample, "bootstrap=0");

  tailor_test_set (request->settings, assignments);

  return request;
}

/* @request is (transfer full). */
static TailorResult *
run (TailorRequest *request)
{
  g_autoptr (GError) error = NULL;
  TailorResult *result = tailor_request_run (request, NULL, &error);

  g_assert_no_error (error);
  tailor_request_free (request);

  return result;
}

/* @request is (transfer full). */
static void
assert_refused (TailorRequest *request, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (tailor_request_run (request, NULL, &error));
  if (strstr (error->message, words) == NULL)
    g_test_fail_printf ("“%s” does not say “%s”", error->message, words);
  tailor_request_free (request);
}

/* Replaces the file of @side by an empty one of @kind. Returns: (transfer none) */
static TailorDataset *
replace_input (TailorRequest *request, TailorTestSide side, TailorDatasetKind kind)
{
  gpointer *input = &request->inputs->pdata[side == TAILOR_X ? 0 : 1];

  tailor_dataset_unref (*input);
  *input = tailor_dataset_new (kind, tailor_side_get_name (side));

  return *input;
}

/* X's bank is on a scale of its own, from which the link is 2 θ - 1. */
static TailorRequest *
new_bank_request (const TailorEquatingSample *sample, const char *assignments)
{
  TailorRequest *request = new_request (sample, assignments);

  replace_input (request, TAILOR_X, TAILOR_DATASET_BANK)->bank =
      tailor_link_convert_bank ((TailorLink){ 0.5, 0.5 }, sample->banks[TAILOR_X]);
  replace_input (request, TAILOR_Y, TAILOR_DATASET_BANK)->bank =
      tailor_bank_ref (sample->banks[TAILOR_Y]);

  return request;
}

static const double *
get_column (const TailorResult *result, const char *name, const char *key)
{
  const TailorTable *table = tailor_result_find_table (result, name);

  return tailor_table_get_numbers (table, tailor_table_find_column (table, key));
}

static double
get_error (const TailorEquatingSample *sample, const TailorResult *result)
{
  return sqrt (
      tailor_equating_sample_judge (sample, get_column (result, "conversion", "equivalent")));
}

static void
test_different_groups (void)
{
  g_autoptr (TailorEquatingSample) sample = draw ((TailorEquatingDesign){ "", LINKED });
  g_autoptr (TailorResult) result = run (new_request (sample, "bootstrap=12"));
  g_autoptr (TailorResult) apart = run (new_request (sample, "link=haebara"));
  g_autoptr (TailorResult) tucker = run (new_request (sample, "method=tucker"));
  const TailorBank *bank = result->detail;

  /* One sample may err by twice the usual 0.2. The benchmark holds the average to its target. */
  g_assert_cmpfloat (get_error (sample, result), <, 0.4);
  g_assert_cmpfloat (get_error (sample, apart), <, 0.4);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "link_b"), -0.5, 0.1);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "mean_se"), 0.17, 0.08);
  g_assert_true (g_str_has_prefix (result->sentence, "Form X is harder than form Y."));
  g_assert_null (strstr (result->sentence, "warnings"));
  g_assert_false (tailor_test_has_note (result, "passage"));
  g_assert_true (tailor_test_has_note (tucker, "takes part of such a gap"));

  g_assert_cmpuint (bank->n_items, ==, 68);
  g_assert_cmpstr (tailor_labels_get (bank->labels, 40), ==, "X13");
  g_assert_cmpfloat_with_epsilon (bank->items[40].b, sample->banks[TAILOR_X]->items[12].b - 0.5,
                                  0.3);
  g_assert_cmpfloat (
      get_column (result, "persons", "equivalent")[0], ==,
      get_column (result, "conversion",
                  "equivalent")[tailor_answers_count_right (sample->answers[TAILOR_X], 0)]);
  g_assert_cmpfloat (get_column (result, "persons", "equivalent")[2000], ==,
                     tailor_answers_count_right (sample->answers[TAILOR_Y], 0));
}

static void
test_drift (void)
{
  g_autoptr (TailorEquatingSample) sample =
      draw ((TailorEquatingDesign){ "", LINKED, .n_drifting = 3, .drift = 0.9 });
  g_autoptr (TailorResult) result = run (new_request (sample, ""));
  g_autoptr (TailorResult) kept = run (new_request (sample, "keep-drifting=true"));
  g_autoptr (TailorResult) of_banks = run (new_bank_request (sample, ""));

  for (gsize c = 0; c < 12; c++)
    {
      g_assert_cmpfloat (get_column (result, "anchor", "linking")[c], ==, c >= 3);
      g_assert_cmpfloat (get_column (of_banks, "anchor", "linking")[c], ==, c >= 3);
    }
  g_assert_cmpfloat (get_error (sample, result), <, 0.35);
  g_assert_cmpfloat (get_error (sample, kept), >, 0.8);
  g_assert_cmpstr (tailor_labels_get (((TailorBank *) result->detail)->labels, 40), ==, "C1 (X)");
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (of_banks, "link_a"), 2, 1e-6);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (of_banks, "link_b"), -1, 1e-6);
}

static void
test_passages (void)
{
  g_autoptr (TailorEquatingSample) sample =
      draw ((TailorEquatingDesign){ "", LINKED, .passages = 1 });
  g_autoptr (TailorResult) result = run (new_request (sample, ""));

  g_assert_true (tailor_test_has_note (result, "passage"));
}

static void
test_bad_links (void)
{
  g_autoptr (TailorEquatingSample) sample =
      draw ((TailorEquatingDesign){ "", LINKED, .n_persons = 500 });
  const char *const strangers = "common-list=X13:X24=Y13:Y24";
  TailorRequest *request;

  assert_refused (new_request (sample, "common-items=false"), "two or more common items");
  assert_refused (new_request (sample, "leave-out=C2:C12"), "Nothing links");
  assert_refused (new_request (sample, "leave-out=X13"), "not a common item");
  assert_refused (new_request (sample, "common-list=1:40 external-anchor=true"), "none to score");
  assert_refused (new_request (sample, "common-list=C1"), "just one");
  assert_refused (new_request (sample, "link=none"), "not on one scale");
  assert_refused (new_request (sample, strangers), "too badly linked");
  assert_refused (new_bank_request (sample, strangers), "too badly linked");
  assert_refused (new_bank_request (sample, "method=tucker"), "no observed scores");
  assert_refused (new_bank_request (sample, "link=concurrent"), "answers to both forms");

  request = new_bank_request (sample, "common-items=false");
  tailor_settings_put (request->settings, "groups", NULL);
  assert_refused (request, "on one scale?");

  /* Everyone tosses a coin for the common items. */
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    for (gsize i = 0; i < 500; i++)
      for (gsize j = 0; j < 12; j++)
        tailor_answers_set (sample->answers[side], i, j,
                            (i * 2654435761U >> (j + 8)) & 1 ? TAILOR_RIGHT : TAILOR_WRONG);
  assert_refused (new_request (sample, "keep-drifting=true"), "do not measure the same");
}

static void
test_threads (void)
{
  g_autoptr (TailorEquatingSample) sample =
      draw ((TailorEquatingDesign){ "", LINKED, .n_persons = 200, .missing = 0.05 });
  g_autoptr (TailorContext) context = tailor_context_new (3, NULL);
  const char *const choices[] = { "bootstrap=6", "bootstrap=6 method=frequency-estimation" };

  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    {
      g_autoptr (TailorRequest) request = new_request (sample, choices[i]);
      g_autoptr (TailorResult) serial = tailor_request_run (request, NULL, NULL);
      g_autoptr (TailorResult) parallel = tailor_request_run (request, context, NULL);

      g_assert_cmpfloat (get_column (serial, "conversion", "se")[20], >, 0);
      g_assert_cmpmem (get_column (serial, "conversion", "se"), 41 * sizeof (double),
                       get_column (parallel, "conversion", "se"), 41 * sizeof (double));
    }
}

static void
test_external_anchor (void)
{
  g_autoptr (TailorEquatingSample) sample = draw ((TailorEquatingDesign){ "", LINKED });
  g_autoptr (TailorResult) result = run (new_request (sample, "external-anchor=true"));
  g_autoptr (TailorResult) levine =
      run (new_request (sample, "external-anchor=true method=levine"));

  g_assert_cmpuint (tailor_table_get_n_rows (result->tables->pdata[0]), ==, 29);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (levine, "mean_equivalent"),
                                  tailor_result_get_value (result, "mean_equivalent"), 0.25);
}

static void
test_score_tables (void)
{
  g_autoptr (TailorEquatingSample) sample =
      draw ((TailorEquatingDesign){ "", TAILOR_GROUPS_EQUIVALENT, .n_x = 20, .n_y = 30 });
  g_autoptr (TailorResult) of_answers = run (new_request (sample, "method=equipercentile"));
  g_autoptr (TailorResult) of_table = NULL;
  TailorRequest *request = new_request (sample, "bootstrap=20");
  TailorDataset *table = replace_input (request, TAILOR_X, TAILOR_DATASET_SCORES);
  TailorRequest *different;

  table->top_score = 20;
  table->score_counts = g_new0 (double, 21);
  for (gsize i = 0; i < 2000; i++)
    table->score_counts[tailor_answers_count_right (sample->answers[TAILOR_X], i)]++;
  different = tailor_request_copy (request);
  tailor_settings_put (different->settings, "groups", "different");
  assert_refused (different, "Nothing links");

  of_table = run (request);
  g_assert_cmpfloat (get_error (sample, of_table), ==, get_error (sample, of_answers));
  g_assert_cmpfloat (get_error (sample, of_table), <, 0.5);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (of_table, "mean_se"), 0.22, 0.1);
  g_assert_null (of_table->detail);
}

/* X was given with too little time: a third of its group got nothing in its second half. */
static void
test_misfit (void)
{
  g_autoptr (TailorEquatingSample) sample = draw ((TailorEquatingDesign){ "", TAILOR_GROUPS_SAME });
  g_autoptr (TailorResult) fitting = run (new_request (sample, ""));
  g_autoptr (TailorResult) speeded = NULL;

  for (gsize i = 0; i < 2000; i += 3)
    for (gsize j = 20; j < 40; j++)
      tailor_answers_set (sample->answers[TAILOR_X], i, j, TAILOR_WRONG);
  speeded = run (new_request (sample, ""));

  g_assert_true (g_str_has_suffix (fitting->subject, "IRT observed score"));
  g_assert_true (g_str_has_suffix (speeded->subject, "Equipercentile"));
}

/* Each item of Y is worth two points, and each of X one. */
static void
test_partial_credit (void)
{
  g_autoptr (TailorEquatingSample) sample =
      draw ((TailorEquatingDesign){ "", TAILOR_GROUPS_EQUIVALENT, .n_persons = 1000 });
  g_autoptr (TailorResult) result = NULL;
  g_autoptr (TailorResult) by_items = NULL;
  guint8 full_points[40];

  memset (full_points, 2, sizeof full_points);
  tailor_answers_set_full_points (sample->answers[TAILOR_Y], full_points);
  result = run (new_request (sample, ""));
  by_items = run (new_request (sample, "method=irt-true-score"));

  g_assert_cmpfloat_with_epsilon (get_column (result, "conversion", "equivalent")[20],
                                  2 * sample->truth[20], 2);
  g_assert_cmpfloat_with_epsilon (get_column (by_items, "conversion", "equivalent")[20],
                                  2 * sample->truth[20], 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Equate/different-groups", test_different_groups);
  g_test_add_func ("/Tailor/Equate/drift", test_drift);
  g_test_add_func ("/Tailor/Equate/passages", test_passages);
  g_test_add_func ("/Tailor/Equate/bad-links", test_bad_links);
  g_test_add_func ("/Tailor/Equate/threads", test_threads);
  g_test_add_func ("/Tailor/Equate/external-anchor", test_external_anchor);
  g_test_add_func ("/Tailor/Equate/score-tables", test_score_tables);
  g_test_add_func ("/Tailor/Equate/misfit", test_misfit);
  g_test_add_func ("/Tailor/Equate/partial-credit", test_partial_credit);

  return g_test_run ();
}
