#include "assembly/tailor-aim.h"

/* The mean precision is taken at so many abilities, from -3 to 3. */
#define PRECISION_POINTS 32
/* An errorless item has all its information at one point, which any grid would miss. */
#define STEEPEST 12

static TailorAim *
aim_new (TailorAimKind kind, gsize n_items, gsize n_features, gsize n_levels)
{
  TailorAim *self = g_new (TailorAim, 1);

  *self = (TailorAim){ kind, n_items, n_features, n_levels, g_new0 (double, n_items *n_features) };

  return self;
}

void
tailor_aim_free (TailorAim *self)
{
  g_free (self->features);
  g_free (self->ceilings);
  g_free (self);
}

/* An item without parameters becomes a flat one, which tells nothing. */
static TailorItem
get_item (const TailorBank *bank, gsize index)
{
  TailorItem item = bank->items[index];

  item.a = CLAMP (item.a, -STEEPEST, STEEPEST);

  return tailor_item_is_usable (&item) ? item : (TailorItem){ 0, 0, 0, 1 };
}

static double
get_information (const TailorBank *bank, gsize index, double theta)
{
  const TailorItem item = get_item (bank, index);

  return tailor_item_information (&item, theta);
}

TailorAim *
tailor_aim_new_merit (const double *merits, gsize n_items)
{
  TailorAim *self = aim_new (TAILOR_AIM_LINEAR, n_items, 1, 1);

  memcpy (self->features, merits, n_items * sizeof (double));

  return self;
}

TailorAim *
tailor_aim_new_information (const TailorBank *bank, const double *abilities, gsize n)
{
  TailorAim *self = aim_new (TAILOR_AIM_LINEAR, bank->n_items, n, n);

  for (gsize j = 0; j < bank->n_items; j++)
    for (gsize k = 0; k < n; k++)
      if (bank->items[j].a > 0)
        self->features[j * n + k] = get_information (bank, j, abilities[k]);
  self->ceilings = g_memdup2 (self->features, bank->n_items * n * sizeof (double));

  return self;
}

/* No way of scoring has more than Fisher's information, which is therefore the ceiling. */
TailorAim *
tailor_aim_new_efficiency (const TailorBank *bank,
                           const double *abilities,
                           const double *targets,
                           gsize n)
{
  TailorAim *self = aim_new (TAILOR_AIM_NUMBER_RIGHT, bank->n_items, 2 * n, n);

  self->ceilings = g_new (double, bank->n_items *n);
  for (gsize j = 0; j < bank->n_items; j++)
    for (gsize k = 0; k < n; k++)
      {
        const TailorItem item = get_item (bank, j);
        const TailorItemPoints points = tailor_item_expect_points (&item, abilities[k]);

        self->features[2 * (j * n + k)] = points.slope;
        self->features[2 * (j * n + k) + 1] = points.variance * targets[k];
        self->ceilings[j * n + k] = points.information / targets[k];
      }

  return self;
}

TailorAim *
tailor_aim_new_correlation (const TailorScoreStructure *structure)
{
  const gsize n = structure->n_items, n_factors = structure->n_factors;
  TailorAim *self = aim_new (TAILOR_AIM_CORRELATION, n, 2 + n_factors, 1);
  double whole[TAILOR_MAX_FACTORS] = { 0 };
  double variance = TAILOR_AIM_FLOOR;

  for (gsize j = 0; j < n; j++)
    {
      variance += structure->uniquenesses[j];
      for (gsize k = 0; k < n_factors; k++)
        whole[k] += structure->loadings[j][k];
    }
  for (gsize k = 0; k < n_factors; k++)
    variance += whole[k] * whole[k];

  for (gsize j = 0; j < n; j++)
    {
      double *row = self->features + j * self->n_features;
      double covariance = structure->uniquenesses[j];

      for (gsize k = 0; k < n_factors; k++)
        {
          covariance += structure->loadings[j][k] * whole[k];
          row[2 + k] = structure->loadings[j][k];
        }
      row[0] = covariance / sqrt (variance);
      row[1] = structure->uniquenesses[j];
    }

  return self;
}

TailorAim *
tailor_aim_new_precision (const TailorBank *bank, double mean, double sd, const double *shares)
{
  TailorAim *self = aim_new (TAILOR_AIM_PRECISION, bank->n_items, PRECISION_POINTS, 1);

  for (gsize k = 0; k < PRECISION_POINTS; k++)
    {
      const double z = (k - (PRECISION_POINTS - 1) / 2.0) * 6 / PRECISION_POINTS;
      const double density = exp (-z * z / 2);

      self->origin[k] = 1 / density;
      for (gsize j = 0; j < bank->n_items; j++)
        self->features[j * PRECISION_POINTS + k] = (shares != NULL ? shares[j] : 1) * sd * sd
                                                   * get_information (bank, j, mean + sd * z)
                                                   / density;
    }

  return self;
}

double
tailor_aim_measure (const TailorAim *self, const double *sums, double *levels)
{
  double total = 0, lowest = INFINITY;

  switch (self->kind)
    {
    case TAILOR_AIM_LINEAR:
      for (gsize k = 0; k < self->n_levels; k++)
        levels[k] = sums[k];
      break;
    case TAILOR_AIM_NUMBER_RIGHT:
      for (gsize k = 0; k < self->n_levels; k++)
        levels[k] = sums[2 * k] * fabs (sums[2 * k]) / MAX (sums[2 * k + 1], TAILOR_AIM_FLOOR);
      break;
    case TAILOR_AIM_CORRELATION:
      for (gsize k = 2; k < self->n_features; k++)
        total += sums[k] * sums[k];
      total = (total + sums[1]) * (1 + TAILOR_AIM_SLACK) - sums[0] * sums[0];
      levels[0] = sums[0] * fabs (sums[0]) / MAX (total, TAILOR_AIM_FLOOR);
      break;
    case TAILOR_AIM_PRECISION:
      for (gsize k = 0; k < self->n_features; k++)
        total += 1 / sums[k];
      levels[0] = 1 / total;
      break;
    }

  for (gsize k = 0; k < self->n_levels; k++)
    lowest = MIN (lowest, levels[k]);

  return lowest;
}

double
tailor_aim_level_to_correlation (double level)
{
  return copysign (sqrt (MIN ((1 + TAILOR_AIM_SLACK) * fabs (level) / (1 + fabs (level)), 1)),
                   level);
}
