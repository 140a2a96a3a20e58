#include "commands/study/tailor-study-settings.h"

#include <glib/gi18n.h>

#include "tailoring/tailor-method.h"

typedef struct
{
  const char *name;
  const char *value;
} Assignment;

static const struct
{
  const char *replications;
  Assignment design[9]; /* Ends with a NULL name. */
  gsize n_fill_points;
} presets[] = {
  [TAILOR_PRESET_NONE] = { "100" },
  [TAILOR_PRESET_CUDECK_1979] = { "1000",
                                  { { "persons", "10,20,40" },
                                    { "items", "10,20,40" },
                                    { "ability", "uniform" },
                                    { "difficulty", "uniform" } },
                                  .n_fill_points = 41 },
  [TAILOR_PRESET_BIRNBAUM] = { "50",
                               { { "persons", "500" },
                                 { "items", "60" },
                                 { "model", "3pl" },
                                 { "discrimination", "0.85,1.7,3.4" },
                                 { "guessing", "0,0.1,0.2" },
                                 { "method", "tailor,bayes,cat,short,fixed" },
                                 { "length", "15" },
                                 { "criterion", "0.5,1,2" } } },
};

static const TailorChoice preset_choices[] = {
  { "none", N_ ("My own design"), TAILOR_PRESET_NONE },
  { "cudeck-1979", N_ ("The 1979 experiment"), TAILOR_PRESET_CUDECK_1979 },
  { "birnbaum", N_ ("Birnbaum’s model"), TAILOR_PRESET_BIRNBAUM },
  { NULL },
};

static const TailorSettingSpec study_specs[] = {
  { "preset", TAILOR_SETTING_CHOICE, N_ ("Preset"), N_ ("A ready-made design to start from"),
    "none", .choices = preset_choices },
  { "replications", TAILOR_SETTING_INTEGER, N_ ("Replications"),
    N_ ("Of each cell; unless set, 100 or the preset’s"), NULL, 1, 100000000 },
  { "fixed-bank", TAILOR_SETTING_FLAG, N_ ("Fixed bank"),
    N_ ("Keep the same items in every replication"), "false" },
  { NULL },
};

static const TailorSettingSpec size_specs[] = {
  { "persons", TAILOR_SETTING_INTEGER, N_ ("Persons"), N_ ("Unless set, 40 or all in the file"),
    NULL, 1, TAILOR_MAX_PERSONS },
  { "items", TAILOR_SETTING_INTEGER, N_ ("Items"), N_ ("Unless set, 40 or all in the file"), NULL,
    1, TAILOR_MAX_ITEMS },
  { NULL },
};

static const TailorSettingSpec file_specs[] = {
  { "shard", TAILOR_SETTING_TEXT, N_ ("Shard"), N_ ("K/N: run the K-th of N parts, for merging") },
  { "out", TAILOR_SETTING_FILE, N_ ("Project to write"),
    N_ ("Save the study here as it runs; the same study found there is continued"),
    .file_use = TAILOR_FILE_WRITTEN },
  { "resume", TAILOR_SETTING_FILE, N_ ("Project to continue"),
    N_ ("Take the design from here, and finish it or add replications"),
    .file_use = TAILOR_FILE_CONTINUED },
  { "overwrite", TAILOR_SETTING_FLAG, N_ ("Overwrite"),
    N_ ("Start afresh, whatever the file of --out holds"), "false" },
  { NULL },
};

static const TailorSettingSpec layout_specs[] = {
  { "x-axis", TAILOR_SETTING_TEXT, N_ ("Axis"),
    N_ ("The varied setting that runs along the figures’ axis") },
  { "series", TAILOR_SETTING_TEXT, N_ ("Lines"),
    N_ ("The varied setting that tells the lines apart") },
  { "panel-columns", TAILOR_SETTING_TEXT, N_ ("Panels across"),
    N_ ("The varied setting that has a column of panels for each value") },
  { "panel-rows", TAILOR_SETTING_TEXT, N_ ("Panels down"),
    N_ ("The varied setting that has a row of panels for each value") },
  { NULL },
};

