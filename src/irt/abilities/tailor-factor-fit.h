/* Fitting the items of a model with several abilities, whose pattern of loads is given. */

#pragma once

#include "irt/abilities/tailor-propagation.h"

typedef struct
{
  TailorFactorModel *model;
  TailorPropagation *propagation;
  const TailorBank *origin; /* The items with one ability, whose guessing is the prior's mean. */
  gboolean no_prior;
  TailorContext *context;

  /* The rest start from 0. */
  double damping; /* The share of its step that an item takes. */
  /* By ability: the variance of the slopes' prior, which is learned from them. */
  double spreads[TAILOR_MAX_FACTORS];
  guint n_iterations;
} TailorFactorFit;

/* Iterates until the steps are below @tolerance standard errors, in the root mean square, or at
 * most
 * @n_iterations times. Returns whether they are. */
gboolean tailor_factor_fit_run (TailorFactorFit *self, double tolerance, guint n_iterations);
