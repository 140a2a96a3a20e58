/* Warnings are fatal here, and the sanitizers watch for leaks. -m thorough does ten times more. */

#include "app/data/tailor-item-drawer.h"
#include "app/model/tailor-test-pair.h"
#include "checks/tailor-planted-test.h"
#include "commands/run/tailor-run.h"
#include "io/tailor-table-writer.h"
#include "report/tailor-report.h"
#include "tailor-app-testing.h"

static int
scaled (int n)
{
  return g_test_thorough () ? 10 * n : n;
}

static void
start_run (TailorWindow *window, int n_persons)
{
  g_autofree char *assignments = g_strdup_printf ("persons=%d items=20 model=2pl", n_persons);

  tailor_session_set_simulated (tailor_test_session (window), TRUE);
  tailor_test_window_set (window, "run", assignments);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
}

/* Whatever arrives must be of the latest request. */
static void
assert_latest_cb (const int *n_persons, GParamSpec *pspec, TailorAnalysis *analysis)
{
  const TailorRun *run = tailor_result_get_run (tailor_analysis_get_result (analysis));

  g_assert_cmpuint (run->cohort->answers->n_persons, ==, *n_persons);
}

static void
test_restarts (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  TailorAnalysis *run = tailor_page_get_analysis (tailor_test_page (window, "run"));
  int n_persons;

  g_signal_connect_swapped (run, "notify::result", G_CALLBACK (assert_latest_cb), &n_persons);
  for (int i = 0; i < scaled (200); i++)
    {
      n_persons = g_rand_int_range (random, 1, g_rand_boolean (random) ? 30 : 5000);
      start_run (window, n_persons);
      if (g_rand_int_range (random, 0, 6) == 0)
        tailor_test_pause (g_rand_int_range (random, 0, 5));
      if (g_rand_boolean (random))
        gtk_widget_activate_action (GTK_WIDGET (window), "win.stop", NULL);
    }

  n_persons = 33;
  start_run (window, n_persons);
  tailor_test_window_wait (window);
  g_assert_false (tailor_test_result (window, "run")->partial);
  assert_latest_cb (&n_persons, NULL, run);

  tailor_test_window_close (window);
}

static void
do_something (TailorWindow *window, GRand *random, GFile *const *files)
{
  static const char *const actions[] = { "win.run",  "win.run",  "win.stop",       "win.sidebar",
                                         "win.play", "win.undo", "win.start-page", "win.back" };
  const GPtrArray *pages = tailor_test_pages (window);
  GtkWidget *widget = GTK_WIDGET (window);

  switch (g_rand_int_range (random, 0, 8))
    {
    case 0:
      start_run (window, g_rand_int_range (random, 1, 3000));
      break;
    case 1:
    case 2:
      tailor_window_show_page (
          window,
          TAILOR_PAGE_GET_CLASS (pages->pdata[g_rand_int_range (random, 0, (int) pages->len)])
              ->name);
      break;
    case 3:
      tailor_window_open_file (window, files[g_rand_boolean (random)]);
      break;
    case 4:
      tailor_session_select (tailor_test_session (window), g_rand_int_range (random, 0, 3),
                             g_rand_int_range (random, 0, 100));
      gtk_widget_activate_action (widget, "win.step", "i", g_rand_int_range (random, -9, 9));
      break;
    default:
      gtk_widget_activate_action (
          widget, actions[g_rand_int_range (random, 0, G_N_ELEMENTS (actions))], NULL);
    }
}

static void
test_anything_and_close (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autofree char *small = tailor_test_write_responses ("small.csv", "persons=12 items=5");
  g_autofree char *large =
      tailor_test_write_responses ("large.csv", "persons=900 items=30 model=3pl");
  g_autoptr (GFile) small_file = g_file_new_for_path (small);
  g_autoptr (GFile) large_file = g_file_new_for_path (large);

  for (int i = 0; i < scaled (3); i++)
    {
      TailorWindow *window = tailor_test_window_new ();

      for (int step = 0; step < 40; step++)
        {
          do_something (window, random, (GFile *const[]){ small_file, large_file });
          if (g_rand_boolean (random))
            tailor_test_pause (g_rand_int_range (random, 0, 10));
        }

      start_run (window, 50000);
      tailor_window_open_file (window, large_file);
      g_assert_true (tailor_test_is_busy (window));
      tailor_test_window_close (window);
    }
}

