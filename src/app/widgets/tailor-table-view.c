#include "app/widgets/tailor-table-view.h"

#include "app/widgets/tailor-sharing.h"
#include "app/widgets/tailor-table-pager.h"

#include <glib/gi18n.h>

#define MAX_COLUMNS 40
#define MAX_CHARACTERS 44
#define MAX_TITLE_LENGTH 14
#define N_MEASURED 200
/* Keeps text apart from the numbers that end just before it. */
#define TEXT_INDENT 18

/* What a column's factory and sorter know. */
typedef struct
{
  TailorTableView *view;
  gsize index;
  gboolean text;
  guint n_characters;
} Column;

struct _TailorTableView
{
  AdwBin parent_instance;

  AdwBin *title_bin;
  GtkLabel *title;
  GtkLabel *count;
  GtkColumnView *column_view;
  GtkBox *box;
  TailorTablePager *pager;

  TailorTableModel *model;
  GtkSingleSelection *selection;
  GHashTable *cells; /* Each bound GtkListItem, with its Column. */
  Column columns[MAX_COLUMNS];
  gsize n_columns;
  gssize sort_column;
  gssize selected;
  gboolean selecting; /* The selection is being changed, and not by the user. */
};

enum
{
  ROW_SELECTED,
  ROW_ACTIVATED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TailorTableView, tailor_table_view, ADW_TYPE_BIN)

static void
fill_cell (gpointer item, gpointer data, gpointer unused)
{
  const Column *column = data;
  GtkInscription *cell = GTK_INSCRIPTION (gtk_list_item_get_child (item));
  g_autofree char *text = tailor_table_model_format (
      column->view->model, gtk_list_item_get_position (item), column->index);

  gtk_inscription_set_text (cell, text);
  gtk_inscription_set_min_chars (cell, column->n_characters);
  gtk_inscription_set_nat_chars (cell, column->n_characters);
  if (column->text)
    gtk_widget_set_tooltip_text (
        GTK_WIDGET (cell), text != NULL && strlen (text) > column->n_characters ? text : NULL);
}

static int
get_indent (const Column *column)
{
  return column->text && column->index > 0 ? TEXT_INDENT : 0;
}

static void
setup_cb (const Column *column, GtkListItem *item)
{
  gtk_list_item_set_child (item,
                           g_object_new (GTK_TYPE_INSCRIPTION, "xalign", column->text ? 0.0 : 1.0,
                                         "margin-start", get_indent (column), "text-overflow",
                                         GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL));
}

static void
bind_cb (Column *column, GtkListItem *item)
{
  g_hash_table_insert (column->view->cells, item, column);
  fill_cell (item, column, NULL);
}

static void
unbind_cb (const Column *column, GtkListItem *item)
{
  g_hash_table_remove (column->view->cells, item);
}

static int
note_column_cb (gconstpointer a, gconstpointer b, gpointer data)
{
  const Column *column = data;

  column->view->sort_column = column->index;

  return -1;
}

/* GTK 4.8 does not say which column is sorted, or which way; one comparison reveals both. */
static void
sorter_changed_cb (TailorTableView *self, GtkSorterChange change, GtkSorter *sorter)
{
  GtkOrdering order;

  self->sort_column = -1;
  order = gtk_sorter_compare (sorter, self, self->model);
  tailor_table_model_sort (self->model, self->sort_column, order == GTK_ORDERING_LARGER);
  tailor_table_pager_reveal (self->pager, 0, FALSE);
}

static void
restore_selection (TailorTableView *self)
{
  gssize position = tailor_table_model_get_rank (self->model, self->selected)
                    - (gssize) tailor_table_model_get_first (self->model);
  gboolean in_view =
      position >= 0 && position < g_list_model_get_n_items (G_LIST_MODEL (self->model));

  self->selecting = TRUE;
  gtk_single_selection_set_selected (self->selection,
                                     in_view ? position : GTK_INVALID_LIST_POSITION);
  self->selecting = FALSE;
}

static gssize
get_row_at (TailorTableView *self, guint position)
{
  return tailor_table_model_get_row (self->model,
                                     tailor_table_model_get_first (self->model) + position);
}

static void
select_for_user (TailorTableView *self, gssize row)
{
  if (self->selecting || row < 0 || row == self->selected)
    return;

  self->selected = row;
  restore_selection (self);
  g_signal_emit (self, signals[ROW_SELECTED], 0, (guint) row);
}

static void
selection_changed_cb (TailorTableView *self)
{
  select_for_user (self, get_row_at (self, gtk_single_selection_get_selected (self->selection)));
}

