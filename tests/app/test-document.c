/* The document, without a display: unsaved work, undoing, saving and recovery. */

#include <glib/gstdio.h>
#include <signal.h>

#include "app/model/tailor-document.h"
#include "app/model/tailor-recovery.h"
#include "app/model/tailor-test-pair.h"
#include "commands/run/tailor-run.h"
#include "tailor-testing.h"
#include "tailor-waiting.h"

static const TailorAnalysisSpec study_analysis = {
  .name = "study",
  .job = "study",
  .flags = TAILOR_ANALYSIS_CHOOSES_EXAMINEES | TAILOR_ANALYSIS_OUTLASTS_DATA,
};

typedef struct
{
  TailorDocument *document;
  TailorSession *session;
  TailorAnalysis *inspect;
  TailorAnalysis *run;
  TailorAnalysis *pair;
  TailorAnalysis *study;
  gboolean closed;
} Fixture;

static void
closed_cb (Fixture *self)
{
  self->closed = TRUE;
}

static void
set_up (Fixture *self, gconstpointer data)
{
  *self = (Fixture){ .document = tailor_document_new () };
  self->session = tailor_document_get_session (self->document);
  self->inspect = tailor_session_add_analysis (self->session, &tailor_inspect_analysis);
  self->run = tailor_session_add_analysis (self->session, &tailor_run_analysis);
  self->pair = tailor_session_add_analysis (self->session, &tailor_efficiency_analysis);
  self->study = tailor_session_add_analysis (self->session, &study_analysis);
  g_signal_connect_swapped (self->document, "closed", G_CALLBACK (closed_cb), self);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  g_object_add_weak_pointer (G_OBJECT (self->document), (gpointer *) &self->document);
  tailor_document_shut_down (self->document);
  g_object_unref (self->document);
  tailor_test_wait_until (self->document == NULL);
}

static void
finish (Fixture *self)
{
  tailor_test_wait_until (!tailor_document_is_busy (self->document));
}

static GFile *
scratch_file (const char *name)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), g_test_get_path (), NULL);

  g_mkdir_with_parents (folder, 0700);

  return g_file_new_build_filename (folder, name, NULL);
}

static TailorDataset *
new_dataset (const char *name)
{
  g_autoptr (TailorCohort) cohort = tailor_test_simulate ("persons=40 items=8 model=2pl", 1);
  TailorDataset *dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, name);

  dataset->answers = tailor_answers_ref (cohort->answers);
  dataset->path = g_build_filename (g_get_user_state_dir (), g_test_get_path (), name, NULL);

  return dataset;
}

static void
open_data (Fixture *self, const char *name)
{
  g_autoptr (TailorDataset) dataset = new_dataset (name);

  tailor_document_open_dataset (self->document, dataset);
}

static const TailorResult *
run (Fixture *self, TailorAnalysis *analysis, const char *assignments)
{
  tailor_test_set (tailor_analysis_get_settings (analysis), assignments);
  tailor_analysis_settings_changed (analysis);
  tailor_document_run (self->document, analysis);
  finish (self);

  return tailor_analysis_get_result (analysis);
}

static void
save (Fixture *self, GFile *file)
{
  tailor_document_save (self->document, file);
  finish (self);
}

static void
open_project (Fixture *self, GFile *file)
{
  tailor_document_open_project (self->document, file);
  finish (self);
}

#define assert_question(self, question)                                                            \
  g_assert_cmpint (tailor_document_get_question ((self)->document), ==, question)
#define assert_name(self, name)                                                                    \
  g_assert_cmpstr (tailor_document_get_name ((self)->document), ==, name)

/* The seed of the run that is stored in @file. */
static gint64
read_seed (GFile *file)
{
  g_autoptr (TailorProject) project = tailor_project_load (file, NULL, NULL);

  return tailor_settings_get_integer (tailor_project_find_page (project, "run")->result->settings,
                                      "seed");
}

static void
test_looking_is_no_work (Fixture *self, gconstpointer data)
{
  open_data (self, "a.csv");
  tailor_analysis_watch (self->inspect, TRUE);
  tailor_test_wait_until (tailor_analysis_get_result (self->inspect) != NULL);
  g_assert_false (tailor_document_is_unsaved (self->document));

  tailor_document_close (self->document);
  g_assert_true (self->closed);
}

