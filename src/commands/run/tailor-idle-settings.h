/* Which settings of a run, a comparison or a study can make no difference, for reasons that their
 * `when` cannot state: the kind of examinees, a bank, or whether there is a cut. */

#pragma once

#include "core/tailor-settings.h"

/* Returns: (transfer full): their names. Some may be of settings that @settings do not have. */
GStrv tailor_list_idle_settings (const TailorSettings *settings, gboolean real);
