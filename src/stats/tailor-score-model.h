/* Scores that allow for the difficulty of the items that each person happened to answer, and their
 * reliability.
 *
 * The model is the one behind KR-20 (Hoyt 1941): an answer, in points, is the item's easiness plus
 * the person's level plus error. With every answer given, easiness is the mean of the points, and
 * the reliability is KR-20 or Cronbach's alpha. With answers missing it is fitted as a mixed model,
 * items fixed and persons random, which holds too where earlier answers decided what was asked
 * next. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-column-reader.h"

/* Owns its arrays. A value that the data do not define is NAN. */
typedef struct
{
  double *easiness; /* For each item: the mean points that all persons linked to it would have. */
  double *surplus;  /* For each person: the points, less the easiness of the items answered. Zeros
                       pad it to a multiple of 64. */
  /* The variance of the levels over that of one answer's error. A score from n answers has the
   * reliability n · signal / (1 + n · signal). */
  double signal;
  double reliability;       /* The mean of that over the persons who answered anything. */
  double reliability_lower; /* Its 95% interval (Feldt 1965). */
  double reliability_upper;
} TailorScoreModel;

/* If @context is cancelled, the fit is left unfinished. */
TailorScoreModel *tailor_score_model_fit (const TailorColumnReader *columns,
                                          gsize n_linked_sets,
                                          const TailorContext *context);
void tailor_score_model_free (TailorScoreModel *self);

/* The best estimate of the level of @person, who gave @n_answers: their mean surplus, drawn towards
 * 0 as far as it is unreliable. */
double tailor_score_model_get_level (const TailorScoreModel *self, gsize person, double n_answers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorScoreModel, tailor_score_model_free)
