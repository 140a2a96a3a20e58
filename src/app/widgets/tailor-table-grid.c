#include "app/widgets/tailor-table-grid.h"

#include <math.h>

#include "app/widgets/tailor-row-wheel.h"
#include "app/widgets/tailor-table-order.h"

#define USUAL_ROWS 12
#define LEAST_ROWS 3
#define FOOT 6 /* Room for the scrollbar that runs across. */

struct _TailorTableGrid
{
  GtkWidget parent_instance;

  GtkWidget *scrolled; /* Scrolls across only. */
  TailorTableHeader *header;
  GtkListBox *list;
  GtkWidget *scrollbar;
  GtkAdjustment *adjustment; /* In rows. */

  TailorTableOrder *order;
  int n_fitting; /* The rows that there is room for. */
  int n_shown;   /* Those that have widgets. */
  guint refit_id;
  gssize selected;
  gboolean marking; /* The list's selection is being changed, and not by the user. */
};

static guint row_selected_signal;
static guint row_activated_signal;

G_DEFINE_FINAL_TYPE (TailorTableGrid, tailor_table_grid, GTK_TYPE_WIDGET)

/* The rank of the top row in view. */
static gsize
get_first (TailorTableGrid *self)
{
  return (gsize) round (gtk_adjustment_get_value (self->adjustment));
}

/* Returns: (nullable): the widget that shows the row of @rank. */
static GtkListBoxRow *
find_widget (TailorTableGrid *self, gssize rank)
{
  const gssize position = rank - (gssize) get_first (self);

  if (rank < 0 || position < 0 || position >= self->n_shown)
    return NULL;

  return gtk_list_box_get_row_at_index (self->list, (int) position);
}

static gssize
get_row_of (TailorTableGrid *self, GtkListBoxRow *widget)
{
  return tailor_table_order_get_row (self->order,
                                     get_first (self) + gtk_list_box_row_get_index (widget));
}

static void
mark_selection (TailorTableGrid *self)
{
  self->marking = TRUE;
  gtk_list_box_select_row (
      self->list, find_widget (self, tailor_table_order_get_rank (self->order, self->selected)));
  self->marking = FALSE;
}

static void
fill_rows (TailorTableGrid *self)
{
  for (int position = 0; position < self->n_shown; position++)
    {
      GtkWidget *cells =
          gtk_list_box_row_get_child (gtk_list_box_get_row_at_index (self->list, position));
      gsize column = 0;

      for (GtkWidget *cell = gtk_widget_get_first_child (cells); cell != NULL;
           cell = gtk_widget_get_next_sibling (cell), column++)
        {
          g_autofree char *text =
              tailor_table_order_format (self->order, get_first (self) + position, column);

          tailor_table_header_fill_cell (self->header, column, GTK_INSCRIPTION (cell), text);
        }
    }
  mark_selection (self);
}

static void
set_n_shown (TailorTableGrid *self, int n)
{
  self->marking = TRUE;
  for (; self->n_shown > n; self->n_shown--)
    gtk_list_box_remove (
        self->list, GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, self->n_shown - 1)));
  for (; self->n_shown < n; self->n_shown++)
    gtk_list_box_append (self->list, tailor_table_header_new_cells (self->header));
  self->marking = FALSE;
}

static void
update (TailorTableGrid *self)
{
  const gsize n_rows = tailor_table_order_get_n_rows (self->order);

  set_n_shown (self, (int) MIN (n_rows, (gsize) self->n_fitting));
  gtk_adjustment_configure (self->adjustment, gtk_adjustment_get_value (self->adjustment), 0,
                            fmax (n_rows, self->n_fitting), 1, self->n_fitting, self->n_fitting);
  gtk_widget_set_visible (self->scrollbar, n_rows > (gsize) self->n_fitting);
  fill_rows (self);
}

static void
refit_cb (gpointer data)
{
  TailorTableGrid *self = data;

  self->refit_id = 0;
  update (self);
}

static void
reveal (TailorTableGrid *self, gsize rank)
{
  gtk_adjustment_clamp_page (self->adjustment, rank, rank + 1);
}

static void
select_for_user (TailorTableGrid *self, gssize row)
{
  if (row < 0 || row == self->selected)
    return;

  self->selected = row;
  mark_selection (self);
  g_signal_emit (self, row_selected_signal, 0, (guint) row);
}

static void
row_selected_cb (TailorTableGrid *self, GtkListBoxRow *widget)
{
  if (widget != NULL && !self->marking)
    select_for_user (self, get_row_of (self, widget));
}

