#include "tailor-testing.h"

static TailorSettings *
new_settings (void)
{
  static const TailorSettingSpec specs[] = {
    { "note", TAILOR_SETTING_TEXT, "Note" },
    { "quick", TAILOR_SETTING_FLAG, "Quick" },
    { NULL },
  };
  static const TailorSettingGroup group = { "Test", specs };
  TailorSettings *settings = tailor_settings_new ();

  tailor_settings_add_group (settings, &tailor_simulation_settings);
  tailor_settings_add_group (settings, &group);
  tailor_settings_allow_list (settings, "items");

  return settings;
}

static void
test_refusals (void)
{
  static const char *const cases[][3] = {
    { "persons", "0", "from 1 to 1000000" }, { "persons", "2.5", "whole number" },
    { "persons", "10,20", "“10,20”" },       { "persons", "", "--persons" },
    { "guessing", "nan", "a number" },       { "guessing", "0,2", "“0,2”" },
    { "model", "5pl", "guttman, rasch" },    { "items", "10,,20", "--items" },
    { "colour", "red", "no setting" },
  };
  g_autoptr (TailorSettings) settings = new_settings ();

  tailor_test_set (settings, "persons=12");
  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *message = NULL;

      g_assert_false (tailor_settings_set (settings, cases[c][0], cases[c][1], &error));
      g_assert_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE);
      message = tailor_error_describe (error);
      g_assert_nonnull (strstr (message, cases[c][2]));
    }
  g_assert_cmpint (tailor_settings_get_integer (settings, "persons"), ==, 12);
}

static void
test_values (void)
{
  g_autoptr (TailorSettings) settings = new_settings ();

  tailor_test_set (settings, "model=3PL persons=1e3 guessing=.25");
  tailor_settings_put (settings, "items", "10, 20");
  g_assert_cmpint (tailor_settings_get_choice (settings, "model"), ==, TAILOR_MODEL_3PL);
  g_assert_cmpint (tailor_settings_get_integer (settings, "persons"), ==, 1000);
  g_assert_cmpstr (tailor_settings_get_text (settings, "items"), ==, "10,20");
  g_assert_cmpfloat (tailor_settings_get_real (settings, "guessing"), ==, 0.25);
  g_assert_true (isnan (tailor_settings_get_real (settings, "discrimination")));
  g_assert_true (tailor_settings_applies (settings, "guessing"));
  g_assert_false (tailor_settings_applies (settings, "ceiling"));
}

static void
test_options (void)
{
  g_autoptr (TailorSettings) settings = new_settings ();
  g_autoptr (GString) command = g_string_new (NULL);

  tailor_test_set (settings, "persons=40 items=7 ability-mean=-1 ceiling=0.9 quick");
  tailor_settings_put (settings, "note", "it's $(x)");
  tailor_settings_append_options (settings, command);
  g_assert_cmpstr (command->str, ==, " --items 7 --ability-mean=-1 --note 'it'\\''s $(x)' --quick");
}

static void
test_stored_outlive_defaults (void)
{
  g_autoptr (TailorSettings) before = new_settings ();
  g_autoptr (TailorSettings) after = new_settings ();
  g_autoptr (GVariant) stored = g_variant_ref_sink (tailor_settings_to_variant (before));

  tailor_settings_set_default (after, "persons", "99");
  g_assert_true (tailor_settings_load_variant (after, stored, NULL));
  g_assert_cmpint (tailor_settings_get_integer (after, "persons"), ==, 40);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/Tailor/Settings/refusals", test_refusals);
  g_test_add_func ("/Tailor/Settings/values", test_values);
  g_test_add_func ("/Tailor/Settings/options", test_options);
  g_test_add_func ("/Tailor/Settings/stored-outlive-defaults", test_stored_outlive_defaults);

  return g_test_run ();
}
