/* `efficiency`: which of two tests measures better, and for whom (Lord 1973). */

#include <glib/gi18n.h>

#include "commands/efficiency/tailor-findings.h"
#include "core/tailor-statistics.h"
#include "forms/tailor-information.h"

/* Past this share of missing answers, a number-right score would owe too much to a model. */
#define MAX_MISSING 0.3
/* With fewer items, formula 16 is too rough to be the main curve where formula 7 can be had. */
#define SHORT_TEST 15

static void
clear_findings (TailorFindings *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    g_clear_pointer (&self->sources[side], tailor_dataset_unref);
  g_clear_pointer (&self->cohort, tailor_cohort_unref);
  g_clear_pointer (&self->main, tailor_estimate_free);
  g_clear_pointer (&self->other, tailor_estimate_free);
  tailor_form_pair_free (self->comparison);
  g_ptr_array_unref (self->notes);
  g_free (self->band);
  g_free (self->drift);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorFindings, clear_findings)

/* Returns why the data rule out @estimator, or NULL if they do not. */
static const char *
find_objection (const TailorFormPair *comparison, TailorEstimator estimator)
{
  const gboolean by_items = estimator == TAILOR_ESTIMATOR_ITEMS;

  if (!by_items && comparison->groups == TAILOR_GROUPS_DIFFERENT)
    return _ ("Formula 16 needs the same or equivalent groups: it would mistake a difference "
              "between the groups for one between the tests. With response files that have common "
              "items, choose the method “Items” (--method items).");

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorForm *form = &comparison->forms[side];

      if (by_items && form->table != NULL)
        return _ ("A score table has no items to calibrate. Choose the method “Scores” (--method "
                  "scores), with a score "
                  "table or a response file for each test.");
      if (!by_items && form->table == NULL && form->answers == NULL)
        return _ ("An item bank or a standard test has no scores. Choose the method “Items” "
                  "(--method items), with a bank "
                  "or a response file for each real test.");
      if (!by_items && tailor_form_get_missing_share (form) > MAX_MISSING)
        /* xgettext:no-c-format */
        return _ ("More than 30% of the answers are missing, too many to form number-right scores. "
                  "Choose the method “Items” (--method items), which needs none.");
    }

  return NULL;
}

static gboolean
check_method (const TailorFormPair *comparison, TailorEstimator estimator, GError **error)
{
  const char *objection = find_objection (comparison, estimator);

  if (objection != NULL)
    g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED, objection);

  return objection == NULL;
}

static TailorEstimator
choose_method (const TailorFindings *self)
{
  const int given = tailor_settings_get_choice (self->request->settings, "method");
  const TailorForm *forms = self->comparison->forms;

  if (given != TAILOR_CHOICE_UNSET)
    return given;
  if (find_objection (self->comparison, TAILOR_ESTIMATOR_ITEMS) != NULL)
    return TAILOR_ESTIMATOR_SCORES;
  if (find_objection (self->comparison, TAILOR_ESTIMATOR_SCORES) != NULL
      || MIN (forms[TAILOR_Y].subset.n_items, forms[TAILOR_X].subset.n_items) < SHORT_TEST)
    return TAILOR_ESTIMATOR_ITEMS;

  return TAILOR_ESTIMATOR_SCORES;
}

static gboolean
prepare (TailorFindings *self, TailorContext *context, GError **error)
{
  TailorFormPair *comparison = self->comparison;

  comparison->model = tailor_settings_get_choice (self->request->settings, "model");
  comparison->plain_k = tailor_settings_get_flag (self->request->settings, "plain-k");
  comparison->seed = tailor_request_get_seed (self->request);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    self->lowest[i] = self->highest[i] = self->truth[i] = NAN;

  return tailor_findings_load_sources (self, context, error)
         && tailor_findings_settle_persons (self, error)
         && tailor_findings_settle_subsets (self, error)
         && check_method (comparison, choose_method (self), error)
         && tailor_findings_settle_common_items (self, error)
         && tailor_form_pair_pool (comparison, error);
}

static TailorEstimate *
estimate (TailorFindings *self, TailorEstimator estimator, TailorContext *context, GError **error)
{
  if (!tailor_estimate_check_size (self->comparison, estimator, error))
    return NULL;
  if (estimator != TAILOR_ESTIMATOR_ITEMS
      && !tailor_form_pair_fill (self->comparison, context, error))
    return NULL;

  return tailor_estimate_new (self->comparison, estimator, context, error);
}

