/* From a request's files and tailor_form_pair_settings to a pair of forms, in three steps. Each
 * adds to @notes what it assumed and left out. Labels alone never decide who or what is the same:
 * where the user must say, a step fails with TAILOR_ERROR_AMBIGUOUS and offers the answers. */

#pragma once

#include "forms/tailor-form-pair.h"
#include "io/tailor-dataset.h"

/* Fills in @form from @source. A score table has as many items as the integer setting called
 * @length_setting says, or else as its highest score. */
gboolean tailor_form_load (TailorForm *form,
                           const TailorDataset *source,
                           const TailorSettings *settings,
                           const char *length_setting,
                           GPtrArray *notes,
                           GError **error);

/* Sets the groups, and brings the same persons into one order. Leaves out items and persons without
 * answers, and with @complete_only also persons who lack any. */
gboolean tailor_form_pair_settle_persons (TailorFormPair *pair,
                                          const TailorSettings *settings,
                                          gboolean complete_only,
                                          GPtrArray *notes,
                                          GError **error);

/* Sets the common items, and checks the groups against them. */
gboolean tailor_form_pair_settle_common_items (TailorFormPair *pair,
                                               const TailorSettings *settings,
                                               GPtrArray *notes,
                                               GError **error);
