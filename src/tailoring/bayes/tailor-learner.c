#include "tailoring/bayes/tailor-learner.h"

#include <math.h>
#include <string.h>

#include "tailoring/bayes/tailor-item-beliefs.h"
#include "tailoring/bayes/tailor-latent-regression.h"
#include "tailoring/bayes/tailor-snapshot.h"
#include "tailoring/bayes/tailor-step-gaps.h"

#define ABILITIES TAILOR_BAYES_ABILITIES
#define BATCH TAILOR_BAYES_BATCH

/* Evidence is summed in blocks of persons, each with sums of its own for every category. Clearing
 * and merging those takes time, so a block has at least a number of persons, and a number for each
 * item. */
#define LEAST_BLOCK 256
#define BLOCK_PERSONS_PER_ITEM 0.5
#define MOST_BLOCKS 64
/* A sample has a number of persons for each item, and is no smaller than the least. */
#define SAMPLE_PER_ITEM 100
#define LEAST_SAMPLE 4000
/* A batch takes as long as its longest test, so persons queue for one by their number of answers.
 */
#define N_QUEUES 16
#define QUEUE_WIDTH 4

/* The first sweep of expectation propagation takes in the answers one by one, and the second weighs
 * each against all the others. */
#define ROUGH_SWEEPS 1
#define N_SWEEPS 2
/* An answer to a doubtful item counts as one to a flatter item: by this share of its variance. */
#define DOUBT_HEEDED 0.2
/* The scale follows the cohort as if this many more persons had the standard normal posterior. */
#define ANCHOR_PERSONS 14

/* Sums over the posteriors of the persons who have answered, by ability. */
typedef struct
{
  double means[ABILITIES];
  double squares[ABILITIES];
  double variances[ABILITIES];
} Moments;

struct _TailorLearner
{
  const TailorRunState *state;
  TailorBayesInferKernel *infer;
  TailorBayesItem *items;
  TailorBayesModel model; /* With the abilities on trial. */
  TailorItemBeliefs *beliefs;
  TailorFurtherAbilities *further;
  TailorStepGaps *gaps;               /* (nullable) without partial credit. */
  TailorLatentRegression *regression; /* (nullable) */
  TailorCrowd crowd;
  TailorTestParts areas;
  TailorTestParts passages;

  TailorTranscript *transcripts; /* By person. */
  GByteArray *snapshot;

  guint32 *sample;  /* The persons whom a step reads, */
  gsize block_size; /* in blocks of this many. */
  gsize n_categories;
  TailorBayesEvidence *by_category; /* By block, then category. */
  TailorBayesEvidence *by_item;
  Moments *moments; /* By block. */
};

/* The most blocks that @n_persons are summed in. */
static gsize
count_blocks (gsize n_persons, gsize n_items)
{
  const gsize n_blocks = n_persons / MAX (LEAST_BLOCK, BLOCK_PERSONS_PER_ITEM * n_items);

  /* An even number keeps two threads busy to the end. */
  return CLAMP (n_blocks - n_blocks % 2, 1, MOST_BLOCKS);
}

TailorLearner *
tailor_learner_new (const TailorRunState *state, gsize n_abilities)
{
  TailorLearner *self = g_new0 (TailorLearner, 1);
  const gsize n_items = state->n_items;

  self->state = state;
  self->infer = TAILOR_KERNEL_SELECT (tailor_bayes_infer, tailor_isa_get ());
  self->items = g_new0 (TailorBayesItem, n_items);
  self->model.first_category = g_new (guint32, n_items + 1);
  self->beliefs = tailor_item_beliefs_new (self->items, n_items);
  self->further = tailor_further_abilities_new (self->items, state, n_abilities);
  self->transcripts = g_new0 (TailorTranscript, state->max_persons);
  self->snapshot = g_byte_array_new ();
  self->sample = g_new (guint32, state->max_persons);
  self->by_item = tailor_vector_new0 (TailorBayesEvidence, n_items);
  self->moments = g_new0 (Moments, count_blocks (state->max_persons, state->n_items));

  return self;
}

void
tailor_learner_free (TailorLearner *self)
{
  tailor_item_beliefs_free (self->beliefs);
  tailor_further_abilities_free (self->further);
  g_clear_pointer (&self->gaps, tailor_step_gaps_free);
  g_clear_pointer (&self->regression, tailor_latent_regression_free);
  g_free (self->items);
  tailor_test_parts_clear (&self->areas);
  tailor_test_parts_clear (&self->passages);
  g_free (self->model.first_category);
  g_aligned_free (self->model.categories);
  g_aligned_free (self->by_category);
  g_aligned_free (self->by_item);
  tailor_transcripts_free (self->transcripts, self->state->max_persons);
  g_byte_array_unref (self->snapshot);
  g_free (self->sample);
  g_free (self->moments);
  g_free (self);
}

