/* The views of figures, tables and results, under real pointer and key events. */

#include "app/widgets/tailor-export-dialog.h"
#include "app/widgets/tailor-figure-area.h"
#include "app/widgets/tailor-figure-view.h"
#include "app/widgets/tailor-pacer.h"
#include "app/widgets/tailor-result-view.h"
#include "app/widgets/tailor-table-view.h"
#include "tailor-app-testing.h"
#include "tailor-sample-figures.h"

#include <math.h>

static GtkWindow *
show (GtkWidget *widget)
{
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "default-width", 800, "default-height", 500,
                                    "child", widget, NULL);

  gtk_window_present (window);
  tailor_test_wait_until (gtk_widget_get_width (widget) > 0);

  return window;
}

static void
wait_for (const gssize *value, gssize wanted)
{
  tailor_test_wait_until (*value == wanted);
}

static void
note_gone_cb (gpointer gone, GObject *object)
{
  *(gssize *) gone = TRUE;
}

/* Also shows that nothing keeps the window's content alive. */
static void
close_window (GtkWindow *window)
{
  gssize gone = FALSE;

  g_object_weak_ref (G_OBJECT (gtk_window_get_child (window)), note_gone_cb, &gone);
  gtk_window_destroy (window);
  wait_for (&gone, TRUE);
}

static TailorFigureArea *
wait_for_picture (gpointer view)
{
  TailorFigureArea *area = tailor_test_find (view, TAILOR_TYPE_FIGURE_AREA, NULL);

  tailor_test_wait_until (tailor_figure_area_get_scene (area) != NULL);

  return area;
}

static GtkWidget *
new_figure_view (TailorFigure *figure)
{
  GtkWidget *view = tailor_figure_view_new ();

  tailor_figure_view_set_figure (TAILOR_FIGURE_VIEW (view), figure);
  tailor_figure_unref (figure);

  return view;
}

static void
note_point_cb (gssize *clicked, int tag, guint index)
{
  *clicked = 100 * tag + index;
}

static void
test_figure_input (void)
{
  GtkWidget *view = new_figure_view (tailor_sample_order (10, 10, 6));
  GtkWindow *window = show (view);
  TailorFigureArea *area = wait_for_picture (view);
  const TailorScene *scene = tailor_figure_area_get_scene (area);
  cairo_rectangle_t box = tailor_scene_get_area (scene, 0);
  g_autoptr (TailorFigure) next = tailor_sample_order (10, 10, 7), other = tailor_sample_curves (9);
  g_autofree char *expected = NULL;
  gssize clicked = 0, wanted;
  TailorHit hit;

  g_assert_true (tailor_scene_pick (scene, box.x + box.width, box.y + 8, &hit));
  wanted = 100 * hit.layer->tag + hit.index;
  expected = tailor_scene_describe (scene, &hit);
  g_signal_connect_swapped (view, "point-activated", G_CALLBACK (note_point_cb), &clicked);
  tailor_test_click (area, hit.x / gtk_widget_get_width (GTK_WIDGET (area)),
                     hit.y / gtk_widget_get_height (GTK_WIDGET (area)));
  wait_for (&clicked, wanted);
  g_assert_nonnull (tailor_test_find (area, GTK_TYPE_LABEL, expected));

  tailor_test_press (window, "plus");
  tailor_test_wait_until (tailor_figure_area_is_zoomed (area));
  tailor_test_press (window, "0");
  tailor_test_wait_until (!tailor_figure_area_is_zoomed (area));

  gtk_widget_activate_action (view, "figure.zoom-in", NULL);
  tailor_figure_view_set_figure (TAILOR_FIGURE_VIEW (view), next);
  g_assert_true (tailor_figure_area_is_zoomed (area));
  tailor_figure_view_set_figure (TAILOR_FIGURE_VIEW (view), other);
  g_assert_false (tailor_figure_area_is_zoomed (area));
  close_window (window);
}

