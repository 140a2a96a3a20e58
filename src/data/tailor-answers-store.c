/* Answers in the form that projects store. */

#include "core/tailor-variant.h"
#include "data/tailor-answers-builder.h"

static void
insert_bytes (GVariantDict *members, const char *key, gconstpointer data, gsize size)
{
  g_variant_dict_insert_value (members, key, tailor_variant_new_bytes (data, size));
}

static void
write_dense (const TailorAnswers *self, GVariantDict *members)
{
  insert_bytes (members, "right", self->right, self->n_words * sizeof (guint64));
  insert_bytes (members, "wrong", self->wrong, self->n_words * sizeof (guint64));
  if (self->points != NULL)
    insert_bytes (members, "points", self->points, self->n_persons * self->n_items);
  if (self->choices != NULL)
    g_variant_dict_insert_value (members, "choices",
                                 tailor_raw_choices_to_variant (self->choices, NULL));
}

/* Compact answers are stored as a list. A reader that knows only dense ones misses "right", and so
 * refuses them. */
static void
write_list (const TailorAnswers *self, GVariantDict *members)
{
  const gsize n_answers = tailor_answers_count (self);
  g_autofree guint32 *starts = g_new0 (guint32, self->n_persons + 1);
  g_autofree guint32 *items = g_new (guint32, n_answers + 1);
  g_autofree guint8 *points = g_new (guint8, n_answers + 1);
  gsize n = 0;

  for (gsize i = 0; i < self->n_persons; i++)
    {
      for (TailorWalk at = tailor_answers_walk (self, i); tailor_walk_next (&at); n++)
        {
          items[n] = at.item;
          points[n] = tailor_walk_get_points (&at);
        }
      starts[i + 1] = n;
    }
  insert_bytes (members, "answer-starts", starts, (self->n_persons + 1) * sizeof (guint32));
  insert_bytes (members, "answer-items", items, n * sizeof (guint32));
  insert_bytes (members, "answer-points", points, n);
  if (self->choices != NULL)
    {
      g_autoptr (TailorCompactShape) shape =
          tailor_compact_shape_new (self->n_persons, starts, items);

      g_variant_dict_insert_value (members, "choices",
                                   tailor_raw_choices_to_variant (self->choices, shape));
    }
}

GVariant *
tailor_answers_to_variant (const TailorAnswers *self)
{
  GVariantDict members;

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert (&members, "persons", "u", (guint32) self->n_persons);
  g_variant_dict_insert (&members, "items", "u", (guint32) self->n_items);
  if (self->shape == NULL)
    write_dense (self, &members);
  else
    write_list (self, &members);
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
    insert_bytes (&members, "full-points", self->full_points, self->n_items);
  if (self->reversed != NULL)
    insert_bytes (&members, "reversed", self->reversed, self->n_items);

  return g_variant_dict_end (&members);
}

/* No cell is both right and wrong, and no bit lies past the last item. */
static gboolean
bits_are_consistent (const TailorAnswers *self)
{
  const guint64 padding = self->n_items % 64 == 0 ? 0 : G_MAXUINT64 << (self->n_items % 64);

  for (gsize w = 0; w < self->n_words; w++)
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

/* Returns NULL for damaged @members, and so does read_list(). */
static TailorAnswers *
read_dense (GVariant *members, gsize n_persons, gsize n_items)
{
  g_autoptr (TailorAnswers) self = NULL;

  if (!tailor_answers_check_size (n_persons, n_items, NULL))
    return NULL;

  self = tailor_answers_new (n_persons, n_items);
  if (!tailor_variant_read_member (members, "right", self->right, self->n_words, sizeof (guint64))
      || !tailor_variant_read_member (members, "wrong", self->wrong, self->n_words,
                                      sizeof (guint64))
      || !bits_are_consistent (self) || !read_points (self, members))
    return NULL;

  return g_steal_pointer (&self);
}

/* The length of the "ay" called @key, or 0 without one. */
static gsize
count_member_bytes (GVariant *members, const char *key)
{
  g_autoptr (GVariant) stored = g_variant_lookup_value (members, key, G_VARIANT_TYPE_BYTESTRING);

  return stored != NULL ? g_variant_n_children (stored) : 0;
}

static TailorAnswers *
read_list (GVariant *members, gsize n_persons, gsize n_items)
{
  const gsize n = count_member_bytes (members, "answer-points");
  g_autoptr (TailorAnswersBuilder) builder = NULL;
  g_autofree guint32 *starts = NULL;
  g_autofree guint32 *items = NULL;
  g_autofree guint8 *points = NULL;
  g_autofree guint8 *full_points = NULL;

  if (!tailor_answers_check_count (n_persons, n_items, n, NULL))
    return NULL;

  starts = g_new (guint32, n_persons + 1);
  items = g_new (guint32, n + 1);
  points = g_new (guint8, n + 1);
  if (count_member_bytes (members, "full-points") > 0)
    full_points = g_new (guint8, n_items + 1);
  if (!tailor_variant_read_member (members, "answer-starts", starts, n_persons + 1,
                                   sizeof (guint32))
      || !tailor_variant_read_member (members, "answer-items", items, n, sizeof (guint32))
      || !tailor_variant_read_member (members, "answer-points", points, n, 1)
      || (full_points != NULL
          && (!tailor_variant_read_member (members, "full-points", full_points, n_items, 1)
              || memchr (full_points, 0, n_items) != NULL))
      || starts[0] != 0 || starts[n_persons] != n)
    return NULL;

  builder = tailor_answers_builder_new (n_persons, n_items, full_points, n);
  for (gsize i = 0; i < n_persons; i++)
    {
      if (starts[i + 1] < starts[i] || starts[i + 1] > n)
        return NULL;
      for (gsize k = starts[i]; k < starts[i + 1]; k++)
        {
          if (items[k] >= n_items || (k > starts[i] && items[k] <= items[k - 1])
              || points[k] > (full_points != NULL ? full_points[items[k]] : 1))
            return NULL;
          tailor_answers_builder_add (builder, i, items[k], points[k]);
        }
    }

  return tailor_answers_builder_end (g_steal_pointer (&builder), TAILOR_STORAGE_COMPACT);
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
    self->choices =
        tailor_raw_choices_new_from_variant (stored, self->n_persons, self->n_items, self->shape);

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
      || !g_variant_lookup (variant, "items", "u", &n_items))
    return tailor_variant_damaged (error);

  self = count_member_bytes (variant, "answer-starts") > 0
             ? read_list (variant, n_persons, n_items)
             : read_dense (variant, n_persons, n_items);
  if (self == NULL || !read_reversed (self, variant) || !read_choices (self, variant)
      || !read_labels (&self->person_labels, variant, "person-labels", n_persons)
      || !read_labels (&self->item_labels, variant, "item-labels", n_items)
      || !read_attributes (&self->person_variables, variant, "person-variables", n_persons)
      || !read_attributes (&self->item_attributes, variant, "item-attributes", n_items))
    return tailor_variant_damaged (error);

  return g_steal_pointer (&self);
}
