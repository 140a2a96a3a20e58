#include "../live/tailor-live-testing.h"
#include "app/live/tailor-question-view.h"
#include "app/widgets/tailor-table-view.h"
#include "tailor-app-testing.h"

#define SHEET                                                                                      \
  "item,question,A,B,key\nQ0,One?,right,wrong 1,A\nQ1,Two?,right,wrong "                           \
  "1,A\nQ2,Three?,right,wrong 1,"

static const char *
get_text (TailorWindow *window, const char *id)
{
  GtkLabel *label = tailor_test_find (window, GTK_TYPE_LABEL, id);

  return label != NULL ? gtk_label_get_text (label) : "";
}

static gboolean
shows (TailorWindow *window, const char *text)
{
  return tailor_test_find (window, GTK_TYPE_LABEL, text) != NULL;
}

/* Whether the first row of the table with this @id has @text in @column. */
static gboolean
lists (TailorWindow *window, const char *id, gsize column, const char *text)
{
  TailorTableView *view = tailor_test_find (window, TAILOR_TYPE_TABLE_VIEW, id);

  return view != NULL
         && g_str_equal (tailor_table_get_text (tailor_table_view_get_table (view), 0, column),
                         text);
}

static void
choose_view (TailorWindow *window, const char *id)
{
  gtk_toggle_button_set_active (tailor_test_find (window, GTK_TYPE_TOGGLE_BUTTON, id), TRUE);
}

static TailorTestClient *
connect_client (TailorWindow *window)
{
  tailor_test_wait_until (*get_text (window, "address") != '\0');

  return tailor_test_client_connect (get_text (window, "address"), get_text (window, "code"));
}

/* Returns NAN until the results have a grade for the first examinee. */
static double
get_score (TailorWindow *window)
{
  const TailorResult *result = tailor_test_result (window, "sitting");
  const TailorTable *table = result != NULL ? tailor_result_find_table (result, "persons") : NULL;

  if (table == NULL || tailor_table_get_n_rows (table) == 0)
    return NAN;

  return tailor_table_get_number (table, 0, tailor_table_find_column (table, "score"));
}

static void
test_from_sheet_to_grades (void)
{
  g_autofree char *path = tailor_test_scratch_path ("quiz.csv");
  TailorWindow *window = tailor_test_window_new ();
  g_autoptr (TailorTestClient) ada = NULL;
  double score;

  /* The page follows the file, and a test without a key does not start. */
  g_assert_true (g_file_set_contents (path, SHEET "\n", -1, NULL));
  tailor_test_window_open (window, path);
  tailor_test_wait_until (strstr (get_text (window, "sentence"), "1 question has no key") != NULL);
  g_assert_nonnull (tailor_test_find (window, TAILOR_TYPE_QUESTION_VIEW, NULL));
  tailor_test_window_set (window, "sitting", "method=fixed length=3");
  tailor_test_press_button (window, "Start the Test");
  tailor_test_wait_until (tailor_test_window_get_error (window) != NULL);
  g_assert_true (g_file_set_contents (path, SHEET "A\n", -1, NULL));
  tailor_test_wait_until (strstr (tailor_test_result (window, "questions")->sentence, "ready")
                          != NULL);

  tailor_test_press_button (window, "Start the Test");
  ada = connect_client (window);
  g_assert_true (g_str_has_prefix (get_text (window, "address"), "http://127.0.0.1:"));
  g_assert_cmpuint (tailor_test_client_join (ada, ada->code, "<b>Ada</b>"), ==, 200);
  tailor_test_client_get_question (ada);
  g_assert_cmpuint (tailor_test_client_finish (ada, 9), ==, 3);
  tailor_test_wait_until (lists (window, "examinees", 0, "<b>Ada</b>")
                          && !isnan (get_score (window)));

  gtk_window_close (GTK_WINDOW (window));
  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "A test is being given"));

  score = get_score (window);
  choose_view (window, "question_view");
  tailor_test_press_button (window, "Make Key");
  tailor_test_wait_until (lists (window, "items", 3, "Key changed") && get_score (window) < score);

  tailor_test_press_button (window, "End");
  tailor_test_wait_until (tailor_test_find_labelled (window, GTK_TYPE_BUTTON, "Reopen") != NULL);
  tailor_test_press_button (window, "Analyse the Answers");
  tailor_test_wait_until (tailor_session_get_dataset (tailor_test_session (window)) != NULL);
  g_assert_cmpstr (
      tailor_labels_get (
          tailor_session_get_dataset (tailor_test_session (window))->answers->person_labels, 0),
      ==, "<b>Ada</b>");
  tailor_test_window_close (window);
}

static void
test_continued (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autoptr (TailorTestClient) before = NULL;
  g_autoptr (TailorTestClient) after = NULL;
  g_autofree char *path = NULL;

  gtk_widget_activate_action (GTK_WIDGET (window), "win.example", "s", "questions");
  tailor_test_press_button (window, "Give This Test");
  tailor_test_press_button (window, "Start the Test");
  before = connect_client (window);
  tailor_test_client_join (before, before->code, "Bo");
  tailor_test_client_get_question (before);
  path = g_strdup (
      tailor_analysis_get_path (tailor_page_get_analysis (tailor_test_page (window, "sitting"))));
  tailor_test_window_close (window);

  window = tailor_test_window_new ();
  tailor_test_window_open (window, path);
  tailor_test_press_button (window, "Continue the Test");
  after = connect_client (window);
  after->token = g_strdup (before->token);
  g_assert_cmpuint (tailor_test_client_get_question (after), ==, 200);
  g_assert_cmpstr (tailor_test_client_get (after, "item"), ==,
                   tailor_test_client_get (before, "item"));

  tailor_test_press_button (window, "Pause");
  tailor_test_press_button (window, "Resume");
  tailor_test_press_button (window, "Stop Serving for Now");
  tailor_test_press_button (window, "New Sitting");
  tailor_test_wait_until (shows (window, "Earlier Sittings"));
  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();

  g_test_add_func ("/Tailor/SittingPage/from-sheet-to-grades", test_from_sheet_to_grades);
  g_test_add_func ("/Tailor/SittingPage/continued", test_continued);

  return g_test_run ();
}
