#include "tailoring/whole-score/tailor-item-blocks.h"

#include "core/tailor-kernel.h"

/* An errorless item is given this slope, per unit. */
#define STEEPEST 1e3
/* The intercept of a step or a category that an item does not have. */
#define NO_STEP (-1e20f)

void
tailor_item_blocks_init (TailorItemBlocks *self, gsize n_items)
{
  const gsize n_blocks = (n_items + TAILOR_BLOCK_ITEMS - 1) / TAILOR_BLOCK_ITEMS;

  *self = (TailorItemBlocks){ n_items, g_new0 (TailorItemBlock, n_blocks) };
}

void
tailor_item_blocks_clear (TailorItemBlocks *self)
{
  g_free (self->blocks);
  g_aligned_free (self->rows);
}

/* Finds which rows the block of these @n @items needs, and returns their number. */
static gsize
plan_block (TailorItemBlock *block, const TailorItem *items, gsize n, gsize n_abilities)
{
  gboolean is_measured[TAILOR_MAX_ABILITIES] = { TRUE };

  block->n_abilities = block->n_credits = 0;
  block->n_steps = 1;
  for (const TailorItem *item = items; item < items + n; item++)
    {
      guint *n_rows =
          item->model == TAILOR_ITEM_PARTIAL_CREDIT ? &block->n_credits : &block->n_steps;

      *n_rows = MAX (*n_rows, tailor_item_get_n_categories (item) - 1);
      for (guint k = 0; k < item->n_further; k++)
        is_measured[k + 1] |= item->further_slopes[k] != 0;
    }
  for (guint k = 0; k < n_abilities; k++)
    if (is_measured[k] || n_abilities <= TAILOR_DENSE_ABILITIES)
      block->abilities[block->n_abilities++] = k;

  return TAILOR_BLOCK_FIXED_ROWS + block->n_abilities + block->n_steps + block->n_credits;
}

/* Gives @block the rows from @rows on, with no item in them. Returns the row after them. */
static TailorBlockRow *
place_block (TailorItemBlock *block, TailorBlockRow *rows)
{
  block->fixed = rows;
  block->slopes = block->fixed + TAILOR_BLOCK_FIXED_ROWS;
  block->steps = block->slopes + block->n_abilities;
  block->credits = block->steps + block->n_steps;

  for (; rows < block->credits + block->n_credits; rows++)
    for (gsize lane = 0; lane < TAILOR_BLOCK_ITEMS; lane++)
      (*rows)[lane] = rows < block->steps ? 0 : NO_STEP;

  return rows;
}

static void
set_item (TailorItemBlock *block, gsize lane, const TailorItem *item, double origin, double unit)
{
  const guint full_points = tailor_item_get_n_categories (item) - 1;
  const gboolean is_usable = tailor_item_is_usable (item);
  const double a = CLAMP (item->a, -STEEPEST / unit, STEEPEST / unit);
  double total = 0;

  block->fixed[TAILOR_BLOCK_FULL_POINTS][lane] = full_points;
  if (item->model != TAILOR_ITEM_PARTIAL_CREDIT)
    {
      block->fixed[TAILOR_BLOCK_FLOOR][lane] = is_usable ? item->c : 0;
      block->fixed[TAILOR_BLOCK_SPAN][lane] = is_usable ? item->d - item->c : 1;
    }

  for (guint k = 0; k < full_points; k++)
    {
      const double threshold = item->n_thresholds > 0 ? item->thresholds[k] : item->b;
      const double intercept = is_usable ? a * (origin - threshold) : 0;

      total += intercept;
      if (item->model == TAILOR_ITEM_PARTIAL_CREDIT)
        block->credits[k][lane] = total;
      else
        block->steps[k][lane] = intercept;
    }

  for (guint k = 0; is_usable && k < block->n_abilities; k++)
    block->slopes[k][lane] = k == 0 ? a * unit : tailor_item_get_slope (item, block->abilities[k]);
}

void
tailor_item_blocks_load (TailorItemBlocks *self,
                         const TailorItem *items,
                         gsize n_abilities,
                         double origin,
                         double unit)
{
  TailorBlockRow *rows;
  gsize n_rows = 0;

  for (gsize j = 0; j < self->n_items; j += TAILOR_BLOCK_ITEMS)
    n_rows += plan_block (&self->blocks[j / TAILOR_BLOCK_ITEMS], items + j,
                          MIN (TAILOR_BLOCK_ITEMS, self->n_items - j), n_abilities);
  if (n_rows > self->n_rows)
    {
      g_aligned_free (self->rows);
      self->rows = tailor_vector_new0 (TailorBlockRow, n_rows);
      self->n_rows = n_rows;
    }

  rows = self->rows;
  for (gsize j = 0; j < self->n_items; j++)
    {
      TailorItemBlock *block = &self->blocks[j / TAILOR_BLOCK_ITEMS];

      if (j % TAILOR_BLOCK_ITEMS == 0)
        rows = place_block (block, rows);
      set_item (block, j % TAILOR_BLOCK_ITEMS, &items[j], origin, unit);
    }
}
