/* The state of an `efficiency` job, and the steps that fill it in and report it. */

#pragma once

#include "commands/efficiency/tailor-efficiency-settings.h"
#include "forms/efficiency/tailor-ability-correlation.h"
#include "forms/efficiency/tailor-efficiency-band.h"
#include "irt/tailor-simulation.h"
#include "jobs/tailor-job.h"

/* It owns every member but the first. */
typedef struct
{
  const TailorRequest *request;
  TailorDataset *sources[TAILOR_SIDES]; /* One and the same for two subsets of a test. */
  TailorCohort *cohort;                 /* (nullable): the truth behind a simulated source. */
  TailorEfficiencyProblem *problem;
  GPtrArray *notes; /* On what was assumed and left out along the way. */

  gboolean has_unlinked_sets;
  gboolean passages_are_named; /* By an attribute, and not found in the answers. */

  TailorEfficiencyEstimate *leading;
  TailorEfficiencyEstimate *overlaid; /* (nullable): by the other method. */
  TailorEfficiencyBand *band;         /* (nullable) */
  gboolean band_pending;
  TailorAbilityCorrelation correlation;

  /* Both (nullable), for different groups. */
  GArray *named_common; /* Of TailorIndexPair: the common items, with those that drift. */
  TailorDrift *drift;   /* By item of Y. */

  /* Values of ln RE, all NAN where they do not apply. */
  double lowest[TAILOR_PERCENTILES]; /* With highest, over the plausible values of an unknown k. */
  double highest[TAILOR_PERCENTILES];
  double truth[TAILOR_PERCENTILES];
} TailorEfficiencyReport;

/* Returns: (transfer none) (nullable): the estimate from items, or the one from scores. */
const TailorEfficiencyEstimate *
tailor_efficiency_report_get_items (const TailorEfficiencyReport *self);
const TailorEfficiencyEstimate *
tailor_efficiency_report_get_scores (const TailorEfficiencyReport *self);
/* Returns: (transfer none): the translated label of the choice that @setting has for @value. */
const char *tailor_efficiency_report_get_label (const TailorEfficiencyReport *self,
                                                const char *setting,
                                                int value);
/* Whether score tables leave a range of curves, from lowest to highest, and no single one. */
gboolean tailor_efficiency_report_is_range (const TailorEfficiencyReport *self);
/* Returns: (transfer none): the least ln RE that the result stands for, or with a positive @sign
 * the greatest. Unless it is a range, both are the leading curve. */
const double *tailor_efficiency_report_get_edge (const TailorEfficiencyReport *self, int sign);
/* Whether a missing KR-20 leaves the errors of measurement of one test unknown. */
gboolean tailor_efficiency_report_lacks_errors (const TailorEfficiencyReport *self,
                                                TailorTestSide side);
/* Whether the same persons' scores show that the tests measure different abilities. */
gboolean tailor_efficiency_report_has_two_abilities (const TailorEfficiencyReport *self);
/* 1 where Y is shown to be better at the percentile of @index, -1 where X is, and else 0. */
int tailor_efficiency_report_get_verdict (const TailorEfficiencyReport *self, gsize index);
/* Fills @ratios with exp (@log_re + @sign × @width). @width is (nullable). */
void tailor_fill_ratios (double *ratios, const double *log_re, int sign, const double *width);

/* Loads or simulates the forms, and says what kind of subset each test is. */
gboolean tailor_efficiency_report_load_forms (TailorEfficiencyReport *self,
                                              TailorContext *context,
                                              GError **error);
/* Gives each test its length, and a listed test its items. The persons must be settled. */
gboolean tailor_efficiency_report_settle_tests (TailorEfficiencyReport *self, GError **error);

/* Fails with TAILOR_ERROR_AMBIGUOUS where nothing links the tests' items, unless the user has said
 * that the groups are equivalent. The items must be chosen. */
gboolean tailor_efficiency_report_check_links (TailorEfficiencyReport *self, GError **error);
/* Sets the passages of the pool. */
gboolean tailor_efficiency_report_settle_passages (TailorEfficiencyReport *self, GError **error);
/* Fails with TAILOR_ERROR_AMBIGUOUS where the sets that the answers show may as well be content
 * areas, and the leading curve depends on which they are. */
gboolean tailor_efficiency_report_check_passages (const TailorEfficiencyReport *self,
                                                  GError **error);

/* Each adds its part to @result. */
void tailor_efficiency_report_write_sentence (const TailorEfficiencyReport *self,
                                              TailorResult *result);
void tailor_efficiency_report_write_values (const TailorEfficiencyReport *self,
                                            TailorResult *result);
void tailor_efficiency_report_write_notes (const TailorEfficiencyReport *self,
                                           TailorResult *result);
void tailor_efficiency_report_write_tables (const TailorEfficiencyReport *self,
                                            TailorResult *result);
void tailor_efficiency_report_write_figures (const TailorEfficiencyReport *self,
                                             TailorResult *result);
