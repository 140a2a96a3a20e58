#include "tailor-waiting.h"

#define PATIENCE (2 * G_TIME_SPAN_MINUTE)

void
tailor_test_pause (guint milliseconds)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);

  g_timeout_add_once (milliseconds, (GSourceOnceFunc) g_main_loop_quit, loop);
  g_main_loop_run (loop);
}

void
tailor_test_keep_waiting (gint64 since, const char *awaited)
{
  if (g_get_monotonic_time () - since > PATIENCE)
    g_error ("Waited in vain at %s", awaited);

  tailor_test_pause (2);
}
