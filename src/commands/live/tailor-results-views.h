/* The tables and the figure of a sitting's results. Everything returned is (transfer full). */

#pragma once

#include "live/tailor-grades.h"
#include "live/tailor-sitting-status.h"
#include "plot/tailor-figure.h"

/* "persons": a row for each who joined, in that order. */
TailorTable *tailor_results_persons_table (const TailorGrades *grades,
                                           const TailorSittingStatus *status);
/* "items": a row for each question, withdrawn or not. */
TailorTable *tailor_results_items_table (const TailorGrades *grades,
                                         const TailorSittingStatus *status);
/* "answers": each answer as it came, with the choice that was made. */
TailorTable *tailor_results_answers_table (const TailorSittingRecord *record);
/* "grades": each grade with its interval. */
TailorFigure *tailor_results_grades_figure (const TailorGrades *grades);
