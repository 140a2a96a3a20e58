/* The lock by which a server shows that a sitting is its own.
 *
 * It needs descriptors of the file beside SQLite's. Closing any descriptor of a file ends all the
 * locks that SQLite holds on it in this process, whereupon another program could write into the
 * middle of a transaction. So these descriptors are closed only while no sitting is open. */

#pragma once

#include <glib.h>

/* To be called before a sitting is opened, and after it is closed. The functions below may be used
 * between the two. */
void tailor_server_lock_enter (void);
void tailor_server_lock_leave (void);

/* Makes the file if there is none. Returns the lock, or -1 with errno: EAGAIN if another has it. */
int tailor_server_lock_take (const char *path);
void tailor_server_lock_release (int lock);
gboolean tailor_server_lock_is_taken (const char *path);
