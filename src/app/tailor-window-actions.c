#include "app/tailor-window-private.h"

#include <glib/gi18n.h>

#include "app/tailor-sidebar.h"

static void
run_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorWindow *self = TAILOR_WINDOW (widget);

  if (!tailor_sidebar_check (TAILOR_SIDEBAR (gtk_stack_get_visible_child (self->sidebars))))
    {
      adw_flap_set_reveal_flap (self->flap, TRUE);
      tailor_window_toast (self, _ ("Correct the marked setting first"));
      return;
    }

  gtk_revealer_set_reveal_child (self->banner, FALSE);
  tailor_page_run (tailor_window_get_working_page (self));
}

static void
stop_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_worker_stop (tailor_window_get_watched_worker (TAILOR_WINDOW (widget)));
}

static void
simulate_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorWindow *self = TAILOR_WINDOW (widget);

  tailor_session_set_simulated (self->session, TRUE);
  tailor_window_show_page (self, "run");
  if (tailor_session_get_result (self->session, "run") == NULL)
    run_cb (widget, action, NULL);
}

/* The Data page's example is a dataset, which clears every page. */
static gboolean
example_replaces_work (TailorPage *page)
{
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (page);

  return g_str_equal (klass->name, "data")
         || (klass->follows == NULL && tailor_page_get_result (page) != NULL);
}

static void
example_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorWindow *self = TAILOR_WINDOW (widget);
  TailorPage *page = tailor_window_get_page (self, g_variant_get_string (parameter, NULL));

  g_return_if_fail (page != NULL);

  if (example_replaces_work (page) && !tailor_window_is_fresh (self))
    {
      tailor_window_offer_undo (self, _ ("Opened the example"));
      tailor_window_leave_project (self);
    }
  gtk_revealer_set_reveal_child (self->banner, FALSE);
  tailor_window_show_page (self, TAILOR_PAGE_GET_CLASS (page)->name);
  TAILOR_PAGE_GET_CLASS (page)->open_example (page);
}

static void
page_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorWindow *self = TAILOR_WINDOW (widget);
  const guint index = g_variant_get_int32 (parameter);

  if (index < self->pages->len)
    tailor_window_show_page (self, TAILOR_PAGE_GET_CLASS (self->pages->pdata[index])->name);
}

static void
start_page_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_window_show_page (TAILOR_WINDOW (widget), NULL);
}

static void
back_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorWindow *self = TAILOR_WINDOW (widget);

  tailor_window_show_page (self, adw_view_stack_get_visible_child_name (self->views));
}

static void
sidebar_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AdwFlap *flap = TAILOR_WINDOW (widget)->flap;

  adw_flap_set_reveal_flap (flap, !adw_flap_get_reveal_flap (flap));
}

static void
reset_settings_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorWindow *self = TAILOR_WINDOW (widget);
  const TailorJobClass *job = tailor_page_get_job (tailor_window_get_working_page (self));
  g_autoptr (TailorSettings) defaults = tailor_job_new_settings (job);

  tailor_session_adopt_settings (self->session, job, defaults);
}

static void
help_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (TAILOR_WINDOW (widget)->help_button);
}

static void
play_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_player_toggle (TAILOR_WINDOW (widget)->player);
}

static void
step_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_player_step (TAILOR_WINDOW (widget)->player, g_variant_get_int32 (parameter));
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_window_choose_file (TAILOR_WINDOW (widget));
}

static void
open_uri_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autoptr (GFile) file = g_file_new_for_uri (g_variant_get_string (parameter, NULL));

  tailor_window_open_file (TAILOR_WINDOW (widget), file);
}

static void
paste_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_window_paste (TAILOR_WINDOW (widget));
}

static void
undo_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_window_undo (TAILOR_WINDOW (widget));
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorWindow *self = TAILOR_WINDOW (widget);

  tailor_window_save (self, g_str_equal (action, "win.save") ? self->project_file : NULL, NULL);
}

static void
toast_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tailor_window_toast (TAILOR_WINDOW (widget), g_variant_get_string (parameter, NULL));
}

/* Empty text dismisses the error. */
static void
error_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorWindow *self = TAILOR_WINDOW (widget);
  g_autofree char *message = tailor_message_drop_options (g_variant_get_string (parameter, NULL));

  if (message[0] != '\0')
    gtk_label_set_text (self->banner_label, message);
  gtk_revealer_set_reveal_child (self->banner, message[0] != '\0');
}

void
tailor_window_install_actions (GtkWidgetClass *widget_class)
{
  static const struct
  {
    const char *name;
    GtkWidgetActionActivateFunc activate;
    const char *parameter_type;
  } actions[] = {
    { "win.run", run_cb },
    { "win.stop", stop_cb },
    { "win.simulate", simulate_cb },
    { "win.example", example_cb, "s" },
    { "win.page", page_cb, "i" },
    { "win.start-page", start_page_cb },
    { "win.back", back_cb },
    { "win.sidebar", sidebar_cb },
    { "win.reset-settings", reset_settings_cb },
    { "win.help", help_cb },
    { "win.play", play_cb },
    { "win.step", step_cb, "i" },
    { "win.open", open_cb },
    { "win.open-uri", open_uri_cb, "s" },
    { "win.paste", paste_cb },
    { "win.undo", undo_cb },
    { "win.save", save_cb },
    { "win.save-as", save_cb },
    { "win.toast", toast_cb, "s" },
    { "win.error", error_cb, "s" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i].name, actions[i].parameter_type,
                                     actions[i].activate);

  /* Not accelerators, which would take these keys from entries and popovers. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "win.stop", NULL);
}

void
tailor_window_update_actions (TailorWindow *self)
{
  TailorPage *page = tailor_window_get_visible_page (self);
  const gboolean has_result = page != NULL && tailor_page_get_result (page) != NULL;
  const gboolean has_figure =
      has_result
      || (page != NULL && TAILOR_PAGE_GET_CLASS (page)->dup_figure != NULL
          && (TAILOR_PAGE_GET_CLASS (page)->flags & TAILOR_PAGE_OWN_EMPTY_STATE));
  const gboolean has_rounds = page != NULL && gtk_widget_get_visible (GTK_WIDGET (self->player));
  const gboolean has_work =
      tailor_window_has_results (self) || tailor_session_get_dataset (self->session) != NULL;
  const gboolean can_save = (page != NULL || has_work) && !tailor_worker_is_busy (self->saver);
  const struct
  {
    const char *name;
    gboolean enabled;
  } states[] = {
    { "win.run", page != NULL },
    { "win.stop", tailor_worker_is_busy (tailor_window_get_watched_worker (self)) },
    { "win.start-page", page != NULL },
    { "win.sidebar", page != NULL },
    { "win.reset-settings", page != NULL },
    { "win.help", page != NULL },
    { "win.play", has_rounds },
    { "win.step", has_rounds },
    { "win.undo", self->previous != NULL },
    { "win.save", can_save },
    { "win.save-as", can_save },
    { "win.export-figure", has_figure },
    { "win.copy-command", has_result },
    { "win.export-report", tailor_window_has_results (self) },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), states[i].name, states[i].enabled);
  gtk_widget_set_sensitive (GTK_WIDGET (self->export_button), has_figure);
  gtk_widget_set_visible (self->back_button, page == NULL && has_work);
}
