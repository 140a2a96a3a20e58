/* The standard error of an ability that was measured with estimated items. */

#pragma once

#include <math.h>

/* A posterior's deviation @sd takes the items as exact. Two things are added to its variance.
 *
 * The items' own errors add noise in proportion to it. So does choosing them for slopes that
 * chance has raised. @item_doubt is the mean of tailor_item_doubt() over the items asked.
 *
 * The scale rests on @n_persons, whose mean and deviation miss the population's with variances of
 * 1 / n and 1 / 2n. That moves a score @z deviations from the mean with a variance of
 * (1 + z² / 2) / n, however many items were asked. */
static inline float
tailor_score_error (float z, float sd, float item_doubt, float n_persons)
{
  return sqrtf (sd * sd * (1 + item_doubt) + (1 + z * z / 2) / n_persons);
}

/* The share by which an item that was calibrated on @n_persons raises a score's error variance. The
 * constants are fitted to simulations. */
static inline float
tailor_item_doubt (float n_persons)
{
  return 6 / (n_persons + 10);
}
