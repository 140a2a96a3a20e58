/* Layers with too many marks to draw one by one become a picture of how many marks cover each
 * pixel. A single mark stays visible, and opacity then grows with the logarithm of the count, so
 * that neither the outliers nor the shape of the crowd are lost. */

#include "plot/tailor-scene-private.h"

#define ONE_MARK 8 /* The count of a pixel that one mark covers wholly. */
#define N_TONES 4096
#define MAX_PIXELS 16e6
#define VECTOR_RESOLUTION 3.0
#define BLOCK 16 /* Columns of paths are gathered this many at a time, a cache line of pixels. */

typedef struct
{
  guint32 *pixels;
  int width;
  int height;
  double x; /* Its corner, in the scene. */
  double y;
  double resolution; /* Pixels to a unit of the scene. */
  guint32 tones[N_TONES];
} Raster;

static double
get_resolution (cairo_t *cr)
{
  cairo_surface_t *target = cairo_get_target (cr);
  double x = 1, y = 0, device_x, device_y;

  if (cairo_surface_get_type (target) != CAIRO_SURFACE_TYPE_IMAGE)
    return VECTOR_RESOLUTION;

  cairo_user_to_device_distance (cr, &x, &y);
  cairo_surface_get_device_scale (target, &device_x, &device_y);

  return hypot (x, y) * device_x;
}

/* Covers the plotting area and @spill around it. */
static void
raster_init (Raster *self, const TailorCanvas *canvas, double spill)
{
  const cairo_rectangle_t *area = &canvas->frame->area;
  double width = area->width + 2 * spill, height = area->height + 2 * spill;

  self->resolution = fmin (get_resolution (canvas->cr), sqrt (MAX_PIXELS / (width * height)));
  self->resolution = fmin (self->resolution, 0.5 * G_MAXINT16 / fmax (width, height));
  self->x = area->x - spill;
  self->y = area->y - spill;
  self->width = ceil (width * self->resolution);
  self->height = ceil (height * self->resolution);
  self->pixels = g_new0 (guint32, (gsize) self->width * self->height);
}

/* One mark has the opacity @single, and @crowd marks or more have nearly all. */
static void
raster_set_tones (Raster *self,
                  const TailorCanvas *canvas,
                  const TailorLayer *layer,
                  double single,
                  double crowd)
{
  TailorRgb rgb = tailor_theme_get_colour (canvas->theme, layer->colour);
  double strength = layer->emphasis == TAILOR_EMPHASIS_FAINT ? 0.55 : 1;
  double slope = (0.95 - single) / log (crowd);

  for (int i = 0; i < N_TONES; i++)
    {
      float marks = (float) i / ONE_MARK;
      double alpha = 255 * strength
                     * (marks <= 1 ? single * marks : MIN (single + slope * logf (marks), 0.95));

      self->tones[i] = (guint32) alpha << 24 | (guint32) (alpha * rgb.red) << 16
                       | (guint32) (alpha * rgb.green) << 8 | (guint32) (alpha * rgb.blue);
    }
}

/* Paints the pixels, and hands them to cairo, which may need them until its page is finished. */
static void
raster_finish (Raster *self, cairo_t *cr)
{
  static const cairo_user_data_key_t key;
  cairo_surface_t *surface = cairo_image_surface_create_for_data (
      (guchar *) self->pixels, CAIRO_FORMAT_ARGB32, self->width, self->height, 4 * self->width);

  cairo_surface_set_user_data (surface, &key, self->pixels, g_free);
  cairo_translate (cr, self->x, self->y);
  cairo_scale (cr, 1 / self->resolution, 1 / self->resolution);
  cairo_set_source_surface (cr, surface, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_BILINEAR);
  cairo_paint (cr);
  cairo_surface_destroy (surface);
}

/* Returns a marker's coverage, in counts, on a square that reaches @reach pixels each way. */
static guint32 *
make_stamp (TailorMarker marker, double radius, int reach)
{
  int size = 2 * reach + 1;
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_A8, size, size);
  cairo_t *cr = cairo_create (surface);
  guint32 *stamp = g_new (guint32, size * size);

  tailor_pen_trace_marker (cr, marker, size / 2.0, size / 2.0, radius);
  cairo_fill (cr);
  cairo_surface_flush (surface);
  for (int y = 0; y < size; y++)
    {
      const guchar *row =
          cairo_image_surface_get_data (surface) + y * cairo_image_surface_get_stride (surface);

      for (int x = 0; x < size; x++)
        stamp[y * size + x] = (row[x] * ONE_MARK + 127) / 255;
    }
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  return stamp;
}

