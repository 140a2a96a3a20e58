#include "irt/calibration/tailor-expectation.h"

#include <string.h>
#include <sys/mman.h>

#include "core/tailor-kernel.h"

/* Each chunk of patterns has counts of its own. With many items a chunk grows until it has this
 * many look-ups for each row of those, so that their time and memory follow the answers. */
#define LEAST_CHUNK 4096
#define LOOKUPS_PER_COUNT 16
#define HUGE_PAGE ((gsize) 2 << 20)
/* Patterns between two looks at the cancellable. */
#define SLICE 256
/* With fewer steps answered, posteriors are seldom narrow. */
#define NARROW_STEPS 70
/* Roughly, for all the steps of a 3PL fit on one thread. */
#define SECONDS_PER_LOOKUP 8e-7
#define SECONDS_PER_ITEM 6e-5

typedef struct
{
  TailorExpectation *self;
  const TailorState *state;
} Run;

static gsize
count_chunk_values (const TailorPatterns *patterns)
{
  return (tailor_patterns_get_n_counts (patterns) + patterns->grouping->n_populations)
         * TAILOR_QUADRATURE_ROW;
}

/* Returns: (transfer full): @size zero bytes, for g_aligned_free(). The rows of a large pool are
 * looked up all over, which is much quicker on huge pages. */
static gpointer
new_rows (gsize size)
{
  gpointer rows = g_aligned_alloc (1, MAX (size, 1), size >= HUGE_PAGE ? HUGE_PAGE : 64);

#ifdef MADV_HUGEPAGE
  if (size >= HUGE_PAGE)
    madvise (rows, size, MADV_HUGEPAGE);
#endif

  return memset (rows, 0, size);
}

static float *
new_table (const TailorPatterns *patterns)
{
  return new_rows (patterns->bundles->end_row * TAILOR_QUADRATURE_ROW * sizeof (float));
}

TailorExpectation *
tailor_expectation_new (const TailorPatterns *patterns, TailorContext *context)
{
  TailorExpectation *self = g_new0 (TailorExpectation, 1);
  const gsize n_categories = tailor_categories_count_all (patterns->categories);
  const gsize n_lookups = patterns->starts[patterns->n_patterns];

  tailor_context_expect (
      context, tailor_isa_get_slowness ()
                   * (SECONDS_PER_LOOKUP * n_lookups + SECONDS_PER_ITEM * patterns->n_items));
  self->chunk_size = MAX (LEAST_CHUNK, LOOKUPS_PER_COUNT * tailor_patterns_get_n_counts (patterns)
                                           * patterns->n_patterns / MAX (n_lookups, 1));
  self->n_chunks = (patterns->n_patterns + self->chunk_size - 1) / self->chunk_size;
  self->patterns = patterns;
  self->context = context;
  self->isa = tailor_isa_get ();
  self->counts = new_rows (patterns->n_items * sizeof (TailorItemCounts));
  self->scores = g_new0 (TailorItemScore, patterns->n_items);
  self->persons = g_malloc0_n (patterns->grouping->n_populations, sizeof *self->persons);
  self->category_counts = g_new0 (double, n_categories *TAILOR_QUADRATURE_ROW);
  self->gap_steps = g_new0 (TailorGapStep, n_categories);
  self->table = new_table (patterns);
  self->sums = g_new0 (float *, tailor_context_get_n_threads (context));
  self->chunk_counts = new_rows (count_chunk_values (patterns) * self->n_chunks * sizeof (float));
  self->chunk_likelihoods = g_new0 (double, self->n_chunks);

  return self;
}

void
tailor_expectation_free (TailorExpectation *self)
{
  for (guint worker = 0; worker < tailor_context_get_n_threads (self->context); worker++)
    g_aligned_free (self->sums[worker]);
  g_free (self->sums);
  g_aligned_free (self->counts);
  g_free (self->scores);
  g_free (self->persons);
  g_free (self->category_counts);
  g_free (self->gap_steps);
  g_aligned_free (self->table);
  g_aligned_free (self->chunk_counts);
  g_free (self->chunk_likelihoods);
  g_free (self);
}

