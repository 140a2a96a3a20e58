/* A blueprint as its author states it: by the names of attributes and items, for no pool in
 * particular. tailor_blueprint_apply() turns it into the rules for one pool. */

#pragma once

#include "assembly/tailor-rules.h"
#include "core/tailor-note.h"
#include "core/tailor-settings.h"
#include "data/tailor-attributes.h"

/* Words with a meaning of their own, unless the items have an attribute or value of that name. */
#define TAILOR_BLUEPRINT_LENGTH "length" /* As the attribute, without a value: all items. */
#define TAILOR_BLUEPRINT_ITEM "item"     /* As the attribute: the value is an item's name. */
#define TAILOR_BLUEPRINT_SUM "sum"       /* As the value: the total of a numeric attribute. */

/* Owns its strings. */
typedef struct
{
  char *attribute;
  char *value;
  double least; /* -INFINITY and INFINITY stand for no limit. */
  double most;
} TailorBlueprintRow;

/* Owns every member. */
typedef struct
{
  GArray *rows;       /* Of TailorBlueprintRow. */
  GPtrArray *enemies; /* Of GStrv: the names of items, of which at most one may be given. */
} TailorBlueprint;

/* What a blueprint is applied to. It borrows both. */
typedef struct
{
  const TailorLabels *labels;
  const TailorAttributes *attributes; /* (nullable) */
} TailorItemPool;

/* --blueprint and --enemies, which name files, and --rules and --enemy-sets, which hold text. */
extern const TailorSettingGroup tailor_blueprint_settings;

TailorBlueprint *tailor_blueprint_new (void);
TailorBlueprint *tailor_blueprint_copy (const TailorBlueprint *self);
void tailor_blueprint_free (TailorBlueprint *self);

void tailor_blueprint_add_row (TailorBlueprint *self,
                               const char *attribute,
                               const char *value,
                               double least,
                               double most);

/* As the text of a setting. Semicolons part the rows and commas the cells, and a backslash goes
 * before either in a name: "length,,40,40;topic,algebra,9," and "Q1,Q7;Q2,Q9". Reading adds to
 * @self, and fails with TAILOR_ERROR_USAGE. Writing returns (transfer full). */
gboolean tailor_blueprint_parse_rows (TailorBlueprint *self, const char *text, GError **error);
gboolean tailor_blueprint_parse_enemies (TailorBlueprint *self, const char *text, GError **error);
char *tailor_blueprint_write_rows (const TailorBlueprint *self);
char *tailor_blueprint_write_enemies (const TailorBlueprint *self);
/* Both at once, from and to the two tailor_blueprint_settings that hold text. */
gboolean
tailor_blueprint_parse (TailorBlueprint *self, const TailorSettings *settings, GError **error);
void tailor_blueprint_put (const TailorBlueprint *self, TailorSettings *settings);

/* Adds the rules of @self to @rules, which are for @pool. Names match without regard to case and
 * punctuation. What names nothing in the pool is an error if it asks for items, and else a warning
 * in @notes. */
gboolean tailor_blueprint_apply (const TailorBlueprint *self,
                                 const TailorItemPool *pool,
                                 TailorRules *rules,
                                 GPtrArray *notes,
                                 GError **error);

/* Returns the place of the attribute called @name, or -1. */
gssize tailor_item_pool_find_attribute (const TailorItemPool *self, const char *name);
/* The same, and sets @error to name the attributes that there are. */
gssize
tailor_item_pool_require_attribute (const TailorItemPool *self, const char *name, GError **error);
/* The total of the numeric attribute at @column, or NAN unless every item has a number there. */
double tailor_item_pool_sum (const TailorItemPool *self, gsize column);
/* Makes one unit of @rules out of the items that share a value of the attribute at @column. */
void tailor_item_pool_join_passages (const TailorItemPool *self, gsize column, TailorRules *rules);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorBlueprint, tailor_blueprint_free)
