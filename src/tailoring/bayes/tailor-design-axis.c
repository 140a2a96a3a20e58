/* The axis is the first of a correspondence analysis, found by reciprocal averaging: a person's
 * place is the mean of their items' places, and an item's is the mean of its persons'. The share of
 * the spread that survives one such turn is the axis's eigenvalue. */

#include "tailoring/bayes/tailor-design-axis.h"

#include "core/tailor-statistics.h"

/* A weaker axis leaves the persons so well mixed that the answers compare them unaided. */
#define LEAST_EIGENVALUE 0.3
/* With more of the cells offered than this, the eigenvalues add up to about that or less. */
#define MOST_OFFERED 0.77
/* The items' places are found from a random sample of the persons. Chance makes an axis of its own
 * where an item has few of them, so the sample is large enough for so many on average. */
#define LEAST_PERSONS 4000
#define PERSONS_PER_ITEM 40
#define N_TURNS 60
/* By this turn a strong axis has shown itself. */
#define TELLING_TURN 15

/* The mean of the @places of the items that @person is offered; 0 if there are none. */
static double
place_person (const TailorRunState *state, gsize person, const double *places)
{
  double sum = 0;
  gsize n = 0;

  for (TailorWalk at = tailor_run_state_walk_eligible (state, person); tailor_walk_next (&at); n++)
    sum += places[at.item];

  return n > 0 ? sum / n : 0;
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
      const double place = place_person (state, persons[k], places);

      for (TailorWalk at = tailor_run_state_walk_eligible (state, persons[k]);
           tailor_walk_next (&at);)
        {
          sums[at.item] += place;
          counts[at.item]++;
        }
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
place_items (const TailorRunState *state, double share_offered, double *places)
{
  const gsize n = MIN (state->n_persons, MAX (LEAST_PERSONS, PERSONS_PER_ITEM / share_offered));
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
  const gsize n_offered = tailor_bits_count (state->eligible, state->seen->n_words);
  const double share_offered = (double) n_offered / state->n_persons / state->n_items;
  g_autofree double *item_places = NULL;
  g_autofree float *places = NULL;
  TailorMoments moments = { 0 };
  double sd;

  if (n_offered == 0 || share_offered >= MOST_OFFERED || state->unlinked.n_sets > 0)
    return NULL;

  item_places = g_new (double, state->n_items);
  if (!place_items (state, share_offered, item_places))
    return NULL;

  places = g_new0 (float, state->max_persons);
  for (gsize i = 0; i < state->n_persons; i++)
    {
      places[i] = place_person (state, i, item_places);
      if (tailor_run_state_has_eligible (state, i))
        tailor_moments_add (&moments, places[i]);
    }

  sd = tailor_moments_get_sd (&moments);
  for (gsize i = 0; sd > 0 && i < state->n_persons; i++)
    places[i] = (places[i] - moments.mean) / sd;

  return sd > 0 ? g_steal_pointer (&places) : NULL;
}
