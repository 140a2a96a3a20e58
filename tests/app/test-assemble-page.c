#include "app/assemble/tailor-pool-view.h"
#include "app/blueprint/tailor-blueprint-editor.h"
#include "commands/assemble/tailor-assemble.h"
#include "io/import/tailor-import.h"
#include "tailor-app-testing.h"

#include <glib/gstdio.h>

static const TailorResult *
wait_for_result (TailorWindow *window)
{
  tailor_test_window_wait (window);

  return tailor_test_result (window, "assemble");
}

static gboolean
has_item (TailorWindow *window, const char *name)
{
  g_autoptr (GPtrArray) names = tailor_assemble_result_list_items (wait_for_result (window), 0);

  return g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL);
}

static void
press (TailorWindow *window, const char *text)
{
  GtkWidget *label = tailor_test_find (window, GTK_TYPE_LABEL, text);

  g_signal_emit_by_name (gtk_widget_get_ancestor (label, GTK_TYPE_BUTTON), "clicked");
}

static void
test_pins (void)
{
  g_autofree char *path =
      tailor_test_write_responses ("pins.csv", "model=2pl persons=200 items=12");
  TailorWindow *window = tailor_test_window_new ();
  GtkWidget *pool;

  tailor_test_window_open (window, path);
  tailor_test_window_set (window, "assemble", "length=4");
  wait_for_result (window);
  pool = tailor_test_find (window, TAILOR_TYPE_POOL_VIEW, NULL);
  tailor_test_wait_until (tailor_test_find (pool, GTK_TYPE_TOGGLE_BUTTON, "pin") != NULL);

  gtk_toggle_button_set_active (tailor_test_find (pool, GTK_TYPE_TOGGLE_BUTTON, "pin"), TRUE);
  g_assert_true (has_item (window, "I1"));
  gtk_toggle_button_set_active (tailor_test_find (pool, GTK_TYPE_TOGGLE_BUTTON, "bar"), TRUE);
  g_assert_false (has_item (window, "I1"));
  g_assert_false (
      gtk_toggle_button_get_active (tailor_test_find (pool, GTK_TYPE_TOGGLE_BUTTON, "pin")));

  press (window, "Open in Efficiency");
  tailor_test_window_wait (window);
  g_assert_cmpfloat (tailor_result_get_value (tailor_test_result (window, "efficiency"), "y.items"),
                     ==, 4);
  tailor_test_window_set (window, "assemble", "length=4");
  wait_for_result (window);
  press (window, "Open in Compare");
  tailor_test_window_wait (window);
  g_assert_nonnull (strstr (tailor_test_result (window, "compare")->command, "--length 4"));

  tailor_test_window_close (window);
}

static char *
write_file (const char *name, const char *text)
{
  char *path = tailor_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));

  return path;
}

/* A result that read its blueprint from a file can be edited once the file is gone. */
static void
test_blueprint (void)
{
  g_autofree char *bank_path = write_file (
      "bank.csv", "item,a,b,topic\nQ1,2,0,x\nQ2,2,1,x\nQ3,2,-1,x\nQ4,0.5,0,y\nQ5,0.4,1,y\n");
  g_autofree char *path = write_file ("blueprint.csv", "attribute,value,min,max\ntopic,y,1,\n");
  g_autoptr (GFile) file = g_file_new_for_path (bank_path);
  g_autoptr (TailorDataset) bank =
      tailor_dataset_load (file, TAILOR_DATASET_BANK, NULL, NULL, NULL);
  g_autofree char *assignments = g_strconcat ("length=3 abilities=0 blueprint=", path, NULL);
  TailorWindow *window = tailor_test_window_new ();
  TailorAnalysis *analysis = tailor_page_get_analysis (tailor_test_page (window, "assemble"));
  GtkWidget *editor;

  tailor_assemble_analysis_open (analysis, bank);
  tailor_test_window_set (window, "assemble", assignments);
  g_assert_true (has_item (window, "Q4") && !has_item (window, "Q5"));
  g_assert_cmpint (g_remove (path), ==, 0);

  editor = tailor_test_find (window, TAILOR_TYPE_BLUEPRINT_EDITOR, NULL);
  gtk_editable_set_text (tailor_test_find (editor, GTK_TYPE_ENTRY, "least"), "2");
  g_assert_true (has_item (window, "Q5"));
  gtk_editable_set_text (tailor_test_find (editor, GTK_TYPE_ENTRY, "least"), "3");
  wait_for_result (window);
  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "(the pool has 2)"));

  gtk_widget_activate_action (editor, "blueprint.add", "s", "topic");
  gtk_widget_activate_action (editor, "blueprint.remove", "u", 0);
  g_assert_false (has_item (window, "Q4"));
  g_assert_cmpstr (tailor_settings_get_text (tailor_analysis_get_settings (analysis), "rules"), ==,
                   "topic,x,,");

  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/AssemblePage/pins", test_pins);
  g_test_add_func ("/Tailor/AssemblePage/blueprint", test_blueprint);

  return g_test_run ();
}
