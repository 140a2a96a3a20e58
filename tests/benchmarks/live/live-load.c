/* 1,000 examinees answer 30 of 200 questions each, with no pause between a reply and their next
 * answer. `tailor-cli serve` and a bare server take turns under the same client, on loopback, with
 * their files in the temporary folder. The figures are the medians of the turns. */

#include <glib/gstdio.h>
#include <math.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "bare-server.h"
#include "core/tailor-statistics.h"
#include "tailor-live-testing.h"

#define N_EXAMINEES 1000
#define N_QUESTIONS 200
#define LENGTH 30
#define N_TURNS 5

#define LEAST_SHARE 0.5
#define MOST_DELAY 3.0

typedef struct
{
  TailorTestClient *client;
  double ability;
  guint n_answers;
  gint64 sent_at;
} Examinee;

typedef struct
{
  double rates[N_TURNS];  /* Answers a second. */
  double delays[N_TURNS]; /* The 99th percentile, in milliseconds. */
  double costs[N_TURNS];  /* The server's CPU microseconds for an answer, start-up included. */
} Figures;

/* Returns: (transfer full): the text @key of a @json object, found without parsing. */
static char *
find_text (const char *json, const char *key)
{
  g_autofree char *start = g_strdup_printf ("\"%s\":\"", key);
  const char *text = strstr (json, start) + strlen (start);

  return g_strndup (text, strcspn (text, "\""));
}

/* A reply is small enough to come whole. It is not parsed, to leave the cores to the server. */
static void
receive (const Examinee *examinee)
{
  GString *reply = examinee->client->reply;
  gssize n;

  g_string_set_size (reply, 2000);
  n = g_socket_receive (examinee->client->socket, reply->str, reply->len, NULL, NULL);
  g_string_truncate (reply, MAX (n, 0));
  g_assert_true (g_str_has_prefix (reply->str, "HTTP/1.1 200") && reply->str[n - 1] == '}');
}

/* Answers follow the Rasch model, with difficulties from -2 to 2. */
static void
send_answer (Examinee *examinee, GRand *random)
{
  const char *reply = examinee->client->reply->str;
  g_autofree char *item = find_text (reply, "item");
  const double difficulty = 4.0 * (double) g_ascii_strtoull (item + 1, NULL, 10) / N_QUESTIONS - 2;
  const gboolean is_right =
      g_rand_double (random) < 1 / (1 + exp (1.7 * (difficulty - examinee->ability)));
  const char *wanted = strstr (reply, is_right ? "\"right\"" : "\"wrong 1\"");
  g_autofree char *body = NULL;
  guint choice = 0;

  for (; wanted != NULL && *wanted != '['; wanted--)
    choice += *wanted == ',';
  body = g_strdup_printf ("{\"item\":\"%s\",\"choice\":%u}", item, choice);
  examinee->sent_at = g_get_monotonic_time ();
  tailor_test_client_send (examinee->client, "POST /api/answer", body);
}

static void
seat_class (Examinee *examinees, const char *announcement, GRand *random)
{
  g_autofree char *url = find_text (announcement, "url");
  g_autofree char *code = find_text (announcement, "code");

  for (guint i = 0; i < N_EXAMINEES; i++)
    {
      g_autofree char *body = g_strdup_printf ("{\"code\":\"%s\",\"name\":\"P%u\"}", code, i);

      examinees[i] =
          (Examinee){ tailor_test_client_connect (url, code), g_rand_double_range (random, -2, 2) };
      tailor_test_client_send (examinees[i].client, "POST /api/join", body);
    }
  for (guint i = 0; i < N_EXAMINEES; i++)
    {
      receive (&examinees[i]);
      examinees[i].client->token = find_text (examinees[i].client->reply->str, "token");
      tailor_test_client_send (examinees[i].client, "GET /api/question", NULL);
    }
  for (guint i = 0; i < N_EXAMINEES; i++)
    receive (&examinees[i]);
}

