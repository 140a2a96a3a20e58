#include <glib/gi18n.h>
#include <math.h>

#include "supermatrix/tailor-matrix-paint.h"
#include "supermatrix/tailor-matrix-style.h"
#include "supermatrix/tailor-matrix-words.h"

/* In ems: the least distance between labels where each element has one, and where only some do. */
#define LABEL_PITCH 0.95
#define THINNED_PITCH 1.35
#define PADDING 0.4
#define TAB_HEIGHT 1.35

/* One side of one margin. */
typedef struct
{
  const TailorMatrixLayout *layout;
  TailorText *text;
  cairo_t *cr;
  TailorMatrixAxis axis;
  TailorSide side;
  TailorExtent visible;
  double edge;    /* Where the cells begin, on the other axis. */
  gboolean level; /* Whether labels above the columns have room to lie level. */
} Margin;

/* A rectangle from @along on the margin's axis, and from @near to @far outwards from its edge. */
static void
add_rectangle (const Margin *self, TailorExtent along, double near, double far)
{
  if (self->axis == TAILOR_MATRIX_ROWS)
    cairo_rectangle (self->cr, self->edge - far, along.start, far - near, along.end - along.start);
  else
    cairo_rectangle (self->cr, along.start, self->edge - far, along.end - along.start, far - near);
}

/* Text that runs outwards from @depth, or in the level case is stacked from there. */
static void
write_outwards (const Margin *self,
                const char *text,
                TailorTextStyle style,
                double at,
                double depth)
{
  style.scale = TAILOR_MATRIX_SMALL_TEXT;
  style.y_anchor = 0.5;
  if (self->axis == TAILOR_MATRIX_ROWS)
    {
      style.x_anchor = 1;
      tailor_text_draw (self->text, self->cr, text, &style, self->edge - depth, at);
      return;
    }

  if (self->level)
    {
      style.x_anchor = 0.5;
      style.y_anchor = 1;
    }
  else
    style.angle = -G_PI_2;
  tailor_text_draw (self->text, self->cr, text, &style, at, self->edge - depth);
}

static double
get_score_depth (const Margin *self)
{
  if (!tailor_matrix_layout_has_scores (self->layout, self->axis))
    return 0;

  return self->level ? 1.2 * self->layout->em : self->layout->score_room;
}

static double
get_depth (const Margin *self)
{
  return get_score_depth (self) + (self->level ? 1.6 * self->layout->em : self->layout->label_room);
}

static double
get_middle (const Margin *self, TailorElement element)
{
  const TailorExtent place = tailor_matrix_layout_place_element (self->layout, self->axis, element);

  return (place.start + place.end) / 2;
}

static gboolean
is_in_view (const Margin *self, double at)
{
  return at >= self->visible.start && at <= self->visible.end;
}

static void
paint_label (const Margin *self, TailorElement element, gboolean focused)
{
  const TailorMatrixLayout *layout = self->layout;
  const double at = get_middle (self, element), padding = PADDING * layout->em;
  const double half = self->level ? layout->cells[self->side] / 2 : 0.65 * layout->em;
  g_autofree char *score = tailor_matrix_format_score (layout->matrix, element);

  if (focused)
    {
      tailor_theme_set_source (&layout->theme, self->cr, TAILOR_COLOUR_INK, 1);
      add_rectangle (self, (TailorExtent){ round (at - half), round (at + half) }, 1,
                     get_depth (self) + 2);
      cairo_fill (self->cr);
    }
  tailor_theme_set_source (&layout->theme, self->cr,
                           focused ? TAILOR_COLOUR_PAPER : TAILOR_COLOUR_MUTED, 1);
  if (tailor_matrix_layout_has_scores (layout, self->axis))
    write_outwards (self, score, (TailorTextStyle){ 0 }, at, padding);
  tailor_theme_set_source (&layout->theme, self->cr,
                           focused ? TAILOR_COLOUR_PAPER : TAILOR_COLOUR_INK, 1);
  write_outwards (self, tailor_supermatrix_get_label (layout->matrix, element),
                  (TailorTextStyle){ .bold = focused, .max_width = layout->label_room - padding },
                  at, get_score_depth (self) + padding);
}

