#include "checks/tailor-planted-test.h"
#include "core/tailor-statistics.h"
#include "stats/structure/tailor-eigen.h"
#include "stats/structure/tailor-quick-check.h"
#include "tailor-testing.h"

static gsize
count_rows (const TailorResult *result, const char *table)
{
  return tailor_table_get_n_rows (tailor_result_find_table (result, table));
}

static TailorResult *
check_against (const TailorAnswers *answers, const TailorBank *bank)
{
  g_autoptr (TailorRequest) request = tailor_test_request ("check", answers, "bank=bank.csv");
  g_autoptr (GError) error = NULL;
  TailorResult *result;

  request->bank = tailor_dataset_new (TAILOR_DATASET_BANK, "bank.csv");
  request->bank->bank = tailor_bank_ref (bank);
  result = tailor_request_run (request, NULL, &error);
  g_assert_no_error (error);

  return result;
}

/* A ring of n points has the eigenvalues 2 cos (2 π k / n). Adding c to every cell adds c n to the
 * first, whose vector is constant. */
static void
test_eigenvalues (void)
{
  enum
  {
    N = 12
  };
  float matrix[N * N], vector[N];
  double values[2];

  for (int j = 0; j < N; j++)
    for (int k = 0; k < N; k++)
      matrix[j * N + k] = 0.5f + (ABS (j - k) == 1 || ABS (j - k) == N - 1 ? 1 : 0);
  tailor_eigen_find_top (matrix, N, 1, values, vector);
  g_assert_cmpfloat_with_epsilon (values[0], 8, 1e-4);
  for (int j = 0; j < N; j++)
    g_assert_cmpfloat_with_epsilon (fabsf (vector[j]), 1 / sqrt (N), 1e-3);
  tailor_eigen_find_top (matrix, N, 2, values, NULL);
  g_assert_cmpfloat_with_epsilon (values[1], sqrt (3), 1e-3);
}

static void
test_sound_tests (void)
{
  guint n_findings = 0;

  for (TailorPlantedDesign design = 0; design <= TAILOR_PLANTED_SCATTERED; design++)
    {
      const TailorPlantedTest test = { 1000, 30, 1.7, 0.2, .skewed = design % 2, .design = design };
      g_autoptr (TailorResult) result = tailor_planted_test_run (&test, 1, "check");
      const gboolean has_totals =
          design != TAILOR_PLANTED_TWO_STAGE && design != TAILOR_PLANTED_SCATTERED;

      n_findings += count_rows (result, "findings");
      g_assert_cmpfloat (tailor_result_get_value (result, "dimensions"), ==, 1);
      g_assert_cmpint (isnan (tailor_planted_get_number (result, "items", 3, "s_x2")) == 0, ==,
                       has_totals);
    }
  g_assert_cmpuint (n_findings, <=, 1);
}

static void
test_abilities (void)
{
  for (guint n_abilities = 2; n_abilities <= 3; n_abilities++)
    {
      const TailorPlantedTest test = {
        1000, 30, 1.7, 0.15, .n_abilities = n_abilities, .correlation = 0.6
      };
      g_autoptr (TailorResult) result = tailor_planted_test_run (&test, 2, "check");
      guint n_right = 0;

      g_assert_cmpfloat (tailor_result_get_value (result, "dimensions"), ==, n_abilities);
      g_assert_cmpfloat_with_epsilon (
          tailor_planted_get_number (result, "abilities", 1, "correlation_1"), 0.6, 0.1);
      for (gsize j = 0; j < test.n_items; j++)
        n_right +=
            tailor_planted_get_number (result, "items", j, "dimension") == j % n_abilities + 1;
      g_assert_cmpuint (n_right, >=, 28);
      g_assert_cmpuint (count_rows (result, "dependent_pairs"), ==, 0);
    }
}

