#include "app/efficiency/tailor-test-chooser.h"

#include <glib/gi18n.h>

#include "app/efficiency/tailor-tick-list.h"
#include "app/widgets/tailor-setting-row.h"
#include "commands/form-pair/tailor-form-pair-settings.h"

typedef struct
{
  AdwActionRow *source;
  GtkWidget *close;
  TailorTickList *ticks;
} Side;

struct _TailorTestChooser
{
  GtkBox parent_instance;

  TailorAnalysis *pair;
  TailorSettings *settings; /* The pair's. */
  Side sides[TAILOR_SIDES];
  GPtrArray *rows; /* Of GtkWidget (unowned), each named after its setting. */
  GPtrArray
      *boxes; /* Of AdwPreferencesGroup (unowned): those that go when none of their rows apply. */
};

G_DEFINE_FINAL_TYPE (TailorTestChooser, tailor_test_chooser, GTK_TYPE_BOX)

static void
row_changed_cb (TailorTestChooser *self)
{
  tailor_analysis_settings_changed (self->pair);
}

static GtkWidget *
new_button (const char *icon_name, const char *tooltip, const char *action)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon_name);

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_set_tooltip_text (button, tooltip);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip,
                                  -1);
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);

  return button;
}

static AdwPreferencesGroup *
add_box (TailorTestChooser *self, const TailorSettingGroup *group)
{
  AdwPreferencesGroup *box =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (group->title), NULL);

  gtk_box_append (GTK_BOX (self), GTK_WIDGET (box));

  return box;
}

static void
add_row (TailorTestChooser *self, AdwPreferencesGroup *box, gpointer row)
{
  adw_preferences_group_add (box, row);
  g_ptr_array_add (self->rows, row);
  g_signal_connect_swapped (row, "changed", G_CALLBACK (row_changed_cb), self);
}

/* A preset is an example, which the start page offers. */
static void
add_group (TailorTestChooser *self, const TailorSettingGroup *group)
{
  AdwPreferencesGroup *box = add_box (self, group);

  for (const TailorSettingSpec *spec = group->specs; spec->name != NULL; spec++)
    if (!g_str_equal (spec->name, "preset"))
      add_row (self, box, tailor_setting_row_new (self->settings, spec));
  g_ptr_array_add (self->boxes, box);
}

static AdwPreferencesGroup *
add_side (TailorTestChooser *self, TailorTestSide side)
{
  const TailorSettingGroup *group = &tailor_efficiency_form_settings[side];
  AdwPreferencesGroup *box = add_box (self, group);
  Side *own = &self->sides[side];
  const gboolean y = side == TAILOR_Y;

  own->source = g_object_new (ADW_TYPE_ACTION_ROW, "title-lines", 1, "focusable", FALSE, NULL);
  own->close = new_button ("window-close-symbolic",
                           y ? _ ("Close the File of Test Y") : _ ("Close the File of Test X"),
                           y ? "chooser.close(0)" : "chooser.close(1)");
  adw_action_row_add_suffix (own->source, own->close);
  adw_action_row_add_suffix (
      own->source, new_button ("document-open-symbolic",
                               y ? _ ("Open a File for Test Y") : _ ("Open a File for Test X"),
                               y ? "chooser.open(0)" : "chooser.open(1)"));
  adw_preferences_group_add (box, GTK_WIDGET (own->source));

  own->ticks = tailor_tick_list_new (self->settings, group->specs[TAILOR_FORM_LIST].name);
  for (TailorFormSetting s = 0; s < TAILOR_N_FORM_SETTINGS; s++)
    if (s == TAILOR_FORM_LIST)
      add_row (self, box, own->ticks);
    else
      add_row (self, box, tailor_setting_row_new (self->settings, &group->specs[s]));

  return box;
}

static void
tailor_test_chooser_finalize (GObject *object)
{
  TailorTestChooser *self = TAILOR_TEST_CHOOSER (object);

  g_ptr_array_unref (self->rows);
  g_ptr_array_unref (self->boxes);
  g_object_unref (self->pair);

  G_OBJECT_CLASS (tailor_test_chooser_parent_class)->finalize (object);
}

static void
tailor_test_chooser_class_init (TailorTestChooserClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tailor_test_chooser_finalize;
}

static void
tailor_test_chooser_init (TailorTestChooser *self)
{
  self->rows = g_ptr_array_new ();
  self->boxes = g_ptr_array_new ();
}

static void
describe_source (Side *own, const TailorDataset *input, const char *absent)
{
  g_autofree char *title = g_markup_escape_text (input != NULL ? input->name : absent, -1);
  const char *kind = "";

  if (input != NULL && input->kind == TAILOR_DATASET_RESPONSES)
    kind = _ ("Responses");
  else if (input != NULL)
    kind = input->kind == TAILOR_DATASET_SCORES ? _ ("Score table") : _ ("Item bank");

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (own->source), title);
  adw_action_row_set_subtitle (own->source, kind);
  gtk_widget_set_visible (own->close, input != NULL);
}

static void
update (TailorTestChooser *self)
{
  describe_source (&self->sides[TAILOR_Y], tailor_analysis_get_input (self->pair, TAILOR_Y),
                   _ ("Simulated test"));
  describe_source (&self->sides[TAILOR_X], tailor_analysis_get_input (self->pair, TAILOR_X),
                   _ ("Same data as Y"));

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (tailor_test_pair_uses (self->pair, tailor_form_setting (side, TAILOR_FORM_LIST)))
      {
        g_autoptr (TailorLabels) labels = tailor_test_pair_dup_labels (self->pair, side);

        tailor_tick_list_sync (self->sides[side].ticks, labels);
      }

  for (guint b = 0; b < self->boxes->len; b++)
    {
      gboolean in_use = FALSE;

      for (guint i = 0; i < self->rows->len; i++)
        in_use |= gtk_widget_is_ancestor (self->rows->pdata[i], self->boxes->pdata[b])
                  && tailor_test_pair_uses (self->pair, gtk_widget_get_name (self->rows->pdata[i]));
      gtk_widget_set_visible (self->boxes->pdata[b], in_use);
    }

  for (guint i = 0; i < self->rows->len; i++)
    {
      GtkWidget *row = self->rows->pdata[i];

      if (TAILOR_IS_SETTING_ROW (row))
        tailor_setting_row_sync (TAILOR_SETTING_ROW (row));
      gtk_widget_set_visible (row, tailor_test_pair_uses (self->pair, gtk_widget_get_name (row)));
    }
}

TailorTestChooser *
tailor_test_chooser_new (TailorAnalysis *pair)
{
  TailorTestChooser *self = g_object_new (TAILOR_TYPE_TEST_CHOOSER, "orientation",
                                          GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);

  self->pair = g_object_ref (pair);
  self->settings = tailor_analysis_get_settings (pair);
  adw_preferences_group_set_header_suffix (
      add_side (self, TAILOR_Y),
      new_button ("object-flip-vertical-symbolic", _ ("Swap the Tests"), "chooser.swap"));
  add_side (self, TAILOR_X);
  add_group (self, &tailor_form_pair_settings);
  add_group (self, &tailor_efficiency_standard_settings);
  add_group (self, &tailor_efficiency_simulation_settings);

  g_signal_connect_object (pair, "notify::settings", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);

  return self;
}

gboolean
tailor_test_chooser_has_setting (TailorTestChooser *self, const char *name)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (g_str_equal (gtk_widget_get_name (self->rows->pdata[i]), name))
      return TRUE;

  return g_str_equal (name, "preset");
}
