/* Each person's net dominance over the other persons: the row sums less the column sums of binary
 * X, which is never held. This is the part of TAILOR that is quadratic in persons, so it takes the
 * cheapest of four ways:
 *
 * - all pairs, for a small group;
 * - all pairs of distinct answer patterns, where those are few, as on a short test;
 * - only the pairs that new answers touch. An answer changes a count of X just for the persons who
 *   gave the opposite answer to that item, so a whole run costs about the sum of X's entries;
 * - only the pairs who gave opposite answers to some item, where answers are so sparse that those
 *   are few. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-answers.h"
#include "tailoring/tailor/tailor-algebra-kernel.h"

typedef struct _TailorPersonNets TailorPersonNets;

/* @answers, by person, must outlive it. */
TailorPersonNets *tailor_person_nets_new (const TailorLedger *answers,
                                          gsize n_items,
                                          const TailorBar *bar,
                                          TailorIsa isa,
                                          guint n_threads);
void tailor_person_nets_free (TailorPersonNets *self);

/* Starts again. Unless the answers are now @empty, no more can be added. */
void tailor_person_nets_reset (TailorPersonNets *self, gboolean empty);
/* Notes a new answer: at most one for each person between updates. */
void tailor_person_nets_add (TailorPersonNets *self, gsize person, gsize item, TailorAnswer answer);
/* Brings @nets, which is padded to whole blocks and holds the last update's values, up to date. */
void tailor_person_nets_update (TailorPersonNets *self, gint32 *nets, TailorContext *context);
