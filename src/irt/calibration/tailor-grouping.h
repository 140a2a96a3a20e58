/* Which persons share a population.
 *
 * The caller's groups always have their own. Within a group, each booklet may have one too, since
 * booklets are often given to groups of unequal ability. */

#pragma once

#include "data/tailor-booklets.h"
#include "irt/calibration/tailor-calibration.h"

/* Owns every member. */
struct _TailorGrouping
{
  gsize n_persons;
  gsize n_groups;
  gsize n_populations;
  guint16 *population_of_person;
  guint8 *group_of_population;

  /* Populations that no answers link cannot be compared, so each set of linked ones is taken to
   * have the same mean and spread as the others. The caller's groups are all of one set,
   * and so is everybody where anchors link them. */
  gboolean is_anchored;
  gsize n_sets;
  guint16 *set_of_population;

  /* Only by booklet: for each population a row with the share of it that answered each item. */
  gsize n_items;
  float *answered_shares;
};

/* A population for each group of @options. */
TailorGrouping *tailor_grouping_new (gsize n_persons, const TailorCalibrationOptions *options);
/* A population for each booklet in each of the @groups. Booklets between which the answers routed
 * persons share one. Returns NULL where that leaves nothing more to estimate than in @groups. */
TailorGrouping *tailor_grouping_new_by_booklet (const TailorGrouping *groups,
                                                const TailorAnswers *answers,
                                                const TailorBooklets *booklets);
TailorGrouping *tailor_grouping_copy (const TailorGrouping *self);
void tailor_grouping_free (TailorGrouping *self);

static inline gboolean
tailor_grouping_is_by_booklet (const TailorGrouping *self)
{
  return self->n_populations > self->n_groups;
}

/* The number of populations whose mean and spread are estimated. */
static inline gsize
tailor_grouping_count_free (const TailorGrouping *self)
{
  return self->n_populations - self->n_sets;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorGrouping, tailor_grouping_free)
