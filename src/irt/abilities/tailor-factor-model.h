/* Items with several abilities, in the form in which they are estimated. The logit of an item's
 * step is its intercept plus the products of its slopes with the abilities that it loads on. */

#pragma once

#include "irt/tailor-bank.h"

/* The most abilities of a model, the general one included. */
#define TAILOR_MAX_FACTORS 32
#define TAILOR_MAX_FACTOR_TERMS (TAILOR_MAX_FACTORS + TAILOR_MAX_CATEGORIES)

/* Its terms are, in this order, the slopes, the intercepts and, if it is free, the guessing. */
typedef struct
{
  TailorItemModel model;
  int n_loads; /* 0 for an item without parameters, which is passed over. */
  int n_steps;
  gboolean guesses;
  guint8 abilities[TAILOR_MAX_FACTORS]; /* By load, rising. The first is 0. */
  float slopes[TAILOR_MAX_FACTORS];
  float *intercepts; /* (owned) */
  float guess;
  float ceiling;
} TailorFactorItem;

typedef struct
{
  gsize n_items;
  TailorFactorItem *items;
  int n_abilities;
  /* By ability: whether every item loads on it. The others belong to a group of items. */
  gboolean broad[TAILOR_MAX_FACTORS];
} TailorFactorModel;

/* @bank has at most TAILOR_MAX_FACTORS abilities. */
TailorFactorModel *tailor_factor_model_new (const TailorBank *bank);
void tailor_factor_model_free (TailorFactorModel *self);

/* Adds an ability with these @slopes, by item. Unless it is @broad, only items with a slope other
 * than 0 load on it. */
void tailor_factor_model_add (TailorFactorModel *self, const float *slopes, gboolean broad);

/* Returns: (transfer full): the items, with the labels and attributes of @origin, which is the bank
 * that the model started from. */
TailorBank *tailor_factor_model_to_bank (const TailorFactorModel *self, const TailorBank *origin);

static inline int
tailor_factor_item_count_terms (const TailorFactorItem *self)
{
  return self->n_loads > 0 ? self->n_loads + self->n_steps + self->guesses : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFactorModel, tailor_factor_model_free)
