#include "forms/equating/tailor-equipercentile.h"

#include <math.h>

/* Ranks, as shares, that are closer than this differ only by rounding. */
#define SAME_RANK 1e-14
#define TRACE 1e-10

/* Returns: (transfer full): the share of the persons below each score from 0 to the top plus 1. */
static double *
cumulate (const TailorScores *scores)
{
  double *below = g_new0 (double, scores->n_items + 2);

  for (gsize x = 0; x <= scores->n_items; x++)
    below[x + 1] = below[x] + scores->counts[x];
  for (gsize x = 0; x <= scores->n_items + 1; x++)
    below[x] /= below[scores->n_items + 1];

  return below;
}

static double
find_rank (const double *below, gsize top, double score)
{
  const double place = fmin (fmax (score + 0.5, 0), top + 1.0);
  const gsize whole = MIN ((gsize) place, top);

  return below[whole] + (place - whole) * (below[whole + 1] - below[whole]);
}

/* The least score that reaches @rank, which is between 0 and 1. */
static double
find_score (const double *below, gsize top, double rank)
{
  gsize low = 0, high = top + 1;

  while (high - low > 1)
    {
      const gsize middle = (low + high) / 2;

      if (below[middle] < rank)
        low = middle;
      else
        high = middle;
    }

  return low - 0.5 + (rank - below[low]) / (below[high] - below[low]);
}

void
tailor_equipercentile_convert (const TailorScores *from,
                               const TailorScores *to,
                               double *values,
                               gsize n)
{
  g_autofree double *below_from = cumulate (from);
  g_autofree double *below_to = cumulate (to);

  for (gsize i = 0; i < n; i++)
    {
      const double rank = find_rank (below_from, from->n_items, values[i]);

      if (isnan (rank))
        values[i] = NAN;
      else if (rank <= SAME_RANK)
        values[i] = -0.5;
      else if (rank >= 1 - SAME_RANK)
        values[i] = to->n_items + 0.5;
      else
        values[i] = (find_score (below_to, to->n_items, rank - SAME_RANK)
                     + find_score (below_to, to->n_items, rank + SAME_RANK))
                    / 2;
    }
}

void
tailor_equipercentile_fill_tails (TailorScores *scores)
{
  const double trace = TRACE * tailor_scores_get_moments (scores).n_persons;

  for (gsize x = 0; x <= scores->n_items; x++)
    scores->counts[x] += trace;
}
