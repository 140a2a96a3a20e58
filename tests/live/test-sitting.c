/* A sitting from the outside: its methods, its rules and the teacher's controls. */

#include <glib/gstdio.h>

#include "commands/run/tailor-run.h"
#include "live/tailor-network.h"
#include "live/tailor-roster.h"
#include "tailor-live-testing.h"

static void
put_file (const char *path, const char *text)
{
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static double
get_number (const TailorResult *result, gsize person, const char *key)
{
  const TailorTable *table = tailor_result_find_table (result, "persons");

  return tailor_table_get_number (table, person, tailor_table_find_column (table, key));
}

/* Three persons answer in turns, across a restart of the server. */
static void
check_method (const char *assignments)
{
  static const guint abilities[] = { 2, 6, 10 };
  g_autoptr (TailorSitting) sitting = tailor_test_serve (12, assignments);
  g_autoptr (TailorResult) result = NULL;
  TailorTestClient *clients[3];

  for (gsize i = 0; i < 3; i++)
    {
      clients[i] = tailor_test_client_new_joined (sitting, (char[]){ (char) ('A' + i), '\0' });
      tailor_test_client_answer (clients[i], i == 0 ? "wrong 1" : "right");
    }
  g_clear_pointer (&sitting, tailor_sitting_free);
  sitting = tailor_test_serve (12, assignments);

  for (gsize i = 0; i < 3; i++)
    {
      g_autoptr (TailorTestClient) before = clients[i];
      g_autoptr (TailorTestClient) client = tailor_test_client_new (sitting);

      g_assert_cmpstr (client->code, ==, before->code);
      client->token = g_strdup (before->token);
      tailor_test_client_get_question (client);
      g_assert_cmpstr (strchr (client->reply->str, '{'), ==, strchr (before->reply->str, '{'));
      tailor_test_client_finish (client, abilities[i]);
    }

  result = tailor_test_get_results ();
  g_assert_cmpfloat (get_number (result, 0, "score"), <, get_number (result, 2, "score"));
  for (gsize i = 0; i < 3; i++)
    {
      g_assert_cmpfloat (get_number (result, i, "asked"), <=, 8);
      g_assert_cmpfloat (get_number (result, i, "lower"), <, get_number (result, i, "upper"));
      g_assert_cmpfloat (get_number (result, i, "error"), >, 0);
    }
  g_assert_nonnull (tailor_result_get_run (result));
}

static void
test_methods (void)
{
  g_autoptr (GString) bank = g_string_new ("item,a,b\n");

  for (int j = 0; j < 12; j++)
    g_string_append_printf (bank, "Q%d,2,%g\n", j, (j - 5.5) / 3);
  put_file ("bank.csv", bank->str);

  for (const TailorMethodClass *const *method = tailor_method_list (); *method != NULL; method++)
    {
      g_autofree char *assignments =
          g_strdup_printf ("length=8 method=%s%s", (*method)->name,
                           (*method)->prepare != NULL ? " bank=bank.csv" : "");

      check_method (assignments);
      g_unlink (TAILOR_TEST_SITTING);
    }
  check_method ("length=8 errorless=true");
}

static void
test_refused_beginnings (void)
{
  g_autoptr (TailorQuestions) questions = tailor_test_questions (3);
  g_autoptr (TailorSettings) settings = tailor_test_sitting_settings ("");
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (tailor_test_try_serving (4, "method=cat", &error));
  g_assert_nonnull (strstr (error->message, "needs a bank"));
  g_clear_error (&error);

  questions->questions[1].key = TAILOR_NO_KEY;
  g_assert_null (tailor_sitting_start (TAILOR_TEST_SITTING, questions, settings, notes, &error));
  g_assert_nonnull (strstr (error->message, "“Q1” has no key"));
  g_assert_false (g_file_test (TAILOR_TEST_SITTING, G_FILE_TEST_EXISTS));
}

/* The sitting holds its blueprint, so the file may go. */
static void
test_blueprint_and_cut (void)
{
  g_autoptr (TailorSitting) sitting = NULL;
  g_autoptr (TailorTestClient) able = NULL;
  g_autoptr (TailorTestClient) weak = NULL;
  g_autoptr (TailorSittingRecord) record = NULL;
  g_autoptr (TailorResult) result = NULL;
  guint n_odd = 0;

  put_file ("blueprint.csv", "attribute,value,min,max\narea,odd,5,5\n");
  tailor_sitting_free (
      tailor_test_serve (16, "length=6 blueprint=blueprint.csv cut=8 certainty=1"));
  g_unlink ("blueprint.csv");

  sitting = tailor_test_serve (16, "");
  able = tailor_test_client_new_joined (sitting, "Able");
  weak = tailor_test_client_new_joined (sitting, "Weak");
  tailor_test_client_finish (able, 16);
  tailor_test_client_finish (weak, 0);

  record = tailor_test_load_record ();
  for (guint k = 0; k < record->answers->len; k++)
    n_odd += tailor_sitting_record_get_answer (record, k)->item % 2;
  g_assert_cmpuint (n_odd, ==, 2 * 5);

  result = tailor_test_get_results ();
  g_assert_cmpfloat (get_number (result, 0, "passes"), ==, 1);
  g_assert_cmpfloat (get_number (result, 1, "passes"), ==, 0);
}

/* More join than the first engine has room for, while others have questions. */
static void
test_growing_class (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (8, "length=3");
  g_autoptr (TailorTestClient) first = tailor_test_client_new_joined (sitting, "First");
  g_autoptr (TailorTestClient) last = tailor_test_client_new (sitting);

  tailor_test_client_answer (first, "right");
  for (guint i = 0; i < 33; i++)
    {
      g_autofree char *name = g_strdup_printf ("P%u", i);

      g_assert_cmpuint (tailor_test_client_join (last, last->code, name), ==, 200);
    }
  tailor_test_client_get_question (last);
  g_assert_cmpuint (tailor_test_client_finish (first, 4), ==, 2);
  g_assert_cmpuint (tailor_test_client_finish (last, 4), ==, 3);
}

static void
test_close_pause_and_end (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (8, "paused=true");
  g_autoptr (TailorTestClient) client = tailor_test_client_new (sitting);
  g_autoptr (TailorSittingRecord) record = NULL;
  g_autofree char *item = NULL;

  g_assert_cmpuint (tailor_test_client_join (client, client->code, "Ann"), ==, 200);
  g_assert_cmpuint (tailor_test_client_get_question (client), ==, 503);
  tailor_test_control (TAILOR_CONTROL_RESUME, NULL, 0);
  g_assert_cmpuint (tailor_test_client_get_question (client), ==, 200);
  item = g_strdup (tailor_test_client_get (client, "item"));

  tailor_test_control (TAILOR_CONTROL_CLOSE, NULL, 0);
  tailor_test_client_join (client, client->code, "Bob");
  g_assert_cmpstr (tailor_test_client_get (client, "error"), ==, "closed");

  tailor_test_control (TAILOR_CONTROL_PAUSE, NULL, 0);
  tailor_test_client_choose (client, item, 0);
  g_assert_cmpstr (tailor_test_client_get (client, "error"), ==, "paused");

  tailor_test_control (TAILOR_CONTROL_END, NULL, 0);
  g_assert_cmpuint (tailor_test_client_choose (client, item, 0), ==, 409);
  tailor_test_client_get_question (client);
  g_assert_cmpstr (tailor_test_client_get (client, "reason"), ==, "ended");
  record = tailor_test_load_record ();
  g_assert_cmpuint (record->answers->len, ==, 0);

  tailor_test_control (TAILOR_CONTROL_RESUME, NULL, 0);
  tailor_test_control (TAILOR_CONTROL_OPEN, NULL, 0);
  g_assert_cmpuint (tailor_test_client_choose (client, item, 0), ==, 200);
  g_assert_cmpuint (tailor_test_client_join (client, client->code, "Bob"), ==, 200);
}

/* The limit is 60 ms, and a longer pause uses none of it. */
static void
test_time_limit (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (8, "paused=true time-limit=0.001");
  g_autoptr (TailorTestClient) client = tailor_test_client_new (sitting);
  g_autoptr (TailorSittingRecord) paused = NULL;
  g_autoptr (TailorSittingRecord) over = NULL;
  g_autofree char *item = NULL;

  tailor_test_client_join (client, client->code, "Ann");
  g_usleep (G_USEC_PER_SEC / 10);
  g_assert_cmpuint (tailor_test_client_get_question (client), ==, 503);
  paused = tailor_test_load_record ();
  item = g_strdup_printf ("Q%d", tailor_sitting_record_get_person (paused, 0)->pending);

  tailor_test_control (TAILOR_CONTROL_RESUME, NULL, 0);
  tailor_test_client_get_question (client);
  g_usleep (G_USEC_PER_SEC / 10);
  g_assert_cmpuint (tailor_test_client_choose (client, item, 0), ==, 409);
  tailor_test_client_get_question (client);
  g_assert_cmpstr (tailor_test_client_get (client, "reason"), ==, "out-of-time");
  over = tailor_test_load_record ();
  g_assert_cmpuint (over->answers->len, ==, 0);
}

static void
test_readmit (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (8, "");
  g_autoptr (TailorTestClient) old = tailor_test_client_new_joined (sitting, "Ann");
  g_autoptr (TailorTestClient) new = tailor_test_client_new (sitting);
  g_autoptr (TailorSittingStatus) status = NULL;
  g_autofree char *item = NULL;

  tailor_test_client_answer (old, "right");
  item = g_strdup (tailor_test_client_get (old, "item"));
  tailor_test_control (TAILOR_CONTROL_CLOSE, NULL, 0);
  tailor_test_control (TAILOR_CONTROL_READMIT, "ann", 0);
  status = tailor_sitting_status_load (TAILOR_TEST_SITTING, NULL);
  g_assert_cmpint (status->examinees[0].state, ==, TAILOR_EXAMINEE_READMITTED);

  g_assert_cmpuint (tailor_test_client_get_question (old), ==, 401);
  g_assert_cmpuint (tailor_test_client_join (new, new->code, "Ann"), ==, 409);
  g_assert_cmpuint (tailor_test_client_join (new, status->examinees[0].personal_code, "Ann"), ==,
                    200);
  g_assert_cmpuint (tailor_test_client_join (old, status->examinees[0].personal_code, "Ann"), ==,
                    403);
  tailor_test_client_get_question (new);
  g_assert_cmpstr (tailor_test_client_get (new, "item"), ==, item);
}

static void
test_withdraw_and_rekey (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (5, "method=fixed length=5");
  g_autoptr (TailorTestClient) done = tailor_test_client_new_joined (sitting, "Done");
  g_autoptr (TailorTestClient) late = tailor_test_client_new_joined (sitting, "Late");
  g_autofree char *bad = g_strdup (tailor_test_client_get (late, "item"));
  g_autoptr (TailorResult) withdrawn = NULL;
  g_autoptr (TailorResult) rekeyed = NULL;

  tailor_test_client_answer (done, "wrong 3");
  tailor_test_client_finish (done, 5);
  tailor_test_control (TAILOR_CONTROL_WITHDRAW, bad, 0);
  g_assert_cmpuint (tailor_test_client_answer (late, "right"), ==, 409);
  tailor_test_client_get_question (late);
  g_assert_cmpuint (tailor_test_client_finish (late, 5), ==, 4);
  withdrawn = tailor_test_get_results ();
  g_assert_cmpfloat (get_number (withdrawn, 0, "score"), ==, 1);
  g_assert_cmpfloat (get_number (withdrawn, 0, "asked"), ==, 4);

  tailor_test_control (TAILOR_CONTROL_RESTORE, bad, 0);
  for (guint key = 2; key <= 3; key++)
    {
      g_clear_pointer (&rekeyed, tailor_result_unref);
      tailor_test_control (TAILOR_CONTROL_REKEY, bad, key);
      rekeyed = tailor_test_get_results ();
      g_assert_cmpfloat (get_number (rekeyed, 0, "score"), ==, key == 3 ? 1 : 0.8);
    }
  g_assert_true (tailor_test_has_note (rekeyed, "corrected key"));
}

static void
test_refused_controls (void)
{
  static const TailorControl controls[][2] = {
    { { TAILOR_CONTROL_END }, { TAILOR_CONTROL_READMIT, "Nobody" } },
    { { TAILOR_CONTROL_END }, { TAILOR_CONTROL_WITHDRAW, "Q2" } },
    { { TAILOR_CONTROL_END }, { TAILOR_CONTROL_REKEY, "Q0", 4 } },
    { { TAILOR_CONTROL_WITHDRAW, "Q0" }, { TAILOR_CONTROL_WITHDRAW, "Q1" } },
  };
  g_autoptr (TailorSittingRecord) record = NULL;

  tailor_sitting_free (tailor_test_serve (2, ""));
  for (gsize k = 0; k < G_N_ELEMENTS (controls); k++)
    {
      g_autoptr (GError) error = NULL;

      tailor_sitting_control (TAILOR_TEST_SITTING, controls[k], 2, &error);
      g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
    }
  record = tailor_test_load_record ();
  g_assert_false (record->has_ended || record->items[0].is_withdrawn);
}

static void
test_roster (void)
{
  g_autoptr (TailorSitting) sitting = NULL;
  g_autoptr (TailorTestClient) client = NULL;
  g_autoptr (TailorSittingStatus) status = NULL;

  put_file ("roster.txt", "Ann Lee\nBob Ray\n");
  sitting = tailor_test_serve (4, "roster=roster.txt");
  client = tailor_test_client_new_joined (sitting, "bob  RAY");
  tailor_test_client_join (client, client->code, "Cy");
  g_assert_cmpstr (tailor_test_client_get (client, "error"), ==, "not-on-roster");

  status = tailor_sitting_status_load (TAILOR_TEST_SITTING, NULL);
  g_assert_true (status->is_served);
  g_assert_cmpstr (status->examinees[0].name, ==, "Bob Ray");
  g_assert_cmpstr (status->examinees[1].name, ==, "Ann Lee");
  g_assert_cmpint (status->examinees[1].state, ==, TAILOR_EXAMINEE_ABSENT);
}

static void
test_roster_files (void)
{
  static const char *const cases[][2] = {
    { "Ann Lee\r\n\r\n Bob  van Ray \r\n", "Ann Lee|Bob van Ray" },
    { "Lee, Ann\nRay, Bob\n", "Lee, Ann|Ray, Bob" },
    { "\"Lee, Ann\"\n\"Ray, Bob\"\n", "Lee, Ann|Ray, Bob" },
    { "\xef\xbb\xbfName\nZoë\n", "Zoë" },
    { "Class 7b\nid,Student name,group\n1,\"Lee, Ann\",x\n2,Bob,y\n", "Lee, Ann|Bob" },
    { "Name;Vorname\nLee;Ann\nRay;Bob\n", "Ann Lee|Bob Ray" },
    { "Surname\tFirst name\nLee\tAnn\n", "Ann Lee" },
    { "1001\n1002\n", "1001|1002" },
    { "Ann\nann\n", NULL },
    { "Zo\xeb\n", NULL },
    { "name\n", NULL },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, g_free, TRUE);
      g_autoptr (GPtrArray) notes = tailor_notes_new ();
      g_autofree char *list = NULL;

      put_file ("roster.csv", cases[k][0]);
      if (tailor_roster_read ("roster.csv", names, notes, NULL))
        list = g_strjoinv ("|", (GStrv) names->pdata);
      g_assert_cmpstr (list, ==, cases[k][1]);
    }
}

