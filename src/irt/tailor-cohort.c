/* A cohort's life, its positions and its stored form. */

#include "core/tailor-variant.h"
#include "irt/tailor-axes.h"
#include "irt/tailor-simulation.h"

TailorCohort *
tailor_cohort_new_real (const TailorAnswers *answers)
{
  TailorCohort *self = g_atomic_rc_box_new0 (TailorCohort);

  self->answers = tailor_answers_ref (answers);

  return self;
}

/* Returns: (transfer full): room for each cell with the chance that it is not missing. The number
 * of missing cells before the next one is geometric. */
static TailorCompactShape *
draw_design (const TailorSimulation *simulation)
{
  const double log_missing = log (simulation->missing);
  g_autofree guint32 *starts = g_new0 (guint32, simulation->n_persons + 1);
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (guint32));
  TailorRandom random;

  tailor_random_init (&random, &(TailorSeed){ 0 }, TAILOR_PURPOSE_SUBSET, 0);
  for (gsize i = 0; i < simulation->n_persons; i++)
    {
      guint32 item = 0;

      while ((item +=
              fmin (log1p (-tailor_random_uniform (&random)) / log_missing, simulation->n_items))
             < simulation->n_items)
        {
          g_array_append_val (items, item);
          item++;
        }
      starts[i + 1] = items->len;
    }

  return tailor_compact_shape_new (simulation->n_persons, starts, (const guint32 *) items->data);
}

TailorCohort *
tailor_cohort_new_simulated (const TailorSimulation *simulation)
{
  TailorCohort *self = g_atomic_rc_box_new0 (TailorCohort);
  g_autoptr (TailorCompactShape) design =
      tailor_simulation_is_sparse (simulation) ? draw_design (simulation) : NULL;

  self->simulation = *simulation;
  self->answers = tailor_answers_new_shaped (simulation->n_persons, simulation->n_items, design);
  self->abilities = g_new0 (double, simulation->n_persons);
  self->bank = tailor_bank_new (simulation->n_items);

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

/* Of the points at stake in the answers given: the share that each person earned, and the share
 * that was lost on each item. */
static void
get_shares_of_points (const TailorAnswers *answers, double *earned, double *lost)
{
  g_autofree double *item_stakes = g_new0 (double, answers->n_items);

  memset (lost, 0, answers->n_items * sizeof (double));
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      double sum = 0, stake = 0;

      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        {
          const guint points = tailor_walk_get_points (&at), full = answers->full_points[at.item];

          sum += points;
          stake += full;
          lost[at.item] += full - points;
          item_stakes[at.item] += full;
        }
      earned[i] = sum / stake;
    }
  for (gsize j = 0; j < answers->n_items; j++)
    lost[j] /= item_stakes[j];
}

void
tailor_cohort_get_positions (const TailorCohort *self, double *positions)
{
  const TailorAnswers *answers = self->answers;

  if (self->positions != NULL)
    memcpy (positions, self->positions, (answers->n_persons + answers->n_items) * sizeof (double));
  else if (self->abilities != NULL)
    {
      g_autoptr (TailorBank) reduced = tailor_bank_reduce_on_scale (
          self->bank, 1, self->simulation.ability.mean, self->simulation.ability.sd);

      memcpy (positions, self->abilities, answers->n_persons * sizeof (double));
      for (gsize j = 0; j < answers->n_items; j++)
        positions[answers->n_persons + j] = tailor_item_position (&reduced->items[j]);
    }
  else if (answers->points != NULL)
    get_shares_of_points (answers, positions, positions + answers->n_persons);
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
  g_free (self->true_scores);
  g_clear_pointer (&self->rasch_bank, tailor_bank_unref);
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
      g_variant_dict_insert (&members, "slips", "d", self->simulation.slips);
    }
  if (self->true_scores != NULL)
    {
      g_variant_dict_insert_value (
          &members, "true-scores",
          tailor_variant_new_bytes (self->true_scores, n_persons * sizeof (double)));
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
      || !g_variant_lookup (variant, "model", "u", &model) || model > TAILOR_MODEL_GRM)
    return tailor_variant_damaged (error);
  self->simulation = (TailorSimulation){ model, n_persons, n_items };
  g_variant_lookup (variant, "slips", "d", &self->simulation.slips);
  self->true_scores = read_numbers (variant, "true-scores", n_persons);

  return g_steal_pointer (&self);
}
