/* A test on calibrated items: how `cat` and `short` score their persons. The two differ only in how
 * they select. Most functions here are members of a TailorMethodClass. */

#pragma once

#include "irt/tailor-ability.h"
#include "tailoring/calibrated/tailor-fold-tables.h"
#include "tailoring/calibrated/tailor-implication.h"
#include "tailoring/tailor-method.h"

/* Where the ability of a person with errorless answers lies. */
typedef struct
{
  float low;
  float high;
} TailorAbilityRange;

/* The state of either method begins with this. */
typedef struct
{
  TailorMethod parent;
  TailorAbilityEstimator estimator;
  double confidence;

  TailorFoldTables tables;
  float *prior; /* A row on the grid. */
  TailorImplication implication;
  GVariant *saved_items; /* (nullable): the part of the log's state that no round changes. */

  /* By person. */
  guint8 *folds;
  float *posteriors;          /* A row on the grid, unless the items are errorless; */
  TailorAbilityRange *ranges; /* this, if they are. */
  float *thetas;
  float *sds;      /* Of the posterior. */
  float *errors;   /* The estimator's, with the doubt in the items and their scale. */
  float *doubts;   /* The sum of the doubts in the items asked. */
  guint8 *bounded; /* The estimator has no finite value for their answers. */
} TailorCalibratedTest;

void tailor_calibrated_test_init (TailorCalibratedTest *self,
                                  const TailorSettings *settings,
                                  const TailorRunState *state,
                                  TailorAbilityEstimator estimator);
void tailor_calibrated_test_clear (TailorCalibratedTest *self);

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
void tailor_calibrated_test_estimate (TailorMethod *method, TailorEstimates *estimates);
