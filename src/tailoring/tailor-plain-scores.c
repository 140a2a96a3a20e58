/* The model is Rasch's, with each point of an item as one trial: a person whose standard normal
 * ability is z earns it with the chance 1 / (1 + exp (-(slope z + ease))). It is fitted by EM,
 * which is not misled by items that were chosen for a person's earlier answers. */

#include "tailoring/tailor-plain-scores.h"

#define N_POINTS 31
#define REACH 4.5
#define MOST_STEPS 100
#define TOLERANCE 0.003
/* The standard deviation of the prior of an item's ease around the mean of all. */
#define EASE_SPREAD 2.0
#define FLATTEST 0.2
#define STEEPEST 8.0
/* Fewer answers than this for each person and item can fit one order by luck. */
#define ANSWERS_TO_TRUST 2

typedef struct
{
  guint64 n_trials; /* 0 if nobody was asked it. */
  double ease;
  /* By point of the grid. */
  double chances[N_POINTS];
  double log_fails[N_POINTS]; /* For all its points. */
  double trials[N_POINTS];    /* Those that the posteriors put there. */
  double earned;
} Item;

typedef struct
{
  const TailorAnswers *seen;
  gsize n_persons;
  double slope;
  double grid[N_POINTS];
  Item *items;
  double moment; /* Σ points × z, over all answers. */
} Model;

static void
tabulate (Model *self)
{
  for (gsize j = 0; j < self->seen->n_items; j++)
    for (gsize q = 0; q < N_POINTS; q++)
      {
        Item *item = &self->items[j];
        const TailorLogistic curve =
            tailor_logistic (self->slope * self->grid[q] + item->ease, 0, 1);

        item->chances[q] = curve.right;
        item->log_fails[q] = tailor_answers_get_full_points (self->seen, j) * log (curve.wrong);
        item->trials[q] = 0;
      }
}

/* Fills @weights with the posterior of @person, and returns the points that they earned. */
static gsize
find_posterior (const Model *self, gsize person, double *weights)
{
  double highest = -INFINITY, total = 0;
  gsize earned = 0;

  memset (weights, 0, N_POINTS * sizeof (double));
  for (TailorWalk at = tailor_answers_walk (self->seen, person); tailor_walk_next (&at);)
    {
      earned += tailor_walk_get_points (&at);
      for (gsize q = 0; q < N_POINTS; q++)
        weights[q] += self->items[at.item].log_fails[q];
    }

  for (gsize q = 0; q < N_POINTS; q++)
    {
      weights[q] += (earned * self->slope - self->grid[q] / 2) * self->grid[q];
      highest = MAX (highest, weights[q]);
    }
  for (gsize q = 0; q < N_POINTS; q++)
    total += weights[q] = expf (weights[q] - highest);
  for (gsize q = 0; q < N_POINTS; q++)
    weights[q] /= total;

  return earned;
}

/* The E step. Returns the mean ability of the persons who have answered. */
static double
expect (Model *self, const guint32 *n_asked)
{
  double sum = 0;
  gsize n = 0;

  tabulate (self);
  self->moment = 0;
  for (gsize i = 0; i < self->n_persons; i++)
    {
      double weights[N_POINTS], mean = 0;
      gsize earned;

      if (n_asked[i] == 0)
        continue;

      earned = find_posterior (self, i, weights);
      for (gsize q = 0; q < N_POINTS; q++)
        mean += weights[q] * self->grid[q];
      self->moment += earned * mean;
      sum += mean;
      n++;
      for (TailorWalk at = tailor_answers_walk (self->seen, i); tailor_walk_next (&at);)
        {
          const double full = tailor_answers_get_full_points (self->seen, at.item);

          for (gsize q = 0; q < N_POINTS; q++)
            self->items[at.item].trials[q] += full * weights[q];
        }
    }

  return sum / n;
}

static double
find_mean_ease (const Model *self)
{
  double sum = 0;
  gsize n = 0;

  for (gsize j = 0; j < self->seen->n_items; j++)
    if (self->items[j].n_trials > 0)
      {
        sum += self->items[j].ease;
        n++;
      }

  return sum / n;
}

/* The M step: one of Newton's for each ease and for the slope. The scale is then shifted to put the
 * @mean ability at 0, which EM alone does slowly. Returns the largest change. */
