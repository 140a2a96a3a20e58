/* Persons of two groups, matched by their score on the anchor: the items that are trusted to be
 * fair.
 *
 * A stratum is one score in one booklet. An omitted answer counts in the score as the points that
 * the person's other answers suggest. In a scattered design everyone's score is carried to the
 * whole pool in that way, and then shrunk to the length of a usual test. */

#pragma once

#include "data/tailor-booklets.h"
#include "data/tailor-column-reader.h"
#include "stats/dif/tailor-strata.h"

typedef struct _TailorMatching TailorMatching;

/* Borrows @answers, their @design, the @roles of their persons and the @anchor, a row of bits. */
TailorMatching *tailor_matching_new (const TailorAnswers *answers,
                                     const TailorBooklets *design,
                                     const guint8 *roles,
                                     const guint64 *anchor);
void tailor_matching_free (TailorMatching *self);

/* Counts the @column of answers to @item by the score on the anchor and the item itself, or with
 * @leave_out on the anchor without the item. Empty strata may be left out. The caller frees the
 * counts, and the levels hold no longer. */
TailorStrata tailor_matching_count (const TailorMatching *self,
                                    gsize item,
                                    const TailorItemColumn *column,
                                    gboolean leave_out);

/* Scores have errors, so of two persons with one score, the one from the abler group is likely to
 * be the abler. This is the focal person's lead, in the levels that it would take to show as much.
 * By Kelley's formula it is the groups' difference times (1 - reliability) / reliability. */
double tailor_matching_get_mismatch (const TailorMatching *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorMatching, tailor_matching_free)
