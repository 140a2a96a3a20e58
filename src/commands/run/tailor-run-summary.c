#include "commands/run/tailor-run-summary.h"

#include <glib/gi18n.h>

#include "commands/run/tailor-run-tables.h"
#include "core/tailor-sentences.h"
#include "simulation/tailor-baseline.h"
#include "simulation/tailor-measures.h"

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

/* Enough draws for a standard error of about .002, which a large group reaches sooner. */
static guint
count_fixed_draws (gsize n_persons)
{
  return CLAMP (80000 / n_persons, 20, 200);
}

/* How a run stands against random items. */
typedef struct
{
  TailorMeasures measures;
  GError *unjudged; /* (nullable): why it has no validity. */
  double baseline;
  double gained; /* 1 or 0; NAN where there is no verdict. */
} Verdict;

/* Only true ability can judge a single run. On real answers the items asked are part of the full
 * score, which favours random items over chosen ones. A run that is within three standard errors of
 * the hurdle gets no verdict either, since another cohort might reverse it. */
static void
judge (Verdict *verdict,
       const TailorRun *run,
       const TailorOutcome *outcome,
       const TailorSeed *seed,
       TailorContext *context)
{
  const TailorAnswers *answers = run->cohort->answers;
  g_autoptr (TailorCriterion) criterion = tailor_criterion_new_for_cohort (run->cohort);
  g_autoptr (TailorBaseline) baseline = tailor_baseline_new (run->cohort, criterion);
  const TailorValidity random = tailor_baseline_validate (
      baseline, tailor_baseline_find_limit (baseline, verdict->measures.responses_per_person),
      count_fixed_draws (answers->n_persons), seed, context);
  TailorValidity own;
  double lead;

  verdict->baseline = random.value;
  if (run->cohort->abilities == NULL
      || tailor_run_get_method (run)->traits & TAILOR_METHOD_IS_BASELINE)
    return;

  own = tailor_criterion_validate (criterion, outcome->estimates.person_scores);
  lead = own.value - tailor_validity_get_hurdle (random.value);
  if (fabs (lead) >= 3 * tailor_validity_get_difference_se (&own, &random))
    verdict->gained = lead > 0;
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
  const gboolean real = run->cohort->abilities == NULL;

  for (gsize h = 0; h < G_N_ELEMENTS (headlines); h++)
    if (!real || headlines[h] != TAILOR_MEASURE_TAU_B)
      tailor_result_add_headline (result, tailor_measure_column (headlines[h], real),
                                  tailor_measures_get (measures, headlines[h]));
  if (real)
    tailor_result_add_value (result, &fixed_agreement, fixed);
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
  if (n_persons > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      ngettext ("%zu person gave no answer and is not ranked.",
                                "%zu persons gave no answer and are not ranked.", n_persons),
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
        ngettext ("%zu person answered all right or all wrong, and is flagged as extreme.",
                  "%zu persons answered all right or all wrong, and are flagged as extreme.",
                  n_extreme),
        n_extreme);
  if (!isnan (tailor_result_get_value (result, "bias")) && (scale.mean != 0 || scale.sd != 1))
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO,
        _ ("The scores are standard scores within the cohort. For bias and RMSE they were put on "
           "the scale of true ability, with its mean of %g and standard deviation of %g."),
        scale.mean, scale.sd);
  if (run->cohort->abilities == NULL)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO, "%s",
        _ ("Agreement with the full score flatters every method, since the items asked are part of "
           "it. A comparison of methods judges by held-out items."));
}

void
tailor_run_summarise (TailorResult *result,
                      const TailorOutcome *outcome,
                      const TailorSeed *seed,
                      TailorContext *context)
{
  const TailorRun *run = tailor_result_get_run (result);
  const TailorAnswers *answers = run->cohort->answers;
  const TailorMethodTraits traits = tailor_method_get_traits (result->settings);
  Verdict verdict = { .baseline = NAN, .gained = NAN };

  tailor_measure (outcome, run->cohort, traits, &verdict.measures);
  if (tailor_outcome_check_offered (outcome, traits, 0, &verdict.unjudged))
    judge (&verdict, run, outcome, seed, context);
  else
    verdict.measures.person_validity = NAN;

  result->sentence = build_sentence (run, &verdict);
  g_clear_error (&verdict.unjudged);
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
  add_notes (result, run, outcome);
}
