/* The blueprint of a tailored test, for a sidebar. It edits the tailor_blueprint_settings of a
 * page's analysis as text, so projects and undoing keep it. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-analysis.h"
#include "assembly/tailor-blueprint.h"

#define TAILOR_TYPE_BLUEPRINT_PANEL (tailor_blueprint_panel_get_type ())
G_DECLARE_FINAL_TYPE (TailorBlueprintPanel, tailor_blueprint_panel, TAILOR, BLUEPRINT_PANEL, AdwBin)

/* Whether the panel stands for the setting called @name, so that a form should leave it out. */
gboolean tailor_blueprint_panel_has_setting (const TailorSettings *settings, const char *name);

/* Shows the blueprint of @analysis as it is now, and edits it from then on. Its items are those of
 * @pool or, where that is NULL, of the examinees that the analysis would test. */
void tailor_blueprint_panel_sync (TailorBlueprintPanel *self,
                                  TailorAnalysis *analysis,
                                  const TailorItemPool *pool);
