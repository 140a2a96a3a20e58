/* The supermatrix's numbers: against the paper, and against plain algebra. */

#include <math.h>

#include "../tailoring/tailor-plain-algebra.h"
#include "commands/run/tailor-run.h"
#include "supermatrix/tailor-explanation.h"
#include "supermatrix/tailor-lesson.h"
#include "supermatrix/tailor-matrix-kernel.h"
#include "tailor-supermatrix-testing.h"
#include "tailor-testing.h"

#define BIT(name) TAILOR_MARK_BIT (TAILOR_MARK_##name)

/* Sizes on both sides of a word, on both routes. */
static const char *const runs[] = {
  "persons=1 items=1",
  "persons=9 items=65 model=3pl round=7",
  "persons=129 items=12 model=3pl",
  "persons=67 items=13 model=2pl round=3 route=supermatrix sort=true",
  "persons=40 items=130 model=3pl missing-share=0.3 round=9 criterion=1.5 sort=file",
};

static TailorSupermatrix *
look_again (const TailorSupermatrix *matrix, TailorStage stage, gboolean changes)
{
  const TailorMatrixOptions options = { matrix->options.round, stage, matrix->options.sort,
                                        changes };

  return tailor_supermatrix_new (matrix->now->source, &options, matrix, NULL, NULL);
}

static TailorCell
get_cell (const TailorSupermatrix *matrix, TailorBlock block, gsize i)
{
  const TailorSide row = tailor_block_get_side (block, TAILOR_MATRIX_ROWS);
  const TailorSide column = tailor_block_get_side (block, TAILOR_MATRIX_COLUMNS);

  return (TailorCell){ { row, matrix->order[row][i / matrix->n[column]] },
                       { column, matrix->order[column][i % matrix->n[column]] } };
}

static gsize
count_cells (const TailorSupermatrix *matrix, TailorBlock block)
{
  return matrix->n[block / 2] * matrix->n[block % 2];
}

static TailorMatrixValue *
read_block (const TailorSupermatrix *matrix, TailorBlock block)
{
  const TailorTile tile = tailor_tile_for_block (matrix, block);

  return tailor_tile_read (&tile, matrix);
}

static void
assert_block (const TailorMatrixSource *source,
              TailorStage stage,
              TailorBlock block,
              const char *digits)
{
  g_autoptr (TailorSupermatrix) matrix = tailor_supermatrix_new (
      source, &(TailorMatrixOptions){ .stage = stage, TAILOR_SORT_FILE }, NULL, NULL, NULL);
  g_autofree TailorMatrixValue *cells = read_block (matrix, block);
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < count_cells (matrix, block); i++)
    g_string_append_printf (text, i > 0 && i % matrix->n[block % 2] == 0 ? " %u" : "%u",
                            cells[i].value);
  g_assert_cmpstr (text->str, ==, digits);
}

static void
test_paper (void)
{
  g_autoptr (TailorMatrixSource) source = tailor_lesson_new_source (TAILOR_ROUTE_SUPERMATRIX);

  assert_block (source, TAILOR_STAGE_A2_COUNTS, TAILOR_BLOCK_N, "0113 0012 0001 0000");
  assert_block (source, TAILOR_STAGE_A2_COUNTS, TAILOR_BLOCK_X, "01231 00111 00012 00001 00000");
  assert_block (source, TAILOR_STAGE_A2_COUNTS, TAILOR_BLOCK_RIGHT, "0000 0000 0000 0000 0000");
  assert_block (source, TAILOR_STAGE_A2_BINARY, TAILOR_BLOCK_X, "01111 00111 00011 00001 00000");
  assert_block (source, TAILOR_STAGE_A2A_COUNTS, TAILOR_BLOCK_WRONG, "00122 00012 00001 00000");
  assert_block (source, TAILOR_STAGE_A2A_COUNTS, TAILOR_BLOCK_RIGHT, "0113 0012 0001 0000 0000");
  assert_block (source, TAILOR_STAGE_A2A_BINARY, TAILOR_BLOCK_WRONG, "00111 00011 00001 00000");
  assert_block (source, TAILOR_STAGE_G, TAILOR_BLOCK_RIGHT, "1111 0111 0011 0001 0000");
}

