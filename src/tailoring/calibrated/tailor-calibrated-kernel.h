/* The loops of a test on known items. Items come in words of 64, as in a row of answers. */

#pragma once

#include "core/tailor-kernel.h"
#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"
#include "irt/tailor-quadrature.h"
#include "tailoring/tailor-run-state.h"

/* What choosing needs of 64 items. Aligned to 64 bytes. */
typedef struct
{
  float a[64];
  float b[64];
  float c[64];
  float d[64];
} TailorItemWord;

/* Keeps an infinite slope's information within a float. */
#define TAILOR_STEEPEST_SLOPE 1e4

static inline void
tailor_item_words_set (TailorItemWord *words, gsize index, const TailorItem *item)
{
  words[index / 64].a[index % 64] = CLAMP (item->a, -TAILOR_STEEPEST_SLOPE, TAILOR_STEEPEST_SLOPE);
  words[index / 64].b[index % 64] = item->b;
  words[index / 64].c[index % 64] = item->c;
  words[index / 64].d[index % 64] = item->d;
}

/* What implying needs of 64 items. With t = @sign (θ - @b) and s = @blur + v for a posterior
 * variance v, an answer is implied right if t |t| > @right s, and wrong if t |t| < @wrong s. */
typedef struct
{
  float sign[64];
  float b[64];
  float blur[64];
  float right[64];
  float wrong[64];
} TailorLimitWord;

/* The items that a person may be given, in words that are laid out like their row of answers. */
typedef struct
{
  guint64 *words;
  const guint32 *places; /* (nullable): as in TailorAnswerRow. */
  gsize n_words;
} TailorOpenItems;

static inline gsize
tailor_open_items_get_place (const TailorOpenItems *self, gsize word)
{
  return self->places != NULL ? self->places[word] : word;
}

/* Returns the @open item that is best at @theta, the first of equals, or -1. */
typedef gssize
TailorChooseKernel (const TailorItemWord *items, const TailorOpenItems *open, float theta);
TAILOR_KERNEL_DECLARE (TailorChooseKernel, tailor_choose_informative);
TAILOR_KERNEL_DECLARE (TailorChooseKernel, tailor_choose_nearest);

/* The same for the item with the greatest of @gains, which are by item and not negative. */
typedef gssize TailorChooseGreatestKernel (const float *gains, const TailorOpenItems *open);
TAILOR_KERNEL_DECLARE (TailorChooseGreatestKernel, tailor_choose_greatest);

/* Fills the aligned row @gains with each item's Fisher information at @theta. */
typedef void
TailorInformKernel (const TailorItemWord *items, gsize n_items, float theta, float *gains);
TAILOR_KERNEL_DECLARE (TailorInformKernel, tailor_find_informations);

/* The same from a table of its @logs, with a row of whole words of items for each point of the
 * grid. @z is on the grid's scale. Only the @open items are sure to be filled. */
typedef void TailorInterpolateKernel (const float *logs,
                                      gsize n_items,
                                      const TailorOpenItems *open,
                                      float z,
                                      float *gains);
TAILOR_KERNEL_DECLARE (TailorInterpolateKernel, tailor_interpolate_informations);

/* Fills two rows on the grid with the chances of a wrong and of a right answer, where the logit is
 * @slope times the grid's point plus @intercept. */
typedef void TailorTraceKernel (float slope, float intercept, float c, float d, float *rows);
TAILOR_KERNEL_DECLARE (TailorTraceKernel, tailor_trace_item);

/* The answers that are taken into posteriors in one call. */
#define TAILOR_UPDATE_BATCH 64

/* One answer's effect on a posterior, which is a row on the grid. */
typedef struct
{
  const float *prior; /* It may be @posterior itself. */
  const float *chances;
  float *posterior;
  /* (inout): the sum of @prior, and then that of @posterior. It is divided out an answer late, so
   * that no step waits for it. */
  float *mass;
} TailorUpdate;

/* Makes at most a batch of @updates, and gives the new posteriors' @standings on the grid's scale.
 */
typedef void TailorUpdateKernel (const TailorUpdate *updates, gsize n, TailorStanding *standings);
TAILOR_KERNEL_DECLARE (TailorUpdateKernel, tailor_update_posteriors);

/* Adds to @row the answers that are implied and not in it yet, of all @n_items. */
typedef void TailorImplyKernel (const TailorLimitWord *limits,
                                gsize n_items,
                                float theta,
                                float sd,
                                const TailorAnswerRow *row);
TAILOR_KERNEL_DECLARE (TailorImplyKernel, tailor_imply_answers);
