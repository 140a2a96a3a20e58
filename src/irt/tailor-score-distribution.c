#include "irt/tailor-score-distribution.h"

gsize
tailor_bank_get_top_score (const TailorBank *bank)
{
  gsize top = 0;

  for (gsize j = 0; j < bank->n_items; j++)
    top += tailor_item_get_n_categories (&bank->items[j]) - 1;

  return top;
}

TailorItemPoints
tailor_bank_expect_points (const TailorBank *bank, double theta)
{
  TailorItemPoints sum = { 0 };

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItemPoints points = tailor_item_expect_points (&bank->items[j], theta);

      sum.mean += points.mean;
      sum.slope += points.slope;
      sum.variance += points.variance;
      sum.information += points.information;
    }

  return sum;
}

/* A new row needs only the old rows at or below it, so they are replaced from the top down. */
void
tailor_score_distribution_add_item (double *rows,
                                    gsize top,
                                    const double *chances,
                                    guint n_categories,
                                    gsize n_points)
{
  for (gsize score = top + n_categories; score-- > 0;)
    {
      double *row = rows + score * n_points;

#pragma omp simd
      for (gsize q = 0; q < n_points; q++)
        row[q] *= chances[q];
      for (gsize k = 1; k < n_categories && k <= score; k++)
#pragma omp simd
        for (gsize q = 0; q < n_points; q++)
          row[q] += rows[(score - k) * n_points + q] * chances[k * n_points + q];
    }
}

double *
tailor_score_distribution_new_conditional (const TailorBank *bank,
                                           const TailorQuadrature *quadrature)
{
  const gsize n_points = quadrature->n_points;
  double *rows = g_new0 (double, (tailor_bank_get_top_score (bank) + 1) * n_points);
  gsize top = 0;

  for (gsize q = 0; q < n_points; q++)
    rows[q] = 1;

  for (gsize j = 0; j < bank->n_items; j++)
    {
      const guint n_categories = tailor_item_get_n_categories (&bank->items[j]);
      g_autofree double *chances = g_new (double, n_points *n_categories);

      tailor_item_tabulate (&bank->items[j], quadrature, chances);
      tailor_score_distribution_add_item (rows, top, chances, n_categories, n_points);
      top += n_categories - 1;
    }

  return rows;
}

void
tailor_score_distribution_add (const TailorBank *bank,
                               const TailorQuadrature *quadrature,
                               double *shares)
{
  const gsize top = tailor_bank_get_top_score (bank);
  g_autofree double *rows = tailor_score_distribution_new_conditional (bank, quadrature);

  for (gsize score = 0; score <= top; score++)
    for (gsize q = 0; q < quadrature->n_points; q++)
      shares[score] += rows[score * quadrature->n_points + q] * quadrature->weights[q];
}
