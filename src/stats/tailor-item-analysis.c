#include "stats/tailor-item-analysis.h"

#include <math.h>

#include "core/tailor-statistics.h"
#include "data/tailor-steps.h"
#include "stats/tailor-guttman-errors.h"
#include "stats/tailor-item-pairs.h"
#include "stats/tailor-rest-kernel.h"

#define ANSWERS_IN_BLOCK (1 << 19)
/* Rest scores are weighted as if the signal were at least this, so that they differ even in noise.
 */
#define MIN_SIGNAL 0.05
#define MIN_ANSWERS 5
/* So many persons show well enough whether the ablest do better on an item. */
#define MAX_COMPARED 20000

typedef struct
{
  TailorItemAnalysis *result;
  const TailorAnswers *answers;
  const guint32 *first_step; /* Of each item, and last their number. */
  double *step_passed;
  double *rest_weights;  /* By person, and padded like the model's surplus. */
  guint64 *has_rest;     /* A bit for each person who has two answers or more. */
  TailorPairSums *pairs; /* By item. */
} Work;

/* Where persons answered different items, one with very few answers gets no correlation and no H,
 * and counts in no Guttman error. Two answers always correlate at 1 or -1, and an item that one
 * person answered is easy just if they passed it. */
static gboolean
is_scarce (const TailorItemAnalysis *self, gsize item)
{
  return self->item_answered[item] < MIN_ANSWERS && self->design->kind != TAILOR_DESIGN_COMPLETE;
}

/* A person's rest score for an item is their level, as their other answers show it: those answers'
 * surplus times this weight. With complete answers it rises evenly with the number right of the
 * other items. It is 0 for a person without other answers. */
static double
get_rest_weight (const TailorItemAnalysis *self, gsize person)
{
  const double n_others = self->person_answered[person] - 1;

  return n_others > 0 ? 1 / (n_others + 1 / MAX (self->model->signal, MIN_SIGNAL)) : 0;
}

static void
count_persons (const Work *work)
{
  TailorItemAnalysis *self = work->result;
  const TailorAnswers *answers = work->answers;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      gsize possible = tailor_answers_count_answered (answers, i);

      self->person_answered[i] = possible;
      self->person_right[i] = tailor_answers_sum_points (answers, i);
      for (TailorWalk at = tailor_answers_walk (answers, i);
           answers->points != NULL && tailor_walk_next (&at);)
        possible += answers->full_points[at.item] - 1;
      self->person_possible[i] = possible;
      self->n_answers += self->person_answered[i];
      work->rest_weights[i] = get_rest_weight (self, i);
      if (work->rest_weights[i] > 0)
        tailor_bits_set (work->has_rest, i);
    }
}

/* Over the persons who answered an item and have a rest score. */
typedef struct
{
  gsize n;
  gsize points;
  gsize squares; /* Of the points. */
  TailorRestSums rest;
} ItemSums;

/* Pearson's correlation, which for a right-or-wrong item is the point-biserial. */
static double
correlate (const ItemSums *sums)
{
  const double n = sums->n, own_mean = sums->points / n, rest_mean = sums->rest.rests / n;
  const double own_variance = sums->squares / n - own_mean * own_mean;
  const double rest_variance = sums->rest.squares / n - rest_mean * rest_mean;

  if (!(own_variance > 1e-12 && rest_variance > 1e-12))
    return NAN;

  return CLAMP ((sums->rest.products / n - own_mean * rest_mean)
                    / sqrt (own_variance * rest_variance),
                -1, 1);
}

/* KR-20 = k / (k − 1) · (1 − Σpq / s²) (Kuder & Richardson 1937). With the items'
 * variances for pq it is Cronbach's alpha. */
static double
compute_kr20 (double n_items, double item_variances, double score_variance)
{
  return n_items > 1 && score_variance > 1e-9
             ? n_items / (n_items - 1) * (1 - item_variances / score_variance)
             : NAN;
}

/* The variance of the points of @item among @n persons, of whom any without an answer have none.
 * The square of k points is the sum of the first k odd numbers. */
static double
compute_variance (const Work *work, gsize item, double n)
{
  double sum = 0, squares = 0;

  for (gsize s = work->first_step[item]; s < work->first_step[item + 1]; s++)
    {
      sum += work->step_passed[s];
      squares += (2.0 * (s - work->first_step[item]) + 1) * work->step_passed[s];
    }

  return tailor_ratio (squares, n) - pow (tailor_ratio (sum, n), 2);
}

