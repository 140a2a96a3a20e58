#include "commands/run/tailor-run.h"
#include "core/tailor-statistics.h"
#include "tailor-study-testing.h"

static TailorAnswers *
new_real_answers (void)
{
  g_autoptr (TailorCohort) cohort =
      tailor_test_simulate ("model=2pl persons=90 items=70 missing-share=0.1", 5);

  return tailor_answers_ref (cohort->answers);
}

static double
read_measure (const TailorResult *result, gsize cell, gsize replication, TailorMeasure measure)
{
  const TailorStudy *study = tailor_result_get_study (result);
  TailorMeasures measures;

  g_assert_null (
      tailor_study_read_row (study, (replication - 1) * study->design->n_cells + cell, &measures));

  return tailor_measures_get (&measures, measure);
}

/* The expected means are those of 1,000 replications of a plain matrix-algebra program. */
static void
test_paper (void)
{
  static const double tau[] = { .960, .958, .944, .958, .977, .977, .945, .977, .988 };
  static const double share[] = { .653, .576, .540, .559, .461, .419, .501, .381, .308 };
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("study", NULL, "preset=cudeck-1979 replications=300");
  const TailorFigure *fill = tailor_result_find_figure (result, "fill");
  gsize n_lines;

  for (gsize cell = 0; cell < 9; cell++)
    {
      const double asked = tailor_test_get_number (result, "cells", cell, "share_asked.mean");
      gsize n_layers;
      const TailorLayer *curve = tailor_figure_get_layers (fill, cell % 3, &n_layers) + cell / 3;

      g_assert_cmpfloat (tailor_test_get_number (result, "cells", cell, "persons"), ==,
                         10 << cell / 3);
      g_assert_cmpfloat (tailor_test_get_number (result, "cells", cell, "items"), ==,
                         10 << cell % 3);
      g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "cells", cell, "tau_b.mean"),
                                      tau[cell], 0.005);
      g_assert_cmpfloat_with_epsilon (asked, share[cell], 0.015);
      g_assert_cmpfloat_with_epsilon (curve->x[curve->n - 1], asked * (10 << cell % 3), 1e-9);
      g_assert_cmpfloat (curve->y[curve->n - 1], ==, 1);
    }

  g_assert_nonnull (
      tailor_figure_get_layers (tailor_result_find_figure (result, "tau-b"), 0, &n_lines));
  g_assert_cmpuint (n_lines, ==, 3);
  g_assert_cmpfloat (tailor_test_get_number (result, "table2", 8, "distance"), >, 10);
  g_assert_true (
      tailor_test_has_note (result, "At 40 persons × 40 items the paper’s share asked is 0.46"));
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "bounds", 8, "sorting_bound"),
                                  .25, .005);
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "bounds", 8, "entropy_bound"),
                                  .21, .005);
  /* The paper's own marginal means, for 40 persons and for 40 items. */
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "table3", 11, "paper_seconds"),
                                  60.2, .05);
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "table3", 14, "paper_seconds"),
                                  95.2, .05);
}

static void
test_threads (void)
{
  static const char *const designs[] = {
    "preset=cudeck-1979 replications=70",
    "preset=birnbaum persons=20 items=8 length=4 guessing=0.2 discrimination=2 replications=5",
    "persons=20,50 items=30 method=tailor,fixed replications=20",
  };
  g_autoptr (TailorAnswers) real = new_real_answers ();

  for (gsize i = 0; i < G_N_ELEMENTS (designs); i++)
    {
      g_autoptr (TailorRequest) request =
          tailor_test_request ("study", i == 2 ? real : NULL, designs[i]);
      g_autoptr (TailorResult) one = tailor_test_run_on_threads (request, 1);
      g_autoptr (TailorResult) three = tailor_test_run_on_threads (request, 3);

      g_assert_cmpfloat (tailor_result_get_value (one, "failed"), ==, 0);
      tailor_test_assert_same_studies (one, three);
    }
}

