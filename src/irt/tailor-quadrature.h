/* The abilities over which posteriors are summed. */

#pragma once

#include <glib.h>

/* Points in the space of abilities, with the share of a population at each. It borrows both. */
typedef struct
{
  gsize n_points;
  gsize n_abilities;
  const double *abilities; /* A row for each point. With one ability they rise. */
  const double *weights;
} TailorQuadrature;

static inline const double *
tailor_quadrature_get_abilities (const TailorQuadrature *self, gsize point)
{
  return self->abilities + point * self->n_abilities;
}

/* The standard grid, which the kernels are written for: 61 points from -6 to 6. */
#define TAILOR_QUADRATURE_POINTS 61
#define TAILOR_QUADRATURE_STEP 0.2
#define TAILOR_QUADRATURE_LIMIT 6.0
/* A row of values on the grid is padded to whole vectors. */
#define TAILOR_QUADRATURE_ROW 64
/* A log-weight that stands for none, as in the padding of a prior. */
#define TAILOR_QUADRATURE_NEVER (-1e30f)

#define TAILOR_QUADRATURE_POINT(index) (TAILOR_QUADRATURE_STEP * (index) -TAILOR_QUADRATURE_LIMIT)

static inline double
tailor_quadrature_point (int index)
{
  return TAILOR_QUADRATURE_POINT (index);
}
