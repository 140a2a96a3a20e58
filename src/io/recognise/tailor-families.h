/* Exports often give each question several columns: “Q1” and “Q1 [Score]”, “Answer 3” and “Auto
 * Score 3”, “solved.x” and “credits.x”. Such a name is a question and an affix, and the columns
 * with one affix are a family. This finds the families from the names alone. */

#pragma once

#include "io/recognise/tailor-columns.h"

typedef struct
{
  TailorColumnPart part; /* What its affix says that it holds. */
  gboolean is_bare;      /* Its names are the questions themselves. */
  gsize size;            /* The columns that have its affix. */
} TailorFamily;

typedef struct
{
  gsize n_families;
  gsize n_questions;
  TailorFamily *families;
  GPtrArray *questions; /* Their names. */
  gsize *columns;       /* [question * n_families + family], or TAILOR_NO_COLUMN. */
} TailorFamilies;

/* Returns: (transfer full) (nullable): NULL unless two families share some questions. */
TailorFamilies *tailor_families_find (const TailorFrame *frame);
void tailor_families_free (TailorFamilies *self);

static inline gsize
tailor_families_get_column (const TailorFamilies *self, gsize question, gsize family)
{
  return self->columns[question * self->n_families + family];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorFamilies, tailor_families_free)
