/* How good a run was: the one list of measures that runs, comparisons and studies report.
 *
 * To add one, give it a member, a constant and a row in tailor-measure-table.c. Studies store
 * measures by name, so neither order matters to a project. */

#pragma once

#include "core/tailor-statistics.h"
#include "core/tailor-table.h"
#include "tailoring/tailor-runner.h"

/* Bias and error are also given for bands of true ability. They are one standard deviation of the
 * population wide, the middle one is centred on its mean, and the outer ones are open. */
#define TAILOR_N_ABILITY_BANDS 5

/* In standard deviations from the mean. */
static inline double
tailor_ability_band_get_centre (gsize band)
{
  return band - (TAILOR_N_ABILITY_BANDS - 1) / 2.0;
}

/* A measure that cannot be given is NAN. The responses per person and the persons' validities cover
 * the same persons: see tailor_cohort_get_judged_positions(). */
typedef struct
{
  double responses;            /* In all. */
  double responses_per_person; /* The mean length. */
  double share_asked;          /* Of the answers available. */
  double fill;                 /* The share of all cells observed or implied. */
  /* Against the cohort's positions. On real answers there is no tau-b, and the validities are the
   * agreement with all answers on file. */
  double tau_b;             /* Kendall's, of the joint order. */
  double person_validity;   /* Spearman's. */
  double held_out_validity; /* Spearman's, against the answers that were held out. */
  double item_validity;
  /* Of the ability estimates, in a noisy simulation, for methods that make them. */
  double bias;
  double rmse;
  double band_bias[TAILOR_N_ABILITY_BANDS];
  double band_mse[TAILOR_N_ABILITY_BANDS]; /* Mean squares, so that replications can be averaged. */
  double implied_right;                    /* Of the implied answers that can be checked. */
  /* Lower bounds on the responses needed for errorless answers, as shares of the pairs. */
  double sorting_bound; /* log2 (persons + items)! */
  double entropy_bound; /* Less the orders that no answer can tell apart. */
  double max_exposure;
  double overlap;
  double unused;
  /* With a cut: see tailor-decisions.h. All are shares of the persons. */
  double decision_agreement;
  double false_passes;
  double false_fails;
  double pass_rate;
  double decision_accuracy;
  double decision_consistency;
  double cpu_seconds;
} TailorMeasures;

/* In the order in which they are reported. */
typedef enum
{
  TAILOR_MEASURE_RESPONSES,
  TAILOR_MEASURE_RESPONSES_PER_PERSON,
  TAILOR_MEASURE_SHARE_ASKED,
  TAILOR_MEASURE_FILL,
  TAILOR_MEASURE_TAU_B,
  TAILOR_MEASURE_PERSON_VALIDITY,
  TAILOR_MEASURE_HELD_OUT_VALIDITY,
  TAILOR_MEASURE_ITEM_VALIDITY,
  TAILOR_MEASURE_BIAS,
  TAILOR_MEASURE_RMSE,
  TAILOR_MEASURE_IMPLIED_RIGHT,
  TAILOR_MEASURE_SORTING_BOUND,
  TAILOR_MEASURE_ENTROPY_BOUND,
  TAILOR_MEASURE_MAX_EXPOSURE,
  TAILOR_MEASURE_OVERLAP,
  TAILOR_MEASURE_UNUSED,
  TAILOR_MEASURE_DECISION_AGREEMENT,
  TAILOR_MEASURE_FALSE_PASSES,
  TAILOR_MEASURE_FALSE_FAILS,
  TAILOR_MEASURE_PASS_RATE,
  TAILOR_MEASURE_DECISION_ACCURACY,
  TAILOR_MEASURE_DECISION_CONSISTENCY,
  TAILOR_MEASURE_BAND_BIAS, /* The first band's; those of the others follow. */
  TAILOR_MEASURE_BAND_MSE = TAILOR_MEASURE_BAND_BIAS + TAILOR_N_ABILITY_BANDS,
  TAILOR_MEASURE_CPU_SECONDS = TAILOR_MEASURE_BAND_MSE + TAILOR_N_ABILITY_BANDS,
  TAILOR_N_MEASURES,
} TailorMeasure;

