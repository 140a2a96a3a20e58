#include "stats/tailor-item-analysis.h"

#include <math.h>

#include "core/tailor-statistics.h"
#include "stats/tailor-pair-kernel.h"

#define CELLS_IN_BLOCK (1 << 19)
#define ITEMS_IN_BLOCK 8

/* Sums over the pairs that an item is in. */
typedef struct
{
  double errors;
  double expected_errors;
  double covariances;
  double n_pairs;
} PairSums;

typedef struct
{
  TailorItemAnalysis *result;
  const TailorAnswers *answers;
  const TailorAnswers *columns;
  TailorContext *context;
  TailorCountBothKernel *count_both;
  guint32 *easiest_first;
  double *item_right;
  PairSums *sums; /* For each block of items, a row with every item. */
} Work;

static void
analyse_persons (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;

  for (gsize i = first; i < end; i++)
    {
      const guint64 *right = tailor_answers_right_row (work->answers, i);
      const guint64 *wrong = tailor_answers_wrong_row (work->answers, i);
      gsize n_wrong = 0, n_errors = 0;

      for (gsize k = 0; k < work->answers->n_items; k++)
        {
          n_errors += n_wrong * tailor_bits_get (right, work->easiest_first[k]);
          n_wrong += tailor_bits_get (wrong, work->easiest_first[k]);
        }
      work->result->person_errors[i] = n_errors;
      work->result->person_right[i] = tailor_answers_count_right (work->answers, i);
      work->result->person_answered[i] = work->result->person_right[i] + n_wrong;
    }
}

/* The point-biserial correlation: (mean₁ − mean₀) √(pq) / s. */
static double
correlate_with_rest (const Work *work, gsize item)
{
  const guint64 *rows[] = { tailor_answers_wrong_row (work->columns, item),
                            tailor_answers_right_row (work->columns, item) };
  double n[2] = { 0 }, sums[2] = { 0 }, squares = 0, total, variance;

  for (gsize passed = 0; passed < 2; passed++)
    for (gsize w = 0; w < work->columns->stride; w++)
      for (guint64 word = rows[passed][w]; word != 0;)
        {
          const gsize i = 64 * w + tailor_bits_pop (&word);
          const double others = work->result->person_answered[i] - 1;
          const double rest = (work->result->person_right[i] - passed) / MAX (others, 1);

          n[passed] += others > 0;
          sums[passed] += rest;
          squares += rest * rest;
        }

  total = n[0] + n[1];
  variance = squares / total - pow ((sums[0] + sums[1]) / total, 2);
  if (n[0] == 0 || n[1] == 0 || variance < 1e-10)
    return NAN;

  return CLAMP ((sums[1] / n[1] - sums[0] / n[0]) * sqrt (n[0] * n[1] / variance) / total, -1, 1);
}

static void
correlate_items (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;

  for (gsize j = first; j < end; j++)
    work->result->item_rest[j] = correlate_with_rest (work, j);
}

/* Among those who answered both items, the Guttman errors are the rarer of the two mixed patterns,
 * and their number under independence follows from the margins (Loevinger 1948; Mokken 1971). */
static PairSums
measure_pair (const Work *work, gsize j, gsize k)
{
  const TailorAnswers *columns = work->columns;
  const double n_persons = work->answers->n_persons;
  const guint64 *right_j = tailor_answers_right_row (columns, j),
                *right_k = tailor_answers_right_row (columns, k);
  const guint64 *wrong_j = tailor_answers_wrong_row (columns, j),
                *wrong_k = tailor_answers_wrong_row (columns, k);
  const gboolean all_j = work->result->item_answered[j] == n_persons,
                 all_k = work->result->item_answered[k] == n_persons;
  const double both = work->count_both (right_j, right_k, columns->stride);
  const double only_j =
      all_k ? work->item_right[j] - both : work->count_both (right_j, wrong_k, columns->stride);
  const double only_k =
      all_j ? work->item_right[k] - both : work->count_both (wrong_j, right_k, columns->stride);
  const double n =
      all_j   ? work->result->item_answered[k]
      : all_k ? work->result->item_answered[j]
              : both + only_j + only_k + work->count_both (wrong_j, wrong_k, columns->stride);
  const double errors = MIN (only_j, only_k), easier = both + MAX (only_j, only_k);

  if (n < 2)
    return (PairSums){ 0 };

  return (PairSums){ errors, (n - easier) * (both + errors) / n,
                     (both - easier * (both + errors) / n) / n, 1 };
}

static void
add_sums (PairSums *self, PairSums other)
{
  self->errors += other.errors;
  self->expected_errors += other.expected_errors;
  self->covariances += other.covariances;
  self->n_pairs += other.n_pairs;
}

