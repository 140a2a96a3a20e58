#include "app/blueprint/tailor-blueprint-editor.h"
#include "commands/run/tailor-run.h"
#include "tailor-app-testing.h"

static void
name_items (GtkWidget *editor, const char *kind, const char *names)
{
  GtkWidget *entry;

  gtk_widget_activate_action (editor, "blueprint.name", "s", kind);
  entry = tailor_test_find (editor, GTK_TYPE_ENTRY, "names");
  gtk_editable_set_text (GTK_EDITABLE (entry), names);
  g_signal_emit_by_name (entry, "activate");
}

/* The pool of a simulation is its bank's, which the panel reads by itself. */
static void
test_edit_and_run (void)
{
  g_autofree char *path = tailor_test_scratch_path ("bank.csv");
  g_autofree char *assignments = g_strconcat ("method=cat persons=20 length=3 bank=", path, NULL);
  TailorWindow *window = tailor_test_window_new ();
  g_autoptr (TailorAnswers) seen = NULL;
  const TailorSettings *settings;
  const TailorLog *log;
  GtkWidget *editor;

  g_assert_true (g_file_set_contents (path,
                                      "item,a,b,topic\nQ1,2,0,x\nQ2,2,1,x\nQ3,2,-1,x\nQ4,2,0,x\n"
                                      "Q5,0.5,0,y\nQ6,0.4,1,y\n",
                                      -1, NULL));
  tailor_test_window_set (window, "run", assignments);
  tailor_test_window_set (window, "run", "rules=topic,y,,");
  tailor_test_wait_until ((editor = tailor_test_find (window, TAILOR_TYPE_BLUEPRINT_EDITOR, NULL))
                              != NULL
                          && tailor_test_find (editor, GTK_TYPE_LABEL, "2") != NULL);

  gtk_editable_set_text (tailor_test_find (editor, GTK_TYPE_ENTRY, "least"), "2");
  name_items (editor, "barred", "Q1:Q2");
  name_items (editor, "enemies", "Q5, Q4");
  settings = tailor_page_get_settings (tailor_test_page (window, "run"));
  g_assert_cmpstr (tailor_settings_get_text (settings, "rules"), ==,
                   "topic,y,2,;item,Q1,,0;item,Q2,,0");
  g_assert_cmpstr (tailor_settings_get_text (settings, "enemy-sets"), ==, "Q5,Q4");

  log = tailor_result_get_run (tailor_test_window_run (window, "run", ""))->log;
  seen = tailor_log_rebuild_seen (log, tailor_log_get_n_rounds (log));
  for (gsize i = 0; i < seen->n_persons; i++)
    g_assert_cmphex (seen->right[i] | seen->wrong[i], ==, 1 << 2 | 1 << 4 | 1 << 5);

  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/BlueprintPanel/edit-and-run", test_edit_and_run);

  return g_test_run ();
}
