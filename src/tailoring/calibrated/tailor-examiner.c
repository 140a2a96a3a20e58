#include "tailoring/calibrated/tailor-examiner.h"

#include <string.h>

#define PERSON_BLOCK 256
#define MAX_WORDS (TAILOR_MAX_ITEMS / 64 + 1)
/* In place of a TailorStop. */
#define TESTING G_MAXUINT8
/* An item with a lesser slope, per unit, is placed on the scale as if it had this one. */
#define FLATTEST 0.3
/* Keeps a finite slope's information within a float. */
#define STEEPEST 1e4

/* Aligned, and left untouched until it is needed. */
#define rows_new(Type, n) ((Type *) g_aligned_alloc (MAX ((gsize) (n), 1), sizeof (Type), 64))

TailorMethod *
tailor_examiner_new (const TailorTestRules *rules, gsize n_persons, gsize n_items)
{
  TailorExaminer *self = g_new (TailorExaminer, 1);
  const gsize stride = tailor_bits_words (n_items);

  *self = (TailorExaminer){
    .rules = *rules,
    .items = rows_new (TailorItemWord, TAILOR_MAX_FOLDS * stride),
    .limits = rows_new (TailorLimitWord, TAILOR_MAX_FOLDS * stride),
    .usable = g_new (guint64, TAILOR_MAX_FOLDS * stride),
    .chances = rows_new (float, TAILOR_MAX_FOLDS * 2 * TAILOR_QUADRATURE_ROW * n_items),
    .prior = tailor_vector_new0 (float, TAILOR_QUADRATURE_ROW),
    .item_scores = g_new (float, n_items),
    .posteriors = rows_new (float, TAILOR_QUADRATURE_ROW *n_persons),
    .thetas = g_new (float, n_persons),
    .sds = g_new (float, n_persons),
    .errors = g_new (float, n_persons),
    .folds = g_new (guint8, n_persons),
    .stops = g_new (guint8, n_persons),
    .bounded = g_new (guint8, n_persons),
    .order = rules->max_exposure < 1 ? g_new (guint32, n_persons) : NULL,
    .exposures = g_new (guint32, n_items),
    .exhausted = g_new (guint64, stride),
  };
  for (int q = 0; q < TAILOR_QUADRATURE_POINTS; q++)
    self->prior[q] = exp (-tailor_quadrature_point (q) * tailor_quadrature_point (q) / 2);

  return &self->parent;
}

void
tailor_examiner_destroy (TailorMethod *method)
{
  TailorExaminer *self = (TailorExaminer *) method;

  for (gsize fold = 0; fold < TAILOR_MAX_FOLDS; fold++)
    tailor_shortlist_free (self->shortlists[fold]);
  g_aligned_free (self->items);
  g_aligned_free (self->limits);
  g_free (self->usable);
  g_aligned_free (self->chances);
  g_aligned_free (self->prior);
  g_free (self->item_scores);
  g_aligned_free (self->posteriors);
  g_free (self->thetas);
  g_free (self->sds);
  g_free (self->errors);
  g_free (self->folds);
  g_free (self->stops);
  g_free (self->bounded);
  g_free (self->order);
  g_free (self->exposures);
  g_free (self->exhausted);
  g_free (self);
}

static float *
get_chances (const TailorExaminer *self, gsize fold, gsize item)
{
  return self->chances + (fold * self->sitting->n_items + item) * 2 * TAILOR_QUADRATURE_ROW;
}

static void
load_bank (TailorExaminer *self, gsize fold)
{
  const TailorPrecalibration *precalibration = self->sitting->precalibration;
  const TailorBank *bank = precalibration->banks[fold];
  const gsize stride = self->sitting->stride;
  TailorTraceKernel *trace = TAILOR_KERNEL_SELECT (tailor_trace_item, tailor_isa_get ());
  TailorItemWord *words = self->items + fold * stride;
  guint64 *usable = self->usable + fold * stride;

  memset (words, 0, stride * sizeof *words);
  memset (usable, 0, stride * sizeof *usable);
  for (gsize j = 0; j < bank->n_items; j++)
    {
      const TailorItem *item = &bank->items[j];
      const double a = CLAMP (item->a, -STEEPEST, STEEPEST);

      if (!tailor_item_is_usable (item))
        continue;
      tailor_bits_set (usable, j);
      self->errorless &= item->a == INFINITY;
      tailor_item_words_set (words, j, &(TailorItem){ a, item->b, item->c, item->d });
      trace (a * precalibration->unit, a * (precalibration->origin - item->b), item->c, item->d,
             get_chances (self, fold, j));
    }
  tailor_limits_fill (self->limits + fold * stride, bank->items, bank->n_items,
                      self->rules.confidence);
}

