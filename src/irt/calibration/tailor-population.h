/* A group's distribution of ability, as the logarithms of its shares on the grid. */

#pragma once

#include "irt/tailor-quadrature.h"

/* Returns the sum of @counts. Where that is 0, the moments are those of the standard normal. */
double tailor_population_measure (const double *counts, double *mean, double *sd);
void tailor_population_measure_logs (const double *log_density, double *mean, double *sd);

void tailor_population_set_normal (double *log_density, double mean, double sd);
/* Moves @log_density towards the smooth density that best fits @counts. Where they say little,
 * it is curved like a normal whose standard deviation is @unit. */
void tailor_population_smooth (double *log_density, const double *counts, double unit);
double tailor_population_interpolate (const double *log_density, double theta);
/* Re-expresses @log_density on the scale (θ - @mean) / @sd. */
void tailor_population_rescale (double *log_density, double mean, double sd);
/* Makes the shares sum to 1. */
void tailor_population_normalise (double *log_density);
