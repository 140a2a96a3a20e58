/* The sentence, the values and the notes of `assemble`. */

#include <glib/gi18n.h>

#include "commands/assemble/tailor-assemble.h"
#include "core/tailor-sentences.h"

/* An efficiency on other persons that is below this deserves a word. */
#define NEARLY_1 0.98

typedef struct
{
  gsize shortest;
  gsize longest;
} Lengths;

static Lengths
measure_lengths (const TailorAssembly *assembly)
{
  Lengths lengths = { G_MAXSIZE, 0 };

  for (gsize f = 0; f < assembly->n_forms; f++)
    {
      lengths.shortest = MIN (lengths.shortest, assembly->forms[f]->len);
      lengths.longest = MAX (lengths.longest, assembly->forms[f]->len);
    }

  return lengths;
}

/* Returns: (transfer full): the subject of the sentence, which takes a singular verb. */
static char *
name_forms (const TailorAssembly *assembly)
{
  const Lengths lengths = measure_lengths (assembly);

  if (assembly->n_forms == 1)
    return g_strdup_printf (ngettext ("A form of %zu item", "A form of %zu items", lengths.longest),
                            lengths.longest);
  if (lengths.shortest < lengths.longest)
    return g_strdup_printf (_ ("Each of %zu forms of %zu to %zu items"), assembly->n_forms,
                            lengths.shortest, lengths.longest);

  return g_strdup_printf (
      ngettext ("Each of %zu forms of %zu item", "Each of %zu forms of %zu items", lengths.longest),
      assembly->n_forms, lengths.longest);
}

static char *
format_share (double share)
{
  return tailor_format_number (share, TAILOR_COLUMN_PERCENT, 1);
}

static void
tell_decisions (GString *text, const char *forms, const TailorAssembleFindings *self)
{
  g_autofree char *share = format_share (self->validation.quality.agreement);
  g_autofree char *random = format_share (self->random.agreement);
  const guint n = self->plan->whole->len;

  if (self->plan->answers == NULL || self->plan->is_imputed)
    tailor_sentences_add (text,
                          _ ("%s gives the same decision as all %u for %s of persons, if the model "
                             "of the items holds."),
                          forms, n, share);
  else
    tailor_sentences_add (text,
                          _ ("%s gives the same decision as all %u for %s of persons who had no "
                             "part in choosing it, against %s for random items."),
                          forms, n, share, random);
}

static void
tell_scores (GString *text, const char *forms, const TailorAssembleFindings *self)
{
  const double correlation = self->validation.quality.correlation;
  const guint n = self->plan->whole->len;

  if (isnan (correlation))
    tailor_sentences_add (
        text, _ ("%s meets the rules, but the scores vary too little to say how well it does."),
        forms);
  else if (self->plan->answers == NULL || self->plan->is_imputed)
    tailor_sentences_add (text,
                          _ ("%s gives scores that correlate %.3f with those on all %u, if the "
                             "model of the items holds."),
                          forms, correlation, n);
  else
    tailor_sentences_add (text,
                          _ ("%s gives scores that correlate %.3f with those on all %u for persons "
                             "who had no part in choosing it, against %.3f for random items."),
                          forms, correlation, n, self->random.correlation);
}

/* The share by which the forms may fall short of the best possible. */
static double
find_gap (const TailorAssembly *assembly)
{
  return assembly->bound > 0 ? 1 - assembly->level / assembly->bound : NAN;
}

static void
tell_information (GString *text, const char *forms, const TailorAssembleFindings *self)
{
  const double level = self->assembly->level, gap = find_gap (self->assembly);
  const double error = ceil (100 / sqrt (level)) / 100;
  g_autofree char *share = format_share (ceil (gap * 1000 - 1e-6) / 1000);

  if (level < 0.01)
    tailor_sentences_add (
        text, _ ("%s has next to no information at some of the chosen abilities."), forms);
  else if (isnan (gap))
    tailor_sentences_add (text,
                          _ ("%s measures with a standard error of at most %.2f at the chosen "
                             "abilities."),
                          forms, error);
  else
    tailor_sentences_add (text,
                          _ ("%s measures with a standard error of at most %.2f at the chosen "
                             "abilities, and its information is within %s of the best possible."),
                          forms, error, share);

  if (level >= 0.01 && 1 / sqrt (self->validation.level) > error + 0.005)
    tailor_sentences_add (text,
                          _ ("For persons who had no part in choosing it, that error is %.2f."),
                          1 / sqrt (self->validation.level));
}

