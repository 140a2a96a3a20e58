#include "commands/run/tailor-run.h"

#include "core/tailor-variant.h"

static gsize
count_members (const TailorRun *self)
{
  return self->cohort->answers->n_persons + self->cohort->answers->n_items;
}

const TailorRun *
tailor_result_get_run (const TailorResult *result)
{
  return result != NULL && result->job->detail == &tailor_run_detail ? result->detail : NULL;
}

TailorRun *
tailor_run_new (const TailorCohort *cohort)
{
  TailorRun *self = g_new0 (TailorRun, 1);

  self->cohort = tailor_cohort_ref (cohort);
  self->positions = g_atomic_rc_box_alloc (count_members (self) * sizeof (double));
  tailor_cohort_get_positions (cohort, self->positions);

  return self;
}

TailorRun *
tailor_run_with_log (const TailorRun *self, const TailorLog *log)
{
  TailorRun *copy = g_new0 (TailorRun, 1);

  copy->cohort = tailor_cohort_ref (self->cohort);
  copy->log = tailor_log_snapshot (log);
  copy->positions = g_atomic_rc_box_acquire (self->positions);

  return copy;
}

void
tailor_run_free (TailorRun *self)
{
  tailor_cohort_unref (self->cohort);
  g_clear_pointer (&self->log, tailor_log_unref);
  g_clear_pointer (&self->learned_bank, tailor_bank_unref);
  g_atomic_rc_box_release (self->positions);
  g_free (self->final_scores);
  g_free (self);
}

const TailorMethodClass *
tailor_run_get_method (const TailorRun *self)
{
  return tailor_method_from_settings (tailor_log_get_settings (self->log));
}

void
tailor_run_get_scores (const TailorRun *self, gsize round, double *scores)
{
  const gsize n_persons = self->cohort->answers->n_persons;
  const TailorRoundScores *round_scores = &tailor_log_get_round (self->log, round)->scores;

  if (self->final_scores != NULL && round == tailor_log_get_n_rounds (self->log))
    {
      memcpy (scores, self->final_scores, count_members (self) * sizeof (double));
      return;
    }

  for (gsize k = 0; k < count_members (self); k++)
    if (self->final_scores != NULL && isnan (self->final_scores[k]))
      scores[k] = NAN;
    else
      scores[k] =
          k < n_persons ? round_scores->person_scores[k] : round_scores->item_scores[k - n_persons];
}

static GVariant *
run_to_variant (gconstpointer detail)
{
  const TailorRun *self = detail;
  GVariantDict members;

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "cohort", tailor_cohort_to_variant (self->cohort));
  g_variant_dict_insert_value (&members, "log", tailor_log_to_variant (self->log));
  if (self->final_scores != NULL)
    g_variant_dict_insert_value (
        &members, "final-scores",
        tailor_variant_new_bytes (self->final_scores, count_members (self) * sizeof (double)));
  if (self->learned_bank != NULL)
    g_variant_dict_insert_value (&members, "learned-bank",
                                 tailor_bank_to_variant (self->learned_bank));
  if (self->is_unjudged)
    g_variant_dict_insert (&members, "unjudged", "b", TRUE);

  return g_variant_dict_end (&members);
}

static gpointer
run_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorRun) self = NULL;
  g_autoptr (TailorCohort) cohort = NULL;
  g_autoptr (GVariant) stored_cohort = NULL;
  g_autoptr (GVariant) log = NULL;
  g_autoptr (GVariant) bank = NULL;

  if (!tailor_variant_check (variant, "a{sv}", error))
    return NULL;

  stored_cohort = g_variant_lookup_value (variant, "cohort", NULL);
  log = g_variant_lookup_value (variant, "log", NULL);
  bank = g_variant_lookup_value (variant, "learned-bank", NULL);
  if (stored_cohort == NULL || log == NULL)
    return tailor_variant_damaged (error);

  cohort = tailor_cohort_new_from_variant (stored_cohort, error);
  if (cohort == NULL)
    return NULL;
  if (cohort->answers->n_persons == 0 || cohort->answers->n_items == 0)
    return tailor_variant_damaged (error);

  tailor_answers_ensure_labels (cohort->answers);
  self = tailor_run_new (cohort);
  g_variant_lookup (variant, "unjudged", "b", &self->is_unjudged);
  self->final_scores = g_new (double, count_members (self));
  if (!tailor_variant_read_member (variant, "final-scores", self->final_scores,
                                   count_members (self), sizeof (double)))
    g_clear_pointer (&self->final_scores, g_free);

  self->log = tailor_log_new_from_variant (log, cohort->answers->n_persons,
                                           cohort->answers->n_items, error);
  if (self->log == NULL)
    return NULL;
  if (bank != NULL && (self->learned_bank = tailor_bank_new_from_variant (bank, error)) == NULL)
    return NULL;

  return g_steal_pointer (&self);
}

const TailorDetailClass tailor_run_detail = { (GDestroyNotify) tailor_run_free, run_to_variant,
                                              run_from_variant };
