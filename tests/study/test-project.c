#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <zlib.h>

#include "core/tailor-variant.h"
#include "project/tailor-project-file.h"
#include "tailor-study-testing.h"

#define HEADER_SIZE 24
#define PATH "test.tailor"

static void
save (const TailorProject *project, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (PATH);

  tailor_project_save (project, file, NULL, error);
}

static TailorProject *
load (GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (PATH);

  return tailor_project_load (file, NULL, error);
}

static GByteArray *
read_bytes (void)
{
  char *contents;
  gsize size;

  g_assert_true (g_file_get_contents (PATH, &contents, &size, NULL));

  return g_byte_array_new_take ((guint8 *) contents, size);
}

/* Returns: (transfer full) (nullable): why a file of these bytes is refused. */
static GError *
try_bytes (const guint8 *data, gsize size)
{
  g_autoptr (TailorProject) project = NULL;
  GError *error = NULL;

  g_assert_no_errno (remove (PATH));
  g_assert_true (g_file_set_contents_full (PATH, (const char *) data, (gssize) size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  project = load (&error);
  g_assert_true ((project == NULL) == (error != NULL));

  return error;
}

/* A replay and a study of the same answers, and a page that was never run. */
static TailorProject *
new_project (const char *examinees)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate (examinees, 1);
  g_autoptr (TailorRequest) replay = tailor_test_request ("replay", cohort->answers, "seed=4");
  g_autoptr (TailorRequest) study = tailor_test_request ("study", NULL, "items=3 replications=2");
  g_autoptr (TailorRequest) draft = tailor_test_request ("simulate", NULL, "model=4pl persons=77");
  g_autoptr (TailorResult) run = tailor_test_run_on_threads (replay, 1);
  g_autoptr (TailorResult) outcomes = NULL;
  TailorProject *project = tailor_project_new ();

  tailor_request_add_input (study, tailor_request_get_input (replay, 0));
  outcomes = tailor_test_run_on_threads (study, 1);
  tailor_project_add_page (project, "run", draft, replay, run,
                           g_variant_new_parsed ("{'round': <3>}"));
  tailor_project_add_page (project, "study", study, study, outcomes, NULL);
  tailor_project_add_page (project, "idle", draft, NULL, NULL, NULL);

  return project;
}

static void
test_round_trip (void)
{
  g_autoptr (TailorProject) project = new_project ("model=2pl persons=30 items=12");
  g_autoptr (TailorProject) loaded = NULL;
  g_autoptr (GByteArray) first = NULL;
  g_autoptr (GByteArray) second = NULL;
  const TailorProjectPage *run, *study;
  int round;

  save (project, NULL);
  first = read_bytes ();
  loaded = load (NULL);
  run = tailor_project_find_page (loaded, "run");
  study = tailor_project_find_result (loaded, &tailor_study_job);

  g_assert_cmpuint (loaded->datasets->len, ==, 1);
  g_assert_true (run->origin->inputs->pdata[0] == study->draft->inputs->pdata[0]);
  g_assert_cmpint (tailor_settings_get_integer (run->draft->settings, "persons"), ==, 77);
  g_assert_cmpint (tailor_settings_get_integer (run->origin->settings, "seed"), ==, 4);
  g_assert_true (g_variant_lookup (run->state, "round", "i", &round));
  g_assert_cmpint (round, ==, 3);
  g_assert_null (tailor_project_find_page (loaded, "idle")->result);
  g_assert_null (tailor_project_find_page (loaded, "none"));
  tailor_test_assert_same_studies (study->result,
                                   tailor_project_find_page (project, "study")->result);

  save (loaded, NULL);
  second = read_bytes ();
  g_assert_cmpmem (first->data, first->len, second->data, second->len);
}

static GByteArray *
new_small_file (void)
{
  g_autoptr (TailorProject) project = new_project ("persons=5 items=4");

  save (project, NULL);

  return read_bytes ();
}

static void
assert_refused (const guint8 *data, gsize size, TailorError code, const char *words)
{
  g_autoptr (GError) error = try_bytes (data, size);

  g_assert_error (error, TAILOR_ERROR, (int) code);
  g_assert_nonnull (strstr (error->message, words));
  g_assert_nonnull (strstr (error->message, PATH));
}

static void
test_refusals (void)
{
  g_autoptr (GByteArray) bytes = new_small_file ();

  assert_refused (bytes->data, 0, TAILOR_ERROR_INPUT, "not a Tailor project");
  for (gsize size = 8; size < bytes->len; size += 1 + size / 8)
    assert_refused (bytes->data, size, TAILOR_ERROR_INPUT, "damaged");
  for (gsize at = HEADER_SIZE; at < bytes->len; at += 197)
    {
      bytes->data[at] ^= 0x10;
      assert_refused (bytes->data, bytes->len, TAILOR_ERROR_INPUT, "damaged");
      bytes->data[at] ^= 0x10;
    }

  g_byte_array_append (bytes, (const guint8 *) "", 1);
  assert_refused (bytes->data, bytes->len, TAILOR_ERROR_INPUT, "damaged");
  bytes->data[21] = 1;
  assert_refused (bytes->data, bytes->len, TAILOR_ERROR_LIMIT, "4 GiB");
  bytes->data[8] = TAILOR_PROJECT_FORMAT + 1;
  assert_refused (bytes->data, bytes->len, TAILOR_ERROR_UNSUPPORTED, "newer version");
}

/* Contents that are wrong under a right checksum either load or are refused. */
static void
test_wrong_contents (void)
{
  g_autoptr (GByteArray) bytes = new_small_file ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_refused = 0;

  for (guint i = 0; i < (g_test_thorough () ? 30000 : 400); i++)
    {
      const gsize at = g_rand_int_range (random, HEADER_SIZE, (gint32) bytes->len - 4);
      const guint8 before = bytes->data[at];
      g_autoptr (GError) error = NULL;

      bytes->data[at] = g_rand_int (random);
      memcpy (bytes->data + bytes->len - 4, &(guint32){ crc32_z (0, bytes->data, bytes->len - 4) },
              4);
      error = try_bytes (bytes->data, bytes->len);
      n_refused += error != NULL;
      bytes->data[at] = before;
    }

  g_assert_cmpuint (n_refused, >, 10);
}

/* A limit on the size of files stands in for a full disk. Going past it raises SIGXFSZ, which
 * @handler ignores or turns into a kill in mid-save. Returns the status of the saving process. */
static int
save_without_room (void (*handler) (int))
{
  g_autoptr (GByteArray) before = new_small_file ();
  g_autoptr (TailorProject) larger = new_project ("model=2pl persons=300");
  g_autoptr (GByteArray) after = NULL;
  const pid_t child = fork ();
  int status;

  if (child == 0)
    {
      GError *error = NULL;

      signal (SIGXFSZ, handler);
      setrlimit (RLIMIT_FSIZE, &(const struct rlimit){ 5000, 5000 });
      save (larger, &error);
      _exit (error != NULL && strstr (error->message, PATH) != NULL ? 7 : 0);
    }

  waitpid (child, &status, 0);
  after = read_bytes ();
  g_assert_cmpmem (before->data, before->len, after->data, after->len);

  return status;
}

static void
test_full_disk (void)
{
  const int status = save_without_room (SIG_IGN);

  g_assert_cmpint (WEXITSTATUS (status), ==, 7);
}

static void
die (int number)
{
  raise (SIGKILL);
}

static void
test_kill (void)
{
  const int status = save_without_room (die);

  g_assert_cmpint (WTERMSIG (status), ==, SIGKILL);
}

static void
test_is_file (void)
{
  g_autoptr (GByteArray) bytes = new_small_file ();
  g_autoptr (GFile) signed_file = g_file_new_for_path ("shard");
  g_autoptr (GFile) named = g_file_new_for_path ("absent.tailor");
  g_autoptr (GFile) other = g_file_new_for_path ("answers.csv");

  g_file_set_contents ("shard", (const char *) bytes->data, bytes->len, NULL);
  g_file_set_contents ("answers.csv", "id,a,b\n1,0,1\n", -1, NULL);

  g_assert_true (tailor_project_is_file (signed_file));
  g_assert_true (tailor_project_is_file (named));
  g_assert_false (tailor_project_is_file (other));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_init ();

  tailor_test_add_in_folder ("/Tailor/Project/round-trip", test_round_trip);
  tailor_test_add_in_folder ("/Tailor/Project/refusals", test_refusals);
  tailor_test_add_in_folder ("/Tailor/Project/wrong-contents", test_wrong_contents);
  tailor_test_add_in_folder ("/Tailor/Project/full-disk", test_full_disk);
  tailor_test_add_in_folder ("/Tailor/Project/kill", test_kill);
  tailor_test_add_in_folder ("/Tailor/Project/is-file", test_is_file);

  return g_test_run ();
}
