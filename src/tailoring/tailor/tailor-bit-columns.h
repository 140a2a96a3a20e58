/* A set of bits for each of many members, laid out for vector lanes: chunk c, which holds bits
 * 32c to 32c + 31, has the words of all members side by side. A kernel takes a block of members in
 * its lanes and meets their opponents one at a time, so it never sums across a register. */

#pragma once

#include <glib.h>

/* Members in a block: the lanes of the widest register. */
#define TAILOR_BLOCK 16

typedef struct
{
  gsize n_members;
  gsize n_chunks;
  gsize stride; /* Words in a chunk: the members, padded with zeros to whole blocks. */
  guint32 *words;
  gsize n_bits;
} TailorBitColumns;

static inline gsize
tailor_count_blocks (gsize n_members)
{
  return (n_members + TAILOR_BLOCK - 1) / TAILOR_BLOCK;
}

static inline gsize
tailor_count_chunks (gsize n_bits)
{
  return (n_bits + 31) / 32;
}

void tailor_bit_columns_init (TailorBitColumns *self, gsize n_members, gsize n_bits);
void tailor_bit_columns_clear (TailorBitColumns *self);

/* To and from one row of 64-bit words for each member. */
void tailor_bit_columns_load (TailorBitColumns *self, const guint64 *rows);
void tailor_bit_columns_store (const TailorBitColumns *self, guint64 *rows);
/* Loads only the members from @first to before @end. */
void tailor_bit_columns_load_members (TailorBitColumns *self,
                                      const guint64 *rows,
                                      gsize first,
                                      gsize end);

/* Sets a bit that is still 0 to @value. */
static inline void
tailor_bit_columns_put (TailorBitColumns *self, gsize member, gsize bit, gboolean value)
{
  self->words[bit / 32 * self->stride + member] |= (guint32) value << (bit % 32);
}

/* Who beats whom: each member's wins and losses, as sets. */
typedef struct
{
  TailorBitColumns up;
  TailorBitColumns down;
} TailorLedger;

void tailor_ledger_init (TailorLedger *self, gsize n_members, gsize n_bits);
void tailor_ledger_clear (TailorLedger *self);
void tailor_ledger_zero (TailorLedger *self);
