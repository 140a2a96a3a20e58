/* The score on the whole test, as foreseen from some of a person's answers: their standing, the
 * points to expect, the chance of passing, and what each further answer would tell of those. It
 * serves any number of abilities and of categories.
 *
 * In a test of over a thousand items, a few hundred stand for all in the sums. A person then costs
 * as much as their answers and eligible items, however long the test is. */

#pragma once

#include "irt/tailor-item.h"
#include "tailoring/tailor-run-state.h"
#include "tailoring/whole-score/tailor-belief.h"

/* A test's items, laid out for the kernel. Between loads, threads may share it. */
typedef struct _TailorWholeScore TailorWholeScore;

/* A person in the course of their test. */
typedef struct
{
  TailorBelief belief;
  TailorAnswerRow answered; /* Their row of the answers so far. All other items remain. */
  /* (nullable): the only items whose gains are wanted, in words laid out like that row's. */
  const guint64 *eligible;
  float points; /* Those earned so far. */
  float doubt;  /* The share by which the belief's variance is too small; 0 for exact items. */
  /* The variance that errors in the items add to the sum of the remaining points. */
  float points_variance;
  /* No model is exact. This is the deviation, on the standard scale, by which the person's ability
   * on the remaining items may differ from that on those they answered. */
  float misfit;
} TailorCandidate;

typedef struct
{
  float points; /* Those earned, and those expected on the remaining items. */
  float error;
  float pass_chance;   /* That the points reach the cut; NAN without one. */
  float pass_log_odds; /* Under the decision rule, as TailorProgress takes it; 0 without a cut. */
} TailorForecast;

TailorWholeScore *tailor_whole_score_new (gsize n_items);
void tailor_whole_score_free (TailorWholeScore *self);

/* Copies the @items, on whose scale the first ability has the mean @origin and the deviation @unit.
 * An item without parameters counts as one that everybody passes half the time. */
void tailor_whole_score_load (TailorWholeScore *self,
                              const TailorItem *items,
                              double origin,
                              double unit,
                              const TailorStopRules *rules);
/* The standing at which the expected points just pass. NAN without a cut. */
float tailor_whole_score_get_cut_standing (const TailorWholeScore *self);

/* The standing on what the whole test measures: the blend of the abilities along which the expected
 * points rise fastest in the population. It is standard normal there. */
TailorStanding tailor_whole_score_find_standing (const TailorWholeScore *self,
                                                 const TailorBelief *belief);
/* The standing at which persons expect as many points on all the items as this one does. With one
 * ability it is the same as above. With several it follows the whole score more closely, since
 * points do not rise in a straight line; but it takes a sum over the items. */
TailorStanding tailor_whole_score_match_standing (const TailorWholeScore *self,
                                                  const TailorBelief *belief);

/* @gains (nullable) is aligned to 64 bytes, and has room for whole words of 64 items. By item
 * number, it gets how much the answer would tell of the person's standing or, with a cut, of the
 * decision. Gains are not negative, and compare only within one call. */
TailorForecast tailor_whole_score_forecast (const TailorWholeScore *self,
                                            const TailorCandidate *candidate,
                                            float *gains);
/* The same @gains alone, which is quicker. */
void tailor_whole_score_weigh (const TailorWholeScore *self,
                               const TailorCandidate *candidate,
                               float *gains);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorWholeScore, tailor_whole_score_free)
