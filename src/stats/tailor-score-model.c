#include "stats/tailor-score-model.h"

#include "core/tailor-statistics.h"
#include "data/tailor-density.h"

/* The fit has settled when no easiness, nor the reliability, moves by more than this. */
#define TOLERANCE 2e-4
#define MIN_CYCLES 5
#define MIN_SPARSE_CYCLES 40
#define MAX_CYCLES 300
/* Large data get fewer cycles, so that all of them together visit about this many cells. */
#define CELL_BUDGET 1e9
/* Answers without any error would have an infinite signal. */
#define MAX_SIGNAL 1e9
/* tailor_bits_sum_columns() takes no negative weights, so this many times the most points
 * of an item are added to each. */
#define WEIGHT_OFFSET 4

/* The persons or the items. Owns its arrays. */
typedef struct
{
  gsize n;
  const TailorAnswers *rows; /* (nullable): a row of bits for each, where the answers are dense. */
  guint64 *answered;         /* (nullable): built from those when it is first needed. */
  double *n_answers;
  double *points;
  double *squares; /* The sum of each answer's squared points. */
  double *sums;    /* Scratch, rounded up to whole words. */
  double n_active; /* Those with any answer. */
} Side;

typedef struct
{
  TailorScoreModel *model;
  const TailorAnswersByItem *lists; /* (nullable): where the answers are compact. */
  Side persons;
  Side items;
  double n_answers;
  double n_linked_sets;
  double offset;
  gboolean is_complete; /* Every active person answered every active item. */
  /* The degrees of freedom between the persons' scores, and within them. */
  double df_between;
  double df_within;
} Fit;

static void
side_init (Side *self, gsize n, const TailorAnswers *rows)
{
  *self = (Side){ .n = n,
                  .rows = rows,
                  .n_answers = g_new0 (double, n),
                  .points = g_new0 (double, n),
                  .squares = g_new0 (double, n),
                  .sums = g_new (double, 64 * tailor_bits_words (n)) };
}

static void
side_clear (Side *self)
{
  g_free (self->answered);
  g_free (self->n_answers);
  g_free (self->points);
  g_free (self->squares);
  g_free (self->sums);
}

static void
count_persons (Side *persons, const TailorAnswers *answers)
{
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      persons->points[i] = tailor_answers_sum_points (answers, i);
      persons->n_answers[i] = tailor_answers_count_answered (answers, i);
      persons->n_active += persons->n_answers[i] > 0;
    }
}

static void
count_items (Fit *self, const TailorColumnReader *columns)
{
  const TailorAnswers *answers = columns->answers;
  Side *items = &self->items;

  /* Dense points are quickest row by row, and a missing answer has none. */
  for (gsize i = 0; items->rows != NULL && answers->points != NULL && i < answers->n_persons; i++)
    for (gsize j = 0; j < answers->n_items; j++)
      {
        const double points = answers->points[i * answers->n_items + j];

        items->points[j] += points;
        items->squares[j] += points * points;
      }

  for (gsize j = 0; j < answers->n_items; j++)
    {
      if (items->rows != NULL)
        {
          items->n_answers[j] = tailor_answers_count_answered (items->rows, j);
          if (answers->points == NULL)
            items->points[j] = items->squares[j] = tailor_answers_count_right (items->rows, j);
        }
      else
        for (gsize k = self->lists->starts[j]; k < self->lists->starts[j + 1]; k++)
          {
            items->n_answers[j]++;
            items->points[j] += self->lists->points[k];
            items->squares[j] += self->lists->points[k] * self->lists->points[k];
          }
      items->n_active += items->n_answers[j] > 0;
      self->offset =
          MAX (self->offset, WEIGHT_OFFSET * tailor_answers_get_full_points (answers, j));
    }
}

/* For each member of @to, sums the @values of those members of @from that it has an answer with. */
static void
sum_over_bits (Side *from, const double *values, double offset, Side *to)
{
  g_autofree double *weights = g_new (double, from->n);

  if (from->answered == NULL)
    {
      from->answered = g_new (guint64, from->rows->n_words);
      for (gsize w = 0; w < from->rows->n_words; w++)
        from->answered[w] = from->rows->right[w] | from->rows->wrong[w];
    }

  for (gsize i = 0; i < from->n; i++)
    weights[i] = from->n_answers[i] > 0 ? values[i] + offset : 0;
  tailor_bits_sum_columns (from->answered, from->n, from->rows->stride, weights, to->sums);
  for (gsize k = 0; k < to->n; k++)
    to->sums[k] -= offset * to->n_answers[k];
}

