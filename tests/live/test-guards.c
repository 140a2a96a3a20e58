/* Nobody gets in: each guard of the server, on a sitting of the test's own. */

#include <glib/gstdio.h>

#include "live/tailor-api.h"
#include "live/tailor-credentials.h"
#include "live/tailor-server.h"
#include "tailor-live-testing.h"

#define assert_refused(client, call, code, name)                                                   \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_cmpuint (call, ==, code);                                                             \
    g_assert_cmpstr (tailor_test_client_get (client, "error"), ==, name);                          \
  }                                                                                                \
  G_STMT_END

static guint
count_stored_answers (void)
{
  g_autoptr (TailorSittingRecord) record = tailor_test_load_record ();

  return record->answers->len;
}

static void
test_listens_on_loopback_while_served (void)
{
  g_autoptr (TailorSettings) settings = tailor_test_sitting_settings ("");
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorListener) listener = tailor_listener_new (settings, 0, notes, NULL);
  g_autoptr (GSocketAddress) bound = g_socket_get_local_address (listener->socket, NULL);
  TailorSitting *sitting = tailor_test_serve (4, "");
  g_autoptr (TailorTestClient) client = tailor_test_client_new (sitting);

  g_assert_true (g_inet_address_get_is_loopback (
      g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (bound))));
  g_assert_nonnull (tailor_notes_find (notes, "Only this computer"));

  g_assert_cmpuint (tailor_test_client_ask (client, "GET /", NULL), ==, 200);
  tailor_sitting_free (sitting);
  g_assert_cmpuint (tailor_test_client_ask (client, "GET /", NULL), ==, 0);
}

/* Nothing is bound here: the address is only described. */
static void
test_warns_of_plain_traffic (void)
{
  g_autoptr (GInetAddress) address = g_inet_address_new_any (G_SOCKET_FAMILY_IPV4);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();

  tailor_listener_note_exposure (address, TRUE, notes);
  g_assert_cmpuint (notes->len, ==, 0);
  tailor_listener_note_exposure (address, FALSE, notes);
  g_assert_cmpint (tailor_notes_find (notes, "unencrypted")->severity, ==, TAILOR_NOTE_WARNING);
}

/* A good certificate is tried by tests/live/browser.py. */
static void
test_never_falls_back_to_plain (void)
{
  static const char *const faults[] = { "certificate=junk.pem", "certificate=absent.pem",
                                        "private-key=junk.pem" };

  g_assert_true (g_file_set_contents ("junk.pem", "junk", -1, NULL));
  for (gsize k = 0; k < G_N_ELEMENTS (faults); k++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (tailor_test_try_serving (4, faults[k], &error));
      g_assert_nonnull (error);
      g_assert_false (g_file_test (TAILOR_TEST_SITTING, G_FILE_TEST_EXISTS));
    }
}

static void
test_offers_nothing_else (void)
{
  static const char *const files[] = { "GET /", "GET /page.css", "GET /page.js", "GET /texts.js" };
  static const char *const others[] = {
    "GET /class.sitting", "GET /../class.sitting", "GET /%2e%2e/class.sitting", "GET /api/results",
    "POST /api/pause",    "GET /page/index.html",  "GET /api/question/Q1",
  };
  g_autoptr (TailorSitting) sitting = tailor_test_serve (4, "");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");

  for (gsize k = 0; k < G_N_ELEMENTS (files); k++)
    {
      g_assert_cmpuint (tailor_test_client_ask (client, files[k], NULL), ==, 200);
      g_assert_nonnull (
          strstr (client->reply->str, "Policy: default-src 'none'; script-src 'self';"));
      g_assert_nonnull (strstr (client->reply->str, "nosniff"));
      g_assert_null (strstr (client->reply->str, "unsafe-"));
      g_assert_null (strstr (client->reply->str, "://"));
      g_assert_null (strstr (client->reply->str, client->code));
    }
  for (gsize k = 0; k < G_N_ELEMENTS (others); k++)
    assert_refused (client, tailor_test_client_ask (client, others[k], NULL), 404, "not-found");
  assert_refused (client, tailor_test_client_ask (client, "GET /api/answer", NULL), 405,
                  "wrong-method");
  assert_refused (client, tailor_test_client_ask (client, "PUT /", "x"), 405, "wrong-method");
}

