/* The values that a setting takes, and their standard spelling. */

#pragma once

#include "core/tailor-settings.h"

/* Returns: (transfer none) (nullable): the choice that @text starts with, up to a comma. */
const TailorChoice *tailor_setting_find_choice (const TailorSettingSpec *spec, const char *text);
/* Returns: (transfer full): the names of its choices, for messages. */
char *tailor_setting_list_choices (const TailorSettingSpec *spec);

/* Appends @text to @value in its standard spelling, or fails with TAILOR_ERROR_USAGE. */
gboolean tailor_setting_append_checked (GString *value,
                                        const TailorSettingSpec *spec,
                                        gboolean is_list,
                                        const char *text,
                                        GError **error);