/* The mean over the folds of the ability at which the item is passed half the time. */
static double
place_item (const TailorPrecalibration *precalibration, gsize index)
{
  double sum = 0;
  gsize n = 0;

  for (gsize fold = 0; fold < precalibration->n_folds; fold++)
    {
      TailorItem item = precalibration->banks[fold]->items[index];
      double position;

      if (!tailor_item_is_usable (&item))
        continue;
      if (item.a * precalibration->unit < FLATTEST)
        {
          item.b = precalibration->origin
                   + (item.b - precalibration->origin) * item.a * precalibration->unit / FLATTEST;
          item.a = FLATTEST / precalibration->unit;
        }
      position = tailor_item_position (&item);
      sum += isnan (position) ? item.b : position;
      n++;
    }

  return n > 0 ? sum / n : NAN;
}

/* Every errorless test begins with an interval that reaches a unit past all the items. */
static void
open_intervals (TailorExaminer *self)
{
  const TailorPrecalibration *precalibration = self->sitting->precalibration;
  float low = precalibration->origin, high = precalibration->origin;

  for (gsize j = 0; j < self->sitting->n_items; j++)
    {
      low = fminf (low, self->item_scores[j]);
      high = fmaxf (high, self->item_scores[j]);
    }
  for (gsize i = 0; i < self->sitting->n_persons; i++)
    {
      self->posteriors[2 * i] = low - precalibration->unit;
      self->posteriors[2 * i + 1] = high + precalibration->unit;
    }
}

static void
fill_shortlists (TailorExaminer *self)
{
  const TailorSitting *sitting = self->sitting;
  const TailorPrecalibration *known = sitting->precalibration;
  const gsize length = MIN (self->rules.max_length, sitting->n_items / 2);

  self->shortlisted =
      self->rules.selection == TAILOR_SELECT_INFORMATION && !self->errorless
      && tailor_shortlist_pays (sitting->n_items, sitting->n_persons * length / known->n_folds);
  for (gsize fold = 0; self->shortlisted && fold < known->n_folds; fold++)
    {
      if (self->shortlists[fold] == NULL)
        self->shortlists[fold] = tailor_shortlist_new ();
      tailor_shortlist_fill (self->shortlists[fold], known->banks[fold], known->origin, known->unit,
                             sitting->context);
    }
}

void
tailor_examiner_start (TailorMethod *method, const TailorSitting *sitting)
{
  TailorExaminer *self = (TailorExaminer *) method;
  const TailorPrecalibration *precalibration = sitting->precalibration;

  g_assert (precalibration->n_folds <= TAILOR_MAX_FOLDS);

  self->sitting = sitting;
  self->round = 0;
  self->errorless = TRUE;
  self->implication =
      (TailorImplication){ sitting->seen, self->thetas, self->sds, self->folds, self->limits };
  for (gsize fold = 0; fold < precalibration->n_folds; fold++)
    load_bank (self, fold);
  for (gsize j = 0; j < sitting->n_items; j++)
    self->item_scores[j] = place_item (precalibration, j);
  memset (self->exposures, 0, sitting->n_items * sizeof *self->exposures);
  memset (self->exhausted, 0, sitting->stride * sizeof *self->exhausted);

  for (gsize i = 0; i < sitting->n_persons; i++)
    {
      self->thetas[i] = precalibration->origin;
      self->sds[i] = self->errors[i] = precalibration->unit;
      self->folds[i] =
          precalibration->fold_of_person != NULL ? precalibration->fold_of_person[i] : 0;
      self->stops[i] = TESTING;
      self->bounded[i] = FALSE;
    }
  if (self->errorless)
    open_intervals (self);
  fill_shortlists (self);
}

/* What one thread needs to play its part of a round. */
typedef struct
{
  TailorExaminer *self;
  TailorDesk *desk;
  TailorChooseKernel *choose;
  TailorUpdateKernel *update;
  TailorImplyKernel *imply;
} Round;

static gssize
next_of_form (const TailorExaminer *self, gsize person, const guint64 *open)
{
  const TailorPrecalibration *precalibration = self->sitting->precalibration;
  const guint32 *form = precalibration->forms + self->folds[person] * precalibration->form_length;
  const gsize length = MIN (precalibration->form_length, self->rules.max_length);

  for (gsize k = self->sitting->n_asked[person]; k < length; k++)
    if (tailor_bits_get (open, form[k]))
      return form[k];

  return -1;
}

/* The ability that halves an errorless person's interval, under a bell-shaped prior whose
 * distribution function is easy to invert: Student's t with 2 degrees of freedom. */
static float
find_middle (const TailorExaminer *self, gsize person)
{
  const TailorPrecalibration *precalibration = self->sitting->precalibration;
  double share = 0;

  for (int end = 0; end < 2; end++)
    {
      const double z =
          (self->posteriors[2 * person + end] - precalibration->origin) / precalibration->unit;

      share += z / sqrt (2 + z * z) / 2;
    }

  return precalibration->origin + precalibration->unit * share * sqrt (2 / (1 - share * share));
}

