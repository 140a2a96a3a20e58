/* An item's expected points are 0 up to a level that is its onset, and rise evenly to its full
 * points at one level more. So the sum over all items is a ramp for each onset, less the same ramps
 * one level later, and running sums over the sorted onsets give both. */

#include "stats/tailor-imputed-scores.h"

#include <math.h>

#include "core/tailor-statistics.h"
#include "stats/tailor-levels.h"

/* Scores are rounded to this, so that a whole one is not left a rounding error below a cut. */
#define RESOLUTION 1e9

struct _TailorImputer
{
  const TailorAnswers *answers;
  const double *easiness;
  guint64 *items; /* (nullable) */
  gsize n_items;
  double *onsets; /* Rising. */
  /* Over the items before each onset, and last over all: their full points and their easiness. */
  double *slopes;
  double *intercepts;
};

TailorImputer *
tailor_imputer_new (const TailorAnswers *answers, const double *easiness, const guint64 *items)
{
  TailorImputer *self = g_new (TailorImputer, 1);
  g_autofree double *onsets = g_new (double, answers->n_items);
  g_autofree guint32 *members = g_new (guint32, answers->n_items);
  g_autofree guint32 *order = g_new (guint32, answers->n_items);
  gsize n = 0;

  for (gsize j = 0; j < answers->n_items; j++)
    if (items == NULL || tailor_bits_get (items, j))
      {
        onsets[n] = -easiness[j] / tailor_answers_get_full_points (answers, j);
        members[n++] = j;
      }
  tailor_order (onsets, n, order);

  *self = (TailorImputer){
    .answers = answers,
    .easiness = easiness,
    .items = g_memdup2 (items, answers->stride * sizeof (guint64)),
    .n_items = n,
    .onsets = g_new (double, n + 1),
    .slopes = g_new0 (double, n + 1),
    .intercepts = g_new0 (double, n + 1),
  };
  for (gsize k = 0; k < n; k++)
    {
      self->onsets[k] = onsets[order[k]];
      self->slopes[k + 1] =
          self->slopes[k] + tailor_answers_get_full_points (answers, members[order[k]]);
      self->intercepts[k + 1] = self->intercepts[k] + easiness[members[order[k]]];
    }

  return self;
}

void
tailor_imputer_free (TailorImputer *self)
{
  g_free (self->items);
  g_free (self->onsets);
  g_free (self->slopes);
  g_free (self->intercepts);
  g_free (self);
}

static double
sum_ramps (const TailorImputer *self, double level)
{
  gsize n_begun = 0, end = self->n_items;

  while (n_begun < end)
    {
      const gsize middle = (n_begun + end) / 2;

      if (self->onsets[middle] < level)
        n_begun = middle + 1;
      else
        end = middle;
    }

  return self->intercepts[n_begun] + self->slopes[n_begun] * level;
}

TailorImputedScore
tailor_imputer_score (const TailorImputer *self, gsize person, double level)
{
  TailorImputedScore result = { 0 };
  double expected_of_answered = 0;

  for (TailorWalk at = tailor_answers_walk (self->answers, person); tailor_walk_next (&at);)
    if (self->items == NULL || tailor_bits_get (self->items, at.item))
      {
        const double points = tailor_walk_get_points (&at);
        const double expected =
            tailor_levels_expect_points (self->answers, at.item, level, self->easiness[at.item]);

        result.score += points;
        result.n_answered++;
        result.full_points += tailor_answers_get_full_points (self->answers, at.item);
        result.squares += (points - expected) * (points - expected);
        expected_of_answered += expected;
      }
  if (result.n_answered < self->n_items)
    {
      const double expected_of_all = sum_ramps (self, level) - sum_ramps (self, level - 1);

      result.score +=
          round (RESOLUTION * fmax (expected_of_all - expected_of_answered, 0)) / RESOLUTION;
    }

  return result;
}
