#include "plot/tailor-scale.h"

#define PADDING 0.045
#define MIN_RATIO 1.3 /* A ratio axis reaches at least this far, so that noise looks small. */
#define MAX_MAGNITUDE 1e100

static double
transform (const TailorScale *self, double value)
{
  double limit = self->logarithmic ? log (MAX_MAGNITUDE) : MAX_MAGNITUDE;
  double t = self->logarithmic ? log (value) : value;

  return isfinite (t) ? CLAMP (t, -limit, limit) : NAN;
}

/* Padding stops at zero and at 100%, where the data do. */
static void
pad (TailorScale *self, gboolean headed)
{
  double low = self->low, high = self->high, room = PADDING * (high - low);

  self->low -= room;
  self->high += headed ? 3 * room : room;
  if (self->logarithmic)
    return;
  if (low >= 0 && self->low < room)
    self->low = 0;
  if (self->axis->scale == TAILOR_AXIS_PERCENT && high <= 1 && self->high > 1 - room)
    self->high = 1;
}

static void
follow_data (TailorScale *self, TailorDataRange extent)
{
  const TailorAxis *axis = self->axis;

  self->low = fmin (transform (self, extent.low), transform (self, axis->minimum));
  self->high = fmax (transform (self, extent.high), transform (self, axis->maximum));
  if (!(self->low <= self->high))
    {
      if (isnan (self->low))
        self->low = isnan (self->high) ? 0 : self->high - 1;
      self->high = self->low + 1;
    }

  if (axis->scale == TAILOR_AXIS_RATIO)
    {
      self->high = fmax (fmax (-self->low, self->high) * (1 + 2 * PADDING), log (MIN_RATIO));
      self->low = -self->high;
    }
  else if (axis->categories != NULL)
    {
      self->low = -0.6;
      self->high = tailor_labels_get_length (axis->categories) - 0.4;
    }
  else if (extent.padded)
    pad (self, extent.headed);
}

static double
get_usual_width (TailorAxisScale scale)
{
  if (scale == TAILOR_AXIS_PERCENT)
    return 0.05;

  return scale == TAILOR_AXIS_WHOLE ? 1 : 0.5;
}

/* Gives a range that is a single value some width. */
static void
widen (TailorScale *self, gboolean low_is_fixed)
{
  double room = fmax (get_usual_width (self->axis->scale), 0.05 * fabs (self->low));

  if (self->high - self->low > 1e-9 * fmax (fabs (self->low), 1e-3))
    return;

  self->high = self->low + room;
  self->low -= low_is_fixed ? 0 : room;
}

void
tailor_scale_init (TailorScale *self, const TailorAxis *axis, TailorDataRange extent)
{
  double minimum, maximum;

  *self = (TailorScale){
    .axis = axis,
    .logarithmic = axis->scale == TAILOR_AXIS_LOG || axis->scale == TAILOR_AXIS_RATIO,
  };
  follow_data (self, extent);

  minimum = transform (self, axis->minimum);
  maximum = transform (self, axis->maximum);
  if (!isnan (minimum))
    self->low = minimum;
  if (!isnan (maximum))
    self->high = maximum;
  widen (self, !isnan (minimum));
}

void
tailor_scale_zoom (TailorScale *self, double from, double to)
{
  double span = self->high - self->low;

  self->high = self->low + to * span;
  self->low += from * span;
}

char *
tailor_scale_format (const TailorScale *self, double value)
{
  const char *category = tailor_axis_get_category (self->axis, value);
  gboolean percent = self->axis->scale == TAILOR_AXIS_PERCENT;
  double span = self->logarithmic ? 5 * value : (self->high - self->low) * (percent ? 100 : 1);
  double digits = fmin (fmax (ceil (2.5 - log10 (span)), 0), 9);

  if (category != NULL)
    return g_strdup (category);
  if (value == round (value) && span >= 5)
    digits = 0;

  return tailor_format_number (value, percent ? TAILOR_COLUMN_PERCENT : TAILOR_COLUMN_NUMBER,
                               digits);
}
