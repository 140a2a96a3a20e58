/* A study's decisions, errors by ability and exposure, and the layout of its figures. */

#include "tailor-study-testing.h"

static void
test_decisions_repeat_as_runs (void)
{
  static const char *const keys[] = { "decision_agreement", "false_passes", "decision_accuracy",
                                      "decision_consistency" };
  g_autoptr (TailorRequest) request =
      tailor_test_request ("study", NULL,
                           "model=2pl persons=80 items=24 areas=1,2 method=cat cut=10,14 "
                           "arrival=together,one-by-one replications=1");
  g_autoptr (TailorResult) result = tailor_test_run_on_threads (request, 1);
  const TailorStudyDesign *design = tailor_result_get_study (result)->design;

  g_assert_cmpuint (design->n_conditions, ==, 2);
  g_assert_cmpuint (design->n_arms, ==, 4);
  for (gsize cell = 0; cell < design->n_cells; cell++)
    {
      g_autoptr (TailorRequest) single = tailor_study_new_run_request (design, request, cell, 1);
      g_autoptr (TailorResult) run = tailor_test_run_on_threads (single, 1);

      for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
        {
          g_autofree char *mean = g_strconcat (keys[k], ".mean", NULL);

          g_assert_cmpfloat (tailor_test_get_number (result, "cells", cell, mean), ==,
                             tailor_result_get_value (run, keys[k]));
        }
    }
}

/* A cut is on all the items of the file, so a sample of them passes about as many persons. */
static void
test_cut_on_sampled_items (void)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("model=rasch persons=300 items=40", 1);
  g_autoptr (TailorRequest) request = tailor_test_request (
      "study", cohort->answers, "items=20,40 method=fixed length=20 cut=25 replications=3");
  g_autoptr (TailorResult) result = tailor_test_run_on_threads (request, 1);
  g_autoptr (TailorRequest) single =
      tailor_study_new_run_request (tailor_result_get_study (result)->design, request, 0, 1);
  g_autoptr (TailorResult) run = tailor_test_run_on_threads (single, 1);
  TailorMeasures first;

  tailor_study_read_row (tailor_result_get_study (result), 0, &first);
  g_assert_cmpfloat (tailor_result_get_value (run, "share_passed"), ==, first.pass_rate);
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "cells", 0, "share_passed.mean"),
                                  tailor_test_get_number (result, "cells", 1, "share_passed.mean"),
                                  0.1);
}

/* A posterior mean leans towards the middle, and errs most in the tails. */
static void
test_errors_by_ability (void)
{
  g_autoptr (TailorResult) result = tailor_test_run_job (
      "study", NULL, "model=2pl persons=200 items=30 method=cat,fixed length=6 replications=10");

  g_assert_cmpuint (tailor_table_get_n_rows (tailor_result_find_table (result, "by_ability")), ==,
                    5);
  g_assert_cmpfloat (tailor_test_get_number (result, "by_ability", 0, "ability_band"), ==, -2);
  g_assert_cmpfloat (tailor_test_get_number (result, "by_ability", 0, "bias.mean"), >, 0.2);
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "by_ability", 2, "bias.mean"), 0,
                                  0.06);
  g_assert_cmpfloat (tailor_test_get_number (result, "by_ability", 4, "bias.mean"), <, -0.2);
  g_assert_cmpfloat (tailor_test_get_number (result, "by_ability", 4, "rmse.mean"), >,
                     tailor_test_get_number (result, "by_ability", 2, "rmse.mean"));

  g_assert_cmpfloat (tailor_test_get_number (result, "cells", 0, "overlap.mean"), <, 0.8);
  g_assert_cmpfloat (tailor_test_get_number (result, "cells", 1, "overlap.mean"), ==, 1);
  g_assert_cmpfloat_with_epsilon (tailor_test_get_number (result, "cells", 1, "unused.mean"), 0.8,
                                  1e-12);
}

