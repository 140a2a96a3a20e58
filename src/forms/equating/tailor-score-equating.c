#include "forms/equating/tailor-score-equating.h"

#include <math.h>

#include "forms/equating/tailor-equipercentile.h"

/* What the linear methods need of a group. */
typedef struct
{
  TailorScoreMoments total;
  TailorScoreMoments anchor;
  double covariance;
  gboolean external;
} Moments;

static Moments
measure (const TailorJointScores *group)
{
  g_autoptr (TailorScores) totals = tailor_joint_scores_get_totals (group);
  g_autoptr (TailorScores) anchors = tailor_joint_scores_get_anchors (group);

  return (Moments){ tailor_scores_get_moments (totals), tailor_scores_get_moments (anchors),
                    tailor_joint_scores_get_covariance (group), group->external };
}

/* Scores are equivalent if they lie equally many standard deviations from their means. */
static void
convert_linearly (TailorScoreMoments from, TailorScoreMoments to, double *values, gsize n)
{
  for (gsize i = 0; i < n; i++)
    values[i] = to.mean + (values[i] - from.mean) * sqrt (to.variance / from.variance);
}

/* The points on the form that go with one on the anchor. Tucker takes the slope of the regression
 * of the observed scores, and Levine that of the true scores under the classical congeneric model.
 */
static double
get_gamma (TailorEquatingMethod method, const Moments *group)
{
  if (method == TAILOR_EQUATE_TUCKER)
    return group->covariance / group->anchor.variance;
  if (group->external)
    return (group->total.variance + group->covariance)
           / (group->anchor.variance + group->covariance);

  return group->total.variance / group->covariance;
}

/* The moments that the form of @own would have in a population of which @other is a @share. */
static TailorScoreMoments
synthesise_moments (TailorEquatingMethod method,
                    const Moments *own,
                    const Moments *other,
                    double share)
{
  const double gamma = get_gamma (method, own);
  const double gap = gamma * (other->anchor.mean - own->anchor.mean);
  const double widening = gamma * gamma * (other->anchor.variance - own->anchor.variance);

  return (TailorScoreMoments){
    .mean = own->total.mean + share * gap,
    .variance = own->total.variance + share * widening + share * (1 - share) * gap * gap,
  };
}

static void
convert_by_moments (TailorEquatingMethod method,
                    TailorJointScores *const groups[TAILOR_SIDES],
                    double weight,
                    double *values,
                    gsize n)
{
  const Moments x = measure (groups[TAILOR_X]), y = measure (groups[TAILOR_Y]);

  switch (method)
    {
    case TAILOR_EQUATE_LINEAR:
      convert_linearly (x.total, y.total, values, n);
      break;
    case TAILOR_EQUATE_CHAINED_LINEAR:
      convert_linearly (x.total, x.anchor, values, n);
      convert_linearly (y.anchor, y.total, values, n);
      break;
    case TAILOR_EQUATE_LEVINE_TRUE_SCORE:
      for (gsize i = 0; i < n; i++)
        {
          const double anchor = x.anchor.mean + (values[i] - x.total.mean) / get_gamma (method, &x);

          values[i] = y.total.mean + (anchor - y.anchor.mean) * get_gamma (method, &y);
        }
      break;
    default:
      convert_linearly (synthesise_moments (method, &x, &y, 1 - weight),
                        synthesise_moments (method, &y, &x, weight), values, n);
    }
}

/* The anchor score nearest to @score that somebody has. */
static gsize
find_nearest_taken (const TailorScores *anchors, gsize score)
{
  for (gsize distance = 0; distance <= anchors->n_items; distance++)
    {
      if (distance <= score && anchors->counts[score - distance] > 0)
        return score - distance;
      if (score + distance <= anchors->n_items && anchors->counts[score + distance] > 0)
        return score + distance;
    }

  return score;
}

/* Frequency estimation: persons of one anchor score are taken to score alike on a form, whichever
 * group they are in.
 * Returns: (transfer full): the shares of the scores on the form of @own, in a population of which
 * @other is a @share. */
