/* Answers in the form that projects store. */

#include "core/tailor-variant.h"
#include "data/tailor-answers.h"

static gsize
count_words (const TailorAnswers *self)
{
  return self->n_persons * self->stride;
}

GVariant *
tailor_answers_to_variant (const TailorAnswers *self)
{
  const gsize size = count_words (self) * sizeof (guint64);
  GVariantDict members;

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert (&members, "persons", "u", (guint32) self->n_persons);
  g_variant_dict_insert (&members, "items", "u", (guint32) self->n_items);
  g_variant_dict_insert_value (&members, "right", tailor_variant_new_bytes (self->right, size));
  g_variant_dict_insert_value (&members, "wrong", tailor_variant_new_bytes (self->wrong, size));
  if (self->person_labels != NULL)
    g_variant_dict_insert_value (&members, "person-labels",
                                 tailor_labels_to_variant (self->person_labels));
  if (self->item_labels != NULL)
    g_variant_dict_insert_value (&members, "item-labels",
                                 tailor_labels_to_variant (self->item_labels));
  if (self->person_variables != NULL)
    g_variant_dict_insert_value (&members, "person-variables",
                                 tailor_attributes_to_variant (self->person_variables));
  if (self->item_attributes != NULL)
    g_variant_dict_insert_value (&members, "item-attributes",
                                 tailor_attributes_to_variant (self->item_attributes));
  if (self->points != NULL)
    {
      g_variant_dict_insert_value (&members, "full-points",
                                   tailor_variant_new_bytes (self->full_points, self->n_items));
      g_variant_dict_insert_value (
          &members, "points",
          tailor_variant_new_bytes (self->points, self->n_persons * self->n_items));
    }
  if (self->reversed != NULL)
    g_variant_dict_insert_value (&members, "reversed",
                                 tailor_variant_new_bytes (self->reversed, self->n_items));
  if (self->choices != NULL)
    g_variant_dict_insert_value (&members, "choices",
                                 tailor_raw_choices_to_variant (self->choices));

  return g_variant_dict_end (&members);
}

/* No cell is both right and wrong, and no bit lies past the last item. */
static gboolean
bits_are_consistent (const TailorAnswers *self)
{
  const guint64 padding = self->n_items % 64 == 0 ? 0 : G_MAXUINT64 << (self->n_items % 64);

  for (gsize w = 0; w < count_words (self); w++)
    if ((self->right[w] & self->wrong[w]) != 0
        || ((w + 1) % self->stride == 0 && ((self->right[w] | self->wrong[w]) & padding) != 0))
      return FALSE;

  return TRUE;
}

/* Right answers have full points, wrong ones fewer, and missing ones none. */
static gboolean
points_are_consistent (const TailorAnswers *self)
{
  for (gsize i = 0; i < self->n_persons; i++)
    for (gsize j = 0; j < self->n_items; j++)
      {
        const TailorAnswer answer = tailor_answers_get (self, i, j);
        const guint points = tailor_answers_get_points (self, i, j);

        if (points > self->full_points[j]
            || (answer == TAILOR_RIGHT) != (points == self->full_points[j])
            || (answer == TAILOR_MISSING && points > 0))
          return FALSE;
      }

  return TRUE;
}

static gboolean
read_points (TailorAnswers *self, GVariant *members)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (members, "points", NULL);

  if (stored == NULL)
    return TRUE;

  self->full_points = g_new (guint8, self->n_items);
  self->points = g_new (guint8, self->n_persons * self->n_items);

  return tailor_variant_read_member (members, "full-points", self->full_points, self->n_items, 1)
         && tailor_variant_read_member (members, "points", self->points,
                                        self->n_persons * self->n_items, 1)
         && points_are_consistent (self);
}

static gboolean
read_reversed (TailorAnswers *self, GVariant *members)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (members, "reversed", NULL);

  if (stored == NULL)
    return TRUE;

  self->reversed = g_new (guint8, self->n_items);

  return tailor_variant_read_member (members, "reversed", self->reversed, self->n_items, 1);
}

static gboolean
read_choices (TailorAnswers *self, GVariant *members)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (members, "choices", NULL);

  if (stored != NULL)
    self->choices = tailor_raw_choices_new_from_variant (stored, self->n_persons, self->n_items);

  return stored == NULL || self->choices != NULL;
}

static gboolean
read_labels (TailorLabels **labels, GVariant *members, const char *key, gsize n)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (members, key, G_VARIANT_TYPE_BYTESTRING);

  return stored == NULL || (*labels = tailor_labels_new_from_variant (stored, n, NULL)) != NULL;
}

static gboolean
read_attributes (TailorAttributes **attributes, GVariant *members, const char *key, gsize n)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (members, key, NULL);

  return stored == NULL
         || (*attributes = tailor_attributes_new_from_variant (stored, n, NULL)) != NULL;
}

TailorAnswers *
tailor_answers_new_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorAnswers) self = NULL;
  guint32 n_persons, n_items;

  if (!tailor_variant_check (variant, "a{sv}", error))
    return NULL;
  if (!g_variant_lookup (variant, "persons", "u", &n_persons)
      || !g_variant_lookup (variant, "items", "u", &n_items)
      || !tailor_answers_check_size (n_persons, n_items, NULL))
    return tailor_variant_damaged (error);

  self = tailor_answers_new (n_persons, n_items);
  if (!tailor_variant_read_member (variant, "right", self->right, count_words (self),
                                   sizeof (guint64))
      || !tailor_variant_read_member (variant, "wrong", self->wrong, count_words (self),
                                      sizeof (guint64))
      || !bits_are_consistent (self) || !read_points (self, variant)
      || !read_reversed (self, variant) || !read_choices (self, variant)
      || !read_labels (&self->person_labels, variant, "person-labels", n_persons)
      || !read_labels (&self->item_labels, variant, "item-labels", n_items)
      || !read_attributes (&self->person_variables, variant, "person-variables", n_persons)
      || !read_attributes (&self->item_attributes, variant, "item-attributes", n_items))
    return tailor_variant_damaged (error);

  return g_steal_pointer (&self);
}
