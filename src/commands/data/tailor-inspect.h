/* The job `inspect`: what a file holds. */

#pragma once

#include "jobs/tailor-job.h"
#include "stats/tailor-item-analysis.h"

typedef enum
{
  TAILOR_VERDICT_SOUND,
  TAILOR_VERDICT_UNANSWERED,
  TAILOR_VERDICT_ALL_RIGHT,
  TAILOR_VERDICT_ALL_WRONG,
  TAILOR_VERDICT_MISKEYED, /* Abler persons do worse on it. */
  TAILOR_VERDICT_WEAK,     /* It hardly goes with the rest. */
  TAILOR_N_VERDICTS,
} TailorItemVerdict;

/* The table with a row for each item, and the figure whose points are those rows. */
#define TAILOR_INSPECT_ITEM_TABLE "item_statistics"
#define TAILOR_INSPECT_ITEM_FIGURE "items"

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
                                     const guint8 *verdicts);
