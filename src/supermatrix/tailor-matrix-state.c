#include "supermatrix/tailor-matrix-state.h"

#include <math.h>

#include "supermatrix/tailor-matrix-kernel.h"
#include "tailoring/tailor-run-size.h"

#define PERSONS_PER_BLOCK 64

/* Where the steps are too many, an item is right if it has its full points. */
static TailorSteps *
find_steps (const TailorAnswers *answers)
{
  return tailor_pairs_check (answers, NULL) ? tailor_steps_new (answers) : NULL;
}

/* Returns: (transfer full): dense @answers, with the steps as items if @source has them. */
static TailorAnswers *
split (const TailorMatrixSource *source, const TailorAnswers *answers)
{
  g_autoptr (TailorAnswers) dense = tailor_answers_convert (answers, TAILOR_STORAGE_DENSE);

  return source->steps != NULL ? tailor_answers_split_steps (dense) : g_steal_pointer (&dense);
}

TailorMatrixSource *
tailor_matrix_source_new_for_run (const TailorCohort *cohort, const TailorLog *log)
{
  const TailorSettings *settings = tailor_log_get_settings (log);
  TailorMatrixSource *self = g_atomic_rc_box_new0 (TailorMatrixSource);

  self->cohort = tailor_cohort_ref (cohort);
  self->log = tailor_log_ref (log);
  self->rule = tailor_rule_from_settings (settings);
  self->steps = find_steps (cohort->answers);
  self->own_order =
      self->steps == NULL && !(tailor_method_get_traits (settings) & TAILOR_METHOD_USES_NET_SCORES);

  return self;
}

TailorMatrixSource *
tailor_matrix_source_new_for_answers (const TailorAnswers *answers, TailorPassRule rule)
{
  TailorMatrixSource *self = g_atomic_rc_box_new0 (TailorMatrixSource);

  self->cohort = tailor_cohort_new_real (answers);
  self->rule = rule;
  self->steps = find_steps (answers);

  return self;
}

TailorMatrixSource *
tailor_matrix_source_ref (const TailorMatrixSource *self)
{
  return g_atomic_rc_box_acquire ((TailorMatrixSource *) self);
}

static void
source_clear (gpointer data)
{
  TailorMatrixSource *self = data;

  tailor_cohort_unref (self->cohort);
  g_clear_pointer (&self->log, tailor_log_unref);
  g_clear_pointer (&self->steps, tailor_steps_free);
}

void
tailor_matrix_source_unref (TailorMatrixSource *self)
{
  g_atomic_rc_box_release_full (self, source_clear);
}

gboolean
tailor_matrix_source_check_size (const TailorMatrixSource *self, GError **error)
{
  const TailorAnswers *answers = self->cohort->answers;

  return tailor_pairs_fit (answers->n_persons, answers->n_items)
         || tailor_pairs_check (answers, error);
}

gsize
tailor_matrix_source_get_n_rounds (const TailorMatrixSource *self)
{
  return self->log != NULL ? tailor_log_get_n_rounds (self->log) : 0;
}

TailorRecordBits
tailor_matrix_state_get_record (const TailorMatrixState *self, TailorElement element)
{
  const TailorAnswers *rows = element.side == TAILOR_SIDE_PERSONS ? self->seen : self->seen_by_item;
  const guint64 *right = tailor_answers_right_row (rows, element.index);
  const guint64 *wrong = tailor_answers_wrong_row (rows, element.index);

  return element.side == TAILOR_SIDE_PERSONS ? (TailorRecordBits){ right, wrong, rows->stride }
                                             : (TailorRecordBits){ wrong, right, rows->stride };
}

const guint32 *
tailor_matrix_state_get_sets (const TailorMatrixState *self, TailorSide side)
{
  const TailorLog *log = self->source->log;

  if (self->design->n_linked_sets <= 1
      || (log != NULL && tailor_method_is_on_bank (tailor_log_get_settings (log))))
    return NULL;

  return side == TAILOR_SIDE_PERSONS ? self->design->set_of_person : self->design->set_of_item;
}

/* A log has no scores for steps. */
static gboolean
has_logged_scores (const TailorMatrixSource *source)
{
  return source->log != NULL && source->steps == NULL;
}

static double
read_score (const TailorMatrixState *self, TailorElement element)
{
  const TailorMatrixSource *source = self->source;
  const TailorRecordBits record = tailor_matrix_state_get_record (self, element);
  const gboolean is_person = element.side == TAILOR_SIDE_PERSONS;
  const TailorRoundScores *round_scores;

  if (!source->own_order && tailor_bits_count (record.over, record.n_words) == 0
      && tailor_bits_count (record.under, record.n_words) == 0)
    return NAN;
  if (!has_logged_scores (source))
    return (is_person ? tailor_pass_get_person_scores (self->pass)
                      : tailor_pass_get_item_scores (self->pass))[element.index];

  round_scores = &tailor_log_get_round (source->log, self->round)->scores;

  return (is_person ? round_scores->person_scores : round_scores->item_scores)[element.index];
}

