/* The window where the decimal mark is a comma. Meson runs this through tests/in-german. */

#include "tailor-app-testing.h"

static GtkWidget *
find_entry (TailorWindow *window, const char *setting)
{
  return tailor_test_find (tailor_test_find (window, GTK_TYPE_LIST_BOX_ROW, setting),
                           GTK_TYPE_ENTRY, NULL);
}

static void
test_typed_comma (void)
{
  TailorWindow *window = tailor_test_window_new ();
  const TailorResult *result;
  GtkWidget *entry;

  tailor_test_window_run (window, "run", "model=3pl guessing=0.25");
  entry = find_entry (window, "guessing");
  g_assert_cmpstr (gtk_editable_get_text (GTK_EDITABLE (entry)), ==, "0,25");

  gtk_widget_grab_focus (entry);
  tailor_test_press (window, "ctrl+a 0 comma 1 5");
  tailor_test_wait_until (g_str_equal (gtk_editable_get_text (GTK_EDITABLE (entry)), "0,15"));
  result = tailor_test_window_run (window, "run", "");

  g_assert_nonnull (strstr (result->command, "--guessing 0.15"));
  g_assert_nonnull (strstr (result->sentence, "Validität von 0,"));
  g_assert_nonnull (tailor_test_find (window, GTK_TYPE_LABEL, "Befehlszeile"));
  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/German/typed-comma", test_typed_comma);

  return g_test_run ();
}
