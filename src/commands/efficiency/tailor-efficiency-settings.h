/* The settings of the `efficiency` job. */

#pragma once

#include "commands/form-pair/tailor-form-pair-settings.h"
#include "forms/efficiency/tailor-subset.h"
#include "forms/tailor-side.h"
#include "io/tailor-dataset.h"

typedef enum
{
  TAILOR_EFFICIENCY_AXIS_PERCENTILE,
  TAILOR_EFFICIENCY_AXIS_TRUE_SCORE,
  TAILOR_EFFICIENCY_AXIS_ABILITY,
} TailorEfficiencyAxis;

/* The settings that each test has for itself. */
typedef enum
{
  TAILOR_FORM_KIND, /* A TailorSubsetKind. */
  TAILOR_FORM_ITEMS,
  TAILOR_FORM_DIFFICULTY,
  TAILOR_FORM_LIST,
  TAILOR_FORM_KR20,
  TAILOR_N_FORM_SETTINGS,
} TailorFormSetting;

extern const TailorSettingGroup tailor_efficiency_form_settings[TAILOR_SIDES];
extern const TailorSettingGroup tailor_efficiency_standard_settings;

extern const TailorSettingGroup tailor_efficiency_simulation_settings;

void tailor_efficiency_declare (TailorSettings *settings);

/* What a test is made of. Unless told otherwise, two files are compared whole, a subset with its
 * whole, and the halves of one test as Lord did. */
TailorSubsetKind tailor_efficiency_get_kind (const TailorSettings *settings,
                                             TailorTestSide side,
                                             gboolean two_files);
/* Gives both tests' kinds as they are in force, so that choosing one does not change the other. */
void tailor_efficiency_spell_out_kinds (TailorSettings *settings, gboolean two_files);
/* Whether the setting called @name can matter, given the other @settings and the files @y and @x,
 * both (nullable). For one file, groups is not counted, though it answers the question about
 * unlinked sets. */
gboolean tailor_efficiency_uses_setting (const TailorSettings *settings,
                                         const TailorDataset *y,
                                         const TailorDataset *x,
                                         const char *name);
/* Makes what is said of Y apply to X, and the reverse. */
void tailor_efficiency_swap (TailorSettings *settings, gboolean two_files);

/* The name of a test's setting, such as "y-items". */
static inline const char *
tailor_form_setting (TailorTestSide side, TailorFormSetting setting)
{
  return tailor_efficiency_form_settings[side].specs[setting].name;
}
