#include "forms/tailor-information.h"

TailorInformation
tailor_information_at (const TailorBank *bank, const guint32 *items, gsize n_items, double theta)
{
  const gsize n = items != NULL ? n_items : bank->n_items;
  TailorInformation sum = { 0 };
  double rise = 0;

  for (gsize i = 0; i < n; i++)
    {
      const TailorItem *item = &bank->items[items != NULL ? items[i] : i];
      double slope;
      double chance;
      double variance;

      if (!tailor_item_is_usable (item))
        continue;

      chance = tailor_item_probability (item, theta, &slope);
      variance = chance * (1 - chance);
      sum.true_score += chance;
      if (variance > 0)
        {
          sum.variance += variance;
          sum.fisher += slope * slope / variance;
          rise += slope;
        }
    }

  sum.number_right = sum.variance > 0 ? rise * rise / sum.variance : 0;

  return sum;
}