/* Formula 7 with the true parameters, at the percentiles of the true abilities. */
static void
find_truth (TailorFindings *self)
{
  const TailorForm *forms = self->comparison->forms;
  const gsize n = self->cohort->answers->n_persons;
  g_autofree guint32 *order = g_new (guint32, n);

  if (forms[TAILOR_Y].items == NULL || forms[TAILOR_X].items == NULL)
    return;

  tailor_order (self->cohort->abilities, n, order);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      const double theta = self->cohort->abilities[order[(gsize) (tailor_curve_share (i) * n)]];
      double information[TAILOR_SIDES];

      for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
        information[side] = tailor_information_at (self->cohort->bank, forms[side].items,
                                                   forms[side].subset.n_items, theta)
                                .number_right;
      if (!isnan (self->main->curve.log_re[i]))
        self->truth[i] = log (information[TAILOR_Y] / information[TAILOR_X]);
    }
}

/* Everything that goes beside the main curve, but for its band. What the data cannot support is
 * left out. Asking for a method by scores asks for no calibration. */
static void
elaborate (TailorFindings *self, TailorContext *context)
{
  const TailorFormPair *comparison = self->comparison;
  const gboolean by_items = self->main->estimator == TAILOR_ESTIMATOR_ITEMS;
  const TailorEstimator other = by_items ? TAILOR_ESTIMATOR_SCORES : TAILOR_ESTIMATOR_ITEMS;

  if ((by_items
       || tailor_settings_get_choice (self->request->settings, "method") == TAILOR_CHOICE_UNSET)
      && find_objection (comparison, other) == NULL)
    self->other = estimate (self, other, context, NULL);

  if (comparison->memberships != NULL)
    {
      const TailorCalibrationOptions options = tailor_form_pair_get_options (comparison);

      self->drift = tailor_calibration_find_drift (self->main->calibration, comparison->pool,
                                                   &options, context);
    }
  if (tailor_estimate_lacks_k (self->main))
    tailor_estimate_get_k_range (self->main, self->lowest, self->highest);
  if (self->cohort != NULL)
    find_truth (self);
}

static TailorResult *
report (const TailorFindings *self)
{
  TailorResult *result = tailor_request_new_result (self->request);

  tailor_findings_write_sentence (self, result);
  tailor_findings_write_notes (self, result);
  tailor_findings_write_tables (self, result);
  tailor_findings_write_figures (self, result);

  return result;
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_auto (TailorFindings) self = { .request = request,
                                   .comparison = tailor_form_pair_new (),
                                   .notes = tailor_notes_new () };
  const gsize n_replicates = tailor_settings_get_integer (request->settings, "bootstrap");
  TailorResult *result;
  gboolean stopped = FALSE;

  tailor_context_set_stage (context, 0, 0.1);
  if (!prepare (&self, context, error))
    return NULL;

  self.main = estimate (&self, choose_method (&self), context, error);
  if (self.main == NULL)
    return NULL;

  elaborate (&self, context);
  if (!tailor_context_check (context, error))
    return NULL;

  /* Parameters that are given have no sampling error to show. */
  if (n_replicates > 0
      && (self.comparison->pool != NULL || self.main->estimator != TAILOR_ESTIMATOR_ITEMS))
    {
      self.band_pending = TRUE;
      if (request->publish != NULL)
        tailor_request_publish (request, report (&self));

      tailor_context_set_stage (context, 0.1, 1);
      self.band = g_new (TailorBand, 1);
      self.band_pending = FALSE;
      stopped = !tailor_band_init (self.band, self.main, n_replicates, context, NULL);
      if (stopped || self.band->n_replicates == 0)
        g_clear_pointer (&self.band, g_free);
    }

  result = report (&self);
  result->partial = stopped;

  return result;
}

const TailorJobClass tailor_efficiency_job = {
  .name = "efficiency",
  .title = N_ ("Relative efficiency"),
  .summary = N_ ("Find which of two tests measures better, and for whom"),
  .operands = "[Y [X]]",
  .max_inputs = TAILOR_SIDES,
  .input_kinds = TAILOR_DATASET_RESPONSES | TAILOR_DATASET_SCORES | TAILOR_DATASET_BANK,
  .declare = tailor_efficiency_declare,
  .run = run,
};
