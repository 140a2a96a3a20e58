/* At each of some standings, the errors of the abilities have a covariance matrix. It begins as the
 * prior's, and each item takes from it as a normal observation of the item's logit would. */

#include "tailoring/calibrated/tailor-form-order.h"

#include "irt/tailor-axes.h"

/* The standings, which are spread evenly from -REACH to REACH. */
#define N_LEVELS 12
#define REACH 2.75
/* Abilities that weigh less than so many others are averaged over. */
#define MAX_ABILITIES 32

/* An item, for the persons at one standing. */
typedef struct
{
  double information; /* Of its answer, on its logit. */
  double variance;    /* The logit's error variance, */
  double covariance;  /* and its error covariance with the standing. */
} Prospect;

typedef struct
{
  double weight;
  double covariances[MAX_ABILITIES][MAX_ABILITIES];
  Prospect *prospects; /* By item. Borrowed. */
} Level;

/* Averaging over the further abilities flattens a curve, which lowers its information by about the
 * square of that factor. The information on the logit falls only by the factor itself. */
static Prospect
get_first_prospect (const TailorItem *item, double standing, double share)
{
  const TailorItem averaged = tailor_item_average_further (item);
  Prospect prospect = { 0 };

  if (!tailor_item_is_usable (item) || item->a == 0 || isinf (item->a))
    return prospect;

  prospect.information =
      share * tailor_item_information (&averaged, standing) / (averaged.a * item->a);
  prospect.covariance = item->a;
  for (guint k = 0; k <= item->n_further; k++)
    prospect.variance += pow (tailor_item_get_slope (item, k), 2);

  return prospect;
}

static double
project (const TailorItem *item, const double *values)
{
  double sum = item->a * values[0];

  for (guint k = 0; k < item->n_further; k++)
    sum += item->further_slopes[k] * values[k + 1];

  return sum;
}

static double
get_weight (const Prospect *prospect)
{
  return prospect->information / (1 + prospect->information * prospect->variance);
}

static void
level_add_item (Level *self, const TailorBank *bank, gsize n_abilities, gsize chosen)
{
  const double weight = get_weight (&self->prospects[chosen]);
  double with_chosen[MAX_ABILITIES]; /* Each ability's covariance with its logit. */

  if (weight == 0)
    return;

  for (gsize k = 0; k < n_abilities; k++)
    with_chosen[k] = project (&bank->items[chosen], self->covariances[k]);
  for (gsize k = 0; k < n_abilities; k++)
    for (gsize l = 0; l < n_abilities; l++)
      self->covariances[k][l] -= weight * with_chosen[k] * with_chosen[l];
  for (gsize j = 0; j < bank->n_items; j++)
    if (self->prospects[j].information > 0)
      {
        const double covariance = project (&bank->items[j], with_chosen);

        self->prospects[j].variance -= weight * covariance * covariance;
        self->prospects[j].covariance -= weight * covariance * with_chosen[0];
      }
}

static gsize
find_best (const Level *levels, const gboolean *is_taken, gsize n_items)
{
  double most = -1;
  gsize best = 0;

  for (gsize j = 0; j < n_items; j++)
    {
      double gain = 0;

      for (const Level *level = levels; level < levels + N_LEVELS; level++)
        gain += level->weight * get_weight (&level->prospects[j])
                * pow (level->prospects[j].covariance, 2);
      if (!is_taken[j] && gain > most)
        {
          most = gain;
          best = j;
        }
    }

  return best;
}

void
tailor_form_order_for_standing (const TailorBank *bank,
                                const double *shares,
                                gsize length,
                                guint32 *form,
                                const TailorContext *context)
{
  const gsize n_items = bank->n_items;
  g_autoptr (TailorBank) turned = tailor_bank_reduce (bank, MAX_ABILITIES);
  const gsize n_abilities = tailor_bank_get_n_abilities (turned);
  g_autofree Level *levels = g_new0 (Level, N_LEVELS);
  g_autofree Prospect *prospects = g_new (Prospect, N_LEVELS * n_items);
  g_autofree gboolean *is_taken = g_new0 (gboolean, n_items);

  for (gsize q = 0; q < N_LEVELS; q++)
    {
      const double standing = REACH * (2.0 * q / (N_LEVELS - 1) - 1);

      levels[q].weight = exp (-standing * standing / 2);
      levels[q].prospects = prospects + q * n_items;
      for (gsize k = 0; k < n_abilities; k++)
        levels[q].covariances[k][k] = 1;
      for (gsize j = 0; j < n_items; j++)
        levels[q].prospects[j] =
            get_first_prospect (&turned->items[j], standing, shares != NULL ? shares[j] : 1);
    }

  for (gsize k = 0; k < length && !tailor_context_is_cancelled (context); k++)
    {
      form[k] = find_best (levels, is_taken, n_items);
      is_taken[form[k]] = TRUE;
      for (gsize q = 0; q < N_LEVELS; q++)
        level_add_item (&levels[q], turned, n_abilities, form[k]);
    }
}
