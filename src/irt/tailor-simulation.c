#include "irt/tailor-simulation.h"

#include <glib/gi18n.h>

/* The models in which items have slopes, and those in which the slopes differ. */
#define WITH_SLOPES "model=rasch|2pl|3pl|4pl|pcm|gpcm|grm"
#define WITH_OWN_SLOPES "model=2pl|3pl|4pl|gpcm|grm"
#define WITH_POINTS "model=pcm|gpcm|grm"
#define FROM_2_TO_12 "2|3|4|5|6|7|8|9|10|11|12"

static const TailorChoice models[] = {
  { "guttman", N_ ("Errorless (Guttman)"), TAILOR_MODEL_GUTTMAN },
  { "rasch", N_ ("Rasch"), TAILOR_MODEL_RASCH },
  { "2pl", N_ ("With slopes (2PL)"), TAILOR_MODEL_2PL },
  { "3pl", N_ ("With guessing (3PL)"), TAILOR_MODEL_3PL },
  { "4pl", N_ ("With slips (4PL)"), TAILOR_MODEL_4PL },
  { "pcm", N_ ("Partial credit"), TAILOR_MODEL_PCM },
  { "gpcm", N_ ("Generalised partial credit"), TAILOR_MODEL_GPCM },
  { "grm", N_ ("Graded response"), TAILOR_MODEL_GRM },
  { NULL },
};