static void
test_means (void)
{
  g_autoptr (TailorResult) result = tailor_test_run_job (
      "study", NULL, "model=2pl items=10,20 method=tailor,fixed length=6 replications=25");
  TailorMoments fixed = { 0 }, difference = { 0 };

  for (gsize r = 1; r <= 25; r++)
    {
      const double validity = read_measure (result, 3, r, TAILOR_MEASURE_PERSON_VALIDITY);

      tailor_moments_add (&fixed, validity);
      tailor_moments_add (&difference,
                          validity - read_measure (result, 2, r, TAILOR_MEASURE_PERSON_VALIDITY));
    }

  g_assert_cmpfloat (tailor_test_get_number (result, "cells", 3, "person_validity.mean"), ==,
                     fixed.mean);
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "cells", 3, "person_validity.se"),
                                  tailor_moments_get_sd (&fixed) / 5, 1e-15);
  g_assert_cmpfloat (tailor_test_get_number (result, "differences", 1, "person_validity.mean"), ==,
                     difference.mean);
  g_assert_cmpfloat (tailor_test_get_number (result, "differences", 1, "person_validity.se"), ==,
                     tailor_moments_get_se (&difference));
}

static void
test_bias (void)
{
  g_autoptr (TailorResult) result = tailor_test_run_job (
      "study", NULL, "model=2pl persons=60 items=15 method=tailor,cat length=8 replications=3");

  g_assert_true (isnan (tailor_test_get_number (result, "cells", 0, "rmse.mean")));
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "cells", 1, "rmse.mean"), 0.45,
                                  0.15);
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "cells", 1, "bias.mean"), 0, 0.2);
}

static TailorResult *
open_replication (const TailorRequest *request, const TailorResult *study, gsize cell, gsize number)
{
  const TailorStudyDesign *design = tailor_result_get_study (study)->design;
  g_autoptr (TailorRequest) single = tailor_study_new_run_request (design, request, cell, number);
  TailorResult *run = tailor_test_run_on_threads (single, 1);

  for (TailorMeasure m = TAILOR_MEASURE_RESPONSES_PER_PERSON; m <= TAILOR_MEASURE_PERSON_VALIDITY;
       m++)
    if (!isnan (read_measure (study, cell, number, m)))
      g_assert_cmpfloat (
          tailor_result_get_value (run, tailor_study_design_get_column (design, m)->key), ==,
          read_measure (study, cell, number, m));

  return run;
}

static const TailorCohort *
get_cohort (const TailorResult *run)
{
  return tailor_result_get_run (run)->cohort;
}

/* With data 1 the answers are real, and with 2 the bank is fixed. */
static void
test_replications (gconstpointer data)
{
  const gboolean is_real = GPOINTER_TO_INT (data) & 1, is_fixed = GPOINTER_TO_INT (data) & 2;
  g_autoptr (TailorAnswers) real = is_real ? new_real_answers () : NULL;
  g_autoptr (TailorRequest) request = tailor_test_request (
      "study", real, "model=3pl persons=20,30 items=25 method=tailor,fixed replications=3 seed=9");
  g_autoptr (TailorResult) study = NULL;
  g_autoptr (TailorResult) tailored = NULL;
  g_autoptr (TailorResult) fixed = NULL;
  g_autoptr (TailorResult) next = NULL;
  gboolean same_items = TRUE;

  tailor_settings_put (request->settings, "fixed-bank", is_fixed ? "true" : "false");
  study = tailor_test_run_on_threads (request, 2);
  tailored = open_replication (request, study, 2, 2);
  fixed = open_replication (request, study, 3, 2);
  next = open_replication (request, study, 2, 3);

  tailor_test_assert_same_answers (get_cohort (tailored)->answers, get_cohort (fixed)->answers);
  g_assert_cmpuint (get_cohort (next)->answers->n_persons, ==, 30);
  g_assert_cmpfloat (read_measure (study, 2, 2, TAILOR_MEASURE_PERSON_VALIDITY), !=,
                     read_measure (study, 2, 3, TAILOR_MEASURE_PERSON_VALIDITY));
  for (gsize j = 0; j < 25; j++)
    same_items &=
        is_real ? g_str_equal (tailor_labels_get (get_cohort (next)->answers->item_labels, j),
                               tailor_labels_get (get_cohort (fixed)->answers->item_labels, j))
                : get_cohort (next)->bank->items[j].b == get_cohort (fixed)->bank->items[j].b;
  g_assert_cmpint (same_items, ==, is_fixed != 0);
}

