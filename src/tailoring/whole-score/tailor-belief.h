/* What a person's answers say of their abilities, as a normal distribution. The abilities are on
 * the standard scale: in the population they are independent, with mean 0 and variance 1. */

#pragma once

#include <glib.h>

/* It borrows its arrays. */
typedef struct
{
  gsize n_abilities;
  float *mean;
  float *covariance; /* A row for each ability. */
  gsize padding;     /* The zeros after the means and after each row, which make whole vectors. */
} TailorBelief;

static inline float *
tailor_belief_get_row (const TailorBelief *self, gsize ability)
{
  return self->covariance + ability * (self->n_abilities + self->padding);
}

/* Makes it that of a person who has not answered. */
static inline void
tailor_belief_reset (TailorBelief *self)
{
  for (gsize l = 0; l < self->n_abilities + self->padding; l++)
    {
      self->mean[l] = 0;
      for (gsize k = 0; k < self->n_abilities; k++)
        tailor_belief_get_row (self, k)[l] = k == l;
    }
}
