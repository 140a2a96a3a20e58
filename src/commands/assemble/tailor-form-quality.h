/* How well a form does, on answers or else by a bank's parameters in a standard normal population.
 * A form, like the whole test, is a GArray of guint32: its items in rising order. */

#pragma once

#include "commands/assemble/tailor-form-plan.h"
#include "forms/tailor-information.h"
#include "forms/tailor-scores.h"

/* Curves are drawn at so many abilities, from -3 to 3. */
#define TAILOR_FORM_CURVE_POINTS 49

static inline double
tailor_form_curve_point (gsize index)
{
  return 6.0 * index / (TAILOR_FORM_CURVE_POINTS - 1) - 3;
}

/* NAN marks what cannot be given. */
typedef struct
{
  double mean; /* Of the number right, as are the next three. */
  double sd;
  double reliability; /* On answers, coefficient alpha. */
  double correlation; /* With the whole test. */
  /* Shares of all persons: with the whole test's decision, and with either other outcome. */
  double agreement;
  double false_passes;
  double false_fails;
} TailorFormQuality;

/* Returns: (transfer full): the items of @form that have parameters. */
TailorBank *tailor_form_select (const TailorBank *bank, const GArray *form);
TailorInformation
tailor_form_get_information (const TailorBank *bank, const GArray *form, double theta);
gsize tailor_form_get_top_score (const TailorFormEvidence *evidence, const GArray *form);

/* Returns: (transfer full): for each score on @form, its equivalent on @other: the score of the
 * same percentile rank, or without answers the true score at the same ability. */
double *
tailor_form_convert (const TailorFormEvidence *evidence, const GArray *form, const GArray *other);
/* The lowest score on @form whose equivalent rounds to the plan's cut or more; NAN without a cut.
 */
double tailor_form_find_cut (const TailorFormPlan *plan,
                             const TailorFormEvidence *evidence,
                             const GArray *form);
TailorFormQuality tailor_form_judge (const TailorFormPlan *plan,
                                     const TailorFormEvidence *evidence,
                                     const GArray *form,
                                     double form_cut);
/* Adds @weight times @other. */
void
tailor_form_quality_add (TailorFormQuality *self, const TailorFormQuality *other, double weight);
