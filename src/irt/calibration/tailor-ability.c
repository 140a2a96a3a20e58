#include "irt/calibration/tailor-ability.h"

#define MAX_STEPS 30

/* Returns the left side of the estimating equation at @theta. */
static double
evaluate (const TailorItem *items,
          const TailorAnswers *answers,
          gsize person,
          TailorEstimator estimator,
          double theta,
          double *information)
{
  const guint64 *right = tailor_answers_right_row (answers, person);
  const guint64 *wrong = tailor_answers_wrong_row (answers, person);
  double score = 0, bend = 0;

  *information = 1e-12;
  for (gsize w = 0; w < answers->stride; w++)
    for (guint64 word = right[w] | wrong[w]; word != 0;)
      {
        const gsize j = 64 * w + tailor_bits_pop (&word);
        const TailorItem *item = &items[j];
        double slope, ratio;
        const double p = tailor_item_probability (item, theta, &slope);

        /* This also passes over an item without parameters. */
        if (!(p > 0 && p < 1))
          continue;
        ratio = slope / (p * (1 - p));
        score += (tailor_bits_get (right, j) - p) * ratio;
        *information += slope * ratio;
        bend += slope * ratio * item->a * (1 - 2 * (p - item->c) / (item->d - item->c));
      }

  if (estimator == TAILOR_ESTIMATOR_ML)
    return score;
  if (estimator == TAILOR_ESTIMATOR_WLE)
    return score + bend / (2 * *information);

  *information += 1;

  return score - theta;
}

double
tailor_ability_refine (const TailorItem *items,
                       const TailorAnswers *answers,
                       gsize person,
                       TailorEstimator estimator,
                       double start,
                       double reach,
                       double *standard_error)
{
  double low = start - reach, high = start + reach;
  double theta = start, step = 0, last_score = 0, information = 0;

  for (int n = 0; n < MAX_STEPS; n++)
    {
      const double score = evaluate (items, answers, person, estimator, theta, &information);
      /* The secant knows the equation's true slope, which the information only approximates. */
      const double secant = n > 0 ? (last_score - score) / step : 0;

      *(score > 0 ? &low : &high) = theta;
      step = score / (secant > 0 ? secant : information);
      if (!(theta + step >= low && theta + step <= high))
        step = (low + high) / 2 - theta;
      theta += step;
      last_score = score;
      if (fabs (step) < 1e-4)
        break;
    }
  *standard_error = information > 0.01 ? 1 / sqrt (information) : NAN;

  return theta;
}
