#include "irt/scores/tailor-classification.h"

#include <gsl/gsl_cdf.h>

/* Adds the @share of the population that passes with @chance. */
static void
add_persons (TailorClassification *self, double share, double chance, gboolean deserve_to_pass)
{
  self->accuracy += share * (deserve_to_pass ? chance : 1 - chance);
  self->consistency += share * (chance * chance + (1 - chance) * (1 - chance));
  if (deserve_to_pass)
    self->false_fails += share * (1 - chance);
  else
    self->false_passes += share * chance;
}

TailorClassification
tailor_classify_by_score (const TailorConversion *conversion, gsize cut)
{
  TailorClassification self = { 0 };

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      double chance = 0;

      for (gsize score = cut; score <= conversion->top_score; score++)
        chance += conversion->chances[score * TAILOR_QUADRATURE_POINTS + q];
      add_persons (&self, conversion->population.weights[q], chance,
                   conversion->curve[q].mean >= cut);
    }

  return self;
}

TailorClassification
tailor_classify_by_ability (const TailorConversion *conversion, double cut)
{
  TailorClassification self = { 0 };

  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    {
      const double distance = conversion->grid[q] - cut;

      add_persons (&self, conversion->population.weights[q],
                   gsl_cdf_ugaussian_P (distance * sqrt (conversion->curve[q].information)),
                   distance >= 0);
    }

  return self;
}
