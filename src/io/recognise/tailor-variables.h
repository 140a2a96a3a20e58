/* The columns that are neither ids nor answers, kept as persons' variables or items' attributes. */

#pragma once

#include "data/tailor-attributes.h"
#include "io/recognise/tailor-columns.h"

/* Marks in @wanted the columns that could be variables: those that have no role and hold something,
 * unless they belong to a long numbered series, such as replicate weights or unchosen items. */
void tailor_variables_find (const TailorFrame *frame, const TailorReading *reading, guint8 *wanted);

/* Reads the @wanted columns at the @n @rows of the body, or at all of them where @rows is NULL, and
 * gives the columns @role, which is TAILOR_ROLE_VARIABLE or TAILOR_ROLE_ATTRIBUTE.
 * Returns: (transfer full) (nullable): NULL if no column is wanted. */
TailorAttributes *tailor_variables_read (const TailorFrame *frame,
                                         const guint8 *wanted,
                                         const guint32 *rows,
                                         gsize n,
                                         TailorRole role,
                                         TailorReading *reading);

/* Appends the cell @text as a variable's value: empty for NA and the like. Returns FALSE if it is
 * not UTF-8, and was appended with replacement characters. */
gboolean tailor_variables_append (TailorLabels *values, const char *text);
/* Says that the values under @names, if there are any, had replacement characters put in. */
void tailor_variables_note_encoding (const GPtrArray *names, TailorReading *reading);
