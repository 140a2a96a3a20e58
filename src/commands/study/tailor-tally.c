#include "commands/study/tailor-tally.h"

typedef double Values[TAILOR_N_METRICS];

TailorTally *
tailor_tally_new (const TailorDesign *design)
{
  TailorTally *self = g_new0 (TailorTally, 1);

  self->n_cells = design->n_cells;
  self->n_pairs = design->n_pairs * design->n_conditions;
  self->cells = g_new0 (TailorTotals, self->n_cells);
  self->pairs = g_new0 (TailorTotals, self->n_pairs);

  return self;
}

TailorTally *
tailor_tally_copy (const TailorTally *self)
{
  TailorTally *copy = g_memdup2 (self, sizeof *self);

  copy->cells = g_memdup2 (self->cells, self->n_cells * sizeof (TailorTotals));
  copy->pairs = g_memdup2 (self->pairs, self->n_pairs * sizeof (TailorTotals));

  return copy;
}

void
tailor_tally_free (TailorTally *self)
{
  g_free (self->cells);
  g_free (self->pairs);
  g_free (self);
}

static void
take_unit (TailorTally *self, const TailorStudy *study, gsize unit, Values *arms)
{
  const TailorDesign *design = study->design;
  const gsize condition = unit % design->n_conditions;

  for (gsize arm = 0; arm < design->n_arms; arm++)
    {
      TailorTotals *totals = &self->cells[condition * design->n_arms + arm];
      const gsize row = unit * design->n_arms + arm;

      if (tailor_study_read_row (study, row, arms[arm]) != NULL && totals->n_failed++ == 0)
        totals->first_failed = row;
      for (TailorMetric m = 0; m < TAILOR_N_METRICS; m++)
        tailor_moments_add (&totals->metrics[m], arms[arm][m]);
    }

  for (gsize p = 0; p < design->n_pairs; p++)
    for (TailorMetric m = 0; m < TAILOR_N_METRICS; m++)
      tailor_moments_add (&self->pairs[condition * design->n_pairs + p].metrics[m],
                          arms[design->pairs[p].first][m] - arms[design->pairs[p].second][m]);
}

void
tailor_tally_update (TailorTally *self, const TailorStudy *study)
{
  g_autofree Values *arms = g_new (Values, study->design->n_arms);

  for (; self->n_units < study->n_units; self->n_units++)
    take_unit (self, study, self->n_units, arms);
}

double
tailor_tally_get_mean (const TailorTally *self, gsize cell, TailorMetric metric)
{
  return tailor_moments_get_mean (&self->cells[cell].metrics[metric]);
}

double
tailor_tally_get_se (const TailorTally *self, gsize cell, TailorMetric metric)
{
  return tailor_moments_get_se (&self->cells[cell].metrics[metric]);
}

double
tailor_tally_average (const TailorTally *self, TailorMetric metric, gsize first, gsize step)
{
  TailorMoments means = { 0 };

  for (gsize cell = first; cell < self->n_cells; cell += step)
    tailor_moments_add (&means, tailor_tally_get_mean (self, cell, metric));

  return tailor_moments_get_mean (&means);
}

double
tailor_tally_get_average_se (const TailorTally *self, TailorMetric metric, gsize first, gsize step)
{
  return tailor_totals_pool_se (self->cells, self->n_cells, metric, first, step);
}

double
tailor_totals_pool_se (const TailorTotals *totals,
                       gsize n,
                       TailorMetric metric,
                       gsize first,
                       gsize step)
{
  TailorMoments variances = { 0 };

  for (gsize i = first; i < n; i += step)
    tailor_moments_add (&variances, pow (tailor_moments_get_se (&totals[i].metrics[metric]), 2));

  return sqrt (tailor_moments_get_mean (&variances) / variances.n);
}
