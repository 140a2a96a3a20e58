#include "app/tailor-window-private.h"

#include <glib/gi18n.h>

#include "app/tailor-pages.h"
#include "app/tailor-start-page.h"

#define SPINNER_SIZE 32

#define DECLARE_PAGE(name) GType tailor_##name##_page_get_type (void);
TAILOR_EACH_PAGE (DECLARE_PAGE)

G_DEFINE_FINAL_TYPE (TailorWindow, tailor_window, ADW_TYPE_APPLICATION_WINDOW)

static void
result_changed_cb (TailorWindow *self, TailorSession *session)
{
  const char *name = g_quark_to_string (g_signal_get_invocation_hint (session)->detail);
  GtkWidget *frame = adw_view_stack_get_child_by_name (self->views, name);

  if (frame != NULL)
    adw_view_stack_page_set_needs_attention (adw_view_stack_get_page (self->views, frame),
                                             tailor_session_get_result (session, name) != NULL
                                                 && tailor_window_get_page (self, name)
                                                        != tailor_window_get_working_page (self));

  tailor_window_update (self);
}

/* Settings alone are worth asking about only where a project holds older ones. */
static void
settings_changed_cb (TailorWindow *self)
{
  if (self->project_file != NULL)
    tailor_session_set_dirty (self->session, TRUE);
}

static void
error_cb (TailorWindow *self, const char *message)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "win.error", "s", message);
}

static void
toast_dismissed_cb (TailorWindow *self, AdwToast *toast)
{
  if (self->toast == toast)
    g_clear_weak_pointer (&self->toast);
}

static void
show_page_cb (TailorWindow *self, const char *name, TailorRequest *request)
{
  tailor_window_show_page (self, name);
  if (request == NULL)
    return;

  if (TAILOR_PAGE_GET_CLASS (tailor_window_get_working_page (self))->flags
      & TAILOR_PAGE_CHOOSES_EXAMINEES)
    tailor_session_set_simulated (self->session, request->inputs->len == 0);
  tailor_session_adopt_settings (self->session, request->job, request->settings);
  tailor_page_run_request (tailor_window_get_working_page (self), request);
}

static void
create_help_cb (GtkMenuButton *button, gpointer user_data)
{
  TailorWindow *self = user_data;
  TailorPage *page = tailor_window_get_visible_page (self);

  gtk_label_set_text (self->help_label, _ (TAILOR_PAGE_GET_CLASS (page)->help));
}

static void
create_export_menu_cb (GtkMenuButton *button, gpointer user_data)
{
  g_autoptr (GMenuModel) menu = tailor_window_create_export_menu (user_data);

  gtk_menu_button_set_menu_model (button, menu);
}

static GtkWidget *
create_empty_state (const TailorPageClass *klass)
{
  g_autofree char *summary = g_markup_escape_text (_ (klass->summary), -1);
  /* A page that runs by itself can only be waiting for data. */
  const gboolean automatic = klass->flags & TAILOR_PAGE_AUTOMATIC;
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", automatic ? _ ("_Open Response Data…") : _ ("_Run"),
                    "use-underline", TRUE, "action-name", automatic ? "win.open" : "win.run",
                    "halign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (button, "pill");

  return g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", klass->icon_name, "title",
                       _ (klass->title), "description", summary, "child", button, NULL);
}

static void
add_page (TailorWindow *self, GType type)
{
  TailorPage *page = g_object_new (type, "session", self->session, NULL);
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (page);
  GtkStack *frame =
      g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);

  g_ptr_array_add (self->pages, g_object_ref_sink (page));
  gtk_stack_add_named (frame, create_empty_state (klass), "empty");
  gtk_stack_add_named (frame,
                       g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, "width-request",
                                     SPINNER_SIZE, "height-request", SPINNER_SIZE, "halign",
                                     GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL),
                       "busy");
  gtk_stack_add_named (frame, GTK_WIDGET (page), "page");
  adw_view_stack_add_titled_with_icon (self->views, GTK_WIDGET (frame), klass->name,
                                       _ (klass->title), klass->icon_name);
  g_signal_connect_object (tailor_page_get_worker (page), "changed",
                           G_CALLBACK (tailor_window_update), self, G_CONNECT_SWAPPED);
}

static void
remember_state (TailorWindow *self, GSettings *preferences)
{
  const GSettingsBindFlags flags = G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_GET_NO_CHANGES;

  g_settings_bind (preferences, "window-width", self, "default-width", flags);
  g_settings_bind (preferences, "window-height", self, "default-height", flags);
  g_settings_bind (preferences, "window-maximized", self, "maximized", flags);
  g_settings_bind (preferences, "show-sidebar", self->flap, "reveal-flap", flags);
}

/* Saving the work on show says nothing about unsaved work that it replaced. That comes back on
 * show, to be asked about in turn. */
static void
destroy_settled (TailorWindow *self)
{
  if (tailor_session_is_dirty (self->session) || !tailor_window_has_unsaved_previous (self))
    {
      gtk_window_destroy (GTK_WINDOW (self));
      return;
    }

  tailor_window_undo (self);
  tailor_window_settle (self, destroy_settled);
}

static gboolean
tailor_window_close_request (GtkWindow *window)
{
  tailor_window_settle (TAILOR_WINDOW (window), destroy_settled);

  return GDK_EVENT_STOP;
}

