#include "commands/compare/tailor-method-comparison.h"

#include "commands/compare/tailor-trial.h"
#include "simulation/tailor-run-memory.h"

/* From this many persons on, a run can keep several threads busy by itself. */
#define LARGE_COHORT 10000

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

gboolean
tailor_method_comparison_fit_memory (TailorMethodComparison *self,
                                     const TailorAnswers *answers,
                                     TailorContext *context,
                                     GError **error)
{
  const guint n_threads = tailor_context_get_n_threads (context);
  g_autoptr (GError) refusal = NULL;
  guint64 largest = 0;

  for (TailorMethodSummary *summary = self->methods; summary < self->methods + self->n_methods;
       summary++)
    {
      const TailorRunSize size =
          tailor_run_size_of_answers (summary->settings, answers, self->test_plan);
      const guint64 bytes = tailor_run_memory_estimate (summary->settings, &size);
      g_autoptr (GError) failure = NULL;

      if (tailor_run_size_check (&size, summary->settings, &failure)
          && tailor_run_memory_fit (bytes, NULL, &failure))
        largest = MAX (largest, bytes);
      else
        summary->failure = g_strdup (failure->message);
      if (refusal == NULL)
        refusal = g_steal_pointer (&failure);
    }
  if (largest == 0)
    {
      g_propagate_error (error, g_steal_pointer (&refusal));
      return FALSE;
    }

  /* Runs side by side waste the least, as long as there are enough of them and they all fit. */
  self->takes_turns = self->plan.n_persons >= LARGE_COHORT
                      && (n_threads > self->plan.n_replications
                          || !tailor_run_memory_fit (n_threads * largest, NULL, NULL));

  return self->takes_turns || tailor_run_memory_fit (largest, context, error);
}

double
tailor_method_comparison_estimate_seconds (const TailorMethodComparison *self)
{
  double seconds = 0;

  TAILOR_FOR_EACH_SUMMARY (summary, self)
    seconds += tailor_trial_estimate_seconds (self, summary);

  return seconds;
}

TailorPrecalibration *
tailor_method_comparison_calibrate (const TailorMethodComparison *self,
                                    const TailorCohort *cohort,
                                    const TailorSeed *seed,
                                    TailorContext *context)
{
  const TailorSettings *settings = NULL;

  /* An adaptive test may be set to use one ability only, which must not limit the best form. */
  TAILOR_FOR_EACH_SUMMARY (summary, self)
    if (tailor_method_from_settings (summary->settings)->prepare != NULL
        && (settings == NULL || summary->traits & TAILOR_METHOD_IS_BEST_FORM))
      settings = summary->settings;

  return settings != NULL ? tailor_method_from_settings (settings)->prepare (
             settings, NULL, cohort, NULL, seed, context, NULL)
                          : NULL;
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

/* A batch at work. It owns the arrays. */
typedef struct
{
  const TailorMethodComparison *comparison;
  const TailorComparisonBatch *batch;
  TailorYardstick *yardsticks; /* By replication. */
  GArray *trials;              /* Of TailorTrial. */
  TailorContext *context;
} Work;

static void
make_yardsticks (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;
  g_autoptr (TailorContext) serial =
      work->comparison->takes_turns ? NULL : tailor_context_new_serial (work->context);

  for (gsize r = first; r < end; r++)
    tailor_yardstick_init (&work->yardsticks[r], work->comparison, work->batch, r,
                           serial != NULL ? serial : work->context);
}

static void
run_trials (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Work *work = user_data;
  g_autoptr (TailorContext) serial =
      work->comparison->takes_turns ? NULL : tailor_context_new_serial (work->context);

  for (gsize t = first; t < end && !tailor_context_is_cancelled (work->context); t++)
    tailor_trial_run (&g_array_index (work->trials, TailorTrial, t),
                      serial != NULL ? serial : work->context);
}

/* Calls @func on 0 … @n, side by side or in turn. */
static void
run_each (Work *work, gsize n, TailorBlockFunc func)
{
  tailor_parallel_for (work->context, n, work->comparison->takes_turns ? n : 1, func, work);
}

static void
add_trials (Work *work, const TailorMethodSummary *summary)
{
  for (gsize r = 0; r < work->batch->n_replications; r++)
    {
      const TailorTrial trial = { work->comparison, &work->yardsticks[r], summary,
                                  work->batch->aims };

      g_array_append_val (work->trials, trial);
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
take_in (TailorMethodComparison *self, const Work *work)
{
  const gsize n_replications = work->batch->n_replications;

  for (guint t = 0; t < work->trials->len; t++)
    {
      TailorTrial *trial = &g_array_index (work->trials, TailorTrial, t);

      if (trial->method != NULL)
        summary_add (&self->methods[trial->method - self->methods], trial);
      else
        curve_add (&self->fixed, trial);
    }

  for (const TailorYardstick *each = work->yardsticks; each < work->yardsticks + n_replications;
       each++)
    if (each->whole != NULL)
      {
        tailor_moments_add (&self->cut, each->plan->cut);
        tailor_moments_add (&self->pass_rate, each->criterion->pass_rate);
        tailor_moments_add (&self->accuracy,
                            tailor_whole_test_get_accuracy (each->whole, each->plan->cut));
      }
  if (work->batch->aims & TAILOR_COMPARE_VALIDITY)
    self->n_replications += n_replications;
}

gboolean
tailor_method_comparison_add (TailorMethodComparison *self,
                              const TailorComparisonBatch *batch,
                              TailorContext *context,
                              GError **error)
{
  g_autofree TailorYardstick *yardsticks = g_new0 (TailorYardstick, batch->n_replications);
  g_autoptr (GArray) trials = g_array_new (FALSE, FALSE, sizeof (TailorTrial));
  Work work = { self, batch, yardsticks, trials, context };
  gboolean is_finished;

  g_array_set_clear_func (trials, (GDestroyNotify) tailor_trial_clear);
  run_each (&work, batch->n_replications, make_yardsticks);

  /* The adaptive methods take longest. They come first, so that all threads end together. */
  TAILOR_FOR_EACH_SUMMARY (summary, self)
    if (summary->traits & TAILOR_METHOD_ADAPTS)
      add_trials (&work, summary);
  TAILOR_FOR_EACH_SUMMARY (summary, self)
    if (!(summary->traits & TAILOR_METHOD_ADAPTS))
      add_trials (&work, summary);
  if (batch->aims & TAILOR_COMPARE_VALIDITY)
    add_trials (&work, NULL);
  run_each (&work, trials->len, run_trials);

  is_finished = tailor_context_check (context, error);
  if (is_finished)
    take_in (self, &work);
  for (gsize r = 0; r < batch->n_replications; r++)
    tailor_yardstick_clear (&yardsticks[r]);

  return is_finished;
}
