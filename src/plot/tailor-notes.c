/* Labels among the data: those of rules and points, and free text. They go where the ink is least.
 */

#include "plot/tailor-scene-private.h"

#define CELL 4.0
#define INK 1
#define TEXT 100
#define OUTSIDE 10000
#define MAX_NAMED_POINTS 48

void
tailor_room_init (TailorRoom *self, const cairo_rectangle_t *area)
{
  self->area = *area;
  self->n_columns = area->width / CELL + 1;
  self->n_rows = area->height / CELL + 1;
  self->cells = g_new0 (guint8, (gsize) self->n_columns * self->n_rows);
}

/* Returns the weight that lies under @box, and then raises each cell there to @weight. */
static int
visit (TailorRoom *self, const cairo_rectangle_t *box, guint8 weight)
{
  int left = fmax ((box->x - self->area.x) / CELL, 0);
  int right = fmin (floor ((box->x + box->width - self->area.x) / CELL), self->n_columns - 1);
  int top = fmax ((box->y - self->area.y) / CELL, 0);
  int bottom = fmin (floor ((box->y + box->height - self->area.y) / CELL), self->n_rows - 1);
  int sum = 0;

  for (int row = top; row <= bottom; row++)
    for (int column = left; column <= right; column++)
      {
        guint8 *cell = &self->cells[row * self->n_columns + column];

        sum += *cell;
        *cell = MAX (*cell, weight);
      }

  return sum;
}

void
tailor_room_take_box (TailorRoom *self, const cairo_rectangle_t *box)
{
  visit (self, box, INK);
}

void
tailor_room_take_line (TailorRoom *self, double x0, double y0, double x1, double y1)
{
  int n = fmin (fmax (fabs (x1 - x0), fabs (y1 - y0)) / CELL + 1, self->n_columns + self->n_rows);

  for (int i = 0; i <= n; i++)
    visit (self, &(cairo_rectangle_t){ x0 + (x1 - x0) * i / n, y0 + (y1 - y0) * i / n }, INK);
}

/* A label in search of a place. */
typedef struct
{
  TailorCanvas *canvas;
  const char *text;
  TailorTextStyle style;
  cairo_rectangle_t box; /* The best so far. */
  int cost;
} Note;

static Note
note_new (TailorCanvas *canvas, const char *text, double max_share)
{
  Note self = { canvas,
                text,
                { TAILOR_SMALL_SCALE, .max_width = max_share * canvas->frame->area.width,
                  .max_lines = max_share > 0.5 ? 2 : 1 },
                .cost = G_MAXINT };

  self.box.width = tailor_text_measure (canvas->text, text, &self.style, &self.box.height);

  return self;
}

/* Tries the place beside a point: @dx and @dy are -1, 0 or 1. Earlier tries win ties. */
static void
note_try (Note *self, double x, double y, int dx, int dy, double gap)
{
  const TailorPanelFrame *frame = self->canvas->frame;
  cairo_rectangle_t box = { x + dx * gap + (dx - 1) * self->box.width / 2,
                            y + dy * gap + (dy - 1) * self->box.height / 2, self->box.width,
                            self->box.height };
  int cost = visit (&self->canvas->room,
                    &(cairo_rectangle_t){ box.x + 1, box.y + 2, box.width - 2, box.height - 4 }, 0);

  if (!tailor_panel_frame_contains (frame, box.x, box.y)
      || !tailor_panel_frame_contains (frame, box.x + box.width, box.y + box.height))
    cost += OUTSIDE;
  if (cost < self->cost)
    {
      self->cost = cost;
      self->box = box;
    }
}

static void
note_draw (Note *self, TailorColour colour)
{
  self->style.halo |= self->cost > 0;
  tailor_canvas_set_colour (self->canvas, colour, 1);
  tailor_text_draw (self->canvas->text, self->canvas->cr, self->text, &self->style, self->box.x,
                    self->box.y);
  visit (&self->canvas->room, &self->box, TEXT);
}

static void
name_rule (TailorCanvas *canvas, const TailorLayer *layer)
{
  static const double stations[] = { 0.99, 0.01, 0.8, 0.2, 0.65, 0.35, 0.5 };
  Note note = note_new (canvas, layer->label, 0.8);
  double ends[4];

  if (!tailor_panel_frame_get_rule (canvas->frame, layer, ends))
    return;

  for (gsize s = 0; s < G_N_ELEMENTS (stations); s++)
    for (int side = -1; side <= 1; side += 2)
      {
        double x = ends[0] + stations[s] * (ends[2] - ends[0]);
        double y = ends[1] + stations[s] * (ends[3] - ends[1]);
        int inwards = stations[s] > 0.5 ? -1 : 1;

        if (layer->kind == TAILOR_LAYER_RULE_X)
          note_try (&note, x, y, -side, -inwards, 4);
        else
          note_try (&note, x, y, layer->kind == TAILOR_LAYER_RULE_Y ? inwards : side, side, 3);
      }
  note_draw (&note, TAILOR_COLOUR_MUTED);
}

