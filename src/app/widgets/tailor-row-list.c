#include "app/widgets/tailor-row-list.h"

#include <math.h>

#include "app/widgets/tailor-row-wheel.h"

struct _TailorRowList
{
  GtkBox parent_instance;

  GtkWidget *rows;
  GtkWidget *scrollbar;
  GtkAdjustment *adjustment; /* In rows. */

  const TailorRowKind *kind;
  gpointer owner;
  guint n_rows;
};

G_DEFINE_FINAL_TYPE (TailorRowList, tailor_row_list, GTK_TYPE_BOX)

static gsize
get_first (TailorRowList *self)
{
  return (gsize) round (gtk_adjustment_get_value (self->adjustment));
}

static void
fill_rows (TailorRowList *self)
{
  gsize place = get_first (self);

  for (GtkWidget *row = gtk_widget_get_first_child (self->rows); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    self->kind->fill (self->owner, row, place++);
}

static gboolean
scroll_cb (TailorRowList *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
  return tailor_row_wheel_turn (self->adjustment, scroll, dy,
                                gtk_widget_get_height (self->rows) / (int) MAX (self->n_rows, 1));
}

/* The arrows move the focus from row to row, and scroll where it would leave the list. */
static gboolean
key_cb (TailorRowList *self, guint key)
{
  GtkWidget *focused = gtk_widget_get_focus_child (self->rows);
  const double before = gtk_adjustment_get_value (self->adjustment);
  double step = 0;

  if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    step = key == GDK_KEY_Page_Up ? -(double) self->n_rows : self->n_rows;
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    step = key == GDK_KEY_Home ? -G_MAXINT : G_MAXINT;
  else if (key == GDK_KEY_Up && focused == gtk_widget_get_first_child (self->rows))
    step = -1;
  else if (key == GDK_KEY_Down && focused == gtk_widget_get_last_child (self->rows))
    step = 1;
  gtk_adjustment_set_value (self->adjustment, before + step);

  return gtk_adjustment_get_value (self->adjustment) != before;
}

static void
tailor_row_list_class_init (TailorRowListClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "rowlist");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
tailor_row_list_init (TailorRowList *self)
{
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  self->rows = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE,
                             "valign", GTK_ALIGN_START, NULL);
  self->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, self->adjustment);
  gtk_box_append (GTK_BOX (self), self->rows);
  gtk_box_append (GTK_BOX (self), self->scrollbar);

  g_signal_connect_swapped (self->adjustment, "value-changed", G_CALLBACK (fill_rows), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (scroll_cb), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_cb), self);
  gtk_widget_add_controller (self->rows, scroll);
  gtk_widget_add_controller (self->rows, keys);
}

void
tailor_row_list_set_kind (TailorRowList *self, const TailorRowKind *kind, gpointer owner)
{
  self->kind = kind;
  self->owner = owner;
}

void
tailor_row_list_show (TailorRowList *self, gsize length)
{
  const guint n_rows = MIN (length, self->kind->n_in_view);

  for (; self->n_rows > n_rows; self->n_rows--)
    gtk_box_remove (GTK_BOX (self->rows), gtk_widget_get_last_child (self->rows));
  for (; self->n_rows < n_rows; self->n_rows++)
    gtk_box_append (GTK_BOX (self->rows), self->kind->make (self->owner));
  gtk_adjustment_configure (self->adjustment, gtk_adjustment_get_value (self->adjustment), 0,
                            length, 1, n_rows, n_rows);
  gtk_widget_set_visible (self->scrollbar, length > n_rows);
  fill_rows (self);
}

gsize
tailor_row_list_get_place (TailorRowList *self, GtkWidget *widget)
{
  gsize place = get_first (self);

  for (GtkWidget *row = gtk_widget_get_first_child (self->rows);
       row != widget && !gtk_widget_is_ancestor (widget, row);
       row = gtk_widget_get_next_sibling (row))
    place++;

  return place;
}
