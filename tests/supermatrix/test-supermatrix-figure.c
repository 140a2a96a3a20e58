/* The supermatrix as it is laid out, exported and asked for on the command line. */

#include <math.h>

#include "plot/tailor-export.h"
#include "supermatrix/tailor-matrix-figure.h"
#include "supermatrix/tailor-matrix-numbers.h"
#include "tailor-sample-figures.h"
#include "tailor-supermatrix-testing.h"
#include "tailor-testing.h"

static TailorMatrixLayout
lay_out (const TailorSupermatrix *matrix)
{
  const TailorTheme theme = { 0 };
  g_autoptr (TailorText) text = tailor_text_new (&theme);
  TailorMatrixLayout layout;

  tailor_matrix_layout_init (&layout, matrix, &theme, text, 800, 600);

  return layout;
}

static void
test_blocks_are_readable (void)
{
  const char *const shapes[] = { "persons=5000 items=50 length=1", "persons=20 items=2000 length=1",
                                 "persons=40 items=40" };

  for (gsize s = 0; s < G_N_ELEMENTS (shapes); s++)
    {
      g_autoptr (TailorSupermatrix) matrix = tailor_test_supermatrix (shapes[s]);
      const TailorMatrixLayout layout = lay_out (matrix);

      g_assert_cmpfloat (layout.area[TAILOR_MATRIX_ROWS].end, <=, layout.legend_top);
      for (TailorSide side = 0; side < TAILOR_N_SIDES; side++)
        {
          g_assert_cmpfloat (layout.cells[side] * matrix->n[side], >, 100);
          g_assert_cmpuint (tailor_matrix_layout_get_span (&layout, TAILOR_MATRIX_ROWS, side, 0).n,
                            ==, matrix->n[side]);
        }
    }
}

static void
test_zoom_keeps_its_anchor (void)
{
  g_autoptr (TailorSupermatrix) matrix = tailor_test_supermatrix ("persons=3000 items=50 length=2");
  TailorMatrixLayout layout = lay_out (matrix);
  const TailorElement person = tailor_supermatrix_get_element (matrix, 1234);
  double anchor[TAILOR_N_MATRIX_AXES];
  TailorElement picked;

  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    anchor[axis] = tailor_matrix_layout_place_element (&layout, axis, person).start
                   + layout.cells[person.side] / 2;
  tailor_matrix_layout_zoom (&layout, 1e6, anchor);

  g_assert_cmpfloat (layout.cells[TAILOR_SIDE_ITEMS], ==, layout.cells[TAILOR_SIDE_PERSONS]);
  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      g_assert_true (tailor_matrix_layout_pick (&layout, axis, anchor[axis], &picked));
      g_assert_true (tailor_element_equal (picked, person));
    }

  tailor_matrix_layout_zoom (&layout, 0, anchor);
  g_assert_true (tailor_matrix_layout_is_whole (&layout));
  g_assert_cmpfloat (layout.viewport.scroll[TAILOR_MATRIX_ROWS], ==, 0);
}

