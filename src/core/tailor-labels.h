/* The names of persons or items: UTF-8 strings packed into one buffer. Append while building;
 * once shared, a list no longer changes. */

#pragma once

#include <glib.h>

typedef struct _TailorLabels TailorLabels;

TailorLabels *tailor_labels_new (void);
/* @prefix followed by 1, 2, … @n. */
TailorLabels *tailor_labels_new_numbered (const char *prefix, gsize n);
/* The labels at @indices, or all of them where @indices is NULL. Returns NULL for a NULL @self. */
TailorLabels *tailor_labels_select (TailorLabels *self, const guint32 *indices, gsize n);
TailorLabels *tailor_labels_ref (TailorLabels *self);
void tailor_labels_unref (TailorLabels *self);

/* Copies @length bytes of @text, or all of it where @length is -1. */
void tailor_labels_append (TailorLabels *self, const char *text, gssize length);
gsize tailor_labels_get_length (const TailorLabels *self);
/* Returns: (transfer none): valid until the next append. */
const char *tailor_labels_get (const TailorLabels *self, gsize index);

/* Returns: (transfer container): each label's index plus one. A label that occurs twice identifies
 * nothing, and is left out. */
GHashTable *tailor_labels_index (const TailorLabels *self);
/* Appends to @pairs (nullable) the two guint32 indices of each label that is once in @y and once in
 * @x, and returns their number. */
gsize tailor_labels_pair (const TailorLabels *y, const TailorLabels *x, GArray *pairs);

/* A floating "ay". Reading returns NULL unless @variant holds @n valid labels. */
GVariant *tailor_labels_to_variant (const TailorLabels *self);
TailorLabels *tailor_labels_new_from_variant (GVariant *variant, gsize n, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorLabels, tailor_labels_unref)
