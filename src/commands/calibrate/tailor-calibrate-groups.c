#include "commands/calibrate/tailor-calibrate-groups.h"

#include <glib/gi18n.h>

#include "io/tailor-number.h"
#include "irt/calibration/tailor-calibration.h"

/* A smaller group would give the scale an unsteady unit. */
#define LEAST_REFERENCE 50
#define MAX_OFFERS 4

typedef struct
{
  const char *value;
  gsize n_persons;
} Group;

/* Numbers in rising order, other values by their characters, and the empty one last. */
static int
compare_groups (gconstpointer a, gconstpointer b)
{
  const char *first = ((const Group *) a)->value, *second = ((const Group *) b)->value;
  const double x = tailor_number_parse (first), y = tailor_number_parse (second);

  if (*first == '\0' || *second == '\0')
    return (*first == '\0') - (*second == '\0');
  if (isnan (x) != isnan (y))
    return isnan (x) ? 1 : -1;

  return x < y || x > y ? (x > y) - (x < y) : strcmp (first, second);
}

/* Returns the number of @groups if there is none with @value. */
static guint
find_group (const GArray *groups, const char *value)
{
  guint g = 0;

  while (g < groups->len && !g_str_equal (g_array_index (groups, Group, g).value, value))
    g++;

  return g;
}

/* Returns: (transfer full): it ends once there are too many. */
static GArray *
list_groups (const TailorAnswers *answers, const TailorLabels *values)
{
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (Group));

  for (gsize i = 0; i < answers->n_persons && groups->len <= TAILOR_MAX_GROUPS; i++)
    if (tailor_answers_count_right (answers, i) + tailor_answers_count_wrong (answers, i) > 0)
      {
        const guint g = find_group (groups, tailor_labels_get (values, i));

        if (g == groups->len)
          g_array_append_val (groups, ((Group){ tailor_labels_get (values, i) }));
        g_array_index (groups, Group, g).n_persons++;
      }
  g_array_sort (groups, compare_groups);

  return groups;
}

static void
put_reference_first (GArray *groups)
{
  guint largest = 0;
  Group reference;

  for (guint g = 1; g < groups->len && g_array_index (groups, Group, 0).n_persons < LEAST_REFERENCE;
       g++)
    if (g_array_index (groups, Group, g).n_persons
        > g_array_index (groups, Group, largest).n_persons)
      largest = g;
  reference = g_array_index (groups, Group, largest);
  g_array_remove_index (groups, largest);
  g_array_prepend_val (groups, reference);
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
  g_autoptr (GArray) groups = NULL;
  TailorCalibrateGroups *self;

  if (values == NULL)
    {
      refuse_name (answers->person_variables, name, error);
      return NULL;
    }
  groups = list_groups (answers, values);
  if (groups->len < 2 || groups->len > TAILOR_MAX_GROUPS)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
          _ ("The variable “%s” makes no groups: that takes from 2 to %d different values."), name,
          TAILOR_MAX_GROUPS);
      return NULL;
    }
  put_reference_first (groups);

  self = g_new (TailorCalibrateGroups, 1);
  self->names = tailor_labels_new ();
  for (const Group *group = (Group *) groups->data; group < (Group *) groups->data + groups->len;
       group++)
    tailor_labels_append (self->names, *group->value != '\0' ? group->value : _ ("Unknown"), -1);
  self->of_person = g_new (guint8, answers->n_persons);
  for (gsize i = 0; i < answers->n_persons; i++)
    self->of_person[i] = find_group (groups, tailor_labels_get (values, i)) % groups->len;

  return self;
}

void
tailor_calibrate_groups_free (TailorCalibrateGroups *self)
{
  tailor_labels_unref (self->names);
  g_free (self->of_person);
  g_free (self);
}