const TailorSettingGroup tailor_study_layout_settings = { N_ ("Figures"), layout_specs };

static const TailorSettingGroup study_group = { N_ ("Study"), study_specs };
static const TailorSettingGroup size_group = { N_ ("Size"), size_specs };
static const TailorSettingGroup file_group = { N_ ("Files"), file_specs };

const char *const tailor_study_file_settings[] = { "out", "resume", "overwrite", NULL };

static gboolean
is_of_design (const TailorSettings *settings, gsize index)
{
  const TailorSettingGroup *group;
  const TailorSettingSpec *spec = tailor_settings_get_spec (settings, index, &group);

  return group != &study_group && group != &file_group && group != &tailor_study_layout_settings
         && !g_str_equal (spec->name, "seed");
}

void
tailor_study_declare_settings (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &study_group);
  tailor_settings_add_group (settings, &size_group);
  tailor_settings_add_group (settings, &tailor_simulation_settings);
  tailor_method_declare_settings (settings);
  tailor_settings_add_group (settings, &tailor_study_layout_settings);
  tailor_settings_add_group (settings, &file_group);

  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const TailorSettingSpec *spec = tailor_settings_get_spec (settings, i, NULL);

      if (is_of_design (settings, i) && spec->kind != TAILOR_SETTING_TEXT
          && spec->kind != TAILOR_SETTING_FILE)
        tailor_settings_allow_list (settings, spec->name);
    }
}

gboolean
tailor_study_setting_is_of_examinees (const TailorSettings *settings, gsize index)
{
  const TailorSettingGroup *group;

  tailor_settings_get_spec (settings, index, &group);

  return group == &size_group || group == &tailor_simulation_settings;
}

void
tailor_preset_apply (TailorPreset preset, TailorSettings *settings)
{
  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    if (is_of_design (settings, i))
      tailor_settings_put (settings, tailor_settings_get_spec (settings, i, NULL)->name, NULL);

  tailor_settings_put (settings, "fixed-bank", NULL);
  tailor_settings_put (settings, "replications", presets[preset].replications);
  for (const Assignment *each = presets[preset].design; each->name != NULL; each++)
    tailor_settings_put (settings, each->name, each->value);
}

gboolean
tailor_preset_matches (TailorPreset preset, const TailorSettings *settings)
{
  g_autoptr (TailorSettings) own = tailor_settings_copy (settings);

  tailor_preset_apply (preset, own);
  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const char *name = tailor_settings_get_spec (settings, i, NULL)->name;

      if (!g_str_equal (name, "replications") && tailor_settings_applies (settings, name)
          && g_strcmp0 (tailor_settings_get_text (own, name),
                        tailor_settings_get_text (settings, name))
                 != 0)
        return FALSE;
    }

  return TRUE;
}

TailorPreset
tailor_preset_recognise (const TailorSettings *settings)
{
  for (TailorPreset preset = TAILOR_PRESET_NONE + 1; preset < G_N_ELEMENTS (presets); preset++)
    if (tailor_preset_matches (preset, settings))
      return preset;

  return TAILOR_PRESET_NONE;
}

gsize
tailor_preset_count_fill_points (TailorPreset preset)
{
  return presets[preset].n_fill_points;
}

TailorSettings *
tailor_study_resolve_settings (const TailorSettings *settings)
{
  const TailorPreset preset = tailor_settings_get_choice (settings, "preset");
  TailorSettings *resolved = tailor_settings_copy (settings);

  tailor_preset_apply (preset, resolved);
  tailor_settings_merge (resolved, settings);
  for (gsize i = 0; tailor_study_file_settings[i] != NULL; i++)
    tailor_settings_put (resolved, tailor_study_file_settings[i], NULL);

  /* As defaults, a preset's values stay out of the command that repeats the study. */
  if (tailor_preset_matches (preset, resolved))
    for (const Assignment *each = presets[preset].design; each->name != NULL; each++)
      tailor_settings_set_default (resolved, each->name, each->value);
  else
    tailor_settings_put (resolved, "preset", NULL);

  return resolved;
}
