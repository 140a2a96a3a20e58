/* What scores on real answers are judged against: the score on all answers, or on held-out ones.
 *
 * Where everyone was offered the same items, that is the share right. Elsewhere the share right
 * mostly tells how hard a person's items were, so it is the posterior mean under the Rasch model.
 * Among persons with the same items both give the same order, and a model without slopes cannot
 * favour the items that a method happens to like. The prior is the same for everyone, so that the
 * booklet itself earns nothing. */

#pragma once

#include "irt/tailor-simulation.h"

/* Scores answers to Rasch items by the posterior mean. Immutable. */
typedef struct _TailorRaschScale TailorRaschScale;

/* Returns: (transfer full) (nullable): that of the items of @cohort, or NULL where its full score
 * is the share right. */
TailorRaschScale *tailor_rasch_scale_new_for_cohort (const TailorCohort *cohort);
void tailor_rasch_scale_free (TailorRaschScale *self);
/* Fills @scores, with NAN for a person who has no answer. */
void tailor_rasch_scale_score (const TailorRaschScale *self,
                               const TailorAnswers *answers,
                               double *scores,
                               TailorContext *context);

/* Returns: (transfer full): a cohort of real @answers, with its design and its positions. */
TailorCohort *tailor_full_score_new_cohort (const TailorAnswers *answers, TailorContext *context);

/* Returns: (transfer full): the score of each of @persons on the held-out items of such a @whole
 * cohort. @items lists all items: first those of the @sample, and then the held-out ones. The score
 * is NAN for a person who lacks answers on either side. */
double *tailor_full_score_hold_out (const TailorCohort *whole,
                                    const TailorAnswers *sample,
                                    const guint32 *persons,
                                    const guint32 *items,
                                    TailorContext *context);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRaschScale, tailor_rasch_scale_free)
