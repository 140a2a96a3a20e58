#include "irt/abilities/tailor-factor-model.h"

/* Stands for the infinite slope of an errorless item. */
#define STEEPEST 20
/* Less guessing than this is held as it is. */
#define LEAST_GUESS 0.005

static void
add_load (TailorFactorItem *item, int ability, float slope)
{
  item->abilities[item->n_loads] = ability;
  item->slopes[item->n_loads++] = slope;
}

TailorFactorModel *
tailor_factor_model_new (const TailorBank *bank)
{
  TailorFactorModel *self = g_new0 (TailorFactorModel, 1);

  self->n_items = bank->n_items;
  self->items = g_new0 (TailorFactorItem, bank->n_items);
  self->n_abilities = tailor_bank_get_n_abilities (bank);
  self->broad[0] = TRUE;
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *source = &bank->items[j];
      const double slope = CLAMP (source->a, -STEEPEST, STEEPEST);
      TailorFactorItem *item = &self->items[j];

      if (!tailor_item_is_usable (source))
        continue;

      item->model = source->model;
      item->n_steps = tailor_item_get_n_categories (source) - 1;
      item->guesses = source->c > LEAST_GUESS;
      item->guess = source->c;
      item->ceiling = source->d;
      item->intercepts = g_new (float, item->n_steps);
      for (int k = 0; k < item->n_steps; k++)
        item->intercepts[k] =
            -slope * (source->n_thresholds > 0 ? source->thresholds[k] : source->b);
      add_load (item, 0, slope);
      for (guint k = 0; k < source->n_further; k++)
        if (source->further_slopes[k] != 0)
          add_load (item, k + 1, source->further_slopes[k]);
    }

  return self;
}

void
tailor_factor_model_free (TailorFactorModel *self)
{
  for (gsize j = 0; j < self->n_items; j++)
    g_free (self->items[j].intercepts);
  g_free (self->items);
  g_free (self);
}

void
tailor_factor_model_add (TailorFactorModel *self, const float *slopes, gboolean broad)
{
  g_return_if_fail (self->n_abilities < TAILOR_MAX_FACTORS);

  for (gsize j = 0; j < self->n_items; j++)
    if (self->items[j].n_loads > 0 && (broad || slopes[j] != 0))
      add_load (&self->items[j], self->n_abilities, slopes[j]);
  self->broad[self->n_abilities++] = broad;
}

TailorBank *
tailor_factor_model_to_bank (const TailorFactorModel *self, const TailorBank *origin)
{
  TailorBank *bank = tailor_bank_new (origin->n_items);

  bank->labels = tailor_labels_select (origin->labels, NULL, 0);
  bank->attributes = tailor_attributes_select (origin->attributes, NULL, 0);
  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorFactorItem *source = &self->items[j];
      /* Without a general slope, the item would have no difficulty. */
      const double a = source->slopes[0] != 0 ? source->slopes[0] : FLT_EPSILON;
      double further[TAILOR_MAX_FACTORS] = { 0 }, thresholds[TAILOR_MAX_CATEGORIES] = { 0 };
      TailorItem item;

      if (source->n_loads == 0)
        {
          tailor_bank_set_item (bank, j, &origin->items[j]);
          continue;
        }

      for (int k = 0; k < source->n_steps; k++)
        thresholds[k] = -source->intercepts[k] / a;
      for (int k = 1; k < source->n_loads; k++)
        further[source->abilities[k] - 1] = source->slopes[k];
      item = source->model == TAILOR_ITEM_LOGISTIC
                 ? (TailorItem){ a, thresholds[0], source->guess, source->ceiling }
                 : tailor_item_with_thresholds (source->model, a, thresholds, source->n_steps);
      item.n_further = self->n_abilities - 1;
      item.further_slopes = further;
      tailor_bank_set_item (bank, j, &item);
    }

  return bank;
}
