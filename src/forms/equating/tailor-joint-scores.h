/* One group's scores on a form, by their scores on the anchor: the common items. */

#pragma once

#include "forms/tailor-scores.h"

typedef struct
{
  gsize top;         /* The highest possible score on the form. */
  gsize anchor_top;  /* 0 where there is no anchor. */
  gboolean external; /* The anchor is no part of the score on the form. */
  double *counts;    /* (owned): a row for each score, and a column for each anchor score. */
} TailorJointScores;

/* With no persons. */
TailorJointScores *tailor_joint_scores_new (gsize top, gsize anchor_top, gboolean external);
void tailor_joint_scores_free (TailorJointScores *self);

/* Both (transfer full): the distribution of the scores on the form, and on the anchor. */
TailorScores *tailor_joint_scores_get_totals (const TailorJointScores *self);
TailorScores *tailor_joint_scores_get_anchors (const TailorJointScores *self);
/* Of the two scores, divided by the number of persons. */
double tailor_joint_scores_get_covariance (const TailorJointScores *self);

static inline double *
tailor_joint_scores_at (const TailorJointScores *self, gsize score, gsize anchor_score)
{
  return &self->counts[score * (self->anchor_top + 1) + anchor_score];
}

/* An anchor within the form cannot give more than the whole score, nor leave more to the other
 * items than they can give. */
static inline gboolean
tailor_joint_scores_is_possible (const TailorJointScores *self, gsize score, gsize anchor_score)
{
  return self->external
         || (anchor_score <= score && score - anchor_score <= self->top - self->anchor_top);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorJointScores, tailor_joint_scores_free)
