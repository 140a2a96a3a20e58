#include "app/efficiency/tailor-test-chooser.h"

#include <glib/gi18n.h>

#include "app/efficiency/tailor-tick-list.h"
#include "app/form-pair/tailor-pair-files.h"
#include "app/widgets/tailor-setting-row.h"
#include "commands/form-pair/tailor-form-pair-settings.h"

struct _TailorTestChooser
{
  GtkBox parent_instance;

  TailorAnalysis *pair;
  TailorSettings *settings; /* The pair's. */
  TailorTickList *ticks[TAILOR_SIDES];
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
  const char *absent = side == TAILOR_Y ? _ ("Simulated test") : _ ("Same data as Y");

  adw_preferences_group_add (box, tailor_pair_files_new_row (self->pair, side, absent));
  self->ticks[side] = tailor_tick_list_new (self->settings, group->specs[TAILOR_FORM_LIST].name);
  for (TailorFormSetting s = 0; s < TAILOR_N_FORM_SETTINGS; s++)
    if (s == TAILOR_FORM_LIST)
      add_row (self, box, self->ticks[side]);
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
update (TailorTestChooser *self)
{
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (tailor_test_pair_uses (self->pair, tailor_form_setting (side, TAILOR_FORM_LIST)))
      {
        g_autoptr (TailorLabels) labels = tailor_test_pair_dup_labels (self->pair, side);

        tailor_tick_list_sync (self->ticks[side], labels);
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
  adw_preferences_group_set_header_suffix (add_side (self, TAILOR_Y),
                                           tailor_pair_files_new_swap_button ());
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
