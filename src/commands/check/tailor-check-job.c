#include <glib/gi18n.h>

#include "commands/check/tailor-check.h"
#include "irt/tailor-axes.h"
#include "irt/tailor-bank-match.h"
#include "irt/tailor-bank-sample.h"

/* With fewer items, one ability accounts for any answers. */
#define MIN_ITEMS 3

static const TailorSettingSpec specs[] = {
  { "model", TAILOR_SETTING_CHOICE, N_ ("Model"),
    N_ ("What the items are held to; unless chosen, it allows for guessing where the answers show "
        "it"),
    "auto", .choices = tailor_fit_model_choices },
  { "bank", TAILOR_SETTING_FILE, N_ ("Item bank"),
    N_ ("Known item parameters to check the answers against, in place of a calibration") },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Checks"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
}

static TailorCalibration *
calibrate (const TailorRequest *request, TailorContext *context, GError **error)
{
  const TailorAnswers *answers = tailor_request_get_input (request, 0)->answers;
  const TailorFitModel model = tailor_settings_get_choice (request->settings, "model");
  const TailorCalibrationOptions options = { model, .slips = model == TAILOR_FIT_AUTO,
                                             .rough = tailor_sample_is_ample (answers) };

  return tailor_calibrate (answers, &options, context, error);
}

static TailorScoredSample *
score_on_bank (const TailorRequest *request,
               GPtrArray *notes,
               TailorContext *context,
               GError **error)
{
  const TailorAnswers *answers = tailor_request_get_input (request, 0)->answers;
  const TailorSeed seed = tailor_request_get_seed (request);
  g_autoptr (TailorBank) bank = tailor_bank_match (request->bank->bank, request->bank->name,
                                                   answers->item_labels, notes, error);
  g_autoptr (TailorBank) reduced = NULL;

  if (bank == NULL)
    return NULL;
  if (tailor_bank_get_n_abilities (bank) > 1)
    tailor_notes_add (notes, TAILOR_NOTE_INFO, "%s",
                      _ ("The bank has several abilities. Fit is judged against the one that the "
                         "whole test measures."));
  reduced = tailor_bank_reduce (bank, 1);

  return tailor_scored_sample_new_for_bank (answers, reduced, &seed, context);
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  const TailorAnswers *answers = tailor_request_get_input (request, 0)->answers;
  const TailorSeed seed = tailor_request_get_seed (request);
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorCalibration) calibration = NULL;
  g_autoptr (TailorCheck) check = NULL;
  TailorScoredSample *sample = NULL;
  TailorResult *result;

  if (answers->n_items < MIN_ITEMS || tailor_answers_count (answers) == 0)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                           _ ("Checking a test takes answers to three items or more."));
      return NULL;
    }

  tailor_context_report (context, -1, NULL);
  if (request->bank != NULL)
    sample = score_on_bank (request, notes, context, error);
  else if ((calibration = calibrate (request, context, error)) != NULL)
    sample = tailor_scored_sample_new (answers, calibration, &seed, context);
  if (sample == NULL || (check = tailor_check_new (sample, context, error)) == NULL)
    return NULL;

  result = tailor_request_new_result (request);
  tailor_check_add_findings (result, check);
  tailor_notes_extend (result->notes, notes);
  tailor_check_add_tables (result, check);
  tailor_check_add_figures (result, check);

  return result;
}

const TailorJobClass tailor_check_job = {
  .name = "check",
  .title = N_ ("Checks"),
  .summary = N_ ("Check what a test measures, and whether its items and persons fit"),
  .operands = "FILE",
  .min_inputs = 1,
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = declare,
  .run = run,
  .is_all_or_nothing = TRUE,
};
