/* What a method knows about the items before its run. Persons are split into folds, and a fold is
 * tested with what was learned without it. */

#pragma once

#include "irt/tailor-bank.h"

/* Real answers are split into this many folds. */
#define TAILOR_MAX_FOLDS 5

typedef enum
{
  TAILOR_PRECALIBRATED_FROM_BANK,   /* The user's. */
  TAILOR_PRECALIBRATED_FROM_TRUTH,  /* A simulation's true parameters: the limit. */
  TAILOR_PRECALIBRATED_FROM_OTHERS, /* The cohort's other folds. */
  TAILOR_PRECALIBRATED_FROM_SAMPLE, /* A simulated calibration sample of its own. */
} TailorPrecalibrationSource;

/* Reference counted. Fill it while you hold the only reference. It owns every member. */
typedef struct _TailorPrecalibration
{
  TailorPrecalibrationSource source;
  gsize n_sample_persons;     /* The size of a fold's calibration sample, */
  guint64 n_sample_responses; /* and what it cost. */

  gsize n_folds;
  guint8 *fold_of_person; /* (nullable): NULL with one fold. */
  TailorBank **banks;     /* One for each fold, each (nullable). */
  double origin;          /* The mean and standard deviation of ability on the banks' scale. */
  double unit;

  gsize form_length;
  /* (nullable): each fold's short form in turn. Any beginning of a form is the shorter form. */
  guint32 *forms;
} TailorPrecalibration;

TailorPrecalibration *tailor_precalibration_new (TailorPrecalibrationSource source, gsize n_folds);
/* Returns: (transfer full): the banks of @self for some of its @persons and @items, without forms.
 * NULL stands for all persons. */
TailorPrecalibration *tailor_precalibration_select (const TailorPrecalibration *self,
                                                    const guint32 *persons,
                                                    gsize n_persons,
                                                    const guint32 *items,
                                                    gsize n_items);
TailorPrecalibration *tailor_precalibration_ref (const TailorPrecalibration *self);
void tailor_precalibration_unref (TailorPrecalibration *self);

/* Whether every item that has parameters has an infinite slope. */
gboolean tailor_precalibration_is_errorless (const TailorPrecalibration *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPrecalibration, tailor_precalibration_unref)
