#include "app/widgets/tailor-setting-row.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-files.h"
#include "app/widgets/tailor-style.h"
#include "core/tailor-setting-text.h"

/* Half-typed numbers are often out of range, so an error waits for a pause. */
#define ERROR_DELAY_MS 700
#define LARGEST_DRAWN_SEED 1000000

typedef struct
{
  void (*build) (TailorSettingRow *self);
  void (*show) (TailorSettingRow *self);
} Control;

struct _TailorSettingRow
{
  AdwPreferencesRow parent_instance;

  GtkBox *line;
  GtkLabel *title;
  GtkLabel *help;

  TailorSettings *settings;
  const TailorSettingSpec *spec;
  const Control *kind;
  GtkWidget *control;
  char *shown; /* The stored text that the control stands for. */
  gboolean syncing;
  GError *error;
  guint error_timer;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TailorSettingRow, tailor_setting_row, ADW_TYPE_PREFERENCES_ROW)

static const char *
get_text (TailorSettingRow *self)
{
  return tailor_settings_get_text (self->settings, self->spec->name);
}

static const char *
get_default (TailorSettingRow *self)
{
  return tailor_settings_get_default (self->settings, self->spec->name);
}

static void
update_help (TailorSettingRow *self)
{
  const gboolean failed = self->error != NULL;

  g_clear_handle_id (&self->error_timer, g_source_remove);
  gtk_label_set_text (self->help, failed ? self->error->message : _ (self->spec->help));
  tailor_widget_set_css_class (GTK_WIDGET (self->help), "error", failed);
  tailor_widget_set_css_class (self->control, "error", failed);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self->control), GTK_ACCESSIBLE_STATE_INVALID,
                               failed ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                               -1);
}

static void
announce (TailorSettingRow *self)
{
  g_clear_error (&self->error);
  update_help (self);
  if (g_strcmp0 (self->shown, get_text (self)) == 0)
    return;

  g_free (self->shown);
  self->shown = g_strdup (get_text (self));
  g_signal_emit (self, changed_signal, 0);
}

static void
store (TailorSettingRow *self, const char *text)
{
  if (self->syncing)
    return;

  tailor_settings_put (self->settings, self->spec->name, text);
  announce (self);
}

static void
show_stored (TailorSettingRow *self)
{
  self->syncing = TRUE;
  self->kind->show (self);
  self->syncing = FALSE;
}

static void
name_control (TailorSettingRow *self, GtkWidget *control)
{
  gtk_accessible_update_relation (GTK_ACCESSIBLE (control), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                  self->title, NULL, GTK_ACCESSIBLE_RELATION_DESCRIBED_BY,
                                  self->help, NULL, -1);
}

static void
place_control (TailorSettingRow *self, GtkWidget *control, gboolean beside_title)
{
  self->control = control;
  gtk_widget_set_valign (control, GTK_ALIGN_CENTER);
  if (beside_title)
    gtk_box_append (self->line, control);
  else
    gtk_box_insert_child_after (GTK_BOX (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (self))),
                                control, GTK_WIDGET (self->line));

  name_control (self, control);
}

static void
add_button (TailorSettingRow *self, const char *icon_name, const char *tooltip, GCallback callback)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon_name);

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_set_tooltip_text (button, tooltip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip,
                                  -1);
  g_signal_connect_swapped (button, "clicked", callback, self);
  gtk_box_append (self->line, button);
}

static void
switched_cb (TailorSettingRow *self)
{
  store (self, gtk_switch_get_active (GTK_SWITCH (self->control)) ? "true" : "false");
}

static void
build_switch (TailorSettingRow *self)
{
  place_control (self, gtk_switch_new (), TRUE);
  g_signal_connect_swapped (self->control, "notify::active", G_CALLBACK (switched_cb), self);
}

static void
show_switch (TailorSettingRow *self)
{
  gtk_switch_set_active (GTK_SWITCH (self->control),
                         tailor_settings_get_flag (self->settings, self->spec->name));
}

/* A choice that may stay unset has an entry for that, before the others. */
static int
count_unset_entries (TailorSettingRow *self)
{
  return get_default (self) == NULL;
}

static void
chosen_cb (TailorSettingRow *self)
{
  const int index =
      (int) gtk_drop_down_get_selected (GTK_DROP_DOWN (self->control)) - count_unset_entries (self);

  store (self, index >= 0 ? self->spec->choices[index].name : NULL);
}

