/* Two tests, and the data from which their relative efficiency is to be estimated. */

#pragma once

#include "forms/tailor-curve.h"
#include "forms/tailor-scores.h"
#include "forms/tailor-subset.h"
#include "irt/calibration/tailor-calibration.h"

typedef enum
{
  TAILOR_GROUPS_SAME, /* The rows of both tests' answers are the same persons, in one order. */
  TAILOR_GROUPS_EQUIVALENT,
  TAILOR_GROUPS_DIFFERENT,
} TailorGroups;

/* One test. It owns every member, and has one of answers, table and bank unless it is standard. */
typedef struct
{
  TailorAnswers *answers;
  TailorScores *table;
  TailorBank *bank;

  TailorSubset subset;
  guint32 *items; /* Of answers or bank: those of the subset, as all the persons choose them. */

  TailorAnswers *filled; /* (nullable): answers with no cell missing, for number-right scores. */
  gsize first_person;    /* Its first row, and the column of each of its items, in the pool. */
  guint32 *columns;
} TailorForm;

/* An item of Y and an item of X that are one and the same. */
typedef guint32 TailorItemPair[TAILOR_SIDES];

typedef struct
{
  TailorForm forms[TAILOR_SIDES];
  TailorGroups groups;
  GArray *common; /* Of TailorItemPair. */
  TailorFitModel model;
  gboolean plain_k; /* Takes k from formula 17 as it stands. */
  TailorSeed seed;

  /* Set by tailor_form_pair_pool(). */
  gsize n_persons;     /* Who gave answers, each counted once. */
  TailorAnswers *pool; /* (nullable): all the answers, with each person and each item once. */
  guint8 *memberships; /* (nullable): for different groups, 0 for X's persons and 1 for Y's. */
  gint8 *kinds;   /* (nullable): by column, 1 if it is only in Y's file and -1 if only in X's. */
  double overlap; /* The items in both tests, over the geometric mean of their lengths. */
} TailorFormPair;

TailorFormPair *tailor_form_pair_new (void);
void tailor_form_pair_free (TailorFormPair *self);

/* Adds to the common items those that the same persons answered identically in both tests. Returns
 * how many there were. */
gsize tailor_form_pair_match_columns (TailorFormPair *self);
/* Gathers the forms' answers for calibration, and chooses the items of each subset that has none.
 */
gboolean tailor_form_pair_pool (TailorFormPair *self, GError **error);
/* Makes the forms' filled answers. */
gboolean tailor_form_pair_fill (TailorFormPair *self, TailorContext *context, GError **error);

/* How the pool is calibrated. */
TailorCalibrationOptions tailor_form_pair_get_options (const TailorFormPair *self);
/* Whether the answers choose a subset, which must then be rated on other persons. */
gboolean tailor_form_pair_is_data_chosen (const TailorFormPair *self);
/* Returns: (transfer full): a weight of 1 for each person. */
double *tailor_form_pair_new_weights (const TailorFormPair *self);
/* Returns: (transfer full): how often each person is drawn in a bootstrap sample. Those who took
 * both tests are drawn once for both; separate groups keep their sizes. */
double *tailor_form_pair_draw_weights (const TailorFormPair *self, TailorRandom *random);

/* Returns: (transfer none) (nullable): the labels of the items that the form is chosen from. */
TailorLabels *tailor_form_get_labels (const TailorForm *self);
/* The number of those items. */
gsize tailor_form_get_n_source (const TailorForm *self);
/* Infinite for a test that is given by its parameters. */
double tailor_form_get_n_persons (const TailorForm *self);
/* The share of its answers that are missing; 0 where it has none. */
double tailor_form_get_missing_share (const TailorForm *self);
/* Returns: (transfer full): the form's items, as the pool's persons of @weights choose them. */
guint32 *tailor_form_choose (const TailorForm *self, const double *weights, const TailorSeed *seed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFormPair, tailor_form_pair_free)
