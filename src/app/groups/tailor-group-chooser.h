/* The choice of the persons' variable, and of the reference and the focal group among its values.
 */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-analysis.h"

#define TAILOR_TYPE_GROUP_CHOOSER (tailor_group_chooser_get_type ())
G_DECLARE_FINAL_TYPE (TailorGroupChooser,
                      tailor_group_chooser,
                      TAILOR,
                      GROUP_CHOOSER,
                      AdwPreferencesGroup)

/* Shows the choices of the result of @analysis, whose job is `dif`, and edits its settings. Keeps a
 * reference to it. */
GtkWidget *tailor_group_chooser_new (TailorAnalysis *analysis);