/* After the first, each step speaks of one win and no loss. */
static void
test_lesson (void)
{
  g_autoptr (TailorMatrixSource) source = tailor_lesson_new_source (TAILOR_ROUTE_ITEMS);

  for (gsize s = 1; s < TAILOR_N_LESSON_STEPS; s++)
    {
      g_autoptr (TailorSupermatrix) matrix = tailor_supermatrix_new (
          source, &(TailorMatrixOptions){ .stage = tailor_lesson_steps[s].stage }, NULL, NULL,
          NULL);
      g_autoptr (TailorExplanation) explanation =
          tailor_explanation_new (matrix, tailor_lesson_steps[s].cell);

      g_assert_cmpuint (explanation->value.value, ==, 1);
      g_assert_cmpuint (explanation->wins.indices->len, ==, 1);
      g_assert_cmpuint (explanation->losses.indices->len, ==, 0);
      g_assert_cmpuint (matrix->totals.implied, ==, 4);
    }
}

static int
get_plain_count (const TailorPlainPass *plain, TailorElement row, TailorElement column)
{
  const gsize n_items = plain->relations->n_items, n_persons = plain->relations->n_persons;

  switch (tailor_cell_get_block (&(TailorCell){ row, column }))
    {
    case TAILOR_BLOCK_N:
      return plain->item_counts[row.index * n_items + column.index];
    case TAILOR_BLOCK_WRONG:
      return plain->losses[column.index * n_items + row.index];
    case TAILOR_BLOCK_RIGHT:
      return plain->wins[row.index * n_items + column.index];
    default:
      return plain->person_counts[row.index * n_persons + column.index];
    }
}

/* 1 where @answers let the row dominate, -1 where the column. */
static int
get_answer (const TailorAnswers *answers, TailorCell cell)
{
  return cell.row.side == TAILOR_SIDE_PERSONS
             ? tailor_answers_get (answers, cell.row.index, cell.column.index)
             : -tailor_answers_get (answers, cell.column.index, cell.row.index);
}

static TailorMatrixValue
expect (const TailorSupermatrix *matrix,
        const TailorMatrixState *state,
        const TailorPlainPass *plain,
        TailorCell cell)
{
  const TailorStage stage = matrix->options.stage;
  const TailorBlock block = tailor_cell_get_block (&cell);
  const int wins = get_plain_count (plain, cell.row, cell.column);
  const int losses = get_plain_count (plain, cell.column, cell.row);
  const double criterion = state->source->rule.criterion;
  const int finding =
      tailor_dominates (wins, losses, criterion) - tailor_dominates (losses, wins, criterion);
  int seen, shown;

  if (tailor_supermatrix_is_null (matrix, block))
    return (TailorMatrixValue){ 0 };
  if (tailor_supermatrix_has_counts (matrix))
    return (TailorMatrixValue){ wins };
  if (tailor_block_is_square (block))
    return (TailorMatrixValue){ finding > 0, finding > 0 ? BIT (ORDERED) : 0 };

  seen = stage == TAILOR_STAGE_A2A_BINARY ? 0 : get_answer (state->seen, cell);
  shown = seen != 0 || stage == TAILOR_STAGE_A ? seen : finding;
  if (shown <= 0)
    return (TailorMatrixValue){ 0, shown == 0 ? BIT (OPEN) : 0 };
  if (seen > 0)
    return (TailorMatrixValue){ 1, stage == TAILOR_STAGE_G && finding < 0 ? BIT (CONTRADICTED)
                                                                          : BIT (OBSERVED) };

  return (TailorMatrixValue){ 1, get_answer (state->source->cohort->answers, cell) < 0
                                     ? BIT (MISTAKEN)
                                     : BIT (IMPLIED) };
}