/* For each kind of work, its page and the settings that make it last. */
static const char *const long_work[][2] = {
  { "run", "method=bayes" },
  { "supermatrix", "method=tailor" },
  { "compare", "" },
  { "efficiency", "bootstrap=5000" },
  { "study", "replications=1000000" },
  { "items", "model=3pl" },
  { "checks", "model=3pl" },
  { "scores", "model=3pl" },
  { "assemble", "length=10 forms=3" },
};

/* Leaves @page at work, for a moment or not even that. */
static TailorPage *
start_long_work (TailorWindow *window, const char *path, gsize work, GRand *random)
{
  tailor_window_show_page (window, "run");
  tailor_test_window_open (window, path);
  tailor_test_window_calibrate (window, TRUE);
  tailor_test_window_set (window, long_work[work][0], long_work[work][1]);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
  g_assert_true (tailor_test_is_busy (window));
  if (g_rand_boolean (random))
    tailor_test_pause (g_rand_int_range (random, 0, 60));

  return tailor_window_get_visible_page (window);
}

/* Only a study outlasts its data. */
static void
assert_of_open_file_cb (TailorWindow *window)
{
  for (guint i = 0; i < tailor_test_pages (window)->len; i++)
    {
      TailorPage *page = tailor_test_pages (window)->pdata[i];

      if (!tailor_analysis_has_flag (tailor_page_get_analysis (page), TAILOR_ANALYSIS_OUTLASTS_DATA)
          && tailor_page_get_result (page) != NULL)
        g_assert_nonnull (strstr (tailor_page_get_result (page)->command,
                                  tailor_session_get_dataset (tailor_test_session (window))->name));
    }
}

static void
test_interrupt_every_page (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autofree char *first =
      tailor_test_write_responses ("first.csv", "persons=3000 items=40 model=3pl");
  g_autofree char *second =
      tailor_test_write_responses ("second.csv", "persons=120 items=10 model=2pl");
  g_autoptr (GFile) second_file = g_file_new_for_path (second);

  for (int i = 0; i < scaled (G_N_ELEMENTS (long_work)); i++)
    {
      const gsize work = i % G_N_ELEMENTS (long_work);
      TailorWindow *window = tailor_test_window_new ();
      TailorPage *page = start_long_work (window, first, work, random);

      g_signal_connect_swapped (tailor_test_session (window), "notify::dataset",
                                G_CALLBACK (assert_of_open_file_cb), window);
      tailor_window_open_file (window, second_file);
      tailor_test_wait_until (g_str_equal (
          tailor_session_get_dataset (tailor_test_session (window))->name, "second.csv"));
      tailor_test_pause (50);
      assert_of_open_file_cb (window);
      tailor_worker_stop (tailor_analysis_get_worker (tailor_page_get_analysis (page)));
      tailor_test_window_wait (window);
      assert_of_open_file_cb (window);
      g_assert_null (tailor_test_window_get_error (window));

      start_long_work (window, first, work, random);
      tailor_test_window_close (window);
    }
}

static void
assert_no_nan (const char *text)
{
  if (text != NULL
      && g_regex_match_simple ("\\b(nan|inf)\\b|\\(null\\)", text, G_REGEX_CASELESS, 0))
    g_error ("Not a number in: %s", text);
}

static void
assert_no_nan_on_screen (GtkWidget *widget)
{
  if (GTK_IS_LABEL (widget))
    assert_no_nan (gtk_label_get_text (GTK_LABEL (widget)));
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    assert_no_nan_on_screen (child);
}

/* The report draws every figure. */
static void
assert_result_or_message (TailorWindow *window, const char *page, const char *assignments)
{
  const TailorResult *result = tailor_test_window_run (window, page, assignments);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  g_test_message ("%s %s: %s", page, assignments,
                  tailor_test_window_get_error (window) != NULL || result == NULL
                      ? tailor_test_window_get_error (window)
                      : result->sentence);
  assert_no_nan_on_screen (GTK_WIDGET (window));
  if (tailor_test_window_get_error (window) != NULL)
    return;

  g_assert_nonnull (result);
  for (guint i = 0; i < result->tables->len; i++)
    {
      g_autofree char *text =
          tailor_table_to_text (result->tables->pdata[i], TAILOR_TABLE_FORMAT_CSV);

      assert_no_nan (text);
    }
  g_assert_true (tailor_report_write (stream, &(TailorReport){ .results = &result, .n_results = 1 },
                                      NULL, NULL));
}