static void
test_passages_are_no_abilities (void)
{
  const TailorPlantedTest test = { 1500, 24, 1.5, .passage_length = 4, .passage_sd = 0.8 };
  g_autoptr (TailorResult) result = tailor_planted_test_run (&test, 3, "check");

  g_assert_cmpfloat (tailor_result_get_value (result, "dimensions"), ==, 1);
  g_assert_cmpfloat (tailor_result_get_value (result, "n_dependent_sets"), ==, 6);
  g_assert_cmpuint (count_rows (result, "dependent_pairs"), >=, 32);
  for (gsize row = 0; row < count_rows (result, "dependent_pairs"); row++)
    {
      const guint64 first = g_ascii_strtoull (
          tailor_planted_get_text (result, "dependent_pairs", row, "first") + 1, NULL, 10);
      const guint64 second = g_ascii_strtoull (
          tailor_planted_get_text (result, "dependent_pairs", row, "second") + 1, NULL, 10);

      g_assert_cmpuint ((first - 1) / 4, ==, (second - 1) / 4);
    }
}

/* Passages that the items' names suggest are listed, whether or not they matter. */
static void
test_named_passages (void)
{
  const TailorPlantedTest test = { 400, 12, .passage_length = 3, .names_passages = TRUE };
  g_autoptr (TailorResult) result = tailor_planted_test_run (&test, 1, "check");

  g_assert_cmpuint (count_rows (result, "sets"), ==, 4);
  g_assert_cmpfloat (tailor_result_get_value (result, "n_dependent_sets"), ==, 0);
  g_assert_true (tailor_test_has_note (result, "no more than chance could give"));
}

static void
test_faulty_items (void)
{
  static const struct
  {
    TailorPlantedFault fault;
    const char *kind;
  } cases[] = {
    { TAILOR_PLANTED_REVERSED, "reversed" },
    { TAILOR_PLANTED_RANDOM, "flat" },
    { TAILOR_PLANTED_DIP, "misfit" },
    { TAILOR_PLANTED_COPY, "dependence" },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      const TailorPlantedTest test = { 2000, 20, .fault = cases[k].fault };
      g_autoptr (TailorResult) result = tailor_planted_test_run (&test, 4, "check");
      const gboolean is_pair = cases[k].fault == TAILOR_PLANTED_COPY;

      g_assert_cmpstr (tailor_planted_get_text (result, "findings", 0, "kind"), ==, cases[k].kind);
      g_assert_cmpstr (tailor_planted_get_text (result, "findings", 0, "names"), ==,
                       is_pair ? "I1, I11" : "I1");
      g_assert_cmpfloat (tailor_result_get_value (result, "n_flagged_items"), ==, !is_pair);
    }
}

static void
test_erratic_persons (void)
{
  const TailorPlantedTest test = { 500, 40, .n_erratic = 4 };
  g_autoptr (TailorResult) result = tailor_planted_test_run (&test, 5, "check");
  TailorMoments others = { 0 };

  for (gsize i = 0; i < test.n_persons; i++)
    {
      g_assert_cmpfloat (tailor_planted_get_number (result, "persons", i, "flagged"), ==,
                         i < test.n_erratic);
      if (i >= test.n_erratic)
        tailor_moments_add (&others, tailor_planted_get_number (result, "persons", i, "lz"));
    }
  g_assert_cmpfloat_with_epsilon (others.mean, 0, 0.2);
  g_assert_cmpfloat_with_epsilon (tailor_moments_get_sd (&others), 1, 0.15);
}

/* With the true parameters, S-X² averages its degrees of freedom: for points and booklets too. */
static void
test_true_bank (void)
{
  for (guint full_points = 1; full_points <= 3; full_points += 2)
    for (TailorPlantedDesign design = 0; design <= TAILOR_PLANTED_BOOKLETS; design++)
      {
        const TailorPlantedTest test = { 1500, 20, .full_points = full_points, .design = design };
        g_autoptr (TailorBank) bank = NULL;
        g_autoptr (TailorAnswers) answers = tailor_planted_test_draw (&test, 6, &bank);
        g_autoptr (TailorResult) result = check_against (answers, bank);
        double statistic = 0, df = 0;

        for (gsize j = 0; j < test.n_items; j++)
          {
            statistic += tailor_planted_get_number (result, "items", j, "s_x2");
            df += tailor_planted_get_number (result, "items", j, "s_x2_df");
          }
        g_assert_cmpfloat_with_epsilon (statistic, df, 3.5 * sqrt (2 * df));
        g_assert_true (tailor_test_has_note (result, "come from other persons"));
        g_assert_cmpfloat (tailor_result_get_value (result, "n_flagged_items"), ==, 0);
      }
}