static void
tell_efficiency (GString *text, const char *forms, const TailorAssembleFindings *self)
{
  const TailorFormPlan *plan = self->plan;
  const guint n = tailor_form_plan_get_reference (plan)->len;
  g_autofree char *reference = g_strdup_printf (
      plan->old_form != NULL ? _ ("the old form of %u") : _ ("the whole test of %u"), n);

  if (self->assembly->level >= 1 - 1e-6 && plan->abilities_are_given)
    tailor_sentences_add (text, _ ("%s measures at least as well as %s at the chosen abilities."),
                          forms, reference);
  else if (self->assembly->level >= 1 - 1e-6)
    tailor_sentences_add (
        text, _ ("%s measures at least as well as %s at abilities from %.1f to %.1f."), forms,
        reference, plan->abilities[0], plan->abilities[plan->n_abilities - 1]);
  else
    tailor_sentences_add (
        text,
        _ ("%s does not match %s: where it is weakest, its relative efficiency is "
           "%.2f."),
        forms, reference, floor (self->assembly->level * 100) / 100);

  if (self->validation.level < NEARLY_1 * MIN (self->assembly->level, 1))
    tailor_sentences_add (text,
                          _ ("For persons who had no part in choosing it, its efficiency falls to "
                             "%.2f."),
                          self->validation.level);
}

static char *
build_sentence (const TailorAssembleFindings *self)
{
  g_autofree char *forms = name_forms (self->assembly);
  GString *text = g_string_new (NULL);

  if (self->plan->aim == TAILOR_FORM_AIM_INFORMATION)
    tell_information (text, forms, self);
  else if (self->plan->aim == TAILOR_FORM_AIM_EFFICIENCY)
    tell_efficiency (text, forms, self);
  else if (!isnan (self->plan->cut))
    tell_decisions (text, forms, self);
  else
    tell_scores (text, forms, self);

  return g_string_free (text, FALSE);
}

typedef enum
{
  LENGTH,
  FORM_CUT,
  AGREEMENT,
  CORRELATION,
  RELIABILITY,
  WHOLE_CUT,
  FALSE_PASSES,
  FALSE_FAILS,
  RANDOM_AGREEMENT,
  RANDOM_CORRELATION,
  VALIDATED_LEVEL,
  BOUND,
  GAP,
} Value;

static const TailorColumn columns[] = {
  [LENGTH] = { "length", N_ ("Items"), TAILOR_COLUMN_NUMBER, 0, N_ ("In the longest form") },
  [FORM_CUT] = { "form_cut", N_ ("Form’s cut score"), TAILOR_COLUMN_NUMBER, 0,
                 N_ ("The lowest passing score on the form") },
  [AGREEMENT] = { "decision_agreement", N_ ("Same decision"), TAILOR_COLUMN_PERCENT, 1,
                  N_ ("As the whole test’s. With answers, it is cross-validated") },
  [CORRELATION] = { "correlation", N_ ("Correlation"), TAILOR_COLUMN_NUMBER, 3,
                    N_ ("Of the number right with that on the whole test, which includes the "
                        "form. With answers, it is cross-validated") },
  [RELIABILITY] = { "reliability", N_ ("Reliability"), TAILOR_COLUMN_NUMBER, 3,
                    N_ ("Of the number right. With answers, it is cross-validated alpha") },
  [WHOLE_CUT] = { "whole_cut", N_ ("Whole test’s cut score"), TAILOR_COLUMN_NUMBER, 0 },
  [FALSE_PASSES] = { "false_passes", N_ ("Pass the form only"), TAILOR_COLUMN_PERCENT, 1 },
  [FALSE_FAILS] = { "false_fails", N_ ("Fail the form only"), TAILOR_COLUMN_PERCENT, 1 },
  [RANDOM_AGREEMENT] = { "random_agreement", N_ ("Same decision, random items"),
                         TAILOR_COLUMN_PERCENT, 1 },
  [RANDOM_CORRELATION] = { "random_correlation", N_ ("Correlation, random items"),
                           TAILOR_COLUMN_NUMBER, 3 },
  [VALIDATED_LEVEL] = { "validated_level", N_ ("Weakest point, cross-validated"),
                        TAILOR_COLUMN_NUMBER, 3,
                        N_ ("The least information or efficiency, by items calibrated on other "
                            "persons") },
  [BOUND] = { "bound", N_ ("Bound"), TAILOR_COLUMN_NUMBER, 3,
              N_ ("No forms can do better than this, by linear programming") },
  [GAP] = { "gap", N_ ("Short of the bound"), TAILOR_COLUMN_PERCENT, 2 },
};

