/* The supermatrix as a figure, to export like any other. */

#pragma once

#include "plot/tailor-figure.h"
#include "supermatrix/tailor-matrix-layout.h"

/* G as it stands at the end, in computed order. Nothing is computed until it is drawn. */
TailorFigure *tailor_matrix_figure_new_for_run (const TailorCohort *cohort, const TailorLog *log);
TailorFigure *tailor_matrix_figure_new_for_answers (const TailorAnswers *answers,
                                                    TailorPassRule rule);

/* @matrix as it is. With a @view (nullable) that is zoomed in, the part that it shows. */
TailorFigure *tailor_matrix_figure_new (const TailorSupermatrix *matrix,
                                        const TailorMatrixLayout *view);
