#include "assembly/tailor-shadow.h"

#include <string.h>

/* Sums of decimals such as 0.1 may miss a limit by this share of a typical item. */
#define ROUNDING 1e-7
/* The moves in which one item must be fitted in. */
#define MOVES_TO_TAKE 10
/* An item that was moved stays where it is for so many moves, so that the search does not circle.
 */
#define REST 5
/* What bulk and load weigh in the choice of a move, where a broken count weighs 1. */
#define BULK_WEIGHT 1e-3
#define LOAD_WEIGHT 0.1

#define NO_ITEM (-1)
#define NOT_SOUGHT (-2)

/* A bit for each TailorRuleKind. */
typedef enum
{
  KINDS_ALL = 0xff,
  KINDS_BUT_SUMS = KINDS_ALL & ~(1 << TAILOR_RULE_SUM),
  KINDS_OF_CELL = KINDS_BUT_SUMS & ~(1 << TAILOR_RULE_ENEMIES),
} Kinds;

TailorShadow *
tailor_shadow_new (const TailorRuleIndex *index)
{
  TailorShadow *self = g_new0 (TailorShadow, 1);
  const gsize n = index->n_limits, stride = index->stride;

  self->index = index;
  self->items = g_new0 (guint64, 5 * stride);
  self->given = self->items + stride;
  self->allowed = self->items + 2 * stride;
  self->saved_items = self->items + 3 * stride;
  self->recent = self->items + 4 * stride;
  self->least = g_new0 (double, 6 * n);
  self->totals = self->least + n;
  self->given_totals = self->least + 2 * n;
  self->fines = self->least + 3 * n;
  self->saved_totals = self->least + 4 * n;
  self->lacks = self->least + 5 * n;
  self->partners = g_new (gint32, index->n_cells);

  return self;
}

void
tailor_shadow_free (TailorShadow *self)
{
  g_free (self->items);
  g_free (self->least);
  g_free (self->partners);
  g_free (self);
}

void
tailor_shadow_begin (TailorShadow *self)
{
  const TailorRuleIndex *index = self->index;

  for (gsize w = 0; w < index->stride; w++)
    self->items[w] |= self->given[w];
  for (gsize l = 0; l < index->n_limits; l++)
    self->least[l] = index->limits[l].least;
  tailor_rule_index_sum (index, self->items, self->totals);
  tailor_rule_index_sum (index, self->given, self->given_totals);
}

/* How far @total lies outside limit @l; 0 or less if it lies within. */
static inline double
find_excess (const TailorShadow *self, gsize l, double total)
{
  const TailorLimit *limit = &self->index->limits[l];

  return MAX (self->least[l] - total, total - limit->most) - ROUNDING * limit->unit;
}

/* Returns the first limit that @totals break, going round from @first, or -1. */
static gssize
find_broken (const TailorShadow *self, const double *totals, gsize first)
{
  const gsize n = self->index->n_limits;

  for (gsize k = 0, l = first % n; k < n; k++, l = l + 1 < n ? l + 1 : 0)
    if (find_excess (self, l, totals[l]) > 0)
      return l;

  return -1;
}

gboolean
tailor_shadow_meets (const TailorShadow *self, const double *totals)
{
  return find_broken (self, totals, 0) < 0;
}

static void
flip (TailorShadow *self, gsize item)
{
  tailor_rule_index_add (self->index, item, tailor_bits_get (self->items, item) ? -1 : 1,
                         self->totals);
  self->items[item / 64] ^= G_GUINT64_CONSTANT (1) << (item % 64);
}

/* What it would add to the fines to take in @item (@sign 1) or to drop it (@sign -1). Between equal
 * moves it prefers to hold small items, which leaves the most room, and if it @heeds_loads little
 * used ones before those. */
static double
price_move (const TailorShadow *self, gsize item, double sign, gboolean heeds_loads)
{
  const TailorRuleIndex *index = self->index;
  double price = sign * BULK_WEIGHT * index->bulks[item];

  if (heeds_loads && self->loads != NULL)
    price -= sign * LOAD_WEIGHT * (1 - MIN (self->loads[item] * self->load_share, 1));
  for (gsize t = index->first_term[item]; t < index->first_term[item + 1]; t++)
    {
      const gsize l = index->terms[t].index;
      const double before = find_excess (self, l, self->totals[l]);
      const double after = find_excess (self, l, self->totals[l] + sign * index->terms[t].weight);

      price += self->fines[l] * (MAX (after, 0) - MAX (before, 0));
    }

  return price;
}

