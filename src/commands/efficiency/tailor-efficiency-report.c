#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>

/* Without a band, a smaller ln RE than this is not worth a sentence. */
#define NEGLIGIBLE 0.05
/* Tests whose abilities correlate less than this, beyond doubt, do not measure the same thing. */
#define MIN_CORRELATION 0.8

const TailorEfficiencyEstimate *
tailor_efficiency_report_get_items (const TailorEfficiencyReport *self)
{
  return self->leading->method == TAILOR_EFFICIENCY_BY_ITEMS ? self->leading : self->overlaid;
}

const TailorEfficiencyEstimate *
tailor_efficiency_report_get_scores (const TailorEfficiencyReport *self)
{
  return self->leading->method == TAILOR_EFFICIENCY_BY_ITEMS ? self->overlaid : self->leading;
}

const char *
tailor_efficiency_report_get_label (const TailorEfficiencyReport *self,
                                    const char *setting,
                                    int value)
{
  return _ (
      tailor_choices_find (tailor_settings_find (self->request->settings, setting)->choices, value)
          ->label);
}

gboolean
tailor_efficiency_report_is_range (const TailorEfficiencyReport *self)
{
  return tailor_efficiency_estimate_lacks_k (self->leading) && !self->problem->like_items;
}

const double *
tailor_efficiency_report_get_edge (const TailorEfficiencyReport *self, int sign)
{
  if (!tailor_efficiency_report_is_range (self))
    return self->leading->curve.log_re;

  return sign > 0 ? self->highest : self->lowest;
}

gboolean
tailor_efficiency_report_lacks_errors (const TailorEfficiencyReport *self, TailorTestSide side)
{
  return tailor_efficiency_report_is_range (self)
         && isnan (self->leading->scores[side]->item_variance);
}

gboolean
tailor_efficiency_report_has_two_abilities (const TailorEfficiencyReport *self)
{
  return self->correlation.value + 2.5 * self->correlation.error < MIN_CORRELATION;
}

int
tailor_efficiency_report_get_verdict (const TailorEfficiencyReport *self, gsize index)
{
  const double margin = self->band != NULL ? self->band->simultaneous[index] : NEGLIGIBLE;

  if (tailor_efficiency_report_get_edge (self, -1)[index] > margin)
    return 1;

  return tailor_efficiency_report_get_edge (self, 1)[index] < -margin ? -1 : 0;
}

void
tailor_fill_ratios (double *ratios, const double *log_re, int sign, const double *width)
{
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    ratios[i] = exp (log_re[i] + (width != NULL ? sign * width[i] : 0));
}
