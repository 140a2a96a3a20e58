#include "forms/efficiency/tailor-efficiency-estimate-private.h"

#include <glib/gi18n.h>

#include "forms/efficiency/tailor-efficiency-passages.h"

/* Folds for items that the data choose. By items, each is calibrated by itself, so there are few.
 */
#define SCORED_FOLDS 5
#define CALIBRATED_FOLDS 2

#define MIN_RELIABILITY 0.2
#define MIN_PERSONS 30
#define MIN_SCORED_ITEMS 5
#define MIN_CALIBRATED_ITEMS 3
/* A percentile has a value only with this many persons beyond it. */
#define MIN_BEYOND 5
/* By scores, both true scores must also be this many points clear of none and of all right. */
#define MIN_CLEARANCE 0.2
/* An efficiency past this ratio says only that one test has stopped measuring. */
#define MAX_RATIO 1000

static gboolean
check_size (const TailorEfficiencyProblem *problem,
            TailorTestSide side,
            TailorEfficiencyMethod method,
            GError **error)
{
  const guint least =
      method == TAILOR_EFFICIENCY_BY_ITEMS ? MIN_CALIBRATED_ITEMS : MIN_SCORED_ITEMS;
  const double n_persons = tailor_form_get_n_persons (&problem->pair->forms[side]);
  const guint n_items = problem->tests[side].subset.n_items;

  if (n_persons < MIN_PERSONS)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
          ngettext ("Test %s has %'u person, too few to support a curve: it takes at least %d.",
                    "Test %s has %'u persons, too few to support a curve: it takes at least %d.",
                    (guint) n_persons),
          tailor_side_get_name (side), (guint) n_persons, MIN_PERSONS);
      return FALSE;
    }

  if (isfinite (n_persons) && n_items < least)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
          ngettext (
              "Test %s has %u item, too few to support a curve: this method takes at least %u.",
              "Test %s has %u items, too few to support a curve: this method takes at least %u.",
              n_items),
          tailor_side_get_name (side), n_items, least);
      return FALSE;
    }

  return TRUE;
}

gboolean
tailor_efficiency_estimate_check_size (const TailorEfficiencyProblem *problem,
                                       TailorEfficiencyMethod method,
                                       GError **error)
{
  return check_size (problem, TAILOR_Y, method, error)
         && check_size (problem, TAILOR_X, method, error);
}

gboolean
tailor_check_reliability (double reliability, TailorTestSide side, GError **error)
{
  if (reliability > MIN_RELIABILITY)
    return TRUE;

  g_set_error (
      error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
      _ ("The scores on test %s vary hardly more than chance would make them, so it tells these "
         "persons apart nowhere and has no curve. Check the key, or use more items."),
      tailor_side_get_name (side));

  return FALSE;
}

static gboolean
is_supported (const TailorEfficiencyEstimate *self, TailorTestSide side, gsize i)
{
  const TailorForm *form = &self->problem->pair->forms[side];
  const double *scores = self->curve.true_score[side];
  const double share = tailor_curve_share (i);
  const double n_persons = tailor_form_get_n_persons (form);
  const gsize left = MIN (i, TAILOR_PERCENTILES - 2);
  /* Item parameters say how a test behaves at its ends; its scores do not. */
  const gboolean clear =
      self->method == TAILOR_EFFICIENCY_BY_ITEMS
      || fmin (scores[i], self->problem->tests[side].subset.n_items - scores[i]) >= MIN_CLEARANCE;

  return clear && scores[left + 1] > scores[left]
         && fmin (share, 1 - share) * n_persons > MIN_BEYOND - 1e-9;
}

/* Takes out what the data do not support, and fails if that is everything. */
static gboolean
trim (TailorEfficiencyEstimate *self, GError **error)
{
  double *log_re = self->curve.log_re;

  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    if (!(fabs (log_re[i]) < log (MAX_RATIO)) || !is_supported (self, TAILOR_Y, i)
        || !is_supported (self, TAILOR_X, i))
      log_re[i] = NAN;

  if (!isnan (tailor_curve_central_mean (log_re)))
    return TRUE;

  g_set_error_literal (
      error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
      _ ("There is no level of ability at which both tests tell persons apart, so there is no "
         "curve. Check the key, and that both tests suit these persons."));

  return FALSE;
}

/* Fills in the curve from the persons of @weights. The other arguments are as in
 * tailor-efficiency-estimate-private.h. */
static gboolean
find_curve (TailorEfficiencyEstimate *self,
            const double *weights,
            const TailorEfficiencyEstimate *origin,
            TailorRandom *random,
            TailorContext *context,
            GError **error)
{
  const gboolean by_items = self->method == TAILOR_EFFICIENCY_BY_ITEMS;
  g_autoptr (GArray) folds = tailor_efficiency_folds_new (
      self->problem, weights, by_items ? CALIBRATED_FOLDS : SCORED_FOLDS, context);
  const gboolean done =
      tailor_context_check (context, error)
      && (by_items
              ? tailor_efficiency_estimate_by_items (self, folds, origin, random, context, error)
              : tailor_efficiency_estimate_by_scores (self, folds, origin, random, error));

  if (done && self->problem->passages != NULL)
    {
      const double before = tailor_curve_central_mean (self->curve.log_re);

      tailor_efficiency_allow_for_passages (self->problem, folds, weights, by_items, random,
                                            &self->curve, self->passage_excess);
      self->passage_shift = tailor_curve_central_mean (self->curve.log_re) - before;
    }

  return done;
}

TailorEfficiencyEstimate *
tailor_efficiency_estimate_new (const TailorEfficiencyProblem *problem,
                                TailorEfficiencyMethod method,
                                TailorContext *context,
                                GError **error)
{
  g_autoptr (TailorEfficiencyEstimate) self = g_new0 (TailorEfficiencyEstimate, 1);
  g_autofree double *weights = tailor_form_pair_new_weights (problem->pair, 1);

  self->problem = problem;
  self->method = method;
  if (!find_curve (self, weights, NULL, NULL, context, error) || !trim (self, error))
    return NULL;

  return g_steal_pointer (&self);
}

void
tailor_efficiency_estimate_free (TailorEfficiencyEstimate *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    tailor_scores_free (self->scores[side]);
  tailor_true_scores_free (self->fit);
  g_clear_pointer (&self->fold_calibrations, g_ptr_array_unref);
  g_clear_pointer (&self->calibration, tailor_calibration_free);
  g_free (self);
}

gboolean
tailor_efficiency_estimate_replicate (const TailorEfficiencyEstimate *self,
                                      gsize index,
                                      TailorContext *context,
                                      TailorEfficiencyCurve *curve)
{
  g_autoptr (TailorEfficiencyEstimate) replicate = g_new0 (TailorEfficiencyEstimate, 1);
  g_autofree double *weights = NULL;
  TailorRandom random;
  gboolean done;

  replicate->problem = self->problem;
  replicate->method = self->method;
  tailor_random_init (&random, &self->problem->seed, TAILOR_PURPOSE_BOOTSTRAP, index);
  weights = tailor_form_pair_draw_weights (self->problem->pair, 1, &random);

  done = find_curve (replicate, weights, self, &random, context, NULL);
  *curve = replicate->curve;

  return done;
}
