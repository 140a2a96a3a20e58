#include "stats/tailor-item-analysis.h"

#include <math.h>

#include "core/tailor-statistics.h"
#include "data/tailor-steps.h"
#include "stats/tailor-pair-kernel.h"

#define CELLS_IN_BLOCK (1 << 19)
#define ITEMS_IN_BLOCK 8
/* Rest scores are weighted as if the signal were at least this, so that they differ even in noise.
 */
#define MIN_SIGNAL 0.05
/* So many persons show well enough whether the ablest do better on an item. */
#define MAX_COMPARED 20000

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
  TailorCountPairKernel *count_pair;
  const TailorAnswers *steps;
  const TailorAnswers *step_columns;
  const guint32 *first_step; /* Of each item, and last their number. */
  guint32 *easiest_first;    /* The steps. */
  double *step_passed;
  double *rest_weights;
  PairSums *sums; /* For each block of items, a row with every item. */
} Work;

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
analyse_persons (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;

  for (gsize i = first; i < end; i++)
    {
      const guint64 *right = tailor_answers_right_row (work->steps, i);
      const guint64 *wrong = tailor_answers_wrong_row (work->steps, i);
      gsize n_wrong = 0, n_errors = 0;

      for (gsize k = 0; k < work->steps->n_items; k++)
        {
          n_errors += n_wrong * tailor_bits_get (right, work->easiest_first[k]);
          n_wrong += tailor_bits_get (wrong, work->easiest_first[k]);
        }
      work->result->person_errors[i] = n_errors;
      work->result->person_right[i] = tailor_answers_count_right (work->steps, i);
      work->result->person_possible[i] = work->result->person_right[i] + n_wrong;
      work->result->person_answered[i] = tailor_answers_count_right (work->answers, i)
                                         + tailor_answers_count_wrong (work->answers, i);
      work->rest_weights[i] = get_rest_weight (work->result, i);
    }
}

/* Pearson's correlation, which for a right-or-wrong item is the point-biserial. */
static double
correlate_with_rest (const Work *work, gsize item)
{
  const TailorScoreModel *model = work->result->model;
  const guint64 *rows[] = { tailor_answers_wrong_row (work->columns, item),
                            tailor_answers_right_row (work->columns, item) };
  const guint8 *partial = work->answers->points != NULL ? work->answers->points + item : NULL;
  double n = 0, own = 0, own_squares = 0, rests = 0, rest_squares = 0, products = 0;
  double own_variance, rest_variance;

  for (gsize passed = 0; passed < 2; passed++)
    for (gsize w = 0; w < work->columns->stride; w++)
      for (guint64 word = rows[passed][w]; word != 0;)
        {
          const gsize i = 64 * w + tailor_bits_pop (&word);
          const double points = partial != NULL ? partial[i * work->answers->n_items] : passed;
          const double rest =
              (model->surplus[i] - (points - model->easiness[item])) * work->rest_weights[i];

          if (work->rest_weights[i] == 0)
            continue;
          n++;
          own += points;
          own_squares += points * points;
          rests += rest;
          rest_squares += rest * rest;
          products += points * rest;
        }

  own_variance = own_squares / n - pow (own / n, 2);
  rest_variance = rest_squares / n - pow (rests / n, 2);
  if (!(own_variance > 1e-12 && rest_variance > 1e-12))
    return NAN;

  return CLAMP ((products / n - own * rests / (n * n)) / sqrt (own_variance * rest_variance), -1,
                1);
}

static void
correlate_items (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;

  for (gsize j = first; j < end; j++)
    work->result->item_rest[j] = correlate_with_rest (work, j);
}

static TailorItemRows
get_rows (const Work *work, gsize step)
{
  return (TailorItemRows){ tailor_answers_right_row (work->step_columns, step),
                           tailor_answers_wrong_row (work->step_columns, step) };
}

/* Counts the steps @s of item @j and @t of item @k. Where an item was answered by everyone, its
 * totals save counting. */
static TailorPairCounts
count_pair (const Work *work, gsize j, gsize s, gsize k, gsize t)
{
  const gsize stride = work->columns->stride;
  const double *answered = work->result->item_answered;
  const gboolean all_j = answered[j] == work->answers->n_persons;
  const gboolean all_k = answered[k] == work->answers->n_persons;
  const TailorItemRows first = get_rows (work, s), second = get_rows (work, t);
  gsize both;

  if (!all_j && !all_k)
    return work->count_pair (first, second, stride);

  both = work->count_both (first.right, second.right, stride);

  return (TailorPairCounts){
    .n = MIN (answered[j], answered[k]),
    .both_right = both,
    .first_right = all_k ? (gsize) work->step_passed[s]
                         : both + work->count_both (first.right, second.wrong, stride),
    .second_right = all_j ? (gsize) work->step_passed[t]
                          : both + work->count_both (first.wrong, second.right, stride),
  };
}

