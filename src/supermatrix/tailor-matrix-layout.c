#include "supermatrix/tailor-matrix-layout.h"

#include <math.h>

#include "core/tailor-table.h"
#include "supermatrix/tailor-matrix-legend.h"

/* In ems. */
#define GAP 2.0 /* Between blocks: room for their captions. */
#define TITLE_ROOM 1.5
#define LONGEST_LABEL 7.0
#define LARGEST_CELL 4.5
#define LOW_HEIGHT 36.0
#define ROOMY_CELL 1.9 /* Here the larger cells wait for the smaller. */

/* Neither side gets less of an axis than this, unless it has very few elements. */
#define LEAST_SHARE (1 / 3.0)
#define LEAST_SHARE_OF_SHAPES 0.2

static double
get_gap (const TailorMatrixLayout *self)
{
  return round (GAP * self->em);
}

static double
get_smaller (const double cells[TAILOR_N_SIDES])
{
  return MIN (cells[TAILOR_SIDE_ITEMS], cells[TAILOR_SIDE_PERSONS]);
}

/* On a screen, shapes look even only on whole pixels. */
static double
snap (const TailorMatrixLayout *self, double cell)
{
  return self->theme.screen && cell >= TAILOR_MATRIX_SHAPE_SIZE ? floor (cell) : cell;
}

static void
fit_cells (TailorMatrixLayout *self, double length)
{
  const gsize *n = self->matrix->n;
  const TailorSide few = n[TAILOR_SIDE_ITEMS] > n[TAILOR_SIDE_PERSONS];
  const double share = (double) n[few] / tailor_supermatrix_get_size (self->matrix);
  const double largest = LARGEST_CELL * self->em;
  const double even = MIN (length / tailor_supermatrix_get_size (self->matrix), largest);

  if (share >= (even >= TAILOR_MATRIX_SHAPE_SIZE ? LEAST_SHARE_OF_SHAPES : LEAST_SHARE))
    {
      self->fitting[few] = self->fitting[!few] = snap (self, even);
      return;
    }

  self->fitting[few] = snap (self, MIN (LEAST_SHARE * length / n[few], largest));
  self->fitting[!few] =
      snap (self, MIN ((length - self->fitting[few] * n[few]) / n[!few], largest));
}

static void
measure_margins (TailorMatrixLayout *self, TailorText *text)
{
  const TailorTextStyle style = { TAILOR_MATRIX_SMALL_TEXT, .bold = TRUE,
                                  .max_width = CLAMP (MIN (self->width, self->height) / 8,
                                                      3.5 * self->em, LONGEST_LABEL * self->em) };
  const double size = tailor_supermatrix_get_size (self->matrix);
  g_autofree char *widest_score = self->matrix->now->source->own_order
                                      ? tailor_format_number (-10, TAILOR_COLUMN_NUMBER, 2)
                                      : tailor_format_number (-size, TAILOR_COLUMN_NUMBER, 0);

  self->label_room =
      ceil (tailor_text_measure (text, self->matrix->longest_label, &style, NULL) + 0.6 * self->em);
  self->score_room = ceil (tailor_text_measure (text, widest_score, &style, NULL) + 0.6 * self->em);
}

double
tailor_matrix_layout_get_margin (const TailorMatrixLayout *self)
{
  return ceil (TITLE_ROOM * self->em) + self->label_room + self->score_room;
}

void
tailor_matrix_layout_init (TailorMatrixLayout *self,
                           const TailorSupermatrix *matrix,
                           const TailorTheme *theme,
                           TailorText *text,
                           double width,
                           double height)
{
  double margin, least, across, down;

  *self = (TailorMatrixLayout){ matrix, *theme, tailor_theme_get_font_size (theme), width, height };
  measure_margins (self, text);
  margin = tailor_matrix_layout_get_margin (self);
  least = 2 * get_gap (self);
  self->legend_top = floor (height - tailor_matrix_legend_measure (self, text));
  across = MAX (floor (width - margin - self->em / 2), least);
  down = MAX (self->legend_top - margin - get_gap (self), least);
  self->room[TAILOR_MATRIX_COLUMNS] = (TailorExtent){ margin, margin + across };
  self->room[TAILOR_MATRIX_ROWS] = (TailorExtent){ margin, margin + down };
  fit_cells (self, MIN (across, down) - get_gap (self));
  self->low = theme->screen && height < LOW_HEIGHT * self->em && down < across
              && get_smaller (self->fitting) < self->em;
  if (self->low)
    fit_cells (self, MIN (across, down + margin - self->label_room) - get_gap (self));
  tailor_matrix_layout_set_viewport (self, &(TailorViewport){ 0 });
}

