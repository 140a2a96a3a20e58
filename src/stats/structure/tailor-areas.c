#include "stats/structure/tailor-areas.h"

#include <math.h>

#include "stats/structure/tailor-eigen.h"

/* The fit ends after this many rounds in which no item moved, or after the next number in all. */
#define QUIET_ROUNDS 2
#define MAX_ROUNDS 15

/* The two sums of a weighted least-squares fit of one factor, which is their ratio. */
typedef struct
{
  double products;
  double squares;
} Sums;

TailorAreas *
tailor_areas_new (gsize n_items, const double *loadings)
{
  TailorAreas *self = g_new (TailorAreas, 1);

  *self = (TailorAreas){ n_items,
                         1,
                         g_new0 (guint8, n_items),
                         g_memdup2 (loadings, n_items * sizeof *loadings),
                         { { 1 } } };

  return self;
}

void
tailor_areas_free (TailorAreas *self)
{
  g_free (self->area_of_item);
  g_free (self->loadings);
  g_free (self);
}

void
tailor_areas_get_misfit (const TailorAreas *self, const TailorPairs *pairs, float *z)
{
  const gsize n = self->n_items;

  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; k < n; k++)
      {
        const double expected = self->loadings[j] * self->loadings[k]
                                * self->correlations[self->area_of_item[j]][self->area_of_item[k]];

        z[j * n + k] =
            (pairs->covariances[j * n + k] - expected) * sqrtf (pairs->weights[j * n + k]);
      }
}

/* Fills @sums, by area, for the fit of item @j's covariances to the loadings of that area's items.
 */
static void
add_up_by_area (const TailorAreas *self, const TailorPairs *pairs, gsize j, Sums *sums)
{
  const gsize n = self->n_items;

  memset (sums, 0, TAILOR_MAX_AREAS * sizeof *sums);
  for (gsize k = 0; k < n; k++)
    {
      const double weighted = pairs->weights[j * n + k] * self->loadings[k];

      sums[self->area_of_item[k]].products += weighted * pairs->covariances[j * n + k];
      sums[self->area_of_item[k]].squares += weighted * self->loadings[k];
    }
}

/* Fits the correlations to the loadings, and rescales both so that each area's ability has a
 * variance of 1. Areas that no person joins cannot be told apart, and get a correlation of 1. */
static void
fit_correlations (TailorAreas *self, const TailorPairs *pairs)
{
  Sums between[TAILOR_MAX_AREAS][TAILOR_MAX_AREAS] = { { { 0 } } };
  double scales[TAILOR_MAX_AREAS];

  for (gsize j = 0; j < self->n_items; j++)
    {
      Sums sums[TAILOR_MAX_AREAS], *own = between[self->area_of_item[j]];

      add_up_by_area (self, pairs, j, sums);
      for (gsize b = 0; b < self->n_areas; b++)
        {
          own[b].products += self->loadings[j] * sums[b].products;
          own[b].squares += self->loadings[j] * self->loadings[j] * sums[b].squares;
        }
    }

  for (gsize a = 0; a < self->n_areas; a++)
    scales[a] =
        between[a][a].products > 0 ? sqrt (between[a][a].products / between[a][a].squares) : 1;
  for (gsize a = 0; a < self->n_areas; a++)
    for (gsize b = 0; b < self->n_areas; b++)
      {
        const Sums *sums = &between[a][b];
        const double correlation = a != b && sums->squares > 0
                                       ? sums->products / sums->squares / scales[a] / scales[b]
                                       : 1;

        self->correlations[a][b] = CLAMP (correlation, -1, 1);
      }
  for (gsize j = 0; j < self->n_items; j++)
    self->loadings[j] *= scales[self->area_of_item[j]];
}

/* Gives item @j the area, other than @barred, and the loading that account for most of its
 * covariances. Returns whether it moved. */
