#include "forms/efficiency/tailor-subset.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "assembly/tailor-assembly.h"
#include "core/tailor-statistics.h"

gsize
tailor_subset_get_usual_size (TailorSubsetKind kind, gsize n_source)
{
  if (kind == TAILOR_SUBSET_ALL)
    return n_source;

  return (n_source + (kind == TAILOR_SUBSET_ODD || kind == TAILOR_SUBSET_OTHER)) / 2;
}

void
tailor_subset_complete (TailorSubset *self, const TailorBank *bank)
{
  g_autofree double *slopes = g_new (double, bank->n_items);
  g_autofree double *difficulties = g_new (double, bank->n_items);
  TailorMoments guessing = { 0 };

  for (gsize j = 0; j < bank->n_items; j++)
    {
      slopes[j] = bank->items[j].a;
      difficulties[j] = bank->items[j].b;
      tailor_moments_add (&guessing, bank->items[j].c);
    }

  if (isnan (self->difficulty))
    self->difficulty = tailor_median (difficulties, bank->n_items);
  if (isnan (self->slope))
    self->slope = tailor_median (slopes, bank->n_items);
  if (isnan (self->guessing))
    self->guessing = tailor_moments_get_mean (&guessing);
}

/* For every kind but the best short form, an item has a merit of its own. */
static TailorAim *
rate_merits (const TailorSubset *self, gsize n, const TailorBank *bank, const TailorSeed *seed)
{
  g_autofree double *merits = g_new (double, n);
  TailorSubset complete = *self;
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_SUBSET, 0);
  if (tailor_subset_needs_parameters (self))
    tailor_subset_complete (&complete, bank);

  for (gsize j = 0; j < n; j++)
    switch (self->kind)
      {
      case TAILOR_SUBSET_ODD:
      case TAILOR_SUBSET_EVEN:
        merits[j] = j % 2 != (self->kind == TAILOR_SUBSET_ODD);
        break;
      case TAILOR_SUBSET_RANDOM:
      case TAILOR_SUBSET_OTHER:
        merits[j] = tailor_random_uniform (&random) * (self->kind == TAILOR_SUBSET_OTHER ? 1 : -1);
        break;
      case TAILOR_SUBSET_NEAREST:
        merits[j] = -fabs (bank->items[j].b - complete.difficulty);
        break;
      case TAILOR_SUBSET_DISCRIMINATING:
        merits[j] = bank->items[j].a;
        break;
      default:
        merits[j] = 0;
      }

  return tailor_aim_new_merit (merits, n);
}

guint32 *
tailor_subset_choose (const TailorSubset *self,
                      gsize n_source,
                      const TailorBank *bank,
                      const TailorSeed *seed)
{
  g_autoptr (TailorAim) aim = self->kind == TAILOR_SUBSET_BEST
                                  ? tailor_aim_new_precision (bank, 0, 1, NULL)
                                  : rate_merits (self, n_source, bank, seed);
  g_autofree gboolean *chosen = g_new0 (gboolean, n_source);
  guint32 *items = g_new (guint32, n_source);
  gsize n = 0;

  tailor_assemble_nested (aim, self->n_items, items, NULL);
  for (gsize j = 0; j < self->n_items; j++)
    chosen[items[j]] = TRUE;
  for (gsize j = 0; j < n_source; j++)
    if (chosen[j])
      items[n++] = j;

  return items;
}

TailorBank *
tailor_subset_new_standard (const TailorSubset *self)
{
  const double range = self->kind == TAILOR_SUBSET_UNIFORM ? self->range : 0;
  TailorBank *bank = tailor_bank_new (self->n_items);

  for (gsize j = 0; j < self->n_items; j++)
    {
      const double place = self->n_items > 1 ? j / (self->n_items - 1.0) - 0.5 : 0;

      bank->items[j] =
          (TailorItem){ self->slope, self->difficulty + range * place, self->guessing, 1 };
    }

  return bank;
}

/* Weighted sums over persons, of their proportions right. */
typedef struct
{
  double n;
  double sum;
  double squares;
} Sums;

/* @terms holds each person's weight, then each one's term of the sum, then of the squares. */
static Sums *
sum_by_item (const TailorAnswers *answers, const guint64 *rows, const double *terms)
{
  const gsize n = answers->n_persons, width = 64 * answers->stride;
  g_autofree double *columns = g_new (double, 3 * width);
  Sums *sums = g_new (Sums, answers->n_items);

  for (gsize power = 0; power < 3; power++)
    tailor_bits_sum_columns (rows, n, answers->stride, terms + power * n, columns + power * width);
  for (gsize j = 0; j < answers->n_items; j++)
    sums[j] = (Sums){ columns[j], columns[width + j], columns[2 * width + j] };

  return sums;
}

