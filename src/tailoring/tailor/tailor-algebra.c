#include "tailoring/tailor/tailor-algebra.h"

/* N is kept where the persons are too many to count afresh each round, unless the items are so many
 * that it would dwarf the answers. */
#define MIN_PERSONS_TO_KEEP_N 257

/* Below this, judging persons one by one never pays. */
#define MIN_ITEMS_FOR_ROWS 65

/* Counting one pair of answers costs about as much as this many words of a product. */
#define PAIR_COST 16

/* The z of a firm relation, which takes four answers if none contradicts it. At a lower one,
 * persons who come one by one are measured worse than in rounds. */
#define FIRM_CRITERION 2.0

struct _TailorAlgebraScratch
{
  TailorLedger abler; /* One block of binary X, on the route that multiplies by it. */
  gint32 *item_sums;
  guint64 n_filled;
};

static void
bar_init (TailorBar *bar, double criterion)
{
  bar->square = criterion * criterion;
  for (guint losses = 0, wins = 0; losses < G_N_ELEMENTS (bar->needed); losses++)
    {
      while (wins < G_MAXUINT8 && !tailor_dominates (wins, losses, criterion))
        wins++;
      bar->needed[losses] = wins;
    }
  for (guint lead = 0, losses = 0; lead < G_N_ELEMENTS (bar->limits); lead++)
    {
      while (losses < G_MAXINT8 && tailor_dominates (losses + lead, losses, criterion))
        losses++;
      bar->limits[lead] = losses;
    }
}

static gboolean
keeps_item_counts (gsize n_persons, gsize n_items)
{
  return n_persons >= MIN_PERSONS_TO_KEEP_N && n_items <= 2 * n_persons;
}

TailorAlgebra *
tailor_algebra_new (gsize n_persons,
                    gsize n_items,
                    TailorPassRule rule,
                    TailorIsa isa,
                    guint n_threads)
{
  TailorAlgebra *self = g_new0 (TailorAlgebra, 1);

  self->n_persons = n_persons;
  self->n_items = n_items;
  self->route = rule.route;
  bar_init (&self->bar, rule.criterion);
  bar_init (&self->firm_bar, MAX (rule.criterion, FIRM_CRITERION));
  self->kernels = TAILOR_KERNEL_SELECT (tailor_algebra_kernels, isa);
  tailor_ledger_init (&self->by_person, n_persons, n_items);
  tailor_ledger_init (&self->by_item, n_items, n_persons);
  tailor_ledger_init (&self->harder, n_items, n_items);
  tailor_ledger_init (&self->relations, n_persons, n_items);
  self->person_scores = g_new0 (gint32, self->by_person.up.stride);
  self->person_nets = g_new0 (gint32, self->by_person.up.stride);
  self->item_scores = g_new0 (gint32, self->by_item.up.stride);
  self->item_nets = g_new0 (gint32, self->by_item.up.stride);
  self->persons_touched = g_new0 (guint16, tailor_count_blocks (n_persons));
  self->row_width = TAILOR_BLOCK * tailor_count_blocks (tailor_count_chunks (n_items));
  if (rule.route == TAILOR_ROUTE_ITEMS && n_items >= MIN_ITEMS_FOR_ROWS)
    self->item_rows = tailor_vector_new0 (guint32, 2 * n_items * self->row_width);
  self->items_touched = g_new0 (guint32, tailor_count_chunks (n_items));
  self->items_moved = g_new0 (guint32, tailor_count_chunks (n_items));
  self->moved_by_block = g_new0 (guint16, 2 * tailor_count_chunks (n_items));
  if (keeps_item_counts (n_persons, n_items))
    self->item_counts = g_new (guint32, 2 * n_items * self->by_item.up.stride);
  if (rule.route == TAILOR_ROUTE_ITEMS)
    self->person_pairs =
        tailor_person_nets_new (&self->by_person, n_items, &self->bar, isa, n_threads);

  self->n_threads = n_threads;
  self->scratch = g_new0 (TailorAlgebraScratch, n_threads);
  for (guint t = 0; t < n_threads; t++)
    {
      if (rule.route == TAILOR_ROUTE_SUPERMATRIX)
        tailor_ledger_init (&self->scratch[t].abler, TAILOR_BLOCK, n_persons);
      self->scratch[t].item_sums = tailor_vector_new0 (gint32, self->by_item.up.stride);
    }

  return self;
}

