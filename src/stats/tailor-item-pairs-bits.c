/* Each pair of steps is counted from their two rows of bits. Complete answers need only totals. */

#include "data/tailor-steps.h"
#include "stats/tailor-item-pairs-private.h"
#include "stats/tailor-levels.h"

typedef struct
{
  const TailorAnswers *answers;
  TailorContext *context;
  const guint32 *first_step; /* Of each item, and last their number. */
  const TailorAnswers *step_columns;
  const guint32 *step_passed;
  const guint32 *item_answered;
  TailorCountBothKernel *count_both;
  TailorCountPairKernel *count_pair;
} Work;

static TailorItemRows
get_rows (const Work *work, gsize step)
{
  const TailorAnswers *columns = work->step_columns;

  return (TailorItemRows){ columns->right + step * columns->stride,
                           columns->wrong + step * columns->stride };
}

/* Counts the steps @s of item @j and @t of item @k. Where an item was answered by everyone, its
 * totals save counting. */
static TailorPairCounts
count_pair (const Work *work, gsize j, gsize s, gsize k, gsize t)
{
  const gsize stride = work->step_columns->stride;
  const guint32 *answered = work->item_answered;
  const gboolean all_j = answered[j] == work->answers->n_persons;
  const gboolean all_k = answered[k] == work->answers->n_persons;
  const TailorItemRows first = get_rows (work, s), second = get_rows (work, t);
  gsize both;

  if (!all_j && !all_k)
    return work->count_pair (first, second, stride);

  both = work->count_both (first.right, second.right, stride);

  return (TailorPairCounts){
    .n = MIN (answered[j], answered[k]),
    .both_right = both,
    .first_right =
        all_k ? work->step_passed[s] : both + work->count_both (first.right, second.wrong, stride),
    .second_right =
        all_j ? work->step_passed[t] : both + work->count_both (first.wrong, second.right, stride),
  };
}

static void
add_pair_by_bits (const Work *work, gsize j, gsize k, TailorPairSums *sums)
{
  TailorPairCounts counts = { 0 };
  Tally tally = { 0 };

  for (gsize s = work->first_step[j]; s < work->first_step[j + 1]; s++)
    for (gsize t = work->first_step[k]; t < work->first_step[k + 1]; t++)
      {
        counts = count_pair (work, j, s, k, t);
        if (counts.n < 2)
          return;
        tally_steps (&tally, counts);
      }
  tailor_pair_sums_add (&sums[j], finish_tally (&tally, counts.n));
  tailor_pair_sums_add (&sums[k], finish_tally (&tally, counts.n));
}

static void
pair_block_by_bits (gconstpointer user_data, gsize first, gsize end, TailorPairSums *sums)
{
  const Work *work = user_data;

  for (gsize tile = first; tile < end; tile += ITEMS_IN_TILE)
    for (gsize k = tile + 1;
         k < work->answers->n_items && !tailor_context_is_cancelled (work->context); k++)
      for (gsize j = tile; j < MIN (tile + ITEMS_IN_TILE, k); j++)
        add_pair_by_bits (work, j, k, sums);
}

/* Over the steps that at most so many persons passed: their number, and their passes. */
typedef struct
{
  gint64 n_steps;
  gint64 passes;
} Harder;

/* Returns: (transfer full): an entry for each number of persons, from 0 to all. */
static Harder *
sum_harder_steps (const Work *work)
{
  Harder *harder = g_new0 (Harder, work->answers->n_persons + 1);

  for (gsize s = 0; s < work->step_columns->n_persons; s++)
    harder[work->step_passed[s]].n_steps++;
  for (gsize passed = 1; passed <= work->answers->n_persons; passed++)
    {
      harder[passed].passes = harder[passed - 1].passes + (gint64) passed * harder[passed].n_steps;
      harder[passed].n_steps += harder[passed - 1].n_steps;
    }

  return harder;
}

/* Where everyone answered everything, the persons who passed both steps of a pair, summed over all
 * partners of a step, are the total scores of those who passed it. The rest of tally_steps() needs
 * only the margins, summed over the harder and the easier partners. The pairs within an item are
 * then taken off. */
static void
sum_by_totals (const Work *work, const TailorAnswers *steps, TailorPairSums *sums)
{
  const gint64 n = steps->n_persons;
  g_autofree Harder *harder = sum_harder_steps (work);
  g_autofree double *totals = g_new (double, n);
  g_autofree double *both_right = g_new (double, 64 * steps->stride);
  const Harder all = harder[n];

  for (gint64 i = 0; i < n; i++)
    totals[i] = tailor_answers_count_right (steps, i);
  tailor_bits_sum_columns (steps->right, n, steps->stride, totals, both_right);

  for (gsize j = 0; j < work->answers->n_items; j++)
    {
      Tally with_all = { 0 }, within = { 0 };

      for (gsize s = work->first_step[j]; s < work->first_step[j + 1]; s++)
        {
          const gint64 passed = work->step_passed[s], both = (gint64) both_right[s];
          const gint64 harder_right =
              harder[passed].passes + passed * (all.n_steps - harder[passed].n_steps);

          with_all.errors += harder_right - both;
          with_all.expected_errors += n * harder_right - passed * all.passes;
          with_all.products += n * both - passed * all.passes;
          for (gsize t = work->first_step[j]; t < work->first_step[j + 1]; t++)
            tally_steps (&within, (TailorPairCounts){ n, work->step_passed[MAX (s, t)], passed,
                                                      work->step_passed[t] });
        }
      with_all.expected_errors -= within.expected_errors;
      with_all.products -= within.products;
      sums[j] = finish_tally (&with_all, n);
      sums[j].n_pairs = work->answers->n_items - 1;
    }
}

void
tailor_item_pairs_sum_bits (const TailorColumnReader *columns,
                            TailorPairSums *sums,
                            TailorContext *context)
{
  const TailorAnswers *answers = columns->answers;
  const TailorAnswers cells = tailor_answers_borrow_cells (answers);
  g_autoptr (TailorAnswers) dense = answers->shape != NULL
                                        ? tailor_answers_convert (&cells, TAILOR_STORAGE_DENSE)
                                        : tailor_answers_ref (answers);
  g_autoptr (TailorAnswers) steps = tailor_answers_split_steps (dense);
  g_autoptr (TailorAnswers) step_columns = steps == answers
                                               ? tailor_answers_ref (columns->transposed)
                                               : tailor_answers_transpose (steps);
  g_autofree guint32 *first_step = tailor_steps_list_first (answers);
  g_autofree guint32 *step_passed = g_new0 (guint32, steps->n_items);
  g_autofree guint32 *item_answered = g_new (guint32, answers->n_items);
  const Work work = {
    .answers = answers,
    .context = context,
    .first_step = first_step,
    .step_columns = step_columns,
    .step_passed = step_passed,
    .item_answered = item_answered,
    .count_both = TAILOR_KERNEL_SELECT (tailor_count_both, tailor_isa_get ()),
    .count_pair = TAILOR_KERNEL_SELECT (tailor_count_pair, tailor_isa_get ()),
  };

  for (gsize s = 0; s < steps->n_items; s++)
    step_passed[s] = tailor_answers_count_right (step_columns, s);
  for (gsize j = 0; j < answers->n_items; j++)
    item_answered[j] = tailor_answers_count_answered (step_columns, first_step[j]);

  if (is_complete (dense))
    sum_by_totals (&work, steps, sums);
  else
    tailor_item_pairs_sum_blocks (answers->n_items, pair_block_by_bits, &work, sums, context);
}
