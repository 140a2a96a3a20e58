/* The Supermatrix page in the real window, with real input. */

#include "app/supermatrix/tailor-matrix-view-private.h"
#include "app/supermatrix/tailor-supermatrix-page-private.h"
#include "supermatrix/tailor-lesson.h"
#include "tailor-app-testing.h"

typedef struct
{
  TailorWindow *window;
  TailorSession *session;
  TailorSupermatrixPage *page;
} Fixture;

static void
wait_for_cells (const Fixture *self)
{
  tailor_test_wait_until (self->page->matrix != NULL
                          && !tailor_refresher_is_outdated (self->page->maker)
                          && !tailor_refresher_is_busy (self->page->maker)
                          && tailor_matrix_view_is_current (self->page->view));
}

static void
set_up (Fixture *self, gconstpointer assignments)
{
  self->window = tailor_test_window_new ();
  self->session = tailor_test_session (self->window);
  self->page = TAILOR_SUPERMATRIX_PAGE (tailor_test_page (self->window, "supermatrix"));
  g_assert_nonnull (tailor_test_window_run (self->window, "supermatrix", assignments));
  tailor_playback_seek (tailor_test_playback (self->window), 3);
  wait_for_cells (self);
}

static void
tear_down (Fixture *self, gconstpointer assignments)
{
  tailor_test_window_close (self->window);
}

static void
click_cell (const Fixture *self, TailorCell cell)
{
  const TailorMatrixLayout *layout = tailor_matrix_view_get_layout (self->page->view);
  const TailorExtent x =
      tailor_matrix_layout_place_element (layout, TAILOR_MATRIX_COLUMNS, cell.column);
  const TailorExtent y = tailor_matrix_layout_place_element (layout, TAILOR_MATRIX_ROWS, cell.row);

  tailor_test_click (self->page->view, (x.start + x.end) / 2 / layout->width,
                     (y.start + y.end) / 2 / layout->height);
}

static gboolean
explains (const Fixture *self, TailorElement row, TailorElement column)
{
  const TailorExplanation *explanation = self->page->explanation;

  return explanation != NULL && tailor_element_equal (explanation->cell.row, row)
         && tailor_element_equal (explanation->cell.column, column);
}

static void
test_follows_rounds (Fixture *self, gconstpointer assignments)
{
  g_assert_cmpuint (self->page->matrix->totals.observed, ==, 36);

  for (gsize round = 0; round < 3; round++)
    tailor_playback_seek (tailor_test_playback (self->window), round);
  wait_for_cells (self);
  g_assert_cmpuint (self->page->matrix->totals.observed, ==, 24);
  g_assert_cmpuint (self->page->matrix->before->round, ==, 1);
  g_assert_true (self->page->view->picture->layout.matrix == self->page->matrix);

  tailor_test_window_run (self->window, "supermatrix", "persons=5 items=3");
  wait_for_cells (self);
  g_assert_cmpuint (tailor_supermatrix_get_size (self->page->matrix), ==, 8);
}

static void
test_click_and_keys (Fixture *self, gconstpointer assignments)
{
  const TailorElement person = tailor_supermatrix_get_element (self->page->matrix, 14);
  const TailorElement item = tailor_supermatrix_get_element (self->page->matrix, 2);
  const TailorElement next_item = tailor_supermatrix_get_element (self->page->matrix, 3);
  gsize index;

  click_cell (self, (TailorCell){ person, item });
  tailor_test_wait_until (explains (self, person, item));
  g_assert_nonnull (
      tailor_test_find (self->window, GTK_TYPE_LABEL, self->page->explanation->verdict));
  g_assert_cmpint (tailor_session_get_selection (self->session, &index), ==,
                   TAILOR_SELECTION_PERSON);
  g_assert_cmpuint (index, ==, person.index);

  tailor_test_press (self->window, "Right m ctrl+4");
  tailor_test_wait_until (self->page->matrix->options.stage == TAILOR_STAGE_A2A_COUNTS);
  g_assert_true (explains (self, next_item, person));

  tailor_test_press (self->window, "Escape");
  tailor_test_wait_until (self->page->explanation == NULL);
  g_assert_cmpint (tailor_session_get_selection (self->session, NULL), ==, TAILOR_SELECTION_NONE);

  tailor_session_select (self->session, TAILOR_SELECTION_ITEM, item.index);
  g_assert_true (self->page->view->has_selection);
  g_assert_true (tailor_element_equal (self->page->view->selection, item));
}