static double
get_side_length (const TailorMatrixLayout *self, TailorSide side)
{
  return self->cells[side] * self->matrix->n[side];
}

void
tailor_matrix_layout_set_viewport (TailorMatrixLayout *self, const TailorViewport *viewport)
{
  const double least = get_smaller (self->fitting);
  const double cell = CLAMP (viewport->cell, least, MAX (least, LARGEST_CELL * self->em));

  self->viewport.cell = cell > least ? cell : 0;
  for (TailorSide side = 0; side < TAILOR_N_SIDES; side++)
    {
      const double waiting = MAX (self->fitting[side], ROOMY_CELL * self->em);

      self->cells[side] =
          snap (self, MAX (cell, MIN (self->fitting[side] * (cell / least), waiting)));
    }
  self->length = round (get_side_length (self, TAILOR_SIDE_ITEMS)) + get_gap (self)
                 + round (get_side_length (self, TAILOR_SIDE_PERSONS));

  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      const TailorExtent room = { tailor_matrix_layout_has_scores (self, !axis)
                                      ? self->room[axis].start
                                      : self->label_room,
                                  self->room[axis].end };
      const double shown = MIN (self->length, room.end - room.start);
      const double start = room.start + floor ((room.end - room.start - shown) / 2);

      self->area[axis] = (TailorExtent){ start, start + shown };
      self->viewport.scroll[axis] = CLAMP (viewport->scroll[axis], 0, self->length - shown);
    }
}

gboolean
tailor_matrix_layout_is_whole (const TailorMatrixLayout *self)
{
  return self->viewport.cell == 0;
}

gboolean
tailor_matrix_layout_has_scores (const TailorMatrixLayout *self, TailorMatrixAxis axis)
{
  return axis == TAILOR_MATRIX_ROWS || !self->low || !tailor_matrix_layout_is_whole (self);
}

gboolean
tailor_matrix_layout_has_shapes (const TailorMatrixLayout *self)
{
  return get_smaller (self->cells) >= TAILOR_MATRIX_SHAPE_SIZE;
}

static double
get_origin (const TailorMatrixLayout *self, TailorMatrixAxis axis, TailorSide side)
{
  const double origin = self->area[axis].start - round (self->viewport.scroll[axis]);

  if (side == TAILOR_SIDE_ITEMS)
    return origin;

  return origin + round (get_side_length (self, TAILOR_SIDE_ITEMS)) + get_gap (self);
}

/* In cells from the start of @side, with fractions and without limits. */
static double
get_place (const TailorMatrixLayout *self,
           TailorMatrixAxis axis,
           TailorSide side,
           double coordinate)
{
  return (coordinate - get_origin (self, axis, side)) / self->cells[side];
}

static TailorSide
get_nearest_side (const TailorMatrixLayout *self, TailorMatrixAxis axis, double coordinate)
{
  return coordinate >= get_origin (self, axis, TAILOR_SIDE_PERSONS) - get_gap (self) / 2;
}

/* The scroll that brings to @to what @other shows at @from. */
static double
match (const TailorMatrixLayout *self,
       const TailorMatrixLayout *other,
       TailorMatrixAxis axis,
       double from,
       double to)
{
  const TailorSide side = get_nearest_side (other, axis, from);

  return round (self->viewport.scroll[axis]) + get_origin (self, axis, side) - to
         + get_place (other, axis, side, from) * self->cells[side];
}