static gssize
find_best (const Round *round, gsize person, const guint64 *open)
{
  const TailorExaminer *self = round->self;
  const gsize fold = self->folds[person];
  const float theta = self->errorless ? find_middle (self, person) : self->thetas[person];
  const gssize listed =
      self->shortlisted ? tailor_shortlist_choose (self->shortlists[fold], open, theta) : -1;

  return listed >= 0 ? listed
                     : round->choose (self->items + fold * self->sitting->stride,
                                      self->sitting->n_items, open, theta);
}

/* Returns -1 where no item is @open, which it may change. */
static gssize
choose_item (const Round *round, gsize person, guint64 *open)
{
  const TailorExaminer *self = round->self;
  const TailorSitting *sitting = self->sitting;
  TailorRandom random;
  gsize n_open;

  if (self->rules.selection == TAILOR_SELECT_FORM)
    return next_of_form (self, person, open);
  if (self->rules.selection != TAILOR_SELECT_RANDOM && self->rules.n_candidates == 1)
    return find_best (round, person, open);
  if ((n_open = tailor_bits_count (open, sitting->stride)) == 0)
    return -1;

  tailor_random_init (&random, &sitting->seed, TAILOR_PURPOSE_SELECTION,
                      (guint64) self->round << 32 | person);
  if (self->rules.selection == TAILOR_SELECT_RANDOM)
    return (gssize) tailor_bits_find (open, tailor_random_below (&random, n_open));

  for (guint32 n = tailor_random_below (&random, MIN (n_open, self->rules.n_candidates)); n > 0;
       n--)
    tailor_bits_clear (open, find_best (round, person, open));

  return find_best (round, person, open);
}

/* Takes from @open the items whose errorless answers follow from @person's others. Returns whether
 * that is every item. */
static gboolean
close_implied (const Round *round, gsize person, guint64 *open)
{
  const TailorSitting *sitting = round->self->sitting;
  guint64 right[MAX_WORDS], wrong[MAX_WORDS];
  const gsize n_known =
      tailor_implication_find_row (&round->self->implication, round->imply, person, right, wrong);

  for (gsize w = 0; w < sitting->stride; w++)
    open[w] &= ~(right[w] | wrong[w]);

  return n_known == sitting->n_items;
}

/* Returns @person's next item, or -1 once their test is over. */
static gssize
find_next (const Round *round, gsize person)
{
  TailorExaminer *self = round->self;
  const gsize stride = self->sitting->stride;
  const guint64 *askable = self->sitting->askable + person * stride;
  const guint64 *usable = self->usable + self->folds[person] * stride;
  guint64 open[MAX_WORDS];
  gboolean settled;
  gssize item;

  if (self->stops[person] != TESTING)
    return -1;

  for (gsize w = 0; w < stride; w++)
    open[w] = askable[w] & usable[w] & ~self->exhausted[w];
  settled = self->errorless && self->rules.selection != TAILOR_SELECT_FORM
            && close_implied (round, person, open);
  if ((item = choose_item (round, person, open)) < 0)
    self->stops[person] = settled ? TAILOR_STOP_SETTLED : TAILOR_STOP_NO_ITEMS;

  return item;
}

/* The interval is narrowed a hair, so that items of just the same difficulty fall outside it. */
static void
narrow_interval (TailorExaminer *self, gsize person, gsize item, gboolean right)
{
  float *ends = self->posteriors + 2 * person;
  const float b = self->item_scores[item];

  ends[!right] = right ? fmaxf (ends[0], b) : fminf (ends[1], b);
  self->thetas[person] = (ends[0] + ends[1]) / 2;
  self->sds[person] = fmax ((ends[1] - ends[0]) / 2 - 1e-6 * (1 + fabsf (b)), 0) / sqrt (3);
  self->errors[person] = self->sds[person];
}

static gboolean
is_all_alike (const TailorAnswers *seen, gsize person)
{
  return (tailor_answers_count_right (seen, person) == 0)
         != (tailor_answers_count_wrong (seen, person) == 0);
}

static TailorAbility
solve (const TailorExaminer *self, gsize person)
{
  const TailorPrecalibration *precalibration = self->sitting->precalibration;
  const TailorScorer scorer = { self->rules.estimator,
                                precalibration->banks[self->folds[person]]->items,
                                self->sitting->seen, precalibration->origin, precalibration->unit };

  return tailor_scorer_solve (&scorer, person, self->thetas[person]);
}

