/* Persons in the order of their standing on a whole test, without an item model. */

#pragma once

#include "data/tailor-answers.h"

/* Immutable. It owns every member. */
typedef struct
{
  gsize n_persons;
  guint32 *persons;       /* Their rows in the answers, from the weakest to the ablest. */
  float *scores;          /* Their standings, with a mean of 0 and a deviation of 1. */
  TailorAnswers *by_item; /* Their answers, transposed. */
} TailorStandings;

/* A standing is the share of right answers, adjusted for the difficulty of the items that the
 * person answered. Of very many persons, it keeps an evenly spaced few thousand. */
TailorStandings *tailor_standings_new (const TailorAnswers *answers);
void tailor_standings_free (TailorStandings *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorStandings, tailor_standings_free)
