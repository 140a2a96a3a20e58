#include "forms/efficiency/tailor-quick.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

double *
tailor_quick_smooth (const TailorScores *scores)
{
  const TailorScoreMoments moments = tailor_scores_get_moments (scores);
  const gssize n = scores->n_items + 1;
  /* Wider than suits one density, since the ratio of two is squared. */
  const double width = fmax (1.4 * sqrt (moments.variance) * pow (moments.n_persons, -0.2), 0.5);
  const gssize reach = MIN ((gssize) (5 * width), n);
  double *shares = g_new0 (double, n);
  double total = 0;

  for (gssize offset = -reach; offset <= reach; offset++)
    {
      const double weight = exp (-pow (offset / width, 2) / 2);

      total += weight * moments.n_persons;
      for (gssize x = 0; x < n; x++)
        {
          const gssize to = x + offset;

          shares[to < 0 ? -to - 1 : MIN (to, 2 * n - 1 - to)] += weight * scores->counts[x];
        }
    }

  for (gssize x = 0; x < n; x++)
    shares[x] /= total;

  return shares;
}

void
tailor_quick_get_curve (TailorScores *const *scores, TailorEfficiencyCurve *curve)
{
  tailor_curve_clear (curve);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    curve->ability[i] = gsl_cdf_ugaussian_Pinv (tailor_curve_share (i));

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const gsize n = scores[side]->n_items;
      g_autofree double *shares = tailor_quick_smooth (scores[side]);
      double places[TAILOR_PERCENTILES];

      tailor_curve_locate (shares, n + 1, places);
      for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
        {
          const double zeta = (places[i] + 0.5) / (n + 1);
          const double error = sqrt (tailor_error_variance (n, scores[side]->k, zeta));
          /* The rise of the score for a unit of ability is the ratio of their densities. */
          const double rise = gsl_ran_ugaussian_pdf (curve->ability[i])
                              / tailor_curve_interpolate (shares, n + 1, places[i]);

          curve->true_score[side][i] = zeta * n;
          curve->error[side][i] = error;
          curve->information[side][i] = pow (rise / error, 2);
        }
    }

  tailor_curve_divide (curve);
}
