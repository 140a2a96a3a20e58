#include "irt/calibration/tailor-population-step.h"

#include "irt/calibration/tailor-item-step.h"
#include "irt/calibration/tailor-population.h"

/* The spread of a smaller group could fall to nothing by chance, so it is drawn towards that of all
 * groups: the more, the smaller it is. */
#define SMALL_GROUP 50.0

/* Sums over the persons of one population or of several. */
typedef struct
{
  double n;
  double first;
  double second;
  double within; /* Of the variances of their populations. */
} Sums;

static void
sums_add (Sums *self, double n, double mean, double variance)
{
  /* A population without persons keeps a mean and a variance. */
  n = fmax (n, 1e-9);
  self->n += n;
  self->first += n * mean;
  self->second += n * (mean * mean + variance);
  self->within += n * variance;
}

static double
sums_get_mean (const Sums *self)
{
  return self->first / self->n;
}

static double
sums_get_variance (const Sums *self)
{
  return self->second / self->n - sums_get_mean (self) * sums_get_mean (self);
}

/* Draws @own towards @group, with this share of the usual @weight. */
static void
shrink (Sums *own, const Sums *group, double weight)
{
  const double for_mean = weight * TAILOR_MEAN_PERSONS,
               for_variance = weight * TAILOR_VARIANCE_PERSONS;
  const double n = own->n;
  const double mean = (own->first + for_mean * sums_get_mean (group)) / (n + for_mean);
  const double squares = own->within + n * pow (sums_get_mean (own) - mean, 2);
  const double variance = (squares + for_variance * group->within / group->n) / (n + for_variance);

  *own = (Sums){ 0 };
  sums_add (own, n, mean, variance);
}

static gboolean
is_normal (const TailorState *state, const TailorPatterns *patterns, gsize population)
{
  return state->form == TAILOR_POPULATION_NORMAL
         || !tailor_patterns_can_shape (patterns, population);
}

/* Fills @populations with their new means and variances. */
static void
measure_populations (const TailorState *state,
                     const TailorExpectation *expectation,
                     Sums *populations)
{
  const TailorGrouping *grouping = expectation->patterns->grouping;
  Sums groups[TAILOR_MAX_GROUPS] = { 0 }, all = { 0 };

  for (gsize p = 0; p < grouping->n_populations; p++)
    {
      double mean, sd;
      const double n = tailor_population_measure (expectation->persons[p], &mean, &sd);

      sums_add (&populations[p], n, mean, sd * sd);
      sums_add (&groups[grouping->group_of_population[p]], n, mean, sd * sd);
      sums_add (&all, n, mean, sd * sd);
    }

  for (gsize p = 0; p < grouping->n_populations; p++)
    {
      if (!is_normal (state, expectation->patterns, p))
        continue;
      if (tailor_grouping_is_by_booklet (grouping))
        shrink (&populations[p], &groups[grouping->group_of_population[p]], 1);
      else if (grouping->n_groups > 1 && !state->no_prior && populations[p].n < SMALL_GROUP)
        shrink (&populations[p], &all, 1 - populations[p].n / SMALL_GROUP);
    }
}

/* The likelihood is the same with the scale turned round. Returns -1 where it has to be turned for
 * higher to be abler, and else 1. Anchors settle that themselves. */
static double
find_direction (const TailorState *state, const TailorPatterns *patterns)
{
  double slopes = 0;

  for (gsize j = 0; j < state->n_items; j++)
    slopes += patterns->statuses[j] == TAILOR_ITEM_SOUND ? state->items[j][TAILOR_SLOPE] : 0;

  return state->anchors != NULL ? 1 : copysign (1, slopes);
}

/* Each item's difficulty is expected near the mean of the persons who were given it. One centre for
 * all would draw the booklets of unequal groups together. */
static void
find_targets (TailorState *state, const TailorExpectation *expectation)
{
  for (gsize j = 0; j < state->n_items; j++)
    {
      double persons[TAILOR_QUADRATURE_POINTS], sd;

      for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
        persons[q] = expectation->counts[j].right[q] + expectation->counts[j].wrong[q];
      tailor_population_measure (persons, &state->targets[j], &sd);
    }
}

static void
rescale_items (TailorState *state, double origin, double unit)
{
  state->shared->origin += state->shared->unit * origin;
  state->shared->unit *= unit;
  state->shared->slope_centre *= unit;
  state->shared->contrasts[TAILOR_SLOPE] *= unit;
  for (gsize j = 0; j < state->n_items; j++)
    {
      state->items[j][TAILOR_INTERCEPT] += state->items[j][TAILOR_SLOPE] * origin;
      state->items[j][TAILOR_SLOPE] *= unit;
      tailor_item_confine (state->items[j]);
    }
}

void
tailor_population_step (TailorState *state, const TailorExpectation *expectation)
{
  const TailorGrouping *grouping = expectation->patterns->grouping;
  const double direction = find_direction (state, expectation->patterns);
  g_autofree Sums *populations = g_new0 (Sums, grouping->n_populations);
  g_autofree Sums *sets = g_new0 (Sums, grouping->n_sets);
  Sums all = { 0 };

  measure_populations (state, expectation, populations);
  for (gsize p = 0; p < grouping->n_populations; p++)
    if (grouping->group_of_population[p] == 0)
      sums_add (&sets[grouping->set_of_population[p]], populations[p].n,
                sums_get_mean (&populations[p]), sums_get_variance (&populations[p]));

  for (gsize p = 0; p < grouping->n_populations; p++)
    {
      const Sums *set = &sets[grouping->set_of_population[p]];
      const double origin = sums_get_mean (set), unit = direction * sqrt (sums_get_variance (set));
      const double sd = sqrt (sums_get_variance (&populations[p]));
      double *log_density = state->log_densities[p];

      if (is_normal (state, expectation->patterns, p))
        {
          tailor_population_set_normal (
              log_density, (sums_get_mean (&populations[p]) - origin) / unit, sd / unit);
          continue;
        }
      tailor_population_smooth (log_density, expectation->persons[p],
                                tailor_grouping_is_by_booklet (grouping) ? sd : 1);
      tailor_population_rescale (log_density, origin, unit);
    }

  for (gsize s = 0; s < grouping->n_sets; s++)
    sums_add (&all, sets[s].n, sums_get_mean (&sets[s]), sums_get_variance (&sets[s]));
  rescale_items (state, sums_get_mean (&all), direction * sqrt (all.within / all.n));
  if (tailor_grouping_is_by_booklet (grouping))
    find_targets (state, expectation);
}
