#include "irt/calibration/tailor-expectation.h"

#include <string.h>

#include "core/tailor-kernel.h"

/* Patterns that are summed together, on one thread. */
#define CHUNK_SIZE 4096
/* Patterns between two looks at the cancellable. */
#define SLICE 256
#define ITEM_BLOCK 256
/* Roughly, for all the steps of a 3PL fit on one thread. */
#define SECONDS_PER_ANSWER 1e-7

typedef struct
{
  TailorExpectation *self;
  const TailorState *state;
} Run;

static gsize
chunk_size (const TailorPatterns *patterns)
{
  return (2 * patterns->n_items + patterns->grouping->n_populations) * TAILOR_QUADRATURE_ROW;
}

static gsize
count_chunks (const TailorPatterns *patterns)
{
  return (patterns->n_patterns + CHUNK_SIZE - 1) / CHUNK_SIZE;
}

TailorExpectation *
tailor_expectation_new (const TailorPatterns *patterns, TailorContext *context)
{
  TailorExpectation *self = g_new0 (TailorExpectation, 1);

  tailor_context_expect (context, SECONDS_PER_ANSWER * tailor_isa_get_slowness ()
                                      * patterns->n_patterns * patterns->mean_length);
  self->patterns = patterns;
  self->context = context;
  self->isa = tailor_isa_get ();
  self->counts = tailor_vector_new0 (TailorItemCounts, patterns->n_items);
  self->scores = g_new0 (TailorItemScore, patterns->n_items);
  self->persons = g_malloc0_n (patterns->grouping->n_populations, sizeof *self->persons);
  self->table = tailor_vector_new0 (float, patterns->n_rows *TAILOR_QUADRATURE_ROW);
  self->sums = g_new0 (float *, tailor_context_get_n_threads (context));
  self->chunk_counts = tailor_vector_new0 (float, chunk_size (patterns) * count_chunks (patterns));
  self->chunk_likelihoods = g_new0 (double, count_chunks (patterns));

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
    tabulate (&run->self->patterns->bundles[b], run->state, run->self->table);
}

static void
sum_chunk (gsize index, gsize end, guint worker, gpointer user_data)
{
  const Run *run = user_data;
  TailorExpectation *self = run->self;
  const TailorPatterns *patterns = self->patterns;
  const gsize last = MIN ((index + 1) * CHUNK_SIZE, patterns->n_patterns);
  const gsize persons_size =
      patterns->grouping->n_populations * TAILOR_QUADRATURE_ROW * sizeof (float);
  TailorPosteriorKernel *add_posteriors =
      TAILOR_KERNEL_SELECT (tailor_add_posteriors, run->self->isa);
  TailorFoldKernel *fold = TAILOR_KERNEL_SELECT (tailor_fold, run->self->isa);
  float *counts = self->chunk_counts + index * chunk_size (patterns);
  TailorPosteriorJob job;

  if (self->sums[worker] == NULL)
    self->sums[worker] = tailor_vector_new0 (float, TAILOR_QUADRATURE_ROW * patterns->n_rows);
  job = (TailorPosteriorJob){ patterns, self->table, self->sums[worker], self->moments };

  self->chunk_likelihoods[index] = 0;
  for (gsize i = index * CHUNK_SIZE; i < last && !tailor_context_is_cancelled (self->context);
       i += SLICE)
    self->chunk_likelihoods[index] += add_posteriors (&job, i, MIN (i + SLICE, last));
  for (gsize b = 0; b < patterns->n_bundles; b++)
    fold (&patterns->bundles[b], job.sums, counts);
  memcpy (counts + 2 * patterns->n_items * TAILOR_QUADRATURE_ROW, job.sums, persons_size);
  memset (job.sums, 0, persons_size);
}

static void
score_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Run *run = user_data;
  TailorExpectation *self = run->self;
  TailorScoreKernel *score_item = TAILOR_KERNEL_SELECT (tailor_score_item, run->self->isa);

  memset (self->counts + first, 0, (end - first) * sizeof *self->counts);
  for (gsize index = 0; index < count_chunks (self->patterns); index++)
    for (gsize j = first; j < end; j++)
      {
        const float *rows = self->chunk_counts + index * chunk_size (self->patterns)
                            + 2 * j * TAILOR_QUADRATURE_ROW;

#pragma omp simd
        for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
          {
            self->counts[j].wrong[q] += rows[q];
            self->counts[j].right[q] += rows[TAILOR_QUADRATURE_ROW + q];
          }
      }

  for (gsize j = first; j < end; j++)
    score_item (run->state->items[j], tailor_state_get_ceiling (run->state, j), &self->counts[j],
                &self->scores[j]);
}

gboolean
tailor_expectation_run (TailorExpectation *self, const TailorState *state)
{
  const TailorPatterns *patterns = self->patterns;
  Run run = { self, state };

  tabulate_populations (self, state);

  tailor_parallel_for (self->context, patterns->n_bundles, 64, tabulate_block, &run);
  tailor_parallel_for (self->context, count_chunks (patterns), 1, sum_chunk, &run);
  tailor_parallel_for (self->context, patterns->n_items, ITEM_BLOCK, score_block, &run);

  self->log_likelihood = 0;
  memset (self->persons, 0, state->n_populations * sizeof *self->persons);
  for (gsize index = 0; index < count_chunks (patterns); index++)
    {
      const float *rows = self->chunk_counts + index * chunk_size (patterns)
                          + 2 * patterns->n_items * TAILOR_QUADRATURE_ROW;

      self->log_likelihood += self->chunk_likelihoods[index];
      for (gsize p = 0; p < state->n_populations; p++)
        for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
          self->persons[p][q] += rows[p * TAILOR_QUADRATURE_ROW + q];
    }

  return !tailor_context_is_cancelled (self->context);
}
