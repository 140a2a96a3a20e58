/* The view's pointer, touch and keyboard handling. */

#include <glib/gi18n.h>
#include <math.h>

#include "app/supermatrix/tailor-matrix-view-private.h"

#define WHEEL_ZOOM 1.35
/* The distance on a touchpad that counts as one notch of a wheel. */
#define TOUCHPAD_NOTCH 30
/* Shift or Ctrl with an arrow goes this share of the view. */
#define STRIDE 0.1

static gboolean
pick_cell (const TailorMatrixLayout *layout, double x, double y, TailorCell *cell)
{
  return tailor_matrix_layout_pick (layout, TAILOR_MATRIX_ROWS, y, &cell->row)
         && tailor_matrix_layout_pick (layout, TAILOR_MATRIX_COLUMNS, x, &cell->column);
}

static gboolean
pick_label (const TailorMatrixLayout *layout, double x, double y, TailorElement *element)
{
  const double point[TAILOR_N_MATRIX_AXES] = { y, x };

  for (TailorMatrixAxis axis = 0; axis < TAILOR_N_MATRIX_AXES; axis++)
    {
      const double depth = layout->area[!axis].start - point[!axis];

      if (depth > 0 && depth < tailor_matrix_layout_get_margin (layout))
        return tailor_matrix_layout_pick (layout, axis, point[axis], element);
    }

  return FALSE;
}

static void
zoom_at (TailorMatrixView *self, double factor, const double anchor[TAILOR_N_MATRIX_AXES])
{
  TailorMatrixLayout layout = self->layout;

  tailor_matrix_layout_zoom (&layout, factor, anchor);
  tailor_matrix_view_move (self, &layout);
}

static void
pan (TailorMatrixView *self, TailorViewport from, double dx, double dy)
{
  TailorMatrixLayout layout = self->layout;

  from.scroll[TAILOR_MATRIX_COLUMNS] += dx;
  from.scroll[TAILOR_MATRIX_ROWS] += dy;
  tailor_matrix_layout_set_viewport (&layout, &from);
  tailor_matrix_view_move (self, &layout);
}

static void
released_cb (TailorMatrixView *self, int n_presses, double x, double y)
{
  const TailorMatrixLayout *layout = tailor_matrix_view_get_layout (self);
  TailorElement element;
  TailorCell cell;

  if (layout == NULL)
    return;

  if (pick_cell (layout, x, y, &cell))
    {
      g_signal_emit_by_name (self, "cell-chosen", &cell);
      if (n_presses == 2)
        tailor_matrix_view_zoom_to (self, &cell);
    }
  else if (pick_label (layout, x, y, &element))
    g_signal_emit_by_name (self, "element-chosen", &element);
  else
    g_signal_emit_by_name (self, "cell-chosen", NULL);
}

static void
drag_begin_cb (TailorMatrixView *self)
{
  self->grabbed = self->layout.viewport;
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
drag_update_cb (TailorMatrixView *self, double dx, double dy, GtkGesture *gesture)
{
  if (tailor_matrix_view_get_layout (self) == NULL
      || (gtk_widget_get_cursor (GTK_WIDGET (self)) == NULL
          && !gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, dx, dy)))
    return;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), "grabbing");
  if (self->grabbed.cell == self->layout.viewport.cell)
    pan (self, self->grabbed, -dx, -dy);
}

static void
drag_end_cb (TailorMatrixView *self)
{
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
}

static void
motion_cb (TailorMatrixView *self, double x, double y)
{
  self->pointer[TAILOR_MATRIX_COLUMNS] = x;
  self->pointer[TAILOR_MATRIX_ROWS] = y;
}

