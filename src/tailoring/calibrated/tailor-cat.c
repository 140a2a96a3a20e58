/* The method `cat`: the conventional computerised adaptive test, on calibrated items. */

#include <glib/gi18n.h>

#include "tailoring/calibrated/tailor-calibrated-test.h"
#include "tailoring/calibrated/tailor-preparation.h"
#include "tailoring/calibrated/tailor-shortlist.h"

#define MAX_WORDS (TAILOR_MAX_ITEMS / 64 + 1)

/* Where the user sets no stop, a test has at most half the items, within these bounds. */
#define SHORTEST_CAP 10
#define LONGEST_CAP 50

typedef enum
{
  SELECT_INFORMATION,
  SELECT_DIFFICULTY,
  SELECT_RANDOM,
} Selection;

typedef struct
{
  TailorCalibratedTest test;
  Selection selection;
  guint32 n_candidates; /* The item is drawn from this many of the best. */

  /* For the present run. */
  TailorChooseKernel *choose;
  TailorImplyKernel *imply;
  gboolean has_shortlists;
  TailorShortlist *shortlists[TAILOR_MAX_FOLDS]; /* Each made when it is first needed. */
} Cat;

static const TailorChoice selections[] = {
  { "information", N_ ("Maximum information"), SELECT_INFORMATION },
  { "difficulty", N_ ("Nearest difficulty"), SELECT_DIFFICULTY },
  { "random", N_ ("At random"), SELECT_RANDOM },
  { NULL },
};

static const TailorChoice estimators[] = {
  { "eap", N_ ("Posterior mean (EAP)"), TAILOR_ABILITY_EAP },
  { "map", N_ ("Posterior mode (MAP)"), TAILOR_ABILITY_MAP },
  { "ml", N_ ("Maximum likelihood (ML)"), TAILOR_ABILITY_ML },
  { "wle", N_ ("Weighted likelihood (WLE)"), TAILOR_ABILITY_WLE },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "selection", TAILOR_SETTING_CHOICE, N_ ("Item selection"), N_ ("How the next item is picked"),
    "information", .choices = selections, .when = "method=cat" },
  { "estimator", TAILOR_SETTING_CHOICE, N_ ("Estimator"), N_ ("How ability is estimated"), "eap",
    .choices = estimators, .when = "method=cat" },
  { "randomesque", TAILOR_SETTING_INTEGER, N_ ("Randomesque choice"),
    N_ ("Draw the next item from this many of the best"), "1", 1, 50, .when = "method=cat",
    .advanced = TRUE },
  { NULL },
};

static const TailorSettingGroup group = { N_ ("Calibrated Adaptive Test"), specs };

static gsize
cat_get_usual_length (gsize n_items)
{
  return CLAMP (n_items / 2, SHORTEST_CAP, LONGEST_CAP);
}

static TailorPrecalibration *
cat_prepare (const TailorSettings *settings,
             const TailorCohort *cohort,
             const TailorBank *bank,
             const TailorSeed *seed,
             TailorContext *context,
             GError **error)
{
  const TailorPreparation preparation = { .cohort = cohort, .bank = bank, .seed = seed };

  return tailor_preparation_run (&preparation, context, error);
}

static TailorMethod *
cat_create (const TailorSettings *settings, const TailorRunState *state)
{
  Cat *self = g_new0 (Cat, 1);

  tailor_calibrated_test_init (&self->test, settings, state,
                               tailor_settings_get_choice (settings, "estimator"));
  self->selection = tailor_settings_get_choice (settings, "selection");
  self->n_candidates = tailor_settings_get_integer (settings, "randomesque");

  return &self->test.parent;
}

static void
cat_destroy (TailorMethod *method)
{
  Cat *self = (Cat *) method;

  for (gsize fold = 0; fold < TAILOR_MAX_FOLDS; fold++)
    tailor_shortlist_free (self->shortlists[fold]);
  tailor_calibrated_test_clear (&self->test);
  g_free (self);
}

static void
fill_shortlists (Cat *self)
{
  const TailorRunState *state = self->test.parent.state;
  const TailorPrecalibration *precalibration = state->precalibration;
  const gsize length = MIN (state->rules.max_length, state->n_items / 2);
  const gsize n_choices = state->max_persons * length / precalibration->n_folds;

  self->has_shortlists = self->selection == SELECT_INFORMATION && !self->test.tables.errorless
                         && tailor_shortlist_pays (state->n_items, n_choices);
  for (gsize fold = 0; self->has_shortlists && fold < precalibration->n_folds; fold++)
    {
      if (self->shortlists[fold] == NULL)
        self->shortlists[fold] = tailor_shortlist_new ();
      tailor_shortlist_fill (self->shortlists[fold], precalibration->banks[fold],
                             precalibration->origin, precalibration->unit, state->context);
    }
}

static void
cat_start (TailorMethod *method)
{
  Cat *self = (Cat *) method;
  const TailorIsa isa = tailor_isa_get ();

  tailor_calibrated_test_start (method);
  if (self->test.tables.errorless || self->selection == SELECT_DIFFICULTY)
    self->choose = TAILOR_KERNEL_SELECT (tailor_choose_nearest, isa);
  else
    self->choose = TAILOR_KERNEL_SELECT (tailor_choose_informative, isa);
  self->imply = TAILOR_KERNEL_SELECT (tailor_imply_answers, isa);
  fill_shortlists (self);
}

/* The ability that halves the chances within an errorless person's @range. The prior is Student's t
 * with 2 degrees of freedom, which is bell-shaped and has a distribution function that is easy to
 * invert: F(z) = ½ + z / 2 √(2 + z²). */
