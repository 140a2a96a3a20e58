#include "app/widgets/tailor-figure-view.h"
#include "checks/tailor-planted-test.h"
#include "commands/check/tailor-check.h"
#include "commands/dif/tailor-dif-report.h"
#include "tailor-app-testing.h"

#define CARD "The checks found something that needs a look"

static void
open_planted (TailorWindow *window, const TailorPlantedTest *test)
{
  g_autoptr (TailorDataset) dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, "answers.csv");

  dataset->answers = tailor_planted_test_draw (test, 1, NULL);
  tailor_document_open_example (tailor_page_get_document (tailor_test_page (window, "overview")),
                                dataset);
  tailor_test_window_set (window, "overview", "");
  tailor_test_window_wait (window);
}

static gssize
get_selected (TailorWindow *window, TailorSelectionKind kind)
{
  TailorSession *session = tailor_test_session (window);

  return tailor_session_get_selected (session, kind, tailor_session_get_dataset (session)->answers);
}

/* Acts as a click on a point of the page's first figure does. */
static void
activate_point (TailorWindow *window, int tag, guint index)
{
  g_signal_emit_by_name (tailor_test_find (window, TAILOR_TYPE_FIGURE_VIEW, NULL),
                         "point-activated", tag, index);
}

static void
test_from_overview_to_checks (void)
{
  TailorWindow *window = tailor_test_window_new ();

  open_planted (window, &(TailorPlantedTest){ 300, 12 });
  g_assert_nonnull (tailor_test_result (window, "checks"));
  g_assert_null (tailor_test_find_labelled (window, GTK_TYPE_BUTTON, CARD));

  open_planted (window, &(TailorPlantedTest){ 300, 12, .fault = TAILOR_PLANTED_REVERSED });
  tailor_test_press_button (window, CARD);
  tailor_test_window_wait (window);
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (tailor_test_page (window, "checks"))));

  activate_point (window, TAILOR_CHECK_ITEM_TAG, 4);
  g_assert_cmpint (get_selected (window, TAILOR_SELECTION_ITEM), ==, 4);
  activate_point (window, TAILOR_CHECK_PERSON_TAG, 40);
  g_assert_cmpint (get_selected (window, TAILOR_SELECTION_PERSON), ==, 40);
  tailor_test_window_close (window);
}

static void
test_groups (void)
{
  TailorWindow *window = tailor_test_window_new ();
  const TailorFigure *curves;

  open_planted (window, &(TailorPlantedTest){ 900, 12, .n_groups = 3, .n_biased = 1, .bias = 2 });
  tailor_test_window_set (window, "groups", "");
  tailor_test_window_wait (window);
  g_assert_cmpfloat (
      tailor_result_get_value (tailor_test_result (window, "groups"), "n_flagged_items"), ==, 1);

  activate_point (window, TAILOR_DIF_ITEM_TAG, 6);
  g_assert_cmpint (get_selected (window, TAILOR_SELECTION_ITEM), ==, 6);
  curves =
      tailor_figure_view_get_figure (tailor_test_find (window, TAILOR_TYPE_FIGURE_VIEW, "curves"));
  g_assert_cmpstr (tailor_figure_get_panel (curves, 0)->title, ==, "I7");

  /* The entries are all others, “b” and “c”. */
  adw_combo_row_set_selected (tailor_test_find (window, ADW_TYPE_COMBO_ROW, "focal"), 2);
  tailor_test_window_wait (window);
  g_assert_cmpfloat (
      tailor_result_get_value (tailor_test_result (window, "groups"), "n_flagged_items"), ==, 0);

  open_planted (window, &(TailorPlantedTest){ 100, 8 });
  tailor_test_window_set (window, "groups", "");
  tailor_test_window_wait (window);
  g_assert_nonnull (
      strstr (tailor_test_window_get_error (window), "no variable that makes groups"));
  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/ChecksPages/from-overview-to-checks", test_from_overview_to_checks);
  g_test_add_func ("/Tailor/ChecksPages/groups", test_groups);

  return g_test_run ();
}
