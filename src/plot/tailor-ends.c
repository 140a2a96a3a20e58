/* What stands at the right ends of lines and paths: markers, names and, for a crowd, a histogram.
 */

#include "plot/tailor-scene-private.h"

#define MAX_MEASURED 24
#define COLUMN_GAP 7.0

typedef struct
{
  const TailorLayer *layer;
  const char *name;
  double x;
  double y;
  double name_y;
} End;

/* Whether a layer takes room beside the panel. A highlighted path is named within it. */
static gboolean
has_ends (const TailorPanelFrame *frame, const TailorLayer *layer)
{
  if (tailor_layer_is_curve (layer))
    return frame->names_lines && layer->label != NULL && layer->n > 0;

  return layer->n_paths > 0 && layer->emphasis != TAILOR_EMPHASIS_STRONG
         && (layer->labels != NULL || tailor_layer_is_crowd (layer));
}

static TailorTextStyle
get_style (const TailorCanvas *canvas, const TailorPanelFrame *frame)
{
  if (frame->names_lines)
    return (TailorTextStyle){ .y_anchor = 0.5 };

  return (TailorTextStyle){ TAILOR_SMALL_SCALE,
                            .max_width =
                                fmin (0.13 * canvas->scene->body.width, 8 * canvas->scene->em),
                            .y_anchor = 0.5 };
}

static double
get_line_height (const TailorCanvas *canvas, const TailorPanelFrame *frame)
{
  return canvas->scene->em * (frame->names_lines ? 1.2 : 1.05 * TAILOR_SMALL_SCALE);
}

static double
get_leader (const TailorCanvas *canvas)
{
  return 1.4 * canvas->scene->em;
}

static double
measure_column (const TailorCanvas *canvas, const TailorPanelFrame *frame, const TailorLayer *layer)
{
  TailorTextStyle style = get_style (canvas, frame);
  double widest = 0;

  if (tailor_layer_is_crowd (layer))
    return fmin (3.2 * canvas->scene->em, 0.7 * style.max_width);
  if (tailor_layer_is_curve (layer))
    return get_leader (canvas) + tailor_text_measure (canvas->text, layer->label, &style, NULL);

  /* From the last backwards, since numbered names grow longer. */
  for (gsize p = 0; p < layer->n_paths; p += 1 + layer->n_paths / MAX_MEASURED)
    widest = fmax (widest,
                   tailor_text_measure (canvas->text,
                                        tailor_labels_get (layer->labels, layer->n_paths - 1 - p),
                                        &style, NULL));

  return get_leader (canvas) + ceil (widest) + 1;
}

void
tailor_panel_frame_plan_ends (TailorPanelFrame *self, const TailorCanvas *canvas)
{
  double widest = 0, total = 0;
  gsize n = 0;

  for (const TailorLayer *layer = self->layers; layer < self->layers + self->n_layers; layer++)
    if (has_ends (self, layer))
      {
        double width = measure_column (canvas, self, layer);

        widest = fmax (widest, width);
        total += width + COLUMN_GAP;
        n += tailor_layer_is_crowd (layer) ? G_MAXINT : MAX (layer->n_paths, 1);
      }

  if (n == 0)
    self->ends = TAILOR_ENDS_NONE;
  else if (self->names_lines || n * get_line_height (canvas, self) <= self->area.height)
    self->ends = TAILOR_ENDS_LIST;
  else
    self->ends = TAILOR_ENDS_COLUMNS;
  self->ends_width = self->ends == TAILOR_ENDS_LIST ? widest : total - COLUMN_GAP;
}

static End
get_end (const TailorPanelFrame *frame, const TailorLayer *layer, gsize path)
{
  gsize last = layer->n - 1;
  gboolean curve = tailor_layer_is_curve (layer);
  double value = curve ? layer->y[last] : layer->paths[last * layer->n_paths + path];
  double y = tailor_scale_place (&frame->y, value);
  const char *name = curve ? layer->label : NULL;

  if (!curve && layer->labels != NULL)
    name = tailor_labels_get (layer->labels, path);

  return (End){ layer, name, tailor_scale_place (&frame->x, layer->x[last]), y, y };
}

