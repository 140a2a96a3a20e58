/* The setting for the number of abilities. */

#pragma once

#include "core/tailor-settings.h"

/* As many abilities as the answers support. */
#define TAILOR_DIMENSIONS_AUTO 0

extern const TailorSettingGroup tailor_dimensions_settings;

/* The number of abilities that was asked for, or TAILOR_DIMENSIONS_AUTO. */
gsize tailor_dimensions_read (const TailorSettings *settings);
