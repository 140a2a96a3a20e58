/* Three ways give the same sums. Complete answers need only totals. Otherwise each pair is counted
 * from two rows of bits or, where few persons share a pair, from the pairs within each person's
 * answers. */

#include "stats/tailor-item-pairs.h"

#include <math.h>

#include "core/tailor-random.h"
#include "data/tailor-steps.h"
#include "stats/tailor-levels.h"
#include "stats/tailor-pair-kernel.h"

/* The items are cut into so many blocks at most. Each has sums of its own for every item. */
#define MAX_BLOCKS 32
/* So many items' rows of bits stay in the cache while all later ones pass by. */
#define ITEMS_IN_TILE 8
/* Persons' answers are fetched this many persons ahead. */
#define FETCH_AHEAD 8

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

/* The pairs of steps of two items, among the n persons who answered both. The last two are n times
 * too large, which keeps them whole. */
typedef struct
{
  gint64 errors;
  gint64 expected_errors;
  gint64 products; /* Of the deviations from the two means. */
} Tally;

/* The Guttman errors are the rarer of the two mixed patterns, and their number under independence
 * follows from the margins (Loevinger 1948; Mokken 1971). */
static inline void
tally_steps (Tally *self, TailorPairCounts counts)
{
  const gint64 n = counts.n, both_right = counts.both_right;
  const gint64 easier_right = MAX (counts.first_right, counts.second_right);
  const gint64 harder_right = MIN (counts.first_right, counts.second_right);

  self->errors += harder_right - both_right;
  self->expected_errors += (n - easier_right) * harder_right;
  self->products += n * both_right - easier_right * harder_right;
}

static inline TailorPairSums
finish_tally (const Tally *self, gsize n_persons)
{
  const double share = 1.0 / (gint64) n_persons;

  return (TailorPairSums){ self->errors, self->expected_errors * share,
                           self->products * share * share, 1 };
}

/* An answer in a person's list. In a pair, it also has the points on the pair's first item. */
typedef struct
{
  guint16 item;
  guint8 points;
  guint8 first_points;
} Entry;

G_STATIC_ASSERT (TAILOR_MAX_ITEMS <= G_MAXUINT16);

typedef struct
{
  const TailorAnswers *answers;
  TailorContext *context;
  const guint32 *first_step; /* Of each item, and last their number. */
  gsize block_size;
  TailorPairSums *block_sums; /* For each block of items, a row with every item. */

  /* For counting by bits. */
  const TailorAnswers *step_columns;
  const guint32 *step_passed;
  const guint32 *item_answered;
  TailorCountBothKernel *count_both;
  TailorCountPairKernel *count_pair;

  /* For counting by lists. Person i has the answers from starts[i] on. */
  const TailorColumnReader *columns;
  const guint32 *starts;
  const Entry *entries;
} Work;

static TailorPairSums *
get_block_sums (const Work *work, gsize first)
{
  return work->block_sums + first / work->block_size * work->answers->n_items;
}

static void
report_block (const Work *work, gsize end)
{
  tailor_context_report (work->context, 1 - pow (1 - (double) end / work->answers->n_items, 2),
                         NULL);
}

/* Has @func pair each block's items with all later ones, and adds up the blocks in their order. */
static void
sum_blocks (Work *work, TailorBlockFunc func, TailorPairSums *sums)
{
  const gsize n_items = work->answers->n_items;

  work->block_size = ITEMS_IN_TILE * (n_items / ITEMS_IN_TILE / MAX_BLOCKS + 1);
  work->block_sums = g_new0 (TailorPairSums, (n_items / work->block_size + 1) * n_items);
  tailor_parallel_for (work->context, n_items, work->block_size, func, work);
  for (gsize first = 0; first < n_items; first += work->block_size)
    for (gsize j = first; j < n_items; j++)
      tailor_pair_sums_add (&sums[j], get_block_sums (work, first)[j]);
  g_clear_pointer (&work->block_sums, g_free);
}

/* By bits */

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
pair_block_by_bits (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;
  TailorPairSums *sums = get_block_sums (work, first);

  for (gsize tile = first; tile < end; tile += ITEMS_IN_TILE)
    for (gsize k = tile + 1;
         k < work->answers->n_items && !tailor_context_is_cancelled (work->context); k++)
      for (gsize j = tile; j < MIN (tile + ITEMS_IN_TILE, k); j++)
        add_pair_by_bits (work, j, k, sums);
  report_block (work, end);
}

