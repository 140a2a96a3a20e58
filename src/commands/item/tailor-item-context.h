/* What the job `item` learns of the whole test, once, to show any of its items against. */

#pragma once

#include "irt/calibration/tailor-calibration.h"
#include "stats/tailor-item-verdicts.h"

/* Bands of ability, each half a standard deviation wide but for the two at the ends. */
#define TAILOR_N_BANDS 13

/* A person's posterior, in those bands. */
typedef struct
{
  guint32 person;
  float shares[TAILOR_N_BANDS];
  float moments[TAILOR_N_BANDS]; /* Each share times its mean ability. */
} TailorPlacement;

/* Reference counted and immutable. It owns every member. */
typedef struct
{
  TailorItemAnalysis *analysis;
  TailorItemVerdict *verdicts;
  TailorCalibration *calibration; /* (nullable) */
  char *failure;                  /* (nullable): why there is none. */
  gsize n_placements;             /* Of all persons, or of an even sample of very many. */
  TailorPlacement *placements;
} TailorItemContext;

/* Fails only if cancelled. */
TailorItemContext *
tailor_item_context_new (const TailorAnswers *answers, TailorContext *context, GError **error);
TailorItemContext *tailor_item_context_ref (const TailorItemContext *self);
void tailor_item_context_unref (TailorItemContext *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorItemContext, tailor_item_context_unref)
