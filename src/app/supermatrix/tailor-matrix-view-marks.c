/* What the view draws over the cells: the selection, the chosen cell with its evidence, and how far
 * it is scrolled. */

#include <math.h>

#include "app/supermatrix/tailor-matrix-view-private.h"

#define LEAST_BOX 5
#define BAR_WIDTH 3
#define LEAST_BAR 16

/* On whole pixels, and widened about its middle to at least @least. */
static TailorExtent
place (const TailorMatrixLayout *layout, TailorMatrixAxis axis, TailorElement element, double least)
{
  const TailorExtent exact = tailor_matrix_layout_place_element (layout, axis, element);
  const double size = MAX (round (exact.end - exact.start), least);
  const double start = round ((exact.start + exact.end - size) / 2);

  return (TailorExtent){ start, start + size };
}

static void
add_box (cairo_t *cr,
         const TailorMatrixLayout *layout,
         TailorExtent x,
         TailorExtent y,
         double inset)
{
  const TailorExtent *across = &layout->area[TAILOR_MATRIX_COLUMNS];
  const TailorExtent *down = &layout->area[TAILOR_MATRIX_ROWS];

  if (x.end > across->start && x.start < across->end && y.end > down->start && y.start < down->end)
    cairo_rectangle (cr, x.start + inset, y.start + inset, x.end - x.start - 2 * inset,
                     y.end - y.start - 2 * inset);
}

static void
add_cell (cairo_t *cr, const TailorMatrixLayout *layout, TailorCell cell, double inset)
{
  add_box (cr, layout, place (layout, TAILOR_MATRIX_COLUMNS, cell.column, LEAST_BOX),
           place (layout, TAILOR_MATRIX_ROWS, cell.row, LEAST_BOX), inset);
}

/* Ink on a wider line of paper shows on any cell. */
static void
stroke_twice (cairo_t *cr, const TailorTheme *theme, double width, double dash)
{
  cairo_set_dash (cr, NULL, 0, 0);
  cairo_set_line_width (cr, width + (dash > 0 ? 0 : 2));
  tailor_theme_set_source (theme, cr, TAILOR_COLOUR_PAPER, 1);
  cairo_stroke_preserve (cr);
  cairo_set_dash (cr, &dash, dash > 0, 0);
  cairo_set_line_width (cr, width);
  tailor_theme_set_source (theme, cr, TAILOR_COLOUR_INK, 1);
  cairo_stroke (cr);
}

static void
paint_bands (cairo_t *cr, const TailorMatrixLayout *layout, const TailorCell *cell)
{
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      const TailorExtent band = place (layout, axis, tailor_cell_get_element (cell, axis), 1);

      for (TailorSide side = 0; side < TAILOR_N_SIDES; side++)
        {
          const TailorExtent along = tailor_matrix_layout_get_visible (layout, !axis, side);

          if (along.end > along.start)
            add_box (cr, layout, axis == TAILOR_MATRIX_ROWS ? along : band,
                     axis == TAILOR_MATRIX_ROWS ? band : along, 0);
        }
      tailor_theme_set_source (&layout->theme, cr, TAILOR_COLOUR_INK,
                               CLAMP (0.6 / (band.end - band.start), 0.07, 0.6));
      cairo_fill (cr);
    }
}

/* Where the stage leaves the block empty, the 1 that it held a stage before is put back. */
static void
paint_step (TailorMatrixView *self, cairo_t *cr, TailorCell cell)
{
  const TailorMatrixLayout *layout = &self->layout;
  const TailorExtent x = place (layout, TAILOR_MATRIX_COLUMNS, cell.column, 0);
  const TailorExtent y = place (layout, TAILOR_MATRIX_ROWS, cell.row, 0);

  add_cell (cr, layout, cell, 1);
  if (!cairo_has_current_point (cr))
    return;

  stroke_twice (cr, &layout->theme, 2, 3);
  tailor_theme_set_source (&layout->theme, cr, TAILOR_COLOUR_MUTED, 1);
  if (tailor_supermatrix_is_null (layout->matrix, tailor_cell_get_block (&cell))
      && MIN (x.end - x.start, y.end - y.start) > 1.8 * layout->em)
    tailor_text_draw (self->text, cr, "(1)", &(TailorTextStyle){ .x_anchor = 0.5, .y_anchor = 0.5 },
                      (x.start + x.end) / 2, (y.start + y.end) / 2);
}

/* The two steps from @from to @to through each link. */
static void
paint_links (TailorMatrixView *self,
             cairo_t *cr,
             const TailorEvidence *evidence,
             TailorElement from,
             TailorElement to)
{
  for (guint i = 0; i < evidence->indices->len; i++)
    {
      paint_step (self, cr, (TailorCell){ from, tailor_evidence_get (evidence, i) });
      paint_step (self, cr, (TailorCell){ tailor_evidence_get (evidence, i), to });
    }
}

static void
paint_explanation (TailorMatrixView *self, cairo_t *cr)
{
  const TailorMatrixLayout *layout = &self->layout;
  const TailorCell *cell = &self->explanation->cell;

  paint_bands (cr, layout, cell);
  if (tailor_matrix_layout_has_shapes (layout))
    {
      paint_links (self, cr, &self->explanation->wins, cell->row, cell->column);
      paint_links (self, cr, &self->explanation->losses, cell->column, cell->row);
    }
  add_cell (cr, layout, *cell, 0);
  stroke_twice (cr, &layout->theme, 2, 0);
}

static void
paint_scroll_bars (cairo_t *cr, const TailorMatrixLayout *layout)
{
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      const double shown = layout->area[axis].end - layout->area[axis].start;
      const double size = MAX (shown * shown / layout->length, LEAST_BAR);
      const double edge = layout->area[!axis].end + 1;
      double start;

      if (shown >= layout->length || tailor_matrix_layout_is_whole (layout))
        continue;
      start = layout->area[axis].start
              + (shown - size) * layout->viewport.scroll[axis] / (layout->length - shown);
      if (axis == TAILOR_MATRIX_ROWS)
        cairo_rectangle (cr, edge, start, BAR_WIDTH, size);
      else
        cairo_rectangle (cr, start, edge, size, BAR_WIDTH);
    }
  tailor_theme_set_source (&layout->theme, cr, TAILOR_COLOUR_MUTED, 0.8);
  cairo_fill (cr);
}

void
tailor_matrix_view_paint_marks (TailorMatrixView *self, cairo_t *cr)
{
  const TailorMatrixLayout *layout = &self->layout;

  paint_scroll_bars (cr, layout);
  add_box (cr, layout, layout->area[TAILOR_MATRIX_COLUMNS], layout->area[TAILOR_MATRIX_ROWS], -2);
  cairo_clip (cr);
  if (self->explanation != NULL)
    paint_explanation (self, cr);
  else if (self->has_selection)
    paint_bands (cr, layout, &(TailorCell){ self->selection, self->selection });
}