static double
maximise (Model *self, double mean)
{
  const double mean_ease = find_mean_ease (self), precision = 1 / (EASE_SPREAD * EASE_SPREAD);
  /* The slope has a prior too, with a mean and a deviation of 1. */
  double slope_gradient = self->moment + 1 - self->slope, slope_curvature = 1;
  double largest = 0, slope;

  for (gsize j = 0; j < self->seen->n_items; j++)
    {
      Item *item = &self->items[j];
      double gradient = item->earned + precision * (mean_ease - item->ease);
      double curvature = precision, step;

      if (item->n_trials == 0)
        continue;

      for (gsize q = 0; q < N_POINTS; q++)
        {
          const double expected = item->trials[q] * item->chances[q];
          const double variance = expected * (1 - item->chances[q]);

          gradient -= expected;
          curvature += variance;
          slope_gradient -= expected * self->grid[q];
          slope_curvature += variance * self->grid[q] * self->grid[q];
        }
      step = CLAMP (gradient / curvature, -1, 1) + self->slope * mean;
      item->ease += step;
      largest = MAX (largest, fabs (step));
    }

  slope = self->slope + CLAMP (slope_gradient / slope_curvature, -0.5, 0.5);
  slope = CLAMP (slope, FLATTEST, STEEPEST);
  largest = MAX (largest, fabs (slope - self->slope));
  self->slope = slope;

  return largest;
}

static void
fit (Model *self, const TailorRunState *state)
{
  for (gsize q = 0; q < N_POINTS; q++)
    self->grid[q] = REACH * (2.0 * q / (N_POINTS - 1) - 1);
  for (gsize i = 0; i < self->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (self->seen, i); tailor_walk_next (&at);)
      {
        self->items[at.item].n_trials += tailor_answers_get_full_points (self->seen, at.item);
        self->items[at.item].earned += tailor_walk_get_points (&at);
      }

  for (guint step = 0; step < MOST_STEPS && !tailor_context_is_cancelled (state->context); step++)
    if (maximise (self, expect (self, state->n_asked)) < TOLERANCE)
      break;
  tabulate (self);
}

/* An item that nobody was asked is taken for one more draw from those that somebody was: it gets
 * their mean curve. Fills @doubts with the variance that this adds to the total of all such items,
 * by point of the grid. */
static void
imagine_unasked_items (Model *self, double *doubts)
{
  const gsize n_items = self->seen->n_items;

  for (gsize q = 0; q < N_POINTS; q++)
    {
      double sum = 0, squares = 0, unknown_points = 0;
      gsize n = 0;

      for (const Item *item = self->items; item < self->items + n_items; item++)
        if (item->n_trials > 0)
          {
            sum += item->chances[q];
            squares += item->chances[q] * item->chances[q];
            n++;
          }
      for (gsize j = 0; j < n_items; j++)
        if (self->items[j].n_trials == 0)
          {
            self->items[j].chances[q] = sum / n;
            unknown_points += tailor_answers_get_full_points (self->seen, j);
          }
      doubts[q] =
          unknown_points * unknown_points * MAX (squares - sum * sum / n, 0) / MAX (n - 1, 1) / n;
    }
}

/* Whether one order of persons and items explains every answer, with everyone above the items that
 * they passed and below those that they failed. It is so if the order can be taken apart from the
 * bottom: an item goes once all who failed it have gone, and a person once all that they passed. */
static gboolean
fit_one_order (const TailorAnswers *seen, gsize n_persons)
{
  g_autofree guint64 *left = g_new (guint64, seen->stride);
  g_autofree guint64 *failed = g_new (guint64, seen->stride);
  g_autofree guint32 *persons = g_new (guint32, n_persons);
  gsize n_left = n_persons;

  for (gsize i = 0; i < n_persons; i++)
    persons[i] = i;
  memset (left, 0xff, seen->stride * sizeof (guint64));
  for (gboolean has_moved = TRUE; has_moved && n_left > 0;)
    {
      gsize n_kept = 0;

      memset (failed, 0, seen->stride * sizeof (guint64));
      for (gsize k = 0; k < n_left; k++)
        {
          const TailorAnswerRow row = tailor_answers_get_row (seen, persons[k]);
          guint64 passed = 0;

          for (gsize w = 0; w < row.n_words; w++)
            passed |= row.right[w] & left[tailor_answer_row_get_place (&row, w)];
          if (passed == 0)
            continue;

          for (gsize w = 0; w < row.n_words; w++)
            failed[tailor_answer_row_get_place (&row, w)] |= row.wrong[w];
          persons[n_kept++] = persons[k];
        }
      has_moved = memcmp (left, failed, seen->stride * sizeof (guint64)) != 0;
      memcpy (left, failed, seen->stride * sizeof (guint64));
      n_left = n_kept;
    }

  return n_left == 0;
}

