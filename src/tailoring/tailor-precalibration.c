#include "tailoring/tailor-precalibration.h"

TailorPrecalibration *
tailor_precalibration_new (TailorPrecalibrationSource source, gsize n_folds)
{
  TailorPrecalibration *self = g_atomic_rc_box_new0 (TailorPrecalibration);

  self->source = source;
  self->n_folds = n_folds;
  self->unit = 1;
  self->banks = g_new0 (TailorBank *, n_folds);

  return self;
}

TailorPrecalibration *
tailor_precalibration_select (const TailorPrecalibration *self,
                              const guint32 *persons,
                              gsize n_persons,
                              const guint32 *items,
                              gsize n_items)
{
  TailorPrecalibration *part = tailor_precalibration_new (self->source, self->n_folds);

  part->n_sample_persons = self->n_sample_persons;
  part->n_sample_responses = self->n_sample_responses;
  part->origin = self->origin;
  part->unit = self->unit;
  for (gsize fold = 0; fold < self->n_folds; fold++)
    part->banks[fold] = tailor_bank_select (self->banks[fold], items, n_items);
  if (self->fold_of_person == NULL)
    return part;

  part->fold_of_person = g_new (guint8, n_persons);
  for (gsize i = 0; i < n_persons; i++)
    part->fold_of_person[i] = self->fold_of_person[persons != NULL ? persons[i] : i];

  return part;
}

TailorPrecalibration *
tailor_precalibration_ref (const TailorPrecalibration *self)
{
  return g_atomic_rc_box_acquire ((TailorPrecalibration *) self);
}

static void
precalibration_clear (gpointer data)
{
  TailorPrecalibration *self = data;

  for (gsize fold = 0; fold < self->n_folds; fold++)
    g_clear_pointer (&self->banks[fold], tailor_bank_unref);
  g_free (self->banks);
  g_free (self->fold_of_person);
  g_free (self->forms);
}

void
tailor_precalibration_unref (TailorPrecalibration *self)
{
  g_atomic_rc_box_release_full (self, precalibration_clear);
}

gboolean
tailor_precalibration_is_errorless (const TailorPrecalibration *self)
{
  for (gsize fold = 0; fold < self->n_folds; fold++)
    for (gsize j = 0; j < self->banks[fold]->n_items; j++)
      {
        const TailorItem *item = &self->banks[fold]->items[j];

        if (tailor_item_is_usable (item) && item->a != INFINITY)
          return FALSE;
      }

  return TRUE;
}
