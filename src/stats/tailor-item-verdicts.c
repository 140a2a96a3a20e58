#include "stats/tailor-item-verdicts.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "core/tailor-statistics.h"

/* The chance, at most, that a test of sound items has one of them doubted in a given way. */
#define FALSE_ALARM_RATE 0.04
/* With fewer answers than this a faulty item is often missed, so false alarms at the full rate
 * would be a large part of all alarms. The rate shrinks in proportion. */
#define AMPLE_ANSWERS 100
/* An item with fewer answers is not judged by its correlation. */
#define MIN_ANSWERS 10
/* However many persons there are, a correlation must be below these to matter. */
#define MISKEYED_CORRELATION (-0.05)
#define WEAK_CORRELATION 0.1
/* An item that only the ablest can solve has a low correlation, as all others guess. It is sound if
 * the ablest do better by this many standard errors, and by this share. */
#define ABLEST_Z 3
#define ABLEST_GAIN 0.05

/* What is known of an item's true correlation with the rest. */
typedef struct
{
  double observed;  /* NAN for an item that is not judged. */
  double precision; /* One over its standard error. */
  double expected;  /* The observed one, drawn towards the test's mean. */
  double spread;    /* The standard deviation of another observation, in standard errors. */
} Correlation;

/* Empirical Bayes: the true correlations scatter about their mean as much as the observed ones do
 * beyond sampling error. The less they do, the more the mean says about each. */
static void
pool_correlations (Correlation *items, gsize n_items)
{
  double n = 0, weights = 0, sum = 0, squares = 0, mean, true_variance;

  for (gsize j = 0; j < n_items; j++)
    if (!isnan (items[j].observed))
      {
        const double weight = items[j].precision * items[j].precision;

        n++;
        weights += weight;
        sum += weight * items[j].observed;
        squares += weight * items[j].observed * items[j].observed;
      }
  mean = sum / weights;
  true_variance = fmax ((squares - weights * mean * mean - (n - 1)) / weights, 0);

  for (gsize j = 0; j < n_items; j++)
    {
      const double trust = 1 - 1 / (1 + true_variance * items[j].precision * items[j].precision);

      items[j].expected = mean + trust * (items[j].observed - mean);
      items[j].spread = sqrt (1 + trust);
    }
}

/* Whether the correlation of @item is below its bound by more than chance allows, in a test of this
 * many items. Suppose that no true correlation is below its bound: @item's is just at it, and the
 * others are where they are expected. The number of items that would then fall as far below by
 * chance must be under the false-alarm rate. This is Bonferroni's rule, except that items which are
 * plainly above their bounds hardly count. */
static gboolean
is_below_bound (const Correlation *items, const double *bounds, gsize n_items, gsize item)
{
  const double z = (items[item].observed - bounds[item]) * items[item].precision;
  const double chance_at_bound = gsl_cdf_ugaussian_P (z);
  const double rate = FALSE_ALARM_RATE * fmin (pow (items[item].precision, 2) / AMPLE_ANSWERS, 1);
  double n_by_chance = chance_at_bound;

  for (gsize j = 0; j < n_items && n_by_chance < rate; j++)
    if (j != item && !isnan (items[j].observed))
      {
        const double margin = (items[j].expected - bounds[j]) * items[j].precision;

        n_by_chance +=
            margin > 0 ? gsl_cdf_ugaussian_P ((z - margin) / items[j].spread) : chance_at_bound;
      }

  return n_by_chance < rate;
}

/* The ratio of the point-biserial to the biserial correlation. It is the lower, the nearer an item
 * is to everyone passing or failing it. */
static double
get_attenuation (double share)
{
  return gsl_ran_ugaussian_pdf (gsl_cdf_ugaussian_Pinv (share)) / sqrt (share * (1 - share));
}

/* Returns: (transfer full): for each item, half the correlation that the test's median item would
 * have at its share right. */
static double *
find_weak_bounds (const TailorItemAnalysis *analysis, const Correlation *items, gsize n_items)
{
  g_autofree double *biserials = g_new (double, n_items);
  double *bounds = g_new (double, n_items);
  double median;

  for (gsize j = 0; j < n_items; j++)
    {
      bounds[j] = isnan (items[j].observed) ? NAN : get_attenuation (analysis->item_share[j]);
      biserials[j] = items[j].observed / bounds[j];
    }
  median = fmax (tailor_median (biserials, n_items), 0);
  for (gsize j = 0; j < n_items; j++)
    bounds[j] *= median / 2;

  return bounds;
}

static gboolean
ablest_do_better (const TailorItemAnalysis *analysis, gsize item)
{
  double gain;
  const double z = tailor_item_analysis_compare_ablest (analysis, item, &gain);

  return z > ABLEST_Z && gain > ABLEST_GAIN;
}

static TailorItemVerdict
judge_by_counts (const TailorItemAnalysis *analysis, gsize item)
{
  if (analysis->item_answered[item] == 0)
    return TAILOR_VERDICT_UNANSWERED;
  if (analysis->item_answered[item] < MIN_ANSWERS
      && analysis->design->kind != TAILOR_DESIGN_COMPLETE)
    return TAILOR_VERDICT_FEW_ANSWERS;
  if (analysis->item_share[item] == 1)
    return TAILOR_VERDICT_ALL_RIGHT;
  if (analysis->item_share[item] == 0)
    return TAILOR_VERDICT_ALL_WRONG;

  return TAILOR_VERDICT_SOUND;
}

TailorItemVerdict *
tailor_judge_items (const TailorItemAnalysis *analysis)
{
  const gsize n_items = analysis->answers->n_items;
  TailorItemVerdict *verdicts = g_new (TailorItemVerdict, n_items);
  g_autofree Correlation *items = g_new (Correlation, n_items);
  g_autofree double *zeros = g_new0 (double, n_items);
  g_autofree double *weak_bounds = NULL;

  for (gsize j = 0; j < n_items; j++)
    {
      const double n = analysis->item_answered[j];

      items[j].observed = n >= MIN_ANSWERS ? analysis->item_rest[j] : NAN;
      items[j].precision = sqrt (fmax (n - 1, 0));
    }
  pool_correlations (items, n_items);
  weak_bounds = find_weak_bounds (analysis, items, n_items);

  for (gsize j = 0; j < n_items; j++)
    {
      const double r = items[j].observed;
      const gboolean is_miskeyed =
          r < MISKEYED_CORRELATION && is_below_bound (items, zeros, n_items, j);
      const gboolean is_weak =
          r < WEAK_CORRELATION && is_below_bound (items, weak_bounds, n_items, j);

      verdicts[j] = judge_by_counts (analysis, j);
      if ((is_miskeyed || is_weak) && !ablest_do_better (analysis, j))
        verdicts[j] = is_miskeyed ? TAILOR_VERDICT_MISKEYED : TAILOR_VERDICT_WEAK;
    }

  return verdicts;
}
