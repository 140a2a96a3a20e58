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

static void
add_up (const TailorAnswers *answers, const guint64 *mask, Totals *persons, Totals *items)
{
  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize w = 0; w < answers->stride; w++)
      for (guint64 word = tailor_answered_word (answers, i, w, mask); word != 0;)
        {
          const gsize j = 64 * w + tailor_bits_pop (&word);
          const guint points = tailor_answers_get_points (answers, i, j);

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
  double change = INFINITY;

  add_up (answers, mask, persons, items);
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

          for (gsize w = 0; w < answers->stride; w++)
            for (guint64 word = tailor_answered_word (answers, i, w, mask); word != 0;)
              level -= easiness[64 * w + tailor_bits_pop (&word)];
          level /= MAX (persons[i].weight, 1);
          for (gsize w = 0; w < answers->stride; w++)
            for (guint64 word = tailor_answered_word (answers, i, w, mask); word != 0;)
              item_levels[64 * w + tailor_bits_pop (&word)] += level;
          change = MAX (change, fabs (level - levels[i]));
          levels[i] = level;
        }
    }
}
