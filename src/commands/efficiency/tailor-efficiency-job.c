/* `efficiency`: which of two tests measures better, and for whom (Lord 1973). */

#include <glib/gi18n.h>

#include "commands/efficiency/tailor-efficiency-report.h"
#include "commands/form-pair/tailor-form-pair-request.h"
#include "core/tailor-statistics.h"
#include "forms/equating/tailor-anchor.h"
#include "forms/tailor-information.h"

/* Past this share of missing answers, a number-right score would owe too much to a model. */
#define MAX_MISSING 0.3
/* With fewer items, formula 16 is too rough to be the main curve where formula 7 can be had. */
#define SHORT_TEST 15
/* Formula 16 can hardly tell a floor from a skewed population, and takes imputed answers for real
 * ones. Past this root mean square difference in ln RE, it is nearly always the method that errs.
 */
#define MAX_LEADING_DISTANCE 0.1

static void
clear_report (TailorEfficiencyReport *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    g_clear_pointer (&self->sources[side], tailor_dataset_unref);
  g_clear_pointer (&self->cohort, tailor_cohort_unref);
  g_clear_pointer (&self->leading, tailor_efficiency_estimate_free);
  g_clear_pointer (&self->overlaid, tailor_efficiency_estimate_free);
  tailor_efficiency_problem_free (self->problem);
  g_ptr_array_unref (self->notes);
  g_free (self->band);
  g_clear_pointer (&self->named_common, g_array_unref);
  g_free (self->drift);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorEfficiencyReport, clear_report)

/* Returns why the data rule out @method, or NULL if they do not. */
static const char *
find_objection (const TailorEfficiencyProblem *problem, TailorEfficiencyMethod method)
{
  const gboolean by_items = method == TAILOR_EFFICIENCY_BY_ITEMS;

  if (!by_items && tailor_efficiency_problem_has_points (problem))
    return _ ("The methods by scores cannot apply to items with points: Lord’s formula 18 gives "
              "the errors of measurement of a number of right answers. Choose the method “From the "
              "items”, with a bank or a response file for each test.");
  if (!by_items && problem->pair->groups == TAILOR_GROUPS_DIFFERENT)
    return _ ("The curve from scores (formula 16) needs the same or equivalent groups: it would "
              "mistake a difference between the groups for one between the tests. With response "
              "files that have common items, choose the method “From the items”.");

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorForm *form = &problem->pair->forms[side];

      if (by_items && form->table != NULL)
        return _ ("A score table has no items to calibrate. Choose the method “From the scores”, "
                  "with a score "
                  "table or a response file for each test.");
      if (!by_items && form->table == NULL && form->answers == NULL)
        return _ ("An item bank or a standard test has no scores. Choose the method “From the "
                  "items”, with a bank "
                  "or a response file for each real test.");
      if (!by_items && tailor_efficiency_problem_get_missing_share (problem, side) > MAX_MISSING)
        return _ (
            /* xgettext:no-c-format */
            "More than 30% of a test’s answers are missing, too many to form number-right scores. "
            "Choose the method “From the items”, which needs none.");
    }

  return NULL;
}

static gboolean
check_method (const TailorEfficiencyProblem *problem, TailorEfficiencyMethod method, GError **error)
{
  const char *objection = find_objection (problem, method);

  if (objection == NULL)
    return TRUE;

  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED, objection);
  tailor_error_offer (error, "method", method == TAILOR_EFFICIENCY_BY_ITEMS ? "scores" : "items");

  return FALSE;
}

static TailorEfficiencyMethod
choose_method (const TailorEfficiencyReport *self)
{
  const int given = tailor_settings_get_choice (self->request->settings, "method");
  const TailorEfficiencyTest *tests = self->problem->tests;

  if (given != TAILOR_CHOICE_UNSET)
    return given;
  if (find_objection (self->problem, TAILOR_EFFICIENCY_BY_ITEMS) != NULL)
    return TAILOR_EFFICIENCY_BY_SCORES;
  if (find_objection (self->problem, TAILOR_EFFICIENCY_BY_SCORES) != NULL
      || MIN (tests[TAILOR_Y].subset.n_items, tests[TAILOR_X].subset.n_items) < SHORT_TEST)
    return TAILOR_EFFICIENCY_BY_ITEMS;

  return TAILOR_EFFICIENCY_BY_SCORES;
}

