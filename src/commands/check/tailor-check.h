/* The command `check`: what its parts share, and what its page needs to know. */

#pragma once

#include "irt/checks/tailor-item-fit.h"
#include "irt/checks/tailor-mean-squares.h"
#include "irt/checks/tailor-person-fit.h"
#include "jobs/tailor-job.h"
#include "stats/structure/tailor-structure.h"

/* The tables that have a row for each item and each person, in the order of the answers. */
#define TAILOR_CHECK_ITEM_TABLE "items"
#define TAILOR_CHECK_PERSON_TABLE "persons"
/* The list of what needs a look, whose first column says what that is. */
#define TAILOR_CHECK_FINDING_TABLE "findings"
/* The tags of layers that have a point for each item, or each person. */
#define TAILOR_CHECK_ITEM_TAG 1
#define TAILOR_CHECK_PERSON_TAG 2

/* What is the matter with an item by itself. */
typedef enum
{
  TAILOR_CONCERN_NONE,
  TAILOR_CONCERN_UNCHECKED, /* It has no answers that differ, or no parameters. */
  TAILOR_CONCERN_GUESSED,   /* It is so hard that the answers cannot show whether it works. */
  /* From here on the item is flagged. */
  TAILOR_CONCERN_MISFIT,
  TAILOR_CONCERN_FLAT,
  TAILOR_CONCERN_REVERSED,
} TailorConcern;

/* All that was found. It owns every member but the first. */
typedef struct
{
  const TailorAnswers *answers;
  TailorScoredSample *sample;
  TailorStructure *structure;
  gboolean is_own_sample; /* The parameters were estimated from these answers. */

  /* By item. */
  TailorConcern *concerns;
  TailorItemFit *fits;
  TailorMeanSquares *mean_squares;

  TailorPersonFit *persons;

  /* The pairs that depend on each other most, from the highest z down; of a short test, all. */
  gsize n_pairs;
  TailorItemPair *pairs;
  gsize *pair_cells; /* Where each is in the structure's residuals. */
} TailorCheck;

/* Takes over @sample, whose answers have labels. If @context is cancelled, it fails. */
TailorCheck *tailor_check_new (TailorScoredSample *sample, TailorContext *context, GError **error);
void tailor_check_free (TailorCheck *self);

static inline gboolean
tailor_check_is_flagged (const TailorCheck *self, gsize item)
{
  return self->concerns[item] >= TAILOR_CONCERN_MISFIT;
}

/* Both return (transfer full) the items' names, with runs of neighbours as “first – last”. */
char *tailor_check_name_ability (const TailorCheck *self, guint ability);
char *tailor_check_name_set (const TailorCheck *self, const TailorDependentSet *set);

/* Adds the sentence, the values, the notes and the table of findings. */
void tailor_check_add_findings (TailorResult *result, const TailorCheck *check);
void tailor_check_add_tables (TailorResult *result, const TailorCheck *check);
void tailor_check_add_figures (TailorResult *result, const TailorCheck *check);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorCheck, tailor_check_free)
