/* Equating from the parameters of two forms' items, which are usable and on one scale (Kolen &
 * Brennan 2004, chapter 6). */

#pragma once

#include "forms/tailor-scores.h"
#include "irt/tailor-bank.h"

/* The ability at which @score is the true score on @form. NAN where there is none: at or below the
 * score of pure guessing, and at the top. */
double tailor_irt_equating_find_ability (const TailorBank *form, double score);

/* Replaces each of @n @values by the true score on @to at the ability where it is the true score on
 * @from. Scores that are no true scores are interpolated towards the ends of both scales. */
void tailor_irt_equating_convert_true_scores (const TailorBank *from,
                                              const TailorBank *to,
                                              double *values,
                                              gsize n);

/* Returns: (transfer full): the shares of the scores on @form, in @n_populations together. */
TailorScores *tailor_irt_equating_expect_scores (const TailorBank *form,
                                                 const TailorQuadrature *populations,
                                                 gsize n_populations);
