/* What a supermatrix is made from, and how things stood after one round. */

#pragma once

#include "data/tailor-booklets.h"
#include "data/tailor-steps.h"
#include "tailoring/tailor-log.h"
#include "tailoring/tailor/tailor-pass.h"

/* The two halves of either axis, in the paper's order. */
typedef enum
{
  TAILOR_SIDE_ITEMS,
  TAILOR_SIDE_PERSONS,
  TAILOR_N_SIDES,
} TailorSide;

/* A person or an item. */
typedef struct
{
  TailorSide side;
  guint32 index; /* In file order. */
} TailorElement;

/* A run, or a matrix of incomplete answers. Reference counted and immutable. */
typedef struct
{
  TailorCohort *cohort; /* With labels. */
  TailorLog *log;       /* (nullable) */
  TailorPassRule rule;
  /* (nullable): with partial credit, the steps that stand in the place of the items. */
  TailorSteps *steps;
  /* The run's method is not TAILOR, and G shows its relations and its order. Steps have no place in
   * another method's order, so with them G shows what TAILOR makes of the answers. */
  gboolean own_order;
} TailorMatrixSource;

/* Both keep references, and compute nothing. */
TailorMatrixSource *tailor_matrix_source_new_for_run (const TailorCohort *cohort,
                                                      const TailorLog *log);
TailorMatrixSource *tailor_matrix_source_new_for_answers (const TailorAnswers *answers,
                                                          TailorPassRule rule);
TailorMatrixSource *tailor_matrix_source_ref (const TailorMatrixSource *self);
void tailor_matrix_source_unref (TailorMatrixSource *self);

/* Fails with TAILOR_ERROR_LIMIT if its supermatrix is too large to hold. */
gboolean tailor_matrix_source_check_size (const TailorMatrixSource *self, GError **error);
/* The last round; 0 for a matrix of answers. */
gsize tailor_matrix_source_get_n_rounds (const TailorMatrixSource *self);

/* Reference counted and immutable. It owns every member. */
typedef struct
{
  TailorMatrixSource *source;
  gsize round;
  TailorAnswers *answers; /* All that are on file, with labels. */
  TailorBooklets *design; /* Of those. */
  TailorAnswers *seen;
  TailorAnswers *seen_by_item; /* Its transpose. */
  TailorPass *pass;
  TailorAnswers *verdicts;        /* What equation 2 says of every pair, asked or not. */
  TailorAnswers *expected;        /* What the method's order says: for TAILOR, the verdicts. */
  TailorAnswers *relations;       /* Observed and implied. */
  double *scores[TAILOR_N_SIDES]; /* NAN for the unranked. */
} TailorMatrixState;

/* Returns NULL if cancelled, or if the matrix is too large. */
TailorMatrixState *tailor_matrix_state_new (const TailorMatrixSource *source,
                                            gsize round,
                                            TailorContext *context,
                                            GError **error);
TailorMatrixState *tailor_matrix_state_ref (const TailorMatrixState *self);
void tailor_matrix_state_unref (TailorMatrixState *self);

/* Whether @self is that round of @source, or of another snapshot of the same run. */
gboolean tailor_matrix_state_is (const TailorMatrixState *self,
                                 const TailorMatrixSource *source,
                                 gsize round);

/* An element's row and column of A, as bits over the other side. */
typedef struct
{
  const guint64 *over;  /* Those that it was seen to dominate. */
  const guint64 *under; /* Those that were seen to dominate it. */
  gsize n_words;
} TailorRecordBits;

TailorRecordBits tailor_matrix_state_get_record (const TailorMatrixState *self,
                                                 TailorElement element);

/* Returns: (transfer none) (nullable): the linked set of each member of @side, within which alone
 * their scores compare. NULL where the answers or a bank put all on one scale. */
const guint32 *tailor_matrix_state_get_sets (const TailorMatrixState *self, TailorSide side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorMatrixSource, tailor_matrix_source_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorMatrixState, tailor_matrix_state_unref)
