/* Items laid out for the whole score's kernel, in blocks as wide as the widest vector. An item's
 * logit is its slopes times the standard abilities, plus an intercept. */

#pragma once

#include "irt/tailor-item.h"

#define TAILOR_BLOCK_ITEMS 16
/* With up to so many abilities, every block has a row of slopes for each. */
#define TAILOR_DENSE_ABILITIES 8

/* A value for each item of a block. Aligned to 64 bytes. */
typedef float TailorBlockRow[TAILOR_BLOCK_ITEMS];

/* The rows that every block has. */
typedef enum
{
  TAILOR_BLOCK_FLOOR, /* An item's points are this, */
  TAILOR_BLOCK_SPAN,  /* and this much for each step taken. It is 0 for partial credit. */
  TAILOR_BLOCK_FULL_POINTS,
  TAILOR_BLOCK_FIXED_ROWS,
} TailorBlockRowKind;

/* It borrows its rows. */
typedef struct
{
  TailorBlockRow *fixed;
  /* A row for each of the abilities that any of these items has a slope on. With passages, those
   * are few of all. */
  TailorBlockRow *slopes;
  /* For right-or-wrong and graded items: the intercept of the logit of k + 1 points or more. */
  TailorBlockRow *steps;
  /* For partial credit items: the intercept of the log odds of k + 1 points against none. */
  TailorBlockRow *credits;
  guint n_steps; /* At least 1. */
  guint n_credits;
  guint n_abilities;
  guint8 abilities[TAILOR_MAX_ABILITIES];
} TailorItemBlock;

/* It owns its arrays. */
typedef struct
{
  gsize n_items;
  TailorItemBlock *blocks;
  TailorBlockRow *rows; /* Those of all the blocks. */
  gsize n_rows;
} TailorItemBlocks;

void tailor_item_blocks_init (TailorItemBlocks *self, gsize n_items);
void tailor_item_blocks_clear (TailorItemBlocks *self);

/* Copies @items that have at most @n_abilities. On their scale the first ability has the mean
 * @origin and the deviation @unit. Everybody passes an item without parameters half the time. */
void tailor_item_blocks_load (TailorItemBlocks *self,
                              const TailorItem *items,
                              gsize n_abilities,
                              double origin,
                              double unit);
