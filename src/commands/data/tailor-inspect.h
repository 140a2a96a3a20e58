/* The job `inspect`: what a file holds. */

#pragma once

#include "jobs/tailor-job.h"
#include "stats/tailor-item-verdicts.h"

/* The table with a row for each item, and the figure whose points are those rows. */
#define TAILOR_INSPECT_ITEM_TABLE "item_statistics"
#define TAILOR_INSPECT_ITEM_FIGURE "items"
/* Only where persons were offered different items: who was offered what, the booklets if there are
 * any, and the sets that nothing links if there are several. */
#define TAILOR_INSPECT_DESIGN_FIGURE "design"
#define TAILOR_INSPECT_BOOKLET_TABLE "booklets"
#define TAILOR_INSPECT_SET_TABLE "linked_sets"

/* Fills the result for responses. Fails only if cancelled. */
gboolean tailor_inspect_responses (TailorResult *result,
                                   const TailorAnswers *answers,
                                   TailorContext *context,
                                   GError **error);

/* Adds a table and a figure. @counts has the persons at each score from 0 to @top_score. */
void tailor_inspect_add_scores (TailorResult *result, const double *counts, gsize top_score);
void tailor_inspect_add_item_figure (TailorResult *result,
                                     const TailorAnswers *answers,
                                     const TailorItemAnalysis *analysis,
                                     const TailorItemVerdict *verdicts);

/* Adds the design's values, tables and figure. */
void tailor_inspect_add_design (TailorResult *result,
                                const TailorAnswers *answers,
                                const TailorItemAnalysis *analysis);
/* Returns: (transfer full): what is to be said of the items with these @names, which share a
 * @verdict that is not sound. */
char *tailor_inspect_describe_verdict (TailorItemVerdict verdict, const GPtrArray *names);
/* Adds the sentence and the notes. */
void tailor_inspect_add_words (TailorResult *result,
                               const TailorAnswers *answers,
                               const TailorItemAnalysis *analysis,
                               const TailorItemVerdict *verdicts);
/* Returns: (transfer full): for each linked set, an array that borrows the names of its items. */
GPtrArray *tailor_inspect_list_set_items (const TailorAnswers *answers,
                                          const TailorBooklets *design);
