/* A bank in the form that projects store. */

#include "core/tailor-variant.h"
#include "irt/tailor-bank.h"

/* For each item with thresholds: its place in the bank, its model's name, and the thresholds. */
#define THRESHOLDS_TYPE "a(usad)"
/* For each item with further slopes: its place, and those. */
#define FURTHER_SLOPES_TYPE "a(uad)"

static const char *const model_names[] = {
  [TAILOR_ITEM_LOGISTIC] = "logistic",
  [TAILOR_ITEM_PARTIAL_CREDIT] = "gpcm",
  [TAILOR_ITEM_GRADED] = "grm",
};

GVariant *
tailor_bank_to_variant (const TailorBank *self)
{
  GVariantBuilder parameters, thresholds, further;
  GVariantDict members;

  g_variant_builder_init (&parameters, G_VARIANT_TYPE ("a(dddd)"));
  g_variant_builder_init (&thresholds, G_VARIANT_TYPE (THRESHOLDS_TYPE));
  g_variant_builder_init (&further, G_VARIANT_TYPE (FURTHER_SLOPES_TYPE));
  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorItem *item = &self->items[j];

      g_variant_builder_add (&parameters, "(dddd)", item->a, item->b, item->c, item->d);
      if (item->n_thresholds > 0)
        g_variant_builder_add (&thresholds, "(us@ad)", (guint32) j, model_names[item->model],
                               g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, item->thresholds,
                                                          item->n_thresholds, sizeof (double)));
      if (item->n_further > 0)
        g_variant_builder_add (&further, "(u@ad)", (guint32) j,
                               g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE,
                                                          item->further_slopes, item->n_further,
                                                          sizeof (double)));
    }

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "parameters", g_variant_builder_end (&parameters));
  g_variant_dict_insert_value (&members, "thresholds", g_variant_builder_end (&thresholds));
  g_variant_dict_insert_value (&members, "further-slopes", g_variant_builder_end (&further));
  if (self->labels != NULL)
    g_variant_dict_insert_value (&members, "labels", tailor_labels_to_variant (self->labels));
  if (self->attributes != NULL)
    g_variant_dict_insert_value (&members, "attributes",
                                 tailor_attributes_to_variant (self->attributes));

  return g_variant_dict_end (&members);
}

/* Gives an item of @self the model and thresholds in @entry. Returns FALSE if they make no sense.
 */
static gboolean
read_thresholds_entry (TailorBank *self, GVariant *entry)
{
  g_autoptr (GVariant) stored = NULL;
  const double *thresholds;
  const char *name;
  gsize model = 0, n_thresholds;
  guint32 index;
  TailorItem item;

  g_variant_get (entry, "(u&s@ad)", &index, &name, &stored);
  thresholds = g_variant_get_fixed_array (stored, &n_thresholds, sizeof (double));
  while (model < G_N_ELEMENTS (model_names) && !g_str_equal (name, model_names[model]))
    model++;
  if (index >= self->n_items)
    return FALSE;

  item = tailor_item_with_thresholds (model, self->items[index].a, thresholds, n_thresholds);
  if (!tailor_item_is_valid (&item))
    return FALSE;
  tailor_bank_set_item (self, index, &item);

  return TRUE;
}

static gboolean
read_further_slopes_entry (TailorBank *self, GVariant *entry)
{
  g_autoptr (GVariant) stored = NULL;
  gsize n_further;
  guint32 index;
  TailorItem item;

  g_variant_get (entry, "(u@ad)", &index, &stored);
  if (index >= self->n_items)
    return FALSE;

  item = self->items[index];
  item.further_slopes = g_variant_get_fixed_array (stored, &n_further, sizeof (double));
  item.n_further = n_further;
  if (!tailor_item_is_valid (&item))
    return FALSE;
  tailor_bank_set_item (self, index, &item);

  return TRUE;
}

/* Calls @read_entry on each entry of the member @key, if there is one. */
static gboolean
read_entries (TailorBank *self,
              GVariant *members,
              const char *key,
              const char *type,
              gboolean (*read_entry) (TailorBank *self, GVariant *entry))
{
  g_autoptr (GVariant) entries = g_variant_lookup_value (members, key, NULL);

  if (entries == NULL)
    return TRUE;
  if (!g_variant_is_of_type (entries, G_VARIANT_TYPE (type)))
    return FALSE;

  for (gsize k = 0; k < g_variant_n_children (entries); k++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (entries, k);

      if (!read_entry (self, entry))
        return FALSE;
    }

  return TRUE;
}

TailorBank *
tailor_bank_new_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorBank) self = NULL;
  g_autoptr (GVariant) parameters = NULL;
  g_autoptr (GVariant) labels = NULL;
  g_autoptr (GVariant) attributes = NULL;

  if (!tailor_variant_check (variant, "a{sv}", error))
    return NULL;
  if (!g_variant_lookup (variant, "parameters", "@a(dddd)", &parameters))
    return tailor_variant_damaged (error);

  self = tailor_bank_new (g_variant_n_children (parameters));
  for (gsize j = 0; j < self->n_items; j++)
    g_variant_get_child (parameters, j, "(dddd)", &self->items[j].a, &self->items[j].b,
                         &self->items[j].c, &self->items[j].d);

  if (!read_entries (self, variant, "thresholds", THRESHOLDS_TYPE, read_thresholds_entry)
      || !read_entries (self, variant, "further-slopes", FURTHER_SLOPES_TYPE,
                        read_further_slopes_entry))
    return tailor_variant_damaged (error);
  if (g_variant_lookup (variant, "labels", "@ay", &labels)
      && (self->labels = tailor_labels_new_from_variant (labels, self->n_items, error)) == NULL)
    return NULL;
  if (g_variant_lookup (variant, "attributes", "*", &attributes))
    {
      self->attributes = tailor_attributes_new_from_variant (attributes, self->n_items, error);
      if (self->attributes == NULL)
        return NULL;
    }

  return g_steal_pointer (&self);
}
