#include "tailoring/calibrated/tailor-form-choice.h"

#include "assembly/tailor-assembly.h"
#include "irt/tailor-bank-sample.h"
#include "irt/tailor-linking.h"
#include "tailoring/calibrated/tailor-form-order.h"
#include "tailoring/whole-score/tailor-whole-score.h"

/* An item that nobody answered still comes before one that has no parameters. */
#define LEAST_SHARE 1e-6
/* The length of the search under a blueprint, as a share of that of `assemble`. */
#define EFFORT 0.1

/* Returns: (transfer full) (nullable): by item, the share of @sample (nullable) who answered it,
 * among those with @weights (nullable). */
static double *
find_shares (const TailorAnswers *sample, const double *weights)
{
  g_autofree guint32 *n_answers = NULL;
  gsize n_persons = 0;
  double *shares;

  for (gsize i = 0; sample != NULL && i < sample->n_persons; i++)
    n_persons += weights == NULL || weights[i] > 0;
  if (n_persons == 0)
    return NULL;

  n_answers = g_new0 (guint32, sample->n_items);
  shares = g_new (double, sample->n_items);
  tailor_sample_count_answers (sample, weights, n_answers);
  for (gsize j = 0; j < sample->n_items; j++)
    shares[j] = MAX ((double) n_answers[j] / n_persons, LEAST_SHARE);

  return shares;
}

/* For a @bank on the standard scale. NAN without a cut. */
static double
find_cut_standing (const TailorBank *bank, const TailorStopRules *rules)
{
  g_autoptr (TailorWholeScore) whole = tailor_whole_score_new (bank->n_items);

  tailor_whole_score_load (whole, bank->items, 0, 1, rules);

  return tailor_whole_score_get_cut_standing (whole);
}

/* The form's points should go with those of the whole test: for the persons near the standing @cut
 * or, if that is NAN, for everyone. */
static TailorAim *
aim_at_whole_score (const TailorBank *bank, double cut, const double *shares)
{
  g_autoptr (TailorScoreStructure) structure = tailor_score_structure_imply (bank, cut);
  TailorAim *aim = tailor_aim_new_correlation (structure);

  for (gsize k = 0; shares != NULL && k < aim->n_items * aim->n_features; k++)
    aim->features[k] *= shares[k / aim->n_features];

  return aim;
}

/* The form has the full @length if the blueprint allows it, as whole passages may not. */
static gboolean
assemble (const TailorFormChoice *self,
          const TailorAim *aim,
          gsize length,
          guint32 *form,
          TailorContext *context,
          GError **error)
{
  TailorAssemblyTask task = { self->state->blueprint, aim,
                              .n_forms = 1,           .least = length,
                              .most = length,         .effort = EFFORT,
                              .seed = *self->seed };
  g_autoptr (TailorAssembly) assembly = tailor_assemble (&task, context, NULL);

  task.least = 0;
  if (assembly == NULL && (assembly = tailor_assemble (&task, context, error)) == NULL)
    return FALSE;

  for (gsize k = 0; k < length; k++)
    form[k] = k < assembly->forms[0]->len ? g_array_index (assembly->forms[0], guint32, k)
                                          : TAILOR_NO_ITEM;

  return TRUE;
}

gboolean
tailor_form_choice_run (const TailorFormChoice *self,
                        TailorPrecalibration *precalibration,
                        gsize fold,
                        TailorContext *context,
                        GError **error)
{
  const gsize length = precalibration->form_length;
  guint32 *form = precalibration->forms + fold * length;
  const double origin = precalibration->origin, unit = precalibration->unit;
  const TailorBank *bank = precalibration->banks[fold];
  const gboolean has_cut = !isnan (self->state->rules.cut);
  g_autofree double *shares = find_shares (self->sample, self->weights);
  g_autoptr (TailorBank) standard =
      tailor_link_convert_bank ((TailorLink){ 1 / unit, -origin / unit }, bank);
  const double cut = has_cut ? find_cut_standing (standard, &self->state->rules) : NAN;
  g_autoptr (TailorAim) aim = NULL;

  /* A search's aim must be a sum over items. The error of a decision, or of a standing on several
   * abilities, is none. */
  if (!has_cut && tailor_bank_get_n_abilities (bank) == 1)
    aim = tailor_aim_new_precision (bank, origin, unit, shares);
  else if (self->state->blueprint != NULL)
    aim = aim_at_whole_score (standard, cut, shares);

  if (self->state->blueprint != NULL)
    return assemble (self, aim, length, form, context, error);
  if (aim != NULL)
    tailor_assemble_nested (aim, length, form, context);
  else if (has_cut)
    tailor_form_order_for_decision (standard, cut, shares, length, form, context);
  else
    tailor_form_order_for_standing (standard, shares, length, form, context);

  return tailor_context_check (context, error);
}
