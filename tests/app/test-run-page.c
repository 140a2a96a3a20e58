#include "app/widgets/tailor-figure-view.h"
#include "app/widgets/tailor-table-view.h"
#include "commands/run/tailor-run-figures.h"
#include "tailor-app-testing.h"

static gsize
count_rounds (const TailorResult *result)
{
  return tailor_log_get_n_rounds (tailor_result_get_run (result)->log);
}

static void
note_fraction_cb (gboolean *seen, GParamSpec *pspec, TailorPlayback *playback)
{
  *seen |= tailor_playback_get_position (playback) > (double) tailor_playback_get_round (playback);
}

static void
test_playback (void)
{
  TailorWindow *window = tailor_test_window_new ();
  const gsize n_rounds = count_rounds (tailor_test_window_run (window, "run", "persons=9 items=9"));
  gboolean between_rounds = FALSE;

  /* Without animations a run is shown at its end. */
  g_assert_cmpuint (tailor_playback_get_round (tailor_test_playback (window)), ==, n_rounds);

  g_signal_connect_swapped (tailor_test_playback (window), "notify::position",
                            G_CALLBACK (note_fraction_cb), &between_rounds);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.step", "i", -1);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.step", "i", -1);
  tailor_test_wait_until (tailor_playback_get_position (tailor_test_playback (window))
                          == (double) n_rounds - 2);

  gtk_widget_activate_action (GTK_WIDGET (window), "win.play", NULL);
  tailor_test_wait_until (tailor_playback_get_round (tailor_test_playback (window)) == n_rounds);
  g_assert_true (between_rounds);

  gtk_widget_activate_action (GTK_WIDGET (window), "win.play", NULL);
  g_assert_cmpuint (tailor_playback_get_round (tailor_test_playback (window)), ==, 0);

  /* Choosing a round elsewhere pauses. */
  tailor_playback_seek (tailor_test_playback (window), 1);
  tailor_test_window_wait (window);
  tailor_test_window_wait (window);
  g_assert_cmpfloat (tailor_playback_get_position (tailor_test_playback (window)), ==, 1);

  tailor_test_window_close (window);
}

static void
test_audit_trail (void)
{
  TailorWindow *window = tailor_test_window_new ();
  TailorTableView *audit;
  gsize index;

  tailor_test_window_run (window, "run", "persons=12 items=12");
  audit = tailor_test_find (window, TAILOR_TYPE_TABLE_VIEW, "audit");

  g_signal_emit_by_name (tailor_test_find (window, TAILOR_TYPE_FIGURE_VIEW, "order"),
                         "point-activated", TAILOR_RUN_TAG_PERSONS, 4);
  g_assert_cmpint (tailor_session_get_selection (tailor_test_session (window), &index), ==,
                   TAILOR_SELECTION_PERSON);
  g_assert_cmpuint (index, ==, 4);
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, "Audit trail of P5"));

  tailor_playback_seek (tailor_test_playback (window), 1);
  tailor_test_wait_until (tailor_table_get_n_rows (tailor_table_view_get_table (audit)) == 1);

  /* A smaller run does not have the selected person. */
  tailor_test_window_run (window, "run", "persons=2");
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, "Audit trail of P1"));

  tailor_test_window_close (window);
}

static void
test_offers_comparison (void)
{
  TailorWindow *window = tailor_test_window_new ();
  const TailorResult *comparison;

  tailor_test_window_run (window, "run", "model=guttman persons=40 items=40");
  g_assert_null (tailor_test_find (window, GTK_TYPE_BOX, "offer"));

  tailor_test_window_run (window, "run", "model=3pl persons=200 items=30 seed=7");
  tailor_test_window_set (window, "run", "persons=99");
  gtk_widget_activate_action (tailor_test_find (window, GTK_TYPE_BOX, "offer"), "run.compare",
                              NULL);
  tailor_test_window_wait (window);

  comparison = tailor_test_result (window, "compare");
  g_assert_cmpint (tailor_settings_get_integer (comparison->settings, "persons"), ==, 200);
  g_assert_cmpint (tailor_settings_get_integer (comparison->settings, "seed"), ==, 7);
  g_assert_nonnull (tailor_test_find (window, GTK_TYPE_LABEL, comparison->sentence));

  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/RunPage/playback", test_playback);
  g_test_add_func ("/Tailor/RunPage/audit-trail", test_audit_trail);
  g_test_add_func ("/Tailor/RunPage/offers-comparison", test_offers_comparison);

  return g_test_run ();
}
