#include "irt/tailor-simulation.h"

#include <glib/gi18n.h>

#include "core/tailor-variant.h"
#include "irt/tailor-simulation-kernel.h"

/* Persons who share a stream of abilities, and one of answers. */
#define PERSON_BLOCK 256

static const TailorChoice models[] = {
  { "guttman", N_ ("Errorless (Guttman)"), TAILOR_MODEL_GUTTMAN },
  { "rasch", N_ ("Rasch"), TAILOR_MODEL_RASCH },
  { "2pl", N_ ("2PL"), TAILOR_MODEL_2PL },
  { "3pl", N_ ("3PL (Birnbaum)"), TAILOR_MODEL_3PL },
  { "4pl", N_ ("4PL"), TAILOR_MODEL_4PL },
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
    N_ ("The median slope a, with D = 1; unless set, 1 for Rasch and else 1.7"), NULL, 0.05, 20,
    .when = "model=rasch|2pl|3pl|4pl", .advanced = TRUE },
  { "discrimination-spread", TAILOR_SETTING_REAL, N_ ("Spread of discrimination"),
    N_ ("The standard deviation of ln a"), "0.3", 0, 1, .when = "model=2pl|3pl|4pl",
    .advanced = TRUE },
  { "guessing", TAILOR_SETTING_REAL, N_ ("Guessing"), N_ ("The chance c that the least able pass"),
    "0.2", 0, 0.9, .when = "model=3pl|4pl" },
  { "guessing-spread", TAILOR_SETTING_REAL, N_ ("Spread of guessing"),
    N_ ("Each item’s c lies within this of the mean"), "0", 0, 0.45, .when = "model=3pl|4pl",
    .advanced = TRUE },
  { "ceiling", TAILOR_SETTING_REAL, N_ ("Ceiling"), N_ ("The chance d that the ablest pass"),
    "0.95", 0.1, 1, .when = "model=4pl" },
  { "missing-share", TAILOR_SETTING_REAL, N_ ("Missing share"),
    N_ ("Cells that cannot be asked, drawn at random"), "0", 0, 0.99, .advanced = TRUE },
  { NULL },
};

const TailorSettingGroup tailor_simulation_settings = { N_ ("Simulation"), specs };

gboolean
tailor_simulation_init (TailorSimulation *self, const TailorSettings *settings, GError **error)
{
  const TailorModel model = tailor_settings_get_choice (settings, "model");
  const double slope = tailor_settings_get_real (settings, "discrimination");
  const double usual_slope = model == TAILOR_MODEL_RASCH ? 1 : 1.7;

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
  };

  if (model >= TAILOR_MODEL_3PL
      && (self->guessing_spread > self->guessing
          || self->guessing + self->guessing_spread
                 >= (model == TAILOR_MODEL_4PL ? self->ceiling : 1)))
    {
      g_set_error_literal (
          error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
          _ ("Guessing, give or take its spread, must stay at or above 0 and below the ceiling."));
      return FALSE;
    }

  return tailor_answers_check_size (self->n_persons, self->n_items, error);
}

