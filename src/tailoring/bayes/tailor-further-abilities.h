/* The abilities beside the general one: how many the answers support, and the items' slopes on
 * them. The slopes are kept in the items. */

#pragma once

#include "tailoring/bayes/tailor-bayes-item.h"
#include "tailoring/bayes/tailor-test-parts.h"
#include "tailoring/tailor-run-state.h"

/* What the items are wanted for after a step of learning. */
typedef enum
{
  /* To choose items, an ability is heeded on slight evidence: spreading a test over one that is not
   * there costs little, and overlooking one can leave part of the test unasked for good. */
  TAILOR_STEP_TO_CHOOSE,
  TAILOR_STEP_TO_SCORE,
} TailorStepPurpose;

typedef struct _TailorFurtherAbilities TailorFurtherAbilities;

/* It works on @items, one for each of @state's. Both must outlive it. @n_abilities counts the
 * general one too, and may be TAILOR_DIMENSIONS_AUTO. */
TailorFurtherAbilities *tailor_further_abilities_new (TailorBayesItem *items,
                                                      const TailorRunState *state,
                                                      gsize n_abilities);
void tailor_further_abilities_free (TailorFurtherAbilities *self);

/* Forgets all evidence, and starts from the content @areas, or else from the abilities of the run's
 * prior bank. @areas must last until the next reset. */
void tailor_further_abilities_reset (TailorFurtherAbilities *self, const TailorTestParts *areas);
/* Adds all that a step may change, but for the items, to @snapshot. */
void tailor_further_abilities_save (TailorFurtherAbilities *self, GByteArray *snapshot);

/* Takes a step of Fisher scoring for the slopes. @evidence (by item) is that of all the answers, on
 * all the abilities. Then it turns the general ability onto the whole test's score, which changes
 * the general slopes too, and reconsiders the number of abilities. */
void tailor_further_abilities_update (TailorFurtherAbilities *self,
                                      const TailorBayesEvidence *evidence,
                                      const TailorCrowd *crowd,
                                      TailorStepPurpose purpose);

/* The further abilities that are given or that the answers support. They come first. */
guint tailor_further_abilities_count_supported (const TailorFurtherAbilities *self);
/* Those and the ones on trial, which only learning should use. */
guint tailor_further_abilities_count_all (const TailorFurtherAbilities *self);
