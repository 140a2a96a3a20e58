/* Beside a bank, ratings are read as the bank's own were, however few the persons. */

#include "commands/run/tailor-run.h"
#include "core/tailor-error.h"
#include "io/import/tailor-import.h"
#include "io/tailor-writers.h"
#include "irt/tailor-keying.h"
#include "tailor-testing.h"

#define N_PERSONS 300
#define N_ITEMS 12
#define KEEP "partial-credit=keep"

static const guint8 reversed[N_ITEMS] = { [1] = TRUE, [4] = TRUE, [7] = TRUE, [10] = TRUE };
static TailorCohort *cohort;

static TailorDataset *
read_bytes (GBytes *bytes, TailorDatasetKind kind, const char *options)
{
  g_autoptr (TailorSettings) settings = tailor_settings_new ();
  g_autoptr (GError) error = NULL;
  TailorDataset *dataset;

  tailor_settings_add_group (settings, &tailor_import_settings);
  tailor_test_set (settings, options);
  dataset = tailor_import (&(TailorSource){ .bytes = bytes, .name = "file.csv" }, kind, settings,
                           NULL, NULL, &error);
  g_assert_no_error (error);

  return dataset;
}

/* The first @n persons, as points or as a questionnaire's ratings from 1, some of them reversed. */
static TailorDataset *
read_persons (gsize n, gboolean as_ratings, const char *options)
{
  GString *text = g_string_new ("id,I1,I2,I3,I4,I5,I6,I7,I8,I9,I10,I11,I12");
  g_autoptr (GBytes) bytes = NULL;

  for (gsize i = 0; i < n; i++)
    {
      g_string_append_printf (text, "\nP%zu", i);
      for (gsize j = 0; j < N_ITEMS; j++)
        {
          const guint points = tailor_answers_get_points (cohort->answers, i, j);

          g_string_append_printf (text, ",%u",
                                  !as_ratings   ? points
                                  : reversed[j] ? 5 - points
                                                : points + 1);
        }
    }
  bytes = g_string_free_to_bytes (text);

  return read_bytes (bytes, TAILOR_DATASET_RESPONSES, options);
}

static TailorDataset *
save_and_read (const TailorBank *bank)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (GBytes) bytes = NULL;

  g_assert_true (tailor_bank_write_csv (bank, stream, NULL, NULL));
  g_assert_true (g_output_stream_close (stream, NULL, NULL));
  bytes = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));

  return read_bytes (bytes, TAILOR_DATASET_BANK, KEEP);
}

static TailorResult *
run (const char *job,
     const TailorDataset *responses,
     const TailorDataset *bank,
     const char *options,
     GError **error)
{
  g_autoptr (TailorRequest) request = tailor_test_request (job, NULL, options);

  tailor_request_add_input (request, responses);
  request->bank = bank != NULL ? tailor_dataset_ref (bank) : NULL;

  return tailor_request_run (request, NULL, error);
}

static const double *
get_abilities (const TailorResult *result)
{
  const TailorTable *table = tailor_result_find_table (result, "persons");

  return tailor_table_get_numbers (table, tailor_table_find_column (table, "ability"));
}

static void
assert_scores (gsize n,
               gboolean as_ratings,
               const char *options,
               const TailorDataset *bank,
               const TailorResult *truth)
{
  g_autoptr (TailorDataset) responses = read_persons (n, as_ratings, options);
  g_autoptr (GError) error = NULL;
  g_autoptr (TailorResult) result = run ("score", responses, bank, "", &error);

  g_assert_no_error (error);
  for (gsize i = 0; i < n; i++)
    g_assert_cmpfloat_with_epsilon (get_abilities (result)[i], get_abilities (truth)[i], 0.02);
}

