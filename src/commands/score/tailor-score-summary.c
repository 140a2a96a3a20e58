#include <glib/gi18n.h>

#include "commands/score/tailor-score.h"
#include "core/tailor-statistics.h"

/* A group this far from the reference population, in its standard deviations, gets a note. */
#define FAR_FROM_REFERENCE 0.5
#define N_HEADLINES 4

typedef struct
{
  TailorColumn column;
  double value;
} Value;

static double
get_mean (const double *values, gsize n)
{
  TailorMoments moments = { 0 };

  for (gsize i = 0; i < n; i++)
    if (!isnan (values[i]))
      tailor_moments_add (&moments, values[i]);

  return tailor_moments_get_mean (&moments);
}

static double
get_pass_rate (const TailorScoring *scoring)
{
  double n_passes = 0;

  for (gsize i = 0; i < scoring->answers->n_persons; i++)
    n_passes += tailor_scoring_decide (scoring, i) == 1;

  return n_passes / scoring->n_scored;
}

static void
add_values (TailorResult *result, const Value *values, gsize n)
{
  for (gsize k = 0; k < n; k++)
    if (result->n_headlines < N_HEADLINES)
      tailor_result_add_headline (result, &values[k].column, values[k].value);
    else
      tailor_result_add_value (result, &values[k].column, values[k].value);
}

/* Returns: (transfer full): the sentence about it. */
static char *
describe_decision (TailorResult *result, const TailorScoring *scoring)
{
  const TailorClassification lee = tailor_classify_by_score (scoring->conversion, scoring->cut);
  const TailorClassification rudner =
      tailor_classify_by_ability (scoring->conversion, scoring->cut_ability);
  const double pass_rate = get_pass_rate (scoring);
  const Value values[] = {
    { { "cut", N_ ("Cut score"), TAILOR_COLUMN_NUMBER, 0,
        N_ ("The lowest passing raw score on the whole test") },
      scoring->cut },
    { { "pass_rate", N_ ("Pass rate"), TAILOR_COLUMN_PERCENT }, pass_rate },
    { { "accuracy", N_ ("Accuracy"), TAILOR_COLUMN_PERCENT, 1,
        N_ ("The share who get the decision that their true ability deserves (Lee)") },
      lee.accuracy },
    { { "consistency", N_ ("Consistency"), TAILOR_COLUMN_PERCENT, 1,
        N_ ("The share who would get the same decision on a second test (Lee)") },
      lee.consistency },
    { { "false_passes", N_ ("False passes"), TAILOR_COLUMN_PERCENT, 1 }, lee.false_passes },
    { { "false_fails", N_ ("False fails"), TAILOR_COLUMN_PERCENT, 1 }, lee.false_fails },
    { { "cut_ability", N_ ("Cut ability"), TAILOR_COLUMN_NUMBER, 3 }, scoring->cut_ability },
    { { "rudner_accuracy", N_ ("Accuracy by ability"), TAILOR_COLUMN_PERCENT, 1,
        N_ ("If estimates of ability decided, and not raw scores (Rudner)") },
      rudner.accuracy },
    { { "rudner_consistency", N_ ("Consistency by ability"), TAILOR_COLUMN_PERCENT, 1,
        N_ ("If estimates of ability decided, and not raw scores (Rudner)") },
      rudner.consistency },
  };

  add_values (result, values, G_N_ELEMENTS (values));

  return g_strdup_printf (
      _ ("With a cut score of %.0f, %.0f%% pass. On the whole test, %.0f%% get the decision that "
         "their ability deserves, and %.0f%% would get the same one on a second test."),
      scoring->cut, 100 * pass_rate, 100 * lee.accuracy, 100 * lee.consistency);
}

