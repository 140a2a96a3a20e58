/* The method `cat`: the computerised adaptive test on calibrated items. With one ability and no cut
 * it is the conventional one. Otherwise it chooses items for the whole test's score or decision. */

#include <glib/gi18n.h>

#include "tailoring/calibrated/tailor-calibrated-test.h"
#include "tailoring/calibrated/tailor-preparation.h"
#include "tailoring/calibrated/tailor-shortlist.h"

#define MAX_WORDS (TAILOR_MAX_ITEMS / 64 + 1)
/* The gains of more items are kept on the heap. */
#define GAINS_ON_STACK 1024

/* Where the user sets no stop, a test has at most half the items, within these bounds. */
#define SHORTEST_CAP 10
#define LONGEST_CAP 50

typedef enum
{
  SELECT_INFORMATION,
  SELECT_DIFFICULTY,
  SELECT_RANDOM,
} Selection;

/* How the best item is found for the persons of a fold. */
typedef enum
{
  BY_KERNEL,      /* By `choose`, at the person's ability. */
  BY_SHORTLIST,   /* The same, but sooner. */
  BY_TABLE,       /* By Fisher's information, where items have thresholds. */
  BY_WHOLE_SCORE, /* By the gains of the forecast. */
} Criterion;

typedef struct
{
  TailorCalibratedTest test;
  Selection selection;
  guint32 n_candidates; /* The item is drawn from this many of the best. */

  /* For the present run. */
  TailorChooseKernel *choose;
  TailorChooseGreatestKernel *choose_greatest;
  /* By person: 1 more than their answers when their decision was found sure enough, or 0. Rounds
   * go on offering them an item, and a forecast is costly. */
  guint32 *decided_at;
  Criterion criteria[TAILOR_MAX_FOLDS];
  TailorShortlist *shortlists[TAILOR_MAX_FOLDS]; /* Each made when it is first needed. */
} Cat;

static const TailorChoice selections[] = {
  { "information", N_ ("Maximum information"), SELECT_INFORMATION },
  { "difficulty", N_ ("Nearest difficulty"), SELECT_DIFFICULTY },
  { "random", N_ ("At random"), SELECT_RANDOM },
  { NULL },
};

static const TailorSettingSpec specs[] = {
  { "selection", TAILOR_SETTING_CHOICE, N_ ("Item selection"), N_ ("How the next item is picked"),
    "information", .choices = selections, .when = "method=cat" },
  { "estimator", TAILOR_SETTING_CHOICE, N_ ("Estimator"), N_ ("How ability is estimated"), "eap",
    .choices = tailor_ability_estimator_choices, .when = "method=cat" },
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
             const TailorRunState *state,
             const TailorCohort *cohort,
             const TailorBank *bank,
             const TailorSeed *seed,
             TailorContext *context,
             GError **error)
{
  const TailorPreparation preparation = {
    .cohort = cohort,
    .bank = bank,
    .seed = seed,
    .n_abilities = tailor_calibrated_test_read_dimensions (
        settings, tailor_settings_get_choice (settings, "estimator")),
    .state = state,
  };

  return tailor_preparation_run (&preparation, context, error);
}

static TailorMethod *
cat_create (const TailorSettings *settings, const TailorRunState *state)
{
  Cat *self = g_new0 (Cat, 1);

  tailor_calibrated_test_init (&self->test, settings, state,
                               tailor_settings_get_choice (settings, "estimator"));
  self->selection = tailor_settings_get_choice (settings, "selection");
  self->decided_at = g_new (guint32, state->max_persons);
  self->n_candidates = tailor_settings_get_integer (settings, "randomesque");

  return &self->test.parent;
}

static void
cat_destroy (TailorMethod *method)
{
  Cat *self = (Cat *) method;

  for (gsize fold = 0; fold < TAILOR_MAX_FOLDS; fold++)
    g_clear_pointer (&self->shortlists[fold], tailor_shortlist_free);
  tailor_calibrated_test_clear (&self->test);
  g_free (self->decided_at);
  g_free (self);
}

/* Under the interval rule the items are those for the score, so one ability needs no forecast. */
static Criterion
choose_criterion (const Cat *self, const TailorFold *fold)
{
  const TailorRunState *state = self->test.parent.state;
  const gsize length = MIN (state->rules.max_length, state->n_items / 2);
  const gsize n_choices = state->max_persons * length / state->precalibration->n_folds;

  if (self->selection != SELECT_INFORMATION || self->test.tables.errorless)
    return BY_KERNEL;
  if (fold->n_abilities > 1
      || (!isnan (state->rules.cut) && state->rules.decision_rule != TAILOR_DECIDE_BY_INTERVAL))
    return BY_WHOLE_SCORE;
  if (fold->has_thresholds)
    return BY_TABLE;

  /* A compact row has few items to judge, and most are not among the best of all. */
  return state->seen->shape == NULL && tailor_shortlist_pays (n_choices) ? BY_SHORTLIST : BY_KERNEL;
}

