/* An axis with its range settled: where values fall, and which of them get a tick. */

#pragma once

#include "plot/tailor-figure.h"
#include "plot/tailor-text.h"

#include <math.h>

#define TAILOR_MAX_TICKS 64
#define TAILOR_TICK_SCALE 0.92 /* The size of tick labels, relative to the theme's font. */

/* What the data span along one axis. Empty while low > high. */
typedef struct
{
  double low;
  double high;
  gboolean padded; /* Marks at its ends need room around them. */
  gboolean headed; /* Labels need room above it. */
} TailorDataRange;

typedef struct
{
  double value;
  char number[32];
  const char *category; /* (nullable): shown in place of the number. */
} TailorTick;

typedef struct
{
  const TailorAxis *axis;
  gboolean logarithmic;
  double low; /* The range; logarithms on a logarithmic scale. */
  double high;
  double start; /* Where low and high fall. */
  double end;
  TailorTick ticks[TAILOR_MAX_TICKS];
  gsize n_ticks;
  TailorTextStyle label_style;
  double label_depth; /* How far the labels reach out from the axis. */
  double overhang;    /* How far the last label reaches beyond the end. */
} TailorScale;

/* Settles the range from the ends that @axis fixes and from @extent. */
void tailor_scale_init (TailorScale *self, const TailorAxis *axis, TailorDataRange extent);
/* Narrows the range to a part of itself, given in shares. */
void tailor_scale_zoom (TailorScale *self, double from, double to);
/* Chooses round ticks whose labels do not collide and reach no deeper than @max_depth. */
void tailor_scale_choose_ticks (TailorScale *self,
                                TailorText *text,
                                double font_size,
                                gboolean upright,
                                double max_depth);
const char *tailor_tick_get_label (const TailorTick *self);
/* Returns: (transfer full): @value for a read-out, as finely as the scale resolves it. */
char *tailor_scale_format (const TailorScale *self, double value);

/* Returns NAN for a value that has no place. Far places are drawn in to what cairo can hold. */
static inline double
tailor_scale_place (const TailorScale *self, double value)
{
  const double limit = 2e5;
  double t = self->logarithmic ? log (value) : value;
  double place =
      self->start + (t - self->low) * ((self->end - self->start) / (self->high - self->low));

  return isfinite (t) ? CLAMP (place, -limit, limit) : NAN;
}

static inline double
tailor_scale_get_value (const TailorScale *self, double place)
{
  double t =
      self->low + (place - self->start) / (self->end - self->start) * (self->high - self->low);

  return self->logarithmic ? exp (t) : t;
}