typedef struct
{
  const char *name;
  const char *rows;          /* (nullable) */
  int n_copies;              /* Too few persons would be refused before the trouble is met. */
  TailorPlantedTest planted; /* In place of the rows. */
} Degenerate;

static TailorDataset *
make_degenerate (const Degenerate *degenerate)
{
  TailorDataset *dataset = tailor_dataset_new (TAILOR_DATASET_RESPONSES, "degenerate");
  g_autoptr (GString) rows = g_string_new (degenerate->rows);
  g_autoptr (TailorLabels) groups = NULL;

  if (degenerate->rows == NULL)
    {
      dataset->answers = tailor_planted_test_draw (&degenerate->planted, 1, NULL);
      return dataset;
    }

  for (int i = 1; i < degenerate->n_copies; i++)
    g_string_append_printf (rows, " %s", degenerate->rows);
  dataset->answers = tailor_test_answers (rows->str);
  groups = tailor_labels_new ();
  for (gsize i = 0; i < dataset->answers->n_persons; i++)
    tailor_labels_append (groups, 2 * i < dataset->answers->n_persons ? "a" : "b", -1);
  dataset->answers->person_variables = tailor_attributes_new (dataset->answers->n_persons);
  tailor_attributes_add (dataset->answers->person_variables, "group", groups);

  return dataset;
}

static void
assert_drawer_speaks (TailorWindow *window)
{
  GtkWidget *drawer;
  GtkLabel *sentence;

  tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_ITEM, 0);
  drawer = tailor_test_find (window, TAILOR_TYPE_ITEM_DRAWER, NULL);
  sentence = tailor_test_find (drawer, GTK_TYPE_LABEL, "sentence");
  tailor_test_wait_until (tailor_test_find (drawer, GTK_TYPE_SPINNER, NULL) == NULL);
  g_assert_true (g_str_has_suffix (gtk_label_get_text (sentence), "."));
  g_test_message ("drawer: %s", gtk_label_get_text (sentence));
  assert_no_nan_on_screen (drawer);
  tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_NONE, 0);
}

/* The data are both forms. */
static void
assert_equated_or_message (TailorWindow *window, const TailorDataset *dataset)
{
  tailor_test_pair_open (tailor_page_get_analysis (tailor_test_page (window, "efficiency")),
                         TAILOR_X, dataset);
  assert_result_or_message (window, "equate", "groups=equivalent common-items=true");
}

static void
test_degenerate_data (gconstpointer data)
{
  g_autoptr (TailorDataset) dataset = make_degenerate (data);
  TailorWindow *window = tailor_test_window_new ();

  tailor_session_set_dataset (tailor_test_session (window), dataset);
  assert_result_or_message (window, "overview", "");
  assert_result_or_message (window, "items", "");
  assert_drawer_speaks (window);
  tailor_test_window_calibrate (window, TRUE);
  assert_result_or_message (window, "items", "");
  assert_result_or_message (window, "checks", "");
  assert_result_or_message (window, "groups", "cut=1");
  assert_result_or_message (window, "scores", "cut=1");
  assert_result_or_message (window, "run", "method=bayes");
  assert_result_or_message (window, "supermatrix", "method=tailor");
  assert_result_or_message (window, "compare", "replications=1");
  assert_result_or_message (window, "efficiency", "bootstrap=20");
  assert_result_or_message (window, "assemble", "length=1 cut=1");
  assert_equated_or_message (window, dataset);
  assert_result_or_message (window, "study", "replications=2");

  tailor_test_window_close (window);
}

