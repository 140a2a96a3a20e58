#include "simulation/tailor-baseline.h"

#include "core/tailor-statistics.h"
#include "simulation/tailor-baseline-kernel.h"
#include "simulation/tailor-full-score.h"
#include "simulation/tailor-random-forms.h"

/* Forms that keep to a blueprint are costly to draw, so no more than this many are. */
#define N_PLANNED_DRAWS 32

struct _TailorBaseline
{
  const TailorAnswers *answers;
  const TailorCriterion *criterion;
  gboolean has_one_form;   /* All are judged, and have dense rows full of right and wrong. */
  TailorAnswers *by_item;  /* (nullable): the transpose of other dense answers. */
  TailorRaschScale *scale; /* (nullable): where the share right would not do. */
  gsize longest;           /* The most that a judged person can be asked. */
  double *responses;       /* Per judged person, under each limit up to that. */
  guint32 *orders;         /* (nullable): under a blueprint, the items of each draw. */
};

TailorBaseline *
tailor_baseline_new (const TailorCohort *cohort, const TailorCriterion *criterion)
{
  const TailorAnswers *answers = cohort->answers;
  TailorBaseline *self = g_new0 (TailorBaseline, 1);
  g_autofree gsize *n_with = g_new0 (gsize, answers->n_items + 1);
  gsize n_with_more = criterion->n_judged, total = 0;

  self->answers = answers;
  self->criterion = criterion;
  self->scale = tailor_rasch_scale_new_for_cohort (cohort);
  for (gsize i = 0; i < answers->n_persons; i++)
    if (tailor_criterion_judges (criterion, i))
      n_with[tailor_answers_count_answered (answers, i)]++;
  self->has_one_form = n_with[answers->n_items] == answers->n_persons && answers->points == NULL
                       && answers->shape == NULL;
  if (answers->shape == NULL && !self->has_one_form)
    self->by_item = tailor_answers_transpose (answers);

  /* Raising the limit by one adds a response for each person who has more answers than it. */
  self->responses = g_new0 (double, answers->n_items + 1);
  for (n_with_more -= n_with[0]; n_with_more > 0; n_with_more -= n_with[self->longest])
    {
      total += n_with_more;
      self->responses[++self->longest] = (double) total / criterion->n_judged;
    }

  return self;
}

void
tailor_baseline_free (TailorBaseline *self)
{
  g_clear_pointer (&self->by_item, tailor_answers_unref);
  g_clear_pointer (&self->scale, tailor_rasch_scale_free);
  g_free (self->responses);
  g_free (self->orders);
  g_free (self);
}

void
tailor_baseline_follow_plan (TailorBaseline *self,
                             const TailorTestPlan *plan,
                             gsize length,
                             gsize longest,
                             const TailorSeed *seed,
                             TailorContext *context)
{
  /* A person who lacks some of the first items goes further down the order. */
  const gsize reach = self->has_one_form ? longest : plan->n_items;

  g_free (self->orders);
  self->orders = tailor_random_forms_draw (plan, length, reach, N_PLANNED_DRAWS, seed, context);
}

double
tailor_baseline_count_responses (const TailorBaseline *self, gsize limit)
{
  return self->longest > 0 ? self->responses[MIN (limit, self->longest)] : NAN;
}

double
tailor_baseline_find_limit (const TailorBaseline *self, double responses)
{
  if (isnan (responses))
    return NAN;

  for (gsize limit = 1; limit <= self->longest; limit++)
    if (self->responses[limit] >= responses)
      return limit
             - (self->responses[limit] - responses)
                   / (self->responses[limit] - self->responses[limit - 1]);

  return self->longest;
}

/* Everyone answers the first @length items of @order. Their scores are whole numbers, and so are
 * ranked by counting: @percentiles run from -0.5 to 0.5. */
static void
rank_by_one_form (const TailorBaseline *self,
                  const guint32 *order,
                  gsize length,
                  double *percentiles)
{
  const TailorAnswers *answers = self->answers;
  g_autofree guint64 *form = g_new0 (guint64, answers->stride);
  g_autofree guint16 *scores = g_new (guint16, answers->n_persons);
  g_autofree guint32 *counts = g_new0 (guint32, length + 1);
  g_autofree double *by_score = g_new (double, length + 1);
  double n_below = 0;

  for (gsize j = 0; j < length; j++)
    tailor_bits_set (form, order[j]);
  TAILOR_KERNEL_SELECT (tailor_score_form, tailor_isa_get ()) (answers, form, scores);
  for (gsize i = 0; i < answers->n_persons; i++)
    counts[scores[i]]++;

  for (gsize score = 0; score <= length; score++)
    {
      by_score[score] = (n_below + counts[score] / 2.0) / answers->n_persons - 0.5;
      n_below += counts[score];
    }
  for (gsize i = 0; i < answers->n_persons; i++)
    percentiles[i] = by_score[scores[i]];
}

/* Returns: (transfer full): the answers that come of putting the items in their @order to everyone
 * who has an answer and has not reached the @limit. */
static TailorAnswers *
ask_item_by_item (const TailorBaseline *self, const guint32 *order, gsize limit)
{
  const TailorAnswers *all = self->answers, *by_item = self->by_item;
  TailorAnswers *forms = tailor_answers_new (all->n_persons, all->n_items);
  g_autofree guint64 *finished = g_new0 (guint64, by_item->stride);
  g_autofree guint32 *n_asked = g_new0 (guint32, all->n_persons);

  for (gsize k = 0; k < all->n_items; k++)
    {
      const guint64 *right = tailor_answers_right_row (by_item, order[k]);
      const guint64 *wrong = tailor_answers_wrong_row (by_item, order[k]);

      for (gsize w = 0; w < by_item->stride; w++)
        for (guint64 asked = (right[w] | wrong[w]) & ~finished[w]; asked != 0;)
          {
            const gsize person = 64 * w + tailor_bits_pop (&asked);

            tailor_bits_set (tailor_answers_right_row (forms, person), order[k]);
            if (++n_asked[person] == limit)
              tailor_bits_set (finished, person);
          }
    }

  /* So far every item that was asked is marked as right. */
  for (gsize w = 0; w < all->n_persons * all->stride; w++)
    {
      forms->wrong[w] = forms->right[w] & all->wrong[w];
      forms->right[w] &= all->right[w];
    }

  return forms;
}

