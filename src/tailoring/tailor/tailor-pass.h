/* One pass of TAILOR's algebra over incomplete answers (Cudeck, McCormick & Cliff 1979), with every
 * intermediate count on demand. Nothing persons by persons is held: X comes a row at a time. A pass
 * does not change once made, so threads may share it. */

#pragma once

#include "core/tailor-context.h"
#include "core/tailor-settings.h"
#include "data/tailor-answers.h"

typedef enum
{
  TAILOR_ROUTE_ITEMS,       /* Wins are S·N. */
  TAILOR_ROUTE_SUPERMATRIX, /* Wins are X·S, as in the literal A²A. */
} TailorRoute;

typedef struct
{
  double criterion;
  TailorRoute route;
} TailorPassRule;

/* --criterion and --route. */
extern const TailorSettingGroup tailor_rule_settings;
TailorPassRule tailor_rule_from_settings (const TailorSettings *settings);

/* Equations 1 and 2: whether McNemar's z for @wins against @losses reaches @criterion. */
static inline gboolean
tailor_dominates (guint32 wins, guint32 losses, double criterion)
{
  const float lead = (float) ((gint32) wins - (gint32) losses);

  return (lead > 0)
         & (lead * lead >= (float) (criterion * criterion) * (float) (gint32) (wins + losses));
}

typedef struct _TailorPass TailorPass;

/* Costs O(persons² + persons · items²) bit operations. Returns NULL if cancelled. */
TailorPass *tailor_pass_new (const TailorAnswers *answers,
                             TailorPassRule rule,
                             TailorContext *context,
                             GError **error);
/* The same without the persons' scores, which on the route by items is linear in persons. */
TailorPass *tailor_pass_new_unscored (const TailorAnswers *answers,
                                      TailorPassRule rule,
                                      TailorContext *context,
                                      GError **error);
void tailor_pass_free (TailorPass *self);

/* Row @item of N: for each item, the persons who failed @item and passed it. */
void tailor_pass_get_item_counts (const TailorPass *self, gsize item, guint32 *counts);
/* Row @person of X, and the same column: for each person, the items that @person passed and they
 * failed (@wins), and the reverse (@losses, nullable). */
void tailor_pass_get_person_counts (const TailorPass *self,
                                    gsize person,
                                    guint32 *wins,
                                    guint32 *losses);
/* For each item, the counts that enter equation 2 for @person. */
void
tailor_pass_get_evidence (const TailorPass *self, gsize person, guint32 *wins, guint32 *losses);

/* All (transfer none). */
const TailorAnswers *tailor_pass_get_relations (const TailorPass *self);
const gint32 *tailor_pass_get_person_scores (const TailorPass *self);
const gint32 *tailor_pass_get_item_scores (const TailorPass *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPass, tailor_pass_free)
