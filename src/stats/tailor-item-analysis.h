/* Classical item analysis, and how near the answers come to a Guttman scale. A value that the data
 * do not define is NAN. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-answers.h"

/* Owns its arrays. */
typedef struct
{
  /* For each item. */
  double *item_answered;
  double *item_share; /* Right, of those who answered it. */
  double *item_rest;  /* Its correlation with the share right of a person's other answers. */
  double *item_h;

  /* For each person. */
  double *person_right;
  double *person_answered;
  double *person_errors; /* Pairs of an easier item failed and a harder one passed. */

  double kr20;          /* With missing answers as wrong, and variances over N. */
  double kr20_answered; /* From each pair's covariance among those who answered both. */
  double h;
} TailorItemAnalysis;

/* Takes time in proportion to persons × items² / 64. Fails only if cancelled. */
TailorItemAnalysis *
tailor_item_analysis_new (const TailorAnswers *answers, TailorContext *context, GError **error);
void tailor_item_analysis_free (TailorItemAnalysis *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorItemAnalysis, tailor_item_analysis_free)
