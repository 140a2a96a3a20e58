#include "supermatrix/tailor-matrix-reader.h"

#include "supermatrix/tailor-matrix-kernel.h"

/* The line as it is now, or as it was a round before. */
typedef struct
{
  const TailorMatrixState *state; /* (nullable) */
  /* In N and X, the records of the chosen elements, laid out for the kernel. */
  TailorLedger records;
  guint32 *values;
} Reading;

struct _TailorMatrixReader
{
  const TailorSupermatrix *matrix;
  TailorBlock block;
  const guint32 *indices;
  gsize n;
  TailorIsa isa;
  Reading now;
  Reading before;
  guint32 *marks;
  /* Scratch, for the chosen elements or for every item. */
  guint32 *wins;
  guint32 *losses;
};

static void
reading_init (Reading *reading, const TailorMatrixReader *self, const TailorMatrixState *state)
{
  const TailorSide side = tailor_block_get_side (self->block, TAILOR_MATRIX_COLUMNS);
  TailorLedger *records = &reading->records;

  reading->state = state;
  reading->values = tailor_vector_new0 (guint32, self->n + TAILOR_BLOCK);
  if (!tailor_block_is_square (self->block) || tailor_supermatrix_shows_own_order (self->matrix))
    return;

  tailor_ledger_init (records, self->n, self->matrix->n[!side]);
  for (gsize c = 0; c < self->n; c++)
    {
      const TailorRecordBits record =
          tailor_matrix_state_get_record (state, (TailorElement){ side, self->indices[c] });

      for (gsize k = 0; k < records->up.n_chunks; k++)
        {
          records->up.words[k * records->up.stride + c] = record.over[k / 2] >> (k % 2 * 32);
          records->down.words[k * records->down.stride + c] = record.under[k / 2] >> (k % 2 * 32);
        }
    }
}

TailorMatrixReader *
tailor_matrix_reader_new (const TailorSupermatrix *matrix,
                          TailorBlock block,
                          const guint32 *indices,
                          gsize n)
{
  const gsize n_scratch = MAX (n + TAILOR_BLOCK, 64 * matrix->now->seen->stride);
  TailorMatrixReader *self = g_new (TailorMatrixReader, 1);

  *self = (TailorMatrixReader){
    .matrix = matrix,
    .block = block,
    .indices = indices,
    .n = n,
    .isa = tailor_isa_get (),
    .marks = tailor_vector_new0 (guint32, n),
    .wins = tailor_vector_new0 (guint32, n_scratch),
    .losses = tailor_vector_new0 (guint32, n_scratch),
  };
  reading_init (&self->now, self, matrix->now);
  if (matrix->before != NULL)
    reading_init (&self->before, self, matrix->before);

  return self;
}

void
tailor_matrix_reader_free (TailorMatrixReader *self)
{
  guint32 *const arrays[] = { self->now.values, self->before.values, self->marks, self->wins,
                              self->losses };

  tailor_ledger_clear (&self->now.records);
  tailor_ledger_clear (&self->before.records);
  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_aligned_free (arrays[i]);
  g_free (self);
}

/* Counts, or else the mark of dominance. */
static void
read_square (TailorMatrixReader *self, const Reading *reading, guint32 index)
{
  const TailorSide side = tailor_block_get_side (self->block, TAILOR_MATRIX_ROWS);
  const TailorRecordBits own =
      tailor_matrix_state_get_record (reading->state, (TailorElement){ side, index });
  const double *scores = reading->state->scores[side];
  const guint32 *sets = tailor_matrix_state_get_sets (reading->state, side);
  const guint32 ordered = TAILOR_MARK_BIT (TAILOR_MARK_ORDERED);
  TailorShareKernel *share = TAILOR_KERNEL_SELECT (tailor_matrix_share, self->isa);
  TailorMarkKernel *mark = TAILOR_KERNEL_SELECT (tailor_matrix_mark, self->isa);

  if (tailor_supermatrix_shows_own_order (self->matrix))
    for (gsize c = 0; c < self->n; c++)
      reading->values[c] = scores[index] > scores[self->indices[c]]
                                   && (sets == NULL || sets[index] == sets[self->indices[c]])
                               ? ordered
                               : 0;
  else if (tailor_supermatrix_has_counts (self->matrix))
    share (own.over, &reading->records.down, reading->values);
  else
    {
      share (own.over, &reading->records.down, self->wins);
      share (own.under, &reading->records.up, self->losses);
      mark (self->wins, self->losses, self->n, reading->state->source->rule.criterion, ordered,
            reading->values);
    }
}

static void
gather (const TailorMatrixReader *self, const guint32 *by_item, guint32 *chosen)
{
  for (gsize c = 0; c < self->n; c++)
    chosen[c] = by_item[self->indices[c]];
}

static void
read_evidence (TailorMatrixReader *self, const Reading *reading, guint32 person)
{
  tailor_pass_get_evidence (reading->state->pass, person, self->wins, self->losses);
  gather (self, self->block == TAILOR_BLOCK_RIGHT ? self->wins : self->losses, reading->values);
}

/* The bits that say that the row dominates in @block, or with @opposite, the column. */
static inline guint64
get_bits (const TailorAnswers *answers, TailorBlock block, gboolean opposite, gsize word)
{
  return ((block == TAILOR_BLOCK_RIGHT) != opposite ? answers->right : answers->wrong)[word];
}

