#include <glib/gi18n.h>

#include "commands/calibrate/tailor-calibrate.h"
#include "io/tailor-writers.h"
#include "irt/tailor-bank-sample.h"

static const TailorChoice forms[] = {
  { "auto", N_ ("As the answers support"), TAILOR_POPULATION_AUTO },
  { "normal", N_ ("Normal"), TAILOR_POPULATION_NORMAL },
  { "smooth", N_ ("Estimated"), TAILOR_POPULATION_SMOOTH },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "model", TAILOR_SETTING_CHOICE, N_ ("Model"),
    N_ ("Unless chosen, guessing and slips are allowed for where the answers show them"), "auto",
    .choices = tailor_fit_model_choices },
  { "population", TAILOR_SETTING_CHOICE, N_ ("Population"),
    N_ ("The shape of the distribution of ability"), "auto", .choices = forms, .advanced = TRUE },
  { "no-prior", TAILOR_SETTING_FLAG, N_ ("No priors"),
    N_ ("Plain maximum likelihood, with a normal population unless another is chosen"), "false",
    .advanced = TRUE },
  { "equivalent-booklets", TAILOR_SETTING_FLAG, N_ ("Booklets handed out at random"),
    N_ ("All booklets share one population, which puts even unlinked ones on one scale"), "false",
    .advanced = TRUE },
  { "linked-set", TAILOR_SETTING_INTEGER, N_ ("Linked set"),
    N_ ("Which to calibrate, if no answers link the sets; unless chosen, the one with the most "
        "persons"),
    NULL, .minimum = 1, .maximum = TAILOR_MAX_ITEMS, .when = "equivalent-booklets=false",
    .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Calibration"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
}

/* Gives the linked @set (out) that is to be calibrated. @design is (nullable) for complete answers.
 */
static gboolean
choose_set (const TailorSettings *settings,
            const TailorBooklets *design,
            guint32 *set,
            GError **error)
{
  const gsize n_sets = design != NULL ? design->n_linked_sets : 1;

  *set = 0;
  if (tailor_settings_get_text (settings, "linked-set") == NULL)
    {
      for (guint32 other = 1; other < n_sets; other++)
        if (design->set_sizes[other].n_persons > design->set_sizes[*set].n_persons)
          *set = other;
      return TRUE;
    }

  *set = tailor_settings_get_integer (settings, "linked-set") - 1;
  if (*set < n_sets)
    return TRUE;

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               ngettext ("There is no linked set %u: the answers have %zu set.",
                         "There is no linked set %u: the answers have %zu sets.", n_sets),
               *set + 1, n_sets);
  tailor_error_offer (error, "linked-set", "1");

  return FALSE;
}

/* Returns: (transfer full): @answers, with those outside @set missing. */
static TailorAnswers *
keep_set (const TailorAnswers *answers, const TailorBooklets *design, guint32 set)
{
  TailorAnswers *kept = tailor_answers_new (answers->n_persons, answers->n_items);
  const gsize row_size = answers->stride * sizeof (guint64);

  kept->item_labels = tailor_labels_ref (answers->item_labels);
  kept->item_attributes = tailor_attributes_select (answers->item_attributes, NULL, 0);
  for (gsize i = 0; i < answers->n_persons; i++)
    if (design->set_of_person[i] == set)
      {
        memcpy (tailor_answers_right_row (kept, i), tailor_answers_right_row (answers, i),
                row_size);
        memcpy (tailor_answers_wrong_row (kept, i), tailor_answers_wrong_row (answers, i),
                row_size);
      }

  return kept;
}

static TailorCalibrationOptions
read_options (const TailorSettings *settings)
{
  TailorCalibrationOptions options = {
    .model = tailor_settings_get_choice (settings, "model"),
    .form = tailor_settings_get_choice (settings, "population"),
    .no_prior = tailor_settings_get_flag (settings, "no-prior"),
    .equivalent_booklets = tailor_settings_get_flag (settings, "equivalent-booklets"),
    .details = TRUE,
  };

  options.slips = options.model == TAILOR_FIT_AUTO && !options.no_prior;

  return options;
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  const TailorAnswers *answers = tailor_request_get_input (request, 0)->answers;
  const TailorCalibrationOptions options = read_options (request->settings);
  const TailorSeed seed = tailor_request_get_seed (request);
  TailorCalibrateFindings findings = { answers };
  g_autoptr (TailorBooklets) design = NULL;
  g_autoptr (TailorAnswers) linked = NULL;
  g_autoptr (TailorCalibration) calibration = NULL;
  TailorResult *result;

  tailor_context_report (context, -1, NULL);
  if (!options.equivalent_booklets)
    {
      if (tailor_answers_count (answers) < answers->n_persons * answers->n_items)
        design = tailor_booklets_find (answers);
      if (!choose_set (request->settings, design, &findings.set, error))
        return NULL;
    }
  if (design != NULL && design->n_linked_sets > 1)
    findings.unlinked = design;
  linked = findings.unlinked != NULL ? keep_set (answers, design, findings.set)
                                     : tailor_answers_ref (answers);

  if ((calibration = tailor_calibrate (linked, &options, context, error)) == NULL)
    return NULL;
  findings.calibration = calibration;
  findings.reliability = tailor_reliability_find (calibration, linked, &options, &seed, context);
  if (!tailor_context_check (context, error))
    return NULL;

  result = tailor_request_new_result (request);
  tailor_bank_set_sample (calibration->bank, linked, NULL);
  result->detail = tailor_bank_ref (calibration->bank);
  tailor_calibrate_summarise (result, &findings);
  tailor_calibrate_add_notes (result, &findings);
  tailor_calibrate_add_tables (result, &findings);
  tailor_calibrate_add_figures (result, calibration, answers->n_persons);

  return result;
}

static gboolean
write_bank (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  return tailor_bank_write_csv (((const TailorResult *) data)->detail, stream, cancellable, error);
}

static const TailorOutput outputs[] = {
  { "out", N_ ("Item bank"), "bank.csv", NULL, write_bank },
  { NULL },
};

const TailorJobClass tailor_calibrate_job = {
  .name = "calibrate",
  .title = N_ ("Calibration"),
  .summary = N_ ("Estimate item parameters and abilities from answers"),
  .operands = "FILE",
  .min_inputs = 1,
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = declare,
  .run = run,
  .outputs = outputs,
  .detail = &tailor_bank_detail,
};
