/* An item's merit is the logarithm of its information. That is concave in ability, with a second
 * derivative above -a². So within a bin of width h it lies on or above the chord between the bin's
 * edges, by at most a² h² / 8. An item is chosen only if its chord tops all others' upper bounds.
 */

#include "tailoring/calibrated/tailor-shortlist.h"

#include "core/tailor-bits.h"
#include "core/tailor-kernel.h"
#include "core/tailor-statistics.h"

#define N_BINS 256
#define REACH 4
/* Entries are looked at a group at a time, so that the closed ones cost no branch. */
#define GROUP 16
#define LENGTH (8 * GROUP)
/* More than the kernel's merits can be off by, in single precision, for a logit of moderate size.
 */
#define ROUNDING 2e-5
/* The kernel cuts logits off beyond this, which may raise an item's merit as far as ln a² - FAR. */
#define FAR 19
#define NO_MERIT (-60.0)

typedef struct
{
  float start; /* The merit at the bin's lower edge, */
  float rise;  /* and what it gains by the upper one. */
  float slack;
  float top; /* No merit of this or a later item is higher anywhere in the bin. */
} Entry;

typedef struct
{
  guint16 items[LENGTH];
  Entry entries[LENGTH + 1];
} Bin;

struct _TailorShortlist
{
  double lowest;
  double width;
  float floor; /* A merit below this decides nothing. */
  Bin bins[N_BINS];
};

gboolean
tailor_shortlist_pays (gsize n_items, gsize n_choices)
{
  const gsize n_lanes = (gsize) 4 << tailor_isa_get ();

  return n_items >= 8 * n_lanes && n_choices >= 16 * n_lanes * N_BINS;
}

TailorShortlist *
tailor_shortlist_new (void)
{
  return g_new (TailorShortlist, 1);
}

void
tailor_shortlist_free (TailorShortlist *self)
{
  g_free (self);
}

typedef struct
{
  TailorShortlist *self;
  const TailorBank *bank;
} Filling;

/* From the parameters as the kernel has them, in single precision. */
static void
find_merits (const Filling *filling, gsize edge, double *merits)
{
  for (gsize j = 0; j < filling->bank->n_items; j++)
    {
      const TailorItem *item = &filling->bank->items[j];
      const TailorItem rounded = { (float) item->a, (float) item->b, (float) item->c,
                                   (float) item->d };
      const double theta = filling->self->lowest + edge * filling->self->width;

      merits[j] = fmax (log (tailor_item_information (&rounded, theta)), NO_MERIT);
    }
}

static float
get_slack (const Filling *filling, gsize item)
{
  const double span = filling->bank->items[item].a * filling->self->width;

  return isnan (span) ? 0 : span * span / 8 + ROUNDING;
}

static void
fill_bin (const Filling *filling, const double *lower, const double *upper, Bin *bin)
{
  const gsize n_items = filling->bank->n_items;
  g_autofree double *costs = g_new (double, n_items);
  g_autofree guint32 *order = g_new (guint32, n_items);

  for (gsize j = 0; j < n_items; j++)
    costs[j] = -(float) (MAX (lower[j], upper[j]) + get_slack (filling, j));
  tailor_order (costs, n_items, order);

  memset (bin->items, 0, sizeof bin->items);
  for (gsize k = 0; k <= LENGTH; k++)
    {
      const gsize j = order[MIN (k, n_items - 1)];

      bin->entries[k] =
          k < n_items ? (Entry){ lower[j], upper[j] - lower[j], get_slack (filling, j), -costs[j] }
                      : (Entry){ .top = -INFINITY };
      if (k < LENGTH)
        bin->items[k] = j;
    }
}

static void
fill_bins (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Filling *filling = user_data;
  const gsize n_items = filling->bank->n_items;
  g_autofree double *merits = g_new (double, 2 * n_items);

  find_merits (filling, first, merits + first % 2 * n_items);
  for (gsize b = first; b < end; b++)
    {
      double *upper = merits + (b + 1) % 2 * n_items;

      find_merits (filling, b + 1, upper);
      fill_bin (filling, merits + b % 2 * n_items, upper, &filling->self->bins[b]);
    }
}

void
tailor_shortlist_fill (TailorShortlist *self,
                       const TailorBank *bank,
                       double origin,
                       double unit,
                       TailorContext *context)
{
  double steepest = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    steepest = fmax (steepest, fabs (bank->items[j].a));

  self->lowest = origin - REACH * unit;
  self->width = 2 * REACH * unit / N_BINS;
  /* A bin says too little about an item that rises within it. */
  self->floor =
      steepest * self->width <= 1 ? fmax (2 * log (steepest) - FAR, NO_MERIT / 2) : INFINITY;
  tailor_parallel_for (context, N_BINS, 16, fill_bins, &(Filling){ self, bank });
}

static guint64
find_open (const guint16 *items, const guint64 *open)
{
  guint64 found = 0;

#pragma GCC unroll 16
  for (guint k = GROUP; k-- > 0;)
    found = 2 * found + tailor_bits_get (open, items[k]);

  return found;
}

gssize
tailor_shortlist_choose (const TailorShortlist *self, const guint64 *open, float theta)
{
  const double place = (theta - self->lowest) / self->width;
  float best = self->floor, best_bound = self->floor, rival = self->floor, share;
  gssize choice = -1;
  const Bin *bin;

  if (!(place >= 0 && place < N_BINS))
    return -1;

  bin = &self->bins[(int) place];
  share = place - (int) place;
  for (gsize first = 0; bin->entries[first].top >= best; first += GROUP)
    {
      if (first == LENGTH)
        return -1;

      for (guint64 left = find_open (bin->items + first, open); left != 0;)
        {
          const gsize k = first + tailor_bits_pop (&left);
          const Entry *entry = &bin->entries[k];
          const float merit = entry->start + share * entry->rise;
          const float bound = merit + entry->slack;
          const float beaten = MIN (bound, best_bound);

          if (entry->top < best)
            break;

          rival = MAX (rival, beaten);
          choice = bound > best_bound ? bin->items[k] : choice;
          best = bound > best_bound ? merit : best;
          best_bound = MAX (bound, best_bound);
        }
    }

  return best > rival ? choice : -1;
}