static void
tabulate_populations (TailorExpectation *self, const TailorState *state)
{
  for (gsize p = 0; p < state->n_populations; p++)
    for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
      self->table[p * TAILOR_QUADRATURE_ROW + q] = q < TAILOR_QUADRATURE_POINTS
                                                       ? MIN (state->log_densities[p][q], -1e-6)
                                                       : TAILOR_QUADRATURE_NEVER;
}

static void
tabulate_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Run *run = user_data;
  TailorTabulateKernel *tabulate = TAILOR_KERNEL_SELECT (tailor_tabulate, run->self->isa);

  for (gsize b = first; b < end; b++)
    tabulate (&run->self->patterns->bundles->list[b], run->state, run->self->table);
}

/* Without guessing and slips, each answer's log-likelihood is concave in ability. */
static gboolean
may_be_narrow (const TailorPatterns *patterns, const TailorState *state)
{
  if (tailor_patterns_get_mean_steps (patterns) < NARROW_STEPS)
    return FALSE;

  for (gsize j = 0; j < state->n_items; j++)
    if (state->items[j][TAILOR_GUESS] > 0
        || (!tailor_state_has_points (state, j) && tailor_state_get_ceiling (state, j) < 1))
      return FALSE;

  return TRUE;
}

static void
sum_chunk (gsize index, gsize end, guint worker, gpointer user_data)
{
  const Run *run = user_data;
  TailorExpectation *self = run->self;
  const TailorPatterns *patterns = self->patterns;
  const gsize last = MIN ((index + 1) * self->chunk_size, patterns->n_patterns);
  const gsize persons_size =
      patterns->grouping->n_populations * TAILOR_QUADRATURE_ROW * sizeof (float);
  TailorPosteriorKernel *add_posteriors =
      TAILOR_KERNEL_SELECT (tailor_add_posteriors, run->self->isa);
  TailorFoldKernel *fold = TAILOR_KERNEL_SELECT (tailor_fold, run->self->isa);
  float *counts = self->chunk_counts + index * count_chunk_values (patterns);
  TailorPosteriorJob job;

  if (self->sums[worker] == NULL)
    self->sums[worker] = new_table (patterns);
  job = (TailorPosteriorJob){ patterns,
                              self->table,
                              self->sums[worker],
                              self->moments,
                              may_be_narrow (patterns, run->state),
                              tailor_patterns_are_long (patterns) };

  self->chunk_likelihoods[index] = 0;
  for (gsize i = index * self->chunk_size; i < last && !tailor_context_is_cancelled (self->context);
       i += SLICE)
    self->chunk_likelihoods[index] += add_posteriors (&job, i, MIN (i + SLICE, last));
  for (gsize b = 0; b < patterns->bundles->n; b++)
    fold (patterns, &patterns->bundles->list[b], job.sums, counts);
  memcpy (counts + tailor_patterns_get_n_counts (patterns) * TAILOR_QUADRATURE_ROW, job.sums,
          persons_size);
  memset (job.sums, 0, persons_size);
}

