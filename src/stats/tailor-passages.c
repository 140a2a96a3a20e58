#include "stats/tailor-passages.h"

#include <math.h>

#include "stats/tailor-passage-search.h"

#define MAX_BLOCK 256
#define LONG_PASSAGE 20

/* The length of the blocks into which @n_items are cut, as evenly as may be. */
static gsize
get_block_length (gsize n_items)
{
  const gsize n_blocks = (n_items + MAX_BLOCK - 1) / MAX_BLOCK;

  return n_blocks > 0 ? (n_items + n_blocks - 1) / n_blocks : 0;
}

/* Takes over @standings. Each key that from 2 to @longest items have becomes a passage. */
static TailorPassages *
number_passages (TailorStandings *standings, const guint32 *keys, gsize n_items, gsize longest)
{
  TailorPassages *self = g_new (TailorPassages, 1);
  g_autofree gsize *sizes = g_new0 (gsize, n_items);
  g_autofree guint32 *numbers = g_new (guint32, n_items);

  *self = (TailorPassages){ n_items, 0, g_new (guint32, n_items), standings };
  for (gsize j = 0; j < n_items; j++)
    {
      self->passage_of_item[j] = numbers[j] = TAILOR_NO_PASSAGE;
      if (keys[j] != TAILOR_NO_PASSAGE)
        sizes[keys[j]]++;
    }

  for (gsize j = 0; j < n_items; j++)
    {
      const guint32 key = keys[j];

      if (key == TAILOR_NO_PASSAGE || sizes[key] < 2 || sizes[key] > longest)
        continue;
      if (numbers[key] == TAILOR_NO_PASSAGE)
        numbers[key] = self->n_passages++;
      self->passage_of_item[j] = numbers[key];
    }

  return self;
}

TailorPassages *
tailor_passages_find (const TailorAnswers *answers)
{
  const gsize n = answers->n_items, block = get_block_length (n);
  TailorStandings *standings = tailor_standings_new (answers);
  g_autofree guint32 *keys = g_new0 (guint32, n);

  /* Without persons there are no residuals, and so no passages. */
  if (standings->n_persons == 0)
    return number_passages (standings, keys, n, 0);

  for (gsize first = 0; first < n; first += block)
    {
      g_autoptr (TailorResiduals) residuals =
          tailor_residuals_new (standings, first, MIN (block, n - first), NULL);

      tailor_search_passages (residuals, keys + first);
      for (gsize j = 0; j < residuals->n_items; j++)
        keys[first + j] += first;
    }

  return number_passages (standings, keys, n, MIN (LONG_PASSAGE, n / 3));
}

TailorPassages *
tailor_passages_new (const TailorAnswers *answers, const guint32 *keys)
{
  const gsize n = answers->n_items;

  return number_passages (tailor_standings_new (answers), keys, n,
                          MIN (MAX (LONG_PASSAGE, n / 3), n - 1));
}

void
tailor_passages_free (TailorPassages *self)
{
  g_free (self->passage_of_item);
  tailor_standings_free (self->standings);
  g_free (self);
}

const TailorLabels *
tailor_passages_find_names (const TailorAttributes *attributes)
{
  static const char *const beginnings[] = { "passage", "testlet", "stimulus" };

  for (gsize c = 0; c < tailor_attributes_get_n_columns (attributes); c++)
    for (gsize w = 0; w < G_N_ELEMENTS (beginnings); w++)
      if (g_ascii_strncasecmp (tailor_attributes_get_name (attributes, c), beginnings[w],
                               strlen (beginnings[w]))
          == 0)
        return tailor_attributes_get_values (attributes, c);

  return NULL;
}

/* Fills in the loadings of one block. For each pair within a passage, adds its residual covariance
 * to the passage's strength and the product of its loadings to @expected. */
static void
measure_block (TailorPassageEffects *self,
               gsize first,
               gsize n,
               const double *weights,
               double *expected)
{
  const guint32 *passage_of = self->passages->passage_of_item + first;
  g_autoptr (TailorResiduals) residuals =
      tailor_residuals_new (self->passages->standings, first, n, weights);
  g_autofree guint32 *units = g_new (guint32, n);

  for (gsize j = 0; j < n; j++)
    units[j] = passage_of[j] != TAILOR_NO_PASSAGE ? passage_of[j] : self->passages->n_passages + j;
  tailor_residuals_fit (residuals, units);
  memcpy (self->loadings + first, residuals->loadings, n * sizeof (double));

  for (gsize j = 0; j < n; j++)
    for (gsize k = 0; k < j; k++)
      if (units[j] == units[k] && isfinite (residuals->errors[j * n + k]))
        {
          self->strengths[units[j]] += tailor_residuals_get_covariance (residuals, j, k);
          expected[units[j]] += residuals->loadings[j] * residuals->loadings[k];
        }
}

TailorPassageEffects *
tailor_passage_effects_new (const TailorPassages *passages, const double *weights)
{
  const gsize n = passages->n_items, block = get_block_length (n);
  TailorPassageEffects *self = g_new (TailorPassageEffects, 1);
  g_autofree double *expected = g_new0 (double, passages->n_passages + 1);

  *self = (TailorPassageEffects){ passages, g_new0 (double, n),
                                  g_new0 (double, passages->n_passages + 1) };
  for (gsize first = 0; first < n && passages->standings->n_persons > 0; first += block)
    measure_block (self, first, MIN (block, n - first), weights, expected);
  for (gsize p = 0; p < passages->n_passages; p++)
    self->strengths[p] = fabs (expected[p]) > 1e-9 ? self->strengths[p] / expected[p] : 0;

  return self;
}

void
tailor_passage_effects_free (TailorPassageEffects *self)
{
  g_free (self->loadings);
  g_free (self->strengths);
  g_free (self);
}

/* Over a set of items: the sums of their weighted loadings in two scores, and of the products. */
typedef struct
{
  double a, b, both;
} Loadings;

static void
add_item (Loadings *sums, double a, double b)
{
  *sums = (Loadings){ sums->a + a, sums->b + b, sums->both + a * b };
}

/* The sum of the products over all pairs of different items. */
static double
sum_pairs (const Loadings *sums)
{
  return sums->a * sums->b - sums->both;
}

double
tailor_passage_effects_get_excess (const TailorPassageEffects *self,
                                   const double *a,
                                   const double *b)
{
  const TailorPassages *passages = self->passages;
  g_autofree Loadings *within = g_new0 (Loadings, passages->n_passages + 1);
  Loadings all = { 0 };
  double excess = 0;

  for (gsize j = 0; j < passages->n_items; j++)
    {
      add_item (&all, a[j] * self->loadings[j], b[j] * self->loadings[j]);
      if (passages->passage_of_item[j] != TAILOR_NO_PASSAGE)
        add_item (&within[passages->passage_of_item[j]], a[j] * self->loadings[j],
                  b[j] * self->loadings[j]);
    }
  for (gsize p = 0; p < passages->n_passages; p++)
    excess += self->strengths[p] * sum_pairs (&within[p]);

  return sum_pairs (&all) > 0 ? excess / sum_pairs (&all) : 0;
}
