#include "simulation/tailor-replication.h"

#include "irt/tailor-deal.h"
#include "simulation/tailor-full-score.h"

static void
draw_simulated (TailorReplication *self,
                const TailorCohortSource *source,
                const TailorSeed *item_seed,
                TailorContext *context)
{
  if (self->cohort == NULL)
    {
      self->cohort = tailor_cohort_new_simulated (&source->simulation);
      self->bank = source->bank != NULL ? tailor_bank_ref (source->bank) : NULL;
    }

  if (source->true_items != NULL)
    tailor_bank_assign (self->cohort->bank, source->true_items);
  else
    tailor_cohort_draw_items (self->cohort, item_seed);
  tailor_cohort_draw_persons (self->cohort, &self->seed, context);
}

/* Returns: (transfer full): 0 … @n - 1: first @n_drawn of them at random and then the
 * rest, each part rising. */
static guint32 *
draw_in_file_order (gsize n, gsize n_drawn, const TailorSeed *seed, guint64 stream)
{
  g_autofree guint64 *drawn = g_new0 (guint64, tailor_bits_words (n));
  guint32 *places = g_new (guint32, n);
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_SUBSAMPLE, stream);
  tailor_random_sample (&random, places, n, n_drawn < n ? n_drawn : 0);
  for (gsize i = 0; i < n_drawn; i++)
    tailor_bits_set (drawn, places[i]);
  for (gsize i = 0, n_first = 0, n_rest = 0; i < n; i++)
    if (tailor_bits_get (drawn, i))
      places[n_first++] = i;
    else
      places[n_drawn + n_rest++] = i;

  return places;
}

/* Returns: (transfer full): 0 … @n - 1 shuffled: first the @n_kept, and then the held-out ones.
 * One shuffle serves as many replications as it has stretches to hold out. */
static guint32 *
hold_out_in_turn (gsize n, gsize n_kept, const TailorSeed *seed)
{
  const gsize n_turns = n_kept < n ? (gsize) round ((double) n / (n - n_kept)) : 1;
  const gsize first_held = seed->replication % n_turns * n / n_turns;
  const TailorSeed shared = { seed->seed, seed->cell, seed->replication / n_turns };
  g_autofree guint32 *shuffled = g_new (guint32, n);
  guint32 *places = g_new (guint32, n);
  TailorRandom random;

  tailor_random_init (&random, &shared, TAILOR_PURPOSE_HELD_OUT, 0);
  tailor_random_sample (&random, shuffled, n, n);
  for (gsize i = 0; i < n; i++)
    places[i] = shuffled[(first_held + n - n_kept + i) % n];

  return places;
}

/* Returns: (transfer full): the *@n_members (out) among @n persons whose group has its turn. One
 * deal serves @n_groups replications. */
static guint32 *
take_group (gsize n, gsize n_groups, const TailorSeed *seed, gsize *n_members)
{
  const TailorSeed shared = { seed->seed, seed->cell, seed->replication / n_groups };
  g_autofree guint8 *groups = tailor_deal_folds (&shared, n, n_groups);
  guint32 *members = g_new (guint32, n / n_groups + 1);

  *n_members = 0;
  for (gsize i = 0; i < n; i++)
    if (groups[i] == seed->replication % n_groups)
      members[(*n_members)++] = i;

  return members;
}

/* Returns: (transfer full): the positions in the @real cohort of the @persons and @items that make
 * up @sample. */
static double *
select_positions (const TailorCohort *real,
                  const TailorAnswers *sample,
                  const guint32 *persons,
                  const guint32 *items)
{
  const gsize n_all = real->answers->n_persons;
  g_autofree double *all = g_new (double, n_all + real->answers->n_items);
  double *positions = g_new (double, sample->n_persons + sample->n_items);

  tailor_cohort_get_positions (real, all);
  for (gsize i = 0; i < sample->n_persons; i++)
    positions[i] = all[persons[i]];
  for (gsize j = 0; j < sample->n_items; j++)
    positions[sample->n_persons + j] = all[n_all + items[j]];

  return positions;
}

static void
draw_real (TailorReplication *self,
           const TailorCohortSource *source,
           const TailorSeed *item_seed,
           TailorContext *context)
{
  const TailorAnswers *all = source->real->answers;
  const gsize n_items = source->simulation.n_items;
  gsize n_persons = source->simulation.n_persons;
  g_autofree guint32 *persons =
      source->n_groups > 1 ? take_group (all->n_persons, source->n_groups, &self->seed, &n_persons)
                           : draw_in_file_order (all->n_persons, n_persons, &self->seed, 0);
  g_autofree guint32 *items = source->sampling == TAILOR_SAMPLING_HOLD_OUT
                                  ? hold_out_in_turn (all->n_items, n_items, item_seed)
                                  : draw_in_file_order (all->n_items, n_items, item_seed, 1);
  const gboolean holds_out = n_items < all->n_items;
  g_autoptr (TailorAnswers) sample = NULL;

  tailor_replication_clear (self);
  if (source->bank != NULL)
    self->bank = tailor_bank_select (source->bank, items, n_items);
  if (!holds_out && n_persons == all->n_persons)
    {
      self->cohort = tailor_cohort_ref (source->real);
      return;
    }

  sample = tailor_answers_select (all, persons, n_persons, holds_out ? items : NULL, n_items);
  if (source->sampling == TAILOR_SAMPLING_HOLD_OUT)
    {
      self->cohort = tailor_cohort_new_real (sample);
      self->cohort->positions = select_positions (source->real, sample, persons, items);
      self->cohort->population = source->real->population;
      if (source->real->rasch_bank != NULL)
        self->cohort->rasch_bank = tailor_bank_select (source->real->rasch_bank, items, n_items);
      if (source->real->design != NULL)
        tailor_cohort_find_design (self->cohort);
    }
  else if (source->real->design != NULL)
    self->cohort = tailor_full_score_new_cohort (sample, context);
  else
    self->cohort = tailor_cohort_new_real (sample);
  if (!holds_out)
    return;

  self->cohort->held_out =
      tailor_full_score_hold_out (source->real, sample, persons, items, context);
  if (source->real->design != NULL && source->real->design->kind == TAILOR_DESIGN_SCATTERED)
    self->cohort->with_held_out =
        tailor_answers_select (all, persons, n_persons, items, all->n_items);
  self->items = g_steal_pointer (&items);
  self->persons = g_steal_pointer (&persons);
}

void
tailor_replication_draw (TailorReplication *self,
                         const TailorCohortSource *source,
                         const TailorSeed *seed,
                         const TailorSeed *item_seed,
                         TailorContext *context)
{
  self->seed = *seed;
  if (source->sampling == TAILOR_SAMPLING_SIMULATE)
    draw_simulated (self, source, item_seed, context);
  else
    draw_real (self, source, item_seed, context);
}

void
tailor_replication_clear (TailorReplication *self)
{
  g_clear_pointer (&self->cohort, tailor_cohort_unref);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->items, g_free);
  g_clear_pointer (&self->persons, g_free);
}

TailorTestPlan *
tailor_replication_select_plan (const TailorReplication *self, const TailorTestPlan *plan)
{
  return self->items != NULL
             ? tailor_test_plan_select (plan, self->items, self->cohort->answers->n_items)
             : tailor_test_plan_ref (plan);
}
