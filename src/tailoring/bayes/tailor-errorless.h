/* The variant of the method `bayes` for answers that follow one order of persons and items without
 * error. */

#pragma once

#include "tailoring/tailor-method.h"

extern const TailorMethodClass tailor_errorless_method;
