#include "irt/checks/tailor-mean-squares.h"

#include "core/tailor-statistics.h"
#include "stats/tailor-residuals-kernel.h"

/* Residuals are held for so many persons at a time. */
#define BLOCK 512
/* Each task has a range of the items, and looks through all of a person's words for those. */
#define ITEM_TASKS 8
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
  double variances;
  double ratios;
} ItemSums;

/* An item of a pair, for the persons in hand. Both rows are 0 for a missing answer. */
typedef struct
{
  _Alignas(64) float residuals[BLOCK];
  float answered[BLOCK];
  Sums sums;
} Column;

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
  Column **columns; /* By item; NULL for one that is in no pair. */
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
add_answer (const Work *self, gsize place, gsize item)
{
  const TailorScoredSample *sample = self->sample;
  const gsize person = self->first_person + place;
  const TailorItemPoints model =
      expect_points (&sample->bank->items[item], sample->abilities[person]);
  const double variance = MAX (model.variance, MIN_VARIANCE);
  const double residual = tailor_scored_sample_get_category (sample, person, item) - model.mean;
  const Sums own = { 1, residual, residual * residual };
  ItemSums *sums = &self->item_sums[item];
  Column *column = self->columns[item];

  add_sums (&sums->all, &own);
  sums->variances += variance;
  sums->ratios += own.squares / variance;
  if (column == NULL)
    return;

  column->residuals[place] = residual;
  column->answered[place] = 1;
  add_sums (&column->sums, &own);
}

/* Takes the items of the words from @first to @end of a full row. */
static void
find_residuals (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *self = user_data;

  for (gsize place = 0; place < self->n_persons; place++)
    {
      const TailorAnswerRow row =
          tailor_answers_get_row (self->sample->answers, self->first_person + place);

      for (gsize w = 0; w < row.n_words && tailor_answer_row_get_place (&row, w) < end; w++)
        {
          const gsize in_row = tailor_answer_row_get_place (&row, w);

          if (in_row < first)
            continue;
          for (guint64 word = (row.right[w] | row.wrong[w]) & self->sample->usable[in_row];
               word != 0;)
            add_answer (self, place, 64 * in_row + tailor_bits_pop (&word));
        }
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
sum_shared (const Work *self, const Column *item, const Column *other)
{
  Sums sums;

  if (other->sums.n == self->n_persons)
    return item->sums;

  sums = multiply (item->residuals, other->answered);
  sums.n = multiply (item->answered, other->answered).sum;

  return sums;
}

static void
add_pairs (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *self = user_data;

  for (gsize p = first; p < end; p++)
    {
      const Column *j = self->columns[self->pairs[p].first];
      const Column *k = self->columns[self->pairs[p].second];
      PairSums *sums = &self->pair_sums[p];
      Sums of_first, of_second;

      if (j->sums.n == 0 || k->sums.n == 0 || (of_first = sum_shared (self, j, k)).n == 0)
        continue;

      of_second = sum_shared (self, k, j);
      add_sums (&sums->first, &of_first);
      add_sums (&sums->second, &of_second);
      sums->products += multiply (j->residuals, k->residuals).sum;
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
  g_autofree Column **columns = g_new0 (Column *, n_items);
  Column *room = tailor_vector_new0 (Column, MIN (n_items, 2 * n_pairs + 1));
  const gsize stride = sample->answers->stride;
  Work work = { sample, pairs, item_sums, pair_sums, .columns = columns };
  gsize n_columns = 0;

  for (gsize p = 0; p < 2 * n_pairs; p++)
    {
      const gsize item = p % 2 == 0 ? pairs[p / 2].first : pairs[p / 2].second;

      if (columns[item] == NULL)
        columns[item] = &room[n_columns++];
    }
  for (; work.first_person < n_persons && !tailor_context_is_cancelled (context);
       work.first_person += BLOCK)
    {
      work.n_persons = MIN (BLOCK, n_persons - work.first_person);
      tailor_parallel_for (context, stride, (stride + ITEM_TASKS - 1) / ITEM_TASKS, find_residuals,
                           &work);
      tailor_parallel_for (context, n_pairs, PAIRS_PER_TASK, add_pairs, &work);
      for (Column *column = room; column < room + n_columns; column++)
        if (column->sums.n > 0)
          memset (column, 0, sizeof *column);
    }
  g_aligned_free (room);

  for (gsize j = 0; j < n_items; j++)
    results[j] =
        (TailorMeanSquares){ tailor_ratio (item_sums[j].all.squares, item_sums[j].variances),
                             tailor_ratio (item_sums[j].ratios, item_sums[j].all.n) };
  for (gsize p = 0; p < n_pairs; p++)
    pairs[p].q3 = correlate (&pair_sums[p]);

  return results;
}