static char *
export_svg (const TailorFigure *figure)
{
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp ("supermatrix-XXXXXX.svg", &stream, NULL);
  g_autoptr (GError) error = NULL;
  char *text = NULL;

  tailor_sample_export (figure, file, NULL, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (g_file_load_contents (file, NULL, &text, NULL, NULL, NULL));
  g_assert_true (g_file_delete (file, NULL, NULL));

  return text;
}

static void
test_large_figure (void)
{
  g_autoptr (TailorResult) result =
      tailor_test_run_supermatrix ("persons=3000 items=50 model=2pl", NULL, NULL);
  g_autofree char *svg = export_svg (result->figures->pdata[0]);
  g_autoptr (TailorTable) table = tailor_figure_to_table (result->figures->pdata[0]);

  g_assert_nonnull (strstr (svg, "<image"));
  g_assert_cmpuint (strlen (svg), <, 2000000);
  g_assert_cmpuint (tailor_table_get_n_rows (table), ==, 62500);
  g_assert_cmpfloat (
      tailor_table_get_number (table, 62499, tailor_table_find_column (table, "sampled")), ==, 0);
}

static void
test_small_figure (void)
{
  g_autoptr (TailorResult) result = tailor_test_run_supermatrix ("example=true", NULL, NULL);
  g_autofree char *svg = export_svg (result->figures->pdata[0]);
  g_autoptr (TailorTable) table = tailor_figure_to_table (result->figures->pdata[0]);
  guint n_implied = 0;

  g_assert_null (strstr (svg, "<image"));
  g_assert_cmpuint (tailor_table_get_n_rows (table), ==, 81);
  for (gsize row = 0; row < 81; row++)
    n_implied += g_str_equal (
        tailor_table_get_text (table, row, tailor_table_find_column (table, "mark")), "implied");
  g_assert_cmpuint (n_implied, ==, 4);
}

static void
test_degenerate_answers (void)
{
  const char *const files[] = { "1", "111", "0 0 0", ".. ..", "10 10 10" };

  for (gsize f = 0; f < G_N_ELEMENTS (files); f++)
    {
      g_autoptr (TailorAnswers) answers = tailor_test_answers (files[f]);
      g_autoptr (TailorResult) result =
          tailor_test_run_supermatrix (f % 2 ? "stage=a2-counts" : "stage=g", answers, NULL);
      g_autofree char *svg = export_svg (result->figures->pdata[0]);

      g_assert_cmpfloat (tailor_result_get_value (result, "observed"), ==,
                         tailor_answers_count (answers));
      g_assert_null (strstr (result->sentence, "nan"));
      g_assert_null (strstr (svg, "nan"));
    }
}

static void
test_csv (void)
{
  g_autoptr (TailorAnswers) answers = tailor_test_answers ("0. 01");
  g_autoptr (TailorResult) result = tailor_test_run_supermatrix ("sort=computed", answers, NULL);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autofree char *text = NULL;

  g_assert_true (tailor_matrix_write_csv (result->detail, stream, NULL, NULL));
  text = g_strndup (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)),
                    g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (stream)));
  g_assert_cmpstr (text, ==,
                   "id,kind,score,I1,I2,P2,P1\n"
                   "I1,item,3,0,1,1,1\n"
                   "I2,item,-2,0,0,0,0\n"
                   "P2,person,0,0,1,0,0\n"
                   "P1,person,-1,0,0,0,0\n");
}

static void
test_explaining (void)
{
  g_autoptr (TailorResult) result = tailor_test_run_supermatrix (
      "example=true stage=a2a-counts row=person:P1 column=I4", NULL, NULL);
  const TailorTable *wins = tailor_result_find_table (result, "wins");

  g_assert_cmpfloat (tailor_result_get_value (result, "cell.value"), ==, 3);
  g_assert_cmpfloat_with_epsilon (tailor_result_get_value (result, "cell.z"), sqrt (3), 1e-12);
  g_assert_true (
      g_str_has_prefix (result->sentence, "P1 was not asked I4, and is implied to pass."));
  g_assert_cmpuint (tailor_table_get_n_rows (wins), ==, 3);
  g_assert_cmpstr (tailor_table_get_text (wins, 0, 0), ==, "P2");
}

static void
test_bad_usage (void)
{
  const char *const cases[][2] = {
    { "example=true row=P1", "both its row and its column" },
    { "example=true row=P1 column=I9", "“I9”" },
    { "example=true round=1", "no setting of a run" },
    { "persons=5 items=3 round=4", "no round 4" },
  };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (tailor_test_run_supermatrix (cases[c][0], NULL, &error));
      g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
      g_assert_nonnull (strstr (error->message, cases[c][1]));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/MatrixLayout/readable", test_blocks_are_readable);
  g_test_add_func ("/Tailor/MatrixLayout/zoom", test_zoom_keeps_its_anchor);
  g_test_add_func ("/Tailor/SupermatrixFigure/large", test_large_figure);
  g_test_add_func ("/Tailor/SupermatrixFigure/small", test_small_figure);
  g_test_add_func ("/Tailor/SupermatrixFigure/degenerate", test_degenerate_answers);
  g_test_add_func ("/Tailor/SupermatrixJob/csv", test_csv);
  g_test_add_func ("/Tailor/SupermatrixJob/explaining", test_explaining);
  g_test_add_func ("/Tailor/SupermatrixJob/bad-usage", test_bad_usage);

  return g_test_run ();
}
