/* Where few persons share a pair, only the pairs within each person's answers are visited. */

#include "data/tailor-steps.h"
#include "stats/tailor-item-pairs-private.h"

/* Persons' answers are fetched this many persons ahead. */
#define FETCH_AHEAD 8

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
  const TailorColumnReader *columns;
  const guint32 *starts; /* Person i has the entries from starts[i] on. */
  const Entry *entries;
} Work;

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
pair_block_by_lists (gconstpointer user_data, gsize first, gsize end, TailorPairSums *sums)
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
        add_crossing (work, j, &crossing, TRUE, sums);
      else
        add_crossing (work, j, &crossing, FALSE, sums);
    }
}

void
tailor_item_pairs_sum_lists (const TailorColumnReader *columns,
                             TailorPairSums *sums,
                             TailorContext *context)
{
  const TailorAnswers *answers = columns->answers;
  const gsize n_answers = tailor_answers_count (answers);
  g_autofree guint32 *first_step = tailor_steps_list_first (answers);
  g_autofree guint32 *starts = g_new0 (guint32, answers->n_persons + 1);
  g_autofree Entry *entries = g_new (Entry, n_answers + 1);
  gsize n = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at); n++)
        entries[n] = (Entry){ at.item, tailor_walk_get_points (&at) };
      starts[i + 1] = n;
    }
  tailor_item_pairs_sum_blocks (answers->n_items, pair_block_by_lists,
                                &(Work){ answers, context, first_step, columns, starts, entries },
                                sums, context);
}
