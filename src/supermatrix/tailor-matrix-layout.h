/* Where everything of a supermatrix lies on a surface, at any zoom. Items and persons have cells of
 * their own size, so that 50 items stay readable beside 5,000 persons; as the view zooms in, the
 * smaller cells catch up and all become square. */

#pragma once

#include "plot/tailor-text.h"
#include "supermatrix/tailor-matrix-tile.h"

/* From this size on, cells are drawn as shapes of their own. */
#define TAILOR_MATRIX_SHAPE_SIZE 5

/* All zero shows the whole matrix. */
typedef struct
{
  double cell; /* The size of the smaller cells. */
  double scroll[TAILOR_N_MATRIX_AXES];
} TailorViewport;

/* A stretch of one axis of the surface. */
typedef struct
{
  double start;
  double end;
} TailorExtent;

/* A plain value, valid as long as its matrix. */
typedef struct
{
  const TailorSupermatrix *matrix;
  TailorTheme theme;
  double em;
  double width;
  double height;
  double label_room;
  double score_room;
  double legend_top;
  gboolean low; /* Height is scarce: in the whole view, the columns have nothing but labels. */
  TailorExtent room[TAILOR_N_MATRIX_AXES]; /* Where cells may lie. */
  double fitting[TAILOR_N_SIDES];          /* The cells of the whole view. */

  /* These follow the viewport. */
  TailorViewport viewport;
  double cells[TAILOR_N_SIDES];
  double length; /* Of a whole axis. */
  TailorExtent area[TAILOR_N_MATRIX_AXES];
} TailorMatrixLayout;

/* Lays out the whole view. @text is of @theme. */
void tailor_matrix_layout_init (TailorMatrixLayout *self,
                                const TailorSupermatrix *matrix,
                                const TailorTheme *theme,
                                TailorText *text,
                                double width,
                                double height);

/* Each of these keeps the view within its limits. */
void tailor_matrix_layout_set_viewport (TailorMatrixLayout *self, const TailorViewport *viewport);
/* What lies at @anchor, which is y and then x, stays there. */
void tailor_matrix_layout_zoom (TailorMatrixLayout *self,
                                double factor,
                                const double anchor[TAILOR_N_MATRIX_AXES]);
/* Scrolls no more than it takes to show @element. */
void tailor_matrix_layout_reveal (TailorMatrixLayout *self,
                                  TailorMatrixAxis axis,
                                  TailorElement element);

/* The scroll that brings into the middle what is in the middle of @other, of the same matrix. */
double tailor_matrix_layout_match_middle (const TailorMatrixLayout *self,
                                          const TailorMatrixLayout *other,
                                          TailorMatrixAxis axis);

gboolean tailor_matrix_layout_is_whole (const TailorMatrixLayout *self);
/* Whether the margin of @axis has scores and titles beside its labels. */
gboolean tailor_matrix_layout_has_scores (const TailorMatrixLayout *self, TailorMatrixAxis axis);
/* Whether the cells of every block are large enough for shapes. */
gboolean tailor_matrix_layout_has_shapes (const TailorMatrixLayout *self);
/* The depth of the margins, from the cells to the outside of the titles. */
double tailor_matrix_layout_get_margin (const TailorMatrixLayout *self);

/* Where @span lies, in view or not. */
TailorExtent tailor_matrix_layout_place (const TailorMatrixLayout *self,
                                         TailorMatrixAxis axis,
                                         TailorSide side,
                                         TailorSpan span);
TailorExtent tailor_matrix_layout_place_element (const TailorMatrixLayout *self,
                                                 TailorMatrixAxis axis,
                                                 TailorElement element);
/* The part of @side that is in view; its end is not past its start if there is none. */
TailorExtent tailor_matrix_layout_get_visible (const TailorMatrixLayout *self,
                                               TailorMatrixAxis axis,
                                               TailorSide side);
/* The places of @side that are in view or within @reach of it. */
TailorSpan tailor_matrix_layout_get_span (const TailorMatrixLayout *self,
                                          TailorMatrixAxis axis,
                                          TailorSide side,
                                          double reach);
/* The same for @block. Returns whether there are any. */
gboolean tailor_matrix_layout_get_tile (const TailorMatrixLayout *self,
                                        TailorBlock block,
                                        double reach,
                                        TailorTile *tile);
/* Finds the element in view at @coordinate. Returns whether there is one. */
gboolean tailor_matrix_layout_pick (const TailorMatrixLayout *self,
                                    TailorMatrixAxis axis,
                                    double coordinate,
                                    TailorElement *element);
