/* The import dialog and the pages about the data, in the real window. */

#include "app/data/tailor-import-dialog.h"
#include "app/data/tailor-item-drawer.h"
#include "tailor-app-testing.h"

static const TailorAnswers *
get_answers (TailorWindow *window)
{
  const TailorDataset *dataset = tailor_session_get_dataset (tailor_test_session (window));

  return dataset != NULL ? dataset->answers : NULL;
}

static void
assert_answers (TailorWindow *window, const char *rows)
{
  g_autoptr (TailorAnswers) expected = tailor_test_answers (rows);

  tailor_test_wait_until (get_answers (window) != NULL);
  tailor_test_assert_same_answers (get_answers (window), expected);
}

static GtkWidget *
open_in_dialog (TailorWindow *window, const char *text)
{
  g_autofree char *path = tailor_test_scratch_path ("table.csv");

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  tailor_test_window_open (window, path);
  tailor_test_wait_until (TAILOR_IS_IMPORT_DIALOG (tailor_test_find_dialog ()));
  tailor_test_wait_until (
      tailor_test_find (tailor_test_find_dialog (), GTK_TYPE_BUTTON, "open_button") != NULL);

  return GTK_WIDGET (tailor_test_find_dialog ());
}

static void
click (gpointer root, const char *label)
{
  tailor_test_wait_until (tailor_test_find (root, GTK_TYPE_LABEL, label) != NULL);
  g_signal_emit_by_name (
      gtk_widget_get_ancestor (tailor_test_find (root, GTK_TYPE_LABEL, label), GTK_TYPE_BUTTON),
      "clicked");
}

static gboolean
can_open (GtkWidget *dialog)
{
  return gtk_widget_get_sensitive (tailor_test_find (dialog, GTK_TYPE_BUTTON, "open_button"));
}

static void
press_open (GtkWidget *dialog)
{
  tailor_test_wait_until (can_open (dialog));
  gtk_widget_activate_action (dialog, "import.open", NULL);
}

static void
test_meaning (void)
{
  TailorWindow *window = tailor_test_window_new ();
  GtkWidget *dialog = open_in_dialog (window, "id,I1,I2\nP1,2,1\nP2,2,2\n");
  GtkMenuButton *button = tailor_test_find (dialog, GTK_TYPE_MENU_BUTTON, "2");
  g_autoptr (GVariant) right = NULL;

  g_assert_false (can_open (dialog));
  gtk_menu_button_popup (button);
  right = g_menu_model_get_item_attribute_value (gtk_menu_button_get_menu_model (button), 0,
                                                 "target", NULL);
  gtk_menu_button_popdown (button);
  gtk_widget_activate_action_variant (dialog, "import.meaning", right);
  press_open (dialog);
  assert_answers (window, "10 11");
  tailor_test_window_close (window);
}

static void
test_role (void)
{
  TailorWindow *window = tailor_test_window_new ();
  GtkWidget *dialog = open_in_dialog (window, "id,female,I1,I2,I3\nP1,1,1,0,1\nP2,0,0,1,1\n");

  g_assert_true (can_open (dialog));
  gtk_widget_activate_action (dialog, "import.role", "(uu)", 4, TAILOR_ROLE_LEFT_OUT);
  press_open (dialog);
  assert_answers (window, "10 01");
  g_assert_cmpstr (
      tailor_settings_get_text (tailor_session_get_dataset (tailor_test_session (window))->import,
                                "item-columns"),
      ==, "#3:#4");
  tailor_test_window_close (window);
}

static void
test_encoding (void)
{
  TailorWindow *window = tailor_test_window_new ();
  GtkWidget *dialog = open_in_dialog (window, "id,I1,I2\nJos\xe9,1,0\n");

  click (dialog, "Western (Windows-1252)");
  press_open (dialog);
  tailor_test_wait_until (get_answers (window) != NULL);
  g_assert_cmpstr (tailor_labels_get (get_answers (window)->person_labels, 0), ==, "José");
  tailor_test_window_close (window);
}