static void
test_tells_no_key (void)
{
  static const char *const allowed[] = { "done", "item",      "most",         "answered", "title",
                                         "text", "text_html", "choices_html", "choices",  NULL };
  g_autoptr (TailorSitting) sitting = tailor_test_serve (40, "method=fixed length=40");
  g_autoptr (TailorTestClient) other = tailor_test_client_new_joined (sitting, "Somebody Else");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");
  guint n_at[4] = { 0 }, n_like_other = 0;

  for (guint k = 0; k < 40; k++)
    {
      g_autoptr (GList) members = json_object_get_members (client->json);
      g_auto (GStrv) texts = g_strsplit (client->reply->str, "Question number", -1);
      const gint place = tailor_test_client_find_choice (client, "right");

      for (const GList *member = members; member != NULL; member = member->next)
        g_assert_true (g_strv_contains (allowed, member->data));
      g_assert_cmpuint (g_strv_length (texts), ==, 3);
      g_assert_null (strstr (client->reply->str, "Somebody"));

      /* The author's key is always first, and that must not show. */
      n_at[place]++;
      n_like_other += place == tailor_test_client_find_choice (other, "right");
      tailor_test_client_answer (client, "right");
      tailor_test_client_answer (other, "wrong 1");
    }

  /* By chance either would happen less than once in ten million runs. */
  g_assert_cmpuint (n_at[0], <, 28);
  g_assert_cmpuint (n_like_other, <, 28);
  g_assert_cmpstr (strchr (client->reply->str, '{'), ==, strchr (other->reply->str, '{'));
}

static void
test_only_the_question_put (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (6, "method=fixed length=6");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");
  g_autofree char *item = g_strdup (tailor_test_client_get (client, "item"));
  const char *unasked = g_str_equal (item, "Q0") ? "Q1" : "Q0";

  assert_refused (client, tailor_test_client_choose (client, unasked, 0), 409, "not-asked");
  assert_refused (client, tailor_test_client_choose (client, "Q99", 0), 409, "not-asked");
  assert_refused (client, tailor_test_client_choose (client, item, 4), 400, "no-such-choice");
  assert_refused (client, tailor_test_client_choose (client, item, -1), 400, "no-such-choice");
  g_assert_cmpuint (count_stored_answers (), ==, 0);

  /* Asking again brings no other question. */
  tailor_test_client_get_question (client);
  g_assert_cmpstr (tailor_test_client_get (client, "item"), ==, item);
}

static void
test_no_second_answer (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (6, "length=6");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");
  g_autofree char *item = g_strdup (tailor_test_client_get (client, "item"));
  g_autofree char *next = NULL;
  g_autoptr (TailorSittingRecord) record = NULL;
  const gint right = tailor_test_client_find_choice (client, "right");
  TailorTestClient *tabs[8];

  tailor_test_client_answer (client, "wrong 2");
  next = g_strdup (tailor_test_client_get (client, "item"));
  g_assert_cmpuint (tailor_test_client_choose (client, item, right), ==, 200);
  g_assert_cmpstr (tailor_test_client_get (client, "item"), ==, next);

  for (gsize k = 0; k < G_N_ELEMENTS (tabs); k++)
    {
      g_autofree char *body = g_strdup_printf ("{\"item\":\"%s\",\"choice\":%zu}", next, k % 4);

      tabs[k] = tailor_test_client_new (sitting);
      tabs[k]->token = g_strdup (client->token);
      tailor_test_client_send (tabs[k], "POST /api/answer", body);
    }
  for (gsize k = 0; k < G_N_ELEMENTS (tabs); k++)
    {
      g_assert_cmpuint (tailor_test_client_receive (tabs[k]), ==, 200);
      tailor_test_client_free (tabs[k]);
    }

  record = tailor_test_load_record ();
  g_assert_cmpuint (record->answers->len, ==, 2);
  g_assert_cmpuint (tailor_sitting_record_get_answer (record, 0)->choice, ==, 2);
}

static void
test_no_taking_of_names (void)
{
  static const char *const same[] = { "Zoë Li",
                                      "  ZOË   li ",
                                      "Zoe\\u0308 Li",
                                      "Ｚoë\\u00a0Li",
                                      "Zoë\\u200d Li",
                                      "Zoë \\u200d Li \\u200d",
                                      "Zoë\\u2800Li\\u3164",
                                      "\\u0396\\u043e\\u0451 Li" };
  static const char *const bad[] = { "",           " ",          "...",    "A\\u0007",
                                     "\\u202eAnn", "An\\u200bn", "\\u3164" };
  g_autoptr (TailorSitting) sitting = tailor_test_serve (4, "");
  g_autoptr (TailorTestClient) owner = tailor_test_client_new_joined (sitting, same[0]);
  g_autoptr (TailorTestClient) client = tailor_test_client_new (sitting);
  g_autofree char *long_name = g_strnfill (TAILOR_MAX_NAME_LENGTH + 1, 'a');

  for (gsize k = 0; k < G_N_ELEMENTS (same); k++)
    assert_refused (client, tailor_test_client_join (client, client->code, same[k]), 409,
                    "name-taken");
  for (gsize k = 0; k < G_N_ELEMENTS (bad); k++)
    assert_refused (client, tailor_test_client_join (client, client->code, bad[k]), 400,
                    "bad-name");
  assert_refused (client, tailor_test_client_join (client, client->code, long_name), 400,
                  "bad-name");
  g_assert_cmpuint (tailor_test_client_get_question (owner), ==, 200);
}

