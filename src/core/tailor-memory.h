/* How much memory this process may still take. Work that would need more uses fewer threads, or is
 * refused before it starts: a failed allocation ends the program. */

#pragma once

#include <glib.h>

/* In bytes: the least that is left under the limits on address space and data (ulimit), under the
 * control group's limit, and of the machine's memory without swapping. It reads a few small files,
 * so call it once for a job. */
guint64 tailor_memory_get_available (void);

/* The limit on address space in bytes, or G_MAXUINT64 where there is none. */
guint64 tailor_memory_get_address_limit (void);