static void
paint_labels (const Margin *self, const TailorElement *focus)
{
  const TailorMatrixLayout *layout = self->layout;
  const double cell = layout->cells[self->side];
  const gsize step =
      cell >= LABEL_PITCH * layout->em ? 1 : ceil (THINNED_PITCH * layout->em / cell);
  const TailorSpan span = tailor_matrix_layout_get_span (layout, self->axis, self->side, 0);
  const gboolean has_focus =
      focus != NULL && focus->side == self->side && is_in_view (self, get_middle (self, *focus));

  for (gsize place = span.first / step * step + step / 2; place < span.first + span.n;
       place += step)
    {
      const TailorElement element = { self->side, layout->matrix->order[self->side][place] };
      const double at = get_middle (self, element);

      if (!is_in_view (self, at)
          || (has_focus
              && fabs (at - get_middle (self, *focus)) < MIN (1.2 * layout->em, 0.9 * step * cell)))
        continue;
      paint_label (self, element, FALSE);
    }
  if (has_focus)
    paint_label (self, *focus, TRUE);
}

static void
paint_title (const Margin *self)
{
  const TailorMatrixLayout *layout = self->layout;
  const double at = (self->visible.start + self->visible.end) / 2;
  const double out = self->edge - get_depth (self) - 0.75 * layout->em;
  const gboolean is_left = self->axis == TAILOR_MATRIX_ROWS;
  const TailorTextStyle style = { .bold = TRUE,
                                  .x_anchor = 0.5,
                                  .y_anchor = 0.5,
                                  .max_width =
                                      self->visible.end - self->visible.start + 2 * layout->em,
                                  .angle = is_left ? -G_PI_2 : 0 };

  tailor_theme_set_source (&layout->theme, self->cr, TAILOR_COLOUR_INK, 1);
  tailor_text_draw (self->text, self->cr,
                    self->side == TAILOR_SIDE_ITEMS ? _ ("Items") : _ ("Persons"), &style,
                    is_left ? out : at, is_left ? at : out);
}

static void
paint_margin (Margin *self, const TailorElement *focus)
{
  const TailorMatrixLayout *layout = self->layout;

  self->edge = layout->area[!self->axis].start;
  self->level = self->axis == TAILOR_MATRIX_COLUMNS
                && MIN (layout->cells[TAILOR_SIDE_ITEMS], layout->cells[TAILOR_SIDE_PERSONS])
                       >= MAX (layout->label_room, layout->score_room);
  for (self->side = 0; self->side < TAILOR_N_SIDES; self->side++)
    {
      self->visible = tailor_matrix_layout_get_visible (layout, self->axis, self->side);
      if (self->visible.end <= self->visible.start)
        continue;
      paint_labels (self, focus);
      if (tailor_matrix_layout_has_scores (layout, self->axis))
        paint_title (self);
    }
}

/* Many fonts have no combining tilde, so the one of S̃ is set over its letter here. */
static void
paint_symbol (const TailorMatrixLayout *layout,
              TailorText *text,
              cairo_t *cr,
              const char *symbol,
              double x,
              double y)
{
  const TailorTextStyle style = { .bold = TRUE, .y_anchor = 0.5 };
  g_auto (GStrv) parts = g_strsplit (symbol, "\u0303", 2);
  g_autofree char *letters = g_strjoinv (NULL, parts);

  tailor_text_draw (text, cr, letters, &style, x, y);
  if (parts[1] != NULL)
    tailor_text_draw (text, cr, "˜",
                      &(TailorTextStyle){ .bold = TRUE, .x_anchor = 0.5, .y_anchor = 0.5 },
                      x + tailor_text_measure (text, parts[0], &style, NULL)
                          - tailor_text_measure (text, "S", &style, NULL) / 2,
                      y - 0.2 * layout->em);
}

/* The caption hangs from the block's @bottom as a tab, so that it cannot be taken for a heading of
 * the block below. The symbol stands alone where the name has no room. */