static void
test_find_and_zoom (Fixture *self, gconstpointer assignments)
{
  const TailorMatrixLayout *layout = &self->page->view->layout;
  const TailorElement sought = { TAILOR_SIDE_PERSONS, 4320 };
  g_autoptr (TailorFigure) figure = NULL;
  g_autoptr (TailorTable) numbers = NULL;
  TailorExtent place;
  gsize index = 0;

  g_assert_true (self->page->view->picture->sampled || self->page->view->refining);
  tailor_test_wait_until (!self->page->view->picture->sampled);

  tailor_test_press (self->window, "ctrl+f");
  tailor_test_wait_until (gtk_widget_get_mapped (GTK_WIDGET (self->page->search_entry)));
  tailor_test_press (self->window, "p 4 3 2 1");
  tailor_test_wait_until (tailor_session_get_selection (self->session, &index)
                              == TAILOR_SELECTION_PERSON
                          && index == sought.index);
  wait_for_cells (self);
  place = tailor_matrix_layout_place_element (layout, TAILOR_MATRIX_ROWS, sought);
  g_assert_true (tailor_matrix_layout_has_shapes (layout));
  g_assert_cmpfloat (place.start, >=, layout->area[TAILOR_MATRIX_ROWS].start);
  g_assert_cmpfloat (place.end, <=, layout->area[TAILOR_MATRIX_ROWS].end);

  figure = tailor_supermatrix_page_dup_figure (TAILOR_PAGE (self->page));
  numbers = tailor_figure_to_table (figure);
  g_assert_cmpuint (tailor_table_get_n_rows (numbers), >, 100);
  g_assert_cmpuint (tailor_table_get_n_rows (numbers), <, 2000);

  tailor_test_press (self->window, "Escape ctrl+0");
  tailor_test_wait_until (tailor_matrix_layout_is_whole (layout));
}

static void
test_lesson (Fixture *self, gconstpointer assignments)
{
  const TailorResult *result = tailor_test_result (self->window, "run");
  GtkWidget *page = GTK_WIDGET (self->page);

  tailor_session_select (self->session, TAILOR_SELECTION_PERSON, 7);
  gtk_widget_activate_action (page, "win.example", "s", "supermatrix");
  for (int step = 0; step < TAILOR_N_LESSON_STEPS; step++)
    {
      wait_for_cells (self);
      g_assert_cmpuint (tailor_supermatrix_get_size (self->page->matrix), ==, 9);
      g_assert_cmpint (self->page->matrix->options.stage, ==, tailor_lesson_steps[step].stage);
      g_assert_nonnull (tailor_test_find (page, GTK_TYPE_LABEL, tailor_lesson_steps[step].title));
      g_assert_cmpint (self->page->explanation != NULL, ==, step > 0);
      gtk_widget_activate_action (page, "matrix.next", NULL);
    }

  gtk_widget_activate_action (page, "matrix.leave-lesson", NULL);
  wait_for_cells (self);
  g_assert_true (tailor_test_result (self->window, "run") == result);
  g_assert_cmpuint (tailor_supermatrix_get_size (self->page->matrix), ==, 22);
  g_assert_cmpuint (self->page->view->selection.index, ==, 7);
}

int
main (int argc, char **argv)
{
  const char *const small = "persons=12 items=10";

  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add ("/Tailor/SupermatrixPage/follows-rounds", Fixture, small, set_up, test_follows_rounds,
              tear_down);
  g_test_add ("/Tailor/SupermatrixPage/click-and-keys", Fixture, small, set_up, test_click_and_keys,
              tear_down);
  g_test_add ("/Tailor/SupermatrixPage/find-and-zoom", Fixture, "persons=5000 items=20 length=4",
              set_up, test_find_and_zoom, tear_down);
  g_test_add ("/Tailor/SupermatrixPage/lesson", Fixture, small, set_up, test_lesson, tear_down);

  return g_test_run ();
}
