#include "simulation/tailor-measures.h"

#include <glib/gi18n.h>

#include "simulation/tailor-criterion.h"

/* Cohorts of up to this many persons and items are measured on the stack. */
#define SMALL 256
/* A person was offered a form if they have an answer to this share of it. */
#define OFFERED_SHARE 0.75

static void
measure_cells (const TailorOutcome *outcome, const TailorAnswers *answers, TailorMeasures *measures)
{
  gsize n_available = 0, n_checked = 0, n_agreed = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const TailorAnswerRow row = tailor_answers_get_row (answers, i);
      const TailorAnswerRow seen = tailor_answers_get_row (outcome->seen, i);
      const TailorAnswerRow related = tailor_answers_get_row (outcome->estimates.relations, i);

      for (gsize w = 0; w < row.n_words; w++)
        {
          /* The run has the shape of the answers, or else is dense. */
          const gsize v = seen.places == NULL ? tailor_answer_row_get_place (&row, w) : w;
          const guint64 available = row.right[w] | row.wrong[w];
          const guint64 checked =
              available & (related.right[v] | related.wrong[v]) & ~(seen.right[v] | seen.wrong[v]);

          n_available += tailor_bits_count_word (available);
          n_checked += tailor_bits_count_word (checked);
          n_agreed += tailor_bits_count_word (checked & ~(related.right[v] ^ row.right[w]));
        }
    }

  measures->responses = outcome->totals[outcome->n_rounds].n_responses;

  measures->share_asked = tailor_ratio (measures->responses, n_available);
  measures->fill =
      tailor_ratio (outcome->estimates.n_filled, answers->n_persons * answers->n_items);
  measures->implied_right = tailor_ratio (n_agreed, n_checked);
}

gboolean
tailor_outcome_check_offered (const TailorOutcome *outcome,
                              TailorMethodTraits traits,
                              gsize limit,
                              GError **error)
{
  gsize length, n_offered = 0;

  if (!(traits & TAILOR_METHOD_IS_BEST_FORM))
    return TRUE;

  length = MIN (outcome->precalibration->form_length, limit > 0 ? limit : G_MAXSIZE);
  for (gsize i = 0; i < outcome->seen->n_persons; i++)
    n_offered += outcome->n_asked[i] >= OFFERED_SHARE * length;
  if (2 * n_offered > outcome->seen->n_persons)
    return TRUE;

  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                       _ ("Most persons were not offered the items of this form, so these answers "
                          "cannot tell how well it measures."));

  return FALSE;
}

TailorDistribution
tailor_outcome_get_scale (const TailorOutcome *outcome, const TailorCohort *cohort)
{
  return outcome->precalibration == NULL ? cohort->simulation.ability
                                         : (TailorDistribution){ .sd = 1 };
}

double
tailor_outcome_get_mean_length (const TailorOutcome *outcome, const double *criterion)
{
  gsize n_judged = 0, n_responses = 0;

  for (gsize i = 0; i < outcome->seen->n_persons; i++)
    if (!isnan (criterion[i]))
      {
        n_judged++;
        n_responses += outcome->n_asked[i];
      }

  return tailor_ratio (n_responses, n_judged);
}

static double
get_mean_square (const TailorMoments *errors)
{
  return tailor_ratio (errors->squares, errors->n) + errors->mean * errors->mean;
}

static void
measure_errors (const TailorOutcome *outcome, const TailorCohort *cohort, TailorMeasures *measures)
{
  const TailorDistribution scale = tailor_outcome_get_scale (outcome, cohort);
  const TailorDistribution *population = &cohort->simulation.ability;
  TailorMoments errors = { 0 }, by_band[TAILOR_N_ABILITY_BANDS] = { 0 };

  for (gsize i = 0; i < cohort->answers->n_persons; i++)
    {
      const double error =
          scale.mean + scale.sd * outcome->estimates.person_scores[i] - cohort->abilities[i];
      const double band =
          (cohort->abilities[i] - population->mean) / population->sd + TAILOR_N_ABILITY_BANDS / 2.0;

      tailor_moments_add (&errors, error);
      tailor_moments_add (&by_band[(gsize) fmin (fmax (band, 0), TAILOR_N_ABILITY_BANDS - 1)],
                          error);
    }

  measures->bias = tailor_moments_get_mean (&errors);
  measures->rmse = sqrt (get_mean_square (&errors));
  for (gsize band = 0; band < TAILOR_N_ABILITY_BANDS; band++)
    {
      measures->band_bias[band] = tailor_moments_get_mean (&by_band[band]);
      measures->band_mse[band] = get_mean_square (&by_band[band]);
    }
}

/* Overlap is the chance that an item of one person is also among those of another. @counts is room
 * for a number by item. */
static void
measure_exposure (const TailorAnswers *seen, guint32 *counts, TailorMeasures *measures)
{
  guint64 total = 0, n_shared = 0, most = 0, n_unused = 0;

  memset (counts, 0, seen->n_items * sizeof (guint32));
  for (gsize i = 0; i < seen->n_persons; i++)
    for (TailorWalk at = tailor_answers_walk (seen, i); tailor_walk_next (&at);)
      counts[at.item]++;

  for (gsize j = 0; j < seen->n_items; j++)
    {
      total += counts[j];
      n_shared += (guint64) counts[j] * counts[j] - counts[j];
      most = MAX (most, counts[j]);
      n_unused += counts[j] == 0;
    }

  measures->max_exposure = (double) most / seen->n_persons;
  measures->overlap = tailor_ratio (n_shared, total * (seen->n_persons - 1.0));
  measures->unused = (double) n_unused / seen->n_items;
}

