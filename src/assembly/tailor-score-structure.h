/* How the scores on items vary together, as a factor model: the covariance of two items is the
 * product of their loadings, and an item's variance has its uniqueness besides. A form that is
 * chosen on raw covariances fits their sampling error; the model keeps only what is beyond that. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"

#define TAILOR_MAX_FACTORS 16

/* Owns its arrays, which are by item. */
typedef struct
{
  gsize n_items;
  gsize n_factors;
  double (*loadings)[TAILOR_MAX_FACTORS];
  double *uniquenesses;
} TailorScoreStructure;

/* From @answers, in which a missing one earns no points. With a @cut that is not NAN, the items are
 * described as they behave for persons whose total is near it. The result means nothing if @context
 * is cancelled. */
TailorScoreStructure *
tailor_score_structure_fit (const TailorAnswers *answers, double cut, TailorContext *context);
/* As @bank implies it for a standard normal population, or near @ability unless that is NAN. */
TailorScoreStructure *tailor_score_structure_imply (const TailorBank *bank, double ability);
void tailor_score_structure_free (TailorScoreStructure *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorScoreStructure, tailor_score_structure_free)
