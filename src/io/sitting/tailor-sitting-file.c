/* The file has a rollback journal rather than a write-ahead log. That takes more waits for the disk
 * in a commit, but every committed answer is then in the file itself, and it works on a network
 * drive and behind Flatpak's file portal. */

#include "io/sitting/tailor-sitting-file.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "core/tailor-error.h"
#include "io/sitting/tailor-server-lock.h"
#include "io/sitting/tailor-sitting-tables.h"

#define APPLICATION_ID 1414744404 /* "TSIT" */
#define VERSION 1
#define LEAST_PAGE_SIZE 512

/* How long to wait for another program's transaction. */
#define PATIENCE_MS 5000

static const char schema[] =
    "CREATE TABLE parts (name TEXT PRIMARY KEY, value BLOB NOT NULL);"
    "CREATE TABLE sitting (code TEXT NOT NULL, seed INTEGER NOT NULL,"
    " shuffle_seed INTEGER NOT NULL, time_limit REAL,"
    " max_examinees INTEGER, port INTEGER, closed INTEGER, paused INTEGER, ended INTEGER,"
    " clock REAL);"
    "CREATE TABLE roster (name TEXT NOT NULL);"
    "CREATE TABLE items (item INTEGER PRIMARY KEY, name TEXT NOT NULL, key INTEGER NOT NULL,"
    " withdrawn INTEGER NOT NULL);"
    "CREATE TABLE persons (person INTEGER PRIMARY KEY, name TEXT NOT NULL, token_digest TEXT,"
    " nonce_digest TEXT, personal_code TEXT, joined_at REAL NOT NULL, pending INTEGER,"
    " asked_at REAL NOT NULL, ending INTEGER NOT NULL);"
    "CREATE TABLE answers (answer INTEGER PRIMARY KEY, person INTEGER NOT NULL,"
    " item INTEGER NOT NULL, choice INTEGER NOT NULL, seconds REAL NOT NULL,"
    " unix_time INTEGER NOT NULL);"
    "PRAGMA application_id = " G_STRINGIFY (APPLICATION_ID) ";"
                                                            "PRAGMA user_version = " G_STRINGIFY (
                                                                VERSION) ";";

struct _TailorSittingFile
{
  char *name; /* For messages. */
  sqlite3 *database;
  int lock; /* A server's, or -1. */
  gboolean keeps_journal;
  GHashTable *statements; /* From the address of a query's text to its sqlite3_stmt. */
  int status;             /* The first failure since the transaction began. */
  gint64 data_version;    /* When it was last read. */
};

static void
statement_free (gpointer statement)
{
  sqlite3_finalize (statement);
}

static TailorSittingFile *
file_new (const char *path)
{
  TailorSittingFile *self = g_new0 (TailorSittingFile, 1);

  tailor_server_lock_enter ();
  self->name = g_filename_display_basename (path);
  self->lock = -1;
  self->statements = g_hash_table_new_full (NULL, NULL, NULL, statement_free);

  return self;
}

/* Returns FALSE. */
static gboolean
report (const TailorSittingFile *self, int status, GError **error)
{
  const char *format = _ ("The sitting “%s” cannot be read or written: %s.");

  if (status == SQLITE_FULL)
    format = _ ("The disk that holds “%s” is full. Make room on it.");
  else if (status == SQLITE_BUSY)
    format = _ ("Another program keeps the sitting “%s” locked. Close it there.");
  else if (status == SQLITE_NOTADB)
    format = _ ("“%s” is not a sitting.");
  else if (status == SQLITE_CORRUPT)
    format = _ ("The sitting “%s” is damaged.");
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT, format, self->name,
               sqlite3_errstr (status));

  return FALSE;
}

static void
run_script (TailorSittingFile *self, const char *script)
{
  if (self->status == SQLITE_OK)
    self->status = sqlite3_exec (self->database, script, NULL, NULL, NULL);
}

/* Returns: (transfer none) (nullable): the statement for a static @query; NULL after a failure. */
static sqlite3_stmt *
prepare (TailorSittingFile *self, const char *query)
{
  sqlite3_stmt *statement = g_hash_table_lookup (self->statements, query);

  if (self->status != SQLITE_OK)
    return NULL;

  if (statement == NULL
      && (self->status = sqlite3_prepare_v2 (self->database, query, -1, &statement, NULL))
             == SQLITE_OK)
    g_hash_table_insert (self->statements, (gpointer) query, statement);

  return statement;
}

/* Runs a static @query with a parameter for each letter of @types: i an int, l a gint64, d a
 * double, s a string (nullable), and v a GVariant. An int that is negative is stored as NULL.
 * Returns the first number that the query yields, or 0. */