static void
test_dismiss (void)
{
  TailorWindow *window = tailor_test_window_new ();
  GtkWidget *dialog = open_in_dialog (window, "id,I1,I2\nP1,A,B\nP2,C,A\n");

  /* With a reading under way. */
  gtk_widget_activate_action (dialog, "import.set", "(ss)", "correct", "A");
  gtk_window_close (GTK_WINDOW (dialog));
  tailor_test_window_wait (window);
  g_assert_null (get_answers (window));
  g_assert_null (tailor_test_window_get_error (window));

  open_in_dialog (window, "id,I1,I2\nP1,A,B\nP2,C,A\n");
  tailor_test_window_close (window);
}

static void
exclude (TailorWindow *window, gsize item)
{
  tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_ITEM, item);
  tailor_test_press_button (window, "Exclude Item");
  tailor_test_window_wait (window);
}

static void
test_page (void)
{
  TailorWindow *window = tailor_test_window_new ();
  TailorPage *page = tailor_test_page (window, "items");
  g_autofree char *path =
      tailor_test_write_responses ("clean.csv", "model=rasch persons=60 items=6");

  tailor_test_window_open (window, path);
  g_assert_null (tailor_test_find_dialog ());
  tailor_test_window_set (window, "items", "");
  tailor_test_window_wait (window);
  g_assert_cmpfloat (tailor_result_get_value (tailor_page_get_result (page), "items"), ==, 6);

  tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_ITEM, 4);
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, "Alpha without") != NULL
                          && strstr (gtk_label_get_text (tailor_test_find (
                                         tailor_test_find (window, TAILOR_TYPE_ITEM_DRAWER, NULL),
                                         GTK_TYPE_LABEL, "sentence")),
                                     "“I5”")
                                 != NULL);

  exclude (window, 1);
  exclude (window, 1);
  g_assert_cmpfloat (tailor_result_get_value (tailor_page_get_result (page), "items"), ==, 4);
  g_assert_nonnull (strstr (tailor_page_get_result (page)->command, "--exclude-items I2,I3"));

  click (window, "Restore");
  tailor_test_window_wait (window);
  g_assert_cmpstr (tailor_labels_get (get_answers (window)->item_labels, 1), ==, "I2");

  gtk_toggle_button_set_active (tailor_test_find (page, GTK_TYPE_TOGGLE_BUTTON, "calibration"),
                                TRUE);
  tailor_test_window_wait (window);
  g_assert_cmpstr (tailor_page_get_result (page)->job->name, ==, "calibrate");
  g_assert_cmpuint (
      tailor_table_get_n_rows (tailor_result_find_table (tailor_page_get_result (page), "items")),
      ==, 5);

  g_signal_emit_by_name (tailor_test_find (window, ADW_TYPE_ACTION_ROW, "options_row"),
                         "activated");
  tailor_test_window_wait (window);
  gtk_widget_activate_action (GTK_WIDGET (tailor_test_find_dialog ()), "import.set", "(ss)",
                              "exclude-items", "");
  press_open (GTK_WIDGET (tailor_test_find_dialog ()));
  tailor_test_wait_until (get_answers (window)->n_items == 6);
  tailor_test_window_close (window);
}

static void
test_example (void)
{
  TailorWindow *window = tailor_test_window_new ();

  gtk_widget_activate_action (GTK_WIDGET (window), "win.example", "s", "overview");
  tailor_test_window_wait (window);
  g_assert_cmpuint (get_answers (window)->n_persons, ==, 600);
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, "Needs a Look") != NULL);
  g_assert_nonnull (tailor_test_find (window, GTK_TYPE_IMAGE, "warning"));
  g_assert_false (tailor_document_is_unsaved (tailor_window_get_document (window)));
  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/ImportDialog/meaning", test_meaning);
  g_test_add_func ("/Tailor/ImportDialog/role", test_role);
  g_test_add_func ("/Tailor/ImportDialog/encoding", test_encoding);
  g_test_add_func ("/Tailor/ImportDialog/dismiss", test_dismiss);
  g_test_add_func ("/Tailor/ItemsPage/exclude-and-calibrate", test_page);
  g_test_add_func ("/Tailor/OverviewPage/example", test_example);

  return g_test_run ();
}
