#include "commands/run/tailor-run.h"
#include "tailor-app-testing.h"

static void
activate (TailorWindow *window, const char *action)
{
  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (window), action, NULL));
}

/* The type of a widget that only a dialog uses is found by the name of its function. */
static void
instantiate (const char *path, TailorDocument *document)
{
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, 0, NULL);
  const char *start = strstr (g_bytes_get_data (bytes, NULL), "<template class=\"");
  g_autoptr (GtkBuilder) builder =
      start != NULL ? gtk_builder_new () : gtk_builder_new_from_resource (path);
  g_autoptr (GSList) objects = gtk_builder_get_objects (builder);

  if (start != NULL)
    {
      g_auto (GStrv) parts = g_strsplit (start, "\"", 3);
      const GType type = gtk_builder_get_type_from_name (builder, parts[1]);
      GObject *object;

      g_assert_cmpstr (g_type_name (type), ==, parts[1]);
      object = g_type_is_a (type, TAILOR_TYPE_PAGE)
                   ? g_object_new (type, "document", document, NULL)
                   : g_object_new (type, NULL);
      if (GTK_IS_WINDOW (object))
        gtk_window_destroy (GTK_WINDOW (object));
      else
        g_object_unref (g_object_take_ref (object));
    }

  for (const GSList *link = objects; link != NULL; link = link->next)
    if (GTK_IS_WINDOW (link->data))
      gtk_window_destroy (link->data);
}

static void
test_templates (void)
{
  g_auto (GStrv) names = g_resources_enumerate_children (TAILOR_RESOURCE_PATH, 0, NULL);
  g_autoptr (TailorDocument) document = tailor_document_new ();

  g_assert_true (g_strv_contains ((const char *const *) names, "tailor-window.ui"));
  for (gsize i = 0; names[i] != NULL; i++)
    if (g_str_has_suffix (names[i], ".ui"))
      {
        g_autofree char *path = g_strconcat (TAILOR_RESOURCE_PATH "/", names[i], NULL);

        instantiate (path, document);
      }
}

static void
test_simulation (void)
{
  TailorWindow *window = tailor_test_window_new ();
  const TailorResult *result;

  g_assert_true (tailor_window_is_fresh (window));
  activate (window, "win.simulate");
  tailor_test_window_wait (window);
  g_assert_nonnull (tailor_test_result (window, "run"));

  result = tailor_test_window_run (window, "run", "persons=17 items=12 seed=5");
  g_assert_cmpfloat (tailor_result_get_value (result, "persons"), ==, 17);
  g_assert_nonnull (tailor_test_find (window, GTK_TYPE_LABEL, result->sentence));
  g_assert_nonnull (tailor_test_find (window, GTK_TYPE_LABEL, result->command));
  g_assert_true (tailor_document_is_unsaved (tailor_window_get_document (window)));

  tailor_test_window_close (window);
}

static void
test_stop (void)
{
  TailorWindow *window = tailor_test_window_new ();

  tailor_test_window_set (window, "run", "persons=60000 items=100 model=3pl");
  activate (window, "win.run");
  tailor_test_wait_until (tailor_test_result (window, "run") != NULL);
  activate (window, "win.stop");
  tailor_test_window_wait (window);

  g_assert_true (tailor_test_result (window, "run")->partial);
  g_assert_null (tailor_test_window_get_error (window));

  tailor_test_window_close (window);
}

static void
test_errors_leave_results (void)
{
  TailorWindow *window = tailor_test_window_new ();
  const TailorResult *result = tailor_test_window_run (window, "run", "persons=10 items=10");
  g_autofree char *missing = tailor_test_scratch_path ("<b>&missing.csv");

  tailor_test_window_open (window, missing);
  g_assert_nonnull (strstr (tailor_test_window_get_error (window), "<b>&missing.csv"));
  g_assert_true (tailor_test_result (window, "run") == result);

  g_assert_true (tailor_test_window_run (window, "run", "persons=1000000 items=5000") == result);
  g_assert_null (strstr (tailor_test_window_get_error (window), "missing"));

  tailor_test_window_set (window, "run", "persons=11 items=10");
  tailor_test_window_wait (window);
  result = tailor_test_result (window, "run");
  g_assert_nonnull (strstr (result->command, "--persons 11"));
  gtk_editable_insert_text (
      tailor_test_find (tailor_test_find (window, GTK_TYPE_WIDGET, "items"), GTK_TYPE_ENTRY, NULL),
      "many", -1, &(int){ 0 });
  gtk_widget_activate_action (GTK_WIDGET (window), "win.run", NULL);
  tailor_test_window_wait (window);
  g_assert_true (tailor_test_result (window, "run") == result);

  tailor_test_window_close (window);
}

