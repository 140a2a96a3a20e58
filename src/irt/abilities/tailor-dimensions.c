#include "irt/abilities/tailor-dimensions.h"

#include <glib/gi18n.h>

static const TailorChoice choices[] = {
  { "auto", N_ ("As the answers show"), TAILOR_DIMENSIONS_AUTO },
  { "1", N_ ("One"), 1 },
  { "2", N_ ("Two"), 2 },
  { "3", N_ ("Three"), 3 },
  { "4", N_ ("Four"), 4 },
  { "5", N_ ("Five"), 5 },
  { "6", N_ ("Six"), 6 },
  { "7", N_ ("Seven"), 7 },
  { "8", N_ ("Eight"), 8 },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "dimensions", TAILOR_SETTING_CHOICE, N_ ("Number of abilities"),
    N_ ("How many the item model has; content areas and passages count among them"), "auto",
    .choices = choices },
  { NULL },
};

const TailorSettingGroup tailor_dimensions_settings = { N_ ("Abilities"), specs };

gsize
tailor_dimensions_read (const TailorSettings *settings)
{
  return tailor_settings_get_choice (settings, "dimensions");
}
