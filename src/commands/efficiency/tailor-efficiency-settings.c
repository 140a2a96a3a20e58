#include "commands/efficiency/tailor-efficiency-settings.h"

#include <glib/gi18n.h>

#include "forms/efficiency/tailor-efficiency-estimate.h"
#include "irt/tailor-simulation.h"

#include "irt/calibration/tailor-calibration.h"

static const TailorChoice kinds[] = {
  { "all", N_ ("All items"), TAILOR_SUBSET_ALL },
  { "odd", N_ ("Odd items"), TAILOR_SUBSET_ODD },
  { "even", N_ ("Even items"), TAILOR_SUBSET_EVEN },
  { "random", N_ ("Random half"), TAILOR_SUBSET_RANDOM },
  { "other", N_ ("The other half"), TAILOR_SUBSET_OTHER },
  { "peaked", N_ ("Peaked"), TAILOR_SUBSET_NEAREST },
  { "discriminating", N_ ("Most discriminating"), TAILOR_SUBSET_DISCRIMINATING },
  { "best", N_ ("Best short form"), TAILOR_SUBSET_BEST },
  { "list", N_ ("Ticked items"), TAILOR_SUBSET_LIST },
  { "standard-equivalent", N_ ("Standard, equivalent"), TAILOR_SUBSET_EQUIVALENT },
  { "standard-uniform", N_ ("Standard, uniform"), TAILOR_SUBSET_UNIFORM },
  { NULL },
};

#define FORM_SPECS(s)                                                                              \
  {                                                                                                \
    { s, TAILOR_SETTING_CHOICE, N_ ("Items"), N_ ("Those that make up the test"),                  \
      .choices = kinds },                                                                          \
        { s "-items",                                                                              \
          TAILOR_SETTING_INTEGER,                                                                  \
          N_ ("Number of items"),                                                                  \
          N_ ("Of a subset, a standard test or a score table"),                                    \
          NULL,                                                                                    \
          1,                                                                                       \
          TAILOR_MAX_FORM_ITEMS },                                                                 \
        { s "-difficulty",                                                                         \
          TAILOR_SETTING_REAL,                                                                     \
          N_ ("Difficulty"),                                                                       \
          N_ ("The difficulty (b) on which the test is centred; unless set, the median"),          \
          NULL,                                                                                    \
          -10,                                                                                     \
          10,                                                                                      \
          .when = s "=peaked|standard-equivalent|standard-uniform" },                              \
        { s "-list", TAILOR_SETTING_TEXT, N_ ("List of items"),                                    \
          N_ ("By label or number, such as Q1:Q20,Q25,#30") },                                     \
        { s "-kr20",                                                                               \
          TAILOR_SETTING_REAL,                                                                     \
          N_ ("KR-20"),                                                                            \
          N_ ("The reliability of a score table, from which its errors of measurement follow"),    \
          NULL,                                                                                    \
          0.01,                                                                                    \
          0.9999 },                                                                                \
        { NULL },                                                                                  \
  }

static const TailorSettingSpec y_specs[] = FORM_SPECS ("y");
static const TailorSettingSpec x_specs[] = FORM_SPECS ("x");

const TailorSettingGroup tailor_efficiency_form_settings[] = { { N_ ("Test Y"), y_specs },
                                                               { N_ ("Test X"), x_specs } };

static const TailorSettingSpec standard_specs[] = {
  { "standard-slope", TAILOR_SETTING_REAL, N_ ("Slope"),
    N_ ("Each item’s slope (a, with D = 1); unless set, the other test’s median"), NULL, 0.05, 20 },
  { "standard-guessing", TAILOR_SETTING_REAL, N_ ("Guessing"),
    N_ ("Each item’s chance of a lucky guess (c); unless set, the other test’s mean"), NULL, 0,
    0.9 },
  { "standard-range", TAILOR_SETTING_REAL, N_ ("Range of difficulty"),
    N_ ("From the easiest item of a uniform test to the hardest"), "4", 0, 20 },
  { NULL },
};

const TailorSettingGroup tailor_efficiency_standard_settings = { N_ ("Standard Test"),
                                                                 standard_specs };