void
tailor_algebra_free (TailorAlgebra *self)
{
  for (guint t = 0; t < self->n_threads; t++)
    {
      tailor_ledger_clear (&self->scratch[t].abler);
      g_aligned_free (self->scratch[t].item_sums);
    }
  g_clear_pointer (&self->person_pairs, tailor_person_nets_free);
  tailor_ledger_clear (&self->by_person);
  tailor_ledger_clear (&self->by_item);
  tailor_ledger_clear (&self->harder);
  tailor_ledger_clear (&self->relations);
  g_free (self->person_scores);
  g_free (self->person_nets);
  g_free (self->item_scores);
  g_free (self->item_nets);
  g_free (self->item_counts);
  g_free (self->persons_touched);
  g_aligned_free (self->item_rows);
  g_free (self->items_touched);
  g_free (self->items_moved);
  g_free (self->moved_by_block);
  g_free (self->scratch);
  g_free (self);
}

gsize
tailor_algebra_estimate_bytes (gsize n_persons,
                               gsize n_items,
                               gsize n_answers,
                               TailorPassRule rule,
                               guint n_threads)
{
  const gsize n_chunks = tailor_count_chunks (n_items);
  /* Three ledgers of persons and items, the scores, and N twice. */
  gsize n_words = n_persons * (6 * n_chunks + 2) + 4 * n_items * n_chunks + n_threads * n_items;

  if (keeps_item_counts (n_persons, n_items))
    n_words += 2 * n_items * n_items;
  /* The person nets keep rows and patterns, a list of the answers, and changes for each thread. */
  if (rule.route == TAILOR_ROUTE_ITEMS)
    n_words += n_persons * (6 * n_chunks + 8 + n_threads) + 2 * n_answers;
  else
    n_words += n_threads * n_persons;

  return n_words * sizeof (guint32);
}

static void
set_touched (TailorAlgebra *self, gboolean touched)
{
  memset (self->persons_touched, touched ? 0xff : 0,
          tailor_count_blocks (self->n_persons) * sizeof (guint16));
  memset (self->items_touched, touched ? 0xff : 0,
          tailor_count_chunks (self->n_items) * sizeof (guint32));
}

void
tailor_algebra_reset (TailorAlgebra *self)
{
  tailor_ledger_zero (&self->by_person);
  tailor_ledger_zero (&self->by_item);
  tailor_ledger_zero (&self->harder);
  tailor_ledger_zero (&self->relations);
  memset (self->person_scores, 0, self->n_persons * sizeof (gint32));
  memset (self->person_nets, 0, self->n_persons * sizeof (gint32));
  memset (self->item_scores, 0, self->n_items * sizeof (gint32));
  if (self->item_rows != NULL)
    memset (self->item_rows, 0, 2 * self->n_items * self->row_width * sizeof (guint32));
  self->n_answers = 0;
  self->n_filled = 0;
  self->keeps_counts = self->item_counts != NULL;
  if (self->keeps_counts)
    memset (self->item_counts, 0, 2 * self->n_items * self->by_item.up.stride * sizeof (guint32));
  set_touched (self, FALSE);
  if (self->person_pairs != NULL)
    tailor_person_nets_reset (self->person_pairs, TRUE);
}

/* A new answer counts against each of the person's opposite answers. */
static void
count_answer (TailorAlgebra *self, gsize person, gsize item, gboolean right)
{
  const TailorBitColumns *opposite = right ? &self->by_person.down : &self->by_person.up;
  const gsize stride = self->by_item.up.stride, size = self->n_items * stride;
  guint32 *along = self->item_counts + right * size + item * stride;
  guint32 *down = self->item_counts + !right * size + item;

  for (gsize c = 0; c < opposite->n_chunks; c += 2)
    {
      const guint32 *words = opposite->words + c * opposite->stride + person;

      for (guint64 left =
               words[0]
               | (c + 1 < opposite->n_chunks ? (guint64) words[opposite->stride] << 32 : 0);
           left != 0;)
        {
          const gsize other = 32 * c + tailor_bits_pop (&left);

          along[other]++;
          down[other * stride]++;
        }
    }
}

void
tailor_algebra_add (TailorAlgebra *self, gsize person, gsize item, TailorAnswer answer)
{
  const gboolean right = answer == TAILOR_RIGHT;

  if (self->keeps_counts)
    count_answer (self, person, item, right);
  tailor_bit_columns_put (&self->by_person.up, person, item, right);
  tailor_bit_columns_put (&self->by_person.down, person, item, !right);
  tailor_bit_columns_put (&self->by_item.up, item, person, !right);
  tailor_bit_columns_put (&self->by_item.down, item, person, right);
  self->n_answers++;
  self->persons_touched[person / TAILOR_BLOCK] |= 1U << (person % TAILOR_BLOCK);
  self->items_touched[item / 32] |= 1U << (item % 32);
  if (self->person_pairs != NULL)
    tailor_person_nets_add (self->person_pairs, person, item, answer);
}

/* Where answers are sparse, N is counted sooner from each person's pairs of opposite answers than
 * as a product. Returns whether it was. */