/* Returns how many points fall in each pixel. */
static guint32 *
count_points (const Raster *self, const TailorPanelFrame *frame, const TailorLayer *layer)
{
  guint32 *counts = g_new0 (guint32, (gsize) self->width * self->height);

  for (gsize i = 0; i < layer->n; i++)
    {
      double x = tailor_scale_place (&frame->x, layer->x[i]);
      double y = tailor_scale_place (&frame->y, layer->y[i]);

      if (tailor_panel_frame_contains (frame, x, y))
        counts[(gsize) ((y - self->y) * self->resolution) * self->width
               + (gsize) ((x - self->x) * self->resolution)]++;
    }

  return counts;
}

/* Returns the greatest count that results. */
static guint32
stamp_points (Raster *self, const guint32 *counts, const guint32 *stamp, int reach)
{
  int size = 2 * reach + 1;
  guint32 most = 0;

  for (int y = reach; y < self->height - reach; y++)
    for (int x = reach; x < self->width - reach; x++)
      {
        guint32 count = counts[y * self->width + x];

        if (count == 0)
          continue;
        for (int row = 0; row < size; row++)
          for (int column = 0; column < size; column++)
            self->pixels[(y - reach + row) * self->width + x - reach + column] +=
                count * stamp[row * size + column];
        most = MAX (most, self->pixels[y * self->width + x]);
      }

  return most;
}

void
tailor_draw_point_density (const TailorCanvas *canvas, const TailorLayer *layer, double radius)
{
  g_autofree Raster *raster = g_new (Raster, 1);
  g_autofree guint32 *counts = NULL, *stamp = NULL;
  double crowd;
  int reach;

  raster_init (raster, canvas, ceil (1.4 * radius) + 4);
  reach = ceil (1.4 * radius * raster->resolution - 0.5);
  stamp = make_stamp (layer->marker, radius * raster->resolution, reach);
  counts = count_points (raster, canvas->frame, layer);
  crowd = CLAMP (stamp_points (raster, counts, stamp, reach) / ONE_MARK, 4, N_TONES / ONE_MARK);
  raster_set_tones (raster, canvas, layer, CLAMP (0.85 * pow (crowd, -0.3), 0.16, 0.6), crowd);
  for (gsize i = 0; i < (gsize) raster->width * raster->height; i++)
    raster->pixels[i] = raster->tones[MIN (raster->pixels[i], N_TONES - 1)];
  raster_finish (raster, canvas->cr);
}

/* The paths as they cross one column of pixels after another. Heights are in ONE_MARK parts of a
 * pixel, which smooths the edges. */
typedef struct
{
  const TailorLayer *layer;
  const TailorPanelFrame *frame;
  const Raster *raster;
  gsize n;    /* Of the paths that are drawn: all, or an even sample. */
  gsize step; /* The paths run from `from` at this step to `to` at the next. */
  float *from;
  float *to;
  float *last; /* Where they left the column before. */
  gint32 *tops;
  gint32 *bottoms;
} Sweep;

static double
get_column (const Sweep *self, gsize step)
{
  return (tailor_scale_place (&self->frame->x, self->layer->x[step]) - self->raster->x)
         * self->raster->resolution;
}

static void
load_step (const Sweep *self, gsize step, float *heights)
{
  const float *values = self->layer->paths + step * self->layer->n_paths;
  double stride = (double) self->layer->n_paths / self->n;

  for (gsize p = 0; p < self->n; p++)
    heights[p] =
        (tailor_scale_place (&self->frame->y, values[(gsize) (p * stride)]) - self->raster->y)
        * self->raster->resolution * ONE_MARK;
}

