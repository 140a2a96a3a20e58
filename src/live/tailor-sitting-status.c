#include "live/tailor-sitting-status.h"

#include <glib/gi18n.h>

#include "core/tailor-sentences.h"
#include "io/sitting/tailor-sitting-file.h"
#include "live/tailor-sitting-engine.h"

/* Somebody seems stuck after this many times the class's mean time for an answer, and never sooner
 * than after so many seconds. */
#define STUCK_FACTOR 4
#define LEAST_STUCK_SECONDS 120

const TailorChoice tailor_examinee_states[] = {
  { "absent", N_ ("Has not joined"), TAILOR_EXAMINEE_ABSENT },
  { "working", N_ ("Working"), TAILOR_EXAMINEE_WORKING },
  { "stuck", N_ ("Seems stuck"), TAILOR_EXAMINEE_STUCK },
  { "readmitted", N_ ("Readmitted"), TAILOR_EXAMINEE_READMITTED },
  { "finished", N_ ("Finished"), TAILOR_EXAMINEE_FINISHED },
  { "out-of-time", N_ ("Out of time"), TAILOR_EXAMINEE_OUT_OF_TIME },
  { "cut-off", N_ ("Did not finish"), TAILOR_EXAMINEE_CUT_OFF },
  { NULL },
};

static const char *
keep (TailorSittingStatus *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert (self->strings, text) : NULL;
}

/* Returns the mean seconds for an answer. */
static double
count_answers (TailorSittingStatus *self, const TailorSittingRecord *record)
{
  double seconds = 0;

  for (gsize j = 0; j < record->questions->n_questions; j++)
    self->items[j] = (TailorQuestionStatus){ record->items[j].key, record->items[j].is_withdrawn };

  for (guint k = 0; k < record->answers->len; k++)
    {
      const TailorSittingAnswer *answer = tailor_sitting_record_get_answer (record, k);
      const gboolean counts = !record->items[answer->item].is_withdrawn;

      self->items[answer->item].n_answers++;
      self->items[answer->item].n_right +=
          tailor_sitting_record_judge (record, answer) == TAILOR_RIGHT;
      self->examinees[answer->person].n_answers += counts;
      self->n_answers += counts;
      seconds += answer->seconds;
    }

  return seconds / MAX (record->answers->len, 1);
}

static TailorExamineeState
judge_state (const TailorSittingRecord *record, const TailorSittingPerson *person, double patience)
{
  if (person->ending == TAILOR_ENDING_FINISHED)
    return TAILOR_EXAMINEE_FINISHED;
  if (person->ending == TAILOR_ENDING_OUT_OF_TIME)
    return TAILOR_EXAMINEE_OUT_OF_TIME;
  if (record->has_ended)
    return TAILOR_EXAMINEE_CUT_OFF;
  if (person->personal_code != NULL)
    return TAILOR_EXAMINEE_READMITTED;

  return record->clock - person->asked_at > patience ? TAILOR_EXAMINEE_STUCK
                                                     : TAILOR_EXAMINEE_WORKING;
}

static void
list_examinees (TailorSittingStatus *self, const TailorSittingRecord *record, double patience)
{
  g_autoptr (GHashTable) joined = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < record->persons->len; i++)
    {
      const TailorSittingPerson *person = tailor_sitting_record_get_person (record, i);
      const gboolean is_over = person->ending != TAILOR_ENDING_NONE || record->has_ended;
      TailorExamineeStatus *examinee = &self->examinees[self->n_examinees++];

      examinee->name = keep (self, person->name);
      examinee->state = judge_state (record, person, patience);
      examinee->seconds_on_question = is_over ? NAN : record->clock - person->asked_at;
      examinee->personal_code = keep (self, person->personal_code);
      self->n_finished += is_over;
      g_hash_table_add (joined, person->name);
    }

  for (guint i = 0; i < record->roster->len; i++)
    if (!g_hash_table_contains (joined, record->roster->pdata[i]))
      self->examinees[self->n_examinees++] =
          (TailorExamineeStatus){ keep (self, record->roster->pdata[i]), TAILOR_EXAMINEE_ABSENT,
                                  .seconds_on_question = NAN };
}

