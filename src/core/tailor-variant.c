#include "core/tailor-variant.h"

#include <glib/gi18n.h>

GVariant *
tailor_variant_new_bytes (gconstpointer data, gsize size)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, data, size, 1);
}

gconstpointer
tailor_variant_peek_bytes (GVariant *variant, gsize n_elements, gsize element_size)
{
  gsize size, expected;
  gconstpointer data = g_variant_get_fixed_array (variant, &size, 1);

  if (!g_size_checked_mul (&expected, n_elements, element_size) || size != expected)
    return NULL;

  return size > 0 ? data : "";
}

gboolean
tailor_variant_read_member (GVariant *members,
                            const char *key,
                            gpointer elements,
                            gsize n_elements,
                            gsize element_size)
{
  g_autoptr (GVariant) member = g_variant_lookup_value (members, key, G_VARIANT_TYPE_BYTESTRING);
  gconstpointer bytes =
      member != NULL ? tailor_variant_peek_bytes (member, n_elements, element_size) : NULL;

  if (bytes != NULL && n_elements > 0)
    memcpy (elements, bytes, n_elements * element_size);

  return bytes != NULL;
}

gpointer
tailor_variant_damaged (GError **error)
{
  g_set_error_literal (error, TAILOR_ERROR, TAILOR_ERROR_INPUT,
                       _ ("The stored results are damaged."));

  return NULL;
}

gboolean
tailor_variant_check (GVariant *variant, const char *type, GError **error)
{
  if (g_variant_is_of_type (variant, G_VARIANT_TYPE (type)))
    return TRUE;

  tailor_variant_damaged (error);

  return FALSE;
}
