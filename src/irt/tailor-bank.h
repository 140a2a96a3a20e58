/* Items with known parameters. */

#pragma once

#include "data/tailor-attributes.h"
#include "irt/tailor-item.h"

/* Reference counted. Fill it while you hold the only reference. A logistic item may be assigned;
 * one with thresholds or further slopes goes in by tailor_bank_set_item(). */
typedef struct
{
  gsize n_items;
  TailorItem *items;
  TailorLabels *labels;         /* (nullable) (owned) */
  TailorAttributes *attributes; /* (nullable) (owned) */

  double **copies; /* Private: by item, the thresholds and further slopes that it points to. */
} TailorBank;

/* Every item starts as a = 1, b = 0, c = 0, d = 1. */
TailorBank *tailor_bank_new (gsize n_items);
TailorBank *tailor_bank_ref (const TailorBank *self);
void tailor_bank_unref (TailorBank *self);
/* A copy of the given items, with their labels and attributes. */
TailorBank *tailor_bank_select (const TailorBank *self, const guint32 *items, gsize n_items);

/* Copies @item with its thresholds and further slopes. */
void tailor_bank_set_item (TailorBank *self, gsize index, const TailorItem *item);
/* Copies the items of @other, which has as many. */
void tailor_bank_assign (TailorBank *self, const TailorBank *other);

/* The general ability, and as many further ones as any item has slopes for. */
gsize tailor_bank_get_n_abilities (const TailorBank *self);

/* Feeds the items' parameters to @checksum. */
void tailor_bank_digest (const TailorBank *self, GChecksum *checksum);

/* Returns a floating "a{sv}": see docs/project-format.md. */
GVariant *tailor_bank_to_variant (const TailorBank *self);
TailorBank *tailor_bank_new_from_variant (GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorBank, tailor_bank_unref)
