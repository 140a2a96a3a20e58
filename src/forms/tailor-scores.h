/* The distribution of one test's number-right scores, and Lord's error model for them. */

#pragma once

#include "core/tailor-random.h"
#include "data/tailor-answers.h"

typedef struct
{
  gsize n_items;
  double *counts;       /* Persons at each score from 0 to n_items. */
  double item_variance; /* Lord's s_p², the variance of the items' proportions right, or NAN. */
  double k;             /* For formula 18. */
} TailorScores;

typedef struct
{
  double n_persons;
  double mean;
  double variance; /* Divided by n_persons. */
} TailorScoreMoments;

/* With no persons. */
TailorScores *tailor_scores_new (gsize n_items);
TailorScores *tailor_scores_copy (const TailorScores *self);
/* Adds the scores on @items of complete @answers, counting each person as often as @weights says.
 */
void tailor_scores_add_answers (TailorScores *self,
                                const TailorAnswers *answers,
                                const guint32 *items,
                                const double *weights);
/* Replaces the persons by as many drawn from them with replacement. */
void tailor_scores_resample (TailorScores *self, TailorRandom *random);
/* The scores to be expected if each person took a random @n_items of the items. The true scores,
 * as proportions, stay the same. */
TailorScores *tailor_scores_shorten (const TailorScores *self, gsize n_items);
void tailor_scores_free (TailorScores *self);

TailorScoreMoments tailor_scores_get_moments (const TailorScores *self);
double tailor_scores_get_kr20 (const TailorScores *self);
/* The share of the variance that formula 18, with the k in use, leaves to the true scores. */
double tailor_scores_get_reliability (const TailorScores *self);
/* Sets item_variance to what @kr20 implies, which is negative if @kr20 is below KR-21. */
void tailor_scores_set_kr20 (TailorScores *self, double kr20);
/* Formula 17: k = ½ n² (n - 1) s_p² / [x̄ (n - x̄) - s_x² - n s_p²], kept within what is possible. */
double tailor_scores_get_lord_k (const TailorScores *self);
/* Formula 17 takes the items to differ at each ability just as they do in the whole group. They
 * differ more, so it falls short, most for tests of widely spread difficulties. This is its k times
 * the shortfall for normal-ogive items, [asin (t + d) - asin t] / asin d, where t and d are the
 * shares of an answer's latent variance that lie between persons and between items. */
double tailor_scores_get_corrected_k (const TailorScores *self);

/* Formula 18 for the number right: (n - 2k) ζ (1 - ζ). */
static inline double
tailor_error_variance (gsize n_items, double k, double zeta)
{
  return (n_items - 2 * k) * zeta * (1 - zeta);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorScores, tailor_scores_free)
