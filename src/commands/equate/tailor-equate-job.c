/* `equate`: what a score on one form is worth on another. */

#include <glib/gi18n.h>

#include "commands/equate/tailor-equate.h"
#include "commands/form-pair/tailor-form-pair-request.h"
#include "commands/form-pair/tailor-form-pair-settings.h"
#include "commands/form-pair/tailor-item-list.h"
#include "forms/equating/tailor-equating-errors.h"
#include "io/tailor-table-writer.h"
#include "io/tailor-writers.h"

static void
clear_findings (TailorEquateFindings *self)
{
  for (TailorEquatingMethod method = 0; method < TAILOR_N_EQUATING_METHODS; method++)
    g_free (self->conversions[method]);
  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    tailor_scores_free (self->scores[side]);
  g_free (self->errors);
  g_clear_pointer (&self->equating, tailor_equating_free);
  g_clear_pointer (&self->left_out, g_array_unref);
  g_array_unref (self->abilities);
  g_array_unref (self->weights);
  tailor_form_pair_free (self->pair);
  g_ptr_array_unref (self->notes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorEquateFindings, clear_findings)

static const TailorDataset *
get_input (const TailorRequest *request, TailorTestSide side)
{
  return tailor_request_get_input (request, tailor_equate_get_slot (side));
}

static gboolean
uses_setting (const TailorRequest *request, const char *name)
{
  return tailor_equate_uses_setting (get_input (request, TAILOR_X), get_input (request, TAILOR_Y),
                                     name);
}

/* Two banks say nothing of their scales, and a score table nothing of its group's ability. */
static gboolean
check_groups (const TailorFormPair *pair, TailorSettings *settings, GError **error)
{
  const TailorForm *x = &pair->forms[TAILOR_X], *y = &pair->forms[TAILOR_Y];
  const int groups = tailor_settings_get_choice (settings, "groups");

  if ((x->table != NULL || y->table != NULL) && groups == TAILOR_GROUPS_DIFFERENT)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                           _ ("Nothing links the two forms: a score table has no common items by "
                              "which to tell a harder form from a weaker group. For different "
                              "groups, give the answers or the item banks."));
      return FALSE;
    }
  if (x->bank == NULL || y->bank == NULL || groups != TAILOR_CHOICE_UNSET
      || tailor_settings_get_choice (settings, "link") == TAILOR_LINKING_NONE)
    return TRUE;

  if (tailor_settings_get_flag (settings, "common-items")
      || tailor_settings_get_text (settings, "common-list") != NULL)
    {
      tailor_settings_put (settings, "groups", "different");
      return TRUE;
    }

  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
               _ ("Are the banks “%s” and “%s” on one scale? Say that the groups are equivalent if "
                  "they are, or that the groups are different and linked through common items."),
               x->name, y->name);
  tailor_error_offer (error, "groups", "equivalent");
  tailor_error_offer (error, "groups", "different");

  return FALSE;
}

static gboolean
load_pair (TailorEquateFindings *self, GError **error)
{
  g_autoptr (TailorSettings) settings = tailor_settings_copy (self->request->settings);
  TailorForm *forms = self->pair->forms;

  for (TailorTestSide side = TAILOR_SIDES; side-- > 0;)
    if (!tailor_form_load (&forms[side], get_input (self->request, side), settings,
                           tailor_equate_length_setting (side), self->notes, error))
      return FALSE;

  /* The list of common items follows the order of the files, and the pair has Y first. */
  tailor_form_pair_settings_swap (settings);

  return check_groups (self->pair, settings, error)
         && tailor_form_pair_settle_persons (self->pair, settings,
                                             tailor_settings_get_flag (settings, "complete-only"),
                                             self->notes, error)
         && tailor_form_pair_settle_common_items (self->pair, settings, self->notes, error);
}

static gboolean
read_left_out (TailorEquateFindings *self, GError **error)
{
  const char *list = tailor_settings_get_text (self->request->settings, "leave-out");

  if (list == NULL || self->pair->common->len == 0)
    return TRUE;

  self->left_out = tailor_item_list_parse (
      list, tailor_form_get_labels (&self->pair->forms[TAILOR_X]), "leave-out", error);

  return self->left_out != NULL;
}

static gboolean
start_equating (TailorEquateFindings *self, TailorContext *context, GError **error)
{
  const TailorSettings *settings = self->request->settings;
  const TailorEquatingOptions options = {
    .scores = { .weight = tailor_settings_get_real (settings, "weight"),
                .smooth = tailor_settings_get_choice (settings, "smoothing"),
                .degree = tailor_settings_get_integer (settings, "degree") },
    .linking = tailor_settings_get_choice (settings, "link"),
    .model = tailor_settings_get_choice (settings, "model"),
    .external = tailor_settings_get_flag (settings, "external-anchor"),
    .keep_drifting = tailor_settings_get_flag (settings, "keep-drifting"),
    .left_out = self->left_out,
    .population = { self->abilities->len, 1, (const double *) self->abilities->data,
                    (const double *) self->weights->data },
    .lowest = tailor_settings_get_real (settings, "lowest"),
    .highest = tailor_settings_get_real (settings, "highest"),
    .seed = tailor_request_get_seed (self->request),
  };

  if (options.lowest >= options.highest)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("The lowest equivalent must be below the highest."));
      tailor_error_offer (error, "lowest", NULL);
      return FALSE;
    }

  self->equating = tailor_equating_new (self->pair, &options, context, error);

  return self->equating != NULL;
}

