#include <glib/gi18n.h>

#include "commands/calibrate/tailor-calibrate.h"
#include "core/tailor-statistics.h"
#include "forms/tailor-information.h"

#define MOST_NAMES 8
/* With fewer persons, the items say less than their priors do. */
#define FEW_PERSONS 100
/* Below this reliability no part of the range is worth pointing to. */
#define POOR_RELIABILITY 0.3

/* The share of the variance of ability that the scores account for. */
static double
find_reliability (const TailorCalibration *calibration, gsize n_persons)
{
  TailorMoments scores = { 0 }, errors = { 0 };
  double variance;

  for (gsize i = 0; i < n_persons; i++)
    {
      tailor_moments_add (&scores, calibration->abilities[i]);
      tailor_moments_add (&errors, calibration->ability_errors[i] * calibration->ability_errors[i]);
    }
  variance = scores.squares / scores.n;

  return variance / (variance + errors.mean);
}

static int
find_best_percentile (const TailorCalibration *calibration)
{
  double most = -1;
  int best = 50;

  for (int percentile = 5; percentile <= 95; percentile += 5)
    {
      const double theta = tailor_calibration_get_quantile (calibration, 0, percentile / 100.0);
      const double information = tailor_information_at (calibration->bank, NULL, 0, theta).fisher;

      if (information > most)
        {
          most = information;
          best = percentile;
        }
    }

  return best;
}

static char *
write_sentence (const TailorCalibration *calibration, double reliability)
{
  g_autofree char *finding = NULL;
  g_autofree char *warning = NULL;
  gsize n_flagged = 0;

  if (reliability < POOR_RELIABILITY)
    finding = g_strdup_printf (
        _ ("These items hardly tell persons apart: the scores have a reliability of %.2f."),
        reliability);
  else
    finding = g_strdup_printf (_ ("The scores have a reliability of %.2f, and the test measures "
                                  "best for a person who is abler than about %d%% of this group."),
                               reliability, find_best_percentile (calibration));

  for (gsize j = 0; j < calibration->bank->n_items; j++)
    n_flagged += calibration->statuses[j] != TAILOR_ITEM_SOUND;
  if (n_flagged > 0)
    warning = g_strdup_printf (
        ngettext ("%zu item needs a look.", "%zu items need a look.", n_flagged), n_flagged);

  return g_strjoin (" ", finding, warning, NULL);
}

/* Returns: (transfer full): the first few labels of the items with @status, and their number @n. */
static char *
list_items (const TailorCalibration *calibration, TailorItemStatus status, gsize *n)
{
  GString *list = g_string_new (NULL);

  *n = 0;
  for (gsize j = 0; j < calibration->bank->n_items; j++)
    {
      if (calibration->statuses[j] != status || ++*n > MOST_NAMES + 1)
        continue;
      g_string_append_printf (list, "%s%s", *n > 1 ? ", " : "",
                              *n > MOST_NAMES ? "…"
                                              : tailor_labels_get (calibration->bank->labels, j));
    }

  return g_string_free (list, FALSE);
}

/* Returns a format that takes the number of items and their names. */
static const char *
get_status_format (TailorItemStatus status, gsize n)
{
  switch (status)
    {
    case TAILOR_ITEM_UNANSWERED:
      return ngettext ("Nobody answered %zu item, so it has no parameters: %s.",
                       "Nobody answered %zu items, so they have no parameters: %s.", n);
    case TAILOR_ITEM_ALL_RIGHT:
      return ngettext ("Everyone passed %zu item: %s.", "Everyone passed %zu items: %s.", n);
    case TAILOR_ITEM_ALL_WRONG:
      return ngettext ("Everyone failed %zu item: %s.", "Everyone failed %zu items: %s.", n);
    case TAILOR_ITEM_NEGATIVE:
      return ngettext ("Abler persons do worse on %zu item, so check its key: %s.",
                       "Abler persons do worse on %zu items, so check their keys: %s.", n);
    case TAILOR_ITEM_FLAT:
      return ngettext ("%zu item hardly depends on ability, so its difficulty means little: %s.",
                       "%zu items hardly depend on ability, so their difficulties mean little: %s.",
                       n);
    default:
      return ngettext ("The slope of %zu item ran off, and is held at its limit: %s.",
                       "The slopes of %zu items ran off, and are held at their limit: %s.", n);
    }
}

