/* Drives the real window through the steps on its command line, and saves pictures of it.
 * build-aux/screenshot lists the steps. */

#include "tailor-app-testing.h"

/* Figures are drawn off the main thread, and come a moment after their frame. */
#define SETTLING_MS 400

/* Returns NULL while the window waits to be drawn anew. */
static GskRenderNode *
take_snapshot (GdkPaintable *paintable, const graphene_size_t *size)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();

  gdk_paintable_snapshot (paintable, snapshot, size->width, size->height);

  return gtk_snapshot_free_to_node (snapshot);
}

static void
save_picture (TailorWindow *window, const char *path)
{
  GtkWidget *widget;
  g_autoptr (GdkPaintable) paintable = NULL;
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  graphene_rect_t bounds, inside;

  tailor_test_pause (SETTLING_MS);
  widget = GTK_WIDGET (tailor_test_find_dialog () != NULL ? tailor_test_find_dialog ()
                                                          : GTK_WINDOW (window));
  g_assert_true (gtk_widget_compute_bounds (widget, widget, &bounds));
  graphene_rect_init (&inside, -bounds.origin.x, -bounds.origin.y, gtk_widget_get_width (widget),
                      gtk_widget_get_height (widget));

  paintable = gtk_widget_paintable_new (widget);
  tailor_test_wait_until ((node = take_snapshot (paintable, &bounds.size)) != NULL);
  texture =
      gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (widget)), node, &inside);
  g_assert_true (gdk_texture_save_to_png (texture, path));
}

static void
resize (TailorWindow *window, const char *size)
{
  char *end;
  const int width = (int) strtol (size, &end, 10);

  gtk_widget_hide (GTK_WIDGET (window));
  gtk_window_set_default_size (GTK_WINDOW (window), width, (int) strtol (end + 1, NULL, 10));
  gtk_window_present (GTK_WINDOW (window));
}

static void
set_style (TailorWindow *window, const char *style)
{
  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      g_str_equal (style, "dark") ? ADW_COLOR_SCHEME_FORCE_DARK
                                                                  : ADW_COLOR_SCHEME_FORCE_LIGHT);
}

static void
set (TailorWindow *window, const char *assignments)
{
  tailor_test_window_set (
      window, TAILOR_PAGE_GET_CLASS (tailor_window_get_visible_page (window))->name, assignments);
}

static void
activate (TailorWindow *window, const char *detailed_name)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  g_assert_true (g_action_parse_detailed_name (detailed_name, &name, &target, NULL));
  g_assert_true (gtk_widget_activate_action_variant (GTK_WIDGET (window), name, target));
}

static void
run (TailorWindow *window, const char *assignments)
{
  set (window, assignments);
  activate (window, "win.run");
}

static void
show_round (TailorWindow *window, const char *round)
{
  tailor_playback_seek (tailor_test_playback (window), g_ascii_strtod (round, NULL));
}

static void
select_person (TailorWindow *window, const char *index)
{
  tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_PERSON,
                         strtoul (index, NULL, 10));
}

static void
select_item (TailorWindow *window, const char *index)
{
  tailor_session_select (tailor_test_session (window), TAILOR_SELECTION_ITEM,
                         strtoul (index, NULL, 10));
}

static void
calibrate (TailorWindow *window, const char *assignments)
{
  tailor_test_window_calibrate (window, TRUE);
  set (window, assignments);
}

static void
shell (TailorWindow *window, const char *command)
{
  tailor_test_pause (SETTLING_MS);
  tailor_test_shell ("%s", command);
}

static void
choose_file (TailorWindow *window, const char *path)
{
  tailor_test_choose_file (path);
}

static gboolean
take_step (TailorWindow *window, const char *step)
{
  static const struct
  {
    const char *prefix;
    void (*take) (TailorWindow *window, const char *argument);
  } steps[] = {
    { "size:", resize },
    { "style:", set_style },
    { "open:", tailor_test_window_open },
    { "page:", tailor_window_show_page },
    { "set:", set },
    { "run:", run },
    { "calibrate:", calibrate },
    { "action:", activate },
    { "round:", show_round },
    { "person:", select_person },
    { "item:", select_item },
    { "press:", tailor_test_press_button },
    { "choose:", choose_file },
    { "sh:", shell },
    { "shot:", save_picture },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (g_str_has_prefix (step, steps[i].prefix))
      {
        steps[i].take (window, step + strlen (steps[i].prefix));
        tailor_test_window_wait (window);
        return TRUE;
      }

  return FALSE;
}

int
main (int argc, char **argv)
{
  TailorWindow *window;

  g_set_prgname ("tailor");
  tailor_test_start_application ();
  window = tailor_test_window_new ();

  for (int i = 1; i < argc; i++)
    if (!take_step (window, argv[i]))
      {
        g_printerr ("Unknown step: %s\n", argv[i]);
        return EXIT_FAILURE;
      }

  return EXIT_SUCCESS;
}
