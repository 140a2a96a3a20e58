/* Chooses the cheaper way to count the pairs, and whether to count only a sample. */

#include "core/tailor-random.h"
#include "stats/tailor-item-pairs-private.h"
#include "stats/tailor-levels.h"

/* Roughly, in nanoseconds: a pair of steps by their bits, and each word of those; and a pair of one
 * person's answers. */
#define BITS_PAIR_COST 12.0
#define BITS_WORD_COST 1.0
#define LIST_PAIR_COST 5.0
/* All pairs are counted up to this many items, and also if that costs no more than these two. */
#define MAX_EXACT_ITEMS 5000
#define FREE_COST 2e8
#define COST_PER_ANSWER 200
#define MIN_PARTNERS 1000

static double
get_cost_by_bits (const TailorAnswers *answers)
{
  double n_steps = 0;

  for (gsize j = 0; j < answers->n_items; j++)
    n_steps += tailor_answers_get_full_points (answers, j);

  return n_steps * n_steps / 2
         * (BITS_PAIR_COST + BITS_WORD_COST * tailor_bits_words (answers->n_persons));
}

static double
get_cost_by_lists (const TailorAnswers *answers)
{
  double cost = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const double n = tailor_answers_count_answered (answers, i);

      cost += LIST_PAIR_COST * n * (n + 3) / 2;
    }

  return cost;
}

static void
sum_all_pairs (const TailorColumnReader *columns, TailorPairSums *sums, TailorContext *context)
{
  const TailorAnswers *answers = columns->answers;

  if (is_complete (answers) || get_cost_by_bits (answers) < get_cost_by_lists (answers))
    tailor_item_pairs_sum_bits (columns, sums, context);
  else
    tailor_item_pairs_sum_lists (columns, sums, context);
}

/* Pairs within so many equal groups of items cost as many times less. */
static gsize
count_groups (const TailorAnswers *answers)
{
  double cost;

  if (answers->n_items <= MAX_EXACT_ITEMS || is_complete (answers))
    return 1;

  cost = MIN (get_cost_by_bits (answers), get_cost_by_lists (answers));

  return MIN (1 + (gsize) (cost / (FREE_COST + COST_PER_ANSWER * tailor_answers_count (answers))),
              answers->n_items / (MIN_PARTNERS + 1));
}

typedef struct
{
  TailorAnswers cells; /* Borrowed. */
  const guint32 *shuffled_items;
  gsize n_groups;
  TailorPairSums *sums;
  TailorContext *context;
} Grouping;

static void
sum_within_group (gsize group, gsize next, guint worker, gpointer user_data)
{
  const Grouping *self = user_data;
  const gsize first = group * self->cells.n_items / self->n_groups;
  const gsize n = next * self->cells.n_items / self->n_groups - first;
  const guint32 *items = self->shuffled_items + first;
  g_autoptr (TailorContext) serial = tailor_context_new_serial (self->context);
  g_autoptr (TailorAnswers) answers = tailor_answers_select (&self->cells, NULL, 0, items, n);
  g_autoptr (TailorColumnReader) columns = tailor_column_reader_new (answers);
  g_autofree TailorPairSums *own = g_new0 (TailorPairSums, n);

  sum_all_pairs (columns, own, serial);
  for (gsize j = 0; j < n; j++)
    self->sums[items[j]] = own[j];
  tailor_context_report (self->context, (double) next / self->n_groups, NULL);
}

gboolean
tailor_item_pairs_sum (const TailorColumnReader *columns,
                       TailorPairSums *sums,
                       TailorContext *context)
{
  const gsize n_items = columns->answers->n_items, n_groups = count_groups (columns->answers);
  g_autofree guint32 *shuffled = NULL;
  TailorRandom random;

  memset (sums, 0, n_items * sizeof *sums);
  if (columns->answers->n_persons < 2 || n_items < 2)
    return FALSE;
  if (n_groups == 1)
    {
      sum_all_pairs (columns, sums, context);
      return FALSE;
    }

  shuffled = g_new (guint32, n_items);
  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_ORDER, 0);
  tailor_random_sample (&random, shuffled, n_items, n_items);
  tailor_parallel_for (context, n_groups, 1, sum_within_group,
                       &(Grouping){ tailor_answers_borrow_cells (columns->answers), shuffled,
                                    n_groups, sums, context });

  return TRUE;
}