/* Alpha of @n_items, if each of their pairs had the mean covariance of the @pairs that were seen.
 */
static double
compute_alpha (double n_items, double variances, double covariances, double n_pairs)
{
  return compute_kr20 (n_items, variances,
                       variances + n_items * (n_items - 1) * tailor_ratio (covariances, n_pairs));
}

static void
summarise (const Work *work)
{
  TailorItemAnalysis *self = work->result;
  const gsize n_items = work->answers->n_items, n_persons = work->answers->n_persons;
  const TailorPairSums *items = work->pairs;
  double variances = 0, answered_variances = 0, n_answered = 0;
  /* Nothing says how the items of unlinked sets would go together. */
  const gboolean is_linked = self->design->n_linked_sets <= 1;
  TailorMoments scores = { 0 };
  TailorPairSums all = { 0 };

  for (gsize j = 0; j < n_items; j++)
    {
      tailor_pair_sums_add (&all, items[j]);
      self->item_h[j] = 1 - tailor_ratio (items[j].errors, items[j].expected_errors);
      if (is_scarce (self, j))
        self->item_h[j] = self->item_rest[j] = NAN;
      variances += compute_variance (work, j, n_persons);
      n_answered += self->item_answered[j] > 0;
      answered_variances += self->item_answered[j] > 0 ? self->item_variance[j] : 0;
    }
  for (gsize i = 0; i < n_persons; i++)
    tailor_moments_add (&scores, self->person_right[i]);

  self->h = 1 - tailor_ratio (all.errors, all.expected_errors);
  self->kr20 = self->design->kind == TAILOR_DESIGN_COMPLETE
                   ? compute_kr20 (n_items, variances, scores.squares / n_persons)
                   : self->model->reliability;
  self->kr20_answered =
      is_linked ? compute_alpha (n_answered, answered_variances, all.covariances, all.n_pairs)
                : NAN;
  /* The sums over all items have every pair twice. */
  for (gsize j = 0; j < n_items; j++)
    self->item_alpha[j] =
        is_linked ? compute_alpha (n_answered - 1, answered_variances - self->item_variance[j],
                                   all.covariances - 2 * items[j].covariances,
                                   all.n_pairs - 2 * items[j].n_pairs)
                  : NAN;
}

/* Both ways to sum an item also fill in its number of answers, and the passes of its steps. This
 * one is for dense answers without partial credit. */
static ItemSums
sum_bits (const Work *work, gsize item)
{
  TailorItemAnalysis *self = work->result;
  const TailorAnswers *columns = self->columns->transposed;
  const TailorItemRows rows = { tailor_answers_right_row (columns, item),
                                tailor_answers_wrong_row (columns, item) };
  TailorCountBothKernel *count_both = TAILOR_KERNEL_SELECT (tailor_count_both, tailor_isa_get ());
  TailorSumRestsKernel *sum_rests = TAILOR_KERNEL_SELECT (tailor_sum_rests, tailor_isa_get ());
  const gsize n_right = count_both (rows.right, work->has_rest, columns->stride);

  self->item_answered[item] = tailor_answers_count_answered (columns, item);
  work->step_passed[item] = tailor_answers_count_right (columns, item);

  return (ItemSums){ n_right + count_both (rows.wrong, work->has_rest, columns->stride), n_right,
                     n_right,
                     sum_rests (rows, columns->stride, self->model->easiness[item],
                                self->model->surplus, work->rest_weights) };
}

static ItemSums
sum_column (const Work *work, gsize item, TailorItemColumn *column)
{
  TailorItemAnalysis *self = work->result;
  const double easiness = self->model->easiness[item];
  ItemSums sums = { 0 };

  tailor_column_reader_read (self->columns, item, column);
  self->item_answered[item] = column->n;
  for (gsize s = work->first_step[item]; s < work->first_step[item + 1]; s++)
    {
      const guint8 failing_points = s - work->first_step[item];
      guint32 n_passed = 0;

#pragma omp simd reduction(+ : n_passed)
      for (gsize k = 0; k < column->n; k++)
        n_passed += column->points[k] > failing_points;
      work->step_passed[s] = n_passed;
    }

  for (gsize k = 0; k < column->n; k++)
    {
      const gsize i = column->persons[k];
      const gint64 points = column->points[k];
      const double rest = (self->model->surplus[i] - (points - easiness)) * work->rest_weights[i];

      if (work->rest_weights[i] <= 0)
        continue;
      sums.n++;
      sums.points += points;
      sums.squares += points * points;
      sums.rest.rests += rest;
      sums.rest.squares += rest * rest;
      sums.rest.products += points * rest;
    }

  return sums;
}

