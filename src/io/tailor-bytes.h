/* Eight bytes at a time, in one word whose lowest byte is the first. */

#pragma once

#include <glib.h>
#include <string.h>

#define TAILOR_EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (guint8) (byte))

static inline guint64
tailor_bytes_load (gconstpointer bytes)
{
  guint64 word;

  memcpy (&word, bytes, sizeof word);

  return GUINT64_FROM_LE (word);
}

/* The highest bit of each byte in which @a and @b agree. */
static inline guint64
tailor_bytes_equal (guint64 a, guint64 b)
{
  const guint64 low = TAILOR_EACH_BYTE (0x7f);

  return ~((((a ^ b) & low) + low) | (a ^ b) | low);
}

/* Those highest bits, gathered into the lowest byte. */
static inline guint64
tailor_bytes_gather (guint64 highest_bits)
{
  return ((highest_bits >> 7) * 0x0102040810204080) >> 56;
}

/* The lower half of each byte, packed in order into four bytes. */
static inline guint32
tailor_bytes_pack_halves (guint64 word)
{
  word &= TAILOR_EACH_BYTE (0x0f);
  word = (word | word >> 4) & 0x00ff00ff00ff00ff;
  word = (word | word >> 8) & 0x0000ffff0000ffff;

  return (guint32) (word | word >> 16);
}
