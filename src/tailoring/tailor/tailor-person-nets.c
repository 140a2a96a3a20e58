#include "tailoring/tailor/tailor-person-nets.h"

#include "tailoring/tailor/tailor-pairs-kernel.h"
#include "tailoring/tailor/tailor-sparse-pairs.h"

/* Up to this many persons, all pairs cost less than any bookkeeping. */
#define FEW_PERSONS 192
/* Opponents met between two looks at the cancellable, and kept in the first-level cache. */
#define SLICE TAILOR_MEETING_OTHERS
/* Shorter rows are never sparse enough to gain by it. */
#define SPARSE_CHUNKS 8
#define NO_ITEM G_MAXUINT16

/* The persons who gave one answer to one item. */
typedef struct
{
  GArray *persons;
  guint n_old; /* Those before the last update. */
} Group;

typedef struct
{
  TailorLedger fresh; /* A block of persons with a new answer. */
  gint32 *changes;    /* By person. */
} Scratch;

struct _TailorPersonNets
{
  const TailorLedger *answers;
  const TailorAlgebraKernels *kernels;
  const TailorPairsKernels *pairs;
  const TailorBar *bar;
  gsize n_persons;
  gsize n_items;
  gsize n_chunks;
  gboolean incremental;

  /* Each person's right and wrong chunks before this round, then both again after it. */
  guint32 *rows;
  guint16 *new_items; /* By person, or NO_ITEM. */
  Group *groups;      /* For each item, wrong and then right. */
  Scratch *scratch;
  guint n_threads;

  TailorLedger patterns;
  gint32 *weights;
  gint32 *pattern_nets;
  guint32 *pattern_of;
  guint32 *slots; /* A hash table of patterns plus one. */
  gsize n_slots;
};

TailorPersonNets *
tailor_person_nets_new (const TailorLedger *answers,
                        gsize n_items,
                        const TailorBar *bar,
                        TailorIsa isa,
                        guint n_threads)
{
  TailorPersonNets *self = g_new (TailorPersonNets, 1);
  const gsize n_persons = answers->up.n_members;

  *self = (TailorPersonNets){ answers,
                              TAILOR_KERNEL_SELECT (tailor_algebra_kernels, isa),
                              TAILOR_KERNEL_SELECT (tailor_pairs_kernels, isa),
                              bar,
                              n_persons,
                              n_items,
                              answers->up.n_chunks };
  if (n_persons <= FEW_PERSONS)
    return self;

  self->rows = g_new0 (guint32, 4 * n_persons * self->n_chunks);
  self->new_items = g_new (guint16, n_persons);
  self->groups = g_new0 (Group, 2 * n_items);
  for (gsize g = 0; g < 2 * n_items; g++)
    self->groups[g].persons = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->n_threads = n_threads;
  self->scratch = g_new (Scratch, n_threads);
  for (guint t = 0; t < n_threads; t++)
    {
      tailor_ledger_init (&self->scratch[t].fresh, TAILOR_BLOCK, n_items);
      self->scratch[t].changes = g_new0 (gint32, n_persons);
    }

  tailor_ledger_init (&self->patterns, n_persons, n_items);
  self->weights = g_new (gint32, n_persons);
  self->pattern_nets = g_new (gint32, answers->up.stride);
  self->pattern_of = g_new (guint32, n_persons);
  self->n_slots = (gsize) 2 << g_bit_storage (n_persons);
  self->slots = g_new (guint32, self->n_slots);

  return self;
}

void
tailor_person_nets_free (TailorPersonNets *self)
{
  for (gsize g = 0; self->groups != NULL && g < 2 * self->n_items; g++)
    g_array_unref (self->groups[g].persons);
  for (guint t = 0; t < self->n_threads; t++)
    {
      tailor_ledger_clear (&self->scratch[t].fresh);
      g_free (self->scratch[t].changes);
    }
  tailor_ledger_clear (&self->patterns);
  g_free (self->rows);
  g_free (self->new_items);
  g_free (self->groups);
  g_free (self->scratch);
  g_free (self->weights);
  g_free (self->pattern_nets);
  g_free (self->pattern_of);
  g_free (self->slots);
  g_free (self);
}