/* A group that is abler than the bank's is no misfit, while an item that has drifted is one. */
static void
test_drift_from_bank (void)
{
  g_autoptr (TailorBank) bank = NULL;
  g_autoptr (TailorAnswers) answers =
      tailor_planted_test_draw (&(TailorPlantedTest){ 1500, 20 }, 7, &bank);
  g_autoptr (TailorResult) result = NULL;

  for (gsize j = 0; j < bank->n_items; j++)
    bank->items[j].b += j == 5 ? 1.8 : 1;
  result = check_against (answers, bank);
  g_assert_true (tailor_test_has_note (result, "mean ability of 0.98"));
  g_assert_cmpfloat (tailor_result_get_value (result, "n_flagged_items"), ==, 1);
  g_assert_cmpstr (tailor_planted_get_text (result, "items", 5, "concern"), ==, "misfit");
}

static void
test_tiny_files (void)
{
  static const char *const files[] = { "110 100 111 000", "1111 1111", "10.. .01. ..10 .... 1..1",
                                       "101" };

  for (gsize k = 0; k < G_N_ELEMENTS (files); k++)
    {
      g_autoptr (TailorAnswers) answers = tailor_test_answers (files[k]);
      g_autoptr (TailorBank) bank = tailor_bank_new (answers->n_items);
      g_autoptr (TailorResult) result = NULL;

      bank->labels = tailor_labels_ref (answers->item_labels);
      result = check_against (answers, bank);
      g_assert_true (g_str_has_prefix (result->sentence, "Too few persons"));
      g_assert_cmpuint (count_rows (result, "findings"), ==, 0);
    }
}

static void
test_quick_check (void)
{
  static const struct
  {
    TailorPlantedTest test;
    TailorFaults faults;
  } cases[] = {
    { { 3000, 100, 1.7, 0.2 }, 0 },
    { { 3000, 50, .design = TAILOR_PLANTED_BOOKLETS }, 0 },
    { { 3000, 36, .design = TAILOR_PLANTED_TWO_STAGE }, 0 },
    { { 1000, 100, .n_abilities = 2, .correlation = 0.6 }, TAILOR_FAULT_ABILITIES },
    { { 1000, 30, .passage_length = 5, .passage_sd = 0.8 }, TAILOR_FAULT_DEPENDENCE },
    { { 1000, 30, .fault = TAILOR_PLANTED_REVERSED }, TAILOR_FAULT_REVERSED },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autoptr (TailorAnswers) answers = tailor_planted_test_draw (&cases[k].test, 8, NULL);
      g_autoptr (GPtrArray) notes = tailor_notes_new ();

      g_assert_cmpint (tailor_quick_check_add_notes (answers, ~cases[k].faults, notes), ==, 0);
      g_assert_cmpint (tailor_quick_check_add_notes (answers, TAILOR_FAULT_ANY, notes), ==,
                       cases[k].faults);
      g_assert_cmpuint (notes->len, ==, cases[k].faults != 0);
    }
}

static void
test_efficiency_mentions_it (void)
{
  g_autoptr (TailorAnswers) answers = tailor_planted_test_draw (
      &(TailorPlantedTest){ 500, 20, .fault = TAILOR_PLANTED_REVERSED }, 9, NULL);
  g_autoptr (TailorResult) result = tailor_test_run_job ("efficiency", answers, "bootstrap=0");

  g_assert_true (tailor_test_has_note (result, "weaken this result: “I1”"));
}

