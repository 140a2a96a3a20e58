/* Text in which a value's place in the line says what it is: strings of answers, with or without
 * a control header, and parameter files. */

#pragma once

#include "io/tailor-grid.h"
#include "io/tailor-reading.h"

/* Whether @head starts a file that is fixed-width text by its kind, whatever separators it holds.
 */
gboolean tailor_fixed_width_is_declared (const char *head, gsize size);
/* Whether @head, which has no separator but spaces, is fixed-width text. */
gboolean tailor_fixed_width_matches (const char *head, gsize size);

TailorGrid *tailor_fixed_width_read (GBytes *bytes, TailorReading *reading, GError **error);
