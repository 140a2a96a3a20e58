/* A test on calibrated items: how `cat` and `short` score their persons. The two differ only in how
 * they select. Most functions here are members of a TailorMethodClass.
 *
 * A person's answers are summed up in one of three ways. With one ability, it is a posterior on the
 * grid. With several, it is a normal belief. With errorless items, it is a range. */

#pragma once

#include "irt/tailor-ability.h"
#include "tailoring/calibrated/tailor-ability-range.h"
#include "tailoring/calibrated/tailor-fold-tables.h"
#include "tailoring/calibrated/tailor-implication.h"
#include "tailoring/calibrated/tailor-sites-kernel.h"
#include "tailoring/tailor-method.h"

/* The state of either method begins with this. */
typedef struct
{
  TailorMethod parent;
  TailorAbilityEstimator estimator;
  gsize max_abilities;
  double confidence;

  TailorFoldTables tables;
  float *prior; /* A row on the grid. */
  TailorImplication implication;
  GVariant *saved_items; /* (nullable): the part of the log's state that no round changes. */

  /* By person. */
  guint8 *folds;
  float *posteriors; /* A row on the grid. */
  TailorSite *sites; /* Everyone's first, then everyone's second, and so on. */
  float *beliefs;    /* (nullable): @belief_size for each, the means and then the covariances. */
  gsize belief_size;
  guint16 *n_counted; /* Their answers to items that have parameters. */
  TailorAbilityRange *ranges;
  guint32 *points;   /* Those earned. */
  float *means;      /* The posterior mean on the standard scale; with several abilities, of the
                        standing. */
  float *thetas;     /* The estimator's score, on the banks' scale. */
  float *sds;        /* Of the posterior. */
  float *errors;     /* The estimator's, with the doubt in the items and their scale. */
  float *doubts;     /* The sum of the doubts in the items asked. */
  float *log_ratios; /* For Wald's test on one ability. */
  guint8 *bounded;   /* The estimator has no finite value for their answers. */
} TailorCalibratedTest;

/* The most abilities that @settings allow the method, or TAILOR_DIMENSIONS_AUTO. Only the posterior
 * mean serves several. */
gsize tailor_calibrated_test_read_dimensions (const TailorSettings *settings,
                                              TailorAbilityEstimator estimator);

void tailor_calibrated_test_init (TailorCalibratedTest *self,
                                  const TailorSettings *settings,
                                  const TailorRunState *state,
                                  TailorAbilityEstimator estimator);
void tailor_calibrated_test_clear (TailorCalibratedTest *self);

static inline const TailorFold *
tailor_calibrated_test_get_fold (const TailorCalibratedTest *self, gsize person)
{
  return &self->tables.folds[self->folds[person]];
}

/* As tailor_whole_score_forecast(), for @person now. Errorless items get no @gains. */
TailorForecast
tailor_calibrated_test_forecast (const TailorCalibratedTest *self, gsize person, float *gains);

double tailor_calibrated_test_estimate_seconds (const TailorSettings *settings,
                                                gsize n_persons,
                                                gsize n_items);
gsize tailor_calibrated_test_estimate_bytes (const TailorSettings *settings,
                                             gsize n_persons,
                                             gsize n_items,
                                             guint n_threads);

void tailor_calibrated_test_start (TailorMethod *method);
void tailor_calibrated_test_add_persons (TailorMethod *method, gsize first, gsize end);
void tailor_calibrated_test_record (TailorMethod *method, const TailorResponse *responses, gsize n);
guint64 tailor_calibrated_test_count_filled (TailorMethod *method);
void tailor_calibrated_test_observe (TailorMethod *method, TailorRoundScores *scores);
TailorStanding tailor_calibrated_test_observe_person (TailorMethod *method, gsize person);
void tailor_calibrated_test_estimate (TailorMethod *method, TailorEstimates *estimates);
