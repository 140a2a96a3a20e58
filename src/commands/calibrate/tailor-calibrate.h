/* The job `calibrate`. */

#pragma once

#include "data/tailor-booklets.h"
#include "irt/calibration/tailor-reliability.h"
#include "jobs/tailor-job.h"

/* What the job found. It borrows every member. */
typedef struct
{
  const TailorAnswers *answers;
  const TailorCalibration *calibration; /* With its details. */
  TailorReliability reliability;
  /* (nullable): the design, where it has sets that nothing links and only one was calibrated. */
  const TailorBooklets *unlinked;
  guint32 set;
  const TailorBank *anchors;       /* (nullable): as in the calibration's options. */
  const TailorLabels *group_names; /* (nullable): where groups have their own populations. */
} TailorCalibrateFindings;

/* Whether the item belongs to a set that was not calibrated. */
static inline gboolean
tailor_calibrate_is_unlinked (const TailorCalibrateFindings *self, gsize item)
{
  return self->unlinked != NULL && self->unlinked->set_of_item[item] != self->set
         && self->unlinked->set_of_item[item] != TAILOR_UNPLACED;
}

static inline gboolean
tailor_calibrate_is_anchor (const TailorCalibrateFindings *self, gsize item)
{
  return self->anchors != NULL && tailor_item_is_usable (&self->anchors->items[item]);
}

/* Whether the items were fitted to so few persons that the posteriors are too sure. */
static inline gboolean
tailor_calibrate_is_overfitted (const TailorCalibrateFindings *self)
{
  return tailor_reliability_is_overfitted (&self->reliability);
}

/* Whether the slopes may be nothing but chance. */
static inline gboolean
tailor_calibrate_is_noise (const TailorCalibrateFindings *self)
{
  return self->reliability.validated < 0.15 && tailor_calibrate_is_overfitted (self);
}

/* Adds the sentence and the single values. */
void tailor_calibrate_summarise (TailorResult *result, const TailorCalibrateFindings *findings);
void tailor_calibrate_add_notes (TailorResult *result, const TailorCalibrateFindings *findings);
void tailor_calibrate_add_tables (TailorResult *result, const TailorCalibrateFindings *findings);
void tailor_calibrate_add_figures (TailorResult *result, const TailorCalibrateFindings *findings);

/* Parts of those. */
void tailor_calibrate_add_values (TailorResult *result, const TailorCalibrateFindings *findings);
TailorTable *tailor_calibrate_tabulate_persons (const TailorCalibrateFindings *findings);
/* A column for each threshold of @items, which JSON shows as the list @key. A right-or-wrong item
 * has one threshold, its b. */
void tailor_calibrate_add_thresholds (TailorTable *table,
                                      const TailorItem *items,
                                      const char *key,
                                      gboolean are_errors);

/* Returns: (transfer full): the first few labels of the items of linked @set. */
char *tailor_calibrate_name_set (const TailorCalibrateFindings *self, guint32 set);