/* For each person, sums the @easiness of the items that they answered. */
static void
sum_over_items (Fit *self, const double *easiness)
{
  const TailorAnswersByItem *lists = self->lists;

  if (lists == NULL)
    {
      sum_over_bits (&self->items, easiness, self->offset, &self->persons);
      return;
    }

  memset (self->persons.sums, 0, self->persons.n * sizeof (double));
  for (gsize j = 0; j < lists->n_items; j++)
    for (gsize k = lists->starts[j]; k < lists->starts[j + 1]; k++)
      self->persons.sums[lists->persons[k]] += easiness[j];
}

/* For each item, sums the @levels of the persons who answered it. */
static void
sum_over_persons (Fit *self, const double *levels)
{
  const TailorAnswersByItem *lists = self->lists;

  if (lists == NULL)
    {
      sum_over_bits (&self->persons, levels, self->offset, &self->items);
      return;
    }

  for (gsize j = 0; j < lists->n_items; j++)
    {
      double sum = 0;

      for (gsize k = lists->starts[j]; k < lists->starts[j + 1]; k++)
        sum += levels[lists->persons[k]];
      self->items.sums[j] = sum;
    }
}

static void
update_surplus (Fit *self)
{
  const Side *persons = &self->persons;
  double all_items = 0;

  if (self->is_complete)
    for (gsize j = 0; j < self->items.n; j++)
      all_items += self->items.n_answers[j] > 0 ? self->model->easiness[j] : 0;
  else
    sum_over_items (self, self->model->easiness);

  for (gsize i = 0; i < persons->n; i++)
    if (persons->n_answers[i] > 0)
      self->model->surplus[i] =
          persons->points[i] - (self->is_complete ? all_items : persons->sums[i]);
}

/* Returns the largest change. */
static double
update_easiness (Fit *self)
{
  const Side *persons = &self->persons, *items = &self->items;
  g_autofree double *levels = g_new (double, persons->n);
  double mean_level = 0, change = 0;

  for (gsize i = 0; i < persons->n; i++)
    {
      levels[i] = tailor_score_model_get_level (self->model, i, persons->n_answers[i]);
      mean_level += levels[i] / persons->n_active;
    }
  sum_over_persons (self, levels);

  /* The levels average 0 at the solution. Centring them at once saves many cycles. */
  for (gsize j = 0; j < items->n; j++)
    if (items->n_answers[j] > 0)
      {
        const double easiness =
            (items->points[j] - items->sums[j]) / items->n_answers[j] + mean_level;

        change = MAX (change, fabs (easiness - self->model->easiness[j]));
        self->model->easiness[j] = easiness;
      }

  return change;
}

/* Each easiness costs a degree of freedom. With complete answers, one of these is lost between the
 * persons and all others within. Otherwise more are lost between, in proportion to what the
 * differences between persons tell about the items: the less reliable the scores, the more. */
static void
count_degrees_of_freedom (Fit *self)
{
  const double n_persons = self->persons.n_active, n_items = self->items.n_active;
  const double reliability = isnan (self->model->reliability) ? 0 : self->model->reliability;
  double lost_between = 1;

  if (!self->is_complete)
    lost_between =
        self->n_linked_sets * reliability
        + n_items * n_persons * (1 - reliability) / (self->n_answers - n_persons * reliability);

  self->df_between = n_persons - lost_between;
  self->df_within = self->n_answers - n_persons - (n_items - lost_between);
}

/* The variance of an answer about the person's own mean, both less the items' easiness. */
static double
estimate_error_variance (const Fit *self)
{
  const Side *persons = &self->persons, *items = &self->items;
  double squares = 0;

  for (gsize j = 0; j < items->n; j++)
    if (items->n_answers[j] > 0)
      {
        const double p = self->model->easiness[j];

        squares += items->squares[j] - 2 * p * items->points[j] + items->n_answers[j] * p * p;
      }
  for (gsize i = 0; i < persons->n; i++)
    if (persons->n_answers[i] > 0)
      squares -= self->model->surplus[i] * self->model->surplus[i] / persons->n_answers[i];

  return MAX (squares, 0) / self->df_within;
}

/* The square of a person's mean surplus estimates the levels' variance plus that of the error over
 * n. Weighting the persons by their squared precision is a step of Fisher's scoring. */
static double
estimate_level_variance (const Fit *self, double error_variance)
{
  const Side *persons = &self->persons;
  const double inflation = persons->n_active / self->df_between;
  double sum = 0, weights = 0;

  for (gsize i = 0; i < persons->n; i++)
    if (persons->n_answers[i] > 0)
      {
        const double n = persons->n_answers[i], mean = self->model->surplus[i] / n;
        const double precision = n / (1 + n * self->model->signal);

        sum += precision * precision * (inflation * mean * mean - error_variance / n);
        weights += precision * precision;
      }

  return sum / weights;
}

