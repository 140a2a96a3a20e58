/* Each person is asked the open pair whose odds are nearest to even, since an answer carries a full
 * bit only then. A person with no such pair sits the round out: others' answers may settle their
 * pairs, or even them. */

#include "tailoring/bayes/tailor-errorless.h"

#include <glib/gi18n.h>

#include <gsl/gsl_cdf.h>
#include <string.h>

#include "tailoring/bayes/tailor-positions.h"

/* The tolerance for uneven odds is steered so that about this share of the unsettled persons answer
 * in a round. A smaller share would save a few responses at the cost of many rounds. */
#define SHARE_ASKED 0.3
#define LEAST_TOLERANCE 0.02
#define LOOSENING 1.3
#define TIGHTENING 1.2

/* With more persons than this to an item, the turns alone revise the items often enough. */
#define CROWDED 30

#define MOST_RUNS 2048
#define PERSONS_BETWEEN_CHECKS 32

typedef struct
{
  TailorMethod parent;
  const TailorSitting *sitting;
  TailorPositions *positions;
  guint32 *waiting; /* The persons who may have an open pair left, in the order of their turns. */
  gsize n_waiting;
  double tolerance; /* The greatest imbalance that is asked. */
  double *by_net;   /* A value for each net score from -n_items to n_items. */
} Errorless;

static TailorMethod *
errorless_create (const TailorSettings *settings,
                  gsize n_persons,
                  gsize n_items,
                  guint n_threads,
                  GError **error)
{
  Errorless *self = g_new0 (Errorless, 1);

  self->positions = tailor_positions_new (n_persons, n_items);
  self->waiting = g_new (guint32, n_persons);
  self->by_net = g_new (double, 2 * n_items + 1);

  return &self->parent;
}

static void
errorless_destroy (TailorMethod *method)
{
  Errorless *self = (Errorless *) method;

  tailor_positions_free (self->positions);
  g_free (self->waiting);
  g_free (self->by_net);
  g_free (self);
}

/* Shuffles the persons, so that the order of a file does not matter. A large cohort is shuffled in
 * runs of neighbours, which are neighbours in memory too. */
static void
line_up (Errorless *self)
{
  const gsize n_persons = self->sitting->n_persons;
  const gsize n_runs = MIN (n_persons, MOST_RUNS);
  guint32 runs[MOST_RUNS];
  TailorRandom random;

  tailor_random_init (&random, &self->sitting->seed, TAILOR_PURPOSE_ORDER, 0);
  tailor_random_sample (&random, runs, n_runs, n_runs);
  self->n_waiting = 0;
  for (gsize k = 0; k < n_runs; k++)
    for (gsize i = runs[k] * n_persons / n_runs; i < (runs[k] + 1) * n_persons / n_runs; i++)
      self->waiting[self->n_waiting++] = i;
}

static void
errorless_start (TailorMethod *method, const TailorSitting *sitting)
{
  Errorless *self = (Errorless *) method;
  TailorRandom random;

  self->sitting = sitting;
  self->tolerance = LEAST_TOLERANCE;
  line_up (self);
  tailor_random_init (&random, &sitting->seed, TAILOR_PURPOSE_SELECTION, 0);
  tailor_positions_reset (self->positions, &random);
}

/* Whether a loop over persons, now at @index, is to go on. */
static gboolean
may_go_on (const Errorless *self, gsize index)
{
  return index % PERSONS_BETWEEN_CHECKS != 0
         || !tailor_context_is_cancelled (self->sitting->context);
}

/* Returns the open item whose odds for @person are nearest to even, or -1 for none. Its @imbalance
 * is the squared distance between the two, in deviations. */
static gssize
find_item (const Errorless *self, gsize person, const TailorKnown *known, double *imbalance)
{
  const TailorSitting *sitting = self->sitting;
  const TailorPosition *positions = tailor_positions_get (self->positions);
  const TailorPosition *items = positions + sitting->n_persons;
  const guint64 *askable = sitting->askable + person * sitting->stride;
  double least = INFINITY;
  gssize best = -1;

  for (gsize w = 0; w < sitting->stride; w++)
    for (guint64 open = askable[w] & ~(known->right[w] | known->wrong[w]); open != 0;)
      {
        const gssize j = 64 * w + tailor_bits_pop (&open);
        const double distance = positions[person].mean - items[j].mean;
        const double value = distance * distance / (positions[person].variance + items[j].variance);

        best = value < least ? j : best;
        least = MIN (value, least);
      }
  *imbalance = least;

  return best;
}

/* Gives each waiting person a turn, and returns how many were asked. Only an open pair is ever
 * asked, so the answers cannot contradict each other, however noisy they are. */
static gsize
take_turns (Errorless *self, TailorDesk *desk)
{
  gsize n_left = 0, n_asked = 0;

  for (gsize k = 0; k < self->n_waiting && may_go_on (self, k); k++)
    {
      const gsize person = self->waiting[k];
      TailorKnown known;
      double imbalance;
      gssize item;

      tailor_positions_revise (self->positions, person);
      tailor_positions_recall (self->positions, person, &known);
      if ((item = find_item (self, person, &known, &imbalance)) < 0)
        continue;

      self->waiting[n_left++] = person;
      if (imbalance > self->tolerance)
        continue;

      tailor_positions_add (self->positions, person, item, tailor_desk_ask (desk, person, item),
                            &known);
      tailor_positions_revise (self->positions, person);
      n_asked++;
    }
  self->n_waiting = n_left;

  return n_asked;
}