static void
test_saved_bank (void)
{
  g_autoptr (TailorDataset) all = read_persons (N_PERSONS, TRUE, KEEP);
  g_autoptr (TailorDataset) recoded = read_persons (3, FALSE, KEEP);
  g_autoptr (TailorDataset) few = read_persons (3, TRUE, KEEP);
  g_autoptr (TailorResult) truth =
      run ("calibrate", all, NULL, "model=grm population=normal", NULL);
  g_autoptr (TailorDataset) bank = save_and_read (truth->detail);
  g_autoptr (GError) error = NULL;

  g_assert_null (few->answers->reversed);
  assert_scores (3, TRUE, KEEP, bank, truth);
  assert_scores (1, TRUE, KEEP " lowest-rating=1", bank, truth);
  assert_scores (1, TRUE, KEEP, bank, truth);
  assert_scores (3, TRUE, KEEP " reverse-items=I2,I5,I8,I11", bank, truth);
  assert_scores (N_PERSONS, TRUE, KEEP, bank, truth);
  /* A file that is recoded already is not reversed again. */
  assert_scores (N_PERSONS, FALSE, KEEP, bank, truth);
  assert_scores (3, FALSE, KEEP " reverse-items=none", bank, truth);
  g_assert_null (run ("score", recoded, bank, "", &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS);
}

static void
test_outside_banks (void)
{
  g_autoptr (TailorDataset) points = read_persons (N_PERSONS, FALSE, KEEP);
  g_autoptr (TailorDataset) rising = save_and_read (cohort->bank);
  g_autoptr (TailorResult) truth = run ("score", points, rising, "", NULL);
  g_autoptr (TailorBank) turned = tailor_keying_turn (rising->bank, reversed);
  g_autoptr (TailorDataset) few = read_persons (3, TRUE, KEEP);
  g_autoptr (TailorResult) doubtful = run ("score", few, rising, "", NULL);
  g_autoptr (TailorDataset) falling = NULL;

  g_clear_pointer (&turned->attributes, tailor_attributes_unref);
  falling = save_and_read (turned);
  g_assert_cmpfloat (falling->bank->items[1].a, <, 0);
  assert_scores (3, TRUE, KEEP, falling, truth);
  assert_scores (N_PERSONS, TRUE, KEEP, falling, truth);
  assert_scores (N_PERSONS, TRUE, KEEP " reverse-items=none accept-reading=true", falling, truth);
  assert_scores (N_PERSONS, TRUE, KEEP, rising, truth);
  g_assert_true (tailor_test_has_note (doubtful, "does not say which items were reversed"));
}

static void
save_as (const TailorBank *bank, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) stream = g_file_create (file, G_FILE_CREATE_NONE, NULL, NULL);

  g_assert_true (tailor_bank_write_csv (bank, G_OUTPUT_STREAM (stream), NULL, NULL));
}

/* Five persons do not show the reversed items, so the prior bank has to: by its attribute, or by
 * its falling slopes. */
static void
test_prior_bank (void)
{
  static const char *const options[] = { "method=bayes length=12 prior-bank=keyed.csv",
                                         "method=bayes length=12 prior-bank=falling.csv" };
  g_autoptr (TailorDataset) all = read_persons (N_PERSONS, TRUE, KEEP);
  g_autoptr (TailorDataset) few = read_persons (5, TRUE, KEEP);
  g_autoptr (TailorResult) truth = run ("calibrate", all, NULL, "model=grm", NULL);
  g_autoptr (TailorBank) falling = tailor_keying_turn (truth->detail, reversed);

  g_clear_pointer (&falling->attributes, tailor_attributes_unref);
  save_as (truth->detail, "keyed.csv");
  save_as (falling, "falling.csv");
  g_assert_null (few->answers->reversed);
  for (gsize k = 0; k < G_N_ELEMENTS (options); k++)
    {
      g_autoptr (TailorResult) result = run ("replay", few, NULL, options[k], NULL);
      const TailorBank *learned = tailor_result_get_run (result)->learned_bank;

      for (gsize j = 0; j < N_ITEMS; j++)
        {
          g_assert_cmpint (tailor_keying_is_reversed (learned, j), ==, reversed[j]);
          g_assert_cmpfloat (learned->items[j].a, >, 0.3);
        }
    }
}

static void
test_joined_bank (void)
{
  g_autoptr (TailorDataset) all = read_persons (N_PERSONS, TRUE, KEEP);
  g_autoptr (TailorDataset) other = read_persons (200, TRUE, KEEP);
  g_autoptr (TailorResult) calibrated = run ("calibrate", other, NULL, "model=grm", NULL);
  g_autoptr (TailorDataset) bank = save_and_read (calibrated->detail);
  const TailorDataset *const old_forms[] = { other, bank };

  for (gsize k = 0; k < G_N_ELEMENTS (old_forms); k++)
    {
      g_autoptr (TailorRequest) request =
          tailor_test_request ("equate", NULL, "groups=different common-list=I1:I6 bootstrap=0");
      g_autoptr (TailorResult) result = NULL;

      tailor_request_add_input (request, all);
      tailor_request_add_input (request, old_forms[k]);
      result = tailor_request_run (request, NULL, NULL);
      /* Y's items come first, and then the last six of X. */
      for (gsize j = 0; j < N_ITEMS + 6; j++)
        {
          g_assert_cmpint (tailor_keying_is_reversed (result->detail, j), ==,
                           reversed[j < N_ITEMS ? j : j - 6]);
          g_assert_cmpfloat (tailor_keying_get_lowest (result->detail, j), ==, 1);
        }
    }
}

static void
test_anchors (void)
{
  g_autoptr (TailorDataset) all = read_persons (N_PERSONS, TRUE, KEEP);
  g_autoptr (TailorDataset) few = read_persons (5, TRUE, KEEP);
  g_autoptr (TailorResult) first = run ("calibrate", all, NULL, "model=grm", NULL);
  g_autoptr (TailorResult) anchored = NULL;

  save_as (first->detail, "bank.csv");
  anchored = run ("calibrate", few, NULL, "anchor=bank.csv", NULL);
  for (gsize j = 0; j < N_ITEMS; j++)
    {
      g_assert_cmpint (tailor_keying_is_reversed (anchored->detail, j), ==, reversed[j]);
      g_assert_cmpfloat (tailor_keying_get_lowest (anchored->detail, j), ==, 1);
    }
}

