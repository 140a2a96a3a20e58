/* Predicts an item's slope on a further ability from those of items like it. An area that is seldom
 * asked has too few answers to show its ability item by item, and it is seldom asked for as long as
 * that does not show. Pooled, its answers are enough. */

#pragma once

#include <glib.h>

typedef struct
{
  /* What the item's answers say of the mean m of its slope's prior: their log-likelihood is
   * pull m - weight m² / 2. */
  double pull;
  double weight;
  double general_slope;
  double predicted; /* (out) */

  /* Private: the sums over its neighbours. */
  double near_pull;
  double near_weight;
} TailorLikeItem;

/* For the @n @items, in the order of the test. A likeness counts only as far as its chi-square, of
 * one degree of freedom, exceeds the @threshold. */
void tailor_like_items_predict (TailorLikeItem *items, gsize n, double threshold);
