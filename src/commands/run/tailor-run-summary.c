#include "commands/run/tailor-run-summary.h"

#include <glib/gi18n.h>

#include "commands/run/tailor-run-decisions.h"
#include "commands/run/tailor-run-tables.h"
#include "core/tailor-sentences.h"
#include "data/tailor-density.h"
#include "simulation/tailor-baseline.h"
#include "stats/structure/tailor-quick-check.h"

const TailorColumn tailor_abilities_used_column = {
  "dimensions",
  N_ ("Abilities used"),
  TAILOR_COLUMN_NUMBER,
  0,
  N_ ("In the method’s model of the items: content areas and passages add to them"),
};

char *
tailor_precalibration_describe (const TailorPrecalibration *precalibration, const char *method)
{
  const char *label = tailor_method_get_label (method);

  if (precalibration == NULL)
    return NULL;

  switch (precalibration->source)
    {
    case TAILOR_PRECALIBRATED_FROM_BANK:
      return g_strdup_printf (_ ("%s: the item parameters are those of the bank, whose calibration "
                                 "is not counted here."),
                              label);
    case TAILOR_PRECALIBRATED_FROM_TRUTH:
      return g_strdup_printf (_ ("%s: it was given the true item parameters, so it shows the limit "
                                 "that no real calibration reaches."),
                              label);
    case TAILOR_PRECALIBRATED_FROM_OTHERS:
      return g_strdup_printf (_ ("%s: each person was tested with a calibration on %'zu other "
                                 "persons, which cost %'zu responses."),
                              label, precalibration->n_sample_persons,
                              (gsize) precalibration->n_sample_responses);
    default:
      return g_strdup_printf (_ ("%s: it needed a separate calibration sample of %'zu persons, "
                                 "which cost %'zu responses."),
                              label, precalibration->n_sample_persons,
                              (gsize) precalibration->n_sample_responses);
    }
}

gsize
tailor_outcome_count_abilities (const TailorOutcome *outcome)
{
  const TailorPrecalibration *known = outcome->precalibration;
  gsize most =
      outcome->estimates.bank != NULL ? tailor_bank_get_n_abilities (outcome->estimates.bank) : 0;

  for (gsize fold = 0; known != NULL && fold < known->n_folds; fold++)
    most = MAX (most, tailor_bank_get_n_abilities (known->banks[fold]));

  return most;
}

/* Further abilities allow for content areas and for dependent items. */
void
tailor_note_failed_checks (GPtrArray *notes, const TailorAnswers *answers, gsize n_abilities)
{
  tailor_quick_check_add_notes (answers, n_abilities > 1 ? TAILOR_FAULT_REVERSED : TAILOR_FAULT_ANY,
                                notes);
}

/* Enough draws for a standard error of about .002, which a large group reaches sooner. */
static guint
count_fixed_draws (const TailorAnswers *answers)
{
  /* On sparse answers one draw gives nearly every person a form of their own. */
  return CLAMP (80000 / answers->n_persons, tailor_answers_are_sparse (answers) ? 2 : 20, 200);
}

/* How a run stands against random items. */
typedef struct
{
  TailorMeasures measures;
  GError *unjudged;        /* (nullable): why it has no validity. */
  double baseline;         /* The validity of as many random items, */
  double random_agreement; /* and how often they give the whole test's decision. */
  double whole_pass_rate;
  double gained; /* 1 or 0; NAN where there is no verdict. */
} Verdict;

static TailorValidity
validate_random_items (const TailorCohort *cohort,
                       const TailorCriterion *criterion,
                       double responses,
                       const TailorRunEnd *end,
                       TailorContext *context)
{
  g_autoptr (TailorBaseline) baseline = tailor_baseline_new (cohort, criterion);
  const double limit = tailor_baseline_find_limit (baseline, responses);

  if (limit > 0)
    tailor_baseline_follow_plan (baseline, end->plan, ceil (limit), ceil (limit), end->seed,
                                 context);

  return tailor_baseline_validate (baseline, limit, count_fixed_draws (cohort->answers), end->seed,
                                   context);
}

/* A run that is within three standard errors of the hurdle gets no verdict, since another cohort
 * might reverse it. */
static double
find_gain (const TailorValidity *own, const TailorValidity *random)
{
  const double lead = own->value - tailor_validity_get_hurdle (random->value);

  return fabs (lead) >= 3 * tailor_validity_get_difference_se (own, random) ? (double) (lead > 0)
                                                                            : NAN;
}