/* The bank's further columns hold mirt's statistics. */
static void
test_against_mirt (void)
{
  static const char *const keys[][2] = {
    { "s_x2", "s_x2" },   { "s_x2_df", "df" },    { "s_x2_p", "p" },
    { "infit", "infit" }, { "outfit", "outfit" },
  };
  g_autoptr (TailorDataset) data =
      tailor_test_load_shared ("data/responses/kb36_x.csv", TAILOR_DATASET_RESPONSES);
  g_autoptr (TailorDataset) peer =
      tailor_test_load_shared ("data/peers/fit/kb36_x-itemfit.csv", TAILOR_DATASET_BANK);
  g_autoptr (TailorResult) result = NULL;
  g_auto (GStrv) q3 = tailor_planted_read_shared_lines ("data/peers/fit/kb36_x-q3.csv");
  g_autoptr (GHashTable) places = NULL;

  if (data == NULL || peer == NULL || q3 == NULL)
    return;

  result = check_against (data->answers, peer->bank);
  for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
    for (gsize j = 0; j < peer->bank->n_items; j++)
      g_assert_cmpfloat_with_epsilon (
          tailor_planted_get_number (result, "items", j, keys[k][0]),
          g_ascii_strtod (
              tailor_labels_get (tailor_attributes_find (peer->bank->attributes, keys[k][1]), j),
              NULL),
          1e-4);

  places = tailor_labels_index (data->answers->item_labels);
  g_assert_cmpuint (count_rows (result, "pairs"), ==, 36 * 35 / 2);
  for (gsize row = 0; row < count_rows (result, "pairs"); row++)
    {
      const gsize j = GPOINTER_TO_SIZE (
          g_hash_table_lookup (places, tailor_planted_get_text (result, "pairs", row, "first")));
      const gsize k = GPOINTER_TO_SIZE (
          g_hash_table_lookup (places, tailor_planted_get_text (result, "pairs", row, "second")));
      g_auto (GStrv) cells = g_strsplit (q3[j], ",", -1);

      g_assert_cmpfloat_with_epsilon (tailor_planted_get_number (result, "pairs", row, "q3"),
                                      g_ascii_strtod (cells[k], NULL), 1e-4);
    }
}

static void
test_real_tests (void)
{
  g_autoptr (TailorDataset) medical =
      tailor_test_load_shared ("data/responses/medical100.csv", TAILOR_DATASET_RESPONSES);
  g_autoptr (TailorDataset) pisa =
      tailor_test_load_shared ("data/real/pisa2009-passages.csv", TAILOR_DATASET_RESPONSES);
  g_autoptr (TailorResult) parts = NULL;
  g_autoptr (TailorResult) passages = NULL;
  guint n_right = 0;

  if (medical == NULL || pisa == NULL)
    return;

  parts = tailor_test_run_job ("check", medical->answers, "");
  g_assert_cmpfloat (tailor_result_get_value (parts, "dimensions"), ==, 2);
  g_assert_cmpfloat (tailor_result_get_value (parts, "n_flagged_items"), <=, 2);
  for (gsize j = 0; j < 100; j++)
    n_right += tailor_planted_get_number (parts, "items", j, "dimension") == (j < 50 ? 1 : 2);
  g_assert_cmpuint (n_right, >=, 80);

  passages = tailor_test_run_job ("check", pisa->answers, "");
  g_assert_cmpuint (count_rows (passages, "sets"), ==, 4);
  g_assert_cmpstr (tailor_planted_get_text (passages, "sets", 0, "names"), ==, "R456Q01 – R456Q06");
  g_assert_true (tailor_planted_has_finding (passages, "dependence"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Check/eigenvalues", test_eigenvalues);
  g_test_add_func ("/Tailor/Check/sound-tests", test_sound_tests);
  g_test_add_func ("/Tailor/Check/abilities", test_abilities);
  g_test_add_func ("/Tailor/Check/passages-are-no-abilities", test_passages_are_no_abilities);
  g_test_add_func ("/Tailor/Check/named-passages", test_named_passages);
  g_test_add_func ("/Tailor/Check/faulty-items", test_faulty_items);
  g_test_add_func ("/Tailor/Check/erratic-persons", test_erratic_persons);
  g_test_add_func ("/Tailor/Check/true-bank", test_true_bank);
  g_test_add_func ("/Tailor/Check/drift-from-bank", test_drift_from_bank);
  g_test_add_func ("/Tailor/Check/tiny-files", test_tiny_files);
  g_test_add_func ("/Tailor/Check/quick", test_quick_check);
  g_test_add_func ("/Tailor/Check/efficiency-mentions-it", test_efficiency_mentions_it);
  g_test_add_func ("/Tailor/Check/against-mirt", test_against_mirt);
  g_test_add_func ("/Tailor/Check/real-tests", test_real_tests);

  return g_test_run ();
}
