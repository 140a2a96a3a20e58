#include "irt/checks/tailor-mean-squares.h"

#include "core/tailor-statistics.h"
#include "stats/tailor-residuals-kernel.h"

/* Residuals are held for so many persons at a time. */
#define BLOCK 512
#define ITEMS_PER_TASK 64
#define PAIRS_PER_TASK 2048
/* An answer's variance counts as at least this, as in mirt, so that one fluke cannot swamp the
 * outfit. */
#define MIN_VARIANCE 0.0031622777

/* Of one item's residuals. */
typedef struct
{
  double n;
  double sum;
  double squares;
} Sums;

typedef struct
{
  Sums all;
  Sums block; /* Of the persons in hand. */
  double variances;
  double ratios;
} ItemSums;

/* Among the persons who answered both items. */
typedef struct
{
  Sums first;
  Sums second;
  double products;
} PairSums;

typedef struct
{
  const TailorScoredSample *sample;
  const TailorItemPair *pairs;
  ItemSums *item_sums;
  PairSums *pair_sums;

  gsize first_person;
  gsize n_persons;
  /* By item, a row for the persons in hand. Both are 0 for a missing answer. */
  float *residuals;
  float *answered;
} Work;

static void
add_sums (Sums *self, const Sums *other)
{
  *self = (Sums){ self->n + other->n, self->sum + other->sum, self->squares + other->squares };
}

static TailorItemPoints
expect_points (const TailorItem *item, double theta)
{
  double right;

  if (item->model != TAILOR_ITEM_LOGISTIC)
    return tailor_item_expect_points (item, theta);

  right = tailor_item_probability (item, theta, NULL);

  return (TailorItemPoints){ .mean = right, .variance = right * (1 - right) };
}

static void
find_residuals (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *self = user_data;
  const TailorScoredSample *sample = self->sample;

  for (gsize j = first; j < end; j++)
    {
      ItemSums sums = self->item_sums[j];
      float *residuals = memset (self->residuals + j * BLOCK, 0, BLOCK * sizeof (float));
      float *answered = memset (self->answered + j * BLOCK, 0, BLOCK * sizeof (float));

      sums.block = (Sums){ 0 };
      for (gsize place = 0; place < self->n_persons && tailor_bits_get (sample->usable, j); place++)
        {
          const gsize i = self->first_person + place;
          TailorItemPoints model;
          double residual;

          if (tailor_answers_get (sample->answers, i, j) == TAILOR_MISSING)
            continue;
          model = expect_points (&sample->bank->items[j], sample->abilities[i]);
          model.variance = MAX (model.variance, MIN_VARIANCE);
          residual = tailor_scored_sample_get_category (sample, i, j) - model.mean;
          residuals[place] = residual;
          answered[place] = 1;
          add_sums (&sums.block, &(Sums){ 1, residual, residual * residual });
          sums.variances += model.variance;
          sums.ratios += residual * residual / model.variance;
        }
      add_sums (&sums.all, &sums.block);
      self->item_sums[j] = sums;
    }
}

/* The sums of the products of two rows, and of their squares. */
static Sums
multiply (const float *a, const float *b)
{
  float sum, squares;

  TAILOR_KERNEL_SELECT (tailor_multiply_residuals, tailor_isa_get ())
  (a, b, 1, BLOCK, &sum, &squares);

  return (Sums){ 0, sum, squares };
}

/* The sums of @item's residuals among those who answered the @other item too. */
static Sums
sum_shared (const Work *self, gsize item, gsize other)
{
  Sums sums;

  if (self->item_sums[other].block.n == self->n_persons)
    return self->item_sums[item].block;

  sums = multiply (self->residuals + item * BLOCK, self->answered + other * BLOCK);
  sums.n = multiply (self->answered + item * BLOCK, self->answered + other * BLOCK).sum;

  return sums;
}

static void
add_pairs (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *self = user_data;

  for (gsize p = first; p < end; p++)
    {
      const gsize j = self->pairs[p].first, k = self->pairs[p].second;
      const Sums of_first = sum_shared (self, j, k), of_second = sum_shared (self, k, j);
      PairSums *sums = &self->pair_sums[p];

      add_sums (&sums->first, &of_first);
      add_sums (&sums->second, &of_second);
      sums->products += multiply (self->residuals + j * BLOCK, self->residuals + k * BLOCK).sum;
    }
}

static double
correlate (const PairSums *sums)
{
  const Sums *a = &sums->first, *b = &sums->second;

  return tailor_ratio (
      a->n * sums->products - a->sum * b->sum,
      sqrt ((a->n * a->squares - a->sum * a->sum) * (b->n * b->squares - b->sum * b->sum)));
}

TailorMeanSquares *
tailor_mean_squares_find (const TailorScoredSample *sample,
                          TailorItemPair *pairs,
                          gsize n_pairs,
                          TailorContext *context)
{
  const gsize n_items = sample->bank->n_items, n_persons = sample->answers->n_persons;
  TailorMeanSquares *results = g_new (TailorMeanSquares, n_items);
  g_autofree ItemSums *item_sums = g_new0 (ItemSums, n_items);
  g_autofree PairSums *pair_sums = g_new0 (PairSums, n_pairs);
  float *rows = tailor_vector_new0 (float, 2 * n_items * BLOCK);
  Work work = { sample, pairs, item_sums, pair_sums, 0, 0, rows, rows + n_items * BLOCK };

  for (; work.first_person < n_persons; work.first_person += BLOCK)
    {
      work.n_persons = MIN (BLOCK, n_persons - work.first_person);
      tailor_parallel_for (context, n_items, ITEMS_PER_TASK, find_residuals, &work);
      tailor_parallel_for (context, n_pairs, PAIRS_PER_TASK, add_pairs, &work);
    }
  g_aligned_free (rows);

  for (gsize j = 0; j < n_items; j++)
    results[j] =
        (TailorMeanSquares){ tailor_ratio (item_sums[j].all.squares, item_sums[j].variances),
                             tailor_ratio (item_sums[j].ratios, item_sums[j].all.n) };
  for (gsize p = 0; p < n_pairs; p++)
    pairs[p].q3 = correlate (&pair_sums[p]);

  return results;
}
