#include "commands/study/tailor-study-means.h"

TailorStudyMeans *
tailor_study_means_new (const TailorStudyDesign *design)
{
  TailorStudyMeans *self = g_new0 (TailorStudyMeans, 1);

  self->n_cells = design->n_cells;
  self->n_arms = design->n_arms;
  self->n_pairs = design->n_pairs * design->n_conditions;
  self->cells = g_new0 (TailorTotals, self->n_cells);
  self->failures = g_new0 (TailorFailures, self->n_cells);
  self->pairs = g_new0 (TailorTotals, self->n_pairs);

  return self;
}

TailorStudyMeans *
tailor_study_means_copy (const TailorStudyMeans *self)
{
  TailorStudyMeans *copy = g_memdup2 (self, sizeof *self);

  copy->cells = g_memdup2 (self->cells, self->n_cells * sizeof (TailorTotals));
  copy->failures = g_memdup2 (self->failures, self->n_cells * sizeof (TailorFailures));
  copy->pairs = g_memdup2 (self->pairs, self->n_pairs * sizeof (TailorTotals));

  return copy;
}

void
tailor_study_means_free (TailorStudyMeans *self)
{
  g_free (self->cells);
  g_free (self->failures);
  g_free (self->pairs);
  g_free (self);
}

static void
leave_out (TailorStudyMeans *self, TailorMeasureSet redefined, TailorMeasures *measures)
{
  self->left_out |= redefined;
  while (redefined != 0)
    tailor_measures_set (measures, tailor_bits_pop (&redefined), NAN);
}

/* Whether @study has, or is going to get, rows of the present definition. */
static gboolean
has_later_rows (const TailorStudy *study)
{
  gboolean found = study->n_units < tailor_study_count_due (study);

  for (gsize unit = 0; unit < study->n_units && !found; unit++)
    found = tailor_study_get_definition (study, unit) == TAILOR_STUDY_DEFINITION;

  return found;
}

/* @arms is room for the measures of each arm. */
static void
take_unit (TailorStudyMeans *self,
           const TailorStudy *study,
           gsize unit,
           gboolean is_mixed,
           TailorMeasures *arms)
{
  const TailorStudyDesign *design = study->design;
  const gsize condition = unit % design->n_conditions;
  const gboolean is_earlier = tailor_study_get_definition (study, unit) != TAILOR_STUDY_DEFINITION;

  self->n_earlier_units += is_earlier;

  for (gsize arm = 0; arm < design->n_arms; arm++)
    {
      const gsize cell = condition * design->n_arms + arm, row = unit * design->n_arms + arm;
      const char *failure = tailor_study_read_row (study, row, &arms[arm]);

      if (is_earlier && is_mixed && tailor_study_design_stopped_otherwise (design, cell))
        leave_out (self, design->measures, &arms[arm]);
      else if (is_earlier)
        leave_out (self, tailor_study_design_get_redefined (design, cell), &arms[arm]);
      if (failure == NULL)
        tailor_totals_add (&self->cells[cell], design->measures, &arms[arm], NULL);
      else if (self->failures[cell].count++ == 0)
        self->failures[cell].first_row = row;
    }

  for (gsize p = 0; p < design->n_pairs; p++)
    tailor_totals_add (&self->pairs[condition * design->n_pairs + p], design->measures,
                       &arms[design->pairs[p].first], &arms[design->pairs[p].second]);
}

void
tailor_study_means_update (TailorStudyMeans *self, const TailorStudy *study)
{
  g_autofree TailorMeasures *arms = g_new (TailorMeasures, study->design->n_arms);
  const gboolean is_mixed = has_later_rows (study);

  for (; self->n_units < study->n_units; self->n_units++)
    take_unit (self, study, self->n_units, is_mixed, arms);
}

double
tailor_study_means_get (const TailorStudyMeans *self, gsize cell, TailorMeasure measure)
{
  return tailor_moments_get_mean (&self->cells[cell].measures[measure]);
}

double
tailor_study_means_get_se (const TailorStudyMeans *self, gsize cell, TailorMeasure measure)
{
  return tailor_moments_get_se (&self->cells[cell].measures[measure]);
}

/* The root is taken of the mean over the replications, since a band may hold very few persons in
 * each. Its error follows by the delta method. */
TailorStudyMean
tailor_study_means_get_in_band (const TailorStudyMeans *self,
                                gsize cell,
                                TailorMeasure measure,
                                gsize band)
{
  const gboolean is_bias = measure == TAILOR_MEASURE_BIAS;
  const TailorMeasure stored =
      (is_bias ? TAILOR_MEASURE_BAND_BIAS : TAILOR_MEASURE_BAND_MSE) + band;
  const double mean = tailor_study_means_get (self, cell, stored);
  const double se = tailor_study_means_get_se (self, cell, stored);

  return is_bias ? (TailorStudyMean){ mean, se }
                 : (TailorStudyMean){ sqrt (mean), tailor_ratio (se, 2 * sqrt (mean)) };
}

static gboolean
any_has_mean (const TailorTotals *totals, gsize n, TailorMeasure measure)
{
  for (gsize i = 0; i < n; i++)
    if (totals[i].measures[measure].n > 0)
      return TRUE;

  return FALSE;
}

gboolean
tailor_study_means_has (const TailorStudyMeans *self, TailorMeasure measure)
{
  return any_has_mean (self->cells, self->n_cells, measure);
}

gboolean
tailor_study_means_has_bands (const TailorStudyMeans *self)
{
  for (gsize band = 0; band < TAILOR_N_ABILITY_BANDS; band++)
    if (tailor_study_means_has (self, TAILOR_MEASURE_BAND_BIAS + band))
      return TRUE;

  return FALSE;
}

gboolean
tailor_study_means_has_difference (const TailorStudyMeans *self, TailorMeasure measure)
{
  return any_has_mean (self->pairs, self->n_pairs, measure);
}

double
tailor_study_means_average (const TailorStudyMeans *self, TailorMeasure measure, gsize arm)
{
  double sum = 0;
  gsize n = 0;

  for (gsize first = 0; first < self->n_cells; first += self->n_arms)
    if (any_has_mean (self->cells + first, self->n_arms, measure))
      {
        sum += tailor_study_means_get (self, first + arm, measure);
        n++;
      }

  return tailor_ratio (sum, n);
}

/* Of the mean over every @step-th of @n totals from @first. Conditions are independent. */
static double
pool_se (const TailorTotals *totals, gsize n, TailorMeasure measure, gsize first, gsize step)
{
  TailorMoments variances = { 0 };

  for (gsize i = first; i < n; i += step)
    tailor_moments_add (&variances, pow (tailor_moments_get_se (&totals[i].measures[measure]), 2));

  return sqrt (tailor_moments_get_mean (&variances) / variances.n);
}

double
tailor_study_means_get_average_se (const TailorStudyMeans *self, TailorMeasure measure, gsize arm)
{
  if (isnan (tailor_study_means_average (self, measure, arm)))
    return NAN;

  return pool_se (self->cells, self->n_cells, measure, arm, self->n_arms);
}

double
tailor_study_means_get_pair_se (const TailorStudyMeans *self, TailorMeasure measure, gsize pair)
{
  const gsize n_conditions = self->n_cells / self->n_arms;

  return pool_se (self->pairs, self->n_pairs, measure, pair, self->n_pairs / n_conditions);
}
