/* A person's ability as the root of an estimating equation, given known items. */

#pragma once

#include "core/tailor-settings.h"
#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"

typedef enum
{
  TAILOR_ABILITY_EAP, /* The posterior mean, which is summed on the grid instead. */
  TAILOR_ABILITY_MAP, /* The posterior mode. */
  TAILOR_ABILITY_ML,
  TAILOR_ABILITY_WLE, /* Warm's (1989) weighted likelihood. */
} TailorAbilityEstimator;

/* For a setting. */
extern const TailorChoice tailor_ability_estimator_choices[];

typedef struct
{
  TailorAbilityEstimator estimator;
  const TailorItem *items;
  const TailorAnswers *answers;
  double origin; /* The mean and standard deviation of the normal prior. */
  double unit;
} TailorScorer;

typedef struct
{
  double theta;
  double error;     /* From Fisher's information; NAN where there is next to none. */
  gboolean bounded; /* The equation has no root within the range, so @theta is its end. */
} TailorAbility;

/* Finds a root uphill from @start. The range is 4 units to either side of the origin for ML, and 6
 * for the others. Time is in proportion to the person's answers. */
TailorAbility tailor_scorer_solve (const TailorScorer *self, gsize person, double start);
