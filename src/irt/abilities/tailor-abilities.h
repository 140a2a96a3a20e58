/* Calibration with several abilities, and scores on such a bank. See docs/abilities.md. */

#pragma once

#include "irt/abilities/tailor-dimensions.h"
#include "irt/abilities/tailor-factor-model.h"
#include "irt/calibration/tailor-calibration.h"

/* All zeros are the defaults. */
typedef struct
{
  /* With TAILOR_DIMENSIONS_AUTO, as many as the answers support, groups of items included. With a
   * number, every item loads on each of them. */
  gsize n_abilities;
  const double *weights; /* (nullable): by person; 0 leaves one out. */
  /* (nullable): each value of each column is tried as a group of items with an ability of its own.
   */
  const TailorAttributes *areas;
  gboolean rough;    /* Stop at about a tenth of a standard error. */
  gboolean no_prior; /* Plain maximum likelihood. */
  gboolean details;  /* Also find the log-likelihood and its gain. */
} TailorAbilitiesOptions;

typedef struct
{
  /* The general ability is the composite of tailor-axes.h. With one ability, this is the bank of
   * the calibration that it started from. */
  TailorBank *bank;
  gsize n_abilities;

  /* The same items on the axes on which they were learned. */
  TailorBank *learned;
  /* By such axis: whether every item loads on it; and for a group that an attribute gave, (owned)
   * (nullable) the attribute's name and value. */
  gboolean broad[TAILOR_MAX_FACTORS];
  char *names[TAILOR_MAX_FACTORS];

  gsize n_persons; /* Those that were used: in very large data, a sample. */
  guint n_iterations;
  gboolean converged;
  /* With the option `details` and several abilities. The log-likelihood is approximate, and is
   * scaled up from a sample to all the persons. */
  double log_likelihood;
  double n_parameters; /* Of the items, counted whole. */
} TailorAbilities;

/* @one is a calibration of the same answers and weights with one ability. It gives the items'
 * models and ceilings, the prior of their guessing, and the booklets' populations. Fails only if
 * cancelled. */
TailorAbilities *tailor_abilities_learn (const TailorAnswers *answers,
                                         const TailorCalibration *one,
                                         const TailorAbilitiesOptions *options,
                                         TailorContext *context,
                                         GError **error);
void tailor_abilities_free (TailorAbilities *self);

/* Fills @scores and @errors, by person, with the posterior mean and standard deviation of the
 * general ability of @bank, which has at most TAILOR_MAX_FACTORS; NAN for a person with no answer
 * to an item that has parameters. The priors are those of
 * @one (nullable: standard normal). */
void tailor_abilities_score (const TailorBank *bank,
                             const TailorAnswers *answers,
                             const TailorCalibration *one,
                             double *scores,
                             double *errors,
                             TailorContext *context);

/* Fails with TAILOR_ERROR_USAGE if @settings ask for several abilities in a @model without slopes.
 */
gboolean
tailor_abilities_check_model (const TailorSettings *settings, TailorFitModel model, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAbilities, tailor_abilities_free)