static double *
read_scores (const TailorMatrixState *self, TailorSide side, gsize n)
{
  double *scores = g_new (double, n);

  for (guint32 i = 0; i < n; i++)
    scores[i] = read_score (self, (TailorElement){ side, i });

  return scores;
}

static void
judge_persons (gsize first, gsize end, guint worker, gpointer data)
{
  const TailorMatrixState *self = data;
  const gsize n_items = self->seen->n_items;
  const double *item_scores = self->scores[TAILOR_SIDE_ITEMS];
  TailorJudgeKernel *judge = TAILOR_KERNEL_SELECT (tailor_matrix_judge, tailor_isa_get ());
  g_autofree guint32 *wins = g_new0 (guint32, 2 * 64 * self->seen->stride);
  guint32 *losses = wins + 64 * self->seen->stride;

  for (gsize person = first; person < end; person++)
    {
      const double score = self->scores[TAILOR_SIDE_PERSONS][person];

      tailor_pass_get_evidence (self->pass, person, wins, losses);
      judge (wins, losses, self->seen->stride, self->source->rule.criterion,
             tailor_answers_right_row (self->verdicts, person),
             tailor_answers_wrong_row (self->verdicts, person));
      for (gsize item = 0; self->source->own_order && item < n_items; item++)
        tailor_answers_set (self->expected, person, item,
                            (score > item_scores[item]) - (score < item_scores[item]));
    }
}

TailorMatrixState *
tailor_matrix_state_new (const TailorMatrixSource *source,
                         gsize round,
                         TailorContext *context,
                         GError **error)
{
  g_autoptr (TailorMatrixState) self = NULL;
  g_autoptr (TailorAnswers) asked = NULL;
  const TailorAnswers *answers;

  if (!tailor_matrix_source_check_size (source, error))
    return NULL;

  self = g_atomic_rc_box_new0 (TailorMatrixState);
  self->source = tailor_matrix_source_ref (source);
  self->round = round;
  answers = self->answers = split (source, source->cohort->answers);
  self->design = tailor_booklets_find (answers);
  asked = source->log != NULL ? tailor_log_rebuild_seen (source->log, round) : NULL;
  self->seen = asked != NULL ? split (source, asked) : tailor_answers_ref (answers);
  self->seen_by_item = tailor_answers_transpose (self->seen);
  self->pass = has_logged_scores (source)
                   ? tailor_pass_new_unscored (self->seen, source->rule, context, error)
                   : tailor_pass_new (self->seen, source->rule, context, error);
  if (self->pass == NULL)
    return NULL;

  self->scores[TAILOR_SIDE_ITEMS] = read_scores (self, TAILOR_SIDE_ITEMS, answers->n_items);
  self->scores[TAILOR_SIDE_PERSONS] = read_scores (self, TAILOR_SIDE_PERSONS, answers->n_persons);
  self->verdicts = tailor_answers_new (answers->n_persons, answers->n_items);
  if (source->own_order)
    {
      self->expected = tailor_answers_new (answers->n_persons, answers->n_items);
      self->relations = tailor_log_rebuild_relations (source->log, round, self->seen, context);
    }
  else
    {
      self->expected = tailor_answers_ref (self->verdicts);
      self->relations = tailor_answers_ref (tailor_pass_get_relations (self->pass));
    }
  tailor_parallel_for (context, answers->n_persons, PERSONS_PER_BLOCK, judge_persons, self);

  return tailor_context_check (context, error) ? g_steal_pointer (&self) : NULL;
}

TailorMatrixState *
tailor_matrix_state_ref (const TailorMatrixState *self)
{
  return g_atomic_rc_box_acquire ((TailorMatrixState *) self);
}

static void
state_clear (gpointer data)
{
  TailorMatrixState *self = data;

  g_clear_pointer (&self->pass, tailor_pass_free);
  g_clear_pointer (&self->verdicts, tailor_answers_unref);
  g_clear_pointer (&self->expected, tailor_answers_unref);
  g_clear_pointer (&self->relations, tailor_answers_unref);
  tailor_booklets_free (self->design);
  tailor_answers_unref (self->answers);
  tailor_answers_unref (self->seen);
  tailor_answers_unref (self->seen_by_item);
  tailor_matrix_source_unref (self->source);
  g_free (self->scores[TAILOR_SIDE_ITEMS]);
  g_free (self->scores[TAILOR_SIDE_PERSONS]);
}

void
tailor_matrix_state_unref (TailorMatrixState *self)
{
  g_atomic_rc_box_release_full (self, state_clear);
}

gboolean
tailor_matrix_state_is (const TailorMatrixState *self,
                        const TailorMatrixSource *source,
                        gsize round)
{
  if (self->source->log == NULL || source->log == NULL)
    return self->source == source;

  return tailor_log_get_round (self->source->log, self->round)
         == tailor_log_get_round (source->log, round);
}
