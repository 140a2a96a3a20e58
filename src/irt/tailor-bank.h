/* Items of the four-parameter logistic family, in the logistic metric (D = 1). */

#pragma once

#include <math.h>

#include "core/tailor-labels.h"

/* P(θ) = c + (d - c) / (1 + exp (-a (θ - b))). An errorless item has an infinite slope. An item
 * that has no usable parameters, such as one that nobody answered, has NAN for a and b. */
typedef struct
{
  double a;
  double b;
  double c;
  double d;
} TailorItem;

/* Reference counted. Fill it while you hold the only reference. */
typedef struct
{
  gsize n_items;
  TailorItem *items;
  TailorLabels *labels; /* (nullable) (owned) */
} TailorBank;

/* Every item starts as a = 1, b = 0, c = 0, d = 1. */
TailorBank *tailor_bank_new (gsize n_items);
TailorBank *tailor_bank_ref (const TailorBank *self);
void tailor_bank_unref (TailorBank *self);
/* A copy of the given items, with their labels. */
TailorBank *tailor_bank_select (const TailorBank *self, const guint32 *items, gsize n_items);

GVariant *tailor_bank_to_variant (const TailorBank *self);
TailorBank *tailor_bank_new_from_variant (GVariant *variant, GError **error);

static inline gboolean
tailor_item_is_usable (const TailorItem *self)
{
  return !isnan (self->a) && !isnan (self->b);
}

/* The chance of a right answer. @slope (out) (optional) gets its derivative by @theta. */
static inline double
tailor_item_probability (const TailorItem *self, double theta, double *slope)
{
  const double rise = 1 / (1 + exp (-self->a * (theta - self->b)));

  if (slope != NULL)
    *slope = self->a * (self->d - self->c) * rise * (1 - rise);

  return self->c + (self->d - self->c) * rise;
}

/* Fisher's information, P'² / PQ. */
double tailor_item_information (const TailorItem *self, double theta);
/* The ability at which the item is passed half the time, or NAN where there is none. */
double tailor_item_position (const TailorItem *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorBank, tailor_bank_unref)
