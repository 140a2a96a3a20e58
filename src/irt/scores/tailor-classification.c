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

  for (gsize p = 0; p < conversion->n_points; p++)
    add_persons (&self, conversion->points[p].share,
                 tailor_conversion_get_pass_chance (conversion, p, cut),
                 conversion->points[p].test.mean >= cut);

  return self;
}

TailorClassification
tailor_classify_by_ability (const TailorConversion *conversion, double cut)
{
  TailorClassification self = { 0 };

  for (gsize p = 0; p < conversion->n_points; p++)
    {
      const TailorConversionPoint *point = &conversion->points[p];
      const double distance = point->ability - cut;

      add_persons (&self, point->share,
                   gsl_cdf_ugaussian_P (distance * sqrt (point->test.information)), distance >= 0);
    }

  return self;
}
