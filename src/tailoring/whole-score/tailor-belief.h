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
} TailorBelief;

/* Makes it that of a person who has not answered. */
static inline void
tailor_belief_reset (TailorBelief *self)
{
  for (gsize k = 0; k < self->n_abilities; k++)
    {
      self->mean[k] = 0;
      for (gsize l = 0; l < self->n_abilities; l++)
        self->covariance[k * self->n_abilities + l] = k == l;
    }
}
