#include "plot/tailor-scene.h"

#include <math.h>

#define MIN_SHARE (1.0 / 256)

gboolean
tailor_zoom_is_active (const TailorZoom *self)
{
  return self->x_to > self->x_from && self->y_to > self->y_from;
}

static void
move_range (double *from, double *to, double start, double share)
{
  *from = CLAMP (start, 0, 1 - share);
  *to = *from + share;
}

void
tailor_zoom_magnify (TailorZoom *self, double factor, double x, double y)
{
  double shown = tailor_zoom_is_active (self) ? self->x_to - self->x_from : 1;
  double share = fmax (shown / factor, MIN_SHARE);

  if (share > 0.999)
    {
      *self = (TailorZoom){ self->panel };
      return;
    }

  move_range (&self->x_from, &self->x_to, self->x_from + x * (shown - share), share);
  move_range (&self->y_from, &self->y_to, self->y_from + y * (shown - share), share);
}

void
tailor_zoom_pan (TailorZoom *self, double dx, double dy)
{
  double share = self->x_to - self->x_from;

  move_range (&self->x_from, &self->x_to, self->x_from + dx * share, share);
  move_range (&self->y_from, &self->y_to, self->y_from + dy * share, share);
}