static TailorScores *
synthesise_scores (const TailorJointScores *own, const TailorJointScores *other, double share)
{
  g_autoptr (TailorScores) own_anchors = tailor_joint_scores_get_anchors (own);
  g_autoptr (TailorScores) other_anchors = tailor_joint_scores_get_anchors (other);
  const double n_own = tailor_scores_get_moments (own_anchors).n_persons;
  const double n_other = tailor_scores_get_moments (other_anchors).n_persons;
  TailorScores *scores = tailor_scores_new (own->top);

  for (gsize v = 0; v <= own->anchor_top; v++)
    {
      const gsize taken = find_nearest_taken (own_anchors, v);
      const double persons =
          (1 - share) * own_anchors->counts[v] / n_own + share * other_anchors->counts[v] / n_other;

      for (gsize x = 0; x <= own->top; x++)
        scores->counts[x] +=
            persons * (*tailor_joint_scores_at (own, x, taken) / own_anchors->counts[taken]);
    }

  return scores;
}

static TailorJointScores *
copy_smoothed (const TailorJointScores *group, const TailorScoreEquatingOptions *options)
{
  TailorJointScores *copy =
      tailor_joint_scores_new (group->top, group->anchor_top, group->external);

  memcpy (copy->counts, group->counts,
          (group->top + 1) * (group->anchor_top + 1) * sizeof (double));
  if (options->smooth)
    tailor_loglinear_smooth_joint (copy, options->degree);

  return copy;
}

static void
convert_by_frequency_estimation (TailorJointScores *const groups[TAILOR_SIDES],
                                 const TailorScoreEquatingOptions *options,
                                 double *values,
                                 gsize n)
{
  g_autoptr (TailorJointScores) x = copy_smoothed (groups[TAILOR_X], options);
  g_autoptr (TailorJointScores) y = copy_smoothed (groups[TAILOR_Y], options);
  g_autoptr (TailorScores) from = synthesise_scores (x, y, 1 - options->weight);
  g_autoptr (TailorScores) to = synthesise_scores (y, x, options->weight);

  if (options->smooth)
    {
      tailor_equipercentile_fill_tails (from);
      tailor_equipercentile_fill_tails (to);
    }
  tailor_equipercentile_convert (from, to, values, n);
}

/* Braun and Holland's method is linear, in the distributions of frequency estimation. */
static void
convert_by_braun_holland (TailorJointScores *const groups[TAILOR_SIDES],
                          double weight,
                          double *values,
                          gsize n)
{
  const TailorJointScores *x = groups[TAILOR_X], *y = groups[TAILOR_Y];
  g_autoptr (TailorScores) from = synthesise_scores (x, y, 1 - weight);
  g_autoptr (TailorScores) to = synthesise_scores (y, x, weight);

  convert_linearly (tailor_scores_get_moments (from), tailor_scores_get_moments (to), values, n);
}

/* @from and @to are (transfer full). */
static void
convert_by_ranks (TailorScores *from,
                  TailorScores *to,
                  const TailorScoreEquatingOptions *options,
                  double *values,
                  gsize n)
{
  if (options->smooth)
    {
      tailor_loglinear_smooth (from, options->degree);
      tailor_loglinear_smooth (to, options->degree);
    }
  tailor_equipercentile_convert (from, to, values, n);

  tailor_scores_free (from);
  tailor_scores_free (to);
}

void
tailor_score_equating_convert (TailorEquatingMethod method,
                               TailorJointScores *const groups[TAILOR_SIDES],
                               const TailorScoreEquatingOptions *options,
                               double *values,
                               gsize n)
{
  const TailorJointScores *x = groups[TAILOR_X], *y = groups[TAILOR_Y];

  switch (method)
    {
    case TAILOR_EQUATE_EQUIPERCENTILE:
      convert_by_ranks (tailor_joint_scores_get_totals (x), tailor_joint_scores_get_totals (y),
                        options, values, n);
      break;
    case TAILOR_EQUATE_CHAINED_EQUIPERCENTILE:
      convert_by_ranks (tailor_joint_scores_get_totals (x), tailor_joint_scores_get_anchors (x),
                        options, values, n);
      convert_by_ranks (tailor_joint_scores_get_anchors (y), tailor_joint_scores_get_totals (y),
                        options, values, n);
      break;
    case TAILOR_EQUATE_FREQUENCY_ESTIMATION:
      convert_by_frequency_estimation (groups, options, values, n);
      break;
    case TAILOR_EQUATE_BRAUN_HOLLAND:
      convert_by_braun_holland (groups, options->weight, values, n);
      break;
    default:
      convert_by_moments (method, groups, options->weight, values, n);
    }
}
