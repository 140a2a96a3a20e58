#pragma once

#include "app/model/tailor-refresher.h"
#include "app/supermatrix/tailor-matrix-picture.h"
#include "app/supermatrix/tailor-matrix-view.h"

struct _TailorMatrixView
{
  GtkWidget parent_instance;

  TailorSupermatrix *matrix;            /* (nullable) */
  const TailorExplanation *explanation; /* (nullable) (unowned) */
  TailorElement selection;
  gboolean has_selection;

  TailorText *text;          /* (nullable): of the layout's theme. */
  TailorMatrixLayout layout; /* Its matrix is NULL until it is made. */

  TailorRefresher *painter;
  TailorMatrixPicture *picture;  /* (nullable) */
  TailorMatrixPicture *overview; /* (nullable): the last whole view, to lie beneath. */
  gboolean refining; /* The picture on screen is of the present view, and a finer one is wanted. */
  guint refine_timer;

  double pointer[TAILOR_N_MATRIX_AXES];
  TailorViewport grabbed; /* As it was when a drag began. */
  double pinch;
};

/* Shows @layout, a changed copy of its own. */
void tailor_matrix_view_move (TailorMatrixView *self, const TailorMatrixLayout *layout);

void tailor_matrix_view_add_controllers (TailorMatrixView *self);
/* Paints what is marked over the cells. */
void tailor_matrix_view_paint_marks (TailorMatrixView *self, cairo_t *cr);
