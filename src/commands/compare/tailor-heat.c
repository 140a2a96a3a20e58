#include "commands/compare/tailor-heat.h"

#include "tailoring/tailor-measures.h"

/* The persons come first in it. */
static double *
new_positions (const TailorCohort *cohort)
{
  double *positions = g_new (double, cohort->answers->n_persons + cohort->answers->n_items);

  tailor_cohort_get_positions (cohort, positions);

  return positions;
}

void
tailor_heat_init_simulated (TailorHeat *self,
                            const TailorCohort *model,
                            gboolean keep_items,
                            const TailorBank *bank,
                            const TailorSeed *seed,
                            TailorContext *context)
{
  *self = (TailorHeat){ *seed, tailor_cohort_new_simulated (&model->simulation),
                        bank != NULL ? tailor_bank_ref (bank) : NULL };

  if (keep_items)
    memcpy (self->cohort->bank->items, model->bank->items,
            model->bank->n_items * sizeof (TailorItem));
  else
    tailor_cohort_draw_items (self->cohort, seed);
  tailor_cohort_draw_persons (self->cohort, seed, context);
  self->criterion = new_positions (self->cohort);
}

static TailorCohort *
select_items (const TailorCohort *real, const guint32 *items, gsize n_items)
{
  g_autoptr (TailorAnswers) answers =
      tailor_answers_select (real->answers, NULL, 0, items, n_items);

  return tailor_cohort_new_real (answers);
}

void
tailor_heat_init_real (TailorHeat *self,
                       const TailorCohort *real,
                       gsize n_held_out,
                       const TailorBank *bank,
                       const TailorSeed *seed)
{
  const gsize n_items = real->answers->n_items;
  g_autofree guint32 *items = g_new (guint32, n_items);
  g_autoptr (TailorCohort) held_out = NULL;
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_HELD_OUT, 0);
  tailor_random_sample (&random, items, n_items, n_items);
  held_out = select_items (real, items, n_held_out);

  *self = (TailorHeat){
    .seed = *seed,
    .cohort = select_items (real, items + n_held_out, n_items - n_held_out),
    .bank =
        bank != NULL ? tailor_bank_select (bank, items + n_held_out, n_items - n_held_out) : NULL,
    .criterion = new_positions (held_out),
    .full_scores = new_positions (real),
  };
}

void
tailor_heat_clear (TailorHeat *self)
{
  g_clear_pointer (&self->cohort, tailor_cohort_unref);
  g_clear_pointer (&self->bank, tailor_bank_unref);
  g_clear_pointer (&self->criterion, g_free);
  g_clear_pointer (&self->full_scores, g_free);
}