static inline const TailorAnswers *
get_shown (const TailorMatrixState *state, TailorStage stage)
{
  return stage == TAILOR_STAGE_A   ? state->seen
         : stage == TAILOR_STAGE_G ? state->relations
                                   : state->verdicts;
}

static inline guint64
get_observed (const TailorMatrixState *state, TailorStage stage, TailorBlock block, gsize word)
{
  return stage == TAILOR_STAGE_A2A_BINARY ? 0 : get_bits (state->seen, block, FALSE, word);
}

/* Gives a word of bits for each mark, for the cells at @word of the answers, in S or S̃′ at a
 * binary @stage. @before is (nullable). Bits past the last item may be marked open. */
G_ALWAYS_INLINE static inline void
read_word (const TailorMatrixState *now,
           const TailorMatrixState *before,
           TailorStage stage,
           TailorBlock block,
           gsize word,
           guint64 planes[TAILOR_N_MARKS])
{
  const guint64 ones = get_bits (get_shown (now, stage), block, FALSE, word);
  const guint64 observed = get_observed (now, stage, block, word);
  const guint64 doubted = stage == TAILOR_STAGE_G ? get_bits (now->expected, block, TRUE, word) : 0;
  const guint64 untrue = get_bits (now->answers, block, TRUE, word);

  planes[TAILOR_MARK_OBSERVED] = observed & ~doubted;
  planes[TAILOR_MARK_CONTRADICTED] = observed & doubted;
  planes[TAILOR_MARK_IMPLIED] = ones & ~observed & ~untrue;
  planes[TAILOR_MARK_MISTAKEN] = ones & ~observed & untrue;
  planes[TAILOR_MARK_ORDERED] = 0;
  planes[TAILOR_MARK_OPEN] = ~(ones | get_bits (get_shown (now, stage), block, TRUE, word));
  planes[TAILOR_MARK_CHANGED] =
      before == NULL ? 0
                     : (ones ^ get_bits (get_shown (before, stage), block, FALSE, word))
                           | (observed ^ get_observed (before, stage, block, word));
}

TailorMatrixTotals
tailor_matrix_count_totals (const TailorMatrixState *state)
{
  const TailorAnswers *seen = state->seen;
  guint64 counts[TAILOR_N_MARKS] = { 0 };
  TailorMatrixTotals totals;

  for (TailorBlock block = TAILOR_BLOCK_WRONG; block <= TAILOR_BLOCK_RIGHT; block++)
    for (gsize word = 0; word < seen->n_persons * seen->stride; word++)
      {
        guint64 planes[TAILOR_N_MARKS];

        read_word (state, NULL, TAILOR_STAGE_G, block, word, planes);
        for (TailorMark mark = 0; mark <= TAILOR_MARK_MISTAKEN; mark++)
          counts[mark] += tailor_bits_count_word (planes[mark]);
      }

  totals.contradicted = counts[TAILOR_MARK_CONTRADICTED];
  totals.mistaken = counts[TAILOR_MARK_MISTAKEN];
  totals.observed = counts[TAILOR_MARK_OBSERVED] + totals.contradicted;
  totals.implied = counts[TAILOR_MARK_IMPLIED] + totals.mistaken;
  totals.open = seen->n_persons * seen->n_items - totals.observed - totals.implied;

  return totals;
}

static void
read_relations (TailorMatrixReader *self, guint32 person)
{
  const gsize stride = self->now.state->seen->stride;
  guint32 *by_item = self->wins;

  memset (by_item, 0, 64 * stride * sizeof (guint32));
  for (gsize w = 0; w < stride; w++)
    {
      const gsize n_bits = MIN (64, self->matrix->n[TAILOR_SIDE_ITEMS] - 64 * w);
      guint64 planes[TAILOR_N_MARKS];

      read_word (self->now.state, self->before.state, self->matrix->options.stage, self->block,
                 person * stride + w, planes);
      planes[TAILOR_MARK_OPEN] &= G_MAXUINT64 >> (64 - n_bits);
      for (TailorMark mark = 0; mark < TAILOR_N_MARKS; mark++)
        while (planes[mark] != 0)
          by_item[64 * w + tailor_bits_pop (&planes[mark])] |= TAILOR_MARK_BIT (mark);
    }
  gather (self, by_item, self->marks);
}

TailorMatrixLine
tailor_matrix_reader_read (TailorMatrixReader *self, guint32 index)
{
  const gboolean is_square = tailor_block_is_square (self->block);
  const gboolean has_counts = tailor_supermatrix_has_counts (self->matrix);
  void (*read) (TailorMatrixReader *, const Reading *, guint32) =
      is_square ? read_square : read_evidence;
  guint32 *marks = has_counts ? self->marks : self->now.values;

  if (!is_square && !has_counts)
    {
      read_relations (self, index);
      return (TailorMatrixLine){ self->marks };
    }

  read (self, &self->now, index);
  if (self->before.state != NULL)
    {
      read (self, &self->before, index);
      if (has_counts)
        memset (marks, 0, self->n * sizeof (guint32));
      TAILOR_KERNEL_SELECT (tailor_matrix_differ, self->isa)
      (self->now.values, self->before.values, self->n, TAILOR_MARK_BIT (TAILOR_MARK_CHANGED),
       marks);
    }

  return (TailorMatrixLine){ marks, has_counts ? self->now.values : NULL };
}
