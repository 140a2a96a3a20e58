/* Dividing a scene's body among its legend and panels, so that axes line up across the grid. */

#include "plot/tailor-scene-private.h"

#define MIN_AREA 8.0
#define BEST_CELL_ASPECT 1.25

typedef struct
{
  double left;
  double right;
  double top;
  double bottom;
} Margins;

typedef struct
{
  TailorScene *scene;
  const TailorCanvas *canvas;
  cairo_rectangle_t box;
  gsize n_columns;
  gsize n_rows;
} Grid;

/* A row stays a row while its panels have room; otherwise the best-shaped cells win. */
static gsize
count_columns (const TailorScene *self, const cairo_rectangle_t *box)
{
  gsize n = self->n_frames, best = 1;
  double least = INFINITY;

  if (tailor_figure_get_n_columns (self->figure) > 0)
    return MIN (tailor_figure_get_n_columns (self->figure), n);
  if (tailor_figure_get_arrangement (self->figure) == TAILOR_ARRANGE_STACK)
    return 1;
  if (n <= 3 && box->width / n >= 14 * self->em)
    return n;

  for (gsize columns = 1; columns <= n; columns++)
    {
      gsize rows = (n + columns - 1) / columns;
      double cost = fabs (log (box->width / columns / (box->height / rows) / BEST_CELL_ASPECT))
                    + 0.3 * (rows * columns - n);

      if (cost < least)
        {
          least = cost;
          best = columns;
        }
    }

  return best;
}

/* Whether the lines all run to the right edge, and nothing else needs a legend. */
static gboolean
can_name_lines (const TailorPanelFrame *frame, const TailorCanvas *canvas)
{
  const TailorLayer *end = frame->layers + frame->n_layers;
  double right = frame->x.logarithmic ? exp (frame->x.high) : frame->x.high;
  double span = right - (frame->x.logarithmic ? exp (frame->x.low) : frame->x.low);
  gsize n_named = 0;

  for (const TailorLayer *layer = frame->layers; layer < end; layer++)
    {
      gboolean named = FALSE;

      if (layer->label == NULL || tailor_layer_is_rule (layer))
        continue;
      for (const TailorLayer *line = frame->layers; line < end; line++)
        named |= tailor_layer_is_curve (line) && g_strcmp0 (line->label, layer->label) == 0
                 && line->n > 1 && isfinite (line->y[line->n - 1])
                 && line->x[line->n - 1] > right - 0.06 * span;
      if (!named
          || tailor_text_measure (canvas->text, layer->label, &(TailorTextStyle){ 0 }, NULL)
                 > 0.17 * canvas->scene->body.width)
        return FALSE;
      n_named += tailor_layer_is_curve (layer);
    }

  return n_named > 1 && n_named * 2.5 * canvas->scene->em < canvas->scene->body.height;
}

/* Whether names would be mistaken, because two lines end at nearly the same height. */
static gboolean
have_close_ends (const TailorPanelFrame *frame)
{
  for (const TailorLayer *a = frame->layers; a < frame->layers + frame->n_layers; a++)
    for (const TailorLayer *b = frame->layers; b < a; b++)
      if (tailor_layer_is_curve (a) && tailor_layer_is_curve (b) && a->n > 0 && b->n > 0)
        {
          double p = a->y[a->n - 1], q = b->y[b->n - 1];

          if (fabs (frame->y.logarithmic ? log (p / q) : p - q)
              < 0.02 * (frame->y.high - frame->y.low))
            return TRUE;
        }

  return FALSE;
}

static void
choose_legends (TailorScene *self, const TailorCanvas *canvas)
{
  TailorPanelFrame *first = self->frames;

  /* With fixed ends, lines may yet grow to reach the edge, and the layout would jump. */
  first->names_lines = self->n_frames == 1 && !first->zoomed && isnan (first->panel->x.maximum)
                       && isnan (first->panel->y.maximum) && !have_close_ends (first)
                       && can_name_lines (first, canvas);
  if (first->names_lines)
    return;

  tailor_legend_collect (&self->legend, self->frames, self->n_frames);
  if (self->n_frames == 1 || !tailor_legend_is_ambiguous (&self->legend))
    return;

  g_clear_pointer (&self->legend.layers, g_ptr_array_unref);
  for (gsize f = 0; f < self->n_frames; f++)
    tailor_legend_collect (&self->frames[f].legend, &self->frames[f], 1);
}

static void
find_repeated_titles (const Grid *self)
{
  TailorPanelFrame *frames = self->scene->frames;

  for (gsize f = 0; f < self->scene->n_frames; f++)
    {
      gsize below = f + self->n_columns;

      frames[f].repeats_y_title =
          f % self->n_columns > 0
          && g_strcmp0 (frames[f].panel->y.title, frames[f - 1].panel->y.title) == 0;
      frames[f].repeats_y_labels =
          frames[f].repeats_y_title && frames[f].y.low == frames[f - 1].y.low
          && frames[f].y.high == frames[f - 1].y.high
          && frames[f].panel->y.scale == frames[f - 1].panel->y.scale
          && frames[f].panel->y.categories == frames[f - 1].panel->y.categories;
      frames[f].repeats_x_title =
          below < self->scene->n_frames
          && g_strcmp0 (frames[f].panel->x.title, frames[below].panel->x.title) == 0;
    }
}

/* The room for an axis title, which may take two lines. */
static double
measure_title (const Grid *self, const char *title, double length)
{
  double height;

  if (title == NULL)
    return 0;

  tailor_text_measure (self->canvas->text, title,
                       &(TailorTextStyle){ .max_width = length, .max_lines = 2 }, &height);

  return height + 0.45 * self->scene->em;
}

