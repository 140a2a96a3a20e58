/* Rows for a set of settings, group by group, with the advanced ones folded away.
 *
 * Signal: "changed" (), after the user changed a setting. */

#pragma once

#include <adwaita.h>

#include "core/tailor-settings.h"

#define TAILOR_TYPE_SETTINGS_FORM (tailor_settings_form_get_type ())
G_DECLARE_FINAL_TYPE (TailorSettingsForm, tailor_settings_form, TAILOR, SETTINGS_FORM, GtkBox)

/* Edits @settings, which must outlive it. @hidden (nullable) names those to leave out. */
GtkWidget *tailor_settings_form_new (TailorSettings *settings, const char *const *hidden);

/* Hides the rows of the settings that are @idle (transfer full) for the time being. Unlike a new
 * form, this leaves the focus where it is. */
void tailor_settings_form_set_idle (TailorSettingsForm *self, GStrv idle);
/* Follows a change that was made to the settings elsewhere. */
void tailor_settings_form_sync (TailorSettingsForm *self);
/* Returns FALSE if a setting that applies holds invalid input, and moves the focus there. */
gboolean tailor_settings_form_check (TailorSettingsForm *self);
