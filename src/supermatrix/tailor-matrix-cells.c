#include <math.h>

#include "supermatrix/tailor-matrix-paint.h"
#include "supermatrix/tailor-matrix-style.h"

/* In ems: the least cell that holds a digit, and what each further digit takes. */
#define NUMBER_SIZE 1.45
#define DIGIT_WIDTH 0.5
/* In a vector file, an image has this many pixels to the unit, and no more on a side; and a block
 * has no more shapes. These keep any matrix's SVG to a size that an editor opens. */
#define VECTOR_DENSITY 2.5
#define VECTOR_MAX_PIXELS 1000
#define VECTOR_MAX_SHAPES 20000

typedef struct
{
  const TailorMatrixLayout *layout;
  const TailorTile *tile;
  TailorMatrixPalette palette;
  cairo_rectangle_t box;
  gsize n_rows;
  gsize n_columns;
  TailorContext *context;
  /* One or the other. */
  const TailorMatrixValue *cells;
  cairo_surface_t *image;
} Painting;

static TailorRgb
get_heat (const Painting *self, double count)
{
  const TailorBlock block = self->tile->block;

  return tailor_matrix_palette_get_heat (&self->palette, block,
                                         count / MAX (self->layout->matrix->peaks[block], 1));
}

static cairo_rectangle_t
get_cell_box (const Painting *self, gsize cell)
{
  const gsize row = cell / self->n_columns, column = cell % self->n_columns;
  const double width = self->box.width / self->n_columns, height = self->box.height / self->n_rows;

  return (cairo_rectangle_t){ self->box.x + column * width, self->box.y + row * height, width,
                              height };
}

static void
paint_heat (const Painting *self, cairo_t *cr)
{
  for (gsize i = 0; i < self->n_rows * self->n_columns; i++)
    if (self->cells[i].value > 0)
      {
        const cairo_rectangle_t box = get_cell_box (self, i);

        tailor_matrix_add_shape (cr, TAILOR_MARK_OBSERVED, &box);
        tailor_matrix_set_source (cr, get_heat (self, self->cells[i].value));
        cairo_fill (cr);
      }
}

/* A row at a time: cairo slows down on paths of very many parts. */
static void
paint_marks (const Painting *self, cairo_t *cr, TailorMark mark)
{
  for (gsize row = 0; row < self->n_rows && !tailor_context_is_cancelled (self->context); row++)
    {
      cairo_rectangle_t box = { 0 };

      for (gsize i = row * self->n_columns; i < (row + 1) * self->n_columns; i++)
        if (self->cells[i].marks & TAILOR_MARK_BIT (mark))
          {
            box = get_cell_box (self, i);
            tailor_matrix_add_shape (cr, mark, &box);
          }
      if (box.width > 0)
        tailor_matrix_paint_shapes (cr, &self->palette, mark, MIN (box.width, box.height));
    }
}

static TailorRgb
get_fill (const Painting *self, const TailorMatrixValue *cell)
{
  if (tailor_supermatrix_has_counts (self->layout->matrix))
    return get_heat (self, cell->value);

  return self->palette.fills[g_bit_nth_lsf (cell->marks, -1)];
}

static void
paint_numbers (const Painting *self, cairo_t *cr)
{
  const TailorMatrixLayout *layout = self->layout;
  const cairo_rectangle_t first = get_cell_box (self, 0);
  const int n_digits = log10 (MAX (layout->matrix->peaks[self->tile->block], 1)) + 1;
  const double room =
      MIN (first.height / NUMBER_SIZE, first.width / (NUMBER_SIZE + (n_digits - 1) * DIGIT_WIDTH));
  TailorTextStyle style = { MIN (TAILOR_MATRIX_SMALL_TEXT * sqrt (room / layout->em), 1.4),
                            .x_anchor = 0.5, .y_anchor = 0.5 };
  g_autoptr (TailorText) text = NULL;

  if (room < layout->em)
    return;

  text = tailor_text_new (&layout->theme);
  for (gsize i = 0; i < self->n_rows * self->n_columns; i++)
    {
      const TailorMatrixValue *cell = &self->cells[i];
      const cairo_rectangle_t box = get_cell_box (self, i);
      char number[16];

      if (i % 64 == 0 && tailor_context_is_cancelled (self->context))
        return;
      if (cell->marks & TAILOR_MARK_BIT (TAILOR_MARK_OPEN))
        continue;

      if (cell->value == 0)
        tailor_theme_set_source (&layout->theme, cr, TAILOR_COLOUR_MUTED,
                                 layout->theme.high_contrast ? 1 : 0.55);
      else
        tailor_matrix_set_source (
            cr, tailor_matrix_palette_get_text (&self->palette, get_fill (self, cell)));
      g_snprintf (number, sizeof number, "%u", cell->value);
      tailor_text_draw (text, cr, number, &style, box.x + box.width / 2, box.y + box.height / 2);
    }
}

static void
paint_cells (Painting *self, cairo_t *cr)
{
  g_autofree TailorMatrixValue *cells = tailor_tile_read (self->tile, self->layout->matrix);

  self->cells = cells;
  if (tailor_supermatrix_has_counts (self->layout->matrix))
    paint_heat (self, cr);
  for (TailorMark mark = 0; mark < TAILOR_N_MARKS; mark++)
    paint_marks (self, cr, mark);
  paint_numbers (self, cr);
  self->cells = NULL;
}