/* A cell has changed if its number has, or if it has just been observed. Returns the marks met. */
static guint
check_block (const TailorSupermatrix *matrix,
             TailorBlock block,
             const TailorPlainPass *now,
             const TailorPlainPass *before)
{
  const guint observed = BIT (OBSERVED) | BIT (CONTRADICTED);
  g_autofree TailorMatrixValue *cells = read_block (matrix, block);
  guint met = 0;

  for (gsize i = 0; i < count_cells (matrix, block); i++)
    {
      const TailorMatrixValue old =
          expect (matrix, matrix->before, before, get_cell (matrix, block, i));
      TailorMatrixValue expected = expect (matrix, matrix->now, now, get_cell (matrix, block, i));

      if (old.value != expected.value || !(old.marks & observed) != !(expected.marks & observed))
        expected.marks |= BIT (CHANGED);
      g_assert_cmpuint (cells[i].value, ==, expected.value);
      g_assert_cmphex (cells[i].marks, ==, expected.marks);
      met |= cells[i].marks;
    }
  g_assert_cmphex (met & ~tailor_supermatrix_get_marks (matrix, block), ==, 0);

  return met;
}

static void
test_cells (void)
{
  guint met = 0;

  for (gsize r = 0; r < G_N_ELEMENTS (runs); r++)
    {
      g_autoptr (TailorSupermatrix) first = tailor_test_supermatrix (runs[r]);
      g_autoptr (TailorSupermatrix) both = look_again (first, TAILOR_STAGE_G, TRUE);
      g_autoptr (TailorPlainPass) now =
          tailor_plain_pass_new (both->now->seen, both->now->source->rule);
      g_autoptr (TailorPlainPass) before =
          tailor_plain_pass_new (both->before->seen, both->now->source->rule);

      g_assert_true (both->now == first->now);
      for (TailorStage stage = 0; stage < TAILOR_N_STAGES; stage++)
        {
          g_autoptr (TailorSupermatrix) matrix = look_again (both, stage, TRUE);

          for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
            met |= check_block (matrix, block, now, before);
        }
    }
  g_assert_cmphex (met, ==, TAILOR_MARK_BIT (TAILOR_N_MARKS) - 1);
}

static void
test_scores_and_totals (void)
{
  g_autoptr (TailorSupermatrix) matrix =
      tailor_test_supermatrix ("persons=70 items=20 model=3pl round=5");
  const TailorMatrixTotals *totals = &matrix->totals;
  int nets[TAILOR_N_SIDES][70] = { 0 };
  guint64 counts[TAILOR_N_MARKS] = { 0 };

  for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
    {
      g_autofree TailorMatrixValue *cells = read_block (matrix, block);

      for (gsize i = 0; i < count_cells (matrix, block); i++)
        {
          const TailorCell cell = get_cell (matrix, block, i);

          nets[cell.row.side][cell.row.index] += cells[i].value;
          nets[cell.column.side][cell.column.index] -= cells[i].value;
          if (cells[i].marks != 0)
            counts[g_bit_nth_lsf (cells[i].marks, -1)]++;
        }
    }

  for (TailorSide side = 0; side < TAILOR_N_SIDES; side++)
    for (gsize place = 0; place < matrix->n[side]; place++)
      {
        const guint32 *order = matrix->order[side];

        g_assert_cmpfloat (matrix->now->scores[side][order[place]], ==, nets[side][order[place]]);
        g_assert_true (place == 0 || nets[side][order[place]] <= nets[side][order[place - 1]]);
      }
  g_assert_cmpuint (totals->contradicted, ==, counts[TAILOR_MARK_CONTRADICTED]);
  g_assert_cmpuint (totals->mistaken, ==, counts[TAILOR_MARK_MISTAKEN]);
  g_assert_cmpuint (totals->observed, ==, tailor_answers_count (matrix->now->seen));
  g_assert_cmpuint (totals->implied, ==, counts[TAILOR_MARK_IMPLIED] + totals->mistaken);
  g_assert_cmpuint (2 * totals->open, ==, counts[TAILOR_MARK_OPEN]);
}

static void
test_staircase (void)
{
  g_autoptr (TailorSupermatrix) matrix =
      tailor_test_supermatrix ("persons=30 items=25 model=guttman sort=true");
  g_autofree TailorMatrixValue *cells = read_block (matrix, TAILOR_BLOCK_RIGHT);

  g_assert_cmpuint (matrix->totals.open + matrix->totals.mistaken + matrix->totals.contradicted, ==,
                    0);
  for (gsize i = 0; i < count_cells (matrix, TAILOR_BLOCK_RIGHT); i++)
    {
      g_assert_true (i % 25 == 0 || cells[i].value >= cells[i - 1].value);
      g_assert_true (i < 25 || cells[i].value <= cells[i - 25].value);
    }
}