/* Returns the cheapest item whose move may help limit @l, or -1. */
static gssize
choose_move (const TailorShadow *self, gsize l)
{
  const TailorRuleIndex *index = self->index;
  const guint64 *members = tailor_rule_index_get_members (index, l);
  const gboolean is_short = self->totals[l] < self->least[l];
  const gboolean adds = is_short || !index->limits[l].only_grows;
  const gboolean drops = !is_short || !index->limits[l].only_grows;
  /* Under a budget the small items are the most used, and to drop those would make no room. */
  const gboolean heeds_loads = !tailor_limit_is_budget (&index->limits[l]);
  double lowest = INFINITY;
  gssize best = -1;

  for (gsize w = 0; w < index->stride; w++)
    {
      guint64 movable = (adds ? self->allowed[w] & ~self->items[w] : 0)
                        | (drops ? self->items[w] & ~self->given[w] : 0);

      for (movable &= members[w] & ~self->recent[w]; movable != 0;)
        {
          const gsize item = 64 * w + tailor_bits_pop (&movable);
          const double price =
              price_move (self, item, tailor_bits_get (self->items, item) ? -1 : 1, heeds_loads);

          if (price < lowest)
            {
              lowest = price;
              best = item;
            }
        }
    }

  return best;
}

/* Each move helps one broken limit at the least cost to the others. A limit's fine rises whenever
 * it is that one, so that the search leaves a dead end (Morris's breakout method). */
static gboolean
search (TailorShadow *self, gsize n_moves)
{
  const TailorRuleIndex *index = self->index;
  gssize broken = find_broken (self, self->totals, 1);
  gsize resting[REST] = { 0 };

  if (broken < 0)
    return TRUE;

  memset (self->recent, 0, index->stride * sizeof (guint64));
  for (gsize l = 0; l < index->n_limits; l++)
    self->fines[l] = 1 / index->limits[l].unit;

  for (gsize move = 0; move < n_moves && broken >= 0; move++)
    {
      const gssize item = choose_move (self, broken);

      if (move >= REST)
        tailor_bits_clear (self->recent, resting[move % REST]);
      self->fines[broken] += 0.5 / index->limits[broken].unit;
      if (item >= 0)
        {
          flip (self, item);
          tailor_bits_set (self->recent, item);
          resting[move % REST] = item;
        }
      broken = find_broken (self, self->totals, broken + 1);
    }

  return broken < 0;
}

static void
save (TailorShadow *self)
{
  memcpy (self->saved_items, self->items, self->index->stride * sizeof (guint64));
  memcpy (self->saved_totals, self->totals, self->index->n_limits * sizeof (double));
}

static void
restore (TailorShadow *self)
{
  memcpy (self->items, self->saved_items, self->index->stride * sizeof (guint64));
  memcpy (self->totals, self->saved_totals, self->index->n_limits * sizeof (double));
}

gboolean
tailor_shadow_mend (TailorShadow *self, gsize n_moves)
{
  save (self);
  if (search (self, n_moves))
    return TRUE;

  restore (self);

  return FALSE;
}

/* Whether the limits of these @kinds that count @item hold. */
static inline gboolean
keeps_limits_of (const TailorShadow *self, gsize item, Kinds kinds)
{
  const TailorRuleIndex *index = self->index;

  for (gsize t = index->first_term[item]; t < index->first_term[item + 1]; t++)
    {
      const gsize l = index->terms[t].index;

      if (find_excess (self, l, self->totals[l]) > 0 && (kinds >> index->limits[l].kind & 1))
        return FALSE;
    }

  return TRUE;
}

/* Whether it would still meet the limits with item @in for item @out. */
static gboolean
allows_swap (TailorShadow *self, gsize in, gsize out, Kinds kinds)
{
  gboolean allows;

  tailor_rule_index_add (self->index, in, 1, self->totals);
  tailor_rule_index_add (self->index, out, -1, self->totals);
  allows = keeps_limits_of (self, in, kinds) && keeps_limits_of (self, out, kinds);
  tailor_rule_index_add (self->index, out, 1, self->totals);
  tailor_rule_index_add (self->index, in, -1, self->totals);

  return allows;
}

gboolean
tailor_shadow_swap (TailorShadow *self, gsize in, gsize out, gboolean with_sums)
{
  const Kinds kinds = with_sums ? KINDS_ALL : KINDS_BUT_SUMS;

  flip (self, in);
  flip (self, out);
  if (keeps_limits_of (self, in, kinds) && keeps_limits_of (self, out, kinds))
    return TRUE;

  flip (self, out);
  flip (self, in);

  return FALSE;
}

/* Returns the item that it would best give up for item @in: the bulkiest, or under a cap the most
 * used. Returns NO_ITEM if no swap is allowed. */
static gssize
find_partner (TailorShadow *self, gsize in, Kinds kinds)
{
  gssize best = NO_ITEM;
  float highest = -INFINITY;

  for (gsize w = 0; w < self->index->stride; w++)
    for (guint64 word = self->items[w] & ~self->given[w]; word != 0;)
      {
        const gsize out = 64 * w + tailor_bits_pop (&word);
        const float burden = self->index->bulks[out]
                             + (self->loads != NULL && kinds == KINDS_ALL ? self->loads[out] : 0);

        if (burden > highest && allows_swap (self, in, out, kinds))
          {
            highest = burden;
            best = out;
          }
      }

  return best;
}