static void
test_open_and_undo (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *path = tailor_test_write_responses ("a&b.csv", "persons=30 items=8 model=2pl");
  const TailorResult *simulated = tailor_test_window_run (window, "run", "");

  tailor_test_window_open (window, path);
  g_assert_null (tailor_test_result (window, "run"));
  g_assert_true (tailor_test_window_run (window, "run", "")->job == &tailor_replay_job);

  activate (window, "win.undo");
  g_assert_true (tailor_test_result (window, "run") == simulated);
  g_assert_null (tailor_session_get_dataset (tailor_test_session (window)));

  activate (window, "win.undo");
  g_assert_true (tailor_test_result (window, "run")->job == &tailor_replay_job);

  activate (window, "win.start-page");
  tailor_test_wait_until (tailor_test_find (window, GTK_TYPE_LABEL, "a&b.csv"));

  tailor_test_window_close (window);
}

static void
test_paste (void)
{
  TailorWindow *window = tailor_test_window_new ();

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (window)),
                          "id\tQ1\tQ2\tQ3\nAnn\t1\t0\t0\nBo\t1\t1\t0\nCy\t0\t1\t1\nDi\t1\t1\t1\n");
  activate (window, "win.paste");
  tailor_test_wait_until (tailor_session_get_dataset (tailor_test_session (window)) != NULL);
  g_assert_cmpuint (tailor_session_get_dataset (tailor_test_session (window))->answers->n_persons,
                    ==, 4);

  tailor_test_window_close (window);
}

static void
test_examples (void)
{
  static const char *const pages[][2] = { { "overview", "overview" },
                                          { "study", "study" },
                                          { "efficiency", "efficiency" } };
  TailorWindow *window = tailor_test_window_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      gtk_widget_activate_action (GTK_WIDGET (window), "win.example", "s", pages[i][0]);
      tailor_test_wait_until (tailor_test_result (window, pages[i][1]) != NULL);
      g_assert_true (tailor_window_get_visible_page (window)
                     == tailor_test_page (window, pages[i][1]));
      activate (window, "win.stop");
    }
  g_assert_null (tailor_test_window_get_error (window));

  tailor_test_window_close (window);
}

/* At 1024 × 600 the settings still lie beside each page. */
static void
test_every_page_fits (void)
{
  TailorWindow *window = tailor_test_window_new ();
  g_autofree char *path = tailor_test_write_responses ("fit.csv", "persons=60 items=12 model=2pl");

  gtk_widget_hide (GTK_WIDGET (window));
  gtk_window_set_default_size (GTK_WINDOW (window), 1024, 600);
  gtk_window_present (GTK_WINDOW (window));
  tailor_test_window_open (window, path);
  for (guint i = 0; i < tailor_test_pages (window)->len; i++)
    {
      GtkRequisition least;

      tailor_test_window_run (
          window, TAILOR_PAGE_GET_CLASS (tailor_test_pages (window)->pdata[i])->name, "");
      gtk_widget_get_preferred_size (GTK_WIDGET (window), &least, NULL);
      g_assert_false (adw_flap_get_folded (tailor_test_find (window, ADW_TYPE_FLAP, NULL)));
      g_assert_cmpint (gtk_widget_get_width (GTK_WIDGET (window)), <=, 1024);
      g_assert_cmpint (least.height, <=, 600);
    }

  tailor_test_window_close (window);
}

static void
test_remembers_state (void)
{
  TailorWindow *window = tailor_test_window_new ();

  tailor_test_window_set (window, "run", "");
  activate (window, "win.sidebar");
  tailor_test_window_close (window);

  window = tailor_test_window_new ();
  tailor_test_window_set (window, "run", "");
  tailor_test_window_wait (window);
  g_assert_null (tailor_test_find (window, GTK_TYPE_LIST_BOX_ROW, "persons"));
  activate (window, "win.sidebar");
  tailor_test_window_close (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/Window/templates", test_templates);
  g_test_add_func ("/Tailor/Window/simulation", test_simulation);
  g_test_add_func ("/Tailor/Window/stop", test_stop);
  g_test_add_func ("/Tailor/Window/errors-leave-results", test_errors_leave_results);
  g_test_add_func ("/Tailor/Window/open-and-undo", test_open_and_undo);
  g_test_add_func ("/Tailor/Window/paste", test_paste);
  g_test_add_func ("/Tailor/Window/examples", test_examples);
  g_test_add_func ("/Tailor/Window/every-page-fits", test_every_page_fits);
  g_test_add_func ("/Tailor/Window/remembers-state", test_remembers_state);

  return g_test_run ();
}
