/* The state of an `efficiency` job, and the steps that fill it in and report it. */

#pragma once

#include "commands/efficiency/tailor-efficiency-settings.h"
#include "forms/tailor-band.h"
#include "irt/tailor-simulation.h"
#include "jobs/tailor-job.h"

/* It owns every member but the first. */
typedef struct
{
  const TailorRequest *request;
  TailorDataset *sources[TAILOR_SIDES]; /* One and the same for two subsets of a test. */
  TailorCohort *cohort;                 /* (nullable): the truth behind a simulated source. */
  TailorFormPair *comparison;
  GPtrArray *notes; /* On what was assumed and left out along the way. */

  TailorEstimate *main;
  TailorEstimate *other; /* (nullable): the method that is overlaid. */
  TailorBand *band;      /* (nullable) */
  gboolean band_pending;
  TailorDrift *drift; /* (nullable): by item of the pool. */

  /* Values of ln RE, all NAN where they do not apply. */
  double lowest[TAILOR_PERCENTILES]; /* With highest, over the plausible values of an unknown k. */
  double highest[TAILOR_PERCENTILES];
  double truth[TAILOR_PERCENTILES];
} TailorFindings;

void tailor_findings_add_note (TailorFindings *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Returns: (transfer none) (nullable): the estimate from items, or the one from scores. */
const TailorEstimate *tailor_findings_get_items (const TailorFindings *self);
const TailorEstimate *tailor_findings_get_scores (const TailorFindings *self);
/* Returns: (transfer none): the translated label of the choice that @setting has at @index. */
const char *tailor_findings_get_label (const TailorFindings *self, const char *setting, int value);
/* Fills @ratios with exp (@log_re + @sign × @width). @width is (nullable). */
void tailor_fill_ratios (double *ratios, const double *log_re, int sign, const double *width);

/* Preparing the comparison, in this order. */
gboolean
tailor_findings_load_sources (TailorFindings *self, TailorContext *context, GError **error);
gboolean tailor_findings_settle_persons (TailorFindings *self, GError **error);
gboolean tailor_findings_settle_subsets (TailorFindings *self, GError **error);
gboolean tailor_findings_settle_common_items (TailorFindings *self, GError **error);

/* Reporting. */
void tailor_findings_write_sentence (const TailorFindings *self, TailorResult *result);
void tailor_findings_write_notes (const TailorFindings *self, TailorResult *result);
void tailor_findings_write_tables (const TailorFindings *self, TailorResult *result);
void tailor_findings_write_figures (const TailorFindings *self, TailorResult *result);
