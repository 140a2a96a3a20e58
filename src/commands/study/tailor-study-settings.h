/* The settings of a study, and its presets. */

#pragma once

#include "core/tailor-settings.h"

/* In the order of the choices of --preset. */
typedef enum
{
  TAILOR_PRESET_NONE,
  TAILOR_PRESET_CUDECK_1979,
  TAILOR_PRESET_BIRNBAUM,
} TailorPreset;

/* The settings that name files, which say nothing about the outcomes. Ends with NULL. */
extern const char *const tailor_study_file_settings[];

void tailor_study_declare_settings (TailorSettings *settings);

/* Whether the setting at @index says who the examinees are, as against how they are tested. */
gboolean tailor_study_setting_is_of_examinees (const TailorSettings *settings, gsize index);

/* Restores the default of every setting that a design is made of, and then gives those that
 * @preset has, its number of replications included. */
void tailor_preset_apply (TailorPreset preset, TailorSettings *settings);
/* Whether @settings spell out the design of @preset, with any seed and replications. */
gboolean tailor_preset_matches (TailorPreset preset, const TailorSettings *settings);

/* Returns: (transfer full): @settings with the values of their preset wherever none is given, and
 * with no files. Where the design is no longer the preset's, they have no preset either. */
TailorSettings *tailor_study_resolve_settings (const TailorSettings *settings);
