/* A Monte Carlo study, whose tables and figures fill in as it runs. */

#pragma once

#include "app/tailor-page.h"

#define TAILOR_TYPE_STUDY_PAGE (tailor_study_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorStudyPage, tailor_study_page, TAILOR, STUDY_PAGE, TailorPage)
