#include "data/tailor-raw-choices.h"

#include "core/tailor-variant.h"

/* Each item's number of options, their labels and its keys; and then the cells. */
#define VARIANT_TYPE "(a(uayu)ay)"

/* Of cells that are no selection. */
static gsize
count_bytes (const TailorRawChoices *self)
{
  return self->shape != NULL ? (self->shape->n_cells + 1) / 2 : self->n_persons * self->stride;
}

TailorRawChoices *
tailor_raw_choices_new (gsize n_persons, gsize n_items)
{
  return tailor_raw_choices_new_shaped (n_persons, n_items, NULL);
}

TailorRawChoices *
tailor_raw_choices_new_shaped (gsize n_persons, gsize n_items, const TailorCompactShape *shape)
{
  TailorRawChoices *self = g_new0 (TailorRawChoices, 1);

  self->n_persons = n_persons;
  self->n_items = n_items;
  self->stride = (n_items + 7) / 8 * 4;
  self->shape = tailor_compact_shape_ref (shape);
  self->cells = g_atomic_rc_box_alloc0 (count_bytes (self) + 1);
  self->items = g_new0 (TailorItemOptions, n_items);
  for (gsize j = 0; j < n_items; j++)
    {
      self->items[j].column = j;
      memset (self->items[j].of_slot, TAILOR_NO_OPTION, TAILOR_N_SLOTS);
    }

  return self;
}

void
tailor_raw_choices_free (TailorRawChoices *self)
{
  for (gsize j = 0; j < self->n_items; j++)
    g_clear_pointer (&self->items[j].labels, tailor_labels_unref);
  g_atomic_rc_box_release (self->cells);
  g_clear_pointer (&self->shape, tailor_compact_shape_unref);
  g_free (self->items);
  g_free (self->rows);
  g_free (self);
}

void
tailor_raw_choices_set_options (TailorRawChoices *self,
                                gsize item,
                                TailorLabels *labels,
                                guint32 keys,
                                const gint8 *of_slot)
{
  self->items[item].labels = labels;
  self->items[item].keys = keys;
  memcpy (self->items[item].of_slot, of_slot, TAILOR_N_SLOTS);
}

TailorRawChoices *
tailor_raw_choices_select (const TailorRawChoices *self,
                           const guint32 *persons,
                           gsize n_persons,
                           const guint32 *items,
                           gsize n_items)
{
  TailorRawChoices *copy;

  if (self == NULL)
    return NULL;

  copy = g_new0 (TailorRawChoices, 1);
  copy->n_persons = persons != NULL ? n_persons : self->n_persons;
  copy->n_items = items != NULL ? n_items : self->n_items;
  copy->cells = g_atomic_rc_box_acquire (self->cells);
  copy->stride = self->stride;
  copy->shape = tailor_compact_shape_ref (self->shape);

  copy->rows = g_new (guint32, copy->n_persons);
  for (gsize i = 0; i < copy->n_persons; i++)
    {
      const gsize person = persons != NULL ? persons[i] : i;

      copy->rows[i] = self->rows != NULL ? self->rows[person] : person;
    }

  copy->items = g_new (TailorItemOptions, copy->n_items);
  for (gsize j = 0; j < copy->n_items; j++)
    {
      copy->items[j] = self->items[items != NULL ? items[j] : j];
      if (copy->items[j].labels != NULL)
        tailor_labels_ref (copy->items[j].labels);
    }

  return copy;
}

/* Fills @plain in the stored form, where slot 0 is no answer and the options follow in order. */
static void
copy_plainly (const TailorRawChoices *self, TailorRawChoices *plain)
{
  const TailorCompactShape *shape = plain->shape;
  gsize cell = 0;

  for (gsize i = 0; i < self->n_persons; i++)
    if (shape == NULL)
      for (gsize j = 0; j < self->n_items; j++)
        tailor_raw_choices_set_slot (plain, i, j, tailor_raw_choices_get (self, i, j) + 1);
    else
      for (gsize w = shape->starts[i]; w < shape->starts[i + 1]; w++)
        for (guint64 room = shape->room[w]; room != 0;)
          {
            const gsize j = (gsize) 64 * shape->places[w] + tailor_bits_pop (&room);

            tailor_raw_choices_set_cell (plain, cell++, tailor_raw_choices_get (self, i, j) + 1);
          }
}

GVariant *
tailor_raw_choices_to_variant (const TailorRawChoices *self, const TailorCompactShape *shape)
{
  g_autoptr (TailorRawChoices) plain =
      tailor_raw_choices_new_shaped (self->n_persons, self->n_items, shape);
  GVariantBuilder items;

  copy_plainly (self, plain);

  g_variant_builder_init (&items, G_VARIANT_TYPE ("a(uayu)"));
  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorLabels *labels = self->items[j].labels;

      g_variant_builder_add (
          &items, "(u@ayu)", labels != NULL ? (guint32) tailor_labels_get_length (labels) : 0,
          labels != NULL ? tailor_labels_to_variant (labels) : tailor_variant_new_bytes ("", 0),
          self->items[j].keys);
    }

  return g_variant_new ("(a(uayu)@ay)", &items,
                        tailor_variant_new_bytes (plain->cells, count_bytes (plain)));
}

static gboolean
read_options (TailorRawChoices *self, gsize item, GVariant *items)
{
  g_autoptr (GVariant) stored = NULL;
  gint8 of_slot[TAILOR_N_SLOTS];
  TailorLabels *labels;
  guint32 n_options, keys;

  g_variant_get_child (items, item, "(u@ayu)", &n_options, &stored, &keys);
  if (n_options == 0)
    return TRUE;
  if (n_options > TAILOR_MAX_OPTIONS || keys >> n_options != 0
      || (labels = tailor_labels_new_from_variant (stored, n_options, NULL)) == NULL)
    return FALSE;

  for (guint slot = 0; slot < TAILOR_N_SLOTS; slot++)
    of_slot[slot] = slot <= n_options ? (int) slot - 1 : TAILOR_NO_OPTION;
  tailor_raw_choices_set_options (self, item, labels, keys, of_slot);

  return TRUE;
}

TailorRawChoices *
tailor_raw_choices_new_from_variant (GVariant *variant,
                                     gsize n_persons,
                                     gsize n_items,
                                     const TailorCompactShape *shape)
{
  g_autoptr (TailorRawChoices) self = NULL;
  g_autoptr (GVariant) items = NULL;
  g_autoptr (GVariant) cells = NULL;
  gconstpointer bytes;

  if (!tailor_variant_check (variant, VARIANT_TYPE, NULL))
    return NULL;

  self = tailor_raw_choices_new_shaped (n_persons, n_items, shape);
  g_variant_get (variant, "(@a(uayu)@ay)", &items, &cells);
  bytes = tailor_variant_peek_bytes (cells, count_bytes (self), 1);
  if (bytes == NULL || g_variant_n_children (items) != n_items)
    return NULL;

  memcpy (self->cells, bytes, count_bytes (self));
  for (gsize j = 0; j < n_items; j++)
    if (!read_options (self, j, items))
      return NULL;

  return g_steal_pointer (&self);
}
