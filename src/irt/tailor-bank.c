#include "irt/tailor-bank.h"

TailorBank *
tailor_bank_new (gsize n_items)
{
  TailorBank *self = g_atomic_rc_box_new0 (TailorBank);

  self->n_items = n_items;
  self->items = g_new (TailorItem, MAX (n_items, 1));
  for (gsize j = 0; j < n_items; j++)
    self->items[j] = (TailorItem){ .a = 1, .d = 1 };

  return self;
}

TailorBank *
tailor_bank_ref (const TailorBank *self)
{
  return g_atomic_rc_box_acquire ((TailorBank *) self);
}

static void
bank_clear (gpointer data)
{
  TailorBank *self = data;

  for (gsize j = 0; self->copies != NULL && j < self->n_items; j++)
    g_free (self->copies[j]);
  g_free (self->copies);
  g_free (self->items);
  g_clear_pointer (&self->attributes, tailor_attributes_unref);
  g_clear_pointer (&self->labels, tailor_labels_unref);
}

void
tailor_bank_unref (TailorBank *self)
{
  g_atomic_rc_box_release_full (self, bank_clear);
}

TailorBank *
tailor_bank_select (const TailorBank *self, const guint32 *items, gsize n_items)
{
  TailorBank *copy = tailor_bank_new (n_items);

  for (gsize j = 0; j < n_items; j++)
    tailor_bank_set_item (copy, j, &self->items[items[j]]);
  copy->labels = tailor_labels_select (self->labels, items, n_items);
  copy->attributes = tailor_attributes_select (self->attributes, items, n_items);

  return copy;
}

void
tailor_bank_set_item (TailorBank *self, gsize index, const TailorItem *item)
{
  double *copy;

  self->items[index] = *item;
  if (item->n_thresholds + item->n_further == 0)
    return;

  copy = g_new (double, item->n_thresholds + item->n_further);
  for (guint k = 0; k < item->n_thresholds; k++)
    copy[k] = item->thresholds[k];
  for (guint k = 0; k < item->n_further; k++)
    copy[item->n_thresholds + k] = item->further_slopes[k];
  if (self->copies == NULL)
    self->copies = g_new0 (double *, self->n_items);
  g_free (self->copies[index]);
  self->copies[index] = copy;
  self->items[index].thresholds = item->n_thresholds > 0 ? copy : NULL;
  self->items[index].further_slopes = item->n_further > 0 ? copy + item->n_thresholds : NULL;
}

gsize
tailor_bank_get_n_abilities (const TailorBank *self)
{
  gsize n_further = 0;

  for (gsize j = 0; j < self->n_items; j++)
    n_further = MAX (n_further, self->items[j].n_further);

  return 1 + n_further;
}

void
tailor_bank_assign (TailorBank *self, const TailorBank *other)
{
  for (gsize j = 0; j < self->n_items; j++)
    tailor_bank_set_item (self, j, &other->items[j]);
}

void
tailor_bank_digest (const TailorBank *self, GChecksum *checksum)
{
  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorItem *item = &self->items[j];
      const double parameters[] = { item->a, item->b, item->c, item->d };
      const guchar shape[] = { item->model, item->n_thresholds };

      g_checksum_update (checksum, (const guchar *) parameters, sizeof parameters);
      if (item->n_further > 0)
        g_checksum_update (checksum, (const guchar *) item->further_slopes,
                           item->n_further * sizeof (double));
      if (item->n_thresholds == 0)
        continue;
      g_checksum_update (checksum, shape, sizeof shape);
      g_checksum_update (checksum, (const guchar *) item->thresholds,
                         item->n_thresholds * sizeof (double));
    }
}
