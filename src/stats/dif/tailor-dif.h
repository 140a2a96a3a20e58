/* Differential item functioning: whether equally able persons of two groups fare differently on an
 * item. docs/groups.md gives the rules. */

#pragma once

#include "core/tailor-context.h"
#include "data/tailor-booklets.h"
#include "stats/dif/tailor-logistic-dif.h"
#include "stats/dif/tailor-mantel-haenszel.h"

/* An item gets a verdict only if so many persons of each group answered it. */
#define TAILOR_DIF_MIN_PERSONS 50

/* A value that cannot be given is NAN. */
typedef struct
{
  gsize n_answers[2]; /* By role. */
  TailorMantelHaenszel mh;
  TailorLogisticDif logistic;
  TailorEtsClass ets;
  /* Delta without what the groups' difference in ability adds to it through the scores' errors. */
  double adjusted_delta;
  gboolean is_in_anchor;

  /* What holds up after allowing for that difference, and for the number of items. */
  gboolean is_uniform;    /* One group has the advantage throughout. */
  gboolean is_nonuniform; /* The item tells persons apart better in one group. */
} TailorItemDif;

/* It owns every member. */
typedef struct
{
  TailorItemDif *items;
  TailorDesignKind design;  /* Of the two groups' answers to the items that they share. */
  gsize n_shared;           /* Those items. */
  gboolean anchor_is_short; /* Purification would have left less than half of them, and was held
                               there. */
} TailorDif;

typedef struct
{
  const guint32 *groups; /* By person. */
  guint32 reference;
  guint32 focal;
  gboolean purify;
  gsize n_comparisons; /* Those that share the chance of a false alarm, this one included. */
} TailorDifOptions;

/* If @context is cancelled, the result means nothing. */
TailorDif *tailor_dif_find (const TailorAnswers *answers,
                            const TailorDifOptions *options,
                            TailorContext *context);
void tailor_dif_free (TailorDif *self);

static inline gboolean
tailor_item_dif_is_flagged (const TailorItemDif *self)
{
  return self->is_uniform || self->is_nonuniform;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorDif, tailor_dif_free)
