#include "commands/compare/tailor-method-comparison.h"

#include "commands/compare/tailor-trial.h"

static void
summary_init (TailorMethodSummary *self,
              const char *name,
              const TailorSettings *settings,
              const TailorComparisonPlan *plan)
{
  self->name = g_strdup (name);
  self->settings = tailor_method_copy_settings (settings);
  tailor_settings_put (self->settings, "method", name);
  self->traits = tailor_method_get_traits (self->settings);
  self->exposure = g_new0 (TailorMoments, plan->n_items);
  self->length_counts = g_new0 (double, plan->n_items + 1);
  self->regressions = g_new0 (TailorRegression, 2);
  if (!(self->traits & TAILOR_METHOD_IS_BASELINE) || plan->is_incomplete)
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
  tailor_test_record_clear (&self->own);
  tailor_validity_curve_clear (&self->curve);
  g_clear_pointer (&self->precalibration, tailor_precalibration_unref);
  tailor_settings_free (self->settings);
}

TailorMethodComparison *
tailor_method_comparison_new (const TailorSettings *settings, const TailorComparisonPlan *plan)
{
  TailorMethodComparison *self = g_new0 (TailorMethodComparison, 1);
  g_auto (GStrv) names = tailor_settings_get_list (settings, "method");

  self->plan = *plan;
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

typedef struct
{
  TailorTrial *trials;
  TailorContext *context;
  gboolean in_turn;
} Batch;

static void
run_trials (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Batch *batch = user_data;
  g_autoptr (TailorContext) serial =
      batch->in_turn ? NULL : tailor_context_new_serial (batch->context);

  for (gsize t = first; t < end && !tailor_context_is_cancelled (batch->context); t++)
    tailor_trial_run (&batch->trials[t], batch->in_turn ? batch->context : serial);
}

static void
curve_add (TailorValidityCurve *self, const TailorTrial *trial)
{
  for (gsize k = 0; k < self->n_points; k++)
    tailor_test_record_add (&self->points[k], &trial->points[k]);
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
  tailor_totals_add (&self->totals, TAILOR_MEASURE_BIT (TAILOR_N_MEASURES) - 1, &trial->measures,
                     NULL);
  tailor_moments_add (&self->baseline, trial->baseline);
  for (gsize j = 0; j < n_items; j++)
    tailor_moments_add (&self->exposure[j], trial->exposure[j]);
  for (gsize length = 0; length <= n_items; length++)
    self->length_counts[length] += trial->length_counts[length];
}

gboolean
tailor_method_comparison_add (TailorMethodComparison *self,
                              const TailorReplication *replications,
                              gsize n_replications,
                              TailorCompareAims aims,
                              TailorContext *context,
                              GError **error)
{
  g_autoptr (GArray) trials = g_array_new (FALSE, FALSE, sizeof (TailorTrial));
  Batch batch = { .context = context,
                  .in_turn = replications[0].cohort->answers->n_persons >= TAILOR_LARGE_COHORT };

  g_array_set_clear_func (trials, (GDestroyNotify) tailor_trial_clear);
  TAILOR_FOR_EACH_SUMMARY (summary, self)
    for (gsize r = 0; r < n_replications; r++)
      g_array_append_vals (trials, &(TailorTrial){ self, &replications[r], summary, aims }, 1);
  for (gsize r = 0; r < n_replications && aims & TAILOR_COMPARE_VALIDITY; r++)
    g_array_append_vals (trials, &(TailorTrial){ self, &replications[r], NULL, aims }, 1);

  batch.trials = (TailorTrial *) trials->data;
  tailor_parallel_for (context, trials->len, batch.in_turn ? trials->len : 1, run_trials, &batch);
  if (!tailor_context_check (context, error))
    return FALSE;

  for (TailorTrial *trial = batch.trials; trial < batch.trials + trials->len; trial++)
    if (trial->method != NULL)
      summary_add (&self->methods[trial->method - self->methods], trial);
    else
      curve_add (&self->fixed, trial);
  if (aims & TAILOR_COMPARE_VALIDITY)
    self->n_replications += n_replications;

  return TRUE;
}