void
tailor_person_nets_reset (TailorPersonNets *self, gboolean empty)
{
  self->incremental = empty && self->n_persons > FEW_PERSONS;
  if (!self->incremental)
    return;

  memset (self->rows, 0, 4 * self->n_persons * self->n_chunks * sizeof (guint32));
  memset (self->new_items, 0xff, self->n_persons * sizeof (guint16));
  for (gsize g = 0; g < 2 * self->n_items; g++)
    {
      g_array_set_size (self->groups[g].persons, 0);
      self->groups[g].n_old = 0;
    }
  self->patterns.up.n_members = 0;
}

static gsize
row_offset (const TailorPersonNets *self, gsize person, gboolean after, gboolean right)
{
  return (4 * person + 2 * after + !right) * self->n_chunks;
}

void
tailor_person_nets_add (TailorPersonNets *self, gsize person, gsize item, TailorAnswer answer)
{
  const guint32 member = person;

  if (!self->incremental)
    return;

  self->rows[row_offset (self, person, TRUE, answer == TAILOR_RIGHT) + item / 32] |= 1U
                                                                                     << (item % 32);
  self->new_items[person] = item;
  g_array_append_val (self->groups[2 * item + (answer == TAILOR_RIGHT)].persons, member);
}

typedef struct
{
  const TailorPersonNets *self;
  const TailorLedger *members;
  const gint32 *weights;
  gint32 *nets;
} AllPairs;

static void
all_pairs_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const AllPairs *job = user_data;

  for (gsize member = first * TAILOR_BLOCK; member < end * TAILOR_BLOCK; member += TAILOR_BLOCK)
    job->self->kernels->net (job->members, member, job->weights, job->self->bar,
                             job->nets + member);
}

static void
compare_all_pairs (AllPairs *job, TailorContext *context)
{
  const gsize n = job->members->up.n_members;

  tailor_parallel_for (context, tailor_count_blocks (n),
                       tailor_blocks_per_task (n, job->self->n_chunks), all_pairs_block, job);
}

static gboolean
is_pattern_of (const TailorPersonNets *self, gsize pattern, gsize person)
{
  for (gsize at = 0; at < self->n_chunks * self->patterns.up.stride; at += self->patterns.up.stride)
    if (self->patterns.up.words[at + pattern] != self->answers->up.words[at + person]
        || self->patterns.down.words[at + pattern] != self->answers->down.words[at + person])
      return FALSE;

  return TRUE;
}

static void
find_patterns (TailorPersonNets *self)
{
  const TailorLedger *answers = self->answers;
  const gsize stride = answers->up.stride, end = self->n_chunks * stride;
  gsize n_patterns = 0;

  memset (self->slots, 0, self->n_slots * sizeof (guint32));
  for (gsize i = 0; i < self->n_persons; i++)
    {
      guint64 hash = 0;
      gsize slot;

      for (gsize at = i; at < end; at += stride)
        hash = (hash ^ hash >> 29 ^ answers->up.words[at] ^ (guint64) answers->down.words[at] << 32)
               * 0x9e3779b97f4a7c15;
      for (slot = hash >> (65 - g_bit_storage (self->n_slots));
           self->slots[slot] != 0 && !is_pattern_of (self, self->slots[slot] - 1, i);)
        slot = (slot + 1) & (self->n_slots - 1);
      if (self->slots[slot] == 0)
        {
          for (gsize at = 0; at < end; at += stride)
            {
              self->patterns.up.words[at + n_patterns] = answers->up.words[at + i];
              self->patterns.down.words[at + n_patterns] = answers->down.words[at + i];
            }
          self->weights[n_patterns] = 0;
          self->slots[slot] = ++n_patterns;
        }
      self->pattern_of[i] = self->slots[slot] - 1;
      self->weights[self->pattern_of[i]]++;
    }
  self->patterns.up.n_members = self->patterns.down.n_members = n_patterns;
}

