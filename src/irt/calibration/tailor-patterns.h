/* Answers recoded for calibration.
 *
 * Neighbouring items form a bundle, and a person's answers to a bundle become one code. A
 * log-likelihood is then a sum of one table row for each bundle instead of one for each item. The
 * table begins with a row for each population, so the prior is one more row of that sum. */

#pragma once

#include "irt/calibration/tailor-grouping.h"

#define TAILOR_NO_PATTERN G_MAXUINT32

/* A code's digits are 0 for wrong, 1 for right and 2 for missing; the first item's is the lowest.
 */
typedef struct
{
  guint n_items;
  guint16 items[8];
  guint8 radices[8]; /* 3 for an item that someone left out, else 2. */
  guint first_row;   /* In the table of all bundles. */
  guint n_rows;
} TailorBundle;

typedef struct
{
  gsize n_items;
  const TailorGrouping *grouping;
  gsize *population_sizes;
  gsize n_persons;    /* Those with an answer and a weight. */
  double mean_length; /* Their mean number of answers. */
  /* Sound, unanswered or constant. Items that are to be left out are in no bundle. */
  TailorItemStatus *statuses;
  gsize n_sound;

  TailorBundle *bundles;
  gsize n_bundles;
  gsize n_rows;

  /* By population, and then by share right. In a short test, like patterns are merged. */
  gsize n_patterns;
  /* Pattern p has the table's rows from rows[starts[p]] up to rows[starts[p + 1]]. The first is its
   * population's. A bundle that it left out altogether has none. */
  guint16 *rows;
  guint32 *starts;
  float *weights;
  guint32 *pattern_of; /* By person. */
} TailorPatterns;

/* Borrows @grouping. @weights (nullable) is by person. Items that everyone answered alike are left
 * out unless @with_constants. Incomplete if @context is cancelled. */
TailorPatterns *tailor_patterns_new (const TailorAnswers *answers,
                                     const TailorGrouping *grouping,
                                     const double *weights,
                                     gboolean with_constants,
                                     TailorContext *context);
void tailor_patterns_free (TailorPatterns *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPatterns, tailor_patterns_free)
