/* The examinees that a request describes: its file's answers or, without a file, a simulation. */

#pragma once

#include "jobs/tailor-job.h"
#include "simulation/tailor-replication.h"

typedef struct
{
  TailorCohort *cohort; /* With labels. */
  TailorBank *bank;     /* (nullable): --bank, with its items in the cohort's order. */
  char *subject;        /* Says what they are. */
  GPtrArray *notes;     /* (nullable): of TailorNote, on the bank and the design. */
} TailorExaminees;

/* A simulation draws its persons from @seed and its items from @item_seed, or takes them from the
 * bank. @self is zeroed or cleared beforehand, and must be cleared even after a failure. */
gboolean tailor_examinees_init (TailorExaminees *self,
                                const TailorRequest *request,
                                const TailorSeed *seed,
                                const TailorSeed *item_seed,
                                TailorContext *context,
                                GError **error);
void tailor_examinees_clear (TailorExaminees *self);

/* Returns: (transfer full): the blueprint, the cut and the prior bank that @settings give for their
 * items. What was assumed joins their notes. */
TailorTestPlan *tailor_examinees_load_plan (TailorExaminees *self,
                                            const TailorRequest *request,
                                            const TailorSettings *settings,
                                            TailorContext *context,
                                            GError **error);

/* A source of more examinees like these, which lasts as long as they do. Real ones are sampled
 * whole until its size is set lower. */
TailorCohortSource tailor_examinees_get_source (const TailorExaminees *self);

/* Returns: (transfer full): an empty result of @request that names these examinees. */
TailorResult *tailor_examinees_new_result (const TailorExaminees *self,
                                           const TailorRequest *request);

/* Adds a warning that names the unlinked sets of @design, if it has any. @consequence is a
 * translated sentence on what they mean for the result. */
void tailor_examinees_note_sets (GPtrArray *notes,
                                 const TailorAnswers *answers,
                                 const TailorBooklets *design,
                                 const char *consequence);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorExaminees, tailor_examinees_clear)
