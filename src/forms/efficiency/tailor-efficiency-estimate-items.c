#include "forms/efficiency/tailor-efficiency-estimate-private.h"

#include <gsl/gsl_cdf.h>

#include "core/tailor-statistics.h"
#include "forms/tailor-information.h"
#include "irt/tailor-linking.h"

/* Puts the bank of @side on the scale of the other, by giving their common items the same mean
 * difficulty and the same geometric mean slope. */
static void
link_banks (TailorBank **banks, TailorTestSide side, const GArray *common)
{
  const TailorTestSide other = tailor_side_get_other (side);
  TailorMoments ratios = { 0 };
  TailorMoments difficulties[TAILOR_SIDES] = { 0 };
  g_autoptr (TailorBank) unlinked = banks[side];
  double stretch;

  for (gsize c = 0; c < common->len; c++)
    {
      const guint32 *pair = g_array_index (common, TailorIndexPair, c);
      const TailorItem *own = &banks[side]->items[pair[side]];
      const TailorItem *target = &banks[other]->items[pair[other]];

      if (!(own->a > 0 && target->a > 0))
        continue;
      tailor_moments_add (&ratios, log (own->a / target->a));
      tailor_moments_add (&difficulties[side], own->b);
      tailor_moments_add (&difficulties[other], target->b);
    }

  stretch = exp (tailor_moments_get_mean (&ratios));
  banks[side] = tailor_link_convert_bank (
      (TailorLink){ stretch, tailor_moments_get_mean (&difficulties[other])
                                 - stretch * tailor_moments_get_mean (&difficulties[side]) },
      unlinked);
}

/* Fills @banks with the items that each form is chosen from, on one scale. A standard test has
 * none. */
static void
gather_banks (const TailorEfficiencyProblem *problem,
              const TailorCalibration *calibration,
              TailorBank **banks)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorForm *form = &problem->pair->forms[side];

      if (form->answers != NULL)
        banks[side] = tailor_bank_select (calibration->bank, form->columns, form->answers->n_items);
      else if (form->bank != NULL)
        {
          banks[side] = tailor_bank_new (form->bank->n_items);
          tailor_bank_assign (banks[side], form->bank);
        }
    }

  if (problem->pair->groups == TAILOR_GROUPS_DIFFERENT && problem->pair->memberships == NULL)
    link_banks (banks, problem->pair->forms[TAILOR_Y].bank != NULL ? TAILOR_Y : TAILOR_X,
                problem->pair->common);
}

/* Fills @tests with the items of each test. With @settle, completes the standard test first. */
static void
gather_tests (TailorEfficiencyEstimate *self,
              const TailorCalibration *calibration,
              guint32 *const *items,
              gboolean settle,
              TailorBank **tests)
{
  const TailorEfficiencyTest *chosen = self->problem->tests;
  TailorBank *banks[TAILOR_SIDES] = { NULL };

  gather_banks (self->problem, calibration, banks);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (banks[side] != NULL)
      {
        tests[side] = tailor_bank_select (banks[side], items[side], chosen[side].subset.n_items);
        tailor_bank_unref (banks[side]);
      }

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (tailor_subset_is_standard (&chosen[side].subset))
      {
        if (settle)
          {
            self->standard = chosen[side].subset;
            tailor_subset_complete (&self->standard, tests[tailor_side_get_other (side)]);
          }
        tests[side] = tailor_subset_new_standard (&self->standard);
      }
}

/* Formulas 7 and 5 at the percentiles of the calibration's first group, or else of a standard
 * normal. */
static void
get_curve (TailorEfficiencyEstimate *self,
           const TailorCalibration *calibration,
           guint32 *const *items,
           gboolean settle,
           TailorEfficiencyCurve *curve)
{
  TailorBank *tests[TAILOR_SIDES] = { NULL };

  gather_tests (self, calibration, items, settle, tests);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    curve->ability[i] =
        calibration != NULL
            ? tailor_calibration_get_quantile (calibration, 0, tailor_curve_share (i))
            : gsl_cdf_ugaussian_Pinv (tailor_curve_share (i));

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      TailorInformation at[TAILOR_PERCENTILES];

      tailor_information_along (tests[side], NULL, 0, curve->ability, TAILOR_PERCENTILES, at);
      for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
        {
          curve->true_score[side][i] = at[i].true_score;
          curve->error[side][i] = sqrt (at[i].variance);
          curve->information[side][i] = at[i].number_right;
          curve->fisher[side][i] = at[i].fisher;
        }
    }
  tailor_curve_divide (curve);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    tailor_bank_unref (tests[side]);
}

static TailorCalibration *
calibrate_pool (const TailorEfficiencyProblem *problem, TailorContext *context, GError **error)
{
  g_autofree gint8 *kinds = tailor_efficiency_problem_new_kinds (problem, NULL);
  TailorCalibrationOptions options = tailor_efficiency_problem_get_options (problem, kinds);

  options.details = TRUE;

  return tailor_calibrate (problem->pair->pool, &options, context, error);
}

