#include "commands/compare/tailor-validity-curve.h"

#include <gsl/gsl_cdf.h>

TailorTestOutcome
tailor_test_outcome_none (void)
{
  TailorTestOutcome outcome = { NAN, { NAN } };

  tailor_measures_reset (&outcome.measures);

  return outcome;
}

void
tailor_test_record_add (TailorTestRecord *self, const TailorTestOutcome *outcome)
{
  if (self->validities == NULL)
    self->validities = g_array_new (FALSE, FALSE, sizeof (double));
  g_array_append_vals (self->validities, &outcome->validity.value, 1);

  tailor_moments_add (&self->responses, outcome->responses);
  tailor_moments_add (&self->validity, outcome->validity.value);
  tailor_totals_add (&self->totals, TAILOR_MEASURE_BIT (TAILOR_N_MEASURES) - 1, &outcome->measures,
                     NULL);
  if (!isnan (outcome->validity.value))
    tailor_validity_add (&self->total, &outcome->validity, 1);
}

void
tailor_test_record_clear (TailorTestRecord *self)
{
  g_clear_pointer (&self->validities, g_array_unref);
}

static TailorValidity
get_mean_validity (const TailorTestRecord *self)
{
  TailorValidity mean = { 0 };

  tailor_validity_add (&mean, &self->total, 1.0 / self->validity.n);

  return mean;
}

/* Adds an independent error whose variance was estimated from @n values. */
static void
add_error (TailorUncertainty *self, double se, gsize n)
{
  self->se = hypot (self->se, se);
  self->margin = hypot (self->margin, gsl_cdf_tdist_Pinv (0.975, n - 1.0) * se);
}

TailorUncertainty
tailor_test_record_contrast (const TailorTestRecord *self,
                             const TailorTestRecord *other,
                             gboolean same_persons)
{
  TailorUncertainty uncertainty = { 0 };
  TailorMoments differences = { 0 };

  if (self->validity.n == 0 || other->validity.n == 0)
    return (TailorUncertainty){ NAN, NAN };

  for (guint r = 0; r < MIN (self->validities->len, other->validities->len); r++)
    tailor_moments_add (&differences, g_array_index (self->validities, double, r)
                                          - g_array_index (other->validities, double, r));
  if (differences.n > 1)
    add_error (&uncertainty, tailor_moments_get_se (&differences), differences.n);
  if (same_persons || differences.n <= 1)
    {
      const TailorValidity a = get_mean_validity (self), b = get_mean_validity (other);

      add_error (&uncertainty, tailor_validity_get_difference_se (&a, &b),
                 TAILOR_N_INFLUENCE_GROUPS);
    }

  return uncertainty;
}

double
tailor_test_record_get_se (const TailorTestRecord *self, gboolean same_persons)
{
  const TailorValidity mean = get_mean_validity (self);
  const double between = tailor_moments_get_se (&self->validity);

  if (!same_persons && self->validity.n > 1)
    return between;

  return hypot (self->validity.n > 1 ? between : 0,
                tailor_validity_get_difference_se (&mean, &(TailorValidity){ 0 }));
}

void
tailor_validity_curve_clear (TailorValidityCurve *self)
{
  for (gsize k = 0; k < self->n_points; k++)
    tailor_test_record_clear (&self->points[k]);
}

const TailorTestRecord *
tailor_validity_curve_get_at (const TailorValidityCurve *self, gsize length)
{
  gsize k = 0;

  while (k + 1 < self->n_points && self->lengths[k] < length)
    k++;

  return &self->points[k];
}

const TailorTestRecord *
tailor_validity_curve_get_nearest (const TailorValidityCurve *self, double responses)
{
  const TailorTestRecord *nearest = &self->points[self->n_points - 1];

  for (gsize k = 0; k < self->n_points; k++)
    if (fabs (self->points[k].responses.mean - responses)
        < fabs (nearest->responses.mean - responses))
      nearest = &self->points[k];

  return nearest;
}

/* Follows the curve from its floor until one coordinate reaches @value, and gives the other. */
static double
interpolate (const TailorValidityCurve *self, gboolean by_validity, double value)
{
  double last_from = by_validity ? self->floor.mean : 0,
         last_to = by_validity ? 0 : self->floor.mean;

  for (const TailorTestRecord *point = self->points; point < self->points + self->n_points; point++)
    {
      const double from = by_validity ? point->validity.mean : point->responses.mean;
      const double to = by_validity ? point->responses.mean : point->validity.mean;

      if (point->validity.n == 0)
        continue;
      if (from >= value)
        return value > last_from
                   ? last_to + (value - last_from) / (from - last_from) * (to - last_to)
                   : NAN;
      last_from = from;
      last_to = to;
    }

  return NAN;
}

double
tailor_validity_curve_find_responses (const TailorValidityCurve *self, double validity)
{
  const TailorTestRecord *first = self->points;

  while (first + 1 < self->points + self->n_points && first->validity.n == 0)
    first++;
  /* A blueprint, or the least length of a test that stops when it is sure, allows no shorter one.
   */
  if ((first > self->points || self->certainties[0] > 0) && first->validity.n > 0
      && first->validity.mean >= validity)
    return first->responses.mean;

  return validity <= self->floor.mean ? 0 : interpolate (self, TRUE, validity);
}

double
tailor_validity_curve_find_validity (const TailorValidityCurve *self, double responses)
{
  return interpolate (self, FALSE, responses);
}

static void
add_length (TailorValidityCurve *self, double wanted, gsize longest)
{
  const gsize length = MIN ((gsize) ceil (wanted), longest);

  if (self->n_points == 0 || length > self->lengths[self->n_points - 1])
    self->lengths[self->n_points++] = length;
}

void
tailor_validity_curve_init (TailorValidityCurve *self,
                            gsize length,
                            gsize longest,
                            guint n_fine_steps)
{
  const gsize n_coarse_steps = TAILOR_MAX_CURVE_POINTS - n_fine_steps - 1;
  const double growth =
      MAX (1 + 2.0 / n_fine_steps, pow ((double) longest / length, 1.0 / n_coarse_steps));

  for (guint k = 1; k <= n_fine_steps; k++)
    add_length (self, (double) length * k / n_fine_steps, longest);
  for (guint k = 1; k <= n_coarse_steps; k++)
    add_length (self, length * pow (growth, k), longest);
  add_length (self, longest, longest);
}

void
tailor_validity_curve_init_by_certainty (TailorValidityCurve *self, gsize longest)
{
  static const double certainties[] = { 0.7, 0.8, 0.9, 0.95, 0.99 };

  for (self->n_points = 0; self->n_points < G_N_ELEMENTS (certainties); self->n_points++)
    {
      self->lengths[self->n_points] = longest;
      self->certainties[self->n_points] = certainties[self->n_points];
    }
}
