#include "core/tailor-statistics.h"
#include "tailor-testing.h"
#include "tailor-trial.h"

static char *
write_bank (const TailorResult *result)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  g_assert_true (result->job->outputs[0].write (stream, result, NULL, NULL));
  g_assert_true (g_output_stream_write_all (stream, "", 1, NULL, NULL, NULL));

  return g_strdup (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)));
}

static void
test_names_what_is_odd (void)
{
  g_autoptr (TailorAnswers) answers =
      tailor_test_answers ("1.000 1.100 1.110 1.111 1.010 1.101 .....");
  g_autoptr (TailorResult) result = tailor_test_run_job ("calibrate", answers, "model=2pl");
  const TailorTable *items = tailor_result_find_table (result, "items");

  g_assert_true (tailor_test_has_note (result, "Everyone passed 1 item: “I1”."));
  g_assert_true (tailor_test_has_note (result, "no parameters: “I2”."));
  g_assert_true (tailor_test_has_note (result, "1 person gave no answers"));
  g_assert_true (tailor_test_has_note (result, "D = 1"));
  g_assert_nonnull (strstr (result->sentence, "2 items need a look"));
  g_assert_true (isnan (tailor_table_get_number (items, 1, tailor_table_find_column (items, "b"))));
  g_assert_cmpfloat (tailor_result_get_value (result, "n_persons"), ==, 6);
}

static void
test_stored_result_keeps_its_bank (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl persons=300 items=12", 1);
  g_autoptr (TailorResult) result = tailor_test_run_job ("calibrate", cohort->answers, "model=3pl");
  g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_result_to_variant (result));
  g_autoptr (TailorResult) loaded = tailor_job_load_result (stored, NULL);
  g_autofree char *before = write_bank (result);
  g_autofree char *after = write_bank (loaded);

  g_assert_true (g_str_has_prefix (before, "item,a,b,c,d,scaling"));
  g_assert_cmpstr (before, ==, after);
  g_assert_cmpuint (loaded->figures->len, ==, 4);
}

/* Returns: (transfer none) */
static const double *
get_numbers (const TailorResult *result, const char *table_name, const char *key)
{
  const TailorTable *table = tailor_result_find_table (result, table_name);

  return tailor_table_get_numbers (table, tailor_table_find_column (table, key));
}

/* The two booklets have no item in common, and the second is the abler. */
static void
test_unlinked_sets (void)
{
  const TailorTrial trial = { "unlinked", 201, 20, 1, "0", TAILOR_PLAN_CHAIN, 2, 0, 2 };
  g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, 1);
  g_autoptr (TailorResult) joined =
      tailor_test_run_job ("calibrate", truth->answers, "equivalent-booklets=true");

  for (gsize set = 0; set < 2; set++)
    {
      g_autoptr (TailorResult) result = tailor_test_run_job (
          "calibrate", truth->answers, set == 0 ? "model=rasch" : "linked-set=2");
      const TailorBank *bank = result->detail;

      g_assert_nonnull (strstr (result->sentence, "2 unlinked sets"));
      g_assert_true (tailor_test_has_note (result, "Set 2 has 100 persons, who answered “I11”"));
      g_assert_false (tailor_test_has_note (result, "Nobody answered"));
      for (gsize j = 0; j < trial.n_items; j++)
        g_assert_cmpint (tailor_item_is_usable (&bank->items[j]), ==, j / 10 == set);
      for (gsize i = 0; i < trial.n_persons; i++)
        {
          g_assert_cmpint (!isnan (get_numbers (result, "persons", "ability")[i]), ==,
                           i % 2 == set);
          g_assert_cmpfloat (get_numbers (result, "persons", "set")[i], ==, 1 + i % 2);
        }
    }

  g_assert_cmpfloat (tailor_result_get_value (joined, "n_persons"), ==, 201);
  g_assert_true (tailor_test_has_note (joined, "stated to be equally able"));
}

static void
test_names_unequal_groups (void)
{
  const TailorTrial trial = { "grades", 400, 24, 1.3, "0", TAILOR_PLAN_CHAIN, 2, 6, 1.5 };
  g_autoptr (TailorCohort) truth = tailor_trial_draw (&trial, 1);
  g_autoptr (TailorResult) result = tailor_test_run_job ("calibrate", truth->answers, "model=auto");

  g_assert_true (tailor_test_has_note (result, "2 populations were estimated"));
  g_assert_cmpfloat_with_epsilon (get_numbers (result, "populations", "mean")[1], 0.6, 0.1);
  g_assert_cmpfloat (get_numbers (result, "persons", "population")[3], ==, 2);
}

