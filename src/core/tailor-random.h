/* Counter-based random numbers (Philox; Salmon, Moraes, Dror & Shaw 2011). A stream is a pure
 * function of its seed, purpose and position, so no result depends on which thread drew it. */

#pragma once

#include <glib.h>

typedef struct
{
  guint64 seed;
  guint64 cell;        /* Of a study's design; 0 elsewhere. */
  guint64 replication; /* 0 for a single run. */
} TailorSeed;

/* The values are part of every stored seed's meaning: add new ones at the end. */
typedef enum
{
  TAILOR_PURPOSE_ABILITY,
  TAILOR_PURPOSE_ITEMS,
  TAILOR_PURPOSE_ANSWERS,
  TAILOR_PURPOSE_SELECTION, /* A method's choice of items, ties included. */
  TAILOR_PURPOSE_FIXED_TEST,
  TAILOR_PURPOSE_ORDER, /* The order in which a method visits persons. */
  TAILOR_PURPOSE_EXPOSURE,
  TAILOR_PURPOSE_FOLDS,
  TAILOR_PURPOSE_CALIBRATION_SAMPLE,
  TAILOR_PURPOSE_HELD_OUT,
  TAILOR_PURPOSE_SUBSAMPLE,
  TAILOR_PURPOSE_SUBSET,
  TAILOR_PURPOSE_BOOTSTRAP,
  TAILOR_PURPOSE_IMPUTATION,
  TAILOR_PURPOSE_TEST, /* Inputs of the test suite. */
} TailorPurpose;

/* Lives on the stack; starting one costs nothing until its first number. */
typedef struct
{
  guint64 key[2];
  guint64 counter[4];
  guint32 buffer[8];
  guint n_left;
} TailorRandom;

static inline void
tailor_random_init (TailorRandom *self,
                    const TailorSeed *seed,
                    TailorPurpose purpose,
                    guint64 position)
{
  *self = (TailorRandom){ .key = { seed->seed, seed->cell },
                          .counter = { 0, position, purpose, seed->replication } };
}

/* Fills the buffer with the stream's next numbers. */
void tailor_random_refill (TailorRandom *self);

static inline guint32
tailor_random_bits (TailorRandom *self)
{
  if (self->n_left == 0)
    tailor_random_refill (self);

  return self->buffer[--self->n_left];
}

/* Uniform on the open interval (0, 1), in steps of 2^-32. */
static inline double
tailor_random_uniform (TailorRandom *self)
{
  return (tailor_random_bits (self) + 0.5) * 0x1p-32;
}

/* Uniform on 0 … @n - 1, to within @n / 2^32. */
static inline guint32
tailor_random_below (TailorRandom *self, guint32 n)
{
  return ((guint64) tailor_random_bits (self) * n) >> 32;
}

double tailor_random_normal (TailorRandom *self);

/* Fills @indices with 0 … @n - 1, the first @n_drawn of them a random sample in random order. */
void tailor_random_sample (TailorRandom *self, guint32 *indices, gsize n, gsize n_drawn);
