/* A supermatrix to zoom, pan and pick cells in, with the pointer or the keyboard.
 *
 * Signals:
 *   "cell-chosen" (const TailorCell *cell)           the user chose a cell, or with NULL, none
 *   "element-chosen" (const TailorElement *element)  the user clicked a label in a margin
 *   "zoom-changed" () */

#pragma once

#include <gtk/gtk.h>

#include "supermatrix/tailor-explanation.h"
#include "supermatrix/tailor-matrix-layout.h"

#define TAILOR_TYPE_MATRIX_VIEW (tailor_matrix_view_get_type ())
G_DECLARE_FINAL_TYPE (TailorMatrixView, tailor_matrix_view, TAILOR, MATRIX_VIEW, GtkWidget)

/* Keeps a reference to @matrix (nullable). The zoom stays if it is of the same size as the last;
 * the explanation and the selection must be set anew. */
void tailor_matrix_view_set_matrix (TailorMatrixView *self, const TailorSupermatrix *matrix);
/* Marks the cell of @explanation (nullable) and its evidence. It must last until the next call. */
void tailor_matrix_view_set_explanation (TailorMatrixView *self,
                                         const TailorExplanation *explanation);
/* Marks the row and the column of @element (nullable). */
void tailor_matrix_view_set_selection (TailorMatrixView *self, const TailorElement *element);

/* About the marked cell if it is in view, and else the middle. A @factor of 0 shows the whole. */
void tailor_matrix_view_zoom (TailorMatrixView *self, double factor);
/* Brings @cell to the middle, zoomed in far enough to read its labels and numbers. */
void tailor_matrix_view_zoom_to (TailorMatrixView *self, const TailorCell *cell);
/* Scrolls no more than it takes to show the row of @element. */
void tailor_matrix_view_reveal (TailorMatrixView *self, TailorElement element);

/* Returns: (transfer none) (nullable): NULL without a matrix, or before the view has a size. */
const TailorMatrixLayout *tailor_matrix_view_get_layout (TailorMatrixView *self);
/* Whether the cells on screen are those of the present matrix and view, at least as a sample. */
gboolean tailor_matrix_view_is_current (TailorMatrixView *self);