gboolean
tailor_simulation_setting_is_replaced (const TailorSettings *settings, gsize index, gboolean real)
{
  static const char *const of_persons[] = { "persons",    "ability",       "ability-mean",
                                            "ability-sd", "missing-share", NULL };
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

TailorCohort *
tailor_cohort_new_real (const TailorAnswers *answers)
{
  TailorCohort *self = g_atomic_rc_box_new0 (TailorCohort);

  self->answers = tailor_answers_ref (answers);

  return self;
}

TailorCohort *
tailor_cohort_new_simulated (const TailorSimulation *simulation)
{
  TailorCohort *self = g_atomic_rc_box_new0 (TailorCohort);

  self->simulation = *simulation;
  self->answers = tailor_answers_new (simulation->n_persons, simulation->n_items);
  self->abilities = g_new0 (double, simulation->n_persons);
  self->bank = tailor_bank_new (simulation->n_items);

  return self;
}

/* Each parameter has a stream of its own, so models that share a parameter share its values. */
void
tailor_cohort_draw_items (TailorCohort *self, const TailorSeed *seed)
{
  const TailorSimulation *simulation = &self->simulation;
  TailorRandom difficulties, slopes, guesses;

  tailor_random_init (&difficulties, seed, TAILOR_PURPOSE_ITEMS, 0);
  tailor_random_init (&slopes, seed, TAILOR_PURPOSE_ITEMS, 1);
  tailor_random_init (&guesses, seed, TAILOR_PURPOSE_ITEMS, 2);
  for (gsize j = 0; j < simulation->n_items; j++)
    {
      TailorItem *item = &self->bank->items[j];

      item->b = tailor_distribution_draw (&simulation->difficulty, &difficulties);
      item->a = simulation->model == TAILOR_MODEL_GUTTMAN ? INFINITY : simulation->slope;
      item->c = 0;
      item->d = simulation->model == TAILOR_MODEL_4PL ? simulation->ceiling : 1;
      if (simulation->model >= TAILOR_MODEL_2PL)
        item->a *= exp (simulation->slope_spread * tailor_random_normal (&slopes));
      if (simulation->model >= TAILOR_MODEL_3PL)
        item->c = simulation->guessing
                  + simulation->guessing_spread * (2 * tailor_random_uniform (&guesses) - 1);
    }
}

typedef struct
{
  TailorCohort *cohort;
  const TailorSeed *seed;
} Draw;

static guint64
draw_present (gsize n_items, double missing, TailorRandom *random)
{
  guint64 present = G_MAXUINT64 >> (64 - n_items);

  for (gsize j = 0; missing > 0 && j < n_items; j++)
    present ^= (guint64) (tailor_random_uniform (random) < missing) << j;

  return present;
}

static void
draw_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Draw *draw = user_data;
  const TailorCohort *self = draw->cohort;
  const TailorSimulation *simulation = &self->simulation;
  TailorRespondKernel *respond = TAILOR_KERNEL_SELECT (tailor_respond, tailor_isa_get ());
  TailorRandom abilities, answers, gaps;

  tailor_random_init (&abilities, draw->seed, TAILOR_PURPOSE_ABILITY, first);
  tailor_random_init (&answers, draw->seed, TAILOR_PURPOSE_ANSWERS, first);
  tailor_random_init (&gaps, draw->seed, TAILOR_PURPOSE_ANSWERS, first + 1);
  for (gsize i = first; i < end; i++)
    {
      self->abilities[i] = tailor_distribution_draw (&simulation->ability, &abilities);
      for (gsize w = 0; w < self->answers->stride; w++)
        {
          const gsize n = MIN (64, simulation->n_items - 64 * w);
          const guint64 passed =
              respond (self->bank->items + 64 * w, n, self->abilities[i],
                       simulation->model == TAILOR_MODEL_GUTTMAN ? NULL : &answers);
          const guint64 present = draw_present (n, simulation->missing, &gaps);

          tailor_answers_right_row (self->answers, i)[w] = present & passed;
          tailor_answers_wrong_row (self->answers, i)[w] = present & ~passed;
        }
    }
}

void
tailor_cohort_draw_persons (TailorCohort *self, const TailorSeed *seed, TailorContext *context)
{
  tailor_parallel_for (context, self->simulation.n_persons, PERSON_BLOCK, draw_block,
                       &(Draw){ self, seed });
}

TailorCohort *
tailor_cohort_simulate (const TailorSimulation *simulation,
                        const TailorSeed *seed,
                        TailorContext *context)
{
  TailorCohort *self = tailor_cohort_new_simulated (simulation);

  tailor_cohort_draw_items (self, seed);
  tailor_cohort_draw_persons (self, seed, context);
  tailor_answers_ensure_labels (self->answers);
  self->bank->labels = tailor_labels_ref (self->answers->item_labels);

  return self;
}

void
tailor_cohort_find_design (TailorCohort *self)
{
  if (tailor_answers_count (self->answers) == self->answers->n_persons * self->answers->n_items)
    return;

  self->design = tailor_booklets_find (self->answers);
  if (self->design->kind == TAILOR_DESIGN_COMPLETE && self->design->n_linked_sets <= 1)
    g_clear_pointer (&self->design, tailor_booklets_free);
}

gboolean
tailor_cohort_is_unlinked (const TailorCohort *self)
{
  return self->design != NULL && self->design->n_linked_sets > 1;
}

