/* The abilities over which posteriors are summed: 61 points from -6 to 6. */

#pragma once

#include <glib.h>

#define TAILOR_QUADRATURE_POINTS 61
#define TAILOR_QUADRATURE_STEP 0.2
#define TAILOR_QUADRATURE_LIMIT 6.0
/* A row of values on the grid is padded to whole vectors. */
#define TAILOR_QUADRATURE_ROW 64
/* A log-weight that stands for none, as in the padding of a prior. */
#define TAILOR_QUADRATURE_NEVER (-1e30f)

static inline double
tailor_quadrature_point (int index)
{
  return index * TAILOR_QUADRATURE_STEP - TAILOR_QUADRATURE_LIMIT;
}
