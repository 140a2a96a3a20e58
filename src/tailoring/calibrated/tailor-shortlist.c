#include "tailoring/calibrated/tailor-shortlist.h"

#include "tailoring/calibrated/tailor-ranks-kernel.h"

#define N_BINS 256
#define REACH 4
/* Filling takes about as long as so many choices among all the items for each bin. */
#define CHOICES_PER_BIN 8
/* An item's logit may rise by this much within a bin. A steeper one could lead in its middle alone.
 */
#define GREATEST_RISE 0.5

struct _TailorShortlist
{
  gsize n_items;
  const TailorItemWord *items;
  TailorChooseKernel *choose;
  TailorFindLeadersKernel *find_leaders;
  float lowest;
  float bins_per_unit; /* NAN where the items are too steep for the bins. */

  gsize width;                                 /* Of a row of ranks: whole words of items. */
  guint8 *ranks;                               /* A row for each edge. */
  guint16 orders[N_BINS + 1][TAILOR_UNRANKED]; /* By edge and rank, the item. */
  float *merits;                               /* Room for a row. */
};

gboolean
tailor_shortlist_pays (gsize n_choices)
{
  return n_choices >= (gsize) CHOICES_PER_BIN * N_BINS;
}

TailorShortlist *
tailor_shortlist_new (gsize n_items)
{
  TailorShortlist *self = g_new (TailorShortlist, 1);

  self->n_items = n_items;
  self->width = 64 * tailor_bits_words (n_items);
  self->ranks = g_aligned_alloc (N_BINS + 1, self->width, 64);
  self->merits = tailor_vector_new0 (float, self->width);
  self->choose = TAILOR_KERNEL_SELECT (tailor_choose_informative, tailor_isa_get ());
  self->find_leaders = TAILOR_KERNEL_SELECT (tailor_find_leaders, tailor_isa_get ());

  return self;
}

void
tailor_shortlist_free (TailorShortlist *self)
{
  g_aligned_free (self->ranks);
  g_aligned_free (self->merits);
  g_free (self);
}

static inline gboolean
goes_before (const float *merits, gsize item, gsize other)
{
  return merits[item] > merits[other] || (merits[item] == merits[other] && item < other);
}

/* Sorts @item into the first @n of @order, which has room for one more. */
static inline void
insert (guint16 *order, gsize n, gsize item, const float *merits)
{
  for (; n > 0 && goes_before (merits, item, order[n - 1]); n--)
    order[n] = order[n - 1];
  order[n] = item;
}

/* Ranks the @usable items at @edge by their merits. It starts from the @n that were ranked at the
 * edge before, which are nearly in order. Returns their new number. */
static gsize
rank_edge (TailorShortlist *self, gsize edge, const guint64 *usable, gsize n)
{
  guint16 *order = self->orders[edge];
  guint8 *ranks = self->ranks + edge * self->width;

  for (gsize k = 0; k < n; k++)
    insert (order, k, self->orders[edge - 1][k], self->merits);
  for (gsize j = 0; j < self->n_items; j++)
    {
      if ((edge > 0 && (ranks - self->width)[j] != TAILOR_UNRANKED) || !tailor_bits_get (usable, j))
        continue;
      if (n < TAILOR_UNRANKED)
        insert (order, n++, j, self->merits);
      else if (goes_before (self->merits, j, order[n - 1]))
        insert (order, n - 1, j, self->merits);
    }

  memset (ranks, TAILOR_UNRANKED, self->width);
  for (gsize k = 0; k < n; k++)
    ranks[order[k]] = k;

  return n;
}

void
tailor_shortlist_fill (TailorShortlist *self,
                       const TailorItemWord *items,
                       const guint64 *usable,
                       double origin,
                       double unit)
{
  TailorInformKernel *inform = TAILOR_KERNEL_SELECT (tailor_find_informations, tailor_isa_get ());
  const double step = 2 * REACH * unit / N_BINS;
  gsize n_ranked = 0;

  self->items = items;
  self->lowest = origin - REACH * unit;
  self->bins_per_unit = 1 / step;
  for (gsize j = 0; j < self->n_items; j++)
    if (fabsf (items[j / 64].a[j % 64]) * step > GREATEST_RISE)
      self->bins_per_unit = NAN;

  for (gsize edge = 0; edge <= N_BINS && !isnan (self->bins_per_unit); edge++)
    {
      inform (items, self->n_items, self->lowest + edge * step, self->merits);
      n_ranked = rank_edge (self, edge, usable, n_ranked);
    }
}

/* Whatever leads inside the bin, or at its lower @edge, is there ahead of the upper edge's leader,
 * or is that one. So only the items up to its @last rank are judged. */
G_GNUC_NO_INLINE static gssize
choose_among_rivals (const TailorShortlist *self,
                     const TailorOpenItems *open,
                     float theta,
                     gsize edge,
                     guint last)
{
  guint64 words[TAILOR_MAX_ITEMS / 64 + 1];

  TAILOR_KERNEL_SELECT (tailor_keep_ranked, tailor_isa_get ())
  (self->ranks + edge * self->width, last, open, words);

  return self->choose (self->items, &(TailorOpenItems){ words, open->places, open->n_words },
                       theta);
}

gssize
tailor_shortlist_choose (const TailorShortlist *self, const TailorOpenItems *open, float theta)
{
  const float place = (theta - self->lowest) * self->bins_per_unit;
  const guint8 *ranks;
  TailorLeaders leaders;
  gsize edge, rival;

  if (!(place >= 0 && place < N_BINS))
    return self->choose (self->items, open, theta);

  edge = (int) place;
  ranks = self->ranks + edge * self->width;
  leaders = self->find_leaders (ranks, ranks + self->width, open);
  if (leaders.upper == TAILOR_UNRANKED)
    return self->choose (self->items, open, theta);

  rival = self->orders[edge + 1][leaders.upper];
  if (ranks[rival] == leaders.lower && leaders.lower != TAILOR_UNRANKED)
    return (gssize) rival;

  return choose_among_rivals (self, open, theta, edge, ranks[rival]);
}
