#include "tailoring/tailor-measures.h"

#include "core/tailor-statistics.h"

/* Cohorts of up to this many persons and items are measured on the stack. */
#define SMALL 256

void
tailor_cohort_get_positions (const TailorCohort *cohort, double *positions)
{
  const TailorAnswers *answers = cohort->answers;
  g_autoptr (TailorAnswers) by_item = NULL;

  if (cohort->abilities != NULL)
    {
      memcpy (positions, cohort->abilities, answers->n_persons * sizeof (double));
      for (gsize j = 0; j < answers->n_items; j++)
        positions[answers->n_persons + j] = tailor_item_position (&cohort->bank->items[j]);
      return;
    }

  by_item = tailor_answers_transpose (answers);
  tailor_answers_get_shares (answers, TAILOR_RIGHT, positions);
  tailor_answers_get_shares (by_item, TAILOR_WRONG, positions + answers->n_persons);
}

static void
measure_cells (const TailorOutcome *outcome, const TailorAnswers *answers, TailorMeasures *measures)
{
  const TailorAnswers *relations = outcome->estimates.relations;
  gsize n_available = 0, n_filled = 0, n_checked = 0, n_agreed = 0, n_tested = 0;

  for (gsize w = 0; w < answers->n_persons * answers->stride; w++)
    {
      const guint64 available = answers->right[w] | answers->wrong[w];
      const guint64 filled = relations->right[w] | relations->wrong[w];
      const guint64 checked =
          available & filled & ~(outcome->seen->right[w] | outcome->seen->wrong[w]);

      n_available += tailor_bits_count_word (available);
      n_filled += tailor_bits_count_word (filled);
      n_checked += tailor_bits_count_word (checked);
      n_agreed += tailor_bits_count_word (checked & ~(relations->right[w] ^ answers->right[w]));
    }
  for (gsize i = 0; i < answers->n_persons; i++)
    n_tested += outcome->n_asked[i] > 0;

  measures->responses = outcome->totals[outcome->n_rounds].n_responses;
  measures->responses_per_person = tailor_ratio (measures->responses, n_tested);
  measures->share_asked = tailor_ratio (measures->responses, n_available);
  measures->fill = tailor_ratio (n_filled, answers->n_persons * answers->n_items);
  measures->implied_right = tailor_ratio (n_agreed, n_checked);
}

