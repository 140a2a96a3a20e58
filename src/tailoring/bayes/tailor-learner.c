#include "tailoring/bayes/tailor-learner.h"

#include <math.h>
#include <string.h>

#include "tailoring/bayes/tailor-item-beliefs.h"
#include "tailoring/bayes/tailor-latent-regression.h"

/* Evidence is summed in blocks of persons, each with sums of its own for every item. */
#define LEAST_BLOCK 512
#define MOST_BLOCKS 64
#define PERSONS_BETWEEN_CHECKS 64

/* The grid runs to ±GRID_END, and is GRID_BEND's cosh times as coarse there as at 0. */
#define GRID_END 4.5
#define GRID_BEND 1.5
/* tanh (RANK_SCALE θ) is close to twice the percentile of θ, less one. */
#define RANK_SCALE 0.85
/* The scale follows the cohort as if this many more persons had the standard normal posterior. */
#define ANCHOR_PERSONS 20

/* Sums over the posteriors of the persons who have answered. */
typedef struct
{
  double n;
  double n_answers;
  double sum;
  double squares;
} Moments;

struct _TailorLearner
{
  TailorBayesTables tables;
  TailorItemBeliefs *beliefs;
  TailorBayesItem *items;
  TailorLatentRegression *regression; /* (nullable) */
  TailorBayesScoreKernel *score;
  gsize block_size;
  gsize n_blocks;
  TailorBayesEvidence *evidence; /* By block, then item. */
  Moments *moments;              /* By block. */
};

static void
lay_out_grid (TailorBayesTables *tables)
{
  for (guint q = 0; q < TAILOR_BAYES_POINTS; q++)
    {
      const double place = GRID_BEND * (2.0 * q / (TAILOR_BAYES_POINTS - 1) - 1);
      const double theta = GRID_END * sinh (place) / sinh (GRID_BEND);

      tables->ability[q] = theta;
      tables->log_prior[q] = log (cosh (place) / cosh (GRID_BEND)) - theta * theta / 2;
      tables->target[q] = tanh (RANK_SCALE * theta);
    }
}

TailorLearner *
tailor_learner_new (gsize n_persons, gsize n_items)
{
  TailorLearner *self = tailor_vector_new0 (TailorLearner, 1);
  const gsize padded = n_items + TAILOR_BAYES_TILE;

  self->tables = (TailorBayesTables){
    .n_items = n_items,
    .answers = tailor_vector_new0 (TailorBayesAnswer, 2 * n_items),
    .prospects = tailor_vector_new0 (float, padded *TAILOR_BAYES_POINTS),
    .appeal = tailor_vector_new0 (float, padded),
    .spread = tailor_vector_new0 (float, padded),
    .noise = tailor_vector_new0 (float, padded + TAILOR_BAYES_NOISE),
  };
  lay_out_grid (&self->tables);
  self->score = TAILOR_KERNEL_SELECT (tailor_bayes_score, tailor_isa_get ());
  self->beliefs = tailor_item_beliefs_new (n_items);
  self->items = g_new (TailorBayesItem, n_items);
  self->block_size = MAX (LEAST_BLOCK, (n_persons + MOST_BLOCKS - 1) / MOST_BLOCKS);
  self->n_blocks = (n_persons + self->block_size - 1) / self->block_size;
  self->evidence = tailor_vector_new0 (TailorBayesEvidence, self->n_blocks * n_items);
  self->moments = g_new0 (Moments, self->n_blocks);

  return self;
}

void
tailor_learner_free (TailorLearner *self)
{
  g_aligned_free (self->tables.answers);
  g_aligned_free (self->tables.prospects);
  g_aligned_free (self->tables.appeal);
  g_aligned_free (self->tables.spread);
  g_aligned_free (self->tables.noise);
  tailor_item_beliefs_free (self->beliefs);
  g_clear_pointer (&self->regression, tailor_latent_regression_free);
  g_free (self->items);
  g_aligned_free (self->evidence);
  g_free (self->moments);
  g_aligned_free (self);
}

gsize
tailor_learner_estimate_bytes (gsize n_persons, gsize n_items)
{
  const gsize n_blocks = MIN (n_persons / LEAST_BLOCK + 1, MOST_BLOCKS);
  const gsize belief_bytes = 512; /* With the item's smaller tables. */

  return n_items
         * (2 * sizeof (TailorBayesAnswer) + n_blocks * sizeof (TailorBayesEvidence)
            + belief_bytes);
}

static void
tabulate (TailorLearner *self)
{
  TailorBayesTabulateKernel *kernel =
      TAILOR_KERNEL_SELECT (tailor_bayes_tabulate, tailor_isa_get ());

  for (gsize j = 0; j < self->tables.n_items; j++)
    {
      tailor_item_beliefs_get (self->beliefs, j, &self->items[j]);
      kernel (&self->tables, j, &self->items[j]);
    }
}

void
tailor_learner_reset (TailorLearner *self)
{
  g_clear_pointer (&self->regression, tailor_latent_regression_free);
  tailor_item_beliefs_reset (self->beliefs);
  tabulate (self);
}