static guint32
to_byte (double share)
{
  return CLAMP (share * 256, 0, 255);
}

static void
set_pixel (gsize row, gsize column, const TailorBin *bin, gpointer data)
{
  const Painting *self = data;
  const TailorRgb colour = tailor_supermatrix_has_counts (self->layout->matrix)
                               ? get_heat (self, bin->value)
                               : tailor_matrix_palette_blend (&self->palette, bin);
  guint32 *pixels = (guint32 *) (cairo_image_surface_get_data (self->image)
                                 + row * cairo_image_surface_get_stride (self->image));

  pixels[column] = to_byte (colour.red) << 16 | to_byte (colour.green) << 8 | to_byte (colour.blue);
}

static void
stretch (cairo_t *cr, cairo_surface_t *image, const cairo_rectangle_t *box)
{
  cairo_save (cr);
  cairo_rectangle (cr, box->x, box->y, box->width, box->height);
  cairo_translate (cr, box->x, box->y);
  cairo_scale (cr, box->width / cairo_image_surface_get_width (image),
               box->height / cairo_image_surface_get_height (image));
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
  cairo_fill (cr);
  cairo_restore (cr);
}

/* Viewers of vector files blur an image that they enlarge, so it is enlarged for them. */
static void
stretch_sharply (cairo_t *cr,
                 cairo_surface_t *image,
                 const cairo_rectangle_t *box,
                 const double *size)
{
  const int n_columns = cairo_image_surface_get_width (image);
  const int n_rows = cairo_image_surface_get_height (image);
  const cairo_rectangle_t whole = { 0, 0,
                                    n_columns * ceil (size[TAILOR_MATRIX_COLUMNS] / n_columns),
                                    n_rows * ceil (size[TAILOR_MATRIX_ROWS] / n_rows) };
  cairo_surface_t *large =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, whole.width, whole.height);
  cairo_t *large_cr = cairo_create (large);

  stretch (large_cr, image, &whole);
  cairo_destroy (large_cr);
  stretch (cr, large, box);
  cairo_surface_destroy (large);
}

static gboolean
is_raster (cairo_t *cr)
{
  return cairo_surface_get_type (cairo_get_target (cr)) == CAIRO_SURFACE_TYPE_IMAGE;
}

static gboolean
paint_image (Painting *self, cairo_t *cr, double effort)
{
  double size[TAILOR_N_MATRIX_AXES] = { self->box.height, self->box.width };
  gsize n_bins[TAILOR_N_MATRIX_AXES];
  gboolean sampled;

  if (is_raster (cr))
    cairo_user_to_device_distance (cr, &size[TAILOR_MATRIX_COLUMNS], &size[TAILOR_MATRIX_ROWS]);
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      if (!is_raster (cr))
        size[axis] = MIN (size[axis] * VECTOR_DENSITY, VECTOR_MAX_PIXELS);
      size[axis] = MAX (floor (size[axis]), 1);
      n_bins[axis] = MIN (self->tile->spans[axis].n, size[axis]);
    }

  self->image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, n_bins[TAILOR_MATRIX_COLUMNS],
                                            n_bins[TAILOR_MATRIX_ROWS]);
  sampled = cairo_surface_status (self->image) == CAIRO_STATUS_SUCCESS
            && tailor_tile_aggregate (self->tile, self->layout->matrix, n_bins, effort, set_pixel,
                                      self, self->context);
  cairo_surface_mark_dirty (self->image);
  if (is_raster (cr))
    stretch (cr, self->image, &self->box);
  else if (!tailor_context_is_cancelled (self->context))
    stretch_sharply (cr, self->image, &self->box, size);
  g_clear_pointer (&self->image, cairo_surface_destroy);

  return sampled;
}

gboolean
tailor_matrix_paint_tile (const TailorMatrixLayout *layout,
                          const TailorTile *tile,
                          cairo_t *cr,
                          double effort,
                          TailorContext *context)
{
  const TailorSide row_side = tailor_block_get_side (tile->block, TAILOR_MATRIX_ROWS);
  const TailorSide column_side = tailor_block_get_side (tile->block, TAILOR_MATRIX_COLUMNS);
  const TailorSpan rows = tile->spans[TAILOR_MATRIX_ROWS],
                   columns = tile->spans[TAILOR_MATRIX_COLUMNS];
  const TailorExtent y = tailor_matrix_layout_place (layout, TAILOR_MATRIX_ROWS, row_side, rows);
  const TailorExtent x =
      tailor_matrix_layout_place (layout, TAILOR_MATRIX_COLUMNS, column_side, columns);
  Painting self = { layout,
                    tile,
                    tailor_matrix_palette_for_theme (&layout->theme),
                    { x.start, y.start, x.end - x.start, y.end - y.start },
                    rows.n,
                    columns.n,
                    context };

  if (tailor_supermatrix_is_null (layout->matrix, tile->block))
    return FALSE;
  if (MIN (layout->cells[row_side], layout->cells[column_side]) < TAILOR_MATRIX_SHAPE_SIZE
      || (!is_raster (cr) && rows.n * columns.n > VECTOR_MAX_SHAPES))
    return paint_image (&self, cr, effort);

  tailor_matrix_set_source (cr, self.palette.ground);
  cairo_rectangle (cr, self.box.x, self.box.y, self.box.width, self.box.height);
  cairo_fill (cr);
  paint_cells (&self, cr);

  return FALSE;
}
