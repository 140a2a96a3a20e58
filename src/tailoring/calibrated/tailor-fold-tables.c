#include "tailoring/calibrated/tailor-fold-tables.h"

#include "irt/tailor-axes.h"
#include "irt/tailor-bank-sample.h"
#include "tailoring/calibrated/tailor-implication.h"
#include "tailoring/tailor-score-error.h"

/* An item with a lesser slope, per unit, is placed on the scale as if it had this one. */
#define FLATTEST 0.3
/* With several abilities, an errorless item is given this slope. */
#define STEEPEST_SITE 1e3
/* The least chance and the least information in a table. */
#define LEAST_ENTRY 1e-13

void
tailor_fold_tables_init (TailorFoldTables *self, gsize n_items)
{
  const gsize stride = tailor_bits_words (n_items);

  *self = (TailorFoldTables){
    .n_items = n_items,
    .stride = stride,
    .limits = g_aligned_alloc (TAILOR_MAX_FOLDS * stride, sizeof (TailorLimitWord), 64),
    .positions = g_new (float, n_items),
  };
}

static void
fold_init (TailorFold *self, gsize n_items)
{
  const gsize stride = tailor_bits_words (n_items);

  *self = (TailorFold){
    .whole = tailor_whole_score_new (n_items),
    .usable = g_new (guint64, stride),
    .doubts = g_new (float, n_items),
    .items = tailor_vector_new0 (TailorItemWord, stride),
    .first_rows = g_new (guint32, n_items),
  };
}

static void
fold_clear (TailorFold *self)
{
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->whole, tailor_whole_score_free);
  g_free (self->usable);
  g_free (self->doubts);
  g_free (self->site_bank.table);
  g_clear_pointer (&self->reduced, tailor_bank_unref);
  g_aligned_free (self->items);
  g_free (self->first_rows);
  g_aligned_free (self->chances);
  g_aligned_free (self->log_informations);
}

void
tailor_fold_tables_clear (TailorFoldTables *self)
{
  for (gsize fold = 0; fold < TAILOR_MAX_FOLDS; fold++)
    fold_clear (&self->folds[fold]);
  g_aligned_free (self->limits);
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
set_banks (TailorFold *self,
           const TailorBank *bank,
           gsize max_abilities,
           double origin,
           double unit)
{
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->reduced, tailor_bank_unref);
  self->bank = tailor_bank_get_n_abilities (bank) > max_abilities
                   ? tailor_bank_reduce_on_scale (bank, max_abilities, origin, unit)
                   : tailor_bank_ref (bank);
  self->reduced = tailor_bank_reduce_on_scale (self->bank, 1, origin, unit);
  self->n_abilities = tailor_bank_get_n_abilities (self->bank);
}

static void
make_room (TailorFold *self)
{
  const TailorBank *bank = self->reduced;
  gsize n_rows = 0;

  self->has_thresholds = FALSE;
  for (gsize j = 0; j < bank->n_items; j++)
    {
      self->first_rows[j] = n_rows;
      n_rows += tailor_item_get_n_categories (&bank->items[j]);
      self->has_thresholds |= bank->items[j].n_thresholds > 0;
    }

  if (self->n_abilities > 1)
    return;
  if (n_rows > self->max_rows)
    {
      g_aligned_free (self->chances);
      self->chances = tailor_vector_new0 (float, n_rows *TAILOR_QUADRATURE_ROW);
      self->max_rows = n_rows;
    }
  if (self->has_thresholds && self->log_informations == NULL)
    self->log_informations = tailor_vector_new0 (float, TAILOR_QUADRATURE_POINTS * 64
                                                            * tailor_bits_words (bank->n_items));
}

/* For any item, by the item model itself. */
static void
tabulate_item (TailorFold *self, gsize index, double origin, double unit)
{
  const TailorItem *item = &self->reduced->items[index];
  const gsize row = 64 * tailor_bits_words (self->reduced->n_items);

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      TailorCategory categories[TAILOR_MAX_CATEGORIES];
      const double information =
          tailor_item_evaluate (item, origin + unit * tailor_quadrature_point (q), categories);

      self->log_informations[q * row + index] = log (information + LEAST_ENTRY);
      for (guint k = 0; k < tailor_item_get_n_categories (item); k++)
        tailor_fold_get_chances (self, index, k)[q] = categories[k].chance + LEAST_ENTRY;
    }
}

