#include "assembly/tailor-search.h"

#include "assembly/tailor-draft.h"
#include "core/tailor-bits.h"

/* The steps at an effort of 1. One form of a fixed length with one level has nothing to
 * balance, and takes a share. */
#define FEWEST_STEPS 60000
#define STEPS_PER_MEMBER 400
#define SHARE_FOR_ONE_LEVEL 0.25
/* Of the steps, those that look in another form rather than in the pool. */
#define EXCHANGE_SHARE 0.6

/* The temperature is steered so that this share of the steps raise the cost, from the first step to
 * the last. That makes the schedule independent of the aim's scale. */
#define FIRST_UPHILL 0.04
#define LAST_UPHILL 0.002
/* The target lies so many members' worth above the forms. Far above, the loss rewards any gain;
 * close by, only what lifts the lowest levels. */
#define FIRST_HEADROOM 2
#define LAST_HEADROOM 0.5
/* The most that a weight changes in an epoch, and the least that it may be. */
#define WEIGHT_RATE 0.05
#define LEAST_WEIGHT 0.02
#define PRICE_RISE 1.2
#define PRICE_FALL 0.99

/* The temperature, the target, the weights and the prices are adjusted after so many steps. */
#define EPOCH 128
#define FEWEST_EPOCHS 40

typedef struct
{
  TailorDraft *draft;
  TailorRandom random;
  TailorSearchOutcome best;
  double single_level; /* From find_single_level(). */
  double temperature;
  gsize n_uphill;    /* Moves of this epoch that raised the cost. */
  gsize *n_breaches; /* By limit: the epochs that ended with it broken. */
} Search;

static void
keep_if_best (Search *self)
{
  const TailorDraft *draft = self->draft;
  double level = INFINITY;

  for (gsize f = 0; f < draft->n_forms; f++)
    level = MIN (level, draft->forms[f].lowest);
  /* Sums drift by rounding, which must not pass for a gain. */
  if (draft->n_broken > 0 || level - 1e-10 * fabs (level) <= self->best.level)
    return;

  self->best.level = level;
  for (gsize f = 0; f < draft->n_forms; f++)
    {
      guint32 *row = self->best.members + f * (draft->space->n_candidates + 1);

      memcpy (row, draft->forms[f].members, draft->forms[f].n_members * sizeof (guint32));
      row[draft->forms[f].n_members] = G_MAXUINT32;
    }
}

/* The highest level that one candidate reaches by itself, or 1 if none is above 0. */
static double
find_single_level (const TailorSearchSpace *space)
{
  const TailorAim *aim = space->task->aim;
  double sums[TAILOR_MAX_FEATURES], levels[TAILOR_MAX_LEVELS], highest = 0;

  for (gsize c = 0; c < space->n_candidates; c++)
    {
      for (gsize k = 0; k < aim->n_features; k++)
        sums[k] = space->origin[k] + space->features[c * aim->n_features + k];
      tailor_aim_measure (aim, sums, levels);
      for (gsize k = 0; k < aim->n_levels; k++)
        highest = MAX (highest, levels[k]);
    }

  return highest > 0 ? highest : 1;
}

/* Gives @form the candidate that lowers its loss most for each item, among those that it has room
 * for. Returns FALSE if there is none. */
static gboolean
extend (TailorDraft *draft, TailorDraftForm *form, double single_level)
{
  const TailorSearchSpace *space = draft->space;
  TailorMove move = { form, NULL, space->n_candidates }, best = { 0 };
  double best_change = INFINITY;

  /* Far enough above the form that no candidate reaches it. */
  draft->target = 2 * MAX (form->lowest, 0) + 2 * single_level;
  tailor_draft_reprice (draft);
  tailor_draft_scan (draft, &move, INFINITY);

  for (move.in = 0; move.in < space->n_candidates; move.in++)
    if (draft->losses[move.in] - form->loss < best_change * space->sizes[move.in]
        && tailor_bits_get (draft->passed, move.in) && tailor_draft_has_room (draft, form, move.in))
      {
        const double change =
            (tailor_draft_find_loss (draft, &move) - form->loss) / space->sizes[move.in];

        if (change < best_change)
          {
            best_change = change;
            best = move;
          }
      }

  if (best.form != NULL)
    tailor_draft_move (draft, &best);

  return best.form != NULL;
}

/* Fills the forms in turn, heeding the upper limits only. */
static void
build (Search *self, const gboolean *start, const TailorContext *context)
{
  TailorDraft *draft = self->draft;
  const TailorSearchSpace *space = draft->space;
  gboolean growing = start == NULL || draft->n_forms > 1;

  for (guint32 c = 0; start != NULL && c < space->n_candidates; c++)
    if (start[space->units[c]])
      tailor_draft_move (draft, &(TailorMove){ draft->forms, NULL, space->n_candidates, c });

  while (growing && !tailor_context_is_cancelled (context))
    {
      growing = FALSE;
      for (gsize f = 0; f < draft->n_forms; f++)
        growing |= extend (draft, &draft->forms[f], self->single_level);
    }
  tailor_draft_reprice (draft);
  keep_if_best (self);
}

