/* The files that figures and reports become. */

#include "plot/tailor-export.h"
#include "project/tailor-project.h"
#include "report/tailor-report.h"
#include "tailor-sample-figures.h"
#include "tailor-testing.h"

/* The suppression of cairo's leak in embedding a font needs whole stacks to match. */
const char *__asan_default_options (void);

const char *
__asan_default_options (void)
{
  return "fast_unwind_on_malloc=0";
}

static GBytes *
export_as (const TailorFigure *figure, const char *name, const TailorExportOptions *options)
{
  g_autoptr (GFile) file = g_file_new_for_path (name);
  g_autoptr (GError) error = NULL;

  tailor_sample_export (figure, file, options, NULL, &error);
  g_assert_no_error (error);

  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static guint
count_matches (GBytes *bytes, const char *text)
{
  const char *at = g_bytes_get_data (bytes, NULL), *end = at + g_bytes_get_size (bytes);
  guint n = 0;

  for (; (at = memmem (at, end - at, text, strlen (text))) != NULL; at++)
    n++;

  return n;
}

static void
test_png (void)
{
  g_autoptr (TailorFigure) figure = tailor_sample_curves (99);
  g_autoptr (GBytes) bytes = export_as (figure, "f.PNG", &(TailorExportOptions){ 127, 63.5, 100 });
  g_autoptr (GFile) file = g_file_new_for_path ("f.PNG");
  cairo_surface_t *read = cairo_image_surface_create_from_png (g_file_peek_path (file));
  cairo_surface_t *drawn =
      tailor_figure_render (figure, &(TailorExportOptions){ 127, 63.5, 100 }, NULL);

  g_assert_cmpint (cairo_image_surface_get_width (read), ==, 500);
  g_assert_cmpint (cairo_image_surface_get_height (read), ==, 250);
  g_assert_cmpmem (cairo_image_surface_get_data (read), 500 * 250 * 4,
                   cairo_image_surface_get_data (drawn), 500 * 250 * 4);
  g_assert_cmpuint (count_matches (bytes, "pHYs"), ==, 1);
  g_assert_cmpuint (count_matches (bytes, "Übung 試験"), ==, 1);
  g_assert_cmpuint (count_matches (bytes, "--seed 1"), ==, 1);
  cairo_surface_destroy (read);
  cairo_surface_destroy (drawn);
}

static void
test_svg (void)
{
  g_autoptr (TailorFigure) figure = tailor_sample_curves (99);
  g_autoptr (GBytes) bytes = export_as (figure, "f.svg", &(TailorExportOptions){ .bare = TRUE });
  g_autoptr (GMarkupParseContext) parser =
      g_markup_parse_context_new (&(GMarkupParser){ 0 }, 0, NULL, NULL);

  g_assert_true (g_markup_parse_context_parse (parser, g_bytes_get_data (bytes, NULL),
                                               g_bytes_get_size (bytes), NULL));
  g_assert_true (g_markup_parse_context_end_parse (parser, NULL));
  g_assert_cmpuint (count_matches (bytes, "<title>Efficiency of &lt;b&gt;&amp;Y"), ==, 1);
  g_assert_cmpuint (count_matches (bytes, "--seed 1</desc>"), ==, 1);
  g_assert_cmpuint (count_matches (bytes, "<image"), ==, 0);
}

static void
test_huge_svg_is_small (void)
{
  g_autoptr (TailorFigure) order = tailor_sample_order (100000, 100, 6);
  g_autoptr (TailorFigure) curves = tailor_sample_curves (200000);
  g_autoptr (GBytes) of_order = export_as (order, "order.svg", NULL);
  g_autoptr (GBytes) of_curves = export_as (curves, "curves.svg", NULL);

  g_assert_cmpuint (g_bytes_get_size (of_order), <, 1500000);
  g_assert_cmpuint (g_bytes_get_size (of_curves), <, 1000000);
}

static void
paint_cb (gconstpointer data, cairo_t *cr, double width, double height, const TailorTheme *theme)
{
  cairo_set_source_rgb (cr, 1, 0, 0);
  cairo_rectangle (cr, 0, 0, width, height);
  cairo_fill (cr);
}

static void
test_painted (void)
{
  static const TailorPainter painter = { paint_cb, NULL, g_free };
  g_autoptr (TailorFigure) figure =
      tailor_figure_new_painted ("p", "P", NULL, &painter, g_strdup ("its data"));
  cairo_surface_t *image =
      tailor_figure_render (figure, &(TailorExportOptions){ 127, 127, 40 }, NULL);
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (image);

  g_assert_null (tailor_figure_to_variant (figure));
  g_assert_cmphex (pixels[0], ==, 0xffffffff);
  g_assert_cmphex (pixels[100 * 200 + 100], ==, 0xffff0000);
  cairo_surface_destroy (image);
}

static void
fail_to_paint_cb (gconstpointer data,
                  cairo_t *cr,
                  double width,
                  double height,
                  const TailorTheme *theme)
{
  cairo_scale (cr, 0, 0);
}

static void
test_failed_drawing (void)
{
  static const char *const names[] = { "f.png", "f.svg", "f.pdf" };
  static const TailorPainter painter = { fail_to_paint_cb, NULL, g_free };
  g_autoptr (TailorFigure) figure = tailor_figure_new_painted ("p", "P", NULL, &painter, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (names[i]);
      g_autoptr (GError) error = NULL;

      g_assert_false (tailor_sample_export (figure, file, NULL, NULL, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_FAILED);
      g_assert_false (g_file_query_exists (file, NULL));
    }
}

static void
test_failure_keeps_file (void)
{
  static const char *const names[] = { "f.png", "f.svg", "f.pdf" };
  g_autoptr (TailorFigure) figure = tailor_sample_panels ();
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  g_autoptr (GFile) jpeg = g_file_new_for_path ("f.jpg"), png = g_file_new_for_path ("f.png");
  g_autoptr (GError) error = NULL;

  g_assert_false (tailor_sample_export (figure, jpeg, NULL, NULL, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
  g_clear_error (&error);
  g_assert_false (
      tailor_sample_export (figure, png, &(TailorExportOptions){ 1200, 30, 2400 }, NULL, &error));
  g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_LIMIT);
  g_assert_false (g_file_query_exists (png, NULL));

  g_cancellable_cancel (cancelled);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (names[i]);
      g_autoptr (GBytes) before =
          export_as (figure, names[i], &(TailorExportOptions){ .resolution = 50 });
      g_autoptr (GBytes) after = NULL;

      g_clear_error (&error);
      g_assert_false (tailor_sample_export (figure, file, NULL, cancelled, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
      after = g_file_load_bytes (file, NULL, NULL, NULL);
      g_assert_true (g_bytes_equal (before, after));
    }
}

/* Returns: (transfer full): the report of a project that holds one simulation. */
static GFile *
write_report (void)
{
  g_autoptr (TailorContext) context = tailor_context_new (1, NULL);
  g_autoptr (TailorRequest) simulate = tailor_request_new (tailor_job_find ("simulate"));
  g_autoptr (TailorRequest) report = tailor_request_new (tailor_job_find ("report"));
  g_autoptr (GFile) project = g_file_new_for_path ("p.tailor");
  g_autoptr (TailorResult) run = NULL, listing = NULL;
  GFile *file = g_file_new_for_path ("report.pdf");

  tailor_test_set (simulate->settings, "persons=200 items=12 seed=4711");
  run = tailor_request_run (simulate, context, NULL);
  g_assert_true (tailor_project_save_result (simulate, run, project, NULL, NULL));
  report->paths = g_strsplit (g_file_peek_path (project), "\n", 1);
  listing = tailor_request_run (report, context, NULL);
  g_assert_cmpstr (tailor_table_get_text (listing->tables->pdata[0], 0, 2), ==, run->sentence);
  g_assert_true (tailor_file_write (file, report->job->outputs[0].write, listing, NULL, NULL));

  return file;
}

static void
test_report (void)
{
  static const char *const expected[] = { "Joint order", "Responses per person", "--seed 4711",
                                          "Contents", "Applied Psychological" };
  g_autoptr (GFile) file = write_report ();
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);
  const char *command[] = { "pdftotext", g_file_peek_path (file), "-", NULL };
  g_autofree char *text = NULL;

  g_assert_cmpmem (g_bytes_get_data (bytes, NULL), 5, "%PDF-", 5);
  if (!g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL,
                     NULL, NULL))
    {
      g_test_skip ("Reading the report's text needs pdftotext");
      return;
    }

  g_strdelimit (text, "\n", ' ');
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_nonnull (strstr (text, expected[i]));
  g_assert_null (strstr (text, "true-score theory"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_add_in_folder ("/Tailor/Export/png", test_png);
  tailor_test_add_in_folder ("/Tailor/Export/svg", test_svg);
  tailor_test_add_in_folder ("/Tailor/Export/huge-svg-is-small", test_huge_svg_is_small);
  tailor_test_add_in_folder ("/Tailor/Export/painted", test_painted);
  tailor_test_add_in_folder ("/Tailor/Export/failed-drawing", test_failed_drawing);
  tailor_test_add_in_folder ("/Tailor/Export/failure-keeps-file", test_failure_keeps_file);
  tailor_test_add_in_folder ("/Tailor/Export/report", test_report);

  return g_test_run ();
}
