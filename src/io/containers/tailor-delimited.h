/* Text whose cells are separated by a character, through libcsv. */

#pragma once

#include "io/tailor-grid.h"
#include "io/tailor-import-settings.h"
#include "io/tailor-reading.h"

/* The separator, other than spaces, that most lines of @head have equally many of. Returns
 * TAILOR_SEPARATOR_AUTO if there is none. */
TailorSeparator tailor_delimited_find_separator (const char *head, gsize size);

/* @stream has its head in its buffer. @size is for progress. */
TailorGrid *tailor_delimited_read (GBufferedInputStream *stream,
                                   goffset size,
                                   TailorSeparator separator,
                                   TailorReading *reading,
                                   GError **error);
