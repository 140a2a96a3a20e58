#include "data/tailor-attributes.h"

#include "core/tailor-variant.h"

/* Owns every member. A coded column is spelt out only if someone asks for its values. */
typedef struct
{
  char *name;
  TailorLabels *values; /* (nullable) while there are codes. */
  TailorLabels *levels; /* Both (nullable). */
  guint8 *codes;
} Column;

struct _TailorAttributes
{
  gsize n_rows;
  GArray *columns;
};

static void
column_clear (gpointer data)
{
  Column *column = data;

  g_free (column->name);
  g_clear_pointer (&column->values, tailor_labels_unref);
  g_clear_pointer (&column->levels, tailor_labels_unref);
  g_free (column->codes);
}

static Column *
column_at (const TailorAttributes *self, gsize index)
{
  return &g_array_index (self->columns, Column, index);
}

/* Returns: (transfer full) */
static TailorLabels *
spell_out (const Column *column, gsize n_rows)
{
  TailorLabels *values;

  if (column->levels == NULL)
    return tailor_labels_ref (column->values);

  values = tailor_labels_new ();
  for (gsize i = 0; i < n_rows; i++)
    tailor_labels_append (values, tailor_labels_get (column->levels, column->codes[i]), -1);

  return values;
}

TailorAttributes *
tailor_attributes_new (gsize n_rows)
{
  TailorAttributes *self = g_atomic_rc_box_new (TailorAttributes);

  self->n_rows = n_rows;
  self->columns = g_array_new (FALSE, FALSE, sizeof (Column));
  g_array_set_clear_func (self->columns, column_clear);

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
      const Column *column = column_at (self, c);

      if (column->levels != NULL)
        {
          guint8 *codes = g_new (guint8, n_rows);

          for (gsize i = 0; i < n_rows; i++)
            codes[i] = column->codes[rows[i]];
          tailor_attributes_add_coded (chosen, column->name, column->levels, codes);
        }
      else
        {
          g_autoptr (TailorLabels) values = tailor_labels_select (column->values, rows, n_rows);

          tailor_attributes_add (chosen, column->name, values);
        }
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

  g_array_unref (self->columns);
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

  g_array_append_val (self->columns,
                      ((Column){ .name = g_strdup (name), .values = tailor_labels_ref (values) }));
}

void
tailor_attributes_add_coded (TailorAttributes *self,
                             const char *name,
                             TailorLabels *levels,
                             guint8 *codes)
{
  g_array_append_val (
      self->columns,
      ((Column){ .name = g_strdup (name), .levels = tailor_labels_ref (levels), .codes = codes }));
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

  return column_at (self, column)->name;
}

const char *
tailor_attributes_get (const TailorAttributes *self, gsize row, gsize column)
{
  const Column *source = column_at (self, column);

  return source->levels != NULL ? tailor_labels_get (source->levels, source->codes[row])
                                : tailor_labels_get (source->values, row);
}

TailorLabels *
tailor_attributes_get_values (const TailorAttributes *self, gsize column)
{
  Column *source;

  g_return_val_if_fail (column < tailor_attributes_get_n_columns (self), NULL);

  source = column_at (self, column);
  if (g_once_init_enter (&source->values))
    g_once_init_leave (&source->values, spell_out (source, self->n_rows));

  return source->values;
}

TailorLabels *
tailor_attributes_find (const TailorAttributes *self, const char *name)
{
  for (gsize c = 0; c < tailor_attributes_get_n_columns (self); c++)
    if (g_str_equal (column_at (self, c)->name, name))
      return tailor_attributes_get_values (self, c);

  return NULL;
}

void
tailor_attributes_add_to_table (const TailorAttributes *self, TailorTable *table)
{
  g_return_if_fail (self == NULL || self->n_rows == tailor_table_get_n_rows (table));

  for (gsize c = 0; c < tailor_attributes_get_n_columns (self); c++)
    {
      const char *name = column_at (self, c)->name;
      /* A dot in a key would open an object in JSON. */
      g_autofree char *plain = g_strdelimit (g_strdup (name), ".", '_');
      g_autofree char *key = g_strdup (plain);

      for (guint use = 2; tailor_table_find_column (table, key) >= 0; use++)
        {
          g_free (key);
          key = g_strdup_printf ("%s_%u", plain, use);
        }
      tailor_table_set_labels (
          table, tailor_table_add_column (table, &(TailorColumn){ key, name, TAILOR_COLUMN_TEXT }),
          tailor_attributes_get_values (self, c));
    }
}

GVariant *
tailor_attributes_to_variant (const TailorAttributes *self)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE (TAILOR_ATTRIBUTES_TYPE));
  for (guint c = 0; c < self->columns->len; c++)
    {
      g_autoptr (TailorLabels) values = spell_out (column_at (self, c), self->n_rows);

      g_variant_builder_add (&builder, "(s@ay)", column_at (self, c)->name,
                             tailor_labels_to_variant (values));
    }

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