static gboolean
count_sparse_answers (TailorAlgebra *self, const TailorAnswers *answers)
{
  const gsize stride = self->by_item.up.stride;
  guint64 n_pairs = 0;

  if (self->item_counts == NULL || self->n_items < MIN_ITEMS_FOR_ROWS)
    return FALSE;

  for (gsize i = 0; i < self->n_persons; i++)
    n_pairs += tailor_answers_count_right (answers, i) * tailor_answers_count_wrong (answers, i);
  if (PAIR_COST * n_pairs > (guint64) self->n_items * self->n_items * self->by_item.up.n_chunks)
    return FALSE;

  memset (self->item_counts, 0, 2 * self->n_items * stride * sizeof (guint32));
  for (gsize i = 0; i < self->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk_bits (answers, i, answers->right_words);
         tailor_walk_next (&at);)
      count_answer (self, i, at.item, TRUE);

  return TRUE;
}

void
tailor_algebra_load (TailorAlgebra *self, const TailorAnswers *answers)
{
  tailor_bit_columns_load (&self->by_person.up, answers->right);
  tailor_bit_columns_load (&self->by_person.down, answers->wrong);
  tailor_ledger_zero (&self->by_item);
  for (gsize first = 0; first < self->n_persons; first += TAILOR_BLOCK)
    {
      self->kernels->transpose (&self->by_person.up, first, &self->by_item.down);
      self->kernels->transpose (&self->by_person.down, first, &self->by_item.up);
    }
  self->n_answers = self->item_rows != NULL ? tailor_answers_count (answers) : 0;
  self->keeps_counts = count_sparse_answers (self, answers);
  set_touched (self, TRUE);
  if (self->person_pairs != NULL)
    tailor_person_nets_reset (self->person_pairs, FALSE);
}

static void
copy_item_row (TailorAlgebra *self, gsize item)
{
  guint32 *row = self->item_rows + 2 * item * self->row_width;

  for (gsize c = 0; c < self->harder.up.n_chunks; c++)
    {
      row[c] = self->harder.up.words[c * self->harder.up.stride + item];
      row[self->row_width + c] = self->harder.down.words[c * self->harder.up.stride + item];
    }
}

/* Equation 1 for N. Two items' counts change only if one of them has a new answer. */
static void
order_items (gsize first_block, gsize end, guint worker, gpointer user_data)
{
  TailorAlgebra *self = user_data;
  const guint32 *losses = self->keeps_counts ? self->item_counts : NULL;
  const guint32 *wins = losses != NULL ? losses + self->n_items * self->by_item.up.stride : NULL;

  for (gsize block = first_block; block < end; block++)
    {
      const gsize first = block * TAILOR_BLOCK;
      const gboolean touched = (guint16) (self->items_touched[first / 32] >> first % 32) != 0;

      self->moved_by_block[block] = self->kernels->duel (
          &(TailorProduct){ &self->by_item.up, first, &self->by_item.down, wins },
          &(TailorProduct){ &self->by_item.down, first, &self->by_item.up, losses }, &self->bar,
          touched ? NULL : self->items_touched, &self->harder, first, self->item_nets + first);
      for (guint64 moved = self->item_rows != NULL ? self->moved_by_block[block] : 0; moved != 0;)
        copy_item_row (self, first + tailor_bits_pop (&moved));
    }
}

/* Equation 2 for a block, against the items in @which (nullable: all). */
static void
duel_items (TailorAlgebra *self, gsize first, const TailorProduct *wins, const guint32 *which)
{
  self->kernels->duel (wins, &(TailorProduct){ &self->by_person.down, first, &self->harder.up },
                       &self->bar, which, &self->relations, first, self->person_scores + first);
}

static void
relate_through_persons (TailorAlgebra *self, gsize first, TailorAlgebraScratch *scratch)
{
  self->kernels->duel (&(TailorProduct){ &self->by_person.up, first, &self->by_person.down },
                       &(TailorProduct){ &self->by_person.down, first, &self->by_person.up },
                       &self->bar, NULL, &scratch->abler, 0, self->person_nets + first);
  duel_items (self, first, &(TailorProduct){ &scratch->abler.up, 0, &self->by_item.down }, NULL);
}

/* A person with a new answer is judged again on all items, and the others on the items that moved.
 * That is done for the block at once or person by person, whichever takes fewer instructions. */
