/* The distribution of the total score on items with known parameters, by the recursion of Lord &
 * Wingersky (1984), for any number of categories. */

#pragma once

#include "irt/tailor-bank.h"

/* The sum of the items' full points. */
gsize tailor_bank_get_top_score (const TailorBank *bank);
/* The sums over the items of what tailor_item_expect_points() gives. Every item is usable. */
TailorItemPoints tailor_bank_expect_points (const TailorBank *bank, double theta);

/* Returns: (transfer full): a row for each score from 0 to the top score, and in it the chance of
 * that score at each point of @quadrature. Every item of @bank is usable. */
double *tailor_score_distribution_new_conditional (const TailorBank *bank,
                                                   const TailorQuadrature *quadrature);
/* One step of the recursion: takes such @rows, which reach to the score @top and are 0 above it,
 * one item further. @chances has a row for each of the item's categories. */
void tailor_score_distribution_add_item (double *rows,
                                         gsize top,
                                         const double *chances,
                                         guint n_categories,
                                         gsize n_points);
/* Adds to @shares the share of the quadrature's population at each score. */
void tailor_score_distribution_add (const TailorBank *bank,
                                    const TailorQuadrature *quadrature,
                                    double *shares);
