#include <glib/gi18n.h>

#include "commands/calibrate/tailor-calibrate-abilities.h"
#include "commands/calibrate/tailor-calibrate-groups.h"
#include "commands/calibrate/tailor-calibrate.h"
#include "io/import/tailor-bank-agreement.h"
#include "io/import/tailor-import.h"
#include "io/tailor-writers.h"
#include "irt/tailor-axes.h"
#include "irt/tailor-bank-match.h"
#include "irt/tailor-bank-sample.h"
#include "irt/tailor-keying.h"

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
  { "guessing", TAILOR_SETTING_FLAG, N_ ("Guessing"),
    N_ ("Fit the 3PL to the right-or-wrong items beside those with points"), "false",
    .when = "model=gpcm|grm" },
  { "group-column", TAILOR_SETTING_TEXT, N_ ("Groups"),
    N_ ("A variable of the persons whose groups each get a population of their own"),
    .advanced = TRUE },
  { "anchor", TAILOR_SETTING_FILE, N_ ("Anchor items"),
    N_ ("A bank whose items are held fixed, which puts the others on its scale"),
    .advanced = TRUE },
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
  tailor_settings_add_group (settings, &tailor_dimensions_settings);
  tailor_settings_set_default (settings, "dimensions", "1");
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
  TailorAnswers *kept = tailor_answers_select (answers, NULL, 0, NULL, 0);

  for (gsize i = 0; i < answers->n_persons; i++)
    if (design->set_of_person[i] != set)
      tailor_answers_reset_person (kept, i);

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
  if ((options.model == TAILOR_FIT_GPCM || options.model == TAILOR_FIT_GRM)
      && tailor_settings_get_flag (settings, "guessing"))
    {
      options.points_model =
          options.model == TAILOR_FIT_GRM ? TAILOR_ITEM_GRADED : TAILOR_ITEM_PARTIAL_CREDIT;
      options.model = TAILOR_FIT_3PL;
    }

  return options;
}

/* Returns: (transfer full) (nullable): the items of the bank at @path, in the order of @input's.
 * @agreement (out) gets the answers, read as that bank's were. */
static TailorBank *
load_anchors (const char *path,
              const TailorDataset *input,
              TailorBankAgreement *agreement,
              GPtrArray *notes,
              TailorContext *context,
              GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (TailorDataset) dataset =
      tailor_dataset_load (file, TAILOR_DATASET_BANK, input->import, context, error);
  g_autoptr (TailorBank) reduced = NULL;

  if (dataset == NULL)
    return NULL;

  tailor_notes_extend (notes, dataset->notes);
  if (!tailor_bank_agreement_reach (agreement, input, dataset, notes, error))
    return NULL;
  reduced = tailor_bank_reduce (agreement->bank->bank, 1);

  return tailor_bank_match_some (reduced, dataset->name, input->answers->item_labels, notes, error);
}

/* Whether every set has one of the @anchors (nullable), so that the bank links them all. */
static gboolean
is_linked_by_anchors (const TailorBooklets *design, const TailorBank *anchors)
{
  g_autofree guint8 *is_anchored = g_malloc0 (design->n_linked_sets);

  for (gsize j = 0; anchors != NULL && j < anchors->n_items; j++)
    if (tailor_item_is_usable (&anchors->items[j]) && design->set_of_item[j] != TAILOR_UNPLACED)
      is_anchored[design->set_of_item[j]] = TRUE;

  return memchr (is_anchored, FALSE, design->n_linked_sets) == NULL;
}

static gboolean
check_dimensions (const TailorSettings *settings,
                  const TailorCalibrationOptions *options,
                  GError **error)
{
  if (tailor_dimensions_read (settings) == 1
      || (options->anchors == NULL && options->groups == NULL))
    return tailor_abilities_check_model (settings, options->model, error);

  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                       _ ("Anchor items and groups need a model with one ability."));
  tailor_error_offer (error, "dimensions", "1");

  return FALSE;
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  const TailorDataset *input = tailor_request_get_input (request, 0);
  const TailorAnswers *answers = input->answers;
  g_auto (TailorBankAgreement) agreement = { 0 };
  const char *anchor_path = tailor_settings_get_text (request->settings, "anchor");
  const char *group_column = tailor_settings_get_text (request->settings, "group-column");
  TailorCalibrationOptions options = read_options (request->settings);
  const TailorSeed seed = tailor_request_get_seed (request);
  TailorCalibrateFindings findings = { 0 };
  g_autoptr (TailorBooklets) design = NULL;
  g_autoptr (TailorAnswers) linked = NULL;
  g_autoptr (TailorCalibration) calibration = NULL;
  g_autoptr (GPtrArray) notes = tailor_notes_new ();
  g_autoptr (TailorBank) anchors = NULL;
  g_autoptr (TailorCalibrateGroups) groups = NULL;
  const TailorAbilitiesOptions further = { tailor_dimensions_read (request->settings),
                                           .areas = answers->item_attributes,
                                           .no_prior = options.no_prior, .details = TRUE };
  g_autoptr (TailorAbilities) abilities = NULL;
  TailorResult *result;

  tailor_context_report (context, -1, NULL);
  if (anchor_path != NULL)
    {
      if ((anchors = load_anchors (anchor_path, input, &agreement, notes, context, error)) == NULL)
        return NULL;
      input = agreement.responses;
    }
  findings.answers = answers = input->answers;
  findings.anchors = options.anchors = anchors;
  if (!options.equivalent_booklets)
    {
      if (tailor_answers_count (answers) < answers->n_persons * answers->n_items)
        design = tailor_booklets_find (answers);
      if (!choose_set (request->settings, design, &findings.set, error))
        return NULL;
    }
  if (design != NULL && design->n_linked_sets > 1 && !is_linked_by_anchors (design, anchors))
    findings.unlinked = design;
  linked = findings.unlinked != NULL ? keep_set (answers, design, findings.set)
                                     : tailor_answers_ref (answers);
  if (group_column != NULL && *group_column != '\0')
    {
      if ((groups = tailor_calibrate_groups_new (linked, group_column, error)) == NULL)
        return NULL;
      options.groups = groups->of_person;
      options.n_groups = tailor_labels_get_length (groups->names);
      findings.group_names = groups->names;
    }

  if (!check_dimensions (request->settings, &options, error)
      || (calibration = tailor_calibrate (linked, &options, context, error)) == NULL
      || (abilities = tailor_abilities_learn (linked, calibration, &further, context, error))
             == NULL)
    return NULL;
  findings.calibration = calibration;
  findings.reliability = tailor_reliability_find (calibration, linked, &options, &seed, context);
  if (!tailor_context_check (context, error))
    return NULL;

  result = tailor_request_new_result (request);
  tailor_bank_set_sample (abilities->bank, linked, NULL);
  tailor_keying_store (abilities->bank, linked, tailor_dataset_get_lowest_rating (input));
  result->detail = tailor_bank_ref (abilities->bank);
  tailor_notes_extend (result->notes, notes);
  if (abilities->n_abilities > 1)
    tailor_calibrate_describe_abilities (result, &findings, linked, abilities, context);
  else
    {
      tailor_calibrate_summarise (result, &findings);
      if (further.n_abilities != 1)
        tailor_calibrate_note_one_ability (result);
      tailor_calibrate_add_notes (result, &findings);
      tailor_calibrate_add_tables (result, &findings);
      tailor_calibrate_add_figures (result, &findings);
    }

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
  .is_all_or_nothing = TRUE,
  .outputs = outputs,
  .detail = &tailor_bank_detail,
};
