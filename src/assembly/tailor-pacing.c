#include "assembly/tailor-pacing.h"

#include <float.h>
#include <string.h>

/* The prices that are tried for one item, and the factor between the first two. */
#define PRICE_STEPS 4
#define PRICE_FACTOR 1.2f
/* The search ends at a test that leaves less than this of the budget, in typical items. */
#define CLOSE_ENOUGH 0.1f
#define MOST_SWEEPS 2
/* With more places left than this, the best item is in the test whatever the details of the rest.
 * Then two prices are tried, and the budget need not be used up. */
#define FEW_PLACES 12

/* An item that may come into the test or leave it. */
typedef struct
{
  float gain;
  float bulk;
  float worth;
  guint32 item;
  guint64 counts; /* A bit for each of the listed counts that it belongs to. */
} Candidate;

struct _TailorPacing
{
  TailorShadow *shadow;
  float *gains; /* By item. */

  /* The first 64 counts, whose bits tell most swaps that are not allowed at a glance. */
  gsize n_counts;
  guint32 counts[64];
  guint64 *counts_of_item;
  guint64 at_most;
  guint64 at_least;

  Candidate *inside; /* The test's free items, by rising worth. */
  gsize n_inside;
  Candidate *outside;
  gsize n_outside;
  float room; /* What is left of the budget; negative if it is overdrawn. */

  guint64 *best; /* The row of the best test so far that meets every rule. */
  float best_gain;
};

gboolean
tailor_pacing_applies (const TailorRuleIndex *index)
{
  const TailorLimit *length = &index->limits[TAILOR_LENGTH_LIMIT];
  gboolean has_budget = FALSE;

  for (gsize l = 0; l < index->n_limits; l++)
    has_budget |= tailor_limit_is_budget (&index->limits[l]);

  return has_budget && length->least == length->most;
}

TailorPacing *
tailor_pacing_new (TailorShadow *shadow)
{
  TailorPacing *self = g_new0 (TailorPacing, 1);
  const TailorRuleIndex *index = shadow->index;

  self->shadow = shadow;
  self->gains = g_aligned_alloc0 (64 * index->stride, sizeof (float), 64);
  self->counts_of_item = g_new0 (guint64, index->n_items);
  self->inside = g_new (Candidate, index->n_items);
  self->outside = g_new (Candidate, index->n_items);
  self->best = g_new (guint64, index->stride);

  for (gsize l = 0; l < index->n_limits && self->n_counts < G_N_ELEMENTS (self->counts); l++)
    if (index->limits[l].kind == TAILOR_RULE_COUNT)
      self->counts[self->n_counts++] = l;
  for (gsize c = 0; c < self->n_counts; c++)
    for (gsize j = 0; j < index->n_items; j++)
      if (tailor_bits_get (tailor_rule_index_get_members (index, self->counts[c]), j))
        tailor_bits_set (&self->counts_of_item[j], c);

  return self;
}

void
tailor_pacing_free (TailorPacing *self)
{
  g_aligned_free (self->gains);
  g_free (self->counts_of_item);
  g_free (self->inside);
  g_free (self->outside);
  g_free (self->best);
  g_free (self);
}

float *
tailor_pacing_get_gains (TailorPacing *self)
{
  return self->gains;
}

static void
mark_tight_counts (TailorPacing *self)
{
  const TailorShadow *shadow = self->shadow;

  self->at_most = self->at_least = 0;
  for (gsize c = 0; c < self->n_counts; c++)
    {
      const gsize l = self->counts[c];

      self->at_most |= (guint64) (shadow->totals[l] >= shadow->index->limits[l].most) << c;
      self->at_least |= (guint64) (shadow->totals[l] <= shadow->least[l]) << c;
    }
}

/* Appends to the @n candidates of @list those of @word, which is word @w of a row. */
static gsize
list_word (const TailorPacing *self, gsize w, guint64 word, Candidate *list, gsize n)
{
  while (word != 0)
    {
      const guint32 item = 64 * w + tailor_bits_pop (&word);

      list[n++] = (Candidate){ self->gains[item], self->shadow->index->bulks[item], 0, item,
                               self->counts_of_item[item] };
    }

  return n;
}

static void
list_candidates (TailorPacing *self, const guint64 *items)
{
  const TailorShadow *shadow = self->shadow;
  const TailorRuleIndex *index = shadow->index;

  self->n_inside = self->n_outside = 0;
  for (gsize w = 0; w < index->stride; w++)
    {
      self->n_inside =
          list_word (self, w, shadow->items[w] & ~shadow->given[w], self->inside, self->n_inside);
      self->n_outside =
          list_word (self, w, items[w] & ~shadow->items[w], self->outside, self->n_outside);
    }

  self->room = 0;
  for (gsize l = 0; l < index->n_limits; l++)
    if (tailor_limit_is_budget (&index->limits[l]))
      self->room += (index->limits[l].most - shadow->totals[l]) / index->limits[l].unit;
  mark_tight_counts (self);
}

