/* Rules, laid out for quick questions about one item at a time. */

#pragma once

#include "assembly/tailor-rules.h"
#include "core/tailor-bits.h"

/* The first limit is on the length. Every rule of another kind has a limit of its own. */
#define TAILOR_LENGTH_LIMIT 0
#define TAILOR_NO_FAMILY G_MAXUINT32

typedef struct
{
  TailorRuleKind kind;
  double least;
  double most;
  double unit;         /* What a typical item adds, so that breaches of limits can be compared. */
  gboolean only_grows; /* No weight is negative. */
  /* Counts that have a minimum fall into families, such as the content areas. No item belongs to
   * two of one family, so what a test lacks of them adds up. Else TAILOR_NO_FAMILY. */
  guint32 family;
} TailorLimit;

static inline gboolean
tailor_limit_is_budget (const TailorLimit *self)
{
  return self->kind == TAILOR_RULE_SUM && self->most < INFINITY;
}

/* Owns its arrays. */
typedef struct
{
  gsize n_items;
  gsize stride; /* Words in a row of bits. */
  gsize n_limits;
  gsize n_families;
  TailorLimit *limits;
  guint64 *members; /* For each limit, a row of the items that count towards it. */

  /* Item j has the terms from first_term[j] to before first_term[j + 1]. Their indices are those of
   * limits. */
  guint32 *first_term;
  TailorTerm *terms;

  /* By item. Items of one cell count towards the same limits, enemies aside. */
  guint32 *cells;
  gsize n_cells;
  float *bulks; /* What it takes of the sums that have a maximum, in typical items. */
} TailorRuleIndex;

/* Passages are not kept whole. The length is also held from @least to @most. */
TailorRuleIndex *tailor_rule_index_new (const TailorRules *rules, gsize least, gsize most);
void tailor_rule_index_free (TailorRuleIndex *self);

static inline const guint64 *
tailor_rule_index_get_members (const TailorRuleIndex *self, gsize limit)
{
  return self->members + limit * self->stride;
}

/* Adds @factor times the weights of @item to the @totals, which are by limit. */
static inline void
tailor_rule_index_add (const TailorRuleIndex *self, gsize item, double factor, double *totals)
{
  for (gsize t = self->first_term[item]; t < self->first_term[item + 1]; t++)
    totals[self->terms[t].index] += factor * self->terms[t].weight;
}

/* Fills @totals with those of the row of @items. */
void tailor_rule_index_sum (const TailorRuleIndex *self, const guint64 *items, double *totals);
