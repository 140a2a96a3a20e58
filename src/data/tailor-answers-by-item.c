#include "data/tailor-answers-by-item.h"

guint32 *
tailor_answers_count_by_item (const TailorAnswers *answers)
{
  guint32 *counts = g_new0 (guint32, answers->n_items + 1);
  /* Words in which every item is answered are counted whole. */
  g_autofree guint32 *n_full = g_new0 (guint32, answers->stride + 1);
  const guint64 last_full = G_MAXUINT64 >> (-answers->n_items % 64);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (answers, i);

      for (gsize w = 0; w < row.n_words; w++)
        {
          const gsize place = tailor_answer_row_get_place (&row, w);
          guint64 word = row.right[w] | row.wrong[w];

          if (word == (place + 1 == answers->stride ? last_full : G_MAXUINT64))
            n_full[place]++;
          else
            while (word != 0)
              counts[64 * place + tailor_bits_pop (&word)]++;
        }
    }
  for (gsize j = 0; j < answers->n_items; j++)
    counts[j] += n_full[j / 64];

  return counts;
}

TailorAnswersByItem *
tailor_answers_by_item_new (const TailorAnswers *answers)
{
  TailorAnswersByItem *self = g_new (TailorAnswersByItem, 1);
  g_autofree guint32 *next = tailor_answers_count_by_item (answers);

  self->n_items = answers->n_items;
  self->starts = g_new0 (guint32, self->n_items + 1);
  for (gsize j = 0; j < self->n_items; j++)
    {
      self->starts[j + 1] = self->starts[j] + next[j];
      next[j] = self->starts[j];
    }

  self->persons = g_new (guint32, self->starts[self->n_items] + 1);
  self->points = g_new (guint8, self->starts[self->n_items] + 1);
  for (gsize i = 0; i < answers->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
      {
        self->persons[next[at.item]] = i;
        self->points[next[at.item]++] = tailor_walk_get_points (&at);
      }

  return self;
}

void
tailor_answers_by_item_free (TailorAnswersByItem *self)
{
  g_free (self->starts);
  g_free (self->persons);
  g_free (self->points);
  g_free (self);
}
