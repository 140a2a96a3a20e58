#include "simulation/tailor-decisions.h"

#include "simulation/tailor-full-score.h"

TailorWholeTest *
tailor_whole_test_new (const TailorCohort *cohort, const TailorSeed *seed, TailorContext *context)
{
  TailorWholeTest *self = g_new0 (TailorWholeTest, 1);

  self->n_persons = cohort->answers->n_persons;
  self->scores = g_new0 (double, self->n_persons);
  tailor_full_score_get_whole (cohort, self->scores, context);
  if (cohort->abilities == NULL)
    return self;

  self->true_scores = g_new (double, self->n_persons);
  tailor_cohort_get_true_scores (cohort, self->true_scores);
  self->retest = tailor_cohort_new_retest (cohort, seed, context);

  return self;
}

void
tailor_whole_test_free (TailorWholeTest *self)
{
  g_clear_pointer (&self->retest, tailor_cohort_unref);
  g_free (self->scores);
  g_free (self->true_scores);
  g_free (self);
}

/* The share of the judged persons for whom @passes is what their true score deserves. Without
 * @passes (nullable) the decisions are the whole test's. */
static double
find_accuracy (const TailorWholeTest *self, const guint8 *passes, double cut)
{
  gsize n_judged = 0, n_accurate = 0;

  for (gsize i = 0; i < self->n_persons && self->true_scores != NULL; i++)
    if (!isnan (self->scores[i]))
      {
        const gboolean passed =
            passes != NULL ? passes[i] : tailor_score_passes (self->scores[i], cut);

        n_judged++;
        n_accurate += passed == (self->true_scores[i] >= cut);
      }

  return tailor_ratio (n_accurate, n_judged);
}

double
tailor_whole_test_get_accuracy (const TailorWholeTest *self, double cut)
{
  return find_accuracy (self, NULL, cut);
}

void
tailor_whole_test_judge (const TailorWholeTest *self,
                         const TailorOutcome *outcome,
                         TailorMeasures *measures)
{
  const guint8 *passes = outcome->estimates.passes;
  const double cut = outcome->rules.cut;
  gsize counts[2][2] = { 0 }; /* By the whole test's decision, and then by the run's. */
  gsize n_judged = 0;

  for (gsize i = 0; i < self->n_persons; i++)
    if (!isnan (self->scores[i]))
      {
        n_judged++;
        counts[tailor_score_passes (self->scores[i], cut)][passes[i]]++;
      }

  measures->decision_agreement = tailor_ratio (counts[FALSE][FALSE] + counts[TRUE][TRUE], n_judged);
  measures->false_passes = tailor_ratio (counts[FALSE][TRUE], n_judged);
  measures->false_fails = tailor_ratio (counts[TRUE][FALSE], n_judged);
  measures->pass_rate = tailor_ratio (counts[FALSE][TRUE] + counts[TRUE][TRUE], n_judged);
  measures->decision_accuracy = find_accuracy (self, passes, cut);
}

double
tailor_whole_test_get_consistency (const TailorWholeTest *self,
                                   const guint8 *first,
                                   const TailorOutcome *second)
{
  gsize n_judged = 0, n_alike = 0;

  for (gsize i = 0; i < self->n_persons; i++)
    if (!isnan (self->scores[i]) && second->n_asked[i] > 0)
      {
        n_judged++;
        n_alike += first[i] == second->estimates.passes[i];
      }

  return tailor_ratio (n_alike, n_judged);
}

double
tailor_whole_test_retest (const TailorWholeTest *self,
                          const TailorOutcome *outcome,
                          TailorRunner *runner,
                          const TailorSeed *seed)
{
  g_autofree guint8 *first = NULL;
  const TailorOutcome *second;
  double consistency;

  if (self->retest == NULL)
    return NAN;

  /* It is the same test that is taken again: the same calibration, and the same fixed form. */
  first = g_memdup2 (outcome->estimates.passes, self->n_persons);
  tailor_runner_set_precalibration (runner, outcome->precalibration);
  second = tailor_runner_run (runner, self->retest, seed, NULL);
  consistency = second != NULL ? tailor_whole_test_get_consistency (self, first, second) : NAN;
  tailor_runner_set_precalibration (runner, NULL);

  return consistency;
}
