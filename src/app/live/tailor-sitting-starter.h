/* Starting a sitting or continuing one: who can join, the button, and the earlier sittings. The
 * network is chosen anew in each window, and never stored. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-sitting-model.h"

#define TAILOR_TYPE_SITTING_STARTER (tailor_sitting_starter_get_type ())
G_DECLARE_FINAL_TYPE (TailorSittingStarter, tailor_sitting_starter, TAILOR, SITTING_STARTER, GtkBox)

/* @settings are those of the next sitting. */
void tailor_sitting_starter_show (TailorSittingStarter *self,
                                  TailorSittingModel *model,
                                  const TailorSettings *settings);
/* Returns: (transfer none) (nullable): the chosen network's address, or NULL for this computer. */
const char *tailor_sitting_starter_get_address (TailorSittingStarter *self);
