/* The ways to convert a score on form X to its equivalent on form Y. */

#pragma once

#include <glib.h>

typedef enum
{
  /* From the scores of the same or equivalent groups. */
  TAILOR_EQUATE_EQUIPERCENTILE,
  TAILOR_EQUATE_LINEAR,
  /* From the scores on each form and on the anchor. */
  TAILOR_EQUATE_CHAINED_EQUIPERCENTILE,
  TAILOR_EQUATE_FREQUENCY_ESTIMATION,
  TAILOR_EQUATE_CHAINED_LINEAR,
  TAILOR_EQUATE_TUCKER,
  TAILOR_EQUATE_LEVINE,
  TAILOR_EQUATE_LEVINE_TRUE_SCORE,
  TAILOR_EQUATE_BRAUN_HOLLAND,
  /* From item parameters on one scale. */
  TAILOR_EQUATE_IRT_OBSERVED_SCORE,
  TAILOR_EQUATE_IRT_TRUE_SCORE,
  TAILOR_N_EQUATING_METHODS,
} TailorEquatingMethod;

static inline gboolean
tailor_equating_method_is_irt (TailorEquatingMethod method)
{
  return method >= TAILOR_EQUATE_IRT_OBSERVED_SCORE;
}

static inline gboolean
tailor_equating_method_uses_anchor_scores (TailorEquatingMethod method)
{
  return method >= TAILOR_EQUATE_CHAINED_EQUIPERCENTILE && !tailor_equating_method_is_irt (method);
}

static inline gboolean
tailor_equating_method_is_linear (TailorEquatingMethod method)
{
  return method == TAILOR_EQUATE_LINEAR
         || (method >= TAILOR_EQUATE_CHAINED_LINEAR && method <= TAILOR_EQUATE_BRAUN_HOLLAND);
}
