/* What is known of persons or items beside their answers: named columns of text, with a row for
 * each. For persons these are variables, such as a school; for items attributes, such as a content
 * area. Reference counted. Add columns while you hold the only reference. */

#pragma once

#include "core/tailor-table.h"

typedef struct _TailorAttributes TailorAttributes;

TailorAttributes *tailor_attributes_new (gsize n_rows);
/* The rows at @rows, which may repeat, or all of them where @rows is NULL. Returns NULL for a NULL
 * @self. */
TailorAttributes *
tailor_attributes_select (const TailorAttributes *self, const guint32 *rows, gsize n_rows);
TailorAttributes *tailor_attributes_ref (const TailorAttributes *self);
void tailor_attributes_unref (TailorAttributes *self);

/* Copies @name, and keeps a reference to @values: one for each row, empty where it is unknown. */
void tailor_attributes_add (TailorAttributes *self, const char *name, TailorLabels *values);
/* The same for a column of few values: row i has the one of @levels at @codes[i]. Takes over
 * @codes. */
void tailor_attributes_add_coded (TailorAttributes *self,
                                  const char *name,
                                  TailorLabels *levels,
                                  guint8 *codes);

/* A NULL @self has no columns. */
gsize tailor_attributes_get_n_columns (const TailorAttributes *self);
/* All three return (transfer none). */
const char *tailor_attributes_get (const TailorAttributes *self, gsize row, gsize column);
const char *tailor_attributes_get_name (const TailorAttributes *self, gsize column);
TailorLabels *tailor_attributes_get_values (const TailorAttributes *self, gsize column);
/* Returns: (transfer none) (nullable): the values of the first column called @name. */
TailorLabels *tailor_attributes_find (const TailorAttributes *self, const char *name);

/* Appends the columns of @self (nullable) to a @table of results that has the same rows. Call it
 * once the table has its own columns: a name that is taken gets a number, as in "score_2". */
void tailor_attributes_add_to_table (const TailorAttributes *self, TailorTable *table);

/* Each column's name and values. */
#define TAILOR_ATTRIBUTES_TYPE "a(say)"

/* Returns a floating variant of TAILOR_ATTRIBUTES_TYPE. */
GVariant *tailor_attributes_to_variant (const TailorAttributes *self);
/* Fails unless every column of @variant has @n_rows values. */
TailorAttributes *
tailor_attributes_new_from_variant (GVariant *variant, gsize n_rows, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAttributes, tailor_attributes_unref)
