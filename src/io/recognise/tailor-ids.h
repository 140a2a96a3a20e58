/* The column that tells the persons of a wide table apart. */

#pragma once

#include "io/recognise/tailor-column-sets.h"

/* That column, or TAILOR_NO_COLUMN. Columns to which @facts give a place are passed over. */
gsize tailor_ids_find (const TailorFrame *frame, const TailorColumnFacts *facts);
/* Warns if some of @labels are the same. */
void tailor_ids_note_repeats (const TailorLabels *labels, TailorReading *reading);
