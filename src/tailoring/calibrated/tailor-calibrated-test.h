/* A test on calibrated items: how `cat` and `short` score their persons. The two differ only in how
 * they select. Most functions here are members of a TailorMethodClass.
 *
 * A person's answers are summed up in one of three ways. With one ability, it is a posterior on the
 * grid. With several, it is a normal belief. With errorless items, it is a range. */

#pragma once

#include "irt/tailor-ability.h"
#include "tailoring/calibrated/tailor-ability-range.h"
#include "tailoring/calibrated/tailor-answer-tree.h"
#include "tailoring/calibrated/tailor-beliefs.h"
#include "tailoring/calibrated/tailor-implication.h"
#include "tailoring/tailor-method.h"
#include "tailoring/tailor-score-error.h"

/* The state of either method begins with this. */
typedef struct
{
  TailorMethod parent;
  TailorAbilityEstimator estimator;
  gsize max_abilities;
  double confidence;

  TailorFoldTables tables;
  TailorAnswerTree trees[TAILOR_MAX_FOLDS];
  TailorImplication implication;
  GVariant *saved_items; /* (nullable): the part of the log's state that no round changes. */

  /* By person. */
  guint8 *folds;
  guint16 *nodes;    /* Where they stand in their fold's tree. */
  float *posteriors; /* A row on the grid, once they have left it. */
  float *masses;     /* Its sum. */
  TailorBeliefs beliefs;
  guint16 *n_counted; /* Their answers to items that have parameters. */
  TailorAbilityRange *ranges;
  guint32 *points; /* Those earned. */
  float *means;    /* The posterior mean on the standard scale; with several abilities, of the
                      standing. */
  float *thetas;   /* The estimator's score, on the banks' scale. */
  /* (nullable) without several abilities. The scores that are reported, which are found when they
   * are wanted and NAN until then: see tailor_whole_score_match_standing(). */
  float *matched;
  float *sds;        /* Of the posterior. */
  float *errors;     /* The estimator's, as if the items were exact. */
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

/* The standard error of @person's score, widened for what the calibration left uncertain. */
static inline float
tailor_calibrated_test_get_error (const TailorCalibratedTest *self, gsize person)
{
  const TailorPrecalibration *precalibration = self->parent.state->precalibration;
  const float origin = precalibration->origin, unit = precalibration->unit;

  if (self->doubts[person] == 0)
    return self->errors[person];

  return unit
         * tailor_score_error ((self->thetas[person] - origin) / unit, self->errors[person] / unit,
                               self->doubts[person] / self->n_counted[person],
                               tailor_calibrated_test_get_fold (self, person)->n_persons);
}

static inline gboolean
tailor_calibrated_test_uses_sprt (const TailorCalibratedTest *self)
{
  const TailorStopRules *rules = &self->parent.state->rules;

  return rules->decision_rule == TAILOR_DECIDE_BY_SPRT && !isnan (rules->cut);
}

/* The root of the estimator's equation for @person, on one ability. */
TailorAbility tailor_calibrated_test_solve (const TailorCalibratedTest *self, gsize person);

/* As tailor_whole_score_forecast() and tailor_whole_score_weigh(), for @person now. @eligible is as
 * in TailorCandidate. Errorless items get no @gains. */
TailorForecast tailor_calibrated_test_forecast (const TailorCalibratedTest *self,
                                                gsize person,
                                                const guint64 *eligible,
                                                float *gains);
void tailor_calibrated_test_weigh (const TailorCalibratedTest *self,
                                   gsize person,
                                   const guint64 *eligible,
                                   float *gains);

double tailor_calibrated_test_estimate_seconds (const TailorSettings *settings,
                                                gsize n_persons,
                                                gsize n_items);
gsize tailor_calibrated_test_estimate_bytes (const TailorSettings *settings,
                                             gsize n_persons,
                                             gsize n_items,
                                             guint n_threads);

/* A method's start() calls the first, and once it can choose items the second. @next_item is
 * (nullable) where persons who answer alike are not given the same items. */
void tailor_calibrated_test_start (TailorCalibratedTest *self);
void tailor_calibrated_test_grow_trees (TailorCalibratedTest *self, TailorNextItemFunc *next_item);

void tailor_calibrated_test_add_persons (TailorMethod *method, gsize first, gsize end);
void tailor_calibrated_test_record (TailorMethod *method, const TailorResponse *responses, gsize n);
guint64 tailor_calibrated_test_count_filled (TailorMethod *method);
void tailor_calibrated_test_observe (TailorMethod *method, TailorRoundScores *scores);
TailorStanding tailor_calibrated_test_observe_person (TailorMethod *method, gsize person);
void tailor_calibrated_test_estimate (TailorMethod *method, TailorEstimates *estimates);