/* The Guttman errors are the rarer of the two mixed patterns, and their number under independence
 * follows from the margins (Loevinger 1948; Mokken 1971). */
static PairSums
measure_pair (TailorPairCounts counts)
{
  const double n = counts.n;
  const double easier_right = MAX (counts.first_right, counts.second_right);
  const double harder_right = MIN (counts.first_right, counts.second_right);

  if (n < 2)
    return (PairSums){ 0 };

  return (PairSums){
    .errors = harder_right - counts.both_right,
    .expected_errors = (n - easier_right) * harder_right / n,
    .covariances = (counts.both_right - easier_right * harder_right / n) / n,
    .n_pairs = 1,
  };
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
        PairSums pair = { 0 };

        for (gsize s = work->first_step[j]; s < work->first_step[j + 1]; s++)
          for (gsize t = work->first_step[k]; t < work->first_step[k + 1]; t++)
            add_sums (&pair, measure_pair (count_pair (work, j, s, k, t)));
        pair.n_pairs = MIN (pair.n_pairs, 1);
        add_sums (&sums[j], pair);
        add_sums (&sums[k], pair);
      }
  tailor_context_report (work->context, 1 - pow (1 - (double) end / n_items, 2), NULL);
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
  g_autofree PairSums *items = g_new0 (PairSums, n_items);
  double variances = 0, answered_variances = 0, n_answered = 0;
  /* Nothing says how the items of unlinked sets would go together. */
  const gboolean is_linked = self->design->n_linked_sets <= 1;
  TailorMoments scores = { 0 };
  PairSums all = { 0 };

  for (gsize j = 0; j < n_items; j++)
    {
      for (gsize block = 0; block <= j / ITEMS_IN_BLOCK; block++)
        add_sums (&items[j], work->sums[block * n_items + j]);
      add_sums (&all, items[j]);
      self->item_h[j] = 1 - tailor_ratio (items[j].errors, items[j].expected_errors);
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

static void
count_items (const Work *work)
{
  TailorItemAnalysis *self = work->result;
  g_autofree double *difficulties = g_new (double, work->steps->n_items);

  for (gsize j = 0; j < work->answers->n_items; j++)
    {
      const gsize first = work->first_step[j], end = work->first_step[j + 1];
      const double n = tailor_answers_count_right (work->columns, j)
                       + tailor_answers_count_wrong (work->columns, j);
      double points = 0;

      for (gsize s = first; s < end; s++)
        {
          work->step_passed[s] = tailor_answers_count_right (work->step_columns, s);
          points += work->step_passed[s];
        }
      self->item_answered[j] = n;
      self->item_share[j] = tailor_ratio (points, n * (end - first));
      self->item_variance[j] = compute_variance (work, j, n);
      self->n_answers += n;

      /* A step lies as far from its item's easiness as it does in the answers given. */
      for (gsize s = first; s < end; s++)
        difficulties[s] = self->item_share[j] - tailor_ratio (work->step_passed[s], n)
                          - self->model->easiness[j] / (end - first);
    }
  tailor_order (difficulties, work->steps->n_items, work->easiest_first);
}

/* An item of a person's booklet that they left out counts as wrong. */
static void
analyse_booklets (TailorItemAnalysis *self, const TailorAnswers *answers)
{
  const TailorBooklets *design = self->design;
  const gsize n_items = answers->n_items;
  g_autofree double *sums = g_new0 (double, design->n_booklets *n_items);
  g_autofree double *squares = g_new0 (double, design->n_booklets *n_items);
  g_autofree TailorMoments *scores = g_new0 (TailorMoments, design->n_booklets);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const guint32 b = design->booklet_of_person[i];
      gsize score = 0;

      if (b == TAILOR_UNPLACED)
        continue;

      for (gsize w = 0; w < design->stride; w++)
        for (guint64 word = design->booklet_items[b * design->stride + w]; word != 0;)
          {
            const gsize j = 64 * w + tailor_bits_pop (&word);
            const guint points = tailor_answers_get_points (answers, i, j);

            score += points;
            sums[b * n_items + j] += points;
            squares[b * n_items + j] += points * points;
          }
      tailor_moments_add (&scores[b], score);
    }

  self->booklet_kr20 = g_new (double, design->n_booklets);
  self->booklet_right = g_new (double, design->n_booklets);
  for (gsize b = 0; b < design->n_booklets; b++)
    {
      double variances = 0;

      for (gsize j = 0; j < n_items; j++)
        variances +=
            squares[b * n_items + j] / scores[b].n - pow (sums[b * n_items + j] / scores[b].n, 2);
      self->booklet_kr20[b] = compute_kr20 (design->booklet_sizes[b].n_items, variances,
                                            scores[b].squares / scores[b].n);
      self->booklet_right[b] = scores[b].mean;
    }
}

