#include "app/model/tailor-refresher.h"
#include "tailor-waiting.h"

#define N_PUBLISHED 20000

typedef struct
{
  gboolean done;
  TailorResult *result;
  GError *error;
} Outcome;

static void
done_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Outcome *outcome = user_data;

  outcome->result = tailor_worker_run_finish (TAILOR_WORKER (source), result, &outcome->error);
  outcome->done = TRUE;
}

/* Publishes in a flood, and returns a result only once it is cancelled. */
static TailorResult *
run_until_stopped (const TailorRequest *request, TailorContext *context, GError **error)
{
  for (int i = 1; i <= N_PUBLISHED; i++)
    {
      TailorResult *partial = tailor_result_new (request->job, request->settings);

      tailor_result_add_value (partial, &(TailorColumn){ "i", "i", TAILOR_COLUMN_NUMBER }, i);
      tailor_context_report (context, (double) i / N_PUBLISHED, i == 1 ? "Under way" : NULL);
      tailor_request_publish (request, partial);
    }
  while (!tailor_context_is_cancelled (context))
    g_usleep (1000);

  return tailor_request_new_result (request);
}

static void
start (TailorWorker *worker, Outcome *outcome)
{
  static const TailorJobClass job = { "endless", .run = run_until_stopped };

  *outcome = (Outcome){ FALSE };
  tailor_worker_run_request_async (worker, tailor_request_new (&job), INFINITY, done_cb, outcome);
}

static void
partial_cb (GArray *seen, const TailorResult *partial)
{
  const double i = tailor_result_get_value (partial, "i");

  g_array_append_val (seen, i);
}

static void
test_merges_and_stops (void)
{
  g_autoptr (TailorWorker) worker = tailor_worker_new ();
  g_autoptr (GArray) seen = g_array_new (FALSE, FALSE, sizeof (double));
  Outcome outcome;

  g_signal_connect_swapped (worker, "partial", G_CALLBACK (partial_cb), seen);
  start (worker, &outcome);
  g_assert_true (tailor_worker_is_busy (worker));
  tailor_test_wait_until (seen->len > 0
                          && g_array_index (seen, double, seen->len - 1) == N_PUBLISHED);

  g_assert_cmpuint (seen->len, <, N_PUBLISHED / 4);
  g_assert_cmpfloat (tailor_worker_get_fraction (worker), ==, 1);
  g_assert_cmpstr (tailor_worker_get_message (worker), ==, "Under way");

  tailor_worker_stop (worker);
  tailor_test_wait_until (outcome.done);
  g_assert_no_error (outcome.error);
  g_assert_false (tailor_worker_is_busy (worker));
  g_assert_null (tailor_worker_get_message (worker));
  tailor_result_unref (outcome.result);
}

static void
test_delivers_nothing_stale (void)
{
  g_autoptr (TailorWorker) worker = tailor_worker_new ();
  Outcome replaced, abandoned;

  start (worker, &replaced);
  tailor_test_wait_until (tailor_worker_get_fraction (worker) > 0);
  start (worker, &abandoned);
  tailor_test_wait_until (replaced.done && tailor_worker_get_fraction (worker) > 0);
  g_assert_error (replaced.error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_null (replaced.result);
  g_assert_true (tailor_worker_is_busy (worker));

  tailor_worker_abandon (worker);
  g_assert_false (tailor_worker_is_busy (worker));
  tailor_test_wait_until (abandoned.done);
  g_assert_error (abandoned.error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  g_error_free (replaced.error);
  g_error_free (abandoned.error);
}

typedef struct
{
  int state;
  GArray *delivered; /* Of int. */
} Counter;

static gpointer
copy_int (gpointer input, TailorContext *context, GError **error)
{
  return g_memdup2 (input, sizeof (int));
}

static gpointer
prepare_count (gpointer counter)
{
  return g_memdup2 (&((Counter *) counter)->state, sizeof (int));
}

static void
deliver_count (gpointer counter, gpointer output)
{
  g_array_append_vals (((Counter *) counter)->delivered, output, 1);
  g_free (output);
}

static void
test_refresher (void)
{
  static const TailorRefresherClass klass = { { copy_int, g_free, g_free },
                                              prepare_count,
                                              deliver_count };
  static const int expected[] = { 1, 100 };
  g_autoptr (GArray) delivered = g_array_new (FALSE, FALSE, sizeof (int));
  Counter counter = { 0, delivered };
  TailorRefresher *refresher = tailor_refresher_new (&klass, &counter);

  tailor_refresher_request (refresher);
  tailor_refresher_abandon (refresher);
  while (counter.state < 100)
    {
      counter.state++;
      tailor_refresher_request (refresher);
    }
  tailor_test_wait_until (!tailor_refresher_is_busy (refresher));

  /* Nor does work that outlives the refresher deliver anything. */
  tailor_refresher_request (refresher);
  tailor_refresher_free (refresher);
  tailor_test_pause (20);
  g_assert_cmpmem (delivered->data, delivered->len * sizeof (int), expected, sizeof expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Worker/merges-and-stops", test_merges_and_stops);
  g_test_add_func ("/Tailor/Worker/delivers-nothing-stale", test_delivers_nothing_stale);
  g_test_add_func ("/Tailor/Refresher/first-and-latest", test_refresher);

  return g_test_run ();
}
