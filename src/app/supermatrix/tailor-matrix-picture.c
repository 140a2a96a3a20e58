#include "app/supermatrix/tailor-matrix-picture.h"

#include <math.h>

#include "supermatrix/tailor-matrix-paint.h"

/* How far a picture reaches past the view, so that panning finds cells there. */
#define REACH 120
/* Cairo cannot stretch an image without limit, and by this length there is nothing to see. */
#define LONGEST_STRETCH 16000

TailorMatrixPicture *
tailor_matrix_picture_new (const TailorMatrixLayout *layout, int scale, double effort)
{
  TailorMatrixPicture *self = g_atomic_rc_box_new0 (TailorMatrixPicture);

  self->layout = *layout;
  self->layout.matrix = tailor_supermatrix_ref (layout->matrix);
  self->scale = scale;
  self->effort = effort;

  return self;
}

TailorMatrixPicture *
tailor_matrix_picture_ref (TailorMatrixPicture *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
picture_clear (gpointer data)
{
  TailorMatrixPicture *self = data;

  tailor_supermatrix_unref ((TailorSupermatrix *) self->layout.matrix);
  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    g_clear_pointer (&self->blocks[block].image, cairo_surface_destroy);
}

void
tailor_matrix_picture_unref (TailorMatrixPicture *self)
{
  g_atomic_rc_box_release_full (self, picture_clear);
}

static TailorExtent
place (const TailorMatrixLayout *layout, const TailorTile *tile, TailorMatrixAxis axis)
{
  return tailor_matrix_layout_place (layout, axis, tailor_block_get_side (tile->block, axis),
                                     tile->spans[axis]);
}

static void
paint_block (TailorMatrixPicture *self, TailorBlock block, TailorContext *context)
{
  const TailorTile *tile = &self->blocks[block].tile;
  TailorExtent *bounds = self->blocks[block].bounds;
  const TailorExtent *x = &bounds[TAILOR_MATRIX_COLUMNS], *y = &bounds[TAILOR_MATRIX_ROWS];
  cairo_surface_t *surface;
  cairo_t *cr;

  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      const TailorExtent exact = place (&self->layout, tile, axis);

      bounds[axis] = (TailorExtent){ floor (exact.start), ceil (exact.end) };
    }

  surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (x->end - x->start) * self->scale,
                                        (y->end - y->start) * self->scale);
  cr = cairo_create (surface);
  cairo_scale (cr, self->scale, self->scale);
  cairo_translate (cr, -x->start, -y->start);
  self->sampled |= tailor_matrix_paint_tile (&self->layout, tile, cr, self->effort, context);
  cairo_destroy (cr);
  self->blocks[block].image = surface;
}

gpointer
tailor_matrix_picture_paint (gpointer picture, TailorContext *context, GError **error)
{
  TailorMatrixPicture *self = picture;

  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    if (!tailor_supermatrix_is_null (self->layout.matrix, block)
        && tailor_matrix_layout_get_tile (&self->layout, block, REACH, &self->blocks[block].tile))
      paint_block (self, block, context);

  return tailor_context_check (context, error) ? tailor_matrix_picture_ref (self) : NULL;
}

static TailorExtent
move_bounds (const TailorMatrixPicture *self,
             const TailorMatrixLayout *layout,
             TailorBlock block,
             TailorMatrixAxis axis)
{
  const TailorExtent bounds = self->blocks[block].bounds[axis];
  const TailorExtent from = place (&self->layout, &self->blocks[block].tile, axis);
  const TailorExtent to = place (layout, &self->blocks[block].tile, axis);
  const double stretch = (to.end - to.start) / (from.end - from.start);

  return (TailorExtent){ round (to.start + stretch * (bounds.start - from.start)),
                         round (to.end + stretch * (bounds.end - from.end)) };
}

static void
draw_block (const TailorMatrixPicture *self,
            cairo_t *cr,
            const TailorMatrixLayout *layout,
            TailorBlock block)
{
  cairo_surface_t *image = self->blocks[block].image;
  const TailorExtent x = move_bounds (self, layout, block, TAILOR_MATRIX_COLUMNS);
  const TailorExtent y = move_bounds (self, layout, block, TAILOR_MATRIX_ROWS);
  TailorExtent shown[TAILOR_N_MATRIX_AXES];

  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      const TailorExtent bounds = axis == TAILOR_MATRIX_ROWS ? y : x;

      shown[axis] =
          tailor_matrix_layout_get_visible (layout, axis, tailor_block_get_side (block, axis));
      shown[axis] = (TailorExtent){ MAX (shown[axis].start, bounds.start),
                                    MIN (shown[axis].end, bounds.end) };
      if (shown[axis].end <= shown[axis].start || bounds.end - bounds.start > LONGEST_STRETCH)
        return;
    }

  cairo_save (cr);
  cairo_rectangle (cr, shown[TAILOR_MATRIX_COLUMNS].start, shown[TAILOR_MATRIX_ROWS].start,
                   shown[TAILOR_MATRIX_COLUMNS].end - shown[TAILOR_MATRIX_COLUMNS].start,
                   shown[TAILOR_MATRIX_ROWS].end - shown[TAILOR_MATRIX_ROWS].start);
  cairo_translate (cr, x.start, y.start);
  cairo_scale (cr, (x.end - x.start) / cairo_image_surface_get_width (image),
               (y.end - y.start) / cairo_image_surface_get_height (image));
  cairo_set_source_surface (cr, image, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
  cairo_fill (cr);
  cairo_restore (cr);
}

void
tailor_matrix_picture_draw (const TailorMatrixPicture *self,
                            cairo_t *cr,
                            const TailorMatrixLayout *layout)
{
  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    if (self->blocks[block].image != NULL)
      draw_block (self, cr, layout, block);
}