static void
choose_criteria (Cat *self)
{
  const TailorRunState *state = self->test.parent.state;
  const TailorPrecalibration *precalibration = state->precalibration;

  for (gsize f = 0; f < precalibration->n_folds; f++)
    {
      const TailorFold *fold = &self->test.tables.folds[f];

      self->criteria[f] = choose_criterion (self, fold);
      if (self->criteria[f] != BY_SHORTLIST)
        continue;
      if (self->shortlists[f] == NULL)
        self->shortlists[f] = tailor_shortlist_new (state->n_items);
      tailor_shortlist_fill (self->shortlists[f], fold->items, fold->usable, precalibration->origin,
                             precalibration->unit);
    }
}

/* The open items of a compact row lie far apart, so they are copied side by side, a word at a time.
 * The best of one word is the first of the next. */
G_GNUC_NO_INLINE static gssize
choose_gathered (const Cat *self, const TailorBank *bank, const TailorOpenItems *open, float theta)
{
  _Alignas(64) TailorItemWord word = { 0 };
  guint32 items[64] = { 0 };
  gsize n = 0, w = 0;

  for (guint64 left = open->words[0]; w < open->n_words; n = 1)
    {
      guint64 listed;

      while (n < 64 && w < open->n_words)
        if (left != 0)
          items[n++] = 64 * open->places[w] + tailor_bits_pop (&left);
        else if (++w < open->n_words)
          left = open->words[w];
      for (gsize k = 0; k < n; k++)
        tailor_item_words_set (&word, k, &bank->items[items[k]]);
      listed = G_MAXUINT64 >> (64 - n);
      items[0] = items[self->choose (&word, &(TailorOpenItems){ &listed, NULL, 1 }, theta)];
    }

  return items[0];
}

/* A compact row has at least one item @open. */
static inline gssize
choose_at (const Cat *self, gsize fold, const TailorOpenItems *open, float theta)
{
  if (self->criteria[fold] == BY_SHORTLIST)
    return tailor_shortlist_choose (self->shortlists[fold], open, theta);
  if (open->places != NULL)
    return choose_gathered (self, self->test.tables.folds[fold].reduced, open, theta);

  return self->choose (self->test.tables.folds[fold].items, open, theta);
}

static gssize
choose_at_node (gpointer user_data,
                gsize fold,
                gsize n_answers,
                const TailorOpenItems *open,
                float mean)
{
  const Cat *self = user_data;
  const float origin = self->test.parent.state->precalibration->origin;
  const float unit = self->test.parent.state->precalibration->unit;

  return self->criteria[fold] != BY_WHOLE_SCORE ? choose_at (self, fold, open, origin + unit * mean)
                                                : -1;
}

static void
cat_start (TailorMethod *method)
{
  Cat *self = (Cat *) method;
  const TailorIsa isa = tailor_isa_get ();
  const gboolean is_determined = self->selection != SELECT_RANDOM && self->n_candidates == 1
                                 && self->test.estimator == TAILOR_ABILITY_EAP;

  tailor_calibrated_test_start (&self->test);
  if (self->test.tables.errorless || self->selection == SELECT_DIFFICULTY)
    self->choose = TAILOR_KERNEL_SELECT (tailor_choose_nearest, isa);
  else
    self->choose = TAILOR_KERNEL_SELECT (tailor_choose_informative, isa);
  self->choose_greatest = TAILOR_KERNEL_SELECT (tailor_choose_greatest, isa);
  memset (self->decided_at, 0, method->state->max_persons * sizeof (guint32));
  choose_criteria (self);
  tailor_calibrated_test_grow_trees (&self->test, is_determined ? choose_at_node : NULL);
}

/* With errorless items, the ability that a question should be aimed at. One answer at the cut
 * settles the decision. */
static float
aim_in_range (const Cat *self, gsize person)
{
  const TailorCalibratedTest *test = &self->test;
  const TailorPrecalibration *precalibration = test->parent.state->precalibration;
  const float cut = precalibration->origin
                    + precalibration->unit
                          * tailor_whole_score_get_cut_standing (
                              tailor_calibrated_test_get_fold (test, person)->whole);

  return test->parent.state->n_asked[person] == 0 && !isnan (cut)
             ? cut
             : tailor_ability_range_bisect (test->ranges[person], precalibration);
}

