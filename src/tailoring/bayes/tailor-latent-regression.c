#include "tailoring/bayes/tailor-latent-regression.h"

#include "tailoring/bayes/tailor-design-axis.h"
#include "tailoring/bayes/tailor-snapshot.h"

/* The slope's own prior is normal about 0, with this deviation. */
#define SLOPE_SD 0.35
#define STEEPEST 0.9
#define LONGEST_STEP 0.2
/* The prior's mean stays well inside the grid. */
#define FARTHEST_MEAN 3
/* Each step improves on the moves that the one before found. */
#define N_SWEEPS 2

TailorLatentRegression *
tailor_latent_regression_new (const TailorRunState *state)
{
  g_autofree float *places = tailor_design_axis_find (state);
  TailorLatentRegression *self;

  if (places == NULL)
    return NULL;

  self = g_new (TailorLatentRegression, 1);
  *self = (TailorLatentRegression){
    .n_items = state->n_items,
    .places = g_steal_pointer (&places),
    .slope_variance = SLOPE_SD * SLOPE_SD,
    .means = g_new0 (float, state->max_persons),
    .variances = g_new0 (float, state->max_persons),
    .item_gradients = g_new0 (double, state->n_items),
    .moves = g_new0 (double, state->n_items),
    .shifts = g_new0 (double, state->n_items),
  };

  return self;
}

void
tailor_latent_regression_free (TailorLatentRegression *self)
{
  g_free (self->places);
  g_free (self->means);
  g_free (self->variances);
  g_free (self->item_gradients);
  g_free (self->moves);
  g_free (self->shifts);
  g_free (self);
}

void
tailor_latent_regression_save (TailorLatentRegression *self, GByteArray *snapshot)
{
  tailor_snapshot_add (snapshot, self, sizeof *self);
  tailor_snapshot_add (snapshot, self->moves, self->n_items * sizeof *self->moves);
}

double
tailor_latent_regression_get_mean (const TailorLatentRegression *self, gsize person)
{
  return CLAMP (self->slope * self->places[person], -FARTHEST_MEAN, FARTHEST_MEAN);
}

double
tailor_latent_regression_get_variance (const TailorLatentRegression *self)
{
  return 1 - self->slope * self->slope;
}

/* The mean of the moves of a person's items, and that of their squares. */
typedef struct
{
  double mean;
  double square;
} Moves;

static Moves
average_moves (const TailorLatentRegression *self, const TailorTranscript *transcript)
{
  Moves sums = { 0 };

  for (gsize t = 0; t < transcript->length; t++)
    {
      const double move = self->moves[transcript->marks[t].item];

      sums.mean += move;
      sums.square += move * move;
    }

  return (Moves){ sums.mean / transcript->length, sums.square / transcript->length };
}

/* What a person's answers alone tell of their ability, as an inverse variance. */
static double
get_information (const TailorLatentRegression *self, gsize person)
{
  return MAX (1 / self->variances[person] - 1 / tailor_latent_regression_get_variance (self), 1e-3);
}

/* A person moves between their prior and their items, whose mean move is @by_items. */
static double
move_person (const TailorLatentRegression *self, gsize person, double by_items)
{
  const double precision = 1 / tailor_latent_regression_get_variance (self);
  const double information = get_information (self, person);

  return (precision * self->places[person] + information * by_items) / (precision + information);
}

/* An item moves with the persons who answered it. This is a sweep of Gauss and Seidel. */
static void
improve_moves (TailorLatentRegression *self,
               const TailorTranscript *transcripts,
               const guint32 *persons,
               gsize n)
{
  g_autofree double *sums = g_new0 (double, self->n_items);
  g_autofree double *weights = g_new0 (double, self->n_items);

  for (const guint32 *person = persons; person < persons + n; person++)
    {
      const TailorTranscript *transcript = &transcripts[*person];
      const double move = move_person (self, *person, average_moves (self, transcript).mean);
      const double weight = get_information (self, *person) / transcript->length;

      for (gsize t = 0; t < transcript->length; t++)
        {
          sums[transcript->marks[t].item] += weight * move;
          weights[transcript->marks[t].item] += weight;
        }
    }
  for (gsize j = 0; j < self->n_items; j++)
    self->moves[j] = weights[j] > 0 ? sums[j] / weights[j] : 0;
}

/* A step of the slope alone would be tiny, since the items are fitted to the present one. So this
 * is Newton's step along a line on which the items follow the slope. The curvature along it is the
 * strain that remains, between persons and their priors and between persons and their items. */
void
tailor_latent_regression_step (TailorLatentRegression *self,
                               const TailorTranscript *transcripts,
                               const guint32 *persons,
                               gsize n,
                               double unit)
{
  const double variance = tailor_latent_regression_get_variance (self);
  double information = 1 / (SLOPE_SD * SLOPE_SD);
  double gradient = -self->slope * information;
  double step;

  for (guint sweep = 0; sweep < N_SWEEPS; sweep++)
    improve_moves (self, transcripts, persons, n);
  for (gsize j = 0; j < self->n_items; j++)
    gradient += self->moves[j] * self->item_gradients[j];

  for (gsize k = 0; k < n; k++)
    {
      const guint32 i = persons[k];
      const Moves items = average_moves (self, &transcripts[i]);
      const double move = move_person (self, i, items.mean);
      const double residual = self->means[i] - tailor_latent_regression_get_mean (self, i);

      gradient += self->places[i] * residual / variance;
      information += (self->places[i] - move) * (self->places[i] - move) / variance;
      information +=
          get_information (self, i) * (move * move - 2 * move * items.mean + items.square);
    }

  step = CLAMP (gradient / information, -LONGEST_STEP, LONGEST_STEP);
  self->slope /= unit;
  step = CLAMP (self->slope + step, -STEEPEST, STEEPEST) - self->slope;
  self->slope += step;
  self->slope_variance = 1 / information;
  for (gsize j = 0; j < self->n_items; j++)
    self->shifts[j] = step * self->moves[j];
}
