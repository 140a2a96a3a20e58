/* Answers with a model of one ability, and each person placed by it: what every test of fit starts
 * from. */

#pragma once

#include "irt/calibration/tailor-calibration.h"
#include "irt/tailor-posterior.h"

/* Immutable. It owns every member but the first two. */
typedef struct
{
  const TailorAnswers *answers;
  const TailorCalibration *calibration; /* (nullable) */
  TailorBank *bank;
  guint64 *usable; /* A row of bits: the items that have parameters. No other item is looked at. */
  double grid[TAILOR_QUADRATURE_POINTS];
  TailorPopulation population; /* Without a calibration, everybody's. */
  TailorLikelihoods *likelihoods;
  TailorSeed seed;

  /* By person. */
  double *abilities; /* The posterior mean (EAP); NAN without answers. */
  /* A point of the grid, drawn from the posterior. If the model holds, the answers stand to it just
   * as they do to the true ability, whatever decided which items were asked. */
  guint8 *draws;
} TailorScoredSample;

/* Both take @answers that outlive the sample, as must @calibration. If @context is cancelled, the
 * sample means nothing. */
TailorScoredSample *tailor_scored_sample_new (const TailorAnswers *answers,
                                              const TailorCalibration *calibration,
                                              const TailorSeed *seed,
                                              TailorContext *context);
/* @bank has the answers' items, in their order. The population is standard normal, unless the
 * answers plainly show another mean or spread. */
TailorScoredSample *tailor_scored_sample_new_for_bank (const TailorAnswers *answers,
                                                       const TailorBank *bank,
                                                       const TailorSeed *seed,
                                                       TailorContext *context);
void tailor_scored_sample_free (TailorScoredSample *self);

/* Returns: (transfer none): the share of @person's population at each point of the grid. */
const double *tailor_scored_sample_get_prior (const TailorScoredSample *self, gsize person);

/* Goes to the next answer of a walk that is to a usable item. Returns FALSE if there is none. */
static inline gboolean
tailor_scored_sample_next (const TailorScoredSample *self, TailorWalk *at)
{
  while (tailor_walk_next (at))
    if (tailor_bits_get (self->usable, at->item))
      return TRUE;

  return FALSE;
}

static inline guint
tailor_scored_sample_get_category (const TailorScoredSample *self, gsize person, gsize item)
{
  return tailor_item_read_answer (&self->bank->items[item], self->answers, person, item);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorScoredSample, tailor_scored_sample_free)