/* What the search made as good as it could, for the worst form. */
static void
add_objective (TailorResult *result, const TailorAssembleFindings *self, gboolean as_headline)
{
  TailorColumn column = { "objective", N_ ("Least information"), TAILOR_COLUMN_NUMBER, 3 };
  double objective = self->assembly->level;

  if (self->plan->seeks_shortest)
    {
      column = (TailorColumn){ "objective", N_ ("Items needed"), TAILOR_COLUMN_NUMBER, 0 };
      objective = objective >= 1 - 1e-6 ? measure_lengths (self->assembly).longest : NAN;
    }
  else if (self->plan->aim == TAILOR_FORM_AIM_EFFICIENCY)
    column.title = N_ ("Least efficiency");
  else if (!tailor_form_plan_aims_by_parameters (self->plan))
    {
      column.title = N_ ("Correlation in the search");
      objective = tailor_aim_level_to_correlation (objective);
    }

  (as_headline ? tailor_result_add_headline : tailor_result_add_value) (result, &column, objective);
}

static void
add_values (TailorResult *result, const TailorAssembleFindings *self)
{
  const TailorFormPlan *plan = self->plan;
  const TailorFormQuality *quality = &self->validation.quality;
  const gboolean has_cut = !isnan (plan->cut);
  const gboolean shows_level = tailor_form_plan_aims_by_parameters (plan) && !plan->seeks_shortest;

  tailor_result_add_headline (result, &columns[LENGTH], measure_lengths (self->assembly).longest);
  if (shows_level)
    add_objective (result, self, TRUE);
  if (has_cut && self->assembly->n_forms == 1)
    tailor_result_add_headline (result, &columns[FORM_CUT], self->cuts[0]);
  if (has_cut)
    tailor_result_add_headline (result, &columns[AGREEMENT], quality->agreement);
  tailor_result_add_headline (result, &columns[RELIABILITY], quality->reliability);
  tailor_result_add_headline (result, &columns[CORRELATION], quality->correlation);

  if (has_cut)
    {
      tailor_result_add_value (result, &columns[WHOLE_CUT], plan->cut);
      tailor_result_add_value (result, &columns[FALSE_PASSES], quality->false_passes);
      tailor_result_add_value (result, &columns[FALSE_FAILS], quality->false_fails);
    }
  if (has_cut && plan->answers != NULL)
    tailor_result_add_value (result, &columns[RANDOM_AGREEMENT], self->random.agreement);
  if (plan->answers != NULL)
    tailor_result_add_value (result, &columns[RANDOM_CORRELATION], self->random.correlation);
  if (!shows_level)
    add_objective (result, self, FALSE);
  tailor_result_add_value (result, &columns[VALIDATED_LEVEL], self->validation.level);
  tailor_result_add_value (result, &columns[BOUND],
                           plan->seeks_shortest ? self->assembly->shortest_bound
                                                : self->assembly->bound);
  tailor_result_add_value (result, &columns[GAP], shows_level ? find_gap (self->assembly) : NAN);
}

static void
add_notes (TailorResult *result, const TailorAssembleFindings *self)
{
  const TailorFormPlan *plan = self->plan;
  const gboolean by_parameters = tailor_form_plan_aims_by_parameters (plan);

  if (plan->answers != NULL && !by_parameters
      && measure_lengths (self->assembly).shortest < plan->whole->len
      && self->validation.quality.correlation <= self->random.correlation
      && !(self->validation.quality.agreement > self->random.agreement))
    tailor_notes_add (result->notes, TAILOR_NOTE_WARNING,
                      _ ("On other persons, the chosen items do no better than random ones. The "
                         "items may be much alike, the rules tight, or the persons too few."));
  if (by_parameters && plan->answers != NULL && plan->calibration != NULL
      && isnan (self->validation.level))
    tailor_notes_add (result->notes, TAILOR_NOTE_WARNING,
                      _ ("There are too few persons to cross-validate the items’ parameters. The "
                         "search favours items that were lucky in this sample, so expect less "
                         "information than is shown."));
  if (self->assembly->shortest_bound > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("However it were scored, a form that matches needs a length of at least "
                         "%.0f."),
                      self->assembly->shortest_bound);
  if (!by_parameters)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("This aim is not linear, so there is no proof of how near the best "
                         "possible the choice is. Independent searches differed by %.4f in "
                         "correlation."),
                      tailor_aim_level_to_correlation (self->assembly->level)
                          - tailor_aim_level_to_correlation (self->assembly->other_level));
}

void
tailor_assemble_summarise (TailorResult *result, const TailorAssembleFindings *findings)
{
  result->sentence = build_sentence (findings);
  add_values (result, findings);
  add_notes (result, findings);
}