static void
move_selection_cb (TailorTableView *self, int n_rows)
{
  gssize last = (gssize) tailor_table_model_get_n_rows (self->model) - 1;
  gssize rank = tailor_table_model_get_rank (self->model, self->selected) + n_rows;

  rank = MAX (MIN (rank, last), 0);
  tailor_table_pager_reveal (self->pager, rank, TRUE);
  select_for_user (self, tailor_table_model_get_row (self->model, rank));
}

static void
activate_cb (TailorTableView *self, guint position)
{
  g_signal_emit (self, signals[ROW_ACTIVATED], 0, (guint) get_row_at (self, position));
}

static void
cells_changed_cb (TailorTableView *self)
{
  g_hash_table_foreach (self->cells, fill_cell, NULL);
  restore_selection (self);
}

/* Returns: (transfer full): a long @title on two lines, since a header's label cannot wrap. */
static char *
break_title (const char *title)
{
  char *broken = g_strdup (title), *middle = broken + strlen (title) / 2, *best = NULL;

  for (char *space = strchr (broken, ' '); space != NULL; space = strchr (space + 1, ' '))
    if (best == NULL || ABS (space - middle) < ABS (best - middle))
      best = space;
  if (best != NULL && g_utf8_strlen (title, -1) > MAX_TITLE_LENGTH)
    *best = '\n';

  return broken;
}

static void
add_column (TailorTableView *self, const TailorColumn *spec, GtkWidget *header)
{
  Column *column = &self->columns[self->n_columns];
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autofree char *title = break_title (spec->title);
  g_autoptr (GtkColumnViewColumn) view_column = gtk_column_view_column_new (title, factory);
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (note_column_cb, column, NULL));
  GtkWidget *button, *box;

  *column = (Column){ self, self->n_columns++, spec->kind == TAILOR_COLUMN_TEXT };
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cb), column);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cb), column);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (unbind_cb), column);
  gtk_column_view_column_set_sorter (view_column, sorter);
  gtk_column_view_column_set_expand (view_column, TRUE);
  gtk_column_view_column_set_resizable (view_column, TRUE);
  gtk_column_view_append_column (self->column_view, view_column);

  /* GTK has no call for a title's tooltip or alignment, so they are set on its widget. */
  button = gtk_widget_get_last_child (header);
  gtk_widget_set_tooltip_text (button, spec->help);
  box = gtk_widget_get_first_child (button);
  gtk_widget_set_valign (box, GTK_ALIGN_END);
  gtk_widget_set_margin_start (box, get_indent (column));
  if (!column->text)
    {
      gtk_label_set_justify (GTK_LABEL (gtk_widget_get_first_child (box)), GTK_JUSTIFY_RIGHT);
      gtk_widget_set_halign (box, GTK_ALIGN_END);
      gtk_widget_insert_after (gtk_widget_get_last_child (box), box, NULL);
    }
}

static void
remove_columns (TailorTableView *self)
{
  GListModel *columns = gtk_column_view_get_columns (self->column_view);

  tailor_table_model_set_table (self->model, NULL);
  gtk_column_view_sort_by_column (self->column_view, NULL, GTK_SORT_ASCENDING);
  for (; self->n_columns > 0; self->n_columns--)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, self->n_columns - 1);

      gtk_column_view_remove_column (self->column_view, column);
    }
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

/* Widths come from a sample of the rows, and only grow, so that columns hold still. */
static void
widen_column (Column *self, const TailorTable *table)
{
  gsize n = tailor_table_get_n_rows (table);

  for (gsize i = 0; i < n; i += 1 + n / N_MEASURED)
    {
      g_autofree char *text = tailor_table_format (table, n - 1 - i, self->index);
      guint width = self->text ? 2 : 1;

      for (const char *c = text; *c != '\0' && width < MAX_CHARACTERS; c = g_utf8_next_char (c))
        width += 1 + g_unichar_iswide (g_utf8_get_char (c));
      self->n_characters = MAX (self->n_characters, width);
    }
}

static void
update_header (TailorTableView *self, const TailorTable *table)
{
  gulong n = table != NULL ? tailor_table_get_n_rows (table) : 0;
  g_autofree char *number = tailor_format_number (n, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *count =
      g_strdup_printf (table != NULL && tailor_table_get_n_columns (table) > MAX_COLUMNS
                           ? ngettext ("%s row; copy or save it for all columns",
                                       "%s rows; copy or save them for all columns", n)
                           : ngettext ("%s row", "%s rows", n),
                       number);
  const char *title = table != NULL ? tailor_table_get_title (table) : "";

  gtk_label_set_label (self->title, title);
  gtk_label_set_label (self->count, table != NULL ? count : "");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->column_view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  title, -1);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.copy", table != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.save", table != NULL);
}

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const char *name = g_variant_get_string (parameter, NULL);

  tailor_copy_table (widget, tailor_table_view_get_table (TAILOR_TABLE_VIEW (widget)),
                     g_str_equal (name, "markdown") ? TAILOR_TABLE_FORMAT_MARKDOWN
                     : g_str_equal (name, "latex")  ? TAILOR_TABLE_FORMAT_LATEX
                                                    : TAILOR_TABLE_FORMAT_TSV);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_save_table (widget, tailor_table_view_get_table (TAILOR_TABLE_VIEW (widget)));
}

