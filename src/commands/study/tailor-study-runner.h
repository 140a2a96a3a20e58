/* Runs what a study still lacks, on all threads. */

#pragma once

#include "commands/study/tailor-study-means.h"

/* Called about four times a second, on any thread but never on two at once, with a snapshot that
 * lasts for the call. @seconds_left is NAN until it can be told. @seconds_to_next is how long the
 * next call may well take to come. */
typedef void (*TailorNewsFunc) (const TailorStudy *study,
                                const TailorStudyMeans *means,
                                double seconds_left,
                                double seconds_to_next,
                                gpointer user_data);

typedef struct
{
  TailorStudy *study;
  TailorStudyMeans *means;   /* Up to date with the study. */
  TailorCohortSource source; /* The answers and the bank; each condition has its own simulation. */
  const GPtrArray *plans;    /* From tailor_study_load_plans(). */
  TailorNewsFunc news;
  gpointer news_data;
} TailorStudyRunner;

/* Refuses settings that are at odds, which would fail every replication, and runs that would not
 * fit in memory. It lowers the threads of @context to as many runs as fit. */
gboolean tailor_study_runner_check (const TailorStudyDesign *design,
                                    const GPtrArray *plans,
                                    TailorContext *context,
                                    GError **error);

/* Adds units to the study and the means until the study is finished or @context is cancelled. A run
 * that fails is recorded as such. */
void tailor_study_runner_run (const TailorStudyRunner *self, TailorContext *context);
