#include "stats/tailor-standings.h"

#include "core/tailor-statistics.h"

/* Enough persons are kept for an item to have about this many answers, but no more than the next.
 */
#define ANSWERS_PER_ITEM 4096
#define MAX_PERSONS 16384
#define MAX_ROUNDS 50

/* Fills @means with each row's mean of its answers (1 or 0) less the @effects of their columns.
 * Returns the largest change. */
static double
average_rows (const TailorAnswers *answers, const double *effects, double *means)
{
  double change = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const gsize n_right = tailor_answers_count_right (answers, i);
      const gsize n = n_right + tailor_answers_count_wrong (answers, i);
      double sum = n_right;

      for (gsize w = 0; w < answers->stride; w++)
        {
          guint64 answered =
              tailor_answers_right_row (answers, i)[w] | tailor_answers_wrong_row (answers, i)[w];

          while (answered != 0)
            sum -= effects[64 * w + tailor_bits_pop (&answered)];
        }
      change = fmax (change, fabs (sum / MAX (n, 1) - means[i]));
      means[i] = sum / MAX (n, 1);
    }

  return change;
}

/* Fits each answer as a person's effect plus an item's, by alternating least squares. */
static void
adjust_for_difficulty (const TailorAnswers *answers, double *scores)
{
  g_autoptr (TailorAnswers) by_item = tailor_answers_transpose (answers);
  g_autofree double *easiness = g_new0 (double, answers->n_items);

  for (guint round = 0; round < MAX_ROUNDS; round++)
    {
      average_rows (by_item, scores, easiness);
      if (average_rows (answers, easiness, scores) < 0.002)
        return;
    }
}

TailorStandings *
tailor_standings_new (const TailorAnswers *answers)
{
  const double answered =
      (double) tailor_answers_count (answers) / answers->n_persons / answers->n_items;
  const gsize n = fmin (answers->n_persons, fmin (ANSWERS_PER_ITEM / answered, MAX_PERSONS));
  /* The answers without their labels, which would be slow to copy. */
  const TailorAnswers bits = { answers->n_persons, answers->n_items, answers->stride,
                               answers->right, answers->wrong };
  TailorStandings *self = g_new (TailorStandings, 1);
  g_autofree guint32 *kept = g_new (guint32, n);
  g_autofree guint32 *order = g_new (guint32, n);
  g_autofree double *scores = g_new0 (double, n);
  g_autoptr (TailorAnswers) sample = NULL;
  g_autoptr (TailorAnswers) sorted = NULL;
  TailorMoments moments = { 0 };
  double sd;

  for (gsize i = 0; i < n; i++)
    kept[i] = (guint64) i * answers->n_persons / n;
  sample = tailor_answers_select (&bits, kept, n, NULL, 0);
  if (answered < 1)
    adjust_for_difficulty (sample, scores);
  else
    tailor_answers_get_shares (sample, TAILOR_RIGHT, scores);

  for (gsize i = 0; i < n; i++)
    tailor_moments_add (&moments, scores[i]);
  sd = fmax (tailor_moments_get_sd (&moments), 1e-9);
  tailor_order (scores, n, order);

  *self = (TailorStandings){ n, g_new (guint32, n), g_new (float, n) };
  for (gsize i = 0; i < n; i++)
    {
      self->persons[i] = kept[order[i]];
      self->scores[i] = (scores[order[i]] - moments.mean) / sd;
    }
  sorted = tailor_answers_select (sample, order, n, NULL, 0);
  self->by_item = tailor_answers_transpose (sorted);

  return self;
}

void
tailor_standings_free (TailorStandings *self)
{
  g_free (self->persons);
  g_free (self->scores);
  tailor_answers_unref (self->by_item);
  g_free (self);
}