gsize
tailor_learner_estimate_bytes (gsize n_persons, gsize n_items)
{
  const gsize belief_bytes = 1536;    /* With all else that is kept by item. */
  const gsize transcript_bytes = 160; /* Of a usual test. */

  return n_items
             * (2 * count_blocks (n_persons, n_items) * sizeof (TailorBayesEvidence) + belief_bytes)
         + n_persons * transcript_bytes;
}

/* Fills the @categories of @item. */
static void
tabulate_item (const TailorBayesItem *item, TailorBayesCategory *categories)
{
  const float intercept = item->terms[TAILOR_INTERCEPT], guess = item->terms[TAILOR_GUESS];
  TailorBayesCategory category = { .upper = intercept,
                                   .lower = -TAILOR_BAYES_BEYOND,
                                   .base = guess,
                                   .span = 1 - TAILOR_BAYES_LAPSE - guess,
                                   .blur = DOUBT_HEEDED * item->logit_variance,
                                   .slopes = { item->terms[TAILOR_SLOPE] },
                                   .is_graded = item->offsets != NULL };

  for (guint d = 0; d < TAILOR_BAYES_FURTHER; d++)
    category.slopes[d + 1] = item->further[d];

  if (item->offsets == NULL)
    {
      categories[0] = categories[1] = category;
      categories[0].base = 1 - category.base;
      categories[0].span = -category.span;
      return;
    }

  category.base = TAILOR_BAYES_LAPSE / (item->full_points + 1);
  for (guint k = 0; k <= item->full_points; k++)
    {
      category.upper = k > 0 ? intercept + item->offsets[k - 1] : TAILOR_BAYES_BEYOND;
      category.lower = k < item->full_points ? intercept + item->offsets[k] : -TAILOR_BAYES_BEYOND;
      categories[k] = category;
    }
}

static void
tabulate (TailorLearner *self)
{
  self->model.n_abilities = 1 + tailor_further_abilities_count_all (self->further);
  for (gsize j = 0; j < self->state->n_items; j++)
    tabulate_item (&self->items[j], self->model.categories + self->model.first_category[j]);
}

/* Clears the items, and makes room for their categories unless the last run had as many. */
static void
lay_out_categories (TailorLearner *self)
{
  const TailorRunState *state = self->state;
  guint32 *first = self->model.first_category;

  first[0] = 1;
  for (gsize j = 0; j < state->n_items; j++)
    {
      self->items[j] =
          (TailorBayesItem){ .full_points = tailor_answers_get_full_points (state->seen, j) };
      first[j + 1] = first[j] + self->items[j].full_points + 1;
    }
  if (first[state->n_items] == self->n_categories)
    return;

  self->n_categories = first[state->n_items];
  self->model.has_graded = self->n_categories > 1 + 2 * state->n_items;
  g_aligned_free (self->model.categories);
  g_aligned_free (self->by_category);
  self->model.categories = tailor_vector_new0 (TailorBayesCategory, self->n_categories);
  self->model.categories[0].base = 0.5;
  self->by_category = tailor_vector_new0 (
      TailorBayesEvidence, count_blocks (state->max_persons, state->n_items) * self->n_categories);
}

void
tailor_learner_reset (TailorLearner *self)
{
  const TailorRunState *state = self->state;
  const TailorBank *prior_bank = state->prior_bank;

  g_clear_pointer (&self->regression, tailor_latent_regression_free);
  g_clear_pointer (&self->gaps, tailor_step_gaps_free);
  self->crowd = (TailorCrowd){ 0 };
  lay_out_categories (self);
  if (self->model.has_graded)
    self->gaps = tailor_step_gaps_new (self->items, state->n_items);
  for (gsize j = 0; j < state->n_items && self->gaps != NULL && prior_bank != NULL; j++)
    tailor_step_gaps_expect (self->gaps, j, &prior_bank->items[j]);
  tailor_item_beliefs_reset (self->beliefs, prior_bank);
  tailor_test_parts_find (state->item_attributes, state->n_items, ABILITIES, &self->areas,
                          &self->passages);
  tailor_further_abilities_reset (self->further, &self->areas);
  tabulate (self);
}

void
tailor_learner_study_design (TailorLearner *self)
{
  g_clear_pointer (&self->regression, tailor_latent_regression_free);
  self->regression = tailor_latent_regression_new (self->state);
}

void
tailor_learner_add_persons (TailorLearner *self, gsize first, gsize end)
{
  for (gsize i = first; i < end; i++)
    tailor_transcript_reset (&self->transcripts[i]);
}

void
tailor_learner_record (TailorLearner *self, const TailorResponse *response)
{
  const guint points =
      self->model.has_graded
          ? tailor_answers_get_points (self->state->seen, response->person, response->item)
          : response->answer == TAILOR_RIGHT;

  tailor_transcript_add (&self->transcripts[response->person],
                         (TailorMark){ response->item, points });
}

