/* The two variants that the method `bayes` stands for. */

#pragma once

#include "tailoring/tailor-method.h"

/* The state of either begins with this. */
typedef struct
{
  TailorMethod parent;
  const TailorMethodClass *variant;
} TailorBayesMethod;

/* For answers that may be right or wrong by chance. */
extern const TailorMethodClass tailor_noisy_method;
/* For answers that follow one order of persons and items without error. */
extern const TailorMethodClass tailor_errorless_method;
