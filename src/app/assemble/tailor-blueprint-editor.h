/* The blueprint on a card, as a table whose limits can be typed over, with what the pool and the
 * forms have beside each rule.
 *
 * Actions: blueprint.add (an attribute's name), blueprint.remove (a row), blueprint.open
 * ("blueprint" or "enemies") and blueprint.save. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-assemble-analysis.h"

#define TAILOR_TYPE_BLUEPRINT_EDITOR (tailor_blueprint_editor_get_type ())
G_DECLARE_FINAL_TYPE (TailorBlueprintEditor,
                      tailor_blueprint_editor,
                      TAILOR,
                      BLUEPRINT_EDITOR,
                      AdwBin)

/* Shows @analysis as it is now, and edits it from then on. */
void tailor_blueprint_editor_sync (TailorBlueprintEditor *self, TailorAnalysis *analysis);