/* Only true ability can judge a single run's scores. On real answers the items asked are part of
 * the full score, which favours random items over chosen ones. */
static void
judge_scores (Verdict *verdict,
              const TailorRun *run,
              const TailorRunEnd *end,
              TailorContext *context)
{
  g_autoptr (TailorCriterion) criterion = tailor_criterion_new_for_cohort (run->cohort);
  const TailorValidity random = validate_random_items (
      run->cohort, criterion, verdict->measures.responses_per_person, end, context);

  verdict->baseline = random.value;
  if (run->cohort->abilities != NULL)
    {
      const TailorValidity own =
          tailor_criterion_validate (criterion, end->outcome->estimates.person_scores);

      verdict->gained = find_gain (&own, &random);
    }
}

/* With a cut, the whole test's decision is the very thing to reproduce, so it gives the verdict. */
static void
judge_decisions (Verdict *verdict,
                 const TailorRun *run,
                 const TailorRunEnd *end,
                 TailorContext *context)
{
  g_autoptr (TailorCriterion) criterion = tailor_criterion_new_for_decisions (
      end->whole->scores, end->whole->n_persons, end->outcome->rules.cut);
  const TailorValidity own =
      tailor_criterion_validate_decisions (criterion, end->outcome->estimates.passes);
  const TailorValidity random = validate_random_items (
      run->cohort, criterion, verdict->measures.responses_per_person, end, context);

  tailor_whole_test_judge (end->whole, end->outcome, &verdict->measures);
  verdict->measures.decision_consistency = end->consistency;
  verdict->whole_pass_rate = criterion->pass_rate;
  verdict->random_agreement = random.value;
  verdict->gained = find_gain (&own, &random);
}

static char *
describe_decisions (const TailorRun *run, const Verdict *verdict)
{
  const TailorMeasures *measures = &verdict->measures;
  GString *sentence = g_string_new (NULL);

  tailor_decisions_describe (sentence, measures->responses_per_person,
                             run->cohort->answers->n_items, run->cohort->design != NULL,
                             measures->decision_agreement);
  if (!(tailor_run_get_method (run)->traits & TAILOR_METHOD_IS_BASELINE)
      && !isnan (verdict->random_agreement))
    tailor_sentences_add (sentence,
                          verdict->gained == 0 ? _ (
                              "That is no gain over as many random items, which agree for %.1f%%.")
                                               : _ ("As many random items agree for %.1f%%."),
                          100 * verdict->random_agreement);
  tailor_decisions_describe_base_rate (sentence, verdict->whole_pass_rate);
  tailor_decisions_describe_errors (sentence, measures);

  return g_string_free (sentence, FALSE);
}

static void
append_verdict (GString *sentence, const TailorRun *run, const Verdict *verdict)
{
  const double validity = verdict->measures.person_validity;
  const gboolean is_baseline =
      (tailor_run_get_method (run)->traits & TAILOR_METHOD_IS_BASELINE) != 0;
  const char *conclusion = NULL;

  if (run->cohort->abilities == NULL)
    {
      tailor_sentences_add (sentence, _ ("The scores agree with the full score at %.3f."),
                            validity);
      if (!is_baseline)
        conclusion = _ ("To see whether that beats random items, compare the methods.");
    }
  else if (isnan (verdict->baseline))
    tailor_sentences_add (sentence, _ ("The scores have a validity of %.3f."), validity);
  else
    {
      tailor_sentences_add (
          sentence,
          _ ("The scores have a validity of %.3f, against %.3f for as many random items."),
          validity, verdict->baseline);
      if (verdict->gained == 0)
        conclusion = _ ("Nothing was gained here over a fixed test.");
      else if (isnan (verdict->gained) && !is_baseline)
        conclusion = _ ("One run cannot tell whether that is a gain: compare the methods.");
    }

  if (conclusion != NULL)
    tailor_sentences_add (sentence, "%s", conclusion);
}