static void
relate_through_items (TailorAlgebra *self, gsize first)
{
  const TailorAlgebraKernels *kernels = self->kernels;
  const TailorProduct wins = { &self->by_person.up, first, &self->harder.down };
  const gsize n_chunks = self->by_person.up.n_chunks,
              n_members = MIN (TAILOR_BLOCK, self->n_persons - first);
  const guint64 everyone = (1U << n_members) - 1;
  guint64 alone = self->persons_touched[first / TAILOR_BLOCK] & everyone;
  gsize by_item, by_person, mixed;

  if (self->item_rows == NULL)
    {
      duel_items (self, first, &wins, alone != 0 ? NULL : self->items_moved);
      return;
    }

  by_item = (TAILOR_BLOCK / kernels->n_lanes) * (2 * n_chunks * kernels->count_cost + 14);
  by_person = (n_chunks + kernels->n_lanes - 1) / kernels->n_lanes
              * (12 * self->n_answers / self->n_persons + 900);
  mixed = self->n_moved * by_item + tailor_bits_count_word (alone) * by_person;
  if (self->n_items * by_item < MIN (mixed, n_members * by_person))
    {
      duel_items (self, first, &wins, NULL);
      return;
    }

  if (n_members * by_person < mixed)
    alone = everyone;
  else
    duel_items (self, first, &wins, self->items_moved);
  while (alone != 0)
    kernels->imply (&self->by_person, first + tailor_bits_pop (&alone), self->item_rows,
                    self->row_width, &self->bar, &self->relations);
}

static void
relate_persons (gsize first_block, gsize end, guint worker, gpointer user_data)
{
  TailorAlgebra *self = user_data;
  TailorAlgebraScratch *scratch = &self->scratch[worker];
  guint64 n_filled = 0;

  for (gsize first = first_block * TAILOR_BLOCK; first < end * TAILOR_BLOCK; first += TAILOR_BLOCK)
    {
      if (self->route == TAILOR_ROUTE_SUPERMATRIX)
        relate_through_persons (self, first, scratch);
      else
        relate_through_items (self, first);
      n_filled += self->kernels->settle (&self->by_person, &self->relations, first, self->n_items,
                                         self->person_scores + first, scratch->item_sums);
    }
  scratch->n_filled += n_filled;
}

static void
add_to (gint32 *sums, const gint32 *values, gsize n)
{
#pragma omp simd
  for (gsize i = 0; i < n; i++)
    sums[i] += values[i];
}

void
tailor_algebra_update (TailorAlgebra *self, gboolean scores, TailorContext *context)
{
  const gsize item_chunks = self->by_person.up.n_chunks;
  const gsize n_opponents =
      self->n_items + (self->route == TAILOR_ROUTE_SUPERMATRIX ? self->n_persons : 0);

  tailor_parallel_for (
      context, tailor_count_blocks (self->n_items),
      tailor_blocks_per_task (self->n_items, self->keeps_counts ? 0 : self->by_item.up.n_chunks),
      order_items, self);
  self->n_moved = 0;
  for (gsize c = 0; c < item_chunks; c++)
    {
      self->items_moved[c] =
          self->moved_by_block[2 * c] | (guint32) self->moved_by_block[2 * c + 1] << 16;
      self->n_moved += tailor_bits_count_word (self->items_moved[c]);
    }

  tailor_parallel_for (context, tailor_count_blocks (self->n_persons),
                       tailor_blocks_per_task (n_opponents, item_chunks), relate_persons, self);
  set_touched (self, FALSE);

  self->n_filled = 0;
  memcpy (self->item_scores, self->item_nets, self->n_items * sizeof (gint32));
  for (guint t = 0; t < self->n_threads; t++)
    {
      add_to (self->item_scores, self->scratch[t].item_sums, self->by_item.up.stride);
      memset (self->scratch[t].item_sums, 0, self->n_items * sizeof (gint32));
      self->n_filled += self->scratch[t].n_filled;
      self->scratch[t].n_filled = 0;
    }

  if (scores && self->person_pairs != NULL)
    tailor_person_nets_update (self->person_pairs, self->person_nets, context);
  add_to (self->person_scores, self->person_nets, self->by_person.up.stride);
}

void
tailor_algebra_store_relations (const TailorAlgebra *self, TailorAnswers *relations)
{
  tailor_bit_columns_store (&self->relations.up, relations->right);
  tailor_bit_columns_store (&self->relations.down, relations->wrong);
}

void
tailor_algebra_find_firm (const TailorAlgebra *self, gsize first, TailorLedger *firm)
{
  gint32 nets[TAILOR_BLOCK];

  self->kernels->duel (&(TailorProduct){ &self->by_person.up, first, &self->harder.down },
                       &(TailorProduct){ &self->by_person.down, first, &self->harder.up },
                       &self->firm_bar, NULL, firm, first, nets);
  for (gsize row = first; row < firm->up.n_chunks * firm->up.stride; row += firm->up.stride)
    for (gsize k = row; k < row + TAILOR_BLOCK; k++)
      {
        firm->up.words[k] &= self->relations.up.words[k];
        firm->down.words[k] &= self->relations.down.words[k];
      }
}
