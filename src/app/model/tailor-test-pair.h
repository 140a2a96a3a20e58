/* The Efficiency page's analysis: two tests, and what their data call for. Its inputs are those of
 * Y and X. Without the first, the test is simulated; without the second, X comes from where Y does.
 */

#pragma once

#include "app/model/tailor-analysis.h"
#include "commands/efficiency/tailor-efficiency-settings.h"

extern const TailorAnalysisSpec tailor_efficiency_analysis;

/* What must be asked before there is a curve. */
typedef enum
{
  TAILOR_PAIR_COMPLETE,
  TAILOR_PAIR_ASK_Y,
  TAILOR_PAIR_ASK_X,
  TAILOR_PAIR_ASK_GROUPS,
  TAILOR_PAIR_ASK_COMMON_ITEMS,
} TailorPairQuestion;

/* For the files @y and @x, both (nullable), and @settings that have tailor_form_pair_settings. */
TailorPairQuestion tailor_pair_find_question (const TailorSettings *settings,
                                              const TailorDataset *y,
                                              const TailorDataset *x);
TailorPairQuestion tailor_test_pair_get_question (TailorAnalysis *pair);
/* The item labels that the responses to both tests have. */
gsize tailor_test_pair_count_shared_items (TailorAnalysis *pair);
/* Whether the setting called @name bears on these data. The others are neither shown nor run. */
gboolean tailor_test_pair_uses (TailorAnalysis *pair, const char *name);
/* Returns: (transfer full) (nullable): the items that a test is chosen from; NULL for a score
 * table. */
TailorLabels *tailor_test_pair_dup_labels (TailorAnalysis *pair, TailorTestSide side);

void
tailor_test_pair_open (TailorAnalysis *pair, TailorTestSide side, const TailorDataset *dataset);
/* The other test's file, if any, becomes that of Y. */
void tailor_test_pair_close (TailorAnalysis *pair, TailorTestSide side);
void tailor_test_pair_swap (TailorAnalysis *pair);
