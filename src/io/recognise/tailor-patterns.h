/* Tables with a row for each pattern of answers, and a column that counts the persons who gave it.
 */

#pragma once

#include "data/tailor-answers.h"
#include "io/recognise/tailor-column-sets.h"

/* Marks in @facts the columns that are, or may be, such counts, so that none becomes an item or the
 * id. */
gboolean tailor_patterns_set_counts_aside (const TailorFrame *frame,
                                           TailorColumnFacts *facts,
                                           TailorReading *reading,
                                           GError **error);

/* If the rows of @answers, which are those of @frame, are patterns, replaces it by a row for each
 * person. Asks where the file leaves that open. @id is a column or TAILOR_NO_COLUMN. */
gboolean tailor_patterns_expand (TailorAnswers **answers,
                                 const TailorFrame *frame,
                                 gsize id,
                                 TailorReading *reading,
                                 GError **error);
