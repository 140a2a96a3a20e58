#include "tailoring/bayes/tailor-latent-regression.h"

#include "tailoring/bayes/tailor-design-axis.h"

#define MAX_WORDS (TAILOR_MAX_ITEMS / 64 + 1)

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

/* Fills the row @answered, and returns whether it has any item. */
static gboolean
get_answered (const TailorAnswers *seen, gsize person, guint64 *answered)
{
  guint64 any = 0;

  for (gsize w = 0; w < seen->stride; w++)
    {
      answered[w] =
          tailor_answers_right_row (seen, person)[w] | tailor_answers_wrong_row (seen, person)[w];
      any |= answered[w];
    }

  return any != 0;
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
improve_moves (TailorLatentRegression *self, const TailorAnswers *seen)
{
  g_autofree double *sums = g_new0 (double, seen->n_items);
  g_autofree double *weights = g_new0 (double, seen->n_items);
  guint64 answered[MAX_WORDS];

  for (gsize i = 0; i < seen->n_persons; i++)
    if (get_answered (seen, i, answered))
      {
        const double by_items = tailor_row_average (answered, seen->stride, self->moves);
        const double weight =
            get_information (self, i) / tailor_bits_count (answered, seen->stride);

        tailor_row_spread (answered, seen->stride, move_person (self, i, by_items), weight, sums,
                           weights);
      }
  for (gsize j = 0; j < seen->n_items; j++)
    self->moves[j] = weights[j] > 0 ? sums[j] / weights[j] : 0;
}

/* A step of the slope alone would be tiny, since the items are fitted to the present one. So this
 * is Newton's step along a line on which the items follow the slope. The curvature along it is the
 * strain that remains, between persons and their priors and between persons and their items. */
void
tailor_latent_regression_step (TailorLatentRegression *self, const TailorAnswers *seen, double unit)
{
  const double variance = tailor_latent_regression_get_variance (self);
  double information = 1 / (SLOPE_SD * SLOPE_SD);
  double gradient = -self->slope * information;
  g_autofree double *squared_moves = g_new (double, seen->n_items);
  guint64 answered[MAX_WORDS];
  double step;

  for (guint sweep = 0; sweep < N_SWEEPS; sweep++)
    improve_moves (self, seen);
  for (gsize j = 0; j < seen->n_items; j++)
    {
      squared_moves[j] = self->moves[j] * self->moves[j];
      gradient += self->moves[j] * self->item_gradients[j];
    }

  for (gsize i = 0; i < seen->n_persons; i++)
    if (get_answered (seen, i, answered))
      {
        const double by_items = tailor_row_average (answered, seen->stride, self->moves);
        const double squares = tailor_row_average (answered, seen->stride, squared_moves);
        const double move = move_person (self, i, by_items);
        const double residual = self->means[i] - tailor_latent_regression_get_mean (self, i);

        gradient += self->places[i] * residual / variance;
        information += (self->places[i] - move) * (self->places[i] - move) / variance;
        information += get_information (self, i) * (move * move - 2 * move * by_items + squares);
      }

  step = CLAMP (gradient / information, -LONGEST_STEP, LONGEST_STEP);
  self->slope /= unit;
  step = CLAMP (self->slope + step, -STEEPEST, STEEPEST) - self->slope;
  self->slope += step;
  self->slope_variance = 1 / information;
  for (gsize j = 0; j < seen->n_items; j++)
    self->shifts[j] = step * self->moves[j];
}