/* Fills @gains with the Fisher information of the @open items at @person's score. */
static void
find_informations (const Cat *self, gsize person, const TailorOpenItems *open, float *gains)
{
  const TailorRunState *state = self->test.parent.state;
  const TailorFold *fold = tailor_calibrated_test_get_fold (&self->test, person);
  const float theta = self->test.thetas[person];
  const float z = (theta - state->precalibration->origin) / state->precalibration->unit;
  TailorInterpolateKernel *interpolate =
      TAILOR_KERNEL_SELECT (tailor_interpolate_informations, tailor_isa_get ());
  TailorInformKernel *inform = TAILOR_KERNEL_SELECT (tailor_find_informations, tailor_isa_get ());

  if (fold->has_thresholds)
    interpolate (fold->log_informations, state->n_items, open, z, gains);
  else
    inform (fold->items, state->n_items, theta, gains);
}

static gboolean
cat_weigh (TailorMethod *method, gsize person, float *gains)
{
  const Cat *self = (Cat *) method;
  guint64 *usable = tailor_calibrated_test_get_fold (&self->test, person)->usable;

  if (self->selection != SELECT_INFORMATION || self->test.tables.errorless)
    return FALSE;

  if (self->criteria[self->test.folds[person]] == BY_WHOLE_SCORE)
    tailor_calibrated_test_weigh (&self->test, person, NULL, gains);
  else
    find_informations (self, person, &(TailorOpenItems){ usable, NULL, method->state->stride },
                       gains);
  for (gsize w = 0; w < method->state->stride; w++)
    for (guint64 word = ~usable[w]; word != 0;)
      gains[64 * w + tailor_bits_pop (&word)] = 0;

  return TRUE;
}

/* @gains are filled if the criterion needs them. */
static gssize
find_best (const Cat *self, gsize person, const TailorOpenItems *open, const float *gains)
{
  const TailorCalibratedTest *test = &self->test;
  const gsize fold = test->folds[person];
  const float theta = test->tables.errorless ? aim_in_range (self, person) : test->thetas[person];

  if (self->criteria[fold] == BY_TABLE || self->criteria[fold] == BY_WHOLE_SCORE)
    return self->choose_greatest (gains, open);

  return choose_at (self, fold, open, theta);
}

static void
close_item (const TailorOpenItems *open, gsize item)
{
  for (gsize w = 0; w < open->n_words; w++)
    if (tailor_open_items_get_place (open, w) == item / 64)
      tailor_bits_clear (&open->words[w], item % 64);
}

/* The @open item that has @rank others before it. */
static gssize
find_item (const TailorOpenItems *open, gsize rank)
{
  const gsize bit = tailor_bits_find (open->words, rank);

  return (gssize) (64 * tailor_open_items_get_place (open, bit / 64) + bit % 64);
}

/* At least one item is @open. It may close some. */
static gssize
choose_item (const Cat *self, gsize person, const TailorOpenItems *open, const float *gains)
{
  const TailorRunState *state = self->test.parent.state;
  TailorRandom random;
  guint32 n_better;
  gsize n_open;

  if (self->selection != SELECT_RANDOM && self->n_candidates == 1)
    return find_best (self, person, open, gains);

  n_open = tailor_bits_count (open->words, open->n_words);
  tailor_random_init (&random, &state->seed, TAILOR_PURPOSE_SELECTION,
                      (guint64) state->n_asked[person] << 32 | person);
  if (self->selection == SELECT_RANDOM)
    return find_item (open, tailor_random_below (&random, n_open));

  /* Randomesque choice: pass over a random number of the best items. */
  n_better = tailor_random_below (&random, MIN (n_open, self->n_candidates));
  for (guint32 k = 0; k < n_better; k++)
    close_item (open, find_best (self, person, open, gains));

  return find_best (self, person, open, gains);
}

/* Closes the items whose answer follows from the errorless ones of @person. */
G_GNUC_NO_INLINE static void
close_implied (const Cat *self, gsize person, const TailorOpenItems *open)
{
  guint64 right[MAX_WORDS], wrong[MAX_WORDS];

  tailor_implication_find_row (&self->test.implication, person, right, wrong);
  for (gsize w = 0; w < open->n_words; w++)
    open->words[w] &= ~(right[w] | wrong[w]);
}