static const TailorChoice shapes[] = {
  { "normal", N_ ("Normal"), TAILOR_SHAPE_NORMAL },
  { "uniform", N_ ("Uniform"), TAILOR_SHAPE_UNIFORM },
  { "skewed", N_ ("Skewed right"), TAILOR_SHAPE_SKEWED },
  { "skewed-left", N_ ("Skewed left"), TAILOR_SHAPE_SKEWED_LEFT },
  { "two-humped", N_ ("Two-humped"), TAILOR_SHAPE_TWO_HUMPED },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "model", TAILOR_SETTING_CHOICE, N_ ("Model"), N_ ("How simulated persons answer"), "guttman",
    .choices = models },
  { "persons", TAILOR_SETTING_INTEGER, N_ ("Persons"), N_ ("How many take the test"), "40", 1,
    TAILOR_MAX_PERSONS },
  { "items", TAILOR_SETTING_INTEGER, N_ ("Items"), N_ ("How many could be asked"), "40", 1,
    TAILOR_MAX_ITEMS },
  { "ability", TAILOR_SETTING_CHOICE, N_ ("Abilities"), N_ ("The shape of their distribution"),
    "normal", .choices = shapes, .advanced = TRUE },
  { "ability-mean", TAILOR_SETTING_REAL, N_ ("Mean ability"), N_ ("Where the persons are centred"),
    "0", -10, 10, .advanced = TRUE },
  { "ability-sd", TAILOR_SETTING_REAL, N_ ("Spread of ability"), N_ ("Its standard deviation"), "1",
    0.01, 10, .advanced = TRUE },
  { "difficulty", TAILOR_SETTING_CHOICE, N_ ("Difficulties"),
    N_ ("The shape of the distribution of b"), "normal", .choices = shapes, .advanced = TRUE },
  { "difficulty-mean", TAILOR_SETTING_REAL, N_ ("Mean difficulty"),
    N_ ("Where the items are centred"), "0", -10, 10, .advanced = TRUE },
  { "difficulty-sd", TAILOR_SETTING_REAL, N_ ("Spread of difficulty"),
    N_ ("Its standard deviation"), "1", 0, 10, .advanced = TRUE },
  { "discrimination", TAILOR_SETTING_REAL, N_ ("Discrimination"),
    N_ ("The median slope a, with D = 1; unless set, 1 for Rasch and partial credit, and else 1.7"),
    NULL, 0.05, 20, .when = WITH_SLOPES, .advanced = TRUE },
  { "discrimination-spread", TAILOR_SETTING_REAL, N_ ("Spread of discrimination"),
    N_ ("The standard deviation of ln a"), "0.3", 0, 1, .when = WITH_OWN_SLOPES, .advanced = TRUE },
  { "guessing", TAILOR_SETTING_REAL, N_ ("Guessing"), N_ ("The chance c that the least able pass"),
    "0.2", 0, 0.9, .when = "model=3pl|4pl" },
  { "guessing-spread", TAILOR_SETTING_REAL, N_ ("Spread of guessing"),
    N_ ("Each item’s c lies within this of the mean"), "0", 0, 0.45, .when = "model=3pl|4pl",
    .advanced = TRUE },
  { "ceiling", TAILOR_SETTING_REAL, N_ ("Ceiling"), N_ ("The chance d that the ablest pass"),
    "0.95", 0.1, 1, .when = "model=4pl" },
  { "categories", TAILOR_SETTING_INTEGER, N_ ("Categories"),
    N_ ("Of an item with partial credit: its full points plus one"), "4", 3, 12,
    .when = WITH_POINTS },
  { "partial-share", TAILOR_SETTING_REAL, N_ ("Share with partial credit"),
    N_ ("The other items are right or wrong"), "1", 0, 1, .when = WITH_POINTS },
  { "areas", TAILOR_SETTING_INTEGER, N_ ("Content areas"),
    N_ ("Equal parts of the test, each with an ability of its own"), "1", 1, 12,
    .when = WITH_SLOPES },
  { "area-correlation", TAILOR_SETTING_REAL, N_ ("Correlation of areas"),
    N_ ("Between the abilities of any two"), "0.6", 0, 1, .when = "areas=" FROM_2_TO_12 },
  { "tell-areas", TAILOR_SETTING_FLAG, N_ ("Tell the methods the areas"),
    N_ ("Give the items the attribute “area”"), "false", .when = "areas=" FROM_2_TO_12 },
  { "passage-length", TAILOR_SETTING_INTEGER, N_ ("Items per passage"),
    N_ ("Neighbouring items that share a text; 1 for none"), "1", 1, 12, .when = WITH_SLOPES,
    .advanced = TRUE },
  { "passage-effect", TAILOR_SETTING_REAL, N_ ("Passage effect"),
    N_ ("The standard deviation of a person’s luck with a passage, in units of ability"), "0.7", 0,
    3, .when = "passage-length=" FROM_2_TO_12, .advanced = TRUE },
  { "tell-passages", TAILOR_SETTING_FLAG, N_ ("Tell the methods the passages"),
    N_ ("Give the items the attribute “passage”"), "false", .when = "passage-length=" FROM_2_TO_12,
    .advanced = TRUE },
  { "slips", TAILOR_SETTING_REAL, N_ ("Careless slips"),
    N_ ("The chance that an answer earns nothing, whatever the person knows"), "0", 0, 0.5,
    .advanced = TRUE },
  { "missing-share", TAILOR_SETTING_REAL, N_ ("Missing share"),
    N_ ("Cells that cannot be asked, drawn at random"), "0", 0, 0.9999, .advanced = TRUE },
  { NULL },
};

const TailorSettingGroup tailor_simulation_settings = { N_ ("Simulation"), specs };

/* Reads the content areas and the passages. */
static gboolean
read_parts (TailorSimulation *self, const TailorSettings *settings, GError **error)
{
  self->n_areas = tailor_settings_get_integer (settings, "areas");
  self->area_correlation = tailor_settings_get_real (settings, "area-correlation");
  self->passage_length = tailor_settings_get_integer (settings, "passage-length");
  self->passage_effect = tailor_settings_get_real (settings, "passage-effect");
  self->tells_areas = self->n_areas > 1 && tailor_settings_get_flag (settings, "tell-areas");
  self->tells_passages =
      self->passage_length > 1 && tailor_settings_get_flag (settings, "tell-passages");

  if (self->n_areas > self->n_items)
    {
      g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
                           _ ("There are more content areas than items."));
      return FALSE;
    }
  if (self->passage_length > 1 && self->n_items > TAILOR_MAX_PASSAGES * self->passage_length)
    {
      g_set_error (
          error, TAILOR_ERROR, TAILOR_ERROR_LIMIT,
          _ ("A simulated test has at most %d passages. Make them longer, or the test shorter."),
          TAILOR_MAX_PASSAGES);
      return FALSE;
    }

  return TRUE;
}