static void
test_other_method (void)
{
  g_autoptr (TailorSupermatrix) matrix =
      tailor_test_supermatrix ("persons=30 items=20 model=2pl method=fixed length=8");
  g_autofree TailorMatrixValue *cells = read_block (matrix, TAILOR_BLOCK_X);
  const double *scores = matrix->now->scores[TAILOR_SIDE_PERSONS];

  g_assert_cmpuint (matrix->totals.observed, ==, 240);
  g_assert_cmpuint (matrix->totals.implied, ==, 0);
  for (gsize i = 0; i < count_cells (matrix, TAILOR_BLOCK_X); i++)
    {
      const TailorCell cell = get_cell (matrix, TAILOR_BLOCK_X, i);

      g_assert_cmpuint (cells[i].value, ==, scores[cell.row.index] > scores[cell.column.index]);
    }
}

static void
test_evidence (void)
{
  for (gsize r = 0; r < G_N_ELEMENTS (runs); r++)
    {
      g_autoptr (TailorSupermatrix) matrix = tailor_test_supermatrix (runs[r]);
      g_autoptr (TailorPlainPass) plain =
          tailor_plain_pass_new (matrix->now->seen, matrix->now->source->rule);

      for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
        for (gsize i = 0; i < count_cells (matrix, block); i += 37)
          {
            const TailorCell cell = get_cell (matrix, block, i);
            g_autoptr (TailorExplanation) explanation = tailor_explanation_new (matrix, &cell);

            g_assert_cmpint (explanation->wins.indices->len, ==,
                             get_plain_count (plain, cell.row, cell.column));
            g_assert_cmpint (explanation->losses.indices->len, ==,
                             get_plain_count (plain, cell.column, cell.row));
            g_assert_null (strstr (explanation->verdict, "nan"));
          }
    }
}

enum
{
  BINS_DOWN = 7,
  BINS_ACROSS = 11,
};

static const gsize n_bins[] = { BINS_DOWN, BINS_ACROSS };

static void
keep_bin (gsize row, gsize column, const TailorBin *bin, gpointer bins)
{
  ((TailorBin *) bins)[row * BINS_ACROSS + column] = *bin;
}

static void
check_bin (const TailorSupermatrix *matrix, const TailorTile *tile, gsize b, const TailorBin *bin)
{
  const gsize at[] = { b / BINS_ACROSS, b % BINS_ACROSS };
  TailorTile part = *tile;
  g_autofree TailorMatrixValue *cells = NULL;
  double sum = 0, counts[TAILOR_N_MARKS] = { 0 };
  gsize n = 1;

  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      part.spans[axis].first =
          tailor_span_get_bin_start (&tile->spans[axis], at[axis], n_bins[axis]);
      part.spans[axis].n =
          tailor_span_get_bin_start (&tile->spans[axis], at[axis] + 1, n_bins[axis])
          - part.spans[axis].first;
      n *= part.spans[axis].n;
    }
  cells = tailor_tile_read (&part, matrix);
  for (gsize i = 0; i < n; i++)
    {
      sum += cells[i].value;
      for (TailorMark mark = 0; mark < TAILOR_N_MARKS; mark++)
        counts[mark] += cells[i].marks >> mark & 1;
    }

  g_assert_cmpfloat_with_epsilon (bin->value, sum / n, 1e-3);
  for (TailorMark mark = 0; mark < TAILOR_N_MARKS; mark++)
    g_assert_cmpfloat_with_epsilon (bin->shares[mark], counts[mark] / n, 1e-5);
}

