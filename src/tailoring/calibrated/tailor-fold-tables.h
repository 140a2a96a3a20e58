/* The banks of a precalibration, laid out for the kernels. */

#pragma once

#include "tailoring/calibrated/tailor-calibrated-kernel.h"
#include "tailoring/calibrated/tailor-sites-kernel.h"
#include "tailoring/tailor-precalibration.h"
#include "tailoring/whole-score/tailor-whole-score.h"

/* What tests the persons of one fold. It owns every member. */
typedef struct
{
  TailorBank *bank;
  gsize n_abilities;
  TailorWholeScore *whole;
  guint64 *usable; /* A bit for each item that has parameters. */
  float *doubts;   /* For each item, see tailor_item_doubt(). */
  /* The persons who fix the scale: the most that any item was calibrated on. */
  float n_persons;
  TailorSiteBank site_bank; /* With several abilities. */

  /* The bank as it is for one ability, and the tables of that. */
  TailorBank *reduced;
  TailorItemWord *items;
  guint32 *first_rows; /* By item: the row of @chances for no points. */
  float *chances;      /* With one ability: a row on the grid for each category of each item. */
  gsize max_rows;
  gboolean has_thresholds; /* Some item does. Only then, and with one ability, is the next table
                              filled. */
  /* For each point of the grid, a row of whole words of items. */
  float *log_informations;
} TailorFold;

/* Read the members. */
typedef struct
{
  gsize n_items;
  gsize stride;       /* Words in a row of bits. */
  gboolean errorless; /* Every slope is infinite. */

  TailorFold folds[TAILOR_MAX_FOLDS];
  TailorLimitWord *limits; /* Those of the folds lie end to end. */
  /* By item: the ability at which it is passed half the time, averaged over the folds, or NAN. */
  float *positions;
} TailorFoldTables;

void tailor_fold_tables_init (TailorFoldTables *self, gsize n_items);
void tailor_fold_tables_clear (TailorFoldTables *self);
gsize tailor_fold_tables_estimate_bytes (gsize n_items);

/* Banks are reduced to @max_abilities. An answer is implied once it is predicted with @confidence.
 */
void tailor_fold_tables_load (TailorFoldTables *self,
                              const TailorPrecalibration *precalibration,
                              const TailorStopRules *rules,
                              gsize max_abilities,
                              double confidence);

/* The chance of an answer of that @category at each point of the grid. */
static inline float *
tailor_fold_get_chances (const TailorFold *self, gsize item, guint category)
{
  return self->chances + (gsize) (self->first_rows[item] + category) * TAILOR_QUADRATURE_ROW;
}