static gboolean
place_item (TailorAreas *self, const TailorPairs *pairs, gsize j, guint barred)
{
  const guint before = self->area_of_item[j];
  Sums sums[TAILOR_MAX_AREAS];
  double most = -1;

  add_up_by_area (self, pairs, j, sums);
  for (guint a = 0; a < self->n_areas; a++)
    {
      Sums fit = { 0 };
      double loading;

      for (gsize b = 0; b < self->n_areas; b++)
        {
          fit.products += self->correlations[a][b] * sums[b].products;
          fit.squares += self->correlations[a][b] * self->correlations[a][b] * sums[b].squares;
        }
      loading = fit.squares > 0 ? fit.products / fit.squares : 0;
      if (a != barred && loading * fit.products > most)
        {
          most = loading * fit.products;
          self->area_of_item[j] = a;
          self->loadings[j] = loading;
        }
    }

  return self->area_of_item[j] != before;
}

/* Numbers the areas that have items in the order of their first ones, and the empty ones last. */
static void
renumber (TailorAreas *self)
{
  guint8 numbers[TAILOR_MAX_AREAS], n_numbered = 0;

  memset (numbers, TAILOR_MAX_AREAS, sizeof numbers);
  for (gsize j = 0; j < self->n_items; j++)
    {
      guint8 *number = &numbers[self->area_of_item[j]];

      if (*number == TAILOR_MAX_AREAS)
        *number = n_numbered++;
      self->area_of_item[j] = *number;
    }
}

static void
fit (TailorAreas *self, const TailorPairs *pairs)
{
  for (guint round = 0, n_quiet = 0; round < MAX_ROUNDS && n_quiet < QUIET_ROUNDS; round++)
    {
      gboolean moved = FALSE;

      fit_correlations (self, pairs);
      for (gsize j = 0; j < self->n_items; j++)
        moved |= place_item (self, pairs, j, TAILOR_MAX_AREAS);
      n_quiet = moved ? 0 : n_quiet + 1;
    }
  renumber (self);
  fit_correlations (self, pairs);
}

/* The first eigenvector of the misfit sets some items against others. The area in which it is
 * longest is cut by its sign. */
TailorAreas *
tailor_areas_split (const TailorAreas *self, const TailorPairs *pairs)
{
  const gsize n = self->n_items;
  TailorAreas *split = tailor_areas_new (n, self->loadings);
  g_autofree float *z = g_new (float, n *n);
  g_autofree float *contrast = g_new (float, n);
  double eigenvalue, lengths[TAILOR_MAX_AREAS] = { 0 };
  guint cut = 0;

  g_assert (self->n_areas < TAILOR_MAX_AREAS);

  tailor_areas_get_misfit (self, pairs, z);
  tailor_eigen_find_top (z, n, 1, &eigenvalue, contrast);
  for (gsize j = 0; j < n; j++)
    lengths[self->area_of_item[j]] += contrast[j] * contrast[j];
  for (guint a = 1; a < self->n_areas; a++)
    cut = lengths[a] > lengths[cut] ? a : cut;

  split->n_areas = self->n_areas + 1;
  for (gsize j = 0; j < n; j++)
    split->area_of_item[j] = self->area_of_item[j] == cut && contrast[j] * self->loadings[j] > 0
                                 ? self->n_areas
                                 : self->area_of_item[j];
  fit (split, pairs);

  return split;
}

void
tailor_areas_dissolve (TailorAreas *self, const TailorPairs *pairs, guint area)
{
  for (gsize j = 0; j < self->n_items; j++)
    if (self->area_of_item[j] == area)
      place_item (self, pairs, j, area);
  renumber (self);
  self->n_areas--;
  fit (self, pairs);
}

gsize
tailor_areas_get_size (const TailorAreas *self, guint area)
{
  gsize size = 0;

  for (gsize j = 0; j < self->n_items; j++)
    size += self->area_of_item[j] == area;

  return size;
}

static double
choose_correlation (const TailorAreas *self, double (*choose) (double, double))
{
  double chosen = NAN;

  for (gsize a = 0; a < self->n_areas; a++)
    for (gsize b = 0; b < a; b++)
      chosen = choose (chosen, self->correlations[a][b]);

  return chosen;
}

double
tailor_areas_get_closest (const TailorAreas *self)
{
  return choose_correlation (self, fmax);
}

double
tailor_areas_get_furthest (const TailorAreas *self)
{
  return choose_correlation (self, fmin);
}
