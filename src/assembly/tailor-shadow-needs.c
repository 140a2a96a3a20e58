/* What the items that a person has been given leave possible, and what they leave to be done. This
 * follows from counting alone, with no search. */

#include <string.h>

#include "assembly/tailor-shadow.h"

static double
find_lack (const TailorShadow *self, gsize l)
{
  return MAX (self->least[l] - self->given_totals[l], 0);
}

/* Fills the row @needed with the items that count towards a minimum that the given items miss: in
 * one @family, or in any for TAILOR_NO_FAMILY. */
static void
find_needed (const TailorShadow *self, guint32 family, guint64 *needed)
{
  const TailorRuleIndex *index = self->index;

  memset (needed, 0, index->stride * sizeof (guint64));
  for (gsize l = 1; l < index->n_limits; l++)
    if (index->limits[l].family != TAILOR_NO_FAMILY && find_lack (self, l) > 0
        && (family == TAILOR_NO_FAMILY || family == index->limits[l].family))
      for (gsize w = 0; w < index->stride; w++)
        needed[w] |= tailor_rule_index_get_members (index, l)[w];
}

void
tailor_shadow_narrow (TailorShadow *self, guint64 *items)
{
  const TailorRuleIndex *index = self->index;
  const double n_places =
      index->limits[TAILOR_LENGTH_LIMIT].most - self->given_totals[TAILOR_LENGTH_LIMIT];

  memset (self->lacks, 0, index->n_families * sizeof (double));
  for (gsize l = 0; l < index->n_limits; l++)
    {
      const TailorLimit *limit = &index->limits[l];

      if (limit->kind != TAILOR_RULE_SUM && self->given_totals[l] + 1 > limit->most)
        for (gsize w = 0; w < index->stride; w++)
          items[w] &= ~tailor_rule_index_get_members (index, l)[w];
      if (limit->family != TAILOR_NO_FAMILY)
        self->lacks[limit->family] += find_lack (self, l);
    }

  for (gsize family = 0; family < index->n_families; family++)
    if (self->lacks[family] >= n_places)
      {
        find_needed (self, family, self->saved_items);
        for (gsize w = 0; w < index->stride; w++)
          items[w] &= self->saved_items[w];
      }
}

void
tailor_shadow_narrow_to_needed (TailorShadow *self, guint64 *items)
{
  guint64 *needed = self->saved_items;
  gboolean holds_any = FALSE;

  find_needed (self, TAILOR_NO_FAMILY, needed);
  /* An item that the shadow test holds cannot be refused, so one of those must remain. */
  for (gsize w = 0; w < self->index->stride; w++)
    holds_any |= (needed[w] & items[w] & self->items[w]) != 0;
  for (gsize w = 0; holds_any && w < self->index->stride; w++)
    items[w] &= needed[w];
}
