#include "forms/equating/tailor-irt-equating.h"

#include "forms/equating/tailor-equipercentile.h"
#include "irt/tailor-score-distribution.h"

/* At this ability every curve has reached its asymptote. */
#define FAR 1e4
#define MAX_STEPS 100
#define TOLERANCE 1e-9

typedef struct
{
  double lowest;
  double highest;
} Range;

static Range
get_true_scores (const TailorBank *form)
{
  return (Range){ tailor_bank_expect_points (form, -FAR).mean,
                  tailor_bank_expect_points (form, FAR).mean };
}

static gboolean
is_within (Range range, double score)
{
  return score > range.lowest + TOLERANCE && score < range.highest - TOLERANCE;
}

/* Newton's method from @theta. A step that leaves the bracket gives way to bisection. */
static double
solve (const TailorBank *form, double score, double theta)
{
  double low = -FAR, high = FAR;

  for (int n = 0; n < MAX_STEPS; n++)
    {
      const TailorItemPoints points = tailor_bank_expect_points (form, theta);
      const double longest = 1 + fabs (theta);
      const double step = (score - points.mean) / points.slope;

      if (fabs (score - points.mean) < TOLERANCE)
        break;

      if (points.mean < score)
        low = theta;
      else
        high = theta;
      theta += CLAMP (step, -longest, longest);
      if (!(theta > low && theta < high))
        theta = (low + high) / 2;
    }

  return theta;
}

double
tailor_irt_equating_find_ability (const TailorBank *form, double score)
{
  return is_within (get_true_scores (form), score) ? solve (form, score, 0) : NAN;
}

void
tailor_irt_equating_convert_true_scores (const TailorBank *from,
                                         const TailorBank *to,
                                         double *values,
                                         gsize n)
{
  const Range own = get_true_scores (from), other = get_true_scores (to);
  const double own_top = tailor_bank_get_top_score (from);
  const double other_top = tailor_bank_get_top_score (to);
  double theta = 0;

  for (gsize i = 0; i < n; i++)
    if (is_within (own, values[i]))
      {
        theta = solve (from, values[i], theta);
        values[i] = tailor_bank_expect_points (to, theta).mean;
      }
    else if (values[i] <= 0)
      values[i] = 0;
    else if (values[i] >= own_top)
      values[i] = other_top;
    else if (values[i] < (own.lowest + own.highest) / 2)
      values[i] *= other.lowest / own.lowest;
    else
      values[i] =
          other_top - (own_top - values[i]) * (other_top - other.highest) / (own_top - own.highest);
}

TailorScores *
tailor_irt_equating_expect_scores (const TailorBank *form,
                                   const TailorQuadrature *populations,
                                   gsize n_populations)
{
  TailorScores *scores = tailor_scores_new (tailor_bank_get_top_score (form));

  for (gsize p = 0; p < n_populations; p++)
    tailor_score_distribution_add (form, &populations[p], scores->counts);
  tailor_equipercentile_fill_tails (scores);

  return scores;
}