static void
note_items (TailorResult *result, const TailorCalibration *calibration, gboolean no_prior)
{
  gsize n_constant = 0;

  for (TailorItemStatus status = TAILOR_ITEM_UNANSWERED; status <= TAILOR_ITEM_STEEP; status++)
    {
      gsize n;
      g_autofree char *names = list_items (calibration, status, &n);

      if (n > 0)
        tailor_notes_add (result->notes, TAILOR_NOTE_INFO, get_status_format (status, n), n, names);
      if (status == TAILOR_ITEM_ALL_RIGHT || status == TAILOR_ITEM_ALL_WRONG)
        n_constant += n;
      if (status == TAILOR_ITEM_ALL_WRONG && n_constant > 0)
        tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                          no_prior ? _ ("An item that everyone answered alike has no "
                                        "maximum-likelihood estimate, and was left out.")
                                   : _ ("For an item that everyone answered alike, the "
                                        "parameters rest mostly on the priors."));
    }
}

static void
note_model (TailorResult *result, const TailorCalibration *calibration)
{
  const gboolean rasch = calibration->model == TAILOR_FIT_RASCH;

  if (tailor_settings_get_choice (result->settings, "model") == TAILOR_FIT_AUTO)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO, "%s",
        calibration->model == TAILOR_FIT_3PL
            ? _ ("The answers show guessing, so the 3PL was fitted.")
            : _ ("The answers show too little guessing to estimate, so the 2PL was fitted."));
  if (calibration->form == TAILOR_POPULATION_SMOOTH)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                      _ ("The population’s shape was estimated, not taken to be normal."));
  tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                    rasch ? _ ("Parameters are in the logistic metric (D = 1). Every slope "
                               "is 1, and the mean ability is 0.")
                          : _ ("Parameters are in the logistic metric (D = 1). Abilities "
                               "have a mean of 0 and a standard deviation of 1."));
}

static void
note_sample (TailorResult *result, const TailorCalibration *calibration, gsize n_persons)
{
  const gsize n_empty = n_persons - calibration->n_persons;

  if (n_empty > 0)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      ngettext ("%zu person gave no answers, and has no score.",
                                "%zu persons gave no answers, and have no scores.", n_empty),
                      n_empty);
  if (calibration->n_persons < FEW_PERSONS)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO,
                      ngettext ("With only %zu person, the item parameters are rough.",
                                "With only %zu persons, the item parameters are rough.",
                                calibration->n_persons),
                      calibration->n_persons);
  if (calibration->n_parameters > exp2 (calibration->bank->n_items) - 1)
    tailor_notes_add (
        result->notes, TAILOR_NOTE_INFO, "%s",
        _ ("The model has more parameters than so few items can determine. Choose a simpler one."));
  if (!calibration->converged)
    tailor_notes_add (result->notes, TAILOR_NOTE_INFO, "%s",
                      _ ("The estimates were still moving when the iterations ran out. A "
                         "simpler model may settle."));
}

static void
add_values (TailorResult *result, const TailorCalibration *calibration, double reliability)
{
  const double deviance = -2 * calibration->log_likelihood;
  const TailorChoice *populations = tailor_settings_find (result->settings, "population")->choices;
  const struct
  {
    TailorColumn column;
    double value;
  } values[] = {
    { { "reliability", N_ ("Reliability"), TAILOR_COLUMN_NUMBER, 3,
        N_ ("The share of the variance of ability that the scores account for") },
      reliability },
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
      calibration->populations[0].sd },
    { { "scaling", N_ ("Scaling constant D"), TAILOR_COLUMN_NUMBER }, 1 },
    { { "iterations", N_ ("Iterations"), TAILOR_COLUMN_NUMBER }, calibration->n_iterations },
  };

  for (gsize k = 0; k < G_N_ELEMENTS (values); k++)
    (k < 4 ? tailor_result_add_headline : tailor_result_add_value) (result, &values[k].column,
                                                                    values[k].value);
  tailor_result_add_text (
      result, &(TailorColumn){ "model", N_ ("Model"), .wording = tailor_fit_model_choices },
      tailor_choices_find (tailor_fit_model_choices, calibration->model)->name);
  tailor_result_add_text (
      result, &(TailorColumn){ "population", N_ ("Population"), .wording = populations },
      tailor_choices_find (populations, calibration->form)->name);
}

void
tailor_calibrate_summarise (TailorResult *result,
                            const TailorCalibration *calibration,
                            gsize n_persons)
{
  const double reliability = find_reliability (calibration, n_persons);

  result->sentence = write_sentence (calibration, reliability);
  add_values (result, calibration, reliability);
  note_model (result, calibration);
  note_items (result, calibration, tailor_settings_get_flag (result->settings, "no-prior"));
  note_sample (result, calibration, n_persons);
}
