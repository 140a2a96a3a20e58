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
      TailorItemPoints points;

      if (!tailor_item_is_usable (item))
        continue;

      points = tailor_item_expect_points (item, theta);
      sum.true_score += points.mean;
      if (points.variance > 0)
        {
          sum.variance += points.variance;
          sum.fisher += points.information;
          rise += points.slope;
        }
    }

  sum.number_right = sum.variance > 0 ? rise * rise / sum.variance : 0;

  return sum;
}
