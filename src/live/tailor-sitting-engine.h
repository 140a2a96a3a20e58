/* The engine of a sitting. It is made anew from the record whenever that has changed in a way that
 * an engine cannot follow, and it knows only the questions that are not withdrawn. */

#pragma once

#include "io/sitting/tailor-sitting-record.h"
#include "tailoring/tailor-engine.h"
#include "tailoring/tailor-log.h"

/* Owns every member. */
typedef struct
{
  TailorEngine *engine;
  const TailorRunState *state; /* The engine's. */
  TailorSettings *settings;
  guint32 *questions; /* For each of the engine's items, its place among all the questions, */
  gint *items;        /* and the reverse, with TAILOR_NO_ITEM for one that is withdrawn. */
  TailorTestPlan *plan;
  TailorPrecalibration *precalibration; /* (nullable) */
} TailorSittingEngine;

/* Declares the method's settings, as a sitting has them. */
void tailor_sitting_engine_declare_settings (TailorSettings *settings);
/* Returns: (transfer full): those that are stored in @record. */
TailorSettings *tailor_sitting_engine_read_settings (const TailorSittingRecord *record,
                                                     GError **error);
/* Returns: (transfer full): the plan that @settings make for all the questions of @record. */
TailorTestPlan *tailor_sitting_engine_load_plan (const TailorSittingRecord *record,
                                                 const TailorSettings *settings,
                                                 GPtrArray *notes,
                                                 GError **error);

/* An engine with the persons of @record, room for @capacity of them, and no answers yet. @method
 * (nullable) stands in for the sitting's own, to score answers and not to ask. @context (nullable)
 * must outlive it. */
TailorSittingEngine *tailor_sitting_engine_new (const TailorSittingRecord *record,
                                                const TailorMethodClass *method,
                                                gsize capacity,
                                                TailorContext *context,
                                                GError **error);
void tailor_sitting_engine_free (TailorSittingEngine *self);

/* Returns: (transfer full): a TailorResponse for each of the answers of @record from @first on,
 * unless its question is withdrawn. */
GArray *tailor_sitting_engine_translate (const TailorSittingEngine *self,
                                         const TailorSittingRecord *record,
                                         gsize first);
/* Gives a new engine all the answers of @record, in rounds: everyone's first answer, then
 * everyone's second, and so on. It adds the start and each round to an empty @log (nullable). */
void tailor_sitting_engine_restore (TailorSittingEngine *self,
                                    const TailorSittingRecord *record,
                                    TailorLog *log);
/* Then tells it of the questions that wait for answers. */
void tailor_sitting_engine_put_pending (TailorSittingEngine *self,
                                        const TailorSittingRecord *record);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSittingEngine, tailor_sitting_engine_free)
