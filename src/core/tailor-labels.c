#include "core/tailor-labels.h"

#include "core/tailor-variant.h"

struct _TailorLabels
{
  GString *text;  /* Every label, each followed by a NUL. */
  GArray *starts; /* gsize offsets into text. */
};

TailorLabels *
tailor_labels_new (void)
{
  TailorLabels *self = g_atomic_rc_box_new (TailorLabels);

  self->text = g_string_new (NULL);
  self->starts = g_array_new (FALSE, FALSE, sizeof (gsize));

  return self;
}

TailorLabels *
tailor_labels_new_numbered (const char *prefix, gsize n)
{
  TailorLabels *self = tailor_labels_new ();
  g_autoptr (GString) label = g_string_new (prefix);
  const gsize first_digit = label->len;

  g_string_append_c (label, '0');
  for (gsize i = 0; i < n; i++)
    {
      gsize end = label->len;

      while (end > first_digit && label->str[end - 1] == '9')
        label->str[--end] = '0';
      if (end > first_digit)
        label->str[end - 1]++;
      else
        g_string_insert_c (label, first_digit, '1');
      tailor_labels_append (self, label->str, label->len);
    }

  return self;
}

TailorLabels *
tailor_labels_select (TailorLabels *self, const guint32 *indices, gsize n)
{
  TailorLabels *chosen;

  if (self == NULL)
    return NULL;
  if (indices == NULL)
    return tailor_labels_ref (self);

  chosen = tailor_labels_new ();
  for (gsize i = 0; i < n; i++)
    tailor_labels_append (chosen, tailor_labels_get (self, indices[i]), -1);

  return chosen;
}

TailorLabels *
tailor_labels_ref (TailorLabels *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
labels_clear (gpointer data)
{
  TailorLabels *self = data;

  g_string_free (self->text, TRUE);
  g_array_unref (self->starts);
}

void
tailor_labels_unref (TailorLabels *self)
{
  g_atomic_rc_box_release_full (self, labels_clear);
}

void
tailor_labels_append (TailorLabels *self, const char *text, gssize length)
{
  g_array_append_val (self->starts, self->text->len);
  g_string_append_len (self->text, text, length < 0 ? -1 : (gssize) strnlen (text, length));
  g_string_append_c (self->text, '\0');
}

gsize
tailor_labels_get_length (const TailorLabels *self)
{
  return self->starts->len;
}

const char *
tailor_labels_get (const TailorLabels *self, gsize index)
{
  g_return_val_if_fail (index < self->starts->len, "");

  return self->text->str + g_array_index (self->starts, gsize, index);
}

GHashTable *
tailor_labels_index (const TailorLabels *self)
{
  GHashTable *index = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) repeated = g_ptr_array_new ();

  for (gsize i = 0; i < tailor_labels_get_length (self); i++)
    {
      gpointer label = (gpointer) tailor_labels_get (self, i);

      if (!g_hash_table_insert (index, label, GSIZE_TO_POINTER (i + 1)))
        g_ptr_array_add (repeated, label);
    }
  for (guint i = 0; i < repeated->len; i++)
    g_hash_table_remove (index, repeated->pdata[i]);

  return index;
}

gsize
tailor_labels_pair (const TailorLabels *y, const TailorLabels *x, GArray *pairs)
{
  g_autoptr (GHashTable) y_index = tailor_labels_index (y);
  g_autoptr (GHashTable) x_index = tailor_labels_index (x);
  gsize n = 0;

  for (guint32 i = 0; i < tailor_labels_get_length (y); i++)
    {
      const char *label = tailor_labels_get (y, i);
      const guint32 number = GPOINTER_TO_SIZE (g_hash_table_lookup (x_index, label));

      if (number == 0 || !g_hash_table_contains (y_index, label))
        continue;
      n++;
      if (pairs != NULL)
        g_array_append_vals (pairs, (guint32[]){ i, number - 1 }, 1);
    }

  return n;
}

GVariant *
tailor_labels_to_variant (const TailorLabels *self)
{
  return tailor_variant_new_bytes (self->text->str, self->text->len);
}

TailorLabels *
tailor_labels_new_from_variant (GVariant *variant, gsize n, GError **error)
{
  g_autoptr (TailorLabels) self = tailor_labels_new ();
  gsize size;
  const char *text = g_variant_get_fixed_array (variant, &size, 1);

  for (gsize at = 0; at < size;)
    {
      const gsize length = strnlen (text + at, size - at);

      if (!g_utf8_validate_len (text + at, length, NULL))
        return tailor_variant_damaged (error);
      tailor_labels_append (self, text + at, length);
      at += length + 1;
    }

  return self->starts->len == n ? g_steal_pointer (&self) : tailor_variant_damaged (error);
}
