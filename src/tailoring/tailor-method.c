#include "tailoring/tailor-method.h"

#include <glib/gi18n.h>

#include "assembly/tailor-blueprint.h"
#include "core/tailor-kernel.h"
#include "irt/abilities/tailor-dimensions.h"
#include "tailor-registry.h"
#include "tailoring/tailor-cut.h"

/* The responses that a person gives before a test stops by itself, roughly. */
#define TYPICAL_LENGTH 25

/* Where the user sets no stop. The precision is a reliability of .91. */
#define USUAL_PRECISION 0.3
#define USUAL_FORM_LENGTH 20
/* Someone who is just at the cut is never decided, so even a test for a decision ends here. */
#define USUAL_DECIDING_LENGTH 100

#define DECLARE(name) extern const TailorMethodClass tailor_##name##_method;
TAILOR_EACH_METHOD (DECLARE)

#define ADDRESS(name) &tailor_##name##_method,
static const TailorMethodClass *const classes[] = { TAILOR_EACH_METHOD (ADDRESS) NULL };

/* These follow from the classes, and are filled in by describe_classes(). */
static TailorChoice choices[G_N_ELEMENTS (classes)];
static char when_precise[32 * G_N_ELEMENTS (classes)];
static char when_predicting[32 * G_N_ELEMENTS (classes)];
static char when_capped[32 * G_N_ELEMENTS (classes)];
static char when_learning[32 * G_N_ELEMENTS (classes)];
static TailorSettingSpec dimensions_specs[2];
static TailorSettingGroup dimensions_group;

static const TailorChoice arrivals[] = {
  { "together", N_ ("Together, in rounds"), FALSE },
  { "one-by-one", N_ ("One by one"), TRUE },
  { NULL },
};

