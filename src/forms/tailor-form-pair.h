/* Two forms of a test: what is known of each, who took which, and which items they have in common.
 *
 * Fill in the forms, the groups and the common items, and then call tailor_form_pair_pool().
 * commands/form-pair does the first three from a request. */

#pragma once

#include "forms/tailor-scores.h"
#include "forms/tailor-side.h"
#include "irt/calibration/tailor-calibration.h"

/* Fewer common items cannot fix both the origin and the unit of a scale. */
#define TAILOR_MIN_COMMON_ITEMS 2
/* The distribution of a form's scores takes time that grows with the square of its items. */
#define TAILOR_MAX_FORM_ITEMS 5000

typedef enum
{
  TAILOR_GROUPS_SAME, /* The rows of both forms' answers are the same persons, in one order. */
  TAILOR_GROUPS_EQUIVALENT,
  TAILOR_GROUPS_DIFFERENT,
} TailorGroups;

/* It owns every member, and has at most one of answers, table and bank. */
typedef struct
{
  char *name;             /* Of its file, for messages. */
  TailorAnswers *answers; /* Dense. */
  int lowest_rating;      /* The one that earns no points in them. */
  TailorScores *table;
  TailorBank *bank;

  /* Set by tailor_form_pair_pool(), for a form with answers. */
  gsize first_person; /* Its first row in the pool. */
  guint32 *columns;   /* The column of each of its items in the pool. */

  /* Set by tailor_form_pair_fill(): its answers with no cell missing, for number-right scores. */
  TailorAnswers *filled;
} TailorForm;

/* The places in Y and in X of one and the same item, or person. */
typedef guint32 TailorIndexPair[TAILOR_SIDES];

/* It owns every member. */
typedef struct
{
  TailorForm forms[TAILOR_SIDES];
  gboolean one_source; /* Both forms come from one file, so they share all persons and items. */
  TailorGroups groups;
  GArray *common; /* Of TailorIndexPair: the common items. */

  /* Set by tailor_form_pair_pool(). */
  gsize n_persons;     /* Who gave answers, each counted once. */
  TailorAnswers *pool; /* (nullable): all the answers, with each person and each item once. */
  guint8 *memberships; /* (nullable): for different groups, 0 for X's persons and 1 for Y's. */
  gint8 *kinds; /* (nullable): by column, 1 if it is only in Y's file and -1 if only in X's. */
} TailorFormPair;

TailorFormPair *tailor_form_pair_new (void);
void tailor_form_pair_free (TailorFormPair *self);

/* Adds to the common items those that the same persons answered identically in both forms. Returns
 * how many there were. */
gsize tailor_form_pair_match_columns (TailorFormPair *self);
/* Gathers the forms' answers into one matrix, for a concurrent calibration. Fails if that is too
 * large. Call it again after changing the common items. */
gboolean tailor_form_pair_pool (TailorFormPair *self, GError **error);
/* Makes the forms' filled answers; see tailor_impute(). */
gboolean tailor_form_pair_fill (TailorFormPair *self,
                                const TailorSeed *seed,
                                TailorContext *context,
                                GError **error);

/* How to calibrate the pool: with a population for each of different groups, X's first. */
TailorCalibrationOptions tailor_form_pair_get_options (const TailorFormPair *self,
                                                       TailorFitModel model);
/* A calibration's time follows the persons who have a weight, and not the weights' sum. So a very
 * large sample is resampled from a bag: a fixed share of the persons, who stand for all (the bag of
 * little bootstraps of Kleiner, Talwalkar, Sarkar & Jordan 2014). Resamples then vary about the
 * bag's own estimate as whole ones would about that of all persons. This is that share, or 1. */
double tailor_form_pair_get_bag_share (const TailorFormPair *self);
/* Returns: (transfer full): for each person of the pool, the number that they stand for in the bag
 * of this @share. With a share of 1, that is 1. */
double *tailor_form_pair_new_weights (const TailorFormPair *self, double share);
/* Returns: (transfer full): how often each person is drawn in a bootstrap sample from that bag.
 * Those who took both forms are drawn once for both; separate groups keep their sizes. */
double *
tailor_form_pair_draw_weights (const TailorFormPair *self, double share, TailorRandom *random);

/* Returns: (transfer none) (nullable): the labels of its items. A score table has none. */
TailorLabels *tailor_form_get_labels (const TailorForm *self);
/* 0 for a form without data. */
gsize tailor_form_get_n_items (const TailorForm *self);
/* The items of a score table count as right or wrong. */
guint tailor_form_get_full_points (const TailorForm *self, gsize item);
/* Infinite for a form that is given by its parameters. */
double tailor_form_get_n_persons (const TailorForm *self);
/* The share of missing answers to @items, or with NULL to all items; 0 for a form without answers.
 */
double tailor_form_get_missing_share (const TailorForm *self, const guint32 *items, gsize n_items);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFormPair, tailor_form_pair_free)
