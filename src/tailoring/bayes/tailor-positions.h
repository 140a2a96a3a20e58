/* Where persons and items lie on one line, given errorless answers. Each position has a standard
 * normal prior, and expectation propagation keeps a normal posterior for it (Minka 2001; the model
 * is that of Herbrich, Minka & Graepel 2007 without noise). */

#pragma once

#include "core/tailor-random.h"
#include "tailoring/bayes/tailor-closure.h"

typedef struct
{
  double mean;
  double variance;
} TailorPosition;

typedef struct _TailorPositions TailorPositions;

TailorPositions *tailor_positions_new (gsize n_persons, gsize n_items);
void tailor_positions_free (TailorPositions *self);
/* Roughly the memory that they take. */
gsize tailor_positions_estimate_bytes (gsize n_persons, gsize n_items);

/* Forgets all answers. @random breaks the ties between elements of which nothing is known. */
void tailor_positions_reset (TailorPositions *self, TailorRandom *random);
/* Returns: (transfer none): those of the persons, then the items. They stay at this address. */
const TailorPosition *tailor_positions_get (const TailorPositions *self);

/* Fills @known with all that is observed or implied of @person. */
void tailor_positions_recall (const TailorPositions *self, gsize person, TailorKnown *known);
/* Takes in the @answer of @person to an @item that @known, from the function above, leaves open. */
void tailor_positions_add (TailorPositions *self,
                           gsize person,
                           gsize item,
                           TailorAnswer answer,
                           const TailorKnown *known);
/* Weighs the answers of @person again, in the light of all that was learned since. */
void tailor_positions_revise (TailorPositions *self, gsize person);

/* Items known to be easier than @item, less those known to be harder. */
gssize tailor_positions_get_net (const TailorPositions *self, gsize item);
