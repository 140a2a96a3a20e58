#include "irt/tailor-bank.h"

#include "core/tailor-variant.h"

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

  g_free (self->items);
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
    copy->items[j] = self->items[items[j]];
  copy->labels = tailor_labels_select (self->labels, items, n_items);

  return copy;
}

GVariant *
tailor_bank_to_variant (const TailorBank *self)
{
  return g_variant_new ("(@a(dddd)m@ay)",
                        g_variant_new_fixed_array (G_VARIANT_TYPE ("(dddd)"), self->items,
                                                   self->n_items, sizeof (TailorItem)),
                        self->labels != NULL ? tailor_labels_to_variant (self->labels) : NULL);
}

TailorBank *
tailor_bank_new_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorBank) self = NULL;
  g_autoptr (GVariant) items = NULL;
  g_autoptr (GVariant) labels = NULL;

  if (!tailor_variant_check (variant, "(a(dddd)may)", error))
    return NULL;

  g_variant_get (variant, "(@a(dddd)m@ay)", &items, &labels);
  self = tailor_bank_new (g_variant_n_children (items));
  for (gsize j = 0; j < self->n_items; j++)
    g_variant_get_child (items, j, "(dddd)", &self->items[j].a, &self->items[j].b,
                         &self->items[j].c, &self->items[j].d);
  if (labels != NULL
      && (self->labels = tailor_labels_new_from_variant (labels, self->n_items, error)) == NULL)
    return NULL;

  return g_steal_pointer (&self);
}

double
tailor_item_information (const TailorItem *self, double theta)
{
  double slope;
  const double p = tailor_item_probability (self, theta, &slope);

  return p > 0 && p < 1 ? slope * slope / (p * (1 - p)) : 0;
}

double
tailor_item_position (const TailorItem *self)
{
  if (self->c >= 0.5 || self->d <= 0.5 || self->a == 0)
    return NAN;
  if (self->c + self->d == 1)
    return self->b;

  return self->b + log ((0.5 - self->c) / (self->d - 0.5)) / self->a;
}