static const TailorChoice decision_rules[] = {
  { "chance", N_ ("Chance of passing"), TAILOR_DECIDE_BY_CHANCE },
  { "sprt", N_ ("Likelihood ratio (SPRT)"), TAILOR_DECIDE_BY_SPRT },
  { "interval", N_ ("Confidence interval"), TAILOR_DECIDE_BY_INTERVAL },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "method", TAILOR_SETTING_CHOICE, N_ ("Method"), N_ ("How each person’s items are chosen"),
    "tailor", .choices = choices },
  { "length", TAILOR_SETTING_INTEGER, N_ ("Length"),
    N_ ("The most that a person is asked; unless set, the method decides"), NULL, 1,
    TAILOR_MAX_ITEMS },
  { "precision", TAILOR_SETTING_REAL, N_ ("Precision"),
    N_ ("Stop a person’s test at this standard error of ability"), NULL, 0.01, 2,
    .when = when_precise },
  { "bank", TAILOR_SETTING_FILE, N_ ("Item bank"),
    N_ ("Known item parameters, for the calibrated methods and as a simulation’s items"),
    .advanced = TRUE },
  { "prior-bank", TAILOR_SETTING_FILE, N_ ("Prior item bank"),
    N_ ("What is believed of the items beforehand, as from an earlier class"),
    .when = when_learning, .advanced = TRUE },
  { "arrival", TAILOR_SETTING_CHOICE, N_ ("Arrival"),
    N_ ("Whether all are tested at once, or each finishes before the next begins"), "together",
    .choices = arrivals, .advanced = TRUE },
  { "confidence", TAILOR_SETTING_REAL, N_ ("Confidence"),
    N_ ("An answer counts as implied once it is predicted with this probability"), "0.9", 0.5,
    0.9999, .when = when_predicting, .advanced = TRUE },
  { "min-length", TAILOR_SETTING_INTEGER, N_ ("Minimum length"),
    N_ ("Neither precision nor a decision stops a test before this many answers"), "5", 1,
    TAILOR_MAX_ITEMS, .when = when_precise, .advanced = TRUE },
  { "max-exposure", TAILOR_SETTING_REAL, N_ ("Exposure cap"),
    N_ ("The largest share of persons who may see one item"), "1", 0.001, 1, .when = when_capped,
    .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Method"), specs };

static const TailorSettingSpec decision_specs[] = {
  { "certainty", TAILOR_SETTING_REAL, N_ ("Certainty"),
    N_ ("With a cut, a test stops once its decision is this sure; at 1 it never stops for that"),
    "0.95", 0.51, 1, .when = when_precise, .advanced = TRUE },
  { "decision-rule", TAILOR_SETTING_CHOICE, N_ ("Decision rule"),
    N_ ("With a cut, how the certainty of a decision is judged"), "chance",
    .choices = decision_rules, .when = when_precise, .advanced = TRUE },
  { "indifference", TAILOR_SETTING_REAL, N_ ("Indifference region"),
    N_ ("The SPRT compares the abilities this many standard deviations above and below the cut"),
    "0.2", 0.01, 2, .when = "decision-rule=sprt", .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup decision_group = { N_ ("Pass or Fail"), decision_specs };

/* Writes a setting's `when`, such as "method=bayes|cat", for the methods that have @trait. */
static void
write_condition (char *condition, gsize size, TailorMethodTraits trait)
{
  for (gsize i = 0; classes[i] != NULL; i++)
    if (classes[i]->traits & trait)
      {
        g_strlcat (condition, condition[0] == '\0' ? "method=" : "|", size);
        g_strlcat (condition, classes[i]->name, size);
      }
}

static gpointer
describe_classes (gpointer unused)
{
  for (gsize i = 0; classes[i] != NULL; i++)
    choices[i] = (TailorChoice){ classes[i]->name, classes[i]->style.label };
  write_condition (when_precise, sizeof when_precise, TAILOR_METHOD_STOPS_AT_PRECISION);
  write_condition (when_predicting, sizeof when_predicting, TAILOR_METHOD_PREDICTS_ANSWERS);
  write_condition (when_capped, sizeof when_capped, TAILOR_METHOD_CAPS_EXPOSURE);
  write_condition (when_learning, sizeof when_learning, TAILOR_METHOD_LEARNS_BANK);
  /* The methods that predict answers are those that have an item model. */
  dimensions_specs[0] = tailor_dimensions_settings.specs[0];
  dimensions_specs[0].when = when_predicting;
  dimensions_group = tailor_dimensions_settings;
  dimensions_group.specs = dimensions_specs;

  return NULL;
}

void
tailor_method_declare_settings (TailorSettings *settings)
{
  static GOnce described = G_ONCE_INIT;

  g_once (&described, describe_classes, NULL);
  tailor_settings_add_group (settings, &group);
  for (gsize i = 0; classes[i] != NULL; i++)
    if (classes[i]->settings != NULL)
      tailor_settings_add_group (settings, classes[i]->settings);
  tailor_settings_add_group (settings, &dimensions_group);
  tailor_settings_add_group (settings, &tailor_cut_settings);
  tailor_settings_add_group (settings, &decision_group);
  tailor_settings_add_group (settings, &tailor_blueprint_settings);
}

const TailorMethodClass *const *
tailor_method_list (void)
{
  return classes;
}

const TailorMethodClass *
tailor_method_find (const char *name)
{
  for (gsize i = 0; classes[i] != NULL; i++)
    if (g_str_equal (classes[i]->name, name))
      return classes[i];

  return NULL;
}

gboolean
tailor_method_has_traits (const char *name, TailorMethodTraits traits)
{
  const TailorMethodClass *klass = tailor_method_find (name);

  return klass != NULL && (klass->traits & traits) == traits;
}

const TailorMethodClass *
tailor_method_find_by_traits (TailorMethodTraits traits)
{
  for (gsize i = 0; classes[i] != NULL; i++)
    if ((classes[i]->traits & traits) == traits)
      return classes[i];

  g_assert_not_reached ();
}

const TailorMethodClass *
tailor_method_from_settings (const TailorSettings *settings)
{
  const TailorMethodClass *klass =
      tailor_method_find (tailor_settings_get_chosen (settings, "method")->name);

  return klass->get_variant != NULL ? klass->get_variant (settings) : klass;
}

TailorMethodTraits
tailor_method_get_traits (const TailorSettings *settings)
{
  return tailor_method_from_settings (settings)->traits;
}

gboolean
tailor_method_is_on_bank (const TailorSettings *settings)
{
  return tailor_method_get_traits (settings) & TAILOR_METHOD_KNOWS_ITEMS
         && tailor_settings_is_given (settings, "bank");
}

gboolean
tailor_method_is_one_by_one (const TailorSettings *settings)
{
  return tailor_settings_get_choice (settings, "arrival");
}

TailorStopRules
tailor_method_get_stop_rules (const TailorSettings *settings, gsize n_items)
{
  const TailorMethodClass *klass = tailor_method_from_settings (settings);
  gsize length = tailor_settings_get_integer (settings, "length");
  TailorStopRules rules = tailor_stop_rules_none (n_items);

  rules.cut = ceil (tailor_settings_get_real (settings, "cut"));
  if (klass->traits & TAILOR_METHOD_STOPS_AT_PRECISION)
    {
      rules.min_length = tailor_settings_get_integer (settings, "min-length");
      rules.precision = tailor_settings_get_real (settings, "precision");
      if (tailor_cut_is_given (settings))
        {
          rules.certainty = tailor_settings_get_real (settings, "certainty");
          rules.decision_rule = tailor_settings_get_choice (settings, "decision-rule");
          rules.indifference = tailor_settings_get_real (settings, "indifference");
        }
      if (length == 0 && isnan (rules.precision) && rules.certainty < 1)
        length = MAX (USUAL_DECIDING_LENGTH, rules.min_length);
      rules.is_usual = length == 0 && isnan (rules.precision);
    }
  if (length == 0 && isnan (rules.precision) && klass->get_usual_length != NULL)
    length = MAX (klass->get_usual_length (n_items), rules.min_length);
  if (length > 0)
    rules.max_length = MIN (length, n_items);
  if (rules.is_usual)
    rules.precision = USUAL_PRECISION;

  return rules;
}

gsize
tailor_method_get_usual_form_length (gsize n_items)
{
  return MIN (USUAL_FORM_LENGTH, (n_items + 1) / 2);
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
  const TailorMethodClass *klass = tailor_method_find (name);

  return klass != NULL ? _ (klass->style.label) : name;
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
  const double length = MIN (given > 0 ? given : TYPICAL_LENGTH, n_items);

  return cost * tailor_isa_get_slowness () * n_persons * length * (2.5e-7 + 8e-10 * n_items);
}
