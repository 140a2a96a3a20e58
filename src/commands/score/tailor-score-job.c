#include <glib/gi18n.h>

#include "commands/score/tailor-score.h"
#include "irt/abilities/tailor-dimensions.h"
#include "tailoring/tailor-cut.h"

static const TailorChoice scales[] = {
  { "t", N_ ("T scores (50 ± 10)"), TAILOR_SCALE_T },
  { "standard", N_ ("Standard scores (100 ± 15)"), TAILOR_SCALE_STANDARD_SCORE },
  { "500", N_ ("500 ± 100"), TAILOR_SCALE_500 },
  { "stanine", N_ ("Stanines (1 to 9)"), TAILOR_SCALE_STANINE },
  { "own", N_ ("Your own"), TAILOR_SCALE_OWN },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "bank", TAILOR_SETTING_FILE, N_ ("Item bank"),
    N_ ("Known item parameters; without them, the answers are calibrated") },
  { "estimator", TAILOR_SETTING_CHOICE, N_ ("Estimator"), N_ ("How ability is estimated"), "eap",
    .choices = tailor_ability_estimator_choices },
  { "scale", TAILOR_SETTING_CHOICE, N_ ("Scale"), N_ ("On which scores are reported"), "t",
    .choices = scales },
  { "scale-mean", TAILOR_SETTING_REAL, N_ ("Mean of the scale"),
    N_ ("The score of an average person"), "50", -1e6, 1e6, .when = "scale=own" },
  { "scale-sd", TAILOR_SETTING_REAL, N_ ("Spread of the scale"), N_ ("Its standard deviation"),
    "10", 0.01, 1e6, .when = "scale=own" },
  { "model", TAILOR_SETTING_CHOICE, N_ ("Model"),
    N_ ("Unless chosen, guessing and slips are allowed for where the answers show them"), "auto",
    .choices = tailor_fit_model_choices, .advanced = TRUE },
  { "population-mean", TAILOR_SETTING_REAL, N_ ("Mean ability"),
    N_ ("Of the reference population, on the bank’s scale"), "0", -10, 10, .advanced = TRUE },
  { "population-sd", TAILOR_SETTING_REAL, N_ ("Spread of ability"),
    N_ ("Of the reference population, on the bank’s scale"), "1", 0.1, 10, .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Scores"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
  tailor_settings_add_group (settings, &tailor_cut_settings);
  tailor_settings_add_group (settings, &tailor_dimensions_settings);
  tailor_settings_set_default (settings, "dimensions", "1");
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (TailorScoring) scoring = NULL;
  TailorResult *result;

  tailor_context_report (context, -1, NULL);
  if ((scoring = tailor_scoring_new (request, context, error)) == NULL)
    return NULL;

  result = tailor_request_new_result (request);
  tailor_score_summarise (result, scoring);
  tailor_score_add_tables (result, scoring);
  tailor_score_add_figures (result, scoring);

  return result;
}

const TailorJobClass tailor_score_job = {
  .name = "score",
  .title = N_ ("Scores"),
  .summary = N_ ("Score persons, and convert raw scores to abilities, percentiles and a scale"),
  .operands = "FILE",
  .min_inputs = 1,
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = declare,
  .run = run,
  .is_all_or_nothing = TRUE,
};
