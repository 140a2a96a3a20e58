#include "commands/compare/tailor-method-comparison.h"

#include "commands/compare/tailor-trial.h"

static void
summary_init (TailorMethodSummary *self,
              const char *name,
              const TailorSettings *settings,
              const TailorComparisonPlan *plan)
{
  TailorStopRules rules;

  self->name = g_strdup (name);
  self->settings = tailor_method_copy_settings (settings);
  tailor_settings_put (self->settings, "method", name);
  self->traits = tailor_method_get_traits (self->settings);
  self->exposure = g_new0 (TailorMoments, plan->n_items);
  self->length_counts = g_new0 (double, plan->n_items + 1);
  self->regressions = g_new0 (TailorRegression, 2);
  rules = tailor_method_get_stop_rules (self->settings, plan->n_items);
  if (plan->has_cut && self->traits & TAILOR_METHOD_STOPS_AT_PRECISION && rules.certainty < 1)
    tailor_validity_curve_init_by_certainty (&self->curve, rules.max_length);
  else if (!(self->traits & TAILOR_METHOD_IS_BASELINE) || plan->is_incomplete || plan->has_cut)
    tailor_validity_curve_init (&self->curve, plan->length, plan->longest, 4);
  if (!(self->traits & TAILOR_METHOD_ADAPTS))
    tailor_settings_put_number (self->settings, "length", plan->length);
}

static void
summary_clear (TailorMethodSummary *self)
{
  g_free (self->name);
  g_free (self->failure);
  g_free (self->exposure);
  g_free (self->length_counts);
  g_free (self->regressions);
  g_clear_pointer (&self->notes, g_ptr_array_unref);
  tailor_test_record_clear (&self->own);
  tailor_validity_curve_clear (&self->curve);
  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  tailor_settings_free (self->settings);
}

TailorMethodComparison *
tailor_method_comparison_new (const TailorSettings *settings,
                              const TailorComparisonPlan *plan,
                              const TailorTestPlan *test_plan)
{
  TailorMethodComparison *self = g_new0 (TailorMethodComparison, 1);
  g_auto (GStrv) names = tailor_settings_get_list (settings, "method");

  self->plan = *plan;
  self->test_plan = tailor_test_plan_ref (test_plan);
  self->methods = g_new0 (TailorMethodSummary, g_strv_length (names));
  tailor_validity_curve_init (&self->fixed, plan->length, plan->n_askable, 10);
  for (gsize m = 0; names[m] != NULL; m++)
    {
      const gboolean comes_again = g_strv_contains ((const char *const *) names + m + 1, names[m]);

      if (!comes_again)
        summary_init (&self->methods[self->n_methods++], names[m], settings, plan);
    }

  return self;
}

void
tailor_method_comparison_free (TailorMethodComparison *self)
{
  for (gsize m = 0; m < self->n_methods; m++)
    summary_clear (&self->methods[m]);
  tailor_validity_curve_clear (&self->fixed);
  tailor_test_plan_unref (self->test_plan);
  g_free (self->methods);
  g_free (self);
}

const TailorValidityCurve *
tailor_method_comparison_get_curve (const TailorMethodComparison *self,
                                    const TailorMethodSummary *summary)
{
  return summary->curve.n_points > 0 ? &summary->curve : &self->fixed;
}

double
tailor_method_comparison_get_full_validity (const TailorMethodComparison *self)
{
  return tailor_moments_get_mean (&self->fixed.points[self->fixed.n_points - 1].validity);
}

/* The trials of some replications. It owns the arrays. */
typedef struct
{
  const TailorMethodComparison *comparison;
  const TailorReplication *replications;
  TailorYardstick *yardsticks; /* By replication. */
  GArray *trials;              /* Of TailorTrial. */
  gsize first_trial;           /* Of those that are running. */
  TailorContext *context;
  gboolean in_turn;
} Batch;

static void
make_yardsticks (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Batch *batch = user_data;
  g_autoptr (TailorContext) serial =
      batch->in_turn ? NULL : tailor_context_new_serial (batch->context);

  for (gsize r = first; r < end; r++)
    tailor_yardstick_init (&batch->yardsticks[r], batch->comparison, &batch->replications[r],
                           batch->in_turn ? batch->context : serial);
}

static void
run_trials (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Batch *batch = user_data;
  g_autoptr (TailorContext) serial =
      batch->in_turn ? NULL : tailor_context_new_serial (batch->context);

  for (gsize t = first; t < end && !tailor_context_is_cancelled (batch->context); t++)
    tailor_trial_run (&g_array_index (batch->trials, TailorTrial, batch->first_trial + t),
                      batch->in_turn ? batch->context : serial);
}

/* Runs the trials that were added since the last call. */
static void
run_new_trials (Batch *batch)
{
  const gsize n = batch->trials->len - batch->first_trial;

  if (n > 0)
    tailor_parallel_for (batch->context, n, batch->in_turn ? n : 1, run_trials, batch);
  batch->first_trial = batch->trials->len;
}

/* Whether a method adapts with a calibration beforehand. If that is made on real answers, the one
 * that the best form was chosen on is the same, so such a method runs last and takes that over. */
static gboolean
comes_last (const TailorMethodSummary *summary)
{
  return summary->traits & TAILOR_METHOD_ADAPTS
         && tailor_method_from_settings (summary->settings)->prepare != NULL;
}

