#include "tailoring/bayes/tailor-like-items.h"

/* The prior variance of the coefficient on the general slope. */
#define TILT_VARIANCE 0.15

/* A neighbour counts for this share of one that is a place nearer. */
#define NEARNESS 0.85
/* The prior variance of what neighbours have in common. */
#define SECTION_VARIANCE 0.25
/* The prior variance of the trust in neighbours. */
#define TRUST_VARIANCE 0.3

/* The coefficient whose log posterior is @pull x - @weight x² / 2, shrunk in the manner of James
 * and Stein. */
static double
shrink (double pull, double weight, double threshold)
{
  return pull * pull > threshold * weight ? pull / weight - threshold / pull : 0;
}

/* An item that seems flat may only measure something else. So the first prediction is a ridge
 * regression on the general slope. */
static void
predict_by_general_slope (TailorLikeItem *items, gsize n, double threshold)
{
  double mean = 0, pull = 0, weight = 1 / TILT_VARIANCE, tilt;

  for (gsize j = 0; j < n; j++)
    mean += items[j].general_slope;
  mean /= n;
  for (gsize j = 0; j < n; j++)
    {
      const double excess = items[j].general_slope - mean;

      pull += items[j].pull * excess;
      weight += items[j].weight * excess * excess;
    }
  tilt = shrink (pull, weight, threshold);
  for (gsize j = 0; j < n; j++)
    items[j].predicted = tilt * (items[j].general_slope - mean);
}

/* The pull that the prediction so far leaves unexplained. */
static double
get_residual (const TailorLikeItem *item)
{
  return item->pull - item->weight * item->predicted;
}

/* Adds to each item's sums the neighbours that come before it, on the way from @first by @step. */
static void
sum_neighbours (TailorLikeItem *first, gsize n, gssize step)
{
  double pull = 0, weight = 0;

  for (gssize k = 0; k < (gssize) n; k++)
    {
      TailorLikeItem *item = first + k * step;

      item->near_pull += pull;
      item->near_weight += weight;
      pull = NEARNESS * (pull + get_residual (item));
      weight = NEARNESS * (weight + item->weight);
    }
}

static double
average_neighbours (const TailorLikeItem *item)
{
  return item->near_pull / (item->near_weight + 1 / SECTION_VARIANCE);
}

/* Most tests keep the items of an area or a passage together. So the second prediction adds the
 * mean residual of an item's neighbours, times a trust. That is the slope of the items' own
 * residuals on those means, and falls to 0 where the order means nothing. */
static void
predict_by_neighbours (TailorLikeItem *items, gsize n, double threshold)
{
  double pull = 0, weight = 1 / TRUST_VARIANCE, trust;

  for (gsize j = 0; j < n; j++)
    items[j].near_pull = items[j].near_weight = 0;
  sum_neighbours (items, n, 1);
  sum_neighbours (items + n - 1, n, -1);

  for (gsize j = 0; j < n; j++)
    {
      const double average = average_neighbours (&items[j]);

      pull += average * get_residual (&items[j]);
      weight += average * average * items[j].weight;
    }
  trust = CLAMP (shrink (pull, weight, threshold), 0, 1);
  for (gsize j = 0; j < n; j++)
    items[j].predicted += trust * average_neighbours (&items[j]);
}

void
tailor_like_items_predict (TailorLikeItem *items, gsize n, double threshold)
{
  predict_by_general_slope (items, n, threshold);
  predict_by_neighbours (items, n, threshold);
}