/* Adds to the first @n @nets what each thread has found, and leaves that at zero. */
static void
take_changes (TailorPersonNets *self, gint32 *nets, gsize n)
{
  for (guint t = 0; t < self->n_threads; t++)
    {
      gint32 *changes = self->scratch[t].changes;

#pragma omp simd
      for (gsize i = 0; i < n; i++)
        {
          nets[i] += changes[i];
          changes[i] = 0;
        }
    }
}

static void
compare_slabs (gsize first, gsize end, guint worker, gpointer user_data)
{
  const TailorPersonNets *self = user_data;

  for (gsize member = first; member < end; member += self->pairs->slab)
    self->pairs->net_slab (&self->patterns, member, self->weights, self->bar,
                           self->scratch[worker].changes);
}

static void
compare_patterns (TailorPersonNets *self, gint32 *nets, TailorContext *context)
{
  const gsize n = self->patterns.up.n_members;

  if (self->pairs->net_slab != NULL)
    {
      tailor_parallel_for (context, n,
                           self->pairs->slab * tailor_blocks_per_task (n / 2, self->n_chunks),
                           compare_slabs, self);
      memset (self->pattern_nets, 0, n * sizeof (gint32));
      take_changes (self, self->pattern_nets, n);
    }
  else
    compare_all_pairs (&(AllPairs){ self, &self->patterns, self->weights, self->pattern_nets },
                       context);
  for (gsize i = 0; i < self->n_persons && !tailor_context_is_cancelled (context); i++)
    nets[i] = self->pattern_nets[self->pattern_of[i]];
}

/* A group's newcomers meet those who answered the other way. Two newcomers meet only once, when the
 * one who was right is in the lanes. */
static gsize
count_others (const TailorPersonNets *self, gsize g)
{
  return g % 2 == 1 ? self->groups[g ^ 1].persons->len : self->groups[g ^ 1].n_old;
}

/* Does what the byte kernel `tip` does, for one block of fresh persons and sets of any length. */
static void
tip_block (const TailorPersonNets *self,
           const TailorMeeting *meeting,
           TailorLedger *block,
           gint32 *gains,
           guint8 *tipped)
{
  for (gsize k = 0; k < meeting->n_fresh; k++)
    for (gsize c = 0; c < self->n_chunks; c++)
      {
        const guint32 *word = self->rows + meeting->fresh[k] + c;

        block->up.words[c * TAILOR_BLOCK + k] = word[0];
        block->down.words[c * TAILOR_BLOCK + k] = word[-meeting->apart];
      }
  memset (gains, 0, TAILOR_BLOCK * sizeof (gint32));
  self->kernels->tip (block, meeting->n_fresh, self->rows, meeting->others, meeting->n_others,
                      meeting->apart, self->bar, gains, tipped);
}

/* The round's answers take effect item by item, so a person's row includes their new answer only
 * if it was to an earlier item. For a wrong answer, right and wrong change places throughout. */
static void
tip_slice (const TailorPersonNets *self,
           gsize g,
           const guint32 *others,
           gsize n_others,
           Scratch *scratch)
{
  const Group *group = &self->groups[g];
  const gboolean right = g % 2;
  const gint32 sign = right ? 1 : -1;
  const gboolean by_bytes =
      self->pairs->tip != NULL && tailor_bar_suits_bytes (self->bar, self->n_items);
  const gsize most_fresh = by_bytes ? TAILOR_MEETING_FRESH : TAILOR_BLOCK;
  guint32 fresh_offsets[TAILOR_MEETING_FRESH], offsets[SLICE];
  TailorMeeting meeting = {
    self->rows, self->n_chunks, fresh_offsets, 0, offsets, n_others, -sign * (gssize) self->n_chunks
  };

  for (gsize h = 0; h < n_others; h++)
    offsets[h] = row_offset (self, others[h], self->new_items[others[h]] < g / 2, !right);

  for (gsize from = group->n_old; from < group->persons->len; from += most_fresh)
    {
      const guint32 *fresh = &g_array_index (group->persons, guint32, from);
      gint32 gains[TAILOR_MEETING_FRESH];
      guint8 tipped[SLICE];

      meeting.n_fresh = MIN (most_fresh, group->persons->len - from);
      for (gsize k = 0; k < meeting.n_fresh; k++)
        fresh_offsets[k] = row_offset (self, fresh[k], FALSE, right);
      if (by_bytes)
        self->pairs->tip (&meeting, self->bar, gains, tipped);
      else
        tip_block (self, &meeting, &scratch->fresh, gains, tipped);
      for (gsize k = 0; k < meeting.n_fresh; k++)
        scratch->changes[fresh[k]] += sign * gains[k];
      for (gsize h = 0; h < n_others; h++)
        scratch->changes[others[h]] -= sign * tipped[h];
    }
}

