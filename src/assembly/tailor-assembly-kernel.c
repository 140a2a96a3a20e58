/* tailor_aim_measure() for a different candidate in each lane, and the counts behind covariances.
 */

#include "assembly/tailor-assembly-kernel.h"

#include "core/tailor-bits.h"
#include "irt/tailor-floats.h"

static inline TailorFloats
at_least (TailorFloats x, float low)
{
  return tailor_floats_clamp (x, low, G_MAXFLOAT);
}

static inline TailorFloats
signed_square (TailorFloats x)
{
  return x * tailor_floats_abs (x);
}

static inline TailorFloats
lose (TailorFloats level, float target, float weight)
{
  const TailorFloats shortfall = at_least (target - level, 0);

  return weight * shortfall * shortfall;
}

/* The losses of @form with the candidates of one @vector added, or for a @sign of -1 taken away. */
G_ALWAYS_INLINE static inline TailorFloats
measure (const TailorScan *scan,
         TailorAimKind kind,
         const TailorScanForm *form,
         float sign,
         gsize vector)
{
#define SUM(k)                                                                                     \
  (form->sums[k] + sign * tailor_floats_load (scan->columns + (k) *scan->stride, vector))
  const gsize n = scan->aim->n_features;
  TailorFloats total = { 0 };

  switch (kind)
    {
    case TAILOR_AIM_LINEAR:
      for (gsize k = 0; k < n; k++)
        total += lose (SUM (k), scan->target, form->weights[k]);
      return total;
    case TAILOR_AIM_NUMBER_RIGHT:
      for (gsize k = 0; k < n; k += 2)
        total += lose (signed_square (SUM (k)) / at_least (SUM (k + 1), TAILOR_AIM_FLOOR),
                       scan->target, form->weights[k / 2]);
      return total;
    case TAILOR_AIM_CORRELATION:
      for (gsize k = 2; k < n; k++)
        total += SUM (k) * SUM (k);
      total = (total + SUM (1)) * (1 + TAILOR_AIM_SLACK) - SUM (0) * SUM (0);
      return lose (signed_square (SUM (0)) / at_least (total, TAILOR_AIM_FLOOR), scan->target,
                   form->weights[0]);
    case TAILOR_AIM_PRECISION:
    default:
      for (gsize k = 0; k < n; k++)
        total += 1 / SUM (k);
      return lose (1 / total, scan->target, form->weights[0]);
    }
#undef SUM
}

G_ALWAYS_INLINE static inline void
scan_as (TailorAimKind kind, const TailorScan *shared, float limit, float *losses, guint64 *passed)
{
  /* A copy, which the stores below cannot be suspected of changing. */
  const TailorScan scan = *shared;

  for (gsize first = 0; first < scan.n_candidates; first += 64)
    {
      const gsize n = MIN (scan.n_candidates - first, 64);
      guint64 bits = 0;

      for (gsize lane = 0; lane < n; lane += TAILOR_LANES)
        {
          const gsize vector = (first + lane) / TAILOR_LANES;
          TailorFloats loss = measure (&scan, kind, scan.taker, 1, vector);

          if (scan.giver != NULL)
            loss += measure (&scan, kind, scan.giver, -1, vector);
          ((TailorFloats *) losses)[vector] = loss;
          bits |= tailor_floats_less (loss, (TailorFloats){ 0 } + limit) << lane;
        }
      passed[first / 64] = bits & (G_MAXUINT64 >> (64 - n));
    }
}

void
TAILOR_KERNEL (tailor_scan) (const TailorScan *scan, float limit, float *losses, guint64 *passed)
{
  switch (scan->aim->kind)
    {
    case TAILOR_AIM_LINEAR:
      scan_as (TAILOR_AIM_LINEAR, scan, limit, losses, passed);
      break;
    case TAILOR_AIM_NUMBER_RIGHT:
      scan_as (TAILOR_AIM_NUMBER_RIGHT, scan, limit, losses, passed);
      break;
    case TAILOR_AIM_CORRELATION:
      scan_as (TAILOR_AIM_CORRELATION, scan, limit, losses, passed);
      break;
    case TAILOR_AIM_PRECISION:
      scan_as (TAILOR_AIM_PRECISION, scan, limit, losses, passed);
      break;
    }
}

void
TAILOR_KERNEL (tailor_coincide) (const guint64 *row,
                                 const guint64 *rows,
                                 gsize n_rows,
                                 gsize stride,
                                 double weight,
                                 double *sums)
{
  for (gsize r = 0; r < n_rows; r++)
    sums[r] += weight * tailor_bits_count_both (row, rows + r * stride, stride);
}