static const TailorChoice methods[] = {
  { "auto", N_ ("Automatic"), TAILOR_CHOICE_UNSET },
  { "scores", N_ ("From the scores"), TAILOR_EFFICIENCY_BY_SCORES },
  { "quick", N_ ("Quick estimate"), TAILOR_EFFICIENCY_QUICK },
  { "items", N_ ("From the items"), TAILOR_EFFICIENCY_BY_ITEMS },
  { NULL },
};

static const TailorChoice axes[] = {
  { "percentile", N_ ("Percentile"), TAILOR_EFFICIENCY_AXIS_PERCENTILE },
  { "true-score", N_ ("True score"), TAILOR_EFFICIENCY_AXIS_TRUE_SCORE },
  { "ability", N_ ("Ability"), TAILOR_EFFICIENCY_AXIS_ABILITY },
  { NULL },
};

static const TailorSettingSpec method_specs[] = {
  { "method", TAILOR_SETTING_CHOICE, N_ ("Method"),
    N_ ("Automatic draws the curves from score distributions (Lord’s formula 16) and from "
        "calibrated items (formula 7), as far as the data allow"),
    "auto", .choices = methods },
  { "axis", TAILOR_SETTING_CHOICE, N_ ("Axis"), N_ ("What the curve is drawn against"),
    "percentile", .choices = axes },
  { "like-items", TAILOR_SETTING_FLAG, N_ ("Items of like quality"),
    N_ ("For score tables without KR-20: neither test’s items discriminate better, so one curve "
        "can be drawn"),
    "false" },
  { "passages", TAILOR_SETTING_TEXT, N_ ("Passages"),
    N_ ("The item attribute that names them; auto also finds them in the answers, found does so "
        "without a question, and none ignores them"),
    "auto", .advanced = TRUE },
  { "model", TAILOR_SETTING_CHOICE, N_ ("Model"),
    N_ ("How items are calibrated; automatic allows for guessing where the sample shows it"),
    "auto", .choices = tailor_fit_model_choices, .advanced = TRUE },
  { "bootstrap", TAILOR_SETTING_INTEGER, N_ ("Resamples"), N_ ("For the 95% band; 0 for none"),
    "200", 0, 100000, .advanced = TRUE },
  { "complete-only", TAILOR_SETTING_FLAG, N_ ("Complete answers only"),
    N_ ("Leave out persons who did not answer every item, as Lord did"), "false",
    .advanced = TRUE },
  { "plain-k", TAILOR_SETTING_FLAG, N_ ("Uncorrected errors"),
    N_ ("Allow for unequal item difficulties exactly as Lord did (k of his formula 17), which "
        "allows too little"),
    "false", .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup method_settings = { N_ ("Efficiency"), method_specs };

static const TailorChoice presets[] = { { "lord-1973", N_ ("Lord’s 1973 comparison") }, { NULL } };

static const TailorChoice populations[] = {
  { "normal", N_ ("Normal"), TAILOR_SHAPE_NORMAL },
  { "skewed", N_ ("Skewed right"), TAILOR_SHAPE_SKEWED },
  { "skewed-left", N_ ("Skewed left"), TAILOR_SHAPE_SKEWED_LEFT },
  { "two-humped", N_ ("Two-humped"), TAILOR_SHAPE_TWO_HUMPED },
  { NULL },
};

static const TailorChoice spreads[] = { { "normal", N_ ("Normal"), TAILOR_SHAPE_NORMAL },
                                        { "uniform", N_ ("Uniform"), TAILOR_SHAPE_UNIFORM },
                                        { NULL } };

/* Named as in tailor_simulation_settings; the defaults are Lord's design. */
static const TailorSettingSpec simulation_specs[] = {
  { "preset", TAILOR_SETTING_CHOICE, N_ ("Example"), N_ ("A published design, simulated"),
    .choices = presets },
  { "persons", TAILOR_SETTING_INTEGER, N_ ("Persons"), N_ ("How many take the simulated test"),
    "1805", 1, TAILOR_MAX_PERSONS },
  { "items", TAILOR_SETTING_INTEGER, N_ ("Items"), N_ ("How many both tests are chosen from"), "90",
    2, TAILOR_MAX_FORM_ITEMS },
  { "ability", TAILOR_SETTING_CHOICE, N_ ("Abilities"), N_ ("The shape of their distribution"),
    "normal", .choices = populations },
  { "difficulty", TAILOR_SETTING_CHOICE, N_ ("Difficulties"),
    N_ ("The shape of the distribution of b"), "normal", .choices = spreads },
  { "difficulty-sd", TAILOR_SETTING_REAL, N_ ("Spread of difficulty"),
    N_ ("Its standard deviation"), "1.2", 0, 10 },
  { "discrimination", TAILOR_SETTING_REAL, N_ ("Discrimination"),
    N_ ("The median slope a, with D = 1"), "1.53", 0.05, 20 },
  { "guessing", TAILOR_SETTING_REAL, N_ ("Guessing"), N_ ("The chance c that the least able pass"),
    "0.18", 0, 0.9 },
  { NULL },
};

const TailorSettingGroup tailor_efficiency_simulation_settings = { N_ ("Simulated Test"),
                                                                   simulation_specs };

void
tailor_efficiency_declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &method_settings);
  tailor_settings_add_group (settings, &tailor_efficiency_form_settings[TAILOR_Y]);
  tailor_settings_add_group (settings, &tailor_efficiency_form_settings[TAILOR_X]);
  tailor_settings_add_group (settings, &tailor_form_pair_settings);
  tailor_settings_add_group (settings, &tailor_efficiency_standard_settings);
  tailor_settings_add_group (settings, &tailor_efficiency_simulation_settings);
}

