/* The worked example of Cudeck, McCormick & Cliff (1979), as a walk through the stages. */

#pragma once

#include "supermatrix/tailor-supermatrix.h"

#define TAILOR_N_LESSON_STEPS 7

typedef struct
{
  TailorStage stage;
  const char *title; /* This and the text are marked with N_(). */
  const char *text;
  const TailorCell *cell; /* (nullable): the one that the text speaks of. */
} TailorLessonStep;

extern const TailorLessonStep tailor_lesson_steps[TAILOR_N_LESSON_STEPS];

/* Five persons and four items, under a criterion of 1. The steps' texts are for
 * TAILOR_ROUTE_ITEMS, the default of runs; the paper's figures take the other route. */
TailorMatrixSource *tailor_lesson_new_source (TailorRoute route);
