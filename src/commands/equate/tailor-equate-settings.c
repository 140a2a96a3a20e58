#include "commands/equate/tailor-equate-settings.h"

#include <glib/gi18n.h>

#include "commands/form-pair/tailor-form-pair-settings.h"
#include "forms/equating/tailor-equating.h"

const TailorChoice tailor_equating_method_choices[] = {
  { "auto", N_ ("Automatic"), TAILOR_CHOICE_UNSET },
  { "equipercentile", N_ ("Equipercentile"), TAILOR_EQUATE_EQUIPERCENTILE },
  { "linear", N_ ("Linear"), TAILOR_EQUATE_LINEAR },
  { "irt-observed-score", N_ ("IRT observed score"), TAILOR_EQUATE_IRT_OBSERVED_SCORE },
  { "irt-true-score", N_ ("IRT true score"), TAILOR_EQUATE_IRT_TRUE_SCORE },
  { "chained-equipercentile", N_ ("Chained equipercentile"), TAILOR_EQUATE_CHAINED_EQUIPERCENTILE },
  { "frequency-estimation", N_ ("Frequency estimation"), TAILOR_EQUATE_FREQUENCY_ESTIMATION },
  { "chained-linear", N_ ("Chained linear"), TAILOR_EQUATE_CHAINED_LINEAR },
  { "tucker", N_ ("Tucker"), TAILOR_EQUATE_TUCKER },
  { "levine", N_ ("Levine observed score"), TAILOR_EQUATE_LEVINE },
  { "levine-true-score", N_ ("Levine true score"), TAILOR_EQUATE_LEVINE_TRUE_SCORE },
  { "braun-holland", N_ ("Braun–Holland"), TAILOR_EQUATE_BRAUN_HOLLAND },
  { NULL },
};

const TailorChoice tailor_linking_choices[] = {
  { "auto", N_ ("Automatic"), TAILOR_CHOICE_UNSET },
  { "concurrent", N_ ("Concurrent calibration"), TAILOR_LINKING_CONCURRENT },
  { "stocking-lord", N_ ("Stocking–Lord"), TAILOR_LINK_STOCKING_LORD },
  { "haebara", N_ ("Haebara"), TAILOR_LINK_HAEBARA },
  { "mean-sigma", N_ ("Mean/sigma"), TAILOR_LINK_MEAN_SIGMA },
  { "mean-mean", N_ ("Mean/mean"), TAILOR_LINK_MEAN_MEAN },
  { "none", N_ ("On one scale already"), TAILOR_LINKING_NONE },
  { NULL },
};

static const TailorChoice smoothings[] = {
  { "loglinear", N_ ("Log-linear"), TRUE },
  { "none", N_ ("No smoothing"), FALSE },
  { NULL },
};

static const TailorSettingSpec method_specs[] = {
  { "method", TAILOR_SETTING_CHOICE, N_ ("Method"),
    N_ ("Automatic takes the most accurate for the data and the groups"), "auto",
    .choices = tailor_equating_method_choices },
  { "smoothing", TAILOR_SETTING_CHOICE, N_ ("Smoothing"),
    N_ ("Of the observed scores, for the equipercentile methods"), "loglinear",
    .choices = smoothings, .advanced = TRUE },
  { "degree", TAILOR_SETTING_INTEGER, N_ ("Degree"),
    N_ ("How many moments smoothing keeps; unless set, chosen by AIC"), NULL, 1, TAILOR_MAX_DEGREE,
    .when = "smoothing=loglinear", .advanced = TRUE },
  { "weight", TAILOR_SETTING_REAL, N_ ("Weight of X’s group"),
    N_ ("Its share of the population for which scores are equated"), "1", 0, 1, .advanced = TRUE },
  { "quadrature", TAILOR_SETTING_FILE, N_ ("Quadrature"),
    N_ ("For IRT observed scores: a table of abilities on Y’s scale and their weights"),
    .advanced = TRUE },
  { "bootstrap", TAILOR_SETTING_INTEGER, N_ ("Resamples"),
    N_ ("For the standard errors; 0 for none"), "200", 0, 10000, .advanced = TRUE },
  { NULL },
};

