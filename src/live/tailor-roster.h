/* The list of those who may join a sitting, from any kind of file that holds a table. */

#pragma once

#include "core/tailor-note.h"

/* Adds the names to @names, which owns them. They come from the column headed “name” or the like,
 * from two that are headed as given and family names, or from a list that has no header. Fails if
 * two are the same. What was assumed is added to @notes. */
gboolean tailor_roster_read (const char *path, GPtrArray *names, GPtrArray *notes, GError **error);
