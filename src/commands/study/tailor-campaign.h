/* Runs what a study still lacks, on all threads. */

#pragma once

#include "commands/study/tailor-tally.h"

/* Called about four times a second, on any thread but never on two at once, with a snapshot that
 * lasts for the call. @seconds_left is NAN until it can be told. @seconds_to_next is how long the
 * next call may well take to come. */
typedef void (*TailorNewsFunc) (const TailorStudy *study,
                                const TailorTally *tally,
                                double seconds_left,
                                double seconds_to_next,
                                gpointer user_data);

typedef struct
{
  TailorStudy *study;
  TailorTally *tally;           /* Up to date with the study. */
  const TailorAnswers *answers; /* (nullable): the real answers. */
  const TailorBank *bank;       /* (nullable): the user's, in the order of the items. */
  TailorNewsFunc news;
  gpointer news_data;
} TailorCampaign;

/* Refuses settings that are at odds, which would fail every replication. */
gboolean tailor_campaign_check (const TailorDesign *design, GError **error);

/* Adds units to the study and the tally until the study is finished or @context is cancelled. A run
 * that fails is recorded as such. */
void tailor_campaign_run (const TailorCampaign *self, TailorContext *context);
