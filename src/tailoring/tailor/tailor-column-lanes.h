/* For kernels: columns and ledgers, a register of members at a time. */

#pragma once

#include "tailoring/tailor/tailor-bit-columns.h"
#include "tailoring/tailor/tailor-lanes.h"

INLINE Lanes *
lanes_at (const TailorBitColumns *columns, gsize chunk, gsize member)
{
  return (Lanes *) (columns->words + chunk * columns->stride + member);
}

/* The bits of chunk @c that stand for one of @n members. */
INLINE guint32
chunk_mask (gsize c, gsize n)
{
  return G_MAXUINT32 >> (32 - MIN (32, n - 32 * c));
}

/* The lanes of a block that are worth a register: the rest is padding. */
INLINE gsize
block_width (const TailorBitColumns *columns, gsize first)
{
  return MIN (TAILOR_BLOCK, columns->n_members - first);
}

/* The opponents of chunk @c that are in @which (nullable: all @n). */
INLINE guint32
get_chosen (const guint32 *which, gsize c, gsize n)
{
  return (which != NULL ? which[c] : G_MAXUINT32) & chunk_mask (c, n);
}

/* What a duel has found for a register of subjects. */
typedef struct
{
  Lanes net;
  Lanes changes;
} Tally;

INLINE void
enter (TailorLedger *ledger,
       gsize c,
       gsize member,
       guint32 chosen,
       Lanes up,
       Lanes down,
       Tally *tally)
{
  Lanes *stored_up = lanes_at (&ledger->up, c, member);
  Lanes *stored_down = lanes_at (&ledger->down, c, member);

  up |= *stored_up & (gint32) ~chosen;
  down |= *stored_down & (gint32) ~chosen;
  tally->changes |= (up ^ *stored_up) | (down ^ *stored_down);
  tally->net += lanes_count (up) - lanes_count (down);
  *stored_up = up;
  *stored_down = down;
}
