/* Passages, or testlets: sets of items that go together beyond what ability explains, as the
 * questions on one text do. What they share counts as error in a score, since another form of the
 * test has other passages.
 *
 * Two items of a passage have a covariance of λ λ' (1 + s), where λ and λ' are their loadings on
 * ability and s is the passage's strength: the variance of its own effect over that of ability. */

#pragma once

#include "stats/tailor-residuals.h"

/* The passage of an item that stands alone. */
#define TAILOR_NO_PASSAGE G_MAXUINT32

/* Immutable. It owns every member. Passages are numbered in the order of their first items. */
typedef struct
{
  gsize n_items;
  gsize n_passages;
  guint32 *passage_of_item;
  TailorStandings *standings;
} TailorPassages;

/* Finds the passages in the answers; see tailor_search_passages(). A set of more than 20 items, or
 * of more than a third of all, is taken for a content area, which is part of what a test measures.
 * Items are searched in blocks of at most 256 neighbours. */
TailorPassages *tailor_passages_find (const TailorAnswers *answers);
/* Takes them from @keys, one for each item: items with the same key, other than TAILOR_NO_PASSAGE,
 * share a passage. Keys are below the number of items. A key that all items have, or more than 20
 * and more than a third of them, is taken to mark those that stand alone. */
TailorPassages *tailor_passages_new (const TailorAnswers *answers, const guint32 *keys);
void tailor_passages_free (TailorPassages *self);

/* Returns: (transfer none) (nullable): the values of the first of the items' @attributes (nullable)
 * whose name says that it holds their passages. */
const TailorLabels *tailor_passages_find_names (const TailorAttributes *attributes);

/* It owns every member but the first. */
typedef struct
{
  const TailorPassages *passages;
  double *loadings;  /* By item. */
  double *strengths; /* By passage. Chance can make one negative. */
} TailorPassageEffects;

/* Each person counts as often as @weights (nullable) says. */
TailorPassageEffects *tailor_passage_effects_new (const TailorPassages *passages,
                                                  const double *weights);
void tailor_passage_effects_free (TailorPassageEffects *self);

/* For two scores, which weight each item as @a and @b say: the covariance that passages give them,
 * over the covariance that ability gives them. An item's covariance with itself is left out. */
double tailor_passage_effects_get_excess (const TailorPassageEffects *self,
                                          const double *a,
                                          const double *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPassages, tailor_passages_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPassageEffects, tailor_passage_effects_free)
