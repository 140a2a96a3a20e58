/* S-X² (Orlando & Thissen 2000; for points, Kang & Chen 2008): an item's answers at each total
 * score, against those that the model expects there.
 *
 * Each booklet has its own totals, and their statistics are added. An omitted answer is drawn from
 * the model to complete the person's total, and is not counted in its own item's table. */

#pragma once

#include "irt/checks/tailor-scored-sample.h"

/* Booklets with a higher top score are passed over: the time grows with its square. */
#define TAILOR_S_X2_MAX_SCORE 1000

/* Sums over some persons' answers to one item. */
typedef struct
{
  double n;
  double ability;
  double observed; /* Points. */
  double expected;
  double variance;
} TailorFitSums;

static inline void
tailor_fit_sums_add (TailorFitSums *self, const TailorFitSums *other)
{
  *self = (TailorFitSums){ self->n + other->n, self->ability + other->ability,
                           self->observed + other->observed, self->expected + other->expected,
                           self->variance + other->variance };
}

/* Hears of the persons who have one total in one booklet, and answered @item. */
typedef void (*TailorScoreGroupFunc) (gsize item, const TailorFitSums *sums, gpointer user_data);

typedef struct
{
  double statistic;
  double n_free_cells; /* The degrees of freedom, before the item's parameters are taken off. */
  double n_offered;    /* The persons whose booklets it covers, and that hold the item. */
} TailorSX2;

/* Returns: (transfer full): one for each item. It covers no booklet to which the persons' own
 * answers routed them, and a scattered design has none. */
TailorSX2 *tailor_s_x2_find (const TailorScoredSample *sample,
                             TailorScoreGroupFunc func,
                             gpointer user_data,
                             TailorContext *context);