static void
collect_ends (const TailorPanelFrame *frame, const TailorLayer *layer, GArray *ends)
{
  for (gsize p = 0; p < MAX (layer->n_paths, 1); p++)
    {
      End end = get_end (frame, layer, p);

      if (tailor_panel_frame_contains (frame, end.x, end.y))
        g_array_append_val (ends, end);
    }
}

static int
compare_ends (gconstpointer a, gconstpointer b)
{
  return (((const End *) a)->y > ((const End *) b)->y)
         - (((const End *) a)->y < ((const End *) b)->y);
}

/* Moves names until they are @line apart, by the least squared distance. Take k lines off the place
 * of the k-th name, and the condition is just that the places rise. That is an isotonic regression,
 * solved by pooling adjacent violators. */
static void
spread (End *ends, gsize n, double line, const cairo_rectangle_t *area)
{
  double lowest = area->y + area->height - (n - 1) * line;

  for (gsize i = 0; i < n; i++)
    {
      gsize first = i;
      double sum = ends[i].y - i * line;

      while (first > 0 && ends[first - 1].name_y > sum / (i - first + 1))
        {
          first--;
          sum += ends[first].y - first * line;
        }
      for (gsize j = first; j <= i; j++)
        ends[j].name_y = sum / (i - first + 1);
    }
  for (gsize i = 0; i < n; i++)
    ends[i].name_y = fmin (fmax (ends[i].name_y, area->y), lowest) + i * line;
}

static void
draw_name (const TailorCanvas *canvas, const End *end, const TailorTextStyle *style, double x)
{
  tailor_canvas_set_colour (canvas,
                            canvas->theme->greyscale ? TAILOR_COLOUR_INK : end->layer->colour, 1);
  tailor_text_draw (canvas->text, canvas->cr, end->name, style, x, end->name_y);
}

/* Keeps as many of the sorted @ends as can be named near their own heights. */
static void
thin (GArray *ends, double line)
{
  double free_from = -INFINITY;
  guint n = 0;

  for (guint i = 0; i < ends->len; i++)
    {
      const End end = g_array_index (ends, End, i);

      if (end.y < free_from)
        continue;
      g_array_index (ends, End, n++) = end;
      free_from = end.y + line;
    }
  g_array_set_size (ends, n);
}

/* Names @ends in a column of @width, with a leader from each. */
static void
draw_names (const TailorCanvas *canvas, GArray *all, double width)
{
  const TailorPanelFrame *frame = canvas->frame;
  TailorTextStyle style = get_style (canvas, frame);
  double line = get_line_height (canvas, frame), x = -INFINITY;
  End *ends;

  g_array_sort (all, compare_ends);
  if (all->len * line > frame->area.height && !frame->names_lines)
    thin (all, line);
  ends = (End *) all->data;
  spread (ends, all->len, line, &frame->area);
  for (guint i = 0; i < all->len; i++)
    x = fmax (x, ends[i].x + get_leader (canvas));

  style.max_width = width - get_leader (canvas) + COLUMN_GAP;
  tailor_pen_set_line (canvas, TAILOR_DASH_SOLID, 0.7);
  for (guint i = 0; i < all->len; i++)
    {
      tailor_canvas_set_colour (canvas, ends[i].layer->colour, 0.55);
      cairo_move_to (canvas->cr, ends[i].x + 4, ends[i].y);
      cairo_curve_to (canvas->cr, x - 7, ends[i].y, ends[i].x + 8, ends[i].name_y, x - 2,
                      ends[i].name_y);
      cairo_stroke (canvas->cr);
      draw_name (canvas, &ends[i], &style, x);
    }
}

static void
draw_list (const TailorCanvas *canvas)
{
  const TailorPanelFrame *frame = canvas->frame;
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (End));

  for (gsize i = 0; i < frame->n_layers; i++)
    if (has_ends (frame, &frame->layers[i]))
      collect_ends (frame, &frame->layers[i], ends);
  draw_names (canvas, ends, frame->ends_width);
}

static double
get_radius (const TailorCanvas *canvas, const TailorLayer *layer)
{
  return CLAMP (0.25 * canvas->frame->area.height / layer->n_paths, 2, 3.6);
}

static void
draw_marker (const TailorCanvas *canvas, const End *end, double radius)
{
  tailor_pen_draw_marker (canvas, end->layer, end->x, end->y, radius,
                          end->layer->n_paths > 60 ? 0.8 : 1);
}

