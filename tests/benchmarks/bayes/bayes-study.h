/* What the studies of the Bayesian method share. */

#pragma once

#include "tailor-testing.h"

#define SKIPPED 77
#define USUAL_SEED 2027
#define FIXED_DRAWS 10
/* A difference counts when it is this many standard errors. */
#define SIGNIFICANT 2

/* Each replication has persons, items and fixed tests of its own. */
static inline TailorSeed
replicate (guint64 seed, guint replication)
{
  return (TailorSeed){ 100000 * seed + replication };
}

/* Returns: (transfer full) (nullable): a test of the shared folder. If it is absent, it says so. */
TailorDataset *load_real_test (const char *name);

/* Some persons of a real test, with a random third of the items held out to judge their scores. */
typedef struct
{
  TailorSeed seed;
  TailorCohort *pool; /* Their answers to the other items. */
  double *criterion;  /* Their shares right on the held-out ones. */
} Split;

Split split_draw (const TailorAnswers *answers, gsize n_persons, const TailorSeed *seed);
void split_clear (Split *self);
/* The Spearman correlation of the criterion with the scores from @length items of the pool: by the
 * method, and by random fixed tests. */
double split_judge_bayes (const Split *self, gsize length);
double split_judge_fixed (const Split *self, gsize length);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Split, split_clear)
