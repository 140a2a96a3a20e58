/* Number-right scores need an answer to every item. */

#pragma once

#include "core/tailor-random.h"
#include "irt/calibration/tailor-calibration.h"

/* Returns: (transfer full): dense @answers with each missing cell drawn from the calibrated item,
 * at an ability drawn from the person's posterior. The scores then vary as complete ones would. The
 * draws are those of @stream. */
TailorAnswers *tailor_impute (const TailorAnswers *answers,
                              const TailorSeed *seed,
                              guint32 stream,
                              TailorContext *context,
                              GError **error);
