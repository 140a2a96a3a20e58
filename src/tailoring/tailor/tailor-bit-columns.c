#include "tailoring/tailor/tailor-bit-columns.h"

#include "core/tailor-kernel.h"

void
tailor_bit_columns_init (TailorBitColumns *self, gsize n_members, gsize n_bits)
{
  self->n_members = n_members;
  self->n_bits = n_bits;
  self->n_chunks = tailor_count_chunks (n_bits);
  self->stride = tailor_count_blocks (n_members) * TAILOR_BLOCK;
  self->words = tailor_vector_new0 (guint32, self->n_chunks * self->stride);
}

void
tailor_bit_columns_clear (TailorBitColumns *self)
{
  g_clear_pointer (&self->words, g_aligned_free);
}

static void
zero (TailorBitColumns *self)
{
  memset (self->words, 0, self->n_chunks * self->stride * sizeof (guint32));
}

void
tailor_bit_columns_load_members (TailorBitColumns *self,
                                 const guint64 *rows,
                                 gsize first,
                                 gsize end)
{
  const gsize n_words = (self->n_chunks + 1) / 2;

  for (gsize c = 0; c < self->n_chunks; c++)
    for (gsize i = first; i < end; i++)
      self->words[c * self->stride + i] = rows[i * n_words + c / 2] >> (c % 2 * 32);
}

void
tailor_bit_columns_load (TailorBitColumns *self, const guint64 *rows)
{
  tailor_bit_columns_load_members (self, rows, 0, self->n_members);
}

void
tailor_bit_columns_store (const TailorBitColumns *self, guint64 *rows)
{
  const gsize n_words = (self->n_chunks + 1) / 2;

  for (gsize w = 0; w < n_words; w++)
    {
      const guint32 *low = self->words + 2 * w * self->stride;
      const gboolean has_high = 2 * w + 1 < self->n_chunks;

      for (gsize i = 0; i < self->n_members; i++)
        rows[i * n_words + w] = low[i] | (has_high ? (guint64) low[self->stride + i] << 32 : 0);
    }
}

void
tailor_ledger_init (TailorLedger *self, gsize n_members, gsize n_bits)
{
  tailor_bit_columns_init (&self->up, n_members, n_bits);
  tailor_bit_columns_init (&self->down, n_members, n_bits);
}

void
tailor_ledger_clear (TailorLedger *self)
{
  tailor_bit_columns_clear (&self->up);
  tailor_bit_columns_clear (&self->down);
}

void
tailor_ledger_zero (TailorLedger *self)
{
  zero (&self->up);
  zero (&self->down);
}
