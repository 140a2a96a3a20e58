/* A task in the shape in which it is searched. Pinned units are taken out and counted in advance,
 * and so are the units that cannot be given and the rules that cannot be broken. What is left are
 * the candidates, numbered from 0. Immutable. */

#pragma once

#include "assembly/tailor-task.h"

typedef struct
{
  const TailorRule *source; /* (nullable) for the length that the task itself sets. */
  double least;             /* Less what the pinned units give, and with room for rounding. */
  double most;
  double unit; /* What a candidate adds to it, on average. */
} TailorSearchLimit;

/* Owns its arrays. */
typedef struct
{
  const TailorAssemblyTask *task;
  gboolean *is_pinned; /* By unit. */
  double origin[TAILOR_MAX_FEATURES];

  gsize n_candidates;
  gsize stride;     /* That number, rounded up to a multiple of 64. */
  guint32 *units;   /* By candidate, as are the next two. */
  guint32 *sizes;   /* In items. */
  double *features; /* A row for each, and one of zeros for no candidate. */
  float *columns;   /* The same with a row for each feature, as the kernel reads them. */

  gsize n_limits;
  TailorSearchLimit *limits;
  /* Candidate c counts towards the limits in terms[first_terms[c]] and on, up to an index of
   * G_MAXUINT32. The entry after the last candidate's is for no candidate. */
  guint32 *first_terms;
  TailorTerm *terms;
  /* Whether a form of the right length can only change by a swap of one candidate for one. */
  gboolean only_swaps;
} TailorSearchSpace;

/* @task must outlive it. Only the units that are marked in @wanted (nullable) become candidates. */
TailorSearchSpace *tailor_search_space_new (const TailorAssemblyTask *task, const gboolean *wanted);
void tailor_search_space_free (TailorSearchSpace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSearchSpace, tailor_search_space_free)