static void
paint_caption (const TailorMatrixLayout *layout,
               TailorText *text,
               cairo_t *cr,
               TailorBlock block,
               TailorExtent x,
               double bottom)
{
  const char *name = tailor_matrix_get_block_name (layout->matrix, block);
  const char *symbol = tailor_matrix_get_block_symbol (layout->matrix, block);
  const TailorTextStyle plain = { TAILOR_MATRIX_SMALL_TEXT, .y_anchor = 0.5 };
  const double padding = PADDING * layout->em, height = round (TAB_HEIGHT * layout->em);
  const double room = x.end - x.start + layout->em;
  const double symbol_width =
      tailor_text_measure (text, symbol, &(TailorTextStyle){ .bold = TRUE }, NULL) + 2 * padding;
  const double name_width = tailor_text_measure (text, name, &plain, NULL) + padding;
  const double indent = name_width + symbol_width <= room ? name_width : 0;

  if (symbol_width > room)
    return;

  tailor_theme_set_source (&layout->theme, cr, TAILOR_COLOUR_MUTED, 0.2);
  cairo_rectangle (cr, x.start - 1, bottom, ceil (indent + symbol_width), height);
  cairo_fill (cr);
  tailor_theme_set_source (&layout->theme, cr, TAILOR_COLOUR_INK, 1);
  if (indent > 0)
    tailor_text_draw (text, cr, name, &plain, x.start + padding, bottom + height / 2);
  paint_symbol (layout, text, cr, symbol, x.start + indent + padding, bottom + height / 2);
}

static void
paint_block (const TailorMatrixLayout *layout,
             TailorText *text,
             cairo_t *cr,
             TailorBlock block,
             gboolean has_focus)
{
  const TailorExtent y = tailor_matrix_layout_get_visible (
      layout, TAILOR_MATRIX_ROWS, tailor_block_get_side (block, TAILOR_MATRIX_ROWS));
  const TailorExtent x = tailor_matrix_layout_get_visible (
      layout, TAILOR_MATRIX_COLUMNS, tailor_block_get_side (block, TAILOR_MATRIX_COLUMNS));

  if (x.end <= x.start || y.end <= y.start)
    return;

  tailor_theme_set_source (&layout->theme, cr, TAILOR_COLOUR_MUTED,
                           layout->theme.high_contrast ? 1 : 0.45);
  cairo_set_line_width (cr, 1);
  cairo_rectangle (cr, x.start - 0.5, y.start - 0.5, x.end - x.start + 1, y.end - y.start + 1);
  cairo_stroke (cr);
  /* The large zero would get in the way of what is marked. */
  if (!has_focus && tailor_supermatrix_is_null (layout->matrix, block)
      && MIN (x.end - x.start, y.end - y.start) > 3 * layout->em)
    tailor_text_draw (text, cr, "0", &(TailorTextStyle){ 2.2, .x_anchor = 0.5, .y_anchor = 0.5 },
                      (x.start + x.end) / 2, (y.start + y.end) / 2);
  paint_caption (layout, text, cr, block, x, y.end);
}

/* Says what the numbers in the margins are, in the corner where those meet. */
static void
paint_corner (const TailorMatrixLayout *layout, TailorText *text, cairo_t *cr)
{
  const double padding = PADDING * layout->em;
  const TailorTextStyle style = { TAILOR_MATRIX_SMALL_TEXT, .x_anchor = 1, .y_anchor = 1,
                                  .max_width = tailor_matrix_layout_get_margin (layout) - padding };

  tailor_theme_set_source (&layout->theme, cr, TAILOR_COLOUR_MUTED, 1);
  tailor_text_draw (text, cr,
                    layout->matrix->now->source->own_order ? _ ("Score") : _ ("Net score"), &style,
                    layout->area[TAILOR_MATRIX_COLUMNS].start - 2 * padding,
                    layout->area[TAILOR_MATRIX_ROWS].start - padding);
}

void
tailor_matrix_paint_frame (const TailorMatrixLayout *layout,
                           TailorText *text,
                           cairo_t *cr,
                           const TailorCell *focus)
{
  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    paint_block (layout, text, cr, block, focus != NULL);
  paint_corner (layout, text, cr);
  paint_margin (&(Margin){ layout, text, cr, TAILOR_MATRIX_ROWS },
                focus != NULL ? &focus->row : NULL);
  paint_margin (&(Margin){ layout, text, cr, TAILOR_MATRIX_COLUMNS },
                focus != NULL ? &focus->column : NULL);
}