gboolean
tailor_simulation_init (TailorSimulation *self, const TailorSettings *settings, GError **error)
{
  const TailorModel model = tailor_settings_get_choice (settings, "model");
  const double slope = tailor_settings_get_real (settings, "discrimination");
  const double usual_slope = model == TAILOR_MODEL_RASCH || model == TAILOR_MODEL_PCM ? 1 : 1.7;

  *self = (TailorSimulation){
    .model = model,
    .n_persons = tailor_settings_get_integer (settings, "persons"),
    .n_items = tailor_settings_get_integer (settings, "items"),
    .ability = { tailor_settings_get_choice (settings, "ability"),
                 tailor_settings_get_real (settings, "ability-mean"),
                 tailor_settings_get_real (settings, "ability-sd") },
    .difficulty = { tailor_settings_get_choice (settings, "difficulty"),
                    tailor_settings_get_real (settings, "difficulty-mean"),
                    tailor_settings_get_real (settings, "difficulty-sd") },
    .slope = isnan (slope) ? usual_slope : slope,
    .slope_spread = tailor_settings_get_real (settings, "discrimination-spread"),
    .guessing = tailor_settings_get_real (settings, "guessing"),
    .guessing_spread = tailor_settings_get_real (settings, "guessing-spread"),
    .ceiling = tailor_settings_get_real (settings, "ceiling"),
    .missing = tailor_settings_get_real (settings, "missing-share"),
    .slips = tailor_settings_get_real (settings, "slips"),
    .n_categories = tailor_settings_get_integer (settings, "categories"),
    .partial_share = tailor_settings_get_real (settings, "partial-share"),
  };
  if (model != TAILOR_MODEL_GUTTMAN && !read_parts (self, settings, error))
    return FALSE;

  if ((model == TAILOR_MODEL_3PL || model == TAILOR_MODEL_4PL)
      && (self->guessing_spread > self->guessing
          || self->guessing + self->guessing_spread
                 >= (model == TAILOR_MODEL_4PL ? self->ceiling : 1)))
    {
      g_set_error_literal (
          error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
          _ ("Guessing, give or take its spread, must stay at or above 0 and below the ceiling."));
      return FALSE;
    }

  /* With several abilities, a person's standing is found from every item. */
  if (!tailor_simulation_is_sparse (self) || self->n_areas > 1 || self->passage_length > 1)
    return tailor_answers_check_size (self->n_persons, self->n_items, error);

  return tailor_answers_check_count (self->n_persons, self->n_items,
                                     (1 - self->missing) * self->n_persons * self->n_items, error);
}

gboolean
tailor_simulation_setting_is_replaced (const TailorSettings *settings, gsize index, gboolean real)
{
  static const char *const of_persons[] = { "persons",    "ability",       "ability-mean",
                                            "ability-sd", "missing-share", "slips",
                                            NULL };
  const TailorSettingGroup *group;
  const TailorSettingSpec *spec = tailor_settings_get_spec (settings, index, &group);

  return group == &tailor_simulation_settings
         && (real || !g_strv_contains (of_persons, spec->name));
}

/* With mean 0 and variance 1. */
static double
draw_standard (TailorShape shape, TailorRandom *random)
{
  double value = 1;

  switch (shape)
    {
    case TAILOR_SHAPE_UNIFORM:
      return (tailor_random_uniform (random) - 0.5) * sqrt (12);
    case TAILOR_SHAPE_SKEWED:
    case TAILOR_SHAPE_SKEWED_LEFT:
      for (guint i = 0; i < 4; i++)
        value *= tailor_random_uniform (random);
      return (log (value) + 4) / (shape == TAILOR_SHAPE_SKEWED ? -2 : 2);
    case TAILOR_SHAPE_TWO_HUMPED:
      value = tailor_random_below (random, 2) == 0 ? -1.75 : 1.75;
      return (value + tailor_random_normal (random)) / hypot (1.75, 1);
    default:
      return tailor_random_normal (random);
    }
}

double
tailor_distribution_draw (const TailorDistribution *self, TailorRandom *random)
{
  return self->mean + self->sd * draw_standard (self->shape, random);
}