void
tailor_cohort_get_positions (const TailorCohort *self, double *positions)
{
  const TailorAnswers *answers = self->answers;

  if (self->positions != NULL)
    memcpy (positions, self->positions, (answers->n_persons + answers->n_items) * sizeof (double));
  else if (self->abilities != NULL)
    {
      memcpy (positions, self->abilities, answers->n_persons * sizeof (double));
      for (gsize j = 0; j < answers->n_items; j++)
        positions[answers->n_persons + j] = tailor_item_position (&self->bank->items[j]);
    }
  else
    {
      g_autoptr (TailorAnswers) by_item = tailor_answers_transpose (answers);

      tailor_answers_get_shares (answers, TAILOR_RIGHT, positions);
      tailor_answers_get_shares (by_item, TAILOR_WRONG, positions + answers->n_persons);
    }
}

TailorCohort *
tailor_cohort_ref (const TailorCohort *self)
{
  return g_atomic_rc_box_acquire ((TailorCohort *) self);
}

static void
cohort_clear (gpointer data)
{
  TailorCohort *self = data;

  g_clear_pointer (&self->answers, tailor_answers_unref);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_free (self->abilities);
  g_clear_pointer (&self->design, tailor_booklets_free);
  g_free (self->positions);
  g_free (self->held_out);
  g_clear_pointer (&self->with_held_out, tailor_answers_unref);
}

void
tailor_cohort_unref (TailorCohort *self)
{
  g_atomic_rc_box_release_full (self, cohort_clear);
}

GVariant *
tailor_cohort_to_variant (const TailorCohort *self)
{
  const gsize n_persons = self->answers->n_persons, n_items = self->answers->n_items;
  GVariantDict members;

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "answers", tailor_answers_to_variant (self->answers));
  if (self->positions != NULL)
    g_variant_dict_insert_value (
        &members, "positions",
        tailor_variant_new_bytes (self->positions, (n_persons + n_items) * sizeof (double)));
  if (self->bank != NULL)
    {
      g_variant_dict_insert_value (&members, "true-items", tailor_bank_to_variant (self->bank));
      g_variant_dict_insert_value (
          &members, "abilities",
          tailor_variant_new_bytes (self->abilities, n_persons * sizeof (double)));
      g_variant_dict_insert (&members, "model", "u", (guint32) self->simulation.model);
    }

  return g_variant_dict_end (&members);
}

/* Returns: (transfer full): the member @key, or NULL unless it is there and has @n numbers. */
static double *
read_numbers (GVariant *members, const char *key, gsize n)
{
  g_autofree double *numbers = g_new (double, n);

  return tailor_variant_read_member (members, key, numbers, n, sizeof (double))
             ? g_steal_pointer (&numbers)
             : NULL;
}

TailorCohort *
tailor_cohort_new_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorCohort) self = g_atomic_rc_box_new0 (TailorCohort);
  g_autoptr (GVariant) answers = NULL;
  g_autoptr (GVariant) bank = NULL;
  gsize n_persons, n_items;
  guint32 model;

  if (!g_variant_is_of_type (variant, G_VARIANT_TYPE_VARDICT)
      || (answers = g_variant_lookup_value (variant, "answers", NULL)) == NULL)
    return tailor_variant_damaged (error);
  if ((self->answers = tailor_answers_new_from_variant (answers, error)) == NULL)
    return NULL;

  n_persons = self->answers->n_persons;
  n_items = self->answers->n_items;
  self->positions = read_numbers (variant, "positions", n_persons + n_items);
  if ((bank = g_variant_lookup_value (variant, "true-items", NULL)) == NULL)
    {
      tailor_cohort_find_design (self);
      return g_steal_pointer (&self);
    }
  if ((self->bank = tailor_bank_new_from_variant (bank, error)) == NULL)
    return NULL;

  self->abilities = read_numbers (variant, "abilities", n_persons);
  if (self->abilities == NULL || self->bank->n_items != n_items
      || !g_variant_lookup (variant, "model", "u", &model) || model > TAILOR_MODEL_4PL)
    return tailor_variant_damaged (error);
  self->simulation = (TailorSimulation){ model, n_persons, n_items };

  return g_steal_pointer (&self);
}
