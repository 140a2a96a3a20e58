/* The manual in Help, and composing the report. */

#include "tailor-app-testing.h"

#define DOCS TAILOR_RESOURCE_PATH "/docs/"

static void
assert_links_lead_to_pages (const char *name)
{
  g_autoptr (GRegex) link = g_regex_new ("\\]\\(([\\w-]+\\.md)[#)]", 0, 0, NULL);
  g_autofree char *path = g_strconcat (DOCS, name, NULL);
  g_autoptr (GBytes) page = g_resources_lookup_data (path, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (link, g_bytes_get_data (page, NULL), 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *target = g_match_info_expand_references (match, DOCS "\\1", NULL);

      if (!g_resources_get_info (target, 0, NULL, NULL, NULL))
        g_test_fail_printf ("%s links to %s, which Help lacks", name, target);
    }
}

static void
test_manual (void)
{
  g_auto (GStrv) pages = g_resources_enumerate_children (DOCS, 0, NULL);
  TailorWindow *window = tailor_test_window_new ();
  GtkWindow *manual;

  g_assert_cmpuint (g_strv_length (pages), >, 20);
  for (char **page = pages; *page != NULL; page++)
    assert_links_lead_to_pages (*page);

  gtk_widget_activate_action (GTK_WIDGET (window), "win.manual", "s", "glossary.md");
  tailor_test_wait_until ((manual = tailor_test_find_dialog ()) != NULL
                          && tailor_test_find (manual, GTK_TYPE_LABEL, "Joint order") != NULL);
  gtk_widget_activate_action (GTK_WIDGET (manual), "markdown.follow", "s", "questions.md#limits");
  tailor_test_wait_until (gtk_adjustment_get_value (gtk_scrolled_window_get_vadjustment (
                              tailor_test_find (manual, GTK_TYPE_SCROLLED_WINDOW, NULL)))
                          > 0);
  g_signal_emit_by_name (tailor_test_find (manual, GTK_TYPE_BUTTON, "back_button"), "clicked");
  tailor_test_wait_until (tailor_test_find (manual, GTK_TYPE_LABEL, "Joint order") != NULL);

  gtk_window_destroy (manual);
  tailor_test_window_close (window);
}

static void
tick (const char *title, gboolean ticked)
{
  gtk_check_button_set_active (
      GTK_CHECK_BUTTON (
          adw_action_row_get_activatable_widget (ADW_ACTION_ROW (gtk_widget_get_ancestor (
              tailor_test_find (tailor_test_find_dialog (), GTK_TYPE_LABEL, title),
              ADW_TYPE_ACTION_ROW)))),
      ticked);
}

/* The calibration was never on show, and is worked out for the report. */
static void
test_report (void)
{
  g_autofree char *answers =
      tailor_test_write_responses ("answers.csv", "model=2pl persons=80 items=8");
  g_autofree char *path = tailor_test_scratch_path ("report.pdf");
  g_autofree char *reader = g_find_program_in_path ("pdftotext");
  TailorWindow *window = tailor_test_window_new ();

  tailor_test_window_open (window, answers);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.export-report", NULL);
  tailor_test_wait_until (tailor_test_find_labelled (window, GTK_TYPE_BUTTON, "Export…") != NULL);
  gtk_editable_set_text (tailor_test_find (tailor_test_find_dialog (), ADW_TYPE_ENTRY_ROW, NULL),
                         "For <the> board");
  tick ("Item analysis", FALSE);
  tick ("Calibration", TRUE);
  tailor_test_press_button (window, "Export…");
  tailor_test_choose_file (path);
  tailor_test_wait_until (g_file_test (path, G_FILE_TEST_EXISTS));

  if (reader != NULL)
    tailor_test_shell ("pdftotext -l 1 '%s' '%s.txt' && cd \"$(dirname '%s')\" && grep -q 'For "
                       "<the> board' report.pdf.txt && grep -q Calibration report.pdf.txt "
                       "&& ! grep -q 'Item analysis' report.pdf.txt",
                       path, path, path);
  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();

  g_test_add_func ("/Tailor/Manual/links", test_manual);
  g_test_add_func ("/Tailor/ReportDialog/sections", test_report);

  return g_test_run ();
}
