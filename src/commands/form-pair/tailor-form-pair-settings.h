/* The settings that say who took two forms and which items they share: groups, common-items and
 * common-list. */

#pragma once

#include "core/tailor-settings.h"

extern const TailorSettingGroup tailor_form_pair_settings;

/* Rewrites the list of common items for forms that have changed places. */
void tailor_form_pair_settings_swap (TailorSettings *settings);