/* A destroyed window lives on while a callback holds it, but its work ends here. */
static void
shut_down (TailorWindow *self)
{
  g_autoptr (TailorSession) session = g_steal_pointer (&self->session);

  if (session == NULL)
    return;

  g_signal_handlers_disconnect_by_data (session, self);
  tailor_worker_abandon (tailor_session_get_file_worker (session));
  for (guint i = 0; i < self->pages->len; i++)
    tailor_worker_abandon (tailor_page_get_worker (self->pages->pdata[i]));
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
  g_clear_pointer (&self->pages, g_ptr_array_unref);
  g_clear_pointer (&self->previous, tailor_shelved_work_free);
  g_clear_object (&self->saver);
  g_clear_object (&self->project_file);
  g_clear_object (&self->opening_file);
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
  g_type_ensure (TAILOR_TYPE_PLAYER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, title_stack);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, switcher_title);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, back_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, run_stack);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, help_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, help_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, export_button);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, banner_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, progress);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, status);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, status_label);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, main_stack);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, flap);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, sidebars);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, views);
  gtk_widget_class_bind_template_child (widget_class, TailorWindow, player);
  gtk_widget_class_bind_template_callback (widget_class, tailor_window_update);

  tailor_window_install_actions (widget_class);
  tailor_window_install_export_actions (widget_class);
}

static void
follow_session (TailorWindow *self)
{
  static const struct
  {
    const char *signal;
    GCallback callback;
  } handlers[] = {
    { "data-changed", G_CALLBACK (tailor_window_update) },
    { "dirty-changed", G_CALLBACK (tailor_window_update) },
    { "settings-changed", G_CALLBACK (settings_changed_cb) },
    { "result-changed", G_CALLBACK (result_changed_cb) },
    { "replacing", G_CALLBACK (tailor_window_offer_undo) },
    { "error", G_CALLBACK (error_cb) },
    { "show-page", G_CALLBACK (show_page_cb) },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (handlers); i++)
    g_signal_connect_swapped (self->session, handlers[i].signal, handlers[i].callback, self);
  g_signal_connect_object (tailor_session_get_file_worker (self->session), "changed",
                           G_CALLBACK (tailor_window_update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->saver, "changed", G_CALLBACK (tailor_window_update), self,
                           G_CONNECT_SWAPPED);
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
  tailor_window_accept_drops (self);

  self->session = tailor_session_new ();
  self->saver = tailor_worker_new ();
  self->pages = g_ptr_array_new_with_free_func (g_object_unref);
  tailor_player_set_session (self->player, self->session);
#define ADD_PAGE(name) add_page (self, tailor_##name##_page_get_type ());
  TAILOR_EACH_PAGE (ADD_PAGE)

  follow_session (self);
  tailor_window_update (self);
}

TailorWindow *
tailor_window_new (TailorApplication *application)
{
  TailorWindow *self = g_object_new (TAILOR_TYPE_WINDOW, "application", application, NULL);
  GSettings *preferences = tailor_application_get_preferences (application);
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  /* A dialog then blocks only the window that it belongs to. */
  gtk_window_group_add_window (group, GTK_WINDOW (self));
  if (preferences != NULL)
    remember_state (self, preferences);

  return self;
}

TailorSession *
tailor_window_get_session (TailorWindow *self)
{
  g_return_val_if_fail (TAILOR_IS_WINDOW (self), NULL);

  return self->session;
}

TailorPage *
tailor_window_get_page (TailorWindow *self, const char *name)
{
  g_return_val_if_fail (TAILOR_IS_WINDOW (self), NULL);

  for (guint i = 0; i < self->pages->len; i++)
    if (g_strcmp0 (TAILOR_PAGE_GET_CLASS (self->pages->pdata[i])->name, name) == 0)
      return self->pages->pdata[i];

  return NULL;
}

TailorPage *
tailor_window_get_visible_page (TailorWindow *self)
{
  if (gtk_stack_get_visible_child (self->main_stack) != GTK_WIDGET (self->flap))
    return NULL;

  return tailor_window_get_page (self, adw_view_stack_get_visible_child_name (self->views));
}

TailorPage *
tailor_window_get_working_page (TailorWindow *self)
{
  TailorPage *page = tailor_window_get_visible_page (self);
  const char *follows = page != NULL ? TAILOR_PAGE_GET_CLASS (page)->follows : NULL;

  return follows != NULL ? tailor_window_get_page (self, follows) : page;
}

void
tailor_window_show_page (TailorWindow *self, const char *name)
{
  if (name != NULL)
    adw_view_stack_set_visible_child_name (self->views, name);
  gtk_stack_set_visible_child_name (self->main_stack, name != NULL ? "work" : "start");
}

void
tailor_window_toast (TailorWindow *self, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
  g_set_weak_pointer (&self->toast, adw_toast_new (markup));
  g_signal_connect_object (self->toast, "dismissed", G_CALLBACK (toast_dismissed_cb), self,
                           G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

gboolean
tailor_window_has_results (TailorWindow *self)
{
  for (guint i = 0; i < self->pages->len; i++)
    if (tailor_page_get_result (self->pages->pdata[i]) != NULL)
      return TRUE;

  return FALSE;
}

gboolean
tailor_window_is_fresh (TailorWindow *self)
{
  return tailor_window_get_visible_page (self) == NULL && !tailor_window_is_busy (self)
         && tailor_session_get_dataset (self->session) == NULL && self->project_file == NULL
         && !tailor_session_is_dirty (self->session);
}

gboolean
tailor_window_is_busy (TailorWindow *self)
{
  for (guint i = 0; i < self->pages->len; i++)
    if (tailor_worker_is_busy (tailor_page_get_worker (self->pages->pdata[i])))
      return TRUE;

  return tailor_worker_is_busy (self->saver)
         || tailor_worker_is_busy (tailor_session_get_file_worker (self->session));
}
