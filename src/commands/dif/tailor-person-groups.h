/* The groups that a variable of the persons makes.
 *
 * Values that differ only in case, in spaces around them or in how a number is written are one
 * group. A number with many values, such as an age, is cut at its median. */

#pragma once

#include "data/tailor-answers.h"

#define TAILOR_MAX_PERSON_GROUPS 100
#define TAILOR_NO_GROUP G_MAXUINT32

/* Immutable. It owns every member. Groups are in the order of their values. */
typedef struct
{
  gsize n_groups;
  TailorLabels *names;
  gsize sizes[TAILOR_MAX_PERSON_GROUPS];
  guint32 *of_person; /* TAILOR_NO_GROUP without a value or without any answer. */
  gsize n_unknown;    /* Those who answered and have no value. */
  gboolean is_split;  /* At the median. */
} TailorPersonGroups;

/* Returns NULL unless @values, one for each person, make from 2 to TAILOR_MAX_PERSON_GROUPS groups.
 */
TailorPersonGroups *tailor_person_groups_new (const TailorAnswers *answers,
                                              const TailorLabels *values);
/* The same with a group for each value, even of an age. One group is enough. */
TailorPersonGroups *tailor_person_groups_new_by_value (const TailorAnswers *answers,
                                                       const TailorLabels *values);
void tailor_person_groups_free (TailorPersonGroups *self);

/* The group that has @value, or TAILOR_NO_GROUP. */
guint32 tailor_person_groups_find (const TailorPersonGroups *self, const char *value);

/* Returns: (transfer full): the names of the variables that may make groups, as a sample of their
 * values shows. Those with few values come first. */
GStrv tailor_person_groups_list_variables (const TailorAnswers *answers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPersonGroups, tailor_person_groups_free)
