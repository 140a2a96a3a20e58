/* The loops of tailor-shortlist.h. A row of ranks has a byte for each item, in whole words of
 * items, and is aligned to 64 bytes. */

#pragma once

#include "tailoring/calibrated/tailor-calibrated-kernel.h"

/* The rank of every item past those that have one. */
#define TAILOR_UNRANKED 255

typedef struct
{
  guint lower;
  guint upper;
} TailorLeaders;

/* Returns the least rank of an @open item in each of two rows. */
typedef TailorLeaders
TailorFindLeadersKernel (const guint8 *lower, const guint8 *upper, const TailorOpenItems *open);
TAILOR_KERNEL_DECLARE (TailorFindLeadersKernel, tailor_find_leaders);

/* Fills the words @kept with the @open items whose rank is at most @last. */
typedef void TailorKeepRankedKernel (const guint8 *ranks,
                                     guint last,
                                     const TailorOpenItems *open,
                                     guint64 *kept);
TAILOR_KERNEL_DECLARE (TailorKeepRankedKernel, tailor_keep_ranked);
