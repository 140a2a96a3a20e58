/* Why a cell of the supermatrix is as it is. */

#pragma once

#include "supermatrix/tailor-matrix-tile.h"

/* The elements that lead from one of a cell's two elements to the other: each is dominated by the
 * first and dominates the second. Their number is the count of wins. */
typedef struct
{
  char *heading;
  TailorSide side;
  GArray *indices; /* Of guint32, in the order shown. */
} TailorEvidence;

static inline TailorElement
tailor_evidence_get (const TailorEvidence *self, gsize i)
{
  return (TailorElement){ self->side, g_array_index (self->indices, guint32, i) };
}

typedef struct
{
  TailorCell cell;
  TailorMatrixValue value; /* At the stage shown. */
  char *title;
  char *verdict;         /* A few sentences. */
  TailorEvidence wins;   /* For the row. */
  TailorEvidence losses; /* For the column. */
  double z;              /* McNemar's; NAN without any evidence. */
  double criterion;
} TailorExplanation;

/* It reads one row and one column, and so takes a few milliseconds at most. */
TailorExplanation *tailor_explanation_new (const TailorSupermatrix *matrix, const TailorCell *cell);
void tailor_explanation_free (TailorExplanation *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorExplanation, tailor_explanation_free)