static void
test_repeated_join (void)
{
  static const struct
  {
    const char *name, *nonce;
    guint status;
  } joins[] = {
    { "Ann", "0123456789abcdef", 200 },
    { "Ann", "0123456789abcdef", 200 },
    { "Ann", "0123456789abcdeX", 409 },
    { "Bob", "short", 200 },
    { "Bob", "short", 409 },
  };
  g_autoptr (TailorSitting) sitting = tailor_test_serve (4, "");
  g_autoptr (TailorTestClient) client = tailor_test_client_new (sitting);

  for (gsize k = 0; k < G_N_ELEMENTS (joins); k++)
    {
      g_autofree char *body = g_strdup_printf ("{\"code\":\"%s\",\"name\":\"%s\",\"nonce\":\"%s\"}",
                                               client->code, joins[k].name, joins[k].nonce);

      g_assert_cmpuint (tailor_test_client_ask (client, "POST /api/join", body), ==,
                        joins[k].status);
    }
}

static void
test_tokens (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (4, "seed=1");
  g_autoptr (TailorTestClient) first = tailor_test_client_new_joined (sitting, "Ann");
  g_autoptr (TailorTestClient) second = NULL;
  g_autofree char *stored = NULL;
  GStatBuf status;
  gsize size;

  g_assert_cmpuint (strlen (first->token), ==, 32);
  g_clear_pointer (&sitting, tailor_sitting_free);
  g_assert_true (g_file_get_contents (TAILOR_TEST_SITTING, &stored, &size, NULL));
  g_assert_null (memmem (stored, size, first->token, 32));
  g_assert_cmpint (g_stat (TAILOR_TEST_SITTING, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 077, ==, 0);

  /* Neither the token nor the code follows from the seed and the name. */
  g_unlink (TAILOR_TEST_SITTING);
  sitting = tailor_test_serve (4, "seed=1");
  second = tailor_test_client_new_joined (sitting, "Ann");
  g_assert_cmpstr (first->token, !=, second->token);
  g_assert_cmpstr (first->code, !=, second->code);

  second->token[31] = 'x';
  assert_refused (second, tailor_test_client_get_question (second), 401, "unknown-token");
  second->token[0] = '\0';
  assert_refused (second, tailor_test_client_choose (second, "Q0", 0), 401, "unknown-token");
  g_clear_pointer (&second->token, g_free);
  assert_refused (second, tailor_test_client_get_question (second), 401, "unknown-token");
}

static void
test_wrong_codes (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (4, "");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");
  g_autofree char *typed = g_ascii_strdown (client->code, -1);
  const gint64 started = g_get_monotonic_time ();
  TailorTestClient *mistaken[40];

  for (gsize k = 0; k < G_N_ELEMENTS (mistaken); k++)
    {
      mistaken[k] = tailor_test_client_new (sitting);
      tailor_test_client_send (mistaken[k], "POST /api/join", "{\"code\":\"\",\"name\":\"Ann\"}");
    }
  g_assert_cmpuint (tailor_test_client_join (client, typed, "Bob"), ==, 200);

  for (gsize k = 0; k < G_N_ELEMENTS (mistaken); k++)
    {
      assert_refused (mistaken[k], tailor_test_client_receive (mistaken[k]), 403, "wrong-code");
      g_assert_cmpint (g_get_monotonic_time () - started, >=, G_USEC_PER_SEC / 2);
      tailor_test_client_free (mistaken[k]);
    }
  g_assert_cmpuint (tailor_test_client_join (client, typed, "Cy"), ==, 200);

  g_assert_true (tailor_code_matches ("ABCD2345", " abcd-2345"));
  g_assert_false (tailor_code_matches ("ABCD2345", "ABCD234"));
  g_assert_false (tailor_code_matches ("ABCD2345", "ABCD2345ABCD2345"));
  g_assert_false (tailor_code_matches (NULL, ""));
}

static void
test_bodies (void)
{
  static const char *const malformed[] = {
    "",
    "[]",
    "{\"item\":\"Q0\"}",
    "{\"item\":\"Q0\",\"choice\":\"0\"}",
    "{\"item\":\"Q0\",\"choice\":0.5}",
    "{\"item\":null,\"choice\":0}",
    "{\"item\":\"\\ud800\",\"choice\":0}",
    "{\"item\":\"\xff\",\"choice\":0}",
    "{\"item\":\"Q0\",\"choice\":0",
  };
  g_autoptr (TailorSitting) sitting = tailor_test_serve (4, "");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");
  g_autoptr (TailorTestClient) chunked = tailor_test_client_new (sitting);
  g_autoptr (TailorTestClient) verbose = tailor_test_client_new (sitting);
  g_autofree char *deep = g_strnfill (TAILOR_MAX_BODY, '[');
  g_autofree char *long_line = g_strdup_printf ("GET /%020000d", 0);

  for (gsize k = 0; k < G_N_ELEMENTS (malformed); k++)
    assert_refused (client, tailor_test_client_ask (client, "POST /api/answer", malformed[k]), 400,
                    "malformed");
  assert_refused (client, tailor_test_client_ask (client, "POST /api/join", deep), 400,
                  "malformed");

  tailor_test_client_write (client,
                            "POST /api/join HTTP/1.1\r\nHost: x\r\nContent-Length: 2049\r\n\r\n");
  assert_refused (client, tailor_test_client_receive (client), 413, "too-large");

  tailor_test_client_write (
      chunked, "POST /api/join HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n801\r\n[");
  tailor_test_client_write (chunked, deep);
  tailor_test_client_write (chunked, "\r\n0\r\n\r\n");
  g_assert_cmpuint (tailor_test_client_receive (chunked), ==, 0);

  /* The reply may be lost as the connection is reset. */
  tailor_test_client_ask (verbose, long_line, NULL);
  g_assert_true (verbose->status == 414 || verbose->status == 0);
}

static void
test_connections (void)
{
  g_autoptr (TailorSettings) settings = tailor_test_sitting_settings ("");
  g_autoptr (TailorQuestions) questions = tailor_test_questions (2);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (GAsyncQueue) calls = g_async_queue_new ();
  g_autoptr (TailorListener) listener = tailor_listener_new (settings, 0, notes, NULL);
  g_autoptr (TailorServer) server = tailor_server_new (
      listener, questions, (TailorServerLimits){ .max_connections = 4, .idle_seconds = 1 }, calls,
      NULL);
  g_autoptr (TailorTestClient) first = tailor_test_client_connect (listener->url, NULL);
  g_autoptr (TailorTestClient) second = tailor_test_client_connect (listener->url, NULL);
  g_autoptr (TailorTestClient) third = tailor_test_client_connect (listener->url, NULL);

  g_assert_nonnull (server);
  g_assert_cmpuint (tailor_test_client_ask (third, "GET /", NULL), ==, 0);
  g_assert_cmpuint (tailor_test_client_ask (first, "GET /", NULL), ==, 200);

  /* One that says nothing is closed. */
  g_assert_true (
      g_socket_condition_timed_wait (second->socket, G_IO_IN, 10 * G_TIME_SPAN_SECOND, NULL, NULL));
  g_assert_cmpuint (tailor_test_client_receive (second), ==, 0);
}

static void
test_examinees_are_limited (void)
{
  g_autoptr (TailorSitting) sitting = tailor_test_serve (4, "max-examinees=1");
  g_autoptr (TailorTestClient) client = tailor_test_client_new_joined (sitting, "Ann");

  assert_refused (client, tailor_test_client_join (client, client->code, "Bob"), 403, "full");
}

static void
test_text_stays_text (void)
{
  static const char markup[] = "<img src=x onerror=\"go()\"> \\ \"";
  g_autoptr (TailorQuestions) questions = tailor_questions_new (markup);
  g_autoptr (TailorSettings) settings = tailor_test_sitting_settings ("");
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorSitting) sitting = NULL;
  g_autoptr (TailorTestClient) client = NULL;

  tailor_questions_add (questions, &(TailorQuestion){ g_strdup (markup), g_strdup (markup),
                                                      g_strsplit ("<b>,<script>", ",", -1),
                                                      .keeps_order = TRUE, .difficulty = NAN });
  sitting = tailor_sitting_start (TAILOR_TEST_SITTING, questions, settings, notes, NULL);
  client = tailor_test_client_new (sitting);
  g_assert_cmpuint (tailor_test_client_join (client, client->code, "<i>\\\"'); --"), ==, 200);
  g_assert_cmpstr (tailor_test_client_get (client, "name"), ==, "<i>\"'); --");

  tailor_test_client_get_question (client);
  g_assert_cmpstr (tailor_test_client_get (client, "item"), ==, markup);
  g_assert_cmpstr (tailor_test_client_get (client, "text"), ==, markup);
  g_assert_true (g_str_has_prefix (tailor_test_client_get (client, "text_html"), "<p>&lt;img"));
  g_assert_cmpint (tailor_test_client_find_choice (client, "<script>"), ==, 1);
  g_assert_null (strstr (strstr (client->reply->str, "choices_html"), "<script"));
}