double
tailor_matrix_layout_match_middle (const TailorMatrixLayout *self,
                                   const TailorMatrixLayout *other,
                                   TailorMatrixAxis axis)
{
  return match (self, other, axis, (other->area[axis].start + other->area[axis].end) / 2,
                (self->area[axis].start + self->area[axis].end) / 2);
}

void
tailor_matrix_layout_zoom (TailorMatrixLayout *self,
                           double factor,
                           const double anchor[TAILOR_N_MATRIX_AXES])
{
  const TailorMatrixLayout old = *self;
  TailorViewport viewport = { MAX (self->viewport.cell, get_smaller (self->fitting)) * factor };

  tailor_matrix_layout_set_viewport (self, &viewport);
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    viewport.scroll[axis] = match (self, &old, axis, anchor[axis], anchor[axis]);
  tailor_matrix_layout_set_viewport (self, &viewport);
}

void
tailor_matrix_layout_reveal (TailorMatrixLayout *self, TailorMatrixAxis axis, TailorElement element)
{
  const TailorExtent place = tailor_matrix_layout_place_element (self, axis, element);
  TailorViewport viewport = self->viewport;

  viewport.scroll[axis] += MIN (place.start - self->em - self->area[axis].start, 0)
                           + MAX (place.end + self->em - self->area[axis].end, 0);
  tailor_matrix_layout_set_viewport (self, &viewport);
}

TailorExtent
tailor_matrix_layout_place (const TailorMatrixLayout *self,
                            TailorMatrixAxis axis,
                            TailorSide side,
                            TailorSpan span)
{
  const double origin = get_origin (self, axis, side);

  return (TailorExtent){ origin + span.first * self->cells[side],
                         origin + (span.first + span.n) * self->cells[side] };
}

TailorExtent
tailor_matrix_layout_place_element (const TailorMatrixLayout *self,
                                    TailorMatrixAxis axis,
                                    TailorElement element)
{
  return tailor_matrix_layout_place (
      self, axis, element.side,
      (TailorSpan){ self->matrix->places[element.side][element.index], 1 });
}

TailorExtent
tailor_matrix_layout_get_visible (const TailorMatrixLayout *self,
                                  TailorMatrixAxis axis,
                                  TailorSide side)
{
  const double origin = get_origin (self, axis, side);

  return (
      TailorExtent){ MAX (origin, self->area[axis].start),
                     MIN (origin + round (get_side_length (self, side)), self->area[axis].end) };
}

TailorSpan
tailor_matrix_layout_get_span (const TailorMatrixLayout *self,
                               TailorMatrixAxis axis,
                               TailorSide side,
                               double reach)
{
  const double first =
      MAX (floor (get_place (self, axis, side, self->area[axis].start - reach)), 0);
  const double end = MIN (ceil (get_place (self, axis, side, self->area[axis].end + reach + 0.5)),
                          self->matrix->n[side]);

  return end > first ? (TailorSpan){ first, end - first } : (TailorSpan){ 0 };
}

gboolean
tailor_matrix_layout_get_tile (const TailorMatrixLayout *self,
                               TailorBlock block,
                               double reach,
                               TailorTile *tile)
{
  tile->block = block;
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    tile->spans[axis] =
        tailor_matrix_layout_get_span (self, axis, tailor_block_get_side (block, axis), reach);

  return tile->spans[TAILOR_MATRIX_ROWS].n > 0 && tile->spans[TAILOR_MATRIX_COLUMNS].n > 0;
}

gboolean
tailor_matrix_layout_pick (const TailorMatrixLayout *self,
                           TailorMatrixAxis axis,
                           double coordinate,
                           TailorElement *element)
{
  const TailorSide side = get_nearest_side (self, axis, coordinate);
  const TailorExtent visible = tailor_matrix_layout_get_visible (self, axis, side);
  gsize place;

  if (coordinate < visible.start || coordinate >= visible.end)
    return FALSE;

  place = MIN ((gsize) get_place (self, axis, side, coordinate), self->matrix->n[side] - 1);
  *element = (TailorElement){ side, self->matrix->order[side][place] };

  return TRUE;
}