void
tailor_learner_study_design (TailorLearner *self, const TailorRunState *state)
{
  g_clear_pointer (&self->regression, tailor_latent_regression_free);
  self->regression = tailor_latent_regression_new (state);
}

/* Returns the logarithms of the prior under which @person's answers teach about the items. They are
 * on the grid, and may be in @room. */
static const float *
get_log_prior (const TailorLearner *self, gsize person, float *room)
{
  const TailorBayesTables *tables = &self->tables;
  float mean, precision;

  if (self->regression == NULL)
    return tables->log_prior;

  mean = tailor_latent_regression_get_mean (self->regression, person);
  precision = 1 / tailor_latent_regression_get_variance (self->regression);
  for (guint q = 0; q < TAILOR_BAYES_POINTS; q++)
    {
      const float theta = tables->ability[q];

      room[q] =
          tables->log_prior[q] + (theta * theta - precision * (theta - mean) * (theta - mean)) / 2;
    }

  return room;
}

void
tailor_learner_score (const TailorLearner *self,
                      const TailorAnswers *seen,
                      gsize person,
                      TailorBayesPosterior *posterior)
{
  self->score (&self->tables, self->tables.log_prior, seen, person, posterior, NULL);
}

double
tailor_learner_get_link_variance (const TailorLearner *self, gsize person)
{
  const TailorLatentRegression *regression = self->regression;

  if (regression == NULL)
    return 0;

  return regression->slope_variance * regression->places[person] * regression->places[person];
}

typedef struct
{
  TailorLearner *learner;
  const TailorAnswers *seen;
  TailorContext *context;
} Pass;

static void
gather_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Pass *pass = user_data;
  const TailorLearner *self = pass->learner;
  _Alignas(64) float room[TAILOR_BAYES_POINTS];
  const gsize block = first / self->block_size;
  TailorBayesEvidence *evidence = self->evidence + block * self->tables.n_items;
  Moments moments = { 0 };

  memset (evidence, 0, self->tables.n_items * sizeof (TailorBayesEvidence));
  for (gsize i = first; i < end; i++)
    {
      TailorBayesPosterior posterior;

      if (i % PERSONS_BETWEEN_CHECKS == 0 && tailor_context_is_cancelled (pass->context))
        return;

      self->score (&self->tables, get_log_prior (self, i, room), pass->seen, i, &posterior,
                   evidence);
      if (posterior.n_answers == 0)
        continue;
      if (self->regression != NULL)
        {
          self->regression->means[i] = posterior.mean;
          self->regression->variances[i] = posterior.variance;
        }
      moments.n++;
      moments.n_answers += posterior.n_answers;
      moments.sum += posterior.mean;
      moments.squares += posterior.mean * posterior.mean + posterior.variance;
    }
  self->moments[block] = moments;
}

/* Adds every block's sums to the first's, in order. */
static void
merge_blocks (TailorLearner *self)
{
  const gsize n = self->tables.n_items * sizeof (TailorBayesEvidence) / sizeof (float);
  float *sums = (float *) self->evidence;

  for (gsize block = 1; block < self->n_blocks; block++)
    {
#pragma omp simd
      for (gsize k = 0; k < n; k++)
        sums[k] += sums[block * n + k];
      self->moments->n += self->moments[block].n;
      self->moments->n_answers += self->moments[block].n_answers;
      self->moments->sum += self->moments[block].sum;
      self->moments->squares += self->moments[block].squares;
    }
}

static TailorCrowd
describe_crowd (const Moments *moments)
{
  const double n = moments->n + ANCHOR_PERSONS;
  const double mean = moments->sum / n;

  return (TailorCrowd){ moments->n_answers / MAX (moments->n, 1), mean,
                        sqrt ((moments->squares + ANCHOR_PERSONS) / n - mean * mean) };
}

/* The evidence and the items are still those of the pass, and the scale is that of @crowd. */
static void
regress (TailorLearner *self, const TailorAnswers *seen, const TailorCrowd *crowd)
{
  TailorLatentRegression *regression = self->regression;

  for (gsize j = 0; j < seen->n_items; j++)
    regression->item_gradients[j] =
        -self->items[j].terms[TAILOR_SLOPE] * self->evidence[j].gradient[TAILOR_INTERCEPT];
  tailor_latent_regression_step (regression, seen, crowd->sd);
  tailor_item_beliefs_shift (self->beliefs, regression->shifts);
}

void
tailor_learner_step (TailorLearner *self, const TailorAnswers *seen, TailorContext *context)
{
  TailorCrowd crowd;

  tailor_parallel_for (context, seen->n_persons, self->block_size, gather_block,
                       &(Pass){ self, seen, context });
  if (tailor_context_is_cancelled (context))
    return;

  merge_blocks (self);
  crowd = describe_crowd (self->moments);
  tailor_item_beliefs_update (self->beliefs, self->evidence, &crowd);
  if (self->regression != NULL)
    regress (self, seen, &crowd);
  tabulate (self);
}

gsize
tailor_learner_get_n_persons (const TailorLearner *self)
{
  return self->moments->n;
}

TailorBayesTables *
tailor_learner_get_tables (TailorLearner *self)
{
  return &self->tables;
}

const TailorBayesItem *
tailor_learner_get_items (const TailorLearner *self)
{
  return self->items;
}