/* Takes in @item by itself, by one swap, or else by a search. */
static gboolean
fit_in (TailorShadow *self, gsize item)
{
  gssize partner;

  flip (self, item);
  if (keeps_limits_of (self, item, KINDS_ALL))
    return TRUE;

  flip (self, item);
  partner = find_partner (self, item, KINDS_ALL);
  if (partner != NO_ITEM)
    return tailor_shadow_swap (self, item, partner, TRUE);

  save (self);
  flip (self, item);
  if (search (self, MOVES_TO_TAKE))
    return TRUE;

  restore (self);

  return FALSE;
}

gboolean
tailor_shadow_take (TailorShadow *self, gsize item)
{
  tailor_bits_set (self->given, item);
  if (!tailor_bits_get (self->items, item) && !fit_in (self, item))
    {
      tailor_bits_clear (self->given, item);
      return FALSE;
    }
  tailor_rule_index_add (self->index, item, 1, self->given_totals);

  return TRUE;
}

void
tailor_shadow_lighten (TailorShadow *self)
{
  const TailorRuleIndex *index = self->index;

  for (gboolean has_moved = TRUE; has_moved;)
    {
      has_moved = FALSE;
      for (gsize in = 0; in < index->n_items; in++)
        {
          const gboolean is_free =
              tailor_bits_get (self->allowed, in) && !tailor_bits_get (self->items, in);
          const gssize out = is_free ? find_partner (self, in, KINDS_ALL) : NO_ITEM;

          if (out != NO_ITEM && index->bulks[out] > index->bulks[in])
            has_moved |= tailor_shadow_swap (self, in, out, TRUE);
        }
    }
}

/* Whether the move of @item, as for price_move(), takes no limit further from being met. */
static gboolean
is_harmless (const TailorShadow *self, const double *totals, gsize item, double sign)
{
  const TailorRuleIndex *index = self->index;

  for (gsize t = index->first_term[item]; t < index->first_term[item + 1]; t++)
    {
      const gsize l = index->terms[t].index;
      const double change = sign * index->terms[t].weight;
      const double rounding = ROUNDING * index->limits[l].unit;

      if (change > 0 ? totals[l] + change > index->limits[l].most + rounding
                     : change < 0 && totals[l] + change < self->least[l] - rounding)
        return FALSE;
    }

  return TRUE;
}

void
tailor_shadow_trim (TailorShadow *self)
{
  for (gsize w = 0; w < self->index->stride; w++)
    for (guint64 word = self->items[w] & ~self->given[w]; word != 0;)
      {
        const gsize item = 64 * w + tailor_bits_pop (&word);

        if (is_harmless (self, self->totals, item, -1))
          flip (self, item);
      }
}

void
tailor_shadow_fill (TailorShadow *self)
{
  const TailorRuleIndex *index = self->index;
  gssize best;

  for (gsize l = 0; l < index->n_limits; l++)
    self->fines[l] = 1 / index->limits[l].unit;
  do
    {
      double lowest = -2 * LOAD_WEIGHT;

      best = -1;
      for (gsize w = 0; w < index->stride; w++)
        for (guint64 word = self->allowed[w] & ~self->items[w]; word != 0;)
          {
            const gsize item = 64 * w + tailor_bits_pop (&word);
            const double price = price_move (self, item, 1, TRUE);

            if (price < lowest && is_harmless (self, self->totals, item, 1))
              {
                lowest = price;
                best = item;
              }
          }
      if (best >= 0)
        flip (self, best);
    }
  while (best >= 0);
}

void
tailor_shadow_settle (TailorShadow *self)
{
  for (gsize l = 0; l < self->index->n_limits; l++)
    self->least[l] = MIN (self->least[l], self->totals[l]);
}

/* Items of one cell have the same best partner, as far as the counts go. */
static gboolean
is_sure (TailorShadow *self, gsize item)
{
  gint32 *partner = &self->partners[self->index->cells[item]];

  if (is_harmless (self, self->totals, item, 1))
    return TRUE;
  if (*partner == NOT_SOUGHT)
    *partner = find_partner (self, item, KINDS_OF_CELL);

  return *partner != NO_ITEM && allows_swap (self, item, *partner, KINDS_ALL);
}

void
tailor_shadow_narrow_to_sure (TailorShadow *self, guint64 *items)
{
  for (gsize cell = 0; cell < self->index->n_cells; cell++)
    self->partners[cell] = NOT_SOUGHT;
  for (gsize w = 0; w < self->index->stride; w++)
    for (guint64 word = items[w] & ~self->items[w]; word != 0;)
      {
        const gsize item = 64 * w + tailor_bits_pop (&word);

        if (!is_sure (self, item))
          tailor_bits_clear (items, item);
      }
}
