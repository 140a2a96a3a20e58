/* Flat arrays in and out of GVariant, the form in which results are stored. */

#pragma once

#include "core/tailor-error.h"

/* Returns a floating "ay" holding a copy of @size bytes. */
GVariant *tailor_variant_new_bytes (gconstpointer data, gsize size);

/* Returns the bytes of the "ay" @variant (transfer none), or NULL unless they are exactly
 * @n_elements of @element_size. They may be unaligned: copy them. */
gconstpointer tailor_variant_peek_bytes (GVariant *variant, gsize n_elements, gsize element_size);

/* Copies the "ay" called @key in the "a{sv}" @members to @elements. Returns FALSE unless it is
 * there and has exactly @n_elements of @element_size. */
gboolean tailor_variant_read_member (GVariant *members,
                                     const char *key,
                                     gpointer elements,
                                     gsize n_elements,
                                     gsize element_size);

/* Sets @error to say that stored results are damaged, and returns NULL. */
gpointer tailor_variant_damaged (GError **error);

/* Whether @variant is of @type; calls tailor_variant_damaged() if not. */
gboolean tailor_variant_check (GVariant *variant, const char *type, GError **error);
