#include "app/supermatrix/tailor-matrix-picture.h"

#include <math.h>

#include "analysis/supermatrix/tailor-matrix-paint.h"
#include "app/widgets/tailor-sharing.h"

/* How far a picture reaches past the view, so that panning finds cells there. */
#define REACH 120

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
    g_clear_object (&self->blocks[block].texture);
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
  self->blocks[block].texture = tailor_texture_new_for_surface (surface);
}

static gpointer
paint (gpointer input, TailorContext *context, GError **error)
{
  TailorMatrixPicture *self = input;

  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    if (!tailor_supermatrix_is_null (self->layout.matrix, block)
        && tailor_matrix_layout_get_tile (&self->layout, block, REACH, &self->blocks[block].tile))
      paint_block (self, block, context);

  return tailor_context_check (context, error) ? tailor_matrix_picture_ref (self) : NULL;
}

const TailorWork tailor_matrix_picture_work = { paint, (GDestroyNotify) tailor_matrix_picture_unref,
                                                (GDestroyNotify) tailor_matrix_picture_unref };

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

static graphene_rect_t
make_rect (TailorExtent x, TailorExtent y)
{
  return GRAPHENE_RECT_INIT (x.start, y.start, x.end - x.start, y.end - y.start);
}

void
tailor_matrix_picture_snapshot (const TailorMatrixPicture *self,
                                GtkSnapshot *snapshot,
                                const TailorMatrixLayout *layout)
{
  /* Renderers cannot stretch without limit, and by then there is nothing to see. */
  const double longest = 16000;

  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    {
      const TailorExtent x = tailor_matrix_layout_get_visible (
          layout, TAILOR_MATRIX_COLUMNS, tailor_block_get_side (block, TAILOR_MATRIX_COLUMNS));
      const TailorExtent y = tailor_matrix_layout_get_visible (
          layout, TAILOR_MATRIX_ROWS, tailor_block_get_side (block, TAILOR_MATRIX_ROWS));
      const graphene_rect_t visible = make_rect (x, y);
      graphene_rect_t bounds;

      if (self->blocks[block].texture == NULL || x.end <= x.start || y.end <= y.start)
        continue;
      bounds = make_rect (move_bounds (self, layout, block, TAILOR_MATRIX_COLUMNS),
                          move_bounds (self, layout, block, TAILOR_MATRIX_ROWS));
      if (MAX (bounds.size.width, bounds.size.height) > longest
          || !graphene_rect_intersection (&bounds, &visible, NULL))
        continue;

      gtk_snapshot_push_clip (snapshot, &visible);
      gtk_snapshot_append_texture (snapshot, self->blocks[block].texture, &bounds);
      gtk_snapshot_pop (snapshot);
    }
}
