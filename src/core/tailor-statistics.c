#include "core/tailor-statistics.h"

#include <math.h>

#include "core/tailor-statistics-kernel.h"

void
tailor_moments_add (TailorMoments *self, double value)
{
  const double step = value - self->mean;

  if (isnan (value))
    return;

  self->mean += step / ++self->n;
  self->squares += step * (value - self->mean);
}

double
tailor_moments_get_mean (const TailorMoments *self)
{
  return self->n > 0 ? self->mean : NAN;
}

double
tailor_moments_get_sd (const TailorMoments *self)
{
  return self->n > 1 ? sqrt (self->squares / (self->n - 1)) : NAN;
}

double
tailor_moments_get_se (const TailorMoments *self)
{
  return tailor_moments_get_sd (self) / sqrt (self->n);
}

/* An integer that sorts as @value does, with both zeros alike and NAN last. */
static guint64
sort_key (double value)
{
  guint64 bits;

  if (isnan (value))
    return G_MAXUINT64;

  value += 0.0;
  memcpy (&bits, &value, sizeof bits);

  return bits >> 63 ? ~bits : bits | G_GUINT64_CONSTANT (1) << 63;
}

/* A radix sort, a byte at a time, that passes over the bytes which all keys share. */
static gsize
long_order (const double *values, gsize n, guint32 *order)
{
  g_autofree guint64 *keys = g_new (guint64, n);
  g_autofree guint32 *spare = g_new (guint32, n);
  guint32 starts[8][256] = { { 0 } };
  guint32 *from = order, *to = spare;
  gsize n_known = 0;

  for (gsize i = 0; i < n; i++)
    {
      keys[i] = sort_key (values[i]);
      n_known += keys[i] != G_MAXUINT64;
      order[i] = i;
      for (guint byte = 0; byte < 8; byte++)
        starts[byte][(keys[i] >> 8 * byte) & 0xff]++;
    }

  for (guint byte = 0; byte < 8 && n > 0; byte++)
    {
      guint32 *start = starts[byte], *sorted = to;

      if (start[(keys[0] >> 8 * byte) & 0xff] == n)
        continue;
      for (guint32 digit = 0, total = 0; digit < 256; digit++)
        {
          total += start[digit];
          start[digit] = total - start[digit];
        }
      for (gsize i = 0; i < n; i++)
        to[start[(keys[from[i]] >> 8 * byte) & 0xff]++] = from[i];
      to = from;
      from = sorted;
    }

  if (from != order)
    memcpy (order, from, n * sizeof (guint32));

  return n_known;
}

gsize
tailor_order (const double *values, gsize n, guint32 *order)
{
  gint16 below[TAILOR_SHORT_LIST], above[TAILOR_SHORT_LIST];
  guint8 n_tied[TAILOR_SHORT_LIST] = { 0 };

  for (gsize i = 0; i < n; i++)
    if (n > TAILOR_SHORT_LIST || isnan (values[i]))
      return long_order (values, n, order);

  TAILOR_KERNEL_SELECT (tailor_place, tailor_isa_get ()) (values, n, below, above);
  for (gsize i = 0; i < n; i++)
    order[below[i] + n_tied[below[i]]++] = i;

  return n;
}

/* The end of the run of equal values that starts at @first in @order. */
static gsize
tie_end (const double *values, const guint32 *order, gsize first, gsize n)
{
  gsize end = first + 1;

  while (end < n && values[order[end]] == values[order[first]])
    end++;

  return end;
}

gsize
tailor_rank (const double *values, gsize n, double *ranks)
{
  g_autofree guint32 *order = g_new (guint32, n);
  const gsize n_known = tailor_order (values, n, order);

  for (gsize first = 0, end; first < n_known; first = end)
    {
      end = tie_end (values, order, first, n_known);
      for (gsize i = first; i < end; i++)
        ranks[order[i]] = (first + end + 1) / 2.0;
    }
  for (gsize i = n_known; i < n; i++)
    ranks[order[i]] = NAN;

  return n_known;
}

double
tailor_median (const double *values, gsize n)
{
  g_autofree guint32 *order = g_new (guint32, n);
  const gsize known = tailor_order (values, n, order);

  return known > 0 ? (values[order[(known - 1) / 2]] + values[order[known / 2]]) / 2 : NAN;
}

double
tailor_quantile (const double *sorted, gsize n, double share)
{
  double place;
  gsize low;

  if (n == 0)
    return NAN;

  place = CLAMP (share, 0, 1) * (n - 1);
  low = (gsize) place;

  return place > low ? sorted[low] + (place - low) * (sorted[low + 1] - sorted[low]) : sorted[low];
}

static double
correlation (double products, double x_squares, double y_squares)
{
  return x_squares > 0 && y_squares > 0 ? CLAMP (products / sqrt (x_squares * y_squares), -1, 1)
                                        : NAN;
}

