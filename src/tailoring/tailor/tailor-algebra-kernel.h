/* The AND and popcount kernels of TAILOR. Each works on one block of members, from @first on. */

#pragma once

#include "core/tailor-kernel.h"
#include "tailoring/tailor/tailor-bit-columns.h"

/* What equations 1 and 2 ask of a lead: lead² ≥ square · total, in single precision, in which
 * counts are exact. For small counts it is also tabulated. */
typedef struct
{
  float square;       /* Of the criterion. */
  guint8 needed[128]; /* By losses: the least wins that dominate them, or 255. */
  guint8 limits[16];  /* By lead: the least losses at which it does not dominate, or 127. */
} TailorBar;

/* Whether counts of up to @most can be decided by its limits alone. Leads above the end of that
 * table count as its last, so that one must pass whatever the losses. */
static inline gboolean
tailor_bar_suits_bytes (const TailorBar *self, gsize most)
{
  return most <= G_MAXINT8 && most < self->limits[15] + 16U;
}

/* A matrix product: the count for a subject and an opponent is the size of the intersection of
 * their sets. */
typedef struct
{
  const TailorBitColumns *subjects;
  gsize first; /* The block's first subject. */
  const TailorBitColumns *opponents;
  /* (nullable): the counts where they are kept already, a row of subjects for each opponent. */
  const guint32 *kept;
} TailorProduct;

typedef struct
{
  /* The block's counts against one @opponent. */
  void (*count) (const TailorProduct *product, gsize opponent, guint32 *counts);

  /* Decides the block's relations with the opponents in @which (nullable: all), and enters them in
   * @ledger from member @first on. Sets the block's @nets, wins less losses, and returns a bit for
   * each subject whose relations changed. */
  guint32 (*duel) (const TailorProduct *wins,
                   const TailorProduct *losses,
                   const TailorBar *bar,
                   const guint32 *which,
                   TailorLedger *ledger,
                   gsize first,
                   gint32 *nets);

  /* Equation 2 for one @person, by adding up the @rows of the items that they answered: on a long
   * test, far fewer than all. Item j's relations up start at @rows + 2 j @width, and its relations
   * down @width later; @width is a whole number of blocks. */
  void (*imply) (const TailorLedger *answers,
                 gsize person,
                 const guint32 *rows,
                 gsize width,
                 const TailorBar *bar,
                 TailorLedger *relations);

  /* The block's net dominance over all members of @answers, each counted @weights times
   * (nullable: once), with no relation kept. */
  void (*net) (const TailorLedger *answers,
               gsize first,
               const gint32 *weights,
               const TailorBar *bar,
               gint32 *nets);

  /* Each member of the block @fresh, the first @n_fresh of them, gains one win over each of the
   * @n_others persons whose sets start at @rows + @offsets[k]: n_chunks that the fresh can beat,
   * then, @apart words on, n_chunks that beat them. Adds the relations that this tips to @gains,
   * and sets the same counts by opponent in @tipped. */
  void (*tip) (const TailorLedger *fresh,
               gsize n_fresh,
               const guint32 *rows,
               const guint32 *offsets,
               gsize n_others,
               gssize apart,
               const TailorBar *bar,
               gint32 *gains,
               guint8 *tipped);

  /* Lets the block's @answers override its @relations. Sets its @sums of relations, subtracts those
   * by item from @item_sums, and returns the number of cells filled. */
  gsize (*settle) (const TailorLedger *answers,
                   TailorLedger *relations,
                   gsize first,
                   gsize n_items,
                   gint32 *sums,
                   gint32 *item_sums);

  /* Adds the block's sets to @transposed, whose members are their bits. */
  void (*transpose) (const TailorBitColumns *columns, gsize first, TailorBitColumns *transposed);

  /* Sets the block's @nearest to the items that are askable, have no relation, and are nearest to
   * the person in score. Returns a bit for each person who has any. */
  guint32 (*nearest) (const TailorBitColumns *askable,
                      const TailorLedger *relations,
                      gsize first,
                      const gint32 *person_scores,
                      const gint32 *item_scores,
                      gsize n_items,
                      TailorBitColumns *nearest);

  /* One of @member's bits, chosen evenly by the random @draw. */
  gsize (*pick) (const TailorBitColumns *columns, gsize member, guint32 draw);

  guint n_lanes;
  guint count_cost; /* The instructions that one AND and count takes. */
} TailorAlgebraKernels;

TAILOR_KERNEL_DECLARE (const TailorAlgebraKernels, tailor_algebra_kernels);

/* How many blocks, each meeting @n_opponents, are worth handing to another thread: some 20 µs. */
static inline gsize
tailor_blocks_per_task (gsize n_opponents, gsize n_chunks)
{
  return 1 + 30000 / (n_opponents * (n_chunks + 2) + 1);
}
