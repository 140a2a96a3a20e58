/* Copies of pieces of memory, which can all be put back. A snapshot is a GByteArray. */

#pragma once

#include <glib.h>

/* Adds a copy of the @size bytes at @memory, which must stay there until it is restored. */
void tailor_snapshot_add (GByteArray *snapshot, gpointer memory, gsize size);
/* Puts back everything that was added, and empties @snapshot. */
void tailor_snapshot_restore (GByteArray *snapshot);