static gsize
find_max_length (const TailorSittingRecord *record)
{
  g_autoptr (TailorSettings) settings = tailor_sitting_engine_read_settings (record, NULL);
  g_autofree guint32 *items = g_new (guint32, record->questions->n_questions);
  const gsize n_items = tailor_sitting_record_list_items (record, items);

  return settings != NULL ? tailor_method_get_stop_rules (settings, n_items).max_length : n_items;
}

TailorSittingStatus *
tailor_sitting_status_new (const TailorSittingRecord *record,
                           gboolean is_served,
                           const char *trouble)
{
  TailorSittingStatus *self = g_atomic_rc_box_new0 (TailorSittingStatus);
  double mean_seconds;

  self->strings = g_string_chunk_new (4096);
  self->code = keep (self, record->code);
  self->is_closed = record->is_closed;
  self->is_paused = record->is_paused;
  self->has_ended = record->has_ended;
  self->is_served = is_served;
  self->trouble = keep (self, trouble);
  self->n_joined = record->persons->len;
  self->max_length = find_max_length (record);
  self->questions = tailor_questions_ref (record->questions);
  self->items = g_new (TailorQuestionStatus, record->questions->n_questions);
  self->examinees = g_new0 (TailorExamineeStatus, record->persons->len + record->roster->len);

  mean_seconds = count_answers (self, record);
  list_examinees (self, record, MAX (STUCK_FACTOR * mean_seconds, LEAST_STUCK_SECONDS));

  return self;
}

TailorSittingStatus *
tailor_sitting_status_load (const char *path, GError **error)
{
  gboolean is_served;
  g_autoptr (TailorSittingRecord) record = tailor_sitting_file_load (path, &is_served, error);

  return record != NULL ? tailor_sitting_status_new (record, is_served, NULL) : NULL;
}

TailorSittingStatus *
tailor_sitting_status_ref (const TailorSittingStatus *self)
{
  return g_atomic_rc_box_acquire ((TailorSittingStatus *) self);
}

static void
clear_status (gpointer data)
{
  TailorSittingStatus *self = data;

  g_string_chunk_free (self->strings);
  tailor_questions_unref (self->questions);
  g_free (self->items);
  g_free (self->examinees);
}

void
tailor_sitting_status_unref (TailorSittingStatus *self)
{
  g_atomic_rc_box_release_full (self, clear_status);
}

static const char *
describe_state (const TailorSittingStatus *self)
{
  if (self->has_ended)
    return _ ("The test has ended.");
  if (!self->is_served)
    return _ ("The test is not being served, and can be continued.");
  if (self->trouble != NULL)
    return _ ("The test is paused until answers can be stored again.");
  if (self->is_paused)
    return _ ("The test is paused.");

  return self->is_closed ? _ ("The test is running, and closed to newcomers.")
                         : _ ("The test is running.");
}

char *
tailor_sitting_status_describe (const TailorSittingStatus *self)
{
  GString *text = g_string_new (describe_state (self));
  gsize n_finished = 0, n_stuck = 0;

  for (gsize i = 0; i < self->n_joined; i++)
    {
      n_finished += self->examinees[i].state == TAILOR_EXAMINEE_FINISHED;
      n_stuck += self->examinees[i].state == TAILOR_EXAMINEE_STUCK;
    }

  if (self->n_joined == 0)
    tailor_sentences_add (text, "%s", _ ("Nobody has joined."));
  else
    tailor_sentences_add (text,
                          ngettext ("Of %2$zu who joined, %1$zu has finished.",
                                    "Of %2$zu who joined, %1$zu have finished.", n_finished),
                          n_finished, self->n_joined);
  if (n_stuck > 0 && self->is_served)
    tailor_sentences_add (text, ngettext ("%zu seems stuck.", "%zu seem stuck.", n_stuck), n_stuck);

  return g_string_free (text, FALSE);
}
