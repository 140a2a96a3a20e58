#include <glib/gi18n.h>

#include "commands/dif/tailor-dif-report.h"
#include "core/tailor-names.h"
#include "stats/tailor-imputed-scores.h"
#include "stats/tailor-levels.h"
#include "tailoring/tailor-cut.h"

#define MAX_OFFERS 6

static const TailorSettingSpec specs[] = {
  { "group-column", TAILOR_SETTING_TEXT, N_ ("Groups"),
    N_ ("The persons’ variable that makes the groups; needed if there are several") },
  { "focal", TAILOR_SETTING_TEXT, N_ ("Focal group"),
    N_ ("The group to look at; unless set, every group but the reference") },
  { "reference", TAILOR_SETTING_TEXT, N_ ("Reference group"),
    N_ ("The group to compare with; unless set, the largest, or 0 against 1") },
  { "no-purify", TAILOR_SETTING_FLAG, N_ ("Match on all items"),
    N_ ("Keep the suspect items in the score by which persons are matched"), "false" },
  { "item", TAILOR_SETTING_TEXT, N_ ("Item"),
    N_ ("The item whose curves are drawn; unless set, those that most need a look"),
    .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Comparison"), specs };

static void
declare (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
  tailor_settings_add_group (settings, &tailor_cut_settings);
}

static void
clear_report (TailorDifReport *self)
{
  g_clear_pointer (&self->groups, tailor_person_groups_free);
  for (gsize c = 0; c < self->n_comparisons; c++)
    g_clear_pointer (&self->comparisons[c].dif, tailor_dif_free);
  g_free (self->scores);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorDifReport, clear_report)

/* Returns: (transfer none) (nullable): the name of the variable that is @name, or is so but for
 * case. */
static const char *
find_variable (const TailorAttributes *variables, const char *name)
{
  const char *found = NULL;

  for (gsize c = 0; c < tailor_attributes_get_n_columns (variables); c++)
    {
      const char *own = tailor_attributes_get_name (variables, c);

      if (g_str_equal (own, name))
        return own;
      if (g_ascii_strcasecmp (own, name) == 0)
        found = own;
    }

  return found;
}

/* The item called @name (nullable), or -1. */
static gssize
find_item (const TailorAnswers *answers, const char *name)
{
  for (gsize j = 0; name != NULL && j < answers->n_items; j++)
    if (g_str_equal (tailor_labels_get (answers->item_labels, j), name))
      return j;

  return -1;
}

/* A variable of zeros and ones may have been read as an item. Returns: (transfer full): @answers,
 * in which the item called @name (nullable), if there is one and no such variable, has become that
 * variable. */
static TailorAnswers *
take_item_as_variable (const TailorAnswers *answers, const char *name)
{
  const gssize item = find_item (answers, name);
  g_autoptr (TailorLabels) values = tailor_labels_new ();
  g_autofree guint32 *others = g_new (guint32, answers->n_items);
  TailorAnswers *rest;

  if (item < 0 || answers->n_items == 1 || find_variable (answers->person_variables, name) != NULL)
    return tailor_answers_ref (answers);

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      char points[4] = "";

      if (tailor_answers_get (answers, i, item) != TAILOR_MISSING)
        g_snprintf (points, sizeof points, "%u", tailor_answers_get_points (answers, i, item));
      tailor_labels_append (values, points, -1);
    }
  for (gssize j = 0; j < (gssize) answers->n_items; j++)
    others[j] = j + (j >= item);
  rest = tailor_answers_select (answers, NULL, 0, others, answers->n_items - 1);
  g_clear_pointer (&rest->person_variables, tailor_attributes_unref);
  rest->person_variables = tailor_attributes_new (answers->n_persons);
  tailor_attributes_add (rest->person_variables, name, values);

  return rest;
}

static void
refuse_variable (const char *name, gboolean exists, const GStrv candidates, GError **error)
{
  g_autofree char *quoted = tailor_name_quote (name != NULL ? name : "");

  if (exists)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                 _ ("The variable %s makes no groups: that takes from 2 to %d different values, or "
                    "numbers."),
                 quoted, TAILOR_MAX_PERSON_GROUPS);
  else if (name != NULL)
    g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("The persons have no variable %s."),
                 quoted);
  else if (candidates[0] != NULL)
    g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_AMBIGUOUS,
                         _ ("Several of the persons’ variables make groups. Choose one."));
  else
    g_set_error_literal (
        error, TAILOR_ERROR, TAILOR_ERROR_UNSUPPORTED,
        _ ("The persons have no variable that makes groups. Add a column such as “gender” "
           "to the answers, or give a file of the persons’ variables."));

  for (gsize k = 0; k < MAX_OFFERS && candidates[k] != NULL; k++)
    tailor_error_offer (error, "group-column", candidates[k]);
}

