/* Each method looks the same in every figure. */

#pragma once

#include "plot/tailor-figure.h"

/* A layer of @kind with no data yet, and the label, colour, dash and marker of @method. */
TailorLayer tailor_method_style (const char *method, TailorLayerKind kind);