static void
test_given_bank (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=3pl items=12", 3);
  g_autoptr (TailorRequest) request =
      tailor_test_request ("study", NULL, "persons=20,30 method=tailor,cat replications=2");
  g_autoptr (TailorResult) study = NULL;
  g_autoptr (TailorResult) run = NULL;

  request->bank = tailor_dataset_new (TAILOR_DATASET_BANK, "bank.csv");
  request->bank->bank = tailor_bank_ref (cohort->bank);
  study = tailor_test_run_on_threads (request, 1);
  run = open_replication (request, study, 3, 2);

  g_assert_cmpfloat (tailor_test_get_number (study, "cells", 3, "items"), ==, 12);
  g_assert_cmpfloat (get_cohort (run)->bank->items[7].b, ==, cohort->bank->items[7].b);
}

static void
test_refusals (void)
{
  g_autoptr (TailorAnswers) all = tailor_test_answers ("11000 10100 01110 00111");
  g_autoptr (TailorRequest) too_many = tailor_test_request ("study", all, "persons=2,5");
  g_autoptr (TailorRequest) preset = tailor_test_request ("study", all, "preset=birnbaum");

  tailor_test_assert_refused (too_many, TAILOR_ERROR_USAGE, "*5 × 5*4 × 5*");
  tailor_test_assert_refused (preset, TAILOR_ERROR_USAGE, "*preset*");
}

static void
test_failures (void)
{
  g_autoptr (TailorAnswers) real = new_real_answers ();
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("study", real, "persons=1 items=9 method=tailor,cat replications=4");
  const TailorTable *failures = tailor_result_find_table (result, "failures");

  g_assert_cmpfloat (tailor_result_get_value (result, "failed"), ==, 4);
  g_assert_cmpfloat (tailor_test_get_number (result, "cells", 0, "failed"), ==, 0);
  g_assert_true (isnan (tailor_test_get_number (result, "cells", 1, "share_asked.mean")));
  g_assert_cmpuint (tailor_table_get_n_rows (failures), ==, 1);
  g_assert_cmpfloat (tailor_test_get_number (result, "failures", 0, "first_failed"), ==, 1);
  g_assert_cmpstr (
      tailor_table_get_text (failures, 0, tailor_table_find_column (failures, "reason")), !=, "");
  g_assert_null (strstr (result->sentence, "nan"));
}

static void
test_sentences (void)
{
  static const char *const cases[][2] = {
    { "model=3pl persons=100 method=tailor,cat,fixed length=4,8",
      "*“Calibrated adaptive, Length = 8”*best*Length = 4” worst*In 2 comparisons*better "
      "in 0*" },
    { "method=fixed,tailor length=12",
      "*“TAILOR”*best*In 1 comparison*better in 1 and clearly worse in 0." },
    { "method=bayes errorless=true,false items=8", "*“Bayesian, Errorless* = o*" },
    { "criterion=0.9,1 length=1", "*within sampling error." },
  };
  g_autoptr (TailorResult) idle =
      tailor_test_run_job ("study", NULL, "guessing=0,0.2 replications=1");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *assignments = g_strconcat (cases[i][0], " replications=15", NULL);
      g_autoptr (TailorResult) result = tailor_test_run_job ("study", NULL, assignments);

      g_test_message ("%s", result->sentence);
      g_assert_true (g_pattern_match_simple (cases[i][1], result->sentence));
    }

  g_assert_true (tailor_test_has_note (idle, "Guessing applies to no"));
}

static void
test_degenerate (void)
{
  g_autoptr (TailorResult) result = tailor_test_run_job (
      "study", NULL, "persons=1,2 items=1,2 model=guttman,3pl method=tailor,fixed replications=1");

  g_assert_cmpfloat (tailor_test_get_number (result, "cells", 0, "share_asked.mean"), ==, 1);
  g_assert_true (isnan (tailor_test_get_number (result, "cells", 0, "share_asked.se")));
  g_assert_null (strstr (result->sentence, "nan"));
}

