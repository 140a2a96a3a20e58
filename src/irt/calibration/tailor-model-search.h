/* Choosing a model: its populations, its items' parameters and their priors. */

#pragma once

#include "irt/calibration/tailor-fit.h"

/* Owns every member. */
typedef struct
{
  TailorGrouping *grouping;
  TailorPatterns *patterns;
  TailorExpectation *expectation;
  gsize n_linked_sets;

  TailorFit
      *best; /* Fitted roughly, if that is what is asked. Else it is a start for the fine fit. */
  /* (nullable): where the 2PL was preferred, the best 3PL, and the chance that it is the true one.
   */
  TailorFit *rival;
  double rival_chance;
  guint n_iterations; /* Of all the fits so far. Their own counts are left at 0. */
} TailorModelSearch;

/* Fails as tailor_calibrate() does. @context must outlive it. */
TailorModelSearch *tailor_model_search_run (const TailorAnswers *answers,
                                            const TailorCalibrationOptions *options,
                                            TailorContext *context,
                                            GError **error);
void tailor_model_search_free (TailorModelSearch *self);

/* The number of parameters of @state's populations. */
double tailor_count_population_parameters (const TailorState *state,
                                           const TailorPatterns *patterns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorModelSearch, tailor_model_search_free)
