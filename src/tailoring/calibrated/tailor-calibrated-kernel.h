/* The loops of a test on known items. Items come in words of 64, as in a row of answers. */

#pragma once

#include "core/tailor-kernel.h"
#include "irt/tailor-bank.h"
#include "irt/tailor-quadrature.h"

/* What choosing needs of 64 items. Aligned to 64 bytes. */
typedef struct
{
  float a[64];
  float b[64];
  float c[64];
  float d[64];
} TailorItemWord;

static inline void
tailor_item_words_set (TailorItemWord *words, gsize index, const TailorItem *item)
{
  words[index / 64].a[index % 64] = item->a;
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

/* Returns the item among the bits of @open that is best at @theta, the first of equals, or -1. */
typedef gssize
TailorChooseKernel (const TailorItemWord *items, gsize n_items, const guint64 *open, float theta);
TAILOR_KERNEL_DECLARE (TailorChooseKernel, tailor_choose_informative);
TAILOR_KERNEL_DECLARE (TailorChooseKernel, tailor_choose_nearest);

/* The same for the item with the greatest of @gains, none of which is negative. It changes them. */
typedef gssize TailorChooseGreatestKernel (float *gains, gsize n_items, const guint64 *open);
TAILOR_KERNEL_DECLARE (TailorChooseGreatestKernel, tailor_choose_greatest);

/* Fills the aligned row @gains with each item's Fisher information at @theta. */
typedef void
TailorInformKernel (const TailorItemWord *items, gsize n_items, float theta, float *gains);
TAILOR_KERNEL_DECLARE (TailorInformKernel, tailor_find_informations);

/* The same from a table of its @logs, with a row of whole words of items for each point of the
 * grid. @z is on the grid's scale. */
typedef void TailorInterpolateKernel (const float *logs, gsize n_items, float z, float *gains);
TAILOR_KERNEL_DECLARE (TailorInterpolateKernel, tailor_interpolate_informations);

/* Fills two rows on the grid with the chances of a wrong and of a right answer, where the logit is
 * @slope times the grid's point plus @intercept. */
typedef void TailorTraceKernel (float slope, float intercept, float c, float d, float *rows);
TAILOR_KERNEL_DECLARE (TailorTraceKernel, tailor_trace_item);

/* Multiplies the rows @prior and @chances into the row @posterior, which may be @prior itself, and
 * gives its moments on the grid's scale. */
typedef void TailorUpdateKernel (const float *prior,
                                 const float *chances,
                                 float *posterior,
                                 float *mean,
                                 float *sd);
TAILOR_KERNEL_DECLARE (TailorUpdateKernel, tailor_update_posterior);

/* Adds to the rows @right and @wrong the answers that are implied and in neither yet. Returns the
 * number that they then hold. */
typedef gsize TailorImplyKernel (const TailorLimitWord *limits,
                                 gsize n_items,
                                 float theta,
                                 float sd,
                                 guint64 *right,
                                 guint64 *wrong);
TAILOR_KERNEL_DECLARE (TailorImplyKernel, tailor_imply_answers);