static void
build_drop_down (TailorSettingRow *self)
{
  GtkStringList *labels = gtk_string_list_new (NULL);
  GtkDropDown *drop_down;

  if (count_unset_entries (self) > 0)
    gtk_string_list_append (labels, _ ("Not set"));
  for (const TailorChoice *choice = self->spec->choices; choice->name != NULL; choice++)
    gtk_string_list_append (labels, _ (choice->label));

  drop_down = GTK_DROP_DOWN (gtk_drop_down_new (G_LIST_MODEL (labels), NULL));
  tailor_drop_down_shorten (drop_down);

  place_control (self, GTK_WIDGET (drop_down), FALSE);
  /* The focus goes to the button inside, which GTK 4.8 leaves without a name. */
  name_control (self, gtk_widget_get_first_child (self->control));
  g_signal_connect_swapped (drop_down, "notify::selected", G_CALLBACK (chosen_cb), self);
}

static void
show_drop_down (TailorSettingRow *self)
{
  const TailorChoice *chosen = tailor_settings_get_chosen (self->settings, self->spec->name);

  gtk_drop_down_set_selected (
      GTK_DROP_DOWN (self->control),
      chosen != NULL ? count_unset_entries (self) + (chosen - self->spec->choices) : 0);
}

static void
ticked_cb (TailorSettingRow *self)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (GtkWidget *check = gtk_widget_get_first_child (self->control); check != NULL;
       check = gtk_widget_get_next_sibling (check))
    if (gtk_check_button_get_active (GTK_CHECK_BUTTON (check)))
      g_string_append_printf (list, list->len > 0 ? ",%s" : "%s", gtk_widget_get_name (check));

  if (list->len > 0 || get_default (self) == NULL)
    store (self, list->len > 0 ? list->str : NULL);
  else if (!self->syncing)
    {
      self->error =
          g_error_new_literal (TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("Tick at least one."));
      update_help (self);
    }
}

static void
build_checks (TailorSettingRow *self)
{
  place_control (self, gtk_box_new (GTK_ORIENTATION_VERTICAL, 0), FALSE);
  for (const TailorChoice *choice = self->spec->choices; choice->name != NULL; choice++)
    {
      GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", _ (choice->label), "xalign", 0.0,
                                       "wrap", TRUE, "margin-start", 4, NULL);
      GtkWidget *check =
          g_object_new (GTK_TYPE_CHECK_BUTTON, "name", choice->name, "child", label, NULL);

      gtk_accessible_update_relation (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                      label, NULL, -1);
      g_signal_connect_swapped (check, "toggled", G_CALLBACK (ticked_cb), self);
      gtk_box_append (GTK_BOX (self->control), check);
    }
}

static void
show_checks (TailorSettingRow *self)
{
  g_auto (GStrv) values = tailor_settings_get_list (self->settings, self->spec->name);

  for (GtkWidget *check = gtk_widget_get_first_child (self->control); check != NULL;
       check = gtk_widget_get_next_sibling (check))
    gtk_check_button_set_active (
        GTK_CHECK_BUTTON (check),
        g_strv_contains ((const char *const *) values, gtk_widget_get_name (check)));
}

static gboolean
error_due_cb (gpointer user_data)
{
  update_help (user_data);

  return G_SOURCE_REMOVE;
}

static void
typed_cb (TailorSettingRow *self)
{
  if (self->syncing)
    return;

  g_clear_error (&self->error);
  g_clear_handle_id (&self->error_timer, g_source_remove);
  if (tailor_setting_parse (self->settings, self->spec->name,
                            gtk_editable_get_text (GTK_EDITABLE (self->control)), &self->error))
    announce (self);
  else
    self->error_timer = g_timeout_add (ERROR_DELAY_MS, error_due_cb, self);
}

/* Rewrites the entry, so that the user sees how it was understood. */
static void
entry_left_cb (TailorSettingRow *self)
{
  if (tailor_setting_row_check (self))
    show_stored (self);
}

static void
draw_seed_cb (TailorSettingRow *self)
{
  g_autofree char *seed = g_strdup_printf ("%d", g_random_int_range (1, LARGEST_DRAWN_SEED));

  gtk_editable_set_text (GTK_EDITABLE (self->control), seed);
}

static void
build_entry (TailorSettingRow *self)
{
  const gboolean is_number = self->spec->kind != TAILOR_SETTING_TEXT
                             && !tailor_settings_is_list (self->settings, self->spec->name);
  g_autofree char *fallback =
      tailor_setting_format (self->settings, self->spec->name, get_default (self));
  GtkEventController *focus = gtk_event_controller_focus_new ();
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "width-chars", 7, "max-width-chars", 7, "xalign",
                    is_number ? 1.0 : 0.0, "activates-default", TRUE, "placeholder-text",
                    get_default (self) != NULL ? fallback : _ ("Not set"), NULL);

  if (g_str_equal (self->spec->name, "seed"))
    add_button (self, "media-playlist-shuffle-symbolic", _ ("Draw Another Seed"),
                G_CALLBACK (draw_seed_cb));
  place_control (self, entry, is_number);

  g_signal_connect_swapped (entry, "changed", G_CALLBACK (typed_cb), self);
  g_signal_connect_swapped (entry, "activate", G_CALLBACK (entry_left_cb), self);
  g_signal_connect_swapped (focus, "leave", G_CALLBACK (entry_left_cb), self);
  gtk_widget_add_controller (entry, focus);
}