/* Returns: (transfer full): where each item's steps begin, and last their number. */
static guint32 *
list_first_steps (const TailorAnswers *answers)
{
  guint32 *first = g_new0 (guint32, answers->n_items + 1);

  for (gsize j = 0; j < answers->n_items; j++)
    first[j + 1] = first[j] + tailor_answers_get_full_points (answers, j);

  return first;
}

/* Finds the design, fits the model, and leaves the arrays unfilled. */
static TailorItemAnalysis *
begin_analysis (const TailorAnswers *answers, const TailorContext *context)
{
  TailorItemAnalysis *self = g_new0 (TailorItemAnalysis, 1);

  self->answers = tailor_answers_ref (answers);
  self->columns = tailor_answers_transpose (answers);
  self->design = tailor_booklets_find (answers);
  self->model =
      tailor_score_model_fit (answers, self->columns, self->design->n_linked_sets, context);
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

  return self;
}

TailorItemAnalysis *
tailor_item_analysis_new (const TailorAnswers *answers, TailorContext *context, GError **error)
{
  const gsize n_items = answers->n_items, n_persons = answers->n_persons;
  g_autoptr (TailorItemAnalysis) self = begin_analysis (answers, context);
  g_autoptr (TailorAnswers) steps = tailor_answers_split_steps (answers);
  g_autoptr (TailorAnswers) step_columns =
      steps == answers ? tailor_answers_ref (self->columns) : tailor_answers_transpose (steps);
  g_autofree guint32 *first_step = list_first_steps (answers);
  g_autofree guint32 *easiest_first = g_new (guint32, steps->n_items);
  g_autofree double *step_passed = g_new (double, steps->n_items);
  g_autofree double *rest_weights = g_new0 (double, n_persons);
  g_autofree PairSums *sums = g_new0 (PairSums, (n_items / ITEMS_IN_BLOCK + 1) * n_items);
  Work work = {
    .result = self,
    .answers = answers,
    .columns = self->columns,
    .context = context,
    .count_both = TAILOR_KERNEL_SELECT (tailor_count_both, tailor_isa_get ()),
    .count_pair = TAILOR_KERNEL_SELECT (tailor_count_pair, tailor_isa_get ()),
    .easiest_first = easiest_first,
    .steps = steps,
    .step_columns = step_columns,
    .first_step = first_step,
    .step_passed = step_passed,
    .rest_weights = rest_weights,
    .sums = sums,
  };

  count_items (&work);
  tailor_parallel_for (context, n_persons, CELLS_IN_BLOCK / MAX (n_items, 1), analyse_persons,
                       &work);
  tailor_parallel_for (context, n_items, CELLS_IN_BLOCK / MAX (n_persons, 1) + 1, correlate_items,
                       &work);
  tailor_parallel_for (context, n_items, ITEMS_IN_BLOCK, measure_pairs, &work);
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
  tailor_answers_unref (self->columns);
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
  g_free (self->booklet_kr20);
  g_free (self->booklet_right);
  g_free (self);
}

double
tailor_item_analysis_get_rest (const TailorItemAnalysis *self, gsize person, gsize item)
{
  const double own_surplus =
      tailor_answers_get_points (self->answers, person, item) - self->model->easiness[item];

  return (self->model->surplus[person] - own_surplus) * get_rest_weight (self, person);
}

/* Fills @rests and @points for the persons who answered @item, or for an even sample of
 * MAX_COMPARED of them. Returns their number. */
static gsize
gather_rest_scores (const TailorItemAnalysis *self, gsize item, double *rests, guint8 *points)
{
  const gsize step = 1 + (gsize) self->item_answered[item] / MAX_COMPARED;
  gsize n_seen = 0, n = 0;

  for (gsize i = 0; i < self->columns->n_items; i++)
    {
      const TailorAnswer answer = tailor_answers_get (self->columns, item, i);

      if (answer == TAILOR_MISSING || n_seen++ % step != 0)
        continue;

      points[n] = tailor_answers_get_points (self->answers, i, item);
      rests[n] = tailor_item_analysis_get_rest (self, i, item);
      n++;
    }

  return n;
}

double
tailor_item_analysis_compare_ablest (const TailorItemAnalysis *self, gsize item, double *gain)
{
  g_autofree double *rests = g_new (double, MAX_COMPARED);
  g_autofree guint8 *points = g_new (guint8, MAX_COMPARED);
  g_autofree guint32 *order = g_new (guint32, MAX_COMPARED);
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