/* X is wide enough for two strips, and the tiles start in the middle. */
static void
test_bins (void)
{
  g_autoptr (TailorSupermatrix) run =
      tailor_test_supermatrix ("persons=600 items=70 model=3pl round=8 changes=true");
  g_autoptr (TailorContext) context = tailor_context_new (2, NULL);

  for (TailorStage stage = 0; stage < TAILOR_N_STAGES; stage++)
    for (TailorBlock block = 0; block < TAILOR_N_BLOCKS; block++)
      {
        g_autoptr (TailorSupermatrix) matrix = look_again (run, stage, TRUE);
        TailorTile tile = tailor_tile_for_block (matrix, block);
        TailorBin bins[BINS_DOWN * BINS_ACROSS];

        if (tailor_supermatrix_is_null (matrix, block))
          continue;
        tile.spans[TAILOR_MATRIX_ROWS] = (TailorSpan){ 20, 45 };
        g_assert_false (
            tailor_tile_aggregate (&tile, matrix, n_bins, INFINITY, keep_bin, bins, context));
        for (gsize b = 0; b < G_N_ELEMENTS (bins); b++)
          check_bin (matrix, &tile, b, &bins[b]);
      }
}

static void
test_sample (void)
{
  g_autoptr (TailorSupermatrix) matrix =
      tailor_test_supermatrix ("persons=2000 items=30 model=2pl");

  for (TailorBlock block = TAILOR_BLOCK_WRONG; block < TAILOR_N_BLOCKS; block++)
    {
      const TailorTile tile = tailor_tile_for_block (matrix, block);
      TailorBin exact[BINS_DOWN * BINS_ACROSS], sampled[BINS_DOWN * BINS_ACROSS];
      double error = 0;

      g_assert_false (
          tailor_tile_aggregate (&tile, matrix, n_bins, INFINITY, keep_bin, exact, NULL));
      g_assert_true (tailor_tile_aggregate (&tile, matrix, n_bins,
                                            tailor_tile_get_cost (&tile, matrix) / 10, keep_bin,
                                            sampled, NULL));
      for (gsize b = 0; b < G_N_ELEMENTS (exact); b++)
        error += fabsf (sampled[b].value - exact[b].value);
      g_assert_cmpfloat (error / (BINS_DOWN * BINS_ACROSS), <, 0.04);
    }
}

static void
test_cancelling (void)
{
  g_autoptr (TailorSupermatrix) matrix = tailor_test_supermatrix ("persons=50 items=20");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TailorContext) context = tailor_context_new (1, cancellable);
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (
      tailor_supermatrix_new (matrix->now->source, &matrix->options, NULL, context, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_kernels (void)
{
  enum
  {
    N = 128,
    N_WORDS = 3,
  };
  guint64 line[N_WORDS], planes[N_WORDS * N];
  guint32 losses[N];
  TailorBitColumns columns;
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 1 }, TAILOR_PURPOSE_TEST, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (planes); i++)
    {
      line[i % N_WORDS] = planes[i] =
          (guint64) tailor_random_bits (&random) << 32 | tailor_random_bits (&random);
      losses[i % N] = 20 + tailor_random_below (&random, 60);
    }

  tailor_bit_columns_init (&columns, N - 3, 64 * N_WORDS);
  tailor_bit_columns_load (&columns, planes);

  for (TailorIsa isa = 0; isa <= tailor_isa_get (); isa++)
    {
      guint32 wins[N] = { 0 }, marks[N];
      guint64 won[N / 64], lost[N / 64];

      (TAILOR_KERNEL_SELECT (tailor_matrix_share, isa)) (line, &columns, wins);
      (TAILOR_KERNEL_SELECT (tailor_matrix_mark, isa)) (wins, losses, N - 3, 1, 4, marks);
      (TAILOR_KERNEL_SELECT (tailor_matrix_judge, isa)) (wins, losses, N / 64, 1, won, lost);
      for (gsize c = 0; c < N - 3; c++)
        {
          guint32 shared = 0;

          for (gsize w = 0; w < N_WORDS; w++)
            shared += __builtin_popcountll (line[w] & planes[c * N_WORDS + w]);
          g_assert_cmpuint (wins[c], ==, shared);
          g_assert_cmpuint (marks[c], ==, 4 * tailor_dominates (shared, losses[c], 1));
          g_assert_cmpint (tailor_bits_get (won, c), ==, marks[c] != 0);
          g_assert_cmpint (tailor_bits_get (lost, c), ==, tailor_dominates (losses[c], shared, 1));
        }
    }
  tailor_bit_columns_clear (&columns);
}

