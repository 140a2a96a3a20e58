#include "commands/calibrate/tailor-calibrate-groups.h"

#include <glib/gi18n.h>

#include "commands/dif/tailor-person-groups.h"
#include "irt/calibration/tailor-calibration.h"

/* A smaller group would give the scale an unsteady unit. */
#define LEAST_REFERENCE 50
#define MAX_OFFERS 4

/* The group that sets the scale: the first, unless it is small, and then the largest. */
static guint32
choose_reference (const TailorPersonGroups *groups)
{
  guint32 largest = 0;

  for (guint32 g = 1; g < groups->n_groups && groups->sizes[0] < LEAST_REFERENCE; g++)
    if (groups->sizes[g] > groups->sizes[largest])
      largest = g;

  return largest;
}

static void
refuse_name (const TailorAttributes *variables, const char *name, GError **error)
{
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               _ ("The persons have no variable called “%s”."), name);
  for (gsize c = 0; c < MIN (tailor_attributes_get_n_columns (variables), MAX_OFFERS); c++)
    tailor_error_offer (error, "group-column", tailor_attributes_get_name (variables, c));
}

TailorCalibrateGroups *
tailor_calibrate_groups_new (const TailorAnswers *answers, const char *name, GError **error)
{
  const TailorLabels *values = tailor_attributes_find (answers->person_variables, name);
  g_autoptr (TailorPersonGroups) groups = NULL;
  TailorCalibrateGroups *self;
  guint32 reference;
  gsize n_groups;

  if (values == NULL)
    {
      refuse_name (answers->person_variables, name, error);
      return NULL;
    }
  groups = tailor_person_groups_new_by_value (answers, values);
  n_groups = groups != NULL ? groups->n_groups + (groups->n_unknown > 0) : 0;
  if (n_groups < 2 || n_groups > TAILOR_MAX_GROUPS)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
          _ ("The variable “%s” makes no groups: that takes from 2 to %d different values."), name,
          TAILOR_MAX_GROUPS);
      return NULL;
    }
  reference = choose_reference (groups);

  self = g_new (TailorCalibrateGroups, 1);
  self->names = tailor_labels_new ();
  tailor_labels_append (self->names, tailor_labels_get (groups->names, reference), -1);
  for (guint32 g = 0; g < groups->n_groups; g++)
    if (g != reference)
      tailor_labels_append (self->names, tailor_labels_get (groups->names, g), -1);
  if (groups->n_unknown > 0)
    tailor_labels_append (self->names, _ ("Unknown"), -1);

  self->of_person = g_new (guint8, answers->n_persons);
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const guint32 g = groups->of_person[i];

      self->of_person[i] = g == TAILOR_NO_GROUP ? n_groups - 1
                           : g == reference     ? 0
                                                : g + (g < reference);
    }

  return self;
}

void
tailor_calibrate_groups_free (TailorCalibrateGroups *self)
{
  tailor_labels_unref (self->names);
  g_free (self->of_person);
  g_free (self);
}