/* A set of measures has bit m for measure m. */
typedef guint64 TailorMeasureSet;
#define TAILOR_MEASURE_BIT(measure) (G_GUINT64_CONSTANT (1) << (measure))

/* Where a measure is reported. */
typedef enum
{
  TAILOR_SHOWN_IN_RUN = 1 << 0,
  TAILOR_SHOWN_IN_STUDY_ROWS = 1 << 1,
  TAILOR_SHOWN_IN_STUDY_MEANS = 1 << 2,
  TAILOR_SHOWN_WITH_DECISIONS = 1 << 3, /* In a run or a comparison that has a cut. */
} TailorMeasureUses;

/* What must hold for a measure to be given. */
typedef enum
{
  TAILOR_GIVEN_ERRORLESS_ANSWERS = 1 << 0,
  TAILOR_GIVEN_ABILITY_ESTIMATES = 1 << 1, /* And true abilities, with noisy answers. */
  TAILOR_GIVEN_HELD_OUT_ITEMS = 1 << 2,
  TAILOR_GIVEN_CUT = 1 << 3,
  TAILOR_GIVEN_TRUE_SCORES = 1 << 4,
} TailorMeasureNeeds;

/* Running means of the measures over replications. Start from { 0 }. */
typedef struct
{
  TailorMoments measures[TAILOR_N_MEASURES];
} TailorTotals;

/* Returns: (transfer none): on @real answers, a validity is named as the agreement that it is. */
const TailorColumn *tailor_measure_column (TailorMeasure measure, gboolean real);
/* The measure whose column in a simulation has @key, or TAILOR_N_MEASURES. */
TailorMeasure tailor_measure_find (const char *key);
gboolean tailor_measure_is_shown (TailorMeasure measure, TailorMeasureUses use);
/* The measures of @use that need no more than @given. */
TailorMeasureSet tailor_measures_select (TailorMeasureUses use, TailorMeasureNeeds given);

/* Makes every measure NAN. */
void tailor_measures_reset (TailorMeasures *self);
double tailor_measures_get (const TailorMeasures *self, TailorMeasure measure);
void tailor_measures_set (TailorMeasures *self, TailorMeasure measure, double value);

/* Adds the @wanted ones of @measures, less those of @subtracted (nullable). */
void tailor_totals_add (TailorTotals *self,
                        TailorMeasureSet wanted,
                        const TailorMeasures *measures,
                        const TailorMeasures *subtracted);

void tailor_totals_get_means (const TailorTotals *self, TailorMeasures *means);

/* Which of the needs a method with @traits meets on answers drawn from @simulation. */
TailorMeasureNeeds tailor_simulation_provides (const TailorSimulation *simulation,
                                               TailorMethodTraits traits);

/* Fails with TAILOR_ERROR_UNSUPPORTED if a method with @traits gave one form that most persons were
 * not offered. @limit is the run's --length, or 0. */
gboolean tailor_outcome_check_offered (const TailorOutcome *outcome,
                                       TailorMethodTraits traits,
                                       gsize limit,
                                       GError **error);
/* The scale of a method's ability estimates: an estimate x stands for a true ability of mean + sd
 * x. A method that knows no items beforehand takes the cohort's own population as its scale. */
TailorDistribution tailor_outcome_get_scale (const TailorOutcome *outcome,
                                             const TailorCohort *cohort);

/* The responses per person, over those whose @criterion is not NAN. */
double tailor_outcome_get_mean_length (const TailorOutcome *outcome, const double *criterion);

/* Fills @measures with all but those of decisions. */
void tailor_measure (const TailorOutcome *outcome,
                     const TailorCohort *cohort,
                     TailorMethodTraits traits,
                     TailorMeasures *measures);
