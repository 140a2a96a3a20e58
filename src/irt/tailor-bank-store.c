/* A bank in the form that projects store. */

#include "core/tailor-variant.h"
#include "irt/tailor-bank.h"

/* For each item with thresholds: its place in the bank, its model's name, and the thresholds. */
#define THRESHOLDS_TYPE "a(usad)"

static const char *const model_names[] = {
  [TAILOR_ITEM_LOGISTIC] = "logistic",
  [TAILOR_ITEM_PARTIAL_CREDIT] = "gpcm",
  [TAILOR_ITEM_GRADED] = "grm",
};

GVariant *
tailor_bank_to_variant (const TailorBank *self)
{
  GVariantBuilder parameters, thresholds;
  GVariantDict members;

  g_variant_builder_init (&parameters, G_VARIANT_TYPE ("a(dddd)"));
  g_variant_builder_init (&thresholds, G_VARIANT_TYPE (THRESHOLDS_TYPE));
  for (gsize j = 0; j < self->n_items; j++)
    {
      const TailorItem *item = &self->items[j];

      g_variant_builder_add (&parameters, "(dddd)", item->a, item->b, item->c, item->d);
      if (item->n_thresholds > 0)
        g_variant_builder_add (&thresholds, "(us@ad)", (guint32) j, model_names[item->model],
                               g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, item->thresholds,
                                                          item->n_thresholds, sizeof (double)));
    }

  g_variant_dict_init (&members, NULL);
  g_variant_dict_insert_value (&members, "parameters", g_variant_builder_end (&parameters));
  g_variant_dict_insert_value (&members, "thresholds", g_variant_builder_end (&thresholds));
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
read_thresholds (TailorBank *self, GVariant *entries)
{
  if (!g_variant_is_of_type (entries, G_VARIANT_TYPE (THRESHOLDS_TYPE)))
    return FALSE;

  for (gsize k = 0; k < g_variant_n_children (entries); k++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (entries, k);

      if (!read_thresholds_entry (self, entry))
        return FALSE;
    }

  return TRUE;
}

TailorBank *
tailor_bank_new_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorBank) self = NULL;
  g_autoptr (GVariant) parameters = NULL;
  g_autoptr (GVariant) thresholds = NULL;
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

  if (g_variant_lookup (variant, "thresholds", "*", &thresholds)
      && !read_thresholds (self, thresholds))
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