static void
test_noise (void)
{
  g_autoptr (TailorCohort) truth = tailor_trial_draw (&(TailorTrial){ "noise", 30, 40, 0, "0" }, 1);
  g_autoptr (TailorResult) result = tailor_test_run_job ("calibrate", truth->answers, "model=auto");

  g_assert_cmpfloat (tailor_result_get_value (result, "reliability"), <, 0.15);
  g_assert_nonnull (strstr (result->sentence, "hardly tell persons apart"));
  g_assert_false (tailor_test_has_note (result, "check their keys"));
  g_assert_cmpfloat (get_numbers (result, "persons", "se")[0], >, 0.95);
}

/* An item has parameters within their limits, or else a flag that says why not. */
static void
assert_items_make_sense (const TailorResult *result, gboolean has_priors)
{
  const TailorTable *table = tailor_result_find_table (result, "items");
  const TailorBank *bank = result->detail;
  const double spread = tailor_result_get_value (result, "ability_sd");

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];

      if (!tailor_item_is_usable (item) || item->a < 0.1)
        g_assert_cmpstr (tailor_table_get_text (table, j, tailor_table_find_column (table, "flag")),
                         !=, "");
      if (!tailor_item_is_usable (item))
        continue;
      g_assert_cmpfloat (fabs (item->a), <=, 12);
      g_assert_true (isfinite (item->b) && item->c >= 0 && item->c < item->d && item->d <= 1);
      g_assert_true (!has_priors || fabs (item->b) <= 10.001 * fmax (spread, 1));
      g_assert_false (get_numbers (result, "items", "se_b")[j] <= 0);
    }
}

/* However poor the answers, the result is possible and claims no more than the truth bears out. */
static void
test_poor_answers (void)
{
  static const char *const cohorts[] = {
    "model=guttman persons=40 items=40",
    "model=2pl persons=3 items=30",
    "model=3pl persons=20 items=300",
    "model=2pl persons=200 items=2",
    "model=2pl persons=150 items=12 discrimination=0.05",
    "model=3pl persons=150 items=40 missing-share=0.95",
  };
  static const char *const models[] = { "model=auto", "model=rasch", "model=rasch no-prior=true",
                                        "model=3pl no-prior=true" };

  for (gsize k = 0; k < G_N_ELEMENTS (cohorts) * G_N_ELEMENTS (models); k++)
    {
      g_autoptr (TailorCohort) cohort =
          tailor_test_simulate (cohorts[k / G_N_ELEMENTS (models)], k);
      g_autoptr (TailorResult) result =
          tailor_test_run_job ("calibrate", cohort->answers, models[k % G_N_ELEMENTS (models)]);
      const gboolean has_priors = !tailor_settings_get_flag (result->settings, "no-prior");
      const double reliability = tailor_result_get_value (result, "reliability");
      double validity;

      assert_items_make_sense (result, has_priors);
      g_assert_true (reliability >= 0 && reliability <= 1);
      g_assert_false (has_priors && tailor_test_has_note (result, "still moving"));

      /* The model explains the answers better than a coin does. */
      g_assert_cmpfloat (tailor_result_get_value (result, "log_likelihood"), <, 0);
      g_assert_cmpfloat (tailor_result_get_value (result, "log_likelihood"), >,
                         -G_LN2 * tailor_answers_count (cohort->answers));

      validity = tailor_pearson (get_numbers (result, "persons", "ability"), cohort->abilities,
                                 cohort->answers->n_persons);
      if (has_priors && cohort->answers->n_persons >= 20)
        g_assert_cmpfloat_with_epsilon (reliability, validity * validity, 0.17);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/CalibrateJob/names-what-is-odd", test_names_what_is_odd);
  g_test_add_func ("/Tailor/CalibrateJob/stored-result-keeps-its-bank",
                   test_stored_result_keeps_its_bank);
  g_test_add_func ("/Tailor/CalibrateJob/unlinked-sets", test_unlinked_sets);
  g_test_add_func ("/Tailor/CalibrateJob/names-unequal-groups", test_names_unequal_groups);
  g_test_add_func ("/Tailor/CalibrateJob/noise", test_noise);
  g_test_add_func ("/Tailor/CalibrateJob/poor-answers", test_poor_answers);

  return g_test_run ();
}
