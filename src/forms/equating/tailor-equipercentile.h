/* Percentile ranks and their inverse. Those who have a score are taken to be spread evenly from
 * half a point below it to half a point above (Kolen & Brennan 2004, chapter 2). */

#pragma once

#include "forms/tailor-scores.h"

/* Replaces each of @n @values, which are scores on @from and need not be whole, by the score on @to
 * that has the same percentile rank. Where a run of scores that nobody has shares that rank, it is
 * the middle of the run. A rank of 0 gives -0.5, and one of 100 the top score and a half. */
void tailor_equipercentile_convert (const TailorScores *from,
                                    const TailorScores *to,
                                    double *values,
                                    gsize n);

/* Gives every score of a fitted distribution a trace of persons. Far in the tails the ranks would
 * otherwise be lost to rounding. */
void tailor_equipercentile_fill_tails (TailorScores *scores);
