#include "app/window/tailor-window-private.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-files.h"
#include "app/window/tailor-export-menu.h"
#include "app/window/tailor-opening.h"
#include "app/window/tailor-start-page.h"

static void file_holder_init (TailorFileHolderInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TailorWindow,
                               tailor_window,
                               ADW_TYPE_APPLICATION_WINDOW,
                               G_IMPLEMENT_INTERFACE (TAILOR_TYPE_FILE_HOLDER, file_holder_init))

static void
create_help_cb (GtkMenuButton *button, gpointer self)
{
  gtk_label_set_text (TAILOR_WINDOW (self)->help_label,
                      _ (TAILOR_PAGE_GET_CLASS (tailor_window_get_visible_page (self))->help));
}

static void
create_export_menu_cb (GtkMenuButton *button, gpointer self)
{
  g_autoptr (GMenuModel) menu = tailor_export_menu_new (tailor_window_get_visible_page (self));

  gtk_menu_button_set_menu_model (button, menu);
}

static void
tailor_window_guard_files (TailorFileHolder *holder, TailorFileGuard *guard, gboolean with_project)
{
  tailor_document_guard_files (TAILOR_WINDOW (holder)->document, guard, with_project);
}

static void
file_holder_init (TailorFileHolderInterface *iface)
{
  iface->guard_files = tailor_window_guard_files;
}

static gboolean
tailor_window_close_request (GtkWindow *window)
{
  TailorWindow *self = TAILOR_WINDOW (window);
  const GPtrArray *pages = tailor_workspace_get_pages (self->workspace);

  for (guint i = 0; i < pages->len; i++)
    {
      const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (pages->pdata[i]);
      const char *objection =
          klass->object_to_closing != NULL ? klass->object_to_closing (pages->pdata[i]) : NULL;

      if (objection != NULL)
        {
          tailor_window_show_page (self, klass->name);
          tailor_document_set_error (self->document, objection);
          return GDK_EVENT_STOP;
        }
    }
  tailor_document_close (self->document);

  return GDK_EVENT_STOP;
}

/* A destroyed window lives on while a callback holds it, but its work ends here. */
static void
shut_down (TailorWindow *self)
{
  if (self->document == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->document, self);
  tailor_window_withdraw_question (self);
  tailor_document_shut_down (self->document);
}

static void
tailor_window_unrealize (GtkWidget *widget)
{
  shut_down (TAILOR_WINDOW (widget));

  GTK_WIDGET_CLASS (tailor_window_parent_class)->unrealize (widget);
}

static void
tailor_window_dispose (GObject *object)
{
  TailorWindow *self = TAILOR_WINDOW (object);

  shut_down (self);
  g_clear_weak_pointer (&self->toast);
  g_clear_object (&self->document);
  gtk_widget_dispose_template (GTK_WIDGET (self), TAILOR_TYPE_WINDOW);

  G_OBJECT_CLASS (tailor_window_parent_class)->dispose (object);
}

static void
tailor_window_class_init (TailorWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_window_dispose;
  widget_class->unrealize = tailor_window_unrealize;
  GTK_WINDOW_CLASS (klass)->close_request = tailor_window_close_request;

  g_type_ensure (TAILOR_TYPE_START_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, title);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, back_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, start_buttons);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, page_buttons);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, run_stack);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, help_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, help_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, banner_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, recovery_bar);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, recovery_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, status);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, status_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, main_stack);

  tailor_window_install_actions (widget_class);
}

static void
tailor_window_init (TailorWindow *self)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (TAILOR_RESOURCE_PATH "/tailor-shortcuts.ui");

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_application_window_set_help_overlay (
      GTK_APPLICATION_WINDOW (self),
      GTK_SHORTCUTS_WINDOW (gtk_builder_get_object (builder, "shortcuts")));
  gtk_menu_button_set_create_popup_func (self->help_button, create_help_cb, self, NULL);
  gtk_menu_button_set_create_popup_func (self->export_button, create_export_menu_cb, self, NULL);

  self->document = tailor_document_new ();
  self->workspace = tailor_workspace_new (self->document);
  gtk_stack_add_child (self->main_stack, GTK_WIDGET (self->workspace));
  g_object_bind_property (self->workspace, "show-settings", self->sidebar_button, "active",
                          G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
  tailor_open_drops (GTK_WIDGET (self->toasts), self->document);
  tailor_window_follow_document (self);
}

TailorWindow *
tailor_window_new (GtkApplication *application, GSettings *preferences)
{
  const GSettingsBindFlags flags = G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES;
  TailorWindow *self = g_object_new (TAILOR_TYPE_WINDOW, "application", application, NULL);
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  /* A dialog then blocks only the window that it belongs to. */
  gtk_window_group_add_window (group, GTK_WINDOW (self));
  if (preferences == NULL)
    return self;

  g_settings_bind (preferences, "window-width", self, "default-width", flags);
  g_settings_bind (preferences, "window-height", self, "default-height", flags);
  g_settings_bind (preferences, "window-maximized", self, "maximized", flags);
  g_settings_bind (preferences, "show-sidebar", self->workspace, "show-settings", flags);

  return self;
}

TailorDocument *
tailor_window_get_document (TailorWindow *self)
{
  g_return_val_if_fail (TAILOR_IS_WINDOW (self), NULL);

  return self->document;
}

TailorWorkspace *
tailor_window_get_workspace (TailorWindow *self)
{
  g_return_val_if_fail (TAILOR_IS_WINDOW (self), NULL);

  return self->workspace;
}

gboolean
tailor_window_is_fresh (TailorWindow *self)
{
  return tailor_window_get_visible_page (self) == NULL && !tailor_document_is_busy (self->document)
         && !tailor_document_has_work (self->document);
}

void
tailor_window_open_file (TailorWindow *self, GFile *file)
{
  g_return_if_fail (TAILOR_IS_WINDOW (self) && G_IS_FILE (file));

  tailor_open_file (GTK_WIDGET (self), self->document, file);
}
