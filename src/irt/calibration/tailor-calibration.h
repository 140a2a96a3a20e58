/* Item parameters by marginal maximum likelihood (Bock & Aitkin 1981), with missing cells ignored.
 *
 * Booklets that unequal groups took get populations of their own. The scale gives the first group,
 * which is everybody unless groups are given, a mean of 0 and a standard deviation of 1. Under the
 * Rasch model every slope is 1 instead, and the standard deviation is estimated. Anchors, which are
 * items with known parameters, set the scale where there are any.
 *
 * Items with partial credit all get one model, and mix freely with right-or-wrong ones. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-settings.h"
#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"
#include "irt/tailor-item-terms.h"

#define TAILOR_MAX_GROUPS 100
/* In place of a group: all persons together. */
#define TAILOR_ALL_GROUPS TAILOR_MAX_GROUPS

typedef struct _TailorGrouping TailorGrouping;
typedef struct _TailorState TailorState;

/* The first four are models for right-or-wrong items. Beside the Rasch model, items with points get
 * the partial credit model; beside the others, the one that the option `points_model` gives. */
typedef enum
{
  TAILOR_FIT_AUTO, /* The 3PL where the sample gives evidence of guessing, else the 2PL. */
  TAILOR_FIT_RASCH,
  TAILOR_FIT_2PL,
  TAILOR_FIT_3PL,
  TAILOR_FIT_PCM,  /* The same as the Rasch model. */
  TAILOR_FIT_GPCM, /* The 2PL, with generalised partial credit. */
  TAILOR_FIT_GRM,  /* The 2PL, with graded responses. */
} TailorFitModel;

/* For a setting. */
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

/* Formats of item, as their guessing tells them apart. */
typedef enum
{
  TAILOR_FORMAT_OPEN,       /* None. */
  TAILOR_FORMAT_CHOICE,     /* As among three to six choices. */
  TAILOR_FORMAT_TRUE_FALSE, /* About a half. */
  TAILOR_N_FORMATS,
} TailorItemFormat;

typedef struct
{
  /* The share at each point of the grid. They sum to 1. */
  double weights[TAILOR_QUADRATURE_POINTS];
  double n_persons; /* By their weights. */
  double mean;
  double sd;
} TailorPopulation;

typedef struct
{
  TailorFitModel model;         /* Of the right-or-wrong items: Rasch, 2PL or 3PL. */
  TailorItemModel points_model; /* Of the others, and TAILOR_ITEM_LOGISTIC if there are none. */
  TailorPopulationForm form;    /* Never TAILOR_POPULATION_AUTO. */
  TailorBank *bank;             /* With the answers' item labels, if they have any. */
  TailorItemStatus *statuses;
  TailorItemFormat *formats; /* (nullable): by item, where the answers show several. */

  double grid[TAILOR_QUADRATURE_POINTS]; /* Abilities, rising in equal steps. */
  gsize n_groups;
  TailorPopulation populations[TAILOR_MAX_GROUPS + 1]; /* By group, and TAILOR_ALL_GROUPS. */
  /* Where booklets have populations of their own, those, in the order of their first persons. A
   * group's population is then their mixture. Else there are none. */
  gsize n_booklet_populations;
  TailorPopulation *booklet_populations;
  /* Sets of two persons or more that no answers link to each other. With more than one, the scale
   * rests on the assumption that they are equally able. */
  gsize n_linked_sets;

  double log_likelihood; /* Without the priors. */
  double n_parameters;   /* Those that were free, counted whole. */
  gsize n_persons;       /* Those with an answer and a weight. */
  guint n_iterations;    /* Of all the models that were tried. */
  gboolean converged;

  /* Only with the option `details`. NAN where a value cannot be given or was not estimated. */
  TailorItem *errors; /* The standard errors of each item's parameters, thresholds included. */
  /* By item: the covariance of its slope a, intercept -a b and guessing c. It is 0 for a term that
   * the model holds fixed, and near the prior's for an item that the answers say little about. */
  TailorItemMatrix *covariances;
  double *misfits;   /* By item: the root mean square distance of the answers from its curve. */
  double *abilities; /* By person: the posterior mean. */
  double *ability_errors; /* The posterior standard deviation. */

  /* By item and point of the grid: the share of the persons there who answered it. */
  double (*exposures)[TAILOR_QUADRATURE_POINTS];

  /* Private: what holds the errors, and what a warm start resumes from. */
  TailorBank *error_bank;
  TailorState *state;
  TailorGrouping *grouping;
} TailorCalibration;

/* All zeros are the defaults. */
typedef struct
{
  TailorFitModel model;
  TailorPopulationForm form;
  gboolean no_prior; /* Plain maximum likelihood; TAILOR_POPULATION_AUTO then means normal. */
  gboolean details;  /* Also find standard errors and the persons' abilities. */
  gboolean rough;    /* Stop at about a tenth of a standard error: enough for a resample. */
  gboolean slips;    /* Give each kind of item an upper asymptote, if the answers show one. */
  gboolean equivalent_booklets; /* Booklets never get populations of their own. */

  const double *weights; /* (nullable): by person, such as bootstrap counts; 0 leaves one out. */
  /* (nullable): by person, from 0 to n_groups - 1. Each group has a population of its own, and the
   * items that groups share put them on one scale. */
  const guint8 *groups;
  gsize n_groups;
  /* (nullable): by item, 1 and -1 for two kinds that may differ in slope and guessing, such as the
   * items of two tests; 0 for one of both kinds. */
  const gint8 *kinds;
  /* (nullable): a calibration of the same answers and groups to start from. Its model, priors and
   * populations are kept, whatever is asked above. */
  const TailorCalibration *start;
  /* For items with points. TAILOR_ITEM_LOGISTIC stands for whichever model fits better. */
  TailorItemModel points_model;
  /* (nullable): an item for each of the answers'. The usable ones are held as they are. */
  const TailorBank *anchors;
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

/* The model as users name it: PCM, GPCM or GRM where items have points. */
TailorFitModel tailor_calibration_get_named_model (const TailorCalibration *self);

/* Whether nobody has some of the points of @item, so that their thresholds are not estimated. */
gboolean tailor_calibration_has_empty_category (const TailorCalibration *self, gsize item);

/* Returns: (transfer none): the population that is the prior of @person. */
const TailorPopulation *tailor_calibration_get_prior (const TailorCalibration *self, gsize person);

/* Returns: (transfer full): an entry for each item, or NULL if cancelled. @answers and @options are
 * those that @self came from, with two groups or more. */
TailorDrift *tailor_calibration_find_drift (const TailorCalibration *self,
                                            const TailorAnswers *answers,
                                            const TailorCalibrationOptions *options,
                                            TailorContext *context);

/* The ability below which @share of @group lies. */
double tailor_calibration_get_quantile (const TailorCalibration *self, gsize group, double share);

/* The density of one of the calibration's populations at @theta, between the grid's points too. */
double tailor_calibration_get_density (const TailorCalibration *self,
                                       const TailorPopulation *population,
                                       double theta);

/* Fisher's information in the items that persons at @theta answered, on average. @number_right
 * (out) (optional) gets that in their total score (Lord's formula 7). @self has its details. */
double tailor_calibration_get_information (const TailorCalibration *self,
                                           double theta,
                                           double *number_right);

/* The expected points as a share of the full ones: for a logistic item, the chance of passing. */
static inline double
tailor_item_expect_share (const TailorItem *item, double theta)
{
  return item->n_thresholds > 0 ? tailor_item_expect_points (item, theta).mean / item->n_thresholds
                                : tailor_item_probability (item, theta, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorCalibration, tailor_calibration_free)
