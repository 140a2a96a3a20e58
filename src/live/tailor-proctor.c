/* A batch changes the record in memory and then stores those changes. If that fails, the record is
 * read again, so what is in memory never outlasts what is on the disk. */

#include "live/tailor-proctor.h"

#include "live/tailor-register.h"
#include "live/tailor-sitting-engine.h"

/* An engine has room for this many at first. It is made twice as large whenever more have joined.
 */
#define LEAST_CAPACITY 32

/* In microseconds. The clock is stored with every answer, and otherwise this often. */
#define CLOCK_INTERVAL (10 * G_TIME_SPAN_SECOND)
#define SWEEP_INTERVAL (G_TIME_SPAN_SECOND / 4)
#define RETRY_INTERVAL G_TIME_SPAN_SECOND
#define NEWS_INTERVAL G_TIME_SPAN_SECOND

struct _TailorProctor
{
  TailorSittingFile *file;
  TailorSittingRecord *record;
  TailorRegister *names;
  TailorSittingEngine *engine;
  gsize n_recorded;       /* The answers of the record that the engine has had. */
  GHashTable *by_name;    /* From a question's name to its place plus one. */
  GArray *answered;       /* For each person, a row of bits for the questions. */
  GArray *changed;        /* Of guint32: the persons whom the batch has changed, each once. */
  GByteArray *is_changed; /* The same by person. */

  gboolean is_stale; /* The record differs from the file. */
  char *trouble;     /* (nullable): why the file cannot be written. */
  gboolean has_news;
  gboolean is_anyone_working; /* As of the latest sweep. */

  /* Monotonic times. */
  gint64 now;
  gint64 store_clock_at;
  gint64 sweep_at;
  gint64 retry_at;
  gint64 news_at;
};

static gsize
get_stride (const TailorProctor *self)
{
  return tailor_bits_words (self->record->questions->n_questions);
}

static guint64 *
get_answered (const TailorProctor *self, gsize person)
{
  return &g_array_index (self->answered, guint64, person * get_stride (self));
}

static void
make_room_for_persons (TailorProctor *self)
{
  g_array_set_size (self->answered, self->record->persons->len * get_stride (self));
  while (self->is_changed->len < self->record->persons->len)
    g_byte_array_append (self->is_changed, &(const guint8){ FALSE }, 1);
}

/* Returns: (transfer none): the person, who will be stored with the batch. */
static TailorSittingPerson *
change_person (TailorProctor *self, guint32 person)
{
  if (!self->is_changed->data[person])
    g_array_append_val (self->changed, person);
  self->is_changed->data[person] = TRUE;

  return tailor_sitting_record_get_person (self->record, person);
}

static gboolean
rebuild_engine (TailorProctor *self, GError **error)
{
  const TailorSittingRecord *record = self->record;
  gsize capacity = record->roster->len > 0 ? record->roster->len : LEAST_CAPACITY;
  TailorSittingEngine *engine;

  while (capacity < record->persons->len)
    capacity *= 2;
  engine = tailor_sitting_engine_new (record, NULL, capacity, NULL, error);
  if (engine == NULL)
    return FALSE;

  g_clear_pointer (&self->engine, tailor_sitting_engine_free);
  self->engine = engine;
  tailor_sitting_engine_restore (engine, record, NULL);
  tailor_sitting_engine_put_pending (engine, record);
  self->n_recorded = record->answers->len;

  return TRUE;
}

static gboolean
reload (TailorProctor *self, GError **error)
{
  TailorSittingRecord *record = tailor_sitting_file_read (self->file, error);

  self->is_stale = TRUE;
  if (record == NULL)
    return FALSE;

  /* The stored clock is a little behind. */
  if (self->record != NULL)
    record->clock = MAX (record->clock, self->record->clock);
  g_clear_pointer (&self->names, tailor_register_free);
  g_clear_pointer (&self->record, tailor_sitting_record_free);
  self->record = record;
  self->names = tailor_register_new (record);

  g_hash_table_remove_all (self->by_name);
  for (gsize j = 0; j < record->questions->n_questions; j++)
    g_hash_table_insert (self->by_name, record->questions->questions[j].name,
                         GSIZE_TO_POINTER (j + 1));
  g_array_set_size (self->answered, 0);
  make_room_for_persons (self);
  for (guint k = 0; k < record->answers->len; k++)
    {
      const TailorSittingAnswer *answer = tailor_sitting_record_get_answer (record, k);

      tailor_bits_set (get_answered (self, answer->person), answer->item);
    }

  self->has_news = TRUE;
  self->sweep_at = 0;
  self->is_stale = !rebuild_engine (self, error);

  return !self->is_stale;
}