/* Gives a setting of the page one of its choices, or a small number. Many are refused. */
static void
change_setting (TailorWindow *window, GRand *random)
{
  TailorPage *page = tailor_window_get_visible_page (window);
  TailorSettings *settings = tailor_page_get_settings (page);
  const TailorSettingSpec *spec = tailor_settings_get_spec (
      settings, g_rand_int_range (random, 0, (int) tailor_settings_get_n_specs (settings)), NULL);
  g_autofree char *number = g_strdup_printf ("%d", g_rand_int_range (random, 0, 12));
  const char *value = spec->kind == TAILOR_SETTING_FLAG ? "true" : number;

  if (spec->kind == TAILOR_SETTING_FILE)
    return;

  for (int i = 0; spec->choices != NULL && spec->choices[i].name != NULL; i++)
    if (g_rand_int_range (random, 0, i + 1) == 0)
      value = spec->choices[i].name;
  g_test_message ("%s: %s=%s", TAILOR_PAGE_GET_CLASS (page)->name, spec->name, value);
  if (tailor_settings_set (settings, spec->name, value, NULL))
    tailor_analysis_settings_changed (tailor_page_get_analysis (page));
}

static void
meddle (TailorWindow *window, GRand *random)
{
  const GPtrArray *pages = tailor_test_pages (window);
  TailorSession *session = tailor_test_session (window);
  const gsize n_items = tailor_session_get_whole (session)->answers->n_items;
  const int choice = g_rand_int_range (random, 0, 16);
  TailorPage *page = pages->pdata[g_rand_int_range (random, 0, (int) pages->len)];

  if (choice < 4 && TAILOR_PAGE_GET_CLASS (page)->group != TAILOR_PAGE_GROUP_LIVE)
    {
      tailor_window_show_page (window, TAILOR_PAGE_GET_CLASS (page)->name);
      gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
    }
  else if (choice == 4)
    tailor_session_select (session, TAILOR_SELECTION_ITEM,
                           g_rand_int_range (random, 0, (int) n_items));
  else if (choice == 5)
    tailor_document_exclude_item (tailor_window_get_document (window),
                                  g_rand_int_range (random, 1, (int) n_items),
                                  g_rand_boolean (random));
  else if (choice == 6)
    gtk_widget_activate_action (GTK_WIDGET (window),
                                g_rand_boolean (random) ? "win.stop" : "win.undo", NULL);
  else if (choice == 7)
    tailor_test_window_calibrate (window, g_rand_boolean (random));
  else
    change_setting (window, random);
  if (tailor_document_get_question (tailor_window_get_document (window)) != TAILOR_QUESTION_NONE)
    tailor_document_agree (tailor_window_get_document (window));
}

/* Settings, pages, the selection and the items change faster than the work can follow, and the
 * window closes in the midst of it. */
static void
test_rapid_changes (void)
{
  for (int i = 0; i < scaled (2); i++)
    {
      const Degenerate kind = { .planted = { 300, 15, .full_points = 1 + i % 2, .design = i % 5,
                                             .n_groups = 2 } };
      g_autoptr (TailorDataset) dataset = make_degenerate (&kind);
      g_autoptr (GRand) random = g_rand_new_with_seed (i);
      TailorWindow *window = tailor_test_window_new ();

      tailor_session_set_dataset (tailor_test_session (window), dataset);
      tailor_window_show_page (window, "overview");
      for (int step = 0; step < 100; step++)
        {
          meddle (window, random);
          if (g_rand_boolean (random))
            tailor_test_pause (g_rand_int_range (random, 0, 20));
        }
      assert_no_nan_on_screen (GTK_WIDGET (window));
      tailor_test_window_close (window);
    }
}

static void
add_degenerate_tests (void)
{
  static const Degenerate cases[] = {
    { "one-person", "101101", 1 },
    { "one-item", "1 0", 30 },
    { "all-right", "11111111", 60 },
    { "all-missing", "........", 60 },
    { "identical-rows", "1100101101 1100101101 ..........", 30 },
    { "all-or-nothing", "11111111 00000000", 30 },
    { "unlinked-sets", "1101.... 0100.... 1110.... ....1011 ....0010 ....1100", 15 },
    { "partial-credit", .planted = { 90, 6, .full_points = 3, .n_groups = 2 } },
    { "booklets", .planted = { 150, 15, .design = TAILOR_PLANTED_BOOKLETS, .n_groups = 2 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/Tailor/Stress/degenerate/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_degenerate_data);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/Stress/restarts", test_restarts);
  g_test_add_func ("/Tailor/Stress/anything-and-close", test_anything_and_close);
  g_test_add_func ("/Tailor/Stress/interrupt-every-page", test_interrupt_every_page);
  g_test_add_func ("/Tailor/Stress/rapid-changes", test_rapid_changes);
  add_degenerate_tests ();

  return g_test_run ();
}
