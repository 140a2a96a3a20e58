/* Waiting on the main loop, for the tests of the window and of its model. */

#pragma once

#include <glib.h>

/* Turns the main loop until @condition holds. A test that hangs fails here, naming the condition.
 */
#define tailor_test_wait_until(condition)                                                          \
  do                                                                                               \
    {                                                                                              \
      const gint64 since_ = g_get_monotonic_time ();                                               \
      while (!(condition))                                                                         \
        tailor_test_keep_waiting (since_, G_STRLOC ": " #condition);                               \
    }                                                                                              \
  while (0)
void tailor_test_keep_waiting (gint64 since, const char *awaited);

/* Turns the main loop for @milliseconds. */
void tailor_test_pause (guint milliseconds);
