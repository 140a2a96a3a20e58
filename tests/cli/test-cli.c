/* The real tailor-cli, as outside scripts call it. Each test works in a folder of its own. */

#include <json-glib/json-glib.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "project/tailor-project.h"
#include "tailor-testing.h"

#define WORKED_EXAMPLE "id,I1,I2,I3,I4\nP1,1,1,1,\nP2,0,1,,1\nP3,0,0,1,1\nP4,0,0,0,1\nP5,,,0,0\n"

typedef struct
{
  int status;
  char *output;
  char *messages;
} Exit;

static void
exit_clear (Exit *self)
{
  g_free (self->output);
  g_free (self->messages);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Exit, exit_clear)

static void
put_file (const char *name, const char *text)
{
  g_assert_true (g_file_set_contents (name, text, -1, NULL));
}

static char *
get_file (const char *name)
{
  char *text;

  g_assert_true (g_file_get_contents (name, &text, NULL, NULL));

  return text;
}

static Exit
spawn (const char *program, const char *arguments)
{
  g_autofree char *quoted = g_shell_quote (program);
  g_autofree char *line = g_strjoin (" ", quoted, arguments, NULL);
  g_auto (GStrv) words = NULL;
  Exit result = { -1 };
  int status;

  g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));
  if (g_spawn_sync (NULL, words, NULL, 0, NULL, NULL, &result.output, &result.messages, &status,
                    NULL)
      && WIFEXITED (status))
    result.status = WEXITSTATUS (status);

  return result;
}

static Exit
call (const char *arguments)
{
  return spawn (g_getenv ("TAILOR_CLI"), arguments);
}

static JsonObject *
parse (const Exit *result)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonNode) root = json_from_string (result->output, &error);

  g_assert_cmpstr (result->status == 0 ? "" : result->messages, ==, "");
  g_assert_no_error (error);

  return json_node_dup_object (root);
}

static JsonObject *
call_json (const char *arguments)
{
  g_autofree char *with_json = g_strconcat (arguments, " --json", NULL);
  g_auto (Exit) result = call (with_json);

  return parse (&result);
}

static void
assert_same_member (JsonObject *a, JsonObject *b, const char *key)
{
  g_autofree char *of_a = json_to_string (json_object_get_member (a, key), FALSE);
  g_autofree char *of_b = json_to_string (json_object_get_member (b, key), FALSE);

  g_assert_cmpstr (of_a, ==, of_b);
}

static void
test_imply_equals_the_reference (void)
{
  g_autofree char *reference = tailor_test_shared_path ("reference/tailor.py");
  g_auto (Exit) numpy = spawn ("/usr/bin/python3", "-c 'import numpy'");
  g_autofree char *arguments =
      g_strdup_printf ("'%s' imply gaps.csv", reference != NULL ? reference : "");
  g_autoptr (JsonObject) made = call_json (
      "simulate --model 2pl --persons 230 --items 70 --missing-share 0.8 --save-answers gaps.csv");
  g_auto (Exit) oracle = { 0 };
  g_autoptr (JsonObject) expected = NULL;
  g_autoptr (JsonObject) ours = NULL;
  g_autoptr (GList) keys = NULL;

  if (reference == NULL || numpy.status != 0)
    {
      g_test_skip ("It needs the shared reference, and NumPy");
      return;
    }

  g_assert_cmpint (json_object_get_int_member (made, "persons"), ==, 230);
  oracle = spawn ("/usr/bin/python3", arguments);
  expected = parse (&oracle);
  ours = call_json ("imply gaps.csv");
  keys = json_object_get_members (expected);
  g_assert_cmpuint (g_list_length (keys), ==, 7);
  for (const GList *key = keys; key != NULL; key = key->next)
    assert_same_member (ours, expected, key->data);
}

