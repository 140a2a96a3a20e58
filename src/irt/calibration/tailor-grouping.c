#include "irt/calibration/tailor-grouping.h"

#include "irt/calibration/tailor-routing.h"

/* Has room for @n_populations, and puts everyone in the first. */
static TailorGrouping *
grouping_new (gsize n_persons, gsize n_groups, gsize n_populations)
{
  TailorGrouping *self = g_new (TailorGrouping, 1);

  *self = (TailorGrouping){
    .n_persons = n_persons,
    .n_groups = n_groups,
    .n_populations = n_populations,
    .population_of_person = g_new0 (guint16, n_persons),
    .group_of_population = g_new0 (guint8, n_populations),
    .n_sets = 1,
    .set_of_population = g_new0 (guint16, n_populations),
  };

  return self;
}

TailorGrouping *
tailor_grouping_new (gsize n_persons, const TailorCalibrationOptions *options)
{
  const gsize n_groups = options->groups != NULL ? options->n_groups : 1;
  TailorGrouping *self = grouping_new (n_persons, n_groups, n_groups);

  self->is_anchored = options->anchors != NULL;
  for (gsize g = 0; g < n_groups; g++)
    self->group_of_population[g] = g;
  for (gsize i = 0; options->groups != NULL && i < n_persons; i++)
    self->population_of_person[i] = options->groups[i];

  return self;
}

static void
find_answered_shares (TailorGrouping *self, const TailorAnswers *answers)
{
  g_autofree gsize *sizes = g_new0 (gsize, self->n_populations);

  self->n_items = answers->n_items;
  self->answered_shares = g_new0 (float, self->n_populations * self->n_items);
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      float *row = self->answered_shares + self->population_of_person[i] * self->n_items;

      sizes[self->population_of_person[i]]++;
      for (TailorWalk at = tailor_answers_walk (answers, i); tailor_walk_next (&at);)
        row[at.item]++;
    }
  for (gsize p = 0; p < self->n_populations; p++)
    for (gsize j = 0; j < self->n_items; j++)
      self->answered_shares[p * self->n_items + j] /= sizes[p];
}

/* Populations are numbered in the order of their first persons. */
TailorGrouping *
tailor_grouping_new_by_booklet (const TailorGrouping *groups,
                                const TailorAnswers *answers,
                                const TailorBooklets *booklets)
{
  const gsize n_cells = groups->n_groups * booklets->n_booklets;
  g_autofree guint32 *families = tailor_routing_find_families (answers, booklets);
  g_autofree guint16 *numbers = g_new0 (guint16, n_cells); /* From 1, by family and group. */
  g_autoptr (TailorGrouping) self = grouping_new (answers->n_persons, groups->n_groups, n_cells);

  self->is_anchored = groups->is_anchored;
  self->n_populations = 0;
  for (gsize i = 0; i < answers->n_persons; i++)
    {
      const guint32 booklet = booklets->booklet_of_person[i];
      const guint group = groups->population_of_person[i];
      guint16 *number;

      if (booklet == TAILOR_UNPLACED)
        continue;

      number = &numbers[families[booklet] * groups->n_groups + group];
      if (*number == 0)
        {
          const guint32 set =
              groups->n_groups == 1 && !groups->is_anchored ? booklets->set_of_person[i] : 0;

          self->group_of_population[self->n_populations] = group;
          self->set_of_population[self->n_populations] = set;
          self->n_sets = MAX (self->n_sets, set + 1);
          *number = ++self->n_populations;
        }
      self->population_of_person[i] = *number - 1;
    }

  if (self->n_populations <= MAX (self->n_sets, self->n_groups))
    return NULL;

  find_answered_shares (self, answers);

  return g_steal_pointer (&self);
}

TailorGrouping *
tailor_grouping_copy (const TailorGrouping *self)
{
  TailorGrouping *copy = g_memdup2 (self, sizeof *self);

  copy->population_of_person =
      g_memdup2 (self->population_of_person, self->n_persons * sizeof (guint16));
  copy->group_of_population = g_memdup2 (self->group_of_population, self->n_populations);
  copy->set_of_population =
      g_memdup2 (self->set_of_population, self->n_populations * sizeof (guint16));
  copy->answered_shares =
      g_memdup2 (self->answered_shares, self->n_populations * self->n_items * sizeof (float));

  return copy;
}

void
tailor_grouping_free (TailorGrouping *self)
{
  g_free (self->population_of_person);
  g_free (self->group_of_population);
  g_free (self->set_of_population);
  g_free (self->answered_shares);
  g_free (self);
}
