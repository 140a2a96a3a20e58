#include <glib/gi18n.h>

#include "commands/assemble/tailor-assemble.h"
#include "core/tailor-variant.h"
#include "jobs/tailor-json.h"
#include "jobs/tailor-print.h"

static gboolean
judge (TailorAssembleFindings *self, TailorContext *context, GError **error)
{
  const TailorFormPlan *plan = self->plan;
  const TailorFormEvidence evidence = tailor_form_plan_get_evidence (plan);
  const gsize n_forms = self->assembly->n_forms;
  double length = 0;

  for (gsize f = 0; f < n_forms; f++)
    {
      const GArray *form = self->assembly->forms[f];

      self->cuts[f] = tailor_form_find_cut (plan, &evidence, form);
      self->qualities[f] = tailor_form_judge (plan, &evidence, form, self->cuts[f]);
      tailor_form_quality_add (&self->validation.quality, &self->qualities[f], 1.0 / n_forms);
      length += form->len;
    }
  self->validation.level = NAN;
  for (gsize q = 0; q < TAILOR_FORM_CURVE_POINTS; q++)
    self->validation.log_efficiency[q] = NAN;
  if (plan->answers == NULL)
    return TRUE;

  self->random = tailor_form_judge_random (plan, round (length / n_forms), context);

  return tailor_form_validate (plan, self->assembly, &self->validation, context, error);
}

/* The detail is an "a{sv}" of the blueprint's text, so that a project needs none of its files. */
static GVariant *
keep_blueprint (const TailorBlueprint *blueprint)
{
  GVariantDict members;

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "rules",
                               g_variant_new_take_string (tailor_blueprint_write_rows (blueprint)));
  g_variant_dict_insert_value (
      &members, "enemy-sets",
      g_variant_new_take_string (tailor_blueprint_write_enemies (blueprint)));

  return g_variant_ref_sink (g_variant_dict_end (&members));
}

static TailorResult *
run (const TailorRequest *request, TailorContext *context, GError **error)
{
  g_autoptr (TailorFormPlan) plan = NULL;
  g_autoptr (TailorAssembly) assembly = NULL;
  TailorAssembleFindings findings = { 0 };
  TailorFormEvidence evidence;
  TailorResult *result;

  tailor_context_report (context, -1, NULL);
  if ((findings.plan = plan = tailor_form_plan_new (request, context, error)) == NULL)
    return NULL;

  evidence = tailor_form_plan_get_evidence (plan);
  findings.assembly = assembly = tailor_form_plan_assemble (plan, &evidence, context, error);
  if (assembly == NULL || !judge (&findings, context, error))
    return NULL;

  result = tailor_request_new_result (request);
  if (result->subject == NULL)
    result->subject = g_strdup (request->bank->name);
  result->detail = keep_blueprint (plan->blueprint);
  tailor_notes_extend (result->notes, plan->notes);
  tailor_assemble_summarise (result, &findings);
  tailor_assemble_add_tables (result, &findings);
  tailor_assemble_add_figures (result, &findings);

  return result;
}

gsize
tailor_assemble_result_count_forms (const TailorResult *result)
{
  const TailorTable *forms = tailor_result_find_table (result, "forms");

  return forms != NULL ? tailor_table_get_n_rows (forms) : 0;
}

GPtrArray *
tailor_assemble_result_list_items (const TailorResult *result, gsize form)
{
  const TailorTable *table = tailor_result_find_table (result, "items");
  const gssize forms = table != NULL ? tailor_table_find_column (table, "form") : -1;
  const gssize items = table != NULL ? tailor_table_find_column (table, "item") : -1;
  GPtrArray *names = g_ptr_array_new ();

  for (gsize row = 0; forms >= 0 && items >= 0 && row < tailor_table_get_n_rows (table); row++)
    if (tailor_table_get_number (table, row, forms) == form + 1)
      g_ptr_array_add (names, (char *) tailor_table_get_text (table, row, items));

  return names;
}

const char *
tailor_assemble_result_get_blueprint (const TailorResult *result, const char *setting)
{
  const char *text = NULL;

  if (result->detail != NULL)
    g_variant_lookup (result->detail, setting, "&s", &text);

  return text;
}

/* In JSON, each row of the table of forms has the names of its items as a list. */
static gboolean
print (const TailorResult *result, gboolean json, GOutputStream *stream, GError **error)
{
  g_autoptr (TailorJson) writer = NULL;

  if (!json)
    return tailor_result_print (result, FALSE, stream, error);

  writer = tailor_json_new (stream);
  tailor_json_add_result (writer, result);
  tailor_json_open (writer, "forms", '[');
  for (gsize f = 0; f < tailor_assemble_result_count_forms (result); f++)
    {
      g_autoptr (GPtrArray) names = tailor_assemble_result_list_items (result, f);

      tailor_json_open (writer, NULL, '{');
      tailor_json_add_row (writer, tailor_result_find_table (result, "forms"), f);
      tailor_json_open (writer, "items", '[');
      for (gsize i = 0; i < names->len; i++)
        tailor_json_add_text (writer, NULL, names->pdata[i]);
      tailor_json_close (writer, ']');
      tailor_json_close (writer, '}');
    }
  tailor_json_close (writer, ']');

  return tailor_json_finish (writer, error);
}

static GVariant *
store_detail (gconstpointer detail)
{
  g_autoptr (GBytes) bytes = g_variant_get_data_as_bytes ((GVariant *) detail);

  return g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, bytes, FALSE);
}

static gpointer
load_detail (GVariant *variant, GError **error)
{
  return tailor_variant_check (variant, "a{sv}", error) ? g_variant_ref (variant) : NULL;
}

static const TailorDetailClass detail = { (GDestroyNotify) g_variant_unref, store_detail,
                                          load_detail };

const TailorJobClass tailor_assemble_job = {
  .name = "assemble",
  .title = N_ ("Assembled Forms"),
  .summary = N_ ("Choose the items of one form or several parallel ones, under a blueprint"),
  .operands = "[FILE]",
  .max_inputs = 1,
  .input_kinds = TAILOR_DATASET_RESPONSES | TAILOR_DATASET_BANK,
  .declare = tailor_assemble_declare,
  .run = run,
  .is_all_or_nothing = TRUE,
  .print = print,
  .detail = &detail,
};