static void
test_replay (void)
{
  g_autoptr (JsonObject) result = NULL;
  g_autofree char *log = NULL;
  g_autofree char *plot = NULL;
  g_auto (GStrv) lines = NULL;

  put_file ("a.csv", "id,=1+1,<b>&,\"x\"\"y\"\nZoë,1,1,0\nnobody,,,\n李,0,1,0\n");
  result = call_json ("replay a.csv --criterion 9 --log log.csv --plot order.svg");
  log = get_file ("log.csv");
  plot = get_file ("order.svg");
  lines = g_strsplit (log, "\n", -1);

  g_assert_cmpint (json_object_get_int_member (result, "responses"), ==, 6);
  g_assert_cmpfloat (json_object_get_double_member (result, "share_asked"), ==, 1);
  g_assert_true (
      json_array_get_null_element (json_object_get_array_member (result, "person_scores"), 1));
  g_assert_cmpstr (
      json_array_get_string_element (json_object_get_array_member (result, "item_labels"), 2), ==,
      "x\"y");
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (result, "fill")), ==, 4);
  g_assert_cmpstr (lines[0], ==, "round,person,item,response");
  g_assert_cmpuint (g_strv_length (lines), ==, 8);
  g_assert_nonnull (strstr (log, ",Zoë,'=1+1,1\n"));
  g_assert_nonnull (strstr (plot, "<svg"));
}

static void
test_command_repeats_the_run (void)
{
  g_autoptr (JsonObject) first = call_json (
      "simulate --model 3pl --ability-mean -0.5 --method bayes --length 7 --seed 9 --threads 1");
  g_autoptr (JsonObject) second =
      call_json (json_object_get_string_member (first, "command") + strlen ("tailor-cli "));

  assert_same_member (first, second, "person_scores");
  assert_same_member (first, second, "tau_b");
}

static void
test_exports_name_no_folder (void)
{
  g_autofree char *path = g_canonicalize_filename ("a.csv", NULL);
  g_autofree char *arguments = g_strdup_printf ("replay '%s' --plot a.svg", path);
  g_autoptr (JsonObject) result = NULL;
  g_autofree char *plot = NULL;

  put_file ("a.csv", WORKED_EXAMPLE);
  result = call_json (arguments);
  plot = get_file ("a.svg");
  g_assert_nonnull (strstr (plot, "replay a.csv"));
  g_assert_null (strstr (plot, path));
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *arguments;
    int status;
    const char *words;
  } cases[] = {
    { "frobnicate", 2, "no command" },
    { "replay", 2, "needs 1 file" },
    { "simulate a.csv", 2, "at most 0" },
    { "simulate --persons 0", 2, "--persons" },
    { "simulate --colour red", 2, "--colour" },
    { "simulate --errorless=perhaps", 2, "true, false" },
    { "simulate --plot a.gif", 2, ".svg" },
    { "simulate --plot a.png --figure none", 2, "order, fill" },
    { "replay a.csv --log a.csv", 2, "not written over" },
    { "study a.csv --out a.csv --overwrite", 2, "not written over" },
    { "study --resume a.csv --rows ./a.csv", 2, "not written over" },
    { "replay other.csv --key a.csv --csv a.csv", 2, "not written over" },
    { "simulate --bank a.csv --save-bank a.csv", 2, "not written over" },
    { "simulate --log x.csv --csv ./x.csv", 2, "two outputs" },
    { "study --out s.tailor --rows s.tailor", 2, "two outputs" },
    { "simulate --log - --csv -", 2, "standard output" },
    { "simulate --log - --json", 2, "standard output" },
    { "replay - --bank -", 2, "standard input" },
    { "study --out -", 2, "name of a file" },
    { "replay a.csv --save-truth t.csv", 2, "nothing for --save-truth" },
    { "simulate --persons 1000000 --items 5000", 1, "too large" },
    { "simulate --log nowhere/log.csv", 1, "folder" },
    { "replay absent.csv", 1, "absent.csv" },
  };
  g_autofree char *after = NULL;

  put_file ("a.csv", WORKED_EXAMPLE);
  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_auto (Exit) result = call (cases[c].arguments);

      g_test_message ("%s: %s", cases[c].arguments, result.messages);
      g_assert_cmpint (result.status, ==, cases[c].status);
      g_assert_nonnull (strstr (result.messages, cases[c].words));
    }
  after = get_file ("a.csv");
  g_assert_cmpstr (after, ==, WORKED_EXAMPLE);
}

static void
assert_status (const char *arguments, int status)
{
  g_auto (Exit) result = call (arguments);

  g_test_message ("%s: %s", arguments, result.messages);
  g_assert_cmpint (result.status, ==, status);
}

