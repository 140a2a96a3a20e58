#include "io/tailor-dataset.h"

TailorDataset *
tailor_dataset_ref (const TailorDataset *self)
{
  return g_atomic_rc_box_acquire ((TailorDataset *) self);
}

static void
dataset_clear (gpointer data)
{
  TailorDataset *self = data;

  g_free (self->name);
  g_free (self->path);
  g_free (self->score_counts);
  g_clear_pointer (&self->import, tailor_settings_free);
  g_clear_pointer (&self->notes, g_ptr_array_unref);
  g_clear_pointer (&self->answers, tailor_answers_unref);
  g_clear_pointer (&self->bank, tailor_bank_unref);
}

void
tailor_dataset_unref (TailorDataset *self)
{
  g_atomic_rc_box_release_full (self, dataset_clear);
}