static gboolean
prepare (TailorEfficiencyReport *self, TailorContext *context, GError **error)
{
  const TailorSettings *settings = self->request->settings;
  TailorEfficiencyProblem *problem = self->problem;

  problem->model = tailor_settings_get_choice (settings, "model");
  problem->plain_k = tailor_settings_get_flag (settings, "plain-k");
  problem->like_items = tailor_settings_get_flag (settings, "like-items");
  self->correlation = (TailorAbilityCorrelation){ NAN, NAN };
  problem->seed = tailor_request_get_seed (self->request);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    self->lowest[i] = self->highest[i] = self->truth[i] = NAN;

  if (!tailor_efficiency_report_load_forms (self, context, error)
      || !tailor_form_pair_settle_persons (problem->pair, settings,
                                           tailor_settings_get_flag (settings, "complete-only"),
                                           self->notes, error)
      || !tailor_efficiency_report_settle_tests (self, error)
      || !check_method (problem, choose_method (self), error)
      || !tailor_form_pair_settle_common_items (problem->pair, settings, self->notes, error)
      || !tailor_form_pair_pool (problem->pair, error))
    return FALSE;

  problem->equivalent_booklets = problem->pair->groups == TAILOR_GROUPS_EQUIVALENT;
  /* The method is checked again, since the chosen items may lack more answers than the rest. */
  tailor_efficiency_problem_choose_items (problem);

  return check_method (problem, choose_method (self), error)
         && tailor_efficiency_report_check_links (self, error)
         && tailor_efficiency_report_settle_passages (self, error);
}

static TailorEfficiencyEstimate *
estimate (TailorEfficiencyReport *self,
          TailorEfficiencyMethod method,
          TailorContext *context,
          GError **error)
{
  if (!tailor_efficiency_estimate_check_size (self->problem, method, error))
    return NULL;
  if (method != TAILOR_EFFICIENCY_BY_ITEMS
      && !tailor_form_pair_fill (self->problem->pair, &self->problem->seed, context, error))
    return NULL;

  return tailor_efficiency_estimate_new (self->problem, method, context, error);
}

/* Measures the items that still link the groups, for @anchor and for the report. */
static gboolean
measure_drift (TailorEfficiencyReport *self,
               TailorAnchor *anchor,
               TailorContext *context,
               GError **error)
{
  const TailorAnswers *pool = self->problem->pair->pool;
  g_autofree gint8 *kinds = tailor_efficiency_problem_new_kinds (self->problem, NULL);
  const TailorCalibrationOptions options =
      tailor_efficiency_problem_get_options (self->problem, kinds);
  g_autofree TailorDrift *drifts =
      tailor_calibration_find_drift (self->leading->calibration, pool, &options, context);

  if (!tailor_context_check (context, error))
    return FALSE;

  if (self->drift == NULL)
    self->drift = g_memdup2 (drifts, pool->n_items * sizeof (TailorDrift));
  for (guint c = 0; c < anchor->items->len; c++)
    {
      TailorAnchorItem *item = &g_array_index (anchor->items, TailorAnchorItem, c);
      const guint32 j = item->items[TAILOR_Y];

      if (!item->linking)
        continue;

      self->drift[j] = drifts[j];
      item->z = drifts[j].z;
      item->drifts = drifts[j].drifts;
    }

  return TRUE;
}

static gboolean
check_enough_link (const TailorEfficiencyReport *self, GError **error)
{
  const guint n_named = self->named_common->len, n_linking = self->problem->pair->common->len;

  if (n_linking >= TAILOR_MIN_COMMON_ITEMS && 2 * n_linking >= n_named)
    return TRUE;

  g_set_error (
      error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
      _ ("Of the %u common items, %u behave differently in the two groups, so they cannot "
         "put the groups on one scale. Give a list of the items that are really the same."),
      n_named, n_named - n_linking);
  tailor_error_offer (error, "common-list", NULL);

  return FALSE;
}

/* A common item that is harder for one group than its ability explains would bend the link between
 * the groups. Such items count as two, one in each test, and the curve is found again. The worst go
 * first, since they make sound items seem to drift the other way. */
static gboolean
unlink_drifting_items (TailorEfficiencyReport *self, TailorContext *context, GError **error)
{
  TailorFormPair *pair = self->problem->pair;
  g_autoptr (TailorAnchor) anchor = tailor_anchor_new (pair);

  self->named_common = g_array_copy (pair->common);
  while (measure_drift (self, anchor, context, error))
    {
      if (!tailor_anchor_unlink_drifting (anchor, pair))
        return TRUE;

      g_clear_pointer (&self->leading, tailor_efficiency_estimate_free);
      if (check_enough_link (self, error) && tailor_form_pair_pool (pair, error)
          && tailor_efficiency_report_settle_passages (self, error))
        self->leading = estimate (self, TAILOR_EFFICIENCY_BY_ITEMS, context, error);
      if (self->leading == NULL)
        break;
    }

  return FALSE;
}

/* Formula 7 with the true parameters, at the percentiles of the true abilities. */
static void
find_truth (TailorEfficiencyReport *self)
{
  const TailorEfficiencyTest *tests = self->problem->tests;
  const gsize n = self->cohort->answers->n_persons;
  g_autofree guint32 *order = g_new (guint32, n);

  if (tests[TAILOR_Y].items == NULL || tests[TAILOR_X].items == NULL)
    return;

  tailor_order (self->cohort->abilities, n, order);
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    {
      const double theta = self->cohort->abilities[order[(gsize) (tailor_curve_share (i) * n)]];
      double information[TAILOR_SIDES];

      for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
        information[side] = tailor_information_at (self->cohort->bank, tests[side].items,
                                                   tests[side].subset.n_items, theta)
                                .number_right;
      if (!isnan (self->leading->curve.log_re[i]))
        self->truth[i] = log (information[TAILOR_Y] / information[TAILOR_X]);
    }
}

