/* One run of one method, on simulated or real answers, as it stood at the session's position. */

#pragma once

#include "app/tailor-page.h"

#define TAILOR_TYPE_RUN_PAGE (tailor_run_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorRunPage, tailor_run_page, TAILOR, RUN_PAGE, TailorPage)
