#include "tailoring/tailor/tailor-algebra-kernel.h"

#include "tailoring/tailor-run-size.h"
#include "tailoring/tailor/tailor-decide.h"

#if N_LANES == 8
#include "tailoring/tailor/tailor-nibbles.h"
#endif

/* Calls @func with a constant last argument for the small @n that matter, so that its innermost
 * loop unrolls and its subjects stay in registers; otherwise with 0. */
#define SPECIALISE(n, func, ...)                                                                   \
  ((n) == 1   ? func (__VA_ARGS__, 1)                                                              \
   : (n) == 2 ? func (__VA_ARGS__, 2)                                                              \
   : (n) == 3 ? func (__VA_ARGS__, 3)                                                              \
   : (n) == 4 ? func (__VA_ARGS__, 4)                                                              \
              : func (__VA_ARGS__, 0))

/* In place of a number of chunks: the counts are read, not computed. */
#define KEPT G_MAXSIZE

/* A register of subjects, and where their opponents' words are. */
typedef struct
{
  const guint32 *subjects;
  gsize subject_stride;
  const guint32 *opponents;
  gsize opponent_stride;
  gsize n_chunks;
  gboolean is_kept;
} Side;

INLINE Side
side_new (const TailorBitColumns *subjects,
          gsize first,
          const TailorBitColumns *opponents,
          gsize known_chunks)
{
  return (Side){ subjects->words + first,
                 subjects->stride,
                 opponents->words,
                 opponents->stride,
                 known_chunks > 0 ? known_chunks : subjects->n_chunks,
                 known_chunks == KEPT };
}

INLINE Side
side_of_product (const TailorProduct *product, gsize lane, gsize known_chunks)
{
  Side side = side_new (product->subjects, product->first + lane, product->opponents, known_chunks);

  if (side.is_kept)
    side.subjects = product->kept + product->first + lane;

  return side;
}

INLINE Lanes
side_count (const Side *side, gsize opponent)
{
  Lanes total = { 0 };

  if (side->is_kept)
    return *(const Lanes *) (side->subjects + opponent * side->subject_stride);

  for (gsize from = 0; from < side->n_chunks; from += PARTIALS_AT_ONCE)
    {
      Lanes partial = { 0 };

      for (gsize c = from; c < MIN (from + PARTIALS_AT_ONCE, side->n_chunks); c++)
        partial +=
            lanes_count_partly (*(const Lanes *) (side->subjects + c * side->subject_stride)
                                & (gint32) side->opponents[c * side->opponent_stride + opponent]);
      total += lanes_count_finish (partial);
    }

  return total;
}

/* The same for the N_LANES opponents from @first on. Each chunk of a long set lies on another page
 * of memory, so it is far quicker to use all the neighbours that come with an opponent's word. */
static void
side_count_neighbours (const Side *side, gsize first, Lanes *counts)
{
  memset (counts, 0, N_LANES * sizeof (Lanes));
  for (gsize from = 0; from < side->n_chunks; from += PARTIALS_AT_ONCE)
    {
      Lanes partials[N_LANES] = { { 0 } };

      for (gsize c = from; c < MIN (from + PARTIALS_AT_ONCE, side->n_chunks); c++)
        {
          const Lanes subjects = *(const Lanes *) (side->subjects + c * side->subject_stride);
          const guint32 *opponents = side->opponents + c * side->opponent_stride + first;

          __builtin_prefetch (opponents + TAILOR_BLOCK);
#pragma GCC unroll 16
          for (gsize k = 0; k < N_LANES; k++)
            partials[k] += lanes_count_partly (subjects & (gint32) opponents[k]);
        }
#pragma GCC unroll 16
      for (gsize k = 0; k < N_LANES; k++)
        counts[k] += lanes_count_finish (partials[k]);
    }
}

/* Decides the relations with the N_LANES opponents from @first on, as decide() does, with one of
 * the @values for each. */