static void
test_learned_bank (void)
{
  g_autoptr (TailorDataset) all = read_persons (N_PERSONS, TRUE, KEEP);
  g_autoptr (TailorResult) result = run ("replay", all, NULL, "method=bayes length=4", NULL);

  for (gsize j = 0; j < N_ITEMS; j++)
    g_assert_cmpint (tailor_keying_is_reversed (tailor_result_get_run (result)->learned_bank, j),
                     ==, reversed[j]);
}

static void
test_two_files (void)
{
  g_autoptr (TailorDataset) x = read_persons (N_PERSONS, TRUE, KEEP);
  g_autoptr (TailorDataset) y =
      read_persons (200, TRUE, KEEP " reverse-items=I2,I5,I8 accept-reading=true");
  g_autoptr (TailorRequest) request =
      tailor_test_request ("equate", NULL, "groups=equivalent common-items=true");
  g_autoptr (GError) error = NULL;

  tailor_request_add_input (request, x);
  tailor_request_add_input (request, y);
  g_assert_null (tailor_request_run (request, NULL, &error));
  g_assert_nonnull (strstr (error->message, "in one file only: “I11”."));
}

/* Points from 0 that happen to lack a 0 look like ratings from 1. */
static void
test_nobody_at_zero (void)
{
  static const char text[] = "id,I1,I2,I3,I4\nP1,1,2,3,2\nP2,3,3,2,3\nP3,2,1,1,3\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_autoptr (TailorDataset) few = read_bytes (bytes, TAILOR_DATASET_RESPONSES, KEEP);
  g_autoptr (TailorDataset) all = read_persons (N_PERSONS, FALSE, KEEP);
  g_autoptr (TailorResult) calibrated = run ("calibrate", all, NULL, "model=grm", NULL);
  g_autoptr (TailorDataset) bank = save_and_read (calibrated->detail);
  g_autoptr (TailorResult) result = run ("score", few, bank, "", NULL);
  const TailorTable *table = tailor_result_find_table (result, "persons");

  g_assert_cmpuint (tailor_answers_sum_points (few->answers, 0), ==, 4);
  g_assert_cmpfloat (
      tailor_table_get_number (table, 0, tailor_table_find_column (table, "raw_score")), ==, 8);
}

static void
test_other_full_points (void)
{
  static const char *const jobs[][2] = {
    { "score", "" }, { "check", "" }, { "replay", "method=cat" }, { "assemble", "length=4" }
  };
  g_autoptr (TailorDataset) points = read_persons (40, FALSE, KEEP);
  g_autoptr (TailorDataset) collapsed =
      read_persons (40, FALSE, "partial-credit=wrong full-marks=4 accept-reading=true");
  g_autoptr (TailorBank) logistic = tailor_bank_new (N_ITEMS);
  g_autoptr (TailorDataset) right_or_wrong = save_and_read (logistic);
  g_autoptr (TailorDataset) graded = save_and_read (cohort->bank);

  for (gsize k = 0; k < G_N_ELEMENTS (jobs); k++)
    {
      g_autoptr (GError) too_many = NULL;
      g_autoptr (GError) too_few = NULL;

      g_assert_null (run (jobs[k][0], points, right_or_wrong, jobs[k][1], &too_many));
      g_assert_nonnull (strstr (too_many->message, "1 in the bank"));
      g_assert_null (run (jobs[k][0], collapsed, graded, jobs[k][1], &too_few));
      g_assert_nonnull (strstr (too_few->message, "4 in the bank"));
    }
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  cohort = tailor_test_simulate ("model=grm categories=5 persons=300 items=12", 1);
  g_test_add_func ("/Tailor/Keying/saved-bank", test_saved_bank);
  g_test_add_func ("/Tailor/Keying/outside-banks", test_outside_banks);
  g_test_add_func ("/Tailor/Keying/nobody-at-zero", test_nobody_at_zero);
  g_test_add_func ("/Tailor/Keying/other-full-points", test_other_full_points);
  tailor_test_add_in_folder ("/Tailor/Keying/anchors", test_anchors);
  tailor_test_add_in_folder ("/Tailor/Keying/prior-bank", test_prior_bank);
  g_test_add_func ("/Tailor/Keying/joined-bank", test_joined_bank);
  g_test_add_func ("/Tailor/Keying/learned-bank", test_learned_bank);
  g_test_add_func ("/Tailor/Keying/two-files", test_two_files);
  status = g_test_run ();
  tailor_cohort_unref (cohort);

  return status;
}
