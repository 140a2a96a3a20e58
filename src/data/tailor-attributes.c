#include "data/tailor-attributes.h"

#include "core/tailor-variant.h"

struct _TailorAttributes
{
  gsize n_rows;
  GPtrArray *names;
  GPtrArray *columns; /* Of TailorLabels. */
};

TailorAttributes *
tailor_attributes_new (gsize n_rows)
{
  TailorAttributes *self = g_atomic_rc_box_new (TailorAttributes);

  self->n_rows = n_rows;
  self->names = g_ptr_array_new_with_free_func (g_free);
  self->columns = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_labels_unref);

  return self;
}

TailorAttributes *
tailor_attributes_select (const TailorAttributes *self, const guint32 *rows, gsize n_rows)
{
  TailorAttributes *chosen;

  if (self == NULL)
    return NULL;
  if (rows == NULL)
    return tailor_attributes_ref (self);

  chosen = tailor_attributes_new (n_rows);
  for (guint c = 0; c < self->columns->len; c++)
    {
      g_autoptr (TailorLabels) values =
          tailor_labels_select (self->columns->pdata[c], rows, n_rows);

      tailor_attributes_add (chosen, self->names->pdata[c], values);
    }

  return chosen;
}

TailorAttributes *
tailor_attributes_ref (const TailorAttributes *self)
{
  return g_atomic_rc_box_acquire ((TailorAttributes *) self);
}

static void
attributes_clear (gpointer data)
{
  TailorAttributes *self = data;

  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->columns);
}

void
tailor_attributes_unref (TailorAttributes *self)
{
  g_atomic_rc_box_release_full (self, attributes_clear);
}

void
tailor_attributes_add (TailorAttributes *self, const char *name, TailorLabels *values)
{
  g_return_if_fail (tailor_labels_get_length (values) == self->n_rows);

  g_ptr_array_add (self->names, g_strdup (name));
  g_ptr_array_add (self->columns, tailor_labels_ref (values));
}

gsize
tailor_attributes_get_n_columns (const TailorAttributes *self)
{
  return self != NULL ? self->columns->len : 0;
}

const char *
tailor_attributes_get_name (const TailorAttributes *self, gsize column)
{
  g_return_val_if_fail (column < tailor_attributes_get_n_columns (self), NULL);

  return self->names->pdata[column];
}

TailorLabels *
tailor_attributes_get_values (const TailorAttributes *self, gsize column)
{
  g_return_val_if_fail (column < tailor_attributes_get_n_columns (self), NULL);

  return self->columns->pdata[column];
}

TailorLabels *
tailor_attributes_find (const TailorAttributes *self, const char *name)
{
  for (gsize c = 0; c < tailor_attributes_get_n_columns (self); c++)
    if (g_str_equal (self->names->pdata[c], name))
      return self->columns->pdata[c];

  return NULL;
}

GVariant *
tailor_attributes_to_variant (const TailorAttributes *self)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE (TAILOR_ATTRIBUTES_TYPE));
  for (guint c = 0; c < self->columns->len; c++)
    g_variant_builder_add (&builder, "(s@ay)", self->names->pdata[c],
                           tailor_labels_to_variant (self->columns->pdata[c]));

  return g_variant_builder_end (&builder);
}

TailorAttributes *
tailor_attributes_new_from_variant (GVariant *variant, gsize n_rows, GError **error)
{
  g_autoptr (TailorAttributes) self = tailor_attributes_new (n_rows);

  if (!tailor_variant_check (variant, TAILOR_ATTRIBUTES_TYPE, error))
    return NULL;

  for (gsize c = 0; c < g_variant_n_children (variant); c++)
    {
      g_autoptr (GVariant) stored = NULL;
      g_autoptr (TailorLabels) values = NULL;
      const char *name;

      g_variant_get_child (variant, c, "(&s@ay)", &name, &stored);
      if ((values = tailor_labels_new_from_variant (stored, n_rows, error)) == NULL)
        return NULL;
      tailor_attributes_add (self, name, values);
    }

  return g_steal_pointer (&self);
}
