#include "commands/run/tailor-run-summary.h"

#include <glib/gi18n.h>

#include "simulation/tailor-baseline.h"
#include "simulation/tailor-measures.h"

gboolean
tailor_validity_beats (double validity, double baseline)
{
  return validity > baseline + (1 - baseline) / 20;
}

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

static char *
build_sentence (const TailorRun *run, const TailorMeasures *measures, double fixed, double gained)
{
  const gboolean real = run->cohort->abilities == NULL;
  GString *sentence = g_string_new (NULL);

  g_string_append_printf (
      sentence, _ ("The method “%s” asked %.1f items per person, %.0f%% of the test."),
      tailor_method_get_label (
          tailor_method_from_settings (tailor_log_get_settings (run->log))->name),
      measures->responses_per_person, 100 * measures->share_asked);
  g_string_append_c (sentence, ' ');
  if (isnan (measures->person_validity))
    g_string_append (sentence, _ ("The persons do not differ enough to judge their order."));
  else if (isnan (fixed))
    g_string_append_printf (sentence,
                            real ? _ ("The scores agree with the full score at %.3f.")
                                 : _ ("The scores have a validity of %.3f."),
                            measures->person_validity);
  else
    g_string_append_printf (
        sentence,
        real ? _ (
            "The scores agree with the full score at %.3f, against %.3f for as many random items.")
             : _ ("The scores have a validity of %.3f, against %.3f for as many random items."),
        measures->person_validity, fixed);
  if (gained == 0)
    g_string_append_printf (sentence, " %s", _ ("Nothing was gained here over a fixed test."));

  return g_string_free (sentence, FALSE);
}

static void
add_values (TailorResult *result,
            const TailorRun *run,
            const TailorMeasures *measures,
            double fixed)
{
  static const TailorColumn fixed_columns[] = {
    { "fixed_validity", N_ ("Fixed test of that length"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The validity of as many random items, the same for everyone, averaged over draws") },
    { "fixed_agreement", N_ ("Fixed test of that length"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The agreement with the full score of as many random items, the same for everyone, "
          "averaged over draws") },
  };
  static const TailorMeasure headlines[] = { TAILOR_MEASURE_RESPONSES_PER_PERSON,
                                             TAILOR_MEASURE_SHARE_ASKED, TAILOR_MEASURE_TAU_B,
                                             TAILOR_MEASURE_PERSON_VALIDITY };
  const gboolean real = run->cohort->abilities == NULL;

  for (gsize h = 0; h < G_N_ELEMENTS (headlines); h++)
    if (!real || headlines[h] != TAILOR_MEASURE_TAU_B)
      tailor_result_add_headline (result, tailor_measure_column (headlines[h], real),
                                  tailor_measures_get (measures, headlines[h]));
  tailor_result_add_headline (result, &fixed_columns[real], fixed);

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
  TailorMeasures measures;
  double fixed, gained = NAN;

  tailor_measure (outcome, run->cohort, tailor_method_get_traits (result->settings), &measures);
  /* With missing answers a fixed test needs more items to draw as many responses. */
  fixed = tailor_fixed_validity (answers, run->positions, measures.share_asked * answers->n_items,
                                 count_fixed_draws (answers->n_persons), seed, context);
  if (!(tailor_run_get_method (run)->traits & TAILOR_METHOD_IS_BASELINE) && !isnan (fixed)
      && !isnan (measures.person_validity))
    gained = tailor_validity_beats (measures.person_validity, fixed);

  result->sentence = build_sentence (run, &measures, fixed, gained);
  add_values (result, run, &measures, fixed);
  tailor_result_add_value (result,
                           &(TailorColumn){ "gained", N_ ("Beats the fixed test"),
                                            TAILOR_COLUMN_FLAG, 0, N_ ("By enough to matter") },
                           gained);
  tailor_result_add_value (result,
                           &(TailorColumn){ "persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER },
                           answers->n_persons);
  tailor_result_add_value (result, &(TailorColumn){ "items", N_ ("Items"), TAILOR_COLUMN_NUMBER },
                           answers->n_items);
  tailor_result_add_value (result, &(TailorColumn){ "rounds", N_ ("Rounds"), TAILOR_COLUMN_NUMBER },
                           outcome->n_rounds);
  add_notes (result, run, outcome);
}