/* Returns: (transfer full) (nullable): the calibration on other persons that a finished trial made.
 */
static TailorPrecalibration *
find_calibration (const Batch *batch, const TailorYardstick *yardstick)
{
  for (gsize t = 0; t < batch->first_trial; t++)
    {
      const TailorTrial *trial = &g_array_index (batch->trials, TailorTrial, t);

      if (trial->yardstick == yardstick && trial->precalibration != NULL
          && trial->precalibration->source == TAILOR_PRECALIBRATED_FROM_OTHERS)
        return tailor_precalibration_ref (trial->precalibration);
    }

  return NULL;
}

static void
add_trials (Batch *batch,
            const TailorMethodSummary *summary,
            gsize n_replications,
            TailorCompareAims aims)
{
  for (gsize r = 0; r < n_replications; r++)
    {
      const TailorTrial trial = { batch->comparison, &batch->yardsticks[r], summary, aims,
                                  .precalibration =
                                      find_calibration (batch, &batch->yardsticks[r]) };

      g_array_append_val (batch->trials, trial);
    }
}

static void
curve_add (TailorValidityCurve *self, const TailorTrial *trial)
{
  for (gsize k = 0; k < self->n_points; k++)
    tailor_test_record_add (&self->points[k], &trial->points[k]);
  tailor_moments_add (&self->floor, tailor_criterion_get_floor (trial->yardstick->criterion));
}

static void
summary_add (TailorMethodSummary *self, TailorTrial *trial)
{
  const gsize n_items = trial->comparison->plan.n_items;

  if (trial->error != NULL && self->failure == NULL)
    self->failure = g_strdup (trial->error->message);
  for (gsize k = 0; trial->regressions != NULL && k < 2; k++)
    tailor_regression_merge (&self->regressions[k], &trial->regressions[k]);
  if (trial->exposure == NULL)
    return;

  if (self->precalibration == NULL)
    self->precalibration = g_steal_pointer (&trial->precalibration);
  curve_add (&self->curve, trial);
  tailor_test_record_add (&self->own, &trial->own);
  self->n_abilities = MAX (self->n_abilities, trial->n_abilities);
  if (self->notes == NULL)
    self->notes = g_steal_pointer (&trial->notes);
  tailor_moments_add (&self->baseline, trial->baseline);
  for (gsize j = 0; j < n_items; j++)
    tailor_moments_add (&self->exposure[j], trial->exposure[j]);
  for (gsize length = 0; length <= n_items; length++)
    self->length_counts[length] += trial->length_counts[length];
}

static void
take_in (TailorMethodComparison *self,
         const Batch *batch,
         gsize n_replications,
         TailorCompareAims aims)
{
  for (guint t = 0; t < batch->trials->len; t++)
    {
      TailorTrial *trial = &g_array_index (batch->trials, TailorTrial, t);

      if (trial->method != NULL)
        summary_add (&self->methods[trial->method - self->methods], trial);
      else
        curve_add (&self->fixed, trial);
    }

  for (const TailorYardstick *each = batch->yardsticks; each < batch->yardsticks + n_replications;
       each++)
    if (each->whole != NULL)
      {
        tailor_moments_add (&self->cut, each->plan->cut);
        tailor_moments_add (&self->pass_rate, each->criterion->pass_rate);
        tailor_moments_add (&self->accuracy,
                            tailor_whole_test_get_accuracy (each->whole, each->plan->cut));
      }
  if (aims & TAILOR_COMPARE_VALIDITY)
    self->n_replications += n_replications;
}

gboolean
tailor_method_comparison_add (TailorMethodComparison *self,
                              const TailorReplication *replications,
                              gsize n_replications,
                              TailorCompareAims aims,
                              TailorContext *context,
                              GError **error)
{
  g_autofree TailorYardstick *yardsticks = g_new0 (TailorYardstick, n_replications);
  g_autoptr (GArray) trials = g_array_new (FALSE, FALSE, sizeof (TailorTrial));
  Batch batch = { self,
                  replications,
                  yardsticks,
                  trials,
                  .context = context,
                  .in_turn = replications[0].cohort->answers->n_persons >= TAILOR_LARGE_COHORT };
  gboolean is_finished;

  g_array_set_clear_func (trials, (GDestroyNotify) tailor_trial_clear);
  tailor_parallel_for (context, n_replications, batch.in_turn ? n_replications : 1, make_yardsticks,
                       &batch);

  TAILOR_FOR_EACH_SUMMARY (summary, self)
    if (!comes_last (summary))
      add_trials (&batch, summary, n_replications, aims);
  run_new_trials (&batch);
  TAILOR_FOR_EACH_SUMMARY (summary, self)
    if (comes_last (summary))
      add_trials (&batch, summary, n_replications, aims);
  if (aims & TAILOR_COMPARE_VALIDITY)
    add_trials (&batch, NULL, n_replications, aims);
  run_new_trials (&batch);

  is_finished = tailor_context_check (context, error);
  if (is_finished)
    take_in (self, &batch, n_replications, aims);
  for (gsize r = 0; r < n_replications; r++)
    tailor_yardstick_clear (&yardsticks[r]);

  return is_finished;
}
