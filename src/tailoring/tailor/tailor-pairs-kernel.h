/* Kernels for X among many persons, which keep a byte for each opponent. They are quicker than
 * those of tailor-algebra-kernel.h on the instruction sets that have them. */

#pragma once

#include "tailoring/tailor/tailor-algebra-kernel.h"

/* The most persons on either side of a TailorMeeting. */
#define TAILOR_MEETING_FRESH 255
#define TAILOR_MEETING_OTHERS 512

/* Persons with a fresh answer to an item, each of whom gains one win over each of those who gave
 * the opposite answer. A person's sets are rows of @n_chunks words, at most four. */
typedef struct
{
  const guint32 *rows;
  gsize n_chunks;
  /* Offsets in the rows: of the set that a fresh person wins with, */
  const guint32 *fresh;
  gsize n_fresh;
  /* and of the set that another person loses with. */
  const guint32 *others;
  gsize n_others;
  /* Another person's second set lies so many words further on, and a fresh one's as far back. */
  gssize apart;
} TailorMeeting;

typedef struct
{
  /* (nullable): compares the @slab members of @answers from @first on with each other and with all
   * later ones. Adds the outcomes to the @nets of both sides, with each opponent counted as often
   * as @weights say. */
  void (*net_slab) (const TailorLedger *answers,
                    gsize first,
                    const gint32 *weights,
                    const TailorBar *bar,
                    gint32 *nets);
  gsize slab;

  /* (nullable): sets @gains, by fresh person, and @tipped, by other person, to the relations that
   * the @meeting tips. It needs tailor_bar_suits_bytes(). */
  void (*tip) (const TailorMeeting *meeting, const TailorBar *bar, gint32 *gains, guint8 *tipped);
} TailorPairsKernels;

TAILOR_KERNEL_DECLARE (const TailorPairsKernels, tailor_pairs_kernels);