/* Moves on to the right edge @x of a column, and finds what each path covers on its way. */
static void
advance (Sweep *self, double x, float half_width)
{
  const float limit = self->raster->height * ONE_MARK;
  gsize step = self->step == G_MAXSIZE ? 0 : self->step;
  float t;

  while (step + 2 < self->layer->n && !(get_column (self, step + 1) >= x))
    step++;
  if (step != self->step)
    {
      if (self->step != G_MAXSIZE && step == self->step + 1)
        memcpy (self->from, self->to, self->n * sizeof (float));
      else
        load_step (self, step, self->from);
      load_step (self, step + 1, self->to);
      self->step = step;
    }
  t = fmin (
      fmax ((x - get_column (self, step)) / (get_column (self, step + 1) - get_column (self, step)),
            0),
      1);

#pragma omp simd
  for (gsize p = 0; p < self->n; p++)
    {
      float before = self->last[p], now = self->from[p] + t * (self->to[p] - self->from[p]);
      /* Where either is NAN, so is the reach, and the comparisons leave an empty span. */
      float reach = fabsf (now - before) / 2 + half_width, middle = (now + before) / 2;
      float top = middle - reach > 0 ? middle - reach : 0;
      float bottom = middle + reach > 0 ? middle + reach : 0;

      self->tops[p] = (gint32) (top < limit ? top : limit);
      self->bottoms[p] = (gint32) (bottom < limit ? bottom : limit);
      self->last[p] = now;
    }
}

/* Turns the spans into a column of counts, through the changes of count down the column. */
static void
count_spans (const Sweep *self, gint32 *changes, guint16 *column)
{
  gint32 depth = 0;

  memset (changes, 0, (self->raster->height + 2) * sizeof (gint32));
  for (gsize p = 0; p < self->n; p++)
    {
      guint32 top = self->tops[p], bottom = self->bottoms[p];

      changes[top / ONE_MARK] += ONE_MARK - top % ONE_MARK;
      changes[top / ONE_MARK + 1] += top % ONE_MARK;
      changes[bottom / ONE_MARK] -= ONE_MARK - bottom % ONE_MARK;
      changes[bottom / ONE_MARK + 1] -= bottom % ONE_MARK;
    }
  for (int y = 0; y < self->raster->height; y++)
    {
      depth += changes[y];
      column[y * BLOCK] = MIN (depth, N_TONES - 1);
    }
}

static void
sweep_paths (Sweep *self, Raster *raster, float half_width)
{
  int first = fmin (fmax (round (get_column (self, 0)), 0), raster->width);
  int end = fmax (fmin (round (get_column (self, self->layer->n - 1)), raster->width), 0);
  g_autofree gint32 *changes = g_new (gint32, raster->height + 2);
  g_autofree guint16 *block = g_new (guint16, raster->height * BLOCK);

  advance (self, first, half_width);
  for (int left = first; left < end; left += BLOCK)
    {
      int n_columns = MIN (BLOCK, end - left);

      for (int i = 0; i < n_columns; i++)
        {
          advance (self, left + i + 1, half_width);
          count_spans (self, changes, block + i);
        }
      for (int y = 0; y < raster->height; y++)
        for (int i = 0; i < n_columns; i++)
          raster->pixels[y * raster->width + left + i] = raster->tones[block[y * BLOCK + i]];
    }
}

void
tailor_draw_path_density (const TailorCanvas *canvas, const TailorLayer *layer)
{
  gsize n = MIN (layer->n_paths, canvas->theme->screen ? 2500 : 10000);
  g_autofree Raster *raster = g_new (Raster, 1);
  g_autofree float *heights = g_new0 (float, 3 * n);
  g_autofree gint32 *spans = g_new (gint32, 2 * n);
  Sweep sweep = { layer,   canvas->frame, raster,          n,     G_MAXSIZE,
                  heights, heights + n,   heights + 2 * n, spans, spans + n };
  double thickness, n_shown = 1;

  if (layer->n < 2)
    return;

  raster_init (raster, canvas, 0);
  thickness = fmax (1, raster->resolution * (tailor_layer_is_crowd (layer) ? 0.6 : 1));
  /* Tones follow from the number of paths alone, so that they hold still in an animation. */
  load_step (&sweep, layer->n - 1, sweep.to);
  for (gsize p = 0; p < n; p++)
    n_shown += !isnan (sweep.to[p]);
  raster_set_tones (raster, canvas, layer, CLAMP (4 / sqrt (n_shown), 0.09, 0.75),
                    fmax (6, 60 * n_shown * thickness / raster->height));
  sweep_paths (&sweep, raster, thickness * ONE_MARK / 2);
  raster_finish (raster, canvas->cr);
}