static gboolean
find_groups (TailorDifReport *self, const TailorSettings *settings, GError **error)
{
  const TailorAttributes *variables = self->answers->person_variables;
  g_auto (GStrv) candidates = tailor_person_groups_list_variables (self->answers);
  const char *name = tailor_settings_get_text (settings, "group-column");

  if (name == NULL && g_strv_length (candidates) == 1)
    name = candidates[0];
  if (name != NULL && (self->variable = find_variable (variables, name)) != NULL)
    self->groups = tailor_person_groups_new (self->answers,
                                             tailor_attributes_find (variables, self->variable));
  if (self->groups == NULL)
    refuse_variable (name, self->variable != NULL, candidates, error);

  return self->groups != NULL;
}

/* Gives the @chosen (out) group that @setting names, or TAILOR_NO_GROUP if it is unset. */
static gboolean
read_group (const TailorDifReport *self,
            const TailorSettings *settings,
            const char *setting,
            guint32 *chosen,
            GError **error)
{
  const char *value = tailor_settings_get_text (settings, setting);
  g_autofree char *quoted_variable = NULL;
  g_autofree char *quoted_value = NULL;

  *chosen = value != NULL ? tailor_person_groups_find (self->groups, value) : TAILOR_NO_GROUP;
  if (value == NULL || *chosen != TAILOR_NO_GROUP)
    return TRUE;

  quoted_variable = tailor_name_quote (self->variable);
  quoted_value = tailor_name_quote (value);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("The variable %s has no group %s."),
               quoted_variable, quoted_value);
  for (guint32 g = 0; g < MIN (self->groups->n_groups, MAX_OFFERS); g++)
    tailor_error_offer (error, setting, tailor_dif_report_name_group (self, g));

  return FALSE;
}

/* Where a variable is 0 or 1, the 1 marks the group that it is named after. */
static guint32
choose_reference (const TailorPersonGroups *groups, guint32 focal)
{
  guint32 largest = focal == 0 ? 1 : 0;

  if (focal == TAILOR_NO_GROUP && groups->n_groups == 2
      && tailor_person_groups_find (groups, "0") == 0
      && tailor_person_groups_find (groups, "1") == 1)
    return 0;
  for (guint32 g = 0; g < groups->n_groups; g++)
    if (g != focal && groups->sizes[g] > groups->sizes[largest])
      largest = g;

  return largest;
}

static gboolean
plan_comparisons (TailorDifReport *self, const TailorSettings *settings, GError **error)
{
  guint32 focal;

  if (!read_group (self, settings, "focal", &focal, error)
      || !read_group (self, settings, "reference", &self->reference, error))
    return FALSE;
  if (self->reference == TAILOR_NO_GROUP)
    self->reference = choose_reference (self->groups, focal);
  if (self->reference == focal)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("The focal group and the reference group are the same. Choose two."));
      return FALSE;
    }

  for (guint32 g = 0; g < self->groups->n_groups; g++)
    if (g != self->reference && (g == focal || focal == TAILOR_NO_GROUP))
      self->comparisons[self->n_comparisons++].focal = g;

  return TRUE;
}

