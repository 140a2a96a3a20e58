#include "io/sitting/tailor-sitting-tables.h"

#include <math.h>

typedef struct
{
  sqlite3 *database;
  int status;
  GVariantDict *parts;
  TailorSittingRecord *record;
  gsize n_items;           /* Those read so far. */
  TailorAnswers *answered; /* Has the cells whose answers were read so far. */
} Reader;

/* Returns FALSE if the row is damaged. */
typedef gboolean (*RowFunc) (Reader *self, sqlite3_stmt *row);

static gboolean
read_rows (Reader *self, const char *query, RowFunc read)
{
  g_autoptr (sqlite3_stmt) row = NULL;
  int status = sqlite3_prepare_v2 (self->database, query, -1, &row, NULL);

  if (status == SQLITE_OK)
    while ((status = sqlite3_step (row)) == SQLITE_ROW)
      if (!read (self, row))
        return FALSE;

  /* SQLITE_ERROR is a table or column that is missing. */
  if (status != SQLITE_DONE && status != SQLITE_ERROR)
    self->status = status;

  return status == SQLITE_DONE;
}

/* Returns: (transfer full) (nullable) */
static char *
dup_text (sqlite3_stmt *row, int column)
{
  const char *text = (const char *) sqlite3_column_text (row, column);

  return text != NULL ? g_utf8_make_valid (text, -1) : NULL;
}

static gboolean
is_below (sqlite3_stmt *row, int column, gsize end)
{
  return sqlite3_column_type (row, column) == SQLITE_INTEGER
         && (guint64) sqlite3_column_int64 (row, column) < end;
}

static gboolean
read_part (Reader *self, sqlite3_stmt *row)
{
  g_autofree char *name = dup_text (row, 0);
  gconstpointer data = sqlite3_column_blob (row, 1);
  g_autoptr (GBytes) bytes = g_bytes_new (data, sqlite3_column_bytes (row, 1));
  g_autoptr (GVariant) boxed =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARIANT, bytes, FALSE));
  g_autoptr (GVariant) part = g_variant_get_variant (boxed);

  if (name != NULL)
    g_variant_dict_insert_value (self->parts, name, part);

  return name != NULL;
}

static gboolean
unpack_bank (const Reader *self, const char *name, TailorBank **bank)
{
  g_autoptr (GVariant) part = g_variant_dict_lookup_value (self->parts, name, NULL);

  if (part == NULL)
    return TRUE;

  *bank = tailor_bank_new_from_variant (part, NULL);

  return *bank != NULL && (*bank)->n_items == self->record->questions->n_questions;
}

static gboolean
unpack_parts (Reader *self)
{
  g_autoptr (GVariant) part = g_variant_dict_lookup_value (self->parts, "questions", NULL);
  g_autoptr (TailorQuestions) questions =
      part != NULL ? tailor_questions_new_from_variant (part, NULL) : NULL;

  if (questions == NULL)
    return FALSE;

  self->record = tailor_sitting_record_new (questions);

  return g_variant_dict_lookup (self->parts, "options", "@a{ss}", &self->record->options)
         && g_variant_dict_lookup (self->parts, "settings", "@a{ss}", &self->record->settings)
         && unpack_bank (self, "bank", &self->record->bank)
         && unpack_bank (self, "prior-bank", &self->record->prior_bank);
}

static gboolean
read_state (Reader *self, sqlite3_stmt *row)
{
  TailorSittingRecord *record = self->record;

  record->code = dup_text (row, 0);
  record->shuffle_seed = sqlite3_column_int64 (row, 1);
  record->time_limit = sqlite3_column_double (row, 2);
  record->max_examinees = sqlite3_column_int (row, 3);
  record->port = sqlite3_column_int (row, 4);
  record->is_closed = sqlite3_column_int (row, 5) != 0;
  record->is_paused = sqlite3_column_int (row, 6) != 0;
  record->has_ended = sqlite3_column_int (row, 7) != 0;
  record->clock = sqlite3_column_double (row, 8);
  record->seed = sqlite3_column_int64 (row, 9);

  return is_below (row, 3, TAILOR_MAX_EXAMINEES + 1) && isfinite (record->time_limit)
         && isfinite (record->clock);
}

static gboolean
read_roster (Reader *self, sqlite3_stmt *row)
{
  g_ptr_array_add (self->record->roster, dup_text (row, 0));

  return sqlite3_column_type (row, 0) != SQLITE_NULL;
}

