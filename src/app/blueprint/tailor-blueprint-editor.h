/* A blueprint on a card: its table, and the means to add rules and to open and save it.
 *
 * Signal: "edited" (), after the user changed it.
 * Actions: blueprint.add (an attribute's name), blueprint.name ("given", "barred" or "enemies"),
 * blueprint.remove (a row), blueprint.forget-enemies, blueprint.open ("blueprint" or "enemies") and
 * blueprint.save. */

#pragma once

#include <adwaita.h>

#include "assembly/tailor-blueprint.h"

#define TAILOR_TYPE_BLUEPRINT_EDITOR (tailor_blueprint_editor_get_type ())
G_DECLARE_FINAL_TYPE (TailorBlueprintEditor,
                      tailor_blueprint_editor,
                      TAILOR,
                      BLUEPRINT_EDITOR,
                      AdwBin)

/* Keeps references to the members of @pool, whose labels are NULL while there are no items. @import
 * (nullable) holds the choices that their file was read with, and is copied. */
void tailor_blueprint_editor_set_pool (TailorBlueprintEditor *self,
                                       TailorItemPool pool,
                                       const TailorSettings *import);
/* Takes over @blueprint. */
void tailor_blueprint_editor_set_blueprint (TailorBlueprintEditor *self,
                                            TailorBlueprint *blueprint);
/* Returns: (transfer none) */
const TailorBlueprint *tailor_blueprint_editor_get_blueprint (TailorBlueprintEditor *self);
/* Shows beside each rule what the @forms have, each of which marks the items of the pool. It keeps
 * a reference until the pool changes. An editor that was never given forms is narrow, for a
 * sidebar. */
void tailor_blueprint_editor_set_forms (TailorBlueprintEditor *self, GPtrArray *forms);
