/* Where each question has a set of columns, which of them holds its score, and what the others say:
 * its name, its key and its full marks. */

#pragma once

#include "io/recognise/tailor-columns.h"

typedef enum
{
  TAILOR_PLACE_UNKNOWN,  /* It is in no set, or the sets do not settle it. */
  TAILOR_PLACE_ITEM,     /* It holds a question's score, or the answer that its key scores. */
  TAILOR_PLACE_BESIDE,   /* It holds something else about a question. */
  TAILOR_PLACE_VARIABLE, /* It is about the persons. */
} TailorPlace;

/* What is known of a column. The strings last as long as the grid. */
typedef struct
{
  TailorPlace place;
  const char *name; /* For an item: its question's, or else the column's own. */
  const char *key;  /* (nullable) */
  double maximum;   /* Or NAN. */
} TailorColumnFacts;

/* Fills @facts for every column. Asks where two families could be the scores, or where a set of
 * columns does not hold the same question for everyone, unless the user has chosen the items. */
gboolean tailor_column_sets_read (const TailorFrame *frame,
                                  TailorColumnFacts *facts,
                                  TailorReading *reading,
                                  GError **error);