/* Gives the @item (out) whose curves are asked for, or -1. */
static gboolean
read_item (const TailorAnswers *answers,
           const TailorSettings *settings,
           gssize *item,
           GError **error)
{
  const char *name = tailor_settings_get_text (settings, "item");
  g_autofree char *quoted = NULL;

  *item = find_item (answers, name);
  if (name == NULL || *item >= 0)
    return TRUE;

  quoted = tailor_name_quote (name);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, _ ("There is no item %s."), quoted);
  tailor_error_offer (error, "item", NULL);

  return FALSE;
}

static void
score_persons (TailorDifReport *self)
{
  const TailorAnswers *answers = self->answers;
  g_autofree double *levels = g_new (double, answers->n_persons);
  g_autofree double *easiness = g_new (double, answers->n_items);
  g_autoptr (TailorImputer) imputer = NULL;

  tailor_levels_fit (answers, NULL, levels, easiness);
  imputer = tailor_imputer_new (answers, easiness, NULL);
  self->scores = g_new0 (double, answers->n_persons);
  for (gsize j = 0; j < answers->n_items; j++)
    self->top_score += tailor_answers_get_full_points (answers, j);
  for (gsize i = 0; i < answers->n_persons; i++)
    self->scores[i] = tailor_imputer_score (imputer, i, levels[i]).score;
}

static gboolean
find_cut (TailorDifReport *self,
          const TailorSettings *settings,
          TailorContext *context,
          GError **error)
{
  if (!tailor_cut_is_given (settings))
    return TRUE;
  if (tailor_cut_check (settings, error))
    self->cut = tailor_cut_find (settings, &(TailorCutEvidence){ self->top_score, self->answers },
                                 context, error);

  return !isnan (self->cut);
}

static void
compare_groups (TailorDifReport *self, const TailorSettings *settings, TailorContext *context)
{
  TailorDifOptions options = { self->groups->of_person, self->reference,
                               .purify = !tailor_settings_get_flag (settings, "no-purify") };

  for (gsize c = 0; c < self->n_comparisons; c++)
    options.n_comparisons +=
        self->groups->sizes[self->comparisons[c].focal] >= TAILOR_DIF_MIN_PERSONS;
  options.n_comparisons = MAX (options.n_comparisons, 1);

  for (gsize c = 0; c < self->n_comparisons && !tailor_context_is_cancelled (context); c++)
    {
      tailor_context_report (context,
                             self->n_comparisons > 1 ? (double) c / self->n_comparisons : -1, NULL);
      options.focal = self->comparisons[c].focal;
      self->comparisons[c].dif = tailor_dif_find (self->answers, &options, context);
    }
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (TailorAnswers) answers =
      take_item_as_variable (tailor_request_get_input (request, 0)->answers,
                             tailor_settings_get_text (request->settings, "group-column"));
  g_auto (TailorDifReport) report = { answers, .cut = NAN };
  TailorResult *result;
  gssize item;

  if (!find_groups (&report, request->settings, error)
      || !plan_comparisons (&report, request->settings, error)
      || !read_item (report.answers, request->settings, &item, error))
    return NULL;
  score_persons (&report);
  if (!find_cut (&report, request->settings, context, error))
    return NULL;
  compare_groups (&report, request->settings, context);
  if (!tailor_context_check (context, error))
    return NULL;

  result = tailor_request_new_result (request);
  tailor_dif_add_tables (result, &report);
  tailor_dif_add_curves (result, &report);
  tailor_dif_summarise (result, &report);
  tailor_dif_add_figures (result, &report, item);

  return result;
}

const TailorJobClass tailor_dif_job = {
  .name = "dif",
  .title = N_ ("Groups"),
  .summary = N_ ("Compare groups of persons, and find items that favour one of them"),
  .operands = "FILE",
  .min_inputs = 1,
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES,
  .declare = declare,
  .run = run,
  .is_all_or_nothing = TRUE,
};
