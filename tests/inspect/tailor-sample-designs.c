#include "tailor-sample-designs.h"

#include <gsl/gsl_cdf.h>

#include "core/tailor-statistics.h"

typedef struct
{
  const TailorSamplePlan *plan;
  TailorSample sample;
  GRand *random;
  double *slopes;
  double *difficulties;
} Draw;

static double
draw_normal (GRand *random)
{
  return gsl_cdf_ugaussian_Pinv (g_rand_double_range (random, 1e-9, 1));
}

/* Returns whether the answer is scored as right. */
static gboolean
ask (Draw *self, gsize person, gsize item)
{
  const double logit =
      self->slopes[item] * (self->sample.abilities[person] - self->difficulties[item]);
  const double chance = self->plan->guessing + (1 - self->plan->guessing) / (1 + exp (-logit));
  const gboolean is_reversed = self->plan->has_reversed_item && item == self->sample.reversed_item;
  const gboolean right = (g_rand_double (self->random) < chance) != is_reversed;

  tailor_answers_set (self->sample.answers, person, item, right ? TAILOR_RIGHT : TAILOR_WRONG);

  return right;
}

/* Asks the items between two shares of the test, and returns the share right. */
static double
ask_range (Draw *self, gsize person, double from, double to)
{
  const gsize first = lround (from * self->plan->n_items), end = lround (to * self->plan->n_items);
  double n_right = 0;

  for (gsize j = first; j < end; j++)
    n_right += ask (self, person, j);

  return n_right / (end - first);
}

/* The item nearest to @difficulty that @person has not answered. */
static gsize
find_nearest (const Draw *self, gsize person, double difficulty)
{
  double least = INFINITY;
  gsize nearest = 0;

  for (gsize j = 0; j < self->plan->n_items; j++)
    if (tailor_answers_get (self->sample.answers, person, j) == TAILOR_MISSING
        && fabs (self->difficulties[j] - difficulty) < least)
      {
        least = fabs (self->difficulties[j] - difficulty);
        nearest = j;
      }

  return nearest;
}

static void
ask_adaptively (Draw *self, gsize person)
{
  double estimate = 0;

  for (gsize k = 0; k < self->plan->length; k++)
    {
      const gsize item = find_nearest (self, person, estimate + 0.3 * draw_normal (self->random));

      estimate += (ask (self, person, item) - 0.5) * 4 / (k + 3);
    }
}

static void
ask_at_random (Draw *self, gsize person, gsize length)
{
  while (length > 0)
    {
      const gsize item = g_rand_int_range (self->random, 0, (gint32) self->plan->n_items);

      if (tailor_answers_get (self->sample.answers, person, item) == TAILOR_MISSING)
        {
          ask (self, person, item);
          length--;
        }
    }
}

static void
give_test (Draw *self, gsize person)
{
  const gboolean is_second_group = person % 2;

  switch (self->plan->design)
    {
    case TAILOR_SAMPLE_OMISSIONS:
      ask_at_random (self, person,
                     ceil (self->plan->n_items * g_rand_double_range (self->random, 0.5, 1)));
      break;
    case TAILOR_SAMPLE_EASY_HARD:
    case TAILOR_SAMPLE_GRADES:
      ask_range (self, person, is_second_group ? 0.4 : 0, is_second_group ? 1 : 0.6);
      break;
    case TAILOR_SAMPLE_UNLINKED:
      ask_range (self, person, is_second_group ? 0.5 : 0, is_second_group ? 1 : 0.5);
      break;
    case TAILOR_SAMPLE_TWO_STAGE:
      if (ask_range (self, person, 1 / 3.0, 2 / 3.0) > 0.5)
        ask_range (self, person, 2 / 3.0, 1);
      else
        ask_range (self, person, 0, 1 / 3.0);
      break;
    case TAILOR_SAMPLE_SCATTERED:
      ask_at_random (self, person, self->plan->length);
      break;
    case TAILOR_SAMPLE_ADAPTIVE:
      ask_adaptively (self, person);
      break;
    default:
      ask_range (self, person, 0, 1);
    }
}

TailorSample
tailor_sample_draw (const TailorSamplePlan *plan, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autofree double *slopes = g_new (double, plan->n_items);
  g_autofree double *difficulties = g_new (double, plan->n_items);
  Draw draw = { plan,
                { tailor_answers_new (plan->n_persons, plan->n_items),
                  g_new (double, plan->n_persons),
                  g_rand_int_range (random, 0, (gint32) plan->n_items) },
                random,
                slopes,
                difficulties };

  for (gsize j = 0; j < plan->n_items; j++)
    {
      slopes[j] = plan->slope * exp (0.3 * draw_normal (random));
      difficulties[j] =
          gsl_cdf_ugaussian_Pinv ((j + g_rand_double_range (random, 1e-9, 1)) / plan->n_items);
    }
  for (gsize i = 0; i < plan->n_persons; i++)
    {
      draw.sample.abilities[i] = draw_normal (random);
      if (plan->design == TAILOR_SAMPLE_GRADES)
        draw.sample.abilities[i] += i % 2 ? 0.75 : -0.75;
      give_test (&draw, i);
    }
  tailor_answers_ensure_labels (draw.sample.answers);

  return draw.sample;
}

void
tailor_sample_clear (TailorSample *self)
{
  tailor_answers_unref (self->answers);
  g_free (self->abilities);
}

static double
correlate_with_truth (const TailorSample *sample, const TailorItemAnalysis *analysis)
{
  const gsize n = sample->answers->n_persons;
  g_autofree double *levels = g_new (double, n);
  double r;

  for (gsize i = 0; i < n; i++)
    levels[i] = tailor_score_model_get_level (analysis->model, i, analysis->person_answered[i]);
  r = tailor_pearson (levels, sample->abilities, n);

  return isnan (r) ? 0 : r;
}

TailorSampleRates
tailor_sample_measure (const TailorSamplePlan *plan, guint n_samples)
{
  const double weight = 1.0 / n_samples;
  TailorSampleRates rates = { 0 };

  for (guint32 seed = 1; seed <= n_samples; seed++)
    {
      g_auto (TailorSample) sample = tailor_sample_draw (plan, seed);
      g_autoptr (TailorItemAnalysis) analysis =
          tailor_item_analysis_new (sample.answers, NULL, NULL);
      g_autofree TailorItemVerdict *verdicts = tailor_judge_items (analysis);
      gboolean is_given[TAILOR_N_VERDICTS] = { FALSE };

      for (gsize j = 0; j < plan->n_items; j++)
        if (!plan->has_reversed_item || j != sample.reversed_item)
          is_given[verdicts[j]] = TRUE;

      rates.reliability += weight * analysis->model->reliability;
      rates.true_reliability += weight * pow (correlate_with_truth (&sample, analysis), 2);
      rates.false_miskeys += weight * is_given[TAILOR_VERDICT_MISKEYED];
      rates.false_doubts += weight * is_given[TAILOR_VERDICT_WEAK];
      rates.found += weight * (verdicts[sample.reversed_item] == TAILOR_VERDICT_MISKEYED);
    }

  return rates;
}
