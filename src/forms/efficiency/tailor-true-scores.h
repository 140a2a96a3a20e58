/* The true-score distributions of two tests, and formula 16 (Lord 1973).
 *
 * Both tests share one population of abilities, of any smooth shape. Each turns ability into a true
 * score by a smooth rising curve between a floor (guessing) and a ceiling (slips), and true scores
 * into observed ones by Lord's two-term compound binomial. The shape of the population then cancels
 * in g / h, which is the ratio of the two curves' slopes. Each test enters the likelihood by
 * itself, so the tests may share items, and the persons need not be matched.
 *
 * Tests of one format share their floor, and are fitted best by saying so. Others are not. So the
 * model is fitted under both suppositions, and the results are weighted by the evidence for each.
 */

#pragma once

#include "core/tailor-random.h"
#include "forms/efficiency/tailor-asymptotes.h"
#include "forms/efficiency/tailor-efficiency-curve.h"
#include "forms/tailor-scores.h"

typedef struct _TailorTrueScores TailorTrueScores;

/* Finds the posterior modes by Fisher scoring, in a millisecond or two whatever the number of
 * persons or items. Each test needs two items or more, and scores that vary. @asymptotes holds what
 * is known of each test's. With @same_format, only that supposition is tried. */
TailorTrueScores *tailor_true_scores_fit (const TailorScores *y,
                                          const TailorScores *x,
                                          const TailorAsymptotes *asymptotes,
                                          gboolean same_format);
/* Fits other scores, starting from @self. With @random, for a bootstrap replicate, it also redraws
 * what the data do not settle: the supposition, the centre of the prior, and the shape of
 * formula 18. The spread of replicates then covers the error of smoothing as well as that of
 * sampling. The two tests' draws correlate by @overlap, the share of their items that they have in
 * common. */
TailorTrueScores *tailor_true_scores_refit (const TailorTrueScores *self,
                                            const TailorScores *y,
                                            const TailorScores *x,
                                            double overlap,
                                            TailorRandom *random);
void tailor_true_scores_free (TailorTrueScores *self);

/* Formulas 13, 16 and 18 at each percentile. Items that are all at their floor or ceiling do not
 * differ, so unless @plain, formula 18's allowance for their differences fades there. */
void tailor_true_scores_get_curve (const TailorTrueScores *self,
                                   gboolean plain,
                                   TailorEfficiencyCurve *curve);
/* The logarithm of the slope of one test's curve, as a logit, averaged over the population. */
double tailor_true_scores_get_log_slope (const TailorTrueScores *self, TailorTestSide side);
/* The share of its mean true score that lies above the guessing floor. */
double tailor_true_scores_get_earned (const TailorTrueScores *self, TailorTestSide side);
/* The fitted share of persons at @score of one test. */
double
tailor_true_scores_get_fitted (const TailorTrueScores *self, TailorTestSide side, gsize score);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorTrueScores, tailor_true_scores_free)