/* Replaces @person's posterior mean by the estimator's root. */
static void
refine (TailorExaminer *self, gsize person)
{
  const TailorAbility ability = solve (self, person);

  self->bounded[person] = ability.bounded;
  self->errors[person] = ability.bounded ? NAN : ability.error;

  /* An estimate at a bound would choose a useless item, so the mean stands in until the end. */
  if (!ability.bounded)
    self->thetas[person] = ability.theta;
}

static void
ask (const Round *round, gsize person, gsize item)
{
  TailorExaminer *self = round->self;
  const TailorPrecalibration *precalibration = self->sitting->precalibration;
  const gboolean right = tailor_desk_ask (round->desk, person, item) == TAILOR_RIGHT;
  const gsize n_asked = self->sitting->n_asked[person];

  if (self->errorless)
    narrow_interval (self, person, item, right);
  else
    {
      float *posterior = self->posteriors + person * TAILOR_QUADRATURE_ROW;
      float mean, sd;

      round->update (n_asked == 1 ? self->prior : posterior,
                     get_chances (self, self->folds[person], item) + right * TAILOR_QUADRATURE_ROW,
                     posterior, &mean, &sd);
      self->thetas[person] = precalibration->origin + precalibration->unit * mean;
      self->sds[person] = self->errors[person] = precalibration->unit * sd;
      if (self->rules.estimator != TAILOR_ABILITY_EAP)
        refine (self, person);
    }

  if (self->errorless && self->rules.usual_stop)
    return;
  if (n_asked >= self->rules.min_length && self->errors[person] <= self->rules.precision)
    self->stops[person] = TAILOR_STOP_PRECISION;
  else if (n_asked == self->rules.max_length)
    self->stops[person] = TAILOR_STOP_LENGTH;
}

/* Choosing for all before asking any lets neighbouring persons' work overlap in the processor. */
static void
play_block (gsize first, gsize end, guint worker, gpointer user_data)
{
  const Round *round = user_data;
  gssize items[PERSON_BLOCK];

  for (gsize i = first; i < end; i++)
    items[i - first] = find_next (round, i);
  for (gsize i = first; i < end; i++)
    if (items[i - first] >= 0)
      ask (round, i, items[i - first]);
}

/* Persons take turns in a new random order each round, on one thread, and an item is withdrawn once
 * it has been asked as often as the cap allows. */
static void
play_under_cap (const Round *round)
{
  TailorExaminer *self = round->self;
  const TailorSitting *sitting = self->sitting;
  const gsize cap = MAX ((gsize) (self->rules.max_exposure * sitting->n_persons + 1e-9), 1);
  TailorRandom random;

  tailor_random_init (&random, &sitting->seed, TAILOR_PURPOSE_EXPOSURE, self->round);
  tailor_random_sample (&random, self->order, sitting->n_persons, sitting->n_persons);
  for (gsize k = 0; k < sitting->n_persons; k++)
    {
      const gssize item = find_next (round, self->order[k]);

      if (k % PERSON_BLOCK == 0 && tailor_context_is_cancelled (sitting->context))
        return;
      if (item < 0)
        continue;
      ask (round, self->order[k], item);
      if (++self->exposures[item] == cap)
        tailor_bits_set (self->exhausted, item);
    }
}

void
tailor_examiner_play (TailorMethod *method, TailorDesk *desk)
{
  TailorExaminer *self = (TailorExaminer *) method;
  const TailorIsa isa = tailor_isa_get ();
  Round round = {
    self,
    desk,
    self->errorless || self->rules.selection == TAILOR_SELECT_DIFFICULTY
        ? TAILOR_KERNEL_SELECT (tailor_choose_nearest, isa)
        : TAILOR_KERNEL_SELECT (tailor_choose_informative, isa),
    TAILOR_KERNEL_SELECT (tailor_update_posterior, isa),
    TAILOR_KERNEL_SELECT (tailor_imply_answers, isa),
  };

  if (self->order != NULL)
    play_under_cap (&round);
  else
    tailor_parallel_for (self->sitting->context, self->sitting->n_persons, PERSON_BLOCK, play_block,
                         &round);
  self->round++;
}

void
tailor_examiner_finish (TailorMethod *method, TailorEstimates *estimates)
{
  TailorExaminer *self = (TailorExaminer *) method;
  const TailorSitting *sitting = self->sitting;

  for (gsize i = 0; i < sitting->n_persons; i++)
    {
      estimates->person_scores[i] = self->bounded[i] ? solve (self, i).theta : self->thetas[i];
      estimates->person_errors[i] = self->errors[i];
      estimates->stops[i] = self->stops[i];
      estimates->extreme[i] = self->bounded[i] || is_all_alike (sitting->seen, i);
    }
  for (gsize j = 0; j < sitting->n_items; j++)
    estimates->item_scores[j] = self->item_scores[j];
  tailor_implication_find (&self->implication, estimates->relations, sitting->context);
}
