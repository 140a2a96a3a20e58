#include "app/efficiency/tailor-test-chooser.h"

#include <glib/gi18n.h>

#include "app/efficiency/tailor-tick-list.h"
#include "app/tailor-setting-row.h"
#include "commands/efficiency/tailor-efficiency-settings.h"

typedef struct
{
  AdwActionRow *source;
  GtkWidget *close;
  GtkWidget *rows[TAILOR_N_FORM_SETTINGS];
} Side;

struct _TailorTestChooser
{
  GtkBox parent_instance;

  TailorSettings *settings;
  Side sides[TAILOR_SIDES];
  GtkWidget *identity;
  GtkWidget *standard;
  GtkWidget *simulation;
  GPtrArray *rows; /* Of GtkWidget (unowned), each named after its setting. */
  TailorLabels *simulated_labels;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TailorTestChooser, tailor_test_chooser, GTK_TYPE_BOX)

static void
row_changed_cb (TailorTestChooser *self)
{
  g_signal_emit (self, changed_signal, 0);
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

static GtkWidget *
add_row (TailorTestChooser *self, AdwPreferencesGroup *box, gpointer row)
{
  adw_preferences_group_add (box, row);
  g_ptr_array_add (self->rows, row);
  g_signal_connect_swapped (row, "changed", G_CALLBACK (row_changed_cb), self);

  return row;
}

static GtkWidget *
add_group (TailorTestChooser *self, const TailorSettingGroup *group)
{
  AdwPreferencesGroup *box = add_box (self, group);

  for (const TailorSettingSpec *spec = group->specs; spec->name != NULL; spec++)
    if (!g_str_equal (spec->name, "preset"))
      add_row (self, box, tailor_setting_row_new (self->settings, spec));

  return GTK_WIDGET (box);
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

  for (TailorFormSetting s = 0; s < TAILOR_N_FORM_SETTINGS; s++)
    if (s == TAILOR_FORM_LIST)
      own->rows[s] =
          add_row (self, box, tailor_tick_list_new (self->settings, group->specs[s].name));
    else
      own->rows[s] = add_row (self, box, tailor_setting_row_new (self->settings, &group->specs[s]));

  return box;
}

static void
tailor_test_chooser_finalize (GObject *object)
{
  TailorTestChooser *self = TAILOR_TEST_CHOOSER (object);

  g_ptr_array_unref (self->rows);
  tailor_labels_unref (self->simulated_labels);

  G_OBJECT_CLASS (tailor_test_chooser_parent_class)->finalize (object);
}

static void
tailor_test_chooser_class_init (TailorTestChooserClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tailor_test_chooser_finalize;
  changed_signal = g_signal_new ("changed", TAILOR_TYPE_TEST_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
tailor_test_chooser_init (TailorTestChooser *self)
{
  self->rows = g_ptr_array_new ();
  self->simulated_labels = tailor_labels_new ();
}

TailorTestChooser *
tailor_test_chooser_new (TailorSettings *settings)
{
  TailorTestChooser *self = g_object_new (TAILOR_TYPE_TEST_CHOOSER, "orientation",
                                          GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);

  self->settings = settings;
  adw_preferences_group_set_header_suffix (
      add_side (self, TAILOR_Y),
      new_button ("object-flip-vertical-symbolic", _ ("Swap the Tests"), "chooser.swap"));
  add_side (self, TAILOR_X);
  self->identity = add_group (self, &tailor_efficiency_identity_settings);
  self->standard = add_group (self, &tailor_efficiency_standard_settings);
  self->simulation = add_group (self, &tailor_efficiency_simulation_settings);

  return self;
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

static TailorLabels *
get_labels (TailorTestChooser *self, const TailorDataset *source)
{
  const gsize n_items = tailor_settings_get_integer (self->settings, "items");

  if (source != NULL)
    return source->answers != NULL ? source->answers->item_labels : source->bank->labels;

  if (tailor_labels_get_length (self->simulated_labels) != n_items)
    {
      tailor_labels_unref (self->simulated_labels);
      self->simulated_labels = tailor_labels_new_numbered ("I", n_items);
    }

  return self->simulated_labels;
}

/* Returns whether the test is a standard one. */
static gboolean
sync_side (TailorTestChooser *self, TailorTestSide side, const TailorDataset *source)
{
  GtkWidget *const *rows = self->sides[side].rows;
  const gboolean table = source != NULL && source->kind == TAILOR_DATASET_SCORES;
  const int chosen =
      tailor_settings_get_choice (self->settings, tailor_form_setting (side, TAILOR_FORM_KIND));
  const TailorSubset subset = { table ? TAILOR_SUBSET_ALL : (TailorSubsetKind) chosen };

  gtk_widget_set_visible (rows[TAILOR_FORM_KIND], !table);
  gtk_widget_set_visible (rows[TAILOR_FORM_ITEMS], table || tailor_subset_takes_size (subset.kind));
  gtk_widget_set_visible (rows[TAILOR_FORM_LIST], subset.kind == TAILOR_SUBSET_LIST);
  gtk_widget_set_visible (rows[TAILOR_FORM_KR20], table);
  if (table)
    gtk_widget_hide (rows[TAILOR_FORM_DIFFICULTY]);
  if (subset.kind == TAILOR_SUBSET_LIST)
    tailor_tick_list_sync (TAILOR_TICK_LIST (rows[TAILOR_FORM_LIST]), get_labels (self, source));

  return tailor_subset_is_standard (&subset);
}

/* So that the rows name the subsets in force, and choosing one does not change the other. */
static void
spell_out_kinds (TailorSettings *settings, gboolean two_files)
{
  const TailorSubsetKind kinds[] = { tailor_efficiency_get_kind (settings, TAILOR_Y, two_files),
                                     tailor_efficiency_get_kind (settings, TAILOR_X, two_files) };

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorSettingSpec *spec =
          &tailor_efficiency_form_settings[side].specs[TAILOR_FORM_KIND];

      tailor_settings_put (settings, spec->name,
                           tailor_choices_find (spec->choices, kinds[side])->name);
    }
}

void
tailor_test_chooser_sync (TailorTestChooser *self, TailorDataset *const *inputs)
{
  const TailorDataset *y = inputs[TAILOR_Y];
  const TailorDataset *x = inputs[TAILOR_X];
  gboolean standard;

  spell_out_kinds (self->settings, x != NULL || (y != NULL && y->kind == TAILOR_DATASET_SCORES));
  for (guint i = 0; i < self->rows->len; i++)
    if (TAILOR_IS_SETTING_ROW (self->rows->pdata[i]))
      tailor_setting_row_sync (self->rows->pdata[i]);

  describe_source (&self->sides[TAILOR_Y], y, _ ("Simulated test"));
  describe_source (&self->sides[TAILOR_X], x, _ ("Same data as Y"));
  standard = sync_side (self, TAILOR_Y, y);
  standard |= sync_side (self, TAILOR_X, x != NULL ? x : y);

  gtk_widget_set_visible (self->identity,
                          y != NULL && x != NULL && !((y->kind | x->kind) & TAILOR_DATASET_SCORES));
  gtk_widget_set_visible (self->standard, standard);
  gtk_widget_set_visible (self->simulation, y == NULL);
}

void
tailor_test_chooser_drop_hidden (TailorTestChooser *self, TailorSettings *settings)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      GtkWidget *row = self->rows->pdata[i];

      if (!gtk_widget_get_visible (row)
          || !gtk_widget_get_visible (gtk_widget_get_ancestor (row, ADW_TYPE_PREFERENCES_GROUP)))
        tailor_settings_put (settings, gtk_widget_get_name (row), NULL);
    }

  if (!gtk_widget_get_visible (self->simulation))
    tailor_settings_put (settings, "preset", NULL);
}