/* Fills the words of @open with the eligible items that can tell something about @person. Returns
 * whether there are any. */
static gboolean
find_open (const Cat *self, gsize person, const TailorOpenItems *open)
{
  const guint64 *eligible =
      tailor_run_state_get_eligible_row (self->test.parent.state, person).words;
  const guint64 *usable = tailor_calibrated_test_get_fold (&self->test, person)->usable;
  guint64 any = 0;

  for (gsize w = 0; w < open->n_words; w++)
    any |= open->words[w] = eligible[w] & usable[tailor_open_items_get_place (open, w)];
  if (!self->test.tables.errorless)
    return any != 0;

  close_implied (self, person, open);

  return tailor_bits_count (open->words, open->n_words) > 0;
}

/* The item of the node at which @person stands is the best of all, and so of the eligible ones if
 * it is among them. Returns -1 otherwise. */
static inline gssize
get_item_of_node (const Cat *self, gsize person)
{
  const TailorCalibratedTest *test = &self->test;
  const gssize item = test->trees[test->folds[person]].nodes[test->nodes[person]].item;

  return item >= 0 && tailor_run_state_is_eligible (test->parent.state, person, item) ? item : -1;
}

/* Returns -1 where the test of @person ends. */
static gssize
select_item (Cat *self, gsize person, guint64 *words, float *gains)
{
  const TailorRunState *state = self->test.parent.state;
  const TailorAnswerRow row = tailor_answers_get_row (state->seen, person);
  const TailorOpenItems open = { words, row.places, row.n_words };
  const Criterion criterion = self->criteria[self->test.folds[person]];
  const float error = !isnan (state->rules.precision)
                          ? tailor_calibrated_test_get_error (&self->test, person)
                          : NAN;
  gssize item;

  if (self->decided_at[person] == state->n_asked[person] + 1
      || tailor_run_state_stops (state, person, error))
    return -1;
  if (isnan (state->rules.cut) && (item = get_item_of_node (self, person)) >= 0)
    return item;
  if (!find_open (self, person, &open))
    return -1;

  if (!isnan (state->rules.cut))
    {
      const TailorForecast forecast = tailor_calibrated_test_forecast (
          &self->test, person, words, criterion == BY_WHOLE_SCORE ? gains : NULL);

      if (tailor_run_state_stops_with (state, person, error, forecast.pass_log_odds))
        {
          self->decided_at[person] = state->n_asked[person] + 1;
          return -1;
        }
    }
  else if (criterion == BY_WHOLE_SCORE)
    tailor_calibrated_test_weigh (&self->test, person, words, gains);
  if (criterion == BY_TABLE)
    find_informations (self, person, &open, gains);

  return choose_item (self, person, &open, gains);
}

static gsize
cat_select (TailorMethod *method, const guint32 *persons, gsize n, TailorResponse *questions)
{
  const gsize n_gains = 64 * method->state->stride;
  _Alignas(64) float on_stack[GAINS_ON_STACK];
  float *on_heap = n_gains > GAINS_ON_STACK ? g_aligned_alloc (n_gains, sizeof (float), 64) : NULL;
  guint64 words[MAX_WORDS];
  gsize n_questions = 0;

  for (gsize k = 0; k < n; k++)
    {
      const gssize item =
          select_item ((Cat *) method, persons[k], words, on_heap != NULL ? on_heap : on_stack);

      if (item >= 0)
        questions[n_questions++] = (TailorResponse){ persons[k], item };
    }
  g_aligned_free (on_heap);

  return n_questions;
}

static void
cat_estimate (TailorMethod *method, TailorEstimates *estimates)
{
  const TailorCalibratedTest *test = &((Cat *) method)->test;

  tailor_calibrated_test_estimate (method, estimates);
  for (gsize i = 0; test->tables.errorless && i < method->state->n_persons; i++)
    if (tailor_implication_count_person (&test->implication, i) == method->state->n_items)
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
            | TAILOR_METHOD_PREDICTS_ANSWERS | TAILOR_METHOD_CAPS_EXPOSURE
            | TAILOR_METHOD_RUNS_COMPACT,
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
  .weigh = cat_weigh,
  .record = tailor_calibrated_test_record,
  .treats_persons_apart = TRUE,
  .count_filled = tailor_calibrated_test_count_filled,
  .observe = tailor_calibrated_test_observe,
  .observe_person = tailor_calibrated_test_observe_person,
  .estimate = cat_estimate,
  .check_state = tailor_implication_check_state,
  .relate = tailor_implication_relate,
};
