/* Statistics of the residuals at each person's EAP ability: the items' infit and outfit (Wright &
 * Masters 1982), and Q3 (Yen 1984), the correlation of two items' residuals. */

#pragma once

#include "irt/checks/tailor-scored-sample.h"

/* Both are NAN for an item without answers or parameters. */
typedef struct
{
  double infit;  /* The squared residuals over their variances, each summed first. */
  double outfit; /* The mean of each squared residual over its variance. */
} TailorMeanSquares;

typedef struct
{
  guint32 first;
  guint32 second;
  double q3; /* Among those who answered both. */
} TailorItemPair;

/* Returns: (transfer full): the mean squares of each item. Sets the Q3 of the @n_pairs. */
TailorMeanSquares *tailor_mean_squares_find (const TailorScoredSample *sample,
                                             TailorItemPair *pairs,
                                             gsize n_pairs,
                                             TailorContext *context);
