#include "commands/efficiency/tailor-findings.h"

#include <glib/gi18n.h>

void
tailor_findings_add_note (TailorFindings *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  tailor_notes_add_valist (self->notes, TAILOR_NOTE_INFO, format, arguments);
  va_end (arguments);
}

const TailorEstimate *
tailor_findings_get_items (const TailorFindings *self)
{
  return self->main->estimator == TAILOR_ESTIMATOR_ITEMS ? self->main : self->other;
}

const TailorEstimate *
tailor_findings_get_scores (const TailorFindings *self)
{
  return self->main->estimator == TAILOR_ESTIMATOR_ITEMS ? self->other : self->main;
}

const char *
tailor_findings_get_label (const TailorFindings *self, const char *setting, int value)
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