typedef struct
{
  double score;
  double error;
  double pass_chance;
} WholeScore;

/* Sums over a set of items. */
typedef struct
{
  double full_points;
  gssize n_unasked; /* Those that nobody was asked. */
  /* Of the points, by point of the grid. */
  double means[N_POINTS];
  double variances[N_POINTS];
} ItemSums;

/* Adds @item to @sums, or with a @sign of -1 takes it away. */
static void
add_item (const Model *self, gsize item, int sign, ItemSums *sums)
{
  const double full = sign * (double) tailor_answers_get_full_points (self->seen, item);
  const double *chances = self->items[item].chances;

  sums->full_points += full;
  sums->n_unasked += self->items[item].n_trials == 0 ? sign : 0;
  for (gsize q = 0; q < N_POINTS; q++)
    {
      sums->means[q] += full * chances[q];
      sums->variances[q] += full * chances[q] * (1 - chances[q]);
    }
}

/* At each ability the points on the open items are about normal. @known has the answers that count
 * as given: the seen ones, and perhaps implied ones too. The open items are @all less those, so
 * the time follows the known answers. */
static WholeScore
predict (const Model *self,
         const TailorAnswers *known,
         const ItemSums *all,
         const double *doubts,
         gsize person,
         double cut)
{
  double weights[N_POINTS];
  double earned = find_posterior (self, person, weights);
  double mean = 0, square = 0, chance = 0;
  ItemSums open = *all;

  for (TailorWalk at = tailor_answers_walk (known, person); tailor_walk_next (&at);)
    {
      if (tailor_walk_is_right (&at)
          && tailor_answers_get (self->seen, person, at.item) == TAILOR_MISSING)
        earned += tailor_answers_get_full_points (self->seen, at.item);
      add_item (self, at.item, -1, &open);
    }

  for (gsize q = 0; q < N_POINTS && open.full_points > 0; q++)
    {
      const double variance = MAX (open.variances[q], 0) + (open.n_unasked > 0 ? doubts[q] : 0);

      mean += weights[q] * open.means[q];
      square += weights[q] * (open.means[q] * open.means[q] + variance);
      chance +=
          weights[q] * erfc ((cut - 0.5 - earned - open.means[q]) / sqrt (2 * variance + 1e-9)) / 2;
    }
  if (earned >= cut || earned + open.full_points < cut)
    chance = earned >= cut;

  return (WholeScore){ earned + mean, sqrt (MAX (square - mean * mean, 0)), chance };
}

void
tailor_plain_scores_fill (const TailorRunState *state, TailorEstimates *estimates)
{
  g_autofree Item *items = g_new0 (Item, state->n_items);
  Model model = { state->seen, state->n_persons, .slope = 1, .items = items };
  const gboolean is_errorless =
      state->seen->points == NULL
      && state->n_responses >= ANSWERS_TO_TRUST * (state->n_persons + state->n_items)
      && fit_one_order (state->seen, state->n_persons);
  double doubts[N_POINTS];
  ItemSums all = { 0 };

  fit (&model, state);
  imagine_unasked_items (&model, doubts);
  for (gsize j = 0; j < state->n_items; j++)
    add_item (&model, j, 1, &all);
  for (gsize i = 0; i < state->n_persons; i++)
    if (state->n_asked[i] > 0 && isnan (estimates->pass_chances[i]))
      {
        const WholeScore whole = predict (&model, is_errorless ? estimates->relations : state->seen,
                                          &all, doubts, i, state->rules.cut);

        estimates->whole_scores[i] = whole.score;
        estimates->whole_errors[i] = whole.error;
        estimates->pass_chances[i] = whole.pass_chance;
      }
}