static void
measure_pairs (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;
  const gsize n_items = work->answers->n_items;
  PairSums *sums = work->sums + first / ITEMS_IN_BLOCK * n_items;

  for (gsize k = first + 1; k < n_items && !tailor_context_is_cancelled (work->context); k++)
    for (gsize j = first; j < MIN (end, k); j++)
      {
        const PairSums pair = measure_pair (work, j, k);

        add_sums (&sums[j], pair);
        add_sums (&sums[k], pair);
      }
  tailor_context_report (work->context, 1 - pow (1 - (double) end / n_items, 2), NULL);
}

/* KR-20 = k / (k − 1) · (1 − Σpq / s²) (Kuder & Richardson 1937). */
static double
reliability (double n_items, double item_variances, double score_variance)
{
  return n_items > 1 && score_variance > 1e-9
             ? n_items / (n_items - 1) * (1 - item_variances / score_variance)
             : NAN;
}

static void
summarise (const Work *work)
{
  TailorItemAnalysis *self = work->result;
  const gsize n_items = work->answers->n_items, n_persons = work->answers->n_persons;
  double variances = 0, answered_variances = 0, n_answered = 0;
  TailorMoments scores = { 0 };
  PairSums all = { 0 };

  for (gsize j = 0; j < n_items; j++)
    {
      const double p = work->item_right[j] / n_persons;
      PairSums item = { 0 };

      for (gsize block = 0; block <= j / ITEMS_IN_BLOCK; block++)
        add_sums (&item, work->sums[block * n_items + j]);
      add_sums (&all, item);
      self->item_h[j] = 1 - tailor_ratio (item.errors, item.expected_errors);
      variances += p * (1 - p);
      n_answered += self->item_answered[j] > 0;
      answered_variances +=
          self->item_answered[j] > 0 ? self->item_share[j] * (1 - self->item_share[j]) : 0;
    }
  for (gsize i = 0; i < n_persons; i++)
    tailor_moments_add (&scores, self->person_right[i]);

  self->h = 1 - tailor_ratio (all.errors, all.expected_errors);
  self->kr20 = reliability (n_items, variances, scores.squares / n_persons);
  self->kr20_answered = reliability (n_answered, answered_variances,
                                     answered_variances
                                         + n_answered * (n_answered - 1)
                                               * tailor_ratio (all.covariances, all.n_pairs));
}

static void
count_items (const Work *work)
{
  TailorItemAnalysis *self = work->result;
  const gsize n_items = work->answers->n_items;
  g_autofree double *difficulties = g_new (double, n_items);

  for (gsize j = 0; j < n_items; j++)
    {
      work->item_right[j] = tailor_answers_count_right (work->columns, j);
      self->item_answered[j] = work->item_right[j] + tailor_answers_count_wrong (work->columns, j);
      self->item_share[j] = tailor_ratio (work->item_right[j], self->item_answered[j]);
      difficulties[j] = -self->item_share[j];
    }
  tailor_order (difficulties, n_items, work->easiest_first);
}

TailorItemAnalysis *
tailor_item_analysis_new (const TailorAnswers *answers, TailorContext *context, GError **error)
{
  const gsize n_items = answers->n_items, n_persons = answers->n_persons;
  g_autoptr (TailorItemAnalysis) self = g_new (TailorItemAnalysis, 1);
  g_autoptr (TailorAnswers) columns = tailor_answers_transpose (answers);
  g_autofree guint32 *order = g_new (guint32, n_items);
  g_autofree double *item_right = g_new (double, n_items);
  g_autofree PairSums *sums = g_new0 (PairSums, (n_items / ITEMS_IN_BLOCK + 1) * n_items);
  Work work = { self,
                answers,
                columns,
                context,
                TAILOR_KERNEL_SELECT (tailor_count_both, tailor_isa_get ()),
                order,
                item_right,
                sums };

  *self = (TailorItemAnalysis){ g_new (double, n_items),   g_new (double, n_items),
                                g_new (double, n_items),   g_new (double, n_items),
                                g_new (double, n_persons), g_new (double, n_persons),
                                g_new (double, n_persons) };
  count_items (&work);
  tailor_parallel_for (context, n_persons, CELLS_IN_BLOCK / MAX (n_items, 1), analyse_persons,
                       &work);
  tailor_parallel_for (context, n_items, CELLS_IN_BLOCK / MAX (n_persons, 1) + 1, correlate_items,
                       &work);
  tailor_parallel_for (context, n_items, ITEMS_IN_BLOCK, measure_pairs, &work);
  if (!tailor_context_check (context, error))
    return NULL;

  summarise (&work);

  return g_steal_pointer (&self);
}

void
tailor_item_analysis_free (TailorItemAnalysis *self)
{
  g_free (self->item_answered);
  g_free (self->item_share);
  g_free (self->item_rest);
  g_free (self->item_h);
  g_free (self->person_right);
  g_free (self->person_answered);
  g_free (self->person_errors);
  g_free (self);
}