/* Where another column lies between this one and its paths, it draws their markers again, so that
 * the lines to the names have somewhere to start. */
static void
draw_column (const TailorCanvas *canvas, const TailorLayer *layer, double offset, double width)
{
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (End));

  collect_ends (canvas->frame, layer, ends);
  for (guint i = 0; i < ends->len && offset > 0; i++)
    {
      g_array_index (ends, End, i).x += offset;
      draw_marker (canvas, &g_array_index (ends, End, i), get_radius (canvas, layer));
    }
  draw_names (canvas, ends, width);
}

static void
draw_histogram (const TailorCanvas *canvas, const TailorLayer *layer, double offset, double width)
{
  double x = get_end (canvas->frame, layer, 0).x + offset + COLUMN_GAP;
  const cairo_rectangle_t *area = &canvas->frame->area;
  gsize n_bins = CLAMP (area->height / 7, 1, 60), most = 1;
  double pitch = area->height / n_bins;
  g_autofree gsize *counts = g_new0 (gsize, n_bins);

  for (gsize p = 0; p < layer->n_paths; p++)
    {
      End end = get_end (canvas->frame, layer, p);
      double bin = (end.y - area->y) / pitch;

      if (tailor_panel_frame_contains (canvas->frame, end.x, end.y))
        counts[(gsize) CLAMP (bin, 0, n_bins - 1)]++;
    }
  for (gsize bin = 0; bin < n_bins; bin++)
    most = MAX (most, counts[bin]);
  for (gsize bin = 0; bin < n_bins; bin++)
    if (counts[bin] > 0)
      cairo_rectangle (canvas->cr, round (x), round (area->y + bin * pitch),
                       fmax ((width - COLUMN_GAP) * counts[bin] / most, 1),
                       round ((bin + 1) * pitch) - round (bin * pitch) - 1);
  tailor_canvas_set_colour (canvas, layer->colour, 0.7);
  cairo_fill (canvas->cr);
}

static void
draw_columns (const TailorCanvas *canvas)
{
  const TailorPanelFrame *frame = canvas->frame;
  double offset = 0;

  for (const TailorLayer *layer = frame->layers; layer < frame->layers + frame->n_layers; layer++)
    if (has_ends (frame, layer))
      {
        double width = measure_column (canvas, frame, layer);

        if (tailor_layer_is_crowd (layer))
          draw_histogram (canvas, layer, offset, width);
        else
          draw_column (canvas, layer, offset, width);
        offset += width + COLUMN_GAP;
      }
}

static void
mark_ends (const TailorCanvas *canvas, const TailorLayer *layer)
{
  gboolean strong = layer->emphasis == TAILOR_EMPHASIS_STRONG;
  double radius = strong ? 4.5 : get_radius (canvas, layer);
  const TailorTextStyle style = { 1, TRUE, 0.3 * canvas->frame->area.width, .halo = TRUE };

  for (gsize p = 0; p < layer->n_paths; p++)
    {
      End end = get_end (canvas->frame, layer, p);
      TailorTextStyle placed = style;

      if (!tailor_panel_frame_contains (canvas->frame, end.x, end.y))
        continue;

      draw_marker (canvas, &end, radius);
      if (!strong || end.name == NULL)
        continue;

      placed.x_anchor = end.x - canvas->frame->area.x > style.max_width;
      placed.y_anchor = end.y - canvas->frame->area.y > 2 * canvas->scene->em;
      end.name_y += placed.y_anchor ? -5 : 5;
      draw_name (canvas, &end, &placed, end.x + (placed.x_anchor ? -5 : 5));
    }
}

void
tailor_draw_ends (const TailorCanvas *canvas)
{
  const TailorPanelFrame *frame = canvas->frame;

  if (frame->ends == TAILOR_ENDS_LIST)
    draw_list (canvas);
  else if (frame->ends == TAILOR_ENDS_COLUMNS)
    draw_columns (canvas);

  for (gsize i = 0; i < frame->n_layers; i++)
    if (frame->layers[i].n_paths > 0 && !tailor_layer_is_crowd (&frame->layers[i]))
      mark_ends (canvas, &frame->layers[i]);
}
