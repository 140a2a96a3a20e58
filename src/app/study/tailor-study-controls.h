/* What can be done with the study on a page: continue it, give it more replications, and open one
 * of them on the Run page. */

#pragma once

#include "app/page/tailor-page.h"

#define TAILOR_TYPE_STUDY_CONTROLS (tailor_study_controls_get_type ())
G_DECLARE_FINAL_TYPE (TailorStudyControls, tailor_study_controls, TAILOR, STUDY_CONTROLS, AdwBin)

/* Follows the result and the work of @page, which must outlive it. */
void tailor_study_controls_set_page (TailorStudyControls *self, TailorPage *page);
/* Chooses the cell whose replications are opened. */
void tailor_study_controls_select_cell (TailorStudyControls *self, guint cell);
/* Opens the chosen replication, if it is finished. */
void tailor_study_controls_open (TailorStudyControls *self);
