#include "commands/assemble/tailor-assemble-settings.h"

#include <glib/gi18n.h>

#include "assembly/tailor-blueprint.h"
#include "assembly/tailor-task.h"
#include "tailoring/tailor-cut.h"

static const TailorChoice aims[] = {
  { "auto", N_ ("Automatic"), TAILOR_CHOICE_UNSET },
  { "whole", N_ ("Whole test’s scores"), TAILOR_FORM_AIM_WHOLE },
  { "decisions", N_ ("Same decisions"), TAILOR_FORM_AIM_DECISIONS },
  { "information", N_ ("Most information"), TAILOR_FORM_AIM_INFORMATION },
  { "efficiency", N_ ("Match an old form"), TAILOR_FORM_AIM_EFFICIENCY },
  { NULL },
};

static const TailorSettingSpec form_specs[] = {
  { "length", TAILOR_SETTING_INTEGER, N_ ("Length"),
    N_ ("Items in each form; unless set, as the blueprint says, or half the items up to 60"), NULL,
    1, TAILOR_MAX_ITEMS },
  { "time", TAILOR_SETTING_REAL, N_ ("Time"),
    N_ ("The most that a form may take, by the items’ attribute seconds, minutes or time"), NULL, 0,
    1e9, .advanced = TRUE },
  { "forms", TAILOR_SETTING_INTEGER, N_ ("Forms"), N_ ("How many parallel forms to assemble"), "1",
    1, TAILOR_MAX_FORMS },
  { "overlap", TAILOR_SETTING_INTEGER, N_ ("Overlap"),
    N_ ("The most items that two forms may share, apart from pinned ones"), "0", 0,
    TAILOR_MAX_ITEMS },
  { "bank", TAILOR_SETTING_FILE, N_ ("Item bank"),
    N_ ("Items with known parameters, to choose from or to use with the answers"),
    .advanced = TRUE },
  { "effort", TAILOR_SETTING_REAL, N_ ("Effort"), N_ ("How long to search, where 1 is usual"), "1",
    0.01, 1000, .advanced = TRUE },
  { NULL },
};

static const TailorSettingSpec aim_specs[] = {
  { "aim", TAILOR_SETTING_CHOICE, N_ ("Aim"),
    N_ ("What a form should do best; unless chosen, it follows from what else is set"), "auto",
    .choices = aims },
  { "abilities", TAILOR_SETTING_REAL, N_ ("Abilities"),
    N_ ("Make the least information at these as high as possible; unless set, −2 to 2"), NULL, -100,
    100, .when = "aim=auto|information|efficiency" },
  { "old-form", TAILOR_SETTING_TEXT, N_ ("Old form"),
    N_ ("The items of a form to compare with, such as Q1:Q40,Q45") },
  { NULL },
};

static const TailorSettingSpec item_specs[] = {
  { "pin", TAILOR_SETTING_TEXT, N_ ("Pinned items"), N_ ("Items that every form must have") },
  { "bar", TAILOR_SETTING_TEXT, N_ ("Barred items"), N_ ("Items that no form may have") },
  { "passages", TAILOR_SETTING_TEXT, N_ ("Passages"),
    N_ ("The attribute whose items are kept together; unless set, passage, testlet or stimulus"),
    .when = "split-passages=false", .advanced = TRUE },
  { "split-passages", TAILOR_SETTING_FLAG, N_ ("Split passages"),
    N_ ("A form may have only some of a passage’s items"), "false", .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup groups[] = {
  { N_ ("Forms"), form_specs },
  { N_ ("Aim"), aim_specs },
};

static const TailorSettingGroup item_group = { N_ ("Blueprint"), item_specs };

void
tailor_assemble_declare (TailorSettings *settings)
{
  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    tailor_settings_add_group (settings, &groups[i]);
  tailor_settings_add_group (settings, &tailor_cut_settings);
  tailor_settings_add_group (settings, &tailor_blueprint_settings);
  tailor_settings_add_group (settings, &item_group);
  tailor_settings_allow_list (settings, "abilities");
}

static gboolean
is_set (const TailorSettings *settings, const char *name)
{
  const char *text = tailor_settings_get_text (settings, name);

  return text != NULL && *text != '\0';
}

TailorFormAim
tailor_assemble_get_aim (const TailorSettings *settings, gboolean has_answers)
{
  const int chosen = tailor_settings_get_choice (settings, "aim");

  if (chosen != TAILOR_CHOICE_UNSET)
    return chosen;
  if (is_set (settings, "old-form"))
    return TAILOR_FORM_AIM_EFFICIENCY;
  if (is_set (settings, "abilities"))
    return TAILOR_FORM_AIM_INFORMATION;
  if (tailor_cut_is_given (settings))
    return TAILOR_FORM_AIM_DECISIONS;

  return has_answers ? TAILOR_FORM_AIM_WHOLE : TAILOR_FORM_AIM_INFORMATION;
}