static gint64
run_query (TailorSittingFile *self, const char *query, const char *types, ...)
{
  sqlite3_stmt *statement = prepare (self, query);
  va_list values;
  gint64 result;

  if (statement == NULL)
    return 0;

  sqlite3_clear_bindings (statement);
  va_start (values, types);
  for (int place = 1; *types != '\0'; types++, place++)
    if (*types == 'i')
      {
        const int number = va_arg (values, int);

        if (number >= 0)
          sqlite3_bind_int (statement, place, number);
      }
    else if (*types == 'l')
      sqlite3_bind_int64 (statement, place, va_arg (values, gint64));
    else if (*types == 'd')
      sqlite3_bind_double (statement, place, va_arg (values, double));
    else if (*types == 's')
      sqlite3_bind_text (statement, place, va_arg (values, const char *), -1, SQLITE_STATIC);
    else
      {
        GVariant *variant = va_arg (values, GVariant *);

        sqlite3_bind_blob64 (statement, place, g_variant_get_data (variant),
                             g_variant_get_size (variant), SQLITE_STATIC);
      }
  va_end (values);

  result = sqlite3_step (statement) == SQLITE_ROW ? sqlite3_column_int64 (statement, 0) : 0;
  self->status = sqlite3_reset (statement);

  return result;
}

/* A busy server leaves only short gaps between its transactions, so they are looked for often. */
static int
wait_cb (void *unused, int n_waits)
{
  g_usleep (G_USEC_PER_SEC / 2000);

  return n_waits < 2 * PATIENCE_MS;
}

/* Even a reader opens the file for writing where it may, to take back a transaction that a kill cut
 * short. A file from elsewhere must not run anything, so its triggers and views are off, its schema
 * may call only harmless functions, and its pages are checked as they are read. */