static char *
get_checksum (const char *name)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (name, FALSE, NULL);
  g_autoptr (GBytes) bytes = g_mapped_file_get_bytes (file);

  return g_compute_checksum_for_bytes (G_CHECKSUM_MD5, bytes);
}

static void
test_stored_work_is_kept (void)
{
#define STUDY "study --persons 8 --items 6 --save s.tailor --replications "
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  assert_status (STUDY "5", 0);
  assert_status (STUDY "9", 0);
  before = get_checksum ("s.tailor");

  assert_status ("simulate --save s.tailor", 1);
  assert_status ("simulate --csv s.tailor", 1);
  g_assert_false (g_file_test ("s-2.tailor", G_FILE_TEST_EXISTS));
  assert_status (STUDY "5", 1);
  assert_status (STUDY "20 --seed 2", 1);
  after = get_checksum ("s.tailor");
  g_assert_cmpstr (before, ==, after);
  assert_status ("report s-2.tailor s-3.tailor", 0);

  assert_status ("simulate --save s.tailor --overwrite", 0);
  assert_status ("simulate --save s.tailor --seed 2", 0);
}

static void
test_project_keeps_the_blueprint (void)
{
  g_autoptr (GFile) file = g_file_new_for_path ("b.tailor");
  g_autoptr (TailorProject) project = NULL;
  const TailorSettings *settings;

  put_file ("rules.csv", "attribute,value,min,max\nitem,I3,1,1\n");
  put_file ("enemies.csv", "I1,I2\n");
  assert_status ("simulate --blueprint rules.csv --enemies enemies.csv --save b.tailor", 0);
  project = tailor_project_load (file, NULL, NULL);
  settings = tailor_project_find_page (project, "simulate")->draft->settings;

  g_assert_null (tailor_settings_get_text (settings, "blueprint"));
  g_assert_cmpstr (tailor_settings_get_text (settings, "rules"), ==, "item,I3,1,1");
  g_assert_cmpstr (tailor_settings_get_text (settings, "enemy-sets"), ==, "I1,I2");
}

static void
test_dashes (void)
{
  g_autoptr (GSubprocess) process =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE
                            | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                        NULL, g_getenv ("TAILOR_CLI"), "inspect", "-", "--out", "-", NULL);
  g_auto (Exit) plot = call ("simulate --plot -");
  g_autofree char *output = NULL;

  g_assert_true (
      g_subprocess_communicate_utf8 (process, WORKED_EXAMPLE, NULL, &output, NULL, NULL));
  g_assert_cmpstr (output, ==, WORKED_EXAMPLE);
  g_assert_true (g_str_has_suffix (plot.output, "</svg>\n"));
  g_assert_false (g_file_test ("-", G_FILE_TEST_EXISTS));
}

static void
test_bank_attributes (void)
{
  g_assert_true (g_file_set_contents ("bank.csv", "item,b,topic\nQ1,0.5,sums\n", -1, NULL));
  g_auto (Exit) written = call ("inspect bank.csv --out-item-info -");

  g_assert_cmpstr (written.output, ==, "item,topic\nQ1,sums\n");
}

/* Node.js, for one, connects its children through sockets. */
static void
test_socket_as_input (void)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GSubprocess) process = NULL;
  g_autofree char *output = NULL;
  int ends[2];

  g_assert_no_errno (socketpair (AF_UNIX, SOCK_STREAM, 0, ends));
  g_assert_no_errno (write (ends[0], WORKED_EXAMPLE, strlen (WORKED_EXAMPLE)));
  close (ends[0]);
  g_subprocess_launcher_take_stdin_fd (launcher, ends[1]);
  process =
      g_subprocess_launcher_spawn (launcher, NULL, g_getenv ("TAILOR_CLI"), "convert", "-", NULL);

  g_assert_true (g_subprocess_communicate_utf8 (process, NULL, NULL, &output, NULL, NULL));
  g_assert_cmpstr (output, ==, WORKED_EXAMPLE);
}

#define LONG_RUN "simulate --model 2pl --persons 6000 --items 400 --threads 1 "