TailorProctor *
tailor_proctor_new (TailorSittingFile *file, GError **error)
{
  g_autoptr (TailorProctor) self = g_new0 (TailorProctor, 1);

  self->file = file;
  self->by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->answered = g_array_new (FALSE, TRUE, sizeof (guint64));
  self->changed = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->is_changed = g_byte_array_new ();

  tailor_sitting_file_begin (file);
  if (!reload (self, error) || !tailor_sitting_file_commit (file, error))
    return NULL;

  self->now = g_get_monotonic_time ();

  return g_steal_pointer (&self);
}

void
tailor_proctor_free (TailorProctor *self)
{
  tailor_sitting_file_close (self->file);
  g_clear_pointer (&self->engine, tailor_sitting_engine_free);
  g_clear_pointer (&self->names, tailor_register_free);
  g_clear_pointer (&self->record, tailor_sitting_record_free);
  g_hash_table_unref (self->by_name);
  g_array_unref (self->answered);
  g_array_unref (self->changed);
  g_byte_array_unref (self->is_changed);
  g_free (self->trouble);
  g_free (self);
}

static gboolean
is_running (const TailorProctor *self)
{
  return !self->record->is_paused && !self->record->has_ended && self->trouble == NULL;
}

static double
get_seconds_left (const TailorSittingRecord *record, const TailorSittingPerson *person)
{
  return record->time_limit > 0 ? person->joined_at + record->time_limit - record->clock : NAN;
}

/* Ends the test of a person whose time is up, and takes a withdrawn question from them. */
static void
review_person (TailorProctor *self, gsize number)
{
  const TailorSittingPerson *person = tailor_sitting_record_get_person (self->record, number);

  if (person->ending != TAILOR_ENDING_NONE)
    return;

  self->is_anyone_working = TRUE;
  if (get_seconds_left (self->record, person) <= 0)
    change_person (self, number)->ending = TAILOR_ENDING_OUT_OF_TIME;
  if (person->ending != TAILOR_ENDING_NONE || person->pending == TAILOR_NO_ITEM
      || self->record->items[person->pending].is_withdrawn)
    change_person (self, number)->pending = TAILOR_NO_ITEM;
}

static void
sweep (TailorProctor *self)
{
  if (self->now < self->sweep_at)
    return;

  self->sweep_at = self->now + SWEEP_INTERVAL;
  self->is_anyone_working = FALSE;
  for (guint i = 0; i < self->record->persons->len; i++)
    review_person (self, i);
}

/* The order is a function of the person and the question, so it is the same after a reload. */
static void
shuffle_choices (const TailorSittingRecord *record, gsize person, gsize item, guint32 *order)
{
  const TailorQuestion *question = &record->questions->questions[item];
  const TailorSeed seed = { record->shuffle_seed, person };
  TailorRandom random;

  tailor_random_init (&random, &seed, TAILOR_PURPOSE_ORDER, item);
  tailor_random_sample (&random, order, question->n_choices,
                        question->keeps_order ? 0 : question->n_choices);
}

/* A name that is no question's is refused like any question that was not put, so that names cannot
 * be probed for. */