/* By totals */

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

static gboolean
is_complete (const TailorAnswers *answers)
{
  return tailor_answers_count (answers) == answers->n_persons * answers->n_items;
}

static void
sum_by_steps (Work *work, TailorPairSums *sums)
{
  const TailorAnswers cells = tailor_answers_borrow_cells (work->answers);
  g_autoptr (TailorAnswers) dense = work->answers->shape != NULL
                                        ? tailor_answers_convert (&cells, TAILOR_STORAGE_DENSE)
                                        : tailor_answers_ref (work->answers);
  g_autoptr (TailorAnswers) steps = tailor_answers_split_steps (dense);
  g_autoptr (TailorAnswers) step_columns = steps == work->answers
                                               ? tailor_answers_ref (work->columns->transposed)
                                               : tailor_answers_transpose (steps);
  g_autofree guint32 *step_passed = g_new0 (guint32, steps->n_items);
  g_autofree guint32 *item_answered = g_new (guint32, dense->n_items);

  for (gsize s = 0; s < steps->n_items; s++)
    step_passed[s] = tailor_answers_count_right (step_columns, s);
  for (gsize j = 0; j < dense->n_items; j++)
    item_answered[j] = tailor_answers_count_answered (step_columns, work->first_step[j]);
  work->step_columns = step_columns;
  work->step_passed = step_passed;
  work->item_answered = item_answered;
  work->count_both = TAILOR_KERNEL_SELECT (tailor_count_both, tailor_isa_get ());
  work->count_pair = TAILOR_KERNEL_SELECT (tailor_count_pair, tailor_isa_get ());

  if (is_complete (dense))
    sum_by_totals (work, steps, sums);
  else
    sum_blocks (work, pair_block_by_bits, sums);
}

/* By lists */

/* One item against all later ones. Between items every count is 0. */
typedef struct
{
  guint n_own; /* The item's categories. */
  /* For each later item, a table with a row for each of its categories, and n_own columns. */
  guint32 *tables;
  guint32 *n_shared; /* By later item: the persons who answered both. */
  guint32 *met;      /* The later items that two persons or more share. */
  gsize n_met;
  Entry *pairs; /* The later answers of all who answered the item. */
} Crossing;

static inline guint32 *
get_table (const Work *work, const Crossing *crossing, gsize item)
{
  return crossing->tables + (work->first_step[item] + item) * crossing->n_own;
}

/* Fills in all of @crossing but its tables. Returns the number of pairs. */
static gsize
list_pairs (const Work *work, gsize item, const TailorItemColumn *column, Crossing *crossing)
{
  guint32 *restrict n_shared = crossing->n_shared;
  guint32 *restrict met = crossing->met;
  Entry *restrict pairs = crossing->pairs;
  gsize n_met = 0, n_pairs = 0;

  for (gsize k = 0; k < column->n; k++)
    {
      const guint8 first_points = column->points[k];

      if (k + 2 * FETCH_AHEAD < column->n)
        {
          const guint32 *coming = &work->starts[column->persons[k + FETCH_AHEAD]];

          __builtin_prefetch (&work->starts[column->persons[k + 2 * FETCH_AHEAD]]);
          __builtin_prefetch (&work->entries[coming[1] - 1]);
          __builtin_prefetch (&work->entries[(coming[0] + coming[1]) / 2]);
        }
      for (const Entry *at = work->entries + work->starts[column->persons[k] + 1] - 1;
           at->item != item; at--)
        {
          pairs[n_pairs] = *at;
          pairs[n_pairs++].first_points = first_points;
          met[n_met] = at->item;
          n_met += ++n_shared[at->item] == 2;
        }
    }
  crossing->n_met = n_met;

  return n_pairs;
}

/* A pair of items that one person alone answered tells nothing. In a large pool most are such, and
 * dropping them first spares the tables, which outgrow the cache. */
static void
fill_tables (const Work *work, Crossing *crossing, gsize n_pairs)
{
  guint32 *restrict n_shared = crossing->n_shared;
  Entry *restrict pairs = crossing->pairs;
  gsize n_kept = 0;

  for (gsize k = 0; k < n_pairs; k++)
    {
      const Entry pair = pairs[k];
      const guint32 is_kept = n_shared[pair.item] > 1;

      n_shared[pair.item] *= is_kept;
      pairs[n_kept] = pair;
      n_kept += is_kept;
    }
  for (const Entry *pair = pairs; pair < pairs + n_kept; pair++)
    get_table (work, crossing, pair->item)[pair->points * crossing->n_own + pair->first_points]++;
}

