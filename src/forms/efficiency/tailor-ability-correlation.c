#include "forms/efficiency/tailor-ability-correlation.h"

#include "core/tailor-statistics.h"

/* Returns: (transfer full): each person's number right on one test. */
static double *
score_persons (const TailorEfficiencyProblem *problem, TailorTestSide side)
{
  const TailorAnswers *answers = problem->pair->forms[side].filled;
  g_autofree guint64 *mask = g_new0 (guint64, answers->stride);
  double *scores = g_new (double, answers->n_persons);

  for (gsize j = 0; j < problem->tests[side].subset.n_items; j++)
    tailor_bits_set (mask, problem->tests[side].items[j]);
  for (gsize i = 0; i < answers->n_persons; i++)
    scores[i] =
        tailor_bits_count_both (tailor_answers_right_row (answers, i), mask, answers->stride);

  return scores;
}

static double
get_reliability (const TailorEfficiencyEstimate *estimate, TailorTestSide side)
{
  double error_variance = 0;

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    error_variance += pow (estimate->curve.error[side][i], 2) / TAILOR_PERCENTILES;

  return 1 - error_variance / tailor_scores_get_moments (estimate->scores[side]).variance;
}

TailorAbilityCorrelation
tailor_find_ability_correlation (const TailorEfficiencyEstimate *estimate)
{
  const TailorFormPair *pair = estimate->problem->pair;
  const TailorEfficiencyCurve *curve = &estimate->curve;
  g_autofree double *y = NULL;
  g_autofree double *x = NULL;
  double observed, implied;

  if (pair->groups != TAILOR_GROUPS_SAME || pair->forms[TAILOR_Y].filled == NULL
      || pair->forms[TAILOR_X].filled == NULL)
    return (TailorAbilityCorrelation){ NAN, NAN };

  y = score_persons (estimate->problem, TAILOR_Y);
  x = score_persons (estimate->problem, TAILOR_X);
  observed = tailor_pearson (y, x, pair->n_persons);
  implied =
      tailor_pearson (curve->true_score[TAILOR_Y], curve->true_score[TAILOR_X], TAILOR_PERCENTILES)
      * sqrt (get_reliability (estimate, TAILOR_Y) * get_reliability (estimate, TAILOR_X));

  return (TailorAbilityCorrelation){ observed / implied,
                                     (1 - observed * observed) / sqrt (pair->n_persons) / implied };
}
