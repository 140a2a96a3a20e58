/* Classical item analysis, and how near the answers come to a Guttman scale. A value that the data
 * do not define is NAN. */

#pragma once

#include "data/tailor-booklets.h"
#include "stats/tailor-score-model.h"

/* Owns every member. */
typedef struct
{
  TailorAnswers *columns; /* The answers, transposed. */
  TailorBooklets *design;
  TailorScoreModel *model;
  double n_answers;

  /* For each item. */
  double *item_answered;
  double *item_share; /* Right, of those who answered it. */
  double *item_rest;  /* Its correlation with the rest score. */
  double *item_h;

  /* For each person. */
  double *person_right;
  double *person_answered;
  double *person_errors; /* Pairs of an easier item failed and a harder one passed. */

  double *booklet_kr20;  /* For each booklet of a design that has several. */
  double *booklet_right; /* The mean number right. */

  /* Where everyone was offered the same items, with missing answers as wrong. In any other design
   * that would mostly tell who was offered what, so it is the model's reliability. */
  double kr20;
  /* If everyone answered every item: from each pair's covariance among those who answered both. */
  double kr20_answered;
  double h;
} TailorItemAnalysis;

/* Takes time in proportion to persons × items² / 64. Fails only if cancelled. */
TailorItemAnalysis *
tailor_item_analysis_new (const TailorAnswers *answers, TailorContext *context, GError **error);
void tailor_item_analysis_free (TailorItemAnalysis *self);

/* How many standard errors better the tenth of persons with the highest rest scores do on @item
 * than the others. @gain (out) is the difference between their shares right. */
double
tailor_item_analysis_compare_ablest (const TailorItemAnalysis *self, gsize item, double *gain);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorItemAnalysis, tailor_item_analysis_free)
