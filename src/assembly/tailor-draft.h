/* Forms while they are searched for, and what a move would do to their cost.
 *
 * The cost has two parts. The loss is Σ weight · (target - level)² over the levels of all forms
 * that fall short of one target, a smooth stand-in for the lowest level. The fine is Σ price ·
 * excess over the limits that are broken. The search sets the target, the weights and the prices.
 */

#pragma once

#include "assembly/tailor-assembly-kernel.h"
#include "assembly/tailor-search-space.h"

typedef struct
{
  gsize n_members;
  guint32 *members; /* Candidates, in the order in which they came. */
  float *columns;   /* Their features, laid out as those of the space. */
  guint64 *closed;  /* A bit for each candidate that it cannot take from the pool. */
  double sums[TAILOR_MAX_FEATURES];
  double levels[TAILOR_MAX_LEVELS];
  double weights[TAILOR_MAX_LEVELS];
  double lowest;
  double *totals;                  /* By limit. */
  gint32 shared[TAILOR_MAX_FORMS]; /* The items that it has in common with each other form. */
  double loss;
  double fine;
} TailorDraftForm;

/* Owns its arrays. */
typedef struct
{
  const TailorSearchSpace *space;
  gsize n_forms;
  TailorDraftForm *forms;
  guint64 *holders; /* By candidate, and one more for none: a bit for each form that has it. */

  double target;
  double *prices; /* By limit, and one more for the overlap. */
  double overlap_fine;
  gssize n_broken; /* Limits of a form, and pairs of forms that overlap too much. */

  /* What the last scan found, by the candidate's place in the pool or in the partner. */
  TailorScanKernel *kernel;
  float *losses;
  guint64 *passed;
} TailorDraft;

/* @form gives up @out and takes @in. A @partner does the opposite; without one, @in comes from the
 * pool. The space's n_candidates stands for no candidate. */
typedef struct
{
  TailorDraftForm *form;
  TailorDraftForm *partner; /* (nullable) */
  guint32 out;
  guint32 in;
} TailorMove;

/* The forms are empty, and every weight is 1. Set the target and prices, and then reprice. */
TailorDraft *tailor_draft_new (const TailorSearchSpace *space);
void tailor_draft_free (TailorDraft *self);

/* Brings the losses and fines up to date with the target, weights and prices. */
void tailor_draft_reprice (TailorDraft *self);
/* Whether any form breaks the limit at @index, or for n_limits the limit on overlap. */
gboolean tailor_draft_breaks (const TailorDraft *self, gsize index);

/* Tries every `in` for @move at once, in single precision. Those that may leave the loss of its
 * forms below @limit are marked in `passed`, and `losses` are at most the true ones. So the scan
 * only saves work, and no choice depends on its rounding. Returns the number of places. */
gsize tailor_draft_scan (TailorDraft *self, const TailorMove *move, double limit);
/* The loss of the forms of @move, once it is made. */
double tailor_draft_find_loss (const TailorDraft *self, const TailorMove *move);
/* What @move adds to the fines; INFINITY if a form would have a candidate twice. */
double tailor_draft_find_fine (const TailorDraft *self, const TailorMove *move);
/* Whether @form can take @candidate as well without going over a limit. */
gboolean
tailor_draft_has_room (const TailorDraft *self, const TailorDraftForm *form, guint32 candidate);
void tailor_draft_move (TailorDraft *self, const TailorMove *move);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorDraft, tailor_draft_free)