static const TailorSettingSpec link_specs[] = {
  { "link", TAILOR_SETTING_CHOICE, N_ ("Linking"), N_ ("How the items are put on one scale"),
    "auto", .choices = tailor_linking_choices },
  { "keep-drifting", TAILOR_SETTING_FLAG, N_ ("Keep drifting items"),
    N_ ("Link through all common items, however differently they behave"), "false",
    .advanced = TRUE },
  { "leave-out", TAILOR_SETTING_TEXT, N_ ("Left out of the link"),
    N_ ("Common items, by their labels or numbers in X"), .advanced = TRUE },
  { "model", TAILOR_SETTING_CHOICE, N_ ("Model"),
    N_ ("How items are calibrated; automatic allows for guessing where the sample shows it"),
    "auto", .choices = tailor_fit_model_choices, .advanced = TRUE },
  { NULL },
};

static const TailorSettingSpec score_specs[] = {
  { "x-items", TAILOR_SETTING_INTEGER, N_ ("Items of X"),
    N_ ("For a score table; unless set, its highest score"), NULL, 1, TAILOR_MAX_FORM_ITEMS },
  { "y-items", TAILOR_SETTING_INTEGER, N_ ("Items of Y"),
    N_ ("For a score table; unless set, its highest score"), NULL, 1, TAILOR_MAX_FORM_ITEMS },
  { "external-anchor", TAILOR_SETTING_FLAG, N_ ("External anchor"),
    N_ ("The common items do not count towards the scores"), "false" },
  { "complete-only", TAILOR_SETTING_FLAG, N_ ("Complete answers only"),
    N_ ("Leave out persons who did not answer every item"), "false", .advanced = TRUE },
  { "lowest", TAILOR_SETTING_REAL, N_ ("Lowest equivalent"), N_ ("Lower ones are raised to this"),
    NULL, -TAILOR_MAX_EQUATED_SCORE, TAILOR_MAX_EQUATED_SCORE, .advanced = TRUE },
  { "highest", TAILOR_SETTING_REAL, N_ ("Highest equivalent"),
    N_ ("Higher ones are lowered to this"), NULL, 0, 2 * TAILOR_MAX_EQUATED_SCORE,
    .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup method_settings = { N_ ("Equating"), method_specs };
static const TailorSettingGroup link_settings = { N_ ("Link"), link_specs };
static const TailorSettingGroup score_settings = { N_ ("Scores"), score_specs };

void
tailor_equate_declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &tailor_form_pair_settings);
  tailor_settings_add_group (settings, &method_settings);
  tailor_settings_add_group (settings, &link_settings);
  tailor_settings_add_group (settings, &score_settings);
}

gboolean
tailor_equate_uses_setting (const TailorDataset *x, const TailorDataset *y, const char *name)
{
  static const char *const of_items[] = { "common-items",  "common-list", "external-anchor",
                                          "keep-drifting", "leave-out",   "link",
                                          "quadrature",    "weight",      NULL };
  const TailorDatasetKind data = x->kind | y->kind;
  const gboolean has_answers = (data & TAILOR_DATASET_RESPONSES) != 0;
  const gboolean has_table = (data & TAILOR_DATASET_SCORES) != 0;

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    if (g_str_equal (name, tailor_equate_length_setting (side)))
      return (side == TAILOR_X ? x : y)->kind == TAILOR_DATASET_SCORES;

  if (g_strv_contains (of_items, name))
    return !has_table;
  if (g_str_equal (name, "model"))
    return has_answers && !has_table;
  if (g_str_equal (name, "complete-only"))
    return has_answers;
  if (g_str_equal (name, "smoothing") || g_str_equal (name, "degree"))
    return (data & TAILOR_DATASET_BANK) == 0;
  if (g_str_equal (name, "bootstrap"))
    return has_answers || has_table;

  return TRUE;
}
