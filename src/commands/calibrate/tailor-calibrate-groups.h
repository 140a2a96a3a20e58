/* The groups that a variable of the persons makes, each with a population of its own. */

#pragma once

#include "data/tailor-answers.h"

/* Owns every member. */
typedef struct
{
  TailorLabels *names; /* The first group sets the scale. Persons without a value come last. */
  guint8 *of_person;
} TailorCalibrateGroups;

/* Fails with TAILOR_ERROR_USAGE unless the variable @name has from 2 to TAILOR_MAX_GROUPS values.
 * Persons who gave no answers make no group. */
TailorCalibrateGroups *
tailor_calibrate_groups_new (const TailorAnswers *answers, const char *name, GError **error);
void tailor_calibrate_groups_free (TailorCalibrateGroups *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorCalibrateGroups, tailor_calibrate_groups_free)
