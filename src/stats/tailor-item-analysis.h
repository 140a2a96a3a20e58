/* Classical item analysis, and how near the answers come to a Guttman scale. With partial
 * credit, scores are points, KR-20 is Cronbach's alpha, and the scale is one of the items' steps
 * (Molenaar 1991). A value that the data
 * do not define is NAN. */

#pragma once

#include "data/tailor-booklets.h"
#include "stats/tailor-score-model.h"

/* Owns every member. */
typedef struct
{
  TailorAnswers *answers;
  TailorColumnReader *columns;
  TailorBooklets *design;
  TailorScoreModel *model;
  double n_answers;

  /* For each item. */
  double *item_answered;
  double *item_share;    /* Of its full points, among those who answered it. */
  double *item_variance; /* Of its points, among the same. */
  double *item_rest;     /* Its correlation with the rest score. */
  double *item_h;
  double *item_alpha; /* kr20_answered, without the item. */

  /* For each person. */
  double *person_right;    /* The points. */
  double *person_possible; /* The full points of the items answered. */
  double *person_answered;
  double *person_errors; /* Pairs of an easier step failed and a harder one passed. */
  double *person_pairs;  /* Of any step failed and any passed: the most errors possible. */

  double *booklet_kr20;  /* For each booklet of a design that has several. */
  double *booklet_right; /* The mean score. */

  /* Where everyone was offered the same items, with missing answers as wrong. In any other design
   * that would mostly tell who was offered what, so it is the model's reliability. */
  double kr20;
  /* If everyone answered every item: from each pair's covariance among those who answered both. */
  double kr20_answered;
  double h;
  gboolean pairs_are_sampled; /* For those two, and the items' own: see tailor-item-pairs.h. */
} TailorItemAnalysis;

/* Fails only if cancelled. */
TailorItemAnalysis *
tailor_item_analysis_new (const TailorAnswers *answers, TailorContext *context, GError **error);
void tailor_item_analysis_free (TailorItemAnalysis *self);

/* The level of @person, who earned @points on @item, as their other answers show it. */
double tailor_item_analysis_get_rest (const TailorItemAnalysis *self,
                                      gsize person,
                                      gsize item,
                                      guint points);

/* How many standard errors better the tenth of persons with the highest rest scores do on @item
 * than the others. @gain (out) is the difference between their shares of the points. */
double
tailor_item_analysis_compare_ablest (const TailorItemAnalysis *self, gsize item, double *gain);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorItemAnalysis, tailor_item_analysis_free)
