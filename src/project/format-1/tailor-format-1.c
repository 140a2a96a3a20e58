#include "project/format-1/tailor-format-1.h"

#include "tailor-registry.h"

/* Format 1 nests its parts far less deeply. */
#define MAX_DEPTH 32

#define DECLARE_PART(name) extern const TailorFormat1Part tailor_format_1_##name;
#define LIST_PART(name) &tailor_format_1_##name,
TAILOR_EACH_FORMAT_1_PART (DECLARE_PART)
static const TailorFormat1Part *const parts[] = { TAILOR_EACH_FORMAT_1_PART (LIST_PART) };

static GVariant *convert_value (GVariant *value, guint depth);

/* Returns: (transfer full) (nullable): the box @boxed, with its part converted. */
static GVariant *
convert_box (GVariant *boxed, guint depth)
{
  g_autoptr (GVariant) stored = g_variant_get_variant (boxed);
  g_autoptr (GVariant) part = convert_value (stored, depth + 1);
  GVariant *converted = part;

  for (gsize i = 0; part != NULL && i < G_N_ELEMENTS (parts); i++)
    if (g_variant_is_of_type (part, G_VARIANT_TYPE (parts[i]->type)))
      converted = parts[i]->convert (part);

  return converted != NULL ? g_variant_ref_sink (g_variant_new_variant (converted)) : NULL;
}

/* Returns: (transfer full) (nullable): @value, with every box inside it converted. */
static GVariant *
convert_value (GVariant *value, guint depth)
{
  g_auto (GVariantBuilder) builder = G_VARIANT_BUILDER_INIT (g_variant_get_type (value));

  if (strchr (g_variant_get_type_string (value), 'v') == NULL)
    return g_variant_ref (value);
  if (depth > MAX_DEPTH)
    return NULL;
  if (g_variant_is_of_type (value, G_VARIANT_TYPE_VARIANT))
    return convert_box (value, depth);

  for (gsize i = 0; i < g_variant_n_children (value); i++)
    {
      g_autoptr (GVariant) child = g_variant_get_child_value (value, i);
      g_autoptr (GVariant) converted = convert_value (child, depth + 1);

      if (converted == NULL)
        return NULL;
      g_variant_builder_add_value (&builder, converted);
    }

  return g_variant_ref_sink (g_variant_builder_end (&builder));
}

GVariant *
tailor_format_1_convert (GVariant *contents)
{
  g_autoptr (GVariant) converted = convert_value (contents, 0);

  return converted != NULL ? tailor_format_1_convert_window (converted) : NULL;
}
