/* Whether each item's answers follow its curve.
 *
 * S-X² has many small cells, so its tail is too long to trust for the worst of many items, and in a
 * large sample it finds misfit that does not matter. The verdict therefore rests on a few wide
 * groups of ability, and on how far the answers lie from the curve in them. */

#pragma once

#include "irt/checks/tailor-s-x2.h"

#define TAILOR_MAX_FIT_GROUPS 10
/* The least distance that matters, for an item worth one point. It grows with the root of the full
 * points, as the spread of the points does. */
#define TAILOR_MIN_MISFIT 0.04

/* A value that cannot be given is NAN. */
typedef struct
{
  double s_x2;
  double df;
  double p;

  gsize n_groups;
  TailorFitSums groups[TAILOR_MAX_FIT_GROUPS]; /* From the weakest persons up. */
  double groups_p;
  /* The root mean square distance of the mean points from the curve, less what chance adds. */
  double distance;
  gboolean misfits;
} TailorItemFit;

/* Returns: (transfer full): one for each item. @is_own_sample (out) tells whether the parameters
 * were estimated from these answers, which costs degrees of freedom. */
TailorItemFit *tailor_item_fit_find (const TailorScoredSample *sample,
                                     gboolean *is_own_sample,
                                     TailorContext *context);
