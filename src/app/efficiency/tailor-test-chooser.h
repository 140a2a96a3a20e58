/* The top of the Efficiency page's sidebar: the two tests, and the settings that their data call
 * for.
 *
 * Signal: "changed" (), after the user changed a setting. Its buttons activate the actions
 * chooser.open and chooser.close, whose target is a TailorTestSide, and chooser.swap: the owner
 * inserts those. */

#pragma once

#include <adwaita.h>

#include "forms/tailor-curve.h"
#include "io/tailor-dataset.h"

#define TAILOR_TYPE_TEST_CHOOSER (tailor_test_chooser_get_type ())
G_DECLARE_FINAL_TYPE (TailorTestChooser, tailor_test_chooser, TAILOR, TEST_CHOOSER, GtkBox)

/* @settings, those of the job, must outlive it. */
TailorTestChooser *tailor_test_chooser_new (TailorSettings *settings);

/* Follows the settings, and the two @inputs. Without the first, the test is simulated; without the
 * second, X comes from where Y does. */
void tailor_test_chooser_sync (TailorTestChooser *self, TailorDataset *const *inputs);
/* Resets in @settings whatever is not on show. */
void tailor_test_chooser_drop_hidden (TailorTestChooser *self, TailorSettings *settings);