static void
decide_neighbours (const Side *wins,
                   const Side *losses,
                   gsize first,
                   const TailorBar *bar,
                   Lanes values,
                   Lanes *up,
                   Lanes *down)
{
  Lanes won[N_LANES], lost[N_LANES];

  side_count_neighbours (wins, first, won);
  side_count_neighbours (losses, first, lost);
  for (gsize k = 0; k < N_LANES; k++)
    decide (won[k], lost[k], bar, 0, (Lanes){ 0 } + values[k], up, down);
}

static void
count (const TailorProduct *product, gsize opponent, guint32 *counts)
{
  for (gsize lane = 0; lane < TAILOR_BLOCK; lane += N_LANES)
    {
      const Side side = side_of_product (product, lane, 0);

      *(Lanes *) (counts + lane) = side_count (&side, opponent);
    }
}

INLINE guint32
duel_with (const TailorProduct *wins,
           const TailorProduct *losses,
           const TailorBar *bar,
           const guint32 *which,
           TailorLedger *ledger,
           gsize first,
           gint32 *nets,
           gsize known_chunks)
{
  guint32 changed = 0;

  for (gsize lane = 0; lane < block_width (losses->subjects, losses->first); lane += N_LANES)
    {
      const Side win_side = side_of_product (wins, lane, known_chunks);
      const Side loss_side = side_of_product (losses, lane, known_chunks);
      Tally tally = { { 0 } };

      for (gsize c = 0; c < ledger->up.n_chunks; c++)
        {
          const guint32 chosen = get_chosen (which, c, losses->opponents->n_members);
          guint64 left = chosen;
          Lanes up = { 0 }, down = { 0 };

          for (guint bit = 0; known_chunks == 0 && bit < 32; bit += N_LANES)
            {
              const guint32 neighbours = chosen & ((1U << N_LANES) - 1) << bit;
              Lanes bits;

              if (tailor_bits_count_word (neighbours) < N_LANES / 2)
                continue;
              for (guint k = 0; k < N_LANES; k++)
                bits[k] = (gint32) (chosen & 1U << (bit + k));
              decide_neighbours (&win_side, &loss_side, 32 * c + bit, bar, bits, &up, &down);
              left ^= neighbours;
            }
          while (left != 0)
            {
              const guint bit = tailor_bits_pop (&left);

              decide (side_count (&win_side, 32 * c + bit), side_count (&loss_side, 32 * c + bit),
                      bar, known_chunks, (Lanes){ 0 } + (gint32) (1U << bit), &up, &down);
            }
          enter (ledger, c, first + lane, chosen, up & ~down, down & ~up, &tally);
        }
      *(Lanes *) (nets + lane) = tally.net;
      changed |= lanes_signs (tally.changes != 0) << lane;
    }

  return changed;
}

static guint32
duel (const TailorProduct *wins,
      const TailorProduct *losses,
      const TailorBar *bar,
      const guint32 *which,
      TailorLedger *ledger,
      gsize first,
      gint32 *nets)
{
  const gsize n_chunks =
      wins->subjects->n_chunks == losses->subjects->n_chunks ? wins->subjects->n_chunks : 0;

  if (wins->kept != NULL)
    return duel_with (wins, losses, bar, which, ledger, first, nets, KEPT);
#if N_LANES == 8
  if (nibbles_can_decide (wins, losses, bar))
    return duel_by_nibbles (wins, losses, bar, which, ledger, first, nets);
#endif

  return SPECIALISE (n_chunks, duel_with, wins, losses, bar, which, ledger, first, nets);
}

/* Adds bit b of every lane of the @n rows at @offsets to @counts[b]. Sums are kept in nibbles, then
 * in bytes, for as long as each can hold them. */
