/* A test on known items: the run that `cat` and `short` share. Its functions are those of a
 * TailorMethodClass. */

#pragma once

#include "irt/tailor-ability.h"
#include "tailoring/calibrated/tailor-implication.h"
#include "tailoring/calibrated/tailor-preparation.h"
#include "tailoring/calibrated/tailor-shortlist.h"

typedef enum
{
  TAILOR_SELECT_INFORMATION,
  TAILOR_SELECT_DIFFICULTY,
  TAILOR_SELECT_RANDOM,
  TAILOR_SELECT_FORM, /* The next item of the person's fold's short form. */
} TailorSelection;

typedef struct
{
  TailorSelection selection;
  guint32 n_candidates; /* The item is drawn from this many of the best. */
  double max_exposure;  /* The share of persons who may see one item. */
  TailorAbilityEstimator estimator;
  gsize min_length; /* Before which precision stops no test. */
  gsize max_length;
  double precision;    /* NAN for tests of a fixed length. */
  gboolean usual_stop; /* The user set no stop, so an errorless test goes on until it is settled. */
  double confidence;
} TailorTestRules;

/* What is kept of each fold's bank is laid end to end, fold after fold. */
typedef struct
{
  TailorMethod parent;
  TailorTestRules rules;
  const TailorSitting *sitting;
  gboolean errorless; /* Every slope is infinite. */
  gsize round;

  TailorItemWord *items;
  TailorLimitWord *limits;
  guint64 *usable;
  float *chances; /* Two rows on the grid for each item: wrong, and right. */
  float *prior;
  float *item_scores;
  TailorShortlist *shortlists[TAILOR_MAX_FOLDS]; /* Each made when it is first needed. */
  gboolean shortlisted;

  /* By person. */
  float *posteriors; /* A row on the grid; if errorless, the two ends of an interval. */
  float *thetas;
  float *sds; /* Of the posterior. */
  float *errors;
  guint8 *folds;
  guint8 *stops;
  guint8 *bounded;

  /* Only with a cap on exposure. */
  guint32 *order;
  guint32 *exposures;
  guint64 *exhausted;

  TailorImplication implication;
} TailorExaminer;

TailorMethod *tailor_examiner_new (const TailorTestRules *rules, gsize n_persons, gsize n_items);
void tailor_examiner_destroy (TailorMethod *method);
void tailor_examiner_start (TailorMethod *method, const TailorSitting *sitting);
void tailor_examiner_play (TailorMethod *method, TailorDesk *desk);
void tailor_examiner_finish (TailorMethod *method, TailorEstimates *estimates);
