/* What linear programming, by GLPK, can say of a task: a bound on its best forms, and which rules
 * conflict.
 *
 * The programme does not tell the forms apart. Its variables are how often each unit is used, and
 * its rows hold for the forms' total. Whatever real forms can do it can do too, so its bounds and
 * its refusals are proofs. For one form in whole numbers it is exact. */

#pragma once

#include "assembly/tailor-task.h"
#include "core/tailor-context.h"

typedef enum
{
  TAILOR_PROGRAMME_SOLVED,
  TAILOR_PROGRAMME_IMPOSSIBLE,
  TAILOR_PROGRAMME_UNDECIDED, /* The solver gave up, or was cancelled. */
} TailorProgrammeStatus;

typedef enum
{
  TAILOR_GOAL_NONE,
  /* The goals of this pair need an aim with ceilings. */
  TAILOR_GOAL_HIGHEST_LEVEL,
  TAILOR_GOAL_SHORTEST_AT_LEVEL_1,
  TAILOR_GOAL_SHORTEST,
  TAILOR_GOAL_LONGEST,
} TailorGoal;

typedef struct
{
  TailorProgrammeStatus status;
  double value; /* The level, or the items in a form. */
} TailorOptimum;

/* Solves it in fractions. If it is solved, @costs (nullable) gets for each unit what using it would
 * cost the goal, which is 0 or less for those that are used. */
TailorOptimum
tailor_programme_relax (const TailorAssemblyTask *task, TailorGoal goal, double *costs);
/* Looks, for a limited number of steps, for any solution in whole numbers. If it is solved, @used
 * marks its units. */
TailorProgrammeStatus tailor_programme_find_any (const TailorAssemblyTask *task,
                                                 gboolean *used,
                                                 const TailorContext *context);
/* For an impossible @task. Returns: (transfer container): rules that are impossible together, and
 * as far as could be decided no longer so without any one of them. */
GPtrArray *tailor_programme_find_conflict (const TailorAssemblyTask *task,
                                           const TailorContext *context);
