#include "commands/assemble/tailor-form-quality.h"

#include <gsl/gsl_cdf.h>

#include "core/tailor-statistics.h"
#include "forms/equating/tailor-equipercentile.h"
#include "forms/equating/tailor-irt-equating.h"
#include "irt/tailor-score-distribution.h"

/* A long test's decision turns within a tenth of a deviation, so it takes a fine grid. */
#define DECISION_POINTS 201
#define MOMENT_POINTS 31

TailorBank *
tailor_form_select (const TailorBank *bank, const GArray *form)
{
  g_autofree guint32 *items = g_new (guint32, form->len + 1);
  gsize n = 0;

  for (gsize i = 0; i < form->len; i++)
    if (tailor_item_is_usable (&bank->items[g_array_index (form, guint32, i)]))
      items[n++] = g_array_index (form, guint32, i);

  return tailor_bank_select (bank, items, n);
}

TailorInformation
tailor_form_get_information (const TailorBank *bank, const GArray *form, double theta)
{
  return tailor_information_at (bank, (const guint32 *) form->data, form->len, theta);
}

gsize
tailor_form_get_top_score (const TailorFormEvidence *evidence, const GArray *form)
{
  gsize top = 0;

  for (gsize i = 0; i < form->len; i++)
    {
      const guint32 item = g_array_index (form, guint32, i);

      top += evidence->answers != NULL
                 ? tailor_answers_get_full_points (evidence->answers, item)
                 : tailor_item_get_n_categories (&evidence->bank->items[item]) - 1;
    }

  return top;
}

/* Returns: (transfer full): each person's points on @form. */
static double *
score_persons (const TailorAnswers *answers, const GArray *form)
{
  g_autofree guint64 *mask = g_new0 (guint64, answers->stride);
  double *scores = g_new0 (double, answers->n_persons);

  for (gsize k = 0; k < form->len; k++)
    tailor_bits_set (mask, g_array_index (form, guint32, k));
  for (gsize i = 0; i < answers->n_persons; i++)
    if (answers->points == NULL)
      scores[i] =
          tailor_bits_count_both (tailor_answers_right_row (answers, i), mask, answers->stride);
    else
      for (gsize k = 0; k < form->len; k++)
        scores[i] += tailor_answers_get_points (answers, i, g_array_index (form, guint32, k));

  return scores;
}

/* Returns: (transfer full) */
static TailorScores *
count_scores (const TailorAnswers *answers, const GArray *form)
{
  g_autofree double *scores = score_persons (answers, form);
  TailorScores *counted =
      tailor_scores_new (tailor_form_get_top_score (&(TailorFormEvidence){ answers }, form));

  for (gsize i = 0; i < answers->n_persons; i++)
    counted->counts[(gsize) scores[i]]++;

  return counted;
}

double *
tailor_form_convert (const TailorFormEvidence *evidence, const GArray *form, const GArray *other)
{
  const gsize n = tailor_form_get_top_score (evidence, form) + 1;
  const double other_top = tailor_form_get_top_score (evidence, other);
  double *values = g_new (double, n);

  for (gsize score = 0; score < n; score++)
    values[score] = score;

  if (evidence->answers != NULL)
    {
      g_autoptr (TailorScores) from = count_scores (evidence->answers, form);
      g_autoptr (TailorScores) to = count_scores (evidence->answers, other);

      /* Beyond the scores that anybody has, this makes the table run evenly to the ends. */
      tailor_equipercentile_fill_tails (from);
      tailor_equipercentile_fill_tails (to);
      tailor_equipercentile_convert (from, to, values, n);
    }
  else
    {
      g_autoptr (TailorBank) from = tailor_form_select (evidence->bank, form);
      g_autoptr (TailorBank) to = tailor_form_select (evidence->bank, other);

      tailor_irt_equating_convert_true_scores (from, to, values, n);
    }

  for (gsize score = 0; score < n; score++)
    values[score] = CLAMP (values[score], 0, other_top);

  return values;
}

double
tailor_form_find_cut (const TailorFormPlan *plan,
                      const TailorFormEvidence *evidence,
                      const GArray *form)
{
  const gsize top = tailor_form_get_top_score (evidence, form);
  g_autofree double *equivalents = NULL;
  gsize cut = 0;

  if (isnan (plan->cut))
    return NAN;

  equivalents = tailor_form_convert (evidence, form, plan->whole);
  while (cut < top && equivalents[cut] < plan->cut - 0.5)
    cut++;

  return cut;
}

/* Of right-or-wrong items. */
static double
sum_binary_variances (const TailorAnswers *answers, const GArray *form)
{
  const double n = answers->n_persons;
  g_autofree double *ones = g_new (double, answers->n_persons);
  g_autofree double *n_right = g_new (double, 64 * answers->stride);
  double sum = 0;

  for (gsize i = 0; i < answers->n_persons; i++)
    ones[i] = 1;
  tailor_bits_sum_columns (answers->right, answers->n_persons, answers->stride, ones, n_right);
  for (gsize k = 0; k < form->len; k++)
    {
      const double right = n_right[g_array_index (form, guint32, k)];

      sum += right * (1 - right / n);
    }

  return sum / (n - 1);
}

static double
sum_item_variances (const TailorAnswers *answers, const GArray *form)
{
  const double n = answers->n_persons;
  g_autofree guint64 *totals = g_new0 (guint64, form->len);
  guint64 squares = 0;
  double sum;

  for (gsize i = 0; i < answers->n_persons; i++)
    for (gsize k = 0; k < form->len; k++)
      {
        const guint64 points =
            tailor_answers_get_points (answers, i, g_array_index (form, guint32, k));

        totals[k] += points;
        squares += points * points;
      }
  sum = squares;
  for (gsize k = 0; k < form->len; k++)
    sum -= totals[k] / n * totals[k];

  return sum / (n - 1);
}

