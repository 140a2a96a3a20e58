/* The method `tailor`, as Cudeck, McCormick & Cliff (1979) published it: each person with an open
 * pair gets the open item whose net score is nearest to theirs, and ties fall at random.
 *
 * Each round starts again from the observed answers, so an implication can be withdrawn. The final
 * order comes from one more pass over the filled matrix. */

#include <glib/gi18n.h>

#include "tailoring/tailor-method.h"
#include "tailoring/tailor/tailor-algebra.h"

typedef struct
{
  TailorMethod parent;
  const TailorSitting *sitting;
  TailorAlgebra *algebra;
  TailorBitColumns askable;
  TailorBitColumns nearest;
  guint16 *waiting; /* For each block, the persons who have an open pair. */
  TailorRandom random;
} Published;

static TailorMethod *
published_create (const TailorSettings *settings,
                  gsize n_persons,
                  gsize n_items,
                  guint n_threads,
                  GError **error)
{
  Published *self = g_new0 (Published, 1);

  self->algebra = tailor_algebra_new (n_persons, n_items, tailor_rule_from_settings (settings),
                                      tailor_isa_get (), n_threads);
  tailor_bit_columns_init (&self->askable, n_persons, n_items);
  tailor_bit_columns_init (&self->nearest, n_persons, n_items);
  self->waiting = g_new0 (guint16, tailor_count_blocks (n_persons));

  return &self->parent;
}

static void
published_destroy (TailorMethod *method)
{
  Published *self = (Published *) method;

  tailor_algebra_free (self->algebra);
  tailor_bit_columns_clear (&self->askable);
  tailor_bit_columns_clear (&self->nearest);
  g_free (self->waiting);
  g_free (self);
}

static void
published_start (TailorMethod *method, const TailorSitting *sitting)
{
  Published *self = (Published *) method;

  self->sitting = sitting;
  tailor_algebra_reset (self->algebra);
  tailor_bit_columns_load (&self->askable, sitting->askable);
  tailor_random_init (&self->random, &sitting->seed, TAILOR_PURPOSE_SELECTION, 0);
}

static void
find_nearest (gsize first, gsize end, guint worker, gpointer user_data)
{
  Published *self = user_data;
  const TailorAlgebra *algebra = self->algebra;

  for (gsize block = first; block < end; block++)
    self->waiting[block] = algebra->kernels->nearest (
        &self->askable, &algebra->relations, block * TAILOR_BLOCK, algebra->person_scores,
        algebra->item_scores, algebra->n_items, &self->nearest);
}

static void
ask (Published *self, TailorDesk *desk, gsize person)
{
  const gsize item =
      self->algebra->kernels->pick (&self->nearest, person, tailor_random_bits (&self->random));

  tailor_algebra_add (self->algebra, person, item, tailor_desk_ask (desk, person, item));
  if (self->sitting->n_asked[person] == self->sitting->length)
    for (gsize c = 0; c < self->askable.n_chunks; c++)
      self->askable.words[c * self->askable.stride + person] = 0;
}

static void
published_play (TailorMethod *method, TailorDesk *desk)
{
  Published *self = (Published *) method;
  TailorContext *context = self->sitting->context;
  const gsize n_blocks = tailor_count_blocks (self->sitting->n_persons);
  gboolean asked = FALSE;

  tailor_parallel_for (context, n_blocks, tailor_blocks_per_task (self->sitting->n_items, 0),
                       find_nearest, self);
  if (tailor_context_is_cancelled (context))
    return;

  for (gsize block = 0; block < n_blocks; block++)
    for (guint64 waiting = self->waiting[block]; waiting != 0; asked = TRUE)
      ask (self, desk, block * TAILOR_BLOCK + tailor_bits_pop (&waiting));
  if (asked)
    tailor_algebra_update (self->algebra, TRUE, context);
}

static guint64
published_count_filled (TailorMethod *method)
{
  return ((Published *) method)->algebra->n_filled;
}

static void
published_observe (TailorMethod *method, TailorStanding *standing)
{
  const TailorAlgebra *algebra = ((Published *) method)->algebra;

  for (gsize i = 0; i < algebra->n_persons; i++)
    standing->person_scores[i] = algebra->person_scores[i];
  for (gsize j = 0; j < algebra->n_items; j++)
    standing->item_scores[j] = algebra->item_scores[j];
}

static void
published_finish (TailorMethod *method, TailorEstimates *estimates)
{
  const Published *self = (Published *) method;
  TailorAlgebra *algebra = self->algebra;

  tailor_algebra_store_relations (algebra, estimates->relations);
  tailor_algebra_load (algebra, estimates->relations);
  tailor_algebra_update (algebra, TRUE, self->sitting->context);
  for (gsize i = 0; i < algebra->n_persons; i++)
    estimates->person_scores[i] = algebra->person_scores[i];
  for (gsize j = 0; j < algebra->n_items; j++)
    estimates->item_scores[j] = algebra->item_scores[j];
}

/* Fitted to runs on noisy answers. A short test has few distinct patterns to compare. */
static double
published_estimate_seconds (const TailorSettings *settings, gsize persons, gsize items)
{
  static const double slowness[] = {
    [TAILOR_ISA_PORTABLE] = 8, [TAILOR_ISA_AVX2] = 3, [TAILOR_ISA_AVX512] = 1
  };
  const double n_persons = persons, n_items = items;
  const double length = tailor_settings_get_integer (settings, "length");
  const double n_rounds = length > 0 ? MIN (length, n_items / 2) : n_items / 2;
  const double n_patterns = MIN (n_persons, pow (2.5, n_items));
  const double pairs = tailor_rule_from_settings (settings).route == TAILOR_ROUTE_ITEMS
                           ? 1.7e-10 * n_patterns * n_patterns
                           : 5e-10 * n_rounds * n_persons * n_persons;

  return slowness[tailor_isa_get ()]
         * (pairs + (6e-10 + 2.2e-13 * n_items) * n_rounds * n_persons * n_items);
}

static void
published_relate (const TailorSettings *settings,
                  const TailorAnswers *seen,
                  const TailorStanding *standing,
                  TailorAnswers *relations,
                  TailorContext *context)
{
  g_autoptr (TailorAlgebra) algebra =
      tailor_algebra_new (seen->n_persons, seen->n_items, tailor_rule_from_settings (settings),
                          tailor_isa_get (), tailor_context_get_n_threads (context));

  tailor_algebra_load (algebra, seen);
  tailor_algebra_update (algebra, FALSE, context);
  tailor_algebra_store_relations (algebra, relations);
}

const TailorMethodClass tailor_tailor_method = {
  .name = "tailor",
  .style = { .label = N_ ("TAILOR"), .score_title = N_ ("Net score"), .series = 1 },
  .traits = TAILOR_METHOD_ADAPTS | TAILOR_METHOD_USES_NET_SCORES | TAILOR_METHOD_RESCORES_AT_END,
  .settings = &tailor_rule_settings,
  .create = published_create,
  .destroy = published_destroy,
  .start = published_start,
  .play = published_play,
  .count_filled = published_count_filled,
  .observe = published_observe,
  .finish = published_finish,
  .estimate_seconds = published_estimate_seconds,
  .relate = published_relate,
};
