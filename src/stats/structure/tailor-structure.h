/* What a test's items have in common beyond one ability: further abilities, each with many items,
 * and small sets of items that depend on each other. It needs no item model. docs/checks.md gives
 * the method, and how often it errs. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-random.h"
#include "stats/structure/tailor-areas.h"
#include "stats/structure/tailor-dependent-sets.h"

#define TAILOR_STRUCTURE_MAX_ITEMS 1000
/* Abilities that correlate above this count as one. */
#define TAILOR_STRUCTURE_MAX_CORRELATION 0.85

/* Immutable. It owns every member. Of a very long test it covers only some items, so all else in it
 * goes by an item's place in @items. */
typedef struct
{
  gsize n_items;
  guint32 *items; /* Their columns in the answers, rising. */
  gsize n_persons;

  /* Of the pairs' z after one ability, from the largest down, and what chance could reach. */
  double eigenvalues[TAILOR_MAX_AREAS];
  double limit;
  float *contrast; /* By item: the first eigenvector. */

  TailorAreas *areas; /* One for each ability. */
  /* NAN, or the correlation of a further ability that is beyond chance, but too close to count. */
  double close_correlation;
  TailorResiduals *residuals; /* What the abilities leave. */
  GArray *sets;               /* Of TailorDependentSet, the strongest first. */
} TailorStructure;

/* All zeros are the defaults. */
typedef struct
{
  /* (nullable): by person, a draw from the posterior of their ability. Where persons answered
   * different items, these compare them better than any score. */
  const double *abilities;
  /* (nullable): by item, the name of its passage, or none. Without these, the items' own names
   * serve. */
  const TailorLabels *passages;
  TailorSeed seed;
  /* Takes a few milliseconds for any file: it looks at a sample, and draws no parallel sets. */
  gboolean quick;
} TailorStructureOptions;

/* @answers have a person and an item at least. If @context is cancelled, the result means nothing.
 */
TailorStructure *tailor_structure_find (const TailorAnswers *answers,
                                        const TailorStructureOptions *options,
                                        TailorContext *context);
void tailor_structure_free (TailorStructure *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorStructure, tailor_structure_free)
