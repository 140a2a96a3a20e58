#include "commands/efficiency/tailor-efficiency-report.h"

#include <glib/gi18n.h>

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

void
tailor_fill_ratios (double *ratios, const double *log_re, int sign, const double *width)
{
  for (gsize i = 0; i < TAILOR_PERCENTILES; i++)
    ratios[i] = exp (log_re[i] + (width != NULL ? sign * width[i] : 0));
}
