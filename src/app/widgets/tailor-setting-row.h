/* One setting: its label, a control that suits its kind, and its line of help or an error.
 *
 * Signal: "changed" (), after the user's valid input was stored. */

#pragma once

#include <adwaita.h>

#include "core/tailor-settings.h"

#define TAILOR_TYPE_SETTING_ROW (tailor_setting_row_get_type ())
G_DECLARE_FINAL_TYPE (TailorSettingRow, tailor_setting_row, TAILOR, SETTING_ROW, AdwPreferencesRow)

/* @settings must outlive the row, whose widget name is that of the setting. */
TailorSettingRow *tailor_setting_row_new (TailorSettings *settings, const TailorSettingSpec *spec);

/* Shows the stored value, and hides the row if the setting does not apply. */
void tailor_setting_row_sync (TailorSettingRow *self);
/* Returns FALSE, with the error on show, if what was typed could not be stored. */
gboolean tailor_setting_row_check (TailorSettingRow *self);