static gboolean
connect_to (TailorSittingFile *self, const char *path, GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("There is no sitting “%s”."),
                   self->name);
      return FALSE;
    }
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return report (self, SQLITE_NOTADB, error);

  self->status = sqlite3_open_v2 (absolute, &self->database,
                                  SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  if (self->status == SQLITE_OK)
    {
      sqlite3_busy_handler (self->database, wait_cb, NULL);
      sqlite3_db_config (self->database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
      sqlite3_db_config (self->database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
      sqlite3_db_config (self->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
      sqlite3_db_config (self->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    }
  run_script (self, "PRAGMA cell_size_check = ON; PRAGMA synchronous = EXTRA");

  return self->status == SQLITE_OK || report (self, self->status, error);
}

TailorSittingFile *
tailor_sitting_file_open (const char *path, GError **error)
{
  g_autoptr (TailorSittingFile) self = file_new (path);

  return connect_to (self, path, error) ? g_steal_pointer (&self) : NULL;
}

TailorSittingFile *
tailor_sitting_file_claim (const char *path, GError **error)
{
  g_autoptr (TailorSittingFile) self = file_new (path);

  self->lock = tailor_server_lock_take (path);
  if (self->lock < 0)
    {
      const int number = errno;

      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                   number == EAGAIN ? _ ("The sitting “%s” is being served already.")
                                    : _ ("The sitting “%s” cannot be read or written: %s."),
                   self->name, g_strerror (number));
      return NULL;
    }
  if (!connect_to (self, path, error))
    return NULL;

  /* Keeping the journal between transactions spares the disk the changes to its folder. */
  self->keeps_journal = tailor_sitting_file_is_blank (self) || tailor_sitting_file_matches (path);
  if (self->keeps_journal)
    run_script (self, "PRAGMA journal_mode = PERSIST");

  return g_steal_pointer (&self);
}

void
tailor_sitting_file_close (TailorSittingFile *self)
{
  g_hash_table_unref (self->statements);
  if (self->keeps_journal)
    {
      tailor_sitting_file_roll_back (self);
      run_script (self, "PRAGMA journal_mode = DELETE");
    }
  sqlite3_close (self->database);
  if (self->lock >= 0)
    tailor_server_lock_release (self->lock);
  tailor_server_lock_leave ();
  g_free (self->name);
  g_free (self);
}

/* SQLite is asked, rather than the file's first bytes: closing a descriptor of our own would end
 * the locks that SQLite holds on the file for a server in this process. */
gboolean
tailor_sitting_file_matches (const char *path)
{
  g_autoptr (TailorSittingFile) self = NULL;
  GStatBuf status;

  /* Most other files are told by their size, which spares every command the start of SQLite. */
  if (path != NULL && g_stat (path, &status) == 0 && status.st_size % LEAST_PAGE_SIZE == 0)
    self = tailor_sitting_file_open (path, NULL);

  return self != NULL && run_query (self, "PRAGMA application_id", "") == APPLICATION_ID;
}

TailorSittingRecord *
tailor_sitting_file_load (const char *path, gboolean *is_served, GError **error)
{
  g_autoptr (TailorSittingFile) self = tailor_sitting_file_open (path, error);

  if (self == NULL)
    return NULL;

  if (is_served != NULL)
    *is_served = tailor_server_lock_is_taken (path);
  run_script (self, "BEGIN");

  return tailor_sitting_file_read (self, error);
}

void
tailor_sitting_file_begin (TailorSittingFile *self)
{
  run_query (self, "BEGIN IMMEDIATE", "");
}

gboolean
tailor_sitting_file_commit (TailorSittingFile *self, GError **error)
{
  int status;

  run_query (self, "COMMIT", "");
  if (self->status == SQLITE_OK)
    return TRUE;

  status = self->status;
  tailor_sitting_file_roll_back (self);

  return report (self, status, error);
}

void
tailor_sitting_file_roll_back (TailorSittingFile *self)
{
  sqlite3_exec (self->database, "ROLLBACK", NULL, NULL, NULL);
  self->status = SQLITE_OK;
}

gboolean
tailor_sitting_file_is_blank (TailorSittingFile *self)
{
  return run_query (self, "SELECT count(*) = 0 FROM sqlite_master", "") != 0;
}

gboolean
tailor_sitting_file_has_changed (TailorSittingFile *self)
{
  return run_query (self, "PRAGMA data_version", "") != self->data_version;
}

TailorSittingRecord *
tailor_sitting_file_read (TailorSittingFile *self, GError **error)
{
  const gint64 application = run_query (self, "PRAGMA application_id", "");
  const gint64 version = run_query (self, "PRAGMA user_version", "");
  TailorSittingRecord *record = NULL;

  if (self->status == SQLITE_OK && application != APPLICATION_ID)
    self->status = SQLITE_NOTADB;
  if (self->status == SQLITE_OK && version > VERSION)
    {
      g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                   _ ("The sitting “%s” was made by a newer version of Tailor."), self->name);
      return NULL;
    }

  if (self->status == SQLITE_OK)
    record = tailor_sitting_tables_read (self->database, &self->status);
  if (record == NULL)
    report (self, self->status != SQLITE_OK ? self->status : SQLITE_CORRUPT, error);
  else
    self->data_version = run_query (self, "PRAGMA data_version", "");

  return record;
}

/* Takes over a floating @value. */
static void
add_part (TailorSittingFile *self, const char *name, GVariant *value)
{
  g_autoptr (GVariant) boxed = g_variant_ref_sink (g_variant_new_variant (value));

  run_query (self, "INSERT INTO parts VALUES (?, ?)", "sv", name, boxed);
}

void
tailor_sitting_file_create (TailorSittingFile *self, const TailorSittingRecord *record)
{
  run_script (self, schema);
  add_part (self, "questions", tailor_questions_to_variant (record->questions));
  add_part (self, "options", record->options);
  add_part (self, "settings", record->settings);
  if (record->bank != NULL)
    add_part (self, "bank", tailor_bank_to_variant (record->bank));
  if (record->prior_bank != NULL)
    add_part (self, "prior-bank", tailor_bank_to_variant (record->prior_bank));

  run_query (self, "INSERT INTO sitting (code, seed, shuffle_seed) VALUES (?, ?, ?)", "sll",
             record->code, (gint64) record->seed, (gint64) record->shuffle_seed);
  tailor_sitting_file_put_state (self, record);
  tailor_sitting_file_put_roster (self, record);
  for (gsize j = 0; j < record->questions->n_questions; j++)
    tailor_sitting_file_put_item (self, record, j);
}

void
tailor_sitting_file_put_state (TailorSittingFile *self, const TailorSittingRecord *record)
{
  run_query (self,
             "UPDATE sitting SET time_limit = ?, max_examinees = ?, port = ?, closed = ?, "
             "paused = ?, ended = ?, clock = ?",
             "diiiiid", record->time_limit, (int) record->max_examinees, record->port,
             record->is_closed, record->is_paused, record->has_ended, record->clock);
}

void
tailor_sitting_file_put_roster (TailorSittingFile *self, const TailorSittingRecord *record)
{
  run_script (self, "DELETE FROM roster");
  for (guint i = 0; i < record->roster->len; i++)
    run_query (self, "INSERT INTO roster VALUES (?)", "s", record->roster->pdata[i]);
}

void
tailor_sitting_file_put_item (TailorSittingFile *self,
                              const TailorSittingRecord *record,
                              gsize item)
{
  run_query (self, "REPLACE INTO items VALUES (?, ?, ?, ?)", "isii", (int) item,
             record->questions->questions[item].name, (int) record->items[item].key,
             record->items[item].is_withdrawn);
}

void
tailor_sitting_file_put_person (TailorSittingFile *self,
                                const TailorSittingRecord *record,
                                gsize person)
{
  const TailorSittingPerson *row = tailor_sitting_record_get_person (record, person);

  run_query (self, "REPLACE INTO persons VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "issssdidi",
             (int) person, row->name, row->token_digest, row->nonce_digest, row->personal_code,
             row->joined_at, row->pending, row->asked_at, (int) row->ending);
}

void
tailor_sitting_file_add_answer (TailorSittingFile *self, const TailorSittingAnswer *answer)
{
  run_query (self, "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?)", "iiidl",
             (int) answer->person, answer->item, answer->choice, (double) answer->seconds,
             g_get_real_time () / G_USEC_PER_SEC);
}

void
tailor_sitting_file_make_room (TailorSittingFile *self)
{
  run_script (self, "INSERT INTO parts VALUES ('room', zeroblob(131072));"
                    "DELETE FROM parts WHERE name = 'room'");
}