static TailorRefusal
take_answer (TailorProctor *self, gsize number, const TailorCall *call)
{
  TailorSittingRecord *record = self->record;
  const TailorSittingPerson *person = tailor_sitting_record_get_person (record, number);
  const gssize item =
      (gssize) GPOINTER_TO_SIZE (g_hash_table_lookup (self->by_name, call->item)) - 1;
  guint32 order[TAILOR_MAX_CHOICES];
  TailorSittingAnswer answer;

  if (item >= 0 && tailor_bits_get (get_answered (self, number), item))
    return TAILOR_REFUSAL_NONE;
  if (item < 0 || item != person->pending || record->has_ended)
    return TAILOR_REFUSAL_NOT_ASKED;
  if (call->choice < 0 || call->choice >= record->questions->questions[item].n_choices)
    return TAILOR_REFUSAL_NO_SUCH_CHOICE;

  shuffle_choices (record, number, item, order);
  answer = (TailorSittingAnswer){ number, item, order[call->choice],
                                  (float) (record->clock - person->asked_at) };
  g_array_append_val (record->answers, answer);
  tailor_bits_set (get_answered (self, number), item);
  tailor_sitting_file_add_answer (self->file, &answer);
  change_person (self, number)->pending = TAILOR_NO_ITEM;

  return TAILOR_REFUSAL_NONE;
}

/* Returns the person who is to be told where they stand, or -1. */
static gssize
take_call (TailorProctor *self, TailorCall *call)
{
  const TailorSittingRecord *record = self->record;
  gssize person;

  if (call->kind == TAILOR_CALL_JOIN)
    {
      person = tailor_register_admit (self->names, call);
      make_room_for_persons (self);
      if (person >= 0)
        change_person (self, person);
      return -1;
    }

  person = tailor_register_find_token (self->names, call->token);
  if (person < 0)
    {
      call->refusal = TAILOR_REFUSAL_UNKNOWN_TOKEN;
      return -1;
    }

  review_person (self, person);
  if (record->is_paused && !record->has_ended
      && tailor_sitting_record_get_person (record, person)->ending == TAILOR_ENDING_NONE)
    call->refusal = TAILOR_REFUSAL_PAUSED;
  else if (call->kind == TAILOR_CALL_ANSWER)
    call->refusal = take_answer (self, person, call);

  return call->refusal == TAILOR_REFUSAL_NONE ? person : -1;
}

static gboolean
update_engine (TailorProctor *self, GError **error)
{
  const TailorSittingRecord *record = self->record;
  const TailorRunState *state = self->engine->state;
  g_autoptr (GArray) responses = NULL;

  if (record->persons->len > state->max_persons)
    return rebuild_engine (self, error);

  if (record->persons->len > state->n_persons)
    tailor_engine_add_persons (self->engine->engine, record->persons->len - state->n_persons, NULL);
  responses = tailor_sitting_engine_translate (self->engine, record, self->n_recorded);
  tailor_engine_record (self->engine->engine, (const TailorResponse *) responses->data,
                        responses->len);
  self->n_recorded = record->answers->len;

  return TRUE;
}

/* A test is over for good once the method has nothing to ask: nobody is called back. */
static void
put_questions (TailorProctor *self)
{
  g_autofree guint32 *waiting = g_new (guint32, self->changed->len);
  g_autofree TailorResponse *questions = g_new (TailorResponse, self->changed->len);
  gsize n_waiting = 0, n_questions;

  for (guint k = 0; k < self->changed->len; k++)
    {
      const guint32 number = g_array_index (self->changed, guint32, k);
      TailorSittingPerson *person = tailor_sitting_record_get_person (self->record, number);

      if (person->ending == TAILOR_ENDING_NONE && person->pending == TAILOR_NO_ITEM)
        {
          waiting[n_waiting++] = number;
          person->ending = TAILOR_ENDING_FINISHED;
        }
    }
  if (n_waiting == 0)
    return;

  n_questions = tailor_engine_select (self->engine->engine, waiting, n_waiting, questions);
  for (gsize k = 0; k < n_questions; k++)
    {
      TailorSittingPerson *person =
          tailor_sitting_record_get_person (self->record, questions[k].person);

      person->ending = TAILOR_ENDING_NONE;
      person->pending = (gint) self->engine->questions[questions[k].item];
      person->asked_at = self->record->clock;
    }
}

static void
store_changes (TailorProctor *self)
{
  for (guint k = 0; k < self->changed->len; k++)
    tailor_sitting_file_put_person (self->file, self->record,
                                    g_array_index (self->changed, guint32, k));

  if (self->changed->len > 0
      || (is_running (self) && self->is_anyone_working && self->now >= self->store_clock_at))
    {
      tailor_sitting_file_put_state (self->file, self->record);
      self->store_clock_at = self->now + CLOCK_INTERVAL;
    }
  if (self->trouble != NULL)
    tailor_sitting_file_make_room (self->file);
}

