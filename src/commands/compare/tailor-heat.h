/* One replication of a comparison: the examinees that every method meets, and what their scores
 * are judged against. */

#pragma once

#include "irt/tailor-simulation.h"

/* It owns every member. */
typedef struct
{
  TailorSeed seed;
  TailorCohort *cohort; /* With only the items that may be asked. */
  TailorBank *bank;     /* (nullable): the user's, for those items. */
  /* By person: true ability or, on real answers, the share right of the held-out items. */
  double *criterion;
  double *full_scores; /* (nullable): on real answers, the share right of all items. */
} TailorHeat;

/* Draws new persons as @model's were drawn, and new items too unless it is to @keep_items. */
void tailor_heat_init_simulated (TailorHeat *self,
                                 const TailorCohort *model,
                                 gboolean keep_items,
                                 const TailorBank *bank,
                                 const TailorSeed *seed,
                                 TailorContext *context);
/* Holds out @n_held_out random items of @real. */
void tailor_heat_init_real (TailorHeat *self,
                            const TailorCohort *real,
                            gsize n_held_out,
                            const TailorBank *bank,
                            const TailorSeed *seed);
void tailor_heat_clear (TailorHeat *self);
