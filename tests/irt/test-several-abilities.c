/* Several abilities as users meet them: in `calibrate`, and in bank files. */

#include "io/import/tailor-import.h"
#include "io/tailor-writers.h"
#include "irt/tailor-axes.h"
#include "tailor-testing.h"

static double
get_cell (const TailorResult *result, const char *table_name, gsize row, const char *key)
{
  const TailorTable *table = tailor_result_find_table (result, table_name);

  return tailor_table_get_number (table, row, tailor_table_find_column (table, key));
}

static TailorDataset *
load_bank (const char *text, gssize length)
{
  g_autoptr (GFile) file = g_file_new_for_path ("bank.csv");
  g_autoptr (GError) error = NULL;
  TailorDataset *dataset;

  g_assert_true (g_file_set_contents ("bank.csv", text, length, NULL));
  dataset = tailor_dataset_load (file, TAILOR_DATASET_BANK, NULL, NULL, &error);
  g_assert_no_error (error);

  return dataset;
}

static void
test_loadings (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=2000 items=45 areas=3 area-correlation=0.5", 1);
  g_autoptr (TailorResult) one = tailor_test_run_job ("calibrate", cohort->answers, "");
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("calibrate", cohort->answers, "dimensions=auto");

  g_assert_cmpfloat (tailor_result_get_value (result, "dimensions"), ==, 3);
  g_assert_cmpfloat (tailor_result_get_value (result, "bic"), <,
                     tailor_result_get_value (one, "bic") - 1000);
  for (gsize k = 0; k < 3; k++)
    {
      g_autofree char *key = g_strdup_printf ("correlations.%zu", (k + 1) % 3 + 1);

      g_assert_cmpfloat (get_cell (result, "abilities", k, "n_items"), ==, 15);
      g_assert_cmpfloat_with_epsilon (get_cell (result, "abilities", k, "mean_loading"), 0.7, 0.08);
      g_assert_cmpfloat_with_epsilon (get_cell (result, "correlations", k, key), 0.5, 0.07);
    }
}

static void
test_bank_round_trip (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=grm partial-share=0.5 persons=400 items=12 areas=2", 2);
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("calibrate", cohort->answers, "dimensions=2");
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (TailorDataset) dataset = NULL;
  const TailorBank *bank = result->detail;

  g_assert_true (tailor_bank_write_csv (bank, stream, NULL, NULL));
  dataset = load_bank (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)),
                       g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (stream)));
  g_assert_cmpuint (tailor_bank_get_n_abilities (dataset->bank), ==, 2);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const double abilities[] = { 0.4, -1.1 };
      const TailorItem *x = &bank->items[j], *y = &dataset->bank->items[j];

      g_assert_cmpfloat_with_epsilon (
          tailor_item_expect_points (x, tailor_item_project (x, abilities)).mean,
          tailor_item_expect_points (y, tailor_item_project (y, abilities)).mean, 1e-9);
    }
}

/* The composite of two abilities with like items is their sum over the root of 2. */
static void
test_mirt_layouts (void)
{
  static const char *const texts[] = {
    ",a1,a2,d,g,u\nI1,1.5,0,0.5,0,1\nI2,0,1.5,0.5,0,1\n",
    ",items.a1,items.a2,items.d\nI1,1.5,0,0.5\nI2,0,1.5,0.5\n",
    ",a1,a2,d1,d2\nI1,1.5,0,1.5,-0.5\nI2,0,1.5,1.5,-0.5\n",
  };

  for (gsize t = 0; t < G_N_ELEMENTS (texts); t++)
    {
      g_autoptr (TailorDataset) dataset = load_bank (texts[t], -1);

      for (gsize j = 0; j < 2; j++)
        {
          const TailorItem *item = &dataset->bank->items[j];

          g_assert_cmpfloat_with_epsilon (item->a, 1.5 / G_SQRT2, 1e-6);
          g_assert_cmpfloat_with_epsilon (item->a * item->b, -0.5, 1e-6);
          g_assert_cmpfloat_with_epsilon (tailor_item_get_slope (item, 1),
                                          (j == 0 ? 1.5 : -1.5) / G_SQRT2, 1e-6);
        }
    }
}

static double
assemble_from (const TailorBank *bank)
{
  g_autoptr (TailorRequest) request = tailor_test_request ("assemble", NULL, "length=5");
  g_autoptr (TailorResult) result = NULL;

  request->bank = tailor_dataset_new (TAILOR_DATASET_BANK, "bank.csv");
  request->bank->bank = tailor_bank_ref (bank);
  result = tailor_request_run (request, NULL, NULL);

  return tailor_result_get_value (result, "objective");
}

static void
test_reduced_for_assembly (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=1 items=12 areas=3", 3);
  g_autoptr (TailorBank) reduced = tailor_bank_reduce (cohort->bank, 1);

  g_assert_cmpfloat (assemble_from (cohort->bank), ==, assemble_from (reduced));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/SeveralAbilities/loadings", test_loadings);
  tailor_test_add_in_folder ("/Tailor/SeveralAbilities/bank-round-trip", test_bank_round_trip);
  tailor_test_add_in_folder ("/Tailor/SeveralAbilities/mirt-layouts", test_mirt_layouts);
  g_test_add_func ("/Tailor/SeveralAbilities/reduced-for-assembly", test_reduced_for_assembly);

  return g_test_run ();
}
