/* What pointer, touch and keys do to a figure. The wheel alone is left to the page. */

#include "app/widgets/tailor-figure-area-private.h"

#include <math.h>

#define DRAG_THRESHOLD 4
#define WHEEL_FACTOR 1.25
#define PIXELS_PER_NOTCH 30
#define KEY_PAN 0.15
#define KEY_STEPS 50

static void
leave_cb (TailorFigureArea *self)
{
  tailor_figure_area_point_at (self, NAN, NAN);
}

static gboolean
scroll_cb (TailorFigureArea *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
  if (!(gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (scroll))
        & GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;

  if (gtk_event_controller_scroll_get_unit (scroll) == GDK_SCROLL_UNIT_SURFACE)
    dy /= PIXELS_PER_NOTCH;
  tailor_figure_area_magnify (self, pow (WHEEL_FACTOR, -dy));

  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (TailorFigureArea *self, GdkEventSequence *sequence, GtkGesture *pinch)
{
  double x, y;

  self->pinch_scale = 1;
  if (gtk_gesture_get_bounding_box_center (pinch, &x, &y))
    tailor_figure_area_point_at (self, x, y);
}

static void
pinch_cb (TailorFigureArea *self, double scale)
{
  tailor_figure_area_magnify (self, scale / self->pinch_scale);
  self->pinch_scale = scale;
}

static void
drag_begin_cb (TailorFigureArea *self)
{
  self->dragged = FALSE;
  self->drag_zoom = self->zoom;
}

static void
drag_cb (TailorFigureArea *self, double dx, double dy)
{
  TailorZoom zoom = self->drag_zoom;
  cairo_rectangle_t area;

  self->dragged |= hypot (dx, dy) > DRAG_THRESHOLD;
  if (!self->dragged || !tailor_zoom_is_active (&zoom) || self->scene == NULL)
    return;

  area = tailor_scene_get_area (self->scene, zoom.panel);
  tailor_zoom_pan (&zoom, -dx / area.width, dy / area.height);
  tailor_figure_area_set_zoom (self, &zoom);
}

static void
released_cb (TailorFigureArea *self, int n_presses, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (self->dragged)
    return;

  tailor_figure_area_point_at (self, x, y);
  if (n_presses == 2)
    tailor_figure_area_magnify (self, tailor_figure_area_is_zoomed (self) ? 0 : 3);
  else
    tailor_figure_area_activate_hit (self);
}

/* The arrows pan a zoomed panel, and otherwise move the read-out. */
static gboolean
move (TailorFigureArea *self, int dx, int dy)
{
  double width = gtk_widget_get_width (GTK_WIDGET (self));
  double height = gtk_widget_get_height (GTK_WIDGET (self));
  double x = self->pointing ? self->pointer_x : width / 2;
  double y = self->pointing ? self->pointer_y : height / 2;
  TailorZoom zoom = self->zoom;

  if (tailor_zoom_is_active (&zoom))
    {
      tailor_zoom_pan (&zoom, dx * KEY_PAN, -dy * KEY_PAN);
      tailor_figure_area_set_zoom (self, &zoom);
    }
  else
    tailor_figure_area_point_at (self, CLAMP (x + dx * width / KEY_STEPS, 0, width),
                                 CLAMP (y + dy * height / KEY_STEPS, 0, height));

  return GDK_EVENT_STOP;
}

static gboolean
key_cb (TailorFigureArea *self, guint key, guint code, GdkModifierType state)
{
  if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;

  switch (key)
    {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      return move (self, key == GDK_KEY_Left ? -1 : 1, 0);
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      return move (self, 0, key == GDK_KEY_Up ? -1 : 1);
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
      return tailor_figure_area_activate_hit (self);
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

static GObject *
add (TailorFigureArea *self, gpointer controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);

  return controller;
}

void
tailor_figure_area_add_controllers (TailorFigureArea *self)
{
  GObject *motion = add (self, gtk_event_controller_motion_new (), "motion",
                         G_CALLBACK (tailor_figure_area_point_at));
  GObject *pinch = add (self, gtk_gesture_zoom_new (), "scale-changed", G_CALLBACK (pinch_cb));
  GObject *drag = add (self, gtk_gesture_drag_new (), "drag-update", G_CALLBACK (drag_cb));

  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (pinch_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  add (self, gtk_gesture_click_new (), "released", G_CALLBACK (released_cb));
  add (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
       G_CALLBACK (scroll_cb));
  add (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (key_cb));
  add (self, gtk_event_controller_focus_new (), "leave", G_CALLBACK (leave_cb));
}