static double
get_loss (const TailorMove *move)
{
  return move->form->loss + (move->partner != NULL ? move->partner->loss : 0);
}

/* Makes @move if it adds at most @allowance to the cost. Its loss is at least @least_loss. */
static gboolean
try_move (Search *self, const TailorMove *move, double least_loss, double allowance)
{
  double change = tailor_draft_find_fine (self->draft, move) - get_loss (move);

  if (change + least_loss > allowance)
    return FALSE;

  change += tailor_draft_find_loss (self->draft, move);
  if (change > allowance)
    return FALSE;

  self->n_uphill += change > 1e-9 * get_loss (move);
  tailor_draft_move (self->draft, move);
  keep_if_best (self);

  return TRUE;
}

/* Tries what a scan lets pass as the `in` of @move, from a random place on, until one is made. */
static gboolean
try_candidates (Search *self, TailorMove *move, double allowance)
{
  TailorDraft *draft = self->draft;
  /* A move can at best do away with all the fines of its forms. */
  const double fines =
      draft->overlap_fine + move->form->fine + (move->partner != NULL ? move->partner->fine : 0);
  const gsize n = tailor_draft_scan (draft, move, get_loss (move) + fines + allowance);
  const gsize n_words = tailor_bits_words (n), first = tailor_random_below (&self->random, n);
  const guint64 from_first = G_MAXUINT64 << first % 64;

  /* The word of the first place is visited twice: for the places from it on, and those before. */
  for (gsize visit = 0, w = first / 64; n > 0 && visit <= n_words; visit++)
    {
      guint64 bits = draft->passed[w];

      if (visit == 0 || visit == n_words)
        bits &= visit == 0 ? from_first : ~from_first;
      while (bits != 0)
        {
          const gsize place = 64 * w + tailor_bits_pop (&bits);

          move->in = move->partner != NULL ? move->partner->members[place] : place;
          if (try_move (self, move, draft->losses[place], allowance))
            return TRUE;
        }
      w = w + 1 < n_words ? w + 1 : 0;
    }

  return FALSE;
}

/* Takes a random member out of a random form, and looks for what may replace it: in the pool, or in
 * another form, which gets the member in exchange. As in the Metropolis rule, the move may raise
 * the cost by an exponential allowance whose mean is the temperature. */
static void
step (Search *self, double temperature)
{
  TailorDraft *draft = self->draft;
  const guint32 none = draft->space->n_candidates;
  const gsize f = tailor_random_below (&self->random, draft->n_forms);
  const double allowance = -temperature * log (tailor_random_uniform (&self->random));
  const gboolean may_resize = !draft->space->only_swaps || draft->n_broken > 0;
  TailorMove move = { &draft->forms[f], NULL, none, none };

  if (move.form->n_members > 0 && !(may_resize && tailor_random_below (&self->random, 8) == 0))
    move.out = move.form->members[tailor_random_below (&self->random, move.form->n_members)];
  if (draft->n_forms > 1 && tailor_random_uniform (&self->random) < EXCHANGE_SHARE)
    {
      const gsize distance = 1 + tailor_random_below (&self->random, draft->n_forms - 1);

      move.partner = &draft->forms[(f + distance) % draft->n_forms];
    }

  if (!try_candidates (self, &move, allowance) && may_resize && move.out != none)
    {
      move.in = none;
      try_move (self, &move, 0, allowance);
    }
}

/* The mean of the levels by their weights, which is near the lowest once those have settled. */
static double
find_mean_level (const TailorDraft *draft)
{
  double sum = 0, weight = 0;

  for (const TailorDraftForm *form = draft->forms; form < draft->forms + draft->n_forms; form++)
    for (gsize k = 0; k < draft->space->task->aim->n_levels; k++)
      {
        sum += form->weights[k] * form->levels[k];
        weight += form->weights[k];
      }

  return sum / weight;
}

/* Levels below the @mean gain weight and those above it lose, until all that matter are equal. The
 * heaviest weight stays 1. */
static void
balance_weights (TailorDraft *draft, double mean, double headroom)
{
  const gsize n_levels = draft->space->task->aim->n_levels;
  double heaviest = 0;

  for (TailorDraftForm *form = draft->forms; form < draft->forms + draft->n_forms; form++)
    for (gsize k = 0; k < n_levels; k++)
      {
        form->weights[k] *= 1 + WEIGHT_RATE * CLAMP ((mean - form->levels[k]) / headroom, -1, 1);
        heaviest = MAX (heaviest, form->weights[k]);
      }
  for (TailorDraftForm *form = draft->forms; form < draft->forms + draft->n_forms; form++)
    for (gsize k = 0; k < n_levels; k++)
      form->weights[k] = MAX (form->weights[k] / heaviest, LEAST_WEIGHT);
}

