/* Starting a sitting or continuing one: who can join, the button, and the earlier sittings. The
 * network is chosen anew in each window, and never stored. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-proctor.h"

#define TAILOR_TYPE_SITTING_SETUP (tailor_sitting_setup_get_type ())
G_DECLARE_FINAL_TYPE (TailorSittingSetup, tailor_sitting_setup, TAILOR, SITTING_SETUP, GtkBox)

/* @settings are those of the next sitting. */
void tailor_sitting_setup_show (TailorSittingSetup *self,
                                TailorProctor *proctor,
                                const TailorSettings *settings);
/* Returns: (transfer none) (nullable): the chosen network's address, or NULL for this computer. */
const char *tailor_sitting_setup_get_address (TailorSittingSetup *self);
