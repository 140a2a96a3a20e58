/* Simulated tests with faults planted in them, for the tests and benchmarks of `check` and `dif`.
 */

#pragma once

#include "jobs/tailor-job.h"

typedef enum
{
  TAILOR_PLANTED_COMPLETE,
  TAILOR_PLANTED_OMISSIONS, /* Weaker persons omit more; a twelfth of the answers in all. */
  TAILOR_PLANTED_BOOKLETS,  /* Each person takes two neighbouring fifths of the items. */
  TAILOR_PLANTED_TWO_STAGE, /* The score on the first third decides between the other two. */
  TAILOR_PLANTED_SCATTERED, /* Each answer is given with a chance of 0.4. */
} TailorPlantedDesign;

/* What is done to the first item. */
typedef enum
{
  TAILOR_PLANTED_SOUND,
  TAILOR_PLANTED_REVERSED,
  TAILOR_PLANTED_RANDOM,
  TAILOR_PLANTED_DIP,  /* Persons a little above the middle fall for a distractor. */
  TAILOR_PLANTED_COPY, /* Two in five persons give it the answer of the middle item. */
} TailorPlantedFault;

/* Zeros are the defaults: a sound 2PL test with standard normal abilities and difficulties. */
typedef struct
{
  gsize n_persons;
  gsize n_items;
  double slope; /* The median; 0 for 1.3. */
  double guessing;
  guint full_points; /* Above 1, every item is a graded one. */
  gboolean skewed;
  TailorPlantedDesign design;

  guint n_abilities; /* Item j measures ability j modulo this. */
  double correlation;
  guint passage_length; /* All items are in passages of so many neighbours, */
  double passage_sd;    /* each of which adds an effect of this spread to ability. */
  gboolean names_passages;
  TailorPlantedFault fault;
  gsize n_erratic; /* So many of the first persons answer as if the items' order were reversed. */

  /* The variable “group” deals the persons into “a”, “b”, …, in turn. All that follows is of “b”.
   */
  guint n_groups;
  double impact;     /* How much lower its mean ability is. */
  gsize n_biased;    /* So many of the first items are, for it, */
  double bias;       /* harder by this many logits, */
  double flattening; /* and lose this share of their slope. */
} TailorPlantedTest;

/* Returns: (transfer full): labelled answers. @bank (out) (optional) gets the sound items. */
TailorAnswers *
tailor_planted_test_draw (const TailorPlantedTest *self, guint64 seed, TailorBank **bank);
/* Returns: (transfer full): the result of the job called @name on such answers, by default
 * settings. */
TailorResult *
tailor_planted_test_run (const TailorPlantedTest *self, guint64 seed, const char *name);

/* A cell of one of the result's tables. The text is (transfer none). */
double tailor_planted_get_number (const TailorResult *result,
                                  const char *table,
                                  gsize row,
                                  const char *key);
const char *
tailor_planted_get_text (const TailorResult *result, const char *table, gsize row, const char *key);
/* Whether a result of `check` has a finding of this @kind. */
gboolean tailor_planted_has_finding (const TailorResult *result, const char *kind);
/* Returns: (transfer full): the lines of a shared file. Where it is absent, as
 * tailor_test_shared_path(). */
GStrv tailor_planted_read_shared_lines (const char *relative_path);

/* Two standard errors of a @rate that is measured in @n trials. */
static inline double
tailor_planted_allow_for_chance (double rate, guint n)
{
  return 2 * sqrt (rate * (1 - rate) / n);
}
