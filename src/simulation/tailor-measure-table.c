/* Each measure's name, wording and conditions. */

#include <glib/gi18n.h>

#include "simulation/tailor-measures.h"

#define AT(member) offsetof (TailorMeasures, member)
#define IN_STUDY (TAILOR_SHOWN_IN_STUDY_ROWS | TAILOR_SHOWN_IN_STUDY_MEANS)
#define EVERYWHERE (TAILOR_SHOWN_IN_RUN | IN_STUDY)
#define WITH_DECISIONS (TAILOR_SHOWN_WITH_DECISIONS | IN_STUDY)
/* The two measures of a band of ability. Its @number counts from 1, for the least able. */
#define BAND(number)                                                                               \
  [TAILOR_MEASURE_BAND_BIAS + (number) - 1] = {                                                    \
    AT (band_bias[(number) - 1]), TAILOR_SHOWN_IN_STUDY_ROWS,                                      \
    { "bias_" #number, N_ ("Bias"), TAILOR_COLUMN_NUMBER, 3 },                                     \
    .needs = TAILOR_GIVEN_ABILITY_ESTIMATES,                                                       \
  },                                                                                               \
  [TAILOR_MEASURE_BAND_MSE + (number) - 1] = {                                                     \
    AT (band_mse[(number) - 1]), TAILOR_SHOWN_IN_STUDY_ROWS,                                       \
    { "mse_" #number, N_ ("Mean square error"), TAILOR_COLUMN_NUMBER, 3 },                         \
    .needs = TAILOR_GIVEN_ABILITY_ESTIMATES,                                                       \
  }

static const struct
{
  gsize offset;
  TailorMeasureUses uses;
  TailorColumn column;
  TailorColumn on_real_answers; /* Where it differs. */
  TailorMeasureNeeds needs;
} table[TAILOR_N_MEASURES] = {
  [TAILOR_MEASURE_RESPONSES] = {
    AT (responses), TAILOR_SHOWN_IN_RUN,
    { "responses", N_ ("Responses"), TAILOR_COLUMN_NUMBER, 0, N_ ("Of all persons together") },
  },
  [TAILOR_MEASURE_RESPONSES_PER_PERSON] = {
    AT (responses_per_person), EVERYWHERE,
    { "responses_per_person", N_ ("Responses per person"), TAILOR_COLUMN_NUMBER, 1,
      N_ ("The mean length of the test") },
  },
  [TAILOR_MEASURE_SHARE_ASKED] = {
    AT (share_asked), EVERYWHERE,
    { "share_asked", N_ ("Share asked"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("Of the answers that could have been asked") },
  },
  [TAILOR_MEASURE_FILL] = {
    AT (fill), TAILOR_SHOWN_IN_RUN,
    { "share_filled", N_ ("Pairs filled"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share of person–item pairs observed or implied") },
  },
  [TAILOR_MEASURE_TAU_B] = {
    AT (tau_b), EVERYWHERE,
    { "tau_b", N_ ("Tau-b"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Kendall’s rank correlation between the true and the computed joint order") },
  },
  [TAILOR_MEASURE_PERSON_VALIDITY] = {
    AT (person_validity), EVERYWHERE,
    { "person_validity", N_ ("Validity"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the persons’ scores with their true ability") },
    { "person_agreement", N_ ("Agreement with the full score"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation with the score on all answers, which include those asked") },
  },
  [TAILOR_MEASURE_HELD_OUT_VALIDITY] = {
    AT (held_out_validity), IN_STUDY,
    { "held_out_validity", N_ ("Held-out validity"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation with the score on the items that were not sampled") },
    .needs = TAILOR_GIVEN_HELD_OUT_ITEMS,
  },
  [TAILOR_MEASURE_ITEM_VALIDITY] = {
    AT (item_validity), EVERYWHERE,
    { "item_validity", N_ ("Validity for items"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the items’ scores with their true positions") },
    { "item_agreement", N_ ("Agreement for items"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("Spearman’s correlation of the items’ scores with their difficulty on all answers") },
  },
  [TAILOR_MEASURE_BIAS] = {
    AT (bias), EVERYWHERE,
    { "bias", N_ ("Bias"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The mean of estimated less true ability") },
    .needs = TAILOR_GIVEN_ABILITY_ESTIMATES,
  },
  [TAILOR_MEASURE_RMSE] = {
    AT (rmse), EVERYWHERE,
    { "rmse", N_ ("RMSE"), TAILOR_COLUMN_NUMBER, 3,
      N_ ("The root mean square error of the ability estimates") },
    .needs = TAILOR_GIVEN_ABILITY_ESTIMATES,
  },
  [TAILOR_MEASURE_IMPLIED_RIGHT] = {
    AT (implied_right), EVERYWHERE,
    { "implied_right", N_ ("Implied correctly"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("How often an implied answer was the one that the person would have given") },
  },
  [TAILOR_MEASURE_SORTING_BOUND] = {
    AT (sorting_bound), TAILOR_SHOWN_IN_RUN,
    { "sorting_bound", N_ ("Sorting bound"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The paper’s log₂ (persons + items)!, as a share of the pairs") },
    .needs = TAILOR_GIVEN_ERRORLESS_ANSWERS,
  },
  [TAILOR_MEASURE_ENTROPY_BOUND] = {
    AT (entropy_bound), TAILOR_SHOWN_IN_RUN | TAILOR_SHOWN_IN_STUDY_ROWS,
    { "entropy_bound", N_ ("Entropy bound"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The least share of the pairs that any method needs on average") },
    .needs = TAILOR_GIVEN_ERRORLESS_ANSWERS,
  },
  [TAILOR_MEASURE_MAX_EXPOSURE] = {
    AT (max_exposure), IN_STUDY,
    { "max_exposure", N_ ("Top exposure"), TAILOR_COLUMN_PERCENT, 0,
      N_ ("The share of persons who were asked the most used item") },
  },
  [TAILOR_MEASURE_OVERLAP] = {
    AT (overlap), IN_STUDY,
    { "overlap", N_ ("Overlap"), TAILOR_COLUMN_PERCENT, 0,
      N_ ("The share of one person’s items that another person is also asked") },
  },
  [TAILOR_MEASURE_UNUSED] = {
    AT (unused), IN_STUDY,
    { "unused", N_ ("Unused"), TAILOR_COLUMN_PERCENT, 0,
      N_ ("The share of items that nobody was asked") },
  },
  [TAILOR_MEASURE_DECISION_AGREEMENT] = {
    AT (decision_agreement), WITH_DECISIONS,
    { "decision_agreement", N_ ("Same decision"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("Agreement: the share of persons who get the whole test’s decision") },
    .needs = TAILOR_GIVEN_CUT,
  },
  [TAILOR_MEASURE_FALSE_PASSES] = {
    AT (false_passes), WITH_DECISIONS,
    { "false_passes", N_ ("False passes"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share of all persons who pass here and fail the whole test") },
    .needs = TAILOR_GIVEN_CUT,
  },
  [TAILOR_MEASURE_FALSE_FAILS] = {
    AT (false_fails), WITH_DECISIONS,
    { "false_fails", N_ ("False fails"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share of all persons who fail here and pass the whole test") },
    .needs = TAILOR_GIVEN_CUT,
  },
  [TAILOR_MEASURE_PASS_RATE] = {
    AT (pass_rate), WITH_DECISIONS,
    { "share_passed", N_ ("Passed"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share of persons who pass on the items that they were asked") },
    .needs = TAILOR_GIVEN_CUT,
  },
  [TAILOR_MEASURE_DECISION_ACCURACY] = {
    AT (decision_accuracy), WITH_DECISIONS,
    { "decision_accuracy", N_ ("Accuracy"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share of persons who get the decision that their true score deserves") },
    .needs = TAILOR_GIVEN_CUT | TAILOR_GIVEN_TRUE_SCORES,
  },
  [TAILOR_MEASURE_DECISION_CONSISTENCY] = {
    AT (decision_consistency), WITH_DECISIONS,
    { "decision_consistency", N_ ("Consistency"), TAILOR_COLUMN_PERCENT, 1,
      N_ ("The share of persons who get the same decision when they are tested again") },
    .needs = TAILOR_GIVEN_CUT | TAILOR_GIVEN_TRUE_SCORES,
  },
  BAND (1),
  BAND (2),
  BAND (3),
  BAND (4),
  BAND (5),
  /* Not among a study's means, so that the same study always gives the same JSON. */
  [TAILOR_MEASURE_CPU_SECONDS] = {
    AT (cpu_seconds), TAILOR_SHOWN_IN_RUN | TAILOR_SHOWN_IN_STUDY_ROWS,
    { "cpu_seconds", N_ ("CPU seconds"), TAILOR_COLUMN_NUMBER, 6, N_ ("Of one run’s rounds") },
  },
};

const TailorColumn *
tailor_measure_column (TailorMeasure measure, gboolean real)
{
  return real && table[measure].on_real_answers.key != NULL ? &table[measure].on_real_answers
                                                            : &table[measure].column;
}

TailorMeasure
tailor_measure_find (const char *key)
{
  TailorMeasure measure = 0;

  while (measure < TAILOR_N_MEASURES && !g_str_equal (table[measure].column.key, key))
    measure++;

  return measure;
}

gboolean
tailor_measure_is_shown (TailorMeasure measure, TailorMeasureUses use)
{
  return (table[measure].uses & use) != 0;
}

TailorMeasureSet
tailor_measures_select (TailorMeasureUses use, TailorMeasureNeeds given)
{
  TailorMeasureSet selected = 0;

  for (TailorMeasure m = 0; m < TAILOR_N_MEASURES; m++)
    if (tailor_measure_is_shown (m, use) && (table[m].needs & ~given) == 0)
      selected |= TAILOR_MEASURE_BIT (m);

  return selected;
}

void
tailor_measures_reset (TailorMeasures *self)
{
  for (TailorMeasure m = 0; m < TAILOR_N_MEASURES; m++)
    tailor_measures_set (self, m, NAN);
}

double
tailor_measures_get (const TailorMeasures *self, TailorMeasure measure)
{
  return G_STRUCT_MEMBER (const double, self, table[measure].offset);
}

void
tailor_measures_set (TailorMeasures *self, TailorMeasure measure, double value)
{
  G_STRUCT_MEMBER (double, self, table[measure].offset) = value;
}

void
tailor_totals_add (TailorTotals *self,
                   TailorMeasureSet wanted,
                   const TailorMeasures *measures,
                   const TailorMeasures *subtracted)
{
  while (wanted != 0)
    {
      const TailorMeasure m = tailor_bits_pop (&wanted);
      const double origin = subtracted != NULL ? tailor_measures_get (subtracted, m) : 0;

      tailor_moments_add (&self->measures[m], tailor_measures_get (measures, m) - origin);
    }
}

void
tailor_totals_get_means (const TailorTotals *self, TailorMeasures *means)
{
  for (TailorMeasure m = 0; m < TAILOR_N_MEASURES; m++)
    tailor_measures_set (means, m, tailor_moments_get_mean (&self->measures[m]));
}