static char *
build_sentence (const TailorRun *run, const Verdict *verdict)
{
  GString *sentence = g_string_new (NULL);

  tailor_sentences_add (
      sentence, _ ("The method “%s” asked %.1f items per person, %.0f%% of the test."),
      tailor_method_get_label (tailor_run_get_method (run)->name),
      verdict->measures.responses_per_person, 100 * verdict->measures.share_asked);
  if (tailor_run_is_split (run))
    tailor_sentences_add (
        sentence,
        _ ("Nothing links the %zu sets of persons and items, so each is ranked by itself."),
        run->cohort->design->n_linked_sets);

  if (verdict->unjudged != NULL)
    tailor_sentences_add (sentence, "%s", verdict->unjudged->message);
  else if (isnan (verdict->measures.person_validity))
    tailor_sentences_add (sentence, "%s",
                          _ ("The persons do not differ enough to judge their order."));
  else
    append_verdict (sentence, run, verdict);

  return g_string_free (sentence, FALSE);
}

static void
add_decision_values (TailorResult *result, const TailorRunEnd *end, const Verdict *verdict)
{
  const double cut = end->outcome->rules.cut;
  const gboolean real = end->whole->true_scores == NULL;
  const TailorMeasureSet shown = tailor_measures_select (
      TAILOR_SHOWN_WITH_DECISIONS, TAILOR_GIVEN_CUT | (real ? 0 : TAILOR_GIVEN_TRUE_SCORES));

  tailor_result_add_headline (result,
                              tailor_measure_column (TAILOR_MEASURE_RESPONSES_PER_PERSON, real),
                              verdict->measures.responses_per_person);
  for (TailorMeasureSet left = shown; left != 0;)
    {
      const TailorMeasure measure = tailor_bits_pop (&left);

      tailor_result_add_headline (result, tailor_measure_column (measure, real),
                                  tailor_measures_get (&verdict->measures, measure));
    }

  tailor_result_add_value (result, &tailor_random_agreement_column, verdict->random_agreement);
  tailor_decisions_add_values (result, cut, verdict->whole_pass_rate,
                               tailor_whole_test_get_accuracy (end->whole, cut));
}

/* Unless the decisions have the headlines already, the first values get them. */
static void
add_values (TailorResult *result,
            const TailorRun *run,
            const TailorMeasures *measures,
            double fixed)
{
  static const TailorColumn fixed_validity = {
    "fixed_validity", N_ ("Fixed test of that length"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("The validity of as many random items, averaged over draws")
  };
  static const TailorColumn fixed_agreement = {
    "fixed_agreement", N_ ("Agreement of random items"), TAILOR_COLUMN_NUMBER, 3,
    N_ ("Of as many random items with the full score, averaged over draws. It is no test of a "
        "method, since the full score favours random items")
  };
  static const TailorMeasure headlines[] = { TAILOR_MEASURE_RESPONSES_PER_PERSON,
                                             TAILOR_MEASURE_SHARE_ASKED, TAILOR_MEASURE_TAU_B,
                                             TAILOR_MEASURE_PERSON_VALIDITY };
  const gboolean real = run->cohort->abilities == NULL, leads = result->n_headlines == 0;

  for (gsize h = 0; h < G_N_ELEMENTS (headlines) && leads; h++)
    if (!real || headlines[h] != TAILOR_MEASURE_TAU_B)
      tailor_result_add_headline (result, tailor_measure_column (headlines[h], real),
                                  tailor_measures_get (measures, headlines[h]));
  if (real || !leads)
    tailor_result_add_value (result, real ? &fixed_agreement : &fixed_validity, fixed);
  else
    tailor_result_add_headline (result, &fixed_validity, fixed);

  for (TailorMeasure m = 0; m < TAILOR_N_MEASURES; m++)
    if (tailor_measure_is_shown (m, TAILOR_SHOWN_IN_RUN)
        && tailor_table_find_column (result->values, tailor_measure_column (m, real)->key) < 0)
      tailor_result_add_value (result, tailor_measure_column (m, real),
                               tailor_measures_get (measures, m));
}

static gsize
count_nan (const double *values, gsize n)
{
  gsize count = 0;

  for (gsize i = 0; i < n; i++)
    count += isnan (values[i]) != 0;

  return count;
}

static void
add_notes (TailorResult *result, const TailorRun *run, const TailorOutcome *outcome)
{
  const gsize n_persons = count_nan (outcome->estimates.person_scores, outcome->seen->n_persons);
  const gsize n_items = count_nan (outcome->estimates.item_scores, outcome->seen->n_items);
  g_autofree char *cost = tailor_precalibration_describe (
      outcome->precalibration, tailor_settings_get_text (result->settings, "method"));
  const TailorDistribution scale = tailor_outcome_get_scale (outcome, run->cohort);
  gsize n_extreme = 0;

  for (gsize i = 0; i < outcome->seen->n_persons; i++)
    n_extreme += outcome->estimates.extreme[i];

  if (cost != NULL)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s", cost);
  if (tailor_outcome_count_abilities (outcome) > 1)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("The method used %zu abilities, such as content areas or passages. Each person’s "
           "score is their standing on the whole test."),
        tailor_outcome_count_abilities (outcome));
  tailor_outcome_add_notes (outcome, result->notes);
  if (run->cohort->abilities == NULL)
    tailor_note_failed_checks (result->notes, run->cohort->answers,
                               tailor_outcome_count_abilities (outcome));
  if (n_persons > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      ngettext ("%'zu person gave no answer and is not ranked.",
                                "%'zu persons gave no answer and are not ranked.", n_persons),
                      n_persons);
  if (n_items > 0)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        ngettext ("%zu item has neither answers nor parameters to give it a score.",
                  "%zu items have neither answers nor parameters to give them a score.", n_items),
        n_items);
  if (n_extreme > 0)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        ngettext ("%'zu person answered all right or all wrong, and is flagged as extreme.",
                  "%'zu persons answered all right or all wrong, and are flagged as extreme.",
                  n_extreme),
        n_extreme);
  if (!isnan (tailor_result_get_value (result, "bias")) && (scale.mean != 0 || scale.sd != 1))
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("The scores are standard scores within the cohort. For bias and RMSE they were put on "
           "the scale of true ability, with its mean of %g and standard deviation of %g."),
        scale.mean, scale.sd);
  if (run->cohort->abilities == NULL && isnan (outcome->rules.cut))
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO, "%s",
        _ ("Agreement with the full score flatters every method, since the items asked are part of "
           "it. A comparison of methods judges by held-out items."));
}