static double
get_unit (const TailorSearchSpace *space, gsize limit)
{
  return limit < space->n_limits ? space->limits[limit].unit : 1;
}

/* A broken limit gets dearer quickly and one that holds cheaper slowly, so that the search can
 * cross forms that break the rules, but seldom stays there. @scale is what a member is worth. */
static void
adjust_prices (Search *self, double scale)
{
  TailorDraft *draft = self->draft;

  for (gsize l = 0; l <= draft->space->n_limits; l++)
    {
      const gboolean is_broken = draft->n_broken > 0 && tailor_draft_breaks (draft, l);
      const double usual = scale / get_unit (draft->space, l);

      self->n_breaches[l] += is_broken;
      draft->prices[l] *= is_broken ? PRICE_RISE : PRICE_FALL;
      draft->prices[l] = CLAMP (draft->prices[l], 1e-3 * usual, 1e6 * usual);
    }
}

static double
interpolate (double first, double last, double progress)
{
  return first * pow (last / first, progress);
}

/* One cooling, from the forms as they are. They have about @n_members in all. */
static void
anneal (Search *self, gsize n_epochs, double n_members, const TailorContext *context)
{
  TailorDraft *draft = self->draft;
  const TailorSearchSpace *space = draft->space;
  const double least_mean = self->single_level / 100;
  double mean = find_mean_level (draft);
  /* What a member adds to a level, and so about what it is worth in the loss. */
  double member = MAX (fabs (mean), least_mean) * draft->n_forms / n_members;
  const double scale = member * member * space->task->aim->n_levels;

  self->temperature = scale / 10;
  for (gsize l = 0; l <= space->n_limits; l++)
    draft->prices[l] = scale / get_unit (space, l);

  for (gsize epoch = 0; epoch < n_epochs && !tailor_context_is_cancelled (context); epoch++)
    {
      const double progress = (double) epoch / n_epochs;
      const double wanted = EPOCH * interpolate (FIRST_UPHILL, LAST_UPHILL, progress);
      const double headroom = member * interpolate (FIRST_HEADROOM, LAST_HEADROOM, progress);

      draft->target = mean + headroom;
      tailor_draft_reprice (draft);
      self->n_uphill = 0;
      for (gsize s = 0; s < EPOCH; s++)
        step (self, self->temperature);

      self->temperature *= 1 + 0.1 * CLAMP (1 - self->n_uphill / wanted, -2, 1);
      self->temperature = MIN (self->temperature, 1e3 * scale);
      mean += (find_mean_level (draft) - mean) / 4;
      member = MAX (fabs (mean), least_mean) * draft->n_forms / n_members;
      balance_weights (draft, find_mean_level (draft), headroom);
      adjust_prices (self, scale);
    }
}

/* Forms of few members, above all of passages, are parted from better ones by several moves that
 * break the rules. They settle quickly, so their steps go to many coolings from random forms. */
static void
improve (Search *self, const TailorContext *context)
{
  const TailorDraft *draft = self->draft;
  const TailorAssemblyTask *task = draft->space->task;
  const gboolean is_easy = task->n_forms * task->aim->n_levels == 1 && draft->space->only_swaps;
  double n_members = 0, n_epochs;
  gsize n_coolings;

  for (gsize f = 0; f < draft->n_forms; f++)
    n_members += MAX (draft->forms[f].n_members, 1);
  n_epochs = task->effort * MAX (FEWEST_STEPS, STEPS_PER_MEMBER * n_members) / EPOCH;
  n_epochs = MAX (n_epochs * (is_easy ? SHARE_FOR_ONE_LEVEL : 1), FEWEST_EPOCHS);
  n_coolings = MAX (n_epochs / (MAX (task->effort, 1) * (4 + n_members * n_members / 4)), 1);

  for (gsize cooling = 0; cooling < n_coolings; cooling++)
    {
      for (gsize s = 0; cooling > 0 && s < 2 * n_members; s++)
        step (self, G_MAXFLOAT);
      anneal (self, n_epochs / n_coolings, n_members, context);
    }
}

TailorSearchOutcome
tailor_search_run (const TailorSearchSpace *space,
                   guint chain,
                   const gboolean *start,
                   const TailorContext *context)
{
  g_autoptr (TailorDraft) draft = tailor_draft_new (space);
  g_autofree gsize *n_breaches = g_new0 (gsize, space->n_limits + 1);
  Search self = {
    .draft = draft,
    .best = { -INFINITY, g_new0 (guint32, draft->n_forms * (space->n_candidates + 1)) },
    .single_level = find_single_level (space),
    .n_breaches = n_breaches,
  };

  tailor_random_init (&self.random, &space->task->seed, TAILOR_PURPOSE_SUBSET, 1 + chain);
  build (&self, start, context);
  if (space->task->effort > 0)
    improve (&self, context);

  for (gsize l = 0; l <= space->n_limits; l++)
    if (n_breaches[l] > n_breaches[self.best.hardest])
      self.best.hardest = l;

  return self.best;
}
