/* The banks of a precalibration, laid out for the kernels. */

#pragma once

#include "tailoring/calibrated/tailor-calibrated-kernel.h"
#include "tailoring/tailor-precalibration.h"

/* The tables of the folds lie end to end. Read the members, and reach a fold's by the functions. */
typedef struct
{
  gsize n_items;
  gsize stride;       /* Words in a row of bits. */
  gboolean errorless; /* Every slope is infinite. */

  TailorItemWord *items;
  TailorLimitWord *limits;
  guint64 *usable; /* A bit for each item that has parameters. */
  float *chances;  /* For each item two rows on the grid: wrong, and right. */
  float *doubts;   /* For each item, see tailor_item_doubt(). */
  /* The persons who fix each fold's scale: the most that any item was calibrated on. */
  float n_persons[TAILOR_MAX_FOLDS];
  /* By item: the ability at which it is passed half the time, averaged over the folds, or NAN. */
  float *positions;
} TailorFoldTables;

void tailor_fold_tables_init (TailorFoldTables *self, gsize n_items);
void tailor_fold_tables_clear (TailorFoldTables *self);
gsize tailor_fold_tables_estimate_bytes (gsize n_items);

/* An answer is implied once it is predicted with @confidence. */
void tailor_fold_tables_load (TailorFoldTables *self,
                              const TailorPrecalibration *precalibration,
                              double confidence);

static inline TailorItemWord *
tailor_fold_tables_get_items (const TailorFoldTables *self, gsize fold)
{
  return self->items + fold * self->stride;
}

static inline guint64 *
tailor_fold_tables_get_usable (const TailorFoldTables *self, gsize fold)
{
  return self->usable + fold * self->stride;
}

/* The chance of a wrong or of a @right answer at each point of the grid. */
static inline float *
tailor_fold_tables_get_chances (const TailorFoldTables *self,
                                gsize fold,
                                gsize item,
                                gboolean right)
{
  return self->chances + (2 * (fold * self->n_items + item) + right) * TAILOR_QUADRATURE_ROW;
}