double
tailor_pearson (const double *x, const double *y, gsize n)
{
  double x_origin = 0, y_origin = 0, x_sum = 0, y_sum = 0, xx = 0, yy = 0, xy = 0;
  gsize count = 0;

  /* Measuring from the first pair keeps the sums small, and a constant's exactly zero. */
  for (gsize i = 0; i < n; i++)
    {
      double dx, dy;

      if (isnan (x[i]) || isnan (y[i]))
        continue;
      if (count++ == 0)
        {
          x_origin = x[i];
          y_origin = y[i];
        }
      dx = x[i] - x_origin;
      dy = y[i] - y_origin;
      x_sum += dx;
      y_sum += dy;
      xx += dx * dx;
      yy += dy * dy;
      xy += dx * dy;
    }

  return correlation (count * xy - x_sum * y_sum, count * xx - x_sum * x_sum,
                      count * yy - y_sum * y_sum);
}

/* The complete pairs of two lists, on the stack where they are short. */
typedef struct
{
  double *x;
  double *y;
  gsize n;
  double *heap;
  double room[2 * TAILOR_SHORT_LIST];
} Pairs;

static void
pairs_init (Pairs *self, const double *x, const double *y, gsize n)
{
  self->heap = n > TAILOR_SHORT_LIST ? g_new (double, 2 * n) : NULL;
  self->x = self->heap != NULL ? self->heap : self->room;
  self->y = self->x + n;
  self->n = 0;
  for (gsize i = 0; i < n; i++)
    if (!isnan (x[i]) && !isnan (y[i]))
      {
        self->x[self->n] = x[i];
        self->y[self->n++] = y[i];
      }
}

/* Replaces @values by numbers that are linear in their ranks. */
static void
rank_in_place (double *values, gsize n)
{
  gint16 below[TAILOR_SHORT_LIST], above[TAILOR_SHORT_LIST];

  if (n > TAILOR_SHORT_LIST)
    {
      tailor_rank (values, n, values);
      return;
    }

  TAILOR_KERNEL_SELECT (tailor_place, tailor_isa_get ()) (values, n, below, above);
  for (gsize i = 0; i < n; i++)
    values[i] = below[i] - above[i];
}

double
tailor_spearman (const double *x, const double *y, gsize n)
{
  Pairs pairs;
  double rho;

  pairs_init (&pairs, x, y, n);
  rank_in_place (pairs.x, pairs.n);
  rank_in_place (pairs.y, pairs.n);
  rho = tailor_pearson (pairs.x, pairs.y, pairs.n);
  g_free (pairs.heap);

  return rho;
}

static double
short_tau_b (const Pairs *pairs)
{
  const TailorIsa isa = tailor_isa_get ();
  gint16 x[TAILOR_SHORT_LIST] = { 0 }, y[TAILOR_SHORT_LIST] = { 0 }, above[TAILOR_SHORT_LIST];
  gsize x_untied = 0, y_untied = 0;

  TAILOR_KERNEL_SELECT (tailor_place, isa) (pairs->x, pairs->n, x, above);
  TAILOR_KERNEL_SELECT (tailor_place, isa) (pairs->y, pairs->n, y, above);
  for (gsize i = 0; i < pairs->n; i++)
    {
      x_untied += x[i];
      y_untied += y[i];
    }

  return correlation (TAILOR_KERNEL_SELECT (tailor_concordance, isa) (x, y, pairs->n), x_untied,
                      y_untied);
}

/* How many of the levels entered in the Fenwick @tree are below @level. */
static gint64
count_below (const guint32 *tree, gsize level)
{
  gint64 count = 0;

  for (; level > 0; level &= level - 1)
    count += tree[level];

  return count;
}

/* Sweeps up x, a group of ties at a time, counting the earlier y below and above each one. */
static double
long_tau_b (const Pairs *pairs)
{
  const gsize n = pairs->n;
  g_autofree guint32 *order = g_new (guint32, n);
  g_autofree guint32 *levels = g_new (guint32, n);
  g_autofree guint32 *tree = g_new0 (guint32, n + 1);
  gint64 concordance = 0, x_untied = 0, y_untied = 0;
  gsize n_levels = 0;

  tailor_order (pairs->y, n, order);
  for (gsize first = 0, end; first < n; first = end, n_levels++)
    {
      end = tie_end (pairs->y, order, first, n);
      y_untied += first * (end - first);
      for (gsize i = first; i < end; i++)
        levels[order[i]] = n_levels;
    }

  tailor_order (pairs->x, n, order);
  for (gsize first = 0, end; first < n; first = end)
    {
      end = tie_end (pairs->x, order, first, n);
      x_untied += first * (end - first);
      for (gsize i = first; i < end; i++)
        concordance += count_below (tree, levels[order[i]])
                       + count_below (tree, levels[order[i]] + 1) - (gint64) first;
      for (gsize i = first; i < end; i++)
        for (gsize node = levels[order[i]] + 1; node <= n_levels; node += node & -node)
          tree[node]++;
    }

  return correlation (concordance, x_untied, y_untied);
}

double
tailor_tau_b (const double *x, const double *y, gsize n)
{
  Pairs pairs;
  double tau;

  pairs_init (&pairs, x, y, n);
  tau = pairs.n <= TAILOR_SHORT_LIST ? short_tau_b (&pairs) : long_tau_b (&pairs);
  g_free (pairs.heap);

  return tau;
}
