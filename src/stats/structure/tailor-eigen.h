/* The largest eigenvalues of a symmetric matrix, by the method of Lanczos (1950). */

#pragma once

#include <glib.h>

/* Fills @values with the @n_values largest eigenvalues of @matrix, which is @n square, from the
 * greatest down; NAN past the last that it has. @vector (optional) gets the unit eigenvector of the
 * first. Those that stand clear of the rest are exact to several digits, the others a little low.
 */
void
tailor_eigen_find_top (const float *matrix, gsize n, gsize n_values, double *values, float *vector);