static TailorFormQuality
judge_on_answers (const TailorFormPlan *plan,
                  const TailorAnswers *answers,
                  const GArray *form,
                  double form_cut)
{
  g_autofree double *scores = score_persons (answers, form);
  g_autofree double *totals = score_persons (answers, plan->whole);
  TailorFormQuality quality = { .correlation =
                                    tailor_pearson (scores, totals, answers->n_persons) };
  const double variances = answers->points != NULL ? sum_item_variances (answers, form)
                                                   : sum_binary_variances (answers, form);
  TailorMoments moments = { 0 };

  for (gsize i = 0; i < answers->n_persons; i++)
    {
      tailor_moments_add (&moments, scores[i]);
      quality.false_passes += scores[i] >= form_cut && totals[i] < plan->cut;
      quality.false_fails += scores[i] < form_cut && totals[i] >= plan->cut;
    }
  quality.false_passes /= answers->n_persons;
  quality.false_fails /= answers->n_persons;
  quality.mean = tailor_moments_get_mean (&moments);
  quality.sd = tailor_moments_get_sd (&moments);
  quality.reliability = tailor_ratio (form->len, form->len - 1.0)
                        * (1 - tailor_ratio (variances, quality.sd * quality.sd));

  return quality;
}

/* Fills @n @points from -5 to 5, and the standard normal's @weights there. */
static void
fill_normal_grid (gsize n, double *points, double *weights)
{
  double total = 0;

  for (gsize q = 0; q < n; q++)
    {
      points[q] = 10.0 * q / (n - 1) - 5;
      weights[q] = exp (-points[q] * points[q] / 2);
      total += weights[q];
    }
  for (gsize q = 0; q < n; q++)
    weights[q] /= total;
}

static void
expect_moments (const TailorBank *bank, const GArray *form, TailorFormQuality *quality)
{
  double points[MOMENT_POINTS], weights[MOMENT_POINTS];
  double whole_mean = 0, whole_squares = 0, squares = 0, products = 0, error = 0, variance;

  fill_normal_grid (MOMENT_POINTS, points, weights);
  for (gsize q = 0; q < MOMENT_POINTS; q++)
    {
      const TailorInformation own = tailor_form_get_information (bank, form, points[q]);
      const TailorInformation whole = tailor_information_at (bank, NULL, 0, points[q]);

      quality->mean += weights[q] * own.true_score;
      whole_mean += weights[q] * whole.true_score;
      error += weights[q] * own.variance;
      squares += weights[q] * (own.true_score * own.true_score + own.variance);
      whole_squares += weights[q] * (whole.true_score * whole.true_score + whole.variance);
      products += weights[q] * (own.true_score * whole.true_score + own.variance);
    }

  variance = squares - quality->mean * quality->mean;
  quality->sd = sqrt (variance);
  quality->reliability = 1 - tailor_ratio (error, variance);
  quality->correlation = tailor_ratio (products - quality->mean * whole_mean,
                                       sqrt (variance * (whole_squares - whole_mean * whole_mean)));
}

/* At each ability the form's score has its exact distribution, and that on the other items is taken
 * as normal. */
static void
expect_decisions (const TailorFormPlan *plan,
                  const TailorBank *bank,
                  const GArray *form,
                  double form_cut,
                  TailorFormQuality *quality)
{
  g_autoptr (TailorBank) own = tailor_form_select (bank, form);
  const gsize top = tailor_bank_get_top_score (own);
  double points[DECISION_POINTS], weights[DECISION_POINTS];
  g_autofree double *chances = NULL;

  fill_normal_grid (DECISION_POINTS, points, weights);
  chances = tailor_score_distribution_new_conditional (
      own, &(TailorQuadrature){ DECISION_POINTS, 1, points, weights });

  for (gsize q = 0; q < DECISION_POINTS; q++)
    {
      const TailorInformation part = tailor_information_at (own, NULL, 0, points[q]);
      const TailorInformation whole = tailor_information_at (bank, NULL, 0, points[q]);
      const double rest_sd = sqrt (MAX (whole.variance - part.variance, 1e-9));

      for (gsize score = 0; score <= top; score++)
        {
          const double share = weights[q] * chances[score * DECISION_POINTS + q];
          const double needed = plan->cut - 0.5 - score - (whole.true_score - part.true_score);

          if (score >= form_cut)
            quality->false_passes += share * gsl_cdf_gaussian_P (needed, rest_sd);
          else
            quality->false_fails += share * gsl_cdf_gaussian_Q (needed, rest_sd);
        }
    }
}

TailorFormQuality
tailor_form_judge (const TailorFormPlan *plan,
                   const TailorFormEvidence *evidence,
                   const GArray *form,
                   double form_cut)
{
  TailorFormQuality quality = { 0 };

  if (evidence->answers != NULL)
    quality = judge_on_answers (plan, evidence->answers, form, form_cut);
  else
    {
      expect_moments (evidence->bank, form, &quality);
      if (!isnan (form_cut))
        expect_decisions (plan, evidence->bank, form, form_cut, &quality);
    }

  if (isnan (form_cut))
    quality.false_passes = quality.false_fails = NAN;
  quality.agreement = 1 - quality.false_passes - quality.false_fails;

  return quality;
}

void
tailor_form_quality_add (TailorFormQuality *self, const TailorFormQuality *other, double weight)
{
  self->mean += weight * other->mean;
  self->sd += weight * other->sd;
  self->reliability += weight * other->reliability;
  self->correlation += weight * other->correlation;
  self->agreement += weight * other->agreement;
  self->false_passes += weight * other->false_passes;
  self->false_fails += weight * other->false_fails;
}