/* The same for compact answers, whose rows are short enough to go through. */
static TailorAnswers *
ask_person_by_person (const TailorBaseline *self, const guint32 *order, gsize limit)
{
  const TailorAnswers *all = self->answers;
  TailorAnswers *forms = tailor_answers_new_shaped (all->n_persons, all->n_items, all->shape);
  g_autofree guint16 *turns = g_new (guint16, all->n_items);

  for (gsize k = 0; k < all->n_items; k++)
    turns[order[k]] = k;
  TAILOR_KERNEL_SELECT (tailor_take_earliest, tailor_isa_get ()) (all, turns, limit, forms);

  return forms;
}

static void
score_own_forms (const TailorBaseline *self, const guint32 *order, gsize limit, double *scores)
{
  g_autoptr (TailorAnswers) forms = self->by_item != NULL
                                        ? ask_item_by_item (self, order, limit)
                                        : ask_person_by_person (self, order, limit);
  TailorAnswers with_points = *forms;

  /* Only the points of the cells that were asked are read, so they need not be copied. */
  with_points.full_points = self->answers->full_points;
  with_points.points = self->answers->points;
  if (self->scale != NULL)
    tailor_rasch_scale_score (self->scale, &with_points, scores, NULL);
  else
    tailor_full_score_get_shares (&with_points, scores);
}

/* Fills @order with the items of a @draw: all of them, or at least the first @length. */
static void
draw_order (const TailorBaseline *self,
            gsize draw,
            const TailorSeed *seed,
            gsize length,
            guint32 *order)
{
  const gsize n_items = self->answers->n_items;
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_FIXED_TEST, draw + 1);
  if (self->orders != NULL)
    memcpy (order, self->orders + draw * n_items, n_items * sizeof (guint32));
  else
    tailor_random_sample (&random, order, n_items, self->has_one_form ? length : n_items);
}

static void
score_order (const TailorBaseline *self, const guint32 *order, gsize limit, double *scores)
{
  if (self->has_one_form)
    rank_by_one_form (self, order, limit, scores);
  else
    score_own_forms (self, order, limit, scores);
}

void
tailor_baseline_score (const TailorBaseline *self,
                       gsize limit,
                       guint draw,
                       const TailorSeed *seed,
                       double *scores)
{
  g_autofree guint32 *order = g_new (guint32, self->answers->n_items);
  const gsize length = CLAMP (limit, 1, MAX (self->longest, 1));

  draw_order (self, draw % N_PLANNED_DRAWS, seed, length, order);
  score_order (self, order, length, scores);
}

static TailorValidity
validate_draw (const TailorBaseline *self, const guint32 *order, gsize limit, double *scores)
{
  score_order (self, order, limit, scores);

  return self->has_one_form ? tailor_criterion_validate_ranked (self->criterion, scores)
                            : tailor_criterion_validate (self->criterion, scores);
}

typedef struct
{
  const TailorBaseline *baseline;
  double limit;
  const TailorSeed *seed;
  TailorValidity *validities; /* By draw, from zeros. */
} Draws;

static void
draw_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Draws *draws = user_data;
  const TailorBaseline *self = draws->baseline;
  const gsize n_items = self->answers->n_items, shorter = (gsize) draws->limit;
  const double weights[] = { 1 - (draws->limit - shorter), draws->limit - shorter };
  g_autofree guint32 *order = g_new (guint32, n_items);
  g_autofree double *scores = g_new (double, self->answers->n_persons);

  for (gsize draw = first; draw < end; draw++)
    {
      draw_order (self, draw, draws->seed, shorter + 1, order);
      for (gsize k = 0; k < G_N_ELEMENTS (weights) && weights[k] > 0; k++)
        {
          const TailorValidity validity = validate_draw (self, order, shorter + k, scores);

          tailor_validity_add (&draws->validities[draw], &validity, weights[k]);
        }
    }
}

TailorValidity
tailor_baseline_validate (const TailorBaseline *self,
                          double limit,
                          guint n_draws,
                          const TailorSeed *seed,
                          TailorContext *context)
{
  /* All draws of the whole test are the same. */
  const gsize n =
      limit < self->longest ? MIN (n_draws, self->orders != NULL ? N_PLANNED_DRAWS : n_draws) : 1;
  g_autofree TailorValidity *validities = g_new0 (TailorValidity, n);
  TailorValidity mean = { 0 };
  gsize n_valid = 0;

  if (isnan (limit) || self->longest == 0)
    return (TailorValidity){ NAN };

  tailor_parallel_for (context, n, 1 + 4096 / self->answers->n_persons, draw_block,
                       &(Draws){ self, CLAMP (limit, 1, self->longest), seed, validities });
  for (gsize draw = 0; draw < n; draw++)
    n_valid += !isnan (validities[draw].value);
  for (gsize draw = 0; draw < n; draw++)
    if (!isnan (validities[draw].value))
      tailor_validity_add (&mean, &validities[draw], 1.0 / n_valid);

  return n_valid > 0 ? mean : (TailorValidity){ NAN };
}
