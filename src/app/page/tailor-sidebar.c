#include "app/page/tailor-sidebar.h"

#include <glib/gi18n.h>

#include "app/blueprint/tailor-blueprint-panel.h"
#include "app/widgets/tailor-pacer.h"
#include "app/widgets/tailor-scroll-body.h"
#include "app/widgets/tailor-settings-form.h"
#include "commands/run/tailor-idle-settings.h"
#include "irt/tailor-simulation.h"

struct _TailorSidebar
{
  AdwBin parent_instance;

  GtkWidget *source_group;
  GtkToggleButton *simulated;
  GtkToggleButton *real;
  GtkWidget *file_list;
  AdwActionRow *file_row;
  AdwBin *header;
  AdwBin *form;
  AdwBin *blueprint;
  GtkWidget *command_group;
  GtkLabel *command;
  GtkWidget *reset_button;

  TailorPage *page;
  /* What the form was made for. */
  TailorSettings *settings; /* (unowned) */
  GStrv hidden;
};

G_DEFINE_FINAL_TYPE (TailorSidebar, tailor_sidebar, ADW_TYPE_BIN)

static TailorSettingsForm *
get_form (TailorSidebar *self)
{
  return TAILOR_SETTINGS_FORM (adw_bin_get_child (self->form));
}

static void
form_changed_cb (TailorSidebar *self)
{
  tailor_analysis_settings_changed (tailor_page_get_analysis (self->page));
}

static gboolean
chooses_examinees (TailorSidebar *self)
{
  return tailor_analysis_has_flag (tailor_page_get_analysis (self->page),
                                   TAILOR_ANALYSIS_CHOOSES_EXAMINEES);
}

static gboolean
edits_blueprint (TailorSidebar *self)
{
  return !TAILOR_PAGE_GET_CLASS (self->page)->has_own_blueprint
         && tailor_settings_find (tailor_page_get_settings (self->page), "rules") != NULL;
}

static void
update_blueprint (TailorSidebar *self)
{
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (self->page);
  const TailorItemPool pool =
      klass->get_pool != NULL ? klass->get_pool (self->page) : (TailorItemPool){ NULL };
  const gboolean is_shown =
      edits_blueprint (self) && (klass->get_pool == NULL || pool.labels != NULL);

  gtk_widget_set_visible (GTK_WIDGET (self->blueprint), is_shown);
  if (!is_shown)
    return;

  if (adw_bin_get_child (self->blueprint) == NULL)
    adw_bin_set_child (self->blueprint, g_object_new (TAILOR_TYPE_BLUEPRINT_PANEL, NULL));
  tailor_blueprint_panel_sync (TAILOR_BLUEPRINT_PANEL (adw_bin_get_child (self->blueprint)),
                               tailor_page_get_analysis (self->page),
                               pool.labels != NULL ? &pool : NULL);
}

static gboolean
has_real_examinees (TailorSidebar *self)
{
  return chooses_examinees (self)
         && tailor_session_get_examinees (tailor_page_get_session (self->page)) != NULL;
}

static void
sync_form (TailorSidebar *self)
{
  tailor_settings_form_set_idle (
      get_form (self), chooses_examinees (self)
                           ? tailor_list_idle_settings (self->settings, has_real_examinees (self))
                           : NULL);
}

/* The settings that the page leaves out and, on real answers, those of the simulation. */
static GStrv
list_hidden (TailorSidebar *self)
{
  const TailorPageClass *klass = TAILOR_PAGE_GET_CLASS (self->page);
  const TailorSettings *settings = tailor_page_get_settings (self->page);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const TailorSettingGroup *group;
      const char *name = tailor_settings_get_spec (settings, i, &group)->name;

      if ((has_real_examinees (self) && group == &tailor_simulation_settings)
          || (edits_blueprint (self) && tailor_blueprint_panel_has_setting (settings, name))
          || (klass->hidden_settings != NULL && g_strv_contains (klass->hidden_settings, name))
          || (klass->shows_setting != NULL && !klass->shows_setting (self->page, name)))
        g_strv_builder_add (names, name);
    }

  return g_strv_builder_end (names);
}

static gboolean
is_form_current (TailorSidebar *self)
{
  g_auto (GStrv) hidden = list_hidden (self);

  return self->settings == tailor_page_get_settings (self->page)
         && g_strv_equal ((const char *const *) hidden, (const char *const *) self->hidden);
}

static void
make_form (TailorSidebar *self)
{
  GtkWidget *form;

  self->settings = tailor_page_get_settings (self->page);
  g_strfreev (self->hidden);
  self->hidden = list_hidden (self);
  form = tailor_settings_form_new (self->settings, (const char *const *) self->hidden);
  g_signal_connect_swapped (form, "changed", G_CALLBACK (form_changed_cb), self);
  adw_bin_set_child (self->form, form);
  gtk_widget_set_visible (self->reset_button, gtk_widget_get_first_child (form) != NULL);
}

static void
update_form (GtkWidget *widget)
{
  TailorSidebar *self = TAILOR_SIDEBAR (widget);

  update_blueprint (self);
  if (!is_form_current (self))
    make_form (self);
  sync_form (self);
}

