#include "app/widgets/tailor-table-pager.h"

#include <math.h>

#define USUAL_ROWS 12
#define LEAST_ROWS 3
#define ROWS_PER_NOTCH 3
#define FOOT 6 /* Room for the scrollbar that runs across. */

struct _TailorTablePager
{
  GtkWidget parent_instance;

  TailorTableModel *model;
  GtkWidget *view;
  GtkWidget *scrolled; /* Scrolls across only. */
  GtkWidget *scrollbar;
  GtkAdjustment *adjustment; /* In rows. */
  gsize n_rows;
  int n_fitting;
  guint refit_id;
};

static guint move_selection_signal;

G_DEFINE_FINAL_TYPE (TailorTablePager, tailor_table_pager, GTK_TYPE_WIDGET)

/* A column view holds its header and then its list of rows. */
static GtkWidget *
get_row_widget (TailorTablePager *self, gsize position)
{
  GtkWidget *row = gtk_widget_get_first_child (gtk_widget_get_last_child (self->view));

  for (; row != NULL && position > 0; position--)
    row = gtk_widget_get_next_sibling (row);

  return row;
}

static int
measure_widget (GtkWidget *widget, GtkOrientation orientation)
{
  int natural = 0;

  if (widget != NULL)
    gtk_widget_measure (widget, orientation, -1, NULL, &natural, NULL, NULL);

  return natural;
}

static int
get_header_height (TailorTablePager *self)
{
  return measure_widget (gtk_widget_get_first_child (self->view), GTK_ORIENTATION_VERTICAL);
}

static int
get_row_height (TailorTablePager *self)
{
  return measure_widget (get_row_widget (self, 0), GTK_ORIENTATION_VERTICAL);
}

static void
move_window (TailorTablePager *self)
{
  tailor_table_model_set_window (self->model, round (gtk_adjustment_get_value (self->adjustment)),
                                 self->n_fitting);
}

static void
configure (TailorTablePager *self)
{
  gsize n_rows = tailor_table_model_get_n_rows (self->model);

  if (n_rows == self->n_rows && self->n_fitting == gtk_adjustment_get_page_size (self->adjustment))
    return;

  self->n_rows = n_rows;
  gtk_adjustment_configure (self->adjustment, gtk_adjustment_get_value (self->adjustment), 0,
                            fmax (n_rows, self->n_fitting), 1, self->n_fitting, self->n_fitting);
  gtk_widget_set_visible (self->scrollbar, n_rows > (gsize) self->n_fitting);
  gtk_widget_queue_resize (GTK_WIDGET (self));
  move_window (self);
}

static void
refit_cb (gpointer data)
{
  TailorTablePager *self = data;

  self->refit_id = 0;
  configure (self);
}

static void
tailor_table_pager_measure (GtkWidget *widget,
                            GtkOrientation orientation,
                            int for_size,
                            int *minimum,
                            int *natural,
                            int *minimum_baseline,
                            int *natural_baseline)
{
  TailorTablePager *self = TAILOR_TABLE_PAGER (widget);
  gsize n_rows = tailor_table_model_get_n_rows (self->model);

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      gtk_widget_measure (self->scrolled, orientation, -1, minimum, natural, NULL, NULL);
      *minimum += measure_widget (self->scrollbar, orientation);
      *natural += measure_widget (self->scrollbar, orientation);
      return;
    }

  *minimum = get_header_height (self) + FOOT + MIN (n_rows, LEAST_ROWS) * get_row_height (self);
  *natural = get_header_height (self) + FOOT + MIN (n_rows, USUAL_ROWS) * get_row_height (self);
}

static void
tailor_table_pager_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TailorTablePager *self = TAILOR_TABLE_PAGER (widget);
  int header = get_header_height (self), row = get_row_height (self), least;
  int bar = measure_widget (self->scrollbar, GTK_ORIENTATION_HORIZONTAL);
  gboolean mirrored = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  int n_rows = MIN (tailor_table_model_get_n_rows (self->model), G_MAXINT);
  int n_fitting = row > 0 ? MAX ((height - header - FOOT) / row, 1) : USUAL_ROWS;

  gtk_widget_measure (self->scrolled, GTK_ORIENTATION_VERTICAL, -1, &least, NULL, NULL, NULL);
  gtk_widget_size_allocate (
      self->scrolled, &(GtkAllocation){ mirrored * bar, 0, width - bar, MAX (height, least) }, -1);
  if (bar > 0)
    gtk_widget_size_allocate (
        self->scrollbar,
        &(GtkAllocation){
            mirrored ? 0 : width - bar, header, bar,
            MAX (height - header, measure_widget (self->scrollbar, GTK_ORIENTATION_VERTICAL)) },
        -1);

  /* A short table that grows will be given more room. Widgets must not be made during layout. */
  self->n_fitting = n_fitting >= n_rows ? MAX (n_fitting, USUAL_ROWS) : n_fitting;
  if (self->n_fitting != gtk_adjustment_get_page_size (self->adjustment) && self->refit_id == 0)
    self->refit_id = g_idle_add_once (refit_cb, self);
}