static void
row_activated_cb (TailorTableGrid *self, GtkListBoxRow *widget)
{
  g_signal_emit (self, row_activated_signal, 0, (guint) get_row_of (self, widget));
}

static void
sort_cb (TailorTableGrid *self, guint column, gboolean descending)
{
  tailor_table_order_sort (self->order, column, descending);
  reveal (self, 0);
}

static int
measure_widget (gpointer widget, GtkOrientation orientation)
{
  int natural = 0;

  if (widget != NULL)
    gtk_widget_measure (widget, orientation, -1, NULL, &natural, NULL, NULL);

  return natural;
}

static int
get_row_height (TailorTableGrid *self)
{
  return measure_widget (gtk_list_box_get_row_at_index (self->list, 0), GTK_ORIENTATION_VERTICAL);
}

static void
tailor_table_grid_measure (GtkWidget *widget,
                           GtkOrientation orientation,
                           int for_size,
                           int *minimum,
                           int *natural,
                           int *minimum_baseline,
                           int *natural_baseline)
{
  TailorTableGrid *self = TAILOR_TABLE_GRID (widget);
  const gsize n_rows = tailor_table_order_get_n_rows (self->order);
  int frame;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      gtk_widget_measure (self->scrolled, orientation, -1, minimum, natural, NULL, NULL);
      *minimum += measure_widget (self->scrollbar, orientation);
      *natural += measure_widget (self->scrollbar, orientation);
      return;
    }

  frame = measure_widget (self->header, orientation) + FOOT;
  *minimum = frame + (int) MIN (n_rows, LEAST_ROWS) * get_row_height (self);
  *natural = frame + (int) MIN (n_rows, USUAL_ROWS) * get_row_height (self);
}

/* Widgets must not be made during layout, so the rows follow a moment later. */
static void
fit_rows (TailorTableGrid *self, int room)
{
  const int row_height = get_row_height (self);

  self->n_fitting = row_height > 0 ? MAX (room / row_height, 1) : USUAL_ROWS;
  /* A short table that grows will be given more room. */
  if ((gsize) self->n_fitting >= tailor_table_order_get_n_rows (self->order))
    self->n_fitting = MAX (self->n_fitting, USUAL_ROWS);
  if (self->n_fitting != gtk_adjustment_get_page_size (self->adjustment) && self->refit_id == 0)
    self->refit_id = g_idle_add_once (refit_cb, self);
}

static void
tailor_table_grid_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TailorTableGrid *self = TAILOR_TABLE_GRID (widget);
  const gboolean mirrored = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  const int header_height = measure_widget (self->header, GTK_ORIENTATION_VERTICAL);
  const int bar_width = measure_widget (self->scrollbar, GTK_ORIENTATION_HORIZONTAL);
  GtkAllocation cells = { .x = mirrored ? bar_width : 0, .width = width - bar_width };
  const GtkAllocation bar = {
    .x = mirrored ? 0 : width - bar_width,
    .y = header_height,
    .width = bar_width,
    .height =
        MAX (height - header_height, measure_widget (self->scrollbar, GTK_ORIENTATION_VERTICAL)),
  };

  gtk_widget_measure (self->scrolled, GTK_ORIENTATION_VERTICAL, -1, &cells.height, NULL, NULL,
                      NULL);
  cells.height = MAX (cells.height, height);
  gtk_widget_size_allocate (self->scrolled, &cells, -1);
  if (bar_width > 0)
    gtk_widget_size_allocate (self->scrollbar, &bar, -1);

  fit_rows (self, height - header_height - FOOT);
}

static gboolean
scroll_cb (TailorTableGrid *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
  const GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (scroll));

  if (fabs (dx) > fabs (dy) || (state & GDK_SHIFT_MASK))
    return GDK_EVENT_PROPAGATE;

  return tailor_row_wheel_turn (self->adjustment, scroll, dy, get_row_height (self));
}

static void
move_selection (TailorTableGrid *self, int n_rows)
{
  const gssize last = (gssize) tailor_table_order_get_n_rows (self->order) - 1;
  const gssize wanted = tailor_table_order_get_rank (self->order, self->selected) + n_rows;
  const gssize rank = MAX (MIN (wanted, last), 0);

  reveal (self, rank);
  select_for_user (self, tailor_table_order_get_row (self->order, rank));
  if (find_widget (self, rank) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (find_widget (self, rank)));
}

static gboolean
key_cb (TailorTableGrid *self, guint key, guint code, GdkModifierType state)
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

  if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;

  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    if (moves[i].key == key)
      {
        move_selection (self, moves[i].rows);
        return GDK_EVENT_STOP;
      }

  return GDK_EVENT_PROPAGATE;
}