static void
measure_errors (const double *estimates, const double *abilities, gsize n, TailorMeasures *measures)
{
  TailorMoments errors = { 0 };

  for (gsize i = 0; i < n; i++)
    tailor_moments_add (&errors, estimates[i] - abilities[i]);

  measures->bias = tailor_moments_get_mean (&errors);
  measures->rmse = sqrt (tailor_ratio (errors.squares, errors.n) + errors.mean * errors.mean);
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
      run = 1 + run * ((order[k] < n_persons) == (order[k - 1] < n_persons));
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

void
tailor_measure (const TailorOutcome *outcome,
                const TailorCohort *cohort,
                TailorMethodTraits traits,
                TailorMeasures *measures)
{
  const gsize n_persons = cohort->answers->n_persons, n_items = cohort->answers->n_items;
  const gsize n = n_persons + n_items;
  double small_values[2 * SMALL];
  guint32 small_order[SMALL];
  g_autofree double *large_values = n > SMALL ? g_new (double, 2 * n) : NULL;
  g_autofree guint32 *large_order = n > SMALL ? g_new (guint32, n) : NULL;
  double *positions = n > SMALL ? large_values : small_values;
  double *scores = positions + n;

  *measures = (TailorMeasures){
    .tau_b = NAN, .bias = NAN, .rmse = NAN, .sorting_bound = NAN, .entropy_bound = NAN
  };
  measure_cells (outcome, cohort->answers, measures);

  tailor_cohort_get_positions (cohort, positions);
  memcpy (scores, outcome->estimates.person_scores, n_persons * sizeof (double));
  memcpy (scores + n_persons, outcome->estimates.item_scores, n_items * sizeof (double));
  measures->person_validity = tailor_spearman (positions, scores, n_persons);
  measures->item_validity = tailor_spearman (positions + n_persons, scores + n_persons, n_items);
  if (cohort->abilities == NULL)
    return;

  measures->tau_b = tailor_tau_b (positions, scores, n);
  if (cohort->simulation.model == TAILOR_MODEL_GUTTMAN)
    measure_bounds (positions, n_persons, n_items, n > SMALL ? large_order : small_order, measures);
  else if (traits & TAILOR_METHOD_ESTIMATES_ABILITY)
    measure_errors (scores, positions, n_persons, measures);
}

typedef struct
{
  const TailorAnswers *answers;
  const double *positions;
  const double *position_ranks;
  gsize n_positions;
  double length;
  const TailorSeed *seed;
  double *validities;
} FixedDraws;

/* Spearman's correlation of the share right on @form with the positions. Where nobody lacks an
 * answer, the scores are whole numbers and are ranked by counting. */
static double
form_validity (const FixedDraws *draws, const guint64 *form, gsize length, double *scores)
{
  const TailorAnswers *answers = draws->answers;
  g_autofree double *rank_of = g_new0 (double, length + 1);
  gboolean complete = draws->n_positions == answers->n_persons;
  double below = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      gsize right = 0, wrong = 0;

      for (gsize w = 0; w < answers->stride; w++)
        {
          right += tailor_bits_count_word (tailor_answers_right_row (answers, i)[w] & form[w]);
          wrong += tailor_bits_count_word (tailor_answers_wrong_row (answers, i)[w] & form[w]);
        }
      scores[i] = right + wrong == length ? right : tailor_ratio (right * length, right + wrong);
      complete &= right + wrong == length;
      rank_of[right]++;
    }
  if (!complete)
    return tailor_spearman (draws->positions, scores, answers->n_persons);

  for (gsize score = 0; score <= length; score++)
    {
      below += rank_of[score];
      rank_of[score] = below - rank_of[score] / 2;
    }
  for (gsize i = 0; i < answers->n_persons; i++)
    scores[i] = rank_of[(gsize) scores[i]];

  return tailor_pearson (draws->position_ranks, scores, answers->n_persons);
}

static void
draw_fixed_tests (gsize first, gsize end, guint worker, gpointer user_data)
{
  const FixedDraws *draws = user_data;
  const TailorAnswers *answers = draws->answers;
  const gsize length = (gsize) draws->length;
  g_autofree guint32 *items = g_new (guint32, answers->n_items);
  g_autofree guint64 *form = g_new (guint64, answers->stride);
  g_autofree double *scores = g_new (double, answers->n_persons);

  for (gsize draw = first; draw < end; draw++)
    {
      TailorRandom random;

      tailor_random_init (&random, draws->seed, TAILOR_PURPOSE_FIXED_TEST, draw + 1);
      tailor_random_sample (&random, items, answers->n_items, length + 1);
      memset (form, 0, answers->stride * sizeof (guint64));
      for (gsize j = 0; j < length; j++)
        tailor_bits_set (form, items[j]);
      draws->validities[draw] = form_validity (draws, form, length, scores);
      if (draws->length > length)
        {
          tailor_bits_set (form, items[length]);
          draws->validities[draw] +=
              (draws->length - length)
              * (form_validity (draws, form, length + 1, scores) - draws->validities[draw]);
        }
    }
}

double
tailor_fixed_validity (const TailorAnswers *answers,
                       const double *positions,
                       double length,
                       guint n_draws,
                       const TailorSeed *seed,
                       TailorContext *context)
{
  g_autofree double *ranks = g_new (double, answers->n_persons);
  g_autofree double *validities = g_new0 (double, n_draws);
  FixedDraws draws = { answers,
                       positions,
                       ranks,
                       tailor_rank (positions, answers->n_persons, ranks),
                       CLAMP (length, 1, answers->n_items),
                       seed,
                       validities };
  TailorMoments moments = { 0 };

  if (isnan (length))
    return NAN;

  tailor_parallel_for (context, n_draws, 1 + 4096 / answers->n_persons, draw_fixed_tests, &draws);
  for (guint draw = 0; draw < n_draws; draw++)
    tailor_moments_add (&moments, validities[draw]);

  return tailor_moments_get_mean (&moments);
}