static void
tailor_table_view_dispose (GObject *object)
{
  TailorTableView *self = TAILOR_TABLE_VIEW (object);

  if (self->selection != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->model, self);
      g_signal_handlers_disconnect_by_data (self->selection, self);
      g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->column_view), self);
      gtk_column_view_set_model (self->column_view, NULL);
      g_clear_object (&self->selection);
    }

  G_OBJECT_CLASS (tailor_table_view_parent_class)->dispose (object);
}

static void
tailor_table_view_finalize (GObject *object)
{
  TailorTableView *self = TAILOR_TABLE_VIEW (object);

  g_hash_table_unref (self->cells);
  g_object_unref (self->model);

  G_OBJECT_CLASS (tailor_table_view_parent_class)->finalize (object);
}

static void
tailor_table_view_class_init (TailorTableViewClass *klass)
{
  static const char *const names[N_SIGNALS] = { "row-selected", "row-activated" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_table_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = tailor_table_view_finalize;
  for (gsize i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                               NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);

  gtk_widget_class_install_action (widget_class, "table.copy", "s", copy_cb);
  gtk_widget_class_install_action (widget_class, "table.save", NULL, save_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", "s",
                                       "tsv");

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-table-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, title_bin);
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, title);
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, count);
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, box);
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, column_view);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
}

static void
tailor_table_view_init (TailorTableView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->selected = -1;
  self->cells = g_hash_table_new (NULL, NULL);
  self->model = g_object_new (TAILOR_TYPE_TABLE_MODEL, NULL);
  self->selection = g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect",
                                  TRUE, "model", self->model, NULL);
  gtk_column_view_set_model (self->column_view, GTK_SELECTION_MODEL (self->selection));
  self->pager = TAILOR_TABLE_PAGER (tailor_table_pager_new (self->column_view, self->model));
  gtk_box_append (self->box, GTK_WIDGET (self->pager));
  g_signal_connect_swapped (self->pager, "move-selection", G_CALLBACK (move_selection_cb), self);
  g_signal_connect_swapped (self->model, "cells-changed", G_CALLBACK (cells_changed_cb), self);
  g_signal_connect_swapped (self->selection, "selection-changed", G_CALLBACK (selection_changed_cb),
                            self);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->column_view), "changed",
                            G_CALLBACK (sorter_changed_cb), self);
  update_header (self, NULL);
}

void
tailor_table_view_set_table (TailorTableView *self, const TailorTable *table)
{
  g_return_if_fail (TAILOR_IS_TABLE_VIEW (self));

  if (table == tailor_table_view_get_table (self))
    return;

  if (!have_same_columns (table, tailor_table_view_get_table (self)))
    {
      self->selected = -1;
      remove_columns (self);
      for (gsize c = 0; table != NULL && c < MIN (tailor_table_get_n_columns (table), MAX_COLUMNS);
           c++)
        add_column (self, tailor_table_get_column (table, c),
                    gtk_widget_get_first_child (GTK_WIDGET (self->column_view)));
    }
  for (gsize c = 0; c < self->n_columns; c++)
    widen_column (&self->columns[c], table);
  tailor_table_model_set_table (self->model, table);
  update_header (self, table);
}

const TailorTable *
tailor_table_view_get_table (TailorTableView *self)
{
  g_return_val_if_fail (TAILOR_IS_TABLE_VIEW (self), NULL);

  return tailor_table_model_get_table (self->model);
}

void
tailor_table_view_select (TailorTableView *self, gssize row)
{
  g_return_if_fail (TAILOR_IS_TABLE_VIEW (self));

  if (row == self->selected)
    return;

  self->selected = row;
  if (tailor_table_view_get_selected (self) >= 0)
    tailor_table_pager_reveal (self->pager, tailor_table_model_get_rank (self->model, row), FALSE);
  restore_selection (self);
}

gssize
tailor_table_view_get_selected (TailorTableView *self)
{
  g_return_val_if_fail (TAILOR_IS_TABLE_VIEW (self), -1);

  return tailor_table_model_get_rank (self->model, self->selected) >= 0 ? self->selected : -1;
}

void
tailor_table_view_set_title_widget (TailorTableView *self, GtkWidget *widget)
{
  g_return_if_fail (TAILOR_IS_TABLE_VIEW (self));

  adw_bin_set_child (self->title_bin, widget);
  gtk_widget_set_visible (GTK_WIDGET (self->title), widget == NULL);
}
