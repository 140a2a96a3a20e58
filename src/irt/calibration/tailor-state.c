#include "irt/calibration/tailor-state.h"

#include <string.h>

#define N_SHARED (sizeof (TailorSharedTerms) / sizeof (double))

TailorState *
tailor_state_new (gsize n_items,
                  gsize n_populations,
                  const gint8 *kinds,
                  const TailorCategories *categories)
{
  TailorState *self = g_new0 (TailorState, 1);

  self->n_items = n_items;
  self->n_populations = n_populations;
  self->kinds = kinds != NULL ? g_memdup2 (kinds, n_items) : g_new0 (gint8, n_items);
  self->categories = tailor_categories_ref (categories);
  self->n_values = N_SHARED + n_items * (TAILOR_N_TERMS + 1)
                   + n_populations * TAILOR_QUADRATURE_POINTS
                   + tailor_categories_count_all (categories);
  self->values = g_new0 (double, self->n_values);
  self->shared = (gpointer) self->values;
  self->items = (gpointer) (self->values + N_SHARED);
  self->targets = (gpointer) (self->items + n_items);
  self->log_densities = (gpointer) (self->targets + n_items);
  self->gaps = (gpointer) (self->log_densities + n_populations);

  return self;
}

TailorState *
tailor_state_copy_items (const TailorState *self, gsize n_populations)
{
  TailorState *copy =
      tailor_state_new (self->n_items, n_populations, self->kinds, self->categories);

  copy->model = self->model;
  copy->points_model = self->points_model;
  copy->anchors = self->anchors != NULL ? tailor_bank_ref (self->anchors) : NULL;
  copy->form = self->form;
  copy->no_prior = self->no_prior;
  copy->has_slips = self->has_slips;
  copy->formats = g_memdup2 (self->formats, self->n_items * sizeof *self->formats);
  *copy->shared = *self->shared;
  memcpy (copy->items, self->items, self->n_items * sizeof *self->items);
  memcpy (copy->targets, self->targets, self->n_items * sizeof *self->targets);
  memcpy (copy->gaps, self->gaps,
          tailor_categories_count_all (self->categories) * sizeof *self->gaps);

  return copy;
}

TailorState *
tailor_state_copy (const TailorState *self)
{
  TailorState *copy = tailor_state_copy_items (self, self->n_populations);

  tailor_state_assign (copy, self);

  return copy;
}

void
tailor_state_free (TailorState *self)
{
  g_free (self->kinds);
  g_free (self->formats);
  tailor_categories_unref (self->categories);
  g_clear_pointer (&self->anchors, tailor_bank_unref);
  g_free (self->values);
  g_free (self);
}

void
tailor_state_assign (TailorState *self, const TailorState *other)
{
  memcpy (self->values, other->values, self->n_values * sizeof (double));
}

guint
tailor_state_count_slips (const TailorState *self)
{
  guint n = 0;

  for (int kind = 0; kind < TAILOR_N_KINDS; kind++)
    n += self->shared->slips[kind] > 0;

  return n;
}

TailorScale
tailor_state_get_scale (const TailorState *self)
{
  if (self->anchors != NULL)
    return (TailorScale){ self->shared->origin, self->shared->unit };

  return (TailorScale){ 0, self->model == TAILOR_FIT_RASCH
                               ? fmax (fabs (self->shared->slope_centre), 0.01)
                               : 1 };
}
