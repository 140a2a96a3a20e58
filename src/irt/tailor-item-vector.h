/* For kernels: the logistic item of tailor-item.h on vectors of floats. */

#pragma once

#include "irt/tailor-floats.h"
#include "irt/tailor-item.h"

/* exp (-@logit). */
static inline TailorFloats
tailor_floats_odds_against (TailorFloats logit)
{
  return tailor_floats_exp (tailor_floats_clamp (-logit, -TAILOR_MAX_LOGIT, TAILOR_MAX_LOGIT));
}

/* As TailorLogistic. */
typedef struct
{
  TailorFloats fall;
  TailorFloats right;
  TailorFloats wrong;
  TailorFloats change;
} TailorFloatsLogistic;

static inline TailorFloatsLogistic
tailor_floats_logistic (TailorFloats logit, float c, float d)
{
  const TailorFloats odds = tailor_floats_odds_against (logit);
  const TailorFloats rise = 1 / (1 + odds), fall = odds * rise;

  return (TailorFloatsLogistic){
    .fall = fall,
    .right = c + (d - c) * rise,
    .wrong = (1 - d) + (d - c) * fall,
    .change = (d - c) * rise * fall,
  };
}

/* Fisher's information, P'² / PQ, of a different item in each lane. It is written in the @odds
 * against, so that it takes one division. Where it is below about 1e-9 a², the divisor may overflow
 * and leave 0. */
static inline TailorFloats
tailor_floats_information (TailorFloats odds, TailorFloats a, TailorFloats c, TailorFloats d)
{
  /* P and Q times (1 + odds), and P' times its square. */
  const TailorFloats right = d + c * odds;
  const TailorFloats wrong = (1 - d) + (1 - c) * odds;
  const TailorFloats slope = a * (d - c) * odds;

  return slope * slope / (((1 + odds) * (1 + odds)) * (right * wrong));
}