static void
analyse_items (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;
  TailorItemAnalysis *self = work->result;
  const gboolean by_bits = work->answers->shape == NULL && work->answers->points == NULL;
  g_auto (TailorItemColumn) column = { 0 };

  for (gsize j = first; j < end; j++)
    {
      const ItemSums sums = by_bits ? sum_bits (work, j) : sum_column (work, j, &column);
      double points = 0;

      for (gsize s = work->first_step[j]; s < work->first_step[j + 1]; s++)
        points += work->step_passed[s];
      self->item_share[j] = tailor_ratio (
          points, self->item_answered[j] * tailor_answers_get_full_points (work->answers, j));
      self->item_variance[j] = compute_variance (work, j, self->item_answered[j]);
      self->item_rest[j] = correlate (&sums);
    }
}

/* Returns: (transfer full): by step. A step lies as far from its item's easiness as it does in the
 * answers given. */
static double *
find_difficulties (const Work *work)
{
  const TailorItemAnalysis *self = work->result;
  double *difficulties = g_new (double, work->first_step[work->answers->n_items]);

  for (gsize j = 0; j < work->answers->n_items; j++)
    {
      const gsize first = work->first_step[j], end = work->first_step[j + 1];

      for (gsize s = first; s < end; s++)
        difficulties[s] = is_scarce (self, j)
                              ? NAN
                              : self->item_share[j]
                                    - tailor_ratio (work->step_passed[s], self->item_answered[j])
                                    - self->model->easiness[j] / (end - first);
    }

  return difficulties;
}

/* An item of a person's booklet that they left out counts as wrong. The items' variances are their
 * mean squares less their squared means, and only the means are needed item by item. */
static void
analyse_booklets (TailorItemAnalysis *self, const TailorAnswers *answers)
{
  const TailorBooklets *design = self->design;
  const gsize n_items = answers->n_items;
  g_autofree guint32 *sums = g_new0 (guint32, design->n_booklets * n_items);
  g_autofree double *squares = g_new0 (double, design->n_booklets);
  g_autofree TailorMoments *scores = g_new0 (TailorMoments, design->n_booklets);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const guint32 b = design->booklet_of_person[i];
      gsize score = 0, own_squares = 0;

      if (b == TAILOR_UNPLACED)
        continue;

      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        if (tailor_bits_get (design->booklet_items + b * design->stride, at.item))
          {
            const gsize points = tailor_walk_get_points (&at);

            score += points;
            own_squares += points * points;
            sums[b * n_items + at.item] += points;
          }
      squares[b] += own_squares;
      tailor_moments_add (&scores[b], score);
    }

  self->booklet_kr20 = g_new (double, design->n_booklets);
  self->booklet_right = g_new (double, design->n_booklets);
  for (gsize b = 0; b < design->n_booklets; b++)
    {
      double variances = squares[b] / scores[b].n;

      for (gsize j = 0; j < n_items; j++)
        if (tailor_bits_get (design->booklet_items + b * design->stride, j))
          variances -= pow ((double) sums[b * n_items + j] / scores[b].n, 2);
      self->booklet_kr20[b] = compute_kr20 (design->booklet_sizes[b].n_items, variances,
                                            scores[b].squares / scores[b].n);
      self->booklet_right[b] = scores[b].mean;
    }
}

/* Finds the design, fits the model, and leaves the arrays unfilled. */
static TailorItemAnalysis *
begin_analysis (const TailorAnswers *answers, const TailorContext *context)
{
  TailorItemAnalysis *self = g_new0 (TailorItemAnalysis, 1);

  self->answers = tailor_answers_ref (answers);
  self->columns = tailor_column_reader_new (answers);
  self->design = tailor_booklets_find (answers);
  self->model = tailor_score_model_fit (self->columns, self->design->n_linked_sets, context);
  self->item_answered = g_new (double, answers->n_items);
  self->item_share = g_new (double, answers->n_items);
  self->item_rest = g_new (double, answers->n_items);
  self->item_h = g_new (double, answers->n_items);
  self->item_variance = g_new (double, answers->n_items);
  self->item_alpha = g_new (double, answers->n_items);
  self->person_possible = g_new (double, answers->n_persons);
  self->person_right = g_new (double, answers->n_persons);
  self->person_answered = g_new (double, answers->n_persons);
  self->person_errors = g_new (double, answers->n_persons);
  self->person_pairs = g_new (double, answers->n_persons);

  return self;
}