static Margins
measure_margins (const Grid *self, TailorPanelFrame *frame)
{
  double em = self->scene->em;
  Margins margins = {
    .left = (frame->repeats_y_labels ? 0 : fmax (frame->y.label_depth, 1.6 * em)) + 0.7 * em,
    .right = fmax (fmax (frame->x.overhang, 0.9 * em), frame->ends_width),
    .top = 0.6 * em,
    .bottom = fmax (frame->x.label_depth, em) + 0.6 * em,
  };

  if (frame->panel->title != NULL)
    {
      frame->title_style = (TailorTextStyle){ .bold = TRUE,
                                              .max_width = frame->area.width + margins.right,
                                              .max_lines = 3 };
      tailor_text_measure (self->canvas->text, frame->panel->title, &frame->title_style,
                           &frame->title_height);
      margins.top = frame->title_height + 0.7 * em;
    }
  if (!frame->repeats_y_title)
    margins.left += measure_title (self, frame->panel->y.title, frame->area.height + 2 * em);
  if (!frame->repeats_x_title)
    margins.bottom += measure_title (self, frame->panel->x.title, frame->area.width + 2 * em);
  frame->legend.box.width = frame->area.width;
  frame->legend.box.height = tailor_legend_flow (&frame->legend, self->canvas);
  margins.top += frame->legend.box.height;

  return margins;
}

/* A column or a row of the grid. */
typedef struct
{
  double before;
  double after;
  double weight;
  double start; /* Of its plotting areas. */
  double size;
} Track;

static void
share_out (Track *tracks, gsize n, double start, double length, double gap)
{
  double weight = 0;

  length -= gap * (n - 1);
  for (gsize i = 0; i < n; i++)
    {
      length -= tracks[i].before + tracks[i].after;
      weight += tracks[i].weight;
    }
  for (gsize i = 0; i < n; i++)
    {
      tracks[i].start = round (start + tracks[i].before);
      tracks[i].size = fmax (floor (length * tracks[i].weight / weight), MIN_AREA);
      start = tracks[i].start + tracks[i].size + tracks[i].after + gap;
    }
}

static void
place_frame (const Grid *self, TailorPanelFrame *frame, const Track *column, const Track *row)
{
  const cairo_rectangle_t area = { column->start, row->start, column->size, row->size };
  gboolean downwards = frame->panel->y.categories != NULL;
  double em = self->scene->em;

  frame->area = area;
  frame->cell = (cairo_rectangle_t){ area.x - column->before, area.y - row->before,
                                     area.width + column->before + column->after,
                                     area.height + row->before + row->after };
  frame->legend.box.x = area.x;
  frame->legend.box.y =
      frame->cell.y + (frame->panel->title != NULL ? frame->title_height + 0.3 * em : 0);
  frame->x.start = area.x;
  frame->x.end = area.x + area.width;
  frame->y.start = downwards ? area.y : area.y + area.height;
  frame->y.end = downwards ? area.y + area.height : area.y;
}

static void
place_frames (const Grid *self, gboolean measured)
{
  TailorScene *scene = self->scene;
  g_autofree Track *columns = g_new0 (Track, self->n_columns);
  g_autofree Track *rows = g_new0 (Track, self->n_rows);
  double em = scene->em;

  for (gsize f = 0; f < scene->n_frames; f++)
    {
      Track *column = &columns[f % self->n_columns], *row = &rows[f / self->n_columns];
      Margins margins = measured ? measure_margins (self, &scene->frames[f])
                                 : (Margins){ 4 * em, em, 1.5 * em, 3.4 * em };

      column->before = fmax (column->before, margins.left);
      column->after = fmax (column->after, margins.right);
      column->weight = self->n_rows == 1 ? scene->frames[f].panel->weight : 1;
      row->before = fmax (row->before, margins.top);
      row->after = fmax (row->after, margins.bottom);
      row->weight = self->n_columns == 1 ? scene->frames[f].panel->weight : 1;
    }

  share_out (columns, self->n_columns, self->box.x, self->box.width, 0.6 * em);
  share_out (rows, self->n_rows, self->box.y, self->box.height, 0.7 * em);
  for (gsize f = 0; f < scene->n_frames; f++)
    place_frame (self, &scene->frames[f], &columns[f % self->n_columns],
                 &rows[f / self->n_columns]);
}

static void
choose_ticks (const Grid *self)
{
  const TailorScene *scene = self->scene;

  for (TailorPanelFrame *frame = scene->frames; frame < scene->frames + scene->n_frames; frame++)
    {
      tailor_scale_choose_ticks (&frame->x, self->canvas->text, scene->em, FALSE,
                                 0.28 * frame->cell.height);
      tailor_scale_choose_ticks (&frame->y, self->canvas->text, scene->em, TRUE,
                                 0.35 * frame->cell.width);
    }
}

void
tailor_scene_lay_out (TailorScene *self, const TailorCanvas *canvas)
{
  Grid grid = { self, canvas, self->body };

  choose_legends (self, canvas);
  self->legend.box = self->body;
  self->legend.box.height = tailor_legend_flow (&self->legend, canvas);
  grid.box.y += self->legend.box.height;
  grid.box.height = fmax (grid.box.height - self->legend.box.height, MIN_AREA);
  grid.n_columns = count_columns (self, &grid.box);
  grid.n_rows = (self->n_frames + grid.n_columns - 1) / grid.n_columns;
  find_repeated_titles (&grid);

  /* Margins depend on the ticks, and ticks on the room that the margins leave. */
  place_frames (&grid, FALSE);
  choose_ticks (&grid);
  for (gsize f = 0; f < self->n_frames; f++)
    tailor_panel_frame_plan_ends (&self->frames[f], canvas);
  place_frames (&grid, TRUE);
  choose_ticks (&grid);
  place_frames (&grid, TRUE);
}