static void
load_items (TailorFold *self, double origin, double unit)
{
  const TailorBank *bank = self->reduced;
  const gsize stride = tailor_bits_words (bank->n_items);
  TailorTraceKernel *trace = TAILOR_KERNEL_SELECT (tailor_trace_item, tailor_isa_get ());

  make_room (self);
  memset (self->items, 0, stride * sizeof *self->items);
  memset (self->usable, 0, stride * sizeof *self->usable);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      const double a = CLAMP (item->a, -TAILOR_STEEPEST_SLOPE, TAILOR_STEEPEST_SLOPE);

      if (!tailor_item_is_usable (item))
        continue;
      tailor_bits_set (self->usable, j);
      tailor_item_words_set (self->items, j, item);
      if (self->n_abilities > 1)
        continue;
      if (self->has_thresholds)
        tabulate_item (self, j, origin, unit);
      else
        trace (a * unit, a * (origin - item->b), item->c, item->d,
               tailor_fold_get_chances (self, j, 0));
    }
}

static void
load_site_bank (TailorFold *self, double origin, double unit)
{
  const gsize n = self->n_abilities, width = n + tailor_sites_get_padding (n);
  const gsize item_size = sizeof (TailorSiteItem) + width * sizeof (float);
  guint8 *table = self->site_bank.table;

  if (item_size != self->site_bank.item_size)
    table = g_realloc_n (table, self->bank->n_items, item_size);
  self->site_bank = (TailorSiteBank){ self->bank->items, origin, unit, table, item_size };

  for (gsize j = 0; j < self->bank->n_items; j++)
    {
      const TailorItem *item = &self->bank->items[j];
      const double a = CLAMP (item->a, -STEEPEST_SITE, STEEPEST_SITE);
      TailorSiteItem *entry = tailor_site_bank_get_item (&self->site_bank, j);

      *entry = (TailorSiteItem){ a * (origin - item->b), item->c, item->d, item->n_thresholds };
      for (gsize k = 0; k < width; k++)
        entry->slopes[k] = k == 0 ? a * unit : tailor_item_get_slope (item, k);
    }
}

static void
load_doubts (TailorFold *self)
{
  const TailorBank *bank = self->bank;
  float *sizes = self->doubts; /* Each gives way to its doubt. */

  self->n_persons = 0;
  tailor_bank_get_sample_sizes (bank, sizes);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      if (tailor_item_is_usable (&bank->items[j]))
        self->n_persons = MAX (self->n_persons, sizes[j]);
      self->doubts[j] = tailor_item_doubt (sizes[j]);
    }
}

static double
place_item (const TailorFoldTables *self, const TailorPrecalibration *precalibration, gsize index)
{
  const double origin = precalibration->origin, unit = precalibration->unit;
  double sum = 0;
  gsize n = 0;

  for (gsize fold = 0; fold < precalibration->n_folds; fold++)
    {
      TailorItem item = self->folds[fold].reduced->items[index];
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
                         const TailorStopRules *rules,
                         gsize max_abilities,
                         double confidence)
{
  const double origin = precalibration->origin, unit = precalibration->unit;

  g_assert (precalibration->n_folds <= TAILOR_MAX_FOLDS);

  self->errorless = tailor_precalibration_is_errorless (precalibration);
  for (gsize f = 0; f < precalibration->n_folds; f++)
    {
      TailorFold *fold = &self->folds[f];

      if (fold->whole == NULL)
        fold_init (fold, self->n_items);
      set_banks (fold, precalibration->banks[f], max_abilities, origin, unit);
      load_items (fold, origin, unit);
      load_doubts (fold);
      if (fold->n_abilities > 1)
        load_site_bank (fold, origin, unit);
      tailor_whole_score_load (fold->whole, fold->bank->items, origin, unit, rules);
      tailor_limits_fill (self->limits + f * self->stride, fold->reduced->items, self->n_items,
                          confidence);
    }
  for (gsize j = 0; j < self->n_items; j++)
    self->positions[j] = place_item (self, precalibration, j);
}
