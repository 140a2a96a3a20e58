/* The persons' beliefs over several abilities, and the sites that they are made of. Threads may
 * work on different persons at once. */

#pragma once

#include "tailoring/calibrated/tailor-fold-tables.h"

/* It owns every member. All zeros are a valid start. */
typedef struct
{
  gsize n_persons;
  /* By person. Their sites grow with their answers, and keep their room from run to run. */
  TailorSite **sites;
  guint32 *rooms;
  float *kept; /* (nullable): @kept_size for each, the means and then the covariances. */
  gsize kept_size;
} TailorBeliefs;

/* For a belief that is too large to be kept. */
typedef struct
{
  _Alignas(16) float values[TAILOR_MAX_ABILITIES * (TAILOR_MAX_ABILITIES + 1)];
} TailorBeliefRoom;

/* An answer, which is number @n_answers of a person in @fold. */
typedef struct
{
  const TailorFold *fold;
  guint32 person;
  guint32 n_answers;
  TailorSite site; /* Not fitted yet. */
} TailorBeliefAnswer;

/* Readies it for @n_persons, some of whom have @n_abilities. */
void tailor_beliefs_reserve (TailorBeliefs *self, gsize n_persons, gsize n_abilities);
void tailor_beliefs_clear (TailorBeliefs *self);

/* Takes in the @n @answers of different persons, and gives their new @standings. */
void tailor_beliefs_update (TailorBeliefs *self,
                            const TailorBeliefAnswer *answers,
                            gsize n,
                            TailorStanding *standings);

/* The belief of @person, who has given @n_answers. It borrows from @self or from @room. */
TailorBelief tailor_beliefs_get (const TailorBeliefs *self,
                                 const TailorFold *fold,
                                 gsize person,
                                 gsize n_answers,
                                 TailorBeliefRoom *room);
