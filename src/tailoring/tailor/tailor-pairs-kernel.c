#include "tailoring/tailor/tailor-pairs-kernel.h"

#include "core/tailor-bits.h"
#include "tailoring/tailor/tailor-decide.h"
#include "tailoring/tailor/tailor-slabs.h"

/* AVX-512 counts the ones of a register in one instruction, and needs none of this. */
#if N_LANES < 16

/* Adds to the slab's @slab_nets what its members make of one subject, and returns the subject's own
 * net against them. */
INLINE gint32
weigh_subject (const SlabCounts *wins,
               const SlabCounts *losses,
               gint32 weight,
               const Lanes *slab_weights,
               const TailorBar *bar,
               Lanes *slab_nets)
{
  Lanes nets = { 0 };
  gint32 net = 0;

#pragma GCC unroll 4
  for (gsize k = 0; k < 4; k++)
    {
      Lanes up = { 0 }, down = { 0 };

      decide (slab_get_lanes (wins, k), slab_get_lanes (losses, k), bar, 0, (Lanes){ 0 } - 1, &up,
              &down);
      nets += (down - up) * slab_weights[k];
      slab_nets[k] -= (down - up) * weight;
    }
  for (gsize lane = 0; lane < N_LANES; lane++)
    net += nets[lane];

  return net;
}

static void
net_slab (const TailorLedger *answers,
          gsize first,
          const gint32 *weights,
          const TailorBar *bar,
          gint32 *nets)
{
  const gsize n = answers->up.n_members, n_in_slab = MIN (SLAB, n - first);
  const TailorBar own_bar = *bar;
  SlabCounts wins[SUBJECTS_AT_ONCE], losses[SUBJECTS_AT_ONCE];
  Lanes slab_weights[4] = { { 0 } }, slab_nets[4] = { { 0 } };

  memcpy (slab_weights, weights + first, n_in_slab * sizeof (gint32));
  for (gsize from = first; from < n; from += SUBJECTS_AT_ONCE)
    {
      const gsize n_subjects = MIN (SUBJECTS_AT_ONCE, n - from);

      slab_count (&answers->up, from, n_subjects, &answers->down, first, wins);
      slab_count (&answers->down, from, n_subjects, &answers->up, first, losses);
      /* Two members of the slab meet twice, and each is credited as the subject. */
      for (gsize i = from; i < from + n_subjects; i++)
        nets[i] +=
            weigh_subject (&wins[i - from], &losses[i - from], i < first + SLAB ? 0 : weights[i],
                           slab_weights, &own_bar, slab_nets);
    }
  for (gsize h = 0; h < n_in_slab; h++)
    nets[first + h] += slab_nets[h / N_LANES][h % N_LANES];
}

#endif

#if N_LANES == 8

#define MAX_REGISTERS (TAILOR_MEETING_OTHERS / SLAB)

/* For each byte of a set, that byte of every other person, in their order. */
typedef UnsignedLanes Planes[16][MAX_REGISTERS];

static void
fill_planes (const TailorMeeting *meeting, gssize apart, Planes planes)
{
  const gsize n_padded = (meeting->n_others + SLAB - 1) / SLAB * SLAB;

  for (gsize c = 0; c < meeting->n_chunks; c++)
    {
      const guint32 *words = meeting->rows + apart + c;
      guint32 gathered[TAILOR_MEETING_OTHERS];

      for (gsize h = 0; h < meeting->n_others; h++)
        gathered[h] = words[meeting->others[h]];
      memset (gathered + meeting->n_others, 0, (n_padded - meeting->n_others) * sizeof (guint32));
      for (guint b = 0; b < 4; b++)
        {
          guint8 *plane = (guint8 *) planes[4 * c + b];

#pragma omp simd
          for (gsize h = 0; h < n_padded; h++)
            plane[h] = gathered[h] >> 8 * b;
        }
    }
}

/* Fills @counts, a byte for each other person, with the bits that they share with @set. */
INLINE void
count_shared (const guint32 *set,
              gsize n_chunks,
              Planes planes,
              gsize n_registers,
              UnsignedLanes *counts)
{
  memset (counts, 0, n_registers * sizeof (UnsignedLanes));
  for (gsize c = 0; c < n_chunks; c += 2)
    for (guint64 left = set[c] | (c + 1 < n_chunks ? (guint64) set[c + 1] << 32 : 0); left != 0;)
      {
        const guint bit = tailor_bits_pop (&left);
        const UnsignedLanes *plane = planes[4 * c + bit / 8];
        const UnsignedLanes shift = (UnsignedLanes){ 0 } + bit % 8;

        for (gsize r = 0; r < n_registers; r++)
          counts[r] += plane[r] >> shift & EACH_BYTE;
      }
}

/* All ones in the bytes where either count dominates the other. */
INLINE __m256i
is_decided (__m256i a, __m256i b, __m256i limits)
{
  const __m256i least = _mm256_min_epu8 (a, b);
  const __m256i lead = _mm256_sub_epi8 (_mm256_max_epu8 (a, b), least);

  return _mm256_cmpgt_epi8 (
      _mm256_shuffle_epi8 (limits, _mm256_min_epu8 (lead, _mm256_set1_epi8 (15))), least);
}

/* One more win tips a relation exactly where it changes whether that is decided. */
static void
tip (const TailorMeeting *meeting, const TailorBar *bar, gint32 *gains, guint8 *tipped)
{
  const gsize n_registers = (meeting->n_others + SLAB - 1) / SLAB;
  const __m256i limits =
      _mm256_broadcastsi128_si256 (_mm_loadu_si128 ((const __m128i *) bar->limits));
  const guint32 last_present = G_MAXUINT32 >> (n_registers * SLAB - meeting->n_others);
  __m256i totals[MAX_REGISTERS] = { { 0 } };
  Planes losing, winning;

  fill_planes (meeting, 0, losing);
  fill_planes (meeting, meeting->apart, winning);
  for (gsize k = 0; k < meeting->n_fresh; k++)
    {
      const guint32 *set = meeting->rows + meeting->fresh[k];
      UnsignedLanes wins[MAX_REGISTERS], losses[MAX_REGISTERS];
      gint32 gain = 0;

      count_shared (set, meeting->n_chunks, losing, n_registers, wins);
      count_shared (set - meeting->apart, meeting->n_chunks, winning, n_registers, losses);
      for (gsize r = 0; r < n_registers; r++)
        {
          const __m256i tips =
              is_decided ((__m256i) wins[r], (__m256i) losses[r], limits)
              ^ is_decided ((__m256i) (wins[r] + EACH_BYTE), (__m256i) losses[r], limits);

          totals[r] = _mm256_sub_epi8 (totals[r], tips);
          gain += __builtin_popcount (_mm256_movemask_epi8 (tips)
                                      & (r + 1 < n_registers ? G_MAXUINT32 : last_present));
        }
      gains[k] = gain;
    }
  memcpy (tipped, totals, meeting->n_others);
}

#endif

const TailorPairsKernels TAILOR_KERNEL (tailor_pairs_kernels) = {
  .slab = SLAB,
#if N_LANES < 16
  .net_slab = net_slab,
#endif
#if N_LANES == 8
  .tip = tip,
#endif
};