static void
add_rows (const guint32 *rows, const guint32 *offsets, gsize n, Lanes counts[32])
{
  for (gsize from = 0; from < n; from += 255)
    {
      UnsignedLanes bytes[8] = { { 0 } };

      for (gsize start = from; start < MIN (from + 255, n); start += 15)
        {
          UnsignedLanes nibbles[4] = { { 0 } };

          for (gsize k = start; k < MIN (start + 15, n); k++)
            for (guint s = 0; s < 4; s++)
              nibbles[s] +=
                  ((UnsignedLanes) * (const Lanes *) (rows + offsets[k]) >> s) & 0x11111111;
          for (guint s = 0; s < 8; s++)
            bytes[s] += (nibbles[s % 4] >> (s / 4 * 4)) & 0x0f0f0f0f;
        }
#pragma GCC unroll 32
      for (guint b = 0; b < 32; b++)
        counts[b] =
            (from > 0 ? counts[b] : (Lanes){ 0 }) + (Lanes) ((bytes[b % 8] >> (b / 8 * 8)) & 0xff);
    }
  if (n == 0)
    memset (counts, 0, 32 * sizeof (Lanes));
}

INLINE gsize
list_rows (const TailorBitColumns *answers, gsize person, gsize width, guint32 *offsets)
{
  gsize n = 0;

  for (gsize c = 0; c < answers->n_chunks; c++)
    for (guint64 left = answers->words[c * answers->stride + person]; left != 0;)
      offsets[n++] = 2 * width * (32 * c + tailor_bits_pop (&left));

  return n;
}

static void
imply (const TailorLedger *answers,
       gsize person,
       const guint32 *rows,
       gsize width,
       const TailorBar *bar,
       TailorLedger *relations)
{
  guint32 offsets[TAILOR_MAX_PAIRED_ITEMS];
  const gsize n_right = list_rows (&answers->up, person, width, offsets);
  const gsize n_wrong = list_rows (&answers->down, person, width, offsets + n_right);

  for (gsize first = 0; first < answers->up.n_chunks; first += N_LANES)
    {
      Lanes wins[32], losses[32], up = { 0 }, down = { 0 };

      add_rows (rows + first, offsets, n_right, wins);
      add_rows (rows + width + first, offsets + n_right, n_wrong, losses);
      for (guint b = 0; b < 32; b++)
        decide (wins[b], losses[b], bar, 0, (Lanes){ 0 } + (gint32) (1U << b), &up, &down);
      for (gsize k = 0; k < MIN (N_LANES, answers->up.n_chunks - first); k++)
        {
          relations->up.words[(first + k) * relations->up.stride + person] = up[k] & ~down[k];
          relations->down.words[(first + k) * relations->up.stride + person] = down[k] & ~up[k];
        }
    }
}

INLINE void
net_with (const TailorLedger *answers,
          gsize first,
          const gint32 *weights,
          const TailorBar *bar,
          gint32 *nets,
          gsize known_chunks)
{
  for (gsize lane = 0; lane < block_width (&answers->up, first); lane += N_LANES)
    {
      const Side wins = side_new (&answers->up, first + lane, &answers->down, known_chunks);
      const Side losses = side_new (&answers->down, first + lane, &answers->up, known_chunks);
      const Lanes ones = (Lanes){ 0 } + 1;
      Lanes up = { 0 }, down = { 0 };
      gsize h = 0;

      for (; known_chunks == 0 && h + N_LANES <= answers->up.n_members; h += N_LANES)
        decide_neighbours (&wins, &losses, h, bar,
                           weights != NULL ? *(const Lanes *) (weights + h) : ones, &up, &down);
      for (; h < answers->up.n_members; h++)
        decide (side_count (&wins, h), side_count (&losses, h), bar, known_chunks,
                (Lanes){ 0 } + (weights != NULL ? weights[h] : 1), &up, &down);
      *(Lanes *) (nets + lane) = up - down;
    }
}