static void
tell_prospect (const TailorProctor *self, gsize number, TailorProspect *prospect)
{
  const TailorSittingRecord *record = self->record;
  const TailorSittingPerson *person = tailor_sitting_record_get_person (record, number);

  *prospect = (TailorProspect){ .n_answers = self->engine->state->n_asked[number] };
  if (person->ending != TAILOR_ENDING_NONE)
    prospect->done =
        person->ending == TAILOR_ENDING_FINISHED ? TAILOR_DONE_FINISHED : TAILOR_DONE_OUT_OF_TIME;
  else if (record->has_ended)
    prospect->done = TAILOR_DONE_ENDED;
  else
    {
      prospect->item = person->pending;
      prospect->max_length = MAX (self->engine->state->rules.max_length, prospect->n_answers + 1);
      prospect->seconds_left = get_seconds_left (record, person);
      shuffle_choices (record, number, person->pending, prospect->order);
    }
}

/* The part of a batch that lies inside its transaction. */
static gboolean
work (TailorProctor *self, TailorCall *const *calls, gsize n, GError **error)
{
  g_autofree gssize *callers = g_new (gssize, n);

  if ((tailor_sitting_file_has_changed (self->file) || self->is_stale) && !reload (self, error))
    return FALSE;

  sweep (self);
  for (gsize k = 0; k < n; k++)
    callers[k] = take_call (self, calls[k]);
  if (self->changed->len > 0 && !update_engine (self, error))
    return FALSE;

  put_questions (self);
  store_changes (self);
  for (gsize k = 0; k < n; k++)
    if (callers[k] >= 0)
      tell_prospect (self, callers[k], &calls[k]->prospect);

  return TRUE;
}

static void
transact (TailorProctor *self, TailorCall *const *calls, gsize n)
{
  g_autoptr (GError) error = NULL;

  tailor_sitting_file_begin (self->file);
  if (work (self, calls, n, &error))
    tailor_sitting_file_commit (self->file, &error);
  else
    tailor_sitting_file_roll_back (self->file);

  self->is_stale |= error != NULL && self->changed->len > 0;
  self->has_news |= self->changed->len > 0 || (error != NULL) != (self->trouble != NULL);
  g_free (self->trouble);
  self->trouble = error != NULL ? g_strdup (error->message) : NULL;
  self->retry_at = g_get_monotonic_time () + RETRY_INTERVAL;

  for (guint k = 0; k < self->changed->len; k++)
    self->is_changed->data[g_array_index (self->changed, guint32, k)] = FALSE;
  g_array_set_size (self->changed, 0);
}

void
tailor_proctor_decide (TailorProctor *self, TailorCall *const *calls, gsize n)
{
  const gint64 before = self->now;

  self->now = g_get_monotonic_time ();
  if (is_running (self))
    self->record->clock += (double) (self->now - before) / G_USEC_PER_SEC;

  if (self->trouble == NULL || self->now >= self->retry_at)
    transact (self, calls, n);
  for (gsize k = 0; k < n && self->trouble != NULL; k++)
    calls[k]->refusal = TAILOR_REFUSAL_NOT_STORED;
}

void
tailor_proctor_learn (TailorProctor *self)
{
  if (!self->is_stale && self->engine->state->n_responses > 0)
    tailor_engine_learn (self->engine->engine);
}

TailorSittingStatus *
tailor_proctor_take_news (TailorProctor *self)
{
  const gboolean is_timing = is_running (self) && self->is_anyone_working;

  if (!self->has_news && !(is_timing && self->now >= self->news_at))
    return NULL;

  self->has_news = FALSE;
  self->news_at = self->now + NEWS_INTERVAL;

  return tailor_sitting_status_new (self->record, TRUE, self->trouble);
}

TailorSittingStatus *
tailor_proctor_dup_last_status (const TailorProctor *self)
{
  return tailor_sitting_status_new (self->record, FALSE, NULL);
}