static void
test_roster_takes_phones_punctuation (void)
{
  g_autoptr (TailorSitting) sitting = NULL;
  g_autoptr (TailorTestClient) client = NULL;

  g_assert_true (g_file_set_contents ("roster.txt", "Mary–Jo O'Brien\nАнна\nИнна\n", -1, NULL));
  sitting = tailor_test_serve (4, "roster=roster.txt");
  client = tailor_test_client_new (sitting);
  g_assert_cmpuint (tailor_test_client_join (client, client->code, "Mary-Jo O’Brien"), ==, 200);
  g_assert_cmpstr (tailor_test_client_get (client, "name"), ==, "Mary–Jo O'Brien");
}

/* Images are numbered in the order of the file, where the key often comes first. */
static void
test_images_tell_no_order (void)
{
  g_autoptr (TailorQuestions) questions = tailor_questions_new ("Shapes");
  g_autoptr (TailorSettings) settings = tailor_test_sitting_settings ("");
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (GBytes) bytes = g_bytes_new_static ("GIF", 3);
  g_autoptr (TailorSitting) sitting = NULL;
  g_autoptr (TailorTestClient) client = NULL;
  GStrv choices = g_new0 (char *, 3);

  for (guint k = 0; k < 2; k++)
    {
      g_autofree char *address = tailor_questions_add_image (questions, "image/gif", bytes);

      choices[k] = g_strdup_printf ("![A shape](%s)", address);
    }
  tailor_questions_add (questions, &(TailorQuestion){ g_strdup ("Q"), g_strdup ("Which?"), choices,
                                                      .difficulty = NAN });
  sitting = tailor_sitting_start (TAILOR_TEST_SITTING, questions, settings, notes, NULL);
  client = tailor_test_client_new_joined (sitting, "Ann");
  g_assert_nonnull (strstr (client->reply->str, "[\"![A shape](image)\",\"![A shape](image)\"]"));
  g_assert_nonnull (strstr (client->reply->str, "data:image/gif;base64,R0lG"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  tailor_test_add_in_folder ("/Tailor/Guards/loopback", test_listens_on_loopback_while_served);
  g_test_add_func ("/Tailor/Guards/plain-traffic", test_warns_of_plain_traffic);
  tailor_test_add_in_folder ("/Tailor/Guards/bad-certificate", test_never_falls_back_to_plain);
  tailor_test_add_in_folder ("/Tailor/Guards/nothing-else", test_offers_nothing_else);
  tailor_test_add_in_folder ("/Tailor/Guards/no-key", test_tells_no_key);
  tailor_test_add_in_folder ("/Tailor/Guards/question-put", test_only_the_question_put);
  tailor_test_add_in_folder ("/Tailor/Guards/second-answer", test_no_second_answer);
  tailor_test_add_in_folder ("/Tailor/Guards/names", test_no_taking_of_names);
  tailor_test_add_in_folder ("/Tailor/Guards/punctuation", test_roster_takes_phones_punctuation);
  tailor_test_add_in_folder ("/Tailor/Guards/images", test_images_tell_no_order);
  tailor_test_add_in_folder ("/Tailor/Guards/repeated-join", test_repeated_join);
  tailor_test_add_in_folder ("/Tailor/Guards/tokens", test_tokens);
  tailor_test_add_in_folder ("/Tailor/Guards/wrong-codes", test_wrong_codes);
  tailor_test_add_in_folder ("/Tailor/Guards/bodies", test_bodies);
  g_test_add_func ("/Tailor/Guards/connections", test_connections);
  tailor_test_add_in_folder ("/Tailor/Guards/examinees", test_examinees_are_limited);
  tailor_test_add_in_folder ("/Tailor/Guards/text", test_text_stays_text);

  return g_test_run ();
}