static void
rank_inside (TailorPacing *self, float price)
{
  for (gsize k = 0; k < self->n_inside; k++)
    {
      Candidate next = self->inside[k];
      gsize place = k;

      next.worth = next.gain - price * next.bulk;
      for (; place > 0 && self->inside[place - 1].worth > next.worth; place--)
        self->inside[place] = self->inside[place - 1];
      self->inside[place] = next;
    }
}

/* Swaps @in for the least worthy item that the rules let go for it, if that is worth less. */
static gboolean
try_swap (TailorPacing *self, Candidate *in, gboolean keeps_budget)
{
  const TailorRuleIndex *index = self->shadow->index;
  const guint64 *crowded = NULL;
  const guint64 must_have = in->counts & self->at_most, must_lack = ~in->counts & self->at_least;
  const float least_bulk = keeps_budget ? in->bulk - self->room : -INFINITY;
  Candidate *inside = self->inside;

  for (gsize k = 0; k < self->n_inside && inside[k].worth < in->worth; k++)
    {
      const Candidate out = inside[k];

      if (((must_have & ~out.counts) | (must_lack & out.counts)) != 0 || out.bulk < least_bulk
          || (crowded != NULL && !tailor_bits_get (crowded, out.item)))
        continue;
      if (!tailor_shadow_swap (self->shadow, in->item, out.item, keeps_budget))
        {
          /* Mostly an enemy is in the way, and then only that one can go. */
          for (gsize t = index->first_term[in->item]; t < index->first_term[in->item + 1]; t++)
            if (index->limits[index->terms[t].index].kind == TAILOR_RULE_ENEMIES
                && self->shadow->totals[index->terms[t].index] > 0)
              crowded = tailor_rule_index_get_members (index, index->terms[t].index);
          continue;
        }

      for (; k + 1 < self->n_inside && inside[k + 1].worth < in->worth; k++)
        inside[k] = inside[k + 1];
      inside[k] = *in;
      self->room += out.bulk - in->bulk;
      *in = out;
      mark_tight_counts (self);

      return TRUE;
    }

  return FALSE;
}

static void
climb (TailorPacing *self, float price, gboolean keeps_budget)
{
  gboolean has_moved = TRUE;

  rank_inside (self, price);
  for (guint sweep = 0; sweep < MOST_SWEEPS && has_moved; sweep++)
    {
      has_moved = FALSE;
      for (Candidate *in = self->outside; in < self->outside + self->n_outside; in++)
        {
          in->worth = in->gain - price * in->bulk;
          if (in->worth > self->inside[0].worth)
            has_moved |= try_swap (self, in, keeps_budget);
        }
    }
}

static void
keep_if_best (TailorPacing *self)
{
  const TailorShadow *shadow = self->shadow;
  float gain = 0;

  for (gsize k = 0; k < self->n_inside; k++)
    gain += self->inside[k].gain;
  if (gain > self->best_gain && tailor_shadow_meets (shadow, shadow->totals))
    {
      self->best_gain = gain;
      memcpy (self->best, shadow->items, shadow->index->stride * sizeof (guint64));
    }
}

void
tailor_pacing_improve (TailorPacing *self, const guint64 *items, float *price)
{
  TailorShadow *shadow = self->shadow;
  const gsize row_size = shadow->index->stride * sizeof (guint64);
  const gboolean is_first = *price == 0;
  float too_low = 0, enough = INFINITY, factor = is_first ? 2 : PRICE_FACTOR;
  guint n_steps;

  list_candidates (self, items);
  self->best_gain = -INFINITY;
  keep_if_best (self);
  if (self->n_inside == 0 || self->best_gain == -INFINITY)
    return;

  if (is_first)
    *price = self->best_gain / self->n_inside + FLT_MIN;
  n_steps = is_first ? 2 * PRICE_STEPS : self->n_inside > FEW_PLACES ? 2 : PRICE_STEPS;
  for (guint step = 0; step < n_steps; step++)
    {
      climb (self, *price, FALSE);
      if (self->room >= 0)
        keep_if_best (self);
      if (self->room >= 0 && self->room < CLOSE_ENOUGH)
        break;

      *(self->room < 0 ? &too_low : &enough) = *price;
      *price = too_low == 0     ? enough / factor
               : isinf (enough) ? too_low * factor
                                : (too_low + enough) / 2;
      *price = CLAMP (*price, 1e-3f * self->best_gain / self->n_inside + FLT_MIN, 1e6f);
      factor *= factor;
    }

  if (memcmp (shadow->items, self->best, row_size) != 0)
    {
      memcpy (shadow->items, self->best, row_size);
      tailor_rule_index_sum (shadow->index, shadow->items, shadow->totals);
      if (self->n_inside <= FEW_PLACES)
        list_candidates (self, items);
    }
  if (self->n_inside <= FEW_PLACES)
    climb (self, 0, TRUE);
}