const TailorTranscript *
tailor_learner_get_transcript (const TailorLearner *self, gsize person)
{
  return &self->transcripts[person];
}

void
tailor_learner_save (TailorLearner *self)
{
  tailor_snapshot_add (self->snapshot, self->items, self->state->n_items * sizeof *self->items);
  tailor_snapshot_add (self->snapshot, &self->crowd, sizeof self->crowd);
  tailor_item_beliefs_save (self->beliefs, self->snapshot);
  tailor_further_abilities_save (self->further, self->snapshot);
  if (self->gaps != NULL)
    tailor_step_gaps_save (self->gaps, self->snapshot);
  if (self->regression != NULL)
    tailor_latent_regression_save (self->regression, self->snapshot);
}

void
tailor_learner_restore (TailorLearner *self)
{
  tailor_snapshot_restore (self->snapshot);
  tabulate (self);
}

void
tailor_learner_score (const TailorLearner *self,
                      const guint32 *persons,
                      gsize n,
                      gboolean is_rough,
                      TailorBayesPosterior *posteriors)
{
  const TailorBayesBatch batch = { self->transcripts, persons, n,
                                   is_rough ? ROUGH_SWEEPS : N_SWEEPS, .prior_variance = 1 };
  TailorBayesModel model = self->model;

  model.n_abilities = tailor_learner_get_n_abilities (self);
  self->infer (&model, &batch, posteriors, NULL);
}

double
tailor_learner_get_link_variance (const TailorLearner *self, gsize person)
{
  const TailorLatentRegression *regression = self->regression;

  if (regression == NULL)
    return 0;

  return regression->slope_variance * regression->places[person] * regression->places[person];
}

/* Adds what the answers of @n @persons say of the items to @evidence, and the persons to @moments.
 */
static void
gather_batch (const TailorLearner *self,
              const guint32 *persons,
              gsize n,
              TailorBayesEvidence *evidence,
              Moments *moments)
{
  const guint n_abilities = self->model.n_abilities;
  TailorLatentRegression *regression = self->regression;
  TailorBayesBatch batch = { self->transcripts, persons, n, N_SWEEPS, .prior_variance = 1 };
  TailorBayesPosterior posteriors[BATCH];

  if (regression != NULL)
    {
      batch.prior_variance = tailor_latent_regression_get_variance (regression);
      for (gsize k = 0; k < n; k++)
        batch.prior_means[k] = tailor_latent_regression_get_mean (regression, persons[k]);
    }
  self->infer (&self->model, &batch, posteriors, evidence);

  for (gsize k = 0; k < n; k++)
    {
      const TailorBayesPosterior *posterior = &posteriors[k];

      for (guint d = 0; d < n_abilities; d++)
        {
          moments->means[d] += posterior->mean[d];
          moments->squares[d] += posterior->mean[d] * posterior->mean[d];
          moments->variances[d] += posterior->covariance[d * n_abilities + d];
        }
      if (regression != NULL)
        {
          regression->means[persons[k]] = posterior->mean[0];
          regression->variances[persons[k]] = posterior->covariance[0];
        }
    }
}

static void
gather_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const TailorLearner *self = user_data;
  const gsize block = first / self->block_size;
  TailorBayesEvidence *evidence = self->by_category + block * self->n_categories;
  Moments moments = { 0 };
  guint32 queues[N_QUEUES][BATCH];
  gsize n_queued[N_QUEUES] = { 0 };

  memset (evidence, 0, self->n_categories * sizeof (TailorBayesEvidence));
  for (const guint32 *person = self->sample + first; person < self->sample + end; person++)
    {
      const gsize queue = MIN (self->transcripts[*person].length / QUEUE_WIDTH, N_QUEUES - 1);

      queues[queue][n_queued[queue]++] = *person;
      if (n_queued[queue] < BATCH)
        continue;
      if (tailor_context_is_cancelled (self->state->context))
        return;
      gather_batch (self, queues[queue], BATCH, evidence, &moments);
      n_queued[queue] = 0;
    }
  for (gsize queue = 0; queue < N_QUEUES; queue++)
    if (n_queued[queue] > 0)
      gather_batch (self, queues[queue], n_queued[queue], evidence, &moments);
  self->moments[block] = moments;
}

/* Adds each of the @n sums in @other to those in @sums. */
static void
add_evidence (TailorBayesEvidence *sums, const TailorBayesEvidence *other, gsize n)
{
#pragma omp simd
  for (gsize k = 0; k < n * sizeof (TailorBayesEvidence) / sizeof (float); k++)
    ((float *) sums)[k] += ((const float *) other)[k];
}