/* Different groups get the plain methods in the form that allows for the difference. */
static TailorEquatingMethod
choose_method (const TailorEquateFindings *self)
{
  const int given = tailor_settings_get_choice (self->request->settings, "method");
  const gboolean different = self->pair->groups == TAILOR_GROUPS_DIFFERENT;

  if (given == TAILOR_CHOICE_UNSET)
    return tailor_equating_choose_method (self->equating);
  if (different && given == TAILOR_EQUATE_EQUIPERCENTILE)
    return TAILOR_EQUATE_CHAINED_EQUIPERCENTILE;

  return different && given == TAILOR_EQUATE_LINEAR ? TAILOR_EQUATE_CHAINED_LINEAR : given;
}

static gboolean
convert (TailorEquateFindings *self, GError **error)
{
  self->method = choose_method (self);
  if (!tailor_equating_check_method (self->equating, self->method, error))
    {
      tailor_error_offer (error, "method", "auto");
      return FALSE;
    }

  for (TailorEquatingMethod method = 0; method < TAILOR_N_EQUATING_METHODS; method++)
    if (tailor_equating_check_method (self->equating, method, NULL))
      self->conversions[method] = tailor_equating_convert (self->equating, method);
  if (tailor_equate_get_equivalents (self) == NULL)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
                           _ ("This method finds no conversion in which a higher score on X is "
                              "worth more on Y. Check the data, or choose another method."));
      tailor_error_offer (error, "method", NULL);
      return FALSE;
    }

  for (TailorTestSide side = 0; side < TAILOR_SIDES; side++)
    self->scores[side] = tailor_equating_get_scores (self->equating, side);
  self->link_error = tailor_equating_get_link_error (self->equating, self->method);

  return TRUE;
}

static TailorResult *
report (const TailorEquateFindings *self)
{
  g_autoptr (TailorRequest) request = tailor_request_copy (self->request);
  TailorResult *result;

  for (gsize s = 0; s < tailor_settings_get_n_specs (request->settings); s++)
    {
      const char *name = tailor_settings_get_spec (request->settings, s, NULL)->name;

      if (!uses_setting (self->request, name))
        tailor_settings_mark_unused (request->settings, name);
    }

  result = tailor_request_new_result (request);
  if (self->equating->linked != NULL)
    result->detail = tailor_linked_forms_join (self->equating->linked, self->pair);
  tailor_equate_add_notes (result, self);
  tailor_equate_summarise (result, self);
  tailor_equate_add_tables (result, self);
  tailor_equate_add_figures (result, self);

  return result;
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_auto (TailorEquateFindings) self = {
    .request = request,
    .notes = tailor_notes_new (),
    .pair = tailor_form_pair_new (),
    .abilities = g_array_new (FALSE, FALSE, sizeof (double)),
    .weights = g_array_new (FALSE, FALSE, sizeof (double)),
  };
  const gsize n_resamples = tailor_settings_get_integer (request->settings, "bootstrap");
  TailorResult *result;

  tailor_context_report (context, -1, NULL);
  if (!load_pair (&self, error) || !read_left_out (&self, error)
      || !tailor_equate_read_quadrature (&self, context, error)
      || !start_equating (&self, context, error) || !convert (&self, error)
      || !tailor_context_check (context, error))
    return NULL;

  if (n_resamples > 0 && uses_setting (request, "bootstrap"))
    {
      if (request->publish != NULL)
        tailor_request_publish (request, report (&self));
      self.errors = tailor_equating_find_errors (self.equating, self.method, n_resamples, context);
      self.errors_failed = self.errors == NULL && !tailor_context_is_cancelled (context);
    }

  result = report (&self);
  result->partial = self.errors == NULL && tailor_context_is_cancelled (context);

  return result;
}

static gboolean
has_bank (const TailorResult *result)
{
  return result->detail != NULL;
}

static gboolean
write_bank (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  return tailor_bank_write_csv (((const TailorResult *) data)->detail, stream, cancellable, error);
}

static gboolean
has_persons (const TailorResult *result)
{
  return tailor_result_find_table (result, "persons") != NULL;
}

static gboolean
write_persons (GOutputStream *stream, gconstpointer data, GCancellable *cancellable, GError **error)
{
  return tailor_table_write_csv (stream, tailor_result_find_table (data, "persons"), cancellable,
                                 error);
}

static const TailorOutput outputs[] = {
  { "linked-bank", N_ ("Linked item bank"), "linked-bank.csv", has_bank, write_bank },
  { "scores", N_ ("Both groups’ scores"), "equated-scores.csv", has_persons, write_persons },
  { NULL },
};

const TailorJobClass tailor_equate_job = {
  .name = "equate",
  .title = N_ ("Equating"),
  .summary = N_ ("Convert scores on one form to their equivalents on another"),
  .operands = "X Y",
  .min_inputs = TAILOR_SIDES,
  .max_inputs = TAILOR_SIDES,
  .input_kinds = TAILOR_DATASET_RESPONSES | TAILOR_DATASET_SCORES | TAILOR_DATASET_BANK,
  .declare = tailor_equate_declare,
  .run = run,
  .outputs = outputs,
  .detail = &tailor_bank_detail,
};
