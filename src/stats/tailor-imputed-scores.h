/* A person's points on a set of items, where each item that they did not answer counts as the
 * points that their level suggests (see tailor-levels.h). The time follows the person's answers,
 * however large the set. */

#pragma once

#include "data/tailor-answers.h"

typedef struct _TailorImputer TailorImputer;

/* Borrows @answers and the items' @easiness. @items is a row of bits, or NULL for all. */
TailorImputer *
tailor_imputer_new (const TailorAnswers *answers, const double *easiness, const guint64 *items);
void tailor_imputer_free (TailorImputer *self);

typedef struct
{
  double score;
  /* Of the items in the set that the person answered: */
  gsize n_answered;
  double full_points;
  double squares; /* Of the points' distances from those that the level suggests. */
} TailorImputedScore;

TailorImputedScore tailor_imputer_score (const TailorImputer *self, gsize person, double level);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorImputer, tailor_imputer_free)