static void
test_find (void)
{
  g_autoptr (TailorSupermatrix) matrix = tailor_test_supermatrix ("persons=12 items=3 sort=file");
  TailorElement found = { TAILOR_SIDE_PERSONS, 11 };

  g_assert_true (tailor_supermatrix_find (matrix, "p1", &found, &found));
  g_assert_cmpstr (tailor_supermatrix_get_label (matrix, found), ==, "P1");
  g_assert_true (tailor_supermatrix_find (matrix, "p1", &found, &found));
  g_assert_cmpstr (tailor_supermatrix_get_label (matrix, found), ==, "P10");
  g_assert_true (tailor_supermatrix_find (matrix, "3", NULL, &found));
  g_assert_cmpstr (tailor_supermatrix_get_label (matrix, found), ==, "I3");
  g_assert_false (tailor_supermatrix_find (matrix, "Q", NULL, &found));
}

/* The first and third persons share items, and so do the second and fourth. */
static void
test_unlinked_sets_are_sorted_apart (void)
{
  static const guint32 persons[] = { 2, 0, 1, 3 };
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("00.. ..11 11.. ..00");
  g_autoptr (TailorResult) result = tailor_test_run_job ("supermatrix", answers, "stage=g");
  const TailorSupermatrix *matrix = result->detail;

  g_assert_cmpmem (matrix->order[TAILOR_SIDE_PERSONS], sizeof persons, persons, sizeof persons);
  g_assert_nonnull (strstr (result->sentence, "the 2 sets"));
}

/* The first and third person form one set, and the others another. */
static void
test_scores_order_nothing_across_sets (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("00.. ..11 11.. ..00");
  g_autoptr (TailorResult) result =
      tailor_test_run_job ("replay", answers, "method=fixed length=2");
  const TailorRun *run = tailor_result_get_run (result);
  g_autoptr (TailorMatrixSource) source = tailor_matrix_source_new_for_run (run->cohort, run->log);
  const TailorMatrixOptions options = { 2, TAILOR_STAGE_G, TAILOR_SORT_FILE };
  g_autoptr (TailorSupermatrix) matrix =
      tailor_supermatrix_new (source, &options, NULL, NULL, NULL);
  g_autofree TailorMatrixValue *cells = read_block (matrix, TAILOR_BLOCK_X);
  const TailorCell across = get_cell (matrix, TAILOR_BLOCK_X, 1);
  g_autoptr (TailorExplanation) explanation = tailor_explanation_new (matrix, &across);

  for (gsize i = 0; i < 16; i++)
    g_assert_cmpuint (cells[i].value, ==, i == 2 * 4 + 0 || i == 1 * 4 + 3);
  g_assert_nonnull (strstr (explanation->verdict, "cannot be compared"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Supermatrix/paper", test_paper);
  g_test_add_func ("/Tailor/Supermatrix/lesson", test_lesson);
  g_test_add_func ("/Tailor/Supermatrix/cells", test_cells);
  g_test_add_func ("/Tailor/Supermatrix/scores-and-totals", test_scores_and_totals);
  g_test_add_func ("/Tailor/Supermatrix/staircase", test_staircase);
  g_test_add_func ("/Tailor/Supermatrix/other-method", test_other_method);
  g_test_add_func ("/Tailor/Supermatrix/evidence", test_evidence);
  g_test_add_func ("/Tailor/Supermatrix/bins", test_bins);
  g_test_add_func ("/Tailor/Supermatrix/sample", test_sample);
  g_test_add_func ("/Tailor/Supermatrix/cancelling", test_cancelling);
  g_test_add_func ("/Tailor/Supermatrix/kernels", test_kernels);
  g_test_add_func ("/Tailor/Supermatrix/find", test_find);
  g_test_add_func ("/Tailor/Supermatrix/unlinked-sets", test_unlinked_sets_are_sorted_apart);
  g_test_add_func ("/Tailor/Supermatrix/no-order-across-sets",
                   test_scores_order_nothing_across_sets);

  return g_test_run ();
}
