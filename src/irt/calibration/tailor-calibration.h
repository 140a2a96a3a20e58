/* Item parameters by marginal maximum likelihood (Bock & Aitkin 1981), with missing cells ignored.
 *
 * The scale gives the first group a mean of 0 and a standard deviation of 1. Under the Rasch model
 * every slope is 1 instead, and the standard deviation is estimated. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-settings.h"
#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"
#include "irt/tailor-item-terms.h"

#define TAILOR_MAX_GROUPS 8

typedef enum
{
  TAILOR_FIT_AUTO, /* The 3PL where the sample gives evidence of guessing, else the 2PL. */
  TAILOR_FIT_RASCH,
  TAILOR_FIT_2PL,
  TAILOR_FIT_3PL,
} TailorFitModel;

/* For a setting, in the same order. */
extern const TailorChoice tailor_fit_model_choices[];

typedef enum
{
  TAILOR_POPULATION_AUTO, /* Smooth where the sample gives evidence against the normal. */
  TAILOR_POPULATION_NORMAL,
  TAILOR_POPULATION_SMOOTH,
} TailorPopulationForm;

typedef enum
{
  TAILOR_ITEM_SOUND,
  TAILOR_ITEM_UNANSWERED, /* Its parameters are NAN. */
  TAILOR_ITEM_ALL_RIGHT,  /* The priors alone keep these two finite; without priors they are NAN. */
  TAILOR_ITEM_ALL_WRONG,
  TAILOR_ITEM_NEGATIVE, /* Abler persons do worse. The slope is kept as estimated. */
  TAILOR_ITEM_FLAT,     /* The slope is so near 0 that the difficulty means little. */
  TAILOR_ITEM_STEEP,    /* The slope ran off, and is held at a limit. */
} TailorItemStatus;

typedef struct
{
  double
      weights[TAILOR_QUADRATURE_POINTS]; /* The share at each point of the grid; they sum to 1. */
  double mean;
  double sd;
} TailorPopulation;

typedef struct
{
  TailorFitModel model;      /* Never TAILOR_FIT_AUTO. */
  TailorPopulationForm form; /* Never TAILOR_POPULATION_AUTO. */
  TailorBank *bank;          /* With the answers' item labels, if they have any. */
  TailorItemStatus *statuses;

  double grid[TAILOR_QUADRATURE_POINTS]; /* Abilities, rising in equal steps. */
  gsize n_groups;
  TailorPopulation populations[TAILOR_MAX_GROUPS];

  double log_likelihood; /* Without the priors. */
  double n_parameters;   /* Those that were free, counted whole. */
  gsize n_persons;       /* Those with an answer and a weight. */
  guint n_iterations;    /* Of all the models that were tried. */
  gboolean converged;

  /* Only with the option `details`. NAN where a value cannot be given or was not estimated. */
  TailorItem *errors; /* The standard errors of each item's parameters. */
  /* By item: the covariance of its slope a, intercept -a b and guessing c. It is 0 for a term that
   * the model holds fixed, and near the prior's for an item that the answers say little about. */
  TailorItemMatrix *covariances;
  double *misfits;   /* By item: the root mean square distance of the answers from its curve. */
  double *abilities; /* By person: the posterior mean. */
  double *ability_errors; /* The posterior standard deviation. */

  double *state; /* Private: what a warm start resumes from. */
} TailorCalibration;

/* All zeros are the defaults. */
typedef struct
{
  TailorFitModel model;
  TailorPopulationForm form;
  gboolean no_prior; /* Plain maximum likelihood; TAILOR_POPULATION_AUTO then means normal. */
  gboolean details;  /* Also find standard errors and the persons' abilities. */
  gboolean rough;    /* Stop at about a tenth of a standard error: enough for a resample. */

  const double *weights; /* (nullable): by person, such as bootstrap counts; 0 leaves one out. */
  /* (nullable): by person, from 0 to n_groups - 1. Each group has a population of its own, and the
   * items that groups share put them on one scale. */
  const guint8 *groups;
  gsize n_groups;
  /* (nullable): by item, 1 and -1 for two kinds that may differ in guessing, such as the items of
   * two tests; 0 for one of both kinds. */
  const gint8 *kinds;
  /* (nullable): a calibration of the same items and groups to start from. Its model and form are
   * kept, whatever is asked above. */
  const TailorCalibration *start;
} TailorCalibrationOptions;

/* How a common item differs between the first two groups. NAN for an item that is not common. */
typedef struct
{
  double difficulties[2]; /* In each group, on the one scale, with the slope that they share. */
  double z;               /* Of the second less the first. */
  gboolean drifts;        /* The difference is both beyond chance and large enough to matter. */
} TailorDrift;

/* @options is (nullable). Fails if cancelled, and with TAILOR_ERROR_UNSUPPORTED where the answers
 * cannot support any calibration. An iteration takes time in proportion to the cells. */
TailorCalibration *tailor_calibrate (const TailorAnswers *answers,
                                     const TailorCalibrationOptions *options,
                                     TailorContext *context,
                                     GError **error);
void tailor_calibration_free (TailorCalibration *self);

/* Returns: (transfer full): an entry for each item, or NULL if cancelled. @answers and @options are
 * those that @self came from, with two groups or more. */
TailorDrift *tailor_calibration_find_drift (const TailorCalibration *self,
                                            const TailorAnswers *answers,
                                            const TailorCalibrationOptions *options,
                                            TailorContext *context);

/* The ability below which @share of @group lies. */
double tailor_calibration_get_quantile (const TailorCalibration *self, gsize group, double share);

/* The density of @group at @theta, between the grid's points too. */
double tailor_calibration_get_density (const TailorCalibration *self, gsize group, double theta);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorCalibration, tailor_calibration_free)
