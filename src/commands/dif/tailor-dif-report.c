#include "commands/dif/tailor-dif-report.h"

#include "core/tailor-statistics.h"

double
tailor_dif_get_gravity (const TailorItemDif *item)
{
  const double size = fabs (item->mh.delta);

  return (tailor_item_dif_is_flagged (item) ? TAILOR_ETS_C + 1 : 0) + item->ets
         + (isnan (size) ? 0 : size / (1 + size));
}

const TailorDifComparison *
tailor_dif_report_find_gravest (const TailorDifReport *self, gsize item)
{
  const TailorDifComparison *gravest = &self->comparisons[0];

  for (gsize c = 1; c < self->n_comparisons; c++)
    if (tailor_dif_get_gravity (&self->comparisons[c].dif->items[item])
        > tailor_dif_get_gravity (&gravest->dif->items[item]))
      gravest = &self->comparisons[c];

  return gravest;
}

gsize
tailor_dif_report_order_items (const TailorDifReport *self, guint32 *order)
{
  g_autofree double *keys = g_new (double, self->answers->n_items);
  gsize n_flagged = 0;

  for (gsize j = 0; j < self->answers->n_items; j++)
    {
      const TailorItemDif *item = &tailor_dif_report_find_gravest (self, j)->dif->items[j];

      keys[j] = -tailor_dif_get_gravity (item);
      n_flagged += tailor_item_dif_is_flagged (item);
    }
  tailor_order (keys, self->answers->n_items, order);

  return n_flagged;
}

gsize
tailor_dif_report_choose_drawn (const TailorDifReport *self, guint32 *groups)
{
  const gsize n = MIN (self->n_comparisons + 1, TAILOR_N_SERIES_COLOURS);
  double keys[TAILOR_MAX_PERSON_GROUPS] = { 0 };
  guint32 order[TAILOR_MAX_PERSON_GROUPS];

  for (gsize c = 0; c < self->n_comparisons; c++)
    keys[c] = -(double) self->groups->sizes[self->comparisons[c].focal];
  tailor_order (keys, self->n_comparisons, order);
  groups[0] = self->reference;
  for (gsize place = 1; place < n; place++)
    groups[place] = self->comparisons[order[place - 1]].focal;

  return n;
}