static void
test_stopped_waits_for_run (Fixture *self, gconstpointer data)
{
  open_data (self, "a.csv");
  tailor_document_run (self->document, self->inspect);
  tailor_worker_stop (tailor_analysis_get_worker (self->inspect));
  finish (self);

  /* It may have finished before it saw the request to stop. */
  g_assert_cmpint (tailor_analysis_waits_for_run (self->inspect), ==,
                   tailor_analysis_get_result (self->inspect) == NULL);
  run (self, self->inspect, "");
  g_assert_false (tailor_analysis_waits_for_run (self->inspect));
}

static void
test_third_file_asks (Fixture *self, gconstpointer data)
{
  g_autoptr (GFile) file = scratch_file ("a.tailor");

  open_data (self, "a.csv");
  run (self, self->run, "seed=11");
  open_data (self, "b.csv");
  assert_question (self, TAILOR_QUESTION_NONE);
  run (self, self->run, "seed=12");

  open_data (self, "c.csv");
  assert_question (self, TAILOR_QUESTION_SAVE_PREVIOUS);
  g_assert_cmpstr (tailor_document_get_previous_name (self->document), ==, "a.csv");
  tailor_document_cancel (self->document);
  assert_name (self, "b.csv");

  open_data (self, "c.csv");
  save (self, file);
  assert_name (self, "c.csv");
  g_assert_cmpint (read_seed (file), ==, 11);

  /* A file with no work on it does not push the unsaved run out. */
  open_data (self, "d.csv");
  assert_name (self, "d.csv");
  tailor_document_undo (self->document);
  assert_name (self, "b.csv");
  g_assert_nonnull (tailor_analysis_get_result (self->run));
  g_assert_true (tailor_document_is_unsaved (self->document));
}

static void
test_closing_asks_about_both (Fixture *self, gconstpointer data)
{
  open_data (self, "a.csv");
  run (self, self->run, "");
  open_data (self, "b.csv");
  run (self, self->run, "");

  for (int attempt = 0; attempt < 2; attempt++)
    {
      tailor_document_cancel (self->document);
      tailor_document_close (self->document);
      assert_question (self, TAILOR_QUESTION_SAVE_CURRENT);
      tailor_document_agree (self->document);
      assert_question (self, TAILOR_QUESTION_SAVE_PREVIOUS);
      g_assert_false (self->closed);
    }

  tailor_document_agree (self->document);
  g_assert_true (self->closed);
}

static void
test_failed_saving_stays (Fixture *self, gconstpointer data)
{
  g_autoptr (GFile) file = scratch_file ("no/such/folder.tailor");

  run (self, self->run, "");
  tailor_document_close (self->document);
  save (self, file);
  g_assert_nonnull (strstr (tailor_document_get_error (self->document), "folder.tailor"));
  g_assert_true (tailor_document_is_unsaved (self->document));
  g_assert_false (self->closed);
}

static void
test_work_during_saving (Fixture *self, gconstpointer data)
{
  g_autoptr (GFile) file = scratch_file ("during.tailor");
  g_autoptr (TailorResult) result = tailor_test_run_job ("simulate", NULL, "");

  tailor_document_save (self->document, file);
  tailor_analysis_restore (self->run, result, NULL, 0);
  tailor_document_close (self->document);
  finish (self);
  assert_question (self, TAILOR_QUESTION_SAVE_CURRENT);
}

static void
test_changed_elsewhere (Fixture *self, gconstpointer data)
{
  g_autoptr (GFile) file = scratch_file ("shared.tailor");
  Fixture other;

  run (self, self->run, "seed=1");
  save (self, file);
  run (self, self->run, "seed=2");
  save (self, file);
  assert_question (self, TAILOR_QUESTION_NONE);

  set_up (&other, NULL);
  open_project (&other, file);
  run (&other, other.run, "seed=3");
  save (&other, file);
  tear_down (&other, NULL);

  run (self, self->run, "seed=4");
  save (self, file);
  assert_question (self, TAILOR_QUESTION_OVERWRITE);
  g_assert_cmpint (read_seed (file), ==, 3);
  g_assert_true (tailor_document_is_unsaved (self->document));

  tailor_document_agree (self->document);
  finish (self);
  g_assert_cmpint (read_seed (file), ==, 4);
  g_assert_false (tailor_document_is_unsaved (self->document));
}

static void
edit (Fixture *self, const char *assignments)
{
  tailor_test_set (tailor_analysis_get_settings (self->run), assignments);
  tailor_analysis_settings_changed (self->run);
  tailor_test_pause (0);
  finish (self);
}