/* Adds every block's evidence to the first's, in order, and then sums it by item. */
static void
merge_evidence (TailorLearner *self, gsize n_blocks)
{
  const guint32 *first = self->model.first_category;

  for (gsize block = 1; block < n_blocks; block++)
    add_evidence (self->by_category, self->by_category + block * self->n_categories,
                  self->n_categories);
  for (gsize j = 0; j < self->state->n_items; j++)
    {
      self->by_item[j] = self->by_category[first[j]];
      for (gsize c = first[j] + 1; c < first[j + 1]; c++)
        add_evidence (&self->by_item[j], &self->by_category[c], 1);
      self->items[j].n_answers = self->by_item[j].n_answers;
    }
}

static TailorCrowd
describe_crowd (const TailorLearner *self, gsize n_persons, gsize n_blocks)
{
  const Moments *blocks = self->moments;
  TailorCrowd crowd = { .n_persons = n_persons };

  for (gsize j = 0; j < self->state->n_items; j++)
    crowd.depth += self->items[j].n_answers / crowd.n_persons;

  for (guint d = 0; d < self->model.n_abilities; d++)
    {
      const double n = crowd.n_persons + ANCHOR_PERSONS;
      double means = 0, squares = ANCHOR_PERSONS, variances = 0;

      for (gsize block = 0; block < n_blocks; block++)
        {
          means += blocks[block].means[d];
          squares += blocks[block].squares[d];
          variances += blocks[block].variances[d];
        }
      crowd.mean[d] = means / n;
      crowd.sd[d] = sqrt ((squares + variances) / n - crowd.mean[d] * crowd.mean[d]);
      crowd.doubt[d] = variances / crowd.n_persons;
    }

  return crowd;
}

/* Lists about @size of the persons who have answered, or all of them, and returns their number.
 * Multiples of the golden ratio spread the sample evenly over a file, whatever its order or period.
 */
static gsize
draw_sample (TailorLearner *self, double size)
{
  const TailorRunState *state = self->state;
  const guint32 golden = 2654435769u;
  gsize n_answering = 0, n = 0;
  guint64 limit;

  for (gsize i = 0; i < state->n_persons; i++)
    n_answering += state->n_asked[i] > 0;
  limit = 0x1p32 * MIN (size / n_answering, 1);
  for (guint32 i = 0; i < state->n_persons; i++)
    {
      self->sample[n] = i;
      n += (state->n_asked[i] > 0) & (i * golden < limit);
    }

  return n;
}

void
tailor_learner_step (TailorLearner *self, TailorStepPurpose purpose, gboolean reads_everyone)
{
  const TailorRunState *state = self->state;
  const gsize n_persons = draw_sample (
      self, reads_everyone ? INFINITY : MAX (SAMPLE_PER_ITEM * state->n_items, LEAST_SAMPLE));
  TailorLatentRegression *regression = self->regression;
  gsize n_blocks = count_blocks (n_persons, state->n_items);

  if (n_persons == 0)
    return;

  self->block_size = ((n_persons - 1) / (n_blocks * BATCH) + 1) * BATCH;
  n_blocks = (n_persons - 1) / self->block_size + 1;
  tailor_parallel_for (state->context, n_persons, self->block_size, gather_block, self);
  if (tailor_context_is_cancelled (state->context))
    return;

  merge_evidence (self, n_blocks);
  self->crowd = describe_crowd (self, n_persons, n_blocks);
  if (regression != NULL)
    {
      for (gsize j = 0; j < state->n_items; j++)
        regression->item_gradients[j] =
            -self->items[j].terms[TAILOR_SLOPE] * self->by_item[j].gradient[TAILOR_INTERCEPT];
      tailor_latent_regression_step (regression, self->transcripts, self->sample, n_persons,
                                     self->crowd.sd[0]);
    }

  tailor_item_beliefs_update (self->beliefs, self->by_item, &self->crowd);
  tailor_further_abilities_update (self->further, self->by_item, &self->crowd, purpose);
  if (self->gaps != NULL)
    tailor_step_gaps_update (self->gaps, &self->model, self->by_category);
  for (gsize j = 0; j < state->n_items && regression != NULL; j++)
    self->items[j].terms[TAILOR_INTERCEPT] -=
        self->items[j].terms[TAILOR_SLOPE] * regression->shifts[j];
  tabulate (self);
}

const TailorCrowd *
tailor_learner_get_crowd (const TailorLearner *self)
{
  return &self->crowd;
}

guint
tailor_learner_get_n_abilities (const TailorLearner *self)
{
  return 1 + tailor_further_abilities_count_supported (self->further);
}

const TailorTestParts *
tailor_learner_get_passages (const TailorLearner *self)
{
  return &self->passages;
}

const TailorBayesItem *
tailor_learner_get_items (const TailorLearner *self)
{
  return self->items;
}