TailorItemAnalysis *
tailor_item_analysis_new (const TailorAnswers *answers, TailorContext *context, GError **error)
{
  const gsize n_items = answers->n_items, n_persons = answers->n_persons;
  g_autoptr (TailorItemAnalysis) self = begin_analysis (answers, context);
  g_autofree guint32 *first_step = tailor_steps_list_first (answers);
  g_autofree double *step_passed = g_new (double, first_step[n_items]);
  g_autofree double *rest_weights = g_new0 (double, 64 * tailor_bits_words (n_persons));
  g_autofree guint64 *has_rest = g_new0 (guint64, tailor_bits_words (n_persons));
  g_autofree TailorPairSums *pairs = g_new (TailorPairSums, n_items);
  g_autofree double *difficulties = NULL;
  Work work = { self, answers, first_step, step_passed, rest_weights, has_rest, pairs };

  count_persons (&work);
  tailor_parallel_for (context, n_items,
                       ANSWERS_IN_BLOCK * n_items / ((gsize) self->n_answers + 1) + 1,
                       analyse_items, &work);
  if (!tailor_context_check (context, error))
    return NULL;

  difficulties = find_difficulties (&work);
  tailor_guttman_errors_count (answers, difficulties, self->person_errors, self->person_pairs,
                               context);
  self->pairs_are_sampled = tailor_item_pairs_sum (self->columns, pairs, context);
  if (!tailor_context_check (context, error))
    return NULL;

  summarise (&work);
  if (self->design->kind == TAILOR_DESIGN_BOOKLETS)
    analyse_booklets (self, answers);

  return g_steal_pointer (&self);
}

void
tailor_item_analysis_free (TailorItemAnalysis *self)
{
  tailor_column_reader_free (self->columns);
  tailor_booklets_free (self->design);
  tailor_score_model_free (self->model);
  g_free (self->item_answered);
  g_free (self->item_share);
  g_free (self->item_rest);
  g_free (self->item_h);
  g_free (self->item_variance);
  g_free (self->item_alpha);
  g_free (self->person_possible);
  tailor_answers_unref (self->answers);
  g_free (self->person_right);
  g_free (self->person_answered);
  g_free (self->person_errors);
  g_free (self->person_pairs);
  g_free (self->booklet_kr20);
  g_free (self->booklet_right);
  g_free (self);
}

double
tailor_item_analysis_get_rest (const TailorItemAnalysis *self,
                               gsize person,
                               gsize item,
                               guint points)
{
  const double own_surplus = points - self->model->easiness[item];

  return (self->model->surplus[person] - own_surplus) * get_rest_weight (self, person);
}

/* Fills @rests and @points for the persons who answered @item, or for an even sample of
 * MAX_COMPARED of them. Returns their number. */
static gsize
gather_rest_scores (const TailorItemAnalysis *self, gsize item, double *rests, guint8 *points)
{
  const gsize step = 1 + (gsize) self->item_answered[item] / MAX_COMPARED;
  g_auto (TailorItemColumn) column = { 0 };
  gsize n = 0;

  tailor_column_reader_read (self->columns, item, &column);
  for (gsize k = 0; k < column.n; k += step, n++)
    {
      points[n] = column.points[k];
      rests[n] = tailor_item_analysis_get_rest (self, column.persons[k], item, column.points[k]);
    }

  return n;
}

double
tailor_item_analysis_compare_ablest (const TailorItemAnalysis *self, gsize item, double *gain)
{
  const gsize room = MIN (self->item_answered[item], MAX_COMPARED);
  g_autofree double *rests = g_new (double, room);
  g_autofree guint8 *points = g_new (guint8, room);
  g_autofree guint32 *order = g_new (guint32, room);
  const gsize n = gather_rest_scores (self, item, rests, points);
  const double full = tailor_answers_get_full_points (self->answers, item);
  double n_ablest = 0, ablest_right = 0, others_right = 0, lowest_ablest;

  /* Equal rest scores may differ in their last bits, and belong to one group. */
  tailor_order (rests, n, order);
  lowest_ablest = rests[order[n * 9 / 10]] - 1e-9;
  for (gsize i = 0; i < n; i++)
    if (rests[i] >= lowest_ablest)
      {
        n_ablest++;
        ablest_right += points[i];
      }
    else
      others_right += points[i];

  *gain = (ablest_right / n_ablest - tailor_ratio (others_right, n - n_ablest)) / full;

  return *gain * full
         / sqrt (self->item_variance[item] * (1 / n_ablest + tailor_ratio (1, n - n_ablest)));
}