/* Returns FALSE where the answers are too few, or too much alike, to tell levels from error. */
static gboolean
update_reliability (Fit *self)
{
  TailorScoreModel *model = self->model;
  double error_variance, level_variance, sum = 0;

  count_degrees_of_freedom (self);
  model->reliability = NAN;
  if (!(self->df_between >= 1 && self->df_within >= 1))
    return FALSE;

  error_variance = estimate_error_variance (self);
  level_variance = estimate_level_variance (self, error_variance);
  if (level_variance + error_variance * self->persons.n_active / self->n_answers < 1e-12)
    return FALSE;

  model->signal = level_variance > 0 ? fmin (level_variance / error_variance, MAX_SIGNAL) : 0;
  for (gsize i = 0; i < self->persons.n; i++)
    sum += 1 - 1 / (1 + self->persons.n_answers[i] * model->signal);
  model->reliability = sum / self->persons.n_active;

  /* This is KR-20, which may be negative. */
  if (self->is_complete)
    model->reliability = level_variance / (level_variance + error_variance / self->items.n_active);

  return TRUE;
}

/* (1 − true) / (1 − estimated reliability) has the F distribution, whose logarithm is close to
 * normal. Missing answers make levels and easiness harder to tell apart, most of all in a short
 * adaptive test, so the variance is raised by twice their share: a margin found by simulation. */
static void
find_interval (const Fit *self)
{
  TailorScoreModel *model = self->model;
  const double centre = 1 / self->df_within - 1 / self->df_between;
  const double share_missing =
      1 - self->n_answers / (self->persons.n_active * self->items.n_active);
  const double margin =
      TAILOR_Z_95 * sqrt ((2 / self->df_within + 2 / self->df_between) * (1 + 2 * share_missing));

  model->reliability_lower = 1 - (1 - model->reliability) * exp (centre + margin);
  model->reliability_upper = 1 - (1 - model->reliability) * exp (centre - margin);
}

static void
settle (Fit *self, const TailorContext *context)
{
  const double n_cells = self->persons.n * (self->items.n + 64.0);
  const gboolean is_sparse = tailor_is_sparse (self->persons.n, self->items.n, self->n_answers);
  const guint n_cycles =
      CLAMP (CELL_BUDGET / n_cells, is_sparse ? MIN_SPARSE_CYCLES : MIN_CYCLES, MAX_CYCLES);

  for (guint cycle = 0; cycle < n_cycles && !tailor_context_is_cancelled (context); cycle++)
    {
      const double before = self->model->reliability;
      const double change = update_easiness (self);

      update_surplus (self);
      if (!update_reliability (self)
          || MAX (change, fabs (self->model->reliability - before)) < TOLERANCE)
        break;
    }
}

TailorScoreModel *
tailor_score_model_fit (const TailorColumnReader *columns,
                        gsize n_linked_sets,
                        const TailorContext *context)
{
  TailorScoreModel *self = g_new0 (TailorScoreModel, 1);
  const TailorAnswers *answers = columns->answers;
  Fit fit = {
    .model = self, .lists = columns->lists, .n_linked_sets = n_linked_sets, .offset = WEIGHT_OFFSET
  };

  side_init (&fit.persons, answers->n_persons, answers->shape == NULL ? answers : NULL);
  side_init (&fit.items, answers->n_items, columns->transposed);
  count_persons (&fit.persons, answers);
  count_items (&fit, columns);
  self->easiness = g_new (double, answers->n_items);
  self->surplus = g_new0 (double, 64 * tailor_bits_words (answers->n_persons));
  for (gsize j = 0; j < answers->n_items; j++)
    {
      self->easiness[j] = tailor_ratio (fit.items.points[j], fit.items.n_answers[j]);
      fit.n_answers += fit.items.n_answers[j];
    }
  fit.is_complete = fit.n_answers == fit.persons.n_active * fit.items.n_active;

  update_surplus (&fit);
  if (update_reliability (&fit) && !fit.is_complete)
    settle (&fit, context);
  find_interval (&fit);

  side_clear (&fit.persons);
  side_clear (&fit.items);

  return self;
}

void
tailor_score_model_free (TailorScoreModel *self)
{
  g_free (self->easiness);
  g_free (self->surplus);
  g_free (self);
}

double
tailor_score_model_get_level (const TailorScoreModel *self, gsize person, double n_answers)
{
  return self->surplus[person] * self->signal / (1 + n_answers * self->signal);
}
