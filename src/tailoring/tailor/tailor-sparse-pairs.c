#include "tailoring/tailor/tailor-sparse-pairs.h"

#include "core/tailor-bits.h"

#define PERSON_BLOCK 64
/* A count holds the wins in its low half, and the losses in its high one. */
#define WIN 1U
#define LOSS (1U << 16)

/* Returns: (transfer full): for each bit, the number of members whose set has it, and one 0 more.
 */
static guint32 *
count_members (const TailorBitColumns *sets)
{
  guint32 *counts = g_new0 (guint32, sets->n_bits + 1);

  for (gsize c = 0; c < sets->n_chunks; c++)
    for (gsize i = 0; i < sets->n_members; i++)
      for (guint64 left = sets->words[c * sets->stride + i]; left != 0;)
        counts[32 * c + tailor_bits_pop (&left)]++;

  return counts;
}

gboolean
tailor_sparse_pairs_are_fewer (const TailorLedger *answers, guint64 limit)
{
  g_autofree guint32 *passed = NULL;
  g_autofree guint32 *failed = NULL;
  guint64 n_pairs = 0;

  /* Even looking would cost more. */
  if (limit < answers->up.n_members * answers->up.n_chunks)
    return FALSE;

  passed = count_members (&answers->up);
  failed = count_members (&answers->down);
  for (gsize j = 0; j < answers->up.n_bits; j++)
    n_pairs += (guint64) passed[j] * failed[j];

  return n_pairs < limit;
}

/* The persons who gave one kind of answer, item by item. */
typedef struct
{
  guint32 *starts; /* Item j has the persons from starts[j] to before starts[j + 1]. */
  guint32 *persons;
} Lists;

static Lists
lists_new (const TailorBitColumns *sets)
{
  Lists self = { count_members (sets) };

  /* Each start begins as the list's end, and moves back as the list is filled. */
  for (gsize j = 1; j <= sets->n_bits; j++)
    self.starts[j] += self.starts[j - 1];
  self.persons = g_new (guint32, self.starts[sets->n_bits] + 1);
  for (gsize c = 0; c < sets->n_chunks; c++)
    for (gsize i = 0; i < sets->n_members; i++)
      for (guint64 left = sets->words[c * sets->stride + i]; left != 0;)
        self.persons[--self.starts[32 * c + tailor_bits_pop (&left)]] = i;

  return self;
}

static void
lists_clear (Lists *self)
{
  g_free (self->starts);
  g_free (self->persons);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Lists, lists_clear)

typedef struct
{
  const TailorLedger *answers;
  const Lists *passed;
  const Lists *failed;
  float square;
  gint32 *nets;
  guint32 *workspace; /* For each thread, a count for each person, and then room to list them. */
} Search;

/* Adds @step to the @counts of everyone in @lists for an item in the set of @person. Those who had
 * no count join the @n_met in @met, whose new number it returns. */
static gsize
meet (const TailorBitColumns *sets,
      gsize person,
      const Lists *lists,
      guint32 step,
      guint32 *counts,
      guint32 *met,
      gsize n_met)
{
  for (gsize c = 0; c < sets->n_chunks; c++)
    for (guint64 left = sets->words[c * sets->stride + person]; left != 0;)
      {
        const gsize item = 32 * c + tailor_bits_pop (&left), end = lists->starts[item + 1];

        for (gsize k = lists->starts[item]; k < end; k++)
          {
            const guint32 other = lists->persons[k];

            met[n_met] = other;
            n_met += counts[other] == 0;
            counts[other] += step;
          }
      }

  return n_met;
}

static void
search_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Search *self = user_data;
  const gsize n_persons = self->answers->up.n_members;
  guint32 *counts = self->workspace + 2 * n_persons * worker, *met = counts + n_persons;

  for (gsize i = first; i < end; i++)
    {
      gsize n_met = meet (&self->answers->up, i, self->failed, WIN, counts, met, 0);
      gint32 net = 0;

      n_met = meet (&self->answers->down, i, self->passed, LOSS, counts, met, n_met);
      for (gsize k = 0; k < n_met; k++)
        {
          const gint32 wins = counts[met[k]] % LOSS, losses = counts[met[k]] / LOSS;
          const float lead = wins - losses;

          net += ((wins > losses) - (wins < losses))
                 * (lead * lead >= self->square * (float) (wins + losses));
          counts[met[k]] = 0;
        }
      self->nets[i] = net;
    }
}

void
tailor_sparse_pairs_find_nets (const TailorLedger *answers,
                               const TailorBar *bar,
                               gint32 *nets,
                               TailorContext *context)
{
  const gsize n_persons = answers->up.n_members;
  g_auto (Lists) passed = lists_new (&answers->up);
  g_auto (Lists) failed = lists_new (&answers->down);
  g_autofree guint32 *workspace =
      g_new0 (guint32, 2 * n_persons * tailor_context_get_n_threads (context));
  Search search = { answers, &passed, &failed, bar->square, .workspace = workspace };

  search.nets = nets;
  tailor_parallel_for (context, n_persons, PERSON_BLOCK, search_block, &search);
}
