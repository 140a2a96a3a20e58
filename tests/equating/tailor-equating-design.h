/* Two simulated forms and their groups, with the true conversion. */

#pragma once

#include "forms/tailor-form-pair.h"
#include "irt/tailor-simulation.h"
#include "jobs/tailor-job.h"

/* Members that are 0 take the default in brackets, or have no effect. */
typedef struct
{
  const char *name;
  TailorGroups groups;
  gsize n_persons;   /* For each form (2000). */
  gsize n_x;         /* Items (40). */
  gsize n_y;         /* (40) */
  gsize n_common;    /* The first items of both. They alone have the same labels in both. */
  double gap;        /* How much abler Y's group is. */
  double widening;   /* Added to the deviation of Y's group. */
  TailorShape shape; /* Of both groups. */
  double harder;     /* How much harder X's own items are. */
  double guessing;
  double slips;
  double passages;  /* The deviation of a person's ability between passages of five own items. */
  gboolean plain_y; /* Only X has those passages. */
  gsize n_drifting; /* The first common items, which are easier in X by @drift. */
  double drift;
  double scatter; /* The deviation of a further shift in each common item. */
  double missing; /* The share of answers, at random. */
} TailorEquatingDesign;

/* It owns every member. */
typedef struct
{
  TailorGroups groups;
  TailorBank *banks[TAILOR_SIDES];
  TailorAnswers *answers[TAILOR_SIDES];
  TailorScores *expected; /* The shares of the scores on X in its group. */
  double *truth;          /* By score on X: the equipercentile equivalent in that group. */
} TailorEquatingSample;

TailorEquatingSample *tailor_equating_sample_new (const TailorEquatingDesign *design, guint64 seed);
void tailor_equating_sample_free (TailorEquatingSample *self);

/* Returns: (transfer full): a request to equate the answers, under their true groups and common
 * items, with such further @assignments as "method=tucker". */
TailorRequest *tailor_equating_sample_request (const TailorEquatingSample *self,
                                               const char *assignments);
/* The mean squared error of @equivalents over X's group. */
double tailor_equating_sample_judge (const TailorEquatingSample *self, const double *equivalents);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorEquatingSample, tailor_equating_sample_free)