static void
show_entry (TailorSettingRow *self)
{
  g_autofree char *text = tailor_setting_format (self->settings, self->spec->name, get_text (self));

  if (!g_str_equal (text, gtk_editable_get_text (GTK_EDITABLE (self->control))))
    gtk_editable_set_text (GTK_EDITABLE (self->control), text);
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file, gpointer user_data)
{
  TailorSettingRow *self = TAILOR_SETTING_ROW (widget);

  if (file == NULL)
    return;

  store (self, g_file_peek_path (file));
  show_stored (self);
}

static void
choose_file_cb (TailorSettingRow *self)
{
  tailor_choose_file (GTK_WIDGET (self), &(TailorFileQuestion){ _ (self->spec->label) },
                      file_chosen_cb, NULL, NULL);
}

static void
clear_file_cb (TailorSettingRow *self)
{
  store (self, NULL);
  show_stored (self);
}

static void
build_file_button (TailorSettingRow *self)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);

  add_button (self, "edit-clear-symbolic", _ ("Use No File"), G_CALLBACK (clear_file_cb));
  place_control (self, g_object_new (GTK_TYPE_BUTTON, "child", label, NULL), FALSE);
  g_signal_connect_swapped (self->control, "clicked", G_CALLBACK (choose_file_cb), self);
}

static void
show_file_button (TailorSettingRow *self)
{
  const char *path = get_text (self);
  g_autofree char *name = path != NULL ? g_filename_display_basename (path) : NULL;

  gtk_label_set_text (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (self->control))),
                      name != NULL ? name : _ ("Choose a File…"));
  gtk_widget_set_visible (gtk_widget_get_last_child (GTK_WIDGET (self->line)), path != NULL);
}

static const Control *
choose_control (TailorSettingKind kind, gboolean is_list)
{
  static const Control toggle = { build_switch, show_switch };
  static const Control drop_down = { build_drop_down, show_drop_down };
  static const Control checks = { build_checks, show_checks };
  static const Control entry = { build_entry, show_entry };
  static const Control file_button = { build_file_button, show_file_button };

  switch (kind)
    {
    case TAILOR_SETTING_FLAG:
      return &toggle;
    case TAILOR_SETTING_CHOICE:
      return is_list ? &checks : &drop_down;
    case TAILOR_SETTING_FILE:
      return &file_button;
    default:
      return &entry;
    }
}

static void
tailor_setting_row_dispose (GObject *object)
{
  TailorSettingRow *self = TAILOR_SETTING_ROW (object);

  g_clear_handle_id (&self->error_timer, g_source_remove);
  g_clear_pointer (&self->shown, g_free);
  g_clear_error (&self->error);

  G_OBJECT_CLASS (tailor_setting_row_parent_class)->dispose (object);
}

static void
tailor_setting_row_class_init (TailorSettingRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_setting_row_dispose;
  changed_signal = g_signal_new ("changed", TAILOR_TYPE_SETTING_ROW, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-setting-row.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorSettingRow, line);
  gtk_widget_class_bind_template_child (widget_class, TailorSettingRow, title);
  gtk_widget_class_bind_template_child (widget_class, TailorSettingRow, help);
}

static void
tailor_setting_row_init (TailorSettingRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

TailorSettingRow *
tailor_setting_row_new (TailorSettings *settings, const TailorSettingSpec *spec)
{
  TailorSettingRow *self = g_object_new (TAILOR_TYPE_SETTING_ROW, "name", spec->name, NULL);

  self->settings = settings;
  self->spec = spec;
  self->kind = choose_control (spec->kind, tailor_settings_is_list (settings, spec->name));
  self->shown = g_strdup (get_text (self));

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self), _ (spec->label));
  gtk_label_set_text (self->title, _ (spec->label));
  self->kind->build (self);
  show_stored (self);
  update_help (self);

  return self;
}

void
tailor_setting_row_sync (TailorSettingRow *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self),
                          tailor_settings_applies (self->settings, self->spec->name));
  if (g_strcmp0 (self->shown, get_text (self)) == 0)
    return;

  g_free (self->shown);
  self->shown = g_strdup (get_text (self));
  g_clear_error (&self->error);
  show_stored (self);
  update_help (self);
}

gboolean
tailor_setting_row_check (TailorSettingRow *self)
{
  update_help (self);

  return self->error == NULL;
}
