/* The top of the Efficiency page's sidebar: the two tests, and the settings that their data call
 * for.
 *
 * Its buttons need the actions of tailor_pair_files_add_actions(). */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-test-pair.h"

#define TAILOR_TYPE_TEST_CHOOSER (tailor_test_chooser_get_type ())
G_DECLARE_FINAL_TYPE (TailorTestChooser, tailor_test_chooser, TAILOR, TEST_CHOOSER, GtkBox)

/* Shows and edits @pair, to which it keeps a reference. */
TailorTestChooser *tailor_test_chooser_new (TailorAnalysis *pair);

/* Whether the setting called @name is among those that it looks after. */
gboolean tailor_test_chooser_has_setting (TailorTestChooser *self, const char *name);
