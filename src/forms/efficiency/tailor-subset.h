/* The items that make up a test: some of those of a file, or a standard test (Lord's remark 8). */

#pragma once

#include "core/tailor-random.h"
#include "data/tailor-answers.h"
#include "irt/tailor-bank.h"

typedef enum
{
  TAILOR_SUBSET_ALL,
  TAILOR_SUBSET_ODD,
  TAILOR_SUBSET_EVEN,
  TAILOR_SUBSET_RANDOM,
  TAILOR_SUBSET_OTHER,   /* Drawn from the far end of the same shuffle as TAILOR_SUBSET_RANDOM. */
  TAILOR_SUBSET_NEAREST, /* To a difficulty: Lord's “peaked” test. */
  TAILOR_SUBSET_DISCRIMINATING,
  TAILOR_SUBSET_BEST, /* The least error over a standard normal population, as `short` has it. */
  TAILOR_SUBSET_LIST,
  TAILOR_SUBSET_EQUIVALENT, /* Standard: copies of one item. */
  TAILOR_SUBSET_UNIFORM,    /* Standard: evenly spread difficulties. */
} TailorSubsetKind;

typedef struct
{
  TailorSubsetKind kind;
  gsize n_items;
  /* NAN stands for what is typical of the items that it is chosen from, or compared with. */
  double difficulty;
  double slope; /* From here on, of a standard test. */
  double guessing;
  double range; /* From the easiest item to the hardest. */
} TailorSubset;

static inline gboolean
tailor_subset_is_standard (const TailorSubset *self)
{
  return self->kind >= TAILOR_SUBSET_EQUIVALENT;
}

static inline gboolean
tailor_subset_needs_parameters (const TailorSubset *self)
{
  return self->kind >= TAILOR_SUBSET_NEAREST && self->kind <= TAILOR_SUBSET_BEST;
}

/* Whether the user may say how many items a subset of @kind has. */
static inline gboolean
tailor_subset_takes_size (TailorSubsetKind kind)
{
  return kind >= TAILOR_SUBSET_RANDOM && kind != TAILOR_SUBSET_LIST;
}

/* The number of items, out of @n_source, that a subset of @kind has unless it is told otherwise. */
gsize tailor_subset_get_usual_size (TailorSubsetKind kind, gsize n_source);

/* Returns: (transfer full): the n_items chosen out of @n_source, in rising order. Not for lists or
 * standard tests. @bank is read if the subset needs parameters, @seed if it is random. */
guint32 *tailor_subset_choose (const TailorSubset *self,
                               gsize n_source,
                               const TailorBank *bank,
                               const TailorSeed *seed);

/* Replaces each NAN by the typical value in @bank: median difficulty and slope, mean guessing. */
void tailor_subset_complete (TailorSubset *self, const TailorBank *bank);
/* The items of a completed standard test. */
TailorBank *tailor_subset_new_standard (const TailorSubset *self);

/* Rough slopes and difficulties, to choose items by, from their proportions right p and biserial
 * correlations r with the total: a = 1.7 r / √(1 - r²) and b = -Φ⁻¹(p) / r. Each person counts as
 * often as @weights says. It takes one pass over the answers. */
TailorBank *tailor_subset_rate_items (const TailorAnswers *answers, const double *weights);
