/* Which items need a look. docs/item-analysis.md gives the rules. */

#pragma once

#include "stats/tailor-item-analysis.h"

typedef enum
{
  TAILOR_VERDICT_SOUND, /* Or at least not shown to be otherwise. */
  TAILOR_VERDICT_UNANSWERED,
  TAILOR_VERDICT_FEW_ANSWERS, /* In a design where persons were offered different items. */
  TAILOR_VERDICT_ALL_RIGHT,
  TAILOR_VERDICT_ALL_WRONG,
  TAILOR_VERDICT_MISKEYED, /* Abler persons do worse on it. */
  TAILOR_VERDICT_WEAK,     /* Abler persons do hardly better on it. */
  TAILOR_N_VERDICTS,
} TailorItemVerdict;

/* Returns: (transfer full): a verdict for each item. */
TailorItemVerdict *tailor_judge_items (const TailorItemAnalysis *analysis);
