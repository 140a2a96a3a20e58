/* TAILOR's supermatrix G over a growing set of answers. An update recomputes only the blocks that
 * the new answers, or the item relations that they moved, can have changed. */

#pragma once

#include "tailoring/tailor/tailor-pass.h"
#include "tailoring/tailor/tailor-person-nets.h"

typedef struct _TailorAlgebraScratch TailorAlgebraScratch;

/* Read the members; change them only through the functions below. */
typedef struct
{
  gsize n_persons;
  gsize n_items;
  TailorRoute route;
  TailorBar bar;
  const TailorAlgebraKernels *kernels;

  TailorLedger by_person; /* The items that each person passed (up) and failed (down). */
  TailorLedger by_item;   /* The persons who failed each item (up) and passed it (down). */

  /* As of the last update. */
  TailorLedger harder;    /* Binary N: the items that each item dominates, and is dominated by. */
  TailorLedger relations; /* By person: observed and implied answers. */
  gint32 *person_scores;  /* Padded to whole blocks. */
  gint32 *item_scores;
  guint64 n_filled;

  /*< private >*/
  TailorBar firm_bar;
  TailorPersonNets *person_pairs;
  gint32 *person_nets;
  gint32 *item_nets;
  /* (nullable): N and then its transpose, kept up answer by answer while keeps_counts holds. */
  guint32 *item_counts;
  gboolean keeps_counts;
  guint16 *persons_touched; /* A bit for each, by block. */
  guint32 *item_rows;       /* Binary N again, a row for each item. */
  gsize row_width;
  gsize n_answers;
  gsize n_moved;
  guint32 *items_touched;
  guint32 *items_moved;
  guint16 *moved_by_block;
  TailorAlgebraScratch *scratch;
  guint n_threads;
} TailorAlgebra;

TailorAlgebra *tailor_algebra_new (gsize n_persons,
                                   gsize n_items,
                                   TailorPassRule rule,
                                   TailorIsa isa,
                                   guint n_threads);
void tailor_algebra_free (TailorAlgebra *self);
/* Roughly the memory that such an algebra takes once @n_answers are added. */
gsize tailor_algebra_estimate_bytes (gsize n_persons,
                                     gsize n_items,
                                     gsize n_answers,
                                     TailorPassRule rule,
                                     guint n_threads);

/* Starts again with no answers, up to date. */
void tailor_algebra_reset (TailorAlgebra *self);
/* Adds an answer after a reset: at most one for each person between updates. */
void tailor_algebra_add (TailorAlgebra *self, gsize person, gsize item, TailorAnswer answer);
/* Replaces all answers; an update must follow. */
void tailor_algebra_load (TailorAlgebra *self, const TailorAnswers *answers);

/* Brings the relations up to date, and with @scores the scores too, which an algebra that is being
 * added to needs every time. */
void tailor_algebra_update (TailorAlgebra *self, gboolean scores, TailorContext *context);
void tailor_algebra_store_relations (const TailorAlgebra *self, TailorAnswers *relations);
/* For the block of persons from @first on, fills @firm with those of their relations that the order
 * of the items supports with a z of 2 or more. The algebra must be up to date. */
void tailor_algebra_find_firm (const TailorAlgebra *self, gsize first, TailorLedger *firm);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAlgebra, tailor_algebra_free)