/* @positions are NAN for the persons who are not judged. */
static void
measure_persons (const TailorOutcome *outcome,
                 const TailorCohort *cohort,
                 const double *positions,
                 TailorMeasures *measures)
{
  const TailorSets sets = tailor_sets_of_persons (cohort);
  const double *scores = outcome->estimates.person_scores;
  const gsize n_persons = cohort->answers->n_persons;

  measures->responses_per_person = tailor_outcome_get_mean_length (outcome, positions);
  measures->person_validity = tailor_sets_correlate (sets, positions, scores, n_persons);
  if (cohort->held_out != NULL)
    measures->held_out_validity = tailor_sets_correlate (sets, cohort->held_out, scores, n_persons);
}

/* Items without a score are left out, and their @positions become NAN. */
static double
validate_items (const TailorOutcome *outcome, const TailorCohort *cohort, double *positions)
{
  const double *scores = outcome->estimates.item_scores;

  for (gsize j = 0; j < cohort->answers->n_items; j++)
    if (isnan (scores[j]))
      positions[j] = NAN;

  return tailor_sets_correlate (tailor_sets_of_items (cohort), positions, scores,
                                cohort->answers->n_items);
}

static double
log2_factorial (gsize n)
{
  int sign;

  return lgamma_r (n + 1.0, &sign) / G_LN2;
}

/* Neighbours of one kind in the true order cannot be told apart, so a run of k of them leaves k!
 * orders that no answer rules out. */
static void
measure_bounds (const double *positions,
                gsize n_persons,
                gsize n_items,
                guint32 *order,
                TailorMeasures *measures)
{
  const gsize n = n_persons + n_items;
  const double bits = log2_factorial (n);
  double alike = 1, alike_bits = 0;

  tailor_order (positions, n, order);
  for (gsize k = 1, run = 1; k < n; k++)
    {
      const gboolean same_kind = (order[k] < n_persons) == (order[k - 1] < n_persons);

      /* A product, since a branch here would be mispredicted half the time. */
      run = 1 + run * same_kind;
      alike *= run;
      if (alike > 1e200)
        {
          alike_bits += log2 (alike);
          alike = 1;
        }
    }

  measures->sorting_bound = bits / (n_persons * n_items);
  measures->entropy_bound = (bits - alike_bits - log2 (alike)) / (n_persons * n_items);
}

TailorMeasureNeeds
tailor_simulation_provides (const TailorSimulation *simulation, TailorMethodTraits traits)
{
  if (tailor_simulation_is_errorless (simulation))
    return TAILOR_GIVEN_TRUE_SCORES | TAILOR_GIVEN_ERRORLESS_ANSWERS;

  return TAILOR_GIVEN_TRUE_SCORES
         | (traits & TAILOR_METHOD_ESTIMATES_ABILITY ? TAILOR_GIVEN_ABILITY_ESTIMATES : 0);
}

void
tailor_measure (const TailorOutcome *outcome,
                const TailorCohort *cohort,
                TailorMethodTraits traits,
                TailorMeasures *measures)
{
  const gsize n_persons = cohort->answers->n_persons, n_items = cohort->answers->n_items;
  const gsize n = n_persons + n_items;
  const TailorMeasureNeeds given = tailor_simulation_provides (&cohort->simulation, traits);
  double small_values[2 * SMALL];
  guint32 small_order[SMALL];
  g_autofree double *large_values = n > SMALL ? g_new (double, 2 * n) : NULL;
  g_autofree guint32 *large_order = n > SMALL ? g_new (guint32, n) : NULL;
  double *positions = n > SMALL ? large_values : small_values;
  double *scores = positions + n;
  guint32 *order = n > SMALL ? large_order : small_order;

  tailor_measures_reset (measures);
  measures->cpu_seconds = outcome->cpu_seconds;
  measure_cells (outcome, cohort->answers, measures);
  measure_exposure (outcome->seen, order, measures);

  /* The bounds are those of the whole true order, whoever is judged. */
  if (cohort->abilities != NULL && given & TAILOR_GIVEN_ERRORLESS_ANSWERS)
    {
      tailor_cohort_get_positions (cohort, positions);
      measure_bounds (positions, n_persons, n_items, order, measures);
    }

  tailor_cohort_get_judged_positions (cohort, positions);
  measure_persons (outcome, cohort, positions, measures);
  measures->item_validity = validate_items (outcome, cohort, positions + n_persons);
  if (cohort->abilities == NULL)
    return;

  memcpy (scores, outcome->estimates.person_scores, n_persons * sizeof (double));
  memcpy (scores + n_persons, outcome->estimates.item_scores, n_items * sizeof (double));
  measures->tau_b = tailor_tau_b (positions, scores, n);
  if (given & TAILOR_GIVEN_ABILITY_ESTIMATES)
    measure_errors (outcome, cohort, measures);
}