/* Calibrates one fold under the model of the @whole pool, or from @start (nullable). Other persons
 * chose the fold's items, so each of its tests can have priors of its own. */
static TailorCalibration *
calibrate_fold (const TailorEfficiencyProblem *problem,
                const TailorEfficiencyFold *fold,
                const TailorCalibration *whole,
                const TailorCalibration *start,
                TailorContext *context,
                GError **error)
{
  g_autofree gint8 *kinds = tailor_efficiency_problem_new_kinds (problem, fold->items);
  TailorCalibrationOptions options = tailor_efficiency_problem_get_options (problem, kinds);

  options.model = whole->model;
  options.points_model = whole->points_model;
  options.form = whole->form;
  options.weights = fold->weights;
  options.start = start;
  /* Separate groups' scales approach each other in small steps. A rough fit would stop near its
   * start, and leave the band too narrow. */
  options.rough = problem->pair->groups == TAILOR_GROUPS_SAME;

  return tailor_calibrate (problem->pair->pool, &options, context, error);
}

/* The prior pulls each slope towards the others, so resampled slopes vary less than the true ones
 * may lie away. With standard error e and a spread τ of the true slopes, e⁴ / τ² is missing from
 * their variance; this adds it. */
static void
loosen_slopes (TailorBank *bank, const TailorCalibration *origin, TailorRandom *random)
{
  TailorMoments slopes = { 0 };
  TailorMoments variances = { 0 };
  double spread;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      tailor_moments_add (&slopes, origin->bank->items[j].a);
      tailor_moments_add (&variances, pow (origin->errors[j].a, 2));
    }
  spread = sqrt (pow (tailor_moments_get_sd (&slopes), 2) + variances.mean);

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const double error = origin->errors[j].a;
      const TailorItem old = bank->items[j];
      TailorItem item = old;
      double thresholds[TAILOR_MAX_CATEGORIES];

      if (!(error > 0))
        continue;

      /* The intercepts stay. */
      item.a += error * fmin (error / spread, 1) * tailor_random_normal (random);
      item.b = old.a * old.b / item.a;
      for (guint k = 0; k < old.n_thresholds; k++)
        thresholds[k] = old.a * old.thresholds[k] / item.a;
      item.thresholds = old.n_thresholds > 0 ? thresholds : NULL;
      tailor_bank_set_item (bank, j, &item);
    }
}

static gboolean
check_reliabilities (const TailorEfficiencyEstimate *self, GError **error)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      TailorMoments scores = { 0 };
      double errors = 0;

      for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
        {
          tailor_moments_add (&scores, self->curve.true_score[side][i]);
          errors += pow (self->curve.error[side][i], 2);
        }
      if (self->problem->pair->forms[side].answers != NULL
          && !tailor_check_reliability (scores.squares / (scores.squares + errors), side, error))
        return FALSE;
    }

  return TRUE;
}

/* Sets the curve to the mean of the folds' curves. */
static gboolean
rate_folds (TailorEfficiencyEstimate *self,
            const GArray *folds,
            const TailorEfficiencyEstimate *origin,
            TailorRandom *random,
            TailorContext *context,
            GError **error)
{
  const TailorCalibration *whole = origin != NULL ? origin->calibration : self->calibration;

  self->fold_calibrations =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_calibration_free);
  for (gsize f = 0; f < folds->len; f++)
    {
      const TailorEfficiencyFold *fold = &g_array_index (folds, TailorEfficiencyFold, f);
      const TailorCalibration *start = NULL;
      TailorCalibration *calibration;
      TailorEfficiencyCurve curve;

      if (origin != NULL)
        start = origin->fold_calibrations != NULL ? origin->fold_calibrations->pdata[f] : whole;
      calibration = calibrate_fold (self->problem, fold, whole, start, context, error);
      if (calibration == NULL)
        return FALSE;

      g_ptr_array_add (self->fold_calibrations, calibration);
      if (random != NULL)
        loosen_slopes (calibration->bank, whole, random);
      get_curve (self, calibration, fold->items, FALSE, &curve);
      tailor_curve_blend (&self->curve, &curve, 1.0 / (f + 1));
    }

  return TRUE;
}

gboolean
tailor_efficiency_estimate_by_items (TailorEfficiencyEstimate *self,
                                     const GArray *folds,
                                     const TailorEfficiencyEstimate *origin,
                                     TailorRandom *random,
                                     TailorContext *context,
                                     GError **error)
{
  const TailorEfficiencyProblem *problem = self->problem;
  guint32 *const items[] = { problem->tests[TAILOR_Y].items, problem->tests[TAILOR_X].items };

  if (origin != NULL)
    {
      self->standard = origin->standard;
      return rate_folds (self, folds, origin, random, context, error);
    }

  if (problem->pair->pool != NULL)
    {
      self->calibration = calibrate_pool (problem, context, error);
      if (self->calibration == NULL)
        return FALSE;
    }
  get_curve (self, self->calibration, items, TRUE, &self->curve);
  if (!check_reliabilities (self, error))
    return FALSE;

  return folds->len == 1 || rate_folds (self, folds, NULL, NULL, context, error);
}