typedef struct
{
  const TailorPersonNets *self;
  const TailorContext *context;
} Tipping;

static void
tip_groups (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Tipping *job = user_data;
  const TailorPersonNets *self = job->self;

  for (gsize g = first; g < end; g++)
    {
      const gsize n_others =
          self->groups[g].persons->len > self->groups[g].n_old ? count_others (self, g) : 0;

      for (gsize from = 0; from < n_others && !tailor_context_is_cancelled (job->context);
           from += SLICE)
        tip_slice (self, g, &g_array_index (self->groups[g ^ 1].persons, guint32, from),
                   MIN (SLICE, n_others - from), &self->scratch[worker]);
    }
}

static void
compare_touched_pairs (TailorPersonNets *self, guint64 cost, gint32 *nets, TailorContext *context)
{
  const gsize n_groups = 2 * self->n_items;

  tailor_parallel_for (context, n_groups,
                       tailor_blocks_per_task (1 + cost / n_groups, self->n_chunks), tip_groups,
                       &(Tipping){ self, context });
  take_changes (self, nets, self->n_persons);
}

static void
close_round (TailorPersonNets *self)
{
  for (gsize g = 0; g < 2 * self->n_items; g++)
    for (Group *group = &self->groups[g]; group->n_old < group->persons->len; group->n_old++)
      {
        const guint32 person = g_array_index (group->persons, guint32, group->n_old);

        self->rows[row_offset (self, person, FALSE, g % 2) + g / 2 / 32] |= 1U << (g / 2 % 32);
        self->new_items[person] = NO_ITEM;
      }
}

/* Costs are counted in meetings of a block with one opponent. Finding the patterns costs about two
 * for each person; their number seldom falls, so the last count says whether to try. */
static guint64
patterns_cost (const TailorPersonNets *self)
{
  return tailor_count_blocks (self->patterns.up.n_members) * self->patterns.up.n_members
         + 2 * self->n_persons;
}

/* Whether going through the pairs of opposite answers costs less than @cost. A meeting takes about
 * as long as one and a half of those for each chunk. */
static gboolean
are_sparse (const TailorPersonNets *self, guint64 cost)
{
  return self->n_chunks >= SPARSE_CHUNKS
         && tailor_sparse_pairs_are_fewer (self->answers, cost * self->n_chunks * 3 / 2);
}

void
tailor_person_nets_update (TailorPersonNets *self, gint32 *nets, TailorContext *context)
{
  guint64 cost = 0;

  if (self->n_persons <= FEW_PERSONS)
    {
      compare_all_pairs (&(AllPairs){ self, self->answers, NULL, nets }, context);
      return;
    }
  if (!self->incremental)
    {
      find_patterns (self);
      if (are_sparse (self, patterns_cost (self) / 4))
        tailor_sparse_pairs_find_nets (self->answers, self->bar, nets, context);
      else
        compare_patterns (self, nets, context);
      return;
    }

  for (gsize g = 0; g < 2 * self->n_items; g++)
    cost += tailor_count_blocks (self->groups[g].persons->len - self->groups[g].n_old)
            * count_others (self, g);
  if (patterns_cost (self) < cost)
    find_patterns (self);
  if (are_sparse (self, MIN (cost, patterns_cost (self) / 4)))
    tailor_sparse_pairs_find_nets (self->answers, self->bar, nets, context);
  else if (patterns_cost (self) < cost)
    compare_patterns (self, nets, context);
  else
    compare_touched_pairs (self, cost, nets, context);
  close_round (self);
}
