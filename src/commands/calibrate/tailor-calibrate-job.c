#include <glib/gi18n.h>

#include "commands/calibrate/tailor-calibrate.h"
#include "io/tailor-writers.h"
#include "irt/tailor-bank-sample.h"

/* The constant that brings the logistic curve closest to the normal ogive. */
#define NORMAL_SCALING 1.702

static const TailorChoice forms[] = {
  { "auto", N_ ("As the answers support"), TAILOR_POPULATION_AUTO },
  { "normal", N_ ("Normal"), TAILOR_POPULATION_NORMAL },
  { "smooth", N_ ("Estimated"), TAILOR_POPULATION_SMOOTH },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "model", TAILOR_SETTING_CHOICE, N_ ("Model"),
    N_ ("Unless chosen, guessing is allowed for where the answers show it"), "auto",
    .choices = tailor_fit_model_choices },
  { "population", TAILOR_SETTING_CHOICE, N_ ("Population"),
    N_ ("The shape of the distribution of ability"), "auto", .choices = forms, .advanced = TRUE },
  { "no-prior", TAILOR_SETTING_FLAG, N_ ("No priors"),
    N_ ("Plain maximum likelihood, with a normal population unless another is chosen"), "false",
    .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Calibration"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
}

static const TailorColumn item_columns[] = {
  { "name", N_ ("Item"), TAILOR_COLUMN_TEXT },
  { "a", N_ ("a (D = 1)"), TAILOR_COLUMN_NUMBER, 3, N_ ("The slope, in the logistic metric") },
  { "se_a", N_ ("SE of a"), TAILOR_COLUMN_NUMBER, 3 },
  { "b", N_ ("b"), TAILOR_COLUMN_NUMBER, 3, N_ ("The difficulty") },
  { "se_b", N_ ("SE of b"), TAILOR_COLUMN_NUMBER, 3 },
  { "c", N_ ("c"), TAILOR_COLUMN_NUMBER, 3, N_ ("The chance that the least able pass") },
  { "se_c", N_ ("SE of c"), TAILOR_COLUMN_NUMBER, 3 },
  { "d", N_ ("d"), TAILOR_COLUMN_NUMBER, 0, N_ ("The chance that the ablest pass") },
  { "a_normal", N_ ("a (D = 1.702)"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("The slope, in the normal metric") },
  { "rmsd", N_ ("Misfit"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("The root mean square distance of the shares right from the item’s curve") },
  { "flag", N_ ("Flag"), TAILOR_COLUMN_TEXT },
  { NULL },
};

static const char *const flags[] = {
  [TAILOR_ITEM_UNANSWERED] = N_ ("Unanswered"),
  [TAILOR_ITEM_ALL_RIGHT] = N_ ("All right"),
  [TAILOR_ITEM_ALL_WRONG] = N_ ("All wrong"),
  [TAILOR_ITEM_NEGATIVE] = N_ ("Negative slope"),
  [TAILOR_ITEM_FLAT] = N_ ("Flat"),
  [TAILOR_ITEM_STEEP] = N_ ("Slope at its limit"),
};

static TailorTable *
tabulate_items (const TailorCalibration *calibration)
{
  const TailorBank *bank = calibration->bank;
  TailorTable *table =
      tailor_table_new ("items", _ ("Item parameters"), TAILOR_JSON_OBJECTS, item_columns);

  tailor_table_add_rows (table, bank->n_items);
  tailor_table_set_labels (table, 0, bank->labels);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j], *error = &calibration->errors[j];
      const double values[] = { item->a,
                                error->a,
                                item->b,
                                error->b,
                                item->c,
                                error->c,
                                item->d,
                                item->a / NORMAL_SCALING,
                                calibration->misfits[j] };

      for (gsize k = 0; k < G_N_ELEMENTS (values) && tailor_item_is_usable (item); k++)
        tailor_table_set_number (table, j, 1 + k, values[k]);
      if (calibration->statuses[j] != TAILOR_ITEM_SOUND)
        tailor_table_set_text (table, j, 1 + G_N_ELEMENTS (values),
                               _ (flags[calibration->statuses[j]]));
    }

  return table;
}

static TailorTable *
tabulate_persons (const TailorCalibration *calibration, const TailorAnswers *answers)
{
  static const TailorColumn columns[] = {
    { "name", N_ ("Person"), TAILOR_COLUMN_TEXT },
    { "ability", N_ ("Ability"), TAILOR_COLUMN_NUMBER, 3, N_ ("The posterior mean (EAP)"),
      "person_scores" },
    { "se", N_ ("Standard error"), TAILOR_COLUMN_NUMBER, 3, N_ ("The posterior standard deviation"),
      "person_errors" },
    { NULL },
  };
  TailorTable *table = tailor_table_new ("persons", _ ("Abilities"), TAILOR_JSON_LISTS, columns);

  tailor_table_add_rows (table, answers->n_persons);
  tailor_table_set_labels (table, 0, answers->person_labels);
  tailor_table_set_numbers (table, 1, calibration->abilities);
  tailor_table_set_numbers (table, 2, calibration->ability_errors);

  return table;
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  const TailorAnswers *answers = tailor_request_get_input (request, 0)->answers;
  const TailorCalibrationOptions options = {
    .model = tailor_settings_get_choice (request->settings, "model"),
    .form = tailor_settings_get_choice (request->settings, "population"),
    .no_prior = tailor_settings_get_flag (request->settings, "no-prior"),
    .details = TRUE,
  };
  g_autoptr (TailorCalibration) calibration = NULL;
  TailorResult *result;

  tailor_context_report (context, -1, NULL);
  if ((calibration = tailor_calibrate (answers, &options, context, error)) == NULL)
    return NULL;

  result = tailor_request_new_result (request);
  tailor_bank_set_sample (calibration->bank, answers, NULL);
  result->detail = tailor_bank_ref (calibration->bank);
  tailor_calibrate_summarise (result, calibration, answers->n_persons);
  tailor_result_add_table (result, tabulate_items (calibration));
  tailor_result_add_table (result, tabulate_persons (calibration, answers));
  tailor_calibrate_add_figures (result, calibration, answers->n_persons);

  return result;
}

static gboolean
write_bank (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  return tailor_bank_write_csv (((const TailorResult *) data)->detail, stream, cancellable, error);
}

static GVariant *
store_bank (gconstpointer bank)
{
  return tailor_bank_to_variant (bank);
}

static gpointer
load_bank (GVariant *variant, GError **error)
{
  return tailor_bank_new_from_variant (variant, error);
}

static const TailorOutput outputs[] = {
  { "out", N_ ("Item bank"), "bank.csv", NULL, write_bank },
  { NULL },
};

static const TailorDetailClass detail = { (GDestroyNotify) tailor_bank_unref, store_bank,
                                          load_bank };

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
  .detail = &detail,
};