/* As on a map: a wheel zooms, and two fingers pan unless Ctrl is held. */
static gboolean
scroll_cb (TailorMatrixView *self, double dx, double dy, GtkEventController *controller)
{
  const gboolean is_wheel =
      gtk_event_controller_scroll_get_unit (GTK_EVENT_CONTROLLER_SCROLL (controller))
      == GDK_SCROLL_UNIT_WHEEL;

  if (tailor_matrix_view_get_layout (self) == NULL)
    return GDK_EVENT_PROPAGATE;

  if (is_wheel || (gtk_event_controller_get_current_event_state (controller) & GDK_CONTROL_MASK))
    zoom_at (self, pow (WHEEL_ZOOM, is_wheel ? -dy : -dy / TOUCHPAD_NOTCH), self->pointer);
  else
    pan (self, self->layout.viewport, dx, dy);

  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (TailorMatrixView *self)
{
  self->pinch = 1;
}

static void
pinch_cb (TailorMatrixView *self, double scale, GtkGesture *gesture)
{
  double anchor[TAILOR_N_MATRIX_AXES];

  if (tailor_matrix_view_get_layout (self) != NULL
      && gtk_gesture_get_bounding_box_center (gesture, &anchor[TAILOR_MATRIX_COLUMNS],
                                              &anchor[TAILOR_MATRIX_ROWS]))
    zoom_at (self, scale / self->pinch, anchor);
  self->pinch = scale;
}

static void
choose (TailorMatrixView *self, TailorCell cell)
{
  TailorMatrixLayout layout = self->layout;

  tailor_matrix_layout_reveal (&layout, TAILOR_MATRIX_ROWS, cell.row);
  tailor_matrix_layout_reveal (&layout, TAILOR_MATRIX_COLUMNS, cell.column);
  tailor_matrix_view_move (self, &layout);
  g_signal_emit_by_name (self, "cell-chosen", &cell);
}

/* The first element in view, of the persons if any is and @persons asks for them. */
static TailorElement
get_first_in_view (const TailorMatrixLayout *layout, TailorMatrixAxis axis, gboolean persons)
{
  TailorSide side = persons ? TAILOR_SIDE_PERSONS : TAILOR_SIDE_ITEMS;

  if (tailor_matrix_layout_get_span (layout, axis, side, 0).n == 0)
    side = !side;

  return (TailorElement){
    side, layout->matrix->order[side][tailor_matrix_layout_get_span (layout, axis, side, 0).first]
  };
}

/* By @share of the view, and at least one cell. The first move only brings up the cursor. */
static void
move_cursor (TailorMatrixView *self, TailorMatrixAxis axis, double share)
{
  const TailorMatrixLayout *layout = &self->layout;
  TailorCell cell = { self->has_selection ? self->selection
                                          : get_first_in_view (layout, TAILOR_MATRIX_ROWS, TRUE),
                      get_first_in_view (layout, TAILOR_MATRIX_COLUMNS, FALSE) };
  TailorElement *moved = axis == TAILOR_MATRIX_ROWS ? &cell.row : &cell.column;

  if (self->explanation != NULL)
    {
      double steps;

      cell = self->explanation->cell;
      steps = fabs (share) * (layout->area[axis].end - layout->area[axis].start)
              / layout->cells[moved->side];
      *moved = tailor_supermatrix_get_element (
          self->matrix, CLAMP (tailor_supermatrix_get_position (self->matrix, *moved)
                                   + copysign (MAX (floor (steps), 1), share),
                               0, tailor_supermatrix_get_size (self->matrix) - 1));
    }
  choose (self, cell);
}

static gboolean
press_motion_key (TailorMatrixView *self, guint key, GdkModifierType modifiers)
{
  static const struct
  {
    guint key;
    TailorMatrixAxis axis;
    double share; /* A zero of either sign is one cell. */
  } motions[] = {
    { GDK_KEY_Up, TAILOR_MATRIX_ROWS, -0.0 },
    { GDK_KEY_Down, TAILOR_MATRIX_ROWS, 0.0 },
    { GDK_KEY_Left, TAILOR_MATRIX_COLUMNS, -0.0 },
    { GDK_KEY_Right, TAILOR_MATRIX_COLUMNS, 0.0 },
    { GDK_KEY_Page_Up, TAILOR_MATRIX_ROWS, -0.9 },
    { GDK_KEY_Page_Down, TAILOR_MATRIX_ROWS, 0.9 },
    { GDK_KEY_Home, TAILOR_MATRIX_COLUMNS, -G_MAXINT },
    { GDK_KEY_End, TAILOR_MATRIX_COLUMNS, G_MAXINT },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (motions); i++)
    if (motions[i].key == key)
      {
        const TailorMatrixAxis axis = motions[i].axis;
        const double share = motions[i].share == 0 && modifiers != 0
                                 ? copysign (STRIDE, motions[i].share)
                                 : motions[i].share;
        const double distance =
            share * (self->layout.area[axis].end - self->layout.area[axis].start);

        if (modifiers & GDK_SHIFT_MASK)
          pan (self, self->layout.viewport, axis == TAILOR_MATRIX_COLUMNS ? distance : 0,
               axis == TAILOR_MATRIX_ROWS ? distance : 0);
        else
          move_cursor (self, axis, share);
        return GDK_EVENT_STOP;
      }

  return GDK_EVENT_PROPAGATE;
}

static gboolean
key_pressed_cb (TailorMatrixView *self, guint key, guint keycode, GdkModifierType state)
{
  const GdkModifierType modifiers = state & gtk_accelerator_get_default_mod_mask ();
  TailorCell cell;

  if (tailor_matrix_view_get_layout (self) == NULL || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (press_motion_key (self, key, modifiers))
    return GDK_EVENT_STOP;
  if (self->explanation == NULL || modifiers != 0)
    return GDK_EVENT_PROPAGATE;

  cell = self->explanation->cell;
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    tailor_matrix_view_zoom_to (self, &cell);
  else if (key == GDK_KEY_m)
    choose (self, (TailorCell){ cell.column, cell.row });
  else if (key == GDK_KEY_Escape)
    g_signal_emit_by_name (self, "cell-chosen", NULL);
  else
    return GDK_EVENT_PROPAGATE;

  return GDK_EVENT_STOP;
}

static gboolean
query_tooltip_cb (TailorMatrixView *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const TailorMatrixLayout *layout = tailor_matrix_view_get_layout (self);
  g_autofree char *text = NULL;
  TailorElement element;
  TailorCell cell;

  if (layout == NULL || by_keyboard)
    return FALSE;

  if (pick_cell (layout, x, y, &cell))
    /* Translators: a row, a column and the number in their cell. */
    text = g_strdup_printf (_ ("%s against %s: %u"),
                            tailor_supermatrix_get_label (self->matrix, cell.row),
                            tailor_supermatrix_get_label (self->matrix, cell.column),
                            tailor_matrix_read_cell (self->matrix, &cell).value);
  else if (pick_label (layout, x, y, &element))
    text = g_strdup (tailor_supermatrix_get_label (self->matrix, element));
  gtk_tooltip_set_text (tooltip, text);

  return text != NULL;
}

static gpointer
add (TailorMatrixView *self, gpointer controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);

  return controller;
}

void
tailor_matrix_view_add_controllers (TailorMatrixView *self)
{
  GtkGesture *drag = add (self, gtk_gesture_drag_new (), "drag-begin", G_CALLBACK (drag_begin_cb));
  GtkGesture *pinch = add (self, gtk_gesture_zoom_new (), "begin", G_CALLBACK (pinch_begin_cb));

  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);
  add (self, gtk_gesture_click_new (), "released", G_CALLBACK (released_cb));
  add (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (motion_cb));
  add (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
       G_CALLBACK (scroll_cb));
  add (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (key_pressed_cb));

  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (query_tooltip_cb), NULL);
}