static TailorItem
rate_item (const Sums *right, const Sums *wrong)
{
  const double n = right->n + wrong->n;
  const double mean = (right->sum + wrong->sum) / n;
  const double sd = sqrt ((right->squares + wrong->squares) / n - mean * mean);
  double threshold, biserial;

  if (right->n == 0 || wrong->n == 0 || !(sd > 0))
    return (TailorItem){ NAN, NAN, 0, 1 };

  threshold = gsl_cdf_ugaussian_Pinv (wrong->n / n);
  biserial = (right->sum - mean * right->n) / (n * sd * gsl_ran_ugaussian_pdf (threshold));
  biserial = CLAMP (biserial, -0.99, 0.99);

  return (TailorItem){ 1.7 * biserial / sqrt (1 - biserial * biserial),
                       threshold / fmax (biserial, 0.1), 0, 1 };
}

/* As rate_item(), for a graded item: the biserial correlation becomes the polyserial (Olsson,
 * Drasgow & Dorans 1982). Empty categories are left out. */
static void
rate_item_with_points (TailorBank *bank,
                       const TailorAnswers *answers,
                       gsize index,
                       const double *terms)
{
  const gsize n = answers->n_persons;
  double counts[TAILOR_MAX_CATEGORIES] = { 0 }, thresholds[TAILOR_MAX_CATEGORIES];
  double points = 0, products = 0, densities = 0, below = 0, mean, polyserial;
  Sums all = { 0 };
  guint n_thresholds = 0;
  TailorItem item;

  for (gsize i = 0; i < n; i++)
    if (tailor_answers_get (answers, i, index) != TAILOR_MISSING)
      {
        const guint x = tailor_answers_get_points (answers, i, index);

        all = (Sums){ all.n + terms[i], all.sum + terms[n + i], all.squares + terms[2 * n + i] };
        counts[x] += terms[i];
        points += x * terms[i];
        products += x * terms[n + i];
      }
  for (guint x = 1; x <= answers->full_points[index]; x++)
    if ((below += counts[x - 1]) > 0 && below < all.n)
      {
        thresholds[n_thresholds] = gsl_cdf_ugaussian_Pinv (below / all.n);
        densities += gsl_ran_ugaussian_pdf (thresholds[n_thresholds]);
        n_thresholds += counts[x] > 0;
      }

  mean = all.sum / all.n;
  polyserial =
      (products - mean * points) / (all.n * sqrt (all.squares / all.n - mean * mean) * densities);
  if (!isfinite (polyserial))
    return;

  polyserial = CLAMP (polyserial, 0.01, 0.99);
  for (guint k = 0; k < n_thresholds; k++)
    thresholds[k] /= fmax (polyserial, 0.1);
  item = tailor_item_with_thresholds (TAILOR_ITEM_GRADED,
                                      1.7 * polyserial / sqrt (1 - polyserial * polyserial),
                                      thresholds, n_thresholds);
  tailor_bank_set_item (bank, index, &item);
}

TailorBank *
tailor_subset_rate_items (const TailorAnswers *answers, const double *weights)
{
  const gsize n = answers->n_persons;
  g_autofree double *terms = g_new (double, 3 * n);
  g_autofree double *shares = g_new (double, n);
  g_autofree Sums *right = NULL;
  g_autofree Sums *wrong = NULL;
  TailorBank *bank = tailor_bank_new (answers->n_items);

  tailor_answers_get_shares (answers, TAILOR_RIGHT, shares);
  for (gsize i = 0; i < n; i++)
    {
      const double score = isnan (shares[i]) ? 0 : shares[i];

      terms[i] = weights[i];
      terms[n + i] = weights[i] * score;
      terms[2 * n + i] = weights[i] * score * score;
    }
  right = sum_by_item (answers, answers->right, terms);
  wrong = sum_by_item (answers, answers->wrong, terms);

  for (gsize j = 0; j < answers->n_items; j++)
    {
      bank->items[j] = rate_item (&right[j], &wrong[j]);
      if (tailor_answers_get_full_points (answers, j) > 1)
        rate_item_with_points (bank, answers, j, terms);
    }

  return bank;
}