static void
test_stuck (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (8, "");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");
  g_autoptr (TailorSittingRecord) record = NULL;
  /* The seconds of the one answer, those on the next question, and whether that seems stuck. */
  static const int cases[][3] = { { 5, 100, FALSE }, { 5, 130, TRUE }, { 60, 200, FALSE } };

  tailor_test_client_answer (client, "right");
  record = tailor_test_load_record ();
  for (gsize k = 0; k < G_N_ELEMENTS (cases); k++)
    {
      g_autoptr (TailorSittingStatus) status = NULL;

      g_array_index (record->answers, TailorSittingAnswer, 0).seconds = (float) cases[k][0];
      record->clock = tailor_sitting_record_get_person (record, 0)->asked_at + cases[k][1];
      status = tailor_sitting_status_new (record, TRUE, NULL);
      g_assert_cmpint (status->examinees[0].state == TAILOR_EXAMINEE_STUCK, ==, cases[k][2]);
      g_assert_cmpuint (status->examinees[0].n_answers, ==, 1);
    }
}

/* Each corner but one has a finder pattern: a dark ring, a light ring, and a dark core. */
static void
test_qr_code (void)
{
  static const guint8 through_core[] = { 1, 0, 1, 1, 1, 0, 1, 0 };
  gsize size;
  g_autofree guint8 *modules = tailor_qr_encode ("http://127.0.0.1:40123/#ABCD2345", &size);

  g_assert_cmpuint (size, ==, 29);
  g_assert_cmpmem (modules + 3 * size, 8, through_core, 8);
  g_assert_cmpmem (modules + (size - 4) * size, 8, through_core, 8);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  tailor_test_add_in_folder ("/Tailor/Sitting/methods", test_methods);
  tailor_test_add_in_folder ("/Tailor/Sitting/refused-beginnings", test_refused_beginnings);
  tailor_test_add_in_folder ("/Tailor/Sitting/blueprint-and-cut", test_blueprint_and_cut);
  tailor_test_add_in_folder ("/Tailor/Sitting/growing-class", test_growing_class);
  tailor_test_add_in_folder ("/Tailor/Sitting/close-pause-and-end", test_close_pause_and_end);
  tailor_test_add_in_folder ("/Tailor/Sitting/time-limit", test_time_limit);
  tailor_test_add_in_folder ("/Tailor/Sitting/readmit", test_readmit);
  tailor_test_add_in_folder ("/Tailor/Sitting/withdraw-and-rekey", test_withdraw_and_rekey);
  tailor_test_add_in_folder ("/Tailor/Sitting/refused-controls", test_refused_controls);
  tailor_test_add_in_folder ("/Tailor/Sitting/roster", test_roster);
  tailor_test_add_in_folder ("/Tailor/Sitting/roster-files", test_roster_files);
  tailor_test_add_in_folder ("/Tailor/Sitting/stuck", test_stuck);
  g_test_add_func ("/Tailor/Sitting/qr-code", test_qr_code);

  return g_test_run ();
}
