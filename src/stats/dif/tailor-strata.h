/* One item's answers, counted by stratum of matched persons, group and category. */

#pragma once

#include <glib.h>

typedef enum
{
  TAILOR_REFERENCE,
  TAILOR_FOCAL,
} TailorGroupRole;

/* It borrows both arrays. */
typedef struct
{
  gsize n_strata;
  guint n_categories;
  const double *levels; /* By stratum: its score, on a scale that all strata share. */
  double *counts;
} TailorStrata;

/* The counts of each category. */
static inline double *
tailor_strata_get_counts (const TailorStrata *self, gsize stratum, TailorGroupRole role)
{
  return self->counts + (2 * stratum + role) * self->n_categories;
}
