/* A calibration with several abilities as a factor analysis shows it: standardised loadings, with
 * the broad abilities rotated so that each item loads mainly on one. */

#pragma once

#include "irt/abilities/tailor-abilities.h"

/* The abilities are the broad ones, the weightiest first, and then those of groups of items. */
typedef struct
{
  gsize n_abilities;
  gsize n_broad;
  guint axes[TAILOR_MAX_FACTORS]; /* For a group: its ability in the learned bank. */
  /* (owned): a row for each item. NAN where the item is not in the group, or has no parameters. */
  double *loadings;
  /* Between broad abilities, their correlation. A group stands here for all that its items measure.
   */
  double correlations[TAILOR_MAX_FACTORS][TAILOR_MAX_FACTORS];
} TailorLoadings;

TailorLoadings *tailor_loadings_new (const TailorAbilities *abilities);
void tailor_loadings_free (TailorLoadings *self);

static inline double
tailor_loadings_get (const TailorLoadings *self, gsize item, gsize ability)
{
  return self->loadings[item * self->n_abilities + ability];
}

/* The broad ability on which @item loads the most. */
gsize tailor_loadings_find_main (const TailorLoadings *self, gsize item);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorLoadings, tailor_loadings_free)