void
tailor_run_summarise (TailorResult *result, const TailorRunEnd *end, TailorContext *context)
{
  const TailorOutcome *outcome = end->outcome;
  const TailorRun *run = tailor_result_get_run (result);
  const TailorAnswers *answers = run->cohort->answers;
  const TailorMethodTraits traits = tailor_method_get_traits (result->settings);
  Verdict verdict = {
    .baseline = NAN, .random_agreement = NAN, .whole_pass_rate = NAN, .gained = NAN
  };

  tailor_measure (outcome, run->cohort, traits, &verdict.measures);
  if (tailor_outcome_check_offered (outcome, traits, 0, &verdict.unjudged))
    judge_scores (&verdict, run, end, context);
  else
    verdict.measures.person_validity = NAN;
  if (end->whole != NULL && verdict.unjudged == NULL)
    judge_decisions (&verdict, run, end, context);
  if (traits & TAILOR_METHOD_IS_BASELINE)
    verdict.gained = NAN;

  result->sentence = isnan (verdict.measures.decision_agreement)
                         ? build_sentence (run, &verdict)
                         : describe_decisions (run, &verdict);
  g_clear_error (&verdict.unjudged);
  if (end->whole != NULL)
    add_decision_values (result, end, &verdict);
  add_values (result, run, &verdict.measures, verdict.baseline);
  tailor_result_add_value (
      result,
      &(TailorColumn){ "gained", N_ ("Beats the fixed test"), TAILOR_COLUMN_FLAG, 0,
                       N_ ("By enough to matter; empty where one run cannot tell") },
      verdict.gained);
  tailor_result_add_value (
      result,
      &(TailorColumn){ "linked_sets", N_ ("Linked sets"), TAILOR_COLUMN_NUMBER, 0,
                       N_ ("Groups of persons and items that a chain of answers joins") },
      MAX (tailor_sets_of_persons (run->cohort).n_sets, 1));
  tailor_result_add_value (result,
                           &(TailorColumn){ "persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
                           answers->n_persons);
  tailor_result_add_value (result, &(TailorColumn){ "items", N_ ("Items"), TAILOR_COLUMN_NUMBER },
                           answers->n_items);
  tailor_result_add_value (result, &(TailorColumn){ "rounds", N_ ("Rounds"), TAILOR_COLUMN_NUMBER },
                           outcome->n_rounds);
  if (tailor_outcome_count_abilities (outcome) > 0)
    tailor_result_add_value (result, &tailor_abilities_used_column,
                             tailor_outcome_count_abilities (outcome));
  add_notes (result, run, outcome);
}
