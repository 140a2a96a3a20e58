/* Distributions of whole scores, for tests of any length. */

#pragma once

#include "plot/tailor-figure.h"

/* Adds a histogram or line whose y are amounts at the scores 0 to n - 1, and which has no x. Where
 * the scores are too many for a bar each, neighbours are added together. That depends on n alone,
 * so the layers of one test stay comparable. */
void tailor_figure_add_distribution (TailorFigure *figure, const TailorLayer *layer);
