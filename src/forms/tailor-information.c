#include "forms/tailor-information.h"

#include "forms/tailor-information-kernel.h"

/* As TailorInformationKernel, for an item of any model. */
static void
add_any_item (const TailorItem *item, const double *thetas, gsize n, double *sums)
{
  for (gsize i = 0; i < n; i++)
    {
      const TailorItemPoints points = tailor_item_expect_points (item, thetas[i]);

      sums[i] += points.mean;
      if (points.variance > 0)
        {
          sums[n + i] += points.variance;
          sums[2 * n + i] += points.slope;
          sums[3 * n + i] += points.information;
        }
    }
}

void
tailor_information_along (const TailorBank *bank,
                          const guint32 *items,
                          gsize n_items,
                          const double *thetas,
                          gsize n,
                          TailorInformation *information)
{
  TailorInformationKernel *add_logistic =
      TAILOR_KERNEL_SELECT (tailor_add_information, tailor_isa_get ());
  g_autofree double *sums = g_new0 (double, 4 * n);

  for (gsize j = 0; j < (items != NULL ? n_items : bank->n_items); j++)
    {
      const TailorItem *item = &bank->items[items != NULL ? items[j] : j];

      if (!tailor_item_is_usable (item))
        continue;
      if (item->model == TAILOR_ITEM_LOGISTIC && isfinite (item->a))
        add_logistic (item, thetas, n, sums);
      else
        add_any_item (item, thetas, n, sums);
    }

  for (gsize i = 0; i < n; i++)
    {
      const double variance = sums[n + i], slope = sums[2 * n + i];

      information[i] = (TailorInformation){
        .true_score = sums[i],
        .variance = variance,
        .number_right = variance > 0 ? slope * slope / variance : 0,
        .fisher = sums[3 * n + i],
      };
    }
}

TailorInformation
tailor_information_at (const TailorBank *bank, const guint32 *items, gsize n_items, double theta)
{
  TailorInformation information;

  tailor_information_along (bank, items, n_items, &theta, 1, &information);

  return information;
}
