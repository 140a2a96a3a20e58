/* The axis is the first of a correspondence analysis, found by reciprocal averaging: a person's
 * place is the mean of their items' places, and an item's is the mean of its persons'. The share of
 * the spread that survives one such turn is the axis's eigenvalue. */

#include "tailoring/bayes/tailor-design-axis.h"

#include "core/tailor-statistics.h"
#include "data/tailor-booklets.h"

/* A weaker axis leaves the persons so well mixed that the answers compare them unaided. */
#define LEAST_EIGENVALUE 0.3
/* With more of the cells offered than this, the eigenvalues add up to about that or less. */
#define MOST_OFFERED 0.77
/* The items' places are found from a random sample of the persons. */
#define MOST_PERSONS 4000
#define N_TURNS 60
/* By this turn a strong axis has shown itself. */
#define TELLING_TURN 15

double
tailor_row_average (const guint64 *row, gsize stride, const double *values)
{
  double sum = 0;
  gsize n = 0;

  for (gsize w = 0; w < stride; w++)
    for (guint64 word = row[w]; word != 0; n++)
      sum += values[64 * w + tailor_bits_pop (&word)];

  return n > 0 ? sum / n : 0;
}

void
tailor_row_spread (const guint64 *row,
                   gsize stride,
                   double value,
                   double weight,
                   double *sums,
                   double *weights)
{
  for (gsize w = 0; w < stride; w++)
    for (guint64 word = row[w]; word != 0;)
      {
        const gsize item = 64 * w + tailor_bits_pop (&word);

        sums[item] += weight * value;
        weights[item] += weight;
      }
}

static gboolean
is_linked (const TailorRunState *state)
{
  g_autoptr (TailorAnswers) offered = tailor_answers_new (state->n_persons, state->n_items);
  g_autoptr (TailorBooklets) design = NULL;

  memcpy (offered->right, state->eligible, state->n_persons * state->stride * sizeof (guint64));
  design = tailor_booklets_find (offered);

  return design->n_linked_sets == 1;
}

/* Takes the items' @places to the @n @persons and back, and standardises them. Returns their
 * deviation before that. */
static double
take_turn (const TailorRunState *state, const guint32 *persons, gsize n, double *places)
{
  g_autofree double *sums = g_new0 (double, state->n_items);
  g_autofree double *counts = g_new0 (double, state->n_items);
  double total = 0, mean = 0, squares = 0, sd;

  for (gsize k = 0; k < n; k++)
    {
      const guint64 *row = tailor_run_state_get_eligible (state, persons[k]);

      tailor_row_spread (row, state->stride, tailor_row_average (row, state->stride, places), 1,
                         sums, counts);
    }

  for (gsize j = 0; j < state->n_items; j++)
    {
      total += counts[j];
      mean += sums[j];
    }
  mean /= MAX (total, 1);
  for (gsize j = 0; j < state->n_items; j++)
    {
      places[j] = counts[j] > 0 ? sums[j] / counts[j] - mean : 0;
      squares += counts[j] * places[j] * places[j];
    }

  sd = sqrt (squares / MAX (total, 1));
  for (gsize j = 0; sd > 0 && j < state->n_items; j++)
    places[j] /= sd;

  return sd;
}

static gboolean
place_items (const TailorRunState *state, double *places)
{
  const gsize n = MIN (state->n_persons, MOST_PERSONS);
  g_autofree guint32 *persons = g_new (guint32, state->n_persons);
  TailorRandom random;

  tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_ORDER, 0);
  tailor_random_sample (&random, persons, state->n_persons, n);
  for (gsize j = 0; j < state->n_items; j++)
    places[j] = tailor_random_normal (&random);

  for (guint turn = 1; turn <= N_TURNS; turn++)
    {
      const double eigenvalue = take_turn (state, persons, n, places);

      if ((turn >= TELLING_TURN && eigenvalue < LEAST_EIGENVALUE)
          || tailor_context_is_cancelled (state->context))
        return FALSE;
    }

  return TRUE;
}

float *
tailor_design_axis_find (const TailorRunState *state)
{
  const gsize n_offered = tailor_bits_count (state->eligible, state->n_persons * state->stride);
  g_autofree double *item_places = NULL;
  g_autofree float *places = NULL;
  TailorMoments moments = { 0 };
  double sd;

  if (n_offered >= MOST_OFFERED * state->n_persons * state->n_items)
    return NULL;

  item_places = g_new (double, state->n_items);
  if (!place_items (state, item_places) || !is_linked (state))
    return NULL;

  places = g_new0 (float, state->max_persons);
  for (gsize i = 0; i < state->n_persons; i++)
    {
      places[i] =
          tailor_row_average (tailor_run_state_get_eligible (state, i), state->stride, item_places);
      if (tailor_run_state_has_eligible (state, i))
        tailor_moments_add (&moments, places[i]);
    }

  sd = tailor_moments_get_sd (&moments);
  for (gsize i = 0; sd > 0 && i < state->n_persons; i++)
    places[i] = (places[i] - moments.mean) / sd;

  return sd > 0 ? g_steal_pointer (&places) : NULL;
}