/* At either end the wheel is left to the page. */
static gboolean
scroll_cb (TailorTablePager *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
  double before = gtk_adjustment_get_value (self->adjustment);
  double rows = gtk_event_controller_scroll_get_unit (scroll) == GDK_SCROLL_UNIT_SURFACE
                    ? 2 * dy / MAX (get_row_height (self), 1)
                    : dy * ROWS_PER_NOTCH;

  if (fabs (dx) > fabs (dy)
      || gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (scroll))
             & GDK_SHIFT_MASK)
    return GDK_EVENT_PROPAGATE;

  gtk_adjustment_set_value (self->adjustment, before + rows);

  return gtk_adjustment_get_value (self->adjustment) != before;
}

static gboolean
key_cb (TailorTablePager *self, guint key, guint code, GdkModifierType state)
{
  const struct
  {
    guint key;
    int rows;
  } moves[] = {
    { GDK_KEY_Up, -1 },
    { GDK_KEY_Down, 1 },
    { GDK_KEY_Page_Up, -self->n_fitting },
    { GDK_KEY_Page_Down, self->n_fitting },
    { GDK_KEY_Home, -G_MAXINT },
    { GDK_KEY_End, G_MAXINT },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (moves) && !(state & (GDK_CONTROL_MASK | GDK_ALT_MASK)); i++)
    if (moves[i].key == key)
      {
        g_signal_emit (self, move_selection_signal, 0, moves[i].rows);
        return GDK_EVENT_STOP;
      }

  return GDK_EVENT_PROPAGATE;
}

static void
tailor_table_pager_dispose (GObject *object)
{
  TailorTablePager *self = TAILOR_TABLE_PAGER (object);

  g_clear_handle_id (&self->refit_id, g_source_remove);
  g_clear_pointer (&self->scrolled, gtk_widget_unparent);
  g_clear_pointer (&self->scrollbar, gtk_widget_unparent);
  g_clear_object (&self->model);

  G_OBJECT_CLASS (tailor_table_pager_parent_class)->dispose (object);
}

static void
tailor_table_pager_class_init (TailorTablePagerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_table_pager_dispose;
  widget_class->measure = tailor_table_pager_measure;
  widget_class->size_allocate = tailor_table_pager_size_allocate;
  move_selection_signal =
      g_signal_new ("move-selection", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, G_TYPE_INT);
}

static void
capture (TailorTablePager *self,
         GtkEventController *controller,
         const char *signal,
         GCallback callback)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (self->scrolled, controller);
}

static void
tailor_table_pager_init (TailorTablePager *self)
{
  self->n_fitting = USUAL_ROWS;
  self->adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  self->scrolled =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy", GTK_POLICY_NEVER, NULL);
  self->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, self->adjustment);
  gtk_widget_set_parent (self->scrolled, GTK_WIDGET (self));
  gtk_widget_set_parent (self->scrollbar, GTK_WIDGET (self));
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  g_signal_connect_swapped (self->adjustment, "value-changed", G_CALLBACK (move_window), self);
  capture (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
           G_CALLBACK (scroll_cb));
  capture (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (key_cb));
}

GtkWidget *
tailor_table_pager_new (GtkColumnView *view, TailorTableModel *model)
{
  TailorTablePager *self = g_object_new (TAILOR_TYPE_TABLE_PAGER, "vexpand", TRUE, NULL);

  self->view = GTK_WIDGET (view);
  self->model = g_object_ref (model);
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (self->scrolled), self->view);
  g_signal_connect_object (model, "cells-changed", G_CALLBACK (configure), self, G_CONNECT_SWAPPED);
  configure (self);

  return GTK_WIDGET (self);
}

void
tailor_table_pager_reveal (TailorTablePager *self, gsize rank, gboolean take_focus)
{
  GtkWidget *row;

  gtk_adjustment_clamp_page (self->adjustment, rank, rank + 1);
  row = get_row_widget (self, rank - tailor_table_model_get_first (self->model));
  if (take_focus && row != NULL)
    gtk_widget_grab_focus (row);
}