static gboolean
is_given (const TailorSettings *settings, TailorTestSide side, TailorFormSetting setting)
{
  return tailor_settings_is_given (settings, tailor_form_setting (side, setting));
}

TailorSubsetKind
tailor_efficiency_get_kind (const TailorSettings *settings, TailorTestSide side, gboolean two_files)
{
  const TailorTestSide other = tailor_side_get_other (side);

  if (is_given (settings, side, TAILOR_FORM_KIND))
    return tailor_settings_get_choice (settings, tailor_form_setting (side, TAILOR_FORM_KIND));
  if (is_given (settings, side, TAILOR_FORM_LIST))
    return TAILOR_SUBSET_LIST;
  if (two_files || is_given (settings, other, TAILOR_FORM_KIND)
      || is_given (settings, other, TAILOR_FORM_LIST))
    return TAILOR_SUBSET_ALL;

  return side == TAILOR_Y ? TAILOR_SUBSET_EVEN : TAILOR_SUBSET_NEAREST;
}

void
tailor_efficiency_spell_out_kinds (TailorSettings *settings, gboolean two_files)
{
  const TailorSubsetKind in_force[] = { tailor_efficiency_get_kind (settings, TAILOR_Y, two_files),
                                        tailor_efficiency_get_kind (settings, TAILOR_X,
                                                                    two_files) };

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    tailor_settings_put (settings, tailor_form_setting (side, TAILOR_FORM_KIND),
                         tailor_choices_find (kinds, in_force[side])->name);
}

/* What the settings that matter depend on. */
typedef struct
{
  TailorSubset subset;    /* Only its kind is set. */
  TailorDatasetKind data; /* 0 for a standard test. */
} TestShape;

static TestShape
get_shape (const TailorSettings *settings,
           const TailorDataset *y,
           const TailorDataset *x,
           TailorTestSide side)
{
  const TailorDataset *input = side == TAILOR_X && x != NULL ? x : y;
  TestShape shape = { { tailor_efficiency_get_kind (settings, side, x != NULL) },
                      input != NULL ? input->kind : TAILOR_DATASET_RESPONSES };

  if (shape.data == TAILOR_DATASET_SCORES)
    shape.subset.kind = TAILOR_SUBSET_ALL;
  if (tailor_subset_is_standard (&shape.subset))
    shape.data = 0;

  return shape;
}

