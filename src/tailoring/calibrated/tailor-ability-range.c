#include "tailoring/calibrated/tailor-ability-range.h"

#include "core/tailor-bits.h"

TailorAbilityRange
tailor_ability_range_get_widest (const TailorPrecalibration *precalibration,
                                 const float *positions,
                                 gsize n_items)
{
  float low = precalibration->origin, high = precalibration->origin;

  for (gsize j = 0; j < n_items; j++)
    {
      low = fminf (low, positions[j]);
      high = fmaxf (high, positions[j]);
    }

  return (TailorAbilityRange){ low - precalibration->unit, high + precalibration->unit };
}

/* For what it implies, the range is narrowed by a hair, so that items of just the same difficulty
 * fall outside it. */
TailorStanding
tailor_ability_range_narrow (TailorAbilityRange *self, float position, gboolean right)
{
  const double hair = 1e-6 * (1 + fabsf (position));

  if (right)
    self->low = fmaxf (self->low, position);
  else
    self->high = fminf (self->high, position);

  return (TailorStanding){ (self->low + self->high) / 2,
                           fmax ((self->high - self->low) / 2 - hair, 0) / sqrt (3) };
}

/* The prior is Student's t with 2 degrees of freedom, which is bell-shaped and has a distribution
 * function that is easy to invert: F(z) = ½ + z / 2 √(2 + z²). */
float
tailor_ability_range_bisect (TailorAbilityRange self, const TailorPrecalibration *precalibration)
{
  const double low = (self.low - precalibration->origin) / precalibration->unit;
  const double high = (self.high - precalibration->origin) / precalibration->unit;
  /* 2 F - 1, halfway between its values at the two ends. */
  const double middle = low / sqrt (2 + low * low) / 2 + high / sqrt (2 + high * high) / 2;

  return precalibration->origin + precalibration->unit * middle * sqrt (2 / (1 - middle * middle));
}

/* Counts an item so many @times, if its @position lies below the range or inside it. */
static inline void
count_item (TailorAbilityRange self, float position, float times, float *n_below, float *n_inside)
{
  *n_below += times * (position <= self.low);
  *n_inside += times * (position > self.low && position < self.high);
}

/* The items below the range are passed. With n items inside it, the person passes from 0 to n of
 * those, and each number counts as equally likely. So a decision is sure only once it is settled.
 */
TailorForecast
tailor_ability_range_forecast (TailorAbilityRange self,
                               const float *positions,
                               gsize n_items,
                               const TailorCandidate *candidate,
                               double cut)
{
  const TailorAnswerRow *row = &candidate->answered;
  float least = candidate->points, n_inside = 0;
  TailorForecast forecast = { .pass_chance = NAN };

  for (gsize j = 0; j < n_items; j++)
    count_item (self, positions[j], 1, &least, &n_inside);
  for (gsize w = 0; w < row->n_words; w++)
    for (guint64 word = row->right[w] | row->wrong[w]; word != 0;)
      count_item (self,
                  positions[64 * tailor_answer_row_get_place (row, w) + tailor_bits_pop (&word)],
                  -1, &least, &n_inside);

  forecast.points = least + n_inside / 2;
  forecast.error = sqrtf (n_inside * (n_inside + 2) / 12);
  if (!isnan (cut))
    forecast.pass_chance = CLAMP ((least + n_inside + 1 - ceil (cut)) / (n_inside + 1), 0, 1);
  if (forecast.pass_chance == 0 || forecast.pass_chance == 1)
    forecast.pass_log_odds = forecast.pass_chance == 1 ? INFINITY : -INFINITY;

  return forecast;
}
