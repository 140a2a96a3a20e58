/* Persons' posteriors over several abilities, by expectation propagation (Minka 2001).
 *
 * A posterior is normal: the prior times one normal factor, or site, for each answer. A pass takes
 * each site out in turn, which leaves the cavity, and chooses it anew so that it moves the cavity's
 * mean and variance as the answer itself would. Time grows with the square of the number of
 * abilities that an item loads on, where that of a grid grows exponentially. */

#pragma once

#include "core/tailor-context.h"
#include "irt/abilities/tailor-factor-model.h"
#include "irt/calibration/tailor-calibration.h"

/* Persons who go through the kernel together, in the lanes of its vectors. */
#define TAILOR_SQUAD 16

/* The answers of a squad to one item, and their sites on its logit without the intercept. */
typedef struct
{
  float precisions[TAILOR_SQUAD];
  float shifts[TAILOR_SQUAD]; /* The precision times the mean. */
} TailorSites;

typedef struct
{
  _Alignas(64) float weights[TAILOR_SQUAD]; /* 0 where there is no person. */
  /* Of the general ability. */
  float prior_means[TAILOR_SQUAD];
  float prior_precisions[TAILOR_SQUAD];
  float variances[TAILOR_SQUAD];
  /* By ability: the posterior means, and their last moves. */
  float means[TAILOR_MAX_FACTORS][TAILOR_SQUAD];
  float moves[TAILOR_MAX_FACTORS][TAILOR_SQUAD];
  guint32 persons[TAILOR_SQUAD];
  /* The squad has an entry for each item that any of its persons answered. */
  gsize first_entry;
  gsize end_entry;
} TailorSquad;

typedef struct
{
  gsize n_persons;
  gsize n_squads;
  TailorSquad *squads;

  /* By entry. */
  gsize n_entries;
  guint16 *items;
  guint8 (*codes)[TAILOR_SQUAD]; /* 1 plus the category; 0 for no answer. */
  TailorSites *sites;
} TailorPropagation;

/* What a pass adds up over the persons, by their weights. */
typedef struct
{
  /* For each item in turn, with its n terms: the gradient of the log-likelihood, and the lower
   * triangle, row by row, of the sum of the persons' gradients' outer products. */
  double *items;
  /* The abilities' means and mean products. In row 0, the general ability's distance from its prior
   * mean times the prior's precision stands for it. A model that fits gives 0 and the identity. */
  double means[TAILOR_MAX_FACTORS];
  double products[TAILOR_MAX_FACTORS][TAILOR_MAX_FACTORS];
  double n_persons;
} TailorFactorSums;

/* Of a squad's answers to one item; 0 where there is none. */
typedef struct
{
  /* The derivative of the answer's log-likelihood by its logit, at abilities drawn from the
   * posterior, times the root of the weight. Under the model, those of two items are uncorrelated.
   */
  float values[TAILOR_SQUAD];
  /* Estimates of their variances: the mean of the square and the curvature. Either alone would
   * mislead where an answer is rare. */
  float variances[TAILOR_SQUAD];
} TailorResiduals;

/* Beside renewing the sites, a pass finds what is not NULL here. All are (out). */
typedef struct
{
  TailorFactorSums *sums;     /* Its items have room for tailor_factor_sums_count() numbers. */
  TailorResiduals *residuals; /* By entry. */
  double *log_likelihood;
} TailorPassOutputs;

static inline gsize
tailor_factor_item_count_sums (const TailorFactorItem *item)
{
  const gsize n = tailor_factor_item_count_terms (item);

  return n + n * (n + 1) / 2;
}

gsize tailor_factor_sums_count (const TailorFactorModel *model);

/* For the listed @persons, with @weights (nullable) by person. Their priors are those of @origin
 * (nullable: standard normal). Answers to items of @bank without parameters are left out. */
TailorPropagation *tailor_propagation_new (const TailorAnswers *answers,
                                           const TailorBank *bank,
                                           const guint32 *persons,
                                           gsize n_persons,
                                           const double *weights,
                                           const TailorCalibration *origin);
void tailor_propagation_free (TailorPropagation *self);

void tailor_propagation_pass (TailorPropagation *self,
                              const TailorFactorModel *model,
                              const TailorPassOutputs *outputs,
                              TailorContext *context);
/* Makes @n_passes with no outputs. */
void tailor_propagation_settle (TailorPropagation *self,
                                const TailorFactorModel *model,
                                int n_passes,
                                TailorContext *context);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPropagation, tailor_propagation_free)
