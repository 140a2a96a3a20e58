#include "tailoring/tailor-cut.h"

#include <glib/gi18n.h>
#include <gsl/gsl_cdf.h>

#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-axes.h"
#include "tailoring/tailor-test-plan.h"

static const TailorSettingSpec specs[] = {
  { "cut", TAILOR_SETTING_REAL, N_ ("Cut score"),
    N_ ("The lowest passing raw score on the whole test"), NULL, 0, 1e6 },
  { "pass-rate", TAILOR_SETTING_REAL, N_ ("Pass rate"),
    N_ ("In place of a cut score: the share who pass the whole test"), NULL, 0.001, 0.999,
    .advanced = TRUE },
  { "cut-ability", TAILOR_SETTING_REAL, N_ ("Cut ability"),
    N_ ("In place of a cut score: the lowest passing ability"), NULL, -6, 6, .advanced = TRUE },
  { NULL },
};

const TailorSettingGroup tailor_cut_settings = { N_ ("Pass or Fail"), specs };

static guint
count_given (const TailorSettings *settings)
{
  guint n = 0;

  for (const TailorSettingSpec *spec = specs; spec->name != NULL; spec++)
    n += !isnan (tailor_settings_get_real (settings, spec->name));

  return n;
}

gboolean
tailor_cut_is_given (const TailorSettings *settings)
{
  return count_given (settings) > 0;
}

void
tailor_cut_clear (TailorSettings *settings)
{
  for (const TailorSettingSpec *spec = specs; spec->name != NULL; spec++)
    tailor_settings_put (settings, spec->name, NULL);
}

static double
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE, message);
  tailor_error_offer (error, "cut", NULL);

  return NAN;
}

gboolean
tailor_cut_check (const TailorSettings *settings, GError **error)
{
  if (count_given (settings) <= 1)
    return TRUE;

  refuse (error, _ ("Give only one of a cut score, a pass rate and a cut ability."));

  return FALSE;
}

/* The share of the points that @person could earn, times @top. NAN if they have no answer. */
static double
prorate (const TailorAnswers *answers, gsize person, gsize top)
{
  gsize possible = tailor_answers_count_answered (answers, person);

  for (TailorWalk at = tailor_answers_walk (answers, person);
       answers->points != NULL && tailor_walk_next (&at);)
    possible += answers->full_points[at.item] - 1;

  return possible > 0 ? (double) tailor_answers_sum_points (answers, person) * top / possible : NAN;
}

/* Returns: (transfer full): the share of the persons at each score from 0 to @top, by their
 * @whole_scores (nullable) or else by their @answers. */
static double *
count_scores (const TailorAnswers *answers, const double *whole_scores, gsize top)
{
  double *shares = g_new0 (double, top + 1);
  gsize n_persons = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const double score = whole_scores != NULL ? whole_scores[i] : prorate (answers, i, top);

      if (isnan (score))
        continue;
      shares[lround (CLAMP (score, 0, top))]++;
      n_persons++;
    }
  for (gsize score = 0; score <= top; score++)
    shares[score] /= MAX (n_persons, 1);

  return shares;
}

static double
find_for_rate (const TailorAnswers *answers, const double *whole_scores, double rate)
{
  const gsize top = tailor_count_full_points (answers->full_points, answers->n_items);
  g_autofree double *shares = count_scores (answers, whole_scores, top);
  double to_fail = 1 - rate;
  gsize cut = 0;

  while (cut < top && to_fail > shares[cut] / 2)
    to_fail -= shares[cut++];

  return MAX (cut, 1);
}

double
tailor_cut_find_for_rate (const TailorAnswers *answers, double rate)
{
  return find_for_rate (answers, NULL, rate);
}

double
tailor_cut_find_pass_rate (const TailorAnswers *answers, double cut)
{
  const gsize top = tailor_count_full_points (answers->full_points, answers->n_items);
  g_autofree double *shares = count_scores (answers, NULL, top);
  double rate = 0;

  for (gsize score = ceil (cut); score <= top; score++)
    rate += shares[score];

  return rate;
}

/* The lowest score that is at least what a person of @ability can expect. Items without parameters
 * count like the others. */
static double
find_for_ability (const TailorBank *whole, double ability, gsize top)
{
  g_autoptr (TailorBank) bank = tailor_bank_reduce (whole, 1);
  double expected = 0, possible = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    if (tailor_item_is_usable (&bank->items[j]))
      {
        expected += tailor_item_expect_points (&bank->items[j], ability).mean;
        possible += tailor_item_get_n_categories (&bank->items[j]) - 1;
      }

  return CLAMP (ceil (expected * (top / MAX (possible, 1))), 1, top);
}

double
tailor_cut_find (const TailorSettings *settings,
                 const TailorCutEvidence *evidence,
                 TailorContext *context,
                 GError **error)
{
  const double score = ceil (tailor_settings_get_real (settings, "cut"));
  const double rate = tailor_settings_get_real (settings, "pass-rate");
  const double ability = isnan (rate) ? tailor_settings_get_real (settings, "cut-ability")
                                      : gsl_cdf_ugaussian_Qinv (rate);
  g_autoptr (TailorCalibration) calibration = NULL;

  if (!tailor_cut_check (settings, error))
    return NAN;
  if (score < 1 || score > evidence->top_score)
    {
      g_autofree char *message = g_strdup_printf (
          _ ("The cut score is a raw score on the whole test, from 1 to %zu, and not %g."),
          evidence->top_score, score);

      return refuse (error, message);
    }

  if (!isnan (score))
    return score;
  if (!isnan (rate) && evidence->answers != NULL)
    return find_for_rate (evidence->answers, evidence->whole_scores, rate);
  if (evidence->bank != NULL)
    return find_for_ability (evidence->bank, ability, evidence->top_score);
  if (evidence->answers == NULL)
    return refuse (error, _ ("Without answers or an item bank, a pass rate or an ability cannot be "
                             "turned into a score. Give a cut score."));

  calibration = tailor_calibrate (evidence->answers, NULL, context, error);

  return calibration != NULL ? find_for_ability (calibration->bank, ability, evidence->top_score)
                             : NAN;
}
