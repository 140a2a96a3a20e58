#include "window-live.h"

#include <glib/gstdio.h>

#include "app/widgets/tailor-table-view.h"
#include "tailor-app-testing.h"
#include "tailor-live-testing.h"
#include "window-class.h"
#include "window-meter.h"

#define N_EXAMINEES 1000
#define N_QUESTIONS 200
#define N_PREVIEWS 20
/* How long each view is on show before the next. */
#define VIEW_MS 1200

static const char *const views[] = { "class_view", "order_view", "question_view", "grade_view" };

static const char *
get_text (TailorWindow *window, const char *id)
{
  GtkLabel *label = tailor_test_find (window, GTK_TYPE_LABEL, id);

  return label != NULL ? gtk_label_get_text (label) : "";
}

static void
choose_view (TailorWindow *window, const char *id)
{
  gtk_toggle_button_set_active (tailor_test_find (window, GTK_TYPE_TOGGLE_BUTTON, id), TRUE);
}

static void
measure_questions (TailorWindow *window)
{
  g_autofree char *path = tailor_test_scratch_path ("questions.csv");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  TailorTableView *table;

  g_assert_no_errno (g_chdir (g_get_user_runtime_dir ()));
  tailor_test_put_questions (N_QUESTIONS);
  meter_begin ("A sitting of " G_STRINGIFY (N_EXAMINEES));
  tailor_window_open_file (window, file);
  meter_report_when_drawn (window, "open", "questions");
  meter_repaint (window, "questions");

  table = tailor_test_find (window, TAILOR_TYPE_TABLE_VIEW, NULL);
  for (guint row = 0; row < N_PREVIEWS; row++)
    {
      g_signal_emit_by_name (table, "row-selected", row);
      tailor_test_window_wait (window);
    }
  meter_report ("preview", "questions", TRUE);
}

void
measure_sitting (TailorWindow *window)
{
  Class *class;

  measure_questions (window);
  tailor_test_window_set (window, "sitting", "length=30");
  meter_report_when_drawn (window, "show", "sitting");
  gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
  tailor_test_wait_until (*get_text (window, "address") != '\0');
  meter_report_when_drawn (window, "start", "sitting");

  class = class_start (get_text (window, "address"), get_text (window, "code"), N_EXAMINEES);
  meter_reset ();
  for (gsize i = 0; i < G_N_ELEMENTS (views) || !class_is_done (class); i++)
    {
      choose_view (window, views[i % G_N_ELEMENTS (views)]);
      tailor_test_pause (VIEW_MS);
      meter_report ("while they answer", views[i % G_N_ELEMENTS (views)], FALSE);
    }
  g_print ("They gave %u answers.\n", class_finish (class));

  meter_reset ();
  tailor_test_press_button (window, "End");
  tailor_test_wait_until (tailor_test_find_labelled (window, GTK_TYPE_BUTTON, "Reopen") != NULL);
  meter_report_when_drawn (window, "end", "sitting");
  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    {
      choose_view (window, views[i]);
      meter_report_when_drawn (window, "show", views[i]);
      meter_repaint (window, views[i]);
    }
  tailor_test_press_button (window, "New Sitting");
  meter_report_when_drawn (window, "stop serving", "sitting");
}
