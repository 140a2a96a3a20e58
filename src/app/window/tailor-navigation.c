#include "app/window/tailor-navigation.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-style.h"

struct _TailorNavigation
{
  AdwBin parent_instance;

  GtkListBox *list;
  gboolean narrow;
};

G_DEFINE_FINAL_TYPE (TailorNavigation, tailor_navigation, ADW_TYPE_BIN)

static void
tailor_navigation_class_init (TailorNavigationClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "navigation");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_NAVIGATION);
}

static void
tailor_navigation_init (TailorNavigation *self)
{
  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Pages"), -1);
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                                   GTK_POLICY_NEVER, "child", self->list, NULL));
}

static const TailorPageClass *
get_class (GtkListBoxRow *row)
{
  return tailor_page_list_classes ()->pdata[gtk_list_box_row_get_index (row)];
}

/* A group begins with its title or, where there is no room, with a line. */
static void
update_header (GtkListBoxRow *row, GtkListBoxRow *before, gpointer user_data)
{
  const TailorNavigation *self = user_data;
  const TailorPageGroup group = get_class (row)->group;

  if (gtk_list_box_row_get_header (row) != NULL
      || (before != NULL && get_class (before)->group == group))
    return;

  if (!self->narrow)
    gtk_list_box_row_set_header (
        row,
        g_object_new (GTK_TYPE_LABEL, "label", tailor_page_group_get_title (group), "xalign", 0.0,
                      "css-classes", (const char *[]){ "group", "caption-heading", NULL }, NULL));
  else if (before != NULL)
    gtk_list_box_row_set_header (row, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
}

/* The selection follows the arrow keys, and the page follows the selection. */
static void
row_selected_cb (TailorNavigation *self, GtkListBoxRow *row)
{
  if (row != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.page", "s", get_class (row)->name);
}

static GtkWidget *
new_row (TailorNavigation *self, const TailorPageClass *klass)
{
  GtkBox *line = g_object_new (GTK_TYPE_BOX, "spacing", 12, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", line, NULL);

  gtk_box_append (line, gtk_image_new_from_icon_name (klass->icon_name));
  if (self->narrow)
    gtk_widget_set_tooltip_text (row, _ (klass->title));
  else
    gtk_box_append (line, gtk_label_new (_ (klass->title)));
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ (klass->title), -1);

  return row;
}

GtkWidget *
tailor_navigation_new (gboolean narrow)
{
  TailorNavigation *self = g_object_new (TAILOR_TYPE_NAVIGATION, NULL);
  const GPtrArray *classes = tailor_page_list_classes ();

  self->narrow = narrow;
  gtk_widget_add_css_class (GTK_WIDGET (self), narrow ? "narrow" : "wide");
  for (guint i = 0; i < classes->len; i++)
    gtk_list_box_append (self->list, new_row (self, classes->pdata[i]));
  gtk_list_box_set_header_func (self->list, update_header, self, NULL);
  g_signal_connect_object (self->list, "row-selected", G_CALLBACK (row_selected_cb), self,
                           G_CONNECT_SWAPPED);

  return GTK_WIDGET (self);
}

void
tailor_navigation_select (TailorNavigation *self, guint index)
{
  g_signal_handlers_block_by_func (self->list, row_selected_cb, self);
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, (int) index));
  g_signal_handlers_unblock_by_func (self->list, row_selected_cb, self);
}

void
tailor_navigation_set_has_news (TailorNavigation *self, guint index, gboolean has_news)
{
  tailor_widget_set_css_class (GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, (int) index)),
                               "news", has_news);
}
