/* Nothing is lost: the file of a sitting, and what may happen to it. */

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <unistd.h>

#include "io/import/tailor-import.h"
#include "io/questions/tailor-question-file.h"
#include "project/tailor-project-file.h"
#include "project/tailor-stored-work.h"
#include "tailor-live-testing.h"

static void
copy_file (const char *from, const char *to)
{
  g_autofree char *bytes = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (from, &bytes, &size, NULL));
  g_assert_true (g_file_set_contents (to, bytes, (gssize) size, NULL));
}

/* The sample is never rewritten. It has five questions, of which Q3 is withdrawn and Q4 rekeyed, a
 * roster, a cut and a time limit. Ann has finished, Zoë has answered twice, and Cy has only joined.
 */
static void
copy_sample (void)
{
  copy_file (g_test_get_filename (G_TEST_DIST, "live", "format-1.sitting", NULL),
             TAILOR_TEST_SITTING);
}

static void
run_sql (const char *script)
{
  sqlite3 *database;

  g_assert_cmpint (sqlite3_open (TAILOR_TEST_SITTING, &database), ==, SQLITE_OK);
  g_assert_cmpint (sqlite3_exec (database, script, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (database);
}

static void
assert_not_served (gsize n_questions, const char *assignments, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (tailor_test_try_serving (n_questions, assignments, &error));
  g_assert_nonnull (strstr (error->message, words));
}

static void
test_format_1 (void)
{
  g_autoptr (GFile) file = g_file_new_for_path (TAILOR_TEST_SITTING);
  g_autoptr (TailorAnswers) expected = tailor_test_answers ("1111 .01. ....");
  g_autoptr (TailorSettings) settings = tailor_test_sitting_settings ("");
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorDataset) dataset = NULL;
  g_autoptr (TailorSitting) sitting = NULL;
  g_autoptr (TailorTestClient) client = NULL;

  copy_sample ();
  dataset = tailor_dataset_load (file, TAILOR_DATASET_RESPONSES, NULL, NULL, NULL);
  for (gsize i = 0; i < 3; i++)
    for (gsize j = 0; j < 4; j++)
      g_assert_cmpint (tailor_answers_get (dataset->answers, i, j), ==,
                       tailor_answers_get (expected, i, j));
  g_assert_cmpstr (tailor_labels_get (dataset->answers->person_labels, 1), ==, "Zoë");
  g_assert_cmpstr (tailor_labels_get (dataset->answers->item_labels, 3), ==, "Q4");
  g_assert_cmpstr (tailor_attributes_get (dataset->answers->item_attributes, 1, 0), ==, "odd");

  /* A page that was left open goes on, with its choices in the same order. */
  sitting = tailor_sitting_start (TAILOR_TEST_SITTING, NULL, settings, notes, NULL);
  client = tailor_test_client_new (sitting);
  client->token = g_strdup ("6fd794306a0f9a22bcbf8baa4cd84be2");
  g_assert_cmpuint (tailor_test_client_get_question (client), ==, 200);
  g_assert_nonnull (strstr (client->reply->str, "[\"wrong 3\",\"wrong 1\",\"right\",\"wrong 2\"]"));
}

static void
test_damage (void)
{
  static const char *const cases[][2] = {
    { "PRAGMA user_version = 2", "newer version" },
    { "PRAGMA application_id = 7", "not a sitting" },
    { "DROP TABLE items", "damaged" },
    { "DELETE FROM sitting", "damaged" },
    { "DELETE FROM persons WHERE person = 0", "damaged" },
    { "UPDATE parts SET value = x'00'", "damaged" },
    { "UPDATE items SET key = 4", "damaged" },
    { "UPDATE items SET withdrawn = 1", "damaged" },
    { "UPDATE persons SET pending = 5", "damaged" },
    { "UPDATE persons SET pending = 0", "damaged" },
    { "UPDATE answers SET choice = -1", "damaged" },
    { "UPDATE answers SET item = 1", "damaged" },
    { "UPDATE answers SET person = 3", "damaged" },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autoptr (GError) error = NULL;

      copy_sample ();
      run_sql (cases[k][0]);
      g_assert_null (tailor_sitting_file_load (TAILOR_TEST_SITTING, NULL, &error));
      g_assert_nonnull (strstr (error->message, cases[k][1]));
    }
}

static void
test_other_files_are_kept (void)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_set_contents (TAILOR_TEST_SITTING, "id,Q1\nAnn,1\n", -1, NULL));
  assert_not_served (4, "", "not a sitting");
  g_assert_true (g_file_get_contents (TAILOR_TEST_SITTING, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "id,Q1\nAnn,1\n");
}