static void
stop_cb (TailorResult *partial, gpointer cancellable)
{
  g_assert_true (partial->partial);
  if (tailor_result_get_value (partial, "replications") > 0)
    g_cancellable_cancel (cancellable);
  tailor_result_unref (partial);
}

static void
test_stop_and_continue (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TailorContext) context = tailor_context_new (2, cancellable);
  g_autoptr (TailorRequest) request =
      tailor_test_request ("study", NULL, "preset=cudeck-1979 replications=200000");
  g_autoptr (TailorResult) continued = NULL;
  g_autoptr (TailorResult) unbroken = NULL;
  g_autoptr (TailorResult) other = NULL;
  double first_time;

  request->publish = stop_cb;
  request->publish_data = cancellable;
  request->previous = tailor_request_run (request, context, NULL);
  request->publish = NULL;
  g_assert_true (request->previous->partial);
  first_time = read_measure (request->previous, 8, 1, TAILOR_MEASURE_CPU_SECONDS);

  tailor_settings_put_number (request->settings, "replications",
                              tailor_result_get_value (request->previous, "replications") + 9);
  continued = tailor_test_run_on_threads (request, 1);
  g_assert_false (continued->partial);

  g_clear_pointer (&request->previous, tailor_result_unref);
  unbroken = tailor_test_run_on_threads (request, 2);
  tailor_test_assert_same_studies (continued, unbroken);
  g_assert_cmpfloat (read_measure (continued, 8, 1, TAILOR_MEASURE_CPU_SECONDS), ==, first_time);

  request->previous = tailor_result_ref (unbroken);
  tailor_test_set (request->settings, "seed=2 replications=1");
  other = tailor_test_run_on_threads (request, 1);
  g_assert_cmpfloat (tailor_result_get_value (other, "replications"), ==, 1);
}

static void
test_csv (void)
{
  g_autoptr (TailorResult) result = tailor_test_run_job (
      "study", NULL, "method=tailor,fixed criterion=1,1.5 length=4 replications=5 shard=2/2");
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_auto (GStrv) lines = NULL;

  g_assert_true (tailor_study_write_csv (tailor_result_get_study (result), stream, NULL, NULL));
  g_output_stream_write (stream, "", 1, NULL, NULL);
  lines = g_strsplit (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)), "\n", -1);

  g_assert_cmpuint (g_strv_length (lines), ==, 1 + 3 * 2 + 1);
  g_assert_true (g_str_has_prefix (lines[0], "cell,persons,items,method,criterion,seed,replication,"
                                             "responses_per_person,share_asked,tau_b,"));
  g_assert_true (g_str_has_prefix (lines[2], "2,40,40,tailor,1.5,1,2,"));
  g_assert_true (g_str_has_prefix (lines[6], "3,40,40,fixed,,1,4,4,0.1,"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();

  g_test_add_func ("/Tailor/Study/paper", test_paper);
  g_test_add_func ("/Tailor/Study/threads", test_threads);
  g_test_add_func ("/Tailor/Study/means", test_means);
  g_test_add_func ("/Tailor/Study/bias", test_bias);
  g_test_add_data_func ("/Tailor/Study/simulated", GINT_TO_POINTER (0), test_replications);
  g_test_add_data_func ("/Tailor/Study/real", GINT_TO_POINTER (1), test_replications);
  g_test_add_data_func ("/Tailor/Study/simulated-fixed", GINT_TO_POINTER (2), test_replications);
  g_test_add_data_func ("/Tailor/Study/real-fixed", GINT_TO_POINTER (3), test_replications);
  g_test_add_func ("/Tailor/Study/given-bank", test_given_bank);
  g_test_add_func ("/Tailor/Study/refusals", test_refusals);
  g_test_add_func ("/Tailor/Study/failures", test_failures);
  g_test_add_func ("/Tailor/Study/sentences", test_sentences);
  g_test_add_func ("/Tailor/Study/degenerate", test_degenerate);
  g_test_add_func ("/Tailor/Study/stop-and-continue", test_stop_and_continue);
  g_test_add_func ("/Tailor/Study/csv", test_csv);

  return g_test_run ();
}
