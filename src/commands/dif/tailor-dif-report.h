/* The command `dif`: what its parts share, and what its page needs to know. */

#pragma once

#include "commands/dif/tailor-person-groups.h"
#include "jobs/tailor-job.h"
#include "stats/dif/tailor-dif.h"

/* The table with a row for each item, and the figure with a point for each, in the answers' order.
 */
#define TAILOR_DIF_ITEM_TABLE "items"
#define TAILOR_DIF_ITEM_FIGURE "dif"
#define TAILOR_DIF_CURVE_FIGURE "curves"
#define TAILOR_DIF_GROUP_TABLE "groups"
/* The tag of the layers that have a point for each item. */
#define TAILOR_DIF_ITEM_TAG 1

typedef struct
{
  guint32 focal;
  TailorDif *dif; /* (owned) */
} TailorDifComparison;

/* All that was found. It owns every member but the first two. */
typedef struct
{
  const TailorAnswers *answers;
  const char *variable;
  TailorPersonGroups *groups;
  guint32 reference;
  gsize n_comparisons;
  TailorDifComparison comparisons[TAILOR_MAX_PERSON_GROUPS];

  /* By person: the points on the whole test, with those on any other item as their answers suggest.
   */
  double *scores;
  double top_score;
  double cut; /* NAN for none. */
} TailorDifReport;

static inline const char *
tailor_dif_report_name_group (const TailorDifReport *self, guint32 group)
{
  return tailor_labels_get (self->groups->names, group);
}

/* Rises with how much an item needs a look: first by its flag, then its class, then its delta. */
double tailor_dif_get_gravity (const TailorItemDif *item);
/* Returns: (transfer none): the comparison in which @item most needs a look. */
const TailorDifComparison *tailor_dif_report_find_gravest (const TailorDifReport *self, gsize item);
/* Fills @order with the items, from the one that most needs a look. Returns how many are flagged.
 */
gsize tailor_dif_report_order_items (const TailorDifReport *self, guint32 *order);
/* Fills @groups with those that figures show: the reference group and then the largest focal ones,
 * as many as there are colours. Returns their number. */
gsize tailor_dif_report_choose_drawn (const TailorDifReport *self, guint32 *groups);

/* Call them in this order: each may read what those before it added. */
void tailor_dif_add_tables (TailorResult *result, const TailorDifReport *report);
void tailor_dif_add_curves (TailorResult *result, const TailorDifReport *report);
void tailor_dif_summarise (TailorResult *result, const TailorDifReport *report);
/* The curves are those of @item, or with -1 of the items that most need a look. */
void tailor_dif_add_figures (TailorResult *result, const TailorDifReport *report, gssize item);

/* Returns: (transfer full): the groups' curves of these @items, from a @result of this command
 * alone. */
TailorFigure *
tailor_dif_plot_curves (const TailorResult *result, const guint32 *items, gsize n_items);