static void
take_test (Examinee *examinees, GRand *random, Figures *figures, guint turn)
{
  const gsize n_answers = (gsize) N_EXAMINEES * LENGTH;
  g_autofree double *delays = g_new (double, n_answers);
  g_autofree guint32 *order = g_new (guint32, n_answers);
  const int poller = epoll_create1 (EPOLL_CLOEXEC);
  const gint64 started = g_get_monotonic_time ();

  for (guint i = 0; i < N_EXAMINEES; i++)
    {
      epoll_ctl (poller, EPOLL_CTL_ADD, g_socket_get_fd (examinees[i].client->socket),
                 &(struct epoll_event){ EPOLLIN, .data.ptr = &examinees[i] });
      send_answer (&examinees[i], random);
    }
  for (gsize n_done = 0; n_done < n_answers;)
    {
      struct epoll_event events[64];
      const int n = epoll_wait (poller, events, G_N_ELEMENTS (events), 30000);

      g_assert_cmpint (n, !=, 0);
      for (int k = 0; k < n; k++)
        {
          Examinee *examinee = events[k].data.ptr;

          receive (examinee);
          delays[n_done++] = (double) (g_get_monotonic_time () - examinee->sent_at) / 1000;
          if (++examinee->n_answers < LENGTH)
            send_answer (examinee, random);
        }
    }

  figures->rates[turn] = 1e6 * (double) n_answers / (double) (g_get_monotonic_time () - started);
  tailor_order (delays, n_answers, order);
  figures->delays[turn] = delays[order[n_answers * 99 / 100]];
  close (poller);
}

static double
get_servers_cpu_microseconds (void)
{
  struct rusage usage;

  getrusage (RUSAGE_CHILDREN, &usage);

  return 1e6 * (double) (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)
         + (double) (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static void
measure (const char *const *command, Figures *figures, guint turn)
{
  g_autoptr (GSubprocess) server = g_subprocess_newv (
      command, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL);
  g_autoptr (GDataInputStream) lines =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (server));
  g_autofree char *announcement = g_data_input_stream_read_line (lines, NULL, NULL, NULL);
  g_autofree Examinee *examinees = g_new (Examinee, N_EXAMINEES);
  g_autoptr (GRand) random = g_rand_new_with_seed (turn);
  const double spent = get_servers_cpu_microseconds ();

  seat_class (examinees, announcement, random);
  take_test (examinees, random, figures, turn);
  g_subprocess_force_exit (server);
  g_subprocess_wait (server, NULL, NULL);
  figures->costs[turn] = (get_servers_cpu_microseconds () - spent) / (N_EXAMINEES * LENGTH);
  for (guint i = 0; i < N_EXAMINEES; i++)
    tailor_test_client_free (examinees[i].client);
}

static void
compare (void)
{
  g_autofree char *self = g_file_read_link ("/proc/self/exe", NULL);
  Figures bare, tailor;
  double share, delay;

  tailor_test_put_questions (N_QUESTIONS);
  for (guint turn = 0; turn < N_TURNS; turn++)
    {
      g_autofree char *database = g_strdup_printf ("bare-%u", turn);
      g_autoptr (TailorSittingRecord) record = NULL;

      measure ((const char *const[]){ self, "--bare", database, NULL }, &bare, turn);
      measure ((const char *const[]){ g_getenv ("TAILOR_CLI"), "serve", "questions.csv", "--json",
                                      "--sitting", TAILOR_TEST_SITTING, "--length",
                                      G_STRINGIFY (LENGTH), NULL },
               &tailor, turn);
      record = tailor_test_load_record ();
      g_assert_cmpuint (record->answers->len, ==, (gsize) N_EXAMINEES * LENGTH);
      g_unlink (TAILOR_TEST_SITTING);
      g_print ("# bare: %.0f a second, 99%% within %.0f ms, %.0f us of CPU each; Tailor: %.0f, "
               "%.0f, %.0f\n",
               bare.rates[turn], bare.delays[turn], bare.costs[turn], tailor.rates[turn],
               tailor.delays[turn], tailor.costs[turn]);
    }

  share = tailor_median (tailor.rates, N_TURNS) / tailor_median (bare.rates, N_TURNS);
  delay = tailor_median (tailor.delays, N_TURNS) / tailor_median (bare.delays, N_TURNS);
  g_print ("# Durable answers a second, over the bare server's: %.2f (target: at least %g)\n"
           "# 99th percentile, over the bare server's: %.2f (target: at most %g)\n",
           share, LEAST_SHARE, delay, MOST_DELAY);
  if (share < LEAST_SHARE || delay > MOST_DELAY)
    g_test_fail ();
}

int
main (int argc, char **argv)
{
  struct rlimit descriptors;

  getrlimit (RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = MIN (descriptors.rlim_max, 8192);
  setrlimit (RLIMIT_NOFILE, &descriptors);
  if (argc == 3 && g_str_equal (argv[1], "--bare"))
    bare_server_run (argv[2]);

  g_test_init (&argc, &argv, NULL);
  tailor_init ();
  tailor_test_add_in_folder ("/Tailor/Live/load", compare);

  return g_test_run ();
}