static void
tailor_table_grid_dispose (GObject *object)
{
  TailorTableGrid *self = TAILOR_TABLE_GRID (object);

  self->marking = TRUE;
  g_clear_handle_id (&self->refit_id, g_source_remove);
  g_clear_pointer (&self->scrolled, gtk_widget_unparent);
  g_clear_pointer (&self->scrollbar, gtk_widget_unparent);
  g_clear_object (&self->order);

  G_OBJECT_CLASS (tailor_table_grid_parent_class)->dispose (object);
}

static void
tailor_table_grid_class_init (TailorTableGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_table_grid_dispose;
  widget_class->measure = tailor_table_grid_measure;
  widget_class->size_allocate = tailor_table_grid_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "tablegrid");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);

  row_selected_signal = g_signal_new ("row-selected", TAILOR_TYPE_TABLE_GRID, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  row_activated_signal = g_signal_new ("row-activated", TAILOR_TYPE_TABLE_GRID, G_SIGNAL_RUN_LAST,
                                       0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
capture (TailorTableGrid *self,
         GtkEventController *controller,
         const char *signal,
         GCallback callback)
{
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (self->scrolled, controller);
}

static void
tailor_table_grid_init (TailorTableGrid *self)
{
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->selected = -1;
  self->n_fitting = USUAL_ROWS;
  self->order = g_object_new (TAILOR_TYPE_TABLE_ORDER, NULL);
  self->adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  self->header = g_object_new (TAILOR_TYPE_TABLE_HEADER, NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "activate-on-single-click", FALSE, NULL);
  gtk_box_append (GTK_BOX (content), GTK_WIDGET (self->header));
  gtk_box_append (GTK_BOX (content), GTK_WIDGET (self->list));

  self->scrolled = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy", GTK_POLICY_NEVER,
                                 "child", content, NULL);
  self->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, self->adjustment);
  gtk_widget_set_parent (self->scrolled, GTK_WIDGET (self));
  gtk_widget_set_parent (self->scrollbar, GTK_WIDGET (self));
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  /* Its cells expand within it, which says nothing about the card. */
  gtk_widget_set_hexpand (GTK_WIDGET (self), FALSE);

  g_signal_connect_swapped (self->order, "changed", G_CALLBACK (update), self);
  g_signal_connect_swapped (self->adjustment, "value-changed", G_CALLBACK (fill_rows), self);
  g_signal_connect_swapped (self->header, "sort", G_CALLBACK (sort_cb), self);
  g_signal_connect_swapped (self->list, "row-selected", G_CALLBACK (row_selected_cb), self);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (row_activated_cb), self);
  capture (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
           G_CALLBACK (scroll_cb));
  capture (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (key_cb));
  update (self);
}

static gboolean
have_same_columns (const TailorTable *a, const TailorTable *b)
{
  if (a == NULL || b == NULL || tailor_table_get_n_columns (a) != tailor_table_get_n_columns (b)
      || !g_str_equal (tailor_table_get_name (a), tailor_table_get_name (b)))
    return FALSE;

  for (gsize c = 0; c < tailor_table_get_n_columns (a); c++)
    if (!g_str_equal (tailor_table_get_column (a, c)->title, tailor_table_get_column (b, c)->title)
        || tailor_table_get_column (a, c)->kind != tailor_table_get_column (b, c)->kind)
      return FALSE;

  return TRUE;
}

void
tailor_table_grid_set_table (TailorTableGrid *self, const TailorTable *table)
{
  if (!have_same_columns (table, tailor_table_grid_get_table (self)))
    {
      self->selected = -1;
      tailor_table_order_set_table (self->order, NULL);
      tailor_table_order_sort (self->order, -1, FALSE);
      tailor_table_header_set_columns (self->header, table);
      self->n_fitting = USUAL_ROWS;
    }
  tailor_table_header_fit (self->header, table);
  tailor_table_order_set_table (self->order, table);
}

const TailorTable *
tailor_table_grid_get_table (TailorTableGrid *self)
{
  return tailor_table_order_get_table (self->order);
}

void
tailor_table_grid_select (TailorTableGrid *self, gssize row)
{
  if (row == self->selected)
    return;

  self->selected = row;
  if (tailor_table_grid_get_selected (self) >= 0)
    reveal (self, tailor_table_order_get_rank (self->order, row));
  mark_selection (self);
}

gssize
tailor_table_grid_get_selected (TailorTableGrid *self)
{
  return tailor_table_order_get_rank (self->order, self->selected) >= 0 ? self->selected : -1;
}
