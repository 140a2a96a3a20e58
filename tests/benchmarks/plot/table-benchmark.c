/* The longest that a table of a million rows holds up the main loop while it is shown, scrolled,
 * sorted and replaced. It fails past the limit for a stall. */

#include "app/widgets/tailor-table-view.h"
#include "tailor-app-testing.h"

#include <math.h>

#define STALL_LIMIT 50.0
#define N_ROWS 1000000
#define N_COLUMNS 10

static TailorTable *
make_table (guint64 seed)
{
  TailorTable *table = tailor_table_new ("persons", "Persons", TAILOR_JSON_NONE, NULL);
  g_autoptr (TailorLabels) labels = tailor_labels_new_numbered ("P", N_ROWS);
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ seed }, TAILOR_PURPOSE_TEST, 0);
  tailor_table_add_rows (table, N_ROWS);
  tailor_table_set_labels (
      table, tailor_table_add_column (table, &(TailorColumn){ "id", "Person" }), labels);
  for (gsize c = 1; c < N_COLUMNS; c++)
    {
      tailor_table_add_column (table, &(TailorColumn){ "x", "Score", TAILOR_COLUMN_NUMBER, 2 });
      for (gsize row = 0; row < N_ROWS; row++)
        tailor_table_set_number (table, row, c, 100 * tailor_random_uniform (&random));
    }

  return table;
}

/* Turns the main loop for a while. What was done since @start counts as its first turn. */
static gboolean
watch (const char *step, gint64 start, double seconds)
{
  double longest = 0;

  for (gint64 last = start, now = start; now < start + seconds * 1e6; last = now)
    {
      if (!g_main_context_iteration (NULL, FALSE))
        g_usleep (500);
      now = g_get_monotonic_time ();
      longest = fmax (longest, (now - last) / 1e3);
    }
  g_print ("%-10s longest stall %5.1f ms\n", step, longest);

  return longest <= STALL_LIMIT;
}

int
main (int argc, char **argv)
{
  g_autoptr (TailorTable) first = make_table (1), second = make_table (2);
  TailorTableView *view;
  gboolean quick = TRUE;
  gint64 start;

  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  view = TAILOR_TABLE_VIEW (g_object_new (TAILOR_TYPE_TABLE_VIEW, NULL));
  gtk_window_present (g_object_new (GTK_TYPE_WINDOW, "default-width", 1000, "default-height", 440,
                                    "child", view, NULL));
  tailor_test_pause (500);

  start = g_get_monotonic_time ();
  tailor_table_view_set_table (view, first);
  quick &= watch ("show", start, 1.5);

  start = g_get_monotonic_time ();
  tailor_table_view_select (view, N_ROWS / 2);
  quick &= watch ("jump", start, 0.5);

  start = g_get_monotonic_time ();
  tailor_table_view_set_table (view, second);
  quick &= watch ("replace", start, 0.5);

  start = g_get_monotonic_time ();
  g_signal_emit_by_name (
      gtk_widget_get_ancestor (tailor_test_find (view, GTK_TYPE_LABEL, "Score"), GTK_TYPE_BUTTON),
      "clicked");
  quick &= watch ("sort", start, 1.5);

  start = g_get_monotonic_time ();
  tailor_table_view_set_table (view, NULL);
  quick &= watch ("clear", start, 0.5);

  return quick ? EXIT_SUCCESS : EXIT_FAILURE;
}
