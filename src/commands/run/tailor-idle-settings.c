#include "commands/run/tailor-idle-settings.h"

#include "irt/tailor-simulation.h"
#include "tailoring/tailor-cut.h"

GStrv
tailor_list_idle_settings (const TailorSettings *settings, gboolean real)
{
  const gboolean has_cut = tailor_cut_is_given (settings);
  const gboolean has_bank = tailor_settings_get_text (settings, "bank") != NULL;
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  if (real || has_bank)
    g_strv_builder_add_many (names, "calibration-persons", "bank-replication", NULL);
  if (!real || has_cut)
    g_strv_builder_add (names, "held-out");
  if (has_cut)
    g_strv_builder_add (names, "target-validity");
  else
    g_strv_builder_add_many (names, "certainty", "decision-rule", "indifference",
                             "target-agreement", NULL);

  /* The cut is given in one way only. */
  for (const TailorSettingSpec *spec = tailor_cut_settings.specs; has_cut && spec->name != NULL;
       spec++)
    if (tailor_settings_get_text (settings, spec->name) == NULL)
      g_strv_builder_add (names, spec->name);

  for (gsize i = 0; has_bank && i < tailor_settings_get_n_specs (settings); i++)
    if (tailor_simulation_setting_is_replaced (settings, i, real))
      g_strv_builder_add (names, tailor_settings_get_spec (settings, i, NULL)->name);

  return g_strv_builder_end (names);
}
