/* The cells of a supermatrix, painted off the main thread into an image for each block. Until the
 * next picture is ready, this one is moved and stretched to wherever the view has gone. */

#pragma once

#include "app/model/tailor-worker.h"
#include "supermatrix/tailor-matrix-layout.h"

/* Reference counted. */
typedef struct
{
  TailorMatrixLayout layout; /* It holds a reference to the matrix. */
  int scale;
  double effort;

  /* The work fills in the rest. */
  gboolean sampled;
  struct
  {
    TailorTile tile;
    cairo_surface_t *image; /* (nullable) */
    TailorExtent bounds[TAILOR_N_MATRIX_AXES];
  } blocks[TAILOR_N_BLOCKS];
} TailorMatrixPicture;

/* The work of a thread: paints a new @picture, and returns a reference to it. */
gpointer tailor_matrix_picture_paint (gpointer picture, TailorContext *context, GError **error);

/* @scale is the widget's. For @effort, see tailor_tile_aggregate(). */
TailorMatrixPicture *
tailor_matrix_picture_new (const TailorMatrixLayout *layout, int scale, double effort);
TailorMatrixPicture *tailor_matrix_picture_ref (TailorMatrixPicture *self);
void tailor_matrix_picture_unref (TailorMatrixPicture *self);

/* Draws it where @layout, of a matrix of the same size, has its cells. */
void tailor_matrix_picture_draw (const TailorMatrixPicture *self,
                                 cairo_t *cr,
                                 const TailorMatrixLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorMatrixPicture, tailor_matrix_picture_unref)
