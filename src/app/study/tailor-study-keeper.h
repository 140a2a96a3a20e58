/* Keeps an unsaved study from being lost. It checkpoints the study on a page, and shows a bar that
 * offers one back: left behind by a killed program, or replaced by a new study. */

#pragma once

#include "app/tailor-page.h"

#define TAILOR_TYPE_STUDY_KEEPER (tailor_study_keeper_get_type ())
G_DECLARE_FINAL_TYPE (TailorStudyKeeper, tailor_study_keeper, TAILOR, STUDY_KEEPER, AdwBin)

/* Follows the result of @page, which must outlive it. */
void tailor_study_keeper_set_page (TailorStudyKeeper *self, TailorPage *page);
/* Starts a checkpoint now. One is otherwise made some seconds after the study has changed. */
void tailor_study_keeper_checkpoint (TailorStudyKeeper *self);