static gboolean
read_item (Reader *self, sqlite3_stmt *row)
{
  const TailorQuestions *questions = self->record->questions;
  const gsize item = self->n_items++;

  if (item >= questions->n_questions || sqlite3_column_int64 (row, 0) != (gint64) item
      || !is_below (row, 1, questions->questions[item].n_choices))
    return FALSE;

  self->record->items[item] =
      (TailorSittingItem){ sqlite3_column_int (row, 1), sqlite3_column_int (row, 2) != 0 };

  return TRUE;
}

static gboolean
read_person (Reader *self, sqlite3_stmt *row)
{
  GArray *persons = self->record->persons;
  const gboolean has_pending = sqlite3_column_type (row, 6) != SQLITE_NULL;
  const TailorSittingPerson person = {
    .name = dup_text (row, 1),
    .token_digest = dup_text (row, 2),
    .nonce_digest = dup_text (row, 3),
    .personal_code = dup_text (row, 4),
    .joined_at = sqlite3_column_double (row, 5),
    .pending = has_pending ? sqlite3_column_int (row, 6) : TAILOR_NO_ITEM,
    .asked_at = sqlite3_column_double (row, 7),
    .ending = sqlite3_column_int (row, 8),
  };

  g_array_append_val (persons, person);

  return sqlite3_column_int64 (row, 0) == persons->len - 1 && persons->len <= TAILOR_MAX_EXAMINEES
         && person.name != NULL && (!has_pending || is_below (row, 6, self->n_items))
         && is_below (row, 8, TAILOR_N_ENDINGS) && isfinite (person.joined_at);
}

static gboolean
read_answer (Reader *self, sqlite3_stmt *row)
{
  const TailorSittingRecord *record = self->record;
  const TailorSittingAnswer answer = { sqlite3_column_int (row, 0), sqlite3_column_int (row, 1),
                                       sqlite3_column_int (row, 2),
                                       sqlite3_column_double (row, 3) };

  if (!is_below (row, 0, record->persons->len) || !is_below (row, 1, self->n_items)
      || !is_below (row, 2, record->questions->questions[answer.item].n_choices)
      || tailor_answers_get (self->answered, answer.person, answer.item) != TAILOR_MISSING
      || tailor_sitting_record_get_person (record, answer.person)->pending == answer.item)
    return FALSE;

  tailor_answers_set (self->answered, answer.person, answer.item, TAILOR_RIGHT);
  g_array_append_val (record->answers, answer);

  return TRUE;
}

static gboolean
has_items_left (const TailorSittingRecord *record)
{
  g_autofree guint32 *items = g_new (guint32, record->questions->n_questions);

  return tailor_sitting_record_list_items (record, items) > 0;
}

static gboolean
read_tables (Reader *self)
{
  if (!read_rows (self, "SELECT name, value FROM parts", read_part) || !unpack_parts (self)
      || !read_rows (self,
                     "SELECT code, shuffle_seed, time_limit, max_examinees, port, closed, paused, "
                     "ended, clock, seed FROM sitting LIMIT 1",
                     read_state)
      || self->record->code == NULL
      || !read_rows (self, "SELECT name FROM roster ORDER BY rowid", read_roster)
      || !read_rows (self, "SELECT item, key, withdrawn FROM items ORDER BY item", read_item)
      || self->n_items != self->record->questions->n_questions || !has_items_left (self->record)
      || !read_rows (self,
                     "SELECT person, name, token_digest, nonce_digest, personal_code, joined_at, "
                     "pending, asked_at, ending FROM persons ORDER BY person",
                     read_person))
    return FALSE;

  self->answered = tailor_answers_new (self->record->persons->len, self->n_items);

  return read_rows (self, "SELECT person, item, choice, seconds FROM answers ORDER BY answer",
                    read_answer);
}

TailorSittingRecord *
tailor_sitting_tables_read (sqlite3 *database, int *status)
{
  g_autoptr (GVariantDict) parts = g_variant_dict_new (NULL);
  Reader reader = { database, SQLITE_OK, parts };

  if (!read_tables (&reader))
    g_clear_pointer (&reader.record, tailor_sitting_record_free);
  g_clear_pointer (&reader.answered, tailor_answers_unref);
  *status = reader.status;

  return reader.record;
}