static void
test_layout (void)
{
  g_autoptr (TailorRequest) request =
      tailor_test_request ("study", NULL,
                           "persons=10,20,30 items=8,12 method=tailor,fixed criterion=1,2 "
                           "replications=2 x-axis=criterion panel-rows=persons");
  g_autoptr (TailorResult) result = tailor_test_run_on_threads (request, 1);
  g_autoptr (GVariant) stored = g_variant_ref_sink (
      tailor_figure_to_variant (tailor_result_find_figure (result, "share-asked")));
  g_autoptr (TailorFigure) figure = tailor_figure_new_from_variant (stored, NULL);
  g_autoptr (TailorResult) other = NULL;
  gsize n_lines;
  const TailorLayer *lines = tailor_figure_get_layers (figure, 3, &n_lines);

  g_assert_cmpuint (tailor_figure_get_n_panels (figure), ==, 6);
  g_assert_cmpuint (tailor_figure_get_n_columns (figure), ==, 2);
  g_assert_cmpstr (tailor_figure_get_panel (figure, 3)->title, ==, "Items = 12\nPersons = 20");
  g_assert_cmpuint (n_lines, ==, 2);
  g_assert_cmpfloat (lines[0].y[1], ==,
                     tailor_test_get_number (result, "cells", 10, "share_asked.mean"));
  /* The fixed test has no criterion, and is level across them. */
  g_assert_cmpuint (lines[1].n, ==, 2);
  g_assert_cmpfloat (lines[1].y[0], ==, lines[1].y[1]);

  tailor_test_set (request->settings, "x-axis=method");
  other = tailor_test_run_on_threads (request, 1);
  g_assert_true (tailor_study_leads_to (tailor_result_get_study (result),
                                        tailor_result_get_study (other)->design));

  tailor_test_set (request->settings, "x-axis=persons");
  tailor_test_assert_refused (request, TAILOR_ERROR_USAGE, "*cannot be laid out by “persons”*");
}

/* A study holds its blueprint, and knows another one under the same file name. */
static void
test_blueprint_is_kept (void)
{
  g_autoptr (TailorRequest) request =
      tailor_test_request ("study", NULL,
                           "model=2pl persons=20 items=10 method=cat length=3 replications=2 "
                           "blueprint=rules.csv out=study.tailor");
  g_autoptr (TailorRequest) resumed =
      tailor_test_request ("study", NULL, "resume=study.tailor replications=3");
  g_autoptr (TailorResult) first = NULL;
  g_autoptr (TailorResult) continued = NULL;

  g_assert_true (g_file_set_contents (
      "rules.csv", "attribute,value,min,max\nitem,I1,1,1\nitem,I2,1,1\nitem,I3,1,1\n", -1, NULL));
  first = tailor_test_run_on_threads (request, 1);
  g_assert_true (
      g_file_set_contents ("rules.csv", "attribute,value,min,max\nitem,I1,1,1\n", -1, NULL));
  tailor_test_assert_refused (request, TAILOR_ERROR_INPUT, "*would wipe out*");

  continued = tailor_test_run_on_threads (resumed, 1);
  g_assert_cmpfloat (tailor_test_get_number (continued, "cells", 0, "replications"), ==, 3);
  g_assert_cmpfloat (tailor_test_get_number (continued, "cells", 0, "overlap.mean"), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  g_test_add_func ("/Tailor/Outcomes/decisions-repeat-as-runs", test_decisions_repeat_as_runs);
  g_test_add_func ("/Tailor/Outcomes/cut-on-sampled-items", test_cut_on_sampled_items);
  g_test_add_func ("/Tailor/Outcomes/errors-by-ability", test_errors_by_ability);
  g_test_add_func ("/Tailor/Outcomes/layout", test_layout);
  tailor_test_add_in_folder ("/Tailor/Outcomes/blueprint-is-kept", test_blueprint_is_kept);

  return g_test_run ();
}
