#include "commands/study/tailor-replication.h"

#include <glib/gi18n.h>

#include "core/tailor-statistics.h"

TailorReplication
tailor_replication_get (const TailorDesign *design, gsize condition, gsize number)
{
  const guint64 key = design->conditions[condition].key;

  return (TailorReplication){ { design->seed, key, number },
                              { design->seed, key, design->fixed_bank ? 0 : number } };
}

/* Returns: (transfer full): @n_drawn of 0 … @n - 1, rising. */
static guint32 *
draw_places (gsize n, gsize n_drawn, const TailorSeed *seed, guint64 stream)
{
  g_autofree guint64 *drawn = g_new0 (guint64, tailor_bits_words (n));
  guint32 *places = g_new (guint32, n);
  TailorRandom random;

  tailor_random_init (&random, seed, TAILOR_PURPOSE_SUBSAMPLE, stream);
  tailor_random_sample (&random, places, n, n_drawn < n ? n_drawn : 0);
  for (gsize i = 0; i < n_drawn; i++)
    tailor_bits_set (drawn, places[i]);
  for (gsize w = 0, i = 0; i < n_drawn; w++)
    while (drawn[w] != 0)
      places[i++] = 64 * w + tailor_bits_pop (&drawn[w]);

  return places;
}

void
tailor_subsample_draw (TailorSubsample *self,
                       const TailorAnswers *all,
                       const TailorSimulation *size,
                       const TailorReplication *replication)
{
  const gboolean all_items = size->n_items == all->n_items;

  self->persons = draw_places (all->n_persons, size->n_persons, &replication->seed, 0);
  self->items = draw_places (all->n_items, size->n_items, &replication->bank_seed, 1);
  self->answers = all_items && size->n_persons == all->n_persons
                      ? tailor_answers_ref (all)
                      : tailor_answers_select (all, self->persons, size->n_persons,
                                               all_items ? NULL : self->items, size->n_items);
}

void
tailor_subsample_clear (TailorSubsample *self)
{
  g_clear_pointer (&self->answers, tailor_answers_unref);
  g_clear_pointer (&self->persons, g_free);
  g_clear_pointer (&self->items, g_free);
}

double
tailor_subsample_validate (const TailorSubsample *self,
                           const TailorAnswers *all,
                           const double *person_scores)
{
  const TailorAnswers *sampled = self->answers;
  g_autofree double *shares = NULL;

  if (sampled->n_items == all->n_items)
    return NAN;

  shares = g_new (double, sampled->n_persons);
  for (gsize i = 0; i < sampled->n_persons; i++)
    {
      const gsize right = tailor_answers_count_right (all, self->persons[i])
                          - tailor_answers_count_right (sampled, i);
      const gsize wrong = tailor_answers_count_wrong (all, self->persons[i])
                          - tailor_answers_count_wrong (sampled, i);

      shares[i] = tailor_ratio (right, right + wrong);
    }

  return tailor_spearman (person_scores, shares, sampled->n_persons);
}

static void
add_sample (TailorRequest *request,
            const TailorDataset *whole,
            const TailorSimulation *size,
            const TailorReplication *replication)
{
  g_auto (TailorSubsample) sample = { NULL };
  g_autoptr (TailorDataset) part = NULL;
  g_autofree char *name = NULL;

  tailor_subsample_draw (&sample, whole->answers, size, replication);
  if (sample.answers == whole->answers)
    {
      tailor_request_add_input (request, whole);
      return;
    }

  name =
      g_strdup_printf (_ ("%s (sample %zu)"), whole->name, (gsize) replication->seed.replication);
  part = tailor_dataset_new (TAILOR_DATASET_RESPONSES, name);
  part->answers = tailor_answers_ref (sample.answers);
  tailor_request_add_input (request, part);
}

TailorRequest *
tailor_replication_new_request (const TailorDesign *design,
                                const TailorRequest *origin,
                                gsize cell,
                                gsize number)
{
  const gboolean real = tailor_design_is_real (design);
  const gsize condition = cell / design->n_arms;
  const TailorReplication replication = tailor_replication_get (design, condition, number);
  TailorRequest *request = tailor_request_new (tailor_job_find (real ? "replay" : "simulate"));

  tailor_settings_merge (request->settings, design->cells[cell].settings);
  tailor_settings_put_number (request->settings, "cell", replication.seed.cell);
  tailor_settings_put_number (request->settings, "replication", replication.seed.replication);
  if (origin->bank != NULL)
    request->bank = tailor_dataset_ref (origin->bank);

  if (real)
    add_sample (request, tailor_request_get_input (origin, 0),
                &design->conditions[condition].simulation, &replication);
  else if (design->fixed_bank)
    tailor_settings_put_number (request->settings, "bank-replication",
                                replication.bank_seed.replication);

  return request;
}