/* Returns: (transfer full): the sentence about them. */
static char *
describe_scores (TailorResult *result, const TailorScoring *scoring, double mean)
{
  const double error = tailor_scoring_get_unit (scoring)
                       * tailor_median (scoring->errors, scoring->answers->n_persons);
  const guint digits = scoring->scale.sd >= 50 ? 0 : scoring->scale.sd >= 2 ? 1 : 2;
  g_autofree char *margin =
      tailor_format_number (TAILOR_Z_95 * error, TAILOR_COLUMN_NUMBER, digits);
  const Value values[] = {
    { { "reliability", N_ ("Reliability"), TAILOR_COLUMN_NUMBER, 2,
        N_ ("The share of the variance of ability that the scores account for") },
      scoring->reliability },
    { { "median_scaled_error", N_ ("Typical error"), TAILOR_COLUMN_NUMBER, digits,
        N_ ("The median standard error, in points of the scale") },
      error },
    { { "n_persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER, 0, N_ ("Those who gave an answer") },
      scoring->n_scored },
    { { "n_items", N_ ("Items"), TAILOR_COLUMN_NUMBER }, scoring->answers->n_items },
    { { "top_score", N_ ("Full points"), TAILOR_COLUMN_NUMBER }, scoring->conversion->top_score },
    { { "ability_mean", N_ ("Mean ability"), TAILOR_COLUMN_NUMBER, 2 }, mean },
  };

  add_values (result, values, G_N_ELEMENTS (values));
  if (isnan (error))
    return g_strdup (_ ("This estimator gives nobody a score with an error."));

  return g_strdup_printf (
      _ ("A typical person’s score is within %s points of their true standing, 19 times in 20, on "
         "a scale with a mean of %g and a standard deviation of %g."),
      margin, scoring->scale.mean, scoring->scale.sd);
}

static void
add_notes (TailorResult *result, const TailorScoring *scoring, double mean)
{
  const TailorPopulation *population = &scoring->conversion->population;
  const gsize n_incomplete = scoring->n_scored - scoring->n_complete;
  gsize n_unbounded = 0;

  tailor_notes_extend (result->notes, scoring->notes);
  for (gsize i = 0; i < scoring->answers->n_persons; i++)
    n_unbounded += !isnan (scoring->abilities[i]) && isnan (scoring->errors[i]);

  if (!scoring->has_given_bank)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                      _ ("The items were calibrated on these answers, so the scale and the "
                         "percentiles refer to this group."));
  else if (fabs (mean - population->mean) > FAR_FROM_REFERENCE * population->sd
           && scoring->n_scored > 1)
    tailor_offers_add (
        tailor_notes_add (
            result->notes, TAILOR_NOTE_INFO,
            _ ("This group’s mean ability is %.2f, and the reference population’s %g. The scale, "
               "the percentiles, and the accuracy of decisions refer to that population."),
            mean, population->mean)
            ->offers,
        "population-mean", NULL);
  if (n_incomplete > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      _ ("Persons who lack answers: %zu. A missing answer does not count as wrong, "
                         "and the conversion table does not apply to them. "
                         "Their whole score, which decides a pass, adds the points that they can "
                         "expect on those items."),
                      n_incomplete);
  if (n_unbounded > 0)
    tailor_offers_add (
        tailor_notes_add (result->notes, TAILOR_NOTE_WARNING,
                          _ ("Persons whose answers give this estimator no error, as a perfect "
                             "score does: %zu. Their ability is no more than a bound."),
                          n_unbounded)
            ->offers,
        "estimator", "eap");
}

void
tailor_score_summarise (TailorResult *result, const TailorScoring *scoring)
{
  const double mean = get_mean (scoring->abilities, scoring->answers->n_persons);
  g_autofree char *decision = !isnan (scoring->cut) ? describe_decision (result, scoring) : NULL;
  g_autofree char *scores = describe_scores (result, scoring, mean);
  const gsize n_cells = scoring->n_scored * scoring->answers->n_items;
  const gboolean is_partial = 10 * tailor_answers_count (scoring->answers) < 9 * n_cells;

  result->sentence =
      decision == NULL
          ? g_strdup (scores)
          : g_strjoin (
              " ", decision,
              is_partial
                  ? _ ("These persons answered only part of it, so their decisions are less sure.")
                  : NULL,
              NULL);
  add_notes (result, scoring, mean);
}