static void
test_figure_sharing (void)
{
  GtkWidget *view = new_figure_view (tailor_sample_curves (30));
  GtkWindow *window = show (view);
  GdkClipboard *clipboard = gtk_widget_get_clipboard (view);
  g_autofree char *stem = tailor_test_scratch_path ("figure");
  g_autofree char *svg = NULL;
  g_autofree char *csv = tailor_test_scratch_path ("numbers.csv"), *text = NULL;
  g_autoptr (GFile) file = g_file_new_for_path (stem);
  GtkWidget *dialog;

  gtk_widget_activate_action (view, "figure.copy", NULL);
  tailor_test_wait_until (
      gdk_content_formats_contain_gtype (gdk_clipboard_get_formats (clipboard), GDK_TYPE_TEXTURE));

  gtk_widget_activate_action (view, "figure.export", NULL);
  dialog = GTK_WIDGET (tailor_test_find_dialog ());
  tailor_test_wait_until (
      gtk_picture_get_paintable (tailor_test_find (dialog, GTK_TYPE_PICTURE, NULL)) != NULL);
  gtk_widget_activate_action (dialog, "export.format", "i", 1);
  tailor_export_dialog_save (TAILOR_EXPORT_DIALOG (dialog), file);
  /* The name stays exactly as it was chosen. */
  tailor_test_wait_until (g_file_get_contents (stem, &svg, NULL, NULL));
  g_assert_nonnull (strstr (svg, "<svg"));

  gtk_widget_activate_action (view, "figure.save-numbers", NULL);
  tailor_test_choose_file (csv);
  while (text == NULL || strstr (text, "Items,,99,") == NULL)
    {
      g_clear_pointer (&text, g_free);
      tailor_test_pause (5);
      g_file_get_contents (csv, &text, NULL, NULL);
    }
  g_assert_true (g_str_has_prefix (text, "panel,series,label,x,y"));

  /* A chooser that is still open goes with its window. */
  gtk_widget_activate_action (view, "figure.save-numbers", NULL);
  tailor_test_wait_until (GTK_IS_FILE_CHOOSER (tailor_test_find_dialog ()));
  /* GTK complains if it is closed while it still reads its folder. */
  tailor_test_pause (300);
  close_window (window);
  g_assert_null (tailor_test_find_dialog ());
}

/* Row i has the label Pi+1 and the score @sign × i, except that the first has none. */
static TailorTable *
make_table (gsize n, int sign)
{
  static const TailorColumn columns[] = { { "id", "Person" },
                                          { "score", "Score", TAILOR_COLUMN_NUMBER },
                                          { NULL } };
  TailorTable *table = tailor_table_new ("persons", "Persons", TAILOR_JSON_NONE, columns);
  g_autoptr (TailorLabels) labels = tailor_labels_new_numbered ("P", n);

  tailor_table_add_rows (table, n);
  tailor_table_set_labels (table, 0, labels);
  for (gsize i = 1; i < n; i++)
    tailor_table_set_number (table, i, 1, sign * (double) i);

  return table;
}

static gboolean
first_cell_is (GtkWidget *view, const char *text)
{
  GtkInscription *cell = tailor_test_find (view, GTK_TYPE_INSCRIPTION, NULL);

  return cell != NULL && g_strcmp0 (gtk_inscription_get_text (cell), text) == 0;
}

static void
sort_by (GtkWidget *view, const char *title)
{
  g_signal_emit_by_name (
      gtk_widget_get_ancestor (tailor_test_find (view, GTK_TYPE_LABEL, title), GTK_TYPE_BUTTON),
      "clicked");
}

static void
note_row_cb (gssize *selected, guint row)
{
  *selected = row;
}

