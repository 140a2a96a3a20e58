/* From a method's settings, and the files that they name, to the plan for one pool of items. Runs,
 * comparisons, studies and sittings all come here, once for each request. */

#pragma once

#include "irt/tailor-simulation.h"
#include "tailoring/tailor-test-plan.h"

/* Adds to @self all that the tailor_blueprint_settings among @settings give, for the pool of
 * @items.
 * @import (nullable) holds the choices that the pool's own file was read with. */
gboolean tailor_blueprint_read (TailorBlueprint *self,
                                const TailorSettings *settings,
                                const TailorLabels *items,
                                const TailorSettings *import,
                                GError **error);

/* What is known of the pool. It borrows its members, and each pointer is (nullable). */
typedef struct
{
  gsize n_items;
  const TailorLabels *labels;         /* Without them the items are I1, I2, … */
  const TailorAttributes *attributes; /* Without them, those of @bank serve. */
  const guint8 *full_points;
  const TailorAnswers *answers; /* Real ones. They turn a pass rate or an ability into a score. */
  const TailorBank *bank;       /* The user's, in the pool's order. It does so too. */
  gboolean is_simulated;        /* Each cohort will do so for itself. */
  const TailorSettings *import; /* The choices that the pool's own file was read with. */
  const double *whole_scores;   /* As in TailorCutEvidence. */
} TailorPlanSource;

/* The source for the items of @cohort. @bank and @import are (nullable). */
TailorPlanSource tailor_plan_source_of_cohort (const TailorCohort *cohort,
                                               const TailorBank *bank,
                                               const TailorSettings *import);
/* Its labels and attributes, or else its bank's. */
TailorItemPool tailor_plan_source_get_pool (const TailorPlanSource *self);

/* Reads and checks the blueprint, the enemies, the prior bank and the cut that @settings give,
 * which has those of tailor_method_declare_settings(). What was assumed is added to @notes.
 * Whether the blueprint suits a test's length is for tailor_engine_set_plan() to say. */
TailorTestPlan *tailor_test_plan_load (const TailorSettings *settings,
                                       const TailorPlanSource *source,
                                       GPtrArray *notes,
                                       TailorContext *context,
                                       GError **error);

/* Writes the blueprint and the cut of @self into @settings in place of the files and the pass rate
 * or ability, so that the settings alone give them again. */
void tailor_test_plan_settle (const TailorTestPlan *self, TailorSettings *settings);
