/* One replication of a study: its random streams, its sample of real answers, and the run that
 * repeats it. */

#pragma once

#include "commands/study/tailor-design.h"
#include "jobs/tailor-job.h"

typedef struct
{
  TailorSeed seed;      /* Of the persons, their answers and the methods. */
  TailorSeed bank_seed; /* Of the items: the same in every replication where the bank is fixed. */
} TailorReplication;

/* A sample of real answers, in the order of the file. It owns every member. */
typedef struct
{
  TailorAnswers *answers;
  guint32 *persons; /* Their places in the file. */
  guint32 *items;
} TailorSubsample;

/* @number counts from 1. */
TailorReplication
tailor_replication_get (const TailorDesign *design, gsize condition, gsize number);

/* Draws persons and items from @all without replacement, as many as @size has. */
void tailor_subsample_draw (TailorSubsample *self,
                            const TailorAnswers *all,
                            const TailorSimulation *size,
                            const TailorReplication *replication);
void tailor_subsample_clear (TailorSubsample *self);
/* Spearman's correlation of @person_scores with the share right on the items of @all that are not
 * in the sample; NAN where there are none. */
double tailor_subsample_validate (const TailorSubsample *self,
                                  const TailorAnswers *all,
                                  const double *person_scores);

/* Returns: (transfer full): the `simulate` or `replay` request that gives replication @number of
 * @cell. @origin is the request that the study came from, for its answers and its bank. */
TailorRequest *tailor_replication_new_request (const TailorDesign *design,
                                               const TailorRequest *origin,
                                               gsize cell,
                                               gsize number);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorSubsample, tailor_subsample_clear)
