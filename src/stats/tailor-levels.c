#include "stats/tailor-levels.h"

#include <math.h>

#define MAX_ROUNDS 50
/* The fit ends when no level moves by more than this. */
#define TOLERANCE 0.002

/* The sums over one person's or one item's answers that do not change during the fit. */
typedef struct
{
  double points;
  double weight; /* For a person, the full points; for an item, the number of answers. */
} Totals;

/* Returns: (transfer full): the answers to the items in @mask, as words laid out like theirs. */
static guint64 *
mark_counted (const TailorAnswers *answers, const guint64 *mask)
{
  guint64 *counted = g_new (guint64, answers->n_words + 1);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (answers, i);

      for (gsize w = 0; w < row.n_words; w++)
        counted[row.first + w] =
            (row.right[w] | row.wrong[w])
            & (mask != NULL ? mask[tailor_answer_row_get_place (&row, w)] : G_MAXUINT64);
    }

  return counted;
}

static void
add_up (const TailorAnswers *answers, const guint64 *counted, Totals *persons, Totals *items)
{
  for (gsize i = 0; i < answers->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk_bits (answers, i, counted); tailor_walk_next (&at);)
      {
        const gsize j = at.item;
        const guint points = tailor_walk_get_points (&at);

        persons[i].points += points;
        persons[i].weight += tailor_answers_get_full_points (answers, j);
        items[j].points += points;
        items[j].weight++;
      }
}

void
tailor_levels_fit (const TailorAnswers *answers,
                   const guint64 *mask,
                   double *levels,
                   double *easiness)
{
  g_autofree Totals *persons = g_new0 (Totals, answers->n_persons);
  g_autofree Totals *items = g_new0 (Totals, answers->n_items);
  /* By item: the sum of the levels of those who answered it. */
  g_autofree double *item_levels = g_new0 (double, answers->n_items);
  g_autofree guint64 *counted = mark_counted (answers, mask);
  g_autofree guint32 *own_items = g_new (guint32, answers->n_items);
  double change = INFINITY;

  add_up (answers, counted, persons, items);
  for (gsize i = 0; i < answers->n_persons; i++)
    levels[i] = 0;
  for (guint round = 0; round < MAX_ROUNDS && change >= TOLERANCE; round++)
    {
      for (gsize j = 0; j < answers->n_items; j++)
        {
          easiness[j] =
              (items[j].points - tailor_answers_get_full_points (answers, j) * item_levels[j])
              / MAX (items[j].weight, 1);
          item_levels[j] = 0;
        }

      change = 0;
      for (gsize i = 0; i < answers->n_persons; i++)
        {
          double level = persons[i].points;
          gsize n = 0;

          for (TailorWalk at = tailor_answers_walk_bits (answers, i, counted);
               tailor_walk_next (&at);)
            {
              level -= easiness[at.item];
              own_items[n++] = at.item;
            }
          level /= MAX (persons[i].weight, 1);
          for (gsize k = 0; k < n; k++)
            item_levels[own_items[k]] += level;
          change = MAX (change, fabs (level - levels[i]));
          levels[i] = level;
        }
    }
}
