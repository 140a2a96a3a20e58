/* How large a run is: the shape of its rows, whether it can be held at all, and its memory. */

#pragma once

#include "tailoring/tailor-method.h"
#include "tailoring/tailor-test-plan.h"

/* TAILOR, the supermatrix and the errorless method relate every item to every other. */
#define TAILOR_MAX_PAIRED_ITEMS 20000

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

/* Whether every pair of these persons and items, and of two items, can be held. */
static inline gboolean
tailor_pairs_fit (gsize n_persons, gsize n_items)
{
  return n_items <= TAILOR_MAX_PAIRED_ITEMS && (guint64) n_persons * n_items <= TAILOR_MAX_CELLS;
}

/* The same for @answers, each of whose points counts as an item. Fails with TAILOR_ERROR_LIMIT. */
gboolean tailor_pairs_check (const TailorAnswers *answers, GError **error);

/* The words that a matrix of bits takes. */
gsize tailor_run_size_count_words (const TailorRunSize *self);
/* Roughly the memory that the engine, its method and a runner take, without a log or a calibration.
 */
gsize tailor_run_size_estimate_bytes (const TailorRunSize *self,
                                      const TailorSettings *settings,
                                      guint n_threads);
