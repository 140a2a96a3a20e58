#include "tailoring/tailor-method.h"

#include <glib/gi18n.h>

#include "core/tailor-kernel.h"
#include "tailor-registry.h"

/* The responses that a person gives before a test stops by itself, roughly. */
#define USUAL_LENGTH 25

#define DECLARE(name) extern const TailorMethodClass tailor_##name##_method;
TAILOR_EACH_METHOD (DECLARE)

#define ADDRESS(name) &tailor_##name##_method,
static const TailorMethodClass *const classes[] = { TAILOR_EACH_METHOD (ADDRESS) NULL };

static const TailorChoice methods[] = {
  { "tailor", N_ ("TAILOR") },           { "bayes", N_ ("Bayesian") },
  { "cat", N_ ("Calibrated adaptive") }, { "short", N_ ("Best short form") },
  { "fixed", N_ ("Random fixed test") }, { NULL },
};

static const TailorSettingSpec specs[] = {
  { "method", TAILOR_SETTING_CHOICE, N_ ("Method"), N_ ("How each person’s items are chosen"),
    "tailor", .choices = methods },
  { "length", TAILOR_SETTING_INTEGER, N_ ("Length"),
    N_ ("The most that a person is asked; unless set, the method decides"), NULL, 1,
    TAILOR_MAX_ITEMS },
  { "precision", TAILOR_SETTING_REAL, N_ ("Precision"),
    N_ ("Stop a person’s test at this standard error of ability"), NULL, 0.01, 2,
    .when = "method=bayes|cat" },
  { "bank", TAILOR_SETTING_FILE, N_ ("Item bank"),
    N_ ("Known item parameters, for the calibrated methods and as a simulation’s items"),
    .advanced = TRUE },
  { "confidence", TAILOR_SETTING_REAL, N_ ("Confidence"),
    N_ ("An answer counts as implied once it is predicted with this probability"), "0.9", 0.5,
    0.9999, .when = "method=bayes|cat|short", .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Method"), specs };

void
tailor_method_declare_settings (TailorSettings *settings)
{
  tailor_settings_add_group (settings, &group);
  for (gsize i = 0; classes[i] != NULL; i++)
    if (classes[i]->settings != NULL)
      tailor_settings_add_group (settings, classes[i]->settings);
}

const TailorMethodClass *
tailor_method_from_settings (const TailorSettings *settings)
{
  const char *name = tailor_settings_get_chosen (settings, "method")->name;

  for (gsize i = 0; classes[i] != NULL; i++)
    if (g_str_equal (classes[i]->name, name))
      return classes[i];

  g_error ("The method “%s” is not built in", name);
}

TailorMethodTraits
tailor_method_get_traits (const TailorSettings *settings)
{
  const TailorMethodClass *klass = tailor_method_from_settings (settings);

  return klass->traits != NULL ? klass->traits (settings) : 0;
}

TailorSettings *
tailor_method_copy_settings (const TailorSettings *settings)
{
  TailorSettings *copy = tailor_settings_new ();

  tailor_method_declare_settings (copy);
  tailor_settings_merge (copy, settings);

  return copy;
}

const char *
tailor_method_get_label (const char *name)
{
  for (gsize i = 0; methods[i].name != NULL; i++)
    if (g_str_equal (methods[i].name, name))
      return _ (methods[i].label);

  return name;
}

double
tailor_method_estimate_seconds (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  const TailorMethodClass *klass = tailor_method_from_settings (settings);

  return klass->estimate_seconds != NULL ? klass->estimate_seconds (settings, n_persons, n_items)
                                         : 0;
}

double
tailor_method_estimate_adaptive (const TailorSettings *settings,
                                 gsize n_persons,
                                 gsize n_items,
                                 double cost)
{
  const gsize given = tailor_settings_get_integer (settings, "length");
  const double length = MIN (given > 0 ? given : USUAL_LENGTH, n_items);

  return cost * tailor_isa_get_slowness () * n_persons * length * (2.5e-7 + 8e-10 * n_items);
}