/* Sends Ctrl+C to a command soon after it has begun, and returns its exit status. */
static int
interrupt (const char *arguments)
{
  g_autofree char *quoted = g_shell_quote (g_getenv ("TAILOR_CLI"));
  g_autofree char *line = g_strdup_printf ("%s %s", quoted, arguments);
  g_autoptr (GSubprocess) process = NULL;
  g_auto (GStrv) words = NULL;
  sigset_t signals, usual;

  /* The program inherits the blocked signal, which so waits for it however slowly it starts. */
  sigemptyset (&signals);
  sigaddset (&signals, SIGINT);
  pthread_sigmask (SIG_BLOCK, &signals, &usual);
  g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));
  process = g_subprocess_newv (
      (const char *const *) words,
      G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL);
  pthread_sigmask (SIG_SETMASK, &usual, NULL);

  g_usleep (G_USEC_PER_SEC / 4);
  g_subprocess_send_signal (process, SIGINT);
  g_assert_true (g_subprocess_wait (process, NULL, NULL));

  return g_subprocess_get_exit_status (process);
}

static void
test_interruption_replaces_nothing (void)
{
  g_autofree char *after = NULL;

  put_file ("scores.csv", "old");
  g_assert_cmpint (interrupt (LONG_RUN "--csv scores.csv"), ==, 1);
  g_assert_cmpint (interrupt (LONG_RUN "--csv new.csv"), ==, 1);
  g_assert_cmpint (interrupt (LONG_RUN "--table persons --csv new.csv"), ==, 1);

  after = get_file ("scores.csv");
  g_assert_cmpstr (after, ==, "old");
  g_assert_false (g_file_test ("new.csv", G_FILE_TEST_EXISTS));
}

/* Nobody writes to the pipe, so reading it never gets to look at the cancellable. */
static void
test_interruption_while_reading (void)
{
  g_assert_no_errno (mkfifo ("answers.csv", 0600));
  g_assert_cmpint (interrupt ("calibrate answers.csv"), ==, 1);
}

/* Each option has one meaning, so no two declarations of a command may share a name. */
static void
test_options_are_distinct (void)
{
  for (const TailorJobClass *const *job = tailor_job_list (); *job != NULL; job++)
    {
      g_autofree char *arguments = g_strconcat ((*job)->name, " --help", NULL);
      g_auto (Exit) result = call (arguments);
      g_auto (GStrv) lines = g_strsplit (result.output, "\n", -1);
      g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

      for (gsize i = 0; lines[i] != NULL; i++)
        if (g_str_has_prefix (lines[i], "  --")
            && !g_hash_table_add (names, g_strndup (lines[i] + 2, strcspn (lines[i] + 2, "= "))))
          g_test_fail_printf ("%s has two of %s", (*job)->name, lines[i]);
      g_assert_true (g_hash_table_contains (names, "--seed"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_in_folder ("/Tailor/Cli/imply-equals-the-reference",
                             test_imply_equals_the_reference);
  tailor_test_add_in_folder ("/Tailor/Cli/replay", test_replay);
  tailor_test_add_in_folder ("/Tailor/Cli/command-repeats-the-run", test_command_repeats_the_run);
  tailor_test_add_in_folder ("/Tailor/Cli/exports-name-no-folder", test_exports_name_no_folder);
  tailor_test_add_in_folder ("/Tailor/Cli/refusals", test_refusals);
  tailor_test_add_in_folder ("/Tailor/Cli/stored-work-is-kept", test_stored_work_is_kept);
  tailor_test_add_in_folder ("/Tailor/Cli/project-keeps-the-blueprint",
                             test_project_keeps_the_blueprint);
  tailor_test_add_in_folder ("/Tailor/Cli/dashes", test_dashes);
  tailor_test_add_in_folder ("/Tailor/Cli/bank-attributes", test_bank_attributes);
  tailor_test_add_in_folder ("/Tailor/Cli/socket-as-input", test_socket_as_input);
  tailor_test_add_in_folder ("/Tailor/Cli/interruption-replaces-nothing",
                             test_interruption_replaces_nothing);
  tailor_test_add_in_folder ("/Tailor/Cli/interruption-while-reading",
                             test_interruption_while_reading);
  tailor_test_add_in_folder ("/Tailor/Cli/options-are-distinct", test_options_are_distinct);

  return g_test_run ();
}
