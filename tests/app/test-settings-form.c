#include "app/widgets/tailor-settings-form.h"
#include "core/tailor-setting-text.h"
#include "tailor-app-testing.h"

static TailorSettings *
new_settings (void)
{
  static const TailorChoice shapes[] = { { "flat", "Flat" }, { "peaked", "Peaked" }, { NULL } };
  static const TailorSettingSpec specs[] = {
    { "shape", TAILOR_SETTING_CHOICE, "Shape", "Help", "flat", .choices = shapes },
    { "maybe", TAILOR_SETTING_CHOICE, "Maybe", "Help", NULL, .choices = shapes },
    { "shapes", TAILOR_SETTING_CHOICE, "Shapes", "Help", "flat", .choices = shapes },
    { "peak", TAILOR_SETTING_REAL, "Peak", "Help", "1", -10, 10, .when = "shape=peaked" },
    { "count", TAILOR_SETTING_INTEGER, "Count", "Help", NULL, 1, 5000 },
    { "counts", TAILOR_SETTING_INTEGER, "Counts", "Help", "1", 1, 5000 },
    { "reals", TAILOR_SETTING_REAL, "Reals", "Help", "1", -10, 10 },
    { "exact", TAILOR_SETTING_FLAG, "Exact", "Help" },
    { "rare", TAILOR_SETTING_TEXT, "Rare", "Help", .advanced = TRUE },
    { "bank", TAILOR_SETTING_FILE, "Bank", "Help" },
    { NULL },
  };
  static const TailorSettingGroup group = { "Things & more", specs };
  TailorSettings *settings = tailor_settings_new ();

  tailor_settings_add_group (settings, &group);
  tailor_settings_allow_list (settings, "shapes");
  tailor_settings_allow_list (settings, "counts");
  tailor_settings_allow_list (settings, "reals");

  return settings;
}

static void
test_parse (void)
{
  static const struct
  {
    const char *name;
    const char *typed;
    const char *stored; /* NULL if it is refused. */
  } cases[] = {
    { "peak", " 0,435 ", "0.435" },
    { "peak", "-,5", "-0.5" },
    { "peak", "", "1" },
    { "peak", "11", NULL },
    { "peak", "nan", NULL },
    { "count", "1,000", NULL },
    { "count", "1.000", NULL },
    { "counts", "10,20, 40;80 160,", "10,20,40,80,160" },
    { "reals", "0.5,1,1.5", "0.5,1,1.5" },
    { "reals", "0,5; 1,5", "0.5,1.5" },
    { "reals", "1, 2, 3", "1,2,3" },
    { "reals", "1,2,3", "1,2,3" },
    { "rare", "a, b", "a, b" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TailorSettings) settings = new_settings ();
      const gboolean taken = tailor_setting_parse (settings, cases[i].name, cases[i].typed, NULL);

      g_assert_cmpstr (taken ? tailor_settings_get_text (settings, cases[i].name) : NULL, ==,
                       cases[i].stored);
    }
}

typedef struct
{
  TailorSettings *settings;
  GtkWindow *window;
  TailorSettingsForm *form;
} Fixture;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  fixture->settings = new_settings ();
  fixture->form = TAILOR_SETTINGS_FORM (tailor_settings_form_new (fixture->settings, NULL));
  fixture->window = g_object_new (GTK_TYPE_WINDOW, "child", fixture->form, NULL);
  gtk_window_present (fixture->window);
  tailor_test_wait_until (gtk_widget_get_mapped (GTK_WIDGET (fixture->form)));
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  gtk_window_destroy (fixture->window);
  tailor_settings_free (fixture->settings);
}

static gpointer
find_control (Fixture *fixture, const char *name, GType type)
{
  GtkWidget *row = tailor_test_find (fixture->form, GTK_TYPE_LIST_BOX_ROW, name);

  return row != NULL ? tailor_test_find (row, type, NULL) : NULL;
}

static void
test_controls (Fixture *fixture, gconstpointer data)
{
  const TailorSettings *settings = fixture->settings;

  gtk_switch_set_active (find_control (fixture, "exact", GTK_TYPE_SWITCH), TRUE);
  g_assert_true (tailor_settings_get_flag (settings, "exact"));

  gtk_drop_down_set_selected (find_control (fixture, "maybe", GTK_TYPE_DROP_DOWN), 2);
  g_assert_cmpstr (tailor_settings_get_text (settings, "maybe"), ==, "peaked");
  gtk_drop_down_set_selected (find_control (fixture, "maybe", GTK_TYPE_DROP_DOWN), 0);
  g_assert_null (tailor_settings_get_text (settings, "maybe"));

  gtk_check_button_set_active (tailor_test_find (fixture->form, GTK_TYPE_CHECK_BUTTON, "peaked"),
                               TRUE);
  g_assert_cmpstr (tailor_settings_get_text (settings, "shapes"), ==, "flat,peaked");

  g_assert_null (find_control (fixture, "rare", GTK_TYPE_ENTRY));

  tailor_settings_put (fixture->settings, "counts", "3,4");
  tailor_settings_form_sync (fixture->form);
  g_assert_cmpstr (gtk_editable_get_text (find_control (fixture, "counts", GTK_TYPE_ENTRY)), ==,
                   "3, 4");
}

static void
test_errors (Fixture *fixture, gconstpointer data)
{
  GtkDropDown *shape = find_control (fixture, "shape", GTK_TYPE_DROP_DOWN);

  g_assert_null (find_control (fixture, "peak", GTK_TYPE_ENTRY));
  gtk_drop_down_set_selected (shape, 1);
  gtk_editable_set_text (find_control (fixture, "peak", GTK_TYPE_ENTRY), "high");

  g_assert_false (tailor_settings_form_check (fixture->form));
  g_assert_cmpstr (tailor_settings_get_text (fixture->settings, "peak"), ==, "1");
  g_assert_nonnull (tailor_test_find (fixture->form, GTK_TYPE_LABEL,
                                      "Peak must be a number from -10 to 10, not “high”."));

  /* A setting that does not apply is no obstacle. */
  gtk_drop_down_set_selected (shape, 0);
  g_assert_true (tailor_settings_form_check (fixture->form));

  gtk_check_button_set_active (find_control (fixture, "shapes", GTK_TYPE_CHECK_BUTTON), FALSE);
  g_assert_false (tailor_settings_form_check (fixture->form));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tailor_test_start_application ();
  g_test_add_func ("/Tailor/SettingsForm/parse", test_parse);
  g_test_add ("/Tailor/SettingsForm/controls", Fixture, NULL, set_up, test_controls, tear_down);
  g_test_add ("/Tailor/SettingsForm/errors", Fixture, NULL, set_up, test_errors, tear_down);

  return g_test_run ();
}
