#include "commands/form-pair/tailor-form-pair-settings.h"

#include <glib/gi18n.h>

#include "forms/tailor-form-pair.h"

static const TailorChoice groups[] = {
  { "same", N_ ("The same persons"), TAILOR_GROUPS_SAME },
  { "equivalent", N_ ("Equivalent groups"), TAILOR_GROUPS_EQUIVALENT },
  { "different", N_ ("Different groups"), TAILOR_GROUPS_DIFFERENT },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "groups", TAILOR_SETTING_CHOICE, N_ ("Groups"), N_ ("Who took the two tests"),
    .choices = groups },
  /* Without a default, so that a project can tell “no” from no answer. */
  { "common-items", TAILOR_SETTING_FLAG, N_ ("Common items"),
    N_ ("Items with the same label are the same items") },
  { "common-list", TAILOR_SETTING_TEXT, N_ ("List of common items"),
    N_ ("Such as Q3,Q6:Q9, or Q3=R7 for the first test’s Q3 and the second’s R7") },
  { NULL },
};

const TailorSettingGroup tailor_form_pair_settings = { N_ ("Persons and Items"), specs };

/* Turns each "Q3=R7" of a list of common items into "R7=Q3". */
void
tailor_form_pair_settings_swap (TailorSettings *settings)
{
  const char *list = tailor_settings_get_text (settings, "common-list");
  g_autoptr (GRegex) pair = g_regex_new ("([^,=]*)=([^,]*)", 0, 0, NULL);
  g_autofree char *swapped =
      list != NULL ? g_regex_replace (pair, list, -1, 0, "\\2=\\1", 0, NULL) : NULL;

  tailor_settings_put (settings, "common-list", swapped);
}
