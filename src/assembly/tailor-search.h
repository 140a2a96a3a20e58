/* The search for forms: a greedy start, and then simulated annealing over swaps. It counts steps
 * and never looks at a clock, so a seed gives the same forms on any machine. */

#pragma once

#include "assembly/tailor-search-space.h"
#include "core/tailor-context.h"

/* Owns its array. */
typedef struct
{
  /* The lowest level of the best forms that met every limit, or -INFINITY if none did. */
  double level;
  /* For each form, the candidates of those best forms and then G_MAXUINT32, in rows of
   * n_candidates + 1. With no effort they are in the order in which they were chosen. */
  guint32 *members;
  /* If no forms met every limit, the one that was broken most often; n_limits for the overlap. */
  gsize hardest;
} TailorSearchOutcome;

/* One run, with the random numbers of @chain. The first form starts from the units that are marked
 * in @start (nullable). */
TailorSearchOutcome tailor_search_run (const TailorSearchSpace *space,
                                       guint chain,
                                       const gboolean *start,
                                       const TailorContext *context);
