#include "app/widgets/tailor-table-view.h"

#include "app/widgets/tailor-sharing.h"
#include "app/widgets/tailor-style.h"
#include "app/widgets/tailor-table-grid.h"

#include <glib/gi18n.h>

struct _TailorTableView
{
  AdwBin parent_instance;

  AdwBin *title_bin;
  GtkLabel *title;
  GtkMenuButton *menu_button;
  GMenuModel *menu;
  GtkLabel *count;
  TailorTableGrid *grid;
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
row_selected_cb (TailorTableView *self, guint row)
{
  g_signal_emit (self, signals[ROW_SELECTED], 0, row);
}

static void
row_activated_cb (TailorTableView *self, guint row)
{
  g_signal_emit (self, signals[ROW_ACTIVATED], 0, row);
}

static void
update_header (TailorTableView *self, const TailorTable *table)
{
  gulong n = table != NULL ? tailor_table_get_n_rows (table) : 0;
  g_autofree char *number = tailor_format_number (n, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *count = g_strdup_printf (
      table != NULL && tailor_table_get_n_columns (table) > TAILOR_TABLE_MAX_COLUMNS
          ? ngettext ("%s row; copy or save it for all columns",
                      "%s rows; copy or save them for all columns", n)
          : ngettext ("%s row", "%s rows", n),
      number);
  const char *title = table != NULL ? tailor_table_get_title (table) : "";

  gtk_label_set_label (self->title, title);
  gtk_label_set_label (self->count, table != NULL ? count : "");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->grid), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  -1);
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
tailor_table_view_class_init (TailorTableViewClass *klass)
{
  static const char *const names[N_SIGNALS] = { "row-selected", "row-activated" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  for (gsize i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                               NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);

  gtk_widget_class_install_action (widget_class, "table.copy", "s", copy_cb);
  gtk_widget_class_install_action (widget_class, "table.save", NULL, save_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", "s",
                                       "tsv");

  g_type_ensure (TAILOR_TYPE_TABLE_GRID);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-table-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, title_bin);
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, title);
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, menu_button);
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, menu);
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, count);
  gtk_widget_class_bind_template_child (widget_class, TailorTableView, grid);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
}

static void
tailor_table_view_init (TailorTableView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_menu_button_set_lazily (self->menu_button, self->menu);
  update_header (self, NULL);
}

void
tailor_table_view_set_table (TailorTableView *self, const TailorTable *table)
{
  g_return_if_fail (TAILOR_IS_TABLE_VIEW (self));

  if (table == tailor_table_view_get_table (self))
    return;

  tailor_table_grid_set_table (self->grid, table);
  update_header (self, table);
}

const TailorTable *
tailor_table_view_get_table (TailorTableView *self)
{
  g_return_val_if_fail (TAILOR_IS_TABLE_VIEW (self), NULL);

  return tailor_table_grid_get_table (self->grid);
}

void
tailor_table_view_select (TailorTableView *self, gssize row)
{
  g_return_if_fail (TAILOR_IS_TABLE_VIEW (self));

  tailor_table_grid_select (self->grid, row);
}

gssize
tailor_table_view_get_selected (TailorTableView *self)
{
  g_return_val_if_fail (TAILOR_IS_TABLE_VIEW (self), -1);

  return tailor_table_grid_get_selected (self->grid);
}

void
tailor_table_view_set_title_widget (TailorTableView *self, GtkWidget *widget)
{
  g_return_if_fail (TAILOR_IS_TABLE_VIEW (self));

  adw_bin_set_child (self->title_bin, widget);
  gtk_widget_set_visible (GTK_WIDGET (self->title), widget == NULL);
}