static gsize
count_persons (Fixture *self)
{
  return tailor_result_get_run (tailor_analysis_get_result (self->run))->cohort->answers->n_persons;
}

static void
test_follows_if_quick (Fixture *self, gconstpointer data)
{
  tailor_analysis_watch (self->run, TRUE);
  edit (self, "persons=20");
  g_assert_null (tailor_analysis_get_result (self->run));

  run (self, self->run, "");
  edit (self, "persons=21");
  g_assert_cmpuint (count_persons (self), ==, 21);
  g_assert_false (tailor_analysis_is_held_back (self->run));

  edit (self, "persons=20000 items=1000");
  g_assert_cmpuint (count_persons (self), ==, 21);
  g_assert_true (tailor_analysis_is_held_back (self->run));
  edit (self, "persons=22 items=10");
  g_assert_cmpuint (count_persons (self), ==, 22);

  /* A costly result waits for Run. */
  tailor_analysis_restore (self->run, tailor_analysis_get_result (self->run), NULL,
                           TAILOR_COSTLY_SECONDS);
  edit (self, "persons=23");
  g_assert_cmpuint (count_persons (self), ==, 22);
  g_assert_true (tailor_analysis_is_held_back (self->run));
}

static void
test_exclusions (Fixture *self, gconstpointer data)
{
  g_autoptr (GFile) file = scratch_file ("fewer.tailor");
  const TailorResult *result;

  open_data (self, "a.csv");
  result = run (self, self->run, "");
  for (int i = 0; i < 2; i++)
    {
      tailor_document_exclude_item (self->document, tailor_session_find_in_whole (self->session, 1),
                                    TRUE);
      finish (self);
    }
  g_assert_null (tailor_analysis_get_result (self->run));
  save (self, file);

  tailor_document_undo (self->document);
  g_assert_true (tailor_analysis_get_result (self->run) == result);
  g_assert_cmpuint (tailor_session_get_dataset (self->session)->answers->n_items, ==, 8);

  open_project (self, file);
  assert_question (self, TAILOR_QUESTION_SAVE_CURRENT);
  tailor_document_agree (self->document);
  for (gsize item = 0; item < 8; item++)
    g_assert_cmpint (tailor_session_is_excluded (self->session, item), ==, item == 1 || item == 2);
}

static void
test_costly_result (Fixture *self, gconstpointer data)
{
  g_autoptr (TailorResult) study = tailor_result_ref (run (self, self->study, "replications=3"));

  run (self, self->study, "replications=2");
  g_assert_false (tailor_document_can_undo (self->document));

  tailor_analysis_restore (self->study, study, NULL, TAILOR_COSTLY_SECONDS);
  g_assert_true (run (self, self->study, "items=5") != study);
  tailor_document_undo (self->document);
  g_assert_true (tailor_analysis_get_result (self->study) == study);
}

/* Whichever listener comes first, it finds the change complete. */
static void
assert_consistent_cb (Fixture *self)
{
  const TailorResult *result = tailor_analysis_get_result (self->run);
  const gsize n_rounds = tailor_playback_get_n_rounds (tailor_session_get_playback (self->session));

  g_assert_cmpuint (n_rounds, ==,
                    result != NULL ? tailor_log_get_n_rounds (tailor_result_get_run (result)->log)
                                   : 0);
  g_assert_true (tailor_analysis_get_input (self->pair, TAILOR_Y)
                 == tailor_session_get_dataset (self->session));
  if (result != NULL)
    g_assert_nonnull (strstr (result->command, tailor_session_get_dataset (self->session)->name));
}

static void
test_notifies_when_complete (Fixture *self, gconstpointer data)
{
  const gpointer objects[] = { self->session, self->inspect, self->run, self->pair,
                               tailor_session_get_playback (self->session) };

  for (gsize i = 0; i < G_N_ELEMENTS (objects); i++)
    g_signal_connect_swapped (objects[i], "notify", G_CALLBACK (assert_consistent_cb), self);

  open_data (self, "a.csv");
  run (self, self->run, "");
  open_data (self, "b.csv");
  run (self, self->run, "");
  tailor_document_undo (self->document);
}

