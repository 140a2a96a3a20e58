#include "tailoring/calibrated/tailor-fold-tables.h"

#include "irt/tailor-bank-sample.h"
#include "tailoring/calibrated/tailor-implication.h"
#include "tailoring/tailor-score-error.h"

/* An item with a lesser slope, per unit, is placed on the scale as if it had this one. */
#define FLATTEST 0.3
/* Keeps a finite slope's information within a float. */
#define STEEPEST 1e4

/* The memory of folds that are never used is never touched. */
void
tailor_fold_tables_init (TailorFoldTables *self, gsize n_items)
{
  const gsize stride = tailor_bits_words (n_items);

  *self = (TailorFoldTables){
    .n_items = n_items,
    .stride = stride,
    .items = g_aligned_alloc (TAILOR_MAX_FOLDS * stride, sizeof (TailorItemWord), 64),
    .limits = g_aligned_alloc (TAILOR_MAX_FOLDS * stride, sizeof (TailorLimitWord), 64),
    .usable = g_new (guint64, TAILOR_MAX_FOLDS * stride),
    .chances = g_aligned_alloc (TAILOR_MAX_FOLDS * n_items,
                                2 * sizeof (float) * TAILOR_QUADRATURE_ROW, 64),
    .doubts = g_new (float, TAILOR_MAX_FOLDS *n_items),
    .positions = g_new (float, n_items),
  };
}

void
tailor_fold_tables_clear (TailorFoldTables *self)
{
  g_aligned_free (self->items);
  g_aligned_free (self->limits);
  g_free (self->usable);
  g_aligned_free (self->chances);
  g_free (self->doubts);
  g_free (self->positions);
}

gsize
tailor_fold_tables_estimate_bytes (gsize n_items)
{
  return TAILOR_MAX_FOLDS
         * (tailor_bits_words (n_items) * (sizeof (TailorItemWord) + sizeof (TailorLimitWord))
            + n_items * 2 * sizeof (float) * TAILOR_QUADRATURE_ROW);
}

static void
load_fold (TailorFoldTables *self,
           const TailorPrecalibration *precalibration,
           gsize fold,
           double confidence)
{
  const TailorBank *bank = precalibration->banks[fold];
  TailorTraceKernel *trace = TAILOR_KERNEL_SELECT (tailor_trace_item, tailor_isa_get ());
  TailorItemWord *words = tailor_fold_tables_get_items (self, fold);
  guint64 *usable = tailor_fold_tables_get_usable (self, fold);

  memset (words, 0, self->stride * sizeof *words);
  memset (usable, 0, self->stride * sizeof *usable);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      const double a = CLAMP (item->a, -STEEPEST, STEEPEST);

      if (!tailor_item_is_usable (item))
        continue;
      tailor_bits_set (usable, j);
      tailor_item_words_set (words, j, &(TailorItem){ a, item->b, item->c, item->d });
      trace (a * precalibration->unit, a * (precalibration->origin - item->b), item->c, item->d,
             tailor_fold_tables_get_chances (self, fold, j, FALSE));
    }
  tailor_limits_fill (self->limits + fold * self->stride, bank->items, bank->n_items, confidence);
}

static void
load_doubts (TailorFoldTables *self, const TailorBank *bank, gsize fold)
{
  float *doubts = self->doubts + fold * self->n_items;
  float sizes[TAILOR_MAX_ITEMS], most = 0;

  tailor_bank_get_sample_sizes (bank, sizes);
  for (gsize j = 0; j < self->n_items; j++)
    {
      doubts[j] = tailor_item_doubt (sizes[j]);
      if (tailor_item_is_usable (&bank->items[j]))
        most = MAX (most, sizes[j]);
    }
  self->n_persons[fold] = most;
}

static double
place_item (const TailorPrecalibration *precalibration, gsize index)
{
  const double origin = precalibration->origin, unit = precalibration->unit;
  double sum = 0;
  gsize n = 0;

  for (gsize fold = 0; fold < precalibration->n_folds; fold++)
    {
      TailorItem item = precalibration->banks[fold]->items[index];
      double position;

      if (!tailor_item_is_usable (&item))
        continue;
      if (item.a * unit < FLATTEST)
        {
          item.b = origin + (item.b - origin) * item.a * unit / FLATTEST;
          item.a = FLATTEST / unit;
        }
      position = tailor_item_position (&item);
      sum += isnan (position) ? item.b : position;
      n++;
    }

  return n > 0 ? sum / n : NAN;
}

void
tailor_fold_tables_load (TailorFoldTables *self,
                         const TailorPrecalibration *precalibration,
                         double confidence)
{
  g_assert (precalibration->n_folds <= TAILOR_MAX_FOLDS);

  self->errorless = tailor_precalibration_is_errorless (precalibration);
  for (gsize fold = 0; fold < precalibration->n_folds; fold++)
    {
      load_fold (self, precalibration, fold, confidence);
      load_doubts (self, precalibration->banks[fold], fold);
    }
  for (gsize j = 0; j < self->n_items; j++)
    self->positions[j] = place_item (precalibration, j);
}
