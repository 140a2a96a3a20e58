/* libmicrohttpd, loaded when the first server starts. It brings GnuTLS and nine more libraries, and
 * linking them would slow the start of every command. */

#pragma once

#include <glib.h>
#include <microhttpd.h>

#define TAILOR_EACH_MHD_FUNCTION(X)                                                                \
  X (add_response_header)                                                                          \
  X (create_response_from_buffer_with_free_callback)                                               \
  X (destroy_response)                                                                             \
  X (get_daemon_info)                                                                              \
  X (get_timeout)                                                                                  \
  X (lookup_connection_value)                                                                      \
  X (queue_response)                                                                               \
  X (resume_connection)                                                                            \
  X (run)                                                                                          \
  X (start_daemon)                                                                                 \
  X (stop_daemon)                                                                                  \
  X (suspend_connection)

/* Each member is the function of that name after MHD_. */
typedef struct
{
#define TAILOR_MHD_MEMBER(name) __typeof__ (MHD_##name) *(name);
  TAILOR_EACH_MHD_FUNCTION (TAILOR_MHD_MEMBER)
} TailorMicrohttpd;

gboolean tailor_microhttpd_load (TailorMicrohttpd *self, GError **error);

/* Waits until a @daemon of MHD_USE_EPOLL has work or the eventfd @wakeup is written to, and does
 * the work. Whoever resumes a connection must write to @wakeup.
 *
 * The library's own thread is not used, because it can stall: when its buffer of events comes back
 * exactly full, version 0.9.75 waits for more before it handles any. */
void
tailor_microhttpd_take_turn (const TailorMicrohttpd *self, struct MHD_Daemon *daemon, int wakeup);