static void
test_unused_settings (Fixture *self, gconstpointer data)
{
  g_autoptr (TailorRequest) request = NULL;

  open_data (self, "a.csv");
  tailor_test_set (tailor_analysis_get_settings (self->pair), "y=list x=all x-items=3 y-kr20=0.8");
  tailor_analysis_settings_changed (self->pair);
  request = tailor_analysis_build_request (self->pair, NULL);
  g_assert_cmpstr (tailor_settings_get_text (request->settings, "y-list"), ==, "I1:I8");
  g_assert_false (tailor_settings_is_given (request->settings, "x-items"));
  g_assert_false (tailor_settings_is_given (request->settings, "y-kr20"));
}

static guint
count_recovery_files (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "tailor", "studies", NULL);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  const char *name;
  guint n = 0;

  while (listing != NULL && (name = g_dir_read_name (listing)) != NULL)
    n += g_str_has_suffix (name, TAILOR_PROJECT_SUFFIX);

  return n;
}

/* Leaves a run on one file as the previous work, and an exclusion and a study on show. */
static int
work_and_be_killed (void)
{
  Fixture self;

  set_up (&self, NULL);
  open_data (&self, "a.csv");
  run (&self, self.run, "seed=21");
  open_data (&self, "b.csv");
  tailor_document_exclude_item (self.document, 3, TRUE);
  finish (&self);
  run (&self, self.study, "replications=2");
  tailor_test_wait_until (count_recovery_files () == 2);

  return raise (SIGKILL);
}

static void
test_survives_kill (void)
{
  g_autoptr (GSubprocess) victim = NULL;
  Fixture self;

  victim = g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "/proc/self/exe", "--be-killed", NULL);
  g_assert_true (g_subprocess_wait (victim, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_term_sig (victim), ==, SIGKILL);

  /* An offer that is passed over comes again. */
  set_up (&self, NULL);
  tear_down (&self, NULL);
  set_up (&self, NULL);
  g_assert_cmpstr (tailor_document_get_recoverable (self.document), ==, "a.csv");

  while (tailor_document_get_recoverable (self.document) != NULL)
    {
      tailor_document_recover (self.document);
      finish (&self);
    }
  g_assert_true (tailor_session_is_excluded (self.session, 3));
  g_assert_nonnull (tailor_analysis_get_result (self.study));
  g_assert_true (tailor_document_is_unsaved (self.document));
  tailor_document_undo (self.document);
  g_assert_cmpint (
      tailor_settings_get_integer (tailor_analysis_get_result (self.run)->settings, "seed"), ==,
      21);

  /* Files that are in use are not offered, and go when the document does. */
  g_assert_null (tailor_recovery_find ());
  tear_down (&self, NULL);
  tailor_test_wait_until (count_recovery_files () == 0);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    void (*test) (Fixture *, gconstpointer);
  } cases[] = {
    { "/Tailor/Document/looking-is-no-work", test_looking_is_no_work },
    { "/Tailor/Document/stopped-waits-for-run", test_stopped_waits_for_run },
    { "/Tailor/Document/third-file-asks", test_third_file_asks },
    { "/Tailor/Document/closing-asks-about-both", test_closing_asks_about_both },
    { "/Tailor/Document/failed-saving-stays", test_failed_saving_stays },
    { "/Tailor/Document/work-during-saving", test_work_during_saving },
    { "/Tailor/Document/changed-elsewhere", test_changed_elsewhere },
    { "/Tailor/Document/follows-if-quick", test_follows_if_quick },
    { "/Tailor/Document/exclusions", test_exclusions },
    { "/Tailor/Document/costly-result", test_costly_result },
    { "/Tailor/Document/notifies-when-complete", test_notifies_when_complete },
    { "/Tailor/Document/unused-settings", test_unused_settings },
  };
  g_autofree char *scratch = NULL;
  int status;

  if (argc == 2 && g_str_equal (argv[1], "--be-killed"))
    return work_and_be_killed ();

  /* Not G_TEST_OPTION_ISOLATE_DIRS, whose paths LeakSanitizer reports. */
  scratch = g_dir_make_tmp ("tailor-test-XXXXXX", NULL);
  g_setenv ("XDG_STATE_HOME", scratch, TRUE);
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add (cases[i].path, Fixture, NULL, set_up, cases[i].test, tear_down);
  g_test_add_func ("/Tailor/Document/survives-kill", test_survives_kill);

  status = g_test_run ();
  g_assert_true (g_spawn_sync (NULL, (char *[]){ "rm", "-r", scratch, NULL }, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));

  return status;
}