static void
net (const TailorLedger *answers,
     gsize first,
     const gint32 *weights,
     const TailorBar *bar,
     gint32 *nets)
{
#if N_LANES == 8
  const TailorProduct wins = { &answers->up, first, &answers->down };
  const TailorProduct losses = { &answers->down, first, &answers->up };

  if (weights == NULL && nibbles_can_decide (&wins, &losses, bar))
    {
      duel_by_nibbles (&wins, &losses, bar, NULL, NULL, 0, nets);
      return;
    }
#endif
  SPECIALISE (answers->up.n_chunks, net_with, answers, first, weights, bar, nets);
}

/* One more win moves a relation by at most one step, from lost to open or from open to won, so it
 * tips exactly where significance changes. A lead of 0 is never significant. */
INLINE void
tip_with (const TailorLedger *fresh,
          gsize n_fresh,
          const guint32 *rows,
          const guint32 *offsets,
          gsize n_others,
          gssize apart,
          const TailorBar *bar,
          gint32 *gains,
          guint8 *restrict tipped,
          gsize known_chunks)
{
  const float square = MAX (bar->square, 1e-9F);

  memset (tipped, 0, n_others);
  for (gsize lane = 0; lane < n_fresh; lane += N_LANES)
    {
      const gsize n_chunks = known_chunks > 0 ? known_chunks : fresh->up.n_chunks;
      const Side wins = { fresh->up.words + lane, TAILOR_BLOCK, rows, 1, n_chunks };
      const Side losses = { fresh->down.words + lane, TAILOR_BLOCK, rows + apart, 1, n_chunks };
      Lanes present, gained = { 0 };

      for (gsize k = 0; k < N_LANES; k++)
        present[k] = lane + k < n_fresh ? -1 : 0;
      for (gsize h = 0; h < n_others; h++)
        {
          const Lanes won = side_count (&wins, offsets[h]), lost = side_count (&losses, offsets[h]);
          const FloatLanes lead = __builtin_convertvector(won - lost, FloatLanes);
          const FloatLanes total = __builtin_convertvector(won + lost, FloatLanes);
          const Lanes before = (lead * lead >= square * total) & (won != lost);
          const Lanes after = (lead + 1) * (lead + 1) >= square * (total + 1);
          const Lanes tips = (before ^ after) & present;

          gained -= tips;
          tipped[h] += lanes_count_signs (tips);
        }
      *(Lanes *) (gains + lane) += gained;
    }
}

static void
tip (const TailorLedger *fresh,
     gsize n_fresh,
     const guint32 *rows,
     const guint32 *offsets,
     gsize n_others,
     gssize apart,
     const TailorBar *bar,
     gint32 *gains,
     guint8 *tipped)
{
  SPECIALISE (fresh->up.n_chunks, tip_with, fresh, n_fresh, rows, offsets, n_others, apart, bar,
              gains, tipped);
}

static gsize
settle (const TailorLedger *answers,
        TailorLedger *relations,
        gsize first,
        gsize n_items,
        gint32 *sums,
        gint32 *item_sums)
{
  Lanes filled = { 0 };
  gsize n_filled = 0;

  for (gsize lane = 0; lane < block_width (&answers->up, first); lane += N_LANES)
    {
      Lanes sum = { 0 };

      for (gsize c = 0; c < answers->up.n_chunks; c++)
        {
          const Lanes right = *lanes_at (&answers->up, c, first + lane),
                      wrong = *lanes_at (&answers->down, c, first + lane);
          const gsize n_bits = MIN (32, n_items - 32 * c);
          Lanes *stored_up = lanes_at (&relations->up, c, first + lane);
          Lanes *stored_down = lanes_at (&relations->down, c, first + lane);
          Lanes up = *stored_up = (*stored_up & ~wrong) | right;
          Lanes down = *stored_down = (*stored_down & ~right) | wrong;

          sum += lanes_count (up) - lanes_count (down);
          filled += lanes_count (up | down);
          up = lanes_shift_left (up, 32 - n_bits);
          down = lanes_shift_left (down, 32 - n_bits);
          for (gsize bit = n_bits; bit-- > 0;
               up = lanes_shift_left (up, 1), down = lanes_shift_left (down, 1))
            item_sums[32 * c + bit] +=
                (gint32) lanes_count_signs (down) - (gint32) lanes_count_signs (up);
        }
      *(Lanes *) (sums + lane) = sum;
    }
  for (gsize k = 0; k < N_LANES; k++)
    n_filled += filled[k];

  return n_filled;
}

