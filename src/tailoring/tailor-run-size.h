/* How large a run is: the shape of its rows, whether it can be held at all, and its memory. */

#pragma once

#include "tailoring/tailor-method.h"
#include "tailoring/tailor-test-plan.h"

typedef struct
{
  gsize n_persons;
  gsize n_items;
  const TailorCompactShape *shape; /* (nullable): NULL for dense rows. Borrowed. */
} TailorRunSize;

/* That of a run of the method of @settings on @answers. Its rows are compact if theirs are, unless
 * the method, or the blueprint of @plan (nullable), needs every cell. */
TailorRunSize tailor_run_size_of_answers (const TailorSettings *settings,
                                          const TailorAnswers *answers,
                                          const TailorTestPlan *plan);
/* Fails with TAILOR_ERROR_LIMIT, and says what would work, if dense rows are past the limits. */
gboolean
tailor_run_size_check (const TailorRunSize *self, const TailorSettings *settings, GError **error);

/* The words that a matrix of bits takes. */
gsize tailor_run_size_count_words (const TailorRunSize *self);
/* Roughly the memory that the engine, its method and a runner take, without a log or a calibration.
 */
gsize tailor_run_size_estimate_bytes (const TailorRunSize *self,
                                      const TailorSettings *settings,
                                      guint n_threads);