/* Turns each cell of @table into the persons with at least those points on both items. */
static inline Tally
tally_table (guint32 *table, guint n_rows, guint n_columns)
{
  Tally tally = { 0 };

  for (guint y = n_rows; y-- > 0;)
    for (guint x = n_columns, in_row = 0; x-- > 0;)
      {
        in_row += table[y * n_columns + x];
        table[y * n_columns + x] = in_row + (y + 1 < n_rows ? table[(y + 1) * n_columns + x] : 0);
      }
  for (guint y = 1; y < n_rows; y++)
    for (guint x = 1; x < n_columns; x++)
      tally_steps (&tally, (TailorPairCounts){ table[0], table[y * n_columns + x], table[x],
                                               table[(gsize) y * n_columns] });

  return tally;
}

/* Adds the pairs of @item to @sums, and clears their counts. With constant sizes the loops unroll,
 * so @is_plain says that all items are right or wrong. */
static inline __attribute__ ((always_inline)) void
add_crossing (const Work *work,
              gsize item,
              Crossing *crossing,
              gboolean is_plain,
              TailorPairSums *sums)
{
  const guint n_columns = is_plain ? 2 : crossing->n_own;
  TailorPairSums own = { 0 };

  for (gsize m = 0; m < crossing->n_met; m++)
    {
      const gsize other = crossing->met[m], n = crossing->n_shared[other];
      const guint n_rows = is_plain ? 2 : work->first_step[other + 1] - work->first_step[other] + 1;
      guint32 *table = get_table (work, crossing, other);
      const Tally tally = tally_table (table, n_rows, n_columns);

      tailor_pair_sums_add (&own, finish_tally (&tally, n));
      tailor_pair_sums_add (&sums[other], finish_tally (&tally, n));
      memset (table, 0, sizeof *table * n_rows * n_columns);
      crossing->n_shared[other] = 0;
    }
  tailor_pair_sums_add (&sums[item], own);
}

static void
pair_block_by_lists (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;
  const gsize n_items = work->answers->n_items;
  g_auto (TailorItemColumn) column = { 0 };
  g_autofree guint32 *n_shared = g_new0 (guint32, n_items);
  g_autofree guint32 *met = g_new (guint32, n_items);
  g_autofree Entry *pairs = g_new (Entry, work->starts[work->answers->n_persons]);
  g_autofree guint32 *tables = NULL;
  gsize most_points = 0;

  for (gsize j = first; j < end; j++)
    most_points = MAX (most_points, tailor_answers_get_full_points (work->answers, j));
  tables = g_new0 (guint32, (work->first_step[n_items] + n_items) * (most_points + 1));

  for (gsize j = first; j < end && !tailor_context_is_cancelled (work->context); j++)
    {
      Crossing crossing = { tailor_answers_get_full_points (work->answers, j) + 1, tables, n_shared,
                            met };

      tailor_column_reader_read (work->columns, j, &column);
      crossing.pairs = pairs;
      fill_tables (work, &crossing, list_pairs (work, j, &column, &crossing));
      if (work->answers->points == NULL)
        add_crossing (work, j, &crossing, TRUE, get_block_sums (work, first));
      else
        add_crossing (work, j, &crossing, FALSE, get_block_sums (work, first));
    }
  report_block (work, end);
}

static void
sum_by_lists (Work *work, TailorPairSums *sums)
{
  const TailorAnswers *answers = work->answers;
  const gsize n_answers = tailor_answers_count (answers);
  g_autofree guint32 *starts = g_new0 (guint32, answers->n_persons + 1);
  g_autofree Entry *entries = g_new (Entry, n_answers + 1);
  gsize n = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at); n++)
        entries[n] = (Entry){ at.item, tailor_walk_get_points (&at) };
      starts[i + 1] = n;
    }
  work->starts = starts;
  work->entries = entries;
  sum_blocks (work, pair_block_by_lists, sums);
}

/* The choice among them */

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
  g_autofree guint32 *first_step = tailor_steps_list_first (answers);
  Work work = {
    .answers = answers, .context = context, .first_step = first_step, .columns = columns
  };

  if (is_complete (answers) || get_cost_by_bits (answers) < get_cost_by_lists (answers))
    sum_by_steps (&work, sums);
  else
    sum_by_lists (&work, sums);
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
