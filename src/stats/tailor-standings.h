/* Persons in the order of their standing on a whole test, without an item model. */

#pragma once

#include "data/tailor-answers.h"

/* It owns every member. */
typedef struct
{
  gsize n_persons;
  guint32 *persons;       /* Their rows in the answers, from the weakest to the ablest. */
  float *scores;          /* Their standings, with a mean of 0 and a deviation of 1. */
  TailorAnswers *sorted;  /* Their answers: compact if they are sparse, and else dense. */
  TailorAnswers *by_item; /* Those, transposed. */
  guint8 *points;         /* By cell of @by_item. NULL where every item is worth one point. */
} TailorStandings;

/* A standing is the share of the points earned, adjusted for the difficulty of the items that the
 * person answered. Of very many persons, it keeps an evenly spaced few thousand. */
TailorStandings *tailor_standings_new (const TailorAnswers *answers);
/* The same for enough persons to give an item about @answers_per_item answers. The standings follow
 * @abilities (nullable), by person, where those are given. */
TailorStandings *tailor_standings_new_sampled (const TailorAnswers *answers,
                                               const double *abilities,
                                               gsize answers_per_item);
void tailor_standings_free (TailorStandings *self);

/* Drops the answers to all but these @items, which rise. The standings stay. */
void tailor_standings_keep_items (TailorStandings *self, const guint32 *items, gsize n_items);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorStandings, tailor_standings_free)