/* Whether a point is also in a highlighted layer, which names it. */
static gboolean
is_highlighted (const TailorPanelFrame *frame, const TailorLayer *layer, gsize i)
{
  for (const TailorLayer *other = frame->layers; other < frame->layers + frame->n_layers; other++)
    if (other != layer && other->emphasis == TAILOR_EMPHASIS_STRONG && other->kind == layer->kind
        && other->n == 1 && other->labels != NULL && other->x[0] == layer->x[i]
        && g_str_equal (tailor_labels_get (other->labels, 0), tailor_labels_get (layer->labels, i)))
      return TRUE;

  return FALSE;
}

static void
name_point (TailorCanvas *canvas, const TailorLayer *layer, gsize i, double x, double y)
{
  static const int sides[][2] = { { 1, 0 },  { -1, 0 }, { 0, -1 },  { 0, 1 },
                                  { 1, -1 }, { -1, 1 }, { -1, -1 }, { 1, 1 } };
  Note note = note_new (canvas, tailor_labels_get (layer->labels, i), 0.3);
  gboolean strong = layer->emphasis == TAILOR_EMPHASIS_STRONG;

  if (!strong && is_highlighted (canvas->frame, layer, i))
    return;

  note.style.halo = strong;
  for (gsize s = 0; s < G_N_ELEMENTS (sides) && note.cost > 0; s++)
    note_try (&note, x, y, sides[s][0], sides[s][1], (s < 4 ? 6 : 3.5) + 1.5 * strong);
  if (note.cost <= 1 || (strong && note.cost < TEXT))
    note_draw (&note, strong ? TAILOR_COLOUR_INK : TAILOR_COLOUR_MUTED);
}

static void
draw_text (TailorCanvas *canvas, const TailorLayer *layer, gsize i, double x, double y)
{
  const cairo_rectangle_t *area = &canvas->frame->area;
  Note note = note_new (canvas, tailor_labels_get (layer->labels, i), 0.9);
  double reach_x = note.box.width / 2 + 3, reach_y = note.box.height / 2;

  note_try (&note, CLAMP (x, area->x + reach_x, area->x + area->width - reach_x),
            CLAMP (y, area->y + reach_y, area->y + area->height - reach_y), 0, 0, 0);
  note_draw (&note, canvas->theme->greyscale ? TAILOR_COLOUR_INK : layer->colour);
}

/* Calls @func (nullable) for each labelled point in view, and returns their number. */
static gsize
each_label (TailorCanvas *canvas,
            const TailorLayer *layer,
            void (*func) (TailorCanvas *, const TailorLayer *, gsize, double, double))
{
  const TailorPanelFrame *frame = canvas->frame;
  gsize n = 0;

  for (gsize i = 0; layer->labels != NULL && i < layer->n && n < 1000; i++)
    {
      double x = tailor_scale_place (&frame->x, layer->x[i]);
      double y = tailor_scale_place (&frame->y, layer->y[i]);

      if (!tailor_panel_frame_contains (frame, x, y)
          || *tailor_labels_get (layer->labels, i) == '\0')
        continue;
      if (func != NULL)
        func (canvas, layer, i, x, y);
      n++;
    }

  return n;
}

static gboolean
has_named_points (const TailorLayer *layer, gboolean strong)
{
  return (layer->kind == TAILOR_LAYER_POINTS || layer->kind == TAILOR_LAYER_LINE)
         && (layer->emphasis == TAILOR_EMPHASIS_STRONG) == strong;
}

void
tailor_draw_notes (TailorCanvas *canvas)
{
  const TailorLayer *first = canvas->frame->layers, *end = first + canvas->frame->n_layers;

  for (const TailorLayer *layer = first; layer < end; layer++)
    if (layer->kind == TAILOR_LAYER_TEXT)
      each_label (canvas, layer, draw_text);
    else if (tailor_layer_is_rule (layer) && layer->label != NULL)
      name_rule (canvas, layer);

  /* In a crowd, the few names that found room would only mislead. */
  for (int strong = 1; strong >= 0; strong--)
    {
      gsize n = 0;

      for (const TailorLayer *layer = first; layer < end; layer++)
        n += has_named_points (layer, strong) ? each_label (canvas, layer, NULL) : 0;
      for (const TailorLayer *layer = first; layer < end && n <= MAX_NAMED_POINTS; layer++)
        if (has_named_points (layer, strong))
          each_label (canvas, layer, name_point);
    }
}