static gboolean
uses_form_setting (const TestShape *shape, TailorFormSetting setting)
{
  const gboolean is_table = shape->data == TAILOR_DATASET_SCORES;

  switch (setting)
    {
    case TAILOR_FORM_KIND:
      return !is_table;
    case TAILOR_FORM_ITEMS:
      return is_table || tailor_subset_takes_size (shape->subset.kind);
    case TAILOR_FORM_DIFFICULTY:
      return shape->subset.kind == TAILOR_SUBSET_NEAREST
             || tailor_subset_is_standard (&shape->subset);
    case TAILOR_FORM_LIST:
      return shape->subset.kind == TAILOR_SUBSET_LIST;
    default:
      return is_table;
    }
}

static gboolean
lacks_kr20 (const TailorSettings *settings, const TestShape *shapes, TailorTestSide side)
{
  return shapes[side].data == TAILOR_DATASET_SCORES && !is_given (settings, side, TAILOR_FORM_KR20);
}

static gboolean
is_in_group (const TailorSettingGroup *group, const char *name)
{
  for (const TailorSettingSpec *spec = group->specs; spec->name != NULL; spec++)
    if (g_str_equal (spec->name, name))
      return TRUE;

  return FALSE;
}

gboolean
tailor_efficiency_uses_setting (const TailorSettings *settings,
                                const TailorDataset *y,
                                const TailorDataset *x,
                                const char *name)
{
  const TestShape shapes[] = { get_shape (settings, y, x, TAILOR_Y),
                               get_shape (settings, y, x, TAILOR_X) };
  const TailorDatasetKind data = shapes[TAILOR_Y].data | shapes[TAILOR_X].data;
  const gboolean has_answers = (data & TAILOR_DATASET_RESPONSES) != 0;
  const gboolean has_table = (data & TAILOR_DATASET_SCORES) != 0;
  const gboolean has_parameters =
      (data & TAILOR_DATASET_BANK) != 0 || shapes[TAILOR_Y].data == 0 || shapes[TAILOR_X].data == 0;
  const int method = tailor_settings_get_choice (settings, "method");

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    for (TailorFormSetting s = 0; s < TAILOR_N_FORM_SETTINGS; s++)
      if (g_str_equal (name, tailor_form_setting (side, s)))
        return uses_form_setting (&shapes[side], s);

  if (g_str_equal (name, "standard-range"))
    return shapes[TAILOR_Y].subset.kind == TAILOR_SUBSET_UNIFORM
           || shapes[TAILOR_X].subset.kind == TAILOR_SUBSET_UNIFORM;
  if (is_in_group (&tailor_efficiency_standard_settings, name))
    return shapes[TAILOR_Y].data == 0 || shapes[TAILOR_X].data == 0;
  if (is_in_group (&tailor_efficiency_simulation_settings, name))
    return y == NULL;
  if (is_in_group (&tailor_form_pair_settings, name))
    return y != NULL && x != NULL && !has_table;
  if (g_str_equal (name, "like-items"))
    return lacks_kr20 (settings, shapes, TAILOR_Y) || lacks_kr20 (settings, shapes, TAILOR_X);
  if (g_str_equal (name, "passages") || g_str_equal (name, "complete-only"))
    return has_answers && y != NULL;
  if (g_str_equal (name, "model"))
    return has_answers && !has_table
           && (method == TAILOR_CHOICE_UNSET || method == TAILOR_EFFICIENCY_BY_ITEMS);
  if (g_str_equal (name, "plain-k"))
    return !has_parameters;
  if (g_str_equal (name, "bootstrap"))
    return has_answers || has_table;

  return TRUE;
}

void
tailor_efficiency_swap (TailorSettings *settings, gboolean two_files)
{
  g_autoptr (TailorSettings) old = tailor_settings_copy (settings);

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    {
      const TailorTestSide other = tailor_side_get_other (side);

      for (TailorFormSetting s = 0; s < TAILOR_N_FORM_SETTINGS; s++)
        tailor_settings_put (settings, tailor_form_setting (side, s),
                             tailor_settings_get_text (old, tailor_form_setting (other, s)));
      tailor_settings_put (
          settings, tailor_form_setting (side, TAILOR_FORM_KIND),
          tailor_choices_find (kinds, tailor_efficiency_get_kind (old, other, two_files))->name);
    }
  tailor_form_pair_settings_swap (settings);
}