/* An item model that the user imposed may not fit, so it never takes the lead. */
static gboolean
should_items_lead (const TailorEfficiencyReport *self)
{
  return self->overlaid != NULL && self->overlaid->method == TAILOR_EFFICIENCY_BY_ITEMS
         && self->problem->model == TAILOR_FIT_AUTO
         && tailor_curve_distance (self->leading->curve.log_re, self->overlaid->curve.log_re)
                > MAX_LEADING_DISTANCE;
}

/* Everything that goes beside the main curve, but for its band. What the data cannot support is
 * left out. Asking for a method by scores asks for no calibration. */
static void
elaborate (TailorEfficiencyReport *self, TailorContext *context)
{
  const TailorEfficiencyProblem *problem = self->problem;
  const gboolean by_items = self->leading->method == TAILOR_EFFICIENCY_BY_ITEMS;
  const TailorEfficiencyMethod other =
      by_items ? TAILOR_EFFICIENCY_BY_SCORES : TAILOR_EFFICIENCY_BY_ITEMS;

  if ((by_items
       || tailor_settings_get_choice (self->request->settings, "method") == TAILOR_CHOICE_UNSET)
      && find_objection (problem, other) == NULL)
    self->overlaid = estimate (self, other, context, NULL);
  if (should_items_lead (self))
    {
      TailorEfficiencyEstimate *by_scores = self->leading;

      self->leading = self->overlaid;
      self->overlaid = by_scores;
    }

  if (tailor_efficiency_report_get_scores (self) != NULL)
    self->correlation =
        tailor_find_ability_correlation (tailor_efficiency_report_get_scores (self));
  if (tailor_efficiency_estimate_lacks_k (self->leading))
    tailor_efficiency_estimate_get_k_range (self->leading, self->lowest, self->highest);
  if (self->cohort != NULL)
    find_truth (self);
}

/* Returns: (transfer full): an empty result whose settings and command are those that mattered. */
static TailorResult *
new_result (const TailorEfficiencyReport *self)
{
  g_autoptr (TailorRequest) request = tailor_request_copy (self->request);
  TailorSettings *settings = request->settings;

  for (gsize s = 0; s < tailor_settings_get_n_specs (settings); s++)
    {
      const char *name = tailor_settings_get_spec (settings, s, NULL)->name;
      const gboolean answers_question =
          g_str_equal (name, "groups")
          && (self->has_unlinked_sets || !self->problem->pair->one_source);

      if (!tailor_efficiency_uses_setting (settings, tailor_request_get_input (request, TAILOR_Y),
                                           tailor_request_get_input (request, TAILOR_X), name)
          && !answers_question)
        tailor_settings_mark_unused (settings, name);
    }
  if (tailor_efficiency_report_get_scores (self) == NULL)
    tailor_settings_mark_unused (settings, "plain-k");

  return tailor_request_new_result (request);
}

static TailorResult *
report (const TailorEfficiencyReport *self)
{
  TailorResult *result = new_result (self);

  tailor_efficiency_report_write_sentence (self, result);
  tailor_efficiency_report_write_values (self, result);
  tailor_efficiency_report_write_notes (self, result);
  tailor_efficiency_report_write_tables (self, result);
  tailor_efficiency_report_write_figures (self, result);

  return result;
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_auto (TailorEfficiencyReport) self = { .request = request,
                                           .problem = tailor_efficiency_problem_new (),
                                           .notes = tailor_notes_new () };
  const gsize n_replicates = tailor_settings_get_integer (request->settings, "bootstrap");
  TailorResult *result;
  gboolean stopped = FALSE;

  tailor_context_set_stage (context, 0, 0.1);
  if (!prepare (&self, context, error))
    return NULL;

  self.leading = estimate (&self, choose_method (&self), context, error);
  if (self.leading == NULL || !tailor_efficiency_report_check_passages (&self, error))
    return NULL;

  if (self.problem->pair->memberships != NULL && !unlink_drifting_items (&self, context, error))
    return NULL;

  elaborate (&self, context);
  if (!tailor_context_check (context, error))
    return NULL;

  /* Parameters that are given have no sampling error to show. */
  if (n_replicates > 0
      && (self.problem->pair->pool != NULL || self.leading->method != TAILOR_EFFICIENCY_BY_ITEMS))
    {
      self.band_pending = TRUE;
      if (request->publish != NULL)
        tailor_request_publish (request, report (&self));

      tailor_context_set_stage (context, 0.1, 1);
      self.band = g_new (TailorEfficiencyBand, 1);
      self.band_pending = FALSE;
      stopped = !tailor_efficiency_band_init (self.band, self.leading, n_replicates, context, NULL);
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
