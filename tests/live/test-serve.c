/* The commands `serve`, `proctor` and `results`, as processes. */

#include <glib/gstdio.h>
#include <signal.h>

#include "tailor-live-testing.h"

#define N_QUESTIONS 200
#define N_SEATS 24
#define LONGEST_LIFE_US 60000

typedef struct
{
  GSubprocess *process;
  char *url;
  char *code;
} Server;

static void
server_clear (Server *self)
{
  g_clear_object (&self->process);
  g_clear_pointer (&self->url, g_free);
  g_clear_pointer (&self->code, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Server, server_clear)

static GSubprocess *
launch (const char *arguments)
{
  g_autofree char *line = g_strconcat ("tailor-cli ", arguments, NULL);
  g_auto (GStrv) words = g_strsplit (line, " ", -1);

  g_free (words[0]);
  words[0] = g_strdup (g_getenv ("TAILOR_CLI"));

  return g_subprocess_newv ((const char *const *) words,
                            G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL);
}

/* Asserts that the command ends with @status, and that it says @words on either output. */
static void
assert_ends (GSubprocess *process, int status, const char *words)
{
  g_autofree char *output = NULL;
  g_autofree char *messages = NULL;

  g_assert_true (g_subprocess_communicate_utf8 (process, NULL, NULL, &output, &messages, NULL));
  g_test_message ("%s%s", output, messages);
  g_assert_cmpint (g_subprocess_get_exit_status (process), ==, status);
  g_assert_true (strstr (output, words) != NULL || strstr (messages, words) != NULL);
}

static void
assert_says (const char *arguments, int status, const char *words)
{
  g_autoptr (GSubprocess) process = launch (arguments);

  assert_ends (process, status, words);
}

static void
start_server (Server *self, const char *arguments)
{
  g_autoptr (GDataInputStream) lines = NULL;
  g_autoptr (JsonNode) root = NULL;
  g_autofree char *line = NULL;

  server_clear (self);
  self->process = launch (arguments);
  lines = g_data_input_stream_new (g_subprocess_get_stdout_pipe (self->process));
  g_filter_input_stream_set_close_base_stream (G_FILTER_INPUT_STREAM (lines), FALSE);
  line = g_data_input_stream_read_line (lines, NULL, NULL, NULL);
  g_assert_nonnull (line);
  root = json_from_string (line, NULL);
  self->url = g_strdup (json_object_get_string_member (json_node_get_object (root), "url"));
  self->code = g_strdup (json_object_get_string_member (json_node_get_object (root), "code"));
}

static TailorTestClient *
join (const Server *server, const char *name)
{
  TailorTestClient *client = tailor_test_client_connect (server->url, server->code);

  g_assert_cmpuint (tailor_test_client_join (client, server->code, name), ==, 200);
  g_assert_cmpuint (tailor_test_client_get_question (client), ==, 200);

  return client;
}

static void
test_commands (void)
{
  g_auto (Server) server = { 0 };
  g_autoptr (TailorTestClient) client = NULL;
  g_autoptr (TailorTestClient) next = NULL;

  tailor_test_put_questions (3);
  start_server (&server, "serve questions.csv --length 3 --json");
  assert_says ("results questions.sitting", 0, "Nobody has answered");
  client = join (&server, "=Ann");
  tailor_test_client_finish (client, 2);

  assert_says ("serve questions.csv", 1, "served already");
  assert_says ("convert questions.sitting", 0, "Ann,1,1,0");
  assert_says ("proctor questions.sitting --rekey Q2=b --withdraw Q0 --json", 0,
               "\"state\":\"finished\"");
  assert_says ("proctor questions.sitting --rekey Q2", 2, "letter");
  assert_says ("results questions.sitting --save-bank bank.csv --json", 0,
               "{\"name\":\"=Ann\",\"score\":1,");
  assert_says ("results questions.sitting --csv -", 0, "'=Ann");
  assert_says ("convert bank.csv --csv questions.sitting", 1, "is a sitting");
  assert_says ("results questions.csv", 1, "not a sitting");

  g_subprocess_send_signal (server.process, SIGTERM);
  assert_ends (server.process, 0, "Only this computer");
  assert_says ("proctor questions.sitting", 0, "not being served");

  /* The bank serves the next class, though it lacks the withdrawn question. */
  start_server (&server, "serve questions.csv --sitting next.sitting --prior-bank bank.csv --json");
  next = join (&server, "Bob");
  g_subprocess_send_signal (server.process, SIGINT);
  assert_ends (server.process, 0, "");
}

/* Everybody gets the whole form, so the grade is the share of it that they got right. */
static void
test_form (void)
{
  g_auto (Server) server = { 0 };
  g_autoptr (TailorTestClient) client = NULL;

  tailor_test_put_questions (60);
  assert_says ("serve questions.csv --form Q3,7,Q1:Q4", 2, "“7”, “Q1:Q4”");
  assert_says ("serve questions.csv --form ,", 2, "names no question");
  start_server (&server, "serve questions.csv --form Q41,Q3,Q17,Q5 --json");
  client = join (&server, "Ann");
  tailor_test_client_finish (client, 20);
  assert_says ("convert questions.sitting", 0, ",Q3,Q5,Q17,Q41\n");
  assert_says ("results questions.sitting --json", 0, "{\"name\":\"Ann\",\"score\":0.75,");
  g_subprocess_send_signal (server.process, SIGTERM);
  assert_ends (server.process, 0, "");

  assert_says ("serve questions.csv --form Q3,Q5", 1, "other questions");
  assert_says ("serve questions.sitting --form Q3,Q5", 2, "keeps the questions");
  start_server (&server, "serve questions.csv --form Q41,Q3,Q17,Q5 --json");
  g_subprocess_send_signal (server.process, SIGTERM);
  assert_ends (server.process, 0, "continued");
}

static void
test_end (void)
{
  g_auto (Server) server = { 0 };

  if (!g_test_thorough ())
    {
      g_test_skip ("The server takes five seconds to bid farewell");
      return;
    }

  tailor_test_put_questions (3);
  start_server (&server, "serve questions.csv --json");
  assert_says ("proctor questions.sitting --end", 0, "has ended");
  assert_ends (server.process, 0, "has ended");
}

/* One examinee after another takes a seat, and answers as fast as the server allows. */
typedef struct
{
  const Server *server;
  guint number;
  guint n_examinees;
  char *token;          /* (nullable): of the present one. */
  char *pending;        /* (nullable): the last question that they were shown. */
  GHashTable *promised; /* From "name item" to the choice, for each acknowledged answer. */
} Seat;

/* Returns FALSE once the server is gone. */
static gboolean
take_seat (Seat *self, TailorTestClient *client, const char *name)
{
  g_autofree char *body = g_strdup_printf ("{\"code\":\"%s\",\"name\":\"%s\",\"nonce\":\"%020u\"}",
                                           client->code, name, self->number);

  if (self->token == NULL && tailor_test_client_ask (client, "POST /api/join", body) != 0)
    {
      g_assert_cmpuint (client->status, ==, 200);
      self->token = g_strdup (tailor_test_client_get (client, "token"));
    }
  g_free (client->token);
  client->token = g_strdup (self->token);

  return self->token != NULL && tailor_test_client_get_question (client) != 0;
}

/* The question before the kill is still the pending one, unless its answer got through unheard. */
static void
check_pending (Seat *self, const TailorTestClient *client, const char *name)
{
  g_autofree char *key = g_strdup_printf ("%s %s", name, self->pending);

  g_assert_cmpuint (client->status, ==, 200);
  if (self->pending != NULL
      && g_strcmp0 (self->pending, tailor_test_client_get (client, "item")) != 0)
    g_hash_table_insert (self->promised, g_steal_pointer (&key),
                         GUINT_TO_POINTER (g_str_hash (self->pending) % 2));
}

static gpointer
answer_until_killed (gpointer data)
{
  Seat *self = data;
  g_autoptr (TailorTestClient) client =
      tailor_test_client_connect (self->server->url, self->server->code);

  for (; client != NULL; self->n_examinees++)
    {
      g_autofree char *name = g_strdup_printf ("%u-%u", self->number, self->n_examinees);

      if (!take_seat (self, client, name))
        return NULL;

      check_pending (self, client, name);
      while (!tailor_test_client_is_done (client))
        {
          guint choice;

          g_free (self->pending);
          self->pending = g_strdup (tailor_test_client_get (client, "item"));
          choice = g_str_hash (self->pending) % 2;
          if (tailor_test_client_answer (client, choice == 0 ? "right" : "wrong 1") == 0)
            return NULL;

          g_assert_cmpuint (client->status, ==, 200);
          g_hash_table_insert (self->promised, g_strdup_printf ("%s %s", name, self->pending),
                               GUINT_TO_POINTER (choice));
        }
      g_clear_pointer (&self->token, g_free);
      g_clear_pointer (&self->pending, g_free);
    }

  return NULL;
}

/* Returns the number of answers that were acknowledged, and asserts that the file has them all. */
static guint
check_promises (const Seat *seats)
{
  g_autoptr (TailorSittingRecord) record = tailor_test_load_record ();
  guint n_kept = 0, n_promised = 0;

  for (guint k = 0; k < record->answers->len; k++)
    {
      const TailorSittingAnswer *answer = tailor_sitting_record_get_answer (record, k);
      const char *name = tailor_sitting_record_get_person (record, answer->person)->name;
      g_autofree char *key = g_strdup_printf ("%s Q%u", name, answer->item);
      gpointer choice;

      n_kept += g_hash_table_lookup_extended (seats[g_ascii_strtoull (name, NULL, 10)].promised,
                                              key, NULL, &choice)
                && GPOINTER_TO_UINT (choice) == answer->choice;
    }
  for (guint s = 0; s < N_SEATS; s++)
    n_promised += g_hash_table_size (seats[s].promised);
  g_assert_cmpuint (n_kept, ==, n_promised);

  return n_promised;
}

/* After most kills the file is left alone, so that the next server must recover it. */
static void
test_kills (void)
{
  const guint n_kills = g_test_thorough () ? 100 : 5;
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_auto (Server) server = { 0 };
  Seat seats[N_SEATS];
  guint n_promised = 0;

  tailor_test_put_questions (N_QUESTIONS);
  for (guint s = 0; s < N_SEATS; s++)
    seats[s] = (Seat){ &server, s,
                       .promised = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

  for (guint k = 1; k <= n_kills; k++)
    {
      g_autoptr (TailorTestClient) probe = NULL;
      g_autofree char *probe_name = g_strdup_printf ("0 probe %u", k);
      GThread *threads[N_SEATS];

      start_server (&server,
                    "serve questions.csv --sitting " TAILOR_TEST_SITTING " --length 20 --json");
      for (guint s = 0; s < N_SEATS; s++)
        threads[s] = g_thread_new ("seat", answer_until_killed, &seats[s]);

      /* However slow the machine, the load is under way once this has been served. */
      probe = join (&server, probe_name);
      tailor_test_client_answer (probe, "right");
      g_usleep (g_rand_int_range (random, 0, LONGEST_LIFE_US));
      g_subprocess_force_exit (server.process);
      g_assert_true (g_subprocess_wait (server.process, NULL, NULL));
      g_assert_cmpint (g_subprocess_get_term_sig (server.process), ==, SIGKILL);

      for (guint s = 0; s < N_SEATS; s++)
        g_thread_join (threads[s]);
      if (k % 5 == 0)
        n_promised = check_promises (seats);
    }

  g_test_message ("%u kills, %u acknowledged answers, none lost", n_kills, n_promised);
  g_assert_cmpuint (n_promised, >, 0);
  for (guint s = 0; s < N_SEATS; s++)
    {
      g_free (seats[s].token);
      g_free (seats[s].pending);
      g_hash_table_unref (seats[s].promised);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  tailor_test_add_in_folder ("/Tailor/Serve/commands", test_commands);
  tailor_test_add_in_folder ("/Tailor/Serve/form", test_form);
  tailor_test_add_in_folder ("/Tailor/Serve/end", test_end);
  tailor_test_add_in_folder ("/Tailor/Serve/kills", test_kills);

  return g_test_run ();
}