static void
test_table (void)
{
  g_autoptr (TailorTable) rising = make_table (50000, 1), falling = make_table (40000, -1);
  GtkWidget *widget = g_object_new (TAILOR_TYPE_TABLE_VIEW, NULL);
  TailorTableView *view = TAILOR_TABLE_VIEW (widget);
  GtkWindow *window = show (widget);
  GtkListBox *list = tailor_test_find (view, GTK_TYPE_LIST_BOX, NULL);
  gssize selected = -1;

  g_signal_connect_swapped (view, "row-selected", G_CALLBACK (note_row_cb), &selected);
  tailor_table_view_set_table (view, rising);
  tailor_test_wait_until (first_cell_is (widget, "P1"));
  sort_by (widget, "Person");
  sort_by (widget, "Person");
  tailor_test_wait_until (first_cell_is (widget, "P50000"));
  sort_by (widget, "Score");
  tailor_test_wait_until (first_cell_is (widget, "P2"));

  tailor_test_click (tailor_test_find (view, GTK_TYPE_INSCRIPTION, NULL), 0.5, 0.5);
  wait_for (&selected, 1);

  /* The sorting and the selected row outlast a new table of the same kind. */
  tailor_table_view_set_table (view, falling);
  tailor_test_wait_until (first_cell_is (widget, "P40000"));
  g_assert_cmpint (tailor_table_view_get_selected (view), ==, 1);
  g_assert_false (gtk_list_box_row_is_selected (gtk_list_box_get_row_at_index (list, 0)));

  tailor_test_press (window, "End Up Up");
  wait_for (&selected, 2);
  tailor_table_view_select (view, 20000);
  g_assert_true (first_cell_is (widget, "P20001"));
  g_assert_true (gtk_list_box_row_is_selected (gtk_list_box_get_row_at_index (list, 0)));
  g_assert_cmpint (selected, ==, 2);
  g_assert_null (gtk_list_box_get_row_at_index (list, 30));

  tailor_test_shell ("xdotool click 5");
  tailor_test_wait_until (first_cell_is (widget, "P19998"));

  tailor_table_view_set_table (view, rising);
  close_window (window);
}

static TailorResult *
make_result (const char *sentence, gsize n_rounds)
{
  const TailorJobClass *job = tailor_job_find ("simulate");
  g_autoptr (TailorSettings) settings = tailor_job_new_settings (job);
  TailorResult *result = tailor_result_new (job, settings);

  result->sentence = g_strdup (sentence);
  tailor_result_add_headline (result, &(TailorColumn){ "a", "Rounds", TAILOR_COLUMN_NUMBER },
                              n_rounds);
  tailor_result_add_value (result, &(TailorColumn){ "b", "Other", TAILOR_COLUMN_NUMBER }, 1);
  tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "<b>&");
  tailor_result_add_figure (result, tailor_sample_order (5, 5, n_rounds));
  tailor_result_add_table (result, make_table (n_rounds, 1));

  return result;
}

static void
test_result_in_place (void)
{
  g_autoptr (TailorResult) first = make_result ("First", 3), second = make_result ("Second", 7);
  GtkWidget *widget = tailor_result_view_new (TAILOR_RESULT_ALL);
  TailorResultView *view = TAILOR_RESULT_VIEW (widget);
  GtkWindow *window = show (tailor_scrolled_page_new (widget));
  TailorFigureArea *area;

  tailor_result_view_set_result (view, first);
  tailor_test_wait_until (!tailor_pacer_is_busy ());
  area = wait_for_picture (view);
  g_assert_nonnull (tailor_test_find (view, GTK_TYPE_LABEL, "<b>&"));
  gtk_drop_down_set_selected (tailor_test_find (view, GTK_TYPE_DROP_DOWN, NULL), 1);

  tailor_result_view_set_result (view, second);
  g_assert_true (wait_for_picture (view) == area);
  g_assert_true (tailor_figure_area_get_figure (area) == second->figures->pdata[0]);
  g_assert_nonnull (tailor_test_find (view, GTK_TYPE_LABEL, "Second"));
  g_assert_nonnull (tailor_test_find (view, GTK_TYPE_LABEL, "7"));
  tailor_test_wait_until (first_cell_is (widget, "Other"));

  tailor_result_view_set_result (view, NULL);
  g_assert_null (tailor_test_find (view, TAILOR_TYPE_FIGURE_VIEW, NULL));
  tailor_result_view_set_result (view, first);
  close_window (window);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/FigureView/input", test_figure_input);
  g_test_add_func ("/Tailor/FigureView/sharing", test_figure_sharing);
  g_test_add_func ("/Tailor/TableView/behaviour", test_table);
  g_test_add_func ("/Tailor/ResultView/in-place", test_result_in_place);

  return g_test_run ();
}
