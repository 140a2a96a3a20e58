/* Marking one member, such as an item, wherever a figure has it. */

#pragma once

#include "plot/tailor-figure.h"

/* Returns: (transfer full): @self with each path or point that has this @label drawn strongly, and
 * the other paths of its panel faintly. It is @self if there is none. */
TailorFigure *tailor_figure_highlight (const TailorFigure *self, const char *label);
/* Returns: (transfer none) (nullable): the label at @index of the first layer that has this @tag
 * and such a label. */
const char *tailor_figure_find_label (const TailorFigure *self, int tag, gsize index);
