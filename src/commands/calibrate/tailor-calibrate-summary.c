#include <glib/gi18n.h>

#include "commands/calibrate/tailor-calibrate.h"

#define N_HEADLINES 4
/* Below this reliability no part of the range is worth pointing to. */
#define POOR_RELIABILITY 0.3

static int
find_best_percentile (const TailorCalibration *calibration)
{
  double most = -1;
  int best = 50;

  for (int percentile = 5; percentile <= 95; percentile += 5)
    {
      const double theta =
          tailor_calibration_get_quantile (calibration, TAILOR_ALL_GROUPS, percentile / 100.0);
      const double information = tailor_calibration_get_information (calibration, theta, NULL);

      if (information > most)
        {
          most = information;
          best = percentile;
        }
    }

  return best;
}

static gboolean
needs_a_look (const TailorCalibrateFindings *findings, gsize item)
{
  const TailorItemStatus status = findings->calibration->statuses[item];
  const gboolean is_by_slope = status >= TAILOR_ITEM_NEGATIVE;

  return status != TAILOR_ITEM_SOUND && !tailor_calibrate_is_unlinked (findings, item)
         && !(is_by_slope && tailor_calibrate_is_noise (findings));
}

static const TailorChoice *
get_model (const TailorCalibration *calibration)
{
  return tailor_choices_find (tailor_fit_model_choices,
                              tailor_calibration_get_named_model (calibration));
}

static char *
write_sentence (const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  const double reliability = findings->reliability.validated;
  g_autofree char *design = NULL;
  g_autofree char *finding = NULL;
  g_autofree char *model =
      g_strdup_printf (_ ("Fitted model: %s."), _ (get_model (calibration)->label));
  g_autofree char *warning = NULL;
  gsize n_flagged = 0;

  if (findings->unlinked != NULL)
    design = g_strdup_printf (_ ("The answers fall into %zu unlinked sets, which cannot be put on "
                                 "one scale, so only set %u is calibrated."),
                              findings->unlinked->n_linked_sets, findings->set + 1);

  if (reliability < POOR_RELIABILITY)
    finding = g_strdup_printf (
        _ ("These items hardly tell persons apart: the scores have a reliability of %.2f."),
        reliability);
  else
    finding = g_strdup_printf (_ ("The scores have a reliability of %.2f, and the test measures "
                                  "best for a person who is abler than about %d%% of this group."),
                               reliability, find_best_percentile (calibration));

  for (gsize j = 0; j < calibration->bank->n_items; j++)
    n_flagged += needs_a_look (findings, j);
  if (n_flagged > 0)
    warning = g_strdup_printf (
        ngettext ("%zu item needs a look.", "%zu items need a look.", n_flagged), n_flagged);

  if (design != NULL)
    return g_strjoin (" ", design, finding, model, warning, NULL);

  return g_strjoin (" ", finding, model, warning, NULL);
}

void
tailor_calibrate_add_values (TailorResult *result, const TailorCalibrateFindings *findings)
{
  const TailorCalibration *calibration = findings->calibration;
  const double deviance = -2 * calibration->log_likelihood;
  const TailorChoice *populations = tailor_settings_find (result->settings, "population")->choices;
  const struct
  {
    TailorColumn column;
    double value;
  } values[] = {
    { { "reliability", N_ ("Reliability"), TAILOR_COLUMN_NUMBER, 3,
        N_ ("The share of the variance of ability that the scores account for") },
      findings->reliability.validated },
    { { "log_likelihood", N_ ("Log-likelihood"), TAILOR_COLUMN_NUMBER, 3,
        N_ ("Marginal, and without the priors") },
      calibration->log_likelihood },
    { { "n_persons", N_ ("Persons"), TAILOR_COLUMN_NUMBER, 0, N_ ("Those who gave an answer") },
      calibration->n_persons },
    { { "n_items", N_ ("Items"), TAILOR_COLUMN_NUMBER }, calibration->bank->n_items },
    { { "aic", N_ ("AIC"), TAILOR_COLUMN_NUMBER, 1 }, deviance + 2 * calibration->n_parameters },
    { { "bic", N_ ("BIC"), TAILOR_COLUMN_NUMBER, 1 },
      deviance + log (calibration->n_persons) * calibration->n_parameters },
    { { "ability_sd", N_ ("Spread of ability"), TAILOR_COLUMN_NUMBER, 3,
        N_ ("The population’s standard deviation") },
      calibration->populations[TAILOR_ALL_GROUPS].sd },
    { { "scaling", N_ ("Scaling constant D"), TAILOR_COLUMN_NUMBER }, 1 },
    { { "iterations", N_ ("Iterations"), TAILOR_COLUMN_NUMBER }, calibration->n_iterations },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (values); k++)
    if (k < N_HEADLINES)
      tailor_result_add_headline (result, &values[k].column, values[k].value);
    else
      tailor_result_add_value (result, &values[k].column, values[k].value);
  if (findings->anchors != NULL || findings->group_names != NULL)
    tailor_result_add_value (
        result, &(TailorColumn){ "ability_mean", N_ ("Mean ability"), TAILOR_COLUMN_NUMBER, 3 },
        calibration->populations[TAILOR_ALL_GROUPS].mean);
  tailor_result_add_text (
      result, &(TailorColumn){ "model", N_ ("Model"), .wording = tailor_fit_model_choices },
      get_model (calibration)->name);
  tailor_result_add_text (
      result, &(TailorColumn){ "population", N_ ("Population"), .wording = populations },
      tailor_choices_find (populations, calibration->form)->name);
}

void
tailor_calibrate_summarise (TailorResult *result, const TailorCalibrateFindings *findings)
{
  result->sentence = write_sentence (findings);
  tailor_calibrate_add_values (result, findings);
}