static void
transpose (const TailorBitColumns *columns, gsize first, TailorBitColumns *transposed)
{
  guint32 *words = transposed->words + first / 32 * transposed->stride;

  for (gsize lane = 0; lane < block_width (columns, first); lane += N_LANES)
    for (gsize j = 0; j < transposed->n_members; j++)
      words[j] |=
          lanes_signs (lanes_shift_left (*lanes_at (columns, j / 32, first + lane), 31 - j % 32))
          << (first + lane) % 32;
}

/* Narrows chunk @c of @open to the items at its least distance from @scores, and returns that. */
INLINE Lanes
keep_nearest (Lanes *open, gsize c, Lanes scores, const gint32 *item_scores, gsize n_items)
{
  const gsize n_bits = MIN (32, n_items - 32 * c);
  Lanes distances[32], least = (Lanes){ 0 } + G_MAXINT32, ties = { 0 };

  for (gsize b = 0; b < n_bits; b++)
    {
      distances[b] = lanes_abs (scores - item_scores[32 * c + b]);
      least = lanes_min_where_set (least, distances[b], *open, 1U << b);
    }
  for (gsize b = 0; b < n_bits; b++)
    ties |= (distances[b] == least) & (gint32) (1U << b);
  *open &= ties;

  return least;
}

static guint32
nearest (const TailorBitColumns *askable,
         const TailorLedger *relations,
         gsize first,
         const gint32 *person_scores,
         const gint32 *item_scores,
         gsize n_items,
         TailorBitColumns *found)
{
  guint32 waiting = 0;

  for (gsize member = first; member < first + block_width (askable, first); member += N_LANES)
    {
      Lanes least_in[TAILOR_MAX_PAIRED_ITEMS / 32 + 1], least = (Lanes){ 0 } + G_MAXINT32;

      for (gsize c = 0; c < askable->n_chunks; c++)
        {
          Lanes open =
              *lanes_at (askable, c, member)
              & ~(*lanes_at (&relations->up, c, member) | *lanes_at (&relations->down, c, member));

          least_in[c] = lanes_signs (open != 0) == 0
                            ? least
                            : keep_nearest (&open, c, *(const Lanes *) (person_scores + member),
                                            item_scores, n_items);
          least = lanes_min (least, least_in[c]);
          *lanes_at (found, c, member) = open;
        }
      for (gsize c = 0; c < askable->n_chunks; c++)
        *lanes_at (found, c, member) &= least_in[c] == least;
      waiting |= lanes_signs (least != G_MAXINT32) << (member - first);
    }

  return waiting;
}

static gsize
pick (const TailorBitColumns *columns, gsize member, guint32 draw)
{
  const guint32 *words = columns->words + member;
  guint64 n_bits = 0;
  gsize rank, c = 0;
  guint32 word;

  for (gsize k = 0; k < columns->n_chunks; k++)
    n_bits += tailor_bits_count_word (words[k * columns->stride]);
  for (rank = n_bits * draw >> 32;
       rank >= tailor_bits_count_word (word = words[c * columns->stride]); c++)
    rank -= tailor_bits_count_word (word);

#ifdef __BMI2__
  word = _pdep_u32 (1U << rank, word);
#else
  for (; rank > 0; rank--)
    word &= word - 1;
#endif

  return 32 * c + __builtin_ctz (word);
}

const TailorAlgebraKernels TAILOR_KERNEL (tailor_algebra_kernels) = {
  count, duel, imply, net, tip, settle, transpose, nearest, pick, N_LANES, COUNT_COST
};