static float
bisect (const TailorPrecalibration *precalibration, TailorAbilityRange range)
{
  const double low = (range.low - precalibration->origin) / precalibration->unit;
  const double high = (range.high - precalibration->origin) / precalibration->unit;
  /* 2 F - 1, halfway between its values at the two ends. */
  const double middle = low / sqrt (2 + low * low) / 2 + high / sqrt (2 + high * high) / 2;

  return precalibration->origin + precalibration->unit * middle * sqrt (2 / (1 - middle * middle));
}

static gssize
find_best (const Cat *self, gsize person, const guint64 *open)
{
  const TailorCalibratedTest *test = &self->test;
  const gsize fold = test->folds[person];
  const float theta = test->tables.errorless
                          ? bisect (test->parent.state->precalibration, test->ranges[person])
                          : test->thetas[person];
  const gssize listed =
      self->has_shortlists ? tailor_shortlist_choose (self->shortlists[fold], open, theta) : -1;

  if (listed >= 0)
    return listed;

  return self->choose (tailor_fold_tables_get_items (&test->tables, fold), test->tables.n_items,
                       open, theta);
}

/* Returns -1 where no item is @open, which it may change. */
static gssize
choose_item (const Cat *self, gsize person, guint64 *open)
{
  const TailorRunState *state = self->test.parent.state;
  TailorRandom random;
  guint32 n_better;
  gsize n_open;

  if (self->selection != SELECT_RANDOM && self->n_candidates == 1)
    return find_best (self, person, open);

  n_open = tailor_bits_count (open, state->stride);
  if (n_open == 0)
    return -1;

  tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_SELECTION,
                      (guint64) state->n_asked[person] << 32 | person);
  if (self->selection == SELECT_RANDOM)
    return (gssize) tailor_bits_find (open, tailor_random_below (&random, n_open));

  /* Randomesque choice: pass over a random number of the best items. */
  n_better = tailor_random_below (&random, MIN (n_open, self->n_candidates));
  for (guint32 k = 0; k < n_better; k++)
    tailor_bits_clear (open, find_best (self, person, open));

  return find_best (self, person, open);
}

/* Fills the row @open with the eligible items that can tell something about @person: those that
 * have parameters and, if errorless, whose answer does not follow from the person's others. */
static void
find_open (const Cat *self, gsize person, guint64 *open)
{
  const TailorCalibratedTest *test = &self->test;
  const gsize stride = test->tables.stride;
  const guint64 *eligible = tailor_run_state_get_eligible (test->parent.state, person);
  const guint64 *usable = tailor_fold_tables_get_usable (&test->tables, test->folds[person]);
  guint64 right[MAX_WORDS], wrong[MAX_WORDS];

  for (gsize w = 0; w < stride; w++)
    open[w] = eligible[w] & usable[w];
  if (!test->tables.errorless)
    return;

  tailor_implication_find_row (&test->implication, self->imply, person, right, wrong);
  for (gsize w = 0; w < stride; w++)
    open[w] &= ~(right[w] | wrong[w]);
}

static gsize
cat_select (TailorMethod *method, const guint32 *persons, gsize n, TailorResponse *questions)
{
  const Cat *self = (Cat *) method;
  gsize n_questions = 0;

  for (gsize k = 0; k < n; k++)
    {
      const guint32 person = persons[k];
      guint64 open[MAX_WORDS];
      gssize item;

      if (tailor_run_state_stops (method->state, person, self->test.errors[person])
          || !tailor_run_state_has_eligible (method->state, person))
        continue;

      find_open (self, person, open);
      item = choose_item (self, person, open);
      if (item >= 0)
        questions[n_questions++] = (TailorResponse){ person, item };
    }

  return n_questions;
}

static void
cat_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  const Cat *self = (Cat *) method;
  const TailorAnswers *relations = estimates->relations;

  tailor_calibrated_test_estimate (method, estimates);
  for (gsize i = 0; self->test.tables.errorless && i < method->state->n_persons; i++)
    if (tailor_answers_count_right (relations, i) + tailor_answers_count_wrong (relations, i)
        == relations->n_items)
      estimates->stops[i] = TAILOR_STOP_SETTLED;
}

const TailorMethodClass tailor_cat_method = {
  .name = "cat",
  .style = { .label = N_ ("Calibrated adaptive"),
             .score_title = N_ ("Ability or difficulty"),
             .score_digits = 2,
             .series = 3 },
  .traits = TAILOR_METHOD_ADAPTS | TAILOR_METHOD_ESTIMATES_ABILITY | TAILOR_METHOD_KNOWS_ITEMS
            | TAILOR_METHOD_TAKES_TRUE_ITEMS | TAILOR_METHOD_STOPS_AT_PRECISION
            | TAILOR_METHOD_PREDICTS_ANSWERS | TAILOR_METHOD_CAPS_EXPOSURE,
  .settings = &group,
  .prepare = cat_prepare,
  .get_usual_length = cat_get_usual_length,
  .estimate_seconds = tailor_calibrated_test_estimate_seconds,
  .estimate_bytes = tailor_calibrated_test_estimate_bytes,
  .create = cat_create,
  .destroy = cat_destroy,
  .start = cat_start,
  .add_persons = tailor_calibrated_test_add_persons,
  .select = cat_select,
  .record = tailor_calibrated_test_record,
  .treats_persons_apart = TRUE,
  .count_filled = tailor_calibrated_test_count_filled,
  .observe = tailor_calibrated_test_observe,
  .estimate = cat_estimate,
  .check_state = tailor_implication_check_state,
  .relate = tailor_implication_relate,
};
