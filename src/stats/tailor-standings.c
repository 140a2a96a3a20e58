#include "stats/tailor-standings.h"

#include "core/tailor-statistics.h"
#include "data/tailor-density.h"
#include "stats/tailor-levels.h"

/* Enough persons are kept for an item to have about this many answers, but no more than the next.
 */
#define ANSWERS_PER_ITEM 4096
#define MAX_PERSONS 16384

static void
score_persons (const TailorAnswers *answers, gboolean is_complete, double *scores)
{
  g_autofree double *easiness = g_new (double, answers->n_items);

  if (is_complete && answers->points == NULL)
    tailor_answers_get_shares (answers, TAILOR_RIGHT, scores);
  else
    tailor_levels_fit (answers, NULL, scores, easiness);
}

static void
transpose (TailorStandings *self)
{
  const TailorAnswers *sorted = self->sorted;

  self->by_item = tailor_answers_transpose (sorted);
  if (sorted->points == NULL)
    return;

  self->points =
      g_new0 (guint8, tailor_answers_get_first_cell (self->by_item, sorted->n_items) + 1);
  for (gsize j = 0; j < sorted->n_items; j++)
    for (TailorWalk at = tailor_answers_walk (self->by_item, j); tailor_walk_next (&at);)
      self->points[tailor_walk_get_cell (&at)] = tailor_answers_get_points (sorted, at.item, j);
}

static void
clear_answers (TailorStandings *self)
{
  g_clear_pointer (&self->sorted, tailor_answers_unref);
  g_clear_pointer (&self->by_item, tailor_answers_unref);
  g_clear_pointer (&self->points, g_free);
}

TailorStandings *
tailor_standings_new (const TailorAnswers *answers)
{
  return tailor_standings_new_sampled (answers, NULL, ANSWERS_PER_ITEM);
}

TailorStandings *
tailor_standings_new_sampled (const TailorAnswers *answers,
                              const double *abilities,
                              gsize answers_per_item)
{
  const double answered =
      (double) tailor_answers_count (answers) / answers->n_persons / answers->n_items;
  const gsize n = fmin (answers->n_persons, fmin (answers_per_item / answered, MAX_PERSONS));
  const TailorAnswers cells = tailor_answers_borrow_cells (answers);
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
  sample = tailor_answers_select (&cells, kept, n, NULL, 0);
  if (abilities == NULL)
    score_persons (sample, answered == 1, scores);
  for (gsize i = 0; abilities != NULL && i < n; i++)
    scores[i] = abilities[kept[i]];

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
  self->sorted = tailor_answers_convert (
      sorted, tailor_answers_are_sparse (sorted) ? TAILOR_STORAGE_COMPACT : TAILOR_STORAGE_DENSE);
  transpose (self);

  return self;
}

void
tailor_standings_free (TailorStandings *self)
{
  g_free (self->persons);
  g_free (self->scores);
  clear_answers (self);
  g_free (self);
}

void
tailor_standings_keep_items (TailorStandings *self, const guint32 *items, gsize n_items)
{
  TailorAnswers *kept = tailor_answers_select (self->sorted, NULL, 0, items, n_items);

  clear_answers (self);
  self->sorted = kept;
  transpose (self);
}
