#include "forms/efficiency/tailor-efficiency-passages.h"

#include "core/tailor-statistics.h"

/* The variance of the 99 percentiles of a standard normal distribution. */
#define VARIANCE_OF_PERCENTILES 0.922

/* A change of a test's information by less than this share is not worth allowing for. */
#define NEGLIGIBLE 0.02
/* The formula treats the curves as lines over the reach of a passage's effect, and so errs in e by
 * about this share. */
#define FORMULA_ERROR 0.1
/* The information of one good item. */
#define ITEM_INFORMATION 0.3

typedef struct
{
  double excess;    /* e */
  double inflation; /* f */
} Correction;

/* Returns: (transfer full): by column of the pool, the weight of each item in the ability that a
 * calibration finds for the persons who took @form. Items count roughly as their loadings. */
static double *
weigh_calibrated_items (const TailorFormPair *pair,
                        const TailorForm *form,
                        const TailorPassageEffects *effects)
{
  double *weights = g_new0 (double, pair->pool->n_items);

  if (pair->groups == TAILOR_GROUPS_SAME)
    memcpy (weights, effects->loadings, pair->pool->n_items * sizeof (double));
  for (gsize j = 0; j < form->answers->n_items; j++)
    weights[form->columns[j]] = effects->loadings[form->columns[j]];

  return weights;
}

/* What passes for ability is a weighted score S: the test's own, or the calibration's. The test's
 * apparent true variance is Cov² (test, S) / Var (S), and passages inflate both terms. */
static Correction
find_correction (const TailorEfficiencyProblem *problem,
                 const TailorPassageEffects *effects,
                 TailorTestSide side,
                 const guint32 *items,
                 gboolean calibrated)
{
  const TailorForm *form = &problem->pair->forms[side];
  g_autofree double *test = g_new0 (double, problem->pair->pool->n_items);
  g_autofree double *pooled =
      calibrated ? weigh_calibrated_items (problem->pair, form, effects) : NULL;
  const double *ability = calibrated ? pooled : test;
  double shared;

  for (gsize j = 0; j < problem->tests[side].subset.n_items; j++)
    test[form->columns[items[j]]] = 1;
  shared = 1 + fmax (tailor_passage_effects_get_excess (effects, test, ability), 0);

  return (Correction){
    .excess = fmax (tailor_passage_effects_get_excess (effects, test, test), 0),
    .inflation = shared * shared
                 / (1 + fmax (tailor_passage_effects_get_excess (effects, ability, ability), 0)),
  };
}

/* The place of @ability among the curve's rising abilities, for tailor_curve_interpolate(). */
static double
locate_ability (const TailorEfficiencyCurve *curve, double ability)
{
  const double *abilities = curve->ability;
  gsize left = 0;

  while (left + 2 < TAILOR_PERCENTILES && abilities[left + 1] < ability)
    left++;

  return left + (ability - abilities[left]) / fmax (abilities[left + 1] - abilities[left], 1e-12);
}

/* True abilities spread less than apparent ones, so each percentile reads the curve as found nearer
 * to the mean. */
static void
correct_test (TailorEfficiencyCurve *curve, TailorTestSide side, const Correction *correction)
{
  const TailorEfficiencyCurve found = *curve;
  const double f = correction->inflation;
  TailorMoments abilities = { 0 };
  double noise;

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    tailor_moments_add (&abilities, found.ability[i]);
  noise = correction->excess * abilities.squares / TAILOR_PERCENTILES / VARIANCE_OF_PERCENTILES;

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      const double place =
          locate_ability (&found, abilities.mean + (found.ability[i] - abilities.mean) / sqrt (f));
      const double information =
          tailor_curve_interpolate (found.information[side], TAILOR_PERCENTILES, place) / f;
      const double fisher =
          tailor_curve_interpolate (found.fisher[side], TAILOR_PERCENTILES, place) / f;

      curve->true_score[side][i] =
          tailor_curve_interpolate (found.true_score[side], TAILOR_PERCENTILES, place);
      curve->error[side][i] =
          tailor_curve_interpolate (found.error[side], TAILOR_PERCENTILES, place)
          * sqrt (1 + noise * information);
      curve->information[side][i] = information / (1 + noise * information);
      curve->fisher[side][i] = fisher / (1 + noise * fisher);
    }
}

void
tailor_efficiency_allow_for_passages (const TailorEfficiencyProblem *problem,
                                      const GArray *folds,
                                      const double *weights,
                                      gboolean calibrated,
                                      TailorRandom *random,
                                      TailorEfficiencyCurve *curve,
                                      double *excess)
{
  g_autoptr (TailorPassageEffects) effects =
      tailor_passage_effects_new (problem->passages, weights);
  const double scale = random != NULL ? exp (FORMULA_ERROR * tailor_random_normal (random)) : 1;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      Correction mean = { 0 };

      if (problem->pair->forms[side].answers == NULL)
        continue;

      for (gsize f = 0; f < folds->len; f++)
        {
          const Correction own = find_correction (
              problem, effects, side, g_array_index (folds, TailorEfficiencyFold, f).items[side],
              calibrated);

          mean.excess += scale * own.excess / folds->len;
          mean.inflation += own.inflation / folds->len;
        }
      correct_test (curve, side, &mean);
      excess[side] = mean.excess;
    }

  tailor_curve_divide (curve);
}

gboolean
tailor_efficiency_passages_matter (const TailorEfficiencyProblem *problem)
{
  g_autoptr (TailorPassageEffects) effects = tailor_passage_effects_new (problem->passages, NULL);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorEfficiencyTest *test = &problem->tests[side];

      if (problem->pair->forms[side].answers != NULL
          && find_correction (problem, effects, side, test->items, FALSE).excess
                     * (1 + ITEM_INFORMATION * test->subset.n_items)
                 > NEGLIGIBLE)
        return TRUE;
    }

  return FALSE;
}