static void
test_continuing (void)
{
  g_autoptr (GFile) file = g_file_new_for_path (TAILOR_TEST_SITTING);
  g_autoptr (TailorSitting) sitting = tailor_test_serve (4, "length=3");

  assert_not_served (4, "length=3", "served already");
  g_clear_pointer (&sitting, tailor_sitting_free);
  g_assert_false (g_file_test (TAILOR_TEST_SITTING "-journal", G_FILE_TEST_EXISTS));
  g_assert_false (tailor_stored_work_check (file, NULL, NULL, NULL));

  assert_not_served (5, "length=3", "other questions");
  assert_not_served (4, "length=2", "“Length”");
  assert_not_served (4, "method=tailor", "“Method”");
  tailor_sitting_free (tailor_test_serve (4, "method=bayes"));
  tailor_test_control (TAILOR_CONTROL_END, NULL, 0);
  assert_not_served (4, "length=3", "has ended");
}

static void
test_file_alone_has_every_answer (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (4, "");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");
  g_autoptr (TailorSittingRecord) record = NULL;

  tailor_test_client_answer (client, "right");
  copy_file (TAILOR_TEST_SITTING, "copy");
  record = tailor_sitting_file_load ("copy", NULL, NULL);
  g_assert_cmpuint (record->answers->len, ==, 1);
}

/* SQLite locks this byte from the start of a transaction that will write. */
#define RESERVED_BYTE 0x40000001

/* The window looks at a sitting in the process that serves it. Were the server's transaction to
 * lose its lock by that, `proctor` could write into the middle of it. */
static void
test_looking_keeps_the_lock (void)
{
  g_autoptr (GFile) location = g_file_new_for_path (TAILOR_TEST_SITTING);
  g_autoptr (TailorSittingFile) server = NULL;
  struct flock obstacle = { .l_type = F_WRLCK, .l_start = RESERVED_BYTE, .l_len = 1 };
  gboolean is_served = FALSE;
  int observer;

  tailor_sitting_free (tailor_test_serve (4, ""));
  observer = open (TAILOR_TEST_SITTING, O_RDONLY | O_CLOEXEC);
  server = tailor_sitting_file_claim (TAILOR_TEST_SITTING, NULL);
  tailor_sitting_file_begin (server);

  tailor_sitting_record_free (tailor_sitting_file_load (TAILOR_TEST_SITTING, &is_served, NULL));
  g_assert_true (is_served);
  g_assert_null (tailor_sitting_file_claim (TAILOR_TEST_SITTING, NULL));
  g_assert_false (tailor_file_holds_questions (location));
  g_assert_false (tailor_project_file_is_signed (location));

  g_assert_no_errno (fcntl (observer, F_OFD_GETLK, &obstacle));
  g_assert_cmpint (obstacle.l_type, ==, F_WRLCK);
  close (observer);
}

static void
await_trouble (TailorSitting *sitting, gboolean wanted)
{
  for (guint k = 0; k < 2000; k++, g_usleep (G_USEC_PER_SEC / 100))
    {
      g_autoptr (TailorSittingStatus) status = tailor_sitting_dup_status (sitting);

      if ((status->trouble != NULL) == wanted)
        return;
    }

  g_assert_not_reached ();
}

/* A limit on the size of files stands in for the full disk. */
static void
test_full_disk (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (6, "length=6");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");
  g_autoptr (TailorSittingRecord) record = NULL;
  g_autofree char *item = NULL;
  struct rlimit usual;

  tailor_test_client_answer (client, "right");
  item = g_strdup (tailor_test_client_get (client, "item"));

  getrlimit (RLIMIT_FSIZE, &usual);
  setrlimit (RLIMIT_FSIZE, &(const struct rlimit){ 2048, usual.rlim_max });
  tailor_test_client_answer (client, "right");
  await_trouble (sitting, TRUE);
  setrlimit (RLIMIT_FSIZE, &usual);
  g_assert_cmpuint (client->status, ==, 503);
  g_assert_cmpstr (tailor_test_client_get (client, "error"), ==, "not-stored");

  await_trouble (sitting, FALSE);
  tailor_test_client_get_question (client);
  g_assert_cmpstr (tailor_test_client_get (client, "item"), ==, item);
  g_assert_cmpuint (tailor_test_client_finish (client, 3), ==, 5);
  record = tailor_test_load_record ();
  g_assert_cmpuint (record->answers->len, ==, 6);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  tailor_test_add_in_folder ("/Tailor/SittingFile/format-1", test_format_1);
  tailor_test_add_in_folder ("/Tailor/SittingFile/damage", test_damage);
  tailor_test_add_in_folder ("/Tailor/SittingFile/other-files", test_other_files_are_kept);
  tailor_test_add_in_folder ("/Tailor/SittingFile/continuing", test_continuing);
  tailor_test_add_in_folder ("/Tailor/SittingFile/alone", test_file_alone_has_every_answer);
  tailor_test_add_in_folder ("/Tailor/SittingFile/looking", test_looking_keeps_the_lock);
  tailor_test_add_in_folder ("/Tailor/SittingFile/full-disk", test_full_disk);

  return g_test_run ();
}
