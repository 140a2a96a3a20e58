/* The settings of a study, and its presets. */

#pragma once

#include "core/tailor-settings.h"

typedef enum
{
  TAILOR_PRESET_NONE,
  TAILOR_PRESET_CUDECK_1979,
  TAILOR_PRESET_BIRNBAUM,
} TailorPreset;

/* The settings that name files, which say nothing about the outcomes. Ends with NULL. */
extern const char *const tailor_study_file_settings[];

/* Those that lay out the figures: one for each TailorRole. They too leave the outcomes alone. */
extern const TailorSettingGroup tailor_study_layout_settings;

void tailor_study_declare_settings (TailorSettings *settings);

/* Whether the setting at @index says who the examinees are, as against how they are tested. */
gboolean tailor_study_setting_is_of_examinees (const TailorSettings *settings, gsize index);

/* Restores the default of every setting that a design is made of, and then gives those that
 * @preset has, its number of replications included. */
void tailor_preset_apply (TailorPreset preset, TailorSettings *settings);
/* Whether @settings spell out the design of @preset, with any seed and replications. */
gboolean tailor_preset_matches (TailorPreset preset, const TailorSettings *settings);

/* The preset whose design @settings spell out, whether they name it or not. */
TailorPreset tailor_preset_recognise (const TailorSettings *settings);
/* The number of rounds, with the start, for which a study of @preset keeps the mean fill. */
gsize tailor_preset_count_fill_points (TailorPreset preset);

/* Returns: (transfer full): @settings with the values of their preset wherever none is given, and
 * with no files. Where the design is no longer the preset's, they have no preset either. */
TailorSettings *tailor_study_resolve_settings (const TailorSettings *settings);