/* A form takes milliseconds to build, so it waits until it is in sight, and then for its turn. */
static void
settings_changed_cb (TailorSidebar *self)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  if (is_form_current (self))
    update_form (GTK_WIDGET (self));
  else
    tailor_pacer_add (GTK_WIDGET (self), update_form);
}

static void
describe_file (TailorSidebar *self, const TailorDataset *dataset)
{
  g_autofree char *title = g_markup_escape_text (dataset->name, -1);
  g_autofree char *persons =
      tailor_format_number (dataset->answers->n_persons, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *items =
      tailor_format_number (dataset->answers->n_items, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *size = g_strdup_printf (_ ("Persons × items: %s × %s"), persons, items);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->file_row), title);
  adw_action_row_set_subtitle (self->file_row, size);
}

static void
source_changed_cb (TailorSidebar *self)
{
  const TailorDataset *dataset =
      tailor_session_get_examinees (tailor_page_get_session (self->page));

  gtk_toggle_button_set_active (dataset != NULL ? self->real : self->simulated, TRUE);
  gtk_widget_set_visible (self->file_list, dataset != NULL);
  if (dataset != NULL)
    describe_file (self, dataset);
}

static void
source_clicked_cb (TailorSidebar *self, GtkToggleButton *button)
{
  TailorSession *session = tailor_page_get_session (self->page);

  if (button == self->real && tailor_session_get_dataset (session) == NULL)
    {
      gtk_toggle_button_set_active (self->simulated, TRUE);
      gtk_widget_activate_action (GTK_WIDGET (self), "win.open", NULL);
    }
  else
    tailor_session_set_simulated (session, button == self->simulated);
}

/* Lines break between words, and not after an option's dashes. */
static void
show_command (TailorSidebar *self, const char *command)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  for (const char *option = strstr (command, " --"); option != NULL;
       option = strstr (option + 1, " --"))
    {
      PangoAttribute *whole = pango_attr_allow_breaks_new (FALSE);

      whole->start_index = option + 1 - command;
      whole->end_index = whole->start_index + strcspn (option + 1, " ");
      pango_attr_list_insert (attributes, whole);
    }
  gtk_label_set_text (self->command, command);
  gtk_label_set_attributes (self->command, attributes);
}

static void
result_changed_cb (TailorSidebar *self)
{
  const TailorResult *result = tailor_page_get_result (self->page);
  const char *command = result != NULL ? result->command : NULL;

  gtk_widget_set_visible (self->command_group, command != NULL);
  if (command != NULL && !g_str_equal (command, gtk_label_get_text (self->command)))
    show_command (self, command);
}

static void
tailor_sidebar_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (tailor_sidebar_parent_class)->map (widget);
  settings_changed_cb (TAILOR_SIDEBAR (widget));
}

static void
tailor_sidebar_dispose (GObject *object)
{
  TailorSidebar *self = TAILOR_SIDEBAR (object);

  G_OBJECT_CLASS (tailor_sidebar_parent_class)->dispose (object);

  g_clear_pointer (&self->hidden, g_strfreev);
  /* Last, because the rows use settings that the page keeps alive. */
  g_clear_object (&self->page);
}

static void
tailor_sidebar_class_init (TailorSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_sidebar_dispose;
  widget_class->map = tailor_sidebar_map;

  g_type_ensure (TAILOR_TYPE_SCROLL_BODY);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-sidebar.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, source_group);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, simulated);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, real);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, file_list);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, file_row);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, header);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, form);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, blueprint);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, command_group);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, command);
  gtk_widget_class_bind_template_child (widget_class, TailorSidebar, reset_button);
  gtk_widget_class_bind_template_callback (widget_class, source_clicked_cb);
}

static void
tailor_sidebar_init (TailorSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tailor_sidebar_new (TailorPage *page)
{
  TailorSidebar *self = g_object_new (TAILOR_TYPE_SIDEBAR, NULL);
  TailorSession *session = tailor_page_get_session (page);
  GtkWidget *header = tailor_page_get_sidebar_header (page);

  self->page = g_object_ref (page);
  adw_bin_set_child (self->header, header);
  gtk_widget_set_visible (GTK_WIDGET (self->header), header != NULL);
  gtk_widget_set_visible (self->source_group, chooses_examinees (self));

  g_signal_connect_object (session, "notify::examinees", G_CALLBACK (source_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "analysis-notify::settings", G_CALLBACK (settings_changed_cb),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (page, "analysis-notify::result", G_CALLBACK (result_changed_cb), self,
                           G_CONNECT_SWAPPED);
  source_changed_cb (self);
  result_changed_cb (self);

  return GTK_WIDGET (self);
}

gboolean
tailor_sidebar_check (TailorSidebar *self)
{
  g_return_val_if_fail (TAILOR_IS_SIDEBAR (self), FALSE);

  /* A form that is yet to be made holds no input. */
  return !is_form_current (self) || tailor_settings_form_check (get_form (self));
}
