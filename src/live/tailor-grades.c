#include "live/tailor-grades.h"

#include "core/tailor-statistics.h"
#include "irt/tailor-bank-sample.h"
#include "live/tailor-sitting-engine.h"

static const TailorGrade no_grade = { NAN, NAN, NAN, NAN, NAN, NAN, NAN };

/* The interval is a normal one, within the least and the most that the person can still get. */
static TailorGrade
grade_person (const TailorGrades *self, const TailorEstimates *estimates, gsize person)
{
  const double n_items = self->answers->n_items;
  const double least = tailor_answers_count_right (self->answers, person);
  const double most = n_items - tailor_answers_count_wrong (self->answers, person);
  const double score = CLAMP (estimates->whole_scores[person], least, most);
  const double error = least < most ? estimates->whole_errors[person] : 0;

  if (most - least == n_items)
    return no_grade;

  return (TailorGrade){
    .share = score / n_items,
    .error = error / n_items,
    .lower = MAX (least, score - TAILOR_Z_95 * error) / n_items,
    .upper = MIN (most, score + TAILOR_Z_95 * error) / n_items,
    .rank = NAN,
    .pass_chance = isnan (self->cut) ? NAN : estimates->pass_chances[person],
    .passes = isnan (self->cut) ? NAN : (double) estimates->passes[person],
  };
}

/* The grades are expectations, so the true grades' variance is theirs plus the errors'. */
static void
rank_class (TailorGrades *self, gboolean knows_items)
{
  const gsize n_persons = self->answers->n_persons;
  g_autofree double *ranks = g_new (double, n_persons);
  TailorMoments shares = { 0 }, squared_errors = { 0 };
  double variance;

  for (gsize i = 0; i < n_persons; i++)
    {
      ranks[i] = -self->grades[i].share;
      tailor_moments_add (&shares, self->grades[i].share);
      tailor_moments_add (&squared_errors, pow (self->grades[i].error, 2));
    }
  self->n_graded = tailor_rank (ranks, n_persons, ranks);
  self->is_too_small = self->n_graded < 2
                       || (self->n_graded < TAILOR_LEAST_RANKED && !knows_items
                           && tailor_moments_get_mean (&squared_errors) > 0);
  if (self->is_too_small)
    return;

  variance = pow (tailor_moments_get_sd (&shares), 2);
  self->reliability = tailor_ratio (variance, variance + tailor_moments_get_mean (&squared_errors));
  for (gsize i = 0; i < n_persons; i++)
    self->grades[i].rank = ranks[i];
}

static void
keep_bank (TailorGrades *self, const TailorBank *bank)
{
  const TailorAnswers *answers = self->answers;

  self->learned_bank = tailor_bank_new (answers->n_items);
  self->learned_bank->labels = tailor_labels_ref (answers->item_labels);
  self->learned_bank->attributes =
      tailor_attributes_select (answers->item_attributes, NULL, answers->n_items);
  tailor_bank_assign (self->learned_bank, bank);
  tailor_bank_set_sample (self->learned_bank, answers, NULL);
}

static void
grade_class (TailorGrades *self,
             const TailorSittingEngine *engine,
             const TailorEstimates *estimates)
{
  self->cut = engine->plan->cut;
  for (gsize i = 0; i < self->answers->n_persons; i++)
    self->grades[i] = grade_person (self, estimates, i);
  rank_class (self, engine->precalibration != NULL);
  if (estimates->bank != NULL)
    keep_bank (self, estimates->bank);
}

/* Returns: (transfer full) (nullable): an engine that has had all the answers, with its @estimates
 * (out) (transfer none). @log is (out) (optional). */
static TailorSittingEngine *
score (const TailorSittingRecord *record,
       const TailorMethodClass *method,
       TailorLog **log,
       const TailorEstimates **estimates,
       TailorContext *context,
       GError **error)
{
  g_autoptr (TailorSittingEngine) engine =
      tailor_sitting_engine_new (record, method, record->persons->len, context, error);

  if (engine == NULL)
    return NULL;

  if (log != NULL)
    *log = tailor_log_new (engine->settings, record->persons->len, engine->state->n_items);
  tailor_sitting_engine_restore (engine, record, log != NULL ? *log : NULL);
  if (!tailor_context_check (context, error))
    return NULL;

  *estimates = tailor_engine_estimate (engine->engine);

  return tailor_context_check (context, error) ? g_steal_pointer (&engine) : NULL;
}

TailorGrades *
tailor_grades_new (const TailorSittingRecord *record, TailorContext *context, GError **error)
{
  g_autoptr (TailorGrades) self = g_new0 (TailorGrades, 1);
  g_autoptr (TailorSittingEngine) engine = NULL;
  const gsize n_persons = record->persons->len;
  const TailorEstimates *estimates;

  self->answers = tailor_sitting_record_score (record);
  self->reliability = self->cut = NAN;
  self->grades = g_new (TailorGrade, n_persons);
  for (gsize i = 0; i < n_persons; i++)
    self->grades[i] = no_grade;
  if (tailor_answers_count (self->answers) == 0)
    return g_steal_pointer (&self);

  engine = score (record, NULL, &self->log, &estimates, context, error);
  if (engine == NULL)
    return NULL;

  self->final_scores = g_new (double, n_persons + self->answers->n_items);
  memcpy (self->final_scores, estimates->person_scores, n_persons * sizeof (double));
  memcpy (self->final_scores + n_persons, estimates->item_scores,
          self->answers->n_items * sizeof (double));

  if (!(tailor_method_get_traits (engine->settings) & TAILOR_METHOD_ESTIMATES_ABILITY))
    {
      tailor_sitting_engine_free (engine);
      engine = score (record, tailor_method_find_by_traits (TAILOR_METHOD_LEARNS_BANK), NULL,
                      &estimates, context, error);
      if (engine == NULL)
        return NULL;
    }
  grade_class (self, engine, estimates);

  return g_steal_pointer (&self);
}

void
tailor_grades_free (TailorGrades *self)
{
  tailor_answers_unref (self->answers);
  g_free (self->grades);
  g_clear_pointer (&self->log, tailor_log_unref);
  g_free (self->final_scores);
  g_clear_pointer (&self->learned_bank, tailor_bank_unref);
  g_free (self);
}