static void
score_points (TailorExpectation *self, const TailorState *state, gsize item)
{
  const TailorPatterns *patterns = self->patterns;
  const TailorCategories *categories = patterns->categories;
  const gsize first = categories->first[item], n = tailor_categories_count (categories, item);
  double *rows = self->category_counts + first * TAILOR_QUADRATURE_ROW;

  memset (rows, 0, n * TAILOR_QUADRATURE_ROW * sizeof *rows);
  for (gsize index = 0; index < self->n_chunks; index++)
    {
      const float *own = self->chunk_counts + index * count_chunk_values (patterns)
                         + tailor_patterns_get_first_count (patterns, item) * TAILOR_QUADRATURE_ROW;

#pragma omp simd
      for (gsize i = 0; i < n * TAILOR_QUADRATURE_ROW; i++)
        rows[i] += own[i];
    }

  for (gsize k = 0; k < n; k++)
    {
      const double share = (double) categories->points[first + k] / categories->full_points[item];

#pragma omp simd
      for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
        {
          self->counts[item].right[q] += share * rows[k * TAILOR_QUADRATURE_ROW + q];
          self->counts[item].wrong[q] += (1 - share) * rows[k * TAILOR_QUADRATURE_ROW + q];
        }
    }
  tailor_gaps_eliminate (state, item, state->items[item], rows,
                         &(TailorGapsDetails){ .steps = self->gap_steps + first },
                         &self->scores[item]);
}

static void
score_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Run *run = user_data;
  TailorExpectation *self = run->self;
  TailorScoreKernel *score_item = TAILOR_KERNEL_SELECT (tailor_score_item, run->self->isa);

  memset (self->counts + first, 0, (end - first) * sizeof *self->counts);
  for (gsize index = 0; index < self->n_chunks; index++)
    for (gsize j = first; j < end; j++)
      {
        const float *rows = self->chunk_counts + index * count_chunk_values (self->patterns)
                            + 2 * j * TAILOR_QUADRATURE_ROW;

#pragma omp simd
        for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
          {
            self->counts[j].wrong[q] += rows[q];
            self->counts[j].right[q] += rows[TAILOR_QUADRATURE_ROW + q];
          }
      }

  for (gsize j = first; j < end; j++)
    if (tailor_state_has_points (run->state, j))
      score_points (self, run->state, j);
    else
      score_item (run->state->items[j], tailor_state_get_ceiling (run->state, j), &self->counts[j],
                  &self->scores[j]);
}

gboolean
tailor_expectation_run (TailorExpectation *self, const TailorState *state)
{
  const TailorPatterns *patterns = self->patterns;
  Run run = { self, state };

  tabulate_populations (self, state);

  tailor_parallel_for (self->context, patterns->bundles->n, 64, tabulate_block, &run);
  tailor_parallel_for (self->context, self->n_chunks, 1, sum_chunk, &run);
  tailor_parallel_for (self->context, patterns->n_items, TAILOR_ITEM_BLOCK, score_block, &run);

  self->log_likelihood = 0;
  memset (self->persons, 0, state->n_populations * sizeof *self->persons);
  for (gsize index = 0; index < self->n_chunks; index++)
    {
      const float *rows = self->chunk_counts + index * count_chunk_values (patterns)
                          + tailor_patterns_get_n_counts (patterns) * TAILOR_QUADRATURE_ROW;

      self->log_likelihood += self->chunk_likelihoods[index];
      for (gsize p = 0; p < state->n_populations; p++)
        for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
          self->persons[p][q] += rows[p * TAILOR_QUADRATURE_ROW + q];
    }

  return !tailor_context_is_cancelled (self->context);
}

const double *
tailor_expectation_get_rows (const TailorExpectation *self, gsize item)
{
  const TailorCategories *categories = self->patterns->categories;

  if (tailor_categories_count (categories, item) == 0)
    return (const double *) &self->counts[item];

  return self->category_counts + (gsize) categories->first[item] * TAILOR_QUADRATURE_ROW;
}

void
tailor_item_score (const TailorState *state,
                   gsize item,
                   const double *terms,
                   const double *rows,
                   TailorItemScore *score)
{
  TailorScoreKernel *score_item = TAILOR_KERNEL_SELECT (tailor_score_item, tailor_isa_get ());

  if (tailor_state_has_points (state, item))
    tailor_gaps_eliminate (state, item, terms, rows, &(TailorGapsDetails){ 0 }, score);
  else
    score_item (terms, tailor_state_get_ceiling (state, item), (const TailorItemCounts *) rows,
                score);
}
