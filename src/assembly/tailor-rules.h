/* What a set of items must meet, for one pool of items. Every rule is linear: the weights of the
 * items that are given must add up to something between two limits. A count has weights of 1, a
 * pair of enemies is a count of at most 1, and a pinned item a count of at least 1. So whatever
 * chooses items, for a form or for one person, needs to know only this one shape. */

#pragma once

#include <glib.h>
#include <math.h>

typedef enum
{
  TAILOR_RULE_LENGTH,
  TAILOR_RULE_COUNT, /* Of the items that have one value of an attribute. */
  TAILOR_RULE_SUM,   /* Of a numeric attribute, such as the time. */
  TAILOR_RULE_ENEMIES,
  TAILOR_RULE_PINNED,
  TAILOR_RULE_BARRED,
} TailorRuleKind;

typedef struct
{
  guint32 index; /* Of an item, unless it is said otherwise. */
  double weight;
} TailorTerm;

/* Owns every member. */
typedef struct
{
  TailorRuleKind kind;
  char *subject; /* What is counted, for people: “content = 1”. */
  double least;  /* -INFINITY and INFINITY stand for no limit. */
  double most;
  GArray *terms; /* Of TailorTerm, each item once at most. */
} TailorRule;

/* Owns every member. A unit is what is given whole: the items of a passage, or else one item. */
typedef struct
{
  gsize n_items;
  GPtrArray *list; /* Of TailorRule. */
  gsize n_units;
  guint32 *unit_of_item;
} TailorRules;

/* There are no rules yet, and each item is a unit. */
TailorRules *tailor_rules_new (gsize n_items);
/* The same rules for the @n different @items alone, or for all where @items is NULL. Each item is a
 * unit. */
TailorRules *tailor_rules_select (const TailorRules *self, const guint32 *items, gsize n);
void tailor_rules_free (TailorRules *self);

/* Returns: (transfer none): a new rule without terms. */
TailorRule *tailor_rules_add (TailorRules *self,
                              TailorRuleKind kind,
                              const char *subject,
                              double least,
                              double most);
void tailor_rule_add_term (TailorRule *self, guint32 item, double weight);
void tailor_rules_add_length (TailorRules *self, double least, double most);
/* Says that @item, which is called @name, must be given or must not. */
void tailor_rules_fix_item (TailorRules *self, guint32 item, const char *name, gboolean given);

static inline const TailorRule *
tailor_rules_get (const TailorRules *self, gsize index)
{
  return self->list->pdata[index];
}

/* Whether a rule of @kind has an upper limit. */
gboolean tailor_rules_limit (const TailorRules *self, TailorRuleKind kind);
/* Returns: (transfer full): by unit, whether a rule of @kind names one of its items. */
gboolean *tailor_rules_mark_units (const TailorRules *self, TailorRuleKind kind);
/* Returns: (transfer full): the terms of @rule by unit, in rising order. */
GArray *tailor_rules_sum_by_unit (const TailorRules *self, const TailorRule *rule);

/* What a typical item adds to the total: the mean size of the weights, or 1 if all are 0. */
double tailor_rule_get_unit (const TailorRule *self);
/* The total over the items that are marked in @given, or over all where it is NULL. */
double tailor_rule_total (const TailorRule *self, const gboolean *given);
/* Returns: (transfer full): the rule as a phrase, such as “content = 1: 9 to 11”. */
char *tailor_rule_describe (const TailorRule *self);
/* Returns: (transfer full): the @rules as one list, with what the pool has for each minimum. */
char *tailor_rules_describe (const GPtrArray *rules);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorRules, tailor_rules_free)
