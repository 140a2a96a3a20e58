/* The conversion of scores on form X to their equivalents on form Y, by any method that the data
 * allow. */

#pragma once

#include "forms/equating/tailor-anchor.h"
#include "forms/equating/tailor-score-equating.h"

/* The highest score of a form that can be equated. */
#define TAILOR_MAX_EQUATED_SCORE 1000
#define TAILOR_MIN_EQUATED_PERSONS 10

typedef struct
{
  TailorScoreEquatingOptions scores;
  TailorLinking linking; /* Or TAILOR_CHOICE_UNSET. */
  TailorFitModel model;
  gboolean external;      /* The common items are no part of the scores. */
  gboolean keep_drifting; /* They stay in the link, and a bad link is not refused. */
  const GArray *left_out; /* (nullable): of guint32, X's common items that are not to link. */
  /* On Y's scale, for IRT observed scores. With no points, the groups serve by their weights. */
  TailorQuadrature population;
  double lowest; /* Equivalents are kept within these, unless they are NAN. */
  double highest;
  TailorSeed seed;
} TailorEquatingOptions;

/* What is scored of one form. It owns every member. */
typedef struct
{
  gsize top;     /* Its highest score. */
  GArray *items; /* Of guint32: those that count. */
  /* Both (nullable): by person, the score on the form and on the anchor, with missing answers
   * filled in. */
  guint16 *totals;
  guint16 *anchors;
} TailorScoredForm;

/* Immutable. It borrows the pair and what the options point to, and owns the rest. */
typedef struct
{
  TailorFormPair *pair;
  TailorEquatingOptions options;
  TailorScoredForm forms[TAILOR_SIDES];
  TailorAnchor *anchor;
  gsize anchor_top;

  /* (nullable): NULL where a form is a bank, or lacks too many answers. */
  TailorJointScores *groups[TAILOR_SIDES];
  TailorLinkedForms *linked; /* (nullable) */
  GError *link_error;        /* Why there are no linked forms. */
} TailorEquating;

/* @pair has its forms, groups and common items. Items that drift are taken from the common ones.
 * Fails where the forms are too small, too large or too badly linked for any method. */
TailorEquating *tailor_equating_new (TailorFormPair *pair,
                                     const TailorEquatingOptions *options,
                                     TailorContext *context,
                                     GError **error);
void tailor_equating_free (TailorEquating *self);

/* Fails with the reason why the data rule out @method. */
gboolean tailor_equating_check_method (const TailorEquating *self,
                                       TailorEquatingMethod method,
                                       GError **error);
/* The method that erred least in simulations of such data: see docs/validation.md. */
TailorEquatingMethod tailor_equating_choose_method (const TailorEquating *self);

/* Returns: (transfer full) (nullable): the equivalent of each score on X from 0 to its top, or NULL
 * where @method, which was checked, gives none. */
double *tailor_equating_convert (const TailorEquating *self, TailorEquatingMethod method);
/* The same for the bootstrap sample that @random draws. For an IRT method, a @bag (nullable) is the
 * forms as a bag of the persons links them, and the sample is then drawn from that. */
double *tailor_equating_convert_resample (const TailorEquating *self,
                                          TailorEquatingMethod method,
                                          const TailorLinkedForms *bag,
                                          TailorRandom *random,
                                          TailorContext *context);

/* Between two conversions: the root mean square over X's group. */
double tailor_equating_measure_distance (const TailorEquating *self,
                                         const double *first,
                                         const double *second);

/* Returns: (transfer full): the scores of a form's own group: as observed, or else the shares that
 * its items predict. */
TailorScores *tailor_equating_get_scores (const TailorEquating *self, TailorTestSide side);
/* Returns: (transfer full): those items of a linked form that count. */
TailorBank *tailor_equating_get_bank (const TailorEquating *self, TailorTestSide side);
/* The correlation of a group's scores on the anchor with those on the form's other items. NAN where
 * there are no such scores. */
double tailor_equating_get_anchor_correlation (const TailorEquating *self, TailorTestSide side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorEquating, tailor_equating_free)
