#include "app/data/tailor-data-panel.h"

#include <glib/gi18n.h>

#include "app/data/tailor-importer.h"

struct _TailorDataPanel
{
  GtkBox parent_instance;

  AdwPreferencesRow *file_row;
  GtkWidget *options_row;
  GtkWidget *excluded_group;
  GtkListBox *excluded_list;

  TailorDocument *document;
};

G_DEFINE_FINAL_TYPE (TailorDataPanel, tailor_data_panel, GTK_TYPE_BOX)

static void
restore_cb (GtkWidget *widget, const char *action, GVariant *item)
{
  tailor_document_exclude_item (TAILOR_DATA_PANEL (widget)->document, g_variant_get_uint32 (item),
                                FALSE);
}

static GtkWidget *
new_excluded_row (const char *label, guint32 item)
{
  GtkWidget *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "focusable", FALSE, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Restore"), "valign", GTK_ALIGN_CENTER, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), label);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "u", item);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "data.restore");
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);

  return row;
}

static void
update (TailorDataPanel *self)
{
  TailorSession *session = tailor_document_get_session (self->document);
  const TailorDataset *whole = tailor_session_get_whole (session);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->excluded_list, 0)) != NULL)
    gtk_list_box_remove (self->excluded_list, GTK_WIDGET (row));
  for (guint32 item = 0; whole != NULL && item < whole->answers->n_items; item++)
    if (tailor_session_is_excluded (session, item))
      gtk_list_box_append (
          self->excluded_list,
          new_excluded_row (tailor_labels_get (whole->answers->item_labels, item), item));

  gtk_widget_set_visible (self->excluded_group,
                          gtk_list_box_get_row_at_index (self->excluded_list, 0) != NULL);
  gtk_widget_set_visible (self->options_row, whole != NULL && whole->path != NULL);
  adw_preferences_row_set_title (self->file_row,
                                 whole != NULL ? whole->name : _ ("No file is open"));
}

static void
imported_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TailorDataset) dataset = tailor_import_finish (result, NULL);

  if (dataset != NULL)
    tailor_document_revise_dataset (TAILOR_DATA_PANEL (source)->document, dataset);
}

static void
options_activated_cb (TailorDataPanel *self)
{
  tailor_import_again_async (
      GTK_WIDGET (self), tailor_session_get_dataset (tailor_document_get_session (self->document)),
      imported_cb, NULL);
}

static void
tailor_data_panel_dispose (GObject *object)
{
  g_clear_object (&TAILOR_DATA_PANEL (object)->document);

  G_OBJECT_CLASS (tailor_data_panel_parent_class)->dispose (object);
}

static void
tailor_data_panel_class_init (TailorDataPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_data_panel_dispose;

  gtk_widget_class_install_action (widget_class, "data.restore", "u", restore_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-data-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorDataPanel, file_row);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPanel, options_row);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPanel, excluded_group);
  gtk_widget_class_bind_template_child (widget_class, TailorDataPanel, excluded_list);
  gtk_widget_class_bind_template_callback (widget_class, options_activated_cb);
}

static void
tailor_data_panel_init (TailorDataPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tailor_data_panel_new (TailorDocument *document)
{
  TailorDataPanel *self = g_object_new (TAILOR_TYPE_DATA_PANEL, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (tailor_document_get_session (document), "notify::dataset",
                           G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);

  return GTK_WIDGET (self);
}