/* Keeps the items' positions fresh for those whose turn comes early. */
static void
revise_all (Errorless *self)
{
  if (self->sitting->n_persons > CROWDED * self->sitting->n_items)
    return;

  for (gsize i = 0; i < self->sitting->n_persons && may_go_on (self, i); i++)
    tailor_positions_revise (self->positions, i);
}

static void
errorless_play (TailorMethod *method, TailorDesk *desk)
{
  Errorless *self = (Errorless *) method;
  gsize n_asked = 0;

  while (n_asked == 0 && self->n_waiting > 0)
    {
      revise_all (self);
      n_asked = take_turns (self, desk);
      if (n_asked < SHARE_ASKED * self->n_waiting)
        self->tolerance *= LOOSENING;
      else
        self->tolerance = MAX (self->tolerance / TIGHTENING, LEAST_TOLERANCE);
    }
}

/* Returns the number of cells observed or implied, and fills @relations (nullable) with them. */
static guint64
relate_now (const Errorless *self, TailorAnswers *relations)
{
  const gsize stride = self->sitting->stride;
  guint64 n_filled = 0;

  for (gsize i = 0; i < self->sitting->n_persons && may_go_on (self, i); i++)
    {
      TailorKnown known;

      tailor_positions_recall (self->positions, i, &known);
      n_filled += tailor_bits_count (known.right, stride) + tailor_bits_count (known.wrong, stride);
      if (relations != NULL)
        tailor_known_store (&known, relations, i);
    }

  return n_filled;
}

static guint64
errorless_count_filled (TailorMethod *method)
{
  return relate_now ((Errorless *) method, NULL);
}

static void
errorless_observe (TailorMethod *method, TailorStanding *standing)
{
  const Errorless *self = (Errorless *) method;
  const TailorPosition *positions = tailor_positions_get (self->positions);

  for (gsize i = 0; i < self->sitting->n_persons; i++)
    standing->person_scores[i] = positions[i].mean;
  for (gsize j = 0; j < self->sitting->n_items; j++)
    standing->item_scores[j] = positions[self->sitting->n_persons + j].mean;
}

static void
errorless_relate (const TailorSettings *settings,
                  const TailorAnswers *seen,
                  const TailorStanding *standing,
                  TailorAnswers *relations,
                  TailorContext *context)
{
  tailor_closure_relate (seen, relations, context);
}

/* The score of a person or, counting on from the last of them, an item. */
static double *
score_of (const Errorless *self, const TailorEstimates *estimates, gsize element)
{
  const gsize n_persons = self->sitting->n_persons;

  return element < n_persons ? &estimates->person_scores[element]
                             : &estimates->item_scores[element - n_persons];
}

/* Orders by the items known to lie below, less those above, which is greater for the winner of
 * every settled pair. The scores are the normal quantiles of the ranks, ties sharing their mean. */
static void
score_by_net (Errorless *self, TailorEstimates *estimates)
{
  const gsize n_persons = self->sitting->n_persons;
  const gsize n_items = self->sitting->n_items;
  const gsize n = n_persons + n_items;
  double n_below = 0;

  memset (self->by_net, 0, (2 * n_items + 1) * sizeof (double));
  for (gsize e = 0; e < n; e++)
    {
      const gsize place = e < n_persons
                              ? n_items + tailor_answers_count_right (estimates->relations, e)
                                    - tailor_answers_count_wrong (estimates->relations, e)
                              : n_items + tailor_positions_get_net (self->positions, e - n_persons);

      *score_of (self, estimates, e) = place;
      self->by_net[place]++;
    }

  for (gsize place = 0; place <= 2 * n_items; place++)
    {
      const double n_tied = self->by_net[place];

      if (n_tied > 0)
        self->by_net[place] = gsl_cdf_ugaussian_Pinv ((n_below + n_tied / 2) / n);
      n_below += n_tied;
    }

  for (gsize e = 0; e < n; e++)
    *score_of (self, estimates, e) = self->by_net[(gsize) *score_of (self, estimates, e)];
}

static void
errorless_finish (TailorMethod *method, TailorEstimates *estimates)
{
  Errorless *self = (Errorless *) method;

  relate_now (self, estimates->relations);
  if (!tailor_context_is_cancelled (self->sitting->context))
    score_by_net (self, estimates);
}

/* Sorting gains nothing from wide registers, and has more rounds with more items. */
static double
errorless_estimate_seconds (const TailorSettings *settings, gsize n_persons, gsize n_items)
{
  return 7e-8 * (n_persons + n_items) * n_items;
}

const TailorMethodClass tailor_errorless_method = {
  .name = "bayes",
  .style = { .label = N_ ("Bayesian"),
             .score_title = N_ ("Position"),
             .score_digits = 2,
             .series = 2 },
  .traits = TAILOR_METHOD_ADAPTS,
  .estimate_seconds = errorless_estimate_seconds,
  .create = errorless_create,
  .destroy = errorless_destroy,
  .start = errorless_start,
  .play = errorless_play,
  .count_filled = errorless_count_filled,
  .observe = errorless_observe,
  .finish = errorless_finish,
  .relate = errorless_relate,
};
