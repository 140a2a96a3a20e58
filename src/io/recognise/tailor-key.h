/* A file of the items' right choices: a row under their names, a column beside them, or either
 * alone, in the items' order. */

#pragma once

#include "io/tailor-reading.h"

typedef struct _TailorKey TailorKey;

/* Reads the file that the setting "key" names. */
TailorKey *tailor_key_load (TailorReading *reading, GError **error);
void tailor_key_free (TailorKey *self);

/* Sets each of @keys to the key (transfer none) that the file gives under that one of @names.
 * Returns FALSE where the file does not go by these names. */
gboolean tailor_key_match_names (const TailorKey *self,
                                 const char *const *names,
                                 gsize n,
                                 const char **keys);
/* Fills @keys by the order of the file. Fails if it has not @n keys, or if it goes by other names
 * while the items are @named. */
gboolean tailor_key_match_order (const TailorKey *self,
                                 gboolean named,
                                 gsize n,
                                 const char **keys,
                                 TailorReading *reading,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorKey, tailor_key_free)
