/* What scores on real answers are judged against: the score on all answers, or on held-out ones.
 *
 * Where everyone was offered the same items, that is the share right. Elsewhere the share right
 * mostly tells how hard a person's items were, so it is the posterior mean under the Rasch model.
 * Among persons with the same items both give the same order, and a model without slopes cannot
 * favour the items that a method happens to like. The prior is the same for everyone, so that the
 * booklet itself earns nothing.
 *
 * With partial credit, read the share of the points and the partial credit model. */

#pragma once

#include "irt/tailor-simulation.h"

/* What a person earned on the items that they answered, and the most that those could give. */
typedef struct
{
  gsize earned;
  gsize possible;
} TailorPointCount;

/* Only the cells that are marked right or wrong count, whatever points the others hold. */
TailorPointCount tailor_full_score_count (const TailorAnswers *answers, gsize person);
/* Fills @shares with each person's share of their possible points; NAN for one without answers. */
void tailor_full_score_get_shares (const TailorAnswers *answers, double *shares);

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

/* Fills @scores with each person's points on all the items of @cohort, or NAN for one who has no
 * answer. An item that a person has no answer to counts with the points that the Rasch model
 * expects of them, given their other answers. */
void
tailor_full_score_get_whole (const TailorCohort *cohort, double *scores, TailorContext *context);
/* Returns: (transfer full) (nullable): those scores, if @settings give a pass rate and @cohort is
 * real. The rate must be placed on the scores that the decisions are judged by. */
double *tailor_full_score_get_for_cut (const TailorCohort *cohort,
                                       const TailorSettings *settings,
                                       TailorContext *context);

/* Returns: (transfer full): the score of each of @persons on the held-out items of such a @whole
 * cohort. @items lists all items: first those of the @sample, and then the held-out ones. The score
 * is NAN for a person who lacks answers on either side. */
double *tailor_full_score_hold_out (const TailorCohort *whole,
                                    const TailorAnswers *sample,
                                    const guint32 *persons,
                                    const guint32 *items,
                                    TailorContext *context);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRaschScale, tailor_rasch_scale_free)
