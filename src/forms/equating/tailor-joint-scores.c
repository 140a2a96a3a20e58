#include "forms/equating/tailor-joint-scores.h"

TailorJointScores *
tailor_joint_scores_new (gsize top, gsize anchor_top, gboolean external)
{
  TailorJointScores *self = g_new (TailorJointScores, 1);

  *self = (TailorJointScores){ top, anchor_top, external,
                               g_new0 (double, (top + 1) * (anchor_top + 1)) };

  return self;
}

void
tailor_joint_scores_free (TailorJointScores *self)
{
  if (self != NULL)
    g_free (self->counts);
  g_free (self);
}

TailorScores *
tailor_joint_scores_get_totals (const TailorJointScores *self)
{
  TailorScores *totals = tailor_scores_new (self->top);

  for (gsize x = 0; x <= self->top; x++)
    for (gsize v = 0; v <= self->anchor_top; v++)
      totals->counts[x] += *tailor_joint_scores_at (self, x, v);

  return totals;
}

TailorScores *
tailor_joint_scores_get_anchors (const TailorJointScores *self)
{
  TailorScores *anchors = tailor_scores_new (self->anchor_top);

  for (gsize x = 0; x <= self->top; x++)
    for (gsize v = 0; v <= self->anchor_top; v++)
      anchors->counts[v] += *tailor_joint_scores_at (self, x, v);

  return anchors;
}

double
tailor_joint_scores_get_covariance (const TailorJointScores *self)
{
  g_autoptr (TailorScores) totals = tailor_joint_scores_get_totals (self);
  const TailorScoreMoments moments = tailor_scores_get_moments (totals);
  double sum = 0;

  for (gsize x = 0; x <= self->top; x++)
    for (gsize v = 0; v <= self->anchor_top; v++)
      sum += *tailor_joint_scores_at (self, x, v) * (x - moments.mean) * v;

  return sum / moments.n_persons;
}
