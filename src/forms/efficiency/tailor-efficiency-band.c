#include "forms/efficiency/tailor-efficiency-band.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>

#include "core/tailor-statistics.h"

#define LEVEL 0.95
/* Identical tests differ by rounding alone. */
#define MIN_DEVIATION 1e-9

typedef double Deviations[TAILOR_PERCENTILES];

typedef struct
{
  const TailorEfficiencyEstimate *estimate;
  TailorContext *context;
  Deviations *deviations; /* By replicate; NAN for one that failed. */
  gsize n;
  int n_done;
} Bootstrap;

static void
replicate_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  Bootstrap *self = user_data;
  g_autoptr (TailorContext) serial = tailor_context_new_serial (self->context);

  for (gsize b = first; b < end; b++)
    {
      TailorEfficiencyCurve curve;
      const gboolean done =
          tailor_efficiency_estimate_replicate (self->estimate, b, serial, &curve);

      for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
        self->deviations[b][i] = done && isfinite (curve.log_re[i])
                                     ? curve.log_re[i] - self->estimate->curve.log_re[i]
                                     : NAN;
      tailor_context_report (self->context, (g_atomic_int_add (&self->n_done, 1) + 1.0) / self->n,
                             NULL);
    }
}

static void
find_deviations (const Bootstrap *self, double *typical)
{
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      TailorMoments squares = { 0 };

      for (gsize b = 0; b < self->n; b++)
        tailor_moments_add (&squares, self->deviations[b][i] * self->deviations[b][i]);
      typical[i] = sqrt (tailor_moments_get_mean (&squares)) + MIN_DEVIATION;
    }
}

/* Fills @largest, in rising order, and returns the number of replicates that have a value. */
static gsize
find_largest (const Bootstrap *self, const double *typical, double *largest)
{
  gsize n = 0;

  for (gsize b = 0; b < self->n; b++)
    {
      largest[n] = NAN;
      for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
        largest[n] = fmax (largest[n], fabs (self->deviations[b][i]) / typical[i]);
      n += !isnan (largest[n]);
    }
  gsl_sort (largest, 1, n);

  return n;
}

gboolean
tailor_efficiency_band_init (TailorEfficiencyBand *self,
                             const TailorEfficiencyEstimate *estimate,
                             gsize n_replicates,
                             TailorContext *context,
                             GError **error)
{
  g_autofree Deviations *deviations = g_new (Deviations, n_replicates);
  g_autofree double *largest = g_new (double, n_replicates);
  Bootstrap bootstrap = { estimate, context, deviations, n_replicates };
  double typical[TAILOR_PERCENTILES];
  double t = NAN;
  double wide = NAN;

  tailor_parallel_for (context, n_replicates, 1, replicate_block, &bootstrap);
  if (!tailor_context_check (context, error))
    return FALSE;

  find_deviations (&bootstrap, typical);
  self->n_replicates = find_largest (&bootstrap, typical, largest);
  if (self->n_replicates > 0)
    {
      const double tail = (1 + LEVEL) / 2;

      /* Few replicates understate their own extremes; t over z makes up for that. */
      t = gsl_cdf_tdist_Pinv (tail, self->n_replicates);
      wide = t
             * fmax (1, tailor_quantile (largest, self->n_replicates, LEVEL)
                            / gsl_cdf_ugaussian_Pinv (tail));
    }

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      self->pointwise[i] = t * typical[i];
      self->simultaneous[i] = wide * typical[i];
    }

  return TRUE;
}
